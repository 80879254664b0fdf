"""What each move would threaten. It is found by playing the moves, so it holds under any rule."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .. import _checks as checks
from .._game import Game, base_copy
from ..player import Player
from ..results import as_dict

KINDS = ("win", "fork", "four", "open three")
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


@dataclass(frozen=True)
class Threat:
    """A move, the strongest thing that it makes, and the player's stones that make it with it.

    `follow_ups` are the moves that would then win, or after an open three, fork.

    >>> threats(Board.from_string("X../.O./..X turn=X"))[0]
    Threat(move=2, kind='fork', stones=(0, 8), follow_ups=(1, 5))
    """

    move: int
    kind: str
    stones: tuple[int, ...]
    follow_ups: tuple[int, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self)


def threats(board: Game, player: Player | None = None) -> list[Threat]:
    """Return each move with which `player` would win, fork, or make a four or an open three.

    `player` is by default the side to move. The strongest come first. Whatever `k` is, a four
    threatens to win, a fork does so in two ways, and an open three threatens a fork on its own
    line. Only legal moves count, so renju's forbidden ones make nothing.

    >>> board = Board.from_moves("h8 a1 i8 a3 j8 a5", 15)
    >>> [(board.name(each.move), each.kind) for each in threats(board)]
    [('g8', 'fork'), ('k8', 'fork'), ('f8', 'four'), ('l8', 'four')]
    """
    board = base_copy(board, "threats")
    mover = board.turn if player is None else checks.player(player, "the player")
    if board.is_over:
        return []
    if mover is not board.turn:
        board = board._passed()
    found = filter(None, (threat_of(board, move) for move in board._forcing_candidates()))
    return sorted(found, key=lambda each: KINDS.index(each.kind))


def threat_of(board: Game, move: int) -> Threat | None:
    """What a legal move of the side to move makes."""
    child, (source, cell) = board._after(move), board._ends(move)
    if child.is_over:
        stones = _winning_stones(board, move) - {cell}
        return Threat(move, "win", tuple(sorted(stones)), ()) if child.winner else None
    again, known = child._passed(), board.winning_moves()
    if wins := [win for win in again.winning_moves() if win not in known]:
        stones = {stone for win in wins for stone in _winning_stones(again, win)}
        staying = _own(board, {stone for stone in stones if stone != source})
        return Threat(move, "fork" if wins[1:] else "four", staying, tuple(wins))
    forks = dict(_open_fours(again, cell))
    for freed in captured_by(board, move):  # A capture may open a line that it is not on.
        old_forks = dict(_open_fours(board, freed))
        forks |= {fork: run for fork, run in _open_fours(again, freed) if fork not in old_forks}
    if forks:
        stones = set().union(*forks.values())
        return Threat(move, "open three", _own(board, stones), tuple(sorted(forks)))
    return None


def captured_by(board: Game, move: int) -> list[int]:
    """The cells of the opponent's stones that a move takes off the board."""
    if board._captured_pairs() is None:
        return []
    child, cells = board._after(move), range(board.rows * board.cols)
    if child._captured_pairs() == board._captured_pairs():
        return []
    return [cell for cell in cells if board[cell] is board.turn.opponent and child[cell] is None]


def _winning_stones(board: Game, move: int) -> set[int]:
    """The line that a move wins with, or else the stones on the far side of what it captures."""
    if line := board._after(move).winning_line:
        return set(line)
    return {
        move + 3 * (cell - move)  # The other capturing stone is three steps from the move.
        for cell in captured_by(board, move)
        if math.dist(board.coords(cell), board.coords(move)) < 2  # The nearer of its pair.
    }


def _open_fours(board: Game, cell: int) -> Iterator[tuple[int, set[int]]]:
    """Each move that would give one line through `cell` two ways to win, and the cells of those.

    `cell` has the stone just played, which both ways must use, or else a capture has freed it.
    """
    if board._rules.slides:
        return
    known, turn = set(board.winning_moves()), board.turn
    for near in _lines_through(board.rows, board.cols, board.k, cell):
        if operator.countOf(map(board.__getitem__, near), turn) < board.k - 2:
            continue
        for move in filter(board.is_legal, near):
            child = board._after(move)
            if len(all_wins := child.winning_moves(turn)) < 2 or child.is_over:
                continue
            wins = near.intersection(all_wins) - known
            again = child._passed()
            runs = [near.intersection(again._after(win).winning_line) for win in wins]
            needed = {move, cell} if board[cell] is board.turn else {move}
            runs = [run for run in runs if needed <= run]
            if len(runs) >= 2:
                yield move, set().union(*runs)


@functools.lru_cache(checks.MAX_SIDE**2)
def _lines_through(rows: int, cols: int, k: int, cell: int) -> list[frozenset[int]]:
    """For each direction, the cells that can share an open four with `cell`, its ends too."""
    row, col = divmod(cell, cols)
    lines = (
        [(row + i * down, col + i * right) for i in range(-k, k + 1)] for down, right in DIRECTIONS
    )
    return [
        frozenset(r * cols + c for r, c in line if 0 <= r < rows and 0 <= c < cols)
        for line in lines
    ]


def _own(board: Game, cells: set[int]) -> tuple[int, ...]:
    return tuple(sorted(cell for cell in cells if board[cell] is board.turn))
