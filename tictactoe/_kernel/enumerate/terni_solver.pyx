"""Counts and solves terni lapilli, whose play can cycle."""

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t

from ..base.hashing cimport mix, random_below
from ..base.limits cimport Limits, Meter, spend_node
from ..game.position cimport NOBODY, Position
from ..game.snapshot cimport Snapshot
from ..game.terni cimport *

cdef enum:
    MOST_POSITIONS = 13600  # 6,799 grids with at most three stones a side, twice, and the root.
    DEEPEST_COUNT = 64

cdef struct Vertex:
    Position pos
    int count
    int score              # +n wins on the n-th ply from here, -n loses on the (n - 1)-th.
    uint16_t children[MOST_MOVES]


@cython.final
cdef class TerniSolver:
    """A position, with the codes of all that the game has been through, itself included."""

    cdef Position pos
    cdef TerniRules rules
    cdef Meter meter
    cdef uint8_t visits[CODES]
    cdef bint over

    def __cinit__(self, Snapshot game not None, bint centre_opening, bint adjacent, codes):
        if game.pos.geometry.rows != 3 or game.pos.geometry.cols != 3 or game.pos.empties < 3:
            raise ValueError("this is no position of terni lapilli")
        self.pos, self.rules = game.pos, TerniRules(centre_opening, adjacent)
        for code in codes:
            self.visits[<unsigned int>code % CODES] += 1
        self.over = self.pos.winner != NOBODY or self.visits[code_of(&self.pos)] >= REPETITIONS

    cdef uint64_t count_lines(self, int depth) noexcept nogil:
        cdef uint8_t moves[MOST_MOVES]
        cdef int i, code, count = list_terni_moves(&self.pos, self.rules, moves)
        cdef uint64_t total = 0
        if depth == 1 or not spend_node(&self.meter):
            return count
        for i in range(count):
            play_terni(&self.pos, moves[i])
            code = code_of(&self.pos)
            self.visits[code] += 1
            if self.visits[code] < REPETITIONS:
                total += self.count_lines(depth - 1)
            self.visits[code] -= 1
            undo_terni(&self.pos, moves[i])
        return total

    def perft(self, depth):
        if depth is None or depth > DEEPEST_COUNT:
            raise ValueError(
                f"terni lapilli has too many games to count: give a depth up to {DEEPEST_COUNT}"
            )
        if depth <= 0 or self.over:
            return int(depth == 0)
        cdef Limits limits = Limits()
        cdef int plies = depth
        cdef uint64_t total
        limits.open_meter(&self.meter, 1024, True)
        with nogil:
            total = self.count_lines(plies)
        limits.close_meter(&self.meter)
        return total

    cdef int play_out(self, uint64_t* random, uint8_t* path, int* winner) noexcept nogil:
        """Play one random game, take it back, and return its length."""
        cdef uint8_t moves[MOST_MOVES]
        cdef int ply, code, count, plies = 0
        cdef bint over = self.over
        while not over:
            count = list_terni_moves(&self.pos, self.rules, moves)
            path[plies] = moves[random_below(random, count)]
            play_terni(&self.pos, path[plies])
            plies += 1
            code = code_of(&self.pos)
            self.visits[code] += 1
            over = self.pos.winner != NOBODY or self.visits[code] >= REPETITIONS
        winner[0] = self.pos.winner
        for ply in range(plies - 1, -1, -1):
            self.visits[code_of(&self.pos)] -= 1
            undo_terni(&self.pos, path[ply])
        return plies

    def playouts(self, uint64_t games, uint64_t seed):
        """X's wins, O's wins, draws and plies."""
        cdef bytearray room = bytearray(LONGEST_GAME)
        cdef uint8_t* path = room
        cdef uint64_t[3] endings = [0, 0, 0]
        cdef uint64_t plies = 0, random = mix(seed)
        cdef Limits limits = Limits()
        cdef int winner
        limits.open_meter(&self.meter, 64, True)
        with nogil:
            while games and spend_node(&self.meter):
                games -= 1
                plies += self.play_out(&random, path, &winner)
                endings[winner + 1] += 1
        limits.close_meter(&self.meter)
        return endings[1], endings[2], endings[0], plies

    cdef int explore(self, Vertex* nodes, int16_t* numbers) noexcept nogil:
        """List what play can reach. Vertex 0 is the root alone: to return to it is another visit.

        A position that has been seen twice is a draw as soon as it is entered. Other visits do not
        matter, because the quickest win never enters a position twice.
        """
        cdef uint8_t moves[MOST_MOVES]
        cdef Vertex* node = nodes
        cdef Position pos
        cdef int i, code, total = 1
        nodes[0].pos = self.pos
        while node < nodes + total:
            node.score = -1 if node.pos.winner != NOBODY else 0
            node.count = 0
            if node == nodes or self.visits[code_of(&node.pos)] < REPETITIONS - 1:
                node.count = list_terni_moves(&node.pos, self.rules, moves)
            for i in range(node.count):
                pos = node.pos
                play_terni(&pos, moves[i])
                code = code_of(&pos)
                if numbers[code] == 0:
                    numbers[code], nodes[total].pos = total, pos
                    total += 1
                node.children[i] = numbers[code]
            node += 1
        return total

    def scores(self):
        """The positions seen, and by move: +n wins on the n-th ply, -n loses on it, 0 draws."""
        cdef bytearray room = bytearray(MOST_POSITIONS * sizeof(Vertex) + CODES * sizeof(int16_t))
        cdef Vertex* nodes = <Vertex*><char*>room
        cdef uint8_t moves[MOST_MOVES]
        cdef int total, plies = 1
        if self.over:
            return 0, {}
        with nogil:
            total = self.explore(nodes, <int16_t*>(nodes + MOST_POSITIONS))
            while settle(nodes, total, plies):
                plies += 1
        return total, {
            moves[i]: score_before(nodes[nodes.children[i]].score)
            for i in range(list_terni_moves(&self.pos, self.rules, moves))
        }


cdef inline int score_before(int score) noexcept nogil:
    return -score - (score > 0)


cdef bint settle(Vertex* nodes, int total, int plies) noexcept nogil:
    """Work backwards: mark the nodes that end in just so many plies. What is never marked draws."""
    cdef Vertex* node
    cdef bint marked = False
    cdef int i, j, won, lost
    for i in range(total):
        node = &nodes[i]
        if node.score != 0 or node.count == 0:
            continue
        won = lost = 0
        for j in range(node.count):
            won += nodes[node.children[j]].score == -plies
            lost += nodes[node.children[j]].score > 0
        if (plies % 2 and won) or (plies % 2 == 0 and lost == node.count):
            node.score = plies if plies % 2 else -plies - 1
            marked = True
    return marked
