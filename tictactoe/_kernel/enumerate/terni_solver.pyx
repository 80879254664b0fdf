"""Solves terni lapilli by retrograde analysis, since its play can go round in circles.

First every position that play can reach is listed, with its moves: there are a few thousand. Then
results spread backwards from the finished games. A position is won in n plies if a move leads to
one that is lost in n - 1, and lost in n if all its moves lead to won ones, the slowest in n - 1.
Whatever gets no result in this way is a draw, because neither side can force an end from there.
"""

from libc.stdint cimport int16_t, uint16_t, uint8_t

from ..game.moves cimport list_moves, play
from ..game.position cimport NOBODY, Position, is_finished
from ..game.rules cimport THREE_STONES_SLIDE, require
from ..game.snapshot cimport Snapshot
from ..game.terni cimport CODES, MAX_TERNI_MOVES, REPETITIONS, code_of

NEEDS = <int>THREE_STONES_SLIDE

cdef enum:
    MAX_VERTICES = 13600  # 6,799 grids with at most three stones a side, twice, and the root.
    UNDECIDED = -1

cdef struct Vertex:
    Position pos
    int plies  # To the end: odd if the mover wins, even if the mover loses, or UNDECIDED.
    int count
    uint16_t children[MAX_TERNI_MOVES]  # In the order of `list_moves`.


cdef int explore(Vertex* vertices, int16_t* index_of, const uint8_t* visits) noexcept nogil:
    """List all that play can reach from vertex 0, and return how many vertices there are.

    A position that the game has been through twice draws as soon as it is entered, so it gets no
    moves. One seen once may be entered once more, and no more is needed: along a quickest win the
    plies to the end fall at every move. The root is not in `index_of`: it has been entered already,
    and to come back is another visit.
    """
    cdef short moves[MAX_TERNI_MOVES]
    cdef Vertex* vertex = vertices
    cdef Position pos
    cdef int i, code, total = 1
    while vertex < vertices + total:
        vertex.plies = UNDECIDED if vertex.pos.winner == NOBODY else 0
        vertex.count = 0
        if vertex == vertices or visits[code_of(&vertex.pos)] < REPETITIONS - 1:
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


cdef int score_of_move_to(const Vertex* child) noexcept:
    if child.plies == UNDECIDED:
        return 0
    return -(child.plies + 1) if child.plies % 2 else child.plies + 1


def score_moves(Snapshot game not None):
    """The number of positions seen, and each move's score: +n wins on ply n, -n loses on it."""
    require(game.pos.rules, NEEDS, "retrograde analysis")
    if is_finished(&game.pos):
        return 0, {}
    cdef bytearray room = bytearray(MAX_VERTICES * sizeof(Vertex) + CODES * sizeof(int16_t))
    cdef Vertex* vertices = <Vertex*><char*>room
    cdef const uint8_t* visits = game.visits
    cdef short moves[MAX_TERNI_MOVES]
    cdef int total, plies = 1
    vertices[0].pos = game.pos
    with nogil:
        total = explore(vertices, <int16_t*>(vertices + MAX_VERTICES), visits)
        while mark_endings(vertices, total, plies):
            plies += 1
    return total, {
        moves[i]: score_of_move_to(&vertices[vertices[0].children[i]])
        for i in range(list_moves(&game.pos, moves))
    }
