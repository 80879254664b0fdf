"""The general draws: with k of 8 or more, neither side can force a line.

The plane is cut into small tiles, each with a few short lines, so that every window includes one
of those lines. The hero answers each move of the foe's in the same tile, and gets a cell of every
line there. For k of 9 or more a tile is just a pair of cells (Hales and Jewett). For k of 8 it has
twelve (Zetters).

The patterns are only suggestions. Each call solves every tile with the stones that it has, and
sees that no window is left over. The hero only blocks, and every winning run includes a window, so
this holds under the exact rule too.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias

from .._notation.names import cell_name
from ..board import Board
from ..player import Player
from .tile_game import Move, Pairs, Plan, members, with_foe_to_move, with_hero_to_move

# A row and a column, which may lie off the board.
Place: TypeAlias = tuple[int, int]
# The places of a tile's cells, in the order in which its pattern's lines number them.
Tile: TypeAlias = tuple[Place, ...]
# A set of a board's windows, with one bit for each.
Windows: TypeAlias = int

DIRECTIONS = {"-": (0, 1), "|": (1, 0), "\\": (1, 1), "/": (1, -1)}


@dataclass(frozen=True)
class GeneralDraw:
    """Shows that the hero cannot lose.

    `move` is the cell that the hero must take, or None if any will do or if the foe is to move.
    """

    plans: dict[Tile, Plan]
    hero_to_move: bool
    move: int | None

    @property
    def lines(self) -> list[str]:
        """Steps of a certificate, which add one lemma in all."""
        return _write(self.plans, passes=self.hero_to_move and self.move is None)


class Pattern(NamedTuple):
    """Tiles that fill the plane when they are repeated every `period` rows and columns."""

    least_k: int
    period: tuple[int, int]
    tiles: tuple[Tile, ...]
    lines: tuple[tuple[int, ...], ...]


# Each mark points right or down to its partner, a dot. Every track has a pair in each eight cells,
# so any nine cells in a row include one.
_PARTNERS = r"""
    - . | | | | . .
    . | . . . . \ -
    | . - . \ \ \ .
    . - . \ \ . . .
    . / / \ . . / -
    . . - . . . / /
    . / / / \ . . -
    . . . - . . | |
