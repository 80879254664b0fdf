"""The threat search, which proves wins against every defence.

It is a depth-first proof-number search, df-pn, with one number for each node: its cost, an estimate
of the work that a proof still needs. The attacker needs one move that wins, so an attacker's node
costs as much as its cheapest move. The defender must be beaten after every reply, so a defender's
node costs the sum of them. A cost of 0 is a proof. The search always goes where a proof looks
cheapest, and stays there until the cost passes a threshold at which some other move would be
cheaper. It keeps the costs in the table, and so can come back later.

The attacker may leave any move out, which can only miss a win. The defender's replies are left out
only where they are known to lose:

- Against a four or an open three, forcing.pxd says which few moves might hold.
- After a quiet move, the search first proves a win against a pass, and derives a lemma from that.
  The lemma still fits after most replies. The others are searched, and the lemma for each of them
  narrows them again.

A four of the defender's mostly just delays the end. So it is searched after the other replies, and
the proof of its *twin*, the position without that four and its block, is played through first.

Lemmas are kept in a cache, and settle any later position that they fit. Where an extra stone
can harm its owner, a lemma serves only the position that it came from: see anchored.pxd.
"""

cimport cython
from libc.math cimport INFINITY, expf
from libc.stdint cimport int64_t, uint32_t, uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from ..base.bitboard cimport (
    NO_BIT,
    Bit,
    Bitboard,
    add_bit,
    any_bit,
    clear_bits,
    drop_all,
    drop_bit,
    has_bit,
    keep_only,
    list_bits,
    size_of,
    take_bit,
)
from ..base.hashing cimport Key, extended, mix, same_key, toggled
from ..base.limits cimport Limits, spend_node
from ..base.platform cimport invariant
from ..base.scores cimport AT_LEAST, DECISIVE, SCORE_UNIT, PackedScore
from ..base.table cimport (
    THREAT_KEYS,
    WIDE_THREAT_KEYS,
    Entry,
    TableMemory,
    prefetch_entry,
    probe,
    store,
)
from ..game.geometry cimport Geometry
from ..game.moves cimport is_legal
from ..game.position cimport Position, empty_bits, is_blank, is_finished
from ..game.rules cimport GOMOKU_GAME, POSITIONAL_GAME, gives, require
from ..game.runs cimport window_gaps
from ..game.snapshot cimport Snapshot
from ..lemmas.cache cimport CachedClaim, add_to_cache, older_than
from ..lemmas.claim cimport (
    Claim,
    add_answer,
    claim_line,
    copy_claim,
    has_gaps,
    has_room,
    precede_by_move,
    start_replies,
    unanswered,
)
from ..lemmas.lemma cimport LemmaCache, lemma_from, windows_for
from ..lemmas.steps cimport BAR, REPLIES_RULE, STEP_TOKEN, add_line, add_move, add_step
from ..lemmas.windows cimport Windows, add_foe_stone, add_hero_stone, count_gaps
from ..network.evaluator cimport priors, refresh, value
from ..network.inference cimport Weights
from ..tactics.forcing cimport (
    CANNOT_BLOCK,
    CAN_DOUBLE_FOUR,
    CAN_WIN,
    MUST_BLOCK,
    MUST_DEFEND,
    STALEMATED,
    Forcing,
    drop_forbidden,
    forced_move,
    forced_moves,
    forcing_of,
    is_banned,
    is_trap,
    may_trap,
)
from ..tactics.patterns cimport (
    MAX_PLY,
    Patterns,
    add_at_least,
    key_after,
    load_patterns,
    move_to,
    threat_at,
)
from ..tactics.ranking cimport PRIOR_UNIT, Ranking, bit_of, prior_of
from ..tactics.shapes cimport MAKES_FOUR, MAKES_OPEN_THREE, MAKES_THREE, MAKES_TWO
from .anchored cimport (
    anchor_tag,
    excuse_guarded,
    guard_spoilt_by,
    guard_spoilt_windows,
    keep_legality,
    may_be_stalemated,
)
from .fours cimport ANY_PLIES, Fours, new_fours, search_fours
from .state cimport (
    MAX_NOTED_WORK,
    PASS,
    REPLY_SLOTS,
    Children,
    Derivation,
    Dfpn,
    Estimate,
    OpenReplies,
    PackedEstimate,
    ascend,
    cache_key_of,
    descend,
    look_up,
    twin_estimate,
)
from .tuning cimport (
    DELAY_COST,
    DELAY_WEIGHT,
    EVEN_COST,
    FOUR_COST,
    HINT_COST,
    HINT_WEIGHT,
    MIN_DERIVED_REPLIES,
    MIN_SHARE,
    LONGEST_CHAIN,
    MIN_CACHED_MOVES,
    OVERSHOOT,
    PROOF_PRIORITY,
    QUIET_COST,
    QUIET_REPLY_COST,
    REPLAY_COST,
    REPLY_SLOPE,
    STRONG_HINT_WEIGHT,
    THREAT_FOURS,
    WORST_ODDS,
    CostModel,
    cost_model_for,
)

