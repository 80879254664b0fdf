# What one thread of the threat search keeps, and its entries in the table.
from libc.stdint cimport int64_t, uint16_t, uint64_t, uint8_t

from ..base.bitboard cimport NO_BIT, Bit, Bitboard
from ..base.hashing cimport Key, toggled
from ..base.limits cimport Meter
from ..base.table cimport Entry, Table, probe
from ..game.geometry cimport MAX_CELLS
from ..game.position cimport Side
from ..lemmas.cache cimport Cache
from ..lemmas.claim cimport Claim
from ..lemmas.steps cimport MAX_TOKENS, Token
from ..lemmas.windows cimport MAX_WINDOWS
from ..network.evaluator cimport Evaluator, update
from ..tactics.patterns cimport (
    LONGEST_PATH,
    MAX_PLY,
    Patterns,
    count_of,
    make,
    make_pass,
    recent_move,
    unmake,
    unmake_pass,
)
from ..tactics.ranking cimport Ranking
from ..tactics.shapes cimport MAKES_WIN
from .tuning cimport CostModel

cdef enum:
    PASS = NO_BIT
    REPLY_SLOTS = 1024
    MAX_NOTED_WORK = 65535

cdef struct Estimate:
    float cost  # 0 once the attacker's win is proven, and infinite once it is given up.
    short move  # The attacker's best, or the forced one.
    uint16_t work  # For the attacker's nodes: the nodes that all visits took, up to MAX_NOTED_WORK.

cdef union PackedEstimate:
    Estimate estimate
    uint64_t data

cdef struct Children:
    # The moves of one node on the path.
    Bitboard moves             # Those that are to be listed. Of replies, those not yet beaten.
    int count
    short bits[MAX_CELLS]
    float costs[MAX_CELLS]
    float prior_gaps[MAX_CELLS]  # How far each move's prior is below the best.
    float weights[MAX_CELLS]     # What each move's cost is multiplied by, to choose among them.

cdef struct OpenReplies:
    # The replies to a quiet move that no proof has covered yet. They do not fit in the table.
    Key key
    Bitboard moves

cdef struct Derivation:
    # One node on the path, while its proof is turned into a lemma.
    Bitboard open                # The replies that have no answer yet.
    int length
    uint8_t gaps[MAX_WINDOWS]    # The defender's.
    Claim claim
    Token tokens[MAX_TOKENS]     # The step for the log.

cdef struct Dfpn:
    Cache* cache
    Table* table
    Table* hints             # The engine's table, or NULL.
    Bit root_hint            # The engine's move at the root, or NO_BIT.
    bint trusts_hints        # Whether the engine's moves come well before the priors' favourites.
    CostModel cost_model
    Meter meter
    Side attacker
    Key salt                 # Keeps these entries apart from the other searches' and attacker's.
    Key other_salt           # That of the other cost model, which gets the proofs too,
    bint has_widened         # once both are in use.
    int thread
    bint uses_lemmas
    bint is_anchored         # Whether its lemmas are, as anchored.pxd says.
    int64_t nodes
    int64_t spared           # The replies that lemmas have covered.
    Bit best                 # The move of the node that has just been searched.
    OpenReplies open_replies[REPLY_SLOTS]
    uint64_t cache_keys[MAX_PLY + 1]  # By ply: the position's key in the lemma cache.
    # By ply: the key of the last four of the defender's on the path and of its block, or 0.
    Key exchanges[MAX_PLY + 1]
    Ranking ranking          # The rest is large, so each part is set only when it is needed.
    short line[LONGEST_PATH]  # For the search of fours.
    Children children[MAX_PLY + 1]
    Derivation derivations[MAX_PLY + 1]
    Evaluator evaluator
    Patterns board


cdef inline Estimate look_up(Dfpn* search, Key key, float otherwise) noexcept nogil:
    """`key` is a `Patterns.key`, to which the salt is added here. A miss costs `otherwise`."""
    cdef Entry entry
    cdef PackedEstimate packed
    if not probe(search.table, toggled(key, search.salt), &entry):
        return Estimate(otherwise, NO_BIT, 0)
    packed.data = entry.data
    return packed.estimate


cdef inline Estimate twin_estimate(Dfpn* search) noexcept nogil:
    """That of the position's twin: the same, but without the defender's last four and its block."""
    cdef Key exchange = search.exchanges[search.board.ply]
    if exchange.low == 0:
        return Estimate(1, NO_BIT, 0)
    return look_up(search, toggled(search.board.key, exchange), 1)


cdef inline uint64_t cache_key_of(const Dfpn* search, Bit bit) noexcept nogil:
    return search.board.pos.geometry.stone_keys[0][bit].low


cdef inline void descend(Dfpn* search, Bit move) noexcept nogil:
    cdef const Patterns* board = &search.board
    cdef uint64_t* cache_key = &search.cache_keys[board.ply]
    cdef Key* exchange = &search.exchanges[board.ply]
    cdef const Key** stone_keys = <const Key**>board.pos.geometry.stone_keys
    cache_key[1], exchange[1] = cache_key[0], exchange[0]
    if board.pos.side == search.attacker:
        # Forced blocks stay out of the key, so that a pointless four does not hide a cached proof.
        if not count_of(board, search.attacker ^ 1, MAKES_WIN):
            cache_key[1] ^= cache_key_of(search, move)
        elif board.ply and recent_move(board, 0) != PASS:
            exchange[1] = toggled(
                stone_keys[search.attacker][move],
                stone_keys[search.attacker ^ 1][recent_move(board, 0)],
            )
    if move == PASS:
        make_pass(&search.board)
    else:
        make(&search.board, move)
    if search.is_anchored:  # Such a lemma serves one position, so its key is the position's.
        cache_key[1] = search.board.key.low
    update(&search.evaluator, &search.board)


cdef inline void ascend(Dfpn* search, Bit move) noexcept nogil:
    if move == PASS:
        unmake_pass(&search.board)
    else:
        unmake(&search.board)
