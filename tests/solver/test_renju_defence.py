"""The search that shows that O cannot win under renju.

`tests/long/verify.py defence` checks many more of its claims.
"""

import random
from collections import Counter

import pytest
from far_replies import run
from reference import best, model_of, sign
from sampling import after, crowded
from zone_claims import check_claims, check_empty_board, claims_of, holds_by_minimax, sample

import tictactoe as ttt
from tictactoe import Board, O, Solver, X
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.fullwidth.defence import MAX_WIDTH, DefenceSearch
from tictactoe._kernel.fullwidth.search import FullWidthSearch


def defence(board):
    return DefenceSearch(board._snapshot(), TableMemory(1 << 20))


def o_wins(board):
    search = FullWidthSearch(board._snapshot(), board.turn is O, TableMemory(1 << 20))
    return run(search) is Outcome.PROVEN


def test_a_hold_agrees_with_minimax():
    rng, holds = random.Random(1), 0
    for _ in range(150):
        board = crowded("renju", rng.randint(3, 6), rng)
        search = defence(board)
        if run(search) is Outcome.DISPROVEN:
            holds += 1
            scores = model_of(board).scores()
            if board.turn is O:
                assert best(scores) <= 0 and search.move is None, board
            else:  # With no move named, any will do.
                moves = scores if search.move is None else [search.move]
                assert all(scores[move] >= 0 for move in moves), board
    assert holds > 75


def test_no_hold_is_claimed_where_o_wins_by_forbidden_cells():
    rng, holds, traps = random.Random(2), 0, 0
    for _ in range(1500):
        board = crowded("renju", rng.randint(8, 14), rng)
        search = defence(board)
        if run(search) is Outcome.DISPROVEN:
            holds += 1
            line = board if search.move is None else after(board, search.move)
            assert line.winner is not O and (line.is_over or not o_wins(line)), board
        elif o_wins(board):
            # Under the exact rule O has no more ways to win, but X may take any cell.
            traps += not o_wins(Board.from_array(board.to_numpy(), 5, board.turn, rule="exact"))
    assert holds > 1000 and traps > 10


def test_each_claim_has_a_safe_pairing_or_follows_from_earlier_ones():
    rng, kinds = random.Random(3), Counter()
    for _ in range(200):
        board = sample(rng)
        kinds += check_claims(board, claims_of(board), rng)
    assert len(kinds) == 4 and min(kinds.values()) > 50, kinds


@pytest.mark.parametrize("shape", [(6, 6), (6, 7)])
def test_the_whole_proof_of_an_empty_board_is_right(shape):
    assert check_empty_board(*shape, random.Random(1)) > 20


def test_small_claims_hold_against_every_line():
    rng, played, walled = random.Random(4), 0, 0
    for _ in range(300):
        board = sample(rng)
        for *claim, _ in claims_of(board):
            _, zone, walls = claim
            if 0 < len(zone) <= 6 and (walls or played < 100):
                assert holds_by_minimax(board, *claim), (board, claim)
                played, walled = played + 1, walled + bool(walls)
    assert played > 100 and walled > 10


@pytest.mark.parametrize("row", ["XXX*XX...", ".X.X*X.X.", "XX.*X.XX.", "XXX.*.XXX"])
def test_x_may_not_block_on_a_cell_that_one_track_forbids(row):
    """O has a four down the column of the star. Without its first stone, X is free to block."""

    def position(last_row):
        column = row.index("*")
        rows = [(("XXOO" * 3)[2 * (i % 2) :])[:9] for i in range(4)]
        rows = [each[:column] + "O" + each[column + 1 :] for each in rows]
        grid = "/".join([*rows, last_row.replace("*", ".")])
        return Board.from_string(f"{grid} turn=X rule=renju")

    assert run(defence(position(row))) is Outcome.INCONCLUSIVE
    assert ttt.solve(position(row)).winner is O
    assert run(defence(position(row.replace("X", "O", 1)))) is Outcome.DISPROVEN


