"""The engine's networks, which `training/` makes. They also guide the proofs of wins."""

from __future__ import annotations

import functools
import os

from .._game import Game
from .._kernel.network.line_net import LineNetwork
from .._kernel.network.weights import Weights
from .priors import FITTED_K, priors_for

FOLDER = os.path.join(os.path.dirname(__file__), "weights")
TRAINED_RULES = ("freestyle", "exact", "renju")


def weights_for(board: Game) -> Weights:
    """A game that the line networks never played gets the pattern network."""
    return _line_weights(board._rules.game) if is_trained(board) else pattern_weights(board)


def is_trained(board: Game) -> bool:
    return board.k == FITTED_K and board._rules.game in TRAINED_RULES


def pattern_weights(board: Game) -> Weights:
    return Weights(priors_for(board.k))


def files_for(rule: str) -> tuple[str, str]:
    """For X's turns and for O's. Only renju treats the two differently."""
    return ("renju-x.bin", "renju-o.bin") if rule == "renju" else (f"{rule}.bin", f"{rule}.bin")


@functools.cache
def _line_weights(rule: str) -> Weights:
    for_x, for_o = files_for(rule)
    return Weights((_network(for_x), _network(for_o)))


@functools.cache
def _network(name: str) -> LineNetwork:
    with open(os.path.join(FOLDER, name), "rb") as file:
        return LineNetwork(file.read())
