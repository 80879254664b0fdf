"""Reads the checkpoints of releases 0.1 and 0.2, which were text.

Most were lines of JSON. The first line describes the work, as in `{"tictactoe match": 1, "seed":
7}`. Each further line is a list: a key, and then the fields of a result. A line counts only if it
has its line feed.

That of `generate` was a suite with one of these titles above it:

    # generate 2 JOB seed=SEED              while cases came from random attempts
    # generate 2 JOB seed=SEED drawn=COUNT  once those were exhausted, after COUNT cases
    # generate 2 JOB seed=SEED LEVEL        with a difficulty
    # generate JOB ATTEMPTS FRUITLESS       format 1
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .._checks import show
from ..errors import RecordError

if TYPE_CHECKING:
    from argparse import Namespace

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
GENERATE_OPENING = "# generate "
GENERATE_TITLE = re.compile(
    r"# generate (2 )?(?P<job>\w{16}) "
    r"(seed=(?P<seed>[0-9]{1,20})( drawn=(?P<drawn>[0-9]{1,9}))?"
    r"|[0-9]{1,12} (?P<idle>[0-9]{1,9}))\s"
)
GENERATE_PATIENCE = 300


class OldCheckpoint(NamedTuple):
    job: dict[str, Any]
    rows: Iterable[Row]
    players: list[Any] | None = None  # The `identity` of each, if the file has them.
    is_to_be_kept: bool = False  # Whether it may hold more than its rows, such as a user's notes.


class OldSuite(NamedTuple):
    """A checkpoint of `generate`."""

    seed: int
    table: str  # Its finished lines. It is empty if none of them is a case.
    is_exhausted: bool  # Whether the random attempts had stopped finding new cases.


def generate_job(position: str, seed: int, difficulty: str | None) -> str:
    """Return the name that the title gives to the work."""
    text = f"{position} {seed} {difficulty}" if difficulty else f"{position} {seed}"
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_suite(
    text: str, name: str, position: str, seed: int | None, difficulty: str | None
) -> OldSuite | None:
    """Return `None` if the title was never finished. Raises if the text is of other work."""
    if "\n" not in text and GENERATE_OPENING.startswith(text[: len(GENERATE_OPENING)]):
        return None
    title = GENERATE_TITLE.match(text)
    if title is not None and title["seed"] and seed is None:
        seed = int(title["seed"])
    if title is None or seed is None or title["job"] != generate_job(position, seed, difficulty):
        cause = "this is no checkpoint of that board and seed, at that difficulty and rule"
        raise RecordError(cause, name, 1)
    table = text[: text.rfind("\n") + 1]
    cases = table.count("\n") - 2  # The first two lines are the title and the header.
    if title["drawn"]:
        is_exhausted = int(title["drawn"]) <= cases  # The file may have lost its end.
    else:
        is_exhausted = int(title["idle"] or 0) >= GENERATE_PATIENCE
    return OldSuite(seed, table if cases > 0 else "", is_exhausted)


def checkpoint_beside(output: str, job: str) -> str:
    folder, name = os.path.split(output)
    return os.path.join(folder, f"{name[:50]}.{job}.checkpoint")


def checkpoint_beside_output(
    args: Namespace, players: Sequence[object], test: object, boards: Sequence[Any]
) -> str:
    """Return where `match` and `tournament` kept a checkpoint if they were given none."""
    settings = [*players, "--swap2"] if args.swap2 else [*players]
    settings += [args.time, args.nodes, args.threads, args.time_limit, args.seed]
    settings += [option for option in (args.balanced, test) if option is not None]
    lines = [repr(settings), *(board.to_string(moves=True) for board in boards)]
    return checkpoint_beside(args.output, _digest(lines))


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
    rows = _rows(path, key_length=3 if kind == "tournament" else 1)
    if kind in ("grade", "bench"):
        rows = ((key, _as_claim(fields), None) for key, fields, _ in rows)
    return OldCheckpoint(header, rows, players)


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


def proof_results(path: str) -> Iterator[tuple[dict[str, Any], list[Any], bytes]]:
    """Yield the fields, the lemmas and the steps of each result in a proof's journal.

    Lines of `{"piece": BASE64}` have the steps of the result that follows them. A line of
    `{"fruitless": SECONDS}` has no result.
    """
    import base64
    import zlib

    pieces: list[str] = []  # Those of a result that was never finished stay at the front.
    for number, entry in entries(path):
        try:
            if "piece" in entry:
                pieces.append(str(entry["piece"]))
            elif "fruitless" not in entry:
                own, pieces = pieces[len(pieces) - entry["pieces"] :], []
                if entry.pop("digest") != _digest([json.dumps(entry), *own]):
                    raise ValueError("the entry has been changed")
                lemmas = [
                    (reply, (stones, zone, zlib.decompress(base64.b64decode(needs))))
                    for reply, stones, zone, needs in entry["lemmas"]
                ]
                yield entry, lemmas, b"".join(map(base64.b64decode, own))
        except DECODING_ERRORS:
            raise RecordError("the checkpoint is damaged", path, number) from None


def _digest(lines: list[str]) -> str:
    text = "".join(f"{line}\n" for line in lines)
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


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


def _as_claim(fields: list[Any]) -> list[Any]:
    """A player's answer had three fields. Now it has those of a solver's."""
    if len(fields) != 3:
        return fields
    move, fault, seconds = fields
    return [None, move, None, None, seconds, None if fault is None else "crashed", fault]


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple):
        return all(item is None or _is_plain(item) for item in value)
    return isinstance(value, (str, int, float))


def _is_torn(line: bytes) -> bool:
    return not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES
