"""Decides when a move that is played on a game's clock has been searched for long enough."""

from __future__ import annotations

# After each depth:
#     doubt = DECAY * doubt + PER_CHANGE * (the best move changed) + PER_POINT_LOST * (score lost)
# The search stops once seconds >= target * (SURE_SHARE + doubt). SURE_SHARE is under a half, since
# the next depth would take about as long as all so far.
SURE_SHARE = 0.4
PER_CHANGE = 0.8
PER_POINT_LOST = 1 / 120
DECAY = 0.6


class TimeManager:
    """Spends less than `target` seconds on a clear move, and more on one that is in doubt."""

    def __init__(self, target: float) -> None:
        self._target, self._doubt = target, 0.0
        self._last: tuple[int, int] | None = None

    def is_enough(self, move: int, score: int, seconds: float) -> bool:
        """Call this after each depth, with its result and the time so far."""
        if self._last is not None:
            last_move, last_score = self._last
            self._doubt *= DECAY
            self._doubt += PER_CHANGE * (move != last_move)
            self._doubt += PER_POINT_LOST * max(last_score - score, 0)
        self._last = move, score
        return seconds >= self._target * (SURE_SHARE + self._doubt)