EDGES_OF_THE_RULES = {
    "O wins by six": ("OXOXOO/OXOXXO/XOXXOX/OOO.OO/XOXXXO/.XOXOO turn=X", O),
    "a five overrides an overline": ("OXOXOX/OXOXXO/XOXXOO/OOO.OO/XOXXXO/.XOXOX turn=X", X),
    "X runs out of legal moves": ("XOOXXO/XOXXXO/XXOXXO/OOO..X/XXOXXO/OXOXXO turn=O", None),
    "X has a pair but may take neither cell": (
        ".OOXXO/XOXXXO/XXOXXO/OOO..X/XXOXXO/OXOXXO turn=O",
        O,
    ),
    "a false three leaves the block legal": (
        "OOXXOOXX/XXOOXXOO/.O.XOOXX/XXXOXXOO/.O.OOOXX/XX.XXXOO/OOXX.OXX/XX.OX.OO turn=X",
        None,
    ),
}


@pytest.mark.parametrize("case", EDGES_OF_THE_RULES)
def test_the_edges_of_the_rules_agree_with_minimax(case):
    """The draws here need more than moves out of danger, so the full-width search finds them."""
    position, winner = EDGES_OF_THE_RULES[case]
    board = Board.from_string(f"{position} k=5 rule=renju")
    solution = ttt.solve(board)
    assert solution.winner is winner
    assert solution.value == sign(best(model_of(board).scores()))
    assert run(defence(board)) is (Outcome.DISPROVEN if winner is X else Outcome.INCONCLUSIVE)


def test_searches_of_different_roots_may_share_a_table():
    """Their cells have different numbers, so an entry of one would mean nothing to another."""
    rng, table, outcomes = random.Random(5), TableMemory(1 << 22), Counter()
    for _ in range(300):
        board = crowded("renju", rng.randint(8, 14), rng, (9, 9, 5))
        outcome = run(DefenceSearch(board._snapshot(), table))
        assert outcome is not Outcome.DISPROVEN or not o_wins(board), board
        outcomes[outcome] += 1
    assert outcomes[Outcome.DISPROVEN] > 200 and outcomes[Outcome.INCONCLUSIVE] > 10, outcomes


@pytest.mark.parametrize("shape", [(6, 6), (7, 7), (4, 20)])
def test_empty_boards_are_drawn(shape):
    assert ttt.solve(Board(*shape, 5, rule="renju"), nodes=2 * 10**6).value == 0


def test_a_draw_from_the_middle_of_a_game_is_held_against_the_engine():
    top = "....XO.../....X..../..OXOXX../..XXOXO../OXXOXOOX."
    board = Board.from_string(f"{top}/OXXOOXO.O/...X..XO./O...O..OX/......... rule=renju")
    solver = Solver(memory_mb=8)
    while not board.is_over:
        solution = solver.solve(board, nodes=10**5)
        assert solution.winner is not O, board
        board.push(solution.move if board.turn is X else ttt.best_move(board, level=7, seed=1))
    assert board.winner is not O


def test_short_slices_a_tiny_table_and_two_threads_reach_the_draw():
    board = Board(6, rule="renju")
    search = defence(board)
    assert Outcome.DISPROVEN in (run(search, 50) for _ in range(200))
    assert run(DefenceSearch(board._snapshot(), TableMemory(1)), 10**6) is Outcome.DISPROVEN
    assert Solver(threads=2, memory_mb=8).solve(Board(6, 7, 5, rule="renju")).value == 0


def test_it_refuses_what_it_cannot_search():
    with pytest.raises(ValueError, match="only under renju"):
        defence(Board(7, rule="exact"))
    with pytest.raises(ValueError, match=f"takes {MAX_WIDTH} cells, not 144"):
        defence(Board(12, rule="renju"))
    with pytest.raises(ValueError, match="over"):
        defence(Board.from_moves("a1 a2 b1 b2 c1 c2 d1 d2 e1", 7, rule="renju"))
