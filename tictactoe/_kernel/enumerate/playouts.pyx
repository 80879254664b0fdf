"""Counts games: all of them (perft), or the results of random ones (playouts)."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from ..base.bitboard cimport (
    NO_BIT,
    Bit,
    Bitboard,
    Bits,
    OneWord,
    Word,
    flip_bit,
    list_bits,
    size_of,
    take_bit,
    word_count,
)
from ..base.hashing cimport mix, random_below
from ..base.limits cimport Limits, Meter, spend_node
from ..game.geometry cimport MAX_CELLS, MAX_TRACKS, Crossing
from ..game.moves cimport is_allowed, list_moves, move_numbers, play, play_bit, undo
from ..game.pente cimport Rays, list_captured
from ..game.position cimport NOBODY, Position, Side, empty_bits, is_finished
from ..game.rules cimport (
    FILLING_GAME,
    LONG_RUNS_WIN,
    MOVES_ADD_STONES,
    RENJU_BANS_AT_MOST,
    Rules,
    Ruleset,
    gives,
)
from ..game.runs cimport extends_to_long_run, wins_on, word_has_long_run
from ..game.snapshot cimport Snapshot
from ..game.terni cimport LONGEST_GAME, count_visit

# Perft counts the sequences of moves from a position. It is the usual test of a move generator.

cdef enum:
    # No game in which every move adds a stone is longer: Pente's captures give back only 16 of
    # its 361 cells before the end. A greater depth stands for "count the complete games".
    LONGEST_FINITE_GAME = MAX_CELLS
    TO_THE_END = 1 << 20
    DEEPEST_WITH_CYCLES = 64
    NODES_PER_BATCH = 1024

cdef struct Counter:
    const Rules* rules
    uint8_t* visits  # NULL unless repetition can end the game.
    Meter meter


cdef uint64_t count_by_rules(
    Counter* counter, Position* pos, short* moves, int depth
) noexcept nogil:
    """Count for any game. `depth` is at least 1, and `moves` has room for all the plies to come."""
    if is_finished(pos):
        return depth > LONGEST_FINITE_GAME
    cdef int i, code = 0, count = list_moves(pos, moves)
    cdef uint64_t total = 0
    cdef Rays captured
    if depth == 1 or not spend_node(&counter.meter):
        return count
    for i in range(count):
        captured = play(pos, moves[i])
        if counter.visits != NULL:
            code = count_visit(pos, counter.visits)
        total += count_by_rules(counter, pos, moves + count, depth - 1)
        if counter.visits != NULL:
            counter.visits[code] -= 1
        undo(pos, moves[i], captured)
    return total


cdef uint64_t count_by_bits(
    Counter* counter, Bits* mover, Bits* other, Bits* empty, int depth
) noexcept nogil:
    """The same count, faster, for an unfinished game in which stones only fill empty cells."""
    cdef bint whole_games = depth > LONGEST_FINITE_GAME
    cdef int moves = size_of(empty)
    cdef uint64_t total = 0
    if depth == 1 or moves <= 1:
        return moves if depth == 1 or whole_games else 0
    if not spend_node(&counter.meter):
        return 0
    cdef Bits untried = empty[0]
    cdef Bit bit = take_bit(&untried)
    while bit != NO_BIT:
        if (
            word_has_long_run(counter.rules, mover.words[0] | (<Word>1 << bit))
            if word_count(mover) == 1
            else wins_on(counter.rules, 0, mover.words, bit)  # Both sides win alike.
        ):
            total += whole_games
        else:
            flip_bit(mover, bit)
            flip_bit(empty, bit)
            total += count_by_bits(counter, other, mover, empty, depth - 1)
            flip_bit(empty, bit)
            flip_bit(mover, bit)
        bit = take_bit(&untried)
    return total


cdef uint64_t count_sequences(
    Counter* counter, Position pos, short* moves, int depth
) noexcept nogil:
    cdef Bitboard empty = empty_bits(&pos)
    cdef OneWord mover, other, empty_word
    if is_finished(&pos) or not gives(pos.rules, FILLING_GAME | LONG_RUNS_WIN):
        return count_by_rules(counter, &pos, moves, depth)
    if pos.geometry.words > 1:
        return count_by_bits(
            counter, &pos.stones[pos.side], &pos.stones[pos.side ^ 1], &empty, depth
        )
    mover.words[0] = pos.stones[pos.side].words[0]
    other.words[0] = pos.stones[pos.side ^ 1].words[0]
    empty_word.words[0] = empty.words[0]
    return count_by_bits(counter, &mover, &other, &empty_word, depth)


def perft(Snapshot game not None, depth):
    """The sequences of exactly `depth` plies, or with None the complete games."""
    cdef const Rules* rules = game.pos.rules
    if not gives(rules, MOVES_ADD_STONES) and (depth is None or depth > DEEPEST_WITH_CYCLES):
        raise ValueError(
            f"{(<Ruleset>rules.owner).title} has too many games to count: "
            f"give a depth up to {<int>DEEPEST_WITH_CYCLES}"
        )
    if depth is not None and not 0 < depth <= LONGEST_FINITE_GAME:
        return int(depth == 0)
    cdef int plies = TO_THE_END if depth is None else depth
    cdef bytearray visits = bytearray(game.visits or b"")
    cdef bytearray room = bytearray(
        min(plies, LONGEST_FINITE_GAME + 1) * move_numbers(rules) * sizeof(short)
    )
    cdef short* moves = <short*><char*>room
    cdef Limits limits = Limits()
    cdef Counter counter
    cdef uint64_t total
    counter.rules, counter.visits = rules, <uint8_t*>visits if visits else NULL
    limits.open_meter(&counter.meter, NODES_PER_BATCH, True)
    with nogil:
        total = count_sequences(&counter, game.pos, moves, plies)
    limits.close_meter(&counter.meter)
    return total


# Playouts play uniformly random games to their end.
#
# `play_by_rules` can do that for any game. The other loops give the same odds much faster, and each
# needs some guarantees; `play_games` picks the fastest that the game allows.

cdef enum:
    GAMES_PER_BATCH = 256

cdef struct Totals:
    uint64_t endings[3]  # By winner + 1: draws, X's wins, O's wins.
    uint64_t plies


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


def playouts(Snapshot game not None, uint64_t games, uint64_t seed):
    """X's wins, O's wins, the draws, and the plies of all the games together."""
    cdef bytearray room = bytearray(game.visits or b"")
    cdef uint8_t* visits = <uint8_t*>room if room else NULL
    cdef Limits limits = Limits()
    cdef Meter meter
    cdef Totals totals
    memset(&totals, 0, sizeof(totals))
    limits.open_meter(&meter, GAMES_PER_BATCH, True)
    with nogil:
        play_games(&game.pos, visits, games, mix(seed), &meter, &totals)
    limits.close_meter(&meter)
    return totals.endings[1], totals.endings[2], totals.endings[NOBODY + 1], totals.plies
