"""`Engine.analyse`: several moves from one search, and proven lines that reach the last stone."""

import itertools
import random
import threading

import pytest
from reference import model_of, sign
from sampling import crowded, melee, positions

import tictactoe as ttt
from tictactoe import Board, Engine
from tictactoe.variants import Pente, TerniLapilli

WIN = 30_000
OPENING = Board.from_moves("h8 h7 j9 g10", 15)


def end_of(board, line):
    board = board.copy()
    for move in line:
        board.push(move)
    return board


def check_shape(board, results, count):
    legal = board.legal_moves()
    assert len({each.move for each in results}) == len(results) == min(count or 400, len(legal))
    assert [each.score for each in results] == sorted((e.score for e in results), reverse=True)
    for each in results:
        end = end_of(board, each.line)
        assert each.line[0] == each.move
        if each.value:
            assert end.winner is (board.turn if each.value == 1 else board.turn.opponent)
            assert each.score == each.value * (WIN - len(each.line))


def small_positions():
    rng = random.Random(1)
    yield from itertools.islice(positions(1, 2, 7), 60)
    yield from (crowded(rule, rng.randint(2, 6), rng) for rule in ["exact", "renju"] * 20)


def test_every_value_and_length_agrees_with_minimax():
    for board in small_positions():
        scores, results = model_of(board).scores(), Engine().analyse(board, None, nodes=10**6)
        check_shape(board, results, None)
        found = {each.move: each.value * len(each.line) for each in results}
        assert found == scores, board
        for each in results:
            assert each.value or (end_of(board, each.line).is_over and each.score == 0), board


def test_the_best_few_are_the_first_of_them_all():
    for board in itertools.islice(small_positions(), 30):
        every = [each.score for each in Engine().analyse(board, None, nodes=10**6)]
        assert [each.score for each in Engine().analyse(board, 2, nodes=10**6)] == every[:2]


@pytest.mark.parametrize("count", [1, 3, None])
@pytest.mark.parametrize("nodes", [1, 300, 20_000])
def test_any_limit_gives_as_many_moves_as_were_asked_for(count, nodes):
    for board in OPENING, Board(5, k=4), Pente.from_moves("j10 k10"), Pente(), TerniLapilli():
        results = Engine().analyse(board, count, nodes=nodes)
        check_shape(board, results, count)
        assert len({each.nodes for each in results}) == 1 and results[0].nodes <= nodes


def test_all_scores_are_of_one_depth_and_mirror_images_score_alike():
    board = Board.from_moves("h8 h7", 15)
    results = Engine().analyse(board, None, depth=1)
    assert {each.depth for each in results} == {1}
    scores = {board.coords(each.move): each.score for each in results}
    assert all(score == scores[row, 14 - col] for (row, col), score in scores.items())
    assert len(set(scores.values())) > 20
    best = Engine().analyse(board, 5, depth=1)
    assert [each.score for each in best] == [each.score for each in results[:5]]


@pytest.mark.parametrize("rule", ["freestyle", "exact", "renju"])
def test_proven_lines_on_open_boards_reach_the_five(rule):
    rng, lengths = random.Random(2), []
    for _ in range(15):
        board = melee(rule, rng, side=11, stones=12)
        results = Engine().analyse(board, 2, nodes=15_000)
        check_shape(board, results, 2)
        for each in filter(lambda each: each.value, results):
            assert ttt.solve(end_of(board, [each.move]), nodes=10**7).value == -each.value, board
            lengths.append(len(each.line))
    assert len(lengths) >= 10 and max(lengths) >= 7


def test_a_move_that_ignores_a_four_loses_at_once():
    board = Board.from_moves("h8 g8 i8 a1 j8 a3 k8", 15)
    block, *others = Engine().analyse(board, None, nodes=20_000)
    assert board.name(block.move) == "l8"
    assert {(each.value, each.line[1:]) for each in others} == {(-1, (block.move,))}


def test_pente_has_proven_wins_and_losses():
    board = Pente.from_moves("j10 a1 k10 a3 l10 a5")
    results = Engine().analyse(board, 2, nodes=50_000)
    check_shape(board, results, 2)
    assert {board.name(each.move): each.value for each in results} == {"i10": 1, "m10": 1}
    board.push("i10")
    assert Engine().analyse(board, 1, nodes=50_000)[0].value == -1


def test_in_pente_a_capture_holds_out_against_an_open_four():
    board = Pente.from_moves("j10 j9 k10 a1 j11 a3 l10 a5 m10")
    best = Engine().analyse(board, 1, nodes=20_000)[0]
    assert board.name(best.move) == "j12" and len(best.line) > 2


def test_terni_lapilli_is_solved():
    board = TerniLapilli.from_moves("a1 b1")
    results, solved = Engine().analyse(board, None), ttt.solve_moves(board, distance=True)
    check_shape(board, results, None)
    for each in results:
        assert each.value == solved[each.move].value == sign(each.score)
        assert not each.value or len(each.line) == solved[each.move].plies


def test_it_repeats_and_ignores_the_level_and_the_book():
    engines = Engine(), Engine(level=1, seed=5), Engine(book=False)
    found = [[e[:6] for e in engine.analyse(Board(15), nodes=5000)] for engine in engines]
    assert found[0] == found[1] == found[2]
    assert Engine().analyse(Board(15), time=0.01)[0].value is None


def test_threads_a_stop_and_progress():
    stop = threading.Event()
    results = Engine(threads=2).analyse(OPENING, 4, stop=stop, progress=lambda _: stop.set())
    check_shape(OPENING, results, 4)
    assert stop.is_set()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"count": 0}, ValueError, "count"),
        ({"count": 1.5}, TypeError, "count"),
        ({"depth": 0}, ValueError, "depth"),
        ({"board": "h8"}, TypeError, "takes a board"),
        ({"board": Board.from_string("XXX/OO./...")}, ttt.IllegalMoveError, "over"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        Engine().analyse(**{"board": OPENING, **arguments})
