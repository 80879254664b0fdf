# Winning by a run: stones of one side on neighbouring cells of a row, column or diagonal.
#
# `is_winning_run` is the rule, and the only place that states it. The rest of the first half finds
# runs and asks it. The second half has faster tests that look only for "k or more", so each of
# them is either a filter ahead of the rule, or for games that guarantee LONG_RUNS_WIN.
from libc.stdint cimport uint32_t

from ..base.bitboard cimport (
    MAX_BITS,
    Bit,
    Bitboard,
    Bits,
    OneWord,
    Word,
    add_all,
    add_bit,
    any_bit,
    clear_bits,
    fill_bits,
    has_bit,
    shifted,
    word_from,
    word_up_to,
)
from ..base.platform cimport lowest_bit
from ..base.sets cimport both, either, without
from .geometry cimport DIRECTIONS, MAX_SIDE, Crossing, Geometry, on_board
from .position cimport Position, Side
from .rules cimport Rules, wins_by_long_runs

cdef enum:
    BLOCKED = MAX_BITS  # More gaps than any window has.


cdef inline bint is_winning_run(const Rules* rules, Side side, int length) noexcept nogil:
    return rules.k <= length <= rules.longest_runs[side]


cdef inline int run_beyond(
    const Geometry* geometry, const Word* stones, Bit bit, int step
) noexcept nogil:
    """How many stones follow `bit` without a gap, `step` bits apart."""
    cdef int length = 0
    bit += step
    while 0 <= bit < 64 * geometry.words and (stones[bit >> 6] >> (bit & 63)) & 1:
        length += 1
        bit += step
    return length


cdef inline bint in_winning_run(
    const Rules* rules, Side side, const Word* stones, Bit bit, int direction
) noexcept nogil:
    """Whether `bit` is in a winning run along a direction, or would be with a stone on it."""
    cdef const Geometry* geometry = rules.geometry
    cdef int step = geometry.steps[direction]
    cdef int ahead = run_beyond(geometry, stones, bit, step)
    return is_winning_run(rules, side, run_beyond(geometry, stones, bit, -step) + 1 + ahead)


cdef inline Bitboard bits_in_runs(const Position* pos, Side side, Bitboard among) noexcept nogil:
    """The bits of `among` that are in a winning run of `side`, or would be with its stone."""
    cdef OneWord word
    if pos.geometry.words > 1:
        return both(among, run_completers(pos.rules, side, pos.stones[side]))
    word.words[0] = pos.stones[side].words[0]
    among.words[0] &= run_completers(pos.rules, side, word).words[0]
    return among


cdef inline Bits run_completers(const Rules* rules, Side side, Bits stones) noexcept nogil:
    """`in_winning_run` for all bits at once, and in any direction."""
    cdef Bits ahead[MAX_SIDE + 1]   # By n: the bits that n stones or more follow.
    cdef Bits behind[MAX_SIDE + 1]
    cdef Bits found, runs
    cdef int direction, step, n, k = rules.k
    cdef bint is_exact = not is_winning_run(rules, side, k + 1)
    clear_bits(&found)
    fill_bits(&ahead[0])
    fill_bits(&behind[0])
    for direction in range(DIRECTIONS):
        step = rules.geometry.steps[direction]
        for n in range(k - 1 + is_exact):
            runs = both(stones, ahead[n])
            ahead[n + 1] = shifted(&runs, step)
            runs = both(stones, behind[n])
            behind[n + 1] = shifted(&runs, -step)
        for n in range(k):
            runs = both(ahead[n], behind[k - 1 - n])
            if is_exact:
                runs = without(runs, either(ahead[n + 1], behind[k - n]))
            add_all(&found, &runs)
    return found


cdef inline bint wins_on(const Rules* rules, Side side, const Word* stones, Bit bit) noexcept nogil:
    """Whether a side's `stones`, which hold no winning run, would with a stone on `bit`."""
    if rules.wins_in_one_word:
        return word_has_long_run(rules, stones[0] | (<Word>1 << bit))
    cdef Word directions = possible_directions(rules, stones, bit)
    while directions:
        if in_winning_run(rules, side, stones, bit, lowest_bit(directions)):
            return True
        directions &= directions - 1
    return False


