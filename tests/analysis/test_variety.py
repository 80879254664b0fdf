import pytest

from tictactoe import Board, Engine, solve_moves, suites
from tictactoe.analysis import varied_move
from tictactoe.variants import Pente, TerniLapilli


def choices(board, seeds=12, **options):
    return {varied_move(board, seed=seed, **options) for seed in range(seeds)}


def test_on_3x3_it_never_gives_anything_away():
    for board in list(suites.positions(Board(), symmetric=True))[::5]:
        if not board.is_over:
            values = {move: each.value for move, each in solve_moves(board).items()}
            assert {values[move] for move in choices(board, 3)} == {max(values.values())}


@pytest.mark.parametrize(
    "board", [Board(), Board(15), Board(15, rule="renju"), Board(20)], ids=repr
)
def test_the_first_move_varies_by_seed_and_a_seed_repeats(board):
    assert len(choices(board, nodes=3000)) > 3
    assert varied_move(board, seed=1) == varied_move(board, seed=1)


def test_a_longer_search_finds_each_choice_sound():
    board = Board.from_moves("c3 d4 f3", 15)  # It is about even, where scores are steady.
    scores = {each.move: each.score for each in Engine(seed=1).analyse(board, 20, nodes=150_000)}
    assert all(scores[move] > max(scores.values()) - 200 for move in choices(board, 6))


def test_a_forced_move_does_not_vary():
    board = Board.from_moves("h8 g8 i8 a1 j8 a3 k8", 15)
    assert choices(board, 4, margin=5000) == {board.cell("l8")}


def test_the_variants():
    assert choices(TerniLapilli()) == {4}
    assert len(choices(Pente.from_moves("j10"), nodes=2000)) > 1


@pytest.mark.parametrize("options", [{"margin": -1}, {"seed": "x"}, {"nodes": -1}])
def test_bad_arguments_are_refused(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        varied_move(Board(), **options)
