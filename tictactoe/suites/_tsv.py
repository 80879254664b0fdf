"""Suites as tables: written with tabs, and read however a spreadsheet saved them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable

from .._run.checks import show
from .._text import files, output
from ..board import Board
from ..errors import RecordError
from ._case import Case, check

COLUMNS = ("k", "grid", "value", "plies", "moves")
DELIMITERS = "\t,;"
HEADER_WITHIN = 100  # Lines.

_WHOLE = re.compile(r"[-+]?[0-9]{1,4}([.,][0-9]{1,15})?([eE][-+]?0?[0-3])?")
_SCORE = re.compile(r"([0-9]{1,4}):([-+]?[0-9]{1,4})")


def read(path: files.Path) -> list[Case]:
    """Return the cases of a table with the columns k, grid, value, plies and moves.

    Raises `RecordError`, with the line, for a row that is damaged or contradicts itself.

    >>> write(generate(Board(), 5, seed=1), "suite.tsv")
    >>> len(read("suite.tsv"))
    5
    """
    name = files.name_of(path)
    text = files.read_text(name).replace("\u2212", "-").replace("\xa0", " ")
    lines = text.split("\n", HEADER_WITHIN)
    for skipped, line in enumerate(lines[:HEADER_WITHIN]):
        for delimiter in DELIMITERS:
            header = _headings(line, delimiter)
            if {"grid", "moves"} <= set(header):
                body = "\n".join(lines[skipped + 1 :])
                return _read_rows(body, delimiter, header, name, skipped + 1)
    raise RecordError(f"expected a header with the columns {', '.join(COLUMNS)}", name, 1)


def write(cases: Iterable[Case], path: files.Path) -> None:
    """Write a table with tabs. The file is replaced whole or not at all.

    >>> cases = generate(Board(), 5, seed=1)
    >>> write(cases, "suite.tsv")
    >>> read("suite.tsv") == cases
    True
    """
    output.write_whole(path, to_text(cases).encode())


def to_text(cases: Iterable[Case]) -> str:
    lines = ["\t".join(COLUMNS)]
    for case in cases:
        check(case)
        grid = re.sub(" k=[0-9]+", "", Board.to_string(case.board))
        moves = " ".join(f"{cell:d}:{score:d}" for cell, score in sorted(case.moves.items()))
        lines.append(f"{case.board.k}\t{grid}\t{case.value:d}\t{case.plies:d}\t{moves}")
    return "\n".join(lines) + "\n"


def _headings(line: str, delimiter: str) -> list[str]:
    return [heading.strip("\"' ").lower() for heading in line[:10_000].split(delimiter)]


def _read_rows(body: str, delimiter: str, header: list[str], name: str, above: int) -> list[Case]:
    for column in COLUMNS:
        if header.count(column) != 1:
            raise RecordError(f"the header must have the column {column!r} once", name, above)
    rows = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True)
    cases = []
    try:
        for row in rows:
            fields = [field.strip() for field in row]
            if any(fields) and [field.lower() for field in fields] != header:
                if any(fields[len(header) :]):
                    raise ValueError(f"the row has more cells than the header's {len(header)}")
                cases.append(
                    _read_case(dict(zip(header, [*fields, *[""] * len(header)], strict=False)))
                )
    except (ValueError, csv.Error) as error:
        raise RecordError(str(error), name, above + rows.line_num) from None
    return cases


def _read_case(row: dict[str, str]) -> Case:
    k, value, plies = (_whole_number(row[column], column) for column in ("k", "value", "plies"))
    moves: dict[int, int] = {}
    for word in row["moves"].split():
        score = _SCORE.fullmatch(word)
        if score is None or int(score[1]) in moves:
            raise ValueError(f"expected each move once, as cell:score, not {show(word)}")
        moves[int(score[1])] = int(score[2])
    case = Case(Board.from_string(row["grid"], k), value, plies, moves)
    check(case)
    return case


def _whole_number(text: str, column: str) -> int:
    number = float(text.replace(",", ".")) if _WHOLE.fullmatch(text) else None
    if number is None or not number.is_integer():
        raise ValueError(f"{column} must be a whole number, not {show(text)}")
    return int(number)
