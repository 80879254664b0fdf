"""The network's weights, which `training/` makes."""

from __future__ import annotations

import functools
import os

from .._kernel.network.weights import Weights
from ..solver._priors import FITTED_K


def weights_for(k: int) -> Weights:
    return _weights(fitted=k >= FITTED_K)


@functools.cache
def _weights(fitted: bool) -> Weights:
    if not fitted:
        return Weights()
    with open(os.path.join(os.path.dirname(__file__), "weights", "freestyle.bin"), "rb") as file:
        return Weights(file.read())
