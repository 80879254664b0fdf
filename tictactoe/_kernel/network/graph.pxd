# What the network is told of a position: a graph of the cells that matter most. Each input is the
# number of a row in some table, and is in the mover's terms. weights.h has the structs.
#
# Every empty cell on which either side could make a three or more is a node. Where those are few,
# cells that make twos join them. The other cells that make a shape tell only their profiles.
from libc.stdint cimport int16_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from ..base.bitboard cimport (
    MAX_BITS,
    NO_BIT,
    Bit,
    Bitboard,
    add_all,
    drop_all,
    has_bit,
    list_bits,
    size_of,
)
from ..base.platform cimport lowest_bit
from ..base.sets cimport both, either, without
from ..game.geometry cimport DIRECTIONS, MAX_CELLS, Crossing, Geometry
from ..game.position cimport Side
from ..tactics.patterns cimport QUAD_BITS, RECENT_MOVES, Patterns, recent_move, threat_at
from ..tactics.shapes cimport (
    FORBIDDEN,
    MAKES_FOUR,
    MAKES_THREE,
    MAKES_TWO,
    MAKES_TWO_TWOS,
    NO_THREAT,
    REACH,
    THREAT_BITS,
    Profile,
    Quad,
    combination_of,
    table_index,
)
from .lines cimport TIES, LineView


cdef extern from "weights.h" nogil:
    ctypedef struct CellInputs "ttt_Cell":
        uint16_t profiles[2]

    ctypedef struct Node "ttt_Node":
        CellInputs cell
        uint16_t lines[4][2]
        uint8_t pairs[4]
        uint8_t margins, kind

    ctypedef struct Link "ttt_Link":
        uint16_t nodes[2]
        uint16_t kind, direction

    ctypedef struct MoveInputs "ttt_Move":
        CellInputs cell
        int16_t node
        uint8_t distances[2]

    ctypedef struct Graph "ttt_Graph":  # weights.h has the arrays' lengths.
        int node_count, link_count, cell_count
        Node nodes[1]
        Link links[1]
        CellInputs cells[1]

cdef enum:
    FEW_NODES = 48  # A class of cells that make twos joins the nodes only up to this many.
    # The profiles of the dead combination come first, since renju's suspects are among them.
    DEAD_PROFILES = 1 << THREAT_BITS
    MARGINS = 6    # A cell's steps from the edges are told apart up to 5,
    DISTANCES = 6  # and so are its steps from a recent move.
    # A node has a slot for each cell that comes before it on a line, by direction and far to near.
    SLOTS = 16
    NODES_PER_WORD = 4
    INDEX_BITS = 16
    ROW_STEP = 24        # MAX_SIDE + REACH,
    SPOTS = 28 * 24 + 8  # and (MAX_SIDE + 2 * REACH) * ROW_STEP + 2 * REACH.

cdef struct Layout:
    # What lies round each cell. It is kept from graph to graph, and mended where the board differs.
    # A spot is a cell's place on a board with REACH to spare all round, so no edge needs a test.
    const LineView* views
    Bitboard stones[2]
    Bitboard nodes
    short spots[MAX_BITS]        # By bit,
    uint8_t margins[MAX_BITS]    # and so is this.
    uint64_t indices[SPOTS]      # A `table_index` for each direction, in 16 bits.
    uint16_t neighbours[SPOTS]   # A bit for each slot that has a node.
    short numbers[SPOTS]         # The number of its node, if it has one.
    # The rest is by node.
    short node_spots[MAX_CELLS]
    uint8_t ties[MAX_CELLS * SLOTS]  # And by slot.
    uint16_t linked[MAX_CELLS + NODES_PER_WORD]  # A bit for each slot that has a link.


cdef inline void start_layout(
    Layout* layout, const Patterns* board, const LineView* views
) noexcept nogil:
    """It then serves all positions on a board of this size."""
    cdef const Geometry* geometry = board.pos.geometry
    cdef Crossing crossing
    cdef int cell, direction, spot
    cdef uint64_t index
    cdef Bit bit
    memset(layout, 0, <char*>layout.node_spots - <char*>layout)
    layout.views = views
    layout.stones[0], layout.stones[1] = board.pos.stones[0], board.pos.stones[1]
    for cell in range(geometry.cells):
        bit = geometry.bit_of[cell]
        crossing = geometry.crossings[bit]
        spot = (row_of(geometry, bit) + REACH) * ROW_STEP + col_of(geometry, bit) + REACH
        layout.spots[bit], layout.margins[bit] = spot, margins_of(geometry, bit)
        for direction in range(DIRECTIONS):
            index = table_index(board.tracks[crossing.track[direction]], crossing.place[direction])
            layout.indices[spot] |= index << INDEX_BITS * direction


