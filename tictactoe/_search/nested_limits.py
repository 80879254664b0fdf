"""Limits within limits, for a part of a call that has a clock of its own."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from .._kernel.base.limits import Limits


class _Link:
    """As the inner limits' stop event, it is asked often, and then brings the outer up to date."""

    def __init__(self, outer: Limits, seconds: float, nodes: int) -> None:
        self._outer, self._counted = outer, 0
        self.inner: Limits | None = None
        self.inner = Limits(min(seconds, outer.seconds_left), min(nodes, outer.nodes_left), self)

    def is_set(self) -> bool:
        if self.inner is not None:
            new_nodes, self._counted = self.inner.nodes - self._counted, self.inner.nodes
            self._outer.add_nodes(new_nodes)
        return self._outer.reached


@contextlib.contextmanager
def nested(outer: Limits, seconds: float, nodes: int) -> Iterator[Limits]:
    """Limits that end with `outer` at the latest. Their nodes count there too."""
    outer.add_nodes(0)  # Look at `stop` now, for the new limits wait a while before they first do.
    link = _Link(outer, seconds, nodes)
    assert link.inner is not None
    try:
        yield link.inner
        link.is_set()
    finally:
        link.inner = None  # The two refer to each other.
