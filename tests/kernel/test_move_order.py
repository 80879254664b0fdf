"""The network orders the moves and changes no value; and sets of two words."""

import itertools
import math
import random
import statistics

import pytest
from proving import assert_proven
from sampling import positions
from tictactoe._probe import Pruning

from tictactoe import Board, proofs
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.exact import medium, narrow, wide
from tictactoe._kernel.exact.line_game import LineGame
from tictactoe._kernel.exact.move_order import FORMAT, MoveOrder
from tictactoe._search import weights
from tictactoe._search.move_order import FILE, move_order
from tictactoe._search.random_moves import random_nearby_move

ALL = sum(Pruning)


def ask(board, by_mover, module=narrow, order=None, rules=ALL, nodes=None):
    game, limits = LineGame(board._snapshot(), by_mover), Limits(nodes=nodes)
    return module.ExactSearch(game, TableMemory(1 << 22), rules, order=order).run(
        limits
    ), limits.nodes


def scattered(shape, stones, seed):
    board, rng = Board(*shape), random.Random(seed)
    while len(board.moves) < stones and not board.winning_moves():
        board.push(random_nearby_move(board, rng))
    return board


def test_no_network_changes_a_value():
    noise = MoveOrder(FORMAT.pack(random.Random(1).randbytes(2 * FORMAT.integers)))
    changed = 0
    for board in itertools.islice(positions(3, 12, 18), 250):
        for by_mover in (True, False):
            outcome, nodes = ask(board, by_mover)
            for order in (move_order(), noise):
                found, own_nodes = ask(board, by_mover, order=order)
                assert found is outcome, board
                changed += own_nodes != nodes
    assert changed > 20


@pytest.mark.parametrize("shape", [(4, 7, 4), (7, 8, 5), (9, 10, 6)])
def test_the_network_saves_nodes_on_shapes_that_it_never_saw(shape):
    outcome, rated = ask(Board(*shape), True, medium, move_order())
    assert outcome is Outcome.DISPROVEN
    assert ask(Board(*shape), True, medium, nodes=int(1.25 * rated))[0] is Outcome.PAUSED


def test_the_network_guesses_costs_better_than_any_constant():
    logs = []
    for seed in range(60):
        board = scattered((8, 8, 5), 8 + seed % 12, seed)
        game, limits = LineGame(board._snapshot(), True), Limits(nodes=20_000)
        search = narrow.ExactSearch(game, TableMemory(1 << 22), order=move_order())
        if search.run(limits) is not Outcome.PAUSED and search.expected_nodes:
            logs.append((math.log(search.expected_nodes), math.log(limits.nodes)))
    errors = [guess - real for guess, real in logs]
    assert len(logs) > 20
    assert math.hypot(*errors) / len(logs) ** 0.5 < 0.7 * statistics.pstdev(r for _, r in logs)


def test_every_instruction_set_gives_the_same_search():
    data = weights.read(FILE)
    found = {ask(Board(7), True, order=MoveOrder(data, widest)) for widest in range(3)}
    assert len(found) == 1


def test_sets_of_one_two_and_seven_words_agree():
    for seed in range(40):
        board = scattered((7, 7, 5), 12, seed)
        outcomes = {ask(board, True, module, move_order())[0] for module in (narrow, medium, wide)}
        assert len(outcomes) == 1, board


def test_zones_from_the_table_are_sound_on_more_than_64_live_cells():
    compared = 0
    for seed in range(60):
        board = scattered(
            random.Random(seed).choice([(9, 10, 6), (10, 11, 7), (9, 9, 5)]), 12, seed
        )
        if LineGame(board._snapshot(), True).width > narrow.MAX_WIDTH:
            with_table, without = (
                ask(board, True, medium, rules=rules, nodes=4000)[0]
                for rules in (ALL, ALL - Pruning.TABLE)
            )
            if Outcome.PAUSED not in (with_table, without):
                assert with_table is without, board
                compared += 1
    assert compared > 15


def test_the_checker_accepts_a_rated_draw_on_two_words(tmp_path):
    board = Board(9, k=6)
    assert LineGame(board._snapshot(), True).width == 81
    assert_proven(board, tmp_path / "a.proof", proofs.prove(board, tmp_path / "a.proof"))
