"""Suites as tables: written with tabs, and read however a spreadsheet saved them.

Version 1 has COLUMNS, all filled in. Version 2 adds UNKNOWN for plies and moves, and the column
part. A suite that needs neither is written as version 1, which every release reads.
"""

from __future__ import annotations

import csv
import hashlib
import itertools
import re
from collections.abc import Iterable, Iterator

from .. import _checks as checks
from .._checks import RULES, printable, show
from .._files import reading, writing
from .._jobs.checkpoint import Checkpoint, is_checkpoint
from ..board import Board
from ..errors import RecordError
from ._case import Case, check, decode_found

COLUMNS = ("k", "grid", "value", "plies", "moves")
# We write the rule in the grid's cell, where a reader that knows no rules cannot overlook it.
OPTIONAL_COLUMNS = ("rule", "part")
UNKNOWN = "-"
DELIMITERS = "\t,;"
HEADER_WITHIN = 100  # Lines.
MAX_CASES = 2_000_000  # This bounds the memory, since a `Case` is far larger than its row.
MAX_ROW_LENGTH = 1 << 20  # Characters.

_WHOLE = re.compile(r"[-+]?[0-9]{1,4}([.,][0-9]{1,15})?([eE][-+]?0?[0-3])?")
_MARKDOWN_FENCE = re.compile(r"(```+|~~~+)\w*")
# What word processors and East Asian keyboards put for a minus, a space and the digits.
_PLAIN_CHARACTERS = str.maketrans("\u2212\xa0０１２３４５６７８９", "- 0123456789")
_SCORE = re.compile(r"([0-9]{1,4}):([-+]?[0-9]{1,4})")


def read(path: checks.Path, *, encoding: str | None = None) -> list[Case]:
    """Return the cases of a table with the columns k, grid and value, and perhaps plies and moves.

    A case is freestyle unless a `rule=` after its grid, or a column rule, says otherwise.
    Raises `RecordError`, with the line, for a row that is damaged or contradicts itself. Without
    a byte order mark or an `encoding`, the text is UTF-8. A checkpoint of `generate` is read too.

    >>> write(generate(Board(), 5, seed=1), "suite.tsv")
    >>> len(read("suite.tsv"))
    5
    """
    name = checks.path(path)
    if is_checkpoint(name):
        with Checkpoint(name, "generate") as store:
            store.load(decode_found)
            return [found.case for found in store.results.values()]
    return from_text(reading.read_text(name, encoding), name)


def from_text(text: str, name: str) -> list[Case]:
    lines = Lines(text)
    try:
        for line in itertools.islice(lines, HEADER_WITHIN):
            lines.end_row()
            for delimiter in DELIMITERS:
                header = _headings(line, delimiter)
                if "grid" in header and ("moves" in header or "value" in header):
                    return _read_rows(lines, delimiter, header)
    except (ValueError, csv.Error) as error:
        raise RecordError(str(error), name, lines.number) from None
    raise RecordError(f"expected a header with the columns {', '.join(COLUMNS)}", name, 1)


class Lines:
    """A text's lines, one at a time. A row with quotes may have several, but not without end."""

    def __init__(self, text: str) -> None:
        self.number = 0
        self._text = text
        self._position = self._start_of_row = self._lines_above_row = 0

    def __iter__(self) -> Iterator[str]:
        while self._position < len(self._text):
            end = self._text.find("\n", self._position) + 1 or len(self._text)
            self.number += 1
            if end - self._start_of_row > MAX_ROW_LENGTH:
                raise ValueError(f"a row has at most {MAX_ROW_LENGTH:,} characters")
            line, self._position = self._text[self._position : end], end
            yield line
        if self._position > self._start_of_row:
            self.number = self._lines_above_row + 1
            raise ValueError("a quotation mark in this row is never closed")

    def end_row(self) -> None:
        self._start_of_row, self._lines_above_row = self._position, self.number


def write(cases: Iterable[Case], path: checks.Path) -> None:
    """Write a table with tabs. The file is replaced whole or not at all.

    >>> cases = generate(Board(), 5, seed=1)
    >>> write(cases, "suite.tsv")
    >>> read("suite.tsv") == cases
    True
    """
    writing.write_whole(path, to_bytes(cases))


