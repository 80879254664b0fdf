# Many games under the same rules, in flat arrays, so that a step of them all stays in the cache.
#
# Each game is kept twice over. Its two bitboards, X's and O's, serve the test for a win. Its two
# planes, the mover's and then the opponent's, have no spare bits: bit i is cell i, so that a plane
# spreads straight into an observation. Both take only the words that the board's size needs:
#
#     stones   | game 0: X | game 0: O | game 1: X | ...
#     planes   | game 0: mover | game 0: opponent | game 1: mover | ...
#
# A step here only fills a cell, so the rules must be those of a GOMOKU_GAME.
from libc.stdint cimport int16_t, int64_t, int8_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from ..base.bitboard cimport MAX_WORDS, Bit, Bitboard, Word, take_bit
from ..base.hashing cimport random_below
from ..base.platform cimport count_bits, nth_bit
from ..base.spread cimport spread_bits
from ..game.geometry cimport Cell, Geometry
from ..game.position cimport NOBODY, Position, owner, start_position
from ..game.renju cimport RESTRICTED, forbidden_among, is_forbidden_among, is_stalemate
from ..game.rules cimport Rules
from ..game.runs cimport wins_on

cdef enum:
    STALEMATE = 2
    CHUNK = 64  # Masks are made for this many games at a time.

cdef struct Status:
    # These fields of a game's Position. `winner` is STALEMATE for one that `is_drawn`.
    int16_t empties
    int8_t side
    int8_t winner

cdef struct BatchState:
    const Rules* rules        # NULL until `allocate_games`.
    const Geometry* geometry
    int64_t count
    int plane_words           # The words in one plane.
    Word* planes
    Word* stones
    Status* status
    uint64_t random           # The state of the random numbers.


cdef inline bint is_going(Status status) noexcept nogil:
    return (status.winner < 0) & (status.empties > 0)


cdef inline bint allocate_games(
    BatchState* games, const Rules* rules, int64_t count
) noexcept nogil:
    """False if there is no memory. There is room for one game more, so that none is asked for 0."""
    cdef const Geometry* geometry = rules.geometry
    games.rules, games.geometry, games.count = rules, geometry, count
    games.plane_words = (geometry.cells + 63) // 64
    games.planes = <Word*>calloc(count + 1, 2 * games.plane_words * sizeof(Word))
    games.stones = <Word*>calloc(count + 1, 2 * geometry.words * sizeof(Word))
    games.status = <Status*>calloc(count + 1, sizeof(Status))
    if games.planes == NULL or games.stones == NULL or games.status == NULL:
        free_games(games)
        return False
    reset_games(games, NULL)
    return True


cdef inline void free_games(BatchState* games) noexcept nogil:
    free(games.planes)
    free(games.stones)
    free(games.status)
    memset(games, 0, sizeof(BatchState))


cdef inline Word* plane_of(const BatchState* games, int64_t game, int role) noexcept nogil:
    return games.planes + (2 * game + role) * games.plane_words


cdef inline Word* stones_of(const BatchState* games, int64_t game, int side) noexcept nogil:
    return games.stones + (2 * game + side) * games.geometry.words


cdef inline Word empties_in(const BatchState* games, const Word* planes, int word) noexcept nogil:
    """One word of a game's empty cells. The bits past its last cell are set too."""
    return ~(planes[word] | planes[games.plane_words + word])


cdef inline void reset_games(BatchState* games, const uint8_t* where) noexcept nogil:
    """Empty the games whose byte in `where` is set, or all of them if it is NULL."""
    cdef int64_t game
    for game in range(games.count):
        if where == NULL or where[game]:
            memset(plane_of(games, game, 0), 0, 2 * games.plane_words * sizeof(Word))
            memset(stones_of(games, game, 0), 0, 2 * games.geometry.words * sizeof(Word))
            games.status[game] = Status(games.geometry.cells, 0, NOBODY)


