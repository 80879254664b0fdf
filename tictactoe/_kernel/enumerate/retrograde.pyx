"""Solves tiny games whole, by retrograde analysis: terni lapilli, and boards of up to nine cells.

First every position that play can reach is listed, with its moves: there are a few thousand. Then
results spread backwards from the finished games. A position is won in n plies if a move leads to
one that is lost in n - 1, and lost in n if all its moves lead to won ones, the slowest in n - 1.
Whatever gets no result in this way is a draw, because neither side can force an end from there.

That takes a millisecond, and the results stay in a table for the later moves of every game.
"""

from libc.stdint cimport int16_t, int8_t, uint16_t, uint8_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memchr

from ..game.moves cimport list_moves, play
from ..game.position cimport NOBODY, Position
from ..game.rules cimport THREE_STONES_SLIDE, Ruleset, require
from ..game.snapshot cimport Snapshot
from ..game.terni cimport CODES, MAX_TERNI_MOVES, REPETITIONS, code_of

cdef enum:
    MAX_VERTICES = 13600  # 6,799 grids with at most three stones a side, twice, and the root.
    UNDECIDED = -1
    KNOWN = 2  # A table has KNOWN + a position's plies, or 0 before it is solved.

cdef struct Vertex:
    Position pos
    int plies  # To the end: odd if the mover wins, even if the mover loses, or UNDECIDED.
    int count
    uint16_t children[MAX_TERNI_MOVES]  # In the order of `list_moves`.

cdef dict tables = {}  # By ruleset, a byte for each code.


cdef int explore(Vertex* vertices, int16_t* index_of, const uint8_t* visits) noexcept nogil:
    """List all that play can reach from vertex 0, and return how many vertices there are.

    A position that the game has been through twice draws as soon as it is entered, so it gets no
    moves. One seen once may be entered once more, and no more is needed: along a quickest win the
    plies to the end fall at every move. The root is not in `index_of`: it has been entered already,
    and to come back is another visit. `visits` may be NULL.
    """
    cdef short moves[MAX_TERNI_MOVES]
    cdef Vertex* vertex = vertices
    cdef Position pos
    cdef int i, code, total = 1
    while vertex < vertices + total:
        vertex.plies = UNDECIDED if vertex.pos.winner == NOBODY else 0
        vertex.count = 0
        if vertex == vertices or visits == NULL or visits[code_of(&vertex.pos)] < REPETITIONS - 1:
            vertex.count = list_moves(&vertex.pos, moves)
        for i in range(vertex.count):
            pos = vertex.pos
            play(&pos, moves[i])
            code = code_of(&pos)
            if index_of[code] == 0:
                index_of[code], vertices[total].pos = total, pos
                total += 1
            vertex.children[i] = index_of[code]
        vertex += 1
    return total


cdef bint mark_endings(Vertex* vertices, int total, int plies) noexcept nogil:
    """Mark the vertices that end in just `plies`, given all shorter ends. False if none do."""
    cdef Vertex* vertex
    cdef bint has_quick_win, all_lose, marked = False
    cdef int i, j, child_plies
    for i in range(total):
        vertex = &vertices[i]
        if vertex.plies != UNDECIDED or vertex.count == 0:
            continue
        has_quick_win, all_lose = False, True
        for j in range(vertex.count):
            child_plies = vertices[vertex.children[j]].plies
            has_quick_win |= child_plies == plies - 1
            all_lose &= child_plies > 0 and child_plies % 2 == 1
        if has_quick_win if plies % 2 else all_lose:
            vertex.plies, marked = plies, True
    return marked


cdef int solve_into(int8_t* table, const Position* pos, const uint8_t* visits) except -1:
    """Threads that race here write the same numbers."""
    cdef Vertex* vertices = <Vertex*>malloc(MAX_VERTICES * sizeof(Vertex))
    cdef int16_t* index_of = <int16_t*>calloc(CODES, sizeof(int16_t))
    cdef int i, total, plies = 1
    try:
        if vertices == NULL or index_of == NULL:
            raise MemoryError
        with nogil:
            vertices[0].pos = pos[0]
            total = explore(vertices, index_of, visits)
            while mark_endings(vertices, total, plies):
                plies += 1
            for i in range(1, total):
                table[code_of(&vertices[i].pos)] = KNOWN + vertices[i].plies
    finally:
        free(vertices)
        free(index_of)
    return 0


cdef int find_scores(Snapshot game, Scores* found) except -1:
    if not is_tiny_game(game.pos.rules):
        require(game.pos.rules, THREE_STONES_SLIDE, "retrograde analysis")
    rules = <object>game.pos.rules.owner
    cdef bytearray table = tables.get(rules) or tables.setdefault(rules, bytearray(CODES))
    read_scores(game, <int8_t*><char*>table, NULL, found)
    if game.has_repeats and repeats_matter(game.visits, <int8_t*><char*>table):
        table = bytearray(CODES)
        read_scores(game, <int8_t*><char*>table, game.visits, found)
    return 0


cdef bint repeats_matter(const uint8_t* visits, const int8_t* results) noexcept:
    """A position that has come twice now draws. That changes nothing if it was a draw anyway."""
    cdef const uint8_t* found = visits
    while found := <const uint8_t*>memchr(found, REPETITIONS - 1, visits + CODES - found):
        if results[found - visits] >= KNOWN:
            return True
        found += 1
    return False


cdef int read_scores(
    Snapshot game, int8_t* results, const uint8_t* visits, Scores* found
) except -1:
    cdef Position child
    cdef int i, plies
    found.count = list_moves(&game.pos, found.moves)
    for i in range(found.count):
        child = game.pos
        play(&child, found.moves[i])
        found.codes[i] = code_of(&child)
        if results[found.codes[i]] == 0:
            solve_into(results, &game.pos, visits)
        plies = results[found.codes[i]] - KNOWN
        found.scores[i] = 0 if plies == UNDECIDED else -(plies + 1) if plies % 2 else plies + 1
    return 0


def is_tiny(Ruleset ruleset not None):
    """Whether this module solves the game."""
    return is_tiny_game(&ruleset.rules)


def score_moves(Snapshot game not None):
    """Each move's score: +n wins on ply n, -n loses on it, and 0 draws."""
    cdef Scores found
    find_scores(game, &found)
    return {found.moves[i]: found.scores[i] for i in range(found.count)}
