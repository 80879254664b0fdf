"""Keeps the results of long work in an SQLite file, so that it can go on after any interruption.

    meta(name, value)          "kind"; "job", all that the results depend on; and "players"
    results(key, value, data)  a row for each finished task, in the order of their finishing

Keys and values are JSON, and `data` is for bytes. Each result is a transaction of its own in the
write-ahead log, so a killed process loses none. A power cut loses those of the last SYNC_SECONDS.
"""

from __future__ import annotations

import contextlib
import errno
import hashlib
import json
import os
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .. import _checks as checks
from .._files import writing
from .._legacy import checkpoints as legacy
from .._legacy.checkpoints import OldCheckpoint, Row
from ..errors import RecordError
from .players import AnyPlayer, name_of

if TYPE_CHECKING:
    import sqlite3

    from .identity import Identity

VERSION = 3  # Formats 1 and 2 were text; `_legacy.checkpoints` reads them.
APPLICATION_ID = b"mnk!"  # SQLite keeps it at APPLICATION_ID_OFFSET in the file.
APPLICATION_ID_OFFSET = 68
SQLITE_MAGIC = b"SQLite format 3\0"
SCHEMA = [
    "CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE results (key TEXT PRIMARY KEY, value TEXT NOT NULL, data BLOB)",
]
ADD_RESULT = "INSERT OR REPLACE INTO results VALUES (?, ?, ?)"
SYNC_SECONDS = 1.0  # Waiting for the disk after every result would slow quick work a hundredfold.
DIGEST_LENGTH = 16


def digest(texts: Iterable[str]) -> str:
    """Return a short hash of the texts, to stand for them in a job's description."""
    hasher = hashlib.sha256()
    for text in texts:
        hasher.update(text.encode(errors="backslashreplace") + b"\n")
    return hasher.hexdigest()[:DIGEST_LENGTH]


def is_checkpoint(path: str) -> bool:
    """Whether the file is a checkpoint in today's format, of any kind of work."""
    if not os.path.isfile(path):  # A pipe can be read only once.
        return False
    with open(path, "rb") as file:
        header = file.read(APPLICATION_ID_OFFSET + len(APPLICATION_ID))
    return header.startswith(SQLITE_MAGIC) and header[APPLICATION_ID_OFFSET:] == APPLICATION_ID


