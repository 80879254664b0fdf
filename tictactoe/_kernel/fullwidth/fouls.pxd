# Where X may come to be forbidden a move under renju, if X gets only some of the empty cells.
#
# A forbidden move completes two fours, two threes, or one *foul*: a shape that forbids by itself.
# Each kind is a pattern along one track, in which # is a cell that counts, _ must be empty, and a
# flank, |, must not be X's. A *shape* is one such pattern at one place on the board, and its *lack*
# is how many more stones of X's complete it. A stone of O's between its flanks ends it.
#
#     four    |#####|     4 stones        foul    ######       all of them: an overline,
#     three   |_####_|    3 stones                #_###_#      or two fours on one track
#                                                 ##_##_##
#                                                 ###_#_###
#
# No double on one track is missed. Let two windows of five through a cell have a four each. A flank
# of each lies in the other, and must be its gap. So windows 1 cell apart are one straight four, and
# those 2, 3 or 4 apart are the last three fouls. Two patterns of a three through one cell have the
# same stones, and so are one three.
#
# A cell is *in danger* if it may complete a foul, or fours or threes on two tracks. That takes in
# every forbidden cell. It also takes in some legal ones, such as those with a false three. In
# return, a further stone of O's never puts a cell in danger, though it can make a false three real.
from libc.stdint cimport int8_t, uint8_t
from libc.string cimport memset

from ..base.bitboard cimport Bit, TwoWords, add_all, add_bit, clear_bits, has_bit, overlap, take_bit
from ..base.platform cimport invariant
from ..base.sets cimport both, either, minus, size, some, without
from ..game.geometry cimport DIRECTIONS, MAX_CELLS, on_board
from ..game.position cimport Position, empty_bits
from ..game.renju cimport RESTRICTED

# A set of cells, numbered as in a `LineGame`. The stones of the root are left out of every set.
ctypedef TwoWords Cells

cdef enum:
    WIDTH = 128
    PATTERNS = 6
    MAX_SHAPES = PATTERNS * DIRECTIONS * MAX_CELLS
    MAX_THROUGH = DIRECTIONS * (5 + 4 + 6 + 5 + 6 + 7)  # The shapes in which one cell counts.
    ENDED = 64  # The lack of a shape that can never be completed. Pairs take at most 7 from it.

cdef enum:
    FOUR
    THREE
    FOUL
    KINDS

cdef struct Shape:
    Cells counted     # The # cells of its pattern.
    Cells no_noughts  # The # and _ cells. A stone of O's there ends it,
    Cells no_crosses  # and so does one of X's on these, the _ and | cells.
    int8_t root_lack  # How many of `counted` X must get.
    uint8_t kind, direction

cdef struct Marks:
    # A set of shapes, summed up as the union of their counted cells, by kind and direction.
    Cells cells[KINDS][DIRECTIONS]

cdef struct Shapes:
    int count
    int counts_through[WIDTH]          # By cell: in how many shapes it counts,
    short through[WIDTH][MAX_THROUGH]  # and their places in `shapes`.
    int8_t lacks[MAX_SHAPES]           # By shape: its lack in the position in hand.
    Shape shapes[MAX_SHAPES]
    const Shape* completed[MAX_SHAPES]  # Scratch space.


cdef inline void list_shapes(Shapes* shapes, const Position* pos, const short* numbers) noexcept:
    """`numbers` has each bit's number. X never takes a cell with a negative one."""
    cdef int cell, direction
    cdef Bit bit
    shapes.count = 0
    memset(shapes.counts_through, 0, sizeof(shapes.counts_through))
    for cell in range(pos.geometry.cells):
        bit = pos.geometry.bit_of[cell]
        for direction in range(DIRECTIONS):
            add_shape(shapes, pos, numbers, bit, direction, FOUR, b"|#####|", 4)
            add_shape(shapes, pos, numbers, bit, direction, THREE, b"|_####_|", 3)
            add_shape(shapes, pos, numbers, bit, direction, FOUL, b"######", 6)
            add_shape(shapes, pos, numbers, bit, direction, FOUL, b"#_###_#", 5)
            add_shape(shapes, pos, numbers, bit, direction, FOUL, b"##_##_##", 6)
            add_shape(shapes, pos, numbers, bit, direction, FOUL, b"###_#_###", 7)


