"""The threads that search one position together."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar, cast

from .limits import Limits
from .outcome import Outcome

if TYPE_CHECKING:
    from queue import SimpleQueue


class Search(Protocol):
    def run(self, limits: Limits, thread: int = 0) -> Outcome: ...


class Share(Protocol):
    def run(self, limits: Limits, thread: int = 0) -> None: ...


POLL_SECONDS = 0.04

SearchT = TypeVar("SearchT", bound=Search)


class SearchThreads:
    """The threads of one call: the caller's own, and helpers that live until the `with` ends.

    A call is searched in many short slices, so a helper waits for the next and is not started anew.
    """

    _reports: SimpleQueue[tuple[int, Outcome | BaseException | None]]

    def __init__(self, count: int, limits: Limits) -> None:
        self.count, self.limits = count, limits
        self._helpers: list[threading.Thread] = []
        self._orders: list[SimpleQueue[Search | Share | None]] = []

    def __enter__(self) -> SearchThreads:
        return self

    def __exit__(self, *_: object) -> None:
        if self._orders:
            _despite_interrupts(self._dismiss)

    def run(self, searches: Sequence[SearchT], nodes: int | None) -> tuple[Outcome, SearchT]:
        """Run a search on each thread, until one ends or they have spent `nodes` between them.

        Returns the first search that ended and its outcome, or else PAUSED and the first search.
        """
        self.limits.begin_slice(nodes)
        if len(searches) == 1:
            return searches[0].run(self.limits), searches[0]
        self._hand_out(searches[1:])
        outcomes = {0: searches[0].run(self.limits)}
        self.limits.end_slice()
        while len(outcomes) < len(searches):
            thread, report = self._reports.get()
            if isinstance(report, BaseException):
                raise report
            outcomes[thread] = cast(Outcome, report)
        first = min(outcomes, key=lambda thread: (outcomes[thread] is Outcome.PAUSED, thread))
        return outcomes[first], searches[first]

    def finish(self, shares: Sequence[Share]) -> None:
        """Run a share of some work on each thread, until all are done or a limit stops them."""
        self.limits.begin_slice()
        self._hand_out(shares[1:])
        shares[0].run(self.limits)
        for _ in shares[1:]:
            if isinstance(report := self._next_report(), BaseException):
                raise report

    def _next_report(self) -> object:
        from queue import Empty

        while True:
            try:
                return self._reports.get(timeout=POLL_SECONDS)[1]
            except Empty:
                self.limits.add_nodes(0)  # Only this thread looks at `stop` and `progress`.

    def _hand_out(self, searches: Sequence[Search | Share]) -> None:
        for thread, search in enumerate(searches, 1):
            if thread > len(self._helpers):
                self._start_helper(thread)
            self._orders[thread - 1].put(search)

    def _start_helper(self, thread: int) -> None:
        from queue import SimpleQueue  # A search on one thread never loads it.

        if not self._orders:
            self._reports = SimpleQueue()
        self._orders.append(SimpleQueue())
        helper = threading.Thread(target=self._serve, args=(thread,), daemon=True)
        helper.start()
        self._helpers.append(helper)

    def _serve(self, thread: int) -> None:
        while (search := self._orders[thread - 1].get()) is not None:
            report: Outcome | BaseException | None
            try:
                report = search.run(self.limits, thread)
            except BaseException as error:
                report = error
            if report not in (Outcome.PAUSED, None):
                self.limits.end_slice()
            self._reports.put((thread, report))

    def _dismiss(self) -> None:
        self.limits.end_slice()
        for orders in self._orders:
            orders.put(None)
        for helper in self._helpers:
            helper.join()


def _despite_interrupts(step: Callable[[], None]) -> None:
    """No helper may outlive its call, so Ctrl-C is held back until the step has run to its end."""
    try:
        step()
    except KeyboardInterrupt:
        step()
        raise
