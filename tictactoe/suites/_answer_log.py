"""Answers in checkpoints: that of `grade`, and that of `tictactoe bench`."""

from __future__ import annotations

import math
from typing import Any

from .._run.players import Reply
from .._text.journal import Journal
from ._case import Case


def to_entry(key: int | str, reply: Reply) -> list[Any]:
    return [key, reply.move, reply.fault, reply.seconds]


def from_entry(entry: Any) -> tuple[Any, Reply]:
    """Raises `ValueError` or `TypeError` unless `to_entry` could have made it."""
    key, move, fault, seconds = entry
    has_answer = isinstance(fault, str) if move is None else type(move) is int
    if not has_answer or not 0 <= float(seconds) < math.inf:
        raise ValueError("this is no answer")
    return key, Reply(move, fault, float(seconds))


def fits(reply: Reply, case: Case) -> bool:
    return reply.move is None or reply.move in case.moves


class AnswerLog:
    """The answers of `bench`. Each names its player, limits and position, so runs can share it."""

    def __init__(self, journal: Journal, settings: list[Any]) -> None:
        self._journal, self._settings = journal, settings
        self._replies: dict[str, Reply] = {}
        journal.begin({})
        journal.replay(lambda entry: self._replies.update([from_entry(entry)]))

    def add(self, name: str, case: Case, reply: Reply) -> None:
        key = self._key(name, case)
        self._replies[key] = reply
        self._journal.add(to_entry(key, reply))

    def known(self, name: str, cases: list[Case]) -> dict[int, Reply]:
        """The player's replies so far, by the index of their case."""
        known = {}
        for index, case in enumerate(cases):
            reply = self._replies.get(self._key(name, case))
            if reply is not None and fits(reply, case):
                known[index] = reply
        return known

    def _key(self, name: str, case: Case) -> str:
        return f"{name} {self._settings} {case.board.to_string()}"
