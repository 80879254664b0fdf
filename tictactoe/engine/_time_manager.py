"""When a move that is played from a match's clock has had enough of it."""

from __future__ import annotations

# The search looks at the time between depths, and the next would take about as long as all so far.
SURE_SHARE = 0.4  # Of the usual time, for a move that no depth has doubted.
PER_CHANGE = 0.8  # On top of that, for a change of the best move at the last depth,
PER_POINT_LOST = 1 / 120  # and for each point by which the score fell.
MEMORY = 0.6  # How much of its doubt one depth passes on to the next.


class TimeManager:
    """Spends less than `usual` seconds on a clear move, and more on one that is in doubt."""

    def __init__(self, usual: float) -> None:
        self._usual, self._doubt = usual, 0.0
        self._last: tuple[int, int] | None = None

    def is_enough(self, move: int, score: int, seconds: float) -> bool:
        """Call this after each depth, with its result and the time so far."""
        if self._last is not None:
            last_move, last_score = self._last
            self._doubt *= MEMORY
            self._doubt += PER_CHANGE * (move != last_move)
            self._doubt += PER_POINT_LOST * max(last_score - score, 0)
        self._last = move, score
        return seconds >= self._usual * (SURE_SHARE + self._doubt)
