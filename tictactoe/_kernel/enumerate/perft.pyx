"""Counting move sequences, and playing random games."""

from libc.stdint cimport uint32_t, uint64_t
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
from ..game.geometry cimport MAX_CELLS, MAX_TRACKS, Crossing, Geometry
from ..base.hashing cimport mix, random_below
from ..base.limits cimport Limits, Meter, spend_node
from ..game.pente cimport RAYS, Captures, Rays, opening_allows, play_pente, ray_step, undo_pente
from ..game.position cimport (
    Position,
    Side,
    wins_on,
    empty_bits,
    is_finished,
    mark_tracks,
    word_has_line,
)
from ..game.snapshot cimport Snapshot

cdef enum:
    TO_THE_END = 1 << 20  # A depth that no game reaches.

cdef struct Walk:
    const Geometry* geometry
    Meter meter

cdef struct Totals:
    uint64_t endings[3]  # Draws, X's wins, O's wins.
    uint64_t plies


cdef uint64_t count_lines(
    Walk* walk, Bits* mine, Bits* theirs, Bits* empty, int depth
) noexcept nogil:
    """Sequences of `depth` >= 1 plies from a position without a line, or else whole games."""
    cdef bint whole_games = depth > MAX_CELLS
    cdef int moves = size_of(empty)
    cdef uint64_t total = 0
    if depth == 1 or moves <= 1:
        return moves if depth == 1 or whole_games else 0
    if not spend_node(&walk.meter):
        return 0
    cdef Bits untried = empty[0]
    cdef Bit bit = take_bit(&untried)
    while bit != NO_BIT:
        if (
            word_has_line(walk.geometry, mine.words[0] | <Word>1 << bit)
            if word_count(mine) == 1
            else wins_on(walk.geometry, mine.words, bit)
        ):
            total += whole_games
        else:
            flip_bit(mine, bit)
            flip_bit(empty, bit)
            total += count_lines(walk, theirs, mine, empty, depth - 1)
            flip_bit(empty, bit)
            flip_bit(mine, bit)
        bit = take_bit(&untried)
    return total


cdef uint64_t count_pente_lines(
    Walk* walk, Position* pos, Captures* captures, int depth
) noexcept nogil:
    if depth == 0 or is_finished(pos):
        return depth == 0 or depth > MAX_CELLS
    cdef Bitboard untried = empty_bits(pos)
    cdef Bit bit = take_bit(&untried)
    cdef uint64_t total = 0
    cdef Rays rays
    while bit != NO_BIT and spend_node(&walk.meter):
        if opening_allows(pos, captures, bit):
            rays = play_pente(pos, captures, bit)
            total += count_pente_lines(walk, pos, captures, depth - 1)
            undo_pente(pos, captures, bit, rays)
        bit = take_bit(&untried)
    return total


def perft(Snapshot game not None, depth):
    cdef Position pos = game.pos
    cdef Captures captures = game.captures
    cdef Bitboard empty = empty_bits(&pos)
    cdef OneWord[3] small
    cdef Limits limits = Limits()
    cdef Walk walk
    cdef uint64_t total
    if depth is not None and depth > MAX_CELLS:
        return 0
    cdef int plies = TO_THE_END if depth is None else max(depth, 0)
    if plies == 0 or is_finished(&pos):
        return int(plies == 0 or plies == TO_THE_END)
    walk.geometry = pos.geometry
    small[0].words[0] = pos.stones[pos.side].words[0]
    small[1].words[0] = pos.stones[pos.side ^ 1].words[0]
    small[2].words[0] = empty.words[0]
    limits.open_meter(&walk.meter, 1024, True)
    with nogil:
        if game.pente:
            total = count_pente_lines(&walk, &pos, &captures, plies)
        elif pos.geometry.words == 1:
            total = count_lines(&walk, &small[0], &small[1], &small[2], plies)
        else:
            total = count_lines(
                &walk, &pos.stones[pos.side], &pos.stones[pos.side ^ 1], &empty, plies
            )
    limits.close_meter(&walk.meter)
    return total


