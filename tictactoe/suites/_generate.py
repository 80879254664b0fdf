"""Makes suites.

Cases come from random *attempts*. With a difficulty, each level and value has its own series of
attempts; without one there is a single series. The suite is made of rounds, each with the next case
of every series, in a random order. An attempt depends only on the seed, its series and its number,
so neither an executor nor a checkpoint changes the suite.

A checkpoint has a row `[attempt, position, scores]` for each case, in the order of the suite.
"""

from __future__ import annotations

import functools
import itertools
import random
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._files import reading
from .._game import base_copy
from .._jobs.checkpoint import Checkpoint
from .._jobs.run import Run, partial_on_error
from .._legacy import checkpoints as legacy
from ..board import Board
from ..errors import InvalidBoardError
from . import _tsv
from ._case import Case, Found, decode_found, encode_found, solve_case
from ._difficulty import LEVELS, levels_in
from ._random_cases import attempt_any, count_if_few, every_case

if TYPE_CHECKING:
    from concurrent.futures import Executor

Kind = tuple[str, int] | None  # The level and the value of a series' cases, if it has those.

MAX_COUNT = 10_000_000
MAX_LEAD = 256  # How many cases one series may be ahead of another.

# A series is exhausted after `patience` attempts in a row with no new case.
PATIENCE = 300
# With a difficulty, patience = min(FIRST_PATIENCE + PATIENCE_PER_CASE * cases, MAX_PATIENCE). It
# starts low, so that a kind which the board does not have is soon given up.
FIRST_PATIENCE = 4
PATIENCE_PER_CASE = 8
MAX_PATIENCE = 100


def generate(
    board: Board,
    count: int,
    *,
    seed: int | None,
    difficulty: str | None = None,
    executor: Executor | None = None,
    checkpoint: checks.Path | None = None,
    progress: Callable[[int], object] | None = None,
) -> list[Case]:
    """Return `count` solved, unfinished positions that play can reach from `board`.

    They are distinct up to symmetry, and in most the choice of move matters. With a `difficulty`,
    "easy", "medium", "hard" or "mixed" for all three, wins, draws and losses come in equal parts as
    far as the board has them. `checkpoint` is a file that keeps each finished case; the same call
    then goes on from there. Ctrl-C or an error carries the cases so far as `partial`.
    `progress` is called with the number of cases so far. Raises `ValueError` if there are too few.

    >>> [case.board.is_over for case in generate(Board(4), 3, seed=1)]
    [False, False, False]
    >>> sorted(case.value for case in generate(Board(7), 3, seed=1, difficulty="medium"))
    [-1, 0, 1]
    """
    board = base_copy(board, "generate", checks.RULES)
    count = checks.bounded(count, "count", 0, MAX_COUNT)
    kinds = _kinds(board, difficulty)
    seed = None if seed is None else checks.seed(seed)
    checks.long_work(executor, progress)
    if board.is_over:
        raise InvalidBoardError("the game is over: there is no position to generate")
    if board._empties() < 20 and count > 3 ** board._empties():
        raise ValueError(f"this board has fewer than {count:,} unfinished positions")
    job = {"board": board.to_string(), "difficulty": difficulty}
    with Checkpoint(checkpoint, "generate", functools.partial(_read_old, job, seed)) as store:
        seed = store.seed(seed)
        store.begin({**job, "seed": seed})
        store.load(decode_found, encode_found)
        suite = Suite(board, seed, kinds, store)
        with partial_on_error(lambda: suite.cases[:count]):
            for size in suite.grow(count, executor):
                if progress is not None:
                    progress(size)
            if len(suite.cases) < count:
                raise ValueError(_too_few(len(suite.cases), count, difficulty))
    return suite.cases[:count]


class Series:
    """The distinct cases of one kind, in the order in which the attempts found them."""

    def __init__(self, kind: Kind, stored: list[Found]) -> None:
        self.kind, self.found = kind, stored
        self._indexes = {_key(each.case): index for index, each in enumerate(stored)}
        # The last stored attempt is made again. A checkpoint of release 0.2 does not number them,
        # but each case took at least one.
        last_attempt = stored[-1].attempt if stored else 0
        self._was_exhausted = last_attempt is None
        self.started = self.finished = max(last_attempt or 0, len(stored) - 1)  # Attempts.
        self._fruitless = 0  # Attempts since `_newest` last grew.
        self._newest = -1  # The highest index of a case that an attempt of this run has found.

    @property
    def patience_left(self) -> int:
        if self.kind is None:
            return 0 if self._was_exhausted else PATIENCE - self._fruitless
        patience = min(FIRST_PATIENCE + PATIENCE_PER_CASE * len(self.found), MAX_PATIENCE)
        return patience - self._fruitless

    @property
    def running(self) -> int:
        return self.started - self.finished

    @property
    def hoped_for(self) -> int:
        """The number of its cases, if each running attempt finds a new one."""
        return len(self.found) + self.running

    def add(self, case: Case | None) -> None:
        """Take the result of the next attempt."""
        index = -1 if case is None else self._indexes.setdefault(_key(case), len(self.found))
        if case is not None and index == len(self.found):
            self.found.append(Found(case, self.finished))
        self._fruitless = 0 if index > self._newest else self._fruitless + 1
        self._newest = max(self._newest, index)
        self.finished += 1


