"""Finds a position in the opening book, which is the top of a checked proof that X wins.

A position is in the book if the book's answers to O's moves are X's stones. Where the order of O's
moves is not known, any order will do: that game leads here too, so the win is proven all the same.
"""

from __future__ import annotations

import functools
import os
import random
from typing import NamedTuple

from .._game import Game
from .._search import engine_schedule
from ..board import Board
from ..player import O, Player, X
from ._book_file import BookFile, Edge

FOLDER = os.path.join(os.path.dirname(__file__), "books")
MAX_VISITS = 600  # Entries and exits that one search for an order of O's stones may visit.
CACHED_ENTRIES = 256


class Advice(NamedTuple):
    """A winning move or, once out of book, a node budget for an initial threat search."""

    move: int | None
    threat_nodes: int = 0


class Symmetries:
    """The symmetries of a square board. Each is an index into `Board.symmetry_maps`."""

    def __init__(self, board: Board) -> None:
        self.board, self.maps = board, board.symmetry_maps()
        # The images of cells 0 and 1 identify a symmetry.
        self._indexes = {cells[:2]: index for index, cells in enumerate(self.maps)}
        self.inverses = [
            self.maps[self.taking_first_cells_to(cells.index(0), cells.index(1))]
            for cells in self.maps
        ]

    def taking_first_cells_to(self, first: int, second: int) -> int:
        return self._indexes[first, second]

    def combined(self, outer: int, inner: int) -> int:
        """The symmetry that applies `inner`, and then `outer`."""
        cells, (first, second) = self.maps[outer], self.maps[inner][:2]
        return self._indexes[cells[first], cells[second]]


class Book:
    def __init__(self, data: bytes) -> None:
        file = BookFile(data)
        self.empty = Board(file.side, k=file.k)
        self.symmetries = Symmetries(self.empty)
        self.move = file.move
        self.entry = functools.lru_cache(CACHED_ENTRIES)(file.entry)

    def advice(self, board: Board, rng: random.Random) -> Advice | None:
        """Look the position up. `rng` chooses among the mirror images that are in the book."""
        if board._rules is not self.empty._rules or board.turn is not X:
            return None
        stones = [board[cell] for cell in range(board.rows * board.cols)]
        if stones.count(X) != stones.count(O):
            return None
        played = [cell for cell in board.moves if stones[cell] is O]
        set_up = [cell for cell, stone in enumerate(stones) if stone is O and cell not in played]
        images = list(range(len(self.symmetries.maps)))
        rng.shuffle(images)
        lookup = _Lookup(self, stones, is_in_order=not set_up)
        for symmetry in images:
            move = lookup.move(Edge(0, symmetry), frozenset(), (*set_up, *played))
            if move is not None:
                return Advice(move)
        if not lookup.has_met_exit:
            return None
        return Advice(
            None, engine_schedule.NODES_NEAR_BOOK if set_up else engine_schedule.NODES_PAST_BOOK
        )


class _Lookup:
    """Searches the book for a game that leads to the given stones."""

    def __init__(self, book: Book, stones: list[Player | None], is_in_order: bool) -> None:
        self._book, self._stones, self._is_in_order = book, stones, is_in_order
        self.has_met_exit = False
        self._visited: set[tuple[Edge, tuple[int, ...]]] = set()

    def move(self, at: Edge, placed: frozenset[int], replies: tuple[int, ...]) -> int | None:
        """X's move at the end of such a game, given what X has `placed` and O has yet to play."""
        if not self._is_in_order:
            if len(self._visited) >= MAX_VISITS or (at, replies) in self._visited:
                return None
            self._visited.add((at, replies))
        if at.entry is None:
            self.has_met_exit = True
            return None
        symmetries = self._book.symmetries
        cell = symmetries.maps[at.symmetry][self._book.move(at.entry)]
        if self._stones[cell] is not X:
            return None if replies else cell
        entry = self._book.entry(at.entry)
        if cell in placed:  # It is as if X had just played it, and O had passed.
            return self.move(self._turned(entry.default, at.symmetry), placed, replies)
        placed |= {cell}
        for index, reply in enumerate(replies[:1] if self._is_in_order else replies):
            answer = entry.answers.get(symmetries.inverses[at.symmetry][reply], entry.default)
            left = replies[:index] + replies[index + 1 :]
            if (move := self.move(self._turned(answer, at.symmetry), placed, left)) is not None:
                return move
        return None

    def _turned(self, answer: Edge, symmetry: int) -> Edge:
        return Edge(answer.entry, self._book.symmetries.combined(symmetry, answer.symmetry))


def advice(board: Game, rng: random.Random) -> Advice | None:
    """Look the position up in the book that is shipped for its board, if there is one."""
    if not isinstance(board, Board) or board.rule != "freestyle":
        return None
    if board.rows != board.cols or board.turn is not X:
        return None
    book = book_for(board.rows, board.k)
    return None if book is None else book.advice(board, rng)


def file_name(side: int, k: int) -> str:
    return f"{side}x{side}k{k}.bin"


@functools.cache
def book_for(side: int, k: int) -> Book | None:
    try:
        with open(os.path.join(FOLDER, file_name(side, k)), "rb") as file:
            return Book(file.read())
    except FileNotFoundError:
        return None
