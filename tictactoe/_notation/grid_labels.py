"""Finds the letters or numbers that label a grid's columns and rows."""

from __future__ import annotations

import re
import string

from .._checks import MAX_SIDE

# Go and renju boards skip the letter i. Some programs keep every label to one character.
_SEQUENCES = [
    list(string.ascii_lowercase),
    list(string.ascii_lowercase.replace("i", "")),
    *([str(first + step) for step in range(MAX_SIDE)] for first in (0, 1)),
    *([f"{first + step:02}" for step in range(MAX_SIDE)] for first in (0, 1)),
    *(list((string.digits * 3)[first:]) for first in (0, 1)),
    *(list((string.digits + string.ascii_lowercase)[first:]) for first in (0, 1)),
]
_HEADER_WIDTHS = {
    "".join(sequence[:width]): width for sequence in _SEQUENCES for width in range(1, MAX_SIDE + 1)
}
_GAPS = re.compile(r"[\s|,;]")
_LEFT_LABEL = re.compile(r" *(?:\| *)?([0-9]+|[A-Za-z])(?:[:),;\t])?")
# This one is matched against the line read backwards, which keeps the search linear.
_RIGHT_LABEL = re.compile(r" *(?:\| *)?([0-9]+|[A-Za-z])[,;\t]?")


def header_width(line: str) -> int | None:
    """How many columns the line labels, if it could be a header."""
    return _HEADER_WIDTHS.get(_GAPS.sub("", line).lower())


def without_left_labels(lines: list[str]) -> list[str] | None:
    """The lines with blanks for their labels, or `None` if they do not all start with one."""
    found = [_LEFT_LABEL.match(line.replace("\t", " ", _tabs_before(line))) for line in lines]
    labels = [match for match in found if match]
    if len(labels) < len(lines) or not _count_rows([label[1] for label in labels]):
        return None
    rests = [line[label.end() :] for line, label in zip(lines, labels, strict=True)]
    if all(rest.startswith(". ") for rest in rests) and _are_list_numbers(rests):
        rests = [" " + rest[1:] for rest in rests]
    return [rest.rjust(len(line)) for line, rest in zip(lines, rests, strict=True)]


def without_right_labels(lines: list[str]) -> list[str] | None:
    found = [_RIGHT_LABEL.match(line[::-1]) for line in lines]
    labels = [match for match in found if match]
    if len(labels) < len(lines) or not _count_rows([label[1][::-1] for label in labels]):
        return None
    return [line[: -label.end()] for line, label in zip(lines, labels, strict=True)]


def _tabs_before(line: str) -> int:
    return line[: len(line) - len(line.lstrip())].count("\t")


def _are_list_numbers(rests: list[str]) -> bool:
    """In "1. X . O" the first dot is the label's, if the grid is square without it."""
    return all(len(_GAPS.sub("", rest)) == len(rests) + 1 or "|" in rest for rest in rests)


def _count_rows(labels: list[str]) -> bool:
    """Whether the labels count the rows, from the top or from the bottom."""
    labels = [label.lower() for label in labels]
    return any(sequence[: len(labels)] in (labels, labels[::-1]) for sequence in _SEQUENCES)
