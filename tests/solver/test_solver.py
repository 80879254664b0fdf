import itertools
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from reference import Plain, best, sign
from sampling import LARGE_SHAPES, after, positions, skirmish

from tictactoe import Board, LimitReached, O, Solver, X, best_move, solve, solve_moves, suites


def scores_of(results):
    return {move: each.value * each.plies for move, each in results.items()}


def assert_solved(solver, board, scores):
    top = best(scores)
    exact, quick = solver.solve(board, distance=True), solver.solve(board)
    assert (exact.value, exact.plies) == (sign(top), abs(top) or len(scores)), board
    assert scores[exact.move] == top, board
    assert (quick.value, quick.plies, sign(scores[quick.move])) == (sign(top), None, sign(top)), (
        board
    )
    assert quick.winner == (board.turn * sign(top) or None)
    assert scores_of(solver.solve_moves(board, distance=True)) == scores, board


@pytest.fixture(scope="module")
def solved():
    boards = [
        *itertools.islice(positions(1, 3, 8), 250),
        *itertools.islice(positions(2, 4, 8, LARGE_SHAPES), 30),
    ]
    return [(board, Plain.of(board).scores()) for board in boards]


def test_every_position_of_3x3():
    known, solver = {}, Solver()
    for board in suites.positions(Board()):
        if not board.is_over:
            assert_solved(solver, board, Plain.of(board).scores(known))


def test_fresh_solvers_agree_with_minimax(solved):
    for board, scores in solved:
        assert_solved(Solver(), board, scores)


@pytest.mark.parametrize("options", [{}, {"memory_mb": 1}, {"threads": 3}])
def test_one_solver_for_any_boards_in_any_order(solved, options):
    solver = Solver(**options)
    for board, scores in random.Random(1).sample(solved * 2, 2 * len(solved)):
        assert_solved(solver, board, scores)


@pytest.mark.parametrize("shape", [(4, 4, 3), (4, 4, 4)])
def test_a_sample_of_4x4_agrees_with_the_full_table(shape):
    table, solver = suites.training_arrays(Board(*shape), symmetric=True), Solver()
    assert len(table) == {3: 756_387, 4: 1_217_977}[shape[2]]
    for row in random.Random(1).sample(range(len(table)), 5000):
        solution = solver.solve(Board.from_array(table.grids[row], shape[2]), distance=True)
        assert (solution.value, solution.plies) == (table.value[row], table.plies[row])
        assert solution.move is None or table.best_moves[row, solution.move]


def test_three_in_a_row_on_every_board():
    for rows, cols in itertools.product(range(1, 21), range(3, 21)):
        solution = solve(Board(rows, cols, 3), distance=True)
        if min(rows, cols) < 3 or rows == cols == 3:
            assert (solution.value, solution.plies) == (0, rows * cols)
        else:
            assert (solution.value, solution.plies) == (1, 7 if min(rows, cols) == 3 else 5)


def test_four_in_a_row_wins_from_5x6_up():
    for rows, cols in itertools.product(range(5, 21), range(6, 21)):
        assert solve(Board(rows, cols, 4)).winner is X


@pytest.mark.parametrize(
    "shape",
    [
        (4, 4, 4),
        (4, 5, 4),
        (4, 7, 4),
        (5, 5, 4),
        (5, 5, 5),
        (6, 6, 5),
        (5, 9, 5),
        (7, 7, 5),
        (8, 8, 6),
    ],
)
def test_published_draws(shape):
    assert solve(Board(*shape)).value == 0


def test_an_empty_board_may_still_have_losing_moves():
    assert scores_of(solve_moves(Board(3, 4), distance=True)) == Plain(3, 4, 3).scores()
    assert {each.value for each in solve_moves(Board(4, turn=O)).values()} == {0}
    assert scores_of(solve_moves(Board(1), distance=True)) == {0: 1}


def test_finished_games():
    won, drawn = Board.from_string("XXX/OO./..."), Board.from_string("XOX/XOO/OXX")
    solution = solve(won, distance=True)
    assert (solution.value, solution.winner, solution.move, solution.plies) == (-1, X, None, 0)
    assert (solve(drawn).value, solve(drawn).move, solve_moves(won)) == (0, None, {})


def test_a_full_table_only_slows_a_proof():
    board = Board(4, 8, 4)
    small, large = Solver(memory_mb=1).solve(board), solve(board)
    assert small.value == large.value == 0
    assert small.nodes > large.nodes > 200_000


@pytest.mark.parametrize("threads", [2, 8])
def test_threads_sharing_a_small_table_agree(threads):
    solver = Solver(threads=threads, memory_mb=1)
    for board in itertools.islice(positions(4, 20, 26), 60):
        solution = solver.solve(board)
        assert solution.value == solve(board).value == -solve(after(board, solution.move)).value
    assert solver.solve(Board(7)).value == 0


def test_eight_calls_at_once(solved):
    boards = [board for board, _ in solved] + [Board(5, 5, 4), Board(20, 20, 4)] * 4

    def answer(board):
        move = best_move(board, time=None, nodes=2000, seed=1)
        return solve(board).value, solve(board).nodes, move

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answer, boards)) == list(map(answer, boards))


def test_claimed_wins_hold_against_every_first_defence_on_the_plain_model():
    rng, wins = random.Random(5), 0
    while wins < 4:
        board, solver = skirmish(rng, 9), Solver()
        try:
            solution = solver.solve(board, nodes=3000)
        except LimitReached:
            continue
        wins += solution.value == 1
        board.push(solution.move)
        for defence in board.legal_moves() if solution.value == 1 else ():
            game = after(board, defence)
            model = Plain.of(game)
            while model.legal():
                blocks = model.wins(model.turn) or model.wins(-model.turn) or model.legal()
                move = rng.choice(blocks) if game.turn is board.turn else solver.solve(game).move
                game.push(move)
                model.push(move)
            assert model.winner == board.turn.opponent


def test_no_tree_of_jobs_is_loaded_with_too_little_time_left_for_that(monkeypatch):
    from tictactoe._search import guided, schedule

    def refuse(*_):
        raise AssertionError("a tree was started")

    monkeypatch.setattr(guided, "GuidedProver", refuse)
    monkeypatch.setattr(schedule, "LOADING_SECONDS", 1000)
    with pytest.raises(LimitReached):
        solve(Board(15), time=999, nodes=40_000)
    with pytest.raises(AssertionError, match="a tree"):
        solve(Board(15), nodes=40_000)
