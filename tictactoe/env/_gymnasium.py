"""One agent against a player."""

from __future__ import annotations

import dataclasses
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .. import _checks as checks
from .._jobs.players import AnyPlayer
from ..board import Board
from ..engine import best_move
from ..player import O, Player, X
from ._agent_board import RENDER_MODES, AgentBoard, Observation

ENV_ID = "tictactoe/Solo-v0"
NODES = 30_000  # Work, and not the clock, limits a level, so that a seed repeats.


class SoloEnv(gymnasium.Env[Observation, Any]):
    """One agent against a level or any player. `gym_env` says more.

    >>> game = SoloEnv(4, opponent=1, side=O)
    >>> _ = game.reset(seed=1)
    >>> int(game.action_masks().sum())
    15
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        rows: int = 3,
        cols: int | None = None,
        k: int | None = None,
        *,
        opponent: AnyPlayer | int = 10,
        side: Player | str | None = X,
        rule: str = "freestyle",
        render_mode: str | None = None,
    ) -> None:
        self._table, self.render_mode = AgentBoard(rows, cols, k, rule, render_mode), render_mode
        self._opponent = opponent if callable(opponent) else checks.level(opponent)
        self._chosen = None if side is None else checks.player(side, "side")
        if self._chosen is not X and (self._table.board.k == 1):
            raise ValueError("with k=1 the game is over before O moves: side must be X")
        self.side, self._ended = self._chosen or X, True
        self.action_space = self._table.action_space()
        self.observation_space = self._table.observation_space()  # type: ignore[assignment]

    @property
    def board(self) -> Board:
        """A copy of the position."""
        return self._table.board.copy()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that maskable learners look for."""
        return self._observe()["action_mask"].astype(bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a game, in which the opponent has moved if it is X."""
        super().reset(seed=seed)
        self._table.reset()
        self.side = self._chosen or (X, O)[self.np_random.integers(2)]
        self._ended = True
        if self.side is O:
            self._reply()
        self._ended = False
        return self._observe(), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play the agent's action, and then the opponent's reply."""
        if self._ended:
            raise gymnasium.error.ResetNeeded("no episode is under way: call reset()")
        legal, board = self._table.act(action), self._table.board
        self._ended = True  # And so it stays if the opponent raises.
        if legal and not board.is_over:
            self._reply()
        self._ended = board.is_over or not legal
        if self.render_mode == "human":
            self.render()
        reward = float((board.winner or 0) * self.side) if legal else -1.0
        info = (
            {"illegal": False} if legal else {"illegal": True, **self._table.refusal_info(action)}
        )
        return self._observe(), reward, self._ended, False, info

    def render(self) -> Any:
        """Return the board as text ("ansi") or as pixels ("rgb_array"), or print it ("human")."""
        return self._table.render()

    def _observe(self) -> Observation:
        return self._table.observe(self.side, not self._ended)

    def _reply(self) -> None:
        if callable(self._opponent):
            move = self._opponent(self.board)
        else:
            seed = int(self.np_random.integers(2**62))
            move = best_move(self.board, time=None, nodes=NODES, level=self._opponent, seed=seed)
        self._table.place(*self._table.board.coords(move))


def gym_env(
    rows: int = 3,
    cols: int | None = None,
    k: int | None = None,
    *,
    opponent: AnyPlayer | int = 10,
    side: Player | str | None = X,
    rule: str = "freestyle",
    render_mode: str | None = None,
) -> SoloEnv:
    """Return a Gymnasium environment in which the agent plays `side`, or with `None` either.

    `opponent` is a level or any player. Actions and observations are those of `env`. The reward is
    +1, 0 or -1 at the end, and a move on a taken or forbidden cell loses.

    >>> game = gym_env(opponent=1)
    >>> observation, _ = game.reset(seed=1)
    >>> observation, reward, ended, _, _ = game.step(4)
    >>> int(observation["action_mask"].sum()), reward, ended
    (7, 0.0, False)
    """
    game = SoloEnv(rows, cols, k, opponent=opponent, side=side, rule=rule, render_mode=render_mode)
    settings = {"rows": rows, "cols": cols, "k": k, "opponent": opponent, "side": side}
    game.spec = dataclasses.replace(
        gymnasium.spec(ENV_ID), kwargs={**settings, "rule": rule, "render_mode": render_mode}
    )
    return game


if ENV_ID not in gymnasium.registry:  # A module that is loaded again would be warned about.
    gymnasium.register(ENV_ID, entry_point="tictactoe.env:SoloEnv")
