"""Whether a player should resign, or take a draw."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .. import _checks as checks
from .._checks import ProgressCallback, StopEvent
from .._game import Game, base_copy
from .._search.networks import is_trained
from .._search.value import is_solvable
from ..engine import Engine
from ..errors import IllegalMoveError
from ..player import Player
from ..results import as_dict

HOPELESS_SCORE = -1500  # On the scale of scores, about one chance in two thousand.
WORSE_SCORE = -150  # About one chance in three.


@dataclass(frozen=True)
class Outlook:
    """How `player` stands. `score` and `value` are a `SearchResult`'s, from that player's side.

    >>> found = outlook(Board.from_string("XX./XO./..O turn=O"))
    >>> found.player, found.value, found.should_resign, found.should_take_draw
    (Player.O, -1, True, True)
    """

    player: Player
    score: int
    value: int | None
    should_resign: bool
    should_take_draw: bool

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self)


def outlook(
    board: Game,
    player: Player | None = None,
    *,
    time: float | None = None,
    nodes: int | None = None,
    stop: StopEvent | None = None,
    progress: ProgressCallback | None = None,
) -> Outlook:
    """Return whether `player`, by default the side to move, should resign, or take a draw.

    The limits are those of `Engine.search`. Raises `IllegalMoveError` if the game is over.

    >>> found = outlook(Board(), O)
    >>> found.should_resign, found.should_take_draw
    (False, True)
    """
    board = base_copy(board, "outlook")
    player = board.turn if player is None else checks.player(player, "player")
    if board.is_over:
        raise IllegalMoveError(
            "there is nothing to resign or to agree on: the game is over", reason="game over"
        )
    # An analysis never reads the book, and hands a loss that it sees to the provers.
    found = Engine(seed=0).examine(board, 1, time=time, nodes=nodes, stop=stop, progress=progress)
    sign = 1 if player is board.turn else -1
    score = sign * found.moves[0].score
    if found.value is not None:
        value = sign * found.value
        return Outlook(player, score, value, value < 0, value <= 0)
    # Only a network gives odds. Where few cells are live, even its certainty is often wrong.
    is_hopeless = score <= HOPELESS_SCORE and is_trained(board) and not is_solvable(board)
    cannot_win = board._rules.game in checks.RULES and not board.can_win(player)
    return Outlook(player, score, None, is_hopeless, score <= WORSE_SCORE or cannot_win)
