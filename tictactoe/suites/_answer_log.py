"""Answers in checkpoints: those of `grade` and `grade_solver`, and that of `tictactoe bench`."""

from __future__ import annotations

import math
import typing
from typing import Any

from .._jobs.journal import Journal
from .._jobs.players import Reply
from ._case import Case
from .._jobs.grading import Claim, Failure, read_answer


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


def claim_from_entry(entry: Any) -> tuple[Any, Claim]:
    """A checkpoint's entry is a key, followed by the fields of a `Claim`."""
    key, value, move, plies, nodes, seconds, failure, fault = entry
    has_cause = failure in typing.get_args(Failure) and isinstance(fault, str)
    if (value is None and not has_cause) or not 0 <= float(seconds) < math.inf:
        raise ValueError("this is no answer")
    return key, Claim(value, move, plies, nodes, float(seconds), failure, fault)


def claim_fits(claim: Claim, case: Case) -> bool:
    """Whether a claim from a checkpoint is one that a solver could have made."""
    if claim.value is None:
        return claim[:4] == (None, None, None, None)
    numbers = [number for number in claim[:4] if number is not None]
    is_whole = all(type(number) is int for number in numbers)
    return is_whole and read_answer(claim, case.board, claim.seconds) == claim


class AnswerLog:
    """The answers of `bench`. Each names its player, limits and position, so runs can share it."""

    def __init__(self, journal: Journal, settings: list[Any]) -> None:
        self._journal, self._settings = journal, settings
        self._replies: dict[str, Reply] = {}
        self._claims: dict[str, Claim] = {}
        journal.begin({})
        journal.replay(self._restore)

    def _restore(self, entry: Any) -> None:
        if len(entry) == 1 + len(Claim._fields):
            self._claims.update([claim_from_entry(entry)])
        else:
            self._replies.update([from_entry(entry)])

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

    def add_claim(self, name: str, case: Case, claim: Claim) -> None:
        key = self._key(name, case)
        self._claims[key] = claim
        self._journal.add([key, *claim])

    def known_claims(self, name: str, cases: list[Case]) -> dict[int, Claim]:
        """As `known`, for a solver."""
        claims = (self._claims.get(self._key(name, case)) for case in cases)
        return {
            index: claim
            for index, claim in enumerate(claims)
            if claim is not None and claim_fits(claim, cases[index])
        }

    def _key(self, name: str, case: Case) -> str:
        return f"{name} {self._settings} {case.board.to_string()}"
