"""What a player or a solver said of one case, and whether that is right."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..board import Board
from ..results import as_dict, sign
from ._case import Case

VERBS = ("draws", "wins", "loses")  # By value.
NOUNS = ("a draw", "a win", "a loss")


class MoveOnCase:
    """What all answers have."""

    case: Case
    move: int | None
    judged: int | None

    @property
    def board(self) -> Board:
        """The case's position."""
        return self.case.board

    @property
    def move_value(self) -> int | None:
        """The value that the move leaves, or `None` if there is no move or it is unjudged."""
        if self.move is None:
            return None
        if self.case.moves is not None:
            return sign(self.case.moves[self.move])
        return -1 if self.case.value == -1 else self.judged

    @property
    def is_unjudged(self) -> bool:
        """Whether there is a move of which neither the case nor a search has told the value."""
        return self.move is not None and self.move_value is None

    @property
    def _loses_value(self) -> bool:
        value = self.move_value
        return value is not None and value < self.case.value


@dataclass(frozen=True)
class Answer(MoveOnCase):
    """What a player did on one case. Without a legal `move`, `fault` says why.

    Where the case does not list its moves, `judged` is the value that a search found for this one.

    >>> case = Case(Board.from_string("XX./OO./XO."), 1, 1, {2: 1, 5: 0, 8: -2})
    >>> Answer(case, move=5, fault=None, seconds=0.1).reason
    'c2 draws; c1 wins'
    """

    case: Case
    move: int | None
    fault: str | None
    seconds: float
    judged: int | None = None

    @property
    def is_optimal(self) -> bool:
        """Whether the move is known to keep the value."""
        return self.move_value is not None and not self._loses_value

    @property
    def reason(self) -> str:
        """What the move did to the position, or the fault."""
        if self.move is None:
            return str(self.fault)
        name, value, best_moves = self.board.name, self.move_value, self.case.best_moves
        if value is None:
            return f"{name(self.move)} was not judged"
        played = f"{name(self.move)} {VERBS[value]}"
        better = name(best_moves[0]) if best_moves else "another move"
        return played if self.is_optimal else f"{played}; {better} {VERBS[self.case.value]}"

    def to_dict(self) -> dict[str, Any]:
        """Return the fields, with `move_value`, `is_optimal` and `reason`, in plain JSON types."""
        return as_dict(self, "move_value", "is_optimal", "reason", without=["judged"])


@dataclass(frozen=True)
class SolverAnswer(MoveOnCase):
    """What a solver said of one case. What it did not say is `None`.

    Without a `value`, `failure` is "late", "gave up", "crashed" or "nonsense", and `fault` says
    more. `judged` is as in an `Answer`. `str` shows the board and the reason.

    >>> from tictactoe.suites import grade_solver
    >>> case = Case(Board.from_string("XX./OO./XO."), 1, 1, {2: 1, 5: 0, 8: -2})
    >>> print(grade_solver(lambda board: 0, [case]).answers[0])
      a b c
    1 X X .
    2 O O .
    3 X O .
    X to move, k=3: said a draw, but c1 wins in 1
    """

    case: Case
    value: int | None
    move: int | None
    plies: int | None
    nodes: int | None
    seconds: float
    failure: str | None
    fault: str | None
    judged: int | None = None

    def __str__(self) -> str:
        board = self.board
        grid = "\n".join(str(board).splitlines()[: board.rows + 1])
        facts = [f"{board.turn} to move", f"k={board.k}"]
        if board.rule != "freestyle":
            facts.append(f"rule={board.rule}")
        if forbidden := board.forbidden_moves():
            facts.append(f"{' '.join(map(board.name, forbidden))} forbidden")
        return f"{grid}\n{', '.join(facts)}: {self.reason}"

    @property
    def wrong(self) -> tuple[str, ...]:
        """Which of "value", "move" and "plies" were given and are wrong.

        A move must keep the value. The plies of a draw are not judged, nor those of a wrong value,
        nor any where the case has none.
        """
        case, wrong = self.case, []
        if self.value not in (None, case.value):
            wrong.append("value")
        if self._loses_value:
            wrong.append("move")
        if self._has_judged_plies and self.plies != case.plies:
            wrong.append("plies")
        return tuple(wrong)

    @property
    def _has_judged_plies(self) -> bool:
        return self.value == self.case.value != 0 and None not in (self.plies, self.case.plies)

    @property
    def is_correct(self) -> bool:
        """Whether there is a value, and nothing that was given is wrong."""
        return self.value is not None and not self.wrong

    @property
    def reason(self) -> str:
        """What was said beside what is true, or the fault."""
        if self.value is None:
            return str(self.fault)
        said, wrong = f"said {NOUNS[self.value]}", self.wrong
        if "plies" in wrong:
            said += f" in {self.plies}"
        if "move" in wrong and self.move is not None and self.move_value is not None:
            said += f" and played {self.board.name(self.move)}, which {VERBS[self.move_value]}"
        return f"{said}, {'but' if wrong else 'and'} {_truth(self.case)}"

    def to_dict(self) -> dict[str, Any]:
        """Return the fields, with `move_value`, `is_correct`, `wrong` and `reason`, for JSON."""
        return as_dict(self, "move_value", "is_correct", "wrong", "reason", without=["judged"])


def _truth(case: Case) -> str:
    length = f" in {case.plies}" if case.value and case.plies else ""
    if case.moves is None or case.value == -1:
        return f"it is {('drawn', 'won', 'lost')[case.value]}{length}"
    score = case.value * (case.plies or 0)
    best = min(move for move, each in case.moves.items() if each == score)
    return f"{case.board.name(best)} {VERBS[case.value]}{length}"
