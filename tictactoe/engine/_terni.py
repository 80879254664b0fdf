"""Plays terni lapilli, which is small enough to be solved afresh for every move."""

from __future__ import annotations

import random

from .._game import Game
from .._kernel.alphabeta.search import WIN_SCORE
from .._kernel.base.limits import Limits
from .._kernel.enumerate.terni_solver import score_moves
from ..results import SearchResult, merit, sign
from ._findings import Findings
from ._levels import Level

LONGEST_DRAWN_LINE = 16  # In plies. Play can go round and round.


def play(board: Game, level: Level | None, limits: Limits, rng: random.Random) -> SearchResult:
    """Without a `level`, perfectly."""
    positions, scores = score_moves(board._snapshot())
    if level is not None:
        horizon = 1 if rng.random() < level.blunder_rate else level.horizon
        scores = {move: score if abs(score) <= horizon else 0 for move, score in scores.items()}
    best = max(scores.values(), key=merit)
    move = rng.choice([move for move in scores if scores[move] == best])
    return SearchResult(
        move=move,
        score=sign(best) * WIN_SCORE - best,
        value=sign(best) if level is None else None,
        line=(move,),
        depth=max(abs(best), 1),
        nodes=min(positions, limits.nodes_left),
        seconds=limits.seconds,
    )


def analyse(board: Game, limits: Limits) -> Findings:
    """Every move is solved, which takes too little time for a limit to matter."""
    positions, scores = score_moves(board._snapshot())
    lines = {move: (move, *_perfect_line(board._after(move))) for move in scores}
    spent = min(positions, limits.nodes_left), limits.seconds
    results = [
        SearchResult(
            move,
            sign(score) * WIN_SCORE - score,
            sign(score),
            lines[move],
            max(abs(score), 1),
            *spent,
        )
        for move, score in sorted(scores.items(), key=lambda item: -merit(item[1]))
    ]
    return Findings(results, results[0].value, {m: abs(s) for m, s in scores.items() if s})


def _perfect_line(board: Game) -> list[int]:
    line: list[int] = []
    while not board.is_over:
        move, score = max(
            score_moves(board._snapshot())[1].items(), key=lambda item: merit(item[1])
        )
        if not score and len(line) == LONGEST_DRAWN_LINE - 1:
            break
        board.push(move)
        line.append(move)
    return line
