"""Judges a position's moves, and a game's.

`limits` are the keyword arguments `time` and `nodes` of a search, for one position.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._game import Game
from .._kernel.alphabeta.search import DECISIVE_SCORE, WIN_SCORE
from ..engine import Engine
from ..errors import LimitReached
from ..results import Solution, merit, sign
from ..solver import _can_solve, solve_moves

CLEAR_SCORE = 400  # Odds of about seven to one.
ALTERNATIVES = 4  # So many moves are searched beside the best.
LONGEST_LINE = 41  # In plies.
LONGEST_DRAWN_LINE = 16

# How a position's limits are shared out.
SOLVING_SHARE = 0.25
BEST_MOVE_SHARE = 0.4
ALTERNATIVES_SHARE = 0.25
LINE_SHARE = 0.05  # For each move of a proven line, most of which the table knows already.


@dataclass(frozen=True)
class MoveVerdict:
    """A move, as its mover sees it. `value` is `None` unless it is proven."""

    move: int
    value: int | None
    plies: int | None
    score: int
    line: tuple[int, ...]

    @property
    def outlook(self) -> int:
        """The value, or else the likely one."""
        if self.value is not None:
            return self.value
        return sign(self.score) if abs(self.score) >= CLEAR_SCORE else 0


@dataclass(frozen=True)
class Mistake:
    """A move that made the outlook worse for its mover, beside one that would not have."""

    ply: int  # From 1.
    board: Game  # Before the move.
    played: MoveVerdict
    better: MoveVerdict

    @property
    def is_proven(self) -> bool:
        return self.played.value is not None and self.better.value is not None


def _share(limits: dict[str, Any], part: float) -> dict[str, Any]:
    time, nodes = limits["time"], limits["nodes"]
    return {"time": time and time * part, "nodes": nodes and max(1, int(nodes * part))}


def _best(engine: Engine, board: Game, limits: dict[str, Any]) -> MoveVerdict:
    found = engine.search(board, **limits)
    return MoveVerdict(found.move, found.value, None, found.score, found.line)


def _reply_to(move: int, child: Game, reply: MoveVerdict | None) -> MoveVerdict:
    """`reply` is the best move after `move`, unless that ended the game."""
    if reply is None:
        won = int(child.winner is not None)
        return MoveVerdict(move, won, won or None, won * WIN_SCORE, (move,))
    value = None if reply.value is None else -reply.value
    return MoveVerdict(move, value, None, -reply.score, (move, *reply.line))


def _judge(engine: Engine, board: Game, move: int, limits: dict[str, Any]) -> MoveVerdict:
    child = board._after(move)
    return _reply_to(move, child, None if child.is_over else _best(engine, child, limits))


def judge_position(
    engine: Engine, board: Game, limits: dict[str, Any]
) -> tuple[list[MoveVerdict], dict[int, Solution]]:
    """The best moves first, and those that were solved. The first has the whole line."""
    solved: dict[int, Solution] = {}
    if _can_solve(board):
        try:
            solved = solve_moves(board, distance=True, **_share(limits, SOLVING_SHARE))
        except LimitReached as limit:
            solved = limit.partial
    exact = {
        move: MoveVerdict(
            move,
            each.value,
            each.plies if each.value else None,
            each.value * DECISIVE_SCORE,
            (move,),
        )
        for move, each in solved.items()
    }
    if len(solved) == len(board.legal_moves()):
        moves = sorted(
            exact.values(), key=lambda each: -merit((each.value or 0) * (each.plies or 0))
        )
        first = moves[0]
    else:
        first = _best(engine, board, _share(limits, BEST_MOVE_SHARE))
        first = exact.get(first.move, first)
        moves = [first]
        others = [move for move in engine._candidates(board) if move != first.move]
        for move in others[:ALTERNATIVES]:
            judged = _judge(engine, board, move, _share(limits, ALTERNATIVES_SHARE / ALTERNATIVES))
            moves.append(exact.get(move) or judged)
        moves[1:] = sorted(moves[1:], key=lambda each: -each.score)
    if first.value is not None:
        line = _proven_line(engine, board, first.move, _share(limits, LINE_SHARE))
        moves[0] = MoveVerdict(first.move, first.value, first.plies, first.score, line)
    return moves, solved


def _proven_line(engine: Engine, board: Game, move: int, limits: dict[str, Any]) -> tuple[int, ...]:
    """Play on for as long as each move is proven, but not round and round a drawn cycle."""
    board, line = board._after(move), [move]
    while not board.is_over and len(line) < LONGEST_LINE:
        reply = _best(engine, board, limits)
        if reply.value is None or (reply.value == 0 and len(line) >= LONGEST_DRAWN_LINE):
            break
        board.push(reply.move)
        line.append(reply.move)
    return tuple(line)


def judge_game(
    engine: Engine, end: Game, limits: dict[str, Any], progress: Callable[[int], object]
) -> list[Mistake]:
    """The moves that changed the outlook. It works from the end, so that proofs carry back."""
    board, mistakes = end.copy(), []
    reply = None if board.is_over else _best(engine, board, limits)
    for done in range(len(end.moves)):
        progress(done)
        child, move = board.copy(), board.pop()
        played, best = _reply_to(move, child, reply), _best(engine, board, limits)
        if played.value == 1:
            best = played
        elif best.move == move and best.value is None:
            best = played if played.value is None else _instead(engine, board, played, limits)
        mistake = Mistake(len(board.moves) + 1, board.copy(), played, best)
        drop = best.score - played.score
        if best.outlook > played.outlook and (mistake.is_proven or drop >= CLEAR_SCORE):
            mistakes.append(mistake)
        reply = best
    return mistakes[::-1]


def _instead(
    engine: Engine, board: Game, played: MoveVerdict, limits: dict[str, Any]
) -> MoveVerdict:
    """The search chose the move played, which is now proven not to win: try some others."""
    best = played
    for move in engine._candidates(board)[: ALTERNATIVES + 1]:
        if move != played.move:
            best = max(best, _judge(engine, board, move, limits), key=lambda each: each.score)
    # That these moves all fail does not prove that every move does.
    return best if best.value == 1 else MoveVerdict(best.move, None, None, best.score, best.line)
