"""Threat-space search: proves wins, and only wins, against every defence.

It is a depth-first proof-number search with one number: the cost, an estimate of the work left.
The attacker's cost is the least of the moves', each weighted by how unlikely the move looks; the
defender's is their sum. The weights only choose where to work. A cost of 0 is a proof.
"""

cimport cython
from libc.math cimport INFINITY, expf
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from ..base.bitboard cimport *
from ..game.geometry cimport MAX_CELLS
from ..base.hashing cimport Key, extended, mix, same_key, toggle_key
from ..network.weights cimport *
from ..base.limits cimport Limits, spend_node
from ..tactics.patterns cimport *
from ..game.position cimport Side, empty_bits, is_finished
from ..tactics.shapes cimport *
from ..game.rules cimport POSITIONAL_GAME, require
from ..game.snapshot cimport Snapshot
from ..base.table cimport Entry, Table, TableMemory, prefetch_entry, probe, store
from ..network.walk cimport *

cdef enum:
    REPLY_SLOTS = 1024
    SEEN_SLOTS = 1024
    NODES_BETWEEN_CLOCKS = 32
    UNLIKELY = 7 * 256  # The attacker skips quiet moves whose prior is so far below the best.
    FEW_REPLIES = 8     # So few are quicker searched than covered by a zone.

cdef float LEAST_COST = 1e-6  # So that no product of weights can round to a proof.

# What a move costs before it is tried, by the threat that it makes.
cdef float FOUR_COST = 1, THREE_COST = 3, QUIET_COST = 10
cdef float QUIET_REPLY_COST = 0.3  # Most replies to a quiet move are far from the play.
cdef float PASS_WEIGHT = 8         # A proof against a pass is only the start of the real one.
cdef float MOVE_WEIGHT = 1.05      # So that no chain of fours is free.
cdef float HINT_WEIGHT = 0.3
cdef float SLOPE = 0.5             # From logarithms of odds to logarithms of costs.
cdef float EVEN_DOUBT = 4
cdef float WORST_ODDS = 12
cdef float OVERSHOOT = 1.5         # Going a little past the next best move saves many trips.
cdef float NUDGE = 1.001           # So that rounding cannot stall the search.

cdef struct Estimate:
    float cost
    int move

cdef union Stored:
    Estimate estimate
    uint64_t data

cdef struct Options:
    int count
    short bits[MAX_CELLS]
    float costs[MAX_CELLS]
    float weights[MAX_CELLS]
    Bitboard moves

cdef struct Replies:
    # The replies to a quiet move that no proof has covered yet.
    Key key
    Bitboard left

cdef struct Dfpn:
    Table* hints             # The engine's table, or NULL.
    Side attacker
    Key salt                 # Keeps these entries apart from all others.
    int thread
    bint use_zones
    int64_t nodes
    int64_t spared           # Replies that zones have covered.
    Bit best
    Replies replies[REPLY_SLOTS]
    Bitboard zone
    Key zone_salt
    Key seen[SEEN_SLOTS]     # Nodes that are in `zone` already.
    Options options[MAX_PLY + 1]  # From here on nothing is cleared, so pages stay untouched.
    Worker worker


cdef inline Key salted(Key key, Key salt) noexcept nogil:
    toggle_key(&key, &salt)
    return key


cdef inline Key key_after(const Dfpn* hunt, Bit bit) noexcept nogil:
    cdef const Patterns* board = &hunt.worker.board
    cdef Key key = salted(board.key, board.pos.geometry.stone_keys[board.pos.side][bit])
    return salted(salted(key, turn_key(board)), hunt.salt)


cdef inline Estimate look_up(Dfpn* hunt, Key key, float otherwise) noexcept nogil:
    cdef Entry entry
    cdef Stored stored
    if not probe(hunt.worker.table, key, &entry):
        return Estimate(otherwise, NO_BIT)
    stored.data = entry.data
    return stored.estimate


cdef inline void make_pass(Worker* worker, Frame* frame) noexcept nogil:
    cdef Frame* child = frame + 1
    child.move, child.summed, child.mark = NO_BIT, False, worker.board.changed
    pass_turn(&worker.board)


