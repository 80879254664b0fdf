"""Each search's work on a fixed set of positions, as Stockfish's `bench` pins it.

A commit that only moves, renames or tidies code leaves these totals alone. One that means to
change a search gives its new total here, and says why in its message.
"""

import itertools
import random
import zlib

from sampling import LARGE_SHAPES, positions, skirmish

from tictactoe import Board, Engine, LimitReached, solve
from tictactoe._kernel.alphabeta.search import AlphaBetaSearch
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.exact import narrow, wide
from tictactoe._kernel.exact.line_game import LineGame
from tictactoe._kernel.lemmas.lemma import LemmaCache
from tictactoe._kernel.threats.dfpn import ThreatSearch
from tictactoe._search.networks import weights_for
from tictactoe.variants import Pente

WINS = {Outcome.PROVEN: True, Outcome.DISPROVEN: False, Outcome.PAUSED: None}
RNG = random.Random(1)
CROWDED = [
    *itertools.islice(positions(1, 18, 28), 60),
    *itertools.islice(positions(2, 30, 50, LARGE_SHAPES), 10),
    *(Board(*shape) for shape in [(5, 5, 4), (4, 7, 4), (5, 9, 5), (7, 7, 5)]),
]
OPEN = [
    skirmish(RNG, *shape) for shape in [(15, 5, 12), (20, 5, 16), (9, 4, 5), (12, 6, 20)] * 6
] + [Board(15), Board(9, k=4)]
PENTE = [
    Pente.from_moves(moves)
    for moves in [
        "j10",
        "j10 k10 k11 l10 l12 i9 m10",
        "j10 k11 k9 i11 j11 j12 l8 k13 m7 n6",
        "j10 a1 k10 a3 l10 s19",
        "j10 k11 k10 l12 l10 a1 k9 m10 l9 m13",
        "j10 k10 a1 l10 m10 j11 a3 j12 j13 h8 k11 g8 l12",
    ]
]


def signature(results):
    """The total of the nodes, which come first in each result, and a checksum of everything."""
    results = list(results)
    return sum(result[0] for result in results), zlib.crc32(repr(results).encode())


def table():
    return TableMemory(16 << 20)


def exact(board, by_mover, deadline=None, width=narrow, nodes=100_000):
    limits = Limits(nodes=nodes)
    search = width.ExactSearch(LineGame(board._snapshot(), by_mover, deadline), table())
    wins = WINS[search.run(limits)]
    return limits.nodes, wins, search.move


def threats(board, by_mover, weights_for):
    limits = Limits(nodes=10_000)
    cache = LemmaCache(board._snapshot(), 1 << 20)
    search = ThreatSearch(board._snapshot(), by_mover, table(), weights_for(board), cache)
    wins = search.run(limits)
    return limits.nodes, wins is Outcome.PROVEN, search.move


def alpha_beta(board, depth):
    limits, search = Limits(), AlphaBetaSearch(board._snapshot(), table(), weights_for(board), 1)
    search.target = depth
    search.run(limits)
    return limits.nodes, search.score, search.line


def solved(board):
    try:
        solution = solve(board, nodes=20_000)
    except LimitReached as limit:
        return (limit.nodes,)
    return solution.nodes, solution.value, solution.move


def played(board, level):
    result = Engine(seed=1, level=level).search(board, nodes=10_000)
    return result.nodes, *result[:5]


def test_the_exact_search():
    questions = list(itertools.product(CROWDED, (True, False), (None, 4)))
    assert signature(exact(*question) for question in questions) == (315_569, 0x48425B51)
    assert signature(exact(board, True, None, wide, 3000) for board in CROWDED + OPEN) == (
        92_260,
        0x8877C2F2,
    )


def test_the_threat_search():
    questions = itertools.product(OPEN, (True, False), [weights_for])
    assert signature(itertools.starmap(threats, questions)) == (226_340, 0xE1A87CF3)


def test_the_threat_search_without_a_network():
    questions = itertools.product(OPEN, (True, False), [lambda board: None])
    assert signature(itertools.starmap(threats, questions)) == (224_152, 0x13A548BD)


def test_the_alpha_beta_search():
    assert signature(alpha_beta(board, 10) for board in OPEN) == (49_460, 0x12307A29)
    assert signature(alpha_beta(board, 9) for board in PENTE) == (723_703, 0x7607740D)


def test_the_solver_as_it_shares_work_between_its_provers():
    assert signature(map(solved, CROWDED + OPEN)) == (258_448, 0xCA6A07CD)


def test_the_tree_of_jobs():
    solution = solve(Board.from_moves("h8 h7 i7 j6 i9 i8", 15))
    assert signature([(solution.nodes, solution.value, solution.move)]) == (140_731, 0x84C547FA)


def test_the_engine_as_it_shares_work_between_search_and_proof():
    assert signature(played(board, 10) for board in CROWDED + OPEN) == (235_066, 0xA3E56ED4)
    assert signature(played(board, 10) for board in PENTE) == (50_061, 0xCB73DF50)


def test_the_levels():
    assert signature(itertools.starmap(played, itertools.product(OPEN + PENTE, (1, 3, 7)))) == (
        12_392,
        0x6DB6A7D4,
    )
