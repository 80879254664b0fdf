"""Asks the user's `evaluate` about a batch of leaves, and checks what it answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _checks as checks
from .._kernel.base.limits import Limits
from .._kernel.mcts.search import Forest

Evaluate = Callable[[NDArray[np.int8], NDArray[np.bool_]], tuple[Any, Any]]

LARGEST_PRIOR = 1e300  # So that a row's sum is finite.
LARGEST_VALUE = 1.01  # Rounding, in half precision above all, can take a value a little past 1.


class Evaluator:
    """Calls `evaluate` on copies of the kernel's arrays, so that it cannot spoil them."""

    def __init__(self, evaluate: Evaluate, count: int, rows: int, cols: int, moves: int) -> None:
        self.evaluate = evaluate
        self.planes = np.empty((count, 2, rows, cols), np.int8)
        self.masks = np.empty((count, moves), bool)
        self.priors = np.empty((count, moves))
        self.values = np.empty(count)

    def run_round(self, forest: Forest, limits: Limits, thread: int) -> None:
        """Let each tree find a leaf, and evaluate them all with one call."""
        count = forest.grow(limits, thread, self.planes, self.masks)
        if not count:
            return
        answer = self.evaluate(self.planes[:count].copy(), self.masks[:count].copy())
        if not isinstance(answer, (tuple, list)) or len(answer) != 2:
            raise TypeError(
                f"evaluate must return a pair (priors, values), not {checks.show(answer)}"
            )
        priors, values = self.priors[:count], self.values[:count]
        copy_numbers(answer[0], "priors", priors)
        copy_numbers(answer[1], "values", values)
        check_range(priors, "priors", 0, LARGEST_PRIOR, "probabilities, not logits")
        check_range(values, "values", -LARGEST_VALUE, LARGEST_VALUE, "from -1 to 1")
        forest.feed(self.priors, self.masks, self.values)


def copy_numbers(given: object, name: str, out: NDArray[np.float64]) -> None:
    try:
        array = np.asarray(given)
    except (TypeError, ValueError, RuntimeError) as error:
        # A ragged list gives ValueError; a tensor with a gradient, or on a GPU, gives the others.
        kind = ValueError if isinstance(error, ValueError) else TypeError
        raise kind(f"evaluate returned {name} that NumPy cannot read: {error}") from error
    if not np.can_cast(array.dtype, out.dtype, "same_kind"):
        raise TypeError(f"evaluate must return {name} as real numbers, not of dtype {array.dtype}")
    if array.shape != out.shape:
        raise ValueError(
            f"evaluate must return {name} of shape {out.shape}, not {array.shape}: "
            f"it was given {len(out)} of the leaves"
        )
    out[...] = array


def check_range(
    numbers: NDArray[np.float64], name: str, low: float, high: float, expected: str
) -> None:
    if numbers.min() >= low and numbers.max() <= high:  # Both are NaN if any number is.
        return
    finite = np.isfinite(numbers)
    wrong = (numbers < low) | (numbers > high) if finite.all() else ~finite
    place = np.argwhere(wrong)[0].tolist()
    raise ValueError(
        f"evaluate returned {name}{place} = {numbers[tuple(place)]}: "
        f"{name} must be {expected if finite.all() else 'finite'}"
    )
