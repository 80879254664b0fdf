"""Refuses SGF that is not gomoku, which often has the very same moves and set-up."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._checks import show
from ..errors import RecordError
from ._reading import WrittenRule
from ._rule_names import is_unspecific, known_rule
from ._sgf_syntax import Node, Properties
from ._sgf_text import LISTS, OPENING, STRUCTURE, text_of

GO, GOMOKU = 1, 4
# Gomoku programs also write 1, and numbers of their own, so only well-known games are refused.
OTHER_GAMES = {
    2: "Othello",
    3: "chess",
    5: "nine men's morris",
    6: "backgammon",
    7: "Chinese chess",
    8: "shogi",
    9: "Lines of Action",
    10: "Ataxx",
    11: "Hex",
    18: "Amazons",
    21: "Twixt",
}
GAME_INFO = {"AN", "BR", "BT", "CP", "DT", "EV", "GC", "GN", "ON", "OT", "PB", "PC", "PW", "RE"}
GAME_INFO |= {"RO", "SO", "TM", "US", "WR", "WT"}
KNOWN = STRUCTURE | LISTS | GAME_INFO | {"C", "N"}

# What these properties hold in a game of Go: komi, a handicap, a score, a rule and territory.
_SIGNS_OF_GO = {
    "KM": re.compile(r"[-+0.,]*[1-9]"),
    "HA": re.compile(r"[2-9]"),
    "RE": re.compile(r"[BW]\+([0-9]+[.,]5|[2-9]|[1-9][0-9])"),
    "RU": re.compile(r"(japanese|chinese|korean|aga|nz|goe|ing|new zealand|tromp)\b", re.I),
    "TB": re.compile("[a-z]"),
    "TW": re.compile("[a-z]"),
}
# Some sites write no GM, and begin the event's name with the game's: "hex.ch.1".
_GAME_AS_EVENT = re.compile(r"(go|hex|othello|reversi|havannah|twixt|connect6)[0-9]*\.", re.I)
_NUMBER = re.compile("[0-9]{0,9}")
_POINTS = re.compile(r"[a-t]{2}([,;: ]{1,2}[a-t]{2}){0,400}")


def require_gomoku(nodes: list[Node], header: Properties) -> None:
    """`header` has the properties that stand before the first move."""
    _check_game(nodes, text_of(header, "GM").strip())
    for index, (line, node) in enumerate(nodes):
        for name in sorted(node.keys() - KNOWN):
            # What the root has is kept as a tag, and what a move has is a remark on that move.
            stands_alone = index > 0 and "B" not in node and "W" not in node
            if (stands_alone or name in OPENING) and _POINTS.fullmatch(text_of(node, name)):
                raise RecordError(
                    f"the property {name} seems to place stones, at {show(text_of(node, name))}, "
                    "but only AB, AW, B and W are read",
                    line=line,
                )


def rule_names(nodes: list[Node]) -> Iterator[WrittenRule]:
    """RU may stand on any node, and some programs write a name for the number in GM."""
    for line, node in nodes:
        if "GM" in node and not _NUMBER.fullmatch(game := text_of(node, "GM").strip()):
            yield game, line
        if "RU" in node:
            yield text_of(node, "RU").strip(), line


def _check_game(nodes: list[Node], game: str) -> None:
    first_line = nodes[0][0]
    if not _NUMBER.fullmatch(game):
        if not (known_rule(game) or is_unspecific(game)):
            raise RecordError(f"the game is {show(game)}, not gomoku", line=first_line)
        return
    number = int(game or GO)
    if number in OTHER_GAMES:
        cause = f"the game is {OTHER_GAMES[number]} (GM[{number}]), not gomoku"
        raise RecordError(cause, line=first_line)
    if number == GOMOKU:
        return
    for line, node in nodes:
        if event := _GAME_AS_EVENT.match(text_of(node, "EV")):
            raise RecordError(f"the game is {event[1].title()} by its event, not gomoku", line=line)
        for name in sorted(node.keys() & _SIGNS_OF_GO.keys()):
            text = text_of(node, name).strip()
            if _SIGNS_OF_GO[name].match(text):
                cause = f"the game is Go, not gomoku: it has {name} {show(text)}, and no GM[4]"
                raise RecordError(cause, line=line)
