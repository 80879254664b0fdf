"""The engine's networks, which `training/` makes. They also guide the proofs of wins."""

from __future__ import annotations

import functools

from .._game import Game
from .._kernel.network.inference import Network, Weights
from . import weights

TRAINED_RULES = ("freestyle", "exact", "renju")
TRAINED_K = 5
# Each has a network. That for longer rows has learnt only six in freestyle.
ROLES = ("freestyle", "exact", "renju-x", "renju-o", "longer")


def weights_for(board: Game) -> Weights | None:
    """Return the networks for a board's game, or None if it gets the hand-made evaluation."""
    rule = board._rules.game
    if board.k < TRAINED_K or rule not in TRAINED_RULES:
        return None
    return _weights(*roles_for(rule, board.k))


def is_trained(board: Game) -> bool:
    """Whether the networks know this very game well, so that their scores are true odds."""
    return board.k == TRAINED_K and board._rules.game in TRAINED_RULES


def roles_for(rule: str, k: int) -> tuple[str, str]:
    """Return the roles for X's turns and for O's. Only renju treats the two differently."""
    if k > TRAINED_K:
        return "longer", "longer"
    return ("renju-x", "renju-o") if rule == "renju" else (rule, rule)


@functools.cache
def _weights(for_x: str, for_o: str) -> Weights:
    network = Network(weights.read(f"{for_x}.bin"))
    return Weights(network, network if for_o == for_x else Network(weights.read(f"{for_o}.bin")))