cdef inline void add_shape(
    Shapes* shapes, const Position* pos, const short* numbers, Bit bit, int direction, int kind,
    const char* pattern, int stones,
) noexcept:
    """Add the shape that starts on `bit`, unless it has ended at the root."""
    cdef Shape* shape = &shapes.shapes[shapes.count]
    cdef int step = pos.geometry.steps[direction]
    memset(shape, 0, sizeof(Shape))
    shape.root_lack, shape.kind, shape.direction = stones, kind, direction
    bit -= step * (pattern[0] == b"|")
    while pattern[0]:
        if not on_board(pos.geometry, bit) or has_bit(&pos.stones[RESTRICTED ^ 1], bit):
            if pattern[0] != b"|":
                return
        elif has_bit(&pos.stones[RESTRICTED], bit):
            if pattern[0] != b"#":
                return
            shape.root_lack -= 1
        elif numbers[bit] >= 0:
            add_bit(&shape.counted if pattern[0] == b"#" else &shape.no_crosses, numbers[bit])
            if pattern[0] != b"|":
                add_bit(&shape.no_noughts, numbers[bit])
        bit, pattern = bit + step, pattern + 1
    cdef Cells counted = shape.counted
    while (bit := take_bit(&counted)) >= 0:
        shapes.through[bit][shapes.counts_through[bit]] = shapes.count
        shapes.counts_through[bit] += 1
    shapes.count += 1


cdef inline int lack_of(const Shape* shape, Cells crosses, Cells walls) noexcept nogil:
    """A shape that lacks 0 or less forbids nothing: a new stone in it makes a longer shape."""
    if some(either(both(shape.no_crosses, crosses), both(shape.no_noughts, walls))):
        return ENDED
    return shape.root_lack - size(both(shape.counted, crosses))


cdef inline Cells count_lacks(
    Shapes* shapes, Cells crosses, Cells noughts, Marks* one_short
) noexcept nogil:
    """Mark the shapes that lack one stone. Return the cells on which X makes exactly five."""
    cdef const Shape* shape
    cdef Cells fives
    cdef int i, lack
    clear_bits(&fives)
    memset(one_short, 0, sizeof(Marks))
    for i in range(shapes.count):
        shape = &shapes.shapes[i]
        lack = shapes.lacks[i] = lack_of(shape, crosses, noughts)
        if lack == 1:
            mark(one_short, shape)
        elif lack == 0 and shape.kind == FOUR:
            add_all(&fives, &shape.counted)
    return without(fives, crosses)


cdef inline void mark(Marks* marks, const Shape* shape) noexcept nogil:
    add_all(&marks.cells[shape.kind][shape.direction], &shape.counted)


cdef inline Cells in_danger(const Marks* marks) noexcept nogil:
    """The cells that are in danger, if these shapes can be completed. Some may have stones."""
    cdef Cells danger, fours, threes
    cdef int direction
    clear_bits(&danger)
    fours = threes = danger
    for direction in range(DIRECTIONS):
        danger = either(danger, marks.cells[<int>FOUL][direction])
        danger = either(danger, both(fours, marks.cells[<int>FOUR][direction]))
        danger = either(danger, both(threes, marks.cells[<int>THREE][direction]))
        add_all(&fours, &marks.cells[<int>FOUR][direction])
        add_all(&threes, &marks.cells[<int>THREE][direction])
    return danger


cdef inline Cells needed_walls(
    Shapes* shapes, Cells crosses, const Cells* choices, int count, const Bit* o_moves, int turns,
    Cells walls,
) noexcept nogil:
    """Add to `walls` enough of O's moves to keep every cell of the choices out of danger.

    X may get one cell of each choice, in any order. `o_moves` are O's since the root, with NO_BIT
    for a pass, and all of them together must be enough. Each is then left out if the rest suffice,
    the latest first, since a proof that does without O's last move also answers others.
    """
    cdef const Shape* shape
    cdef Cells chosen, kept, no_walls
    cdef int i, j, lack, completed = 0
    clear_bits(&no_walls)
    chosen = kept = no_walls
    for j in range(count):
        add_all(&chosen, &choices[j])
    for i in range(shapes.count):
        shape = &shapes.shapes[i]
        if overlap(&shape.counted, &chosen):
            lack = lack_of(shape, crosses, walls)
            if 0 < lack <= size(both(shape.counted, chosen)):
                for j in range(count):
                    lack -= overlap(&shape.counted, &choices[j])
                shapes.completed[completed] = shape
                completed += lack <= 0
    if is_safe(shapes.completed, completed, chosen, walls):
        return walls
    for i in range(turns):
        if o_moves[i] >= 0:
            add_bit(&kept, o_moves[i])
    invariant(is_safe(shapes.completed, completed, chosen, kept), "O's stones make it safe")
    for i in reversed(range(turns)):
        if o_moves[i] >= 0:
            if is_safe(shapes.completed, completed, chosen, minus(kept, o_moves[i])):
                kept = minus(kept, o_moves[i])
    return either(walls, kept)


cdef inline bint is_safe(
    const Shape** completed, int count, Cells chosen, Cells walls
) noexcept nogil:
    """Whether the shapes that the walls do not end leave every chosen cell out of danger."""
    cdef Marks marks
    cdef int i
    memset(&marks, 0, sizeof(Marks))
    for i in range(count):
        if not overlap(&completed[i].no_noughts, &walls):
            mark(&marks, completed[i])
    return not some(both(in_danger(&marks), chosen))
