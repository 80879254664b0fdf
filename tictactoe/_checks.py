"""The checks on arguments that several entry points share."""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Callable
from typing import Any, Protocol

from ._kernel.base.limits import Limits
from .errors import InvalidBoardError
from .player import O, Player, X
from .results import Progress

MAX_SIDE = 20
LONGEST_DEFAULT_K = 5
RULES = ("freestyle", "exact", "renju")  # Those of a `Board`.
RENJU_K = 5
MAX_NODES = 2**63 - 1
MAX_THREADS = 64
MAX_MEMORY_MB = 1 << 20
MAX_LEVEL = 10
MAX_DEPTH = 1000
MAX_GAMES = 10_000_000
MAX_OPENINGS = 1_000_000

Path = str | os.PathLike[str]
ProgressCallback = Callable[[Progress], object]


class StopEvent(Protocol):
    def is_set(self) -> bool: ...


def show(value: object) -> str:
    """A short `repr` for an error message, whatever the size of the value."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"an integer of {value.bit_length()} bits"
    if isinstance(value, (str, bytes)):
        return f"{value[:40]!r}..." if len(value) > 40 else repr(value)
    if value is None or isinstance(value, (int, float)):
        return repr(value)
    if isinstance(value, (tuple, list)):
        items = ["..." if isinstance(item, (tuple, list)) else show(item) for item in value[:4]]
        if len(value) > 4:
            items.append("...")
        return f"({', '.join(items)})"
    return f"a value of type {type(value).__name__}"


def printable(text: str) -> str:
    """Return other people's text on one line, with spaces for the codes that steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def integer(value: Any, name: str) -> int:
    if type(value) is int:
        return value
    if not isinstance(value, Player) and type(value).__name__ not in ("bool", "bool_"):
        try:
            return int(operator.index(value))
        except TypeError:
            pass
    raise TypeError(f"{name} must be an integer, not {show(value)}")


def bounded(
    value: object, name: str, low: int, high: int, error: type[Exception] = ValueError
) -> int:
    number = integer(value, name)
    if not low <= number <= high:
        raise error(f"{name} must be from {low} to {high:,}, not {show(number)}")
    return number


def flag(value: object, name: str) -> bool:
    if value is True or value is False:
        return value
    if type(value).__name__ not in ("bool", "bool_"):
        raise TypeError(f"{name} must be True or False, not {show(value)}")
    return bool(value)


def default_k(rows: int, cols: int) -> int:
    return min(rows, cols, LONGEST_DEFAULT_K)


def shape(rows: object, cols: object, k: object) -> tuple[int, int, int]:
    height = bounded(rows, "rows", 1, MAX_SIDE, InvalidBoardError)
    width = height if cols is None else bounded(cols, "cols", 1, MAX_SIDE, InvalidBoardError)
    if k is None:
        return height, width, default_k(height, width)
    name = f"k on a {height}x{width} board"
    return height, width, bounded(k, name, 1, max(height, width), InvalidBoardError)


def rule(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"rule must be a string, not {show(value)}")
    if value not in RULES:
        raise InvalidBoardError(f'rule must be "freestyle", "exact" or "renju", not {show(value)}')
    return RULES[RULES.index(value)]  # A plain string, also for a subclass.


def game(rows: object, cols: object, k: object, name: object) -> tuple[int, int, int, str]:
    """A shape, and a rule that can be played on it."""
    name = rule(name)
    if name != "renju":
        return *shape(rows, cols, k), name
    height, width, _ = shape(rows, cols, None)
    if k is not None and integer(k, "k") != RENJU_K:
        raise InvalidBoardError(f"renju is five in a row, so k must be 5, not {show(k)}")
    if max(height, width) < RENJU_K:
        raise InvalidBoardError(
            f"renju is five in a row, which does not fit on {height}x{width}; its usual size is 15"
        )
    return height, width, RENJU_K, name


def player(value: object, name: str, error: type[Exception] = ValueError) -> Player:
    if isinstance(value, Player):
        return value
    if isinstance(value, str) and value.upper() in Player.__members__:
        return Player[value.upper()]
    try:
        number = integer(value, name)
    except TypeError:
        raise TypeError(f"{name} must be tictactoe.X or tictactoe.O, not {show(value)}") from None
    if number not in (X, O):
        raise error(f"{name} must be X (1) or O (-1), not {show(number)}")
    return Player(number)


def seed(value: object) -> int:
    """64 bits from any integer, or from the system for `None`."""
    if value is None:
        return int.from_bytes(os.urandom(8), "little")
    return integer(value, "seed") % (2**64 - 59)  # A prime, so that high bits count too.


def seconds(value: Any, name: str = "time") -> float:
    if type(value).__name__ in ("bool", "bool_") or not hasattr(type(value), "__float__"):
        raise TypeError(f"{name} must be a number of seconds, not {show(value)}")
    try:
        number = float(value)
    except OverflowError:
        number = math.nan
    if not number > 0:
        raise ValueError(f"{name} must be a number of seconds above 0, not {show(value)}")
    return number


def time_limit(value: object) -> float | None:
    return None if value is None else seconds(value, "time_limit")


def node_limit(value: object) -> int:
    return bounded(value, "nodes", 1, MAX_NODES)


def callback(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {show(progress)}")


def limits(
    time: object, nodes: object, stop: StopEvent | None, progress: ProgressCallback | None
) -> Limits:
    """Check the four limits of a search, and start its clock."""
    if stop is not None and not callable(getattr(stop, "is_set", None)):
        raise TypeError(f"stop must be a threading.Event, not {show(stop)}")
    callback(progress)
    return Limits(
        None if time is None else seconds(time),
        None if nodes is None else node_limit(nodes),
        stop,
        None if progress is None else lambda *so_far: progress(Progress(*so_far)),
    )


def executor(value: object) -> None:
    if value is not None and not callable(getattr(value, "submit", None)):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {show(value)}")


def long_work(
    pool: object, progress: object, trust_checkpoint: object = False, retry_failed: object = False
) -> None:
    """Check the options that all long work has. `pool` is its executor."""
    executor(pool)
    callback(progress)
    flag(trust_checkpoint, "trust_checkpoint")
    flag(retry_failed, "retry_failed")


def path(value: Path) -> str:
    if not isinstance(value, (str, os.PathLike)):
        raise TypeError(f"path must be a string or a Path, not {show(value)}")
    return os.fsdecode(value)


def threads(value: object) -> int:
    return bounded(value, "threads", 1, MAX_THREADS)


def level(value: object) -> int:
    return bounded(value, "level", 0, MAX_LEVEL)


def out_array(out: object, shape: tuple[int, ...], dtype: object) -> Any:
    """The caller's array to fill, as a plain one, since a subclass could misreport its size."""
    import numpy

    if not isinstance(out, numpy.ndarray):
        raise TypeError(f"out must be a NumPy array, not {show(out)}")
    plain = numpy.asarray(out)
    if plain.dtype != dtype:
        raise TypeError(f"out must have dtype {dtype}, not {plain.dtype}")
    if plain.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {plain.shape}")
    if not plain.flags.writeable:
        raise ValueError("out must be writable")
    return plain
