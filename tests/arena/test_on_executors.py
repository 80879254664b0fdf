"""Openings, tournaments, sequential tests and teacher data do not depend on who does the work."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from tictactoe import Board, arena, suites

BOTS = {str(level): arena.Bot(level=level, memory_mb=1) for level in (1, 3, 5)}


@pytest.fixture(scope="module", params=["threads", "processes"])
def executor(request):
    spawn = multiprocessing.get_context("spawn")
    pool = ThreadPoolExecutor(3) if request.param == "threads" else ProcessPoolExecutor(2, spawn)
    with pool:
        yield pool


def moves(result):
    return [record.board.moves for record in result.records]


def openings(executor):
    options = {"seed": 1, "nodes": 500, "executor": executor}
    return [each.moves for side in (3, 9) for each in arena.openings(Board(side), 9, **options)]


def tournament(executor):
    return moves(arena.tournament(BOTS, board=Board(7, k=4), games=3, seed=1, executor=executor))


def sequential_test(executor):
    options = {"games": 100, "seed": 1, "sprt": arena.SPRT(0, 150), "executor": executor}
    return moves(arena.match(BOTS["5"], BOTS["1"], board=Board(7, k=4), **options))


def swap2(executor):
    a, b = (arena.Bot(level=level, nodes=300, memory_mb=1) for level in (3, 5))
    options = {"games": 4, "seed": 1, "swap2": True, "executor": executor}
    result = arena.match(a, b, board=Board(7, rule="renju"), **options)
    return moves(result), result.colours, result.scores


def teacher(executor):
    arrays = suites.teacher_arrays(Board(9), 80, seed=1, nodes=200, executor=executor)
    return [column.tolist() for column in vars(arrays).values()]


@pytest.mark.parametrize("work", [openings, tournament, sequential_test, swap2, teacher])
def test_results_equal_the_serial_ones(work, executor):
    assert work(executor) == work(None)
