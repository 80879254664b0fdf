"""Keeps the results of a proof's jobs in a checkpoint, so that it can go on after any interruption.

A row's key is the result's number. Its data is the result's steps, and then the `needs` of its
lemmas, compressed. Its value is the other fields, with a checksum of the whole row, since a damaged
lemma could prove a wrong value.

A short proof has no file: its results stay in memory until `start_writing` is called.
"""

from __future__ import annotations

import contextlib
import json
import math
import os
import warnings
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._jobs.checkpoint import Checkpoint
from .._legacy import checkpoints as legacy
from .._search.jobs import Goal, JobResult, Unsolved
from ..board import Board


class Entry(NamedTuple):
    goal: Goal
    path: tuple[int, ...]
    result: JobResult
    is_hasty: bool = False  # Whether the job had too little time to choose its moves well.


class Journal:
    """Use it in a `with`. It numbers the results from 0."""

    def __init__(self, path: str, board: Board) -> None:
        self.count = 0
        self.is_resumed = os.path.lexists(path)
        self._store, self._board = Checkpoint(path, "proof", _read_old), board
        self._opened = contextlib.ExitStack()
        self._in_memory: list[Entry] | None = []  # None once the results go to the file.

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def earlier_entries(self) -> Iterator[tuple[int, Entry]]:
        """Yield each entry of earlier calls with its number. A damaged one is passed over."""
        self.start_writing()
        damaged = 0
        for number, fields, data in self._store.rows():
            if type(number) is not int:
                raise self._store.damaged("a result has no number")
            self.count = max(self.count, number + 1)
            try:
                entry = _decoded(fields, data)
            except (*legacy.DECODING_ERRORS, zlib.error):
                damaged += 1
            else:
                yield number, entry
        if damaged:
            cause = f"{self._store.path}: {damaged:,} damaged results will be worked out again"
            warnings.warn(cause, stacklevel=2)

    def start_writing(self) -> None:
        """From now on, write each result to the file."""
        if self._in_memory is not None:
            self._opened.enter_context(self._store)
            self._store.begin({"position": self._board.to_string()})
            entries, self._in_memory = self._in_memory, None
            for number, entry in enumerate(entries):
                self._store.add(number, *_encoded(entry))

    def add(self, entry: Entry) -> int:
        """Return the entry's number."""
        if self._in_memory is None:
            self._store.add(self.count, *_encoded(entry))
        else:
            self._in_memory.append(entry)
        self.count += 1
        return self.count - 1

    def result(self, number: int) -> JobResult:
        if self._in_memory is not None:
            return self._in_memory[number].result
        row = self._store.row(number)
        assert row is not None
        return _decoded(*row[1:]).result

    def remove(self) -> None:
        self._store.remove()


def _checksum(fields: dict[str, Any], data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(json.dumps(fields).encode()))


def _encoded(entry: Entry) -> tuple[dict[str, Any], bytes]:
    goal, path, result, is_hasty = entry
    needs = b"".join(needs for _, (_, _, needs) in result.lemmas)
    data = result.steps + zlib.compress(needs)
    fields = {
        "goal": [goal.hero_to_move, goal.wins, goal.is_guided],
        "path": path,
        "lemmas": [[reply, stones, zone] for reply, (stones, zone, _) in result.lemmas],
        "hard": [
            [reply, None if hard.cost == math.inf else hard.cost, hard.moves]
            for reply, hard in result.unsolved
        ],
        "move": result.move,
        "nodes": result.nodes,
        "seconds": result.seconds,
        "hasty": is_hasty,
        "steps": len(result.steps),
    }
    return {**fields, "checksum": _checksum(fields, data)}, data


def _decoded(fields: Any, data: bytes | None) -> Entry:
    if data is None or fields.pop("checksum") != _checksum(fields, data):
        raise ValueError("the row has been changed")
    needs = zlib.decompress(data[fields["steps"] :])
    size = len(needs) // max(len(fields["lemmas"]), 1)
    lemmas = [
        (reply, (stones, zone, needs[place * size : (place + 1) * size]))
        for place, (reply, stones, zone) in enumerate(fields["lemmas"])
    ]
    return _entry_from(fields, lemmas, data[: fields["steps"]])


def _entry_from(fields: dict[str, Any], lemmas: list[Any], steps: bytes) -> Entry:
    unsolved = [
        (reply, Unsolved(math.inf if cost is None else cost, moves))
        for reply, cost, moves in fields["hard"]
    ]
    result = JobResult(lemmas, unsolved, steps, fields["move"], fields["nodes"], fields["seconds"])
    return Entry(Goal(*fields["goal"]), tuple(fields["path"]), result, fields["hasty"])


def _read_old(path: str, kind: str) -> legacy.OldCheckpoint | None:
    header = legacy.read_header(path, kind)
    if header is None:
        return None
    entries = (_entry_from(*parts) for parts in legacy.proof_results(path))
    rows = ((number, *_encoded(entry)) for number, entry in enumerate(entries))
    return legacy.OldCheckpoint(header, rows)
