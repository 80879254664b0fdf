"""The rows of a table of reports: first as numbers, and then as cells for people to read."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .._checks import printable
from .._notation.tables import duration

if TYPE_CHECKING:
    from ._answers import SolverAnswer
    from ._reports import Report, SolverReport

Row = dict[str, Any]  # By column. `None` stands for no figure.

TOTAL = "all"  # The group of all the cases.


def solver_rows(reports: Sequence[SolverReport]) -> list[Row]:
    """A row for each solver and each part, or else level.

    Means are over the `common` cases, which every solver that ran got right. Over its own cases,
    a weak solver would look fast.
    """
    column = "part" if any(report._has_parts for report in reports) else "level"
    solved = [
        {answer.board.to_string() for answer in report.answers if answer.is_correct}
        for report in reports
        if not report.never_ran
    ]
    common = set.intersection(*solved) if solved else set()
    rows = []
    for report in reports:
        if report.never_ran:
            figures = dict.fromkeys(_solver_figures(replace(report, answers=()), common))
            rows.append({"solver": report.name, column: None, **figures})
            continue
        groups = report.by_part if column == "part" else report.by_difficulty
        for name, group in _with_total(report, groups):
            rows.append({"solver": report.name, column: name, **_solver_figures(group, common)})
    return rows


def _solver_figures(report: SolverReport, common: Container[str]) -> Row:
    answers = report.answers
    shared = [each for each in answers if each.is_correct and each.board.to_string() in common]
    means = replace(report, answers=tuple(shared))
    moves = [answer for answer in answers if answer.move_value is not None]
    plies = [answer for answer in answers if answer._has_judged_plies]
    return {
        "cases": report.total,
        "correct": report.correct,
        "par2": report.par2,
        "wrong": len(report.mistakes),
        "failed": len(report.failures),
        "share": report.share,
        "moves": len(moves),
        "right_moves": _right(moves, "move"),
        "plies": len(plies),
        "right_plies": _right(plies, "plies"),
        "common": len(shared),
        "seconds": means.seconds_per_case,
        "nodes": means.nodes_per_case,
    }


def _right(answers: list[SolverAnswer], field: str) -> int:
    return sum(field not in answer.wrong for answer in answers)


def player_rows(reports: Sequence[Report]) -> list[Row]:
    """A row for each player, and for each part if there are any."""
    has_parts = any(report._has_parts for report in reports)
    return [
        {
            "player": report.name,
            **({"part": name} if has_parts else {}),
            "cases": group.total,
            "optimal": group.optimal,
            "mistakes": len(group.mistakes),
            "unjudged": len(group.unjudged),
            "share": group.share,
            "chance": group.chance,
            "is_chance_exact": group.is_chance_exact,
            "seconds": group.seconds_per_move,
        }
        for report in reports
        for name, group in _with_total(report, report.by_part)
    ]


def _with_total(report: Any, groups: Mapping[str, Any]) -> list[tuple[str, Any]]:
    return [*groups.items()] if len(groups) == 1 else [*groups.items(), (TOTAL, report)]


def cells(rows: Sequence[Row], without: Container[str] = ()) -> list[list[str]]:
    """Return the headings and the rows, less the columns that would say nothing."""
    is_idle = {
        "par2": all(row.get("par2") is None for row in rows),
        "common": all(row.get("common") == row.get("correct") for row in rows),
        "unjudged": not any(row.get("unjudged") for row in rows),
    }
    columns = [
        column
        for column in rows[0]
        if column in FORMATS and column not in without and not is_idle.get(column)
    ]
    headings = {"par2": "PAR-2", "seconds": "time" if "solver" in rows[0] else "a move"}
    table = [[headings.get(column, column) for column in columns]]
    for row in rows:
        table.append([_cell(row, column) for column in columns])
        if row["cases"] is None:
            table[-1][columns.index("correct")] = "never ran"
    return table


def _cell(row: Row, column: str) -> str:
    value = row[column]
    if value in (None, "") or (column in ("moves", "plies") and not value):
        return "-"
    text = FORMATS[column](value)
    if column in ("moves", "plies"):
        return f"{row[f'right_{column}']:,}/{text}"
    return f">={text}" if column == "chance" and not row["is_chance_exact"] else text


def _percentage(share: float) -> str:
    """Rounded down, so that 100.0% means all."""
    return f"{int(1000 * share + 1e-9) / 10:.1f}%"


COUNTS = "cases correct wrong failed moves plies common nodes optimal mistakes unjudged"
FORMATS: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(["solver", "player", "part", "level"], printable),
    **dict.fromkeys(COUNTS.split(), "{:,.0f}".format),
    **dict.fromkeys(["par2", "seconds"], duration),
    **dict.fromkeys(["share", "chance"], _percentage),
}
