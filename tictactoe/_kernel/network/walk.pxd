# One thread's walk through the game tree, for the engine's search and the threat search.
from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcpy, memset

from ..base.bitboard cimport MAX_BITS, NO_BIT, Bit
from ..base.hashing cimport Key, extended
from .weights cimport Moves, Network, Sums, opinion, sum_board, sum_changes
from ..base.limits cimport Meter
from ..tactics.patterns cimport Patterns, advance, load_patterns, remove_stone, retract, toggle_stone
from ..game.pente cimport RAYS, Rays, captured_rays, ray_step
from ..base.platform cimport count_bits
from ..game.moves cimport has_captures
from ..game.position cimport put_stone
from ..game.snapshot cimport Snapshot
from ..base.table cimport Table

cdef enum:
    MAX_PLY = 128
    MAX_DEFERRED = 8
    PLY = 16             # Depths are in sixteenths of a ply.
    WIN = 30000          # Less one for each ply that the win takes.
    DECISIVE = 29000
    INFINITE = 31000

cdef enum:
    AT_LEAST = 1
    AT_MOST = 2
    EXACT = 3

cdef struct Memo:
    # A table entry's data. Decisive scores count plies from the position, not from the root.
    int16_t score
    int16_t depth
    int16_t move
    int16_t bound

cdef union Packed:
    Memo memo
    uint64_t data

cdef struct Frame:
    Bit move             # That led here, or NO_BIT.
    Bit killer
    Rays captured
    int mark             # The length of the patterns' log before `move`.
    bint summed
    int opinion
    Sums sums
    Moves moves
    int deferred[MAX_DEFERRED][2]  # Moves that another thread was on, with their reductions.
    int line_length
    short line[MAX_PLY]

cdef struct Worker:
    Table* table
    const Network* net
    Meter meter
    bint pente
    uint64_t random
    short history[2][MAX_BITS]
    Frame before_root[1]  # So that frames[-1].move is the move before last.
    Frame frames[MAX_PLY + 1]
    Patterns board


cdef inline void start_walk(Worker* worker, Snapshot game, const Network* net) noexcept:
    cdef int ply
    worker.net, worker.pente = net, has_captures(game.pos.rules)
    memset(worker.history, 0, sizeof(worker.history))
    load_patterns(&worker.board, &game.pos)
    sum_board(&worker.frames[0].sums, net, &worker.board)
    worker.frames[0].summed = True
    for ply in range(MAX_PLY + 1):
        worker.frames[ply].killer = NO_BIT
    worker.frames[0].move, worker.before_root[0].move = game.recent[0], game.recent[1]


cdef inline void lift_captured(Worker* worker, Bit bit, Rays rays) noexcept nogil:
    cdef Patterns* board = &worker.board
    cdef int ray, distance
    worker.board.pos.pairs[board.pos.side ^ 1] += count_bits(rays)
    for ray in range(RAYS):
        for distance in range(1, 3 if rays >> ray & 1 else 0):
            remove_stone(board, board.pos.side, bit + distance * ray_step(board.pos.geometry, ray))


cdef inline void return_captured(Worker* worker, Bit bit, Rays rays) noexcept nogil:
    """Only the stones: `retract` restores the patterns from their log."""
    cdef Patterns* board = &worker.board
    cdef int ray, distance
    cdef Bit taken
    worker.board.pos.pairs[board.pos.side ^ 1] -= count_bits(rays)
    for ray in range(RAYS):
        for distance in range(1, 3 if rays >> ray & 1 else 0):
            taken = bit + distance * ray_step(board.pos.geometry, ray)
            put_stone(&board.pos, board.pos.side, taken)
            toggle_stone(board, board.pos.side, taken)


cdef inline void make(Worker* worker, Frame* frame, Bit bit) noexcept nogil:
    """Play from `frame` to the next one."""
    cdef Frame* child = frame + 1
    child.move = bit
    child.summed = False
    child.line_length = 0
    child.captured = 0
    if worker.pente:
        child.captured = captured_rays(&worker.board.pos, worker.board.pos.side, bit)
    child.mark = advance(&worker.board, bit)
    if child.captured:
        lift_captured(worker, bit, child.captured)


cdef inline void unmake(Worker* worker, Frame* frame) noexcept nogil:
    cdef Frame* child = frame + 1
    if child.captured:
        return_captured(worker, child.move, child.captured)
    retract(&worker.board, child.move, child.mark)


cdef inline int opinion_at(Worker* worker, Frame* frame) noexcept nogil:
    """The sums are brought up to date only here, from the nearest frame that has them."""
    cdef Patterns* board = &worker.board
    cdef Frame* known = frame
    while not known.summed:
        known -= 1
    while known != frame:
        known += 1
        sum_changes(
            &known.sums, &(known - 1).sums, worker.net, &board.log[known.mark],
            &board.log[board.changed if known == frame else (known + 1).mark],
        )
        known.summed = True
    return opinion(&frame.sums, worker.net, board.pos.side)


cdef inline Key key_of(const Worker* worker) noexcept nogil:
    if worker.pente:
        return extended(worker.board.key, worker.board.pos.pairs[0] << 8 | worker.board.pos.pairs[1])
    return worker.board.key


cdef inline void extend_line(Frame* frame, Bit bit) noexcept nogil:
    cdef Frame* child = frame + 1
    frame.line[0] = bit
    frame.line_length = child.line_length + 1
    memcpy(&frame.line[1], child.line, child.line_length * sizeof(short))
