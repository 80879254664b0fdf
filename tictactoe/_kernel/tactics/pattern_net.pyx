"""Loads a pattern network's weights, or makes them from a rule of thumb."""

from libc.math cimport log
from libc.string cimport memcpy

from ..game.geometry cimport DIRECTIONS
from .patterns cimport RECENT_MOVES
from .policy cimport OFFSETS
from .ranking cimport PRIOR_UNIT
from .shapes cimport SHAPES, THREATS, Quad, combination_table, profile_table, shape_in, threat_of

from ..base.weights_file import WeightsFormat

cdef enum:
    FILE_VERSION = 1

# The rule of thumb. Training starts from it, and games with k < 5, which the fitted weights have
# never seen, keep it. A cell is worth its four shapes and its threat, in VECTOR_UNITs.
cdef int[SHAPES] SHAPE_WORTH = [0, 0, 1, 3, 4, 5, 8, 22, 28, 26, 120, 200]
cdef int[THREATS] THREAT_WORTH = [0, 0, 3, 0, 0, 90, 0, 30, 160, 0, 0]
cdef int URGENT_WORTH = 20          # Above this, the mover's cells count for half as much again.
cdef double MODEST_WORTH = 6        # A move's odds grow as a power of 1 + worth / this:
cdef double[2] POWERS = [1.5, 1.3]  # for the mover's own worth, and for the opponent's.
cdef int FADING_STEPS = 8           # They fall by a factor of e with so many steps from a move.


cdef object file_format(bytes magic):
    cdef int floats = HIDDEN * (HIDDEN + 4) + 1
    cdef int integers = (sizeof(PatternNet) - floats * sizeof(float)) // sizeof(int16_t)
    sizes = <int>COMBINATIONS, <int>OFFSETS, <int>HIDDEN
    return WeightsFormat(magic, <int>FILE_VERSION, sizes, floats, integers)


cdef int load_net(PatternNet* net, bytes numbers) except -1:
    if numbers is None:
        fill_rough_values(net)
        fill_rough_policy(&net.policy)
    elif <size_t>len(numbers) == sizeof(PatternNet):
        memcpy(net, <const char*>numbers, sizeof(PatternNet))
    else:
        raise ValueError(f"a network has {sizeof(PatternNet)} bytes, not {len(numbers)}")
    return 0


cdef int rough_worth(int combination) noexcept:
    cdef Quad quad = combination_table()[combination]
    cdef int direction, worth = THREAT_WORTH[threat_of(profile_table()[quad])]
    for direction in range(DIRECTIONS):
        worth += SHAPE_WORTH[shape_in(quad, direction)]
    return worth


cdef void fill_rough_values(PatternNet* net) noexcept:
    """The mover's worth less the opponent's. One unit carries that, and one its negative."""
    cdef int combination, worth, as_mover
    cdef int16_t* vector
    net.shortcut[0], net.shortcut[1] = 1, -1
    for combination in range(COMBINATIONS):
        worth, vector = rough_worth(combination), net.vectors[combination]
        as_mover = worth + max(0, worth - URGENT_WORTH) // 2
        vector[0], vector[HIDDEN] = as_mover, -worth
        vector[1], vector[HIDDEN + 1] = -as_mover, worth


cdef void fill_rough_policy(Policy* policy) noexcept:
    cdef int combination, whose, age, down, across, prior
    for combination in range(COMBINATIONS):
        for whose in range(2):
            prior = <int>(
                POWERS[whose] * PRIOR_UNIT * log(1 + rough_worth(combination) / MODEST_WORTH)
            )
            policy.by_combination[False][whose][combination] = prior
            policy.by_combination[True][whose][combination] = prior
    for age in range(RECENT_MOVES):
        for down in range(OFFSETS):
            for across in range(OFFSETS):
                policy.by_distance[age][down][across] = (
                    -PRIOR_UNIT * max(down, across) // FADING_STEPS
                )
