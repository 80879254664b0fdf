"""The pattern network. The weak levels rely on it, so training leaves it alone."""

from __future__ import annotations

import functools
import os

from .._kernel.tactics.priors import Priors

FITTED_K = 5  # Everything was fitted on five in a row. A shorter k gets the rule of thumb.


def priors_for(k: int) -> Priors:
    return _priors(fitted=k >= FITTED_K)


@functools.cache
def _priors(fitted: bool) -> Priors:
    if not fitted:
        return Priors()
    with open(os.path.join(os.path.dirname(__file__), "priors.bin"), "rb") as file:
        return Priors(file.read())
