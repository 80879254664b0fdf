"""SGF, through sgfmill's grammar.

Private properties: XK is k. XM is a move's time in seconds. XT (a tag) and XC (a comment) hold,
percent-encoded, text that SGF has no name for or would change.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote

from .._game import Game
from .._run.checks import default_k, show
from ..board import Board
from ..errors import InvalidBoardError, RecordError
from ..player import O, Player, X
from ._record import Record, push, require_game, start_of

try:
    from sgfmill import sgf_grammar as grammar
except ModuleNotFoundError:
    raise ImportError("SGF needs sgfmill: install tictactoe-mnk[sgf]") from None

Node = dict[str, list[bytes]]

MAX_NESTING = 2_000
COLOURS = {"B": X, "W": O}
STRUCTURE = {"FF", "GM", "CA", "SZ", "RU", "AB", "AW", "AE", "PL", "B", "W", "XK", "XT", "XC", "XM"}
MANY_LINES = {"C", "GC"}

_START = re.compile(rb"\(\s*;")
_NEXT_GAME = re.compile(rb"\(\s*;(?=[^;()]{0,2000}?\b(?:FF|GM|SZ)\s*\[)")
_OTHER_RULE = re.compile(
    r"0*[1-9][0-9]*\Z|.*(renju|standard|exact|caro|pente|rif|yamaguchi|soosorv|taraguchi)", re.I
)
_MILLISECONDS = re.compile(r"([0-9]{1,12})ms")


class Damage(Exception):
    """A cause, and the bytes that locate it."""


def read(text: str, shape: Board) -> Iterator[Record | RecordError]:
    data = text.encode("utf-8", "replace")
    position, line = 0, 1
    while found := _START.search(data, position):
        stray = re.search(rb";\s*[BW]\s*\[", data[position : found.start()])
        if stray:
            yield RecordError("a move stands outside any game", line=line)
        line += data.count(b"\n", position, found.start())
        position = found.start()
        tokens, end = grammar.tokenise(data, position)
        try:
            yield _read_game(data[position:end], tokens, shape, line)
        except Damage as damage:
            following = _NEXT_GAME.search(data, position + 1)
            end = following.start() if following else len(data)
            stop = min(position + damage.args[1], max(end - 1, position))
            yield RecordError(damage.args[0], line=line + data.count(b"\n", position, stop))
        except RecordError as error:
            yield error
        line += data.count(b"\n", position, end)
        position = end
    if position == 0 or re.search(rb";\s*[BW]\s*\[|\(\s*\Z", data[position:]):
        yield RecordError("expected a game that starts with '(;'", line=line)


def _main_line(data: bytes, tokens: list[tuple[str, bytes]]) -> list[Node]:
    depth = 0
    for kind, token in tokens:
        depth += kind == "D" and (token == b"(") - (token == b")")
        if depth > MAX_NESTING:
            raise Damage(f"variations nest at most {MAX_NESTING:,} deep", 0)
    try:
        nodes: list[Node] = list(grammar.main_sequence_iter(grammar.parse_sgf_game(data)))
    except ValueError as error:
        raise Damage(f"the SGF is damaged: {error}", len(data)) from None
    return nodes


def _read_game(data: bytes, tokens: list[tuple[str, bytes]], shape: Board, line: int) -> Record:
    nodes = _main_line(data, tokens)
    place = 0  # Moves on through `data`, to give errors their line.

    def locate(name: str, value: bytes) -> int:
        nonlocal place
        place = max(place, data.find(name.encode() + b"[" + value + b"]", place + 1))
        return place

    first_move = next((i for i, node in enumerate(nodes) if COLOURS.keys() & node), len(nodes))
    try:
        rule = _text(nodes[0], "RU").strip()
        if _OTHER_RULE.match(rule):
            locate("RU", nodes[0]["RU"][0])
            raise RecordError(f"the rule is {show(rule)}, not freestyle")
        record = Record(_set_up(nodes[: first_move + 1], shape), _tags(nodes[0]))
        for index, node in enumerate(nodes):
            if index > first_move and node.keys() & {"AB", "AW", "AE"}:
                raise RecordError("stones are set up after the first move")
            colours = [colour for colour in COLOURS if colour in node]
            if colours:
                locate(colours[0], node[colours[0]][0])
                _play(record, node, colours, at_root=index == 0)
            elif index and "C" in node:
                notes, key = (record.comments, -1) if record.comments else (record.tags, "C")
                _append(notes, key, _text(node, "C"))
    except (RecordError, InvalidBoardError) as error:
        raise RecordError(str(error), line=line + data.count(b"\n", 0, place)) from None
    return record


def _append(notes: Any, key: int | str, text: str) -> None:
    before = notes.get(key) if isinstance(notes, dict) else notes[key]
    notes[key] = f"{before}\n{text}" if before else text


def _text(node: Node, name: str) -> str:
    unescape = grammar.text_value if name in MANY_LINES else grammar.simpletext_value
    return ",".join(unescape(value).decode("utf-8", "replace") for value in node.get(name, []))


def _escape(text: str) -> bytes:
    return bytes(grammar.escape_text(re.sub("[\0\x1a]", " ", text).encode("utf-8", "replace")))


def _as_read(name: str, text: str) -> str:
    return _text({name: [_escape(re.sub(r"\r\r\n|\r\n?", "\n", text))]}, name)


def _encode(text: str) -> bytes:
    return quote(text, safe=" ", errors="surrogatepass").encode()


def _decode(value: bytes) -> str:
    try:
        return unquote(value.decode(), errors="surrogatepass")
    except UnicodeError:
        raise RecordError(f"{show(value)} is not percent-encoded text") from None


def _has_property(key: str) -> bool:
    return re.fullmatch("[A-Z]{1,8}", key) is not None and key not in STRUCTURE


def _tags(root: Node) -> dict[str, str]:
    tags = {name: _text(root, name) for name in root if name not in STRUCTURE}
    for value in root.get("XT", []):
        key, text = map(_decode, value.partition(b":")[::2])
        # If another program has edited the plain property, its text counts.
        if not _has_property(key) or tags.get(key) == _as_read(key, text):
            tags[key] = text
    return tags


def _point(value: bytes) -> tuple[int, int]:
    if not re.fullmatch(rb"[a-z]{2}", value.strip().lower()):
        raise RecordError(f"{show(value.decode())} is no point, and nobody may pass")
    col, row = value.strip().lower()
    return row - ord("a"), col - ord("a")


def _size(root: Node, shape: Board) -> Board:
    size, k = _text(root, "SZ"), _text(root, "XK").strip()
    sides = re.fullmatch(r"\s*([0-9]{1,4})\s*(?::\s*([0-9]{1,4})\s*)?", size)
    if (size and sides is None) or not re.fullmatch("[0-9]{0,4}", k):
        raise RecordError(f"SZ and XK must be numbers, not {show(size)} and {show(k)}")
    if sides is None:
        return Board(shape.rows, shape.cols, int(k) if k else shape.k)
    return Board(int(sides[2] or sides[1]), int(sides[1]), int(k) if k else None)


def _set_up(nodes: list[Node], shape: Board) -> Board:
    """`nodes` go up to the first move."""
    empty, turn = _size(nodes[0], shape), None
    grid = [[0] * empty.cols for _ in range(empty.rows)]
    for node in nodes:
        for name, stone in (("AE", 0), ("AB", 1), ("AW", -1)):
            for value in node.get(name, []):
                corners = [_point(corner) for corner in value.split(b":", 1)]
                (top, bottom), (left, right) = (
                    sorted(axis) for axis in zip(corners[0], corners[-1], strict=True)
                )
                if bottom >= empty.rows or right >= empty.cols:
                    raise RecordError(f"{name}[{value.decode()}] is off the board")
                for row in grid[top : bottom + 1]:
                    row[left : right + 1] = [stone] * (right + 1 - left)
        turn = COLOURS.get(_text(node, "PL").strip().upper(), turn)
    turn = next((COLOURS[colour] for colour in COLOURS if colour in nodes[-1]), turn)
    if not any(map(any, grid)):
        return Board(empty.rows, empty.cols, empty.k, turn=turn or X)
    return Board.from_array(grid, empty.k, turn)


def _play(record: Record, node: Node, colours: list[str], at_root: bool) -> None:
    colour, board = colours[0], record.board
    written = f"{colour}[{node[colour][0].decode()}]"
    if len(colours) + len(node[colour]) > 2:
        raise RecordError(f"the node of {written} has more than one move")
    if COLOURS[colour] is not board.turn and not board.is_over:
        raise RecordError(
            f"move {len(board.moves) + 1}, {show(written)}: it is {board.turn}'s turn"
        )
    push(board, _point(node[colour][0]), written, None)
    comment = "" if at_root else _text(node, "C")
    if "XC" in node and _as_read("C", _decode(node["XC"][0])) == comment:
        comment = _decode(node["XC"][0])
    record.comments.append(comment)
    if "XM" in node:
        seconds = _text(node, "XM")
        if not re.fullmatch(r"([0-9]+(\.[0-9]+)?(e[-+]?[0-9]{1,3})?)?", seconds):
            raise RecordError(f"XM must be a number of seconds, not {show(seconds)}")
        record.times.append(float(seconds) if seconds else None)
    else:
        spent = _MILLISECONDS.fullmatch(comment)  # As c-gomoku-cli writes it.
        record.times.append(int(spent[1]) / 1000 if spent else None)


def write(records: list[Record]) -> bytes:
    return b"".join(map(_write_game, records))


def _write_game(record: Record) -> bytes:
    board = record.board
    require_game(board, ["freestyle"], "an .sgf file", ": use .txt")
    start = start_of(board)
    tree = grammar.Coarse_game_tree()
    tree.sequence.append(_root(start, record.tags))
    turn = start.turn
    for move, time, comment in zip(board.moves, record.times, record.comments, strict=True):
        node = {_colour(turn): [_letters(board, move)]}
        if comment:
            node["C"] = [_escape(comment)]
        if _as_read("C", comment) != comment:
            node["XC"] = [_encode(comment)]
        if time is not None or _MILLISECONDS.fullmatch(comment):
            node["XM"] = [b"" if time is None else repr(abs(time)).encode()]
        tree.sequence.append(node)
        turn = turn.opponent
    return bytes(grammar.serialise_game_tree(tree))


def _colour(player: Player) -> str:
    return "B" if player is X else "W"


def _letters(board: Game, cell: int) -> bytes:
    return bytes(ord("a") + number for number in reversed(board.coords(cell)))


def _root(start: Game, tags: dict[str, str]) -> Node:
    size = str(start.cols) if start.rows == start.cols else f"{start.cols}:{start.rows}"
    root: Node = {"FF": [b"4"], "GM": [b"4"], "CA": [b"UTF-8"], "SZ": [size.encode()]}
    if start.k != default_k(start.rows, start.cols):
        root["XK"] = [str(start.k).encode()]
    for cell, stone in enumerate(start._grid().stones):
        if stone:
            root.setdefault("A" + _colour(Player(stone)), []).append(_letters(start, cell))
    if start.turn is O or root.keys() & {"AB", "AW"}:
        root["PL"] = [_colour(start.turn).encode()]
    for key, text in tags.items():
        if _has_property(key):
            root[key] = [_escape(text)]
        if not _has_property(key) or _as_read(key, text) != text:
            root.setdefault("XT", []).append(_encode(key) + b":" + _encode(text))
    return root
