"""Reads and edits the rows of a checkpoint from outside, as an interruption or damage would."""

import contextlib
import json
import sqlite3


def execute(path, statement, *parameters):
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, parameters).fetchall()


def rows(path):
    """Return the stored values by their keys' JSON, in the order of storing."""
    found = execute(path, "SELECT key, value FROM results ORDER BY rowid")
    return {key: json.loads(value) for key, value in found}


def put(path, key, value):
    execute(path, "REPLACE INTO results VALUES (?, ?, NULL)", json.dumps(key), json.dumps(value))


def delete(path, key):
    execute(path, "DELETE FROM results WHERE key = ?", json.dumps(key))


def keep_first(path, count):
    first = "SELECT rowid FROM results ORDER BY rowid LIMIT ?"
    execute(path, f"DELETE FROM results WHERE rowid NOT IN ({first})", count)
