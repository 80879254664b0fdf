# A pairing that X is free to follow under renju.
#
# Let O be to move, and let each of O's windows hold one of some disjoint pairs of empty cells. If O
# plays in a pair that is still empty, X takes its other cell. After any other move X takes a cell
# of any empty pair, since X cannot pass. Once none is empty, each has a stone of X's, so O has no
# window left and the rest of the game does not matter. Until then X gets no cell outside the pairs,
# and at most one of each. So a shape (see fouls.pxd) that lacks n stones can be completed only if
# at least n pairs have a cell that counts in it. The pairing is *safe* if the shapes that can be
# completed put no cell of a pair in danger.
#
# That condition, and not the room for the pairs, is what is hard to meet. So this is a backtracking
# search that keeps to it at each step.
from libc.string cimport memset

from ..base.bitboard cimport Bit, clear_bits, has_bit, list_bits, take_bit
from ..base.sets cimport both, either, plus, several, size, some, within, without
from ..game.renju cimport RENJU_K
from .fouls cimport WIDTH, Cells, Marks, Shape, Shapes, in_danger, mark
from .tuning cimport AVOIDED_COST, CONTESTED_COST, COVER_GAIN, NEAR_LACK, PAIRS_TRIED

cdef enum:
    MAX_PAIRS = WIDTH // 2
    REACH = RENJU_K - 2  # Windows that share a pair are at most this far apart in their list.
    PAIRS_IN_WINDOW = RENJU_K * (RENJU_K - 1) // 2

cdef struct Pairing:
    Shapes* shapes  # Their lacks go down by one for each pair that they meet.
    Cells avoided   # Other cells are preferred.
    int steps_left
    int count
    Cells pairs[MAX_PAIRS]

cdef struct Progress:
    Cells paired
    Marks one_short  # The shapes that one more pair could complete, or that can be already,
    Marks completed  # and those that can.

cdef struct Choices:
    int count
    int costs[PAIRS_IN_WINDOW]
    Cells pairs[PAIRS_IN_WINDOW]


cdef inline bint find_safe_pairing(
    Pairing* pairing, Cells* gaps, int windows, const Marks* one_short
) noexcept nogil:
    """`gaps` has each window's, in order along each track, and room for MAX_PAIRS more such lists.

    The shapes' lacks and `one_short` must be those of the position. A success leaves the lacks
    lowered.
    """
    cdef Progress progress
    memset(&progress, 0, sizeof(Progress))
    progress.one_short, pairing.count = one_short[0], 0
    return cover(pairing, gaps, windows, &progress)


cdef inline bint cover(
    Pairing* pairing, Cells* gaps, int windows, const Progress* before
) noexcept nogil:
    """Add pairs for the windows that have none yet."""
    cdef Choices choices
    cdef Progress after
    cdef Cells pair
    cdef int i, _, left
    if windows == 0:
        return True
    list_choices(pairing, gaps, windows, before, &choices)
    for _ in range(min(choices.count, PAIRS_TRIED)):
        if pairing.steps_left == 0:
            break
        pairing.steps_left -= 1
        pair, after, left = take_cheapest(&choices), before[0], 0
        count_pair(pairing.shapes, pair, &after)
        if not some(both(in_danger(&after.completed), after.paired)):
            for i in range(windows):
                gaps[windows + left] = gaps[i]
                left += not within(pair, gaps[i])
            pairing.pairs[pairing.count] = pair
            pairing.count += 1
            if cover(pairing, gaps + windows, left, &after):
                return True
            pairing.count -= 1
        uncount_pair(pairing.shapes, pair)
    return False


cdef inline void count_pair(Shapes* shapes, Cells pair, Progress* progress) noexcept nogil:
    cdef const Shape* shape
    cdef int i, index
    cdef Bit cell
    progress.paired = either(progress.paired, pair)
    while (cell := take_bit(&pair)) >= 0:
        for i in range(shapes.counts_through[cell]):
            index = shapes.through[cell][i]
            shape = &shapes.shapes[index]
            if not some(both(shape.counted, pair)):  # Or else the other cell will count it.
                shapes.lacks[index] -= 1
                if shapes.lacks[index] == 1:
                    mark(&progress.one_short, shape)
                elif shapes.lacks[index] == 0:
                    mark(&progress.completed, shape)


cdef inline void uncount_pair(Shapes* shapes, Cells pair) noexcept nogil:
    cdef int i, index
    cdef Bit cell
    while (cell := take_bit(&pair)) >= 0:
        for i in range(shapes.counts_through[cell]):
            index = shapes.through[cell][i]
            shapes.lacks[index] += not some(both(shapes.shapes[index].counted, pair))


cdef inline void list_choices(
    const Pairing* pairing, const Cells* gaps, int windows, const Progress* progress,
    Choices* choices,
) noexcept nogil:
    """The pairs for the window that is hardest to cover. None, if the cells cannot suffice.

    Neighbouring windows that could share a pair make one *demand*.
    """
    cdef short cells[RENJU_K]
    cdef int costs[RENJU_K]
    cdef Cells pair, free, shared, all_free, wanted, contested
    cdef Cells barred = either(progress.paired, in_danger(&progress.one_short))
    cdef int i, j, other, hardest = 0, fewest = WIDTH, demands = 0
    clear_bits(&shared)
    all_free = wanted = contested = shared
    choices.count = 0
    for i in range(windows):
        free = without(gaps[i], barred)
        if not several(free):
            return
        if several(both(shared, free)):
            shared = both(shared, free)
        else:
            contested, wanted = either(contested, both(wanted, shared)), either(wanted, shared)
            shared, demands = free, demands + 1
        all_free = either(all_free, free)
        if size(shared) < fewest:
            hardest, fewest = i, size(shared)
    if size(all_free) < 2 * demands:
        return
    contested = either(contested, both(wanted, shared))
    free = without(gaps[hardest], barred)
    for i in range(list_bits(&free, cells)):
        costs[i] = cost_of(pairing, cells[i]) + CONTESTED_COST * has_bit(&contested, cells[i])
        for j in range(i):
            clear_bits(&pair)
            pair = choices.pairs[choices.count] = plus(plus(pair, cells[i]), cells[j])
            choices.costs[choices.count] = costs[i] + costs[j]
            for other in range(max(hardest - REACH, 0), min(hardest + REACH + 1, windows)):
                choices.costs[choices.count] -= COVER_GAIN * within(pair, gaps[other])
            choices.count += 1


cdef inline int cost_of(const Pairing* pairing, Bit cell) noexcept nogil:
    cdef const Shapes* shapes = pairing.shapes
    cdef int i, lack, cost = AVOIDED_COST * has_bit(&pairing.avoided, cell)
    for i in range(shapes.counts_through[cell]):
        lack = shapes.lacks[shapes.through[cell][i]]
        cost += min(max(1 + NEAR_LACK - lack, 0), NEAR_LACK)
    return cost


cdef inline Cells take_cheapest(Choices* choices) noexcept nogil:
    cdef int i, best = 0
    for i in range(1, choices.count):
        if choices.costs[i] < choices.costs[best]:
            best = i
    cdef Cells pair = choices.pairs[best]
    choices.count -= 1
    choices.pairs[best] = choices.pairs[choices.count]
    choices.costs[best] = choices.costs[choices.count]
    return pair