from ..base.outcome import Outcome

NEEDS = <int>GOMOKU_GAME
LEMMA_NEEDS = GOMOKU_GAME | POSITIONAL_GAME

cdef enum:
    NODES_PER_BATCH = 32
    MAX_WORK = (1 << 18) - 1  # In a table entry's priority,
    WORK_SHIFT = 9            # which is scaled as the exact search's is.

cdef float MIN_COST = 1e-6  # So that no product of weights can round down to a proof.
cdef float NUDGE = 1.001      # Raises a threshold, so that rounding cannot stall the search.


cdef float search_position(Dfpn* search, float threshold) noexcept nogil:
    """The position's cost: 0, or else at least `threshold` unless the slice has ended."""
    cdef Patterns* board = &search.board
    cdef Children* children = &search.children[board.ply]
    cdef bint attacking = board.pos.side == search.attacker
    cdef int64_t entered = search.nodes
    cdef PackedEstimate packed
    cdef Bit move = NO_BIT
    cdef float cost
    cdef int spent, work = 0
    cdef uint32_t priority
    cdef Key key
    if not spend_node(&search.meter):
        return 1  # Any cost will do that is no result: the search unwinds, and stores nothing.
    search.nodes += 1
    cdef Forcing forcing = forcing_of(board)
    if forcing == CAN_WIN or forcing == CAN_DOUBLE_FOUR:
        move, cost = forced_move(board, forcing), 0 if attacking else INFINITY
    elif forcing == CANNOT_BLOCK:
        cost = INFINITY if attacking else 0
    elif forcing == STALEMATED or board.pos.empties == 0 or board.ply >= MAX_PLY - 1:
        cost = INFINITY
    elif forcing == MUST_BLOCK:
        move = forced_move(board, forcing)
        cost = cost_after(search, move, threshold)
    elif attacking and has_quick_win(search, &move):
        cost = 0
    elif attacking:
        # The root's visits end with their slices, and so are never stored.
        work = look_up(search, board.key, 1).work if board.ply else min(entered, MAX_NOTED_WORK)
        list_attacks(search, children, forcing, work)
        cost = attack(search, children, threshold, work)
        move = search.best
    elif wins_by_fours(search, search.cost_model.defender_fours, &move):
        cost = INFINITY
    elif forcing == MUST_DEFEND:
        children.moves = forced_moves(board, forcing)
        cost = defend(search, children, threshold, False)
    else:
        cost = defend_quietly(search, children, threshold)
    if cost != 0:
        cost = max(cost, MIN_COST)
    search.best = move
    if not search.meter.stopped:
        spent = min(search.nodes - entered, MAX_WORK)
        packed.estimate = Estimate(cost, move, min(work + spent, MAX_NOTED_WORK))
        priority = spent * (PROOF_PRIORITY if cost == 0 else 1) << WORK_SHIFT
        store(search.table, &search.meter, toggled(board.key, search.salt), packed.data, priority)
        if cost == 0 and search.has_widened:
            key = toggled(board.key, search.other_salt)
            store(search.table, &search.meter, key, packed.data, priority)
    return cost


cdef float cost_after(Dfpn* search, Bit move, float threshold) noexcept nogil:
    cdef float cost = MIN_COST
    descend(search, move)
    if move == PASS:  # A listed move was looked up already, and a block is always searched.
        cost = look_up(search, search.board.key, MIN_COST).cost
    if move != PASS or 0 < cost < threshold:
        cost = search_position(search, threshold)
    ascend(search, move)
    return cost


