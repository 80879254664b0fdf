"""`analysis.review`."""

import itertools
import random
import threading

import pytest
from reference import best, model_of, sign
from sampling import crowded

from tictactoe import Board
from tictactoe.analysis import review
from tictactoe.records import Record
from tictactoe.variants import Pente, TerniLapilli

BLUNDER = Board.from_moves("h8 i9 i8 g8 h9 h7 j7 a1 k6 g10 l5", 15)


def played_out(board, rng):
    while not board.is_over:
        board.push(rng.choice(board.legal_moves()))
    return board


def test_small_games_are_judged_as_minimax_does():
    rng, mistakes = random.Random(1), 0
    for rule in ["freestyle", "exact", "renju"] * 8:
        game = played_out(crowded(rule, 6, rng), rng)
        reviews = review(game, nodes=10**7)
        assert [(each.ply, each.move) for each in reviews] == list(enumerate(game.moves, 1))
        for each in reviews:
            scores = model_of(each.board).scores()
            assert each.proven and each.played.value == sign(scores[each.move])
            assert each.is_mistake == (sign(scores[each.move]) < sign(best(scores)))
            assert (each.better is None) == (scores[each.move] == best(scores))
            assert each.better is None or scores[each.better] == best(scores)
            mistakes += each.is_mistake
    assert mistakes > 5


def test_a_blunder_on_an_open_board():
    reviews = review(Record(BLUNDER), nodes=100_000)
    ignored_three = reviews[7]
    assert (ignored_three.played.value, BLUNDER.name(ignored_three.move)) == (-1, "a1")
    assert ignored_three.better is not None and ignored_three.score < -29_000
    assert not reviews[0].proven and not reviews[0].is_mistake
    assert all(each.proven and not each.is_mistake for each in reviews[8:])
    assert sum(each.played.nodes for each in reviews) <= 100_000


def test_a_verdict_is_not_proven_by_one_of_its_two_moves():
    last = review(Board.from_moves("h8 g8 i8 h9 j8 i10 k8 a1", 15), nodes=8000)[-1]
    assert (last.played.value, last.best.value, last.proven) == (-1, None, False)
    assert last.is_mistake and last.board.name(last.better) == "l8"


def test_every_move_is_reviewed_whatever_the_limit():
    stop = threading.Event()
    stop.set()
    for limits in {"nodes": 1}, {"time": 1e-9}, {"stop": stop}:
        assert [each.move for each in review(BLUNDER, **limits)] == list(BLUNDER.moves)


def test_the_variants_and_a_game_without_moves():
    first, second = review(TerniLapilli.from_moves("b1 b2"))
    assert first.is_mistake and first.proven and first.board.name(first.better) == "b2"
    assert second.proven and not second.is_mistake
    assert len(review(Pente.from_moves("j10 k10 a1 l10 m10"), nodes=2000)) == 5
    assert review(Board()) == []
    with pytest.raises(TypeError, match="takes a board"):
        review("b2 b1")


@pytest.mark.parametrize("nodes", [10_000, 30_000])
def test_the_move_before_a_position_that_is_proven_lost_is_proven_to_win(nodes):
    reviews = review(BLUNDER, nodes=nodes)
    lost = [each.ply for each in reviews if each.proven and each.best.score < 0]
    assert lost and all(reviews[ply - 2].played.value == 1 for ply in lost)


def test_the_best_move_of_a_lost_position_is_not_merely_the_first_that_was_refuted():
    moves = (
        "h8 i7 g8 g7 h7 h6 h9 f8 i5 e9 d10 h10 j8 i8 j5 i6 j6 j7 h5 g5 k7 f4 e3 l8 k5 l5 k6 k8 l6 "
        "m5 h3 i10 i9 m10 l9 l7 g3 h4 f3 i3 d3"
    )
    reviews = review(Board.from_moves(moves, 15, rule="renju"), nodes=82_000)
    lost = [each for each in reviews if each.proven and each.best.score < 0]
    assert lost and all(each.best.score >= each.played.score for each in lost)


def test_the_proof_of_a_move_settles_the_position_after_it():
    game = Pente.from_moves(
        "j10 i11 k12 i10 i12 i9 j12 l12 k11 j13 g12 h12 g13 h12 i13 h14 g14 h13 h15 i8 i7 g11 f10 "
        "h12 g15 g11 g16"
    )
    reviews = review(game, nodes=54_000)
    missed_win = reviews[18]
    assert missed_win.best.value == 1 and game.name(missed_win.better) in ("g11", "g15")
    assert missed_win.best.score == 29_997
    for before, after in itertools.pairwise(reviews):
        assert before.played.value != -1 or after.best.value == 1
        assert before.played.value != 1 or (after.proven and not after.is_mistake)
