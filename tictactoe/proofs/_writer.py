"""Puts a certificate together from the jobs' steps and the top of the tree."""

from __future__ import annotations

import gzip
import re
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

from .._search.derivations import Derivation, Imported, Mirror, Move, Replies
from .._search.jobs import PASS, JobResult
from ..board import Board
from ._journal import ProofJournal

FIRST_LINE = "tictactoe certificate 1"
COMPRESSION = 6
# Steps are merged in runs of about so many, so that neither this nor the checker needs them all at
# once. A run ends in one line that names the lemmas which are still wanted.
RUN_STEPS = 900_000
RUN_LEMMAS = 50_000
MOST_UNMERGED_REPORTS = 2  # So few share no steps worth looking for.

# By place in `Board.symmetry_maps`.
FLIPS = [
    "",
    "rows columns",
    "columns",
    "rows",
    "diagonal columns",
    "diagonal rows",
    "diagonal",
    "diagonal rows columns",
]

_WAY_BACK = re.compile(rb"(?<= )(\d+)")


def write(
    file: BinaryIO,
    board: Board,
    value: int,
    conclusions: Sequence[Derivation],
    journal: ProofJournal,
    most_steps: int,
    poll: Callable[[], object],
) -> None:
    """It holds about `most_steps` at a time. `poll` is called often, and may raise."""
    order = list(_parts_first(conclusions))
    wanted: dict[int, list[Imported]] = {}
    for derivation in order:
        if isinstance(derivation, Imported):
            wanted.setdefault(derivation.report, []).append(derivation)
    writer = _Writer(file, min(most_steps, RUN_STEPS))
    grid = board.to_string().split()[0].rstrip("/")
    writer.put(
        [FIRST_LINE, f"board {grid}", f"k {board.k}", f"turn {board.turn}", f"value {value}"]
    )

    def add_steps(number: int, report: JobResult) -> None:
        if number in wanted:
            poll()
            if len(wanted) <= MOST_UNMERGED_REPORTS:
                writer.copy(report.steps, len(report.lemmas), wanted[number])
            else:
                writer.merge(gzip.decompress(report.steps), wanted[number])

    journal.each_report(add_steps)
    writer.end_run()
    lines = [writer.derive(each, board) for each in order if not isinstance(each, Imported)]
    writer.put([*lines, "conclude " + " ".join(map(writer.way_back, conclusions))])


def _parts_of(derivation: Derivation) -> list[Derivation]:
    if isinstance(derivation, Replies):
        return [derivation.usual, *(answer for answer, _ in derivation.answers)]
    if isinstance(derivation, Move):
        return [derivation.after]
    return [derivation.original] if isinstance(derivation, Mirror) else []


def _parts_first(conclusions: Sequence[Derivation]) -> Iterator[Derivation]:
    """All that the conclusions rest on, each once and after its parts."""
    seen: set[Derivation] = set()
    stack = [(derivation, False) for derivation in conclusions]
    while stack:
        derivation, has_parts = stack.pop()
        if has_parts:
            yield derivation
        elif derivation not in seen:
            seen.add(derivation)
            stack += [(derivation, True), *((part, False) for part in _parts_of(derivation))]


class _Writer:
    """Keeps count of the lemmas as the checker will, so that it knows the way back to each."""

    def __init__(self, file: BinaryIO, steps_per_run: int) -> None:
        self._file, self._steps_per_run = file, steps_per_run
        self._count = 0
        self._places: dict[Derivation, int] = {}  # In the checker's list.
        self._run_start = 0
        self._run_steps: dict[bytes, int] = {}  # By their text, with places for ways back.
        self._run_lemmas: list[Imported] = []
        self._run_lines: list[bytes] = []

    def put(self, lines: list[str]) -> None:
        self._put("".join(f"{line}\n" for line in lines).encode())

    def _put(self, text: bytes) -> None:
        """Pieces of gzip that follow each other are one gzip file."""
        self._file.write(gzip.compress(text, COMPRESSION, mtime=0))

    def way_back(self, derivation: Derivation) -> str:
        return str(self._count - self._places[derivation])

    def copy(self, steps: bytes, count: int, lemmas: list[Imported]) -> None:
        self._file.write(steps)
        for lemma in lemmas:
            self._places[lemma] = self._count + lemma.place
        self._count = self._run_start = self._count + count

    def merge(self, text: bytes, lemmas: list[Imported]) -> None:
        """Add the steps that the lemmas need, but for those that the run has already."""
        steps, left = _parse(text)
        is_needed = bytearray(len(steps))
        for lemma in lemmas:
            is_needed[left[lemma.place]] = True
        for index in reversed(range(len(steps))):
            for part in steps[index][1] if is_needed[index] else ():
                is_needed[part] = True
        is_crowded = len(self._run_steps) + sum(is_needed) > self._steps_per_run
        if is_crowded or len(self._run_lemmas) >= RUN_LEMMAS:
            self.end_run()
        places = [0] * len(steps)
        for index, (pattern, parts) in enumerate(steps):
            if is_needed[index]:
                places[index] = self._add(pattern, tuple([places[part] for part in parts]))
        for lemma in lemmas:
            self._places[lemma] = places[left[lemma.place]]
        self._run_lemmas += lemmas

    def _add(self, pattern: bytes, parts: tuple[int, ...]) -> int:
        place = self._run_steps.setdefault(pattern % parts, self._count)
        if place == self._count:
            self._run_lines.append(pattern % tuple([place - part for part in parts]))
            self._count += 1
        return place

    def end_run(self) -> None:
        if self._run_lemmas:
            ways_back = " ".join(map(self.way_back, self._run_lemmas))
            self._run_lines.append(f"keep {self._count - self._run_start} {ways_back}\n".encode())
            self._put(b"".join(self._run_lines))
            for place, lemma in enumerate(self._run_lemmas, self._run_start):
                self._places[lemma] = place
            self._count = self._run_start = self._run_start + len(self._run_lemmas)
            self._run_steps, self._run_lemmas, self._run_lines = {}, [], []

    def derive(self, derivation: Move | Replies | Mirror, board: Board) -> str:
        if isinstance(derivation, Move):
            words = ["move", self.way_back(derivation.after)]
            words += [] if derivation.cell == PASS else [board.name(derivation.cell)]
        elif isinstance(derivation, Mirror):
            words = ["mirror", self.way_back(derivation.original), FLIPS[derivation.symmetry]]
        else:
            words = ["replies", self.way_back(derivation.usual)]
            for answer, cells in derivation.answers:
                words += ["|", self.way_back(answer), *map(board.name, cells)]
        self._places[derivation] = self._count
        self._count += 1
        return " ".join(words)


def _parse(text: bytes) -> tuple[list[tuple[bytes, list[int]]], list[int]]:
    """The steps, and the indexes of those whose lemmas are left at the end.

    A step is its line with `%d` for each lemma that it names, and the indexes of those.
    """
    steps: list[tuple[bytes, list[int]]] = []
    left: list[int] = []
    for line in text.splitlines(keepends=True):
        pieces = _WAY_BACK.split(line)
        if line.startswith(b"keep"):
            left[-int(pieces[1]) :] = [left[-int(back)] for back in pieces[3::2]]
        else:
            steps.append((b"%d".join(pieces[::2]), [left[-int(back)] for back in pieces[1::2]]))
            left.append(len(steps) - 1)
    return steps, left
