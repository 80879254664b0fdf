"""Writes tables as CSV, Markdown and LaTeX. Whatever a cell holds is shown as that text."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from .._checks import printable

Cells = Sequence[str]

LATEX_SPECIALS = {
    **{letter: f"\\{letter}" for letter in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    # After the end of a row, LaTeX would take the first two for its arguments.
    **{letter: f"{{{letter}}}" for letter in "[*`"},
    **{"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ø": r"\o{}", "Ø": r"\O{}"},
    **{"ł": r"\l{}", "Ł": r"\L{}", "×": r"$\times$", "–": "--", "—": "---"},
}
# By combining character, the accents that every font of LaTeX has.
LATEX_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
GREEK = "αβγδεζηθικλμνξπρστυφχψω"


def to_csv(rows: Iterable[Sequence[Any]]) -> str:
    """`None` is an empty cell. A text that a spreadsheet would run as a formula gets a ' first."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _inert(cell: Any) -> Any:
    return re.sub(r"^(?= *[-+=@])", "'", printable(cell)) if isinstance(cell, str) else cell


def to_markdown(headings: Cells, rows: Iterable[Cells], left: int) -> str:
    """The first `left` columns align left, and the others right."""
    lines = [" | ".join(map(escape_markdown, row)) for row in [headings, *rows]]
    lines.insert(1, " | ".join(["---"] * left + ["---:"] * (len(headings) - left)))
    return "".join(f"| {line} |\n" for line in lines)


def escape_markdown(text: str) -> str:
    """For a table's cell, or within a line. GitHub would also make links of ":", "@" and "www."."""
    return re.sub(r"([\\`*_\[\]<>|&~$#@]|:(?=\S)|(?<=www)\.)", r"\\\1", printable(text))


def to_latex(headings: Cells, groups: Iterable[Iterable[Cells]], left: int) -> str:
    """A `tabular` that needs no package, with a rule round each group of rows.

    It is set small, so that ten columns fit the page of a plain article.
    """
    lines = [r"{\footnotesize\setlength{\tabcolsep}{3pt}"]
    lines += [rf"\begin{{tabular}}{{{'l' * left}{'r' * (len(headings) - left)}}}", r"\hline"]
    for group in [[headings], *groups]:
        lines += [" & ".join(map(escape_latex, row)) + r" \\" for row in group]
        lines.append(r"\hline")
    return "\n".join([*lines, r"\end{tabular}}", ""])


def escape_latex(text: str) -> str:
    """Return ASCII. A letter that LaTeX's own fonts lack is shown as its code point."""
    letters = unicodedata.normalize("NFC", printable(text))
    # The fonts would join -- into a dash, and '' into a quotation mark.
    pieces = re.split(r"(?<=-)(?=-)|(?<=')(?=')", letters)
    return "{}".join("".join(map(_latex_letter, piece)) for piece in pieces)


def _latex_letter(letter: str) -> str:
    if letter in LATEX_SPECIALS or letter.isascii():
        return LATEX_SPECIALS.get(letter, letter)
    if letter in GREEK:
        name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        return f"$\\{name}$"
    parts = unicodedata.normalize("NFD", letter)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in LATEX_ACCENTS:
        return f"\\{LATEX_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[U+{ord(letter):04X}]}}"
