"""Reads the main lines of SGF as records, and writes records and winning trees as SGF.

Private properties: XK is k. XM is a move's time in seconds. XT (a tag) and XC (a comment) hold,
percent-encoded, text that SGF has no name for or would change.
"""

from __future__ import annotations

import codecs
import functools
import itertools
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, unquote

from .._checks import MAX_SIDE, RULES, default_k, show
from .._files import reading
from .._game import Game
from .._trees import Branch
from ..board import Board
from ..errors import InvalidBoardError, RecordError
from ..player import O, Player, X
from ._reading import (
    MAX_GAME_PARTS,
    TOO_LARGE,
    Choices,
    WrittenMove,
    assumed_size,
    play,
    rule_of,
)
from ._record import LOSSES, BranchedRecord, Record, loss_of, require_agreement, require_game
from ._rule_names import WRITTEN, is_unspecific, known_rule, says_more_than_a_rule
from ._sgf_collection import VALUE, main_lines

try:
    from sgfmill import sgf_grammar as grammar
except ModuleNotFoundError:
    raise ImportError("SGF needs sgfmill: install tictactoe-mnk[sgf]") from None

Node = dict[str, list[bytes]]  # As sgfmill has it. The values are UTF-8, with their escapes.

STRUCTURE = {"FF", "GM", "CA", "SZ", "RU", "AB", "AW", "AE", "PL", "B", "W", "XK", "XT", "XC", "XM"}
# With these a site records the stones that were proposed and chosen under an opening rule.
OPENING = {"QPR", "QSLB", "QSLW"}
LISTS = {"AR", "CR", "DD", "LB", "LN", "MA", "SL", "SQ", "TB", "TR", "TW", "VW"}
MANY_LINES = {"C", "GC"}
MILLISECONDS = re.compile(r"([0-9]{1,12})ms")  # A comment in which c-gomoku-cli gives the time.


def _text_of(node: Node, name: str) -> str:
    """Return the property's text, with commas between the values of a list."""
    values = node.get(name, ())
    if len(values) == 1:
        return _unescape(name, values[0])
    return ",".join([_unescape(name, value) for value in values])


def _unescape(name: str, value: bytes) -> str:
    text = value.decode()
    if text.isprintable() and "\\" not in text:
        return text
    unescape = grammar.text_value if name in MANY_LINES else grammar.simpletext_value
    return str(unescape(value).decode("utf-8", "replace"))


def _escape(text: str) -> bytes:
    escaped = grammar.escape_text(re.sub("[\0\x1a]", " ", text).encode("utf-8", "replace"))
    # The reader takes what looks like the start of a game for a sign that the value was cut off.
    return re.sub(r"\((?=\s*;)", r"\\(", escaped.decode()).encode()


def _as_read(name: str, text: str) -> str:
    """What becomes of the text when it is written as this property and read again."""
    return _unescape(name, _escape(re.sub(r"\r\r\n|\r\n?", "\n", text)))


def _percent_encode(text: str) -> bytes:
    return quote(text, safe=" ", errors="surrogatepass").encode()


def _percent_decode(value: str) -> str:
    try:
        return unquote(value, errors="surrogatepass")
    except UnicodeError:
        raise RecordError(f"{show(value)} is not percent-encoded text") from None


def _has_property(key: str) -> bool:
    return re.fullmatch("[A-Z]{1,8}", key) is not None and key not in STRUCTURE | OPENING


# Reading.

COLOURS = {"B": X, "W": O}
SET_UP = {"AE": 0, "AB": 1, "AW": -1}

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_VALUE_OR_SMALL_NAME = re.compile(rf"({VALUE.pattern})|(?<![A-Za-z])[a-z]+(?![A-Za-z])", re.DOTALL)
# Renju servers list the fifth moves on offer as 5A, but a property's name has only letters.
FIFTHS, FIFTHS_FOR_SGFMILL = "5A", "XFIFTHS"
_VALUE_OR_FIFTHS = re.compile(rf"({VALUE.pattern})|(?<![A-Za-z0-9])5A(?=\s*\[)", re.DOTALL)
_POINT = re.compile("[a-z]{2}")
_SIZE = re.compile(r"\s*([0-9]{1,4})\s*(?::\s*([0-9]{1,4})\s*)?")
_LONG_REASON = re.compile(r"(?<=\A[BW]\+)([RTF])(?:esign|ime|orfeit)\Z")
_SECONDS = re.compile(r"[0-9]+(\.[0-9]+)?(e[-+]?[0-9]{1,3})?")