cdef Bit win_at_a_glance(const Patterns* board) noexcept nogil:
    """A cell that wins at once, or that makes two such while the opponent has none."""
    cdef Side side = board.pos.side
    if count_of(board, side, MAKES_WIN):
        return first_bit(&board.by_threat[side][MAKES_WIN])
    if count_of(board, side, MAKES_TWO_FOURS) and not count_of(board, side ^ 1, MAKES_WIN):
        return first_bit(&board.by_threat[side][MAKES_TWO_FOURS])
    return NO_BIT


include "zones.pxi"


cdef float doubt(Dfpn* hunt, Frame* frame) noexcept nogil:
    """The cost of a move not yet tried, from how well the attacker seems to stand."""
    cdef float odds = opinion_at(&hunt.worker, frame) / <float>SCORE_UNIT
    if hunt.worker.board.pos.side != hunt.attacker:
        odds = -odds
    return 1 + EVEN_DOUBT * expf(SLOPE * min(-odds, WORST_ODDS))


cdef void list_options(Dfpn* hunt, Frame* frame, Options* options) noexcept nogil:
    """List `options.moves`, each with the logarithm of how much less likely than the best it is."""
    cdef Moves* moves = &frame.moves
    cdef int i, top = -(1 << 30)
    cdef bint attacking = hunt.worker.board.pos.side == hunt.attacker
    cdef int gap
    cdef Bit bit
    rank_moves(
        moves, &options.moves, hunt.worker.net, &hunt.worker.board, frame.move, (frame - 1).move
    )
    for i in range(moves.count):
        top = max(top, prior_of_ranked(moves.ranked[i]))
    options.count = 0
    for i in range(moves.count):
        bit, gap = bit_of_ranked(moves.ranked[i]), top - prior_of_ranked(moves.ranked[i])
        # Only the attacker may leave moves out.
        if attacking and gap > UNLIKELY:
            if threat_at(&hunt.worker.board, hunt.attacker, bit) < MAKES_OPEN_THREE:
                continue
        if hunt.thread:
            gap += mix(key_after(hunt, bit).low + hunt.thread) % PRIOR_UNIT
        options.bits[options.count], options.weights[options.count] = bit, gap / <float>PRIOR_UNIT
        prefetch_entry(hunt.worker.table, key_after(hunt, bit))
        options.count += 1


cdef Bit hinted_move(Dfpn* hunt) noexcept nogil:
    """The move with which the engine believes that the mover wins."""
    cdef Entry entry
    cdef Packed packed
    if hunt.hints == NULL or not probe(hunt.hints, hunt.worker.board.key, &entry):
        return NO_BIT
    packed.data = entry.data
    if packed.memo.score >= DECISIVE and packed.memo.bound & AT_LEAST:
        return packed.memo.move
    return NO_BIT


cdef void list_attacks(Dfpn* hunt, Frame* frame, Options* options) noexcept nogil:
    cdef const Patterns* board = &hunt.worker.board
    cdef Side side = hunt.attacker
    cdef float fresh = doubt(hunt, frame)
    cdef Bit hint = hinted_move(hunt)
    cdef int i, threat
    clear_bits(&options.moves)
    if count_of(board, side ^ 1, MAKES_TWO_FOURS):
        options.moves = defences(board, &options.moves)
    else:
        add_at_least(&options.moves, board, side, MAKES_TWO)
        add_at_least(&options.moves, board, side ^ 1, MAKES_TWO_TWOS)
    list_options(hunt, frame, options)
    for i in range(options.count):
        threat = threat_at(board, side, options.bits[i])
        options.weights[i] = MOVE_WEIGHT * expf(SLOPE * options.weights[i])
        options.costs[i] = fresh * (
            FOUR_COST if threat >= MAKES_FOUR
            else THREE_COST if threat >= MAKES_OPEN_THREE
            else QUIET_COST
        )
        if options.bits[i] == hint:
            options.weights[i], options.costs[i] = HINT_WEIGHT, 1
        options.costs[i] = look_up(hunt, key_after(hunt, options.bits[i]), options.costs[i]).cost


