"""The suites that ship with the package. Papers cite them, so a file in `data/` never changes."""

from __future__ import annotations

import hashlib
import os

from .._checks import show
from ..errors import RecordError
from ._case import Case
from ._tsv import from_text

FOLDER = os.path.join(os.path.dirname(__file__), "data")
CHECKSUMS = {"standard-1": "0fc87479c3814d4c0717ec209ad95df1f1e9bbb5dfa4d1cbe5a52c3372e061c7"}


def load(name: str) -> list[Case]:
    """Return a suite that ships with the package, "standard-1", or one part of it.

    The parts are small, endgames, middle, fours, threats and frontier.

    >>> len(load("standard-1")), {case.part for case in load("standard-1/threats")}
    (1496, {'threats'})
    """
    if not isinstance(name, str):
        raise TypeError(f"name must be a string, not {show(name)}")
    suite, has_part, part = name.partition("/")
    if suite not in CHECKSUMS:
        raise ValueError(
            f"no suite is named {show(suite)}: there is {', '.join(CHECKSUMS)}, "
            "and suites.read opens a file"
        )
    path = os.path.join(FOLDER, f"{suite}.tsv")
    with open(path, "rb") as file:
        data = file.read()
    if hashlib.sha256(data).hexdigest() != CHECKSUMS[suite]:
        raise RecordError("the suite has been changed: install the package again", path)
    cases = from_text(data.decode(), path)
    chosen = [case for case in cases if not has_part or case.part == part]
    if not chosen:
        parts = ", ".join(dict.fromkeys(str(case.part) for case in cases))
        raise ValueError(f"{suite} has no part {show(part)}, only {parts}")
    return chosen
