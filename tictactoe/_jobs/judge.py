"""Finds the values of the moves that were given on cases which do not list their moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .checkpoint import Checkpoint
from .grading import Claim
from .run import Run

if TYPE_CHECKING:
    from concurrent.futures import Executor

Case = Any  # A `suites.Case`, which is of a higher layer.


class Judge:
    """Solves each move once, within `nodes` and on nobody's clock. The checkpoint keeps verdicts.

    A verdict is the value that the move leaves, or `None` if the search did not find it.
    """

    def __init__(self, nodes: int, checkpoint: Checkpoint) -> None:
        self.nodes = checks.bounded(nodes, "judge_nodes", 0, checks.MAX_NODES)
        self._checkpoint = checkpoint
        self._verdicts: dict[str, int | None] = {}

    def verdict(self, case: Case, claim: Claim) -> int | None:
        """Return what `solve` has found of the claim's move."""
        return self._verdicts.get(self._key(case, claim)) if _needs_verdict(case, claim) else None

    def solve(
        self,
        claims: Iterable[tuple[Case, Claim]],
        executor: Executor | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> None:
        """`progress` is called with the number of moves that are judged, and of all."""
        tasks = {
            key: (case, claim.move, self.nodes)
            for case, claim in claims
            if _needs_verdict(case, claim) and not self._recalls(key := self._key(case, claim))
        }
        run = Run(_value_of, tasks.items(), executor=executor, in_order=False) if tasks else ()
        for done, (key, value, _) in enumerate(run, 1):
            self._verdicts[key] = value
            self._checkpoint.add(key, value)
            if progress is not None:
                progress(done, len(tasks))

    def _key(self, case: Case, claim: Claim) -> str:
        return f"verdict {self.nodes} {claim.move} {case.board.to_string()}"

    def _recalls(self, key: str) -> bool:
        if key not in self._verdicts and (row := self._checkpoint.row(key)) is not None:
            if row[1] not in (1, 0, -1, None) or isinstance(row[1], (bool, float)):
                raise self._checkpoint.damaged("the value of a move makes no sense")
            self._verdicts[key] = row[1]
        return key in self._verdicts


def _needs_verdict(case: Case, claim: Claim) -> bool:
    """Every move keeps a loss, and an answer with a wrong value is wrong whatever its move."""
    is_open = case.moves is None and case.value != -1
    return is_open and claim.move is not None and claim.value in (None, case.value)


def _value_of(case: Case, move: int, nodes: int) -> int | None:
    value: int | None = case.value_of(move, nodes=nodes)
    return value
