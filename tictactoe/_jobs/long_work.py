"""The one way to go on with work that is partly done, and to hand back the part that is."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from .executors import Arguments, Result, as_finished

if TYPE_CHECKING:
    from concurrent.futures import Executor


@contextlib.contextmanager
def handing_back(finished_part: Callable[[], object]) -> Iterator[None]:
    """Whatever ends the work early, Ctrl-C or an error, carries the finished part as `partial`."""
    try:
        yield
    except BaseException as error:
        # Written this way, it works for an error that is a frozen dataclass too.
        vars(error)["partial"] = finished_part()
        raise


def finish(
    executor: Executor | None,
    function: Callable[..., Result],
    tasks: Iterable[Arguments],
    *,
    known: dict[int, Result],
    keep: Callable[[int, Result], object],
    collect: Callable[[int, Result], object],
    progress: Callable[[], object],
) -> None:
    """Run the tasks whose results are not `known`, by index, from an earlier run.

    `keep` gets each new result as soon as it is finished. `collect` gets every result in the order
    of the tasks, and `progress` is called after each new one. If the work fails, `collect` also
    gets the results that were still waiting for an earlier one.
    """
    old_indexes = set(known)
    waiting = dict(known)
    due = 0

    def collect_those_due() -> None:
        nonlocal due
        while due in waiting:
            collect(due, waiting.pop(due))
            due += 1
            if due - 1 not in old_indexes:
                progress()

    missing = ((index, task) for index, task in enumerate(tasks) if index not in old_indexes)
    try:
        collect_those_due()
        with contextlib.closing(as_finished(executor, function, missing)) as results:
            for index, result in results:
                waiting[index] = result
                keep(index, result)
                collect_those_due()
    except Exception:
        # Not on Ctrl-C, after which programs count on having the first so many results.
        for index in sorted(waiting):
            collect(index, waiting[index])
        raise
