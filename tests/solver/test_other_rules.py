"""The solver under the exact rule and under renju, against minimax on plain models of both.

`tests/long/verify.py rules` makes the chief of these checks on many more positions.
"""

import random
from collections import Counter

import pytest
from far_replies import check_spared_replies, run, sample, threat_search
from reference import best, model_of, sign, windows_through
from sampling import after, crowded, melee

import tictactoe as ttt
from tictactoe import Board, O, Solver, X, proofs
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.exact.line_game import LineGame
from tictactoe._kernel.exact.narrow import ExactSearch
from tictactoe._kernel.fullwidth.search import CUTS, FullWidthSearch

RULES = ["exact", "renju"]


@pytest.fixture(scope="module", params=RULES)
def solved(request):
    """Positions, each with the scores of its moves."""
    rng = random.Random(1)
    boards = [crowded(request.param, rng.randint(2, 6), rng) for _ in range(500)]
    return [(board, model_of(board).scores()) for board in boards]


def test_values_distances_and_moves_agree_with_minimax(solved):
    solver = Solver(memory_mb=1)
    for board, scores in solved:
        score = best(scores)
        quick, measured = solver.solve(board), solver.solve(board, distance=True)
        assert quick.value == measured.value == sign(score) == sign(scores[quick.move]), board
        assert scores[measured.move] == score and (measured.plies == abs(score) or not score), board
        values = {move: each.value for move, each in solver.solve_moves(board).items()}
        assert values == {move: sign(each) for move, each in scores.items()}, board


def test_the_sample_has_positions_that_freestyle_would_get_wrong(solved):
    differing = 0
    for board, scores in solved:
        try:
            plain = Board.from_array(board.to_numpy(), board.k, board.turn)
        except ttt.InvalidBoardError:  # It has a long run.
            continue
        differing += not plain.is_over and ttt.solve(plain).value != sign(best(scores))
    assert differing >= 5


def test_every_cut_of_the_full_width_search_agrees_with_minimax(solved):
    fired = Counter()
    for board, scores in solved:
        score = best(scores)
        for by_mover in True, False:
            moves_needed = (abs(score) + 1) // 2 if sign(score) == (1 if by_mover else -1) else 99
            for deadline in 1, 2, 3, None:
                search = FullWidthSearch(board._snapshot(), by_mover, TableMemory(1), deadline)
                wins = run(search) is Outcome.PROVEN
                assert wins == (moves_needed <= (deadline or 98)), (board, by_mover, deadline)
                fired.update(cut for cut, count in search.fired.items() if count)
    assert all(fired[cut] >= 20 for cut in CUTS), fired


def test_a_hold_in_the_relaxed_game_is_a_true_one(solved):
    holds = 0
    for board, scores in solved:
        for attacker in [X] if board.rule == "renju" else [X, O]:
            by_mover = board.turn is attacker
            game = LineGame(board._snapshot(), by_mover, relaxed=True)
            search = ExactSearch(game, TableMemory(1))
            if run(search) is Outcome.DISPROVEN:
                holds += 1
                if by_mover:
                    assert best(scores) <= 0, board
                else:  # With no move named, any will do.
                    moves = scores if search.move is None else [search.move]
                    assert all(scores[move] >= 0 for move in moves), board
    assert holds > 100


def test_a_cell_is_inert_only_if_neither_side_has_room_through_it(solved):
    """Values hardly show a fault here, since it takes a zugzwang for two passes to differ."""
    spoilers = 0
    for board, _ in solved[:250]:
        model, live = model_of(board), 0
        for cell in (cell for cell, stone in enumerate(model.grid) if not stone):
            through = windows_through(board.rows, board.cols, board.k)[cell]
            has_room = any(len({model.grid[c] for c in window} - {0}) < 2 for window in through)
            can_win = any(model.live_windows(cell, p, g) for p in (1, -1) for g in range(board.k))
            live, spoilers = live + has_room, spoilers + (has_room and not can_win)
        assert FullWidthSearch(board._snapshot(), True, TableMemory(1)).width == live, board
    assert spoilers > 5


def test_the_relaxed_defender_keeps_only_windows_that_cannot_get_too_long():
    """Nor do values often show this, so the lines are counted."""
    # X has c1 to e1 and i1 to k1. O has a1 to c1, which a stone on d1 would make too long.
    for grid, lines in ("O...XOXOX../", 2), ("O..XXOXOX../", 3):
        board = Board.from_string(f"{grid} k=3 rule=exact turn=X")
        assert LineGame(board._snapshot(), True, relaxed=True).lines == lines


