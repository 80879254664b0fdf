"""Judges each move of a game."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from .. import _checks as checks
from .._checks import ProgressCallback, StopEvent
from .._game import Game, base_copy
from .._kernel.alphabeta.search import NEEDS
from .._kernel.base.limits import Limits
from .._kernel.base.threads import SearchThreads
from .._notation.tables import count
from .._notation.verdicts import opinion
from .._search.move_analysis import Findings, Wanted, analyse
from .._search.resources import Resources, nested
from ..records import Record
from ..results import SearchResult, as_dict, sign

CLEAR_SCORE = 400  # Odds of about seven to one.
MEMORY_MB = 64
DEFAULT_SECONDS = 0.2  # For each move.


@dataclass(frozen=True)
class MoveReview:
    """A move of a game, beside the best in its position. Both are as the mover sees them.

    `ply` counts from 1, and `board` is the position before the move. `proven` says whether the
    verdict, `is_mistake`, is proven.

    >>> second = review(Board.from_moves("b2 b1"))[1]
    >>> second.played.value, second.best.value, second.is_mistake, second.proven
    (-1, 0, True, True)
    """

    ply: int
    board: Game
    played: SearchResult
    best: SearchResult
    proven: bool

    @property
    def move(self) -> int:
        """The move that was played."""
        return self.played.move

    @property
    def score(self) -> int:
        """The score of the move that was played."""
        return self.played.score

    @property
    def better(self) -> int | None:
        """A move that scores more, or `None`."""
        return self.best.move if self.best.score > self.played.score else None

    @property
    def is_mistake(self) -> bool:
        """Whether the move gives up a win or a draw that the best keeps, by proof or by far."""
        is_clear = self.proven or self.best.score - self.played.score >= CLEAR_SCORE
        return is_clear and likely_value(self.best) > likely_value(self.played)

    def to_dict(self) -> dict[str, Any]:
        """Return the fields and the properties, with the mover as "player", in plain JSON types."""
        fields = as_dict(self, "move", "score", "better", "is_mistake")
        return {**fields, "player": str(self.board.turn)}

    def __str__(self) -> str:
        shown = [self.played] if self.better is None else [self.played, self.best]
        verdicts = "; ".join(f"{self.board.name(each.move)} {opinion(each)}" for each in shown)
        return f"move {self.ply}, {self.board.turn}: {verdicts}"

    def _repr_svg_(self) -> str:
        from .._pictures import figures
        from ._review_views import move_picture

        return figures.captioned(move_picture(self), f"On {self}.")


class Review(list[MoveReview]):
    """The list of a game's `MoveReview`s, which `review` returns. `record` is that game.

    `str()` sums it up, and a notebook shows it as a picture.

    >>> print(review(Board.from_moves("b2 b1 a1 c3 a3 a2 c1")))
    Thrown away on move 2, O: b1 loses (proven); a1 draws (proven).
    X's chances, move by move: ▅██████
    """

    def __init__(self, moves: Iterable[MoveReview], record: Record) -> None:
        super().__init__(moves)
        self.record = record

    @property
    def mistakes(self) -> list[MoveReview]:
        """The moves that gave up a win or a draw."""
        return [each for each in self if each.is_mistake]

    @property
    def decisive(self) -> MoveReview | None:
        """The last mistake, which threw the game away. In a game that was won, the loser's last."""
        winner = self.record.winner
        return next((e for e in reversed(self.mistakes) if e.board.turn is not winner), None)

    @property
    def scores(self) -> list[int]:
        """The score after each move, from X's side."""
        return [each.score * each.board.turn for each in self]

    def to_dict(self) -> dict[str, Any]:
        """Return the record, the "moves" and the scores in plain JSON types.

        "mistakes" and "decisive" give those moves by their `ply`.
        """
        return {
            "record": self.record.to_dict(),
            "moves": [each.to_dict() for each in self],
            "scores": self.scores,
            "mistakes": [each.ply for each in self.mistakes],
            "decisive": self.decisive and self.decisive.ply,
        }

    def to_svg(self) -> str:
        """Return a picture of the decisive move, or else of the end, above a graph of the score."""
        from ._review_views import picture

        return picture(self)

    def to_html(self, *, rows_from_bottom: bool = False) -> str:
        """Return a whole web page that steps through the game. It needs no server or network."""
        from .._pictures import web_page

        view = self._view()
        view["rows_from_bottom"] = checks.flag(rows_from_bottom, "rows_from_bottom")
        return web_page.document(view, is_live=False, fallback=f"{self.record.board}\n\n{self}")

    def __str__(self) -> str:
        from .._pictures.score_graph import bars

        decisive, lines = self.decisive, [self._headline()]
        if others := [each for each in self.mistakes if each is not decisive]:
            lines += ["Other mistakes:", *(f"  {each}" for each in others)]
        return "\n".join([*lines, f"X's chances, move by move: {bars(self.scores)}"])

    def __repr__(self) -> str:
        return f"<Review of {count(len(self), 'move')}, {count(len(self.mistakes), 'mistake')}>"

    def _repr_svg_(self) -> str:
        from .._pictures import figures

        return figures.captioned(self.to_svg(), self._headline())

    def _headline(self) -> str:
        if self.decisive is None:
            return "No move was found that threw the game away."
        return f"Thrown away on {self.decisive}."

    def _view(self) -> dict[str, Any]:
        from ._review_views import page_view

        return page_view(self)