def read(
    chunks: Iterable[bytes], name: str, encoding: str | None, choices: Choices
) -> Iterator[Record | RecordError]:
    """Each game is decoded by its CA, unless `encoding` or a byte order mark says otherwise."""
    chunks = iter(chunks)
    head = next(chunks, b"")
    chunks = itertools.chain([head], chunks)
    by_charset = not (encoding or head.startswith(_BYTE_ORDER_MARKS))
    if not by_charset:
        texts = reading.decode_chunks(chunks, name, encoding, errors="replace")
        chunks = (text.encode("utf-8", "replace") for text in texts)
    for game in main_lines(chunks, by_charset):
        if isinstance(game, RecordError):
            yield game
            continue
        line, text, variations = game
        try:
            record = _read_game(_parse(text), line, choices)
            choices.leave_out("variation", variations)
            yield record
        except InvalidBoardError as error:
            yield RecordError(str(error), line=line)
        except RecordError as error:
            yield RecordError(error.cause, line=line)


def _parse(text: str) -> list[Node]:
    """Return the nodes of a game without variations."""
    if len(text) > MAX_GAME_PARTS:
        structure, values = VALUE.subn("", text)
        if max(values, structure.count(";")) > MAX_GAME_PARTS:
            raise RecordError(TOO_LARGE)
    if FIFTHS in text:
        text = _VALUE_OR_FIFTHS.sub(lambda found: found[1] or FIFTHS_FOR_SGFMILL, text)
    try:
        nodes = list(
            grammar.main_sequence_iter(grammar.parse_sgf_game(text.encode("utf-8", "replace")))
        )
    except ValueError as error:
        raise RecordError(f"the SGF is damaged: {error}") from None
    if any("" in node for node in nodes):  # sgfmill drops the small letters of a property's name.
        return _parse(_VALUE_OR_SMALL_NAME.sub(lambda found: found[1] or found[0].upper(), text))
    return nodes


def _read_game(nodes: list[Node], line: int, choices: Choices) -> Record:
    move_indices = [index for index, node in enumerate(nodes) if "B" in node or "W" in node]
    opening = nodes[: move_indices[0] + 1] if move_indices else nodes
    header: Node = {}
    for node in reversed(opening):
        header.update(node)
    rule_names = list(_rule_names(nodes, header))
    has_rule = choices.rule is not None or any(map(known_rule, rule_names))
    _require_gomoku(nodes, header, has_rule)
    rule = rule_of([(name, line) for name in rule_names], choices)
    if not all(map(SET_UP.keys().isdisjoint, nodes[len(opening) :])):
        raise RecordError("stones are set up after the first move")
    size_is_assumed = not _text_of(header, "SZ")
    board = _set_up(opening, _empty_board(header, rule, choices), size_is_assumed)
    tags = _read_tags(nodes)
    move_nodes = [nodes[index] for index in move_indices]
    if move_nodes and (result := _result_of_giving_up(move_nodes[-1], tags.get("RE", ""), line)):
        tags["RE"] = result
        move_nodes.pop()
    while move_nodes and _is_pass(move_nodes[-1], board):
        choices.leave_out("closing pass")
        move_nodes.pop()
    if _text_of(header, "GM").strip() == str(RENJU_SERVERS) and "RE" in tags:
        tags["RE"] = _LONG_REASON.sub(r"\1", tags["RE"])
    moves, result = _moves(move_nodes, board, line), tags.get("RE", "")
    tags.update(play(board, moves, choices, size_is_assumed=size_is_assumed, result=result))
    played = move_indices[: len(board.moves)]
    before_moves, *comments = _comments(nodes, played)
    if before_moves:
        tags["C"] = "\n".join(filter(None, [tags.get("C"), before_moves]))
    if choices.on_left_out is not None:
        choices.leave_out("mark", sum(len(node.keys() - KEPT_ON_ANY_NODE) for node in nodes[1:]))
    return Record(board, tags, [_time(nodes[index]) for index in played], comments)


