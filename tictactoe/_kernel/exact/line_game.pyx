"""Turns a position into live lines."""

cimport cython
from libc.stdlib cimport calloc, free, malloc

from ..base.bitboard cimport MAX_WORDS, Bit, add_bit, clear_bits, has_bit, keep_only, size_of
from ..base.hashing cimport extended
from ..base.table cimport BUSY_SLOTS, EXACT_KEYS
from ..game.geometry cimport DIRECTIONS, MAX_SIDE, Cell, Geometry, off_centre, on_board
from ..game.position cimport NOBODY, Position, Side, empty_bits, owner
from ..game.renju cimport RESTRICTED
from ..game.rules cimport GOMOKU_GAME, POSITIONAL_GAME, require, wins_by_long_runs
from ..game.runs cimport window_gaps
from ..game.snapshot cimport Snapshot
from ..game.symmetry cimport source_cell, symmetries_of

NEEDS = <int>POSITIONAL_GAME

cdef enum:
    WORD_BITS = 64
    UNNUMBERED = -1


cdef int list_spans(const Position* pos, Side side, int max_gaps, Span* spans) noexcept:
    """Write the side's windows with up to `max_gaps` gaps, track by track, and count them."""
    cdef const Geometry* geometry = pos.geometry
    cdef int direction, step, count = 0
    cdef Cell cell
    cdef Bit bit
    for direction in range(DIRECTIONS):
        step = geometry.steps[direction]
        for cell in range(geometry.cells):
            bit = geometry.bit_of[cell]
            if on_board(geometry, bit - step):
                continue  # No track starts here.
            while on_board(geometry, bit):
                if window_gaps(pos, side, bit, step) <= max_gaps:
                    spans[count] = Span(bit, step)
                    count += 1
                bit += step
    return count


cdef int keep_sure_spans(const Position* pos, Span* spans, int count) noexcept:
    """Keep the windows with no empty cell beside them, whose run can never get too long."""
    cdef int i, kept = 0
    for i in range(count):
        spans[kept] = spans[i]
        kept += not (
            is_empty_cell(pos, spans[i].start - spans[i].step)
            or is_empty_cell(pos, spans[i].start + pos.rules.k * spans[i].step)
        )
    return kept


cdef inline bint is_empty_cell(const Position* pos, Bit bit) noexcept:
    return on_board(pos.geometry, bit) and owner(pos, bit) == NOBODY


cdef void number_cells(
    Hypergraph* graph, const Position* pos, const Span* spans, short* numbers
) noexcept:
    """`numbers` gets each of the board's cells' number, or UNNUMBERED."""
    cdef const Geometry* geometry = pos.geometry
    cdef Bitboard live, empty = empty_bits(pos)
    cdef int i, j
    cdef Cell cell
    cdef Bit bit
    clear_bits(&live)
    graph.is_renumbered = geometry.cells > WORD_BITS
    if graph.is_renumbered:
        for i in range(graph.counts[ATTACKER] + graph.counts[DEFENDER]):
            for j in range(pos.rules.k):
                add_bit(&live, spans[i].start + j * spans[i].step)
        keep_only(&live, &empty)
        graph.is_renumbered = geometry.cells > 2 * WORD_BITS or size_of(&live) <= WORD_BITS
    for cell in range(geometry.cells):
        bit = geometry.bit_of[cell]
        numbers[cell] = UNNUMBERED
        if not graph.is_renumbered or has_bit(&live, bit):
            numbers[cell] = graph.width
            graph.cells[graph.width] = cell
            graph.centrality[graph.width] = 2 * MAX_SIDE - 1 - off_centre(geometry, cell)
            if has_bit(&empty, bit):
                add_bit(&graph.empty, graph.width)
            graph.width += 1


cdef void fill_windows(
    Hypergraph* graph, const Position* pos, const Span* spans, const short* numbers
) noexcept:
    cdef int i, j, number
    for i in range(graph.counts[ATTACKER] + graph.counts[DEFENDER]):
        clear_bits(&graph.windows[i])
        for j in range(pos.rules.k):
            number = numbers[pos.geometry.cell_of[spans[i].start + j * spans[i].step]]
            if number != UNNUMBERED:
                add_bit(&graph.windows[i], number)


