"""Makes records of the main lines of SGF."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator

from .._checks import show
from ..board import Board
from ..errors import InvalidBoardError, RecordError
from ..player import O, X
from ._reading import Choices, WrittenMove, assumed_size, play, rule_of
from ._record import Record
from ._results import LOSSES, loss_of, require_agreement
from ._rule_names import says_more_than_a_rule
from ._sgf_game import GAME_INFO, require_gomoku, rule_names
from ._sgf_syntax import Node, Properties, main_lines
from ._sgf_text import MILLISECONDS, STRUCTURE, as_read, has_property, percent_decode, text_of

COLOURS = {"B": X, "W": O}
SET_UP = {"AE": 0, "AB": 1, "AW": -1}

_POINT = re.compile("[a-z]{2}")
_SIZE = re.compile(r"\s*([0-9]{1,4})\s*(?::\s*([0-9]{1,4})\s*)?")
_SECONDS = re.compile(r"[0-9]+(\.[0-9]+)?(e[-+]?[0-9]{1,3})?")


def read(chunks: Iterable[str], choices: Choices) -> Iterator[Record | RecordError]:
    for nodes in main_lines(chunks):
        if isinstance(nodes, RecordError):
            yield nodes
            continue
        try:
            yield _read_game(nodes, choices)
        except InvalidBoardError as error:
            yield RecordError(str(error), line=nodes[0][0])
        except RecordError as error:
            yield error


def _read_game(nodes: list[Node], choices: Choices) -> Record:
    move_indices = [index for index, (_, node) in enumerate(nodes) if "B" in node or "W" in node]
    opening = nodes[: move_indices[0] + 1] if move_indices else nodes
    header: Properties = {}
    for _, node in reversed(opening):
        header.update(node)
    require_gomoku(nodes, header)
    rule = rule_of(rule_names(nodes), choices)
    for line, node in nodes[len(opening) :]:
        if not SET_UP.keys().isdisjoint(node):
            raise RecordError("stones are set up after the first move", line=line)
    size_is_assumed = not text_of(header, "SZ")
    board = _set_up(opening, _empty_board(header, rule, choices), size_is_assumed)
    tags = _tags(nodes)
    move_nodes = [nodes[index] for index in move_indices]
    if move_nodes and (result := _result_of_giving_up(move_nodes[-1], tags.get("RE", ""))):
        tags["RE"] = result
        move_nodes.pop()
    moves, result = _moves(move_nodes, board), tags.get("RE", "")
    tags.update(play(board, moves, choices, size_is_assumed=size_is_assumed, result=result))
    played = move_indices[: len(board.moves)]
    before_moves, *comments = _comments(nodes, played)
    if before_moves:
        tags["C"] = "\n".join(filter(None, [tags.get("C"), before_moves]))
    return Record(board, tags, [_time(*nodes[index]) for index in played], comments)


def _tags(nodes: list[Node]) -> dict[str, str]:
    """All of the root's properties, and what later nodes say about the game as a whole."""
    root_line, root = nodes[0]
    tags = {name: text_of(root, name) for name in root if name not in STRUCTURE}
    for _, node in nodes:
        for name in node:
            if name in GAME_INFO or (name == "RU" and says_more_than_a_rule(text_of(node, name))):
                tags[name] = tags.get(name) or text_of(node, name)
    for value in root.get("XT", []):
        encoded_key, _, encoded_text = value.partition(":")
        key, text = percent_decode(encoded_key, root_line), percent_decode(encoded_text, root_line)
        # If another program has edited the plain property, its text counts.
        if not has_property(key) or tags.get(key) == as_read(key, text):
            tags[key] = text
    return tags


def _empty_board(header: Properties, rule: str, choices: Choices) -> Board:
    size, k = text_of(header, "SZ"), text_of(header, "XK").strip()
    sides = _SIZE.fullmatch(size)
    if (size and sides is None) or not re.fullmatch("[0-9]{0,4}", k):
        raise InvalidBoardError(f"SZ and XK must be numbers, not {show(size)} and {show(k)}")
    if sides is None:
        shape = choices.shape
        return Board(shape.rows, shape.cols, int(k) if k else shape.k, rule=rule)
    return Board(int(sides[2] or sides[1]), int(sides[1]), int(k) if k else None, rule=rule)


def _point(value: str) -> tuple[int, int] | None:
    letters = value.strip().lower()
    if not _POINT.fullmatch(letters):
        return None
    return ord(letters[1]) - ord("a"), ord(letters[0]) - ord("a")


