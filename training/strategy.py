"""Reads X's winning strategy out of a certificate that the checker has accepted."""

from __future__ import annotations

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tictactoe import Board
from tictactoe.engine._book import Symmetries
from tictactoe.proofs.checker import FIRST_LINES


class Replies(NamedTuple):
    """Most are never looked at again, so their cells are left as the certificate's text."""

    lemmas: tuple[Lemma, ...]  # The usual answer, and then the others.
    text: str

    def cells(self, board: Board) -> list[list[int]]:
        """The replies that each lemma lists."""
        return [list(map(board.cell, group.split()[1:])) for group in self.text.split(" | ")]


class Move:
    """Lemmas that share a move share this object, so it is compared by identity."""

    __slots__ = ("after", "cell")

    def __init__(self, cell: int, after: Lemma) -> None:
        self.cell, self.after = cell, after


class Lemma(NamedTuple):
    """`weight` counts X's moves in the lemma's tree. A light one has forgotten its `step`."""

    weight: int
    step: Move | Replies | None = None
    symmetry: int = 0  # It takes the step's cells to the lemma's.


def read(path: Path, board: Board, lightest: int) -> Lemma:
    """The lemma that wins on the board, without the steps of those that weigh less than `lightest`.

    The file is streamed, and each step that is kept takes about 200 bytes.
    """
    reader = _Reader(board, lightest)
    with gzip.open(path, "rt", encoding="ascii") as file:
        grid = board.to_string().split()[0]
        claim = [f"board {grid}", f"k {board.k}", "turn X", "value 1"]
        is_certificate = file.readline().rstrip() in FIRST_LINES
        if not is_certificate or [file.readline().rstrip() for _ in claim] != claim:
            raise ValueError(f"{path} does not claim that X wins {board!r}")
        return reader.conclusion(file)


class _Reader:
    def __init__(self, board: Board, lightest: int) -> None:
        self._board, self._lightest = board, lightest
        self._symmetries = Symmetries(board)
        self._cells = {board.name(cell): cell for cell in range(board.rows * board.cols)}
        self._light = [Lemma(weight) for weight in range(lightest)]
        self._lemmas: list[Lemma] = []

    def conclusion(self, lines: Iterator[str]) -> Lemma:
        lemmas = self._lemmas
        for line in lines:
            rule, _, rest = line.rstrip().partition(" ")
            if rule == "conclude":
                return lemmas[-int(rest)]
            if rule == "keep":
                count, *kept = map(int, rest.split())
                lemmas[-count:] = [lemmas[-back] for back in kept]
            else:
                lemmas.append(self._derive(rule, rest))
        raise ValueError("the certificate has no conclusion")

    def _derive(self, rule: str, rest: str) -> Lemma:
        if rule in ("line", "pairs", "join"):  # The last two are no part of a win.
            return self._light[0]
        if rule == "replies":
            return self._replies(rest)
        back, *words = rest.split()
        lemma = self._lemmas[-int(back)]
        if rule == "move":
            return self._move(lemma, words)
        if rule == "mirror" and lemma.step is not None:
            return self._mirrored(lemma, self._symmetry_of(words))
        return lemma

    def _replies(self, text: str) -> Lemma:
        parts = [self._lemmas[-int(group.partition(" ")[0])] for group in text.split(" | ")]
        weight = sum([part.weight for part in parts])
        if weight < self._lightest:
            return self._light[weight]
        return Lemma(weight, Replies(tuple(parts), text))

    def _move(self, after: Lemma, names: list[str]) -> Lemma:
        if not names:
            # X cannot pass. But O could pass in turn, so the usual answer wins here already.
            if isinstance(after.step, Replies):
                return self._mirrored(after.step.lemmas[0], after.symmetry)
            return after
        if after.weight + 1 < self._lightest:
            return self._light[after.weight + 1]
        return Lemma(after.weight + 1, Move(self._cells[names[0]], after))

    def _mirrored(self, lemma: Lemma, symmetry: int) -> Lemma:
        return lemma._replace(symmetry=self._symmetries.combined(symmetry, lemma.symmetry))

    def _symmetry_of(self, flips: list[str]) -> int:
        last, images = self._board.rows - 1, []
        for row, col in (0, 0), (0, 1):
            for flip in flips:
                flipped = {"rows": (last - row, col), "columns": (row, last - col)}
                row, col = flipped.get(flip, (col, row))
            images.append(row * self._board.cols + col)
        return self._symmetries.taking_first_cells_to(*images)
