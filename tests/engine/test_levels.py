"""What each level sees and overlooks, and level 10's traps, against plain models."""

import functools
import itertools
import pickle
import random
from collections import Counter
from fractions import Fraction

import pytest
from reference import Plain, best, model_of, sign
from sampling import after, crowded, positions, skirmish

from tictactoe import Board, Engine, O, X, best_move, gomocup, solve_moves
from tictactoe._kernel.enumerate.small_games import choose_move
from tictactoe.arena import Bot, match
from tictactoe.cli import main
from tictactoe.variants import Pente, TerniLapilli

SMALL = [(3, 4, 3), (4, 4, 3), (4, 4, 4), (2, 8, 3), (3, 5, 4)]


def sensible_moves(board):
    return board.winning_moves() or board.winning_moves(board.turn.opponent) or board.legal_moves()


def results(start, level, games):
    """Against a player who only wins and blocks, by the level's result."""
    rng, counts = random.Random(level), Counter()
    for side in [X, O] * (games // 2):
        board, seed = start.copy(), rng.getrandbits(64)
        while not board.is_over:
            if board.turn is side:
                board.push(best_move(board, level=level, seed=seed, nodes=10**6))
            else:
                board.push(rng.choice(sensible_moves(board)))
        counts[(board.winner or 0) * side] += 1 / games
    return counts


@pytest.mark.parametrize(
    "board",
    [
        Board.from_string("XX./OO./..."),
        Board.from_moves("a1 d4 b1 d3", 4, k=3),
        Board.from_moves("b2 a6 c2 b6 d2 f6 e2 f1", 6),
        Board.from_moves("b3 a1 c3 f1 d4 a6 d5 f6", 6, rule="renju"),
        TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3"),
    ],
    ids=repr,
)
def test_level_0_plays_every_legal_move_alike_even_with_a_win(board):
    legal = board.legal_moves()
    engine = pickle.loads(pickle.dumps(Engine(level=0, seed=1)))
    counts = Counter(engine.move(board) for _ in range(100 * len(legal)))
    assert sorted(counts) == legal and 60 < min(counts.values()) <= max(counts.values()) < 140
    assert best_move(board, level=0, seed=1) == Engine(level=0, seed=1).search(board).move


def test_level_0_is_taken_wherever_a_level_is():
    from tictactoe.env import gym_env

    assert best_move(Pente(), level=0) == Pente().cell("j10")
    assert match(Bot(level=0), Bot(level=3), board=Board(9), games=4, seed=1, swap2=True).losses > 2
    game = gym_env(5, opponent=0, side=O)
    assert len({game.reset(seed=seed) and game.board.moves for seed in range(60)}) > 15
    said = []
    gomocup.serve(["START 15", "BEGIN"], said.append, level=0)
    assert said[0] == "OK" and said[-1].replace(",", "").isdigit()
    assert main(["match", "level:0", "level:9", "3", "--games", "2"]) == 0
    with pytest.raises(ValueError, match="from 0 to 10"):
        Engine(level=-1)


@pytest.mark.parametrize("rule", ["freestyle", "exact", "renju"])
def test_a_horizon_shows_just_the_ends_within_it(rule):
    rng = random.Random(1)
    shape = (4, 4, 3) if rule == "exact" else (6, 6, 5)
    boards = (crowded(rule, rng.randint(3, 6), rng, shape) for _ in itertools.count())
    for board in itertools.islice(positions(1, 3, 7, SMALL) if rule == "freestyle" else boards, 40):
        scores = model_of(board).scores()
        for horizon in range(7):
            seen = {move: score * (abs(score) <= horizon) for move, score in scores.items()}
            move, score = choose_move(board._snapshot(), rng.getrandbits(64), horizon, 0, 0, False)
            assert score == seen[move] == best(seen), board


@pytest.mark.parametrize(
    "board",
    [Board.from_moves("a1 b2 b1"), Board.from_moves("a1 a4 b1 c3 c1", 4)],
    ids=repr,
)
def test_the_weakest_overlook_a_block_and_the_others_never_do(board):
    (block,) = board.winning_moves(X)
    blocks = [
        sum(best_move(board, level=level, seed=seed) == block for seed in range(200))
        for level in range(11)
    ]
    assert blocks[0] < blocks[1] < blocks[2] < blocks[3] < 190 and set(blocks[4:]) == {200}


def test_from_level_4_up_a_four_is_always_blocked_on_a_large_board():
    rng = random.Random(1)
    boards = (skirmish(rng, stones=22) for _ in itertools.count())
    threatened = (board for board in boards if board.winning_moves(board.turn.opponent))
    for board in itertools.islice(threatened, 20):
        blocks = board.winning_moves(board.turn.opponent)
        for level, seed in itertools.product((4, 5), range(25)):
            assert best_move(board, level=level, seed=seed) in blocks


@pytest.mark.parametrize("start", [Board(), Board(4, k=3)], ids=repr)
def test_each_level_does_better_than_the_last_and_all_below_9_can_be_forked(start):
    counts = [results(start, level, 2000 if start.rows == 3 else 600) for level in range(11)]
    scores = [each[1] + each[0] / 2 for each in counts]
    assert all(stronger > weaker - 0.02 for weaker, stronger in itertools.pairwise(scores))
    assert counts[1][-1] > 0.55 and all(each[-1] > 0.02 for each in counts[:9])
    assert counts[10][1] == max(each[1] for each in counts)
    if start.rows == 3:
        assert all(scores[level + 2] > scores[level] + 0.04 for level in range(9))
        assert counts[9][-1] == counts[10][-1] == 0


@pytest.mark.parametrize(
    "start", [Board(), Board(4), Board(5), Board(15), Board(1, 20, 5)], ids=repr
)
def test_the_weak_levels_vary_their_openings(start):
    for level in range(10):
        openings = Counter(best_move(start, level=level, seed=seed) for seed in range(100))
        assert max(openings.values()) <= 60, level


def test_on_3x3_level_10_wins_as_often_as_a_player_who_never_loses_can():
    known = {}

    @functools.cache
    def chance(moves, side, is_engine):
        board = Board.from_moves(moves)
        if board.is_over:
            return Fraction(board.winner is side)
        if board.turn is not side:
            replies = sensible_moves(board)
            return sum(chance((*moves, each), side, is_engine) for each in replies) / len(replies)
        scores = Plain.of(board).scores(known)
        sound = [move for move in scores if sign(scores[move]) == sign(best(scores))]
        if is_engine:
            move = best_move(board, seed=1)
            assert move in sound
            sound = [move]
        return max(chance((*moves, move), side, is_engine) for move in sound)

    engine, limit = ((chance((), X, each) + chance((), O, each)) / 2 for each in (True, False))
    assert engine == limit and round(float(limit), 3) == 0.594


def test_on_4x4_level_10_wins_far_more_than_perfect_play_without_traps():
    plain, cunning = (results(Board(4), level, 100) for level in (9, 10))
    assert cunning[1] > 2 * plain[1] and cunning[-1] == plain[-1] == 0


@pytest.mark.parametrize("rule", ["freestyle", "exact"])
def test_a_trap_never_costs_value_or_length(rule):
    rng = random.Random(1)
    for shape in SMALL * 5:
        board = Board(*shape, rule=rule)
        while not board.is_over:
            solved = solve_moves(board, distance=True)
            scores = {move: each.value * each.plies for move, each in solved.items()}
            result = Engine(seed=1).search(board, nodes=10**6)
            assert (scores[result.move], result.value) == (best(scores), sign(best(scores))), board
            board = after(board, rng.choice(sensible_moves(board)))


@pytest.mark.parametrize("nodes", [1, 50, 500, 3000])
def test_the_search_for_traps_keeps_to_the_limit(nodes):
    assert Engine(seed=1).search(Board.from_moves("a1 b2 c3 d1", 4), nodes=nodes).nodes <= nodes
