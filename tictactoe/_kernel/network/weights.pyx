"""Holds the engine's network, and shows training its inputs."""

cimport cython
from libc.stdint cimport uint16_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from ..game.geometry cimport MAX_CELLS
from ..game.rules cimport TACTICAL_GAME, require
from ..game.snapshot cimport Snapshot
from ..tactics.pattern_net cimport file_format, load_net
from ..tactics.patterns cimport Patterns, load_patterns
from ..tactics.shapes cimport combination_of

FORMAT = file_format(b"TTT-NNUE")


@cython.final
cdef class Weights:
    """The network in a file of FORMAT, or without `data` the rule of thumb."""

    def __cinit__(self, bytes data=None):
        load_net(&self.network, None if data is None else FORMAT.unpack(data))


def inputs(Snapshot game not None):
    """Each cell's combination for the mover, and then for the opponent: 2 × 400 of uint16."""
    require(game.pos.rules, TACTICAL_GAME, "the network")
    cdef Patterns* board = <Patterns*>malloc(sizeof(Patterns))
    cdef uint16_t[2][MAX_CELLS] combinations
    cdef int cell, whose
    if board == NULL:
        raise MemoryError
    load_patterns(board, game)
    memset(combinations, 0, sizeof(combinations))
    for whose in range(2):
        for cell in range(board.pos.geometry.cells):
            combinations[whose][cell] = combination_of(
                board.profiles[board.pos.geometry.bit_of[cell]][board.pos.side ^ whose]
            )
    free(board)
    return (<char*>combinations)[:sizeof(combinations)]
