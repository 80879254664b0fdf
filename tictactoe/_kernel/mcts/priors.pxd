# From an evaluator's priors to a node's candidates.
#
# A node cannot have more children than visits, and most nodes get one or two. So a node keeps only
# its best KEPT_PRIORS moves, and its memory does not depend on the size of the board. One that has
# tried them all and wants another is evaluated again, and then keeps enough to grow fourfold.
from libc.math cimport M_PI, cos, exp, log, sqrt
from libc.stdint cimport int16_t, uint64_t, uint8_t

from ..base.hashing cimport random_below
from ..game.geometry cimport MAX_CELLS
from .tree cimport Candidate

cdef enum:
    UNIFORM_STEPS = 1 << 30
    KEPT_PRIORS = 16
    REGROWTH = 3  # On a later evaluation, a node keeps this many candidates for each child.

cdef struct MoveOrder:
    # Every move number, shuffled. Each node reads it from a random place, and of moves with equal
    # priors tries first the one that it meets first. So no corner of the board is favoured.
    int count
    int16_t moves[2 * MAX_CELLS]  # Twice over, so that a reader need not wrap round.


cdef inline void shuffle_moves(MoveOrder* order, int count, uint64_t random) noexcept nogil:
    cdef int i, other
    order.count = count
    for i in range(count):
        order.moves[i] = i
        other = random_below(&random, i + 1)
        order.moves[i], order.moves[other] = order.moves[other], order.moves[i]
    for i in range(count):
        order.moves[count + i] = order.moves[i]


cdef inline double weigh_legal(double* priors, const uint8_t* mask, int count) noexcept nogil:
    """The sum of the legal moves' priors. If they are all 0, they first become 1."""
    cdef double[4] sums = [0, 0, 0, 0]  # Four, so that no addition waits for the one before.
    cdef int lane, move, whole = count & ~3
    for move in range(0, whole, 4):
        for lane in range(4):
            sums[lane] += priors[move + lane] * mask[move + lane]
    cdef double total = sums[0] + sums[1] + sums[2] + sums[3]
    for move in range(whole, count):
        total += priors[move] * mask[move]
    if total == 0:
        for move in range(count):
            priors[move] = 1
            total += mask[move]
    return total


cdef inline void keep_best(
    const double* priors, const uint8_t* mask, double total, const int16_t* order, int count,
    Candidate* out, int wanted,
) noexcept nogil:
    """Write the best `wanted` of the moves under `mask`, the best last. There must be enough."""
    cdef double best[MAX_CELLS]
    cdef int16_t moves[MAX_CELLS]
    cdef double prior, bar = -1
    cdef int i, place, found = 0
    for i in range(count):
        prior = priors[order[i]]
        if prior <= bar or not mask[order[i]]:
            continue
        found += found < wanted
        place = found - 1
        while place and best[place - 1] < prior:
            best[place], moves[place] = best[place - 1], moves[place - 1]
            place -= 1
        best[place], moves[place] = prior, order[i]
        if found == wanted:
            bar = best[found - 1]
    for i in range(wanted):
        out[wanted - 1 - i].prior = best[i] / total
        out[wanted - 1 - i].move = moves[i]


cdef inline double uniform(uint64_t* random) noexcept nogil:
    """Above 0 and below 1."""
    return (random_below(random, UNIFORM_STEPS) + 0.5) / <double>UNIFORM_STEPS


cdef inline double log_gamma_sample(double alpha, uint64_t* random) noexcept nogil:
    """The logarithm of a sample of Gamma(alpha), since for a small alpha that underflows.

    It is a sample of Gamma(alpha + 1), by Marsaglia and Tsang's rejection, times U ** (1 / alpha).
    """
    cdef double normal, cube, centre = alpha + 2.0 / 3
    while True:
        normal = sqrt(-2 * log(uniform(random)))
        normal *= cos(2 * M_PI * uniform(random))
        cube = 1 + normal / sqrt(9 * centre)
        cube *= cube * cube
        if cube > 0 and (
            log(uniform(random)) < normal * normal / 2 + centre * (1 - cube + log(cube))
        ):
            return log(centre * cube) + log(uniform(random)) / alpha


cdef inline void add_noise(
    double* priors, const uint8_t* mask, int count, double total, double share, double alpha,
    uint64_t* random,
) noexcept nogil:
    """Give `share` of the legal moves' `total` to a sample of Dirichlet(alpha). It then is 1."""
    cdef double samples[MAX_CELLS]
    cdef double largest = -1e300, sampled = 0
    cdef int move
    for move in range(count):
        if mask[move]:
            samples[move] = log_gamma_sample(alpha, random)
            largest = max(largest, samples[move])
    for move in range(count):
        if mask[move]:
            samples[move] = exp(samples[move] - largest)
            sampled += samples[move]
    for move in range(count):
        if mask[move]:
            priors[move] = (1 - share) * (priors[move] / total) + share * samples[move] / sampled