"""
PAIRING = Pattern(
    least_k=9,
    period=(8, 8),
    tiles=tuple(
        ((row, col), (row + DIRECTIONS[mark][0], col + DIRECTIONS[mark][1]))
        for row, marks in enumerate(_PARTNERS.strip().splitlines())
        for col, mark in enumerate(marks.split())
        if mark != "."
    ),
    lines=((0, 1),),
)

#     0  1  2  3             Bands of three rows lean left and right in turn. So a diagonal runs
#        4  5  6  7          along a tile in every other band, and each column meets one of the
#           8  9 10 11       upright pairs 1-4 and 7-10 in every other band.
_LEANING = tuple((row, row + along) for row in range(3) for along in range(4))
TILING = Pattern(
    least_k=8,
    period=(6, 4),
    tiles=(_LEANING, tuple((row + 3, 3 - col) for row, col in _LEANING)),
    lines=(
        *((0, 1, 2, 3), (4, 5, 6, 7), (8, 9, 10, 11)),
        *((0, 4, 8), (1, 5, 9), (2, 6, 10), (3, 7, 11)),
        *((1, 4), (7, 10)),
    ),
)


def find_general_draw(
    board: Board, hero: Player, is_late: Callable[[], bool] = lambda: False
) -> GeneralDraw | None:
    """Show that `hero` cannot lose a freestyle position, if some placing of a pattern does that."""
    patterns = [pattern for pattern in (PAIRING, TILING) if board.k >= pattern.least_k]
    if not patterns:
        return None
    position = _Position(board, hero)
    for pattern in patterns:
        for placing in _placings(pattern):
            if is_late():
                return None
            plans = position.plans(placing)
            if plans is not None:
                moves = (tile[plan.cell] for tile, plan in plans.items() if isinstance(plan, Move))
                return GeneralDraw(plans, board.turn == hero, next(map(board.cell, moves), None))
    return None


class _Placing(NamedTuple):
    """An image of a pattern, moved down and to the right by `shift`."""

    lines: tuple[tuple[int, ...], ...]
    period: tuple[int, int]
    seen_from: dict[Place, Tile]  # For each place of one period, its tile as offsets from there.
    shift: tuple[int, int] = (0, 0)

    def tile_at(self, row: int, col: int) -> Tile:
        place = (row - self.shift[0]) % self.period[0], (col - self.shift[1]) % self.period[1]
        return tuple((row + down, col + right) for down, right in self.seen_from[place])


@cache
def _placings(pattern: Pattern) -> list[_Placing]:
    placings = []
    for transposed, down, right in itertools.product((False, True), (1, -1), (1, -1)):
        height, width = pattern.period[::-1] if transposed else pattern.period
        seen_from = {}
        for tile in pattern.tiles:
            places = [(col, row) if transposed else (row, col) for row, col in tile]
            places = [(row * down, col * right) for row, col in places]
            for row, col in places:
                seen_from[row % height, col % width] = tuple((r - row, c - col) for r, c in places)
        for shift in itertools.product(range(height), range(width)):
            placings.append(_Placing(pattern.lines, (height, width), seen_from, shift))
    return placings


class _Position:
    """The windows that the foe can still fill, and the games that they make on tiles."""

    def __init__(self, board: Board, hero: Player) -> None:
        self.hero_to_move = board.turn == hero
        self.owners = {
            place: board[place] for place in itertools.product(range(board.rows), range(board.cols))
        }
        self.foe_stones = [place for place, owner in self.owners.items() if owner == hero.opponent]
        self.through = dict.fromkeys(self.owners, 0)
        self.live: Windows = 0
        for number, window in enumerate(_windows(board)):
            if all(self.owners[place] != hero for place in window):
                self.live |= 1 << number
                for place in window:
                    self.through[place] |= 1 << number
        # Most placings fail at once on a stone that lies in many windows.
        self.foe_stones.sort(key=lambda place: -self.through[place].bit_count())
        self.solved: dict[Tile, tuple[Plan | None, Windows]] = {}

    def plans(self, placing: _Placing) -> dict[Tile, Plan] | None:
        """A plan for each tile, if together they stop every window."""
        plans: dict[Tile, Plan] = {}
        taken: set[Place] = set()
        stopped: Windows = 0
        spare_move = self.hero_to_move
        for place in itertools.chain(self.foe_stones, self.owners):
            if place in taken or not self.through[place]:
                continue
            tile = placing.tile_at(*place)
            if tile not in self.solved:
                self.solved[tile] = self._solve(tile, placing.lines)
            plan, windows = self.solved[tile]
            if plan is None or not taken.isdisjoint(tile):
                return None
            if isinstance(plan, Move):
                if not spare_move:
                    return None
                spare_move = False
            plans[tile] = plan
            taken.update(tile)
            stopped |= windows
        return plans if stopped == self.live else None

    def _solve(self, tile: Tile, lines: tuple[tuple[int, ...], ...]) -> tuple[Plan | None, Windows]:
        """A plan, which starts with a move only if it must, and the windows that it stops."""
        gaps = []
        stopped: Windows = 0
        for line in lines:
            windows = self.live
            for cell in line:
                windows &= self.through.get(tile[cell], 0)
            if windows:  # So the line is on the board, and the hero has no stone in it.
                gaps.append(sum(1 << cell for cell in line if self.owners[tile[cell]] is None))
                stopped |= windows
        game = frozenset(gaps)
        plan: Plan | None = with_foe_to_move(game)
        if plan is None and self.hero_to_move:
            plan = with_hero_to_move(game)
        return plan, stopped


def _windows(board: Board) -> Iterator[list[Place]]:
    last = board.k - 1
    for row, col in itertools.product(range(board.rows), range(board.cols)):
        for down, right in DIRECTIONS.values():
            if row + last * down < board.rows and 0 <= col + last * right < board.cols:
                yield [(row + i * down, col + i * right) for i in range(board.k)]


def _write(plans: dict[Tile, Plan], passes: bool) -> list[str]:
    """One step has the tiles that pairs hold. The others are joined to it, one by one."""
    steps: list[str] = []  # Each adds a lemma, which is known here by its step's index.
    written: dict[tuple[Tile, Plan], int] = {}

    def add(step: str) -> int:
        steps.append(step)
        return len(steps) - 1

    def back(lemma: int) -> int:
        return len(steps) - lemma

    def names(tile: Tile, cells: list[int] | tuple[int, ...]) -> str:
        return "".join(f" {cell_name(*tile[cell])}" for cell in cells)

    def derive(tile: Tile, plan: Plan) -> int:
        if (tile, plan) not in written:
            if isinstance(plan, Pairs):
                step = "pairs" + names(tile, plan.cells)
            elif isinstance(plan, Move):
                step = f"move {back(derive(tile, plan.then))}{names(tile, [plan.cell])}"
            else:
                usual = derive(tile, plan.usual)
                answers = [(derive(tile, answer), cells) for answer, cells in plan.answers]
                step = f"replies {back(usual)}" + "".join(
                    f" | {back(answer)}{names(tile, members(cells))}" for answer, cells in answers
                )
            written[tile, plan] = add(step)
        return written[tile, plan]

    paired = (names(tile, plan.cells) for tile, plan in plans.items() if isinstance(plan, Pairs))
    whole = add("pairs" + "".join(paired))
    # Only the first lemma of a join may start with a move, so that tile comes last.
    for tile, plan in sorted(plans.items(), key=lambda item: isinstance(item[1], Move)):
        if not isinstance(plan, Pairs):
            part = derive(tile, plan)
            whole = add(f"join {back(part)} {back(whole)}")
    if passes:
        add("move 1")
    return [*steps, f"keep {len(steps)} 1"]
