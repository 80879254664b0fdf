"""Counts the sequences of moves from a position, which is the usual test of a move generator."""

from libc.stdint cimport uint8_t, uint64_t

from ..base.bitboard cimport (
    NO_BIT,
    Bit,
    Bitboard,
    Bits,
    OneWord,
    Word,
    flip_bit,
    size_of,
    take_bit,
    word_count,
)
from ..base.limits cimport Limits, Meter, spend_node
from ..game.geometry cimport MAX_CELLS
from ..game.moves cimport list_moves, move_numbers, play, undo
from ..game.pente cimport Rays
from ..game.position cimport Position, empty_bits, is_finished
from ..game.rules cimport FILLING_GAME, LONG_RUNS_WIN, MOVES_ADD_STONES, Rules, Ruleset, gives
from ..game.runs cimport wins_on, word_has_long_run
from ..game.snapshot cimport Snapshot
from ..game.terni cimport count_visit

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


def count(Snapshot game not None, depth):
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
