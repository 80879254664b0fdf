"""Each pruning rule against plain search, on positions where it fires."""

import itertools
import random
from functools import cache

import pytest
from reference import Plain, best
from sampling import LARGE_SHAPES, after, positions, skirmish
from tictactoe._probe import Pruning

from tictactoe import Board, solve
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.exact import narrow, wide
from tictactoe._kernel.exact.line_game import LineGame
from tictactoe._kernel.lemmas.lemma import LemmaCache
from tictactoe._kernel.threats.dfpn import ThreatSearch
from tictactoe._search.networks import weights_for

WINS = {Outcome.PROVEN: True, Outcome.DISPROVEN: False, Outcome.PAUSED: None}
ALL = sum(Pruning)
NEEDS = {Pruning.DEADLINE: Pruning.FORKS}


def ask(board, by_mover, rules, deadline=None, search=narrow, nodes=None):
    prover = search.ExactSearch(
        LineGame(board._snapshot(), by_mover, deadline), TableMemory(1 << 20), rules
    )
    return WINS[prover.run(Limits(nodes=nodes))], prover


def fired(prover, rule):
    return prover.fired[rule.bit_length() - 1] > 0


def assert_move_works(board, by_mover, wins, prover, deadline=None):
    if prover.move is not None and not after(board, prover.move).is_over:
        left = deadline and deadline - by_mover
        assert ask(after(board, prover.move), not by_mover, Pruning.TABLE, left)[0] == wins, board


def mirrored(board):
    grid = board.to_numpy()
    grid[:, (board.cols + 1) // 2 :] = grid[:, : board.cols // 2][:, ::-1]
    try:
        twin = Board.from_array(grid, board.k, board.turn)
    except ValueError:
        return board
    return twin if 0 < len(twin.legal_moves()) <= 11 else board


@cache
def pool():
    boards = list(itertools.islice(positions(7, 7, 11), 12_000))
    return boards + [mirrored(board) for board in boards[:6000]]


def test_plain_search_agrees_with_minimax():
    for board in itertools.islice(positions(6, 4, 8), 200):
        top = best(Plain.of(board).scores())
        for deadline in (None, 1, 2, 3):
            assert ask(board, True, 0, deadline)[0] == (0 < top < 2 * (deadline or 99))
            assert ask(board, False, 0, deadline)[0] == (0 < -top <= 2 * (deadline or 99))


@pytest.mark.parametrize("rule", list(Pruning), ids=lambda rule: rule.name)
def test_each_rule_alone(rule):
    firings, rng = 0, random.Random(1)
    for board, by_mover in itertools.product(pool()[::-1], (True, False)):
        deadline = rng.choice([2, 3, 4] + [None] * (0 if rule is Pruning.DEADLINE else 9))
        wins, prover = ask(board, by_mover, rule | NEEDS.get(rule, 0), deadline)
        if fired(prover, rule):
            assert wins == ask(board, by_mover, 0, deadline)[0], (board, by_mover, deadline)
            assert_move_works(board, by_mover, wins, prover, deadline)
            firings += 1
        if firings == 2000:
            return
    assert firings >= 1000


def test_any_mix_of_rules_on_one_word_or_many():
    """Zones pass through every other rule, so a fault in one may show only in company."""
    rng = random.Random(2)
    for board in itertools.islice(positions(8, 12, 20), 1500):
        by_mover, deadline = rng.random() < 0.5, rng.choice([None, None, None, 3, 5])
        plain = ask(board, by_mover, Pruning.TABLE | Pruning.POTENTIAL, deadline)[0]
        for rules in (ALL, rng.getrandbits(len(Pruning)) | Pruning.ZONES | Pruning.TABLE):
            search = rng.choice([narrow, wide])
            assert ask(board, by_mover, rules, deadline, search)[0] == plain, (board, rules)


def test_each_rule_off_on_sparse_boards():
    for board in itertools.islice(positions(9, 22, 28), 40):
        answers = {ask(board, True, ALL ^ rule, nodes=200_000)[0] for rule in [0, *Pruning]}
        assert len(answers - {None}) == 1, board


def test_a_search_in_many_stints_gives_the_same_answer():
    for board in itertools.islice(positions(10, 16, 22), 100):
        prover = narrow.ExactSearch(LineGame(board._snapshot(), True), TableMemory(1 << 20))
        answers = (WINS[prover.run(Limits(nodes=nodes))] for nodes in itertools.count(1))
        assert next(wins for wins in answers if wins is not None) == ask(board, True, ALL)[0]


def hunt(board, by_mover, lemmas=True, nodes=20_000):
    game, table = board._snapshot(), TableMemory(8 << 20)
    cache = LemmaCache(game, 1 << 20)
    search = ThreatSearch(game, by_mover, table, weights_for(board), cache, lemmas=lemmas)
    return search.run(Limits(nodes=nodes)) is Outcome.PROVEN, search


def test_threat_search_claims_only_true_wins():
    wins = spared = 0
    boards = [
        *itertools.islice(positions(11, 14, 30), 3500),
        *itertools.islice(positions(12, 20, 40, LARGE_SHAPES), 100),
    ]
    for board, by_mover in itertools.product(boards, (True, False)):
        proven, search = hunt(board, by_mover, nodes=2000)
        if proven:
            assert ask(board, by_mover, ALL)[0], (board, by_mover)
            assert not by_mover or ask(after(board, search.move), False, ALL)[0], board
            wins, spared = wins + 1, spared + (search.spared > 0)
    assert wins > 1000 and spared > 100


def test_replies_that_a_lemma_answers_lose_too():
    rng, checked = random.Random(3), 0
    while checked < 25:
        board = skirmish(rng, *rng.choice([(9, 5, 13), (7, 4, 5)]))
        proven, search = hunt(board, False, nodes=3000)
        if proven and search.spared:
            checked += 1
            for reply in board.legal_moves():
                game = after(board, reply)
                assert hunt(game, True, lemmas=False)[0] or solve(game).value == 1, (board, reply)
