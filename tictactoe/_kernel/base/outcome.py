"""How a slice of search ended."""

from enum import Enum


class Outcome(Enum):
    PROVEN = 1  # The attacker can force a win.
    DISPROVEN = 2  # The attacker cannot.
    INCONCLUSIVE = 3  # The search has done all that it can, and has shown neither.
    PAUSED = 4  # The slice ended first. Another would go on from there.
