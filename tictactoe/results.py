"""What searches return, and how any result becomes plain JSON types.

These results are named tuples, since importing dataclasses costs 1.3 MB.
"""

from __future__ import annotations

import math
from collections.abc import Container, Mapping
from typing import Any, NamedTuple

from .player import Player

__all__ = ["Progress", "SearchResult", "Solution", "Tally"]

SCORE_UNIT = 200  # score = SCORE_UNIT * log(odds of winning)


class Solution(NamedTuple):
    """The result of perfect play. `value` is +1, 0 or -1 for the side to move.

    `move` keeps the value, and is `None` if the game is over. `plies` counts to the end of the
    game, and is `None` unless `distance` was asked for. For a draw it is the number of empty
    cells, or under renju the length of one perfect game, in which X may run out of legal moves.

    >>> solve(Board.from_string("XX./OO./..."), distance=True)[:4]
    (1, Player.X, 2, 1)
    """

    value: int
    winner: Player | None
    move: int | None
    plies: int | None
    nodes: int
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self)


class SearchResult(NamedTuple):
    """An engine's choice. `line` is the play that it expects, and starts with `move`.

    `value` is `None` unless it is proven. `score` is an opinion, for the side to move: 200 times
    the logarithm of the odds of winning, or 30,000 less the plies to a win that the search sees.
    29,000 is a proven win whose length is not known. A loss has the negative of these.

    >>> result = Engine().search(Board.from_string("XX./OO./..."))
    >>> result.move, result.score, result.value
    (2, 29999, 1)
    """

    move: int
    score: int
    value: int | None
    line: tuple[int, ...]
    depth: int
    nodes: int
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self)


class Progress(NamedTuple):
    """What a `progress` callback gets: the work and the time of the call so far.

    >>> def report(so_far: Progress) -> None:
    ...     print(f"{so_far.nodes:,} nodes in {so_far.seconds} s")
    >>> report(Progress(nodes=25_000, seconds=0.1))
    25,000 nodes in 0.1 s
    """

    nodes: int
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self)


class Tally(NamedTuple):
    """How many random games X won, O won and nobody won, and their total length.

    >>> playouts(Board.from_string("XOX/OXO/OX."), 5)
    Tally(x=5, o=0, draws=0, plies=5)
    """

    x: int
    o: int
    draws: int
    plies: int

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self)


def as_dict(result: Any, *more: str, without: Container[str] = ()) -> dict[str, Any]:
    """The `to_dict` of every result: its public fields, and then the attributes in `more`."""
    fields = getattr(result, "_fields", None) or getattr(result, "__dataclass_fields__", ())
    names = (name for name in (*fields, *more) if name[0] != "_" and name not in without)
    return {name: plain(getattr(result, name)) for name in names}


def plain(value: Any) -> Any:
    """A value in the types that JSON has. A side is "X" or "O", and NaN or infinity is `None`."""
    if value is None or type(value) in (int, str, bool):
        return value
    if isinstance(value, Player):
        return value.name
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if isinstance(value, (tuple, list)):
        return list(map(plain, value))
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):  # One of NumPy's arrays or numbers.
        return value.tolist() if value.dtype.kind in "biu" else plain(value.tolist())
    if isinstance(value, str):
        return str.__str__(value)
    raise TypeError(f"JSON cannot hold a value of type {type(value).__name__}")


def sign(score: float) -> int:
    """The value, +1, 0 or -1, that a score stands for."""
    return (score > 0) - (score < 0)


def chance(score: int) -> float:
    """The expected result of a game with this score, from 0 for a loss to 1 for a win."""
    return (1 + math.tanh(score / SCORE_UNIT / 2)) / 2


def winner_of(value: int, turn: Player) -> Player | None:
    """Who wins, if the side whose `turn` it is has this value."""
    return (None, turn, turn.opponent)[value]


def merit(score: int) -> float:
    """Orders scores in plies: quick wins, slow wins, draws, slow losses, quick losses."""
    return 1 / score if score else 0
