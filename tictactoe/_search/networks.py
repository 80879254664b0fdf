"""The engine's networks, which `training/` makes. They also guide the proofs of wins."""

from __future__ import annotations

import functools

from .._game import Game
from .._kernel.network.nnue import Nnue, Weights
from . import weights

TRAINED_RULES = ("freestyle", "exact", "renju")
TRAINED_K = 5  # The shapes are defined by their gaps, so the networks also serve a longer k.


def weights_for(board: Game) -> Weights | None:
    """Return the networks for a board's game, or None if it gets the hand-made evaluation."""
    rule = board._rules.game
    return _weights(rule) if board.k >= TRAINED_K and rule in TRAINED_RULES else None


def is_trained(board: Game) -> bool:
    """Whether the networks learnt from this very game, so that their scores are true odds."""
    return board.k == TRAINED_K and board._rules.game in TRAINED_RULES


def files_for(rule: str) -> tuple[str, str]:
    """Return the files for X's turns and for O's. Only renju treats the two differently."""
    return ("renju-x.bin", "renju-o.bin") if rule == "renju" else (f"{rule}.bin", f"{rule}.bin")


@functools.cache
def _weights(rule: str) -> Weights:
    for_x, for_o = files_for(rule)
    network = Nnue(weights.read(for_x))
    return Weights(network, network if for_o == for_x else Nnue(weights.read(for_o)))