def _set_up(nodes: list[Node], empty: Board, size_is_assumed: bool) -> Board:
    """`nodes` go up to the first move."""
    grid = [[0] * empty.cols for _ in range(empty.rows)]
    turn = None
    for line, node in nodes:
        for name, stone in SET_UP.items():
            for value in node.get(name, []):
                top, left, bottom, right = _rectangle(value, line)
                if bottom >= empty.rows or right >= empty.cols:
                    advice = f"; {assumed_size(empty)}" if size_is_assumed else ""
                    raise RecordError(f"{name} {show(value)} is off the board{advice}", line=line)
                for row in grid[top : bottom + 1]:
                    row[left : right + 1] = [stone] * (right + 1 - left)
        turn = COLOURS.get(text_of(node, "PL").strip().upper(), turn)
    turn = next((COLOURS[colour] for colour in COLOURS if colour in nodes[-1][1]), turn)
    if not any(map(any, grid)):
        return Board(empty.rows, empty.cols, empty.k, turn=turn or X, rule=empty.rule)
    return Board.from_array(grid, empty.k, turn, rule=empty.rule)


def _rectangle(value: str, line: int) -> tuple[int, int, int, int]:
    """The top, left, bottom and right of a point, or of two corners with ":" between them."""
    first, _, second = value.partition(":")
    one, other = _point(first), _point(second or first)
    if one is None or other is None:
        raise RecordError(f"{show(value)} is no point", line=line)
    (top, bottom), (left, right) = sorted((one[0], other[0])), sorted((one[1], other[1]))
    return top, left, bottom, right


def _move_of(line: int, node: Properties) -> tuple[str, str]:
    """The colour and the value of a node's move."""
    colour = "B" if "B" in node else "W"
    if len(node[colour]) > 1 or (colour == "B" and "W" in node):
        written = show(f"{colour}[{node[colour][0]}]")
        raise RecordError(f"the node of {written} has more than one move", line=line)
    return colour, node[colour][0]


def _result_of_giving_up(last: Node, stated: str) -> str | None:
    """The tag RE, if the last move is a word such as "resign"."""
    colour, value = _move_of(*last)
    reason = LOSSES.get(value.strip().lower())
    if reason is None:
        return None
    require_agreement(stated, COLOURS[colour].opponent, last[0])
    result = loss_of(COLOURS[colour], reason)
    has_own_reason = len(stated) > len("B+") and stated[:2] == result[:2]
    return stated if has_own_reason else result


def _moves(nodes: list[Node], board: Board) -> Iterator[WrittenMove]:
    """The moves, which must alternate from the side that is to move on `board`."""
    due, other = ("B", "W") if board.turn is X else ("W", "B")
    for number, (line, node) in enumerate(nodes, 1):
        colour, value = _move_of(line, node)
        written, point = f"{colour}[{value}]", _point(value)
        if point is None:
            raise RecordError(f"{show(value)} is no point, and nobody may pass", line=line)
        if colour != due and not board.is_over:
            cause = f"move {number}, {show(written)}: it is {COLOURS[due]}'s turn"
            raise RecordError(cause, line=line)
        yield point, written, line
        due, other = other, due


def _comments(nodes: list[Node], played: list[int]) -> list[str]:
    """The comments between the root and the first move, and then those of each move."""
    groups: list[list[str]] = [[] for _ in range(len(played) + 1)]
    moves_by_index = {index: number for number, index in enumerate(played, 1)}
    current = 0
    for index, (line, node) in enumerate(nodes):
        current = moves_by_index.get(index, current)
        if index and ("C" in node or "XC" in node) and (comment := _comment(line, node)):
            groups[current].append(comment)
    return ["\n".join(group) for group in groups]


def _comment(line: int, node: Properties) -> str:
    comment = text_of(node, "C")
    if "XC" in node:
        exact = percent_decode(node["XC"][0], line)
        if as_read("C", exact) == comment:
            return exact
    return comment


def _time(line: int, node: Properties) -> float | None:
    if "XM" not in node:
        spent = MILLISECONDS.fullmatch(text_of(node, "C")) if "C" in node else None
        return int(spent[1]) / 1000 if spent else None
    seconds = text_of(node, "XM")
    if not seconds:
        return None
    if not _SECONDS.fullmatch(seconds) or math.isinf(float(seconds)):
        raise RecordError(f"XM must be a number of seconds, not {show(seconds)}", line=line)
    return float(seconds)
