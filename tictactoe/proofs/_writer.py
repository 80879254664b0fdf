"""Puts a certificate together from the jobs' steps and the top of the tree."""

from __future__ import annotations

import gzip
import os
import pickle
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

from .._search.derivations import LOGGED, Derivation, Move, Step
from .._search.jobs import PASS, JobResult, compressed
from ..board import Board
from .checker import FIRST_LINES

# Repeated steps are merged within runs of about RUN_STEPS, so that neither the writer nor the
# checker holds them all at once. A run ends with a `keep` of the lemmas that are still wanted.
RUN_STEPS = 900_000
RUN_LEMMAS = 50_000
# The steps of this few jobs are copied as they are. So are those of a draw, whose jobs have little
# in common, and whose steps may be far too many to take one by one.
MAX_UNMERGED_JOBS = 2
STEP_FILE_MEMORY = 1 << 20  # Beyond this many bytes it moves to the disk.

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

_WAY_BACK = re.compile(rb"(?<= )(\d+)")  # A step names a lemma by how far back it is.


class StepFile:
    """The trees' own steps, in a temporary file, since their number grows as long as a search."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(STEP_FILE_MEMORY)  # noqa: SIM115

    def add(self, step: Step) -> Derivation:
        offset = self._file.seek(0, os.SEEK_END)
        pickle.dump(step, self._file)
        return Derivation(LOGGED, offset)

    def step(self, derivation: Derivation) -> Step:
        self._file.seek(derivation.place)
        step: Step = pickle.load(self._file)
        return step

    def close(self) -> None:
        self._file.close()


def size_if_of_other_position(path: str, board: Board) -> int:
    """Return the size of the file if it is a certificate of another position, or else 0."""
    claim = _text(_claim_lines(board))
    try:
        with gzip.open(path) as file:
            first, rest = file.readline(len(FIRST_LINES[-1]) + 1), file.read(len(claim))
    except (OSError, EOFError, zlib.error):
        return 0
    is_certificate = first.decode("latin-1").rstrip() in FIRST_LINES
    return os.path.getsize(path) if is_certificate and rest != claim else 0


def _claim_lines(board: Board) -> list[str]:
    grid = board.to_string().split()[0].rstrip("/")
    return [f"board {grid}", f"k {board.k}", f"turn {board.turn}"]


def _text(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


class Writer:
    """It counts the lemmas as the checker will, so that it knows how far back each one is."""

    def __init__(self, file: BinaryIO, board: Board, steps: StepFile, max_steps: int) -> None:
        self._file, self._board, self._steps = file, board, steps
        self._steps_per_run = min(max_steps, RUN_STEPS)
        self._count = 0
        self._places: dict[Derivation, int] = {}  # In the checker's list.
        self._run_start = 0
        self._run_steps: dict[bytes, int] = {}  # By text, with lemmas named by their places.
        self._run_lemmas: list[Derivation] = []
        self._run_lines: list[bytes] = []

    def write(
        self, value: int, conclusions: Sequence[Derivation], result_of: Callable[[int], JobResult]
    ) -> None:
        """Write the claim, the jobs' steps, the trees' steps and the conclusion."""
        from_jobs: dict[int, list[Derivation]] = {}
        from_trees = []
        for derivation in self._parts_first(conclusions):
            if derivation.mirrors or derivation.job == LOGGED:
                from_trees.append(derivation)
            else:
                from_jobs.setdefault(derivation.job, []).append(derivation)
        self._put(_text([FIRST_LINES[-1], *_claim_lines(self._board), f"value {value}"]))
        for number, lemmas in sorted(from_jobs.items()):
            result = result_of(number)
            if value == 0 or len(from_jobs) <= MAX_UNMERGED_JOBS:
                self._copy(result.steps, len(result.lemmas), lemmas)
            else:
                self._merge(gzip.decompress(result.steps), lemmas)
        self._end_run()
        lines = [self._derive(derivation) for derivation in from_trees]
        self._put(_text([*lines, " ".join(["conclude", *map(self._way_back, conclusions)])]))

    def _parts_of(self, derivation: Derivation) -> list[Derivation]:
        if derivation.mirrors:
            return [derivation._replace(mirrors=derivation.mirrors[:-1])]
        if derivation.job != LOGGED:
            return []
        step = self._steps.step(derivation)
        if isinstance(step, Move):
            return [step.after]
        return [step.usual, *(answer for answer, _ in step.answers)]

    def _parts_first(self, conclusions: Sequence[Derivation]) -> Iterator[Derivation]:
        """Yield all that the conclusions rest on, each once and after its own parts."""
        seen: set[Derivation] = set()
        stack = [(derivation, False) for derivation in conclusions]
        while stack:
            derivation, are_parts_done = stack.pop()
            if are_parts_done:
                yield derivation
            elif derivation not in seen:
                seen.add(derivation)
                stack.append((derivation, True))
                stack += [(part, False) for part in self._parts_of(derivation)]

    def _put(self, text: bytes) -> None:
        """Pieces of gzip that follow each other are one gzip file."""
        self._file.write(compressed(text))

    def _way_back(self, derivation: Derivation) -> str:
        return str(self._count - self._places[derivation])

    def _copy(self, steps: bytes, count: int, lemmas: list[Derivation]) -> None:
        self._file.write(steps)
        for lemma in lemmas:
            self._places[lemma] = self._count + lemma.place
        self._count = self._run_start = self._count + count

    def _merge(self, text: bytes, lemmas: list[Derivation]) -> None:
        """Add the steps that the lemmas need, unless the run has them already."""
        steps, left = _parse(text)
        is_needed = bytearray(len(steps))
        for lemma in lemmas:
            is_needed[left[lemma.place]] = True
        for index in reversed(range(len(steps))):
            for part in steps[index][1] if is_needed[index] else ():
                is_needed[part] = True
        is_crowded = len(self._run_steps) + sum(is_needed) > self._steps_per_run
        if is_crowded or len(self._run_lemmas) >= RUN_LEMMAS:
            self._end_run()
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

    def _end_run(self) -> None:
        if self._run_lemmas:
            ways_back = " ".join(map(self._way_back, self._run_lemmas))
            self._run_lines.append(f"keep {self._count - self._run_start} {ways_back}\n".encode())
            self._put(b"".join(self._run_lines))
            for place, lemma in enumerate(self._run_lemmas, self._run_start):
                self._places[lemma] = place
            self._count = self._run_start = self._run_start + len(self._run_lemmas)
            self._run_steps, self._run_lemmas, self._run_lines = {}, [], []

    def _derive(self, derivation: Derivation) -> str:
        """Return the line for a mirror image, or for one of the trees' steps."""
        name = self._board.name
        if derivation.mirrors:
            (original,) = self._parts_of(derivation)
            words = ["mirror", self._way_back(original), FLIPS[derivation.mirrors[-1]]]
        elif isinstance(step := self._steps.step(derivation), Move):
            words = ["move", self._way_back(step.after)]
            if step.cell != PASS:
                words.append(name(step.cell))
        else:
            words = ["replies", self._way_back(step.usual)]
            for answer, cells in step.answers:
                words += ["|", self._way_back(answer), *map(name, cells)]
        self._places[derivation] = self._count
        self._count += 1
        return " ".join(words)


def _parse(text: bytes) -> tuple[list[tuple[bytes, list[int]]], list[int]]:
    """Return the steps, and the indexes of those whose lemmas are left at the end.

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
