"""How a slice of search ended."""

from enum import Enum, auto


class Outcome(Enum):
    PROVEN = auto()  # The attacker can force a win.
    DISPROVEN = auto()  # The attacker cannot.
    INCONCLUSIVE = auto()  # The search has done all that it can, and has shown neither.
    PAUSED = auto()  # The slice ended first. Another would go on from there.
