"""Chooses moves on the boards of up to 16 cells and in terni lapilli, where no evaluation helps.

A player sees the ends that are within its horizon, and takes all else for a draw. The scores of a
tiny game come from its table, and those of a larger one from a plain search.
"""

from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport abs, free

from ..base.bitboard cimport Bitboard, has_bit
from ..base.hashing cimport mix, random_below
from ..base.limits cimport Limits, Meter
from ..game.moves cimport has_captures, has_slides, list_moves, winning_bits
from ..game.position cimport NOBODY, Position, is_finished
from ..game.snapshot cimport Snapshot
from ..game.terni cimport CODES
from .retrograde cimport Scores, find_scores, is_tiny_game
from .traps cimport (
    CERTAIN,
    MAX_EMPTIES,
    MAX_MOVES,
    Traps,
    after,
    can_win_at_once,
    chance_of_move,
    open_traps,
    sensible_moves,
    trap_turns,
)

cdef enum:
    MAX_HORIZON = 6  # In plies, where there is no table.
    QUICKEST = 1000  # Above any number of plies.
    NODES_PER_BATCH = 256

SMALL_CELLS = <int>MAX_EMPTIES
LONGEST_HORIZON = <int>MAX_HORIZON

cdef dict known_chances = {}  # By tiny ruleset and the code after a move: 1 + its chance, or 0.


cdef int require_small(const Position* pos) except -1:
    if is_finished(pos) or pos.empties > MAX_EMPTIES or has_captures(pos.rules):
        raise ValueError("the game is over, or may have too many moves for a plain search")
    return 0


cdef bint wins_within(const Position* pos, int plies) noexcept nogil:
    """Whether the mover does, in an odd number of plies."""
    if is_finished(pos):
        return False
    if can_win_at_once(pos):
        return True
    cdef short moves[MAX_MOVES]
    cdef Position child
    cdef int i
    for i in range(sensible_moves(pos, moves) if plies > 1 else 0):
        child = after(pos, moves[i])
        if loses_within(&child, plies - 1):
            return True
    return False


cdef bint loses_within(const Position* pos, int plies) noexcept nogil:
    """Whether the mover does, in an even number of plies."""
    if plies == 0 or is_finished(pos) or can_win_at_once(pos):
        return pos.winner != NOBODY
    cdef short moves[MAX_MOVES]
    cdef Position child
    cdef int i
    for i in range(sensible_moves(pos, moves)):
        child = after(pos, moves[i])
        if not wins_within(&child, plies - 1):
            return False
    return True


cdef void search_scores(const Position* pos, int horizon, Scores* found) noexcept nogil:
    cdef Position child
    cdef int i, plies
    found.count = list_moves(pos, found.moves)
    for i in range(found.count):
        child, found.scores[i] = after(pos, found.moves[i]), 0
        for plies in range(1, horizon + 1):
            if loses_within(&child, plies - 1) if plies % 2 else wins_within(&child, plies - 1):
                found.scores[i] = plies if plies % 2 else -plies
                break


cdef int visible_scores(Snapshot game, int horizon, Scores* found) except -1:
    cdef int i
    if is_tiny_game(game.pos.rules):
        find_scores(game, found)
        for i in range(found.count):
            found.scores[i] *= abs(found.scores[i]) <= horizon
        return 0
    require_small(&game.pos)
    if horizon > MAX_HORIZON:
        raise ValueError(f"with no table, the horizon is at most {MAX_HORIZON} plies")
    with nogil:
        search_scores(&game.pos, horizon, found)
    return 0


cdef const uint16_t* tiny_chances(Snapshot game, const Scores* found) except NULL:
    """The table of `known_chances`, with these moves in it. Threads that race write the same."""
    rules = <object>game.pos.rules.owner
    cdef bytearray table = known_chances.get(rules) or known_chances.setdefault(
        rules, bytearray(CODES * sizeof(uint16_t))
    )
    cdef uint16_t* known = <uint16_t*><char*>table
    cdef Traps traps
    cdef int i, turns = trap_turns(&game.pos)
    traps.memo = NULL
    for i in range(found.count):
        if known[found.codes[i]] == 0:
            if traps.memo == NULL:
                open_traps(&traps, &game.pos, NULL)
            known[found.codes[i]] = 1 + chance_of_move(&traps, &game.pos, 0, found.moves[i], turns)
    free(traps.memo)
    return known


