"""A puzzle, and what becomes of a person's attempt at it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .. import _checks as checks
from .._checks import ProgressCallback, StopEvent, show
from .._game import base_copy
from .._notation.names import split_moves
from .._notation.tables import count
from ..board import Board
from ..engine import Engine
from ..errors import IllegalMoveError
from ..results import as_dict
from ._judge import Judge

Move = int | str | tuple[int, int]

KINDS = ("fours", "threats")
MAX_LENGTH = 10
SHORTEST_BY_THREATS = 3  # The first move of a shorter win is a four.
FIVE = 5  # With another k, people do not speak of fours.
REFUTING_NODES = 10_000  # For the engine's answer to a wrong move.


def checked_length(length: object, kind: object) -> int:
    if kind not in KINDS:
        raise ValueError(f'kind must be "fours" or "threats", not {show(kind)}')
    shortest = SHORTEST_BY_THREATS if kind == "threats" else 1
    return checks.bounded(length, f"the length of a win by {kind}", shortest, MAX_LENGTH)


@dataclass(frozen=True)
class Attempt:
    """How a person's moves stand. `is_right` says that each of them still wins in time.

    `reply` answers the last of them: the longest defence, or a wrong move's refutation. It is
    `None` before the first move, and when the game is over. `board` is the position after it, and
    `moves_left` are those that the person has from there.

    >>> attempt = Puzzle(Board.from_moves("a1 b1 b2 c3"), 2, "fours", "a2 c2 a3").attempt("c1")
    >>> attempt.is_right, attempt.text
    (False, 'c1 does not win in time: O answers a3.')
    """

    is_right: bool
    is_solved: bool
    reply: int | None
    text: str
    board: Board
    moves_left: int

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types.

        >>> puzzle = Puzzle(Board.from_string("XX./OO./..."), 1, "fours", (2,))
        >>> puzzle.attempt([2]).to_dict()["text"]
        'c1 wins. Solved.'
        """
        return as_dict(self)