cdef inline void build_graph(Graph* graph, Layout* layout, const Patterns* board) noexcept nogil:
    cdef Bitboard nodes = choose_nodes(board)
    cdef Bitboard others = either(any_threat(board.by_threat[0]), any_threat(board.by_threat[1]))
    cdef short bits[MAX_CELLS]
    cdef int i
    mend_layout(layout, board, &nodes)
    drop_all(&others, &nodes)
    graph.cell_count = list_bits(&others, bits)
    for i in range(graph.cell_count):
        graph.cells[i] = cell_inputs(board, bits[i])
    graph.node_count = list_bits(&nodes, bits)
    for i in range(graph.node_count):
        describe_node(&graph.nodes[i], i, layout, board, bits[i])
    list_links(graph, layout)


cdef inline MoveInputs move_inputs(
    const Layout* layout, const Patterns* board, Bit bit
) noexcept nogil:
    """The layout must be that of the board's graph."""
    cdef MoveInputs move
    cdef int age
    move.cell = cell_inputs(board, bit)
    # Without a branch: the node's number, or -1 if the cell is no node.
    move.node = layout.numbers[layout.spots[bit]] | (has_bit(&layout.nodes, bit) - 1)
    for age in range(RECENT_MOVES):
        move.distances[age] = distance_from(board.pos.geometry, recent_move(board, age), bit)
    return move


# The rest serves those three.


cdef inline Bitboard choose_nodes(const Patterns* board) noexcept nogil:
    """Whole classes of cells are taken or left, so that a mirror image gets the same."""
    cdef const Bitboard* own = &board.by_threat[board.pos.side][0]
    cdef const Bitboard* other = &board.by_threat[board.pos.side ^ 1][0]
    cdef Bitboard more, nodes = either(threes_or_more(own), threes_or_more(other))
    cdef int rank
    for rank in range(4):
        if rank == 0:
            more = either(own[<int>MAKES_TWO_TWOS], other[<int>MAKES_TWO_TWOS])
        elif rank == 1:
            more = both(own[<int>MAKES_TWO], other[<int>MAKES_TWO])
        else:
            more = own[<int>MAKES_TWO] if rank == 2 else other[<int>MAKES_TWO]
        add_all(&more, &nodes)
        if size_of(&more) > FEW_NODES:
            break
        nodes = more
    return nodes


cdef inline Bitboard any_threat(const Bitboard* by_threat) noexcept nogil:
    return by_threat[<int>NO_THREAT]


cdef inline Bitboard threes_or_more(const Bitboard* by_threat) noexcept nogil:
    cdef Bitboard twos = either(by_threat[<int>MAKES_TWO], by_threat[<int>MAKES_TWO_TWOS])
    return without(any_threat(by_threat), twos)


cdef inline int step_of(int direction) noexcept nogil:
    """In spots: right, down, down and right, or down and left."""
    return 1 if direction == 0 else ROW_STEP + (direction == 2) - (direction == 3)


cdef inline void mend_layout(
    Layout* layout, const Patterns* board, const Bitboard* nodes
) noexcept nogil:
    cdef uint64_t changed
    cdef int word, side
    for word in range(board.pos.geometry.words):
        for side in range(2):
            changed = layout.stones[side].words[word] ^ board.pos.stones[side].words[word]
            layout.stones[side].words[word] ^= changed
            while changed:
                toggle_stone(&layout.indices[layout.spots[64 * word + lowest_bit(changed)]], side)
                changed &= changed - 1
        changed = layout.nodes.words[word] ^ nodes.words[word]
        layout.nodes.words[word] ^= changed
        while changed:
            toggle_node(&layout.neighbours[layout.spots[64 * word + lowest_bit(changed)]])
            changed &= changed - 1


cdef inline void toggle_stone(uint64_t* indices, Side side) noexcept nogil:
    """`indices` points at the stone's spot."""
    cdef int direction, distance
    cdef uint64_t stone
    for direction in range(DIRECTIONS):
        stone = <uint64_t>(side + 1) << INDEX_BITS * direction
        for distance in range(1, REACH + 1):
            indices[distance * step_of(direction)] ^= stone << 2 * (REACH - distance)
            indices[-distance * step_of(direction)] ^= stone << 2 * (REACH - 1 + distance)


cdef inline void toggle_node(uint16_t* neighbours) noexcept nogil:
    cdef int direction, distance
    for direction in range(DIRECTIONS):
        for distance in range(1, REACH + 1):
            neighbours[distance * step_of(direction)] ^= 1 << (REACH * (direction + 1) - distance)


