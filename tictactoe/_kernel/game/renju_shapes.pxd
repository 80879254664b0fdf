# Renju's forbidden cells on a whole board at once. renju.pxd defines them.
#
# Fives, overlines and fours are plain patterns along a track. So is a three, but it counts only if
# the cell that makes it a straight four is not forbidden, and makes no five. Mostly that cell has
# nothing much on its other tracks, which settles it. The few cells that are left are in doubt, and
# need the recursion.
from ..base.bitboard cimport Word
from ..base.lanes cimport LANE_WORDS, Lanes, in_each, load_lanes, store_lanes, union_of_words
from .geometry cimport DIRECTIONS, Geometry

cdef enum:
    REACH = 5          # What lies further along a track has no bearing on a cell's shapes.
    SPAN = 2 * REACH + 1
    MARGIN = 2         # Words of zeros round a set: REACH steps are at most 110 bits.
    BLOCK_WORDS = 8    # Any board's words, in whole vectors.
    PADDED_WORDS = BLOCK_WORDS + 2 * MARGIN

cdef struct Survey:
    const Geometry* geometry
    Word crosses[PADDED_WORDS]  # The board starts after the margin.
    Word empty[PADDED_WORDS]
    Word forbidden[BLOCK_WORDS]
    Word in_doubt[BLOCK_WORDS]

cdef struct Shapes:
    # The cells on which a stone of X's makes each of these along one direction.
    Lanes five, foul, four, three  # A foul is an overline, or two fours on the one track.
    Lanes threes[4]                # By where the straight four would start: 3 steps back, to 0.


cdef inline void look_along(const Word* words, int step, int reach, Lanes* seen) noexcept nogil:
    """Bit b of `seen[n]` is bit b + n * step of the words, for each n up to `reach` either way."""
    cdef const Word* first
    cdef int n, offset
    for n in range(-reach, reach + 1):
        offset = n * step + 64 * MARGIN
        first = words + (offset >> 6) - <int>MARGIN
        seen[n] = (load_lanes(first) >> (offset & 63)) | (
            load_lanes(first + 1) << 1 << (~offset & 63)
        )


cdef inline void count_gaps(
    const Lanes* cross, const Lanes* empty, int first, int length, Lanes* none, Lanes* one
) noexcept nogil:
    """Whether a stretch through the cell has only stones of X's besides it, or all but one gap."""
    cdef int n
    none[0], one[0] = ~in_each(0), in_each(0)
    for n in range(first, first + length):
        if n != 0:
            one[0] = one[0] & cross[n] | none[0] & empty[n]
            none[0] &= cross[n]


cdef inline void find_shapes(
    const Survey* survey, int word, int step, Shapes* shapes
) noexcept nogil:
    cdef Lanes[SPAN] crosses, empties
    cdef Lanes* cross = &crosses[<int>REACH]
    cdef Lanes* empty = &empties[<int>REACH]
    cdef Lanes full, one_gap, flanked
    cdef Lanes five = in_each(0), foul = in_each(0), three = in_each(0)
    cdef Lanes four = in_each(0), earlier_fours = in_each(0)
    cdef int first
    look_along(&survey.crosses[MARGIN + word], step, REACH, cross)
    look_along(&survey.empty[MARGIN + word], step, REACH - 1, empty)
    for first in range(-4, 1):
        count_gaps(cross, empty, first, 5, &full, &one_gap)
        flanked = cross[first - 1] | cross[first + 5]
        five |= full & ~flanked
        # Neighbouring windows are one straight four. Those further apart are two fours.
        foul |= full & flanked | one_gap & ~flanked & earlier_fours
        earlier_fours |= four
        four = one_gap & ~flanked
    for first in range(-3, 1):
        count_gaps(cross, empty, first, 4, &full, &one_gap)
        flanked = cross[first - 2] | cross[first + 5]
        shapes.threes[first + 3] = one_gap & empty[first - 1] & empty[first + 4] & ~flanked
        three |= shapes.threes[first + 3]
    shapes.five, shapes.foul, shapes.four, shapes.three = five, foul, earlier_fours | four, three


cdef inline void survey_board(Survey* survey) noexcept nogil:
    cdef const Geometry* geometry = survey.geometry
    cdef Shapes[BLOCK_WORDS][DIRECTIONS] shapes
    cdef Shapes* each
    cdef Lanes five, foul, four, three, two_threes, legal, any_doubt = in_each(0)
    cdef int vector, word, direction, vectors = (geometry.words + LANE_WORDS - 1) // <int>LANE_WORDS
    for vector in range(vectors):
        word = vector * LANE_WORDS
        five = foul = four = three = two_threes = in_each(0)
        for direction in range(DIRECTIONS):
            each = &shapes[vector][direction]
            find_shapes(survey, word, geometry.steps[direction], each)
            five, foul = five | each.five, foul | each.foul | four & each.four
            two_threes |= three & each.three
            four, three = four | each.four, three | each.three
        legal = five | ~load_lanes(&survey.empty[MARGIN + word])
        store_lanes(&survey.forbidden[word], foul & ~legal)
        store_lanes(&survey.in_doubt[word], two_threes & ~foul & ~legal)
        any_doubt |= two_threes & ~foul & ~legal
    if union_of_words(&any_doubt):
        settle_threes(survey, shapes, vectors)


cdef inline void settle_threes(
    Survey* survey, Shapes (*shapes)[DIRECTIONS], int vectors
) noexcept nogil:
    """Move the cells with two threes that are surely real from `in_doubt` to `forbidden`.

    A stone that makes a straight four can be forbidden, or make five, only by what it makes on its
    other tracks: a four or more, or two threes. The stone of the three lies on none of those.
    """
    cdef Word[DIRECTIONS][PADDED_WORDS] risky
    cdef Lanes[SPAN] risks
    cdef Lanes* risk = &risks[<int>REACH]
    cdef Lanes found, three, real, one_real, two_real, in_stretch
    cdef Shapes* each
    cdef int vector, word, direction, other, first, n
    for direction in range(DIRECTIONS):
        for word in range(PADDED_WORDS):
            risky[direction][word] = 0
        for vector in range(vectors):
            word, found, three = MARGIN + vector * LANE_WORDS, in_each(0), in_each(0)
            for other in range(DIRECTIONS):
                if other != direction:
                    each = &shapes[vector][other]
                    found |= each.five | each.foul | each.four | three & each.three
                    three |= each.three
            store_lanes(&risky[direction][word], found & load_lanes(&survey.empty[word]))
    for vector in range(vectors):
        word, one_real, two_real = vector * LANE_WORDS, in_each(0), in_each(0)
        for direction in range(DIRECTIONS):
            look_along(&risky[direction][MARGIN + word], survey.geometry.steps[direction], 3, risk)
            real = in_each(0)
            for first in range(-3, 1):
                in_stretch = in_each(0)
                for n in range(first, first + 4):
                    if n != 0:
                        in_stretch |= risk[n]
                real |= shapes[vector][direction].threes[first + 3] & ~in_stretch
            two_real, one_real = two_real | one_real & real, one_real | real
        found = load_lanes(&survey.in_doubt[word])
        store_lanes(&survey.in_doubt[word], found & ~two_real)
        store_lanes(&survey.forbidden[word], load_lanes(&survey.forbidden[word]) | found & two_real)
