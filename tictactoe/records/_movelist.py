"""Plain lists of moves: a game a line, under optional headers such as `# size=5x6 k=4`."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from .._checks import RULES, show
from .._game import Game
from .._notation.names import MAX_TEXT, mirrored, read_size, split_moves
from .._notation.positions import read_number
from ..board import Board
from ..errors import InvalidBoardError, RecordError, TicTacToeError
from ..player import O, Player
from ..variants import TerniLapilli
from ._movelist_layout import (
    MAX_COPIED_TAGS,
    NAME,
    TAG,
    Header,
    ListedGame,
    require_first_move,
    split_games,
    without_quotes,
)
from ._movelist_wrapping import rejoined
from ._reading import (
    READABLE,
    STANDARD_SIDE,
    Choices,
    Line,
    WrittenMove,
    WrittenRule,
    cells_by_name,
    lines_of,
    play,
    refuse_told_rule,
    rule_of,
)
from ._record import (
    LOSSES,
    SCORES,
    Record,
    has_stones,
    loss_of,
    one_line,
    require_agreement,
    require_game,
)
from ._rule_names import known_rule


@dataclass(frozen=True)
class Section:
    """What holds for the games under one header, or for those above the first."""

    start: Game  # A `Board` gets its rule game by game, since a remark may state it.
    has_header: bool
    has_offsets: bool
    rule_names: Sequence[WrittenRule] = ()


def read(chunks: Iterable[str], head: str, choices: Choices) -> Iterator[Record | RecordError]:
    """`head` is the start of the text, which shows whether its numbers are offsets."""
    has_offsets = _shows_offsets(head)
    section: Section | None = Section(choices.shape, has_header=False, has_offsets=has_offsets)

    def replay(game: ListedGame) -> Game | None:
        record = None if section is None else _read_game(game, section, choices)
        return record.board if isinstance(record, Record) else None

    for part in rejoined(split_games(lines_of(chunks), choices.leave_out), replay):
        if isinstance(part, Header):
            try:
                section = _read_header(part.line, part.text, has_offsets)
            except TicTacToeError as error:
                section = None
                yield RecordError(str(error), line=part.line)
        elif isinstance(part, RecordError):
            yield part
        elif section is not None:
            yield _read_game(part, section, choices)
        elif part.text.lines:
            cause = "the header above this game could not be read"
            yield RecordError(cause, line=part.text.lines[0][0])


def _read_header(line: int, header: str, has_offsets: bool) -> Section:
    if len(header) > MAX_TEXT:
        raise RecordError(f"a header has at most {MAX_TEXT:,} characters")
    text = one_line(header[1:].lower()).replace(" =", "=").replace("= ", "=")
    options = dict(word.partition("=")[::2] for word in text.split())
    if options.get("pairs") == "offsets":
        del options["pairs"]
        has_offsets = True
    names = [] if options.get("game") == "terni" else _take_rule_names(options)
    start = _start(options, header)
    return Section(start, True, has_offsets, [(name, line) for name in names])


def _take_rule_names(options: dict[str, str]) -> list[str]:
    """`game=renju` says the same as `rule=renju`."""
    if options.get("rule") == "":
        raise RecordError("rule= must be freestyle, exact or renju")
    names = [options.pop("rule")] if "rule" in options else []
    if options.get("game", "").isalpha() and known_rule(options["game"]):
        names.append(options.pop("game"))
    return names


def _start(options: dict[str, str], header: str) -> Game:
    game = options.pop("game", "plain")
    if game == "terni":
        position = " ".join([".../.../...", *map("=".join, options.items())])
        return TerniLapilli.from_string(position)
    if game not in ("plain", "gomoku", "tictactoe"):
        raise RecordError(f"the game is {show(game)}, not freestyle, exact, renju or terni")
    turn = options.pop("turn", "x").upper()
    if "size" not in options or options.keys() - {"size", "k"} or turn not in ("X", "O"):
        raise RecordError(f"expected a header such as '# size=5x6 k=4 turn=O', not {show(header)}")
    k = read_number(options["k"], "k") if "k" in options else None
    return Board(*read_size(options["size"]), k, turn=Player[turn])


def _read_game(game: ListedGame, section: Section, choices: Choices) -> Record | RecordError:
    def read_lines(lines: list[Line]) -> Record:
        if lines:
            require_first_move(*lines[0])
            _require_start(section.start, game.remarked, *lines[0])
        board = _empty_board(game, section, choices, lines[0][0] if lines else None)
        lines, ending = _split_ending(lines)
        moves = (move for line in lines for move in _read_moves(*line, section, choices))
        size_is_assumed = isinstance(board, Board) and not section.has_header
        stated = SCORES.get(ending) or game.tags.get("RE", "")
        extra = play(board, moves, choices, size_is_assumed=size_is_assumed, result=stated)
        if result := loss_of(board.turn, LOSSES[ending]) if ending in LOSSES else SCORES[ending]:
            require_agreement(result, board.winner, lines[-1][0])
            extra["RE"] = result
        if game.shares_tags and len(game.tags) > MAX_COPIED_TAGS:
            if extra:
                cause = f"a game with its own result shares at most {MAX_COPIED_TAGS} tags"
                raise RecordError(cause, line=lines[-1][0])
            return Record(board, game.tags)
        return Record(board, game.tags | extra)

    return game.text.read_with(read_lines)


def _empty_board(game: ListedGame, section: Section, choices: Choices, line: int | None) -> Game:
    """An error names the game's line, since one remark may spoil many games."""
    start = section.start
    try:
        if not isinstance(start, Board):
            refuse_told_rule(start, choices, line)
            if (rule := rule_of(game.rule_remarks, replace(choices, shape=start))) != "freestyle":
                raise RecordError(f"{rule} is no rule of {start._rules.title}")
            return start.copy()
        rule = rule_of([*section.rule_names, *game.rule_remarks], choices)
        if rule == start.rule:
            return start.copy()
        return Board(start.rows, start.cols, start.k, turn=start.turn, rule=rule)
    except InvalidBoardError as error:
        raise RecordError(str(error), line=line) from None
    except RecordError as error:
        raise RecordError(error.cause, line=line) from None


