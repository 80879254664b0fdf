"""Draws cases solved against time, as solver competitions do."""

from __future__ import annotations

import io
import itertools
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
SHORTEST_SECONDS = 1e-7  # A logarithmic axis has no place for 0.
LONGEST_LABEL = 48
LINE_STYLES = ("-", "--", "-.", ":")


def check_can_plot(path: str) -> None:
    """Raise now what `plot` would raise after hours of grading."""
    if _format_of(path) not in FORMATS:
        raise ValueError(f"a plot's name must end in .png, .svg or .pdf, unlike {path!r}")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise ImportError('a plot needs matplotlib: pip install "tictactoe-mnk[plot]"') from None


def plot(times: Mapping[str, Sequence[float] | None], total: int, title: str, path: str) -> bytes:
    """Return the picture in the format that the suffix of `path` names."""
    picture = io.BytesIO()
    draw(times, total, title).savefig(picture, format=_format_of(path), dpi=150)
    return picture.getvalue()


def draw(times: Mapping[str, Sequence[float] | None], total: int, title: str) -> Figure:
    """`times` has, by name, the seconds of each correct answer, or `None` if it never ran."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter, MaxNLocator

    curves = {
        name: sorted(max(each, SHORTEST_SECONDS) for each in seconds or ())
        for name, seconds in times.items()
    }
    every_time = list(itertools.chain(*curves.values())) or [1.0]
    left, right = min(every_time) / 2, max(every_time) * 2
    figure = Figure(figsize=(7.5, 4.4 + 0.22 * len(times)), layout="constrained")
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
            linestyle="none" if times[name] is None else style,
        )
        outcome = "never ran" if times[name] is None else f"{solved:,} of {total:,}"
        labels.append(f"{_shortened(name)}: {outcome}")
    axes.set(xscale="log", xlim=(left, right), ylim=(0, max(total, 1) * 1.04))
    axes.set(xlabel="time allowed for a case", ylabel="cases solved")
    axes.xaxis.set_major_formatter(EngFormatter(unit="s"))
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
