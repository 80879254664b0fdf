"""The engine under the exact rule and under renju."""

import random

import pytest
from reference import best, model_of, sign
from sampling import after, crowded, melee

from tictactoe import Board, Engine, O, X, best_move

RULES = ["exact", "renju"]
LEVELS = range(11)


@pytest.mark.parametrize("rule", RULES)
def test_every_level_plays_legally_to_the_end(rule):
    rng = random.Random(1)
    for level in [*LEVELS] * 6:
        board = (
            crowded(rule, rng.randint(3, 24), rng) if rng.random() < 0.6 else melee(rule, rng, 9)
        )
        engine = Engine(level=level, seed=1, memory_mb=4)
        while not board.is_over:
            line, model = engine.search(board, nodes=600).line, model_of(board)
            assert line[0] in model.legal(), board
            assert Board.from_string(board.to_string(moves=True)) == board
            copy = board.copy()
            for move in line:
                copy.push(move)
            board.push(line[0])


@pytest.mark.parametrize("rule", RULES)
def test_full_strength_is_perfect_in_the_endgame(rule):
    rng, engine = random.Random(2), Engine(seed=1, memory_mb=4)
    for _ in range(150):
        board = crowded(rule, rng.randint(2, 6), rng)
        scores, result = model_of(board).scores(), engine.search(board, nodes=100_000)
        assert result.value == sign(best(scores)) and scores[result.move] == best(scores), board


@pytest.mark.parametrize("level", LEVELS[1:])
def test_no_level_takes_an_overline_for_a_win(level):
    for rule in RULES:
        board = Board.from_moves(
            "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 h4 k9 i4 m9 j4 g4 k4 o9", 15, rule=rule
        )
        assert board.name(best_move(board, level=level, seed=1)) == "l4"


@pytest.mark.parametrize("level", range(6, 11))
def test_a_four_that_could_only_become_six_is_no_threat(level):
    board = Board.from_moves("a1 h8 b1 i8 c1 j8 e1 o15 f1", 15, rule="exact")
    assert after(board, best_move(board, level=level, seed=1)).winning_moves(O)


@pytest.mark.parametrize("level", range(6, 11))
def test_o_lays_a_trap_on_a_forbidden_cell_and_x_sees_it_coming(level):
    # O's h7 would make a four whose block, i8, gives X a double three.
    moves = "g8 j9 h8 k10 i7 l11 i6 a1 m12"
    board = Board.from_moves(moves, 15, rule="renju")
    assert board.name(best_move(board, level=level, seed=1)) == "h7"
    warned = Board.from_array(board.to_numpy(), turn=X, rule="renju")
    warned.push(best_move(warned, level=level, seed=1))
    assert not warned.is_legal("h7") or Engine().search(warned, depth=2).score < 29_997


def test_the_book_is_for_freestyle_alone():
    assert Engine().search(Board(15), time=0.01).value == 1
    for rule in RULES:
        assert Engine().search(Board(15, rule=rule), time=0.01).value is None