def _require_start(start: Game, remarked: dict[str, str], number: int, text: str) -> None:
    """Refuse a game whose remarks or first move number speak of another start than this."""
    if remarked:
        assumed = f"{start.rows}x{start.cols}"
        rows, _, cols = remarked.get("size", assumed).partition("x")
        shape = f"{int(rows)}x{int(cols or rows)} k={remarked.get('k', start.k)}"
        assumed += f" k={start.k}"
        if shape != assumed:
            cause = f"a remark contradicts the board, {assumed}: write it as '# size={shape}'"
            raise RecordError(cause, line=number)
    if text.startswith("1...") and start.turn is not O:
        raise RecordError("'1...' says that O begins: put turn=O in a header", line=number)


def _split_ending(lines: list[Line]) -> tuple[list[Line], str]:
    """The lines without a last word such as "1-0" or "resign", and that word, or else "*"."""
    if lines:
        number, text = lines[-1]
        word = text.rsplit(maxsplit=1)[-1].lower()
        has_moves = len(lines) > 1 or len(word) < len(text)
        if has_moves and (word in SCORES or word in LOSSES):
            return [*lines[:-1], (number, text[: -len(word)].rstrip())], word
    return lines, "*"


def _read_moves(number: int, line: str, section: Section, choices: Choices) -> list[WrittenMove]:
    rows, from_bottom = section.start.rows, choices.rows_from_bottom
    cells = cells_by_name(rows, section.start.cols, from_bottom)
    if len(line) <= MAX_TEXT:
        # Most lines are plain names between spaces, which need no pattern.
        with contextlib.suppress(KeyError):
            return [(cells[name], name, number) for name in line.split()]
    if _is_numbers(line):
        return _read_offsets(number, line, section.start, section.has_offsets)
    try:
        names = split_moves(line)
    except TicTacToeError as error:
        advice = "" if NAME.match(line) else f"; {READABLE}"
        raise RecordError(f"{error}{advice}", line=number) from None
    if from_bottom:
        return [(mirrored(name, rows), name, number) for name in names]
    return [(cells.get(name, name), name, number) for name in names]


def write(record: Record) -> bytes:
    board = record.board
    require_game(board, [*RULES, "terni"], "a move list")
    start, rule = record.start, board._rules.game
    if has_stones(start) or (start.turn is O and rule not in RULES):
        raise RecordError("a move list has no room for set-up stones: use .sgf")
    if rule in RULES:
        header = [f"size={start.rows}x{start.cols}"]
        header += map("=".join, start._options().items())
    else:
        header = ["game=terni", *map("=".join, start._options().items())]
    tags = [f"# {key}: {one_line(text)}" for key, text in record.tags.items()]
    moves = " ".join(map(board.name, board.moves))
    return "\n".join([f"# {' '.join(header)}", *filter(TAG.fullmatch, tags), moves, ""]).encode()


# Gomocup's openings are offsets from the centre: `8,-3, 6,-4`. Other programs write pairs that
# count from a corner, or a digit for each cell. Those look the same, so numbers are taken for
# offsets only where something shows that they are.

_NUMBERS = re.compile(r"-?[0-9]{1,3}([\s,;]+-?[0-9]{1,3})+[,;]?")
_OPENS_AT_ZERO = re.compile(r"0,0, +[0-9]+,[0-9]")


def _is_numbers(line: str) -> bool:
    return len(line) < MAX_TEXT and _NUMBERS.fullmatch(line) is not None


def _shows_offsets(text: str) -> bool:
    """Whether a line of numbers has a negative one, which only an offset can be."""
    lines = without_quotes(text).split("\n")
    return any("-" in line and _is_numbers(line.strip()) for line in lines)


def _read_offsets(number: int, line: str, board: Game, are_known: bool) -> list[WrittenMove]:
    # On a large board nobody opens in the corner, so a first move of 0,0 is the centre.
    opens_in_centre = min(board.rows, board.cols) >= STANDARD_SIDE and _OPENS_AT_ZERO.match(line)
    if not (are_known or "-" in line or opens_in_centre):
        raise RecordError(
            f"the numbers {show(line)} could count from the centre or from a corner: write moves "
            f"such as 'h8', or put '# size={board.rows}x{board.cols} pairs=offsets' above offsets "
            f"from the centre; {READABLE}",
            line=number,
        )
    offsets = [int(offset) for offset in re.findall("-?[0-9]+", line)]
    if len(offsets) % 2:
        raise RecordError("offsets from the centre must come in pairs", line=number)
    return [
        ((y + board.rows // 2, x + board.cols // 2), f"{x},{y}", number)
        for x, y in zip(offsets[::2], offsets[1::2], strict=True)
    ]
