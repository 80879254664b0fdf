"""How our engine refuses a command, and reads the numbers of one."""

from __future__ import annotations

import re

from .._checks import show

_NUMBERS = re.compile(r"-?[0-9]{1,18}(\s*,\s*-?[0-9]{1,18})*")


class Refusal(Exception):
    """The text of an ERROR answer."""


def read_numbers(text: str, count: int) -> list[int]:
    if not _NUMBERS.fullmatch(text.strip()) or text.count(",") != count - 1:
        raise Refusal(f"expected {count} {'numbers' if count > 1 else 'number'}, not {show(text)}")
    return [int(number) for number in text.split(",")]
