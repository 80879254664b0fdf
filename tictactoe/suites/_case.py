"""A solved position."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._checks import MAX_NODES, RULES, bounded, integer, show
from .._game import base_copy
from .._kernel.enumerate.retrograde import is_tiny, score_moves
from ..board import Board
from ..results import merit, sign
from ..solver import solve_moves
from ._difficulty import difficulty_of


@dataclass(frozen=True)
class Case:
    """`value` is for the side to move, and `plies` counts to the end under best play.

    `moves` has each legal move's score: +n wins on the n-th ply from now, -n loses on it, 0 draws.

    >>> Case(Board.from_string("XX./OO./XO."), 1, 1, {2: 1, 5: 0, 8: -2}).best_moves
    [2]
    """

    board: Board
    value: int
    plies: int
    moves: dict[int, int]

    @property
    def best_moves(self) -> list[int]:
        """The moves that keep the value."""
        return [move for move, score in sorted(self.moves.items()) if sign(score) == self.value]

    @property
    def difficulty(self) -> str:
        """One of "easy", "medium" and "hard". Each call measures it, in a few milliseconds."""
        return difficulty_of(self.board)


class Found(NamedTuple):
    """A case as the checkpoint of `generate` keeps it."""

    case: Case
    attempt: int | None  # The number of the one that found it; None once those are exhausted.


def encode_found(found: Found) -> list[Any]:
    return [found.attempt, found.case.board.to_string(), sorted(found.case.moves.items())]


def decode_found(_index: int, fields: list[Any]) -> Found:
    attempt, position, scores = fields
    moves = {integer(cell, "cell"): integer(score, "score") for cell, score in scores}
    case = from_scores(Board.from_string(position), moves)
    check(case)
    return Found(case, None if attempt is None else bounded(attempt, "attempt", 0, MAX_NODES))


def solve_case(board: Board, nodes: int | None) -> Case:
    if is_tiny(board._rules):
        scores = score_moves(board._snapshot())
    else:
        results = solve_moves(board, distance=True, nodes=nodes)
        scores = {move: result.value * (result.plies or 0) for move, result in results.items()}
    return from_scores(Board.from_string(board.to_string()), scores)


def from_scores(board: Board, moves: dict[int, int]) -> Case:
    if not moves:
        return Case(board, -1 if board.winner else 0, 0, moves)
    best = max(moves.values(), key=merit)
    return Case(board, sign(best), abs(best) or board._empties(), moves)


def checked_and_unfinished(cases: Iterable[Case]) -> list[Case]:
    cases = list(cases)
    for case in cases:
        check(case)
    return [case for case in cases if case.moves]


def check(case: Case) -> None:
    """Raise `ValueError` unless the fields agree with each other. The scores are taken on trust."""
    if not isinstance(case, Case):
        raise TypeError(f"expected a Case, not {show(case)}")
    board = base_copy(case.board, "a Case", RULES)
    legal, empties = board.legal_moves(), board._empties()
    if sorted(case.moves) != legal:
        if forbidden := sorted(set(board.forbidden_moves()).intersection(case.moves)):
            raise ValueError(f"moves lists cell {forbidden[0]}, which renju forbids to X")
        raise ValueError(f"moves must list the {len(legal)} legal cells, each once")
    for score in case.moves.values():
        if abs(score) > empties or (score % 2 == 1) != (score > 0):
            raise ValueError(
                "a score must be 0, odd for a win, or even and negative, and fit the board"
            )
    derived = from_scores(board, case.moves)
    if (case.value, case.plies) != (derived.value, derived.plies):
        raise ValueError(
            f"value {case.value} and plies {case.plies} contradict the moves, "
            f"which give {derived.value} and {derived.plies}"
        )
