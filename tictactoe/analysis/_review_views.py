"""A review as a picture, and as the view of a web page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._game import Game
from .._notation.verdicts import opinion
from .._pictures import score_graph, web_page
from .._pictures.web_page import View
from ..player import Player
from ..results import Solution, chance

if TYPE_CHECKING:
    from ._review import MoveReview, Review

LINE_MOVES = 9  # Of the play that would follow a better move.


def move_picture(reviewed: MoveReview) -> str:
    """The position before the move, with the move and any better one marked."""
    shown = [reviewed.played] if reviewed.better is None else [reviewed.played, reviewed.best]
    values = {
        each.move: Solution(each.value, None, each.move, None, 0, 0.0)
        for each in shown
        if each.value is not None
    }
    marks = {reviewed.move: "?" if reviewed.is_mistake else str(reviewed.ply)}
    if reviewed.is_mistake:
        marks[reviewed.best.move] = "!"
    return reviewed.board.to_svg(numbers=True, values=values, marks=marks)


def picture(review: Review) -> str:
    decisive = review.decisive
    board = move_picture(decisive) if decisive else review.record.board.to_svg(numbers=True)
    if not review:
        return board
    return score_graph.below(board, review.scores, [each.ply for each in review.mistakes])


def page_view(review: Review) -> View:
    """All that a page needs to step through the game. A step has only what its move changed."""
    record, tags = review.record, review.record.tags
    boards = [*(each.board for each in review), record.board]
    steps = [_position(boards[0]) | {"comment": tags.get("GC") or tags.get("C", "")}]
    comments = dict(enumerate(record.comments, 1))
    for reviewed, after in zip(review, boards[1:], strict=True):
        step = _step(reviewed, after) | _position(after)
        steps.append(step | {"comment": comments.get(reviewed.ply)})
    occasion = ", ".join(filter(None, map(tags.get, ("GN", "EV", "DT"))))
    return {
        "title": web_page.title_of(record.board),
        "subtitle": occasion or f"{record.board._goal()}.",
        "players": {"X": tags.get("PB", ""), "O": tags.get("PW", "")},
        "status": record._result_text(),
        "board": web_page.board_view(record.board),
        "review": {
            "start": boards[0].to_dict()["grid"],
            "steps": [{key: value for key, value in step.items() if value} for step in steps],
            "chances": [round(chance(score), 2) for score in review.scores],
            "decisive": review.decisive and review.decisive.ply,
        },
    }


def _position(board: Game) -> View:
    data = board.to_dict()
    return {"forbidden_moves": data["forbidden_moves"], "pairs": data.get("pairs")}


def _step(reviewed: MoveReview, after: Game) -> View:
    board, best = reviewed.board, reviewed.best
    stones = zip(board._grid().stones, after._grid().stones, strict=True)
    step: View = {
        "changes": [
            [cell, str(Player(new)) if new else None]
            for cell, (old, new) in enumerate(stones)
            if old != new
        ],
        "move": f"{board.turn} {board.name(reviewed.move)}",
        "verdict": opinion(reviewed.played),
    }
    if reviewed.is_mistake:
        step["better"] = f"{board.name(best.move)} {opinion(best)}"
        step["line"] = " ".join(map(board.name, best.line[1:LINE_MOVES]))
        step["marks"] = [
            web_page.mark(board, reviewed.move, "mistake"),
            web_page.mark(board, best.move, "better"),
        ]
    return step
