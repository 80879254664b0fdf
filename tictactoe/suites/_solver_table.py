"""Solvers' reports as text."""

from __future__ import annotations

import collections
from collections.abc import Iterator

from ._reports import SolverReport

HEADINGS = ["level", "cases", "correct", "wrong", "failed", "share", "moves", "plies"]
HEADINGS += ["time", "nodes"]
NEVER_RAN = "never ran"


def rows(report: SolverReport) -> list[list[str]]:
    """A row for each difficulty, and if there are several, one for all."""
    if report.never_ran:
        return [[NEVER_RAN if heading == "share" else "-" for heading in HEADINGS]]
    parts = dict(report.by_difficulty)
    if len(parts) > 1:
        parts["all"] = report
    return [[name, *_cells(part)] for name, part in parts.items()]


def right_and_given(report: SolverReport, field: str) -> tuple[int, int]:
    """Of the answers whose "value", "move" or "plies" could be judged, how many had it right."""
    judged = [
        answer
        for answer in report.answers
        if getattr(answer, field) is not None
        and (field != "plies" or answer.value == answer.case.value != 0)
    ]
    return sum(field not in answer.wrong for answer in judged), len(judged)


def _cells(report: SolverReport) -> list[str]:
    total, correct = report.total, report.correct
    counts = (total, correct, len(report.mistakes), len(report.failures))
    ratios = (right_and_given(report, field) for field in ("move", "plies"))
    seconds, nodes = report.seconds_per_case, report.nodes_per_case
    return [
        *(f"{number:,}" for number in counts),
        f"{1000 * correct // total / 10:.1f}%",  # Rounded down, so that 100.0% means all.
        *(f"{right:,}/{given:,}" if given else "-" for right, given in ratios),
        "-" if seconds is None else _duration(seconds),
        "-" if nodes is None else f"{nodes:,.0f}",
    ]


def _duration(seconds: float) -> str:
    if seconds < 0.0009995:
        return f"{seconds * 1e6:.3g} us"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def failures_in_short(report: SolverReport) -> Iterator[str]:
    """A line for each kind of failure, with its first cause."""
    counts = collections.Counter(answer.failure for answer in report.failures)
    for failure, count in counts.items():
        fault = next(answer.fault for answer in report.failures if answer.failure == failure)
        yield f"{count:,} {failure}" + f" ({'first: ' * (count > 1)}{fault})" * (fault != failure)


def why_it_never_ran(report: SolverReport) -> str | None:
    if not report.never_ran:
        return None
    return report.answers[0].fault if report.answers else "it was asked nothing"


def describe(report: SolverReport) -> str:
    if report.never_ran:
        text = f"The solver {NEVER_RAN}: {why_it_never_ran(report)}"
    else:
        table = [list(HEADINGS), *rows(report)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in table]
        text = "\n".join([*lines, *failures_in_short(report)])
    text = "\n\n".join([text, *map(str, report.mistakes)])
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
