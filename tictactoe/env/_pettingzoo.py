"""Two agents who take turns."""

from __future__ import annotations

from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv

from ..board import Board
from ..player import O, X
from ._agent_board import RENDER_MODES, AgentBoard, Observation
from ._picture import Picture

AGENTS = {X: "player_1", O: "player_2"}
PLAYERS = {agent: player for player, agent in AGENTS.items()}


class TurnEnv(AECEnv):  # type: ignore[misc]
    """Two agents who take turns. `env` says more.

    It makes its own checks, since one of PettingZoo's wrappers would cost more than a step.

    >>> game = TurnEnv(4)
    >>> game.observe("player_1")["observation"].shape
    (4, 4, 2)
    """

    metadata = {  # noqa: RUF012
        "name": "tictactoe_mnk_v0",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
        "render_fps": 1,
    }

    def __init__(
        self,
        rows: int = 3,
        cols: int | None = None,
        k: int | None = None,
        *,
        rule: str = "freestyle",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._table, self.render_mode = AgentBoard(rows, cols, k, rule, render_mode), render_mode
        self.possible_agents = list(PLAYERS)
        self.action_spaces = {agent: self._table.action_space() for agent in PLAYERS}
        self.observation_spaces = {agent: self._table.observation_space() for agent in PLAYERS}
        self.reset()

    @property
    def board(self) -> Board:
        """A copy of the position."""
        return self._table.board.copy()

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """An action is `col * rows + row`."""
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """An `observation` of the shape (cols, rows, 2), and an `action_mask`."""
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game. Nothing in it is random, so the seed is not used."""
        self._table.reset()
        self.agents = list(PLAYERS)
        self.agent_selection = AGENTS[X]
        self.rewards = dict.fromkeys(PLAYERS, 0)
        self._cumulative_rewards = dict.fromkeys(PLAYERS, 0)
        self.terminations = dict.fromkeys(PLAYERS, False)
        self.truncations = dict.fromkeys(PLAYERS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in PLAYERS}
        self._skip_agent_selection = None

    def observe(self, agent: str) -> Observation:
        """The board with the agent's own plane first. Only the agent to move has legal actions."""
        return self._table.observe(PLAYERS[agent], agent == self.agent_selection)

    def step(self, action: Any) -> None:
        """Play for `agent_selection`. Once the game is over, each agent steps with `None`."""
        agent, board = self.agent_selection, self._table.board
        if not self.agents:
            raise RuntimeError("the episode is over: call reset()")
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if not self._table.act(action):
            self.rewards[agent] = -1
            self.infos[agent] = self._table.refusal_info(action)
            self.truncations = dict.fromkeys(PLAYERS, True)
            self._finish()
            self._deads_step_first()
            return
        self.agent_selection = AGENTS[board.turn]
        if board.is_over:
            if board.winner:
                self.rewards[agent], self.rewards[self.agent_selection] = 1, -1
            self._finish()
        if self.render_mode == "human":
            self.render()

    def _finish(self) -> None:
        self.terminations = dict.fromkeys(PLAYERS, True)
        self._accumulate_rewards()

    def render(self) -> str | Picture | None:
        """Return the board as text ("ansi") or as pixels ("rgb_array"), or print it ("human")."""
        return self._table.render()

    def close(self) -> None:
        """There is nothing to release."""


def env(
    rows: int = 3,
    cols: int | None = None,
    k: int | None = None,
    *,
    rule: str = "freestyle",
    render_mode: str | None = None,
) -> TurnEnv:
    """Return a PettingZoo environment that follows `tictactoe_v3`, on any board.

    An action is `col * rows + row`, and an observation has the shape (cols, rows, 2). A move on a
    taken cell ends the game, with -1 for the mover and 0 for the other. So does one that renju
    forbids, and the mover's `info` then has the reason as "foul".

    >>> game = env()
    >>> game.step(1)
    >>> game.agent_selection, game.board["a2"]
    ('player_2', Player.X)
    """
    return TurnEnv(rows, cols, k, rule=rule, render_mode=render_mode)
