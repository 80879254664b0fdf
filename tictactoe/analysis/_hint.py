"""A move, and a reason for it that is read off the board."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .. import _checks as checks
from .._checks import ProgressCallback, StopEvent
from .._game import Game, base_copy
from .._kernel.alphabeta.search import DECISIVE_SCORE
from .._search.engine_schedule import DEFAULT_SECONDS
from ..engine import Engine
from ..results import Progress, as_dict
from ._threats import captured_by, threat_of, threats

# In the order in which they are tried.
REASONS = (
    "win",
    "block",
    "fork",
    "trap",
    "forced win",
    "stop fork",
    "four",
    "open three",
    "capture",
    "draw",
    "delay",
    "judgement",
)
OUTCOMES = {1: "wins", 0: "draws", -1: "loses"}


@dataclass(frozen=True)
class Hint:
    """A move, one of `REASONS`, and both in words. `value` is `None` unless it is proven.

    >>> found = hint(Board.from_string("XX./.O./..."))
    >>> found.move, found.reason, found.value
    (2, 'block', 0)
    """

    move: int
    reason: str
    text: str
    value: int | None

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self)


def hint(
    board: Game,
    *,
    engine: Engine | None = None,
    time: float | None = None,
    nodes: int | None = None,
    stop: StopEvent | None = None,
    progress: ProgressCallback | None = None,
) -> Hint:
    """Return the engine's move, and the first of `REASONS` that is true of it.

    The limits are those of `Engine.search`. In a lost position, what is left of them goes to
    finding the longest defence. Give an `engine` to use its threads and what its tables hold.
    Raises `IllegalMoveError` if the game is over.

    >>> hint(Board.from_string("XX./.O./...")).text
    'Try c1: it stops X from winning at c1. With perfect play it draws.'
    """
    board = base_copy(board, "hint")
    if engine is None:
        engine = Engine(seed=0)
    elif not isinstance(engine, Engine):
        raise TypeError(f"engine must be an Engine, not {checks.show(engine)}")
    if time is None and nodes is None and stop is None:
        time = DEFAULT_SECONDS
    found = engine.search(board, time=time, nodes=nodes, stop=stop, progress=progress)
    move, value = found.move, found.value
    time_left = None if time is None else time - found.seconds
    nodes_left = None if nodes is None else nodes - found.nodes
    is_spent = any(left is not None and left <= 0 for left in (time_left, nodes_left))
    # A search that sees a loss does not look for the longest defence, and in Pente proves nothing.
    if found.score <= -DECISIVE_SCORE and not is_spent and not (stop and stop.is_set()):
        progress = progress and _continued(progress, found.nodes, found.seconds)
        findings = engine.examine(
            board, 1, time=time_left, nodes=nodes_left, stop=stop, progress=progress
        )
        # The worst moves are refuted first, so the best counts only once it has a proof too.
        if findings.proven_best is findings.moves[0]:
            move, value = findings.moves[0].move, findings.value
        elif findings.value == -1:
            value = -1
    return explain(board, move, value)


def _continued(progress: ProgressCallback, nodes: int, seconds: float) -> ProgressCallback:
    """Wrap `progress` for a second search, so that its counts go on from those of the first."""
    return lambda so_far: progress(Progress(nodes + so_far.nodes, seconds + so_far.seconds))


def explain(board: Game, move: int | str, value: int | None = None) -> Hint:
    """Return a hint for a move of your choice, with the first of `REASONS` that is true of it.

    Nothing is searched. Give `value` only if the position is proven to have it, and the move to
    keep it. Raises `IllegalMoveError` if the move is not legal.

    >>> explain(Board.from_string("XX./.O./..."), "c1").text
    'Try c1: it stops X from winning at c1.'
    """
    board = base_copy(board, "explain")
    if value is not None:
        value = checks.bounded(value, "value", -1, 1)
    board.push(move)
    move = board.pop()
    reason, words = _reason(board, move, value)
    text = f"Try {board.name(move)}: {words}."
    if value is not None and reason not in ("win", "forced win", "draw", "delay"):
        text += f" With perfect play it {OUTCOMES[value]}."
    return Hint(move, reason, text, value)


def _reason(board: Game, move: int, value: int | None) -> tuple[str, str]:
    child, opponent = board._after(move), board.turn.opponent
    if child.winner is not None:
        return "win", "it wins at once"
    dangers, dangers_left = board.winning_moves(opponent), child.winning_moves()
    if stopped := [each for each in dangers if each not in dangers_left]:
        rest = f", though not {_at(board, dangers_left)}" if dangers_left else ""
        return "block", f"it stops {opponent} from winning {_at(board, stopped)}{rest}"
    # A threat is no reason while the opponent can simply win.
    made = None if dangers_left else threat_of(board, move)
    if made and made.kind == "fork":
        return "fork", f"it forks, with threats to win {_at(board, made.follow_ups)}"
    if made and made.kind == "four" and _is_forbidden(child, made.follow_ups[0]):
        return "trap", f"it threatens to win {_at(board, made.follow_ups)}, where X may not play"
    if value == 1:
        return "forced win", "it wins against every defence"
    if not dangers_left and (forks := _forks(board._passed())) and not _forks(child):
        return "stop fork", f"it stops {opponent} from forking {_at(board, forks, 'or')}"
    if made and made.kind == "four":
        return "four", f"it threatens to win {_at(board, made.follow_ups)}"
    if made:
        return "open three", f"it threatens to fork {_at(board, made.follow_ups, 'or')}"
    if captured := captured_by(board, move):
        return "capture", f"it captures the stones {_at(board, captured)}"
    if value == 0:
        return "draw", "with perfect play it draws, and no move wins"
    if value == -1:
        return "delay", "with perfect play every move loses, and no other was found to last longer"
    return "judgement", "the engine likes it best, though that is not proven"


def _forks(board: Game) -> list[int]:
    return [each.move for each in threats(board) if each.kind == "fork"]


def _is_forbidden(board: Game, cell: int) -> bool:
    return board._rules.has_forbidden and not board.is_legal(cell)


def _at(board: Game, moves: Iterable[int], joint: str = "and") -> str:
    """List moves in words: "at a1, b2 and c3", or for slides "by a1-b2"."""
    *others, last = map(board.name, moves)
    listed = f"{', '.join(others)} {joint} {last}" if others else last
    return f"{'by' if '-' in last else 'at'} {listed}"