cdef bint has_quick_win(Dfpn* search, Bit* move) noexcept nogil:
    """Try the ways to a proof that need no evaluation. If one works, `move` gets its move."""
    cdef const Position* pos = &search.board.pos
    if not search.is_anchored and is_known_win(search, move):
        return True
    if wins_by_fours(search, search.cost_model.attacker_fours, move):
        return True
    cdef Estimate twin = twin_estimate(search)
    move[0] = twin.move
    # Any position without a proven twin costs more than 1, so this stops where the two proofs part.
    return (
        twin.cost == 0
        and is_legal(pos, pos.geometry.cell_of[twin.move])
        and cost_after(search, twin.move, 1) == 0
    )


cdef bint wins_by_fours(Dfpn* search, int nodes, Bit* move) noexcept nogil:
    """Whether so many nodes find the mover a win by fours. If so, `move` gets its first.

    A search that is cut short goes on at the next visit, from what it has left in the table.
    """
    cdef Fours fours = new_fours(&search.board, &search.meter, search.table, nodes)
    fours.line = &search.line[0]
    if nodes == 0 or not search_fours(&fours, NO_BIT, ANY_PLIES):
        return False
    move[0] = search.line[search.board.ply]
    return True


cdef bint threatens_fours(Dfpn* search) noexcept nogil:
    """Whether the attacker would win by fours after a pass."""
    cdef Bit move
    descend(search, PASS)
    cdef bint wins = wins_by_fours(search, THREAT_FOURS, &move)
    ascend(search, PASS)
    return wins


cdef bint is_known_win(Dfpn* search, Bit* move) noexcept nogil:
    """Whether a lemma fits. If so, `move` gets its move."""
    cdef const CachedClaim* cached = NULL
    cdef const uint8_t* gaps = NULL
    cdef int _
    for _ in range(LONGEST_CHAIN):
        cached = older_than(search.cache, search.cache_keys[search.board.ply], cached)
        if cached == NULL:
            break
        if has_room(&cached.claim, &search.board.pos, search.attacker):
            if gaps == NULL:
                gaps = gaps_here(search)
            if has_gaps(search.cache.windows, &cached.claim, gaps):
                move[0] = cached.claim.move
                return True
    return False


cdef float attack(Dfpn* search, Children* children, float threshold, int work) noexcept nogil:
    """Work on the cheapest move until one wins or all reach the threshold. Sets `search.best`.

    `work` is the nodes of earlier visits.
    """
    cdef float cost, least, second, wasted
    cdef int64_t entered = search.nodes
    cdef int i, best
    if children.count == 0:
        search.best = NO_BIT
        return INFINITY
    while True:
        least = second = INFINITY
        best = 0
        for i in range(children.count):
            cost = children.costs[i] * children.weights[i]
            if cost < least:
                least, second, best = cost, least, i
            elif cost < second:
                second = cost
        wasted = search.cost_model.work_cost * (work + search.nodes - entered) if least else 0
        if least == 0 or least + wasted >= threshold or search.meter.stopped:
            search.best = children.bits[best]
            return least + wasted
        cost = min(threshold - wasted, second * OVERSHOOT) / children.weights[best]
        children.costs[best] = cost_after(search, children.bits[best], cost * NUDGE)


cdef float defend(Dfpn* search, Children* children, float threshold, bint quiet) noexcept nogil:
    """Work on the costliest of `children.moves`, until all lose or the sum reaches `threshold`."""
    cdef float total, urgency, most
    cdef int i, best
    list_replies(search, children, quiet)
    while True:
        total, most, best = 0, 0, 0
        for i in range(children.count):
            total, urgency = total + children.costs[i], children.costs[i] * children.weights[i]
            if urgency > most:
                most, best = urgency, i
        if total == 0 or total >= threshold or search.meter.stopped:
            return total
        children.costs[best] = cost_after(
            search, children.bits[best],
            children.costs[best] + max(threshold - total, threshold * MIN_SHARE),
        )
        if quiet and children.costs[best] == 0:
            drop_beaten_replies(search, children, children.bits[best])
            for i in range(children.count):
                if not has_bit(&children.moves, children.bits[i]):
                    children.costs[i] = 0


cdef float defend_quietly(Dfpn* search, Children* children, float threshold) noexcept nogil:
    """Nothing is threatened, so every reply counts. The proof against a pass beats most of them."""
    cdef const OpenReplies* known = &search.open_replies[search.board.key.low % REPLY_SLOTS]
    cdef const CostModel* model = &search.cost_model
    cdef float cost
    if same_key(known.key, search.board.key):
        children.moves = known.moves
    else:
        if threshold > model.slow_cost:
            cost = cost_after(search, PASS, threshold / model.pass_weight * NUDGE)
            if cost > 0:
                return max(cost * model.pass_weight, model.slow_cost)
        elif not threatens_fours(search):
            return max(model.slow_cost, MIN_COST)
        children.moves = empty_bits(&search.board.pos)
        drop_beaten_replies(search, children, PASS)
    return defend(search, children, threshold, True)