def to_bytes(cases: Iterable[Case]) -> bytes:
    """Return what `write` puts in a file.

    >>> to_bytes([])
    b'k\\tgrid\\tvalue\\tplies\\tmoves\\n'
    """
    cases = list(itertools.islice(cases, MAX_CASES + 1))
    _check_count(len(cases))
    header, rows = "\t".join(COLUMNS), [_to_row(case) for case in cases]
    if any(case.part is not None for case in cases):
        header += "\tpart"
        rows = [f"{row}\t{_quoted(case.part or '')}" for row, case in zip(rows, cases, strict=True)]
    return "\n".join([header, *rows, ""]).encode()


def checksum(cases: Iterable[Case]) -> str:
    """Return the SHA-256 of what `write` puts in a file, however the cases were saved or made.

    >>> checksum([])[:16]
    'c5ed4893f529e604'
    """
    return hashlib.sha256(to_bytes(cases)).hexdigest()


def _to_row(case: Case) -> str:
    check(case)
    grid = re.sub(" k=[0-9]+", "", Board.to_string(case.board))
    plies, moves = UNKNOWN if case.plies is None else f"{case.plies:d}", UNKNOWN
    if case.moves is not None:
        moves = " ".join(f"{cell:d}:{score:d}" for cell, score in sorted(case.moves.items()))
    return f"{case.board.k}\t{grid}\t{case.value:d}\t{plies}\t{moves}"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def _check_count(count: int) -> None:
    if count > MAX_CASES:
        raise RecordError(f"a file has at most {MAX_CASES:,} cases")


def _headings(line: str, delimiter: str) -> list[str]:
    return [heading.strip("\"' \xa0\n").lower() for heading in line[:10_000].split(delimiter)]


def _read_rows(lines: Lines, delimiter: str, header: list[str]) -> list[Case]:
    needed = COLUMNS if "moves" in header else ("k", "grid", "value")
    columns = [column for column in COLUMNS + OPTIONAL_COLUMNS if column in (*needed, *header)]
    for column in columns:
        if header.count(column) != 1:
            raise ValueError(f"the header must have the column {column!r} once")
    places = {column: header.index(column) for column in columns}
    cases: list[Case] = []
    for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
        lines.end_row()
        fields = [field.strip() for field in row]
        is_empty = not any(fields) or _MARKDOWN_FENCE.fullmatch("".join(fields))
        if is_empty or [field.lower() for field in fields] == header:
            continue
        if any(fields[len(header) :]):
            raise ValueError(f"the row has more cells than the header's {len(header)}")
        _check_count(len(cases) + 1)
        # A row that was cut short has no cell at all, which is not the same as an empty one.
        cells = {name: fields[at] for name, at in places.items() if at < len(fields)}
        if "plies" in places and "plies" not in cells:
            raise ValueError(f"the row ends before its plies; write {UNKNOWN} for what is unknown")
        cases.append(_read_case(dict.fromkeys(places, "") | cells))
    return cases


def _read_case(cells: dict[str, str]) -> Case:
    part = printable(cells.pop("part", "")).strip() or None
    row = {column: cell.translate(_PLAIN_CHARACTERS) for column, cell in cells.items()}
    k, value = (_whole_number(row[column], column) for column in ("k", "value"))
    has_plies = row.get("plies", "") not in ("", UNKNOWN)
    plies = _whole_number(row["plies"], "plies") if has_plies else None
    # Beside plies, an empty cell lists no moves, as a finished game has none.
    has_moves = row.get("moves", UNKNOWN) != UNKNOWN and bool(has_plies or row["moves"])
    moves = _read_moves(row["moves"]) if has_moves else None
    case = Case(_read_board(row, k), value, plies, moves, part)
    check(case)
    return case


def _read_moves(text: str) -> dict[int, int]:
    moves: dict[int, int] = {}
    for word in text.split():
        score = _SCORE.fullmatch(word)
        if score is None or int(score[1]) in moves:
            raise ValueError(f"expected each move once, as cell:score, not {show(word)}")
        moves[int(score[1])] = int(score[2])
    return moves


def _read_board(row: dict[str, str], k: int) -> Board:
    if "rule" not in row:
        return Board.from_string(row["grid"], k)
    rule = row["rule"].lower()
    if rule not in RULES:
        raise ValueError(f"rule must be freestyle, exact or renju, not {show(row['rule'])}")
    return Board.from_string(row["grid"], k, rule=rule)


def _whole_number(text: str, column: str) -> int:
    number = float(text.replace(",", ".")) if _WHOLE.fullmatch(text) else None
    if number is None or not number.is_integer():
        raise ValueError(f"{column} must be a whole number, not {show(text)}")
    return int(number)