cdef int rate_moves(Snapshot game, const Scores* found, bint sets_traps, int* merits) except -1:
    """Quick wins come first and quick losses last. Then a block, though in vain; then a trap."""
    cdef const uint16_t* chances = tiny_chances(game, found) if sets_traps else NULL
    cdef Bitboard blocks
    cdef int i, score
    for i in range(found.count):
        score = found.scores[i]
        merits[i] = 2 * CERTAIN * (((score > 0) - (score < 0)) * QUICKEST - score)
        if score == -2 and not has_slides(game.pos.rules):
            blocks = winning_bits(&game.pos, game.pos.side ^ 1)
            merits[i] += has_bit(&blocks, game.pos.geometry.bit_of[found.moves[i]])
        elif sets_traps and score <= 0:
            merits[i] += chances[found.codes[i]]
    return 0


def choose_move(
    Snapshot game not None,
    uint64_t seed,
    int horizon,
    int lapse_horizon,
    double lapse_rate,
    bint sets_traps,
):
    """A move of an unfinished game, and the score that the player sees. Chance decides a tie.

    In a share `lapse_rate` of its moves, the player has only `lapse_horizon`. Only in a tiny game
    can it set traps, or see more than LONGEST_HORIZON plies.
    """
    cdef const Position* pos = &game.pos
    if is_finished(pos) or (sets_traps and not is_tiny_game(pos.rules)):
        raise ValueError("the game is over, or has no table of traps")
    # The position is mixed in, or one seed would make a weak level lapse at every move or none.
    cdef uint64_t random = mix(mix(mix(seed) + pos.stones[0].words[0]) + pos.stones[1].words[0])
    if random_below(&random, 1 << 30) < lapse_rate * (1 << 30):
        horizon = lapse_horizon
    cdef Scores found
    cdef int merits[MAX_MOVES]
    cdef int i, best = 0, equals = 1
    visible_scores(game, horizon, &found)
    rate_moves(game, &found, sets_traps, merits)
    for i in range(1, found.count):
        if merits[i] >= merits[best]:
            equals = equals + 1 if merits[i] == merits[best] else 1
            if random_below(&random, equals) == 0:
                best = i
    return found.moves[best], found.scores[best]


def ranked_moves(Snapshot game not None):
    """Each move's score in a tiny game, in the order in which a perfect player prefers them."""
    cdef Scores found
    cdef int merits[MAX_MOVES]
    cdef int i
    find_scores(game, &found)
    rate_moves(game, &found, True, merits)
    order = sorted([(-merits[i], i) for i in range(found.count)])
    return {found.moves[i]: found.scores[i] for _, i in order}


def trap_chances(Snapshot game not None, Limits limits not None):
    """By move, the chance that a fallible opponent then loses. Empty if a limit comes first.

    The game has at most SMALL_CELLS empty cells, and no win at once. A forced block is not rated.
    """
    cdef const Position* pos = &game.pos
    require_small(pos)
    cdef short moves[MAX_MOVES]
    cdef int chances[MAX_MOVES]
    cdef int i, count = sensible_moves(pos, moves)
    cdef Meter meter
    cdef Traps traps
    if count == 1:
        return {}
    open_traps(&traps, pos, &meter)
    limits.open_meter(&meter, NODES_PER_BATCH, True)
    with nogil:
        for i in range(count):
            chances[i] = chance_of_move(&traps, pos, 0, moves[i], trap_turns(pos))
    free(traps.memo)
    limits.close_meter(&meter)
    return {} if meter.stopped else {moves[i]: chances[i] / <double>CERTAIN for i in range(count)}
