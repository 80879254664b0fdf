"""The provers try to refute a move, a resignation or an offer before it is given."""

import itertools
import random

import pytest
from sampling import after, melee

from tictactoe import Board, Engine, LimitReached, analysis, arena, best_move, solve
from tictactoe._kernel.base.limits import Limits
from tictactoe._search import driver
from tictactoe._search.resources import keeping_back

TRAP = Board.from_moves("d6 d4 e7 c5 f5 e3 b6 c6 d7 e5 e6 f2 g1 c8 g4 h3 c4 c7 c9", 9)


def value_of(board, move):
    return -solve(after(board, move)).value


@pytest.mark.parametrize("threads", [1, 2])
def test_the_engine_holds_a_draw_in_which_the_search_likes_a_losing_move(threads):
    assert value_of(TRAP, "d5") == -1
    assert value_of(TRAP, Engine(seed=0, threads=threads).move(TRAP, nodes=100_000)) == 0


def test_a_refuted_move_is_never_played(monkeypatch):
    looked_at = []

    def refute_two(board, move, space, nodes):
        looked_at.append(move)
        return True if move in looked_at[:2] else None

    monkeypatch.setattr(driver, "refutes", refute_two)
    result = Engine(seed=0).search(Board.from_moves("h8 h9 g9", 15), nodes=20_000)
    assert len(set(looked_at[:3])) == 3 and result.move not in looked_at[:2]
    assert result.line[0] == result.move and abs(result.score) < 2000


def test_a_move_that_is_proven_safe_does_not_prove_a_draw():
    """The second look says that the opponent cannot win. The mover still may."""
    rng = random.Random(1)
    for _ in range(40):
        board = Board(6, k=4)
        for _ in range(rng.randint(4, 9)):
            board.push(rng.choice(board.legal_moves()))
        if not board.is_over:
            value = solve(board).value
            for nodes in 500, 2000, 8000:
                assert Engine(seed=0).search(board, nodes=nodes).value in (None, value), board


@pytest.mark.parametrize(
    ("moves", "shape", "nodes"),
    [
        ("d5 e3 d6 f5 b5 b4 c4 e2 h6 e4 e5 c5 h7", (8, 8, 5), 100_000),
        ("e3 e1 f4", (4, 8, 4), 100_000),
        ("d2 c3 d4", (4, 7, 4), 30_000),
    ],
)
@pytest.mark.parametrize("count", [1, 3, None])
def test_analyse_has_the_proof_that_search_has(moves, shape, nodes, count):
    board = Board.from_moves(moves, *shape)
    value = Engine(seed=0).search(board, nodes=nodes).value
    first = Engine(seed=0).analyse(board, count, nodes=nodes)[0]
    assert value is not None and first.value == value_of(board, first.move) == value


def test_a_varied_move_keeps_a_draw_that_most_moves_lose():
    board = Board.from_moves("e3 d1 c1 d4", 4, 8, 4)
    moves = {analysis.varied_move(board, seed=seed) for seed in range(6)}
    assert {value_of(board, move) for move in moves} == {0}


@pytest.mark.parametrize("nodes", [300, 3000, 30_000])
def test_a_loss_that_is_only_seen_is_not_resigned(nodes):
    assert not analysis.outlook(Board.from_moves("d2 f2 d3", 4, 7, 4), nodes=nodes).should_resign


def test_a_review_blames_no_move_of_a_lost_position():
    game = Board.from_moves("e2 e1 d3 d1 f1 c4 b2 b3 c3 f3 b4 a4 c2 d2 e3 b1", 4, 8, 4)
    blamed = [each for each in analysis.review(game, nodes=480_000) if each.is_mistake]
    assert blamed and all(solve(each.board).value >= 0 for each in blamed)


def test_a_review_of_a_small_board_ends_once_all_is_proven():
    game = Board.from_moves("d3 c3 d4 d2 c4 e4 b4 a4 d5", 6, 7, 4)
    reviews = analysis.review(game, nodes=10**7)
    assert all(each.proven for each in reviews) and sum(each.best.nodes for each in reviews) < 10**6


def is_quick_win(board, nodes):
    try:
        return solve(board, nodes=nodes).value != 0
    except LimitReached:
        return False


def test_balanced_openings_and_offers_survive_the_solver():
    openings = arena.openings(Board(6, k=4), 4, seed=1, nodes=3000)
    assert not any(is_quick_win(board, 40_000) for board in openings)
    offers = [arena.Bot(seed=seed, nodes=50_000).swap2(Board(6, k=4)) for seed in range(6)]
    assert not any(is_quick_win(Board.from_moves(offer, 6, k=4), 3000) for offer in offers)


def test_with_one_seed_a_weak_level_misses_some_blocks_and_makes_others():
    boards = (melee("freestyle", random.Random(seed)) for seed in itertools.count())
    facing = (board for board in boards if len(board.winning_moves(board.turn.opponent)) == 1)
    boards = list(itertools.islice(facing, 30))
    for seed in range(5):
        blocks = [
            best_move(b, level=2, seed=seed) in b.winning_moves(b.turn.opponent) for b in boards
        ]
        assert 5 < sum(blocks) < 28


def test_a_share_of_the_limits_can_be_kept_back():
    limits = Limits(time=1000, nodes=1000)
    limits.add_nodes(200)
    with keeping_back(limits, 0.25):
        assert limits.nodes_left == 600 and 700 < limits.seconds_left <= 750
        with keeping_back(limits, 1):
            assert limits.reached and not limits.is_cut_off
    assert limits.nodes_left == 800 and limits.seconds_left > 950
