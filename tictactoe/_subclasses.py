"""The attributes that a user's subclass adds to a board, which copies and pickles must keep."""

from __future__ import annotations

import copyreg
from typing import Any


def state_of(instance: object) -> Any:
    """In the form that pickle uses: a dictionary, a pair of them if there are slots, or None."""
    names = copyreg._slotnames(type(instance))  # type: ignore[attr-defined]
    slots = {name: getattr(instance, name) for name in names if hasattr(instance, name)}
    attributes = getattr(instance, "__dict__", None) or None
    return (attributes, slots) if slots else attributes


def set_state(instance: object, state: Any) -> None:
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    if attributes:
        instance.__dict__.update(attributes)
    for name, value in slots.items():
        setattr(instance, name, value)
