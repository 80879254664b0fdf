# The exact search as Python sees it, and its memory.
cimport cython
from libc.stdint cimport uintptr_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from ..base.limits cimport Limits
from ..base.table cimport TableMemory
from .line_game cimport LineGame
from .pruning cimport ALL_PRUNING

from ..base.outcome import Outcome

MAX_WIDTH = <int>WIDTH


cdef void* carve(uintptr_t* address, size_t count, size_t size) noexcept:
    """Take an array from the front of a block."""
    address[0] += count * size
    return <void*>(address[0] - count * size)


cdef uintptr_t lay_out(Negamax* search, uint16_t** line_lists, uintptr_t address) noexcept:
    """Place the search's arrays from `address` on, widest items first, and return their end."""
    cdef size_t lines = search.graph.counts[ATTACKER] + search.graph.counts[DEFENDER]
    cdef size_t levels = search.graph.width + 2  # Each level takes a cell, or splits some off.
    cdef int role
    search.path = <Node*>carve(&address, levels, sizeof(Node))
    search.decisions = <Decision*>carve(&address, lines + PAIRING_STEPS, sizeof(Decision))
    search.windows = <Cells*>carve(&address, lines, sizeof(Cells))
    for role in range(2):
        search.surveys[role].gaps = <Cells*>carve(&address, lines, sizeof(Cells))
    search.pairing.loose = <uint16_t*>carve(&address, lines, sizeof(uint16_t))
    search.pairing.anchors = <uint16_t*>carve(&address, lines, sizeof(uint16_t))
    line_lists[0] = <uint16_t*>carve(&address, levels * lines, sizeof(uint16_t))
    for role in range(2):
        search.surveys[role].sizes = <uint8_t*>carve(&address, lines, sizeof(uint8_t))
    return address


cdef void load_root(Negamax* search, uint16_t* line_lists) noexcept:
    cdef const Hypergraph* graph = search.graph
    cdef Node* root = search.path
    cdef int i
    search.node = root
    root.counts[ATTACKER], root.counts[DEFENDER] = graph.counts[ATTACKER], graph.counts[DEFENDER]
    root.lines[ATTACKER], root.lines[DEFENDER] = line_lists, line_lists + graph.counts[ATTACKER]
    for i in range(graph.counts[ATTACKER] + graph.counts[DEFENDER]):
        line_lists[i] = i
        memcpy(&search.windows[i], &graph.windows[i], sizeof(Cells))
    memcpy(&root.empty, &graph.empty, sizeof(Cells))
    root.mover, root.deadline = graph.mover, graph.deadline
    root.cutoff_above, root.twins = NO_CUTOFF, NO_CELLS


@cython.final
cdef class ExactSearch:
    """One thread's search of a line game. It can be run in several slices."""

    cdef Negamax search
    cdef void* block
    cdef LineGame game
    cdef TableMemory memory
    cdef int result

    def __cinit__(
        self, LineGame game not None, TableMemory memory not None, int pruning=ALL_PRUNING
    ):
        cdef Negamax* search = &self.search
        cdef uint16_t* line_lists
        if game.graph.width > WIDTH:
            raise ValueError(f"this search takes {MAX_WIDTH} cells, not {game.graph.width}")
        self.game, self.memory, self.result = game, memory, UNSETTLED
        search.graph, search.table, search.pruning = &game.graph, &memory.table, pruning
        self.block = malloc(lay_out(search, &line_lists, 0))  # Laid out from 0, it gives its size.
        if self.block == NULL:
            raise MemoryError
        lay_out(search, &line_lists, <uintptr_t>self.block)
        load_root(search, line_lists)

    def __dealloc__(self):
        free(self.block)

    def run(self, Limits limits not None, int thread=0):
        """Search until the attacker's win is proven or disproven, or the slice ends."""
        if self.result == UNSETTLED:
            limits.open_meter(&self.search.meter, NODES_PER_BATCH, thread == 0)
            with nogil:
                self.result = negamax(&self.search)
            limits.close_meter(&self.search.meter)
        if self.result == UNSETTLED:
            return Outcome.PAUSED
        return Outcome.PROVEN if self.result == ATTACKER else Outcome.DISPROVEN

    @property
    def move(self):
        """The cell with which the mover succeeds; None if there is none, or if any will do."""
        cdef const Node* root = self.search.path
        if self.result != root.mover or root.move == NO_BIT:
            return None
        return self.search.graph.cells[root.move]

    @property
    def fired(self):
        """How often each pruning rule has applied, by the number of its bit."""
        return list(self.search.fired)
