"""Lists and solves every position that play can reach, by plain minimax over a full table.

The cells that are empty at the start are called places. A position's index in the table has a
ternary digit for each place: 0 if it is still empty, 1 for X and 2 for O. So 16 places take 43 MB.
Each entry is a rank, a byte that orders the results as the side to move sees them:

    0          32      33  ...  48        64       80  ...  95
    unreached  lost    loses in 1 .. 16   draws    wins in 16 .. 1 plies
"""

cimport cython
from libc.stdint cimport int64_t, int8_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from ..base.bitboard cimport Bitboard, has_bit, list_bits
from ..base.buffers cimport data_of
from ..base.limits cimport Limits, Meter, spend_node
from ..base.platform cimport lowest_bit
from ..game.geometry cimport Cell, Geometry
from ..game.moves cimport legal_bits, play_bit, unplace_stone
from ..game.position cimport NOBODY, Position, Side, empty_bits, is_finished, put_stone
from ..game.rules cimport GOMOKU_GAME, require
from ..game.snapshot cimport Snapshot
from ..game.symmetry cimport MAX_SYMMETRIES, source_cell, symmetries_of

NEEDS = <int>GOMOKU_GAME

cdef enum:
    MAX_PLACES = 16
    FACTS = 3  # For each position: the turn, the value and the plies.
    UNREACHED = 0
    DRAW_RANK = 64
    RANK_SPAN = 32  # From a draw to a game that is over.
    POSITIONS_PER_BATCH = 4096


cdef inline int value_of_rank(int rank) noexcept nogil:
    return (rank > DRAW_RANK) - (rank < DRAW_RANK)


cdef inline int rank_before(int rank) noexcept nogil:
    """The rank of a move, from that of the position after it: the opposite, and a ply longer."""
    return 2 * DRAW_RANK - rank + value_of_rank(rank)


@cython.final
cdef class Census:
    """With `symmetric`, one position stands for all that the start's symmetries make alike."""

    cdef Position start
    cdef Position pos  # Where `solve` is.
    cdef Meter meter
    cdef int places, symmetries
    cdef short bits[MAX_PLACES]
    cdef int64_t powers[MAX_PLACES + 1]  # Of three.
    cdef short images[MAX_SYMMETRIES][MAX_PLACES]  # By symmetry, the image of each place.
    cdef uint8_t* ranks
    cdef readonly int64_t count

    def __cinit__(self, Snapshot game not None, bint symmetric):
        require(game.pos.rules, NEEDS, "a list of positions")
        if game.pos.empties > MAX_PLACES:
            raise ValueError(f"at most {MAX_PLACES} cells may be empty, not {game.pos.empties}")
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
        limits.open_meter(&self.meter, POSITIONS_PER_BATCH, True)
        with nogil:
            self.solve(0, (1 << self.places) - 1)
            self.count = self.scan(NULL, NULL, NULL)
        limits.close_meter(&self.meter)

    def __dealloc__(self):
        free(self.ranks)

    cdef list_images(self, int symmetries):
        cdef const Geometry* geometry = self.start.geometry
        cells = [geometry.cell_of[self.bits[place]] for place in range(self.places)]
        for symmetry in range(MAX_SYMMETRIES):
            if (symmetries >> symmetry) & 1:
                for place, cell in enumerate(cells):
                    self.images[self.symmetries][place] = cells.index(
                        source_cell(geometry, symmetry, cell)
                    )
                self.symmetries += 1

    cdef int solve(self, int64_t index, int empty_places) noexcept nogil:
        """Rank the position at `index`, which `self.pos` holds, and all that follow it."""
        cdef int place, rank, untried = empty_places
        cdef int best = DRAW_RANK if self.pos.winner == NOBODY else DRAW_RANK - RANK_SPAN
        cdef int64_t child
        if not is_finished(&self.pos) and spend_node(&self.meter):
            best = UNREACHED
            if self.pos.rules.has_forbidden:
                untried = self.legal_places(&self.pos)
            while untried:
                place = lowest_bit(untried)
                untried &= untried - 1
                child = index + (self.pos.side + 1) * self.powers[place]
                rank = self.ranks[child]
                if rank == UNREACHED:
                    play_bit(&self.pos, self.bits[place])
                    rank = self.solve(child, empty_places ^ (1 << place))
                    unplace_stone(&self.pos, self.bits[place], 0)
                best = max(best, rank_before(rank))
        self.ranks[index] = best
        return best

    cdef int legal_places(self, const Position* pos) noexcept nogil:
        cdef Bitboard legal = legal_bits(pos)
        cdef int place, places = 0
        for place in range(self.places):
            places |= has_bit(&legal, self.bits[place]) << place
        return places

    cdef inline bint is_least_image(self, const uint8_t* digits) noexcept nogil:
        """Whether no image of a position comes before it, so that it stands for them all."""
        cdef int symmetry, place, difference
        for symmetry in range(self.symmetries):
            for place in range(self.places):
                difference = digits[self.images[symmetry][place]] - digits[place]
                if difference < 0:
                    return False
                if difference:
                    break
        return True

    cdef int64_t scan(self, int8_t* grids, int8_t* facts, uint8_t* best) noexcept nogil:
        """Count the positions, and write a row for each unless the arrays are NULL."""
        cdef uint8_t digits[MAX_PLACES + 1]
        cdef int64_t index, row = 0, cells = self.start.geometry.cells
        cdef int place
        memset(digits, 0, sizeof(digits))
        for index in range(self.powers[self.places]):
            if self.ranks[index] != UNREACHED and self.is_least_image(digits):
                if not spend_node(&self.meter):
                    break
                if grids != NULL:
                    self.describe(
                        index, digits, grids + row * cells, facts + row * FACTS, best + row * cells
                    )
                row += 1
            place = 0  # Add one to the digits, to keep them in step with the index.
            while digits[place] == 2:
                digits[place] = 0
                place += 1
            digits[place] += 1
        return row

    cdef void describe(
        self, int64_t index, const uint8_t* digits, int8_t* grid, int8_t* facts, uint8_t* best
    ) noexcept nogil:
        cdef int place, empties = 0, rank = self.ranks[index], value = value_of_rank(rank)
        cdef Cell cell
        for place in range(self.places):
            empties += digits[place] == 0
        cdef Side side = self.start.side ^ ((self.places - empties) & 1)
        cdef int plies = RANK_SPAN - value * (rank - DRAW_RANK) if value else empties
        facts[0], facts[1], facts[2] = 1 - 2 * side, value, plies
        for place in range(self.places):
            cell = self.start.geometry.cell_of[self.bits[place]]
            grid[cell] = (digits[place] == 1) - (digits[place] == 2)
            if digits[place] == 0 and plies:
                rank = self.ranks[index + (side + 1) * self.powers[place]]
                best[cell] = value_of_rank(rank) == -value
        if self.start.rules.has_forbidden and plies:
            self.allow_for_forbidden(digits, side, facts, best)

    cdef void allow_for_forbidden(
        self, const uint8_t* digits, Side side, int8_t* facts, uint8_t* best
    ) noexcept nogil:
        """Mend a row: no forbidden move is among the best, and with no other the game is over."""
        cdef Position pos = self.start
        cdef int place, legal
        pos.side = side
        for place in range(self.places):
            if digits[place]:
                put_stone(&pos, digits[place] - 1, self.bits[place])
        legal = self.legal_places(&pos)
        for place in range(self.places):
            best[pos.geometry.cell_of[self.bits[place]]] &= (legal >> place) & 1
        if legal == 0:
            facts[2] = 0

    def write(self, grids, facts, best_moves):
        """Fill three arrays of bytes, each with a row for every position.

        `grids` gets the stones on the places, `facts` the turn, the value and the plies, and
        `best_moves`, which must come cleared, a 1 for each move that keeps the value.
        """
        cdef int64_t cells = self.start.geometry.cells
        cdef int8_t* grid_rows = <int8_t*>data_of(grids, self.count * cells)
        cdef int8_t* fact_rows = <int8_t*>data_of(facts, self.count * FACTS)
        cdef uint8_t* best_rows = <uint8_t*>data_of(best_moves, self.count * cells)
        cdef Limits limits = Limits()
        limits.open_meter(&self.meter, POSITIONS_PER_BATCH, True)
        with nogil:
            self.scan(grid_rows, fact_rows, best_rows)
        limits.close_meter(&self.meter)