def test_x_has_no_relaxed_game_as_the_defender_under_renju():
    with pytest.raises(ValueError, match="forbidden moves"):
        LineGame(Board(7, rule="renju")._snapshot(), False, relaxed=True)


def test_the_threat_search_claims_only_true_wins(solved):
    proven = 0
    for board, scores in solved:
        for by_mover in True, False:
            search = threat_search(board, by_mover)
            if run(search) is Outcome.PROVEN:
                proven += 1
                assert scores[search.move] > 0 if by_mover else best(scores) < 0, board
    assert proven > 20


@pytest.mark.parametrize("rule", RULES)
def test_wins_on_open_boards_beat_every_reply(rule):
    rng, solver, proven = random.Random(2), Solver(memory_mb=16), 0
    for _ in range(40):
        board = melee(rule, rng, side=9, stones=14)
        search = threat_search(board, True)
        if run(search, 300) is Outcome.PROVEN:
            proven += 1
            child = after(board, search.move)
            for reply in child.legal_moves():
                assert solver.solve(after(child, reply), nodes=10**6).value == 1, board
    assert proven >= 10


@pytest.mark.parametrize("rule", RULES)
def test_the_replies_that_a_lemma_spares_do_lose(rule):
    rng, fired = random.Random(2), 0
    for _ in range(1500):
        board = sample(rule, rng)
        spared, unbeaten = check_spared_replies(board)
        assert not unbeaten, board
        fired += spared > 0
    assert fired > 80


def test_o_wins_by_a_four_whose_block_is_forbidden():
    # O's diagonal runs through i8, which would give X a double three.
    board = Board.from_moves("g8 j9 h8 k10 i7 l11 i6 a1 m12", 15, rule="renju")
    solution = ttt.solve(board, distance=True)
    assert (solution.winner, solution.plies, board.name(solution.move)) == (O, 3, "h7")
    board.push("h7")
    assert board.winning_moves(O) == board.forbidden_moves() == [board.cell("i8")]
    assert board.is_legal(ttt.solve(board).move)


def test_a_stalemate_saves_x_from_a_four():
    # O's a4 makes a four, whose block at e4 would be an overline.
    grid = "XXOOX/OOXXX/XXOOX/.OOO./OXXOX/XOOXX rule=renju turn=O"
    assert ttt.solve(Board.from_string(grid)).value == 0
    with_a_move_left = Board.from_string("." + grid[1:])
    assert ttt.solve_moves(with_a_move_left)[with_a_move_left.cell("a4")].value == 1


@pytest.mark.parametrize(
    ("shape", "rule", "value"),
    [
        ((3, 3, 2), "exact", 1),
        ((4, 4, 3), "exact", 1),
        ((5, 5, 4), "exact", 0),
        ((6, 6, 5), "exact", 0),
        ((20, 20, 9), "exact", 0),
        ((5, 5, 5), "renju", 0),
    ],
)
def test_empty_boards(shape, rule, value):
    assert ttt.solve(Board(*shape, rule=rule), nodes=5 * 10**7).value == value


def test_a_wide_board_is_searched_one_horizon_at_a_time():
    board = Board(20, k=19, rule="exact")
    assert run(FullWidthSearch(board._snapshot(), True, TableMemory(1))) is Outcome.DISPROVEN


@pytest.mark.parametrize("rule", RULES)
def test_two_threads_and_short_slices_give_the_same_values(rule):
    rng, solver = random.Random(3), Solver(threads=2, memory_mb=8)
    for _ in range(25):
        board = crowded(rule, 16, rng, (7, 7, 5))
        search = FullWidthSearch(board._snapshot(), True, TableMemory(1 << 22))
        while (outcome := run(search, 50)) is Outcome.PAUSED:
            pass
        assert (solver.solve(board).value == 1) == (outcome is Outcome.PROVEN), board


@pytest.mark.parametrize("rule", RULES)
def test_prove_refuses_the_rule_by_name(rule, tmp_path):
    with pytest.raises(TypeError, match=f'rule="{rule}": certificates are for freestyle'):
        proofs.prove(Board(5, rule=rule), tmp_path / "5.proof")
    assert not list(tmp_path.iterdir())
