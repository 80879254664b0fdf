"""Makes suites of a given difficulty, with wins, draws and losses in equal parts.

Each kind of case, a level and a value, has its own series of draws. The suite is made of rounds,
each with the next case of every kind that has one, in a random order. Draw number n of a kind
depends on the seed and on n alone, so neither an executor nor a checkpoint changes the suite.
"""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

from .._jobs.executors import in_order
from ..board import Board
from ._case import Case, solve_case
from ._checkpoint import Checkpoint
from ._hill_climbing import find_position
from ._difficulty import LEVELS, levels_in

if TYPE_CHECKING:
    from concurrent.futures import Executor

# A kind has run dry after so many draws in a row with nothing new: few at first, so that a board
# without such cases is soon known, and more for each case that it has given.
FIRST_PATIENCE = 4
PATIENCE_PER_CASE = 8
MOST_PATIENCE = 100
MOST_DRAWS_AHEAD = 64  # Of one kind.


class Kind:
    """The cases of one level and value, in the order in which they were drawn.

    A checkpoint does not say how many draws they took. As in `Generation`, the work goes on from
    the least that is possible, and passes once more over any later ones.
    """

    def __init__(self, level: str, value: int, known: list[Case]) -> None:
        self.level, self.value, self.cases = level, value, known
        self.draws = max(len(known) - 1, 0)
        self._places = {case.board.key(symmetric=True): place for place, case in enumerate(known)}
        self._idle = 0  # Draws since the last one that brought a later case than any before.
        self._latest_place = -1

    @property
    def is_dry(self) -> bool:
        patience = FIRST_PATIENCE + PATIENCE_PER_CASE * len(self.cases)
        return self._idle >= min(patience, MOST_PATIENCE)

    def take(self, case: Case | None) -> None:
        """Take in the result of the next draw."""
        place = -1
        if case is not None:
            place = self._places.setdefault(case.board.key(symmetric=True), len(self.cases))
            if place == len(self.cases):
                self.cases.append(case)
        self._idle = 0 if place > self._latest_place else self._idle + 1
        self._latest_place = max(self._latest_place, place)
        self.draws += 1


class BalancedGeneration:
    """The cases so far."""

    def __init__(self, checkpoint: Checkpoint, difficulty: str) -> None:
        self.start, self.checkpoint = checkpoint.start, checkpoint
        self.cases = checkpoint.load()
        self._keys = {case.board.key(symmetric=True) for case in self.cases}
        if len(self._keys) < len(self.cases):
            raise checkpoint.damaged("it has a position twice")
        known: dict[tuple[str, int], list[Case]] = {
            (level, value): []
            for level in levels_in(difficulty)
            for value in (1, 0, -1)
            if self.start._empties() >= LEVELS[level].empties[0]
        }
        for case in self.cases:
            if (kind := (case.difficulty, case.value)) not in known:
                raise checkpoint.damaged("it has a case of another difficulty")
            known[kind].append(case)
        self._kinds = [Kind(level, value, cases) for (level, value), cases in known.items()]
        self._merged = self._in_rounds()
        checkpoint.begin(self.cases, None)

    def gather(self, count: int, executor: Executor | None) -> Generator[None, None, None]:
        """Find cases until there are `count` or no more, and yield after each step."""
        while len(self.cases) < count and (kinds := [k for k in self._kinds if not k.is_dry]):
            with contextlib.closing(self._draw(kinds, count, executor)) as draws:
                for _ in draws:
                    size = len(self.cases)
                    yield from self._add_those_due(count)
                    if len(self.cases) == count:
                        return
                    if len(self.cases) == size:
                        yield

    def _draw(
        self, kinds: list[Kind], count: int, executor: Executor | None
    ) -> Generator[None, None, None]:
        """Draw for each kind about as often as it lacks cases, and yield after each draw."""
        needed = count - sum(len(kind.cases) for kind in self._kinds if kind.is_dry)
        share = -(-needed // len(kinds))
        # The kinds that are behind hold up the suite, so the others may not run far ahead.
        fewest = min(len(kind.cases) for kind in kinds)
        goal = min(max(share, fewest + 1), fewest + MOST_DRAWS_AHEAD)
        plan = sorted(
            (len(kind.cases) + ahead, index, kind.draws + ahead)
            for index, kind in enumerate(kinds)
            for ahead in range(goal - len(kind.cases))
        )
        drawn_for: list[Kind] = []

        def tasks() -> Iterator[tuple[Board, int, str, int, int]]:
            for _, index, number in plan:
                if not (kind := kinds[index]).is_dry:
                    drawn_for.append(kind)
                    yield self.start, self.checkpoint.seed, kind.level, kind.value, number

        with contextlib.closing(in_order(executor, draw_case, tasks())) as results:
            for place, case in enumerate(results):
                if not drawn_for[place].is_dry:
                    drawn_for[place].take(case)
                yield
                if drawn_for[place].is_dry:
                    return  # The others now have a larger share.

    def _add_those_due(self, count: int) -> Iterator[None]:
        while len(self.cases) < count and (case := next(self._merged, None)) is not None:
            if (key := case.board.key(symmetric=True)) not in self._keys:
                self._keys.add(key)
                self.cases.append(case)
                self.checkpoint.add(case)
                yield

    def _in_rounds(self) -> Iterator[Case | None]:
        """The whole suite, with a `None` whenever the next case is still to be drawn."""
        rng, kinds = random.Random(self.checkpoint.seed), list(self._kinds)
        for place in itertools.count():
            if all(kind.is_dry and len(kind.cases) <= place for kind in kinds):
                return
            rng.shuffle(kinds)
            for kind in kinds:
                while len(kind.cases) <= place and not kind.is_dry:
                    yield None
                yield from kind.cases[place : place + 1]


def draw_case(start: Board, seed: int, level: str, value: int, number: int) -> Case | None:
    rng = random.Random(f"{seed} {level} {value} {number}")
    board = find_position(start, LEVELS[level], value, rng)
    # No limit on nodes, or the suite would change whenever the solver does.
    return None if board is None else solve_case(board, nodes=None)