def _read_tags(nodes: list[Node]) -> dict[str, str]:
    """All of the root's properties, and what later nodes say about the game as a whole."""
    root = nodes[0]
    tags = {name: _text_of(root, name) for name in root if name not in STRUCTURE}
    for node in nodes:
        for name in node:
            if name in GAME_INFO or (name == "RU" and says_more_than_a_rule(_text_of(node, name))):
                tags[name] = tags.get(name) or _text_of(node, name)
    if FIFTHS_FOR_SGFMILL in tags:
        tags[FIFTHS] = tags.pop(FIFTHS_FOR_SGFMILL)
    for value in root.get("XT", []):
        encoded_key, _, encoded_text = value.decode().partition(":")
        key, text = _percent_decode(encoded_key), _percent_decode(encoded_text)
        # If another program has edited the plain property, its text counts.
        if not _has_property(key) or tags.get(key) == _as_read(key, text):
            tags[key] = text
    return tags


def _empty_board(header: Node, rule: str, choices: Choices) -> Board:
    size, k = _text_of(header, "SZ"), _text_of(header, "XK").strip()
    sides = _SIZE.fullmatch(size)
    if (size and sides is None) or not re.fullmatch("[0-9]{0,4}", k):
        raise InvalidBoardError(f"SZ and XK must be numbers, not {show(size)} and {show(k)}")
    if sides is None:
        shape = choices.shape
        return Board(shape.rows, shape.cols, int(k) if k else shape.k, rule=rule)
    return Board(int(sides[2] or sides[1]), int(sides[1]), int(k) if k else None, rule=rule)


@functools.lru_cache(1024)
def _point(value: str) -> tuple[int, int] | None:
    letters = value.strip().lower()
    if not _POINT.fullmatch(letters):
        return None
    return ord(letters[1]) - ord("a"), ord(letters[0]) - ord("a")


def _set_up(nodes: list[Node], empty: Board, size_is_assumed: bool) -> Board:
    """`nodes` go up to the first move."""
    grid = [[0] * empty.cols for _ in range(empty.rows)]
    turn = None
    for node in nodes:
        for name, stone in SET_UP.items():
            for value in map(bytes.decode, node.get(name, [])):
                top, left, bottom, right = _rectangle(value)
                if bottom >= empty.rows or right >= empty.cols:
                    advice = f"; {assumed_size(empty)}" if size_is_assumed else ""
                    raise RecordError(f"{name} {show(value)} is off the board{advice}")
                for row in grid[top : bottom + 1]:
                    row[left : right + 1] = [stone] * (right + 1 - left)
        turn = COLOURS.get(_text_of(node, "PL").strip().upper(), turn)
    turn = next((COLOURS[colour] for colour in COLOURS if colour in nodes[-1]), turn)
    if not any(map(any, grid)):
        return Board(empty.rows, empty.cols, empty.k, turn=turn or X, rule=empty.rule)
    return Board.from_array(grid, empty.k, turn, rule=empty.rule)


def _rectangle(value: str) -> tuple[int, int, int, int]:
    """The top, left, bottom and right of a point, or of two corners with ":" between them."""
    first, _, second = value.partition(":")
    one, other = _point(first), _point(second or first)
    if one is None or other is None:
        raise RecordError(f"{show(value)} is no point")
    (top, bottom), (left, right) = sorted((one[0], other[0])), sorted((one[1], other[1]))
    return top, left, bottom, right


def _move_of(node: Node) -> tuple[str, str]:
    """The colour and the value of a node's move."""
    colour = "B" if "B" in node else "W"
    if len(node[colour]) > 1 or (colour == "B" and "W" in node):
        written = show(f"{colour}[{node[colour][0].decode()}]")
        raise RecordError(f"the node of {written} has more than one move")
    return colour, node[colour][0].decode()


def _is_pass(node: Node, board: Board) -> bool:
    """SGF writes one with no point, or as "tt" where that is off the board."""
    value = _move_of(node)[1].strip().lower()
    return not value or (value == "tt" and min(board.rows, board.cols) < MAX_SIDE)


