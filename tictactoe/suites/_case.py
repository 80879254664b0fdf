"""A solved position."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._checks import MAX_NODES, RULES, bounded, integer, printable, show
from .._game import base_copy
from .._kernel.enumerate.retrograde import is_tiny, score_moves
from ..board import Board
from ..errors import LimitReached
from ..results import as_dict, merit, sign
from ..solver import solve, solve_moves
from ._difficulty import difficulty_of

JUDGE_NODES = 200_000  # About half a second.
MAX_PART_LENGTH = 200


@dataclass(frozen=True)
class Case:
    """`value` is for the side to move, and `plies` counts to the end under best play.

    `moves` has each legal move's score: +n wins on the n-th ply from now, -n loses on it, 0 draws.
    It is `None` if they are not known, and then `plies` may be too. `part` names the part of a
    suite that the case belongs to.

    >>> Case(Board.from_string("XX./OO./XO."), 1, 1, {2: 1, 5: 0, 8: -2}).best_moves
    [2]
    """

    board: Board
    value: int
    plies: int | None = None
    moves: dict[int, int] | None = None
    part: str | None = None

    @property
    def best_moves(self) -> list[int] | None:
        """The moves that keep the value, or `None` if the case has only its value."""
        if self.moves is None:
            return None
        return [move for move, score in sorted(self.moves.items()) if sign(score) == self.value]

    @property
    def difficulty(self) -> str:
        """One of "easy", "medium" and "hard". Each call measures it, in a few milliseconds."""
        return difficulty_of(self.board)

    def value_of(self, move: Any, *, nodes: int = JUDGE_NODES) -> int | None:
        """Return the value that a move leaves to the side that plays it.

        Where the case does not say, the position after the move is solved. The result is `None`
        if that takes more than `nodes`, which may be 0.

        >>> case = Case(Board.from_string("XX./OO./XO."), 1)
        >>> case.value_of("c2"), case.value_of("c2", nodes=0)
        (0, None)
        """
        nodes, after = bounded(nodes, "nodes", 0, MAX_NODES), base_copy(self.board, "a Case", RULES)
        after.push(move)
        if self.moves is not None:
            return sign(self.moves[after.moves[-1]])
        if self.value == -1:
            return -1
        if after.is_over:
            return 1 if after.winner else 0
        try:
            return -solve(after, nodes=nodes).value if nodes else None
        except LimitReached:
            return None

    def to_dict(self) -> dict[str, Any]:
        """Return the fields, with `best_moves`, in plain JSON types."""
        return as_dict(self, "best_moves")


class Found(NamedTuple):
    """A case as the checkpoint of `generate` keeps it."""

    case: Case
    attempt: int | None  # The number of the one that found it; None once those are exhausted.


def encode_found(found: Found) -> list[Any]:
    assert found.case.moves is not None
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
    return [case for case in cases if not case.board.is_over]


def check(case: Case) -> None:
    """Raise `ValueError` unless the fields agree with each other. The scores are taken on trust."""
    if not isinstance(case, Case):
        raise TypeError(f"expected a Case, not {show(case)}")
    board = base_copy(case.board, "a Case", RULES)
    if case.part is not None:
        _check_part(case.part)
    if case.moves is None:
        _check_value(board, integer(case.value, "value"), case.plies)
        return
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


def _check_part(part: object) -> None:
    if not isinstance(part, str):
        raise TypeError(f"part must be a string or None, not {show(part)}")
    if not 0 < len(part) <= MAX_PART_LENGTH or part != printable(part).strip():
        raise ValueError(
            f"a part's name is one line of 1 to {MAX_PART_LENGTH} printable characters, "
            f"with no space at its ends, unlike {show(part)}"
        )


def _check_value(board: Board, value: int, plies: int | None) -> None:
    """Check a case that has no moves."""
    if value not in (1, 0, -1):
        raise ValueError(f"value must be 1, 0 or -1, not {value}")
    if board.is_over:
        if value != from_scores(board, {}).value or plies not in (None, 0):
            raise ValueError("the value or the plies contradict the game, which is over")
    elif value != 1 and board.winning_moves():
        raise ValueError(f"value {value} contradicts the position, which {board.turn} wins at once")
    elif plies is not None:
        bounded(plies, "plies", 1, board._empties())
        if value and (plies % 2 == 1) != (value == 1):
            raise ValueError("plies must be odd for a win, and even for a loss")