def likely_value(result: SearchResult) -> int:
    """The proven value, or else the one that a clear score suggests."""
    if result.value is not None:
        return result.value
    return sign(result.score) if abs(result.score) >= CLEAR_SCORE else 0


def review(
    game: Record | Game,
    *,
    time: float | None = None,
    nodes: int | None = None,
    stop: StopEvent | None = None,
    progress: ProgressCallback | None = None,
    threads: int = 1,
    on_move: Callable[[int], object] | None = None,
) -> Review:
    """Return a review of each move of a record or a board, in the order of play.

    `time` and `nodes` are for the whole game; with neither, each move gets 0.2 s. The last moves
    are judged first, and once a limit is reached the others get almost no search. Before each
    move is judged, `on_move` is called with the number that are done.

    >>> game = Board.from_moves("b2 b1 a1 c3 a3 a2 c1")
    >>> [each.ply for each in review(game) if each.is_mistake]
    [2]
    """
    board = base_copy(game.board if isinstance(game, Record) else game, "review")
    record = Record(board)
    if isinstance(game, Record):
        record = Record(board, dict(game.tags), game.times, game.comments)
    if time is None and nodes is None:
        time = DEFAULT_SECONDS * max(len(board.moves), 1)
    if not board._rules.slides:
        board._rules.require(NEEDS, "the engine")
    if on_move is not None and not callable(on_move):
        raise TypeError(f"on_move must be a function, not {checks.show(on_move)}")
    resources = Resources("review", MEMORY_MB, threads)
    limits = checks.limits(time, nodes, stop, progress)
    reviews: list[MoveReview] = []
    for position, move, found in _analyse_backwards(resources, board, limits, on_move):
        # A position that was searched in vain may have been proven with the move before it.
        before = reviews[-1].played if reviews else None
        if before is not None and before.value is not None and len(before.line) > 1:
            found = found.with_proof(-before.value, before.line[1:])
        reviews.append(_judge(position, found.of(move), found))
    return Review(reviews, record)


def _analyse_backwards(
    resources: Resources, end: Game, limits: Limits, report: Callable[[int], object] | None
) -> list[tuple[Game, int, Findings]]:
    """Each position with its move and its analysis, in the order of play.

    It works from the end, so that what is proven late in the game is known earlier on.
    """
    board = end.copy()
    scores, proofs = resources.new_table(2), resources.new_table(2)
    turns: list[tuple[Game, int, Findings]] = []
    reply: SearchResult | None = None  # The best move of the next position, if that is proven.
    while moves_left := len(board.moves):
        if report is not None:
            report(len(turns))
        move = board.pop()
        wanted = Wanted((move,))
        if reply is not None and reply.value is not None:
            wanted = Wanted((move, *reply.line), -reply.value)
        nodes = math.ceil(limits.nodes_left / moves_left)
        with (
            nested(limits, limits.seconds_left / moves_left, nodes) as share,
            SearchThreads(resources.threads, share) as threads,
        ):
            found = analyse(board.copy(), 1, threads, scores, proofs, wanted=wanted)
        turns.append((board.copy(), move, found))
        reply = found.proven_best
    return turns[::-1]


def _judge(board: Game, played: SearchResult, found: Findings) -> MoveReview:
    best = found.proven_best or found.moves[0]
    if found.value == -1:
        # No move is a mistake here, and those that are refuted first tend to be the worst.
        best, is_proven = found.moves[0], True
    elif played.value is None or best.value is None:
        is_proven = False
    else:
        is_proven = played.value < best.value or played.value == found.value
    return MoveReview(len(board.moves) + 1, board, played, best, is_proven)