def _result_of_giving_up(last: Node, stated: str, line: int) -> str | None:
    """The tag RE, if the last move is a word such as "resign"."""
    colour, value = _move_of(last)
    reason = LOSSES.get(value.strip().lower())
    if reason is None:
        return None
    require_agreement(stated, COLOURS[colour].opponent, line)
    result = loss_of(COLOURS[colour], reason)
    has_own_reason = len(stated) > len("B+") and stated[:2] == result[:2]
    return stated if has_own_reason else result


def _moves(nodes: list[Node], board: Board, line: int) -> Iterator[WrittenMove]:
    """The moves, which must alternate from the side that is to move on `board`."""
    due, other = ("B", "W") if board.turn is X else ("W", "B")
    for number, node in enumerate(nodes, 1):
        colour, value = _move_of(node)
        written, point = f"{colour}[{value}]", _point(value)
        if point is None or (value == "tt" and _is_pass(node, board)):
            cause = "that is no point, and nobody may pass unless the game ends there"
            raise RecordError(f"move {number}, {show(written)}: {cause}")
        if colour != due and not board.is_over:
            cause = f"move {number}, {show(written)}: it is {COLOURS[due]}'s turn"
            raise RecordError(cause)
        yield point, written, line
        due, other = other, due


def _comments(nodes: list[Node], played: list[int]) -> list[str]:
    """The comments between the root and the first move, and then those of each move."""
    groups: list[list[str]] = [[] for _ in range(len(played) + 1)]
    moves_by_index = {index: number for number, index in enumerate(played, 1)}
    current = 0
    for index, node in enumerate(nodes):
        current = moves_by_index.get(index, current)
        if index and ("C" in node or "XC" in node) and (comment := _comment(node)):
            groups[current].append(comment)
    return ["\n".join(group) for group in groups]


def _comment(node: Node) -> str:
    comment = _text_of(node, "C")
    if "XC" in node:
        exact = _percent_decode(node["XC"][0].decode())
        if _as_read("C", exact) == comment:
            return exact
    return comment


def _time(node: Node) -> float | None:
    if "XM" not in node:
        spent = MILLISECONDS.fullmatch(_text_of(node, "C")) if "C" in node else None
        return int(spent[1]) / 1000 if spent else None
    seconds = _text_of(node, "XM")
    if not seconds:
        return None
    if not _SECONDS.fullmatch(seconds) or math.isinf(float(seconds)):
        raise RecordError(f"XM must be a number of seconds, not {show(seconds)}")
    return float(seconds)


# Refusing other games, whose SGF often has the very same moves and set-up.