cdef void drop_beaten_replies(Dfpn* search, Children* children, Bit beaten) noexcept nogil:
    """Drop from `children.moves` a reply that is proven to lose, and all that lemmas answer."""
    cdef OpenReplies* known = &search.open_replies[search.board.key.low % REPLY_SLOTS]
    cdef const CachedClaim* cached = NULL
    cdef const Claim* claim
    cdef const uint8_t* gaps
    cdef int _
    if beaten != PASS:
        drop_bit(&children.moves, beaten)
    cdef int before = size_of(&children.moves)
    cdef bint may_answer_others = beaten == PASS or not search.is_anchored
    if search.uses_lemmas and may_answer_others and before >= MIN_DERIVED_REPLIES:
        gaps = gaps_here(search)
        claim = derive_after(search, beaten)
        if claim != NULL:
            drop_answered(search, children, claim, gaps)
        for _ in range(LONGEST_CHAIN if beaten == PASS and not search.is_anchored else 0):
            cached = older_than(search.cache, search.cache_keys[search.board.ply], cached)
            if cached == NULL:
                break
            if has_room(&cached.claim, &search.board.pos, search.attacker):
                if has_gaps(search.cache.windows, &cached.claim, gaps):
                    drop_answered(search, children, &cached.claim, gaps)
        search.spared += before - size_of(&children.moves)
    if not search.meter.stopped:
        known.key, known.moves = search.board.key, children.moves


cdef void drop_answered(
    Dfpn* search, Children* children, const Claim* claim, const uint8_t* gaps
) noexcept nogil:
    """The lemma fits as things stand, with the attacker to move. It wins wherever it still does."""
    cdef Bitboard left = unanswered(search.cache.windows, claim, &search.board.pos, gaps)
    keep_only(&children.moves, &left)


# These only choose where to work.


cdef void list_attacks(Dfpn* search, Children* children, Forcing forcing, int work) noexcept nogil:
    """List the attacker's moves, each with its cost and the weight by which that is multiplied."""
    cdef const Patterns* board = &search.board
    cdef const CostModel* cost_model = &search.cost_model
    cdef float base_cost = initial_cost(search)
    cdef Bit hint = hinted_move(search)
    cdef float hint_weight = STRONG_HINT_WEIGHT if search.trusts_hints else HINT_WEIGHT
    cdef bint lays_traps = may_trap(board)
    cdef int i, threat
    if forcing == MUST_DEFEND:
        children.moves = forced_moves(board, forcing)
    elif work >= cost_model.opening_work:
        children.moves = empty_bits(&board.pos)
    else:
        clear_bits(&children.moves)
        add_at_least(&children.moves, board, search.attacker, MAKES_TWO)
        add_at_least(&children.moves, board, search.attacker ^ 1, cost_model.least_block)
    list_children(search, children)
    if search.trusts_hints and forcing != MUST_DEFEND and hint != NO_BIT:
        include_move(children, board, hint)
    for i in range(children.count):
        threat = threat_at(board, search.attacker, children.bits[i])
        children.weights[i] = cost_model.move_weight * expf(
            cost_model.attack_slope * children.prior_gaps[i]
        )
        if threat >= MAKES_FOUR:
            children.weights[i] *= cost_model.four_weight
        if threat == MAKES_FOUR:
            children.weights[i] *= cost_model.four_weight
        children.costs[i] = base_cost * (
            FOUR_COST if threat >= MAKES_FOUR
            else cost_model.three_cost if threat >= MAKES_OPEN_THREE
            else QUIET_COST
        )
        if children.bits[i] == hint or (lays_traps and is_trap(board, children.bits[i])):
            children.weights[i], children.costs[i] = hint_weight, HINT_COST
        children.costs[i] = look_up(
            search, key_after(board, children.bits[i]), children.costs[i]
        ).cost


