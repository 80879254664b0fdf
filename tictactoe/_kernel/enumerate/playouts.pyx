"""Playouts play uniformly random games to their end.

`play_by_rules` can do that for any game. The other loops give the same odds much faster, and each
needs some guarantees; `play_games` picks the fastest that the game allows. Many games at once are
faster still as `sliced_games`.
"""

cimport cython
from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from ..base.bitboard cimport Bit, Bitboard, Word, list_bits
from ..base.hashing cimport mix, random_below
from ..base.lanes cimport LANE_WORDS, WIDEST_VECTORS
from ..base.limits cimport Limits, Meter, out_of_time, spend_node
from ..base.platform cimport atomic_add
from ..game.geometry cimport MAX_CELLS, MAX_TRACKS, Crossing
from ..game.moves cimport is_allowed, list_moves, play, play_bit
from ..game.pente cimport Rays, list_captured
from ..game.position cimport NOBODY, Position, Side, empty_bits, is_finished
from ..game.rules cimport (
    FILLING_GAME,
    LONG_RUNS_WIN,
    MOVES_ADD_STONES,
    RENJU_BANS_AT_MOST,
    gives,
)
from ..game.runs cimport extends_to_long_run, word_has_long_run
from ..game.snapshot cimport Snapshot
from ..game.terni cimport LONGEST_GAME, count_visit
from .sliced_games cimport STREAMS, SlicedJob, Totals, can_slice, play_streams


cdef extern from *:
    """
    #include "lanes.h"
    TTT_VECTORISED(ttt_play_sliced, ttt_play_all_streams)
    """
    void play_sliced "ttt_play_sliced"(SlicedJob* job, int widest) noexcept nogil


cdef enum:
    # Threads take the games in blocks, each with a seed of its own, so any number of threads gives
    # the same tally. A sliced block is long, since its last games leave most of the vector idle.
    BLOCK = 256
    SLICED_BLOCK = 8192
    FEWEST_SLICED = 512


cdef void play_by_rules(
    const Position* start, uint8_t* visits, uint64_t games, uint64_t random, Meter* meter,
    Totals* totals,
) noexcept nogil:
    """List the legal moves afresh at each ply. `visits` is NULL unless repetition can draw."""
    cdef short moves[MAX_CELLS]
    cdef uint16_t codes[LONGEST_GAME]
    cdef Position pos
    cdef int ply, plies
    while games and spend_node(meter):
        games -= 1
        pos, plies = start[0], 0
        while not is_finished(&pos):
            play(&pos, moves[random_below(&random, list_moves(&pos, moves))])
            if visits != NULL:
                codes[plies] = count_visit(&pos, visits)
            plies += 1
        for ply in range(plies if visits != NULL else 0):
            visits[codes[ply]] -= 1
        totals.plies += plies
        totals.endings[pos.winner + 1] += 1


cdef void play_from_empties(
    const Position* start, uint64_t games, uint64_t random, Meter* meter, Totals* totals
) noexcept nogil:
    """Keep a list of the empty cells, and pick again if the rules bar the one picked.

    An opening's rules may bar nearly all the first moves, so those are listed once and picked from.
    """
    cdef short bits[MAX_CELLS]
    cdef short first_picks[MAX_CELLS]
    cdef Bitboard empty = empty_bits(start)
    cdef Position pos
    cdef int pick, count, firsts = 0
    cdef Rays captured
    cdef Bit bit
    for pick in range(list_bits(&empty, bits)):
        first_picks[firsts] = pick
        firsts += is_allowed(start, start.geometry.cell_of[bits[pick]])
    while games and spend_node(meter):
        games -= 1
        pos, count = start[0], list_bits(&empty, bits)
        pick = first_picks[random_below(&random, firsts)]
        while not is_finished(&pos):
            bit = bits[pick]
            if is_allowed(&pos, pos.geometry.cell_of[bit]):
                count -= 1
                bits[pick] = bits[count]
                captured = play_bit(&pos, bit)
                if captured:
                    count += list_captured(pos.geometry, bit, captured, bits + count)
                totals.plies += 1
            pick = random_below(&random, count)
        totals.endings[pos.winner + 1] += 1


cdef inline Bit sample_bit(short* bits, int drawn, int count, uint64_t* random) noexcept nogil:
    """One step of a Fisher-Yates shuffle. The list keeps all its bits, ready for the next game."""
    cdef int pick = drawn + random_below(random, count - drawn)
    cdef short bit = bits[pick]
    bits[pick] = bits[drawn]
    bits[drawn] = bit
    return bit


cdef inline void add_game(Totals* totals, int plies, Side last, bint won) noexcept nogil:
    totals.plies += plies
    totals.endings[won * (last + 1)] += 1