cdef void prepare_keys(
    Hypergraph* graph, const Position* pos, Side attacker, bint is_relaxed
) noexcept:
    """A lossless key names the rules by size and k alone, which fix a positional game's lines."""
    cdef const Geometry* geometry = pos.geometry
    cdef int i, word
    graph.has_lossless_keys = geometry.cells <= LOSSLESS_CELLS and not is_relaxed
    graph.size_code = (geometry.rows - 1) * MAX_SIDE + geometry.cols - 1
    graph.size_code = graph.size_code * MAX_SIDE + pos.rules.k - 1
    graph.key = graph.located_key = extended(pos.rules.key, EXACT_KEYS)
    if not graph.is_renumbered and not is_relaxed:
        return
    # Fresh numbers mean nothing without the lines that they lie on, and a relaxed game's lines
    # depend on its root. So the key covers the lines.
    graph.key = extended(graph.key, (graph.counts[ATTACKER] << 16) | graph.counts[DEFENDER])
    for i in range(graph.counts[ATTACKER] + graph.counts[DEFENDER]):
        for word in range((graph.width + WORD_BITS - 1) // WORD_BITS):
            graph.key = extended(graph.key, graph.windows[i].words[word])
    graph.located_key = graph.key
    for word in range(MAX_WORDS):
        for i in range(2):
            graph.located_key = extended(graph.located_key, pos.stones[attacker ^ i].words[word])


cdef void list_images(Hypergraph* graph, const Position* pos, const short* numbers) noexcept:
    cdef int symmetry, number, found = symmetries_of(pos)
    for symmetry in range(MAX_SYMMETRIES):
        if (found >> symmetry) & 1:
            for number in range(graph.width):
                graph.images[graph.symmetries][number] = numbers[
                    source_cell(pos.geometry, symmetry, graph.cells[number])
                ]
            graph.symmetry_names[graph.symmetries] = symmetry
            graph.symmetries += 1


@cython.final
cdef class LineGame:
    """Can the side to move (or with `by_mover` false, the other) win, within `deadline` moves?

    One that several threads will search must be `shared`.

    A `relaxed` game is a positional one that stands in for any rule of gomoku. The attacker wins by
    filling any window that is not blocked yet, and has no forbidden moves. The defender keeps only
    the windows that are sure to win. A defence that holds there also holds in the true game, if the
    defender may take any cell. The attacker's win there proves nothing.
    """

    def __cinit__(
        self, Snapshot game not None, bint by_mover, deadline=None, bint shared=False,
        bint relaxed=False,
    ):
        require(game.pos.rules, GOMOKU_GAME if relaxed else NEEDS, "the exact search")
        cdef Hypergraph* graph = &self.graph
        cdef const Position* pos = &game.pos
        cdef short numbers[MAX_CELLS]
        cdef Side attacker = pos.side ^ (not by_mover)
        cdef int max_lines = 2 * DIRECTIONS * pos.geometry.cells
        if pos.rules.has_forbidden and attacker != RESTRICTED:
            raise ValueError("a defender with forbidden moves has no relaxed game")
        graph.mover = ATTACKER if by_mover else DEFENDER
        graph.deadline = NO_DEADLINE
        if deadline is not None:
            graph.deadline = max(0, min(deadline, MAX_CELLS // 2))
        graph.windows = <Bitboard*>malloc(max_lines * (sizeof(Bitboard) + sizeof(Span)))
        if shared:
            graph.busy = <int64_t*>calloc(BUSY_SLOTS, sizeof(int64_t))
        if graph.windows == NULL or (shared and graph.busy == NULL):
            raise MemoryError
        cdef Span* spans = <Span*>(graph.windows + max_lines)
        graph.rules, graph.spans = pos.rules, spans
        # A defender who moves second has one move fewer before the attacker's last.
        graph.counts[ATTACKER] = list_spans(pos, attacker, graph.deadline, spans)
        graph.counts[DEFENDER] = list_spans(
            pos, attacker ^ 1, graph.deadline - by_mover, spans + graph.counts[ATTACKER]
        )
        if not wins_by_long_runs(pos.rules, attacker ^ 1):
            graph.counts[DEFENDER] = keep_sure_spans(
                pos, spans + graph.counts[ATTACKER], graph.counts[DEFENDER]
            )
        number_cells(graph, pos, spans, numbers)
        fill_windows(graph, pos, spans, numbers)
        prepare_keys(graph, pos, attacker, relaxed)
        list_images(graph, pos, numbers)

    def __dealloc__(self):
        free(self.graph.windows)
        free(self.graph.busy)

    @property
    def width(self):
        """How many cells the search must tell apart."""
        return self.graph.width

    @property
    def lines(self):
        return self.graph.counts[ATTACKER] + self.graph.counts[DEFENDER]