class Suite:
    """The cases so far, and the series that they come from."""

    def __init__(self, start: Board, seed: int, kinds: list[Kind], store: Checkpoint) -> None:
        self._start, self._seed, self._store = start, seed, store
        self.cases: list[Case] = [each.case for each in store.results.values()]
        self._keys = set(map(_key, self.cases))
        if len(self._keys) < len(self.cases):
            raise store.damaged("it has a position twice")
        if list(store.results) != list(range(len(self.cases))):
            raise store.damaged("a case is missing")
        stored: dict[Kind, list[Found]] = {kind: [] for kind in kinds}
        for each in store.results.values():
            kind = None if None in stored else (each.case.difficulty, each.case.value)
            if kind not in stored or each.case.board._rules is not start._rules:
                raise store.damaged("it has a case of another board, rule or difficulty")
            stored[kind].append(each)
        self._series = [Series(kind, found) for kind, found in stored.items()]

    def grow(self, count: int, executor: Executor | None) -> Iterator[int]:
        """Find cases until there are `count` or no more. Yield their number after each step."""
        has_any_difficulty = any(series.kind is None for series in self._series)
        if has_any_difficulty:
            count = min(count, count_if_few(self._start) or count)
        if len(self.cases) >= count:
            return
        rounds = self._rounds()
        for series, case, _ in Run(attempt, self._tasks(count), executor=executor):
            series.add(case)
            size_before = len(self.cases)
            while len(self.cases) < count and (found := next(rounds, None)) is not None:
                if _key(found.case) not in self._keys:
                    yield self._add(found)
            if len(self.cases) == count:
                return
            if len(self.cases) == size_before:
                yield size_before
        if has_any_difficulty:  # Random attempts miss the last positions of a small board.
            rest = every_case(self._start, self._keys)
            for case in itertools.islice(rest, count - len(self.cases)):
                yield self._add(Found(case, None))

    def _add(self, found: Found) -> int:
        self._keys.add(_key(found.case))
        self.cases.append(found.case)
        self._store.add(len(self.cases) - 1, found)
        return len(self.cases)

    def _tasks(self, count: int) -> Iterator[tuple[Series, tuple[Any, ...]] | None]:
        """Yield an attempt for the series that is furthest behind, or `None` to wait."""
        while live := [series for series in self._series if series.patience_left > 0]:
            fewest = min(len(series.found) for series in live)
            # No series needs more than its share, which grows as others are exhausted.
            rest = sum(len(series.found) for series in self._series if series not in live)
            share = -(-(count - rest) // len(live))
            goal = min(max(share, fewest + 1), fewest + MAX_LEAD)
            ready = [
                series
                for series in live
                if series.hoped_for < goal and series.running < series.patience_left
            ]
            if ready:
                series = min(ready, key=lambda series: series.hoped_for)
                series.started += 1
                yield series, (self._start, self._seed, series.kind, series.started - 1)
            else:
                yield None

    def _rounds(self) -> Iterator[Found | None]:
        """Yield the whole suite, with a `None` whenever the next case is still to be found."""
        rng, order = random.Random(self._seed), list(self._series)
        for index in itertools.count():
            if all(each.patience_left <= 0 and len(each.found) <= index for each in order):
                return
            rng.shuffle(order)
            for series in order:
                while len(series.found) <= index and series.patience_left > 0:
                    yield None
                yield from series.found[index : index + 1]


def attempt(start: Board, seed: int, kind: Kind, number: int) -> Case | None:
    if kind is None:
        return attempt_any(start, seed, number)
    from ._hill_climbing import find_position  # It loads NumPy.

    level, value = kind
    rng = random.Random(f"{seed} {level} {value} {number}")
    board = find_position(start, LEVELS[level], value, rng)
    # No limit on nodes, or the suite would change whenever the solver does.
    return None if board is None else solve_case(board, nodes=None)


def _kinds(start: Board, difficulty: str | None) -> list[Kind]:
    if difficulty is None:
        return [None]
    levels = [each for each in levels_in(difficulty) if start._empties() >= LEVELS[each].empties[0]]
    return [(level, value) for level in levels for value in (1, 0, -1)]


def _key(case: Case) -> int:
    return case.board.key(symmetric=True)


def _too_few(found: int, count: int, difficulty: str | None) -> str:
    if found or difficulty is None:
        return f"only {found:,} {difficulty or 'such'} positions were found, not {count:,}"
    return (
        f"no {difficulty} position was found on this board: "
        "it is too small, or its games are decided too soon or not at all"
    )


def _read_old(
    job: dict[str, Any], seed: int | None, path: str, _kind: str
) -> legacy.OldCheckpoint | None:
    old = legacy.read_suite(reading.read_text(path), path, job["board"], seed, job["difficulty"])
    if old is None:
        return None
    attempt = None if old.is_exhausted else 0
    cases = _tsv.from_text(old.table, path) if old.table else []
    rows = [(index, encode_found(Found(case, attempt)), None) for index, case in enumerate(cases)]
    return legacy.OldCheckpoint({**job, "seed": old.seed}, rows, is_to_be_kept=bool(rows))