cdef void list_replies(Dfpn* search, Children* children, bint quiet) noexcept nogil:
    """List the defender's moves, each with its cost, and a weight that says which go first."""
    cdef const Patterns* board = &search.board
    cdef bint is_replay = twin_estimate(search).cost == 0
    cdef float cost, base_cost = REPLAY_COST
    cdef int i
    if is_replay:
        drop_forbidden(&children.moves, board)
        children.count = list_bits(&children.moves, children.bits)
    else:
        base_cost = initial_cost(search) * (QUIET_REPLY_COST if quiet else 1)
        list_children(search, children)
    for i in range(children.count):
        cost, children.weights[i] = base_cost, 1
        if threat_at(board, search.attacker ^ 1, children.bits[i]) >= MAKES_FOUR:
            cost, children.weights[i] = cost * DELAY_COST, DELAY_WEIGHT
        elif not is_replay:
            cost *= expf(-REPLY_SLOPE * min(children.prior_gaps[i], WORST_ODDS))
        children.costs[i] = look_up(search, key_after(board, children.bits[i]), cost).cost


cdef void include_move(Children* children, const Patterns* board, Bit bit) noexcept nogil:
    """Add a move that the priors have left out, if it is legal."""
    cdef int i
    for i in range(children.count):
        if children.bits[i] == bit:
            return
    if is_legal(&board.pos, board.pos.geometry.cell_of[bit]):
        children.bits[children.count], children.prior_gaps[children.count] = bit, 0
        children.count += 1


cdef void list_children(Dfpn* search, Children* children) noexcept nogil:
    """List the legal ones of `children.moves`, each with how far its prior is below the best."""
    cdef const Patterns* board = &search.board
    cdef Ranking* ranking = &search.ranking
    cdef bint attacking = board.pos.side == search.attacker
    cdef int i, gap, top = -(1 << 30)
    # Under renju a closed three may threaten a four that has no block.
    cdef int least_kept = MAKES_THREE if board.pos.rules.has_forbidden else MAKES_OPEN_THREE
    cdef Key key
    cdef Bit bit
    drop_forbidden(&children.moves, board)
    priors(&search.evaluator, board, &children.moves, ranking)
    for i in range(ranking.count):
        top = max(top, prior_of(ranking.moves[i]))
    children.count = 0
    for i in range(ranking.count):
        bit, gap = bit_of(ranking.moves[i]), top - prior_of(ranking.moves[i])
        if attacking and gap > search.cost_model.unlikely:  # The defender keeps every move.
            if threat_at(board, search.attacker, bit) < least_kept:
                continue
        key = toggled(key_after(board, bit), search.salt)
        if search.thread:  # Each helper has priors of its own, so that the threads spread out.
            gap += mix(key.low + search.thread) % PRIOR_UNIT
        children.bits[children.count] = bit
        children.prior_gaps[children.count] = gap / <float>PRIOR_UNIT
        children.count += 1
        prefetch_entry(search.table, key)


cdef float initial_cost(Dfpn* search) noexcept nogil:
    """What a move costs before it is tried: the more, the worse the attacker seems to stand."""
    cdef float odds = value(&search.evaluator, &search.board) / <float>SCORE_UNIT
    if search.board.pos.side != search.attacker:
        odds = -odds
    return 1 + EVEN_COST * expf(search.cost_model.score_slope * min(-odds, WORST_ODDS))


cdef Bit hinted_move(Dfpn* search) noexcept nogil:
    """The move with which the engine's search believes that the mover wins, or NO_BIT."""
    cdef Entry entry
    cdef PackedScore known
    if search.board.ply == 0 and search.root_hint != NO_BIT:
        return search.root_hint
    if search.hints == NULL or not probe(search.hints, search.board.key, &entry):
        return NO_BIT
    known.data = entry.data
    if known.entry.score >= DECISIVE and known.entry.bound & AT_LEAST:
        return known.entry.move
    return NO_BIT


# These turn a win that the search has found into a lemma.
#
# The proof is replayed from the table, and nothing in it is taken on trust: at each of the
# defender's turns, replies are answered until the lemmas cover every empty cell. Where the table
# has lost a step, the search finds it again. The attacker is the lemmas' hero.
# Where an extra stone can harm its owner, anchored.pxd says what changes.
#
# Each function returns a lemma that fits the position, or NULL if there is none or the slice has
# ended. It points into `derivations` or into the cache's ring, so use or copy it before anything
# else is derived or searched.


