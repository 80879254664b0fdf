"""Reads the checkpoints of releases 0.1 and 0.2, which were lines of JSON.

The first line describes the work, as in `{"tictactoe match": 1, "seed": 7}`. Each further line is
a list: a key, and then the fields of a result. A line counts only if it has its line feed.
"""

from __future__ import annotations

import functools
import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from .._checks import show
from ..errors import RecordError

Row = tuple[Any, Any, bytes | None]  # A key, a value of JSON's types, and perhaps bytes.

VERSION = 1
MAX_LINE_BYTES = 1 << 20
# What code raises when it meets JSON of the wrong shape.
DECODING_ERRORS = (
    AttributeError,
    LookupError,
    OverflowError,
    RecursionError,
    TypeError,
    ValueError,
)


class OldCheckpoint(NamedTuple):
    job: dict[str, Any]
    rows: Iterable[Row]
    players: list[Any] | None = None  # The `identity` of each, if the file has them.


def read_json_lines(path: str, kind: str) -> OldCheckpoint | None:
    """Return `None` if the file has no result. Raises if it is not a checkpoint of this kind."""
    header = read_header(path, kind)
    if header is None or next(entries(path), None) is None:
        return None
    players = header.get("players")
    if kind == "tournament":  # Each player's identity begins with its name in the tournament.
        try:
            header["names"] = [name for name, *_ in header["players"]]
            players = [identity for _, *identity in header["players"]]
        except DECODING_ERRORS:
            raise RecordError("the checkpoint is damaged", path, 1) from None
    for role in {"player", "solver"} & header.keys():
        players = [header[role]]
    return OldCheckpoint(header, _rows(path, key_length=3 if kind == "tournament" else 1), players)


def read_header(path: str, kind: str) -> dict[str, Any] | None:
    """Return `None` if the header was never finished. Raises if the file is something else."""
    title = f"tictactoe {kind}"
    with open(path, "rb") as file:
        line = file.readline(MAX_LINE_BYTES)
    opening = f'{{"{title}": '.encode()
    # We wrote no carriage return. With one, this may be a whole file that an editor has saved.
    if _is_torn(line) and b"\r" not in line and opening.startswith(line[: len(opening)]):
        return None
    try:
        header = json.loads(line)
    except DECODING_ERRORS:
        header = None
    if not isinstance(header, dict) or title not in header:
        raise RecordError(f"this is no checkpoint of {title}", path, 1)
    if header[title] != VERSION:
        raise RecordError(f"the checkpoint has the unknown format {show(header[title])}", path, 1)
    return header


def entries(path: str) -> Iterator[tuple[int, Any]]:
    """Yield the number and the value of each finished line after the header."""
    with open(path, "rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            if number > 1 and line.strip() and not _is_torn(line):
                try:
                    entry = json.loads(line)
                except DECODING_ERRORS:
                    raise RecordError("the checkpoint is damaged", path, number) from None
                yield number, entry


def identity(player: Any, name: str) -> list[Any]:
    """Describe a player as those releases did: by its name, and by its plain, fixed settings."""
    settings: dict[str, Any] = {}
    while isinstance(player, functools.partial):
        positional = {str(place): value for place, value in enumerate(player.args)}
        settings = {**positional, **player.keywords, **settings}
        player = player.func
    is_ours = type(player).__module__.startswith("tictactoe.")
    if getattr(getattr(type(player), "__dataclass_params__", None), "frozen", False):
        settings.update(
            {field: getattr(player, field, None) for field in player.__dataclass_fields__}
        )
    elif is_ours:
        settings.update(getattr(player, "__dict__", {}))
    if is_ours:
        settings.pop("env", None)
    if getattr(player, "book", None) is True and any(
        base.__module__ == "tictactoe.arena" for base in type(player).__mro__
    ):
        del settings["book"]  # A `Bot` gave it only if it was false.
    plain = {
        key: repr(value)
        for key, value in settings.items()
        if not key.startswith("_")
        and (_is_plain(value) or (is_ours and isinstance(value, (list, dict))))
    }
    return [name, plain]


def _rows(path: str, key_length: int) -> Iterator[Row]:
    for number, entry in entries(path):
        if not isinstance(entry, list) or len(entry) < key_length:
            raise RecordError("the checkpoint is damaged", path, number)
        yield entry[0] if key_length == 1 else entry[:key_length], entry[key_length:], None


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple):
        return all(item is None or _is_plain(item) for item in value)
    return isinstance(value, (str, int, float))


def _is_torn(line: bytes) -> bool:
    return not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES
