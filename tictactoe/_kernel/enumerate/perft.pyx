"""Perft counts the sequences of moves from a position. It is the usual test of a move generator.

Two things save it from making each move. A table holds the counts of positions that other orders of
moves, or their mirror images, have reached. And where stones only fill cells, the last three plies
follow from the numbers of empty and of winning cells.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t, uint8_t

from ..base.bitboard cimport MAX_BITS, Bit, Bitboard, size_of, take_bit
from ..base.hashing cimport Key, extended, mix, same_key, toggle_key
from ..base.limits cimport Limits, Meter, spend_node
from ..base.platform cimport atomic_add, atomic_read, atomic_write, release_pages, reserve_pages
from ..base.sets cimport size, without
from ..game.geometry cimport MAX_CELLS, Cell, Geometry
from ..game.moves cimport (
    has_slides,
    legal_bits,
    list_moves,
    move_numbers,
    play,
    undo,
    winning_bits,
)
from ..game.pente cimport Rays
from ..game.position cimport Position, Side, is_finished
from ..game.rules cimport FILLING_GAME, MOVES_ADD_STONES, Rules, Ruleset, gives
from ..game.snapshot cimport Snapshot
from ..game.symmetry cimport MAX_SYMMETRIES, source_cell
from ..game.terni cimport count_visit

cdef enum:
    # No game in which every move adds a stone is longer: Pente's captures give back only 16 of
    # its 361 cells before the end. A greater depth stands for "count the complete games".
    LONGEST_FINITE_GAME = MAX_CELLS
    TO_THE_END = 1 << 20
    DEEPEST_WITH_CYCLES = 64
    NODES_PER_BATCH = 1024
    PLIES_BY_FORMULA = 3
    MAX_ENTRIES = 1 << 22    # 128 MB.

cdef struct Count:
    # Two words, since the games of 21 cells can outnumber one.
    uint64_t low, high

cdef struct Entry:
    # Threads write these without a lock. So the key is mixed with the count, and an entry whose
    # words are from different writes matches no key.
    int64_t check_low, check_high, low, high

cdef struct Table:
    Entry* entries  # In pairs: the first keeps the larger count, and the second the latest.
    int64_t size    # A power of two, or 0 for no table.
    int least_plies  # That must be left for a position to be worth an entry.
    short images[MAX_BITS][MAX_SYMMETRIES]  # Where each symmetry takes a bit.

cdef struct Walk:
    # What one thread needs.
    Table* table
    uint8_t* visits  # NULL unless repetition can end the game.
    Meter meter


cdef inline void add_count(Count* total, Count part) noexcept nogil:
    total.low += part.low
    total.high += part.high + (total.low < part.low)


cdef Count count_sequences(Walk* walk, Position* pos, short* moves, int depth) noexcept nogil:
    """`moves` has room for those of all the plies to come."""
    cdef Count total = Count(0, 0)
    if depth == 0 or is_finished(pos):
        return Count(depth == 0 or depth > LONGEST_FINITE_GAME, 0)
    if depth == 1 and not has_slides(pos.rules):
        return Count(size(legal_bits(pos)), 0)
    if depth <= PLIES_BY_FORMULA and gives(pos.rules, FILLING_GAME):
        return Count(count_last_plies(pos, depth), 0)
    cdef bint uses_table = walk.table.size and min(depth, pos.empties) >= walk.table.least_plies
    cdef Key key
    if uses_table:
        key = key_of(walk.table, pos)
        if look_up(walk.table, key, &total):
            return total
    cdef int i, count = list_moves(pos, moves)
    if depth == 1 or not spend_node(&walk.meter):
        return Count(count, 0)
    for i in range(count):
        add_count(&total, count_after(walk, pos, moves[i], moves + count, depth - 1))
    if uses_table and not walk.meter.stopped:
        store(walk.table, key, total)
    return total


cdef inline Count count_after(
    Walk* walk, Position* pos, int move, short* moves, int depth
) noexcept nogil:
    cdef Rays captured = play(pos, move)
    cdef int code = 0 if walk.visits == NULL else count_visit(pos, walk.visits)
    cdef Count total = count_sequences(walk, pos, moves, depth)
    if walk.visits != NULL:
        walk.visits[code] -= 1
    undo(pos, move, captured)
    return total


cdef int64_t count_last_plies(const Position* pos, int depth) noexcept nogil:
    """For a depth of 2 or 3. Every move but the last must leave the game going.

    The mover's stone makes no cell a winning one for the opponent, and spoils only the one that it
    fills. So with n empty cells, of which A win for the mover and B for the opponent,

        count(2) = (n - |A|) (n - 1)
        count(3) = ((n - |A|) (n - 1 - |B|) + |B - A|) (n - 2)
    """
    cdef int64_t n = pos.empties
    cdef Bitboard own = winning_bits(pos, pos.side)
    cdef int64_t quiet = n - size_of(&own)
    if depth == 2:
        return quiet * (n - 1)
    cdef Bitboard theirs = winning_bits(pos, pos.side ^ 1)
    return (quiet * (n - 1 - size_of(&theirs)) + size(without(theirs, own))) * (n - 2)


cdef Key key_of(const Table* table, const Position* pos) noexcept nogil:
    """The same for all images of a position. Its stones and captures imply the ply."""
    cdef const Geometry* geometry = pos.geometry
    cdef Key[MAX_SYMMETRIES] keys
    cdef Bitboard stones
    cdef int i, least = 0
    cdef Side side
    cdef Bit bit
    for i in range(geometry.symmetries):
        keys[i] = pos.rules.key
    for side in range(2):
        stones = pos.stones[side]
        while (bit := take_bit(&stones)) >= 0:
            for i in range(geometry.symmetries):
                toggle_key(&keys[i], &geometry.stone_keys[side][table.images[bit][i]])
    for i in range(1, geometry.symmetries):
        least = i if keys[i].low < keys[least].low else least
    return extended(keys[least], pos.pairs[0] << 8 | pos.pairs[1])


cdef inline Entry* pair_for(const Table* table, Key key) noexcept nogil:
    return &table.entries[key.low & (table.size - 2)]


cdef inline Key sealed(Key key, Count count) noexcept nogil:
    cdef uint64_t seal = mix(count.low) ^ count.high
    return Key(key.low ^ seal, key.high ^ seal)


cdef bint look_up(const Table* table, Key key, Count* found) noexcept nogil:
    cdef Entry* pair = pair_for(table, key)
    cdef Count count
    cdef Key check
    cdef int i
    for i in range(2):
        count = Count(atomic_read(&pair[i].low), atomic_read(&pair[i].high))
        check = Key(atomic_read(&pair[i].check_low), atomic_read(&pair[i].check_high))
        if same_key(check, sealed(key, count)):
            found[0] = count
            return True
    return False


cdef void store(Table* table, Key key, Count count) noexcept nogil:
    cdef Entry* entry = pair_for(table, key)
    cdef Key check = sealed(key, count)
    entry += count.high == 0 and (
        atomic_read(&entry.high) != 0 or count.low < <uint64_t>atomic_read(&entry.low)
    )
    atomic_write(&entry.check_low, check.low)
    atomic_write(&entry.check_high, check.high)
    atomic_write(&entry.low, count.low)
    atomic_write(&entry.high, count.high)


cdef int64_t entries_for(int empties, int plies) noexcept nogil:
    """Room for the positions of the first `plies` plies, as far as the table may have it."""
    cdef double positions = 1, total = 0
    cdef int64_t entries = 2
    cdef int ply
    for ply in range(plies):
        positions *= <double>(empties - ply) / (ply // 2 + 1)
        total += positions
    while entries < min(total / 2, MAX_ENTRIES):  # Most are images of others, or lie past a win.
        entries *= 2
    return entries


@cython.final
cdef class Perft:
    """The sequences of exactly `depth` plies, or with None the complete games.

    Each thread calls `run`, and takes the first moves that are left. Then `total` has the count.
    """

    cdef Snapshot game
    cdef Table table
    cdef int depth, count
    cdef short firsts[MAX_CELLS]
    cdef int64_t taken  # How many of the first moves.
    cdef list parts

    def __cinit__(self, Snapshot game not None, depth):
        cdef const Rules* rules = game.pos.rules
        if not gives(rules, MOVES_ADD_STONES) and (depth is None or depth > DEEPEST_WITH_CYCLES):
            raise ValueError(
                f"{(<Ruleset>rules.owner).title} has too many games to count: "
                f"give a depth up to {<int>DEEPEST_WITH_CYCLES}"
            )
        self.game, self.parts = game, []
        if depth is not None and depth > LONGEST_FINITE_GAME:
            return
        self.depth = TO_THE_END if depth is None else depth
        if self.depth == 0 or is_finished(&game.pos):
            self.parts.append(int(self.depth in (0, TO_THE_END)))
            return
        self.count = list_moves(&game.pos, self.firsts)
        if gives(rules, MOVES_ADD_STONES):  # Otherwise a count depends on the positions before.
            self.make_table()

    cdef int make_table(self) except -1:
        cdef const Position* pos = &self.game.pos
        cdef const Geometry* geometry = pos.geometry
        cdef bint has_formula = gives(pos.rules, FILLING_GAME) and self.depth != TO_THE_END
        cdef int symmetry, least = PLIES_BY_FORMULA + 1 if has_formula else 2
        cdef int plies = min(self.depth, pos.empties) - least
        cdef Cell cell
        if plies < 1:
            return 0
        cdef int64_t entries = entries_for(pos.empties, plies)
        self.table.entries = <Entry*>reserve_pages(entries * sizeof(Entry))
        if self.table.entries == NULL:
            raise MemoryError
        self.table.size, self.table.least_plies = entries, least
        for cell in range(geometry.cells):
            for symmetry in range(geometry.symmetries):
                self.table.images[geometry.bit_of[cell]][symmetry] = geometry.bit_of[
                    source_cell(geometry, symmetry, cell)
                ]
        return 0

    def __dealloc__(self):
        if self.table.entries != NULL:
            release_pages(self.table.entries, self.table.size * sizeof(Entry))

    @property
    def total(self):
        return sum(self.parts)

    def run(self, Limits limits not None, int thread=0):
        cdef Position pos = self.game.pos
        cdef bytearray visits = bytearray(self.game.visits or b"")
        cdef bytearray room = bytearray(
            min(self.depth, LONGEST_FINITE_GAME + 1) * move_numbers(pos.rules) * sizeof(short)
        )
        cdef short* moves = <short*><char*>room
        cdef Count total = Count(0, 0)
        cdef int64_t i
        cdef Walk walk
        walk.table, walk.visits = &self.table, <uint8_t*>visits if visits else NULL
        limits.open_meter(&walk.meter, NODES_PER_BATCH, thread == 0)
        with nogil:
            while (i := atomic_add(&self.taken, 1) - 1) < self.count and not walk.meter.stopped:
                add_count(&total, count_after(&walk, &pos, self.firsts[i], moves, self.depth - 1))
        limits.close_meter(&walk.meter)
        self.parts.append(<object>total.high << 64 | <object>total.low)