cdef float attack(Dfpn* hunt, Frame* frame, Options* options, float limit) noexcept nogil:
    """Work on the cheapest move until one wins or all cost `limit`. `hunt.best` gets the move."""
    cdef float cost, least, second
    cdef int i, best
    list_attacks(hunt, frame, options)
    while True:
        least = second = INFINITY
        best = 0
        for i in range(options.count):
            cost = options.costs[i] * options.weights[i]
            if cost < least:
                least, second, best = cost, least, i
            elif cost < second:
                second = cost
        if least == 0 or least >= limit or hunt.worker.meter.stopped:
            hunt.best = options.bits[best]
            return least
        cost = min(limit, second * OVERSHOOT) / options.weights[best]
        options.costs[best] = cost_after(hunt, frame, options.bits[best], cost * NUDGE)


cdef float defend(
    Dfpn* hunt, Frame* frame, Options* options, float limit, bint quiet
) noexcept nogil:
    """Work on the dearest of `options.moves` until all lose or together they cost `limit`."""
    cdef float total, fresh = doubt(hunt, frame) * (QUIET_REPLY_COST if quiet else 1)
    cdef int i, best
    list_options(hunt, frame, options)
    for i in range(options.count):
        total = fresh * expf(-SLOPE * min(options.weights[i], WORST_ODDS))
        options.costs[i] = look_up(hunt, key_after(hunt, options.bits[i]), total).cost
    while True:
        total, best = 0, 0
        for i in range(options.count):
            total += options.costs[i]
            if options.costs[i] > options.costs[best]:
                best = i
        if total == 0 or total >= limit or hunt.worker.meter.stopped:
            return total
        options.costs[best] = cost_after(
            hunt, frame, options.bits[best], max(limit - total, limit / 64) + options.costs[best]
        )
        if quiet and options.costs[best] == 0:
            cover_replies(hunt, frame, options, options.bits[best])
            for i in range(options.count):
                if not has_bit(&options.moves, options.bits[i]):
                    options.costs[i] = 0


cdef float defend_quietly(Dfpn* hunt, Frame* frame, Options* options, float limit) noexcept nogil:
    """Nothing is threatened, so every reply counts. What would win after a pass covers most."""
    cdef Key key = hunt.worker.board.key
    cdef Replies* known = &hunt.replies[key.low % REPLY_SLOTS]
    cdef float cost
    if same_key(known.key, key):
        options.moves = known.left
    else:
        cost = cost_after(hunt, frame, NO_BIT, limit / PASS_WEIGHT * NUDGE)
        if cost > 0:
            return cost * PASS_WEIGHT
        options.moves = empty_bits(&hunt.worker.board.pos)
        cover_replies(hunt, frame, options, NO_BIT)
    return defend(hunt, frame, options, limit, True)


cdef void cover_replies(Dfpn* hunt, Frame* frame, Options* options, Bit beaten) noexcept nogil:
    """Drop from `options.moves` the replies that the proof against `beaten` beats too.

    It would hold with one more defending stone outside its zone, and so with that stone alone.
    """
    cdef Key key = hunt.worker.board.key
    cdef Replies* known = &hunt.replies[key.low % REPLY_SLOTS]
    cdef int before = size_of(&options.moves)
    if beaten != NO_BIT:
        drop_bit(&options.moves, beaten)
    if hunt.use_zones and before > FEW_REPLIES:
        clear_bits(&hunt.zone)
        hunt.zone_salt = extended(hunt.zone_salt, 1)
        if widen_zone_after(hunt, frame, beaten):
            keep_only(&options.moves, &hunt.zone)
            hunt.spared += before - size_of(&options.moves) - (beaten != NO_BIT)
    known.key, known.left = key, options.moves


cdef float cost_after(Dfpn* hunt, Frame* frame, Bit bit, float limit) noexcept nogil:
    """NO_BIT is a pass."""
    cdef float cost
    if bit == NO_BIT:
        make_pass(&hunt.worker, frame)
        cost = look_up(hunt, salted(hunt.worker.board.key, hunt.salt), LEAST_COST).cost
        if 0 < cost < limit:
            cost = cost_of(hunt, frame + 1, limit)
        pass_turn(&hunt.worker.board)
    else:
        make(&hunt.worker, frame, bit)
        cost = cost_of(hunt, frame + 1, limit)
        unmake(&hunt.worker, frame)
    return cost


