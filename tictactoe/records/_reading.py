"""What the readers of all formats share: the caller's choices, and playing a file's moves."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from .._game import Game
from .._run.checks import show
from ..errors import IllegalMoveError, RecordError

READABLE = "the formats that can be read are Piskvork's .psq, SGF, move lists and pente.org's text"

# The move as `push` takes it, the move as the file spells it, and its line.
WrittenMove = tuple[int | str | tuple[int, int], str, int]


@dataclass(frozen=True)
class Choices:
    """The arguments of `read` that bear on a game. `shape` is an empty board."""

    shape: Game
    rows_from_bottom: bool
    drop_illegal_end: bool


def play(
    board: Game, moves: Iterable[WrittenMove], choices: Choices, *, size_is_assumed: bool = False
) -> dict[str, str]:
    """Play the moves. Return the tag that names an illegal last move, if one was dropped."""
    remaining = iter(moves)
    for move, written, line in remaining:
        try:
            board.push(move)
        except IllegalMoveError as error:
            cause = f"move {len(board.moves) + 1}, {show(written)}: {error}"
            is_last = next(remaining, None) is None
            if is_last and choices.drop_illegal_end:
                return {"illegal": cause}
            if size_is_assumed and " is off the " in str(error):
                cause += f"; {assumed_size(board)}"
            elif is_last:
                cause += "; drop_illegal_end=True or convert --drop-illegal-end keeps the rest"
            raise RecordError(cause, line=line) from None
    return {}


def assumed_size(board: Game) -> str:
    return (
        f"the file gives no size, so {board.rows}x{board.cols} was assumed: "
        "give another with --size or board="
    )
