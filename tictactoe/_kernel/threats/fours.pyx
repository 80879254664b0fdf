"""The class through which Python runs the search of fours. fours.pxd has the search."""

cimport cython
from libc.stdlib cimport free, malloc

from ..base.limits cimport Limits
from ..base.table cimport TableMemory
from ..game.position cimport is_finished
from ..game.rules cimport GOMOKU_GAME, require
from ..game.snapshot cimport Snapshot
from ..tactics.patterns cimport load_patterns

from ..base.outcome import Outcome

NEEDS = <int>GOMOKU_GAME

cdef enum:
    NODES_PER_BATCH = 128


@cython.final
cdef class FourSearch:
    """Searches for a win by fours of the side to move. It can be run in several slices."""

    cdef Patterns* board
    cdef TableMemory memory
    cdef readonly int plies   # The length of the last win that was found, or 0.
    cdef readonly tuple line  # Its moves, but for the two that follow the last four.

    def __cinit__(self, Snapshot game not None, TableMemory memory not None):
        require(game.pos.rules, NEEDS, "the search of fours")
        if is_finished(&game.pos):
            raise ValueError("the game is over")
        self.board, self.memory, self.line = <Patterns*>malloc(sizeof(Patterns)), memory, ()
        if self.board == NULL:
            raise MemoryError
        load_patterns(self.board, game)

    def __dealloc__(self):
        free(self.board)

    def run(self, Limits limits not None, int thread=0):
        """Look for a win that is shorter than the last. INCONCLUSIVE proves that there is none."""
        cdef short line[MAX_CELLS + 1]
        cdef Meter meter
        cdef Fours fours = new_fours(self.board, &meter, &self.memory.table, ANY_NODES)
        cdef int found, plies = self.plies - 2 if self.plies else ANY_PLIES
        fours.line = &line[0]
        limits.open_meter(&meter, NODES_PER_BATCH, thread == 0)
        with nogil:
            found = search_fours(&fours, NO_BIT, plies)
        limits.close_meter(&meter)
        if not found:
            return Outcome.PAUSED if meter.stopped else Outcome.INCONCLUSIVE
        self.plies = found
        self.line = tuple(
            [self.board.pos.geometry.cell_of[line[ply]] for ply in range(max(found - 2, 1))]
        )
        return Outcome.PROVEN