cdef float cost_of(Dfpn* hunt, Frame* frame, float limit) noexcept nogil:
    """0 if the attacker wins; else at least `limit`, unless the search was stopped."""
    cdef Patterns* board = &hunt.worker.board
    cdef Side side = board.pos.side
    cdef Options* options = &hunt.options[frame - hunt.worker.frames]
    cdef bint attacking = side == hunt.attacker
    cdef int threats = count_of(board, side ^ 1, MAKES_WIN)
    cdef int64_t entered = hunt.nodes
    cdef Stored stored
    cdef float cost
    if not spend_node(&hunt.worker.meter):
        return 1
    hunt.nodes += 1
    stored.estimate.move = win_at_a_glance(board)
    if stored.estimate.move != NO_BIT:
        cost = 0 if attacking else INFINITY
    elif threats > 1:
        cost = INFINITY if attacking else 0
    elif board.pos.empties == 0 or frame >= &hunt.worker.frames[MAX_PLY - 1]:
        cost = INFINITY
    elif threats:
        stored.estimate.move = first_bit(&board.by_threat[side ^ 1][MAKES_WIN])
        cost = cost_after(hunt, frame, stored.estimate.move, limit)
    elif attacking:
        cost = attack(hunt, frame, options, limit)
        stored.estimate.move = hunt.best
    elif count_of(board, side ^ 1, MAKES_TWO_FOURS):
        clear_bits(&options.moves)
        options.moves = defences(board, &options.moves)
        cost = defend(hunt, frame, options, limit, False)
    else:
        cost = defend_quietly(hunt, frame, options, limit)
    if cost != 0:
        cost = max(cost, LEAST_COST)
    hunt.best, stored.estimate.cost = stored.estimate.move, cost
    if not hunt.worker.meter.stopped:
        store(
            hunt.worker.table, &hunt.worker.meter, salted(board.key, hunt.salt), stored.data,
            min(hunt.nodes - entered, 1 << 24) * (16 if cost == 0 else 1),
        )
    return cost


@cython.final
cdef class ThreatSearch:
    """One thread's search for a win by the side to move, or with `by_mover` false, the other."""

    cdef Dfpn* hunt
    cdef tuple owners
    cdef float cost
    cdef Bit best

    def __cinit__(
        self, Snapshot game not None, bint by_mover, TableMemory memory not None,
        Weights weights not None, TableMemory hints=None, bint zones=True,
    ):
        require(game.pos.rules, POSITIONAL_GAME, "the threat search")
        if is_finished(&game.pos):
            raise ValueError("the threat search takes an unfinished Board")
        cdef Dfpn* hunt = <Dfpn*>malloc(sizeof(Dfpn))
        if hunt == NULL:
            raise MemoryError
        self.hunt, self.owners, self.cost = hunt, (memory, weights, hints), 1
        memset(hunt, 0, <char*>hunt.options - <char*>hunt)
        start_walk(&hunt.worker, game, &weights.network)
        hunt.worker.table, hunt.hints = &memory.table, &hints.table if hints is not None else NULL
        hunt.attacker, hunt.use_zones = game.pos.side ^ (not by_mover), zones
        hunt.salt = extended(game.pos.rules.key, 2 + hunt.attacker)
        if game.pos.empties == game.pos.geometry.cells:
            # Moves near the last one come first, so this starts the search in the middle.
            hunt.worker.frames[0].move = (
                game.pos.geometry.rows // 2 * game.pos.geometry.stride + game.pos.geometry.cols // 2
            )

    def __dealloc__(self):
        free(self.hunt)

    def run(self, Limits limits not None, int thread=0):
        """Return True for a proof, False if nothing is left to try, None if the slice ends."""
        cdef Dfpn* hunt = self.hunt
        if 0 < self.cost < INFINITY:
            hunt.thread = thread
            limits.open_meter(&hunt.worker.meter, NODES_BETWEEN_CLOCKS, thread == 0)
            with nogil:
                self.cost = cost_of(hunt, hunt.worker.frames, INFINITY)
            self.best = hunt.best
            limits.close_meter(&hunt.worker.meter)
        return None if 0 < self.cost < INFINITY else self.cost == 0

    @property
    def move(self):
        """The winning cell, once the side to move is proven to win."""
        cdef const Patterns* board = &self.hunt.worker.board
        if self.cost != 0 or board.pos.side != self.hunt.attacker:
            return None
        return board.pos.geometry.cell_of[self.best]

    @property
    def spared(self):
        return self.hunt.spared
