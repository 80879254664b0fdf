"""Reads position strings and diagrams: a grid, and then `name=value` options."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from .. import _checks as checks
from .._checks import show
from ..errors import IllegalMoveError, InvalidBoardError
from ..player import Player, X
from .grid_captions import split_captions
from .grid_lists import without_wrapper
from .grid_marks import DISCS
from .grid_symbols import plain_text, without_bold
from .grids import read_grid
from .names import MAX_TEXT, push_all
from .position_writing import FORBIDDEN, Grid, usual_turn

# An option takes the space before it along, since that could be read as a blank cell.
_OPTION = re.compile(r" ?(?<![A-Za-z])([A-Za-z]{1,12})=(?!=)(\S*)")


def read_position(text: object, known: Sequence[str]) -> tuple[Grid, dict[str, str]]:
    """A grid as people type it, and the `name=value` options that follow it."""
    drawing, options = _split_options(text, known)
    return read_grid(drawing), options


def read_board(text: object, rule: object) -> tuple[Grid, dict[str, str], list[int]]:
    """A `Board`'s grid, its options with the rule filled in, and the cells marked as forbidden."""
    drawing, options = _split_options(text, ("k", "rule", "turn", "moves"))
    options["rule"] = _read_rule(options.get("rule"), rule)
    if options["rule"] != "renju" or FORBIDDEN not in without_bold(drawing):
        return read_grid(drawing), options, []
    # Labels and rulers hide which cell a character is in. A stone in its place shows that,
    # and it must be of the grid's own pair of marks.
    marks = ".X" if set(drawing).isdisjoint("".join(DISCS)) else ".●"
    grid, filled = (read_grid(without_bold(drawing).replace(FORBIDDEN, mark)) for mark in marks)
    if (grid.rows, grid.cols) != (filled.rows, filled.cols):
        raise InvalidBoardError(f"{show(FORBIDDEN)} may stand only on a forbidden cell")
    return grid, options, [cell for cell, at in enumerate(grid.stones) if at != filled.stones[cell]]


def check_forbidden_marks(board: Any, marked: Sequence[int]) -> None:
    """Other programs use the same sign for a stone or a move, which must not get lost."""
    forbidden = (board if board.turn is X else board._passed()).forbidden_moves()
    for cell in marked:
        if cell not in forbidden:
            raise InvalidBoardError(
                f"{board.name(cell)} has {show(FORBIDDEN)}, but is not forbidden to X: "
                "write X, O, or '.' for empty"
            )


def _split_options(text: object, known: Sequence[str]) -> tuple[str, dict[str, str]]:
    if not isinstance(text, str):
        raise TypeError(f"a position must be a string, not {show(text)}")
    if len(text) > MAX_TEXT:
        raise InvalidBoardError(
            f"a position has at most {MAX_TEXT:,} characters, not {len(text):,}"
        )
    text, implied = split_captions(without_wrapper(plain_text(text)))
    options: dict[str, str] = {}
    for name, value in _OPTION.findall(text) + implied:
        if name.lower() not in known:
            raise InvalidBoardError(f"unknown option {name}=; expected {'=, '.join(known)}=")
        if options.setdefault(name.lower(), value).lower() != value.lower():
            raise InvalidBoardError(f"{name}= is given twice, with different values")
    return _OPTION.sub("", text), options


def read_number(text: str, name: str) -> int:
    if not re.fullmatch("[0-9]{1,4}", text):
        raise InvalidBoardError(f"{name}= must be a small whole number, not {show(text)}")
    return int(text)


def _read_rule(written: str | None, given: object) -> str:
    """A board's rule, from the text's `rule=` or the caller's argument."""
    rule = None if given is None else checks.rule(given)
    if written is None:
        return rule or "freestyle"
    if written.lower() not in checks.RULES:
        raise InvalidBoardError(f"rule= must be freestyle, exact or renju, not {show(written)}")
    if rule not in (None, written.lower()):
        raise InvalidBoardError(f"the argument rule={rule} contradicts the text's rule={written}")
    return written.lower()


def read_turn(stones: Sequence[int], written: str | None, given: object) -> Player:
    """The side to move, from the text's `turn=`, the caller's argument, or the counts."""
    turn = None if given is None else checks.player(given, "turn", InvalidBoardError)
    if written is not None:
        if written.upper() not in ("X", "O"):
            raise InvalidBoardError(f"turn= must be X or O, not {show(written)}")
        if turn not in (None, Player[written.upper()]):
            raise InvalidBoardError(
                f"the argument turn={turn} contradicts the text's turn={written}"
            )
        return Player[written.upper()]
    turn = turn or usual_turn(stones)
    if turn is None:
        raise InvalidBoardError(
            f"X has {stones.count(1)} stones and O has {stones.count(-1)}: expected equal counts "
            "or one X more; give turn to set such a position up on purpose"
        )
    return turn


def read_with_history(
    text: object,
    known: Sequence[str],
    turn: object,
    from_grid: Callable[[Grid, dict[str, str], object], Any],
) -> Any:
    """A variant's board, with its moves. `from_grid` takes a grid, its options and a turn."""
    grid, options = read_position(text, (*known, "from", "moves"))
    board = from_grid(grid, options, turn)
    if "moves" not in options:
        return board
    start = board._empty()
    if "from" in options:
        written = options["from"].replace(";", " ").replace(":", "=")
        start = from_grid(*read_position(written, known), None)
    return _replay(start, options["moves"], board)


def _replay(start: Any, moves: str, end: Any) -> Any:
    """Play the moves on `start`, and return it if that makes it the board `end`."""
    try:
        push_all(start, moves)
    except IllegalMoveError as error:
        raise InvalidBoardError(f"moves= does not lead to this grid: {error}") from None
    if start._grid() != end._grid() or start._options() != end._options():
        raise InvalidBoardError("moves= does not lead to this grid")
    return start