cdef inline const uint8_t* gaps_here(Dfpn* search) noexcept nogil:
    """Count the defender's gaps afresh, as a derivation must before it starts."""
    cdef uint8_t* gaps = search.derivations[search.board.ply].gaps
    count_gaps(search.cache.windows, gaps, &search.board.pos, search.attacker)
    guard_spoilt_windows(search.cache.windows, gaps, &search.board.pos, search.attacker ^ 1)
    return gaps


cdef const Claim* derive_after(Dfpn* search, Bit move) noexcept nogil:
    cdef const Windows* windows = search.cache.windows
    cdef Derivation* here = &search.derivations[search.board.ply]
    cdef bint attacking = search.board.pos.side == search.attacker
    cdef const Claim* claim
    if search.board.ply >= MAX_PLY - 1:
        return NULL
    memcpy((here + 1).gaps, here.gaps, windows.padded)
    if move != PASS and attacking:
        add_hero_stone(windows, (here + 1).gaps, move)
    elif move != PASS:
        add_foe_stone(windows, (here + 1).gaps, move)
        guard_spoilt_by(windows, (here + 1).gaps, &search.board.pos, move)
    descend(search, move)
    claim = derive_replies(search) if attacking else derive_attack(search)
    ascend(search, move)
    return claim


cdef const Claim* derive_attack(Dfpn* search) noexcept nogil:
    """The attacker is to move."""
    cdef Derivation* here = &search.derivations[search.board.ply]
    cdef Forcing forcing = forcing_of(&search.board)
    cdef const Claim* claim
    cdef Bit move
    if forcing == CAN_WIN:
        return derive_win_at_once(search, forced_move(&search.board, forcing))
    if forcing == CANNOT_BLOCK or forcing == STALEMATED or not spend_node(&search.meter):
        return NULL
    if forcing != CAN_DOUBLE_FOUR:
        claim = widest_lemma(search, here.gaps)
        if claim != NULL:
            return claim
    if forcing == CAN_DOUBLE_FOUR or forcing == MUST_BLOCK:
        move = forced_move(&search.board, forcing)
    else:
        move = proven_move(search)
    if move == NO_BIT:
        return NULL
    claim = derive_after(search, move)
    if claim == NULL:
        return NULL
    copy_claim(search.cache.windows, &here.claim, claim)
    put_move_first(search, &here.claim, move)
    keep_legality(&here.claim, &search.board, move)
    if here.claim.moves >= MIN_CACHED_MOVES:
        add_to_cache(
            search.cache, search.cache_keys[search.board.ply], tag_here(search), &here.claim
        )
    return &here.claim


cdef const Claim* derive_replies(Dfpn* search) noexcept nogil:
    """The defender is to move. The lemma against a pass answers most replies."""
    cdef Derivation* here = &search.derivations[search.board.ply]
    cdef const Claim* usual = derive_after(search, PASS)
    cdef Bitboard left
    cdef bint is_proven_only
    cdef Bit reply
    if usual == NULL or may_be_stalemated(&search.board):
        return NULL
    here.open = unanswered(search.cache.windows, usual, &search.board.pos, here.gaps)
    start_replies(search.cache.windows, &here.claim, usual, here.open)
    here.tokens[0], here.tokens[1], here.length = REPLIES_RULE, STEP_TOKEN + usual.step, 2
    # The search has skipped the replies that the lemmas for the others answer, so those come last.
    for is_proven_only in range(1, -1, -1):
        left = here.open
        while (reply := take_bit(&left)) >= 0:
            if is_proven_only and look_up(search, key_after(&search.board, reply), 1).cost != 0:
                continue
            if not answer_reply(search, here, reply):
                return NULL
            keep_only(&left, &here.open)
    if any_bit(&here.open):
        return NULL
    if search.cache.log != NULL:
        here.claim.step = add_step(search.cache.log, here.tokens, here.length)
    return &here.claim


cdef bint answer_reply(Dfpn* search, Derivation* here, Bit reply) noexcept nogil:
    """Answer one of the open replies, and with the same lemma as many others as it can."""
    cdef Bitboard left, answered = here.open
    if is_banned(&search.board, reply):
        keep_legality(&here.claim, &search.board, reply)
        drop_bit(&here.open, reply)
        return True
    cdef const Claim* answer = derive_after(search, reply)
    if answer == NULL:
        return False
    if search.is_anchored:
        clear_bits(&answered)
        add_bit(&answered, reply)
    else:
        left = unanswered(search.cache.windows, answer, &search.board.pos, here.gaps)
        invariant(not has_bit(&left, reply), "a lemma fits the position that it was derived for")
        drop_all(&answered, &left)
    drop_all(&here.open, &answered)
    add_answer(search.cache.windows, &here.claim, answer, answered)
    here.tokens[here.length], here.tokens[here.length + 1] = BAR, STEP_TOKEN + answer.step
    here.length += 2
    while any_bit(&answered):
        here.tokens[here.length] = search.board.pos.geometry.cell_of[take_bit(&answered)]
        here.length += 1
    return True


