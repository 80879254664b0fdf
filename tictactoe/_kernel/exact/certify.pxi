# Logs the steps of a certificate. Nothing here runs unless `search.log` is set.
#
# A step is logged for each node that is settled. Whoever succeeds there is the hero of its lemma.
# The steps that the proof does not need in the end are left out when the log is written.
#
# The checker works out each lemma for itself, so only the derivation is logged. The lemma's zone is
# a part of the node's. And no window that includes one of the loser's lines needs more gaps than it
# has cells in the node's zone, which is what `keep_gaps` sees to.
from ..base.bitboard cimport NO_BIT, take_bit
from ..base.sets cimport first, several
from ..game.geometry cimport Geometry
from ..lemmas.steps cimport (
    BAR,
    MAX_TOKENS,
    NO_STEP,
    PAIRS_RULE,
    REPLIES_RULE,
    STEP_TOKEN,
    WIDEN_RULE,
    Token,
    add_join,
    add_line,
    add_mirror,
    add_move,
    add_step,
)
from .hubs cimport HubPairing, Pair
from .line_game cimport Span


cdef inline Derivation* derivation_of(const Negamax* search, const Node* node) noexcept nogil:
    return &search.derivations[node - search.path]


cdef inline Step step_of(const Negamax* search, const Node* node) noexcept nogil:
    return derivation_of(search, node).step


cdef inline void settle_by(Negamax* search, const Node* node, Step step) noexcept nogil:
    derivation_of(search, node).step = step


cdef int append_cells(const Negamax* search, Token* tokens, int length, Cells cells) noexcept nogil:
    """Returns the new length."""
    while some(cells):
        tokens[length] = search.graph.cells[take_bit(&cells)]
        length += 1
    return length


# Short wins. These read the surveys.


cdef Step log_win(Negamax* search, const Node* node, int role, Bit cell, Bit after) noexcept nogil:
    """The role wins at once on `cell`, once it has played on `after`, if that is given."""
    cdef const Geometry* geometry = search.graph.rules.geometry
    cdef Cells gaps = plus(NO_CELLS, cell)
    cdef int i = 0, start, stride = 0, k = search.graph.rules.k
    if after != NO_BIT:
        gaps = plus(gaps, after)
    while not within(search.surveys[role].gaps[i], gaps):
        i += 1
    cdef Span span = search.graph.spans[node.lines[role][i]]
    start = geometry.cell_of[span.start]
    if k > 1:
        stride = geometry.cell_of[span.start + span.step] - start
    return add_move(search.log, add_line(search.log, start, stride, k), search.graph.cells[cell])


cdef Step log_two_wins(
    Negamax* search, const Node* node, int role, Cells wins, Bit after
) noexcept nogil:
    """The role wins on either of the first two of `wins`, and the other side is to move."""
    cdef Bit one = take_bit(&wins), other = take_bit(&wins)
    cdef Token[5] tokens = [
        REPLIES_RULE, STEP_TOKEN + log_win(search, node, role, one, after),
        BAR, STEP_TOKEN + log_win(search, node, role, other, after), search.graph.cells[one],
    ]
    return add_step(search.log, tokens, 5)


cdef Step log_fork(
    Negamax* search, const Node* node, int role, Bit cell, Cells wins
) noexcept nogil:
    """The role plays on `cell`, and then wins on either of the first two of `wins`."""
    cdef Step after = log_two_wins(search, node, role, wins, cell)
    return add_move(search.log, after, search.graph.cells[cell])


cdef void answer_by_wins(Negamax* search, const Node* node) noexcept nogil:
    """The opponent can win at once, which answers every move but a block."""
    cdef int role = node.mover ^ 1
    cdef Cells wins = search.surveys[role].wins
    if several(wins):
        settle_by(search, node, log_two_wins(search, node, role, wins, NO_BIT))
    else:
        answer_all_but(search, node, log_win(search, node, role, first(wins), NO_BIT), wins)


cdef void answer_by_fork(Negamax* search, const Node* node, Bit cell, Cells wins) noexcept nogil:
    """The opponent's fork answers the moves that neither stop it nor threaten.

    If it has three winning cells, a stone on one of them is answered with the other two.
    """
    cdef Cells two, three = NO_CELLS, spared = plus(search.surveys[node.mover].threats, cell)
    while some(wins) and size(three) < 3:
        three = plus(three, take_bit(&wins))
    wins = three
    while some(wins):
        two = three if size(three) == 2 else minus(three, first(wins))
        answer_all_but(
            search, node, log_fork(search, node, node.mover ^ 1, cell, two), either(spared, two)
        )
        wins = without(wins, two) if size(three) == 2 else minus(wins, first(wins))


# Pairs.


cdef int append_pairs(
    const Negamax* search, Token* tokens, int length, Cells firsts, const short* partners
) noexcept nogil:
    """In the order of their cells, so that like pairings have like lines, which compress well."""
    cdef Bit cell
    while some(firsts):
        cell = take_bit(&firsts)
        tokens[length] = search.graph.cells[cell]
        tokens[length + 1] = search.graph.cells[partners[cell]]
        length += 2
    return length


cdef int hold_by_pairs(Negamax* search, const Node* node, int count) noexcept nogil:
    """The first `count` pairs of `search.pairing` cover the attacker's lines. Returns DEFENDER."""
    cdef Token tokens[WIDTH + 1]
    cdef short partners[WIDTH]
    cdef Cells pair, firsts = NO_CELLS
    cdef int demand
    cdef Bit cell
    cdef Step step
    if search.log != NULL:
        for demand in range(count):
            pair = search.pairing.held[demand]
            cell = take_bit(&pair)
            firsts, partners[cell] = plus(firsts, cell), first(pair)
        tokens[0] = PAIRS_RULE
        step = add_step(search.log, tokens, append_pairs(search, tokens, 1, firsts, partners))
        settle_by(search, node, add_move(search.log, step, -1) if node.mover == DEFENDER else step)
    return DEFENDER


