"""Gives a package's public names their public path, which pickles and tracebacks then show."""

from __future__ import annotations

import contextlib
import sys

from ._legacy.pickles import add_old_modules


def publish(package: str) -> None:
    """Call it at the end of a package's `__init__`. Its private modules are then free to move."""
    names = vars(sys.modules[package])
    for thing in filter(callable, (names[name] for name in names["__all__"])):
        if "._" in thing.__module__:
            with contextlib.suppress(TypeError):  # A compiled class cannot be changed.
                thing.__module__ = package
    add_old_modules(package)
