"""Reports side by side, for the terminal, a spreadsheet or a paper."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from .. import _checks as checks
from .._checks import printable, show
from .._files import writing
from .._notation import table_files
from .._notation.tables import count, format_table
from . import _tables
from ._reports import Report, SolverReport
from ._tables import Row

FORMATS = ("csv", "md", "tex")
NOT_IN_PRINT = ("moves", "plies")  # A page is narrow, and "wrong" counts those too.
PRINTED_HEADINGS = {"correct": "solved"}


class Comparison:
    """A table of solvers' reports, and one of players', with the conditions of each.

    Mean times and nodes are over the cases that every solver got right. `suite` names the suite.

    >>> cases = generate(Board(), 6, seed=1)
    >>> solvers = [baselines.minimax, baselines.alphabeta]
    >>> comparison = Comparison(grade_solver(solver, cases) for solver in solvers)
    >>> [(row["solver"], row["correct"]) for row in comparison.to_dict()["solvers"]]
    [('minimax', 6), ('alphabeta', 6)]
    """

    def __init__(self, reports: Iterable[SolverReport | Report], *, suite: str = "suite") -> None:
        self.reports, self.suite = tuple(reports), str(suite)
        for report in self.reports:
            if not isinstance(report, (SolverReport, Report)):
                raise TypeError(f"expected a SolverReport or a Report, not {show(report)}")
        if not self.reports:
            raise ValueError("there is no report to compare")
        names = [report.name for report in self.reports]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two reports are named {show(twice[0])}: grade each with a name=")
        self._solvers = [report for report in self.reports if isinstance(report, SolverReport)]
        self._players = [report for report in self.reports if isinstance(report, Report)]
        self._solver_rows = _tables.solver_rows(self._solvers)
        self._player_rows = _tables.player_rows(self._players)

    def __str__(self) -> str:
        parts = []
        if self._solvers:
            table = format_table(_tables.cells(self._solver_rows), left={0})
            notes = [f"{each.name}: {note}" for each in self._solvers for note in each.notes()]
            parts.append("\n".join([table, *map(printable, notes)]))
        if self._players:
            parts.append(format_table(_tables.cells(self._player_rows), left={0}))
        return "\n\n".join([*parts, "\n".join(self._footnotes())])

    def to_dict(self) -> dict[str, Any]:
        """Return the tables' rows, with their figures as numbers, in plain JSON types."""
        return {
            "suite": self.suite,
            "solvers": [dict(row) for row in self._solver_rows],
            "players": [dict(row) for row in self._player_rows],
            "reports": [
                {
                    "name": report.name,
                    "checksum": report.checksum,
                    "conditions": report.conditions and report.conditions.to_dict(),
                }
                for report in self.reports
            ],
        }

    def to_text(self, format: str) -> str:
        """Return the tables as "csv", "md" or "tex". Each shows any name as the text that it is."""
        if format not in FORMATS:
            raise ValueError(f'format must be "csv", "md" or "tex", not {show(format)}')
        if format == "csv":
            return self._to_csv()
        tables = [_for_print(rows) for rows in (self._solver_rows, self._player_rows) if rows]
        if format == "tex":
            notes = [f"% {table_files.escape_latex(note)}\n" for note in self._footnotes()]
            return "".join(notes) + "\n".join(table_files.to_latex(*table) for table in tables)
        parts = [
            table_files.to_markdown(headings, [row for group in groups for row in group], left)
            for headings, groups, left in tables
        ]
        notes = [f"{table_files.escape_markdown(note)}\n" for note in self._footnotes()]
        return "\n".join([*parts, *notes])

    def write(self, path: checks.Path) -> None:
        """Write the tables in the format that the suffix names: .csv, .md or .tex."""
        writing.write_whole(path, self.to_text(self.format_of(path)).encode())

    @staticmethod
    def format_of(path: checks.Path) -> str:
        """Return the format that a file's suffix names, or raise `ValueError`."""
        suffix = os.path.splitext(checks.path(path))[1][1:].lower()
        if suffix not in FORMATS:
            raise ValueError(f"a table's name must end in .csv, .md or .tex, unlike {show(path)}")
        return suffix

    def _footnotes(self) -> list[str]:
        """Say which cases were asked, and under what conditions; by name, if those differ."""
        ran = [report for report in self.reports if report.answers] or self.reports
        suites: dict[str, list[str]] = {}
        conditions: dict[str, list[str]] = {}
        for report in ran:
            cases = f"{count(report.total, 'case')} of {self.suite}, SHA-256 {report.checksum}"
            suites.setdefault(cases, []).append(report.name)
            conditions.setdefault(str(report.conditions or "unknown"), []).append(report.name)
        return [
            printable(f"{title}{'' if len(facts) == 1 else ' for ' + ', '.join(names)}: {fact}")
            for title, facts in [("Asked", suites), ("Conditions", conditions)]
            for fact, names in facts.items()
        ]

    def _to_csv(self) -> str:
        """Each row has its report's conditions, so that the rows of several files can be joined."""
        facts = {report.name: self._facts(report) for report in self.reports}
        rows = [row | facts[row["solver"]] for row in self._solver_rows]
        rows += [row | facts[row["player"]] for row in self._player_rows]
        columns = list(dict.fromkeys(column for row in rows for column in row))
        return table_files.to_csv([columns, *([row.get(each) for each in columns] for row in rows)])

    def _facts(self, report: SolverReport | Report) -> Row:
        conditions = report.conditions.to_dict() if report.conditions else {}
        options = {f"option_{name}": value for name, value in conditions.pop("options", {}).items()}
        return {"suite": self.suite, "checksum": report.checksum, **conditions, **options}


def _for_print(rows: list[Row]) -> tuple[list[str], list[list[list[str]]], int]:
    """Return the headings, the rows of each part together, and how many columns hold text."""
    is_solvers = "solver" in rows[0]
    headings, *lines = _tables.cells(rows, NOT_IN_PRINT + ("share",) * is_solvers)
    headings = [PRINTED_HEADINGS.get(heading, heading) for heading in headings]
    if headings[1] == "cases":
        return headings, [lines], 1
    groups: dict[str, list[list[str]]] = {}
    for name, group, *figures in lines:
        groups.setdefault(group, []).append([group, name, *figures])
    blocks = list(groups.values())
    if len(blocks) == len(lines):  # With one report, a rule after each row would group nothing.
        blocks = [[line for block in blocks for line in block]]
    return [headings[1], headings[0], *headings[2:]], blocks, 2
