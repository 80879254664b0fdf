"""Draws cases solved against time or nodes, as solver competitions do."""

from __future__ import annotations

import io
import itertools
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
LONGEST_LABEL = 48
LINE_STYLES = ("-", "--", "-.", ":")


class Axis(NamedTuple):
    label: str
    unit: str
    least: float  # A logarithmic axis has no place for 0.


TIME = Axis("time allowed for a case", "s", 1e-7)
NODES = Axis("nodes allowed for a case", "", 1)

# By name, the cost of each correct answer; or else why there is no curve, such as "never ran".
Costs = Mapping[str, Sequence[float] | str]


def check_can_plot(path: str) -> None:
    """Raise now what `plot` would raise after hours of grading."""
    if _format_of(path) not in FORMATS:
        raise ValueError(f"a plot's name must end in .png, .svg or .pdf, unlike {path!r}")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise ImportError('a plot needs matplotlib: pip install "tictactoe-mnk[plot]"') from None


def plot(costs: Costs, total: int, title: str, path: str, axis: Axis) -> bytes:
    """Return the picture in the format that the suffix of `path` names."""
    picture = io.BytesIO()
    draw(costs, total, title, axis).savefig(picture, format=_format_of(path), dpi=150)
    return picture.getvalue()


def draw(costs: Costs, total: int, title: str, axis: Axis = TIME) -> Figure:
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter, MaxNLocator

    curves = {
        name: [] if isinstance(each, str) else sorted(max(cost, axis.least) for cost in each)
        for name, each in costs.items()
    }
    every_cost = list(itertools.chain(*curves.values())) or [1.0]
    left, right = min(every_cost) / 2, max(every_cost) * 2
    figure = Figure(figsize=(7.5, 4.4 + 0.22 * len(costs)), layout="constrained")
    axes = figure.subplots()
    axes.axhline(total, color="0.6", linewidth=0.8, linestyle=":")
    lines, labels = [], []
    for name, style in zip(
        sorted(curves, key=lambda name: (-len(curves[name]), sum(curves[name]))),
        itertools.cycle(LINE_STYLES),
    ):
        solved = len(curves[name])
        lines += axes.step(
            [left, *curves[name], right],
            [*range(solved + 1), solved],
            where="post",
            linestyle="none" if isinstance(costs[name], str) else style,
        )
        outcome = costs[name] if isinstance(costs[name], str) else f"{solved:,} of {total:,}"
        labels.append(f"{_shortened(name)}: {outcome}")
    axes.set(xscale="log", xlim=(left, right), ylim=(0, max(total, 1) * 1.04))
    axes.set(xlabel=axis.label, ylabel="cases solved")
    axes.xaxis.set_major_formatter(EngFormatter(unit=axis.unit))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    legend = figure.legend(lines, ["-"] * len(lines), loc="outside lower center", frameon=False)
    # Names are the user's text: "_" at the start must not hide one, nor "$" make it a formula.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    for text in [axes.set_title(_shortened(title)), *legend.get_texts()]:
        text.set_parse_math(False)
    return figure


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"...{name[3 - LONGEST_LABEL :]}"


def _format_of(path: str) -> str:
    return os.path.splitext(path)[1][1:].lower()
