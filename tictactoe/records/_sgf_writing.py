"""Writes a record as SGF, through sgfmill's grammar."""

from __future__ import annotations

import re
from typing import Any

from .._checks import RULES, default_k
from .._game import Game
from .._trees import Branch
from ..errors import RecordError
from ..player import O, Player, X
from ._lines import MAX_GAME_PARTS, TOO_LARGE
from ._record import BranchedRecord, Record, require_game, start_of
from ._rule_names import WRITTEN, is_unspecific, known_rule, says_more_than_a_rule
from ._sgf_text import LISTS, MILLISECONDS, as_read, escape, grammar, has_property, percent_encode

Node = dict[str, list[bytes]]

# A tag has commas between the values of a list, each of which starts with a point.
_BETWEEN_VALUES = re.compile(r",(?=[A-Za-z]{2}(?:[:,]|\Z))")


def write(record: Record) -> bytes:
    board = record.board
    require_game(board, RULES, "an .sgf file", ": use .txt")
    start = start_of(board)
    tree = grammar.Coarse_game_tree()
    tree.sequence.append(_position(start) | _tags(record.tags, start._rules.game))
    turn = start.turn
    for move, time, comment in zip(board.moves, record.times, record.comments, strict=True):
        node = {_colour(turn): [_letters(board, move)]}
        if comment:
            node["C"] = [escape(comment)]
            if as_read("C", comment) != comment:
                node["XC"] = [percent_encode(comment)]
        if time is not None or MILLISECONDS.fullmatch(comment):
            node["XM"] = [b"" if time is None else repr(abs(time)).encode()]
        tree.sequence.append(node)
        turn = turn.opponent
    if isinstance(record, BranchedRecord):
        _add_variations(tree, board, record.branches)
    return bytes(grammar.serialise_game_tree(tree))


def _add_variations(root: Any, start: Game, first: tuple[Branch, ...]) -> None:
    """`root` is sgfmill's tree, whose sequence has led to `start`."""
    unfinished, written = [(root, start, first)], 0
    while unfinished:
        tree, board, branches = unfinished.pop()
        written += len(branches)
        if written > MAX_GAME_PARTS:
            raise RecordError(TOO_LARGE)
        for branch in branches:
            variation = tree
            if len(branches) > 1:
                variation = grammar.Coarse_game_tree()
                tree.children.append(variation)
            unfinished.append((variation, board._after(branch.move), branch.replies))
            variation.sequence.append({_colour(board.turn): [_letters(board, branch.move)]})


def _colour(player: Player) -> str:
    return "B" if player is X else "W"


def _letters(board: Game, cell: int) -> bytes:
    return bytes(ord("a") + number for number in reversed(board.coords(cell)))


def _position(start: Game) -> Node:
    size = str(start.cols) if start.rows == start.cols else f"{start.cols}:{start.rows}"
    root: Node = {"FF": [b"4"], "GM": [b"4"], "CA": [b"UTF-8"], "SZ": [size.encode()]}
    if start._rules.game != "freestyle":
        root["RU"] = [WRITTEN[start._rules.game].encode()]
    if start.k != default_k(start.rows, start.cols):
        root["XK"] = [str(start.k).encode()]
    for cell, stone in enumerate(start._grid().stones):
        if stone:
            root.setdefault("A" + _colour(Player(stone)), []).append(_letters(start, cell))
    if start.turn is O or root.keys() & {"AB", "AW"}:
        root["PL"] = [_colour(start.turn).encode()]
    return root


def _can_stand_for(rule: str, name: str) -> bool:
    """Whether RU with this name is read as the rule, and as a tag too."""
    if rule == "freestyle":
        return is_unspecific(name)
    return known_rule(name) == rule and says_more_than_a_rule(name)


def _tags(tags: dict[str, str], rule: str) -> Node:
    root: Node = {}
    for key, text in tags.items():
        is_plain = has_property(key) or (key == "RU" and _can_stand_for(rule, as_read(key, text)))
        if is_plain:
            values = _BETWEEN_VALUES.split(text) if key in LISTS else [text]
            root[key] = [escape(value) for value in values]
        if not is_plain or as_read(key, text) != text:
            root.setdefault("XT", []).append(percent_encode(key) + b":" + percent_encode(text))
    return root
