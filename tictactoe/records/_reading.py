"""What the readers of all formats share: the caller's choices, limits, and playing a file's moves.

A reader yields a `Record` for each good game and a `RecordError` for each bad one, and goes on.
It raises only if the file itself cannot be read further.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from .._checks import show
from .._files.reading import split_lines
from .._game import Game
from .._notation.names import cell_name
from ..board import Board
from ..errors import IllegalMoveError, RecordError
from ..player import O, X
from ._record import Record, contradicts, loss_of, named_winner
from ._rule_names import read_rule

STANDARD_SIDE = 15
READABLE = (
    "the formats that can be read are RenjuNet's .rif, PlayOK's text, the records of China's "
    "contests, Piskvork's .psq, SGF, move lists and pente.org's text"
)

# The move as `push` takes it, the move as the file spells it, and its line.
WrittenMove = tuple[int | str | tuple[int, int], str, int]
WrittenRule = tuple[str, int]  # Its name in the file, and its line.
OnLeftOut = Callable[[str, int], object]  # It gets a noun, such as "variation", and how many.


@dataclass(frozen=True)
class Choices:
    """The arguments of `read` that bear on a game. `shape` is an empty board."""

    shape: Game
    rule: str | None
    rows_from_bottom: bool
    drop_illegal_end: bool
    on_left_out: OnLeftOut | None

    def leave_out(self, noun: str, number: int = 1) -> None:
        if number and self.on_left_out is not None:
            self.on_left_out(noun, number)


def rule_of(names: Iterable[WrittenRule], choices: Choices, usual: str = "freestyle") -> str:
    """A game's rule: what its file says, or else the caller, or else the format's `usual` one."""
    rule, source = choices.rule, f"{choices.rule} was asked for"
    for name, line in names:
        stated = read_rule(name, line, is_told=choices.rule is not None)
        if stated is None:
            continue
        if rule not in (None, stated):
            raise RecordError(f"the rule is {show(name)} ({stated}), but {source}", line=line)
        if rule is None:
            rule, source = stated, f"line {line} says {show(name)}"
    if rule is None and isinstance(choices.shape, Board) and choices.shape.rule != "freestyle":
        return choices.shape.rule
    return rule or usual


def refuse_told_rule(board: Game, choices: Choices, line: int | None) -> None:
    """For a game that is not played on a `Board`."""
    if choices.rule is not None:
        cause = f"the game is {board._rules.title}, but {choices.rule} was asked for"
        raise RecordError(cause, line=line)


def play(
    board: Game,
    moves: Iterable[WrittenMove],
    choices: Choices,
    *,
    size_is_assumed: bool = False,
    result: str = "",
) -> dict[str, str]:
    """Play the moves. If the last one is dropped, return the tag that names it.

    A forbidden one loses the game, so it gives the tag RE too. `result` is what the file states.
    """
    remaining = iter(moves)
    for move, written, line in remaining:
        try:
            board.push(move)
        except IllegalMoveError as error:
            cause = f"move {len(board.moves) + 1}, {show(written)}: {error}"
            is_last = next(remaining, None) is None
            is_forbidden = is_last and _is_forbidden(board, move)
            if is_forbidden and not contradicts(result, O):
                return {"illegal": cause, "RE": result if named_winner(result) else loss_of(X)}
            if is_last and choices.drop_illegal_end:
                return {"illegal": cause}
            if is_forbidden:
                cause += f", so O has won, but the result is {show(result)}"
            if size_is_assumed and not _is_on_the_board(board, move):
                cause += f"; {assumed_size(board)}"
            elif _is_won_by_a_long_run(board):
                cause += (
                    f"; if more than {board.k} in a row do not win and the file names no rule, "
                    'give rule="exact" or --rule exact'
                )
            elif is_last:
                cause += "; drop_illegal_end=True or convert --drop-illegal-end keeps the rest"
            raise RecordError(cause, line=line) from None
    return {}


def moves_from_bottom(board: Game, names: Iterable[Line]) -> list[WrittenMove]:
    """The moves that these names stand for, on a board whose row 1 is the bottom one."""
    cells = cells_by_name(board.rows, board.cols, True)
    return [(cells.get(name.lower(), name), name, line) for line, name in names]


def _is_on_the_board(board: Game, move: int | str | tuple[int, int]) -> bool:
    try:
        board.cell(move)
    except IllegalMoveError:
        return False
    return True


def _is_forbidden(board: Game, move: int | str | tuple[int, int]) -> bool:
    if not isinstance(board, Board) or board.is_over or not _is_on_the_board(board, move):
        return False
    return board.cell(move) in board.forbidden_moves()


def _is_won_by_a_long_run(board: Game) -> bool:
    if board._rules.game != "freestyle" or board.winner is None:
        return False
    return Board.from_string(board.to_string(), rule="exact").winner is None


@lru_cache(maxsize=8)
def cells_by_name(rows: int, cols: int, from_bottom: bool) -> dict[str, int]:
    return {
        cell_name(rows - 1 - row if from_bottom else row, col): row * cols + col
        for row in range(rows)
        for col in range(cols)
    }


def assumed_size(board: Game) -> str:
    return (
        f"the file gives no size, so {board.rows}x{board.cols} was assumed: "
        "give another with --size or board="
    )


# The limits on one game, and the lines of a text within them.

MAX_GAME_CHARACTERS = 4_000_000
# A line or an SGF value takes far more memory than its few characters, so they are counted too.
MAX_GAME_PARTS = 100_000
TOO_LARGE = (
    f"a game has at most {MAX_GAME_CHARACTERS:,} characters, "
    f"and {MAX_GAME_PARTS:,} lines or SGF values"
)

Line = tuple[int, str]  # Its number, from 1, and its text.


def lines_of(chunks: Iterable[str]) -> Iterator[Line]:
    """Yield the lines that are not blank, stripped. One that no game has room for is cut short."""
    for number, line in enumerate(split_lines(chunks, MAX_GAME_CHARACTERS), 1):
        if len(line) <= MAX_GAME_CHARACTERS:  # A longer one must stay too long, to be refused.
            line = line.strip()
            if "\ufeff" in line:  # Files that were joined have byte order marks inside.
                line = line.lstrip("\ufeff").lstrip()
        if line:
            yield number, line


class GameLines:
    """The lines of one game. Past the limits, they are no longer kept."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.characters = 0
        self.is_too_large = False

    def add(self, line: Line) -> None:
        self.characters += len(line[1])
        if self.characters <= MAX_GAME_CHARACTERS and len(self.lines) < MAX_GAME_PARTS:
            self.lines.append(line)
        else:
            self.is_too_large = True
            self.lines = self.lines or [line]  # The error needs a line's number.

    def read_with(self, reader: Callable[[list[Line]], Record]) -> Record | RecordError:
        if self.is_too_large:
            return RecordError(TOO_LARGE, line=self.lines[0][0])
        try:
            return reader(self.lines)
        except RecordError as error:
            return error