cdef const Claim* derive_win_at_once(Dfpn* search, Bit move) noexcept nogil:
    cdef const Windows* windows = search.cache.windows
    cdef const Geometry* geometry = windows.geometry
    cdef Claim* claim = &search.derivations[search.board.ply].claim
    cdef int i, window = 0, first, stride = 0
    cdef Bit start = 0
    for i in range(windows.degrees[move]):
        window = windows.through[move][i]
        start = windows.starts[window]
        if window_gaps(&search.board.pos, search.attacker, start, windows.steps[window]) == 1:
            break
    claim_line(windows, claim, window)
    if search.is_anchored:
        excuse_guarded(windows, claim, search.derivations[search.board.ply].gaps)
    if search.cache.log != NULL:
        first = geometry.cell_of[start]
        if windows.k > 1:
            stride = geometry.cell_of[start + windows.steps[window]] - first
        claim.step = add_line(search.cache.log, first, stride, windows.k)
    put_move_first(search, claim, move)
    return claim


cdef inline void put_move_first(Dfpn* search, Claim* claim, Bit move) noexcept nogil:
    cdef const Windows* windows = search.cache.windows
    precede_by_move(windows, claim, move)
    if search.cache.log != NULL:
        claim.step = add_move(search.cache.log, claim.step, windows.geometry.cell_of[move])


cdef inline Bit proven_move(Dfpn* search) noexcept nogil:
    cdef Estimate known = look_up(search, search.board.key, INFINITY)
    if known.cost == 0:
        return known.move
    return search.best if search_position(search, INFINITY) == 0 else NO_BIT


cdef inline uint32_t tag_here(const Dfpn* search) noexcept nogil:
    return anchor_tag(&search.board) if search.is_anchored else 0


cdef inline const Claim* widest_lemma(Dfpn* search, const uint8_t* gaps) noexcept nogil:
    """Of the cache's lemmas that fit, the one that asks for least; or NULL."""
    cdef const CachedClaim* cached = NULL
    cdef const CachedClaim* best = NULL
    cdef uint32_t tag = tag_here(search)
    cdef int _
    for _ in range(LONGEST_CHAIN):
        cached = older_than(search.cache, search.cache_keys[search.board.ply], cached)
        if cached == NULL:
            break
        if cached.tag == tag and (best == NULL or cached.demands < best.demands):
            if has_room(&cached.claim, &search.board.pos, search.attacker):
                if has_gaps(search.cache.windows, &cached.claim, gaps):
                    best = cached
    if best == NULL:
        return NULL
    return &best.claim


