import functools
import itertools
import math
import random
import statistics

import pytest
from reference import Plain
from sampling import LARGE_SHAPES, played, positions

from tictactoe import Board, Tally, perft, playouts
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.enumerate.playouts import Playouts
from tictactoe.variants import Pente


@pytest.mark.parametrize(
    ("shape", "counts", "games"),
    [
        ((3, 3, 3), [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0], 255_168),
        ((3, 4, 3), [12, 132, 1320, 11880, 95040, 622944, 3499200, 14031360], None),
        ((2, 5, 2), [10, 90, 720, 2688, 8640, 5280, 1152], 15_312),
        ((4, 4, 3), [16, 240, 3360, 43680, 524160, 5518656], None),
        ((20, 20, 5), [400, 159_600, 63_520_800], None),
    ],
)
def test_published_counts(shape, counts, games):
    board = Board(*shape)
    assert [perft(board, depth) for depth in range(len(counts) + 1)] == [1, *counts]
    assert games is None or perft(board) == games


def count(model, depth):
    moves = model.legal()
    if depth == 0 or not moves:
        return int(depth is None or depth == 0)
    total = 0
    for move in moves:
        model.push(move)
        total += count(model, depth and depth - 1)
        model.pop(move)
    return total


def test_perft_on_several_words():
    for board in itertools.islice(positions(1, 4, 5, LARGE_SHAPES), 15):
        for depth in (None, 3):
            assert perft(board, depth) == count(Plain.of(board), depth)


def test_random_play_has_the_known_odds():
    tally = playouts(Board(), 1_000_000, seed=1)
    assert [each / 1e6 for each in tally[:3]] == pytest.approx(
        [737 / 1260, 121 / 420, 8 / 63], abs=0.002
    )
    assert tally == playouts(Board(), 1_000_000, seed=1) != playouts(Board(), 1_000_000, seed=2)


def odds(model):
    """X's chance, O's, and the plies to expect."""
    moves = model.legal()
    if not moves:
        return [model.winner == 1, model.winner == -1, 0]
    totals = [0, 0, 1]
    for move in moves:
        model.push(move)
        totals = [
            total + part / len(moves) for total, part in zip(totals, odds(model), strict=True)
        ]
        model.pop(move)
    return totals


def test_playouts_on_several_words_have_the_exact_odds():
    rng = random.Random(3)
    boards = (played(rng.choice(LARGE_SHAPES), 6, rng) for _ in itertools.count())
    lively = (b for b in boards if len(b.legal_moves()) == 6 and b.can_win(b.turn))
    for board in itertools.islice(lively, 8):
        x, o, _, plies = playouts(board, 100_000, seed=1)
        assert [x / 1e5, o / 1e5, plies / 1e5] == pytest.approx(odds(Plain.of(board)), abs=0.02)


@pytest.mark.parametrize("rule", ["freestyle", "exact", "renju"])
def test_perft_s_formula_and_table_agree_with_making_each_move(rule):
    rng = random.Random(4)
    for _ in range(12):
        rows, cols = rng.choice([(6, 6), (7, 9), (6, 14)])
        board = Board(rows, cols, 5 if rule == "renju" else rng.choice([4, 5]), rule=rule)
        while len(quiet := set(board.legal_moves()) - set(board.winning_moves())) > 2:
            if board._empties() == 7:
                break
            board.push(rng.choice(sorted(quiet)))
        for depth in (2, 3) if board._empties() > 8 else (2, 3, 4, 5, 6, None):
            assert perft(board, depth) == perft(board, depth, threads=2) == made(board, depth)


def made(board, depth):
    if depth == 0 or board.is_over:
        return int(depth is None or depth == 0)
    return sum(made(board._after(move), depth and depth - 1) for move in board.legal_moves())


def test_perft_of_pente_with_captures_agrees_with_making_each_move():
    board = Pente.from_moves("j10 k10 j11 l10 j9 k11")
    assert perft(board, 3) == sum(perft(board._after(move), 2) for move in board.legal_moves())
    assert perft(board, 2) == made(board, 2)


@pytest.mark.parametrize(
    "board",
    [
        Board(3, 4, 3),
        Board.from_moves("b2 a1 c2", 4, 3, 3),
        Board.from_moves("b1 a2", 2, 5, 3, rule="exact"),
        Board.from_moves("a3 a1", 5, 2, 3, rule="exact"),
    ],
    ids=repr,
)
def test_sliced_games_have_the_exact_odds(board):
    @functools.cache
    def exact_odds(text):
        board = Board.from_string(text)
        if board.is_over:
            return board.winner == 1, board.winner == -1, 0
        after = [exact_odds(board._after(move).to_string()) for move in board.legal_moves()]
        x, o, plies = map(statistics.fmean, zip(*after, strict=True))
        return x, o, plies + 1

    board = board if board.moves else board._after(5)._after(0)._after(6)
    x, o, draws, plies = playouts(board, 2_000_001, seed=1)
    assert x + o + draws == 2_000_001
    wanted = exact_odds(board.to_string())
    assert [x / 2e6, o / 2e6, plies / 2e6] == pytest.approx(wanted, abs=0.005)


@pytest.mark.parametrize("rule", ["freestyle", "exact"])
@pytest.mark.parametrize("shape", [(7, 6, 4), (9, 5, 5), (15, 15, 5), (20, 17, 6), (3, 20, 3)])
def test_sliced_games_have_the_odds_of_single_ones(shape, rule):
    board = Board.from_moves([1, 8, 2], *shape, rule=rule)
    few = [playouts(board, 250, seed=seed) for seed in range(100)]  # Too few to be sliced.
    for many, samples in zip(playouts(board, 25_000, seed=1), zip(*few, strict=True), strict=True):
        assert abs(many - sum(samples)) <= 4.5 * math.sqrt(200) * statistics.stdev(samples) + 5


@pytest.mark.parametrize(
    "board", [Board(), Board(15, rule="exact"), Board(20), Pente()], ids=lambda board: board.rows
)
def test_a_seed_gives_one_tally_with_any_instructions_and_threads(board):
    tally = playouts(board, 9001, seed=5)
    assert playouts(board, 9001, seed=5, threads=3) == tally
    for widest in (0, 1):
        work = Playouts(board._snapshot(), 9001, 5, widest)
        work.run(Limits())
        assert work.tally == tally


def test_a_seed_gives_one_tally_on_every_platform():
    assert playouts(Board(9), 10_000, seed=1) == Tally(x=5228, o=4735, draws=37, plies=535557)


def test_finished_games():
    board = Board.from_string("XXX/OO./...")
    assert (perft(board), perft(board, 0), perft(board, 1)) == (1, 1, 0)
    assert playouts(board, 5) == Tally(5, 0, 0, 0)