@dataclass(frozen=True)
class Puzzle:
    """The side to move on `board` wins in just `length` of its own moves, with the last stone.

    `kind` is "fours" or "threats". `solution` has the moves of both sides, against the longest
    defence. `generate` proves all that, and that no other first move wins as soon. The constructor
    checks only that the solution is a win of that length.

    >>> Puzzle(Board.from_string("XX./OO./..."), 1, "fours", (2,)).text
    'X to move and win in 1 move.'
    """

    board: Board
    length: int
    kind: str
    solution: tuple[int, ...]

    def __post_init__(self) -> None:
        board = base_copy(self.board, "a puzzle", checks.RULES)
        object.__setattr__(self, "board", board)
        object.__setattr__(self, "length", checked_length(self.length, self.kind))
        object.__setattr__(self, "solution", tuple(map(board.cell, _listed(self.solution))))
        self._check_solution()

    def _check_solution(self) -> None:
        end, plies = self.board.copy(), 2 * self.length - 1
        for move in self.solution:
            if not end.is_legal(move):
                raise ValueError(f"the solution's {end.name(move)} is no legal move on the board")
            end.push(move)
        if len(self.solution) != plies or end.winner is not self.board.turn:
            raise ValueError(
                f"the solution must win on the board in {count(plies, 'ply', 'plies')}"
            )

    @property
    def text(self) -> str:
        """The task, for a person.

        >>> board = Board.from_moves("h8 a1 i8 a3 k8 a5", 15)
        >>> Puzzle(board, 2, "fours", "j8 g8 l8").text
        'X to move and win in 2 moves, by fours.'
        """
        how = f", by {self.kind}" if self.board.k == FIVE and self.length > 1 else ""
        return f"{self.board.turn} to move and win in {count(self.length, 'move')}{how}."

    def attempt(
        self,
        moves: Iterable[Move] | str,
        *,
        time: float | None = None,
        nodes: int | None = None,
        stop: StopEvent | None = None,
        progress: ProgressCallback | None = None,
    ) -> Attempt:
        """Judge the person's own moves so far. Any move that wins in time is right.

        The same moves always get the same replies, and those after a wrong one are ignored.
        Raises `IllegalMoveError` for an illegal move, and `LimitReached` if a limit ends a proof.

        >>> puzzle = Puzzle(Board.from_moves("h8 a1 i8 a3 k8 a5", 15), 2, "fours", "j8 g8 l8")
        >>> puzzle.attempt(["j8"]).text, puzzle.attempt(["j8", "l8"]).is_solved
        ('j8 is right. O answers g8, and X has 1 move left.', True)
        """
        return self._attempt(moves, Judge(self.board, checks.limits(time, nodes, stop, progress)))

    def hint(
        self,
        moves: Iterable[Move] | str = (),
        *,
        time: float | None = None,
        nodes: int | None = None,
        stop: StopEvent | None = None,
        progress: ProgressCallback | None = None,
    ) -> int:
        """Return a right move to follow the person's own moves so far, which must all be right.

        >>> Puzzle(Board.from_string("XX./OO./..."), 1, "fours", (2,)).hint()
        2
        """
        judge = Judge(self.board, checks.limits(time, nodes, stop, progress))
        so_far = self._attempt(moves, judge)
        if so_far.is_solved:
            raise IllegalMoveError("the puzzle is solved", reason="game over")
        move = self._next_in_solution(so_far.board)
        if so_far.is_right and move is None:
            move = judge.winning_move(so_far.board, so_far.moves_left)
        if move is None:
            raise ValueError(f"no move wins in time any more. {so_far.text}")
        return move

    def _attempt(self, moves: Iterable[Move] | str, judge: Judge) -> Attempt:
        self._check_solution()  # The board may have been played on since.
        board, winner = self.board.copy(), self.board.turn
        left, reply, text = self.length, None, self.text
        for move in _listed(moves):
            board.push(move)
            name, left = board.name(move), left - 1
            if board.winner is winner:
                reply, text = None, f"{name} wins. Solved."
                continue
            if (reply := self._next_in_solution(board)) is None:
                if not judge.wins_within(board, left):
                    return _refuted(board, left, judge)
                reply = judge.longest_defence(board, left)
            board.push(reply)
            text = (
                f"{name} is right. {winner.opponent} answers {board.name(reply)}, "
                f"and {winner} has {count(left, 'move')} left."
            )
        return Attempt(True, board.winner is winner, reply, text, board, left)

    def _next_in_solution(self, board: Board) -> int | None:
        """The solution's next move, if an unfinished game has followed it so far."""
        played = board.moves[len(self.board.moves) :]
        return self.solution[len(played)] if played == self.solution[: len(played)] else None

    def to_dict(self) -> dict[str, Any]:
        """Return the fields, with `text`, in plain JSON types.

        >>> Puzzle(Board.from_string("XX./OO./..."), 1, "fours", (2,)).to_dict()["solution"]
        [2]
        """
        return as_dict(self, "text")

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Puzzle:
        """Return the puzzle that `to_dict` described. It is checked, but not proven again.

        >>> puzzle = Puzzle(Board.from_string("XX./OO./..."), 1, "fours", (2,))
        >>> Puzzle.from_dict(puzzle.to_dict()) == puzzle
        True
        """
        if not isinstance(data, Mapping):
            raise TypeError(f"expected a puzzle's dictionary, not {show(data)}")
        for key in ("board", "length", "kind", "solution"):
            if key not in data:
                raise ValueError(f'the puzzle has no "{key}"')
        return cls(Board.from_dict(data["board"]), data["length"], data["kind"], data["solution"])

    def _repr_svg_(self) -> str:
        from .._pictures.figures import captioned

        return captioned(self.board.to_svg(), self.text)


def _listed(moves: Iterable[Move] | str) -> Iterable[Move]:
    if isinstance(moves, str):
        return split_moves(moves)
    if not isinstance(moves, Iterable):
        raise TypeError(f"expected a list of moves, not {show(moves)}")
    return moves


def _refuted(board: Board, moves_left: int, judge: Judge) -> Attempt:
    """Answer the wrong move just played: with the engine's move, if that is proven to hold."""
    name, defender = board.name(board.moves[-1]), board.turn
    if board.is_over:
        return Attempt(False, False, None, f"{name} ends the game in a draw.", board, moves_left)
    best = Engine(seed=0, book=False).search(board, nodes=REFUTING_NODES)
    reply = judge.defence(board, moves_left, preferred=best.move)
    assert reply is not None, "a move is wrong because there is such a reply"
    board.push(reply)
    if board.winner is defender:
        text = f"{name} loses: {defender} wins with {board.name(reply)}."
    elif best.value == 1:
        text = f"{name} loses: {defender} answers {board.name(reply)}, and can force a win."
    elif best.value == -1:
        text = f"{name} wins, but not in time: {defender} holds out with {board.name(reply)}."
    else:
        text = f"{name} does not win in time: {defender} answers {board.name(reply)}."
    return Attempt(False, False, reply, text, board, moves_left)