class Checkpoint:
    """The stored results of one `kind` of work. Without a path it keeps nothing.

    Use it in a `with`, which claims the file. Call `begin` and `load`, and pass it to a `Run`.
    A key is an integer, a string, or a tuple of those. `read_old` reads the text file that earlier
    releases kept for this kind; `begin` converts that in place.
    """

    def __init__(
        self,
        path: checks.Path | None,
        kind: str,
        read_old: Callable[[str, str], OldCheckpoint | None] = legacy.read_json_lines,
    ) -> None:
        self.path = None if path is None else checks.path(path)
        self.job: dict[str, Any] = {}  # All that the results depend on, as the file has it.
        self.results: dict[Any, Any] = {}  # Those that `load` has found, by key.
        self._kind, self._read_old = kind, read_old
        self._encode: Callable[[Any], Any] | None = None
        self._old: OldCheckpoint | None = None
        self._database: sqlite3.Connection | None = None
        self._identities: dict[str, Identity] = {}
        self._new_roles: set[str] = set()
        self._next_sync = 0.0
        self.is_loaded = self._has_given_seed = False

    def __enter__(self) -> Checkpoint:
        with contextlib.ExitStack() as undo:
            if self.path is not None:
                if writing.is_stream(self.path):
                    raise RecordError("a checkpoint must be an ordinary file", self.path)
                self._output = undo.enter_context(writing.guard(self.path, reentrant=False))
                self._real_path = os.path.realpath(self.path)
                undo.callback(self._disconnect)
                self._open(self.path)
            self._closing = undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._closing, contextlib.suppress(OSError):  # The results are stored already.
            self._note_state_of_players()

    def seed(self, asked: int | None) -> int:
        """Return the seed that was asked for, or else that of the first run, or else a new one.

        Call this before `begin`, and give that the seed under the name "seed".
        """
        stored, self._has_given_seed = self.job.get("seed"), True
        return stored if asked is None and isinstance(stored, int) else checks.seed(asked)

    def begin(
        self,
        job: dict[str, Any],
        players: Mapping[str, AnyPlayer] | None = None,
        trust: bool = False,
    ) -> None:
        """Store the description of the work, or refuse a file that has results of other work.

        `job` has, in JSON's types, all that the results depend on but the `players`. Those are
        given by role, such as "player a". With `trust`, the results of a player that has changed
        are accepted.
        """
        assert "seed" in job or not self._has_given_seed, "the results depend on the seed"
        if self.path is None:
            return
        players = players or {}
        if not self._has_results():
            self._create(job, ())
        else:
            # A text file of an earlier release may describe more than today's work does.
            for name in job if self._old is not None else {**job, **self.job}:
                if json.dumps(self.job.get(name)) != json.dumps(job.get(name)):
                    raise self._error(
                        f"this is a checkpoint of other work: it differs in its {name}"
                    )
            if self._old is not None:
                self._convert(self._old, job, players, trust)
        if players:
            self._check_players(players, trust)

    def load(
        self, decode: Callable[[Any, Any], Any], encode: Callable[[Any], Any] | None = None
    ) -> None:
        """Fill `results` with `decode(key, value)` of each row.

        `decode` refuses nonsense with a `ValueError`, a `TypeError` or a `LookupError`. `encode`
        turns a result into JSON's types for `add`, where it does not consist of those.
        """
        assert self.path is None or self._database is not None, "call `begin` before `load`"
        self._encode, self.is_loaded = encode, True
        for key, value, _ in self.rows():
            try:
                self.results[key] = decode(key, value)
            except legacy.DECODING_ERRORS as error:
                raise self.damaged(f"result {checks.show(key)} makes no sense") from error

    def forget(self, is_to_be_redone: Callable[[Any], bool]) -> None:
        """Drop the loaded results that the predicate picks, so that their tasks run again."""
        kept = {key: result for key, result in self.results.items() if not is_to_be_redone(result)}
        self.results = kept

    def discard(self, role: str, keys: Iterable[Any]) -> None:
        """Delete results of a player. If it is new in this run, another may then take its role."""
        for key in keys:
            self._execute("DELETE FROM results WHERE key = ?", json.dumps(key))
        if role in self._new_roles:
            del self._identities[role]
            accepted = self._meta("players", dict)
            del accepted[role]
            self._set_meta("players", accepted)

    def rows(self) -> Iterator[Row]:
        """Yield each `(key, value, data)` in the order of storing, without holding them all."""
        if self._database is not None:
            with self._errors_translated():
                query = "SELECT key, value, data FROM results ORDER BY rowid"
                for key, value, data in self._database.execute(query):
                    key = self._from_json(key)
                    yield tuple(key) if isinstance(key, list) else key, self._from_json(value), data

    def row(self, key: Any) -> Row | None:
        """Return the `(key, value, data)` that is stored under `key`, if there is one."""
        found = self._execute("SELECT value, data FROM results WHERE key = ?", json.dumps(key))
        return (key, self._from_json(found[0][0]), found[0][1]) if found else None

    def add(self, key: Any, result: Any, data: bytes | None = None) -> None:
        """Store a result, in place of any other with that key."""
        if self._database is None:
            return
        value = result if self._encode is None else self._encode(result)
        self._execute(ADD_RESULT, json.dumps(key), json.dumps(value), data)
        if time.monotonic() >= self._next_sync:
            self._execute("PRAGMA wal_checkpoint")
            self._next_sync = time.monotonic() + SYNC_SECONDS

    def remove(self) -> None:
        """Delete the file, once the work has a better home."""
        if self._database is not None:
            self._disconnect()
            with contextlib.suppress(FileNotFoundError):
                os.remove(self._real_path)

    def damaged(self, how: str) -> RecordError:
        return self._error(f"the checkpoint is damaged: {how}")

    def _error(self, cause: str) -> RecordError:
        return RecordError(cause, self.path)

    def _open(self, path: str) -> None:
        if not os.path.exists(path) or os.path.getsize(path) == 0:
            return
        if not is_checkpoint(path):
            self._old = self._read_old(path, self._kind)
            self.job = {} if self._old is None else self._old.job
            return
        self._connect()
        [(version,)] = self._execute("PRAGMA user_version")
        if version != VERSION:
            raise self._error(f"the checkpoint has format {version}; this release reads {VERSION}")
        if self._execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL") != [*zip(SCHEMA)]:
            raise self.damaged("its tables have been changed")
        if self._meta("kind", str) != self._kind:
            raise self._error(f"this is no checkpoint of tictactoe {self._kind}")
        self.job = self._meta("job", dict)

    def _has_results(self) -> bool:
        return self._old is not None or bool(self._execute("SELECT 1 FROM results LIMIT 1"))

    def _create(self, job: dict[str, Any], rows: Iterable[Row]) -> None:
        """Replace the file, in one step, with a database that has these rows."""
        import sqlite3

        self._disconnect()
        meta = {"kind": self._kind, "job": job, "players": {}}
        with (
            self._errors_translated(),
            self._output.replacing() as draft,
            contextlib.closing(sqlite3.connect(draft.name)) as database,
        ):
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF;"
                f"PRAGMA synchronous = OFF; PRAGMA user_version = {VERSION};"
                f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID, 'big')};"
                + ";".join(SCHEMA)
            )
            meta_rows = ((name, json.dumps(value)) for name, value in meta.items())
            database.executemany("INSERT INTO meta VALUES (?, ?)", meta_rows)
            encoded = ((json.dumps(key), json.dumps(value), data) for key, value, data in rows)
            database.executemany(ADD_RESULT, encoded)
            database.commit()
            database.execute("PRAGMA journal_mode = WAL")
            with contextlib.suppress(FileNotFoundError):  # The log of a file that was deleted.
                os.remove(f"{self._real_path}-wal")
        self._old, self.job = None, job
        self._connect()

    def _convert(
        self, old: OldCheckpoint, job: dict[str, Any], players: Mapping[str, AnyPlayer], trust: bool
    ) -> None:
        identities = [legacy.identity(player, name_of(player)) for player in players.values()]
        if old.players is not None and old.players != identities and not trust:
            raise self._error(_other_player("a name or a setting differs"))
        if old.is_to_be_kept:
            self._output.keep_old()
        self._create(job, old.rows)
        if self._output.copy is not None:
            warnings.warn(f"{self.path}: the old file is kept as {self._output.copy}", stacklevel=4)
        if players and not trust:
            [(count,)] = self._execute("SELECT count(*) FROM results")
            warnings.warn(
                f"{self.path}: going on from {count:,} results of an earlier release, which did "
                "not record the players' code. If that has changed since, delete the file",
                stacklevel=4,
            )

    def _check_players(self, players: Mapping[str, AnyPlayer], trust: bool) -> None:
        """Each role has a list of accepted descriptions, since a player's state may change."""
        from .identity import Identity

        accepted = self._meta("players", dict)
        self._new_roles = players.keys() - accepted.keys()
        identities = {role: Identity(player) for role, player in players.items()}
        for role, identity in identities.items():
            try:
                differences = identity.differences(accepted[role]) if role in accepted else ""
            except legacy.DECODING_ERRORS:
                raise self.damaged("its description of a player makes no sense") from None
            if differences and not trust:
                raise self._error(_other_player(f"{role} differs in {differences}"))
            if differences or role not in accepted:
                accepted[role] = [identity.at_start]
        self._set_meta("players", accepted)
        self._identities = identities

    def _note_state_of_players(self) -> None:
        """Accept the players as this run leaves them too, with their counters and caches."""
        if self._identities and self._database is not None:
            accepted = self._meta("players", dict)
            for role, identity in self._identities.items():
                accepted[role] = [accepted[role][0], identity.at_start, identity.now()]
            self._set_meta("players", accepted)

    def _meta(self, name: str, kind: type) -> Any:
        found = self._execute("SELECT value FROM meta WHERE name = ?", name)
        if not found or not isinstance(value := self._from_json(found[0][0]), kind):
            raise self.damaged(f"it does not give its {name}")
        return value

    def _set_meta(self, name: str, value: Any) -> None:
        self._execute("UPDATE meta SET value = ? WHERE name = ?", json.dumps(value), name)

    def _from_json(self, text: str) -> Any:
        try:
            return json.loads(text)
        except legacy.DECODING_ERRORS:
            raise self.damaged("it has a value that is not JSON") from None

    def _connect(self) -> None:
        import sqlite3

        with self._errors_translated():
            self._database = sqlite3.connect(self._real_path, isolation_level=None)
        # With an exclusive lock the log needs no shared memory, which network drives lack.
        self._execute("PRAGMA locking_mode = EXCLUSIVE")
        self._execute("PRAGMA synchronous = NORMAL")

    def _disconnect(self) -> None:
        database, self._database = self._database, None
        if database is not None:
            with self._errors_translated():
                database.close()

    def _execute(self, statement: str, *parameters: object) -> list[Any]:
        if self._database is None:
            return []
        with self._errors_translated():
            return self._database.execute(statement, parameters).fetchall()

    @contextlib.contextmanager
    def _errors_translated(self) -> Iterator[None]:
        import sqlite3

        try:
            yield
        except sqlite3.OperationalError as error:  # Such as a full disk.
            raise OSError(errno.EIO, str(error), self.path) from None
        except sqlite3.DatabaseError as error:
            raise self.damaged(str(error)) from None


def _other_player(difference: str) -> str:
    return (
        f"this is a checkpoint of another player: {difference}. Delete it to start afresh, or pass "
        "trust_checkpoint=True (--trust-checkpoint) to use its results all the same"
    )