cdef inline void describe_node(
    Node* node, int number, Layout* layout, const Patterns* board, Bit bit
) noexcept nogil:
    """Give it its inputs, and mark the slots that have links."""
    cdef int direction, spot = layout.spots[bit]
    cdef uint64_t indices = layout.indices[spot]
    cdef uint32_t linked = 0, pairs = shape_pairs(board.quads[bit], board.pos.side)
    cdef const LineView* view
    # The table takes X for the mover, so for O's turn the stones change colour.
    indices ^= 3 * board.pos.side * ((indices ^ (indices >> 1)) & 0x5555555555555555ULL)
    node.cell, node.margins = cell_inputs(board, bit), layout.margins[bit]
    node.kind = 3 * strength(board, board.pos.side, bit) + strength(board, board.pos.side ^ 1, bit)
    for direction in range(DIRECTIONS):
        node.pairs[direction] = <uint8_t>(pairs >> 8 * direction)
    for direction in range(DIRECTIONS):
        view = &layout.views[<uint16_t>(indices >> INDEX_BITS * direction)]
        memcpy(node.lines[direction], view.lines, sizeof(view.lines))
        memcpy(&layout.ties[number * SLOTS + direction * REACH], view.ties, sizeof(view.ties))
        linked |= view.linked << REACH * direction
    layout.numbers[spot], layout.node_spots[number] = number, spot
    layout.linked[number] = linked & layout.neighbours[spot]


cdef inline void list_links(Graph* graph, Layout* layout) noexcept nogil:
    """A link's kind says whether it is diagonal, how long it is, and what its two ties are.

    One loop takes the slots of several nodes, since the end of each loop is mispredicted.
    """
    cdef short offsets[SLOTS]
    cdef short kinds[SLOTS]
    cdef size_t i, word, first, slot, node, count = graph.node_count
    cdef Link* link = graph.links
    cdef uint64_t left
    for slot in range(SLOTS):
        offsets[slot] = (REACH - slot % REACH) * step_of(slot // REACH)
        kinds[slot] = (slot // (2 * REACH) * REACH + slot % REACH) * TIES * TIES
    memset(&layout.linked[count], 0, NODES_PER_WORD * sizeof(uint16_t))
    for word in range((count + NODES_PER_WORD - 1) // NODES_PER_WORD):
        first, left = word * NODES_PER_WORD, 0
        for i in range(NODES_PER_WORD):
            left |= <uint64_t>layout.linked[first + i] << SLOTS * i
        while left:
            i = SLOTS * first + <unsigned>lowest_bit(left)
            node, slot = i // SLOTS, i % SLOTS
            link.nodes[0] = node
            link.nodes[1] = layout.numbers[layout.node_spots[node] - offsets[slot]]
            link.kind, link.direction = kinds[slot] + layout.ties[i], slot // REACH
            link += 1
            left &= left - 1
    graph.link_count = link - graph.links


cdef inline CellInputs cell_inputs(const Patterns* board, Bit bit) noexcept nogil:
    cdef CellInputs cell
    cdef int whose
    for whose in range(2):
        cell.profiles[whose] = profile_row(board.profiles[bit][board.pos.side ^ whose])
    return cell


cdef inline int strength(const Patterns* board, Side side, Bit bit) noexcept nogil:
    """2 if the side's stone there would make a four, 1 if a three, and otherwise 0."""
    cdef int threat = threat_at(board, side, bit)
    return (threat >= MAKES_THREE) + (threat >= MAKES_FOUR)


cdef inline int profile_row(Profile profile) noexcept nogil:
    return profile if profile < DEAD_PROFILES else DEAD_PROFILES - 1 + combination_of(profile)


cdef inline uint32_t shape_pairs(uint32_t quads, Side mover) noexcept nogil:
    """A byte for each direction, which numbers the mover's shape and the opponent's together."""
    cdef uint32_t own = shapes_in_bytes(<Quad>(quads >> QUAD_BITS * mover))
    return own * (FORBIDDEN + 1) + shapes_in_bytes(<Quad>(quads >> QUAD_BITS * (mover ^ 1)))


cdef inline uint32_t shapes_in_bytes(uint32_t quad) noexcept nogil:
    quad = (quad | (quad << 8)) & 0x00FF00FFU
    return (quad | (quad << 4)) & 0x0F0F0F0FU


cdef inline int row_of(const Geometry* geometry, Bit bit) noexcept nogil:
    return geometry.crossings[bit].place[1]


cdef inline int col_of(const Geometry* geometry, Bit bit) noexcept nogil:
    return geometry.crossings[bit].place[0]


cdef inline int margins_of(const Geometry* geometry, Bit bit) noexcept nogil:
    """The steps to the nearer of the top and the bottom, and to the nearer of the sides."""
    cdef int row = row_of(geometry, bit), col = col_of(geometry, bit)
    return unordered(min(row, geometry.rows - 1 - row), min(col, geometry.cols - 1 - col), MARGINS)


cdef inline int distance_from(const Geometry* geometry, Bit recent, Bit bit) noexcept nogil:
    """The rows and the columns between a recent move and a cell. It is 0 if there was no move."""
    if recent == NO_BIT:
        return 0
    return unordered(
        abs(row_of(geometry, bit) - row_of(geometry, recent)),
        abs(col_of(geometry, bit) - col_of(geometry, recent)),
        DISTANCES,
    )


cdef inline int unordered(int one, int other, int count) noexcept nogil:
    """One number for two, each cut off below `count`. It is the same if a mirror swaps them."""
    one, other = min(one, count - 1), min(other, count - 1)
    return min(one, other) * count + max(one, other)
