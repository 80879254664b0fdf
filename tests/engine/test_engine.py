import itertools
import pickle
import random

import pytest
from reference import Plain, best, sign
from sampling import LARGE_SHAPES, after, at_random, positions, skirmish

from tictactoe import Board, Engine, best_move, solve, solve_moves, suites
from tictactoe import _checks as checks
from tictactoe.arena import Bot, match, openings


def test_3x3_is_played_perfectly_everywhere():
    known = {}
    boards = [board for board in suites.positions(Board()) if not board.is_over]
    assert len(boards) == 4520
    for seed, board in enumerate(boards):
        scores = Plain.of(board).scores(known)
        result, top = Engine(seed=seed).search(board, time=60), best(scores)
        assert scores[best_move(board, time=60, seed=seed)] == scores[result.move] == top, board
        assert (result.value, result.score) == (sign(top), sign(top) * 30_000 - top), board


def test_endgames_keep_their_value():
    boards = [
        *itertools.islice(positions(1, 1, 18), 400),
        *itertools.islice(positions(2, 10, 18, LARGE_SHAPES), 30),
    ]
    for board in boards:
        result, truth = Engine(seed=1).search(board, time=60), solve(board).value
        assert result.value == truth == solve_moves(board)[result.move].value, board
        assert sign(result.score) == truth and result.line[0] == result.move


def test_equal_moves_are_chosen_by_seed():
    assert {best_move(Board(), time=60, seed=seed) for seed in range(80)} == {0, 2, 6, 8}
    assert {best_move(Board(), level=9, seed=seed) for seed in range(80)} == set(range(9))
    assert len({best_move(Board(20), time=None, nodes=500, seed=seed) for seed in range(20)}) > 1


@pytest.mark.parametrize("nodes", [1, 100, 5000])
@pytest.mark.parametrize(
    ("moves", "answers"),
    [
        ("h8 a1 i8 a2 j8 a3 k8 a4", "g8 l8"),  # A win comes before a block.
        ("h8 g8 i8 a1 j8 a3 k8", "l8"),
        ("h8 a1 i8 a3 j8 a5 k8", "g8 l8"),  # Lost, but still blocked.
        ("h8 a1 i8 a15 j8", "f8 g8 k8 l8"),
        ("h8 a1 i9 a15 k11", "g7 j10 l12"),
    ],
)
def test_plain_tactics_are_never_missed(moves, answers, nodes):
    board = Board.from_moves(moves, 15)
    for seed in range(3):
        assert board.name(best_move(board, time=None, nodes=nodes, seed=seed)) in answers.split()


def test_a_value_is_given_only_with_a_proof():
    rng, values = random.Random(1), []
    for _ in range(60):
        board = skirmish(rng)
        result = Engine(seed=1).search(board, nodes=8000)
        values.append(result.value)
        game = board.copy()
        for move in result.line:
            game.push(move)
        if result.value is not None:
            # A claim that the solver cannot confirm raises LimitReached, and so fails too.
            assert solve(after(board, result.move), nodes=2_000_000).value == -result.value
    assert values.count(1) > 10 and values.count(None) > 5


@pytest.mark.parametrize(
    "moves",
    [
        "h8 i7 j7 j8 k9 i6 h9 h10",
        "h8 g10 i6 g8 i9 h9 g7 j10",
        "h8 i8 f7 j9 h7 h9 g7 i7 i9 f6 g10 e7",
    ],
)
def test_the_long_depth_that_first_sees_a_win_does_not_hold_up_its_proof(moves):
    board = Board.from_moves(moves, 15)
    assert Engine(seed=0).search(board, nodes=3 * solve(board).nodes + 10_000).value == 1


def test_a_seed_repeats_exactly():
    def play(engine):
        board, seen = Board.from_moves("h8 h7", 15), []
        for _ in range(6):
            result = engine.search(board, nodes=3000)
            seen.append((result.line, result.score, result.nodes))
            board.push(result.move)
        return seen

    engine = Engine(seed=7)
    first = play(engine)
    engine.clear()
    assert first == play(engine) == play(pickle.loads(pickle.dumps(engine)))


@pytest.mark.parametrize("level", [1, 4, 10])
def test_every_shape_gets_legal_moves(level):
    rng = random.Random(level)
    for _ in range(40):
        rows, cols = rng.randint(1, 20), rng.randint(1, 20)
        board = Board(rows, cols, rng.randint(1, rng.choice([min(5, rows), max(rows, cols)])))
        engine = Engine(level=level, seed=1, threads=rng.choice([1, 2]))
        for _ in range(rng.randrange(rows * cols)):
            if not after(board, move := at_random(board)).is_over:
                board.push(move)
        while not board.is_over and rng.random() < 0.9:
            move = engine.search(board, nodes=300).move
            assert board.is_legal(move)
            board.push(move)


@pytest.mark.parametrize("side", [15, 20])
def test_random_play_is_always_beaten(side):
    assert match(Bot(nodes=1000), at_random, board=Board(side), games=100, seed=1).wins == 100


def test_level_one_can_be_beaten_by_one_who_only_makes_and_blocks_rows():
    def child(board):
        urgent = board.winning_moves() or board.winning_moves(board.turn.opponent)
        return urgent[0] if urgent else at_random(board)

    assert match(child, Bot(level=1, nodes=10**6), board=Board(), games=100, seed=1).wins > 35


def test_weak_levels_stay_near_the_play():
    board = Board.from_moves("h8 h7 i7", 15)
    for level, seed in itertools.product(range(1, 6), range(40)):
        row, col = board.coords(best_move(board, level=level, seed=seed))
        assert 4 <= row <= 9 and 5 <= col <= 10


@pytest.mark.parametrize("level", [3, 5, 7, 9])
def test_levels_grow_stronger(level):
    """From the empty board, a good level mostly wins as X against any other."""
    bots = Bot(level=level, nodes=10**6), Bot(level=level - 2, nodes=10**6)
    starts = openings(Board(15), 10, seed=1, nodes=500)
    assert match(*bots, board=Board(15), games=20, seed=1, openings=starts).score >= 0.7


def test_a_search_does_not_depend_on_the_searches_before_it():
    """A new search's memory is often that of the last one, so all of it must be set afresh."""
    moves = "e11 i8 e6 e5 f8 j7 k9 h5 j10 h9 k5 i10 h7 k10 f11 f10 i9 f5 k8 j6"
    board, results = Board.from_moves(moves, 15), set()
    for other_nodes in (400, 1500, 6000):
        results.add(Engine(seed=1).search(board, nodes=400)[:4])
        Engine(seed=1).search(board, nodes=other_nodes)
    assert len(results) == 1


def test_only_a_time_that_was_asked_for_limits_a_level(monkeypatch):
    """However slow the machine, a level then does the same work."""
    times, limits = [], checks.limits
    monkeypatch.setattr(
        checks, "limits", lambda time, *rest: times.append(time) or limits(time, *rest)
    )
    board = Board.from_moves("h8 h7", 15)
    for level, usual in [(1, None), (9, None), (10, 0.1)]:
        bot = Bot(level=level)
        times.clear()
        best_move(board, level=level)
        Engine(level=level).search(board)
        bot(board)
        best_move(board, level=level, time=0.1)
        assert times == [usual, usual, usual, 0.1]
