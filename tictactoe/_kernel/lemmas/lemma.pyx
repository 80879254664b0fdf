"""The Python objects that own lemmas, a cache of them, and the windows that they speak of."""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from ..base.bitboard cimport NO_BIT, add_bit, clear_bits, is_subset, overlap, take_bit
from ..base.platform cimport release_pages, reserve_pages
from ..game.geometry cimport DIRECTIONS, Geometry, on_board
from ..game.position cimport Side
from ..game.rules cimport POSITIONAL_GAME, freestyle_rules, require
from ..game.snapshot cimport Snapshot
from .cache cimport CachedClaim
from .claim cimport (
    add_answer,
    claim_size,
    copy_claim,
    has_gaps,
    has_room,
    precede_by_move,
    start_replies,
    unanswered,
)
from .windows cimport BLOCK, GUARDED, MAX_WINDOWS, count_gaps, image_of


cdef Lemma lemma_from(const Windows* windows, const Claim* claim):
    cdef Lemma lemma = Lemma.__new__(Lemma)
    lemma.windows = windows
    copy_claim(windows, &lemma.claim, claim)
    return lemma


cdef Bitboard images_of(const Geometry* geometry, int symmetry, Bitboard bits) noexcept:
    cdef Bitboard images
    cdef Bit bit
    clear_bits(&images)
    while (bit := take_bit(&bits)) >= 0:
        add_bit(&images, image_of(geometry, symmetry, bit))
    return images


cdef const Windows* windows_of(Snapshot game) except NULL:
    require(game.pos.rules, POSITIONAL_GAME, "a lemma")
    return windows_for(game.pos.rules)


@cython.final
cdef class Lemma:
    """An immutable lemma. `by_mover` says whether the hero is a position's side to move."""

    def __cinit__(self):
        self.windows = windows_for(freestyle_rules(1, 1, 1))  # So that one made bare is safe.

    @staticmethod
    def within(Snapshot game not None, bint by_mover, zone):
        """For a proof that would still hold if the foe had every empty cell outside `zone`."""
        cdef Lemma lemma = Lemma.__new__(Lemma)
        cdef const Windows* windows = windows_of(game)
        cdef Side hero = game.pos.side ^ (not by_mover)
        cdef uint8_t* needs = lemma.claim.needs
        cdef int window
        lemma.windows = windows
        lemma.claim.stones, lemma.claim.zone = game.pos.stones[hero], lemma.bits_of(zone)
        count_gaps(windows, needs, &game.pos, hero)
        # A window with a stone of the hero's must keep one. The others need nothing.
        for window in range(windows.padded):
            needs[window] = (windows.k + 1) * (needs[window] == GUARDED and window < windows.count)
        return lemma

    @staticmethod
    def restore(Snapshot game not None, stones, zone, bytes needs not None):
        """The lemma with these `parts`, on the board of `game`."""
        cdef Lemma lemma = Lemma.__new__(Lemma)
        lemma.windows = windows_of(game)
        if len(needs) != lemma.windows.count or max(needs) > lemma.windows.k + 1:
            raise ValueError("these are not the needs of a lemma on this board")
        lemma.claim.stones, lemma.claim.zone = lemma.bits_of(stones), lemma.bits_of(zone)
        memcpy(lemma.claim.needs, <const char*>needs, len(needs))
        return lemma

    @property
    def parts(self):
        """The cells of its stones and of its zone, and the gaps that it needs in each window."""
        return (
            self.cells_of(self.claim.stones),
            self.cells_of(self.claim.zone),
            (<const char*>self.claim.needs)[:self.windows.count],
        )

    @property
    def step(self):
        """The step that derives it, in the log of the search that it came from."""
        return self.claim.step

    def nearly_fits(self, Snapshot game not None):
        """The hero is to move. Whether it fits, but perhaps for gaps in the foe's windows."""
        return windows_of(game) == self.windows and has_room(&self.claim, &game.pos, game.pos.side)

    def fits(self, Snapshot game not None, bint by_mover):
        cdef uint8_t gaps[MAX_WINDOWS]
        cdef Side hero = game.pos.side ^ (not by_mover)
        if windows_of(game) != self.windows or not has_room(&self.claim, &game.pos, hero):
            return False
        count_gaps(self.windows, gaps, &game.pos, hero)
        return has_gaps(self.windows, &self.claim, gaps)

    def unanswered(self, Snapshot game not None):
        """The foe is to move. The replies after which it no longer fits; None if it never did."""
        cdef uint8_t gaps[MAX_WINDOWS]
        if not self.fits(game, False):
            return None
        count_gaps(self.windows, gaps, &game.pos, game.pos.side ^ 1)
        return self.cells_of(unanswered(self.windows, &self.claim, &game.pos, gaps))

    def preceded_by(self, int cell):
        """The lemma for before a move of the hero's."""
        cdef Lemma lemma = self.copy()
        precede_by_move(self.windows, &lemma.claim, self.bit_of(cell))
        return lemma

    def with_answers(self, answers):
        """The lemma for the foe's move.

        Each answer is a lemma with the replies that it meets. This lemma meets all the others.
        """
        answers = [(each, list(cells)) for each, cells in answers]  # They are read twice.
        cdef Lemma answer, lemma = self.copy()
        cdef Bitboard replies
        cdef Bitboard listed = self.bits_of([cell for _, cells in answers for cell in cells])
        if not is_subset(&self.claim.zone, &listed):
            raise ValueError("a reply has no answer")
        start_replies(self.windows, &lemma.claim, &self.claim, listed)
        for answer, cells in answers:
            replies = self.bits_of(cells)
            if answer is None or answer.windows != self.windows:
                raise ValueError("an answer must be a lemma on the same board")
            if overlap(&replies, &answer.claim.zone):
                raise ValueError("a reply lies in the zone of its answer")
            add_answer(self.windows, &lemma.claim, &answer.claim, replies)
        return lemma

    def mirrored(self, int symmetry):
        """Its image, in which cell c has become cell `symmetry_maps()[symmetry][c]`."""
        cdef const Geometry* geometry = self.windows.geometry
        cdef Lemma lemma = self.copy()
        cdef int window
        if not 0 <= symmetry < geometry.symmetries:
            raise ValueError(f"this board has no symmetry {symmetry}")
        lemma.claim.stones = images_of(geometry, symmetry, self.claim.stones)
        lemma.claim.zone = images_of(geometry, symmetry, self.claim.zone)
        for window in range(self.windows.count):
            lemma.claim.needs[self.windows.images[symmetry][window]] = self.claim.needs[window]
        return lemma

    cdef Lemma copy(self):
        cdef Lemma lemma = lemma_from(self.windows, &self.claim)
        lemma.claim.step, lemma.claim.move = 0, NO_BIT
        return lemma

    cdef Bit bit_of(self, int cell) except -1:
        if not 0 <= cell < self.windows.geometry.cells:
            raise ValueError(f"this board has no cell {cell}")
        return self.windows.geometry.bit_of[cell]

    cdef Bitboard bits_of(self, cells) except *:
        cdef Bitboard bits
        clear_bits(&bits)
        for cell in cells:
            add_bit(&bits, self.bit_of(cell))
        return bits

    cdef list cells_of(self, Bitboard bits):
        cdef Bit bit
        cells = []
        while (bit := take_bit(&bits)) >= 0:
            cells.append(self.windows.geometry.cell_of[bit])
        return cells


