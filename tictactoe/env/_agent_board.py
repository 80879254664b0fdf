"""A board as agents see it. As in `tictactoe_v3`, actions count down each column."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .. import _checks as checks
from .._checks import show
from ..board import Board
from ..errors import IllegalMoveError
from ..player import Player, X
from ._picture import Picture, draw

Observation = dict[str, NDArray[np.int8]]

RENDER_MODES = ["ansi", "human", "rgb_array"]
_MODE_NAMES = ", ".join(map(repr, RENDER_MODES))


class AgentBoard:
    """Keeps both players' observations up to date, so that to observe is only to copy."""

    # An environment that was pickled without these plays freestyle.
    has_forbidden = False
    forbidden: tuple[int, ...] = ()  # The actions on empty cells that the mover may not take.

    def __init__(
        self, rows: int, cols: int | None, k: int | None, rule: str, render_mode: str | None
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode must be {_MODE_NAMES} or None, not {show(render_mode)}")
        self.board, self.render_mode = Board(rows, cols, k, rule=rule), render_mode
        self.has_forbidden = self.board._rules.has_forbidden
        self.cells = self.board.rows * self.board.cols
        self.reset()

    def reset(self) -> None:
        board = self.board = self.board._empty()
        self.views = [np.zeros((board.cols, board.rows, 2), np.int8) for _ in range(2)]
        self.empty = np.ones(self.cells, np.int8)
        self.forbidden = ()

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(self.cells)

    def observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            {
                "observation": spaces.Box(0, 1, self.views[0].shape, np.int8),
                "action_mask": spaces.Box(0, 1, self.empty.shape, np.int8),
            }
        )

    def observe(self, player: Player, to_move: bool) -> Observation:
        mask = self.empty.copy() if to_move else np.zeros(self.cells, np.int8)
        if self.forbidden:
            mask.put(self.forbidden, 0)
        return {"observation": self.views[player is not X].copy(), "action_mask": mask}

    def act(self, action: Any) -> bool:
        """Play an action, unless its cell is taken or forbidden."""
        number = checks.integer(action, "an action")
        if not 0 <= number < self.cells:
            raise IllegalMoveError(
                f"an action must be from 0 to {self.cells - 1}, not {show(number)}",
                reason="off the board",
            )
        if not self.empty[number] or number in self.forbidden:
            return False
        col, row = divmod(number, self.board.rows)
        self.place(row, col)
        return True

    def refusal_info(self, action: Any) -> dict[str, Any]:
        """What an `info` says of an action that `act` refused: the rule that forbids it, if any."""
        number = checks.integer(action, "an action")
        if number in self.forbidden:
            col, row = divmod(number, self.board.rows)
            try:
                self.board._after((row, col))
            except IllegalMoveError as error:
                return {"foul": str(error)}
        return {}

    def place(self, row: int, col: int) -> None:
        board = self.board
        side = int(board.turn is not X)
        board.push(row * board.cols + col)
        self.views[side][col, row, 0] = self.views[1 - side][col, row, 1] = 1
        self.empty[col * board.rows + row] = 0
        if self.has_forbidden:
            places = map(board.coords, board.forbidden_moves())
            self.forbidden = tuple(col * board.rows + row for row, col in places)

    def render(self) -> str | Picture | None:
        if self.render_mode == "ansi":
            return str(self.board)
        if self.render_mode == "rgb_array":
            return draw(self.board)
        if self.render_mode == "human":
            print(self.board, end="\n\n")
        else:
            gymnasium.logger.warn(f"render() needs a render_mode: one of {_MODE_NAMES}")
        return None
