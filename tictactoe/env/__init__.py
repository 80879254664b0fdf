"""Environments: PettingZoo's for two agents, and Gymnasium's for one against a player.

Importing this module registers the second with Gymnasium, as `tictactoe/Solo-v0`.
"""

from .._public import publish

try:
    from ._gymnasium import SoloEnv, gym_env
    from ._pettingzoo import TurnEnv, env
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "pettingzoo"):
        raise
    raise ImportError(f"tictactoe.env needs {error.name}: install tictactoe-mnk[env]") from None

__all__ = ["SoloEnv", "TurnEnv", "env", "gym_env"]

publish(__name__)
