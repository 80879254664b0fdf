"""Loads the network's numbers or makes them from a rule of thumb, and shows training its inputs."""

cimport cython
from libc.stdint cimport uint16_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from ..game.geometry cimport MAX_CELLS
from ..game.rules cimport TACTICAL_GAME, require
from ..game.snapshot cimport Snapshot
from ..tactics.patterns cimport Patterns, load_patterns
from ..tactics.priors cimport OFFSETS, fill_rough_priors, rough_worth
from ..tactics.shapes cimport combination_of

from ..base.weights_file import WeightsFormat

cdef int FLOATS = HIDDEN * (HIDDEN + 4) + 1

FORMAT = WeightsFormat(
    b"TTT-NNUE",
    1,
    (<int>COMBINATIONS, <int>OFFSETS, <int>HIDDEN),
    FLOATS,
    (sizeof(Network) - FLOATS * sizeof(float)) // sizeof(int16_t),
)

# In the rule of thumb, the mover's cells count for half as much again above this worth.
cdef int URGENT_WORTH = 20


cdef void apply_rule_of_thumb(Network* network) noexcept:
    """The mover's worth less the opponent's. One unit carries that, and one its negative."""
    cdef int combination, worth, as_mover
    cdef int16_t* vector
    network.shortcut[0], network.shortcut[1] = 1, -1
    for combination in range(COMBINATIONS):
        worth, vector = rough_worth(combination), network.vectors[combination]
        as_mover = worth + max(0, worth - URGENT_WORTH) // 2
        vector[0], vector[HIDDEN] = as_mover, -worth
        vector[1], vector[HIDDEN + 1] = -as_mover, worth
    fill_rough_priors(&network.policy)


@cython.final
cdef class Weights:
    """The network in a file of FORMAT, or without `data` the rule of thumb."""

    def __cinit__(self, bytes data=None):
        cdef bytes numbers
        if data is None:
            apply_rule_of_thumb(&self.network)
        else:
            numbers = FORMAT.unpack(data)
            memcpy(&self.network, <const char*>numbers, sizeof(Network))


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
