"""What our engine says while it thinks: its depth, score and line, for a GUI to show."""

from __future__ import annotations

import string
import time
from collections.abc import Callable, Iterator, Sequence

from .._kernel.alphabeta.search import DECISIVE_SCORE, WIN_SCORE
from ..results import SearchResult, chance
from ._protocol import write_points

# A judge keeps every line, so reports thin out: the next is due at GROWTH times the time so far.
FIRST_SECONDS = 0.05
GROWTH = 4
GUI_GAP_SECONDS = 0.1  # The least time between two reports that a GUI has asked for.
LONGEST_LINE = 20  # In plies.


class Reporter:
    """Hears one search's opinions, and passes a few on as MESSAGE lines, the last among them."""

    def __init__(self, say: Callable[[str], object], cols: int) -> None:
        self.say, self.cols = say, cols
        self.started, self.due = time.perf_counter(), FIRST_SECONDS
        self.heard: Sequence[SearchResult] = ()
        self.said: Sequence[SearchResult] = ()

    def hear(self, results: Sequence[SearchResult]) -> None:
        """`results` has the best moves, best first."""
        self.heard = results
        seconds = time.perf_counter() - self.started
        if seconds >= self.due and self.has_news():
            self.due = self.next_due(seconds)
            self.report()

    def finish(self) -> None:
        if self.heard != self.said:
            self.report()

    def has_news(self) -> bool:
        def gist(results: Sequence[SearchResult]) -> list[tuple[int, int, int]]:
            return [(each.depth, each.move, each.score) for each in results]

        return gist(self.heard) != gist(self.said)

    def report(self) -> None:
        self.said = self.heard
        # A forced move is played with no search, and so has no score.
        if self.heard[0].depth or self.heard[0].value is not None:
            for line in self.lines(self.heard):
                self.say(line)

    def next_due(self, seconds: float) -> float:
        return GROWTH * seconds

    def lines(self, results: Sequence[SearchResult]) -> Iterator[str]:
        for rank, each in enumerate(results, 1):
            yield (
                f"MESSAGE {f'({rank}) ' if len(results) > 1 else ''}Depth {each.depth} | "
                f"Eval {evaluation(each)} | Nodes {each.nodes} | "
                f"Time {round(1000 * each.seconds)}ms | {self.names(each.line[:LONGEST_LINE])}"
            )

    def names(self, cells: Sequence[int]) -> str:
        return write_points(cells, self.cols)


class YixinReporter(Reporter):
    """Reports more often, and adds the lines from which Yixin-Board draws on its board."""

    LOGGED = 10  # The moves that get a line in the GUI's log. All get a tag on the board.

    def next_due(self, seconds: float) -> float:
        return seconds + GUI_GAP_SECONDS

    def lines(self, results: Sequence[SearchResult]) -> Iterator[str]:
        for rank, each in enumerate(results):
            yield f"INFO PV {rank}"
            yield f"INFO NUMPV {len(results)}"
            yield f"INFO DEPTH {each.depth}"
            yield f"INFO EVAL {evaluation(each)}"
            yield f"INFO WINRATE {chance(each.score):.3f}"
            yield f"INFO BESTLINE {write_points(each.line[:LONGEST_LINE], self.cols)}"
            yield "INFO PV DONE"
        for each in results[1:]:
            if each.value == -1:
                yield f"MESSAGE REALTIME LOSE {write_points([each.move], self.cols)}"
        yield f"MESSAGE REALTIME BEST {write_points([results[0].move], self.cols)}"
        yield from super().lines(results[: self.LOGGED])

    def names(self, cells: Sequence[int]) -> str:
        """As on the GUI's edges. It draws x downwards, and counts its rows from the bottom."""
        points = (divmod(cell, self.cols) for cell in cells)
        return " ".join(f"{string.ascii_uppercase[y]}{self.cols - x}" for y, x in points)


def evaluation(result: SearchResult) -> str:
    """The score, or for a proven win or loss its plies, as in "+M7" or, if unknown, "-M*"."""
    if not result.value:
        return str(result.score)
    plies = WIN_SCORE - abs(result.score) if abs(result.score) > DECISIVE_SCORE else "*"
    return f"{'+' if result.value > 0 else '-'}M{plies}"
