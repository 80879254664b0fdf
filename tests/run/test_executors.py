"""Work spread over an executor gives what serial work gives."""

import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

from tictactoe import Board, LimitReached, solve_moves, suites
from tictactoe._run.executors import in_order
from tictactoe.arena import Bot, match


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        yield request.getfixturevalue("client").get_executor()
    elif request.param == "threads":
        with ThreadPoolExecutor(3) as pool:
            yield pool
    else:
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            yield pool


def games(executor, progress=None):
    bots = Bot(nodes=2000), Bot(level=6, nodes=2000)
    result = match(*bots, board=Board(9), games=12, seed=1, executor=executor, progress=progress)
    return result.scores, [record.board.moves for record in result.records]


def generate(executor, progress=None):
    return suites.generate(Board(5, 5, 4), 30, seed=1, executor=executor, progress=progress)


def grade(executor, progress=None):
    report = suites.grade(
        Bot(level=2, nodes=500, seed=1), generate(None), executor=executor, progress=progress
    )
    return [answer.move for answer in report.answers]


def solve(executor):
    results = solve_moves(Board.from_moves("a1 b2", 4, k=3), distance=True, executor=executor)
    return [(move, each.move, each.value, each.plies) for move, each in results.items()]


@pytest.mark.parametrize("work", [games, generate, grade, solve])
def test_results_equal_the_serial_ones(work, executor):
    assert work(executor) == work(None)


class Flaky(ThreadPoolExecutor):
    """Loses the results of its second and third tasks."""

    submitted = 0

    def submit(self, *arguments):
        self.submitted += 1
        return super().submit(*((divmod, 1, 0) if self.submitted in (2, 3) else arguments))


def test_a_lost_result_is_asked_for_again():
    with Flaky(2) as flaky:
        assert solve(flaky) == solve(None)


def test_a_tasks_own_error_is_raised_at_once():
    with Flaky(1) as flaky, pytest.raises(ValueError, match="invalid literal"):
        list(in_order(flaky, int, [("x",)]))
    assert flaky.submitted == 1


def test_limits_cover_remote_work(executor):
    board, stop = Board.from_moves("h8 g8 i8 h7 j8 h9 k8", 15), threading.Event()
    with pytest.raises(LimitReached) as limit:
        solve_moves(board, nodes=8000, executor=executor)
    assert limit.value.nodes <= 8000 and limit.value.partial[board.cell("o15")].value == -1
    stop.set()
    with pytest.raises(LimitReached):
        solve_moves(board, stop=stop, executor=executor)


@pytest.mark.parametrize("work", [games, generate, grade])
def test_a_dask_worker_killed_half_way(work, client):
    client.wait_for_workers(2)
    victim, steps = min(client.run(os.getpid).values()), []

    def kill_once(_):
        steps.append(None)
        if len(steps) == 3:
            os.kill(victim, 9)

    assert work(client.get_executor(), kill_once) == work(None)
    assert len(steps) > 3
