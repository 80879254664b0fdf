# Which moves a node looks at, and in what order: by the network's priors, with a bonus for the
# killer move, the counter move and the history heuristic.
from libc.stdlib cimport abs

from ..base.bitboard cimport Bit, Bitboard, add_all, any_bit, clear_bits, keep_only, size_of
from ..game.moves cimport has_captures, legal_bits
from ..game.pente cimport capture_threats, capturing_bits
from ..game.position cimport Position, empty_bits
from ..game.rules cimport FREE_OPENING, OPENING_STONES, gives
from ..network.evaluator cimport priors
from ..tactics.forcing cimport MUST_DEFEND, UNFORCED, Forcing, drop_forbidden, forced_moves
from ..tactics.nearby cimport near_stones
from ..tactics.patterns cimport Patterns, add_at_least, recent_move
from ..tactics.ranking cimport Ranking, bit_of, raise_prior
from ..tactics.shapes cimport MAKES_TWO_TWOS
from .state cimport Frame, Searcher
from .tuning cimport FEW_CANDIDATES, MAX_HISTORY, Selectivity


cdef inline Bitboard candidates(const Patterns* board, Forcing forcing, bint wide) noexcept nogil:
    """The forced moves, or else those that make a shape. `wide` adds all cells near a stone."""
    cdef Bitboard bits, near
    if forcing != UNFORCED:
        return forced_moves(board, forcing)
    clear_bits(&bits)
    add_at_least(&bits, board, 0, MAKES_TWO_TWOS)
    add_at_least(&bits, board, 1, MAKES_TWO_TWOS)
    if wide or size_of(&bits) < FEW_CANDIDATES:
        near = near_stones(&board.pos)
        add_all(&bits, &near)
    drop_forbidden(&bits, board)
    if not any_bit(&bits):
        bits = empty_bits(&board.pos)
        drop_forbidden(&bits, board)
    return bits


cdef inline void add_capture_moves(
    Bitboard* bits, const Position* pos, Forcing forcing
) noexcept nogil:
    """Add the moves that make, stop or threaten a capture, unless a win must be parried."""
    cdef Bitboard more
    cdef int side
    if not has_captures(pos.rules) or (forcing != UNFORCED and forcing != MUST_DEFEND):
        return
    for side in range(2):
        more = capturing_bits(pos, side)
        add_all(bits, &more)
    more = capture_threats(pos, pos.side)
    add_all(bits, &more)


cdef inline void keep_legal(Bitboard* bits, const Position* pos) noexcept nogil:
    """Drop the moves that an opening's rules bar. If that is all of them, take the legal ones."""
    cdef Bitboard legal
    if pos.geometry.cells - pos.empties < OPENING_STONES and not gives(pos.rules, FREE_OPENING):
        legal = legal_bits(pos)
        keep_only(bits, &legal)
        if not any_bit(bits):
            bits[0] = legal


cdef inline void order_moves(Searcher* searcher, Frame* frame, Bitboard* bits) noexcept nogil:
    """Rank those of `bits` that are legal."""
    cdef Ranking* ranking = &frame.ranking
    cdef const short* history = searcher.history[searcher.board.pos.side]
    cdef const Selectivity* tuned = &searcher.selectivity
    cdef Bit bit, counter = counter_move(searcher)[0]
    cdef int i, bonus
    keep_legal(bits, &searcher.board.pos)
    priors(&searcher.evaluator, &searcher.board, bits, ranking)
    for i in range(ranking.count):
        bit = bit_of(ranking.moves[i])
        bonus = (history[bit] * tuned.history_weight) >> 10
        bonus += tuned.killer_bonus * (bit == frame.killer) + tuned.counter_bonus * (bit == counter)
        raise_prior(&ranking.moves[i], bonus)


cdef inline short* counter_move(Searcher* searcher) noexcept nogil:
    """Where the answer to the latest move is kept. If that is not known, bit 0 stands for it."""
    return &searcher.counters[searcher.board.pos.side][max(recent_move(&searcher.board, 0), 0)]


cdef inline void add_history(Searcher* searcher, Bit bit, int step) noexcept nogil:
    """The further a history is from 0, the less a step moves it on, so it stays within bounds."""
    cdef short* history = &searcher.history[searcher.board.pos.side][bit]
    history[0] += step - history[0] * abs(step) // MAX_HISTORY