GO, GOMOKU, RENJU_SERVERS = 1, 4, 5  # In SGF's own list, 5 is nine men's morris.
# Gomoku programs also write 1, and numbers of their own, so only well-known games are refused.
OTHER_GAMES = {
    2: "Othello",
    3: "chess",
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
KEPT_ON_ANY_NODE = STRUCTURE | GAME_INFO | {"C"}
KNOWN = KEPT_ON_ANY_NODE | LISTS | {"N"}

# What these properties hold in a game of Go: a handicap, a score and territory.
_SIGNS_OF_GO = {
    "HA": re.compile(r"[2-9]"),
    "RE": re.compile(r"[BW]\+([0-9]+[.,]5|[2-9]|[1-9][0-9])"),
    "TB": re.compile("[a-z]"),
    "TW": re.compile("[a-z]"),
}
# An editor for Go writes komi and a rule of Go into every file, whatever is played in it.
_DEFAULTS_OF_GO = {
    "KM": re.compile(r"[-+0.,]*[1-9]"),
    "RU": re.compile(r"(japanese|chinese|korean|aga|nz|goe|ing|new zealand|tromp)\b", re.I),
}
_RULE_IN_TITLE = re.compile(r":([^:]{1,50} rule)\s*\Z", re.I)  # "Ann-Bo(B) : RIF rule"
# Some sites write no GM, and begin the event's name with the game's: "hex.ch.1".
_GAME_AS_EVENT = re.compile(r"(go|hex|othello|reversi|havannah|twixt|connect6)[0-9]*\.", re.I)
_NUMBER = re.compile("[0-9]{0,9}")
_POINTS = re.compile(r"[a-t]{2}([,;: ]{1,2}[a-t]{2}){0,400}")


def _require_gomoku(nodes: list[Node], header: Node, has_rule: bool) -> None:
    """`header` has the properties that stand before the first move.

    `has_rule` says that the file or the caller names one of our rules.
    """
    _check_game(nodes, _text_of(header, "GM").strip(), has_rule)
    for index, node in enumerate(nodes):
        if KNOWN.issuperset(node):
            continue
        for name in sorted(node.keys() - KNOWN):
            # What the root has is kept as a tag, and what a move has is a remark on that move.
            stands_alone = index > 0 and "B" not in node and "W" not in node
            if (stands_alone or name in OPENING) and _POINTS.fullmatch(_text_of(node, name)):
                raise RecordError(
                    f"the property {name} seems to place stones, at {show(_text_of(node, name))}, "
                    "but only AB, AW, B and W are read",
                )


def _rule_names(nodes: list[Node], header: Node) -> Iterator[str]:
    """RU may stand on any node, and some programs write a name for the number in GM."""
    if _text_of(header, "GM").strip() == str(RENJU_SERVERS):
        titled = _RULE_IN_TITLE.search(_text_of(header, "GN"))
        if titled and known_rule(titled[1]):
            yield titled[1].strip()
    for node in nodes:
        if "GM" in node and not _NUMBER.fullmatch(game := _text_of(node, "GM").strip()):
            yield game
        if "RU" in node:
            yield _text_of(node, "RU").strip()


def _check_game(nodes: list[Node], game: str, has_rule: bool) -> None:
    if not _NUMBER.fullmatch(game):
        if not (known_rule(game) or is_unspecific(game)):
            raise RecordError(f"the game is {show(game)}, not gomoku")
        return
    number = int(game or GO)
    if number in OTHER_GAMES:
        cause = f"the game is {OTHER_GAMES[number]} (GM[{number}]), not gomoku"
        raise RecordError(cause)
    if number == GOMOKU:
        return
    for node in nodes:
        if event := _GAME_AS_EVENT.match(_text_of(node, "EV")):
            raise RecordError(f"the game is {event[1].title()} by its event, not gomoku")
    if sign := _first_sign(nodes, _SIGNS_OF_GO):
        raise RecordError(f"the game is Go, not gomoku: it has {sign}, and no GM[4]")
    if has_rule:
        return
    advice = "if it is gomoku or renju, give its rule with rule= or --rule"
    if number == RENJU_SERVERS:
        raise RecordError(f"GM[{number}] stands for more than one game: {advice}")
    if sign := _first_sign(nodes, _DEFAULTS_OF_GO):
        raise RecordError(f"the game has {sign} and no GM[4], as an editor for Go writes: {advice}")


def _first_sign(nodes: list[Node], signs: dict[str, re.Pattern[str]]) -> str | None:
    for node in nodes:
        for name in sorted(node.keys() & signs.keys()):
            if signs[name].match(text := _text_of(node, name).strip()):
                return f"{name} {show(text)}"
    return None


# Writing.

# A tag has commas between the values of a list, each of which starts with a point.
_BETWEEN_VALUES = re.compile(r",(?=[A-Za-z]{2}(?:[:,]|\Z))")


def write(record: Record) -> bytes:
    board = record.board
    require_game(board, RULES, "an .sgf file", ": use .txt")
    start = record.start
    tree = grammar.Coarse_game_tree()
    tree.sequence.append(_position(start) | _write_tags(record.tags, start._rules.game))
    turn = start.turn
    for move, time, comment in zip(board.moves, record.times, record.comments, strict=True):
        node = {_colour(turn): [_letters(board, move)]}
        if comment:
            node["C"] = [_escape(comment)]
            if _as_read("C", comment) != comment:
                node["XC"] = [_percent_encode(comment)]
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


def _write_tags(tags: dict[str, str], rule: str) -> Node:
    root: Node = {}
    for key, text in tags.items():
        is_plain = _has_property(key) or (key == "RU" and _can_stand_for(rule, _as_read(key, text)))
        if is_plain:
            values = _BETWEEN_VALUES.split(text) if key in LISTS else [text]
            root[key] = [_escape(value) for value in values]
        if not is_plain or _as_read(key, text) != text:
            root.setdefault("XT", []).append(_percent_encode(key) + b":" + _percent_encode(text))
    return root