@cython.final
cdef class ThreatSearch:
    """One thread's search for a win by the side to move, or with `by_mover` false, the other.

    It can be run in several slices. `hints` is the table of an engine's search of the position.
    The `cache` may serve other searches on the same board, but only one at a time.
    """

    cdef Dfpn* search
    cdef LemmaCache cache
    cdef tuple owners  # Of the memory that the search points into.
    cdef float cost
    cdef Bit best

    def __cinit__(
        self, Snapshot game not None, bint by_mover, TableMemory memory not None,
        Weights weights, LemmaCache cache not None, TableMemory hints=None,
        bint lemmas=True,
    ):
        require(game.pos.rules, NEEDS, "the threat search")
        if is_finished(&game.pos):
            raise ValueError("the game is over")
        if cache.cache.windows != windows_for(game.pos.rules):
            raise ValueError("the cache is for another board")
        cdef Dfpn* search = <Dfpn*>malloc(sizeof(Dfpn))
        cdef const Geometry* geometry = game.pos.geometry
        if search == NULL:
            raise MemoryError
        self.search, self.owners, self.cost = search, (memory, weights, hints), 1
        memset(search, 0, <char*>&search.ranking - <char*>search)
        search.table = &memory.table
        search.hints = NULL if hints is None else &hints.table
        search.attacker = game.pos.side ^ (not by_mover)
        search.uses_lemmas, search.is_anchored = lemmas, not gives(game.pos.rules, LEMMA_NEEDS)
        search.trusts_hints = search.is_anchored  # There a wrong try costs much more.
        self.cache, search.cache = cache, &cache.cache
        search.root_hint = NO_BIT
        load_patterns(&search.board, game)
        refresh(&search.evaluator, weights, &search.board, search.table)
        self.use_model(False)
        cdef Bitboard stones = game.pos.stones[search.attacker]
        cdef Bit bit
        while (bit := take_bit(&stones)) >= 0:
            search.cache_keys[0] ^= cache_key_of(search, bit)
        if is_blank(&game.pos):
            # Moves near the last one come first, so this starts the search in the middle.
            move_to(&search.board, 0).move = (
                geometry.rows // 2 * geometry.stride + geometry.cols // 2
            )

    def use_model(self, bint is_wide):
        """Choose one of the two cost models for the next slices. Each keeps its own estimates."""
        cdef Dfpn* search = self.search
        cdef Key key = search.board.pos.rules.key
        search.cost_model = cost_model_for(search.evaluator.has_network, is_wide)
        search.salt = extended(key, THREAT_KEYS + search.attacker)
        search.other_salt = extended(key, WIDE_THREAT_KEYS + search.attacker)
        if is_wide:
            search.salt, search.other_salt = search.other_salt, search.salt
            search.has_widened = True
        if self.cost == INFINITY:  # Only the other model has given up.
            self.cost = 1

    def __dealloc__(self):
        free(self.search)

    def run(self, Limits limits not None, int thread=0):
        """Search until the win is proven, no move is left to try, or the slice ends."""
        cdef Dfpn* search = self.search
        if 0 < self.cost < INFINITY:
            search.thread = thread
            self.begin(limits)
            with nogil:
                self.cost = search_position(search, INFINITY)
            self.best = search.best
            self.end(limits)
        if 0 < self.cost < INFINITY:
            return Outcome.PAUSED
        return Outcome.PROVEN if self.cost == 0 else Outcome.INCONCLUSIVE

    def suggest(self, int cell):
        """Follow an engine that sees a win by this move. Its table has no entry for the root."""
        cdef const Geometry* geometry = self.search.board.pos.geometry
        if not 0 <= cell < geometry.cells:
            raise ValueError(f"this board has no cell {cell}")
        self.search.root_hint, self.search.trusts_hints = geometry.bit_of[cell], True

    def derive(self, Limits limits not None):
        """The lemma of a proven win. None if the slice ends first, or the replay fails."""
        cdef Dfpn* search = self.search
        cdef const Claim* claim
        require(search.board.pos.rules, LEMMA_NEEDS, "a lemma")
        if self.cost != 0:
            raise ValueError("no win is proven")
        search.thread = 0
        self.begin(limits)
        with nogil:
            gaps_here(search)
            if search.board.pos.side == search.attacker:
                claim = derive_attack(search)
            else:
                claim = derive_replies(search)
        lemma = None if claim == NULL else lemma_from(search.cache.windows, claim)
        self.end(limits)
        return lemma

    cdef int begin(self, Limits limits) except -1:
        if self.cache.is_busy:
            raise RuntimeError("another search is using this cache")
        self.cache.is_busy = True
        limits.open_meter(&self.search.meter, NODES_PER_BATCH, self.search.thread == 0)
        return 0

    cdef int end(self, Limits limits) except -1:
        self.cache.is_busy = False
        return limits.close_meter(&self.search.meter)

    @property
    def move(self):
        """The winning cell, once the side to move is proven to win."""
        cdef const Patterns* board = &self.search.board
        if self.cost != 0 or board.pos.side != self.search.attacker:
            return None
        return board.pos.geometry.cell_of[self.best]

    @property
    def open_replies(self):
        """Where the root follows a quiet move, the replies that are not beaten yet; or None."""
        cdef const Patterns* board = &self.search.board
        cdef OpenReplies known = self.search.open_replies[board.key.low % REPLY_SLOTS]
        cdef Bit bit
        if not same_key(known.key, board.key):
            return None
        cells = []
        while (bit := take_bit(&known.moves)) >= 0:
            cells.append(board.pos.geometry.cell_of[bit])
        return cells

    @property
    def spared(self):
        """How many replies lemmas have beaten without search."""
        return self.search.spared
