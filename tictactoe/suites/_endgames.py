"""Random unfinished positions with few empty cells, and small random changes to them.

A set of cells is an integer, with a spare bit after each row so that no line wraps round an edge.
Any grid without a line and with the right counts of stones can be reached by play, in any order.
So positions are edited freely, and then mended. Only renju can forbid an order, so there one has to
be found. A line is `k` in a row under every rule, so no run that is too long is made here.
"""

from __future__ import annotations

import random

import numpy as np
from numpy.typing import NDArray

from ..board import Board
from ..player import Player

Stones = list[int]  # The cells of the side that moves first from the start, then the other side's.

FLIP_TRIES = 8  # To find a stone that can change sides without making a line.
ORDER_TRIES = 4  # To find an order of the moves in which none is forbidden.


class Endgames:
    """Positions that play can reach from `start`, with the same side to move in all.

    Random changes favour the side that should win, going by the wanted `value`.
    """

    def __init__(self, start: Board, value: int, rng: random.Random) -> None:
        self.start, self._rng = start, rng
        stride = start.cols + 1
        self._steps = (1, stride, stride + 1, stride - 1)
        self._size = start.rows * stride
        self._fixed = [0, 0]
        self._free_bits = []
        for cell, stone in enumerate(start.to_numpy().ravel().tolist()):
            bit = cell + cell // start.cols
            if stone:
                self._fixed[stone != start.turn] |= 1 << bit
            else:
                self._free_bits.append(bit)
        self._free = sum(1 << bit for bit in self._free_bits)
        # The start may have runs that were too long to win. Those are no lines to break.
        self._old_lines = {
            step: self._line_starts(self._fixed[0], step) | self._line_starts(self._fixed[1], step)
            for step in self._steps
        }
        self._mover = rng.randrange(2)
        self._movers_share = 0.5 + 0.25 * value

    @property
    def turn(self) -> Player:
        return self.start.turn.opponent if self._mover else self.start.turn

    def grid(self, stones: Stones) -> NDArray[np.int8]:
        """1 for the stones of the side to move, and -1 for its opponent's."""
        return self._plane(stones[self._mover]) - self._plane(stones[1 - self._mover])

    def board(self, stones: Stones) -> Board:
        start, turn = self.start, self.turn
        return Board.from_array(self.grid(stones) * int(turn), start.k, turn, rule=start.rule)

    def can_be_played(self, stones: Stones) -> bool:
        """Whether legal moves are found that lead from the start to these stones, and go on."""
        if not self.start._rules.has_forbidden:
            return True
        return any(self._plays_in_some_order(stones) for _ in range(ORDER_TRIES))

    def _plays_in_some_order(self, stones: Stones) -> bool:
        board = self.start.copy()
        waiting = [np.flatnonzero(self._plane(cells & self._free)).tolist() for cells in stones]
        for cells in waiting:
            self._rng.shuffle(cells)
        while cells := waiting[board.turn is not self.start.turn]:
            move = next(filter(board.is_legal, cells), None)
            if move is None:
                return False
            cells.remove(move)
            board.push(move)
        return not board.is_over

    def empties(self, stones: Stones) -> int:
        return self._empty(stones).bit_count()

    def opening(self) -> Stones:
        stones = list(self._fixed)
        self._put(stones, self._any(self._free), 0)
        return self._balanced(self._mended(stones))

    def nearly_full(self) -> Stones:
        stones = self._mended(self._brickwork())
        for _ in range(2 * len(self._free_bits)):
            self._flip_if_safe(stones, 1 << self._rng.choice(self._free_bits))
        return self._balanced(stones)

    def changed(self, stones: Stones) -> Stones:
        stones, empty = list(stones), self._empty(stones)
        kind = self._rng.random()
        if kind < 0.4 or not empty:
            self._open_a_window(stones)
        elif kind < 0.65:
            self._put(stones, self._any(self._near(empty) & ~empty), None)
        elif kind < 0.8:
            self._flip_if_safe(stones, self._any(self._near(empty) & ~empty))
        else:
            self._put(stones, self._any(empty), self._rng.randrange(2))
        return self._balanced(self._mended(stones))

    def _brickwork(self) -> Stones:
        """Pairs of stones, laid like bricks. No three are in a row, so it suits any k from 3."""
        across, down = self._rng.choice([(1, 2), (2, 1)])
        shift, stones = self._rng.randrange(4), list(self._fixed)
        for bit in self._free_bits:
            row, col = divmod(bit, self.start.cols + 1)
            stones[(across * col + down * row + shift) % 4 // 2] |= 1 << bit
        return stones

    def _open_a_window(self, stones: Stones) -> None:
        """Give one side `k` cells in a row, but for a few gaps, through an empty cell."""
        k, step = self.start.k, self._rng.choice(self._steps)
        through = self._any(self._empty(stones) or self._free)
        starts = self._line_starts(self._free | self._fixed[0] | self._fixed[1], step)
        start = self._any(starts & sum(through >> place * step for place in range(k)))
        window = sum(start << place * step for place in range(k)) & self._free
        gaps = window & self._empty(stones) | through
        for _ in range(self._rng.choice([2, 2, 3]) - gaps.bit_count()):
            gaps |= self._any(window & ~gaps)
        self._put(stones, window, self._mover ^ (self._rng.random() >= self._movers_share))
        self._put(stones, gaps, None)

    def _mended(self, stones: Stones) -> Stones:
        """Break each line: one of its stones changes sides, or else is taken off."""
        for side in (0, 1):
            while line := self._a_line(stones[side]) & self._free:
                if not any(self._flip_if_safe(stones, self._any(line)) for _ in range(FLIP_TRIES)):
                    self._put(stones, self._any(line), None)
        return stones

    def _balanced(self, stones: Stones) -> Stones:
        """Make the counts of stones those that play would give, without making a line."""
        while True:
            first, second = ((cells & self._free).bit_count() for cells in stones)
            surplus = first - second - self._mover
            if surplus == 0:
                return stones
            side, empty = int(surplus < 0), self._empty(stones)
            own = stones[side] & self._free
            if abs(surplus) > 1 and any(
                self._flip_if_safe(stones, self._any(own)) for _ in range(FLIP_TRIES)
            ):
                continue
            filled = self._any(empty) if not own or self._rng.random() < 0.3 else 0
            if filled and not self._a_line(stones[1 - side] | filled):
                self._put(stones, filled, 1 - side)
            elif own:
                self._put(stones, self._any(own & self._near(empty) or own), None)
            else:  # No stone has been added, and the one just tried would win.
                self._mover = 0

    def _flip_if_safe(self, stones: Stones, cell: int) -> bool:
        for side in (0, 1):
            if stones[side] & cell and not self._a_line(stones[1 - side] | cell):
                self._put(stones, cell, 1 - side)
                return True
        return False

    @staticmethod
    def _put(stones: Stones, cells: int, side: int | None) -> None:
        stones[:] = [own & ~cells for own in stones]
        if side is not None:
            stones[side] |= cells

    def _empty(self, stones: Stones) -> int:
        return self._free & ~(stones[0] | stones[1])

    def _near(self, cells: int) -> int:
        """The free cells next to these."""
        near = 0
        for step in self._steps:
            near |= cells << step | cells >> step
        return near & self._free

    def _line_starts(self, cells: int, step: int) -> int:
        length, k = 1, self.start.k
        while cells and length < k:
            more = min(length, k - length)
            cells &= cells >> more * step
            length += more
        return cells

    def _a_line(self, cells: int) -> int:
        """`k` of the cells that are in a row, or 0."""
        for step in self._steps:
            if starts := self._line_starts(cells, step) & ~self._old_lines[step]:
                return sum((starts & -starts) << place * step for place in range(self.start.k))
        return 0

    def _any(self, cells: int) -> int:
        """One of the cells at random, or 0 if there is none."""
        for _ in range(self._rng.randrange(cells.bit_count() or 1)):
            cells &= cells - 1
        return cells & -cells

    def _plane(self, cells: int) -> NDArray[np.int8]:
        packed = np.frombuffer(cells.to_bytes(self._size // 8 + 1, "little"), np.uint8)
        bits = np.unpackbits(packed, count=self._size, bitorder="little").view(np.int8)
        return bits.reshape(self.start.rows, -1)[:, :-1]