cdef inline void load_game(BatchState* games, int64_t game, const Position* pos) noexcept nogil:
    cdef int side
    cdef Cell cell
    memset(plane_of(games, game, 0), 0, 2 * games.plane_words * sizeof(Word))
    for cell in range(games.geometry.cells):
        side = owner(pos, games.geometry.bit_of[cell])
        if side != NOBODY:
            plane_of(games, game, side ^ pos.side)[cell >> 6] |= <Word>1 << (cell & 63)
    for side in range(2):
        memcpy(stones_of(games, game, side), &pos.stones[side], games.geometry.words * sizeof(Word))
    games.status[game] = Status(pos.empties, pos.side, STALEMATE if pos.is_drawn else pos.winner)


cdef inline void unload_game(const BatchState* games, int64_t game, Position* pos) noexcept nogil:
    cdef Status status = games.status[game]
    cdef int side
    start_position(pos, games.rules, status.side)
    pos.empties, pos.is_drawn = status.empties, status.winner == STALEMATE
    pos.winner = NOBODY if pos.is_drawn else status.winner
    for side in range(2):
        memcpy(&pos.stones[side], stones_of(games, game, side), games.geometry.words * sizeof(Word))


# Renju. The loops for the other rules know nothing of it, and these mend what they leave.


cdef inline bint is_restricted_game(const BatchState* games, int64_t game) noexcept nogil:
    return is_going(games.status[game]) & (games.status[game].side == RESTRICTED)


cdef inline bint is_forbidden_in(const BatchState* games, int64_t game, Cell cell) noexcept nogil:
    return is_restricted_game(games, game) and is_forbidden_among(
        games.geometry, stones_of(games, game, 0), stones_of(games, game, 1),
        games.geometry.bit_of[cell],
    )


cdef inline void end_stalemates(BatchState* games) noexcept nogil:
    cdef int64_t game
    for game in range(games.count):
        if is_restricted_game(games, game):
            if is_stalemate(games.geometry, stones_of(games, game, 0), stones_of(games, game, 1)):
                games.status[game].winner = STALEMATE


cdef inline void sample_again(BatchState* games, int64_t* cells) noexcept nogil:
    """Replace each forbidden cell. A game that is going has one that is not."""
    cdef int64_t game
    for game in range(games.count):
        while is_forbidden_in(games, game, cells[game]):
            cells[game] = random_empty(games, game)


cdef inline void mask_forbidden(const BatchState* games, uint8_t* out) noexcept nogil:
    cdef const Geometry* geometry = games.geometry
    cdef Bitboard forbidden
    cdef int64_t game
    cdef Bit bit
    for game in range(games.count):
        if is_restricted_game(games, game):
            forbidden = forbidden_among(
                geometry, stones_of(games, game, 0), stones_of(games, game, 1)
            )
            while (bit := take_bit(&forbidden)) >= 0:
                out[game * geometry.cells + geometry.cell_of[bit]] = 0


# Every rule.


cdef inline int64_t first_illegal(const BatchState* shared, const int64_t* cells) noexcept nogil:
    """The first unfinished game whose cell is taken, off the board or forbidden; or -1."""
    cdef BatchState games = shared[0]  # A local copy cannot alias the arrays.
    cdef uint64_t cell, limit = games.geometry.cells
    cdef int64_t game
    cdef bint outside, taken, has_forbidden = games.rules.has_forbidden
    for game in range(games.count):
        outside = <uint64_t>cells[game] >= limit
        cell = cells[game] & (<uint64_t>outside - 1)  # 0 if outside, so that it is safe to read.
        taken = (~empties_in(&games, plane_of(&games, game, 0), cell >> 6) >> (cell & 63)) & 1
        if is_going(games.status[game]) & (outside | taken):
            return game
        if has_forbidden and is_forbidden_in(&games, game, cell):
            return game
    return -1


