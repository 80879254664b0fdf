"""What an outside engine has answered, sifted from all else that it prints."""

from __future__ import annotations

import re

_POINT = r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})"
_PATTERNS: dict[str, re.Pattern[str]] = {
    "ok": re.compile(r"OK\b", re.IGNORECASE),
    "error": re.compile(r"ERROR\b", re.IGNORECASE),
    "unknown": re.compile(r"UNKNOWN\b", re.IGNORECASE),
    "suggestion": re.compile(rf"SUGGEST\s+{_POINT}\Z", re.IGNORECASE),
    "move": re.compile(rf"{_POINT}\Z"),
    "moves": re.compile(rf"{_POINT}(\s+{_POINT})+\Z"),
    "swap": re.compile(r"SWAP\Z", re.IGNORECASE),
}


def kind_of_answer(line: str) -> str | None:
    """Classify a line from an engine. MESSAGE, DEBUG and other chatter give `None`."""
    for kind, pattern in _PATTERNS.items():
        if pattern.match(line):
            return kind
    return None


def points_in(answer: str) -> list[tuple[int, int]]:
    """Return the x and y of each move in an answer, or of a suggestion."""
    return [(int(x), int(y)) for x, y in re.findall(_POINT, answer)]