cdef inline Bit draw_bit(short* bits, int drawn, int count, uint64_t* random) noexcept nogil:
    """One step of a shuffle. The list stays a list of the same bits, ready for the next game."""
    cdef int pick = drawn + random_below(random, count - drawn)
    cdef short bit = bits[pick]
    bits[pick] = bits[drawn]
    bits[drawn] = bit
    return bit


cdef void play_on_words(
    const Position* pos, uint64_t games, uint64_t random, Meter* meter, Totals* totals
) noexcept nogil:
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
            mover |= <Word>1 << draw_bit(bits, ply, count, &random)
            won = word_has_line(pos.geometry, mover)
            mover, other = other, mover
            ply += 1
        totals.plies += ply
        totals.endings[won * (1 + (pos.side ^ (ply - 1) & 1))] += 1


cdef void play_on_tracks(
    const Position* pos, uint64_t games, uint64_t random, Meter* meter, Totals* totals
) noexcept nogil:
    cdef short bits[MAX_CELLS]
    cdef uint32_t start[2][MAX_TRACKS]
    cdef uint32_t tracks[2][MAX_TRACKS]
    cdef const Crossing* crossings = &pos.geometry.crossings[0]
    cdef Bitboard empty = empty_bits(pos)
    cdef int i, ply, count, k = pos.geometry.k
    cdef Side side
    cdef bint won
    memset(start, 0, sizeof(start))
    for side in range(2):
        for i in range(list_bits(&pos.stones[side], bits)):
            mark_tracks(start[side], crossings[bits[i]], k)
    count = list_bits(&empty, bits)
    while games and spend_node(meter):
        games -= 1
        tracks = start
        ply, won, side = 0, False, pos.side
        while ply < count and not won:
            won = mark_tracks(tracks[side], crossings[draw_bit(bits, ply, count, &random)], k)
            side ^= 1
            ply += 1
        totals.plies += ply
        totals.endings[won * (1 + (side ^ 1))] += 1


cdef void play_pente_games(
    const Position* start, Captures first, uint64_t games, uint64_t random, Meter* meter,
    Totals* totals,
) noexcept nogil:
    cdef short bits[MAX_CELLS]
    cdef Bitboard empty = empty_bits(start)
    cdef Position pos
    cdef Captures captures
    cdef int pick, ray, count
    cdef Rays rays
    cdef Bit bit
    while games and spend_node(meter):
        games -= 1
        pos, captures, count = start[0], first, list_bits(&empty, bits)
        while not is_finished(&pos):
            pick = random_below(&random, count)
            bit = bits[pick]
            if not opening_allows(&pos, &captures, bit):
                continue
            count -= 1
            bits[pick] = bits[count]
            rays = play_pente(&pos, &captures, bit)
            totals.plies += 1
            for ray in range(RAYS if rays else 0):
                if rays >> ray & 1:
                    bits[count] = bit + ray_step(pos.geometry, ray)
                    bits[count + 1] = bit + 2 * ray_step(pos.geometry, ray)
                    count += 2
        totals.endings[pos.winner + 1] += 1


def playouts(Snapshot game not None, uint64_t games, uint64_t seed):
    """X's wins, O's wins, draws and plies."""
    cdef Limits limits = Limits()
    cdef Meter meter
    cdef Totals totals
    memset(&totals, 0, sizeof(totals))
    limits.open_meter(&meter, 256, True)
    with nogil:
        if is_finished(&game.pos):
            totals.endings[game.pos.winner + 1] = games
        elif game.pente:
            play_pente_games(&game.pos, game.captures, games, mix(seed), &meter, &totals)
        elif game.pos.geometry.words == 1:
            play_on_words(&game.pos, games, mix(seed), &meter, &totals)
        else:
            play_on_tracks(&game.pos, games, mix(seed), &meter, &totals)
    limits.close_meter(&meter)
    return totals.endings[1], totals.endings[2], totals.endings[0], totals.plies
