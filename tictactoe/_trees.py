"""A forced win as a tree of moves. `analysis` grows it, and `records` writes it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ._game import Game
from ._notation.tables import count
from ._notation.verdicts import outcome
from .player import Player
from .results import as_dict

PICTURED_LINES, PICTURE_COLUMNS = 4, 2
CELL_PIXELS, MIN_PIXELS = 28, 240  # Of one line's picture.


@dataclass(frozen=True)
class Branch:
    """A move, and the moves that may follow it. `plies` is the length of its longest line.

    >>> first = analysis.winning_tree(Board.from_string("X../.O./O.X")).branches[0]
    >>> first.move, len(first.replies), first.plies
    (2, 1, 3)
    """

    move: int
    replies: tuple[Branch, ...] = ()
    plies: int = field(init=False)

    def __post_init__(self) -> None:
        longest = max((reply.plies for reply in self.replies), default=0)
        object.__setattr__(self, "plies", longest + 1)

    def lines(self) -> Iterator[tuple[int, ...]]:
        """Each way from this move to the last stone."""
        unfinished: list[tuple[tuple[int, ...], Branch]] = [((), self)]
        while unfinished:
            line, branch = unfinished.pop()
            line += (branch.move,)
            unfinished += [(line, reply) for reply in reversed(branch.replies)]
            if not branch.replies:
                yield line

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        # One call a ply, so that the longest line stays within Python's limit on recursion.
        replies = list(map(Branch.to_dict, self.replies))
        return {**as_dict(self, without={"replies"}), "replies": replies}


@dataclass(frozen=True)
class WinningTree:
    """How `winner` wins from `board`. `branches` are the moves of the side to move.

    The winner has one move at each turn, and the loser has each defence that matters, the longest
    first. `str()` gives an outline, and `records.write` saves it as SGF.

    >>> print(analysis.winning_tree(Board.from_string("X../.O./O.X")))
    X c1, O c2, X b1
    """

    board: Game
    winner: Player
    branches: tuple[Branch, ...]

    def lines(self) -> Iterator[tuple[int, ...]]:
        """Each way from `board` to the last stone. The first is the longest."""
        for branch in self.branches:
            yield from branch.lines()

    def to_dict(self) -> dict[str, Any]:
        """Return the fields in plain JSON types."""
        return as_dict(self)

    def __str__(self) -> str:
        return "\n".join(_outline(self.board, self.board.turn, self.branches, ""))

    def _repr_svg_(self) -> str:
        from ._pictures import figures

        lines = list(itertools.islice(self.lines(), PICTURED_LINES + 1))
        size = max(CELL_PIXELS * self.board.cols, MIN_PIXELS)
        pictures = [figures.variation(self.board, line, size) for line in lines[:PICTURED_LINES]]
        captions = [self._summary()]
        if len(lines) > PICTURED_LINES:
            captions.append(f"These are the first {PICTURED_LINES} lines. print() gives them all.")
        tiles = figures.tiled(pictures or [self.board.to_svg()], PICTURE_COLUMNS)
        return figures.captioned(tiles, *captions)

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        """IPython stores this beside the picture, and the `repr` can run to megabytes."""
        printer.text(f"<WinningTree: {self._summary()}>")

    def _summary(self) -> str:
        plies = max((branch.plies for branch in self.branches), default=0)
        if not plies:
            return f"{outcome(self.winner)}."
        return f"{self.winner} wins. The longest line has {count(plies, 'ply', 'plies')}."


def _outline(board: Game, turn: Player, branches: tuple[Branch, ...], indent: str) -> Iterator[str]:
    """A line for each stretch of moves without a choice, with the choices indented below it."""
    for branch in branches:
        mover, moves = turn, []
        following: tuple[Branch, ...] = (branch,)
        while len(following) == 1:
            moves.append(f"{mover} {board.name(following[0].move)}")
            mover, following = mover.opponent, following[0].replies
        yield indent + ", ".join(moves)
        yield from _outline(board, mover, following, indent + "  ")
