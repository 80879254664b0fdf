"""Lists and solves every position that play can reach, by plain minimax over a full table."""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free

from ..base.bitboard cimport Bitboard, list_bits
from ..game.geometry cimport Cell, Geometry, source_cell
from ..base.limits cimport Limits, Meter, spend_node
from ..game.position cimport *
from ..game.snapshot cimport Snapshot

cdef enum:
    MOST_EMPTIES = 16
    # A rank orders results for the mover: DRAW + WIN - n wins in n plies, DRAW - WIN + n loses.
    DRAW = 64
    WIN = 32


cdef inline int rank_before(int rank) noexcept nogil:
    return 2 * DRAW - rank + (rank > DRAW) - (rank < DRAW)


cdef inline int value_of(int rank) noexcept nogil:
    return (rank > DRAW) - (rank < DRAW)


@cython.final
cdef class Census:
    """A position's index has a ternary digit for each cell that is empty at the start."""

    cdef Position start, pos
    cdef Meter meter
    cdef int places, symmetries
    cdef short bits[MOST_EMPTIES]
    cdef int64_t powers[MOST_EMPTIES + 1]
    cdef short images[7][MOST_EMPTIES]
    cdef uint8_t* ranks  # 0 for a position that is never reached.
    cdef readonly int64_t count

    def __cinit__(self, Snapshot game not None, bint symmetric):
        if game.pos.empties > MOST_EMPTIES:
            raise ValueError(f"at most {MOST_EMPTIES} cells may be empty, not {game.pos.empties}")
        cdef Bitboard empty = empty_bits(&game.pos)
        cdef Limits limits = Limits()
        cdef int place
        self.start = self.pos = game.pos
        self.places = list_bits(&empty, self.bits)
        self.powers[0] = 1
        for place in range(self.places):
            self.powers[place + 1] = 3 * self.powers[place]
        self.list_images(symmetries_of(&self.start) if symmetric else 0)
        self.ranks = <uint8_t*>calloc(self.powers[self.places], 1)
        if self.ranks == NULL:
            raise MemoryError
        limits.open_meter(&self.meter, 4096, True)
        with nogil:
            self.solve(0, (1 << self.places) - 1)
            self.scan(NULL, NULL, NULL)
        limits.close_meter(&self.meter)

    def __dealloc__(self):
        free(self.ranks)

    cdef list_images(self, int found):
        cdef const Geometry* geometry = self.start.geometry
        cells = [geometry.cell_of[self.bits[place]] for place in range(self.places)]
        for symmetry in range(8):
            if found >> symmetry & 1:
                for place, cell in enumerate(cells):
                    self.images[self.symmetries][place] = cells.index(
                        source_cell(geometry, symmetry, cell)
                    )
                self.symmetries += 1

    cdef int solve(self, int64_t index, int open_places) noexcept nogil:
        cdef int place, rank, best = DRAW - WIN if self.pos.winner != NOBODY else DRAW
        cdef int64_t child
        if not is_finished(&self.pos) and spend_node(&self.meter):
            best = 0
            for place in range(self.places):
                if open_places >> place & 1:
                    child = index + (self.pos.side + 1) * self.powers[place]
                    rank = self.ranks[child]
                    if rank == 0:
                        play(&self.pos, self.bits[place])
                        rank = self.solve(child, open_places ^ 1 << place)
                        undo(&self.pos, self.bits[place])
                    best = max(best, rank_before(rank))
        self.ranks[index] = best
        return best

    cdef inline bint is_least_image(self, const uint8_t* digits) noexcept nogil:
        cdef int symmetry, place, difference
        for symmetry in range(self.symmetries):
            for place in range(self.places):
                difference = digits[self.images[symmetry][place]] - digits[place]
                if difference < 0:
                    return False
                if difference:
                    break
        return True

    cdef void scan(self, int8_t* grids, int8_t* facts, uint8_t* best) noexcept nogil:
        """Count the positions, and write them unless the arrays are NULL."""
        cdef uint8_t digits[MOST_EMPTIES + 1]
        cdef int64_t index, row = 0, cells = self.start.geometry.cells
        cdef int place
        for place in range(self.places + 1):
            digits[place] = 0
        for index in range(self.powers[self.places]):
            if self.ranks[index] and self.is_least_image(digits):
                if not spend_node(&self.meter):
                    return
                if grids != NULL:
                    self.describe(
                        index, digits, grids + row * cells, facts + 3 * row, best + row * cells
                    )
                row += 1
            place = 0
            while digits[place] == 2:
                digits[place] = 0
                place += 1
            digits[place] += 1
        self.count = row

    cdef void describe(
        self, int64_t index, const uint8_t* digits, int8_t* grid, int8_t* facts, uint8_t* best
    ) noexcept nogil:
        cdef int place, empties = 0, rank = self.ranks[index], value = value_of(rank)
        cdef Cell cell
        for place in range(self.places):
            empties += digits[place] == 0
        cdef Side side = self.start.side ^ (self.places - empties) & 1
        facts[0], facts[1] = 1 - 2 * side, value
        facts[2] = WIN - value * (rank - DRAW) if value else empties
        for place in range(self.places):
            cell = self.start.geometry.cell_of[self.bits[place]]
            grid[cell] = (digits[place] == 1) - (digits[place] == 2)
            if digits[place] == 0 and facts[2]:
                best[cell] = value == -value_of(self.ranks[index + (side + 1) * self.powers[place]])

    def write(
        self, int8_t[:, ::1] grids not None, int8_t[:, ::1] facts not None,
        uint8_t[:, ::1] best not None,
    ):
        """Fill in the open cells, the turn, value and plies, and the moves that keep the value."""
        cdef Limits limits = Limits()
        shapes = [(grids.shape[0], grids.shape[1]), (best.shape[0], best.shape[1])]
        if shapes != [(self.count, self.start.geometry.cells)] * 2 or (
            (facts.shape[0], facts.shape[1]) != (self.count, 3)
        ):
            raise ValueError("the arrays do not fit the census")
        limits.open_meter(&self.meter, 4096, True)
        with nogil:
            self.scan(&grids[0, 0], &facts[0, 0], &best[0, 0])
        limits.close_meter(&self.meter)