cdef int append_anchored(
    const Negamax* search, Token* tokens, int length, Bit anchor
) noexcept nogil:
    """The spokes of a cell, or with NO_BIT the pairs that are neither spokes nor hubs."""
    cdef const HubPairing* pairing = &search.hubs.found
    cdef const Pair* pair
    cdef short partners[WIDTH]
    cdef Cells firsts = NO_CELLS
    cdef int slot
    cdef Bit cell
    for slot in range(pairing.slots):
        pair = &pairing.pairs[slot]
        if pair.lines and pair.anchor == anchor and not pair.spokes:
            cell = min(pair.cells[0], pair.cells[1])
            firsts, partners[cell] = plus(firsts, cell), max(pair.cells[0], pair.cells[1])
    return append_pairs(search, tokens, length, firsts, partners)


cdef Step log_hub_pairing(Negamax* search) noexcept nogil:
    cdef const HubPairing* pairing = &search.hubs.found
    cdef const Pair* hub
    cdef Token tokens[MAX_TOKENS]
    cdef Cells cells = search.surveys[ATTACKER].cells
    cdef Bit cell, anchor
    tokens[0] = PAIRS_RULE
    cdef int i, length = append_anchored(search, tokens, 1, NO_BIT)
    while some(cells):
        cell = take_bit(&cells)
        hub = &pairing.pairs[pairing.holders[cell][0]]
        if hub.spokes and cell == min(hub.cells[0], hub.cells[1]):
            for i in range(2):
                anchor = max(hub.cells[0], hub.cells[1]) if i else cell
                tokens[length], tokens[length + 1] = BAR, search.graph.cells[anchor]
                length = append_anchored(search, tokens, length + 2, anchor)
    return add_step(search.log, tokens, length)


cdef Step log_widened(Negamax* search, const Node* node) noexcept nogil:
    """The node's lemma with the node's whole zone, so that none of the loser's lines needs gaps."""
    cdef Token tokens[WIDTH + 2]
    tokens[0], tokens[1] = WIDEN_RULE, STEP_TOKEN + step_of(search, node)
    return add_step(search.log, tokens, append_cells(search, tokens, 2, node.zone))


cdef void add_twins(Negamax* search, const Node* node) noexcept nogil:
    """Turn the defender's lemma for the game without the node's twins into one for the whole."""
    cdef Token tokens[WIDTH + 1]
    cdef Cells pair, twins = node.twins
    cdef Step step = step_of(search, node)
    cdef int length = 1
    if node.counts[DEFENDER]:  # Only the defender's threats make a lemma that counts gaps.
        step = log_widened(search, node)
    tokens[0] = PAIRS_RULE
    while some(twins):
        pair = plus(plus(NO_CELLS, first(twins)), search.partners[first(twins)])
        length, twins = append_cells(search, tokens, length, pair), without(twins, pair)
    settle_by(search, node, add_join(search.log, step, add_step(search.log, tokens, length)))


# Moves that fail.


cdef void answer_all_but(Negamax* search, const Node* node, Step step, Cells spared) noexcept nogil:
    """The step's lemma refutes all the mover's moves but the spared."""
    cdef Derivation* derivation = derivation_of(search, node)
    cdef Cells answered
    if derivation.usual == NO_STEP:
        derivation.usual, derivation.listed, derivation.open = step, spared, spared
        return
    answered, derivation.open = without(derivation.open, spared), both(derivation.open, spared)
    while some(answered):
        derivation.answers[take_bit(&answered)] = step


cdef void answer_by_image(
    Negamax* search, const Node* node, int symmetry, Cells spared
) noexcept nogil:
    """As `answer_all_but`, with a mirror image of the child's lemma."""
    cdef int name = search.graph.symmetry_names[symmetry]
    answer_all_but(search, node, add_mirror(search.log, step_of(search, node + 1), name), spared)


cdef void finish_replies(Negamax* search, const Node* node, int result) noexcept nogil:
    """Log the answers, if every move has failed."""
    cdef const Derivation* derivation = derivation_of(search, node)
    cdef Token tokens[MAX_TOKENS]
    cdef Cells alike, others, left = derivation.listed
    cdef Step step
    cdef int length = 2
    if result == node.mover:
        return
    tokens[0], tokens[1] = REPLIES_RULE, STEP_TOKEN + derivation.usual
    while some(left):
        step, alike, others = derivation.answers[first(left)], NO_CELLS, left
        while some(others):
            if derivation.answers[first(others)] == step:
                alike = plus(alike, first(others))
            take_bit(&others)
        tokens[length], tokens[length + 1] = BAR, STEP_TOKEN + step
        length, left = append_cells(search, tokens, length + 2, alike), without(left, alike)
    settle_by(search, node, add_step(search.log, tokens, length))


cdef void absorb_step(Negamax* search, const Node* node, int result) noexcept nogil:
    """Take in a child's lemma, but for that of a choice that fails, which `rule_out` takes."""
    cdef Derivation* derivation = derivation_of(search, node)
    cdef Step step = step_of(search, node + 1)
    if node.plan == FIRST_PART or node.plan == SECOND_PART:
        if node.plan == SECOND_PART and result == DEFENDER:
            step = add_join(search.log, derivation.step, step)
        derivation.step = step
    elif result == node.mover:
        derivation.step = add_move(search.log, step, search.graph.cells[node.move])
    elif node.plan == BLOCK:
        answer_all_but(search, node, step, NO_CELLS)