cdef inline void step_each(BatchState games, const int64_t* cells) noexcept nogil:
    cdef Rules rules = games.rules[0]  # A local copy can stay in registers.
    cdef Status status
    cdef Word* stones
    cdef Word* mover
    cdef Word* other
    cdef int word
    cdef int64_t game
    cdef Cell cell
    cdef Bit bit
    for game in range(games.count):
        status = games.status[game]
        if not is_going(status):
            continue
        cell = cells[game]
        bit, stones = games.geometry.bit_of[cell], stones_of(&games, game, status.side)
        # The side if it wins, else NOBODY; a branch here would often be mispredicted.
        status.winner = (status.side + 1) * wins_on(&rules, status.side, stones, bit) - 1
        stones[bit >> 6] |= <Word>1 << (bit & 63)
        mover, other = plane_of(&games, game, 0), plane_of(&games, game, 1)
        for word in range(games.plane_words):
            mover[word], other[word] = other[word], mover[word]
        other[cell >> 6] |= <Word>1 << (cell & 63)
        status.side ^= 1
        status.empties -= 1
        games.status[game] = status


cdef inline Cell random_empty(BatchState* games, int64_t game) noexcept nogil:
    """The game's n-th empty cell, for a random n."""
    cdef const Word* planes = plane_of(games, game, 0)
    cdef int i, before, word = 0, rank = random_below(&games.random, games.status[game].empties)
    cdef bint past
    for i in range(games.plane_words - 1):  # Find the word that has it, without a branch.
        before = count_bits(empties_in(games, planes, i))
        past = (word == i) & (rank >= before)
        word += past
        rank -= past * before
    return 64 * word + nth_bit(empties_in(games, planes, word), rank)


cdef inline uint64_t sample_each(BatchState games, int64_t* cells) noexcept nogil:
    """Returns the new random state."""
    cdef int64_t game
    for game in range(games.count):
        cells[game] = random_empty(&games, game) if is_going(games.status[game]) else -1
    return games.random


cdef inline void mask_each(BatchState games, uint8_t* out) noexcept nogil:
    cdef Word masks[CHUNK * MAX_WORDS]
    cdef int i, word, count, words = games.plane_words, cells = games.geometry.cells
    cdef int64_t chunk, first
    cdef Word going
    for chunk in range((games.count + CHUNK - 1) // CHUNK):
        first = chunk * CHUNK
        count = min(games.count - first, CHUNK)
        for i in range(count):
            going = -<Word>is_going(games.status[first + i])
            for word in range(words):
                masks[i * words + word] = going & empties_in(
                    &games, plane_of(&games, first + i, 0), word
                )
        spread_bits(masks, words, count, cells, out + first * cells)


# A loop over the few words of a plane costs more than its body, unless the compiler knows its
# length and unrolls it. So the two commonest lengths, those of 3×3 and of 15×15, get a call each.


cdef inline BatchState with_words(const BatchState* games, int plane_words) noexcept nogil:
    cdef BatchState known = games[0]
    known.plane_words = plane_words
    return known


cdef inline void step_games(BatchState* games, const int64_t* cells) noexcept nogil:
    if games.plane_words == 1:
        step_each(with_words(games, 1), cells)
    elif games.plane_words == 4:
        step_each(with_words(games, 4), cells)
    else:
        step_each(games[0], cells)
    if games.rules.has_forbidden:
        end_stalemates(games)


cdef inline void sample_moves(BatchState* games, int64_t* cells) noexcept nogil:
    if games.plane_words == 1:
        games.random = sample_each(with_words(games, 1), cells)
    elif games.plane_words == 4:
        games.random = sample_each(with_words(games, 4), cells)
    else:
        games.random = sample_each(games[0], cells)
    if games.rules.has_forbidden:
        sample_again(games, cells)


cdef inline void write_masks(const BatchState* games, uint8_t* out) noexcept nogil:
    if games.plane_words == 1:
        mask_each(with_words(games, 1), out)
    elif games.plane_words == 4:
        mask_each(with_words(games, 4), out)
    else:
        mask_each(games[0], out)
    if games.rules.has_forbidden:
        mask_forbidden(games, out)


cdef inline void write_planes(const BatchState* games, uint8_t* out) noexcept nogil:
    spread_bits(games.planes, games.plane_words, 2 * games.count, games.geometry.cells, out)