cdef void play_on_words(
    const Position* pos, uint64_t games, uint64_t random, Meter* meter, Totals* totals
) noexcept nogil:
    """Where each side's stones fit in one word, a game needs no more state than those two."""
    cdef short bits[MAX_CELLS]
    cdef Bitboard empty = empty_bits(pos)
    cdef int ply, count = list_bits(&empty, bits)
    cdef Word mover, other
    cdef bint won
    while games and spend_node(meter):
        games -= 1
        mover, other = pos.stones[pos.side].words[0], pos.stones[pos.side ^ 1].words[0]
        ply, won = 0, False
        while ply < count and not won:
            mover |= <Word>1 << sample_bit(bits, ply, count, &random)
            won = word_has_long_run(pos.rules, mover)
            mover, other = other, mover
            ply += 1
        add_game(totals, ply, pos.side ^ ((ply - 1) & 1), won)


cdef void play_on_tracks(
    const Position* pos, uint64_t games, uint64_t random, Meter* meter, Totals* totals
) noexcept nogil:
    """On a larger board, keep each side's stones as a word for each row, column and diagonal."""
    cdef short bits[MAX_CELLS]
    cdef uint32_t start[2][MAX_TRACKS]
    cdef uint32_t tracks[2][MAX_TRACKS]
    cdef const Crossing* crossings = &pos.geometry.crossings[0]
    cdef Bitboard empty = empty_bits(pos)
    cdef int i, ply, count, k = pos.rules.k
    cdef Side side
    cdef bint won
    memset(start, 0, sizeof(start))
    for side in range(2):
        for i in range(list_bits(&pos.stones[side], bits)):
            extends_to_long_run(start[side], crossings[bits[i]], k)
    count = list_bits(&empty, bits)
    while games and spend_node(meter):
        games -= 1
        tracks = start
        ply, won, side = 0, False, pos.side
        while ply < count and not won:
            won = extends_to_long_run(
                tracks[side], crossings[sample_bit(bits, ply, count, &random)], k
            )
            side ^= 1
            ply += 1
        add_game(totals, ply, side ^ 1, won)


cdef void play_games(
    const Position* pos, uint8_t* visits, uint64_t games, uint64_t random, Meter* meter,
    Totals* totals,
) noexcept nogil:
    if is_finished(pos):
        totals.endings[pos.winner + 1] = games
    elif not gives(pos.rules, MOVES_ADD_STONES | RENJU_BANS_AT_MOST):
        play_by_rules(pos, visits, games, random, meter, totals)
    elif not gives(pos.rules, FILLING_GAME | LONG_RUNS_WIN):
        play_from_empties(pos, games, random, meter, totals)
    elif pos.geometry.words == 1:
        play_on_words(pos, games, random, meter, totals)
    else:
        play_on_tracks(pos, games, random, meter, totals)


cdef Side random_winner(const Position* pos, uint8_t* visits, uint64_t random) noexcept nogil:
    cdef Meter meter
    cdef Totals totals
    memset(&totals, 0, sizeof(totals))
    meter.credit = 1  # Enough for the one game, so the meter is never refilled and needs no budget.
    play_games(pos, visits, 1, random, &meter, &totals)
    return <Side>(totals.endings[1] + 2 * totals.endings[2]) - 1


cdef void play_all_streams "ttt_play_all_streams"(void* job) noexcept nogil:
    cdef int vector
    for vector in range(<int>STREAMS // <int>LANE_WORDS):
        play_streams(<SlicedJob*>job, vector * LANE_WORDS)


@cython.final
cdef class Playouts:
    """Each thread calls `run`, and plays the blocks that are left. Then `tally` has the results."""

    cdef Snapshot game
    cdef int64_t games, block, taken
    cdef uint64_t seed
    cdef int widest
    cdef list parts

    def __cinit__(
        self, Snapshot game not None, int64_t games, uint64_t seed, int widest=WIDEST_VECTORS
    ):
        self.game, self.games, self.seed, self.widest = game, games, mix(seed), widest
        self.block = SLICED_BLOCK if can_slice(&game.pos) else BLOCK
        if is_finished(&game.pos):
            self.block = max(games, 1)
        self.parts = []

    @property
    def tally(self):
        """X's wins, O's wins, the draws, and the plies of all the games together."""
        return self.parts[0] if len(self.parts) == 1 else tuple(map(sum, zip(*self.parts)))

    def run(self, Limits limits not None, int thread=0):
        cdef Position pos = self.game.pos
        cdef bytearray room = bytearray(self.game.visits or b"")
        cdef uint8_t* visits = <uint8_t*>room if room else NULL
        cdef bint is_sliced = can_slice(&pos) and not is_finished(&pos)
        cdef int64_t first
        cdef Meter meter
        cdef Totals totals
        cdef SlicedJob job = SlicedJob(&pos, 0, 0, &totals)
        memset(&totals, 0, sizeof(totals))
        limits.open_meter(&meter, BLOCK, thread == 0)
        with nogil:
            while (first := atomic_add(&self.taken, self.block) - self.block) < self.games:
                job.games, job.seed = min(self.block, self.games - first), mix(self.seed + first)
                if is_sliced and job.games >= FEWEST_SLICED:
                    play_sliced(&job, self.widest)
                else:
                    play_games(&pos, visits, job.games, job.seed, &meter, &totals)
                if out_of_time(&meter):
                    break
        limits.close_meter(&meter)
        self.parts.append(
            (totals.endings[1], totals.endings[2], totals.endings[NOBODY + 1], totals.plies)
        )