cdef enum:
    MIN_SLOTS = 64


@cython.final
cdef class LemmaCache:
    """At most `size` bytes of lemmas on the board of `game`. A `log` takes their steps."""

    def __cinit__(self, Snapshot game not None, int64_t size, StepLog log=None):
        cdef Cache* cache = &self.cache
        self.log, cache.log = log, NULL if log is None else &log.log
        cache.windows = windows_for(game.pos.rules)
        cache.slot_size = sizeof(CachedClaim) - sizeof(Claim) + claim_size(cache.windows)
        cdef int64_t slot_bytes = cache.slot_size + sizeof(int64_t)
        cache.slots = MIN_SLOTS
        while cache.slots <= size // (2 * slot_bytes):
            cache.slots *= 2
        self.size = cache.slots * slot_bytes
        cache.chains = <int64_t*>reserve_pages(self.size)
        if cache.chains == NULL:
            raise MemoryError
        cache.ring = <char*>(cache.chains + cache.slots)

    def __dealloc__(self):
        if self.cache.chains != NULL:
            release_pages(self.cache.chains, self.size)


# Windows.

cdef dict tables = {}


@cython.final
@cython.internal
cdef class WindowTable:
    cdef Windows windows


cdef void list_windows(Windows* windows) noexcept:
    cdef const Geometry* geometry = windows.geometry
    cdef int direction, cell, step, i
    cdef Bit bit, start
    for direction in range(DIRECTIONS if windows.k > 1 else 1):  # One cell has no direction.
        step = geometry.steps[direction]
        for cell in range(geometry.cells):
            start = geometry.bit_of[cell]
            for i in range(windows.k):
                if not on_board(geometry, start + i * step):
                    break
            else:
                for i in range(windows.k):
                    bit = start + i * step
                    windows.through[bit][windows.degrees[bit]] = windows.count
                    windows.degrees[bit] += 1
                windows.starts[windows.count], windows.steps[windows.count] = start, step
                windows.count += 1
    windows.padded = (windows.count + BLOCK - 1) // BLOCK * BLOCK


cdef inline Bit last_bit(const Windows* windows, int window) noexcept:
    return windows.starts[window] + (windows.k - 1) * windows.steps[window]


cdef void list_images(Windows* windows, int symmetry) noexcept:
    """A window is known by its two ends."""
    cdef int window, image, i
    cdef Bit one, other
    for window in range(windows.count):
        one = image_of(windows.geometry, symmetry, windows.starts[window])
        other = image_of(windows.geometry, symmetry, last_bit(windows, window))
        one, other = min(one, other), max(one, other)
        for i in range(windows.degrees[one]):
            image = windows.through[one][i]
            if windows.starts[image] == one and last_bit(windows, image) == other:
                windows.images[symmetry][window] = image


cdef const Windows* windows_for(const Rules* rules) except NULL:
    shape = rules.geometry.rows, rules.geometry.cols, rules.k
    cdef WindowTable table = tables.get(shape)
    if table is None:
        table = WindowTable()
        table.windows.geometry, table.windows.k = rules.geometry, rules.k
        list_windows(&table.windows)
        for symmetry in range(rules.geometry.symmetries):
            list_images(&table.windows, symmetry)
        table = tables.setdefault(shape, table)
    return &table.windows
