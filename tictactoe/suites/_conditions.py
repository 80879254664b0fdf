"""What a reader needs to know in order to repeat a measurement."""

from __future__ import annotations

import contextlib
import functools
import platform
from dataclasses import dataclass, field
from typing import Any

from .._version import __version__
from ..results import as_dict
from ._case import JUDGE_NODES


def _python() -> str:
    return f"{platform.python_implementation()} {platform.python_version()}"


def _system() -> str:
    return f"{platform.system()} {platform.machine()}"


@functools.cache
def _processor() -> str:
    """On Linux, `platform.processor()` names at most the architecture."""
    with contextlib.suppress(OSError), open("/proc/cpuinfo", errors="replace") as lines:
        for line in lines:
            if line.startswith("model name"):
                return " ".join(line.partition(":")[2].split())
    return platform.processor() or platform.machine()


@dataclass(frozen=True)
class Conditions:
    """The limits under which a report was made, and the software and machine that made it.

    `options` has the command's other limits: `time`, `nodes`, `threads`, `jobs` and so on.

    >>> grade_solver(solve, generate(Board(), 3, seed=1), time_limit=10).conditions.time_limit
    10.0
    """

    time_limit: float | None = None
    judge_nodes: int = JUDGE_NODES
    options: dict[str, Any] = field(default_factory=dict)
    version: str = field(default_factory=lambda: __version__)
    python: str = field(default_factory=_python)
    system: str = field(default_factory=_system)
    processor: str = field(default_factory=_processor)

    def __str__(self) -> str:
        limit = "no time limit" if self.time_limit is None else f"time limit {self.time_limit:g} s"
        options = {"judge nodes": self.judge_nodes, **self.options}
        limits = ", ".join([limit, *(f"{name} {value}" for name, value in options.items())])
        return f"{limits}; tictactoe {self.version}, {self.python}, {self.system}, {self.processor}"

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self)
