"""What an outside engine has answered, sifted from all else that it prints."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

Kind = Literal["ok", "error", "unknown", "suggestion", "move", "moves", "swap", "end of output"]

_POINT = r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})"
_PATTERNS: dict[Kind, re.Pattern[str]] = {
    "ok": re.compile(r"OK\b", re.IGNORECASE),
    "error": re.compile(r"ERROR\b", re.IGNORECASE),
    "unknown": re.compile(r"UNKNOWN\b", re.IGNORECASE),
    "suggestion": re.compile(rf"SUGGEST\s+{_POINT}\Z", re.IGNORECASE),
    "move": re.compile(rf"{_POINT}\Z"),
    "moves": re.compile(rf"{_POINT}(\s+{_POINT})+\Z"),
    "swap": re.compile(r"SWAP\Z", re.IGNORECASE),
}


class Answer(NamedTuple):
    kind: Kind
    line: str

    @property
    def points(self) -> list[tuple[int, int]]:
        """The x and y of each move, or of a suggestion."""
        return [(int(x), int(y)) for x, y in re.findall(_POINT, self.line)]


class Answers:
    """Keeps the first line of each kind, so that chatter costs no memory and crowds nothing out."""

    def __init__(self) -> None:
        self._first: dict[Kind, str] = {}  # In the order that they came.
        self._arrival = threading.Condition()

    def collect(self, lines: Iterable[str]) -> None:
        """Read the engine's output to its end. This needs a thread of its own."""
        try:
            for line in lines:
                for kind, pattern in _PATTERNS.items():
                    if pattern.match(line):
                        self._add(kind, line)
        finally:
            self._add("end of output", "")

    def _add(self, kind: Kind, line: str) -> None:
        with self._arrival:
            if kind not in self._first:
                self._first[kind] = line
                self._arrival.notify_all()

    def forget(self) -> None:
        """Drop what has been said so far, since it cannot answer the next command."""
        with self._arrival:
            for kind in _PATTERNS:
                self._first.pop(kind, None)

    def wait(self, kinds: Collection[Kind], deadline: float) -> Answer | None:
        """The earliest answer of these kinds, or `None` if there is none by the deadline."""
        with self._arrival:
            while True:
                for kind, line in self._first.items():
                    if kind in kinds:
                        return Answer(kind, line)
                seconds_left = deadline - time.monotonic()
                if seconds_left <= 0:
                    return None
                self._arrival.wait(seconds_left)
