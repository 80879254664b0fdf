"""Reads lists and arrays as Python, NumPy and JSON print them."""

from __future__ import annotations

import re

from ..errors import InvalidBoardError

Item = str | float | None

_WRAPPER = re.compile(
    r"\A\s*(?:(?:np|numpy|torch)\.)?(?:array|tensor|Array)\((\[[^()]*\])([^()\[\]]*)\)"
)
_START = re.compile(r"\s*\[\s*(?:\[|[\"']|[^\[\]\s,]+[\s,]+[^\[\]\s]|[^\[\]\s0-9]{2})")
_INNERMOST = re.compile(r"\[([^\[\]]*)\]")
_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s,]+)""")
_NUMBER = re.compile(r"[-+]?[0-9]{1,3}(?:\.0*)?")
_NOTHING = ("None", "null")


def without_wrapper(text: str) -> str:
    """Drop the `array(` and `dtype=int8)` that NumPy prints around the lists."""
    return _WRAPPER.sub(r"\1", text)


def split_lists(text: str) -> list[str] | None:
    """What stands between each row's brackets, or `None` if the text is no list."""
    if not _START.match(text):
        return None
    around = re.sub(r"[\s,]", "", _INNERMOST.sub("", text))
    if around not in ("", "[]"):
        raise InvalidBoardError("expected a list of rows, each a list of cells, and nothing else")
    return _INNERMOST.findall(text)


def read_items(row: str) -> list[Item] | None:
    """The strings and numbers in a row, or `None` if it has bare marks, as in "[X . O]"."""
    items: list[Item] = []
    for single, double, bare in _ITEM.findall(row):
        if not bare:
            items.append(single or double)
        elif bare in _NOTHING:
            items.append(None)
        elif _NUMBER.fullmatch(bare):
            items.append(float(bare))
        else:
            return None
    return items or None
