# Turns a win that the threat search has found into a lemma.
#
# The proof is replayed from the table, and nothing in it is taken on trust: at each of the
# defender's turns, replies are answered until the lemmas cover every empty cell. Where the table
# has lost a step, the search finds it again. The attacker is the lemmas' hero.
# Where an extra stone can harm its owner, anchored.pxd says what changes.
#
# Each function returns a lemma that fits the position, or NULL if there is none or the slice has
# ended. It points into `derivations` or into the library's ring, so use or copy it before anything
# else is derived or searched.
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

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
    take_bit,
)
from ..base.limits cimport spend_node
from ..base.platform cimport invariant
from ..game.geometry cimport Geometry
from ..game.renju cimport is_forbidden
from ..game.runs cimport window_gaps
from ..lemmas.lemma cimport (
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
from ..lemmas.library cimport Shelved, older_than, shelve
from ..lemmas.steps cimport BAR, REPLIES_RULE, STEP_TOKEN, add_line, add_move, add_step
from ..lemmas.windows cimport Windows, count_gaps, note_foe_stone, note_hero_stone
from ..tactics.ladder cimport (
    CAN_DOUBLE_FOUR,
    CAN_WIN,
    CANNOT_BLOCK,
    MUST_BLOCK,
    STALEMATED,
    Rung,
    forced_move,
    may_be_foul,
    rung_of,
)
from ..tactics.patterns cimport MAX_PLY, key_after
from .anchored cimport (
    anchor_tag,
    excuse_guarded,
    fix_verdict,
    guard_spoilt_by,
    guard_spoilt_windows,
    may_be_stalemated,
)
from .state cimport PASS, Derivation, Dfpn, Estimate, ascend, descend, look_up
from .tuning cimport LEAST_SHELVED, LONGEST_CHAIN


cdef inline const uint8_t* gaps_here(Dfpn* search) noexcept nogil:
    """Count the defender's gaps afresh, as a derivation must before it starts."""
    cdef uint8_t* gaps = search.derivations[search.board.ply].gaps
    count_gaps(search.library.windows, gaps, &search.board.pos, search.attacker)
    guard_spoilt_windows(search.library.windows, gaps, &search.board.pos, search.attacker ^ 1)
    return gaps


cdef inline const Claim* derive_after(Dfpn* search, Bit move) noexcept nogil:
    cdef const Windows* windows = search.library.windows
    cdef Derivation* here = &search.derivations[search.board.ply]
    cdef bint attacking = search.board.pos.side == search.attacker
    cdef const Claim* claim
    if search.board.ply >= MAX_PLY - 1:
        return NULL
    memcpy((here + 1).gaps, here.gaps, windows.padded)
    if move != PASS and attacking:
        note_hero_stone(windows, (here + 1).gaps, move)
    elif move != PASS:
        note_foe_stone(windows, (here + 1).gaps, move)
        guard_spoilt_by(windows, (here + 1).gaps, &search.board.pos, move)
    descend(search, move)
    claim = derive_replies(search) if attacking else derive_attack(search)
    ascend(search, move)
    return claim


cdef inline const Claim* derive_attack(Dfpn* search) noexcept nogil:
    """The attacker is to move."""
    cdef Derivation* here = &search.derivations[search.board.ply]
    cdef Rung rung = rung_of(&search.board)
    cdef const Claim* claim
    cdef Bit move
    if rung == CAN_WIN:
        return derive_win_at_once(search, forced_move(&search.board, rung))
    if rung == CANNOT_BLOCK or rung == STALEMATED or not spend_node(&search.meter):
        return NULL
    if rung != CAN_DOUBLE_FOUR:
        claim = widest_lemma(search, here.gaps)
        if claim != NULL:
            return claim
    if rung == CAN_DOUBLE_FOUR or rung == MUST_BLOCK:
        move = forced_move(&search.board, rung)
    else:
        move = proven_move(search)
    if move == NO_BIT:
        return NULL
    claim = derive_after(search, move)
    if claim == NULL:
        return NULL
    copy_claim(search.library.windows, &here.claim, claim)
    put_move_first(search, &here.claim, move)
    fix_verdict(&here.claim, &search.board, move)
    if here.claim.moves >= LEAST_SHELVED:
        shelve(search.library, search.ideas[search.board.ply], tag_here(search), &here.claim)
    return &here.claim


cdef inline const Claim* derive_replies(Dfpn* search) noexcept nogil:
    """The defender is to move. The lemma against a pass answers most replies."""
    cdef Derivation* here = &search.derivations[search.board.ply]
    cdef const Claim* usual = derive_after(search, PASS)
    cdef Bitboard left
    cdef bint is_proven_only
    cdef Bit reply
    if usual == NULL or may_be_stalemated(&search.board):
        return NULL
    here.open = unanswered(search.library.windows, usual, &search.board.pos, here.gaps)
    start_replies(search.library.windows, &here.claim, usual, here.open)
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
    if search.library.log != NULL:
        here.claim.step = add_step(search.library.log, here.tokens, here.length)
    return &here.claim


cdef inline bint answer_reply(Dfpn* search, Derivation* here, Bit reply) noexcept nogil:
    """Answer one of the open replies, and with the same lemma as many others as it can."""
    cdef Bitboard left, answered = here.open
    if may_be_foul(&search.board, reply) and is_forbidden(&search.board.pos, reply):
        fix_verdict(&here.claim, &search.board, reply)
        drop_bit(&here.open, reply)
        return True
    cdef const Claim* answer = derive_after(search, reply)
    if answer == NULL:
        return False
    if search.is_anchored:
        clear_bits(&answered)
        add_bit(&answered, reply)
    else:
        left = unanswered(search.library.windows, answer, &search.board.pos, here.gaps)
        invariant(not has_bit(&left, reply), "a lemma fits the position that it was derived for")
        drop_all(&answered, &left)
    drop_all(&here.open, &answered)
    add_answer(search.library.windows, &here.claim, answer, answered)
    here.tokens[here.length], here.tokens[here.length + 1] = BAR, STEP_TOKEN + answer.step
    here.length += 2
    while any_bit(&answered):
        here.tokens[here.length] = search.board.pos.geometry.cell_of[take_bit(&answered)]
        here.length += 1
    return True


cdef inline const Claim* derive_win_at_once(Dfpn* search, Bit move) noexcept nogil:
    cdef const Windows* windows = search.library.windows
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
    if search.library.log != NULL:
        first = geometry.cell_of[start]
        if windows.k > 1:
            stride = geometry.cell_of[start + windows.steps[window]] - first
        claim.step = add_line(search.library.log, first, stride, windows.k)
    put_move_first(search, claim, move)
    return claim


cdef inline void put_move_first(Dfpn* search, Claim* claim, Bit move) noexcept nogil:
    cdef const Windows* windows = search.library.windows
    precede_by_move(windows, claim, move)
    if search.library.log != NULL:
        claim.step = add_move(search.library.log, claim.step, windows.geometry.cell_of[move])


cdef inline Bit proven_move(Dfpn* search) noexcept nogil:
    cdef Estimate known = look_up(search, search.board.key, INFINITY)
    if known.cost == 0:
        return known.move
    return search.best if search.search_again(search, INFINITY) == 0 else NO_BIT


cdef inline uint32_t tag_here(const Dfpn* search) noexcept nogil:
    return anchor_tag(&search.board) if search.is_anchored else 0


cdef inline const Claim* widest_lemma(Dfpn* search, const uint8_t* gaps) noexcept nogil:
    """Of the library's lemmas that fit, the one that asks for least; or NULL."""
    cdef const Shelved* shelved = NULL
    cdef const Shelved* best = NULL
    cdef uint32_t tag = tag_here(search)
    cdef int _
    for _ in range(LONGEST_CHAIN):
        shelved = older_than(search.library, search.ideas[search.board.ply], shelved)
        if shelved == NULL:
            break
        if shelved.tag == tag and (best == NULL or shelved.demands < best.demands):
            if has_room(&shelved.claim, &search.board.pos, search.attacker):
                if has_gaps(search.library.windows, &shelved.claim, gaps):
                    best = shelved
    if best == NULL:
        return NULL
    return &best.claim