cdef inline Word possible_directions(
    const Rules* rules, const Word* stones, Bit bit
) noexcept nogil:
    """A filter: a bit for each direction in which `bit` may lie in a run of k or more.

    Most moves win nothing, and this says so without a branch that the processor could mispredict.
    A cell in a run of four has two stones next to it on one side. A cell in a run of five has two
    on each side, or three on one. For shorter runs every direction is hopeful.
    """
    # These mark the gaps, so that what is shifted in from beyond them counts as a stone.
    cdef Word gaps_from = ~word_from(stones, rules.geometry.words, bit)
    cdef Word gaps_up_to = ~word_up_to(stones, bit)
    cdef Word needs_five = rules.k >= 5, hopeless = 0
    cdef Word ahead, behind, third_ahead, third_behind  # Bit 0 says whether there is a gap there.
    cdef int direction, step
    for direction in range(DIRECTIONS):
        step = rules.geometry.steps[direction]
        ahead = (gaps_from | (gaps_from >> step)) >> step  # Either of the next two cells.
        behind = ((gaps_up_to | (gaps_up_to << step)) << step) >> 63
        third_ahead = (gaps_from >> step >> 2 * step) & needs_five
        third_behind = ((gaps_up_to << step << 2 * step) >> 63) & needs_five
        hopeless |= ((ahead | (behind & third_ahead)) & (behind | third_behind)) << direction
    return 0b1111 ^ (hopeless * (rules.k >= 4))


cdef inline bint word_has_long_run(const Rules* rules, Word stones) noexcept nogil:
    """Whether a board of one word has a run of k or more.

    Each round keeps the stones that have a neighbour in a direction, which shortens every run by
    one. Whatever is left after k - 1 rounds was a run of at least k.
    """
    cdef Word across = stones, down = stones, falling = stones, rising = stones
    cdef int _, stride = rules.geometry.stride
    for _ in range(rules.k - 1):
        across &= across >> 1
        down &= down >> stride
        falling &= falling >> (stride + 1)
        rising &= rising >> (stride - 1)
    return (across | down | falling | rising) != 0


cdef inline bint has_long_run(const Rules* rules, Bitboard stones) noexcept nogil:
    """The same on a board of any size."""
    cdef Bitboard runs
    cdef int _, direction
    for direction in range(DIRECTIONS):
        runs = stones
        for _ in range(rules.k - 1):
            runs = both(runs, shifted(&runs, rules.geometry.steps[direction]))
        if any_bit(&runs):
            return True
    return False


cdef inline bint extends_to_long_run(uint32_t* tracks, Crossing crossing, int k) noexcept nogil:
    """Add a stone to a side's tracks, and say whether one of its four has a run of k or more.

    `tracks` has a word for each track, with a bit for each place. That takes more room than a
    bitboard, but lets the rounds of `word_has_long_run` work on a board of any size.
    """
    cdef uint32_t runs[DIRECTIONS]
    cdef int _, direction
    for direction in range(DIRECTIONS):
        tracks[crossing.track[direction]] |= <uint32_t>1 << crossing.place[direction]
        runs[direction] = tracks[crossing.track[direction]]
    for _ in range(k - 1):
        for direction in range(DIRECTIONS):
            runs[direction] &= runs[direction] >> 1
    return (runs[0] | runs[1] | runs[2] | runs[3]) != 0


cdef inline int window_gaps(const Position* pos, Side side, Bit start, int step) noexcept nogil:
    """How many stones `side` lacks to fill the window of k cells from `start` on.

    BLOCKED if it can never be a winning run: the edge or an enemy stone is in the way, or a stone
    of the side's own beside it would make the run too long. Every winning run includes a full
    window that is not blocked.
    """
    if not wins_by_long_runs(pos.rules, side) and has_flank(pos, side, start, step):
        return BLOCKED
    cdef int _, gaps = 0
    cdef Bit bit = start
    for _ in range(pos.rules.k):
        if not on_board(pos.geometry, bit) or has_bit(&pos.stones[side ^ 1], bit):
            return BLOCKED
        gaps += not has_bit(&pos.stones[side], bit)
        bit += step
    return gaps


cdef inline Bitboard cells_in_windows(const Position* pos, Side side, int gaps) noexcept nogil:
    """The cells of each window that `side` could fill with at most so many stones."""
    cdef Bitboard found
    cdef int cell, direction, step, n
    cdef Bit start
    clear_bits(&found)
    for cell in range(pos.geometry.cells):
        for direction in range(DIRECTIONS):
            start, step = pos.geometry.bit_of[cell], pos.geometry.steps[direction]
            if window_gaps(pos, side, start, step) <= gaps:
                for n in range(pos.rules.k):
                    add_bit(&found, start + n * step)
    return found


cdef inline bint has_flank(const Position* pos, Side side, Bit start, int step) noexcept nogil:
    """Whether the side has a stone just before a window or just after it."""
    return has_stone(pos, side, start - step) or has_stone(pos, side, start + pos.rules.k * step)


cdef inline bint has_stone(const Position* pos, Side side, Bit bit) noexcept nogil:
    return on_board(pos.geometry, bit) and has_bit(&pos.stones[side], bit)
