"""Work spread over an executor gives what serial work gives."""

import multiprocessing
import os
import random
import threading
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor

import pytest
import stored_rows
from distributed import Client, LocalCluster

from tictactoe import Board, LimitReached, proofs, solve_moves, suites
from tictactoe._jobs.pool import WorkerPool
from tictactoe._jobs.run import Run
from tictactoe.arena import Bot, match
from tictactoe.proofs import _prove


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module", params=["threads", "processes", "jobs", "dask", "client"])
def executor(request):
    if request.param == "dask":
        yield request.getfixturevalue("client").get_executor()
    elif request.param == "client":
        yield request.getfixturevalue("client")
    elif request.param == "jobs":
        with WorkerPool(2) as pool:
            yield pool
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


def results(executor, function, calls):
    return [result for _, result, _ in Run(function, enumerate(calls), executor=executor)]


def test_a_tasks_own_error_is_raised_at_once():
    with Flaky(1) as flaky, pytest.raises(ValueError, match="invalid literal"):
        results(flaky, int, [("x",)])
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


OPEN_LOSS = Board.from_moves("e5 a1 f5 a9 e6", 9)


@pytest.mark.parametrize(("board", "value"), [(Board(5, k=4), 0), (OPEN_LOSS, -1)])
def test_a_long_proof_keeps_to_its_nodes_and_goes_on(board, value, executor, tmp_path):
    with pytest.raises(LimitReached) as limit:
        proofs.prove(board, tmp_path / "p", executor=executor, nodes=600)
    assert 500 < limit.value.nodes <= 600
    solution = proofs.prove(board, tmp_path / "p", executor=executor, nodes=50_000)
    assert solution.value == proofs.check(tmp_path / "p").value == value


@pytest.mark.parametrize("kind", ["dask", "jobs", "processes"])
def test_a_worker_killed_in_a_long_proof(kind, client, tmp_path, monkeypatch):
    monkeypatch.setattr(_prove, "SEARCH_NODES", 500)
    path, others, kills = tmp_path / "p", set(multiprocessing.active_children()), []
    add = _prove.Journal.add

    def add_and_kill(journal, *report):
        if journal.count == 2 and not kills:  # With luck, two workers need only five reports.
            new = [child.pid for child in set(multiprocessing.active_children()) - others]
            kills.append(min(client.run(os.getpid).values() if kind == "dask" else new))
            os.kill(kills[0], 9)
        return add(journal, *report)

    monkeypatch.setattr(_prove.Journal, "add", add_and_kill)
    if kind == "dask":
        client.wait_for_workers(2)
        proofs.prove(OPEN_LOSS, path, executor=client)
    elif kind == "jobs":
        with WorkerPool(2) as pool:
            proofs.prove(OPEN_LOSS, path, executor=pool)
    else:
        spawning = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, spawning) as pool, pytest.raises(BrokenExecutor):
            proofs.prove(OPEN_LOSS, path, executor=pool)
        assert len(stored_rows.rows(tmp_path / "p.journal")) > 2
        proofs.prove(OPEN_LOSS, path)
    assert kills and proofs.check(path).value == -1


def test_dask_does_not_merge_equal_tasks(client):
    (case,) = suites.generate(Board(5, 5, 4), 1, seed=1)
    report = suites.grade(
        lambda board: random.choice(board.legal_moves()),
        [case] * 30,
        executor=client.get_executor(),
    )
    assert len({answer.move for answer in report.answers}) > 1


def test_dask_runs_a_lost_task_again(client, tmp_path):
    dask, remembered = client.get_executor(), []

    def lose_once(function, *arguments):
        if not (tmp_path / "lost").exists():
            (tmp_path / "lost").touch()
            raise OSError("lost")
        return function(*arguments)

    class Lossy(Executor):
        def submit(self, *call):
            future = dask.submit(lose_once, *call)
            remembered.extend(dask._futures)  # Dask forgets an error only with its last future.
            return future

    assert results(Lossy(), abs, [(-2,)]) == [2]


def test_a_dask_client_that_is_closed_ends_the_work(client):
    other = Client(client.scheduler.address, set_as_default=False)
    with pytest.raises(BrokenExecutor) as raised:
        games(other, lambda _: other.close())
    assert raised.value.partial.scores


def test_a_pool_that_is_shut_down_ends_the_work():
    cases, asked = generate(None), []

    def player(board):
        asked.append(board)
        if len(asked) == 3:
            pool.shutdown(wait=False, cancel_futures=True)
        return board.legal_moves()[0]

    with ThreadPoolExecutor(1) as pool, pytest.raises(BrokenExecutor, match="no more") as raised:
        suites.grade(player, cases, executor=pool)
    assert raised.value.partial.total in (2, 3)


def dies_as_o(board):
    if len(board.moves) == 1:
        os._exit(1)
    return board.legal_moves()[0]


def test_a_broken_pool_hands_back_what_is_done():
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        pytest.raises(BrokenExecutor, match="a worker died") as raised,
    ):
        match(dies_as_o, Bot(nodes=100), board=Board(), games=4, seed=1, executor=pool)
    assert len(raised.value.partial.records) == 1


def test_our_pool_outlives_a_task_that_kills_every_worker():
    with WorkerPool(1) as pool:
        with pytest.raises(BrokenExecutor, match=r"3 workers died.*status 7"):
            results(pool, os._exit, [(7,)])
        assert results(pool, abs, [(-2,)]) == [2]


def test_an_empty_board_needs_no_more_nodes_on_an_executor():
    with ThreadPoolExecutor(1) as pool:
        assert len(solve_moves(Board(5, 5, 4), nodes=5000, executor=pool)) == 25
