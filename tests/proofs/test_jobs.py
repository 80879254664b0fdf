"""A proof that is put together from many small jobs is as sound as that of one search."""

import dataclasses
import itertools
import math
import pickle
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from proving import (
    NARROW_DRAW,
    OPEN_LOSS,
    OPEN_WIN,
    assert_proven,
    journal_of,
    lines_of,
    prove_in_calls,
    results_in,
)
from sampling import positions

from tictactoe import Board, LimitReached, Progress, proofs, solve
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.lemmas.steps import StepLog
from tictactoe._search import costs, dispatch, tree, worker
from tictactoe._search.derivations import no_log
from tictactoe._search.jobs import HERE, PASS, Goal, Job, JobLimits, JobResult, Unsolved
from tictactoe.proofs import _forest, _memory, _prove, _writer, checker


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("board", "nodes", "is_guided"),
    [
        (Board(4, k=3), 1, False),
        (Board.from_moves("b2", 4, k=3), 1, False),
        (Board(), 1, False),
        (Board.from_moves("b2"), 2, False),
        (Board(5, 6, 4), 100, False),
        (OPEN_WIN, 100, True),
        (OPEN_LOSS, 100, True),
        (Board(4, 17, 5), 10, False),
    ],
    ids=["win", "loss", "empty", "draw", "5x6", "open win", "open loss", "open draw"],
)
def test_trees(board, nodes, is_guided, threads, path, small_jobs):
    small_jobs(nodes)
    assert_proven(board, path, proofs.prove(board, path, threads=threads, memory_mb=1))
    reports = results_in(journal_of(path))
    assert len(reports) > 2 and any(report["goal"][2] == is_guided for report in reports)


def test_an_exact_tree_wins_on_an_open_board_where_the_guided_one_fails(
    path, small_jobs, monkeypatch
):
    monkeypatch.setattr(worker.Worker, "_attempt_with_threats", lambda *_, **__: hopeless)
    hopeless, board = Unsolved(float("inf")), Board.from_moves("e5 a1", 9, k=3)
    small_jobs(1)
    assert_proven(board, path, proofs.prove(board, path))


@pytest.mark.parametrize(("seconds", "is_its_turn"), [(10, False), (100, True)])
def test_a_side_with_little_hope_waits_until_the_other_has_had_much_time(seconds, is_its_turn):
    """Its next job is the engine's long choice of a move, however short the first one was."""
    board = Board.from_moves("f6 f2", 11)
    forest = _forest.Forest(board, 1 << 20, no_log)
    hopeful, long_shot = (Goal(hero_to_move, True, True) for hero_to_move in (True, False))
    choice = Unsolved(1.0, [(board.cell("e7"), 1.0)])
    forest.take(hopeful, (), JobResult(unsolved=[(HERE, choice)], seconds=seconds), 0)
    forest.take(long_shot, (), JobResult(unsolved=[(PASS, Unsolved(2000.0))], seconds=0.01), 1)
    assert forest.next_job(JobLimits(20.0)).goal == (long_shot if is_its_turn else hopeful)


def test_random_positions(path, small_jobs, monkeypatch):
    rng, values, passes = random.Random(31), set(), 0
    for board in itertools.islice(positions(32, 1, 11), 40):
        small_jobs(rng.choice([1, 1, 3]))
        monkeypatch.setattr(_writer, "RUN_STEPS", rng.choice([1, 30, 1000]))
        solution = proofs.prove(board, path, threads=rng.choice([1, 1, 2]), memory_mb=1)
        assert_proven(board, path, solution)
        values.add(solution.value)
        passes += any(PASS in report["path"] for report in results_in(journal_of(path)))
    assert values == {1, 0, -1} and passes > 2


@pytest.mark.parametrize("board", [Board(), Board(3, 4, 3), Board(7, 1, 2)], ids=repr)
def test_each_mirror_image_is_spelled_as_the_checker_reads_it(board):
    grid = checker.Grid(board.rows, board.cols, board.k)
    for flips, images in zip(_writer.FLIPS, board.symmetry_maps(), strict=False):
        for cell, image in enumerate(images):
            lemma = checker.Lemma(True, True, 1 << cell, 0, 0)
            assert checker.mirror(grid, lemma, flips.split()).stones == 1 << image


def test_the_steps_of_a_draw_are_copied_job_by_job_and_used_in_mirror_images(path, small_jobs):
    small_jobs(100)
    assert_proven(NARROW_DRAW, path, proofs.prove(NARROW_DRAW, path))
    rules = [line.split()[0] for line in lines_of(path)]
    assert rules.count("keep") > 5 and "mirror" in rules[len(rules) - rules[::-1].index("keep") :]


@pytest.mark.parametrize("seed", range(12))
def test_a_complete_journal_needs_no_job_whichever_tree_has_the_next_turn(
    seed, path, small_jobs, monkeypatch
):
    """Cached lemmas may close the last nodes of a tree, and the journal has no row for that."""
    rng, work = random.Random(seed), worker.Worker.work

    def work_with_random_seconds(*args):
        return dataclasses.replace(work(*args), seconds=rng.choice([0.001, 0.01, 0.3]))

    monkeypatch.setattr(worker.Worker, "work", work_with_random_seconds)
    small_jobs(100)
    proofs.prove(OPEN_LOSS, path)
    assert proofs.prove(OPEN_LOSS, path).nodes == 0


def test_merging_drops_repeats_and_short_runs_spare_the_checkers_memory(
    path, small_jobs, monkeypatch
):
    small_jobs(100)
    board = OPEN_LOSS
    proofs.prove(board, path)
    merged = proofs.check(path).steps

    monkeypatch.setattr(checker, "MAX_LEMMAS", merged * 3 // 4)
    with pytest.raises(proofs.ProofError, match="too many lemmas"):
        proofs.check(path)
    for limit in "RUN_STEPS", "RUN_LEMMAS":
        with monkeypatch.context() as patch:
            patch.setattr(_writer, limit, 2)
            assert proofs.prove(board, path).nodes == 0  # The journal has it all.
        assert proofs.check(path).steps > merged


@pytest.mark.parametrize(
    "board", [Board(4, 7, 4), Board.from_moves("e5 a1 f5 a9 e6", 9)], ids=["exact", "guided"]
)
def test_a_full_log_only_makes_more_jobs(board, path, monkeypatch):
    logs = []

    def smallest_log(_):
        logs.append(StepLog(0))
        return logs[-1]

    monkeypatch.setattr(worker, "StepLog", smallest_log)
    monkeypatch.setattr(proofs._first_try, "StepLog", smallest_log)
    assert_proven(board, path, proofs.prove(board, path))
    assert len(logs) > 2 and any(log.is_full for log in logs)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("board", "nodes"),
    [(Board.from_moves("b2 a1"), 24), (NARROW_DRAW, 2500), (OPEN_LOSS, 2500)],
    ids=["3x3", "5x5", "9x9"],
)
def test_calls_with_few_nodes_get_to_the_end(board, nodes, threads, path):
    met = prove_in_calls(board, path, lambda: {"nodes": nodes, "threads": threads})
    assert met and all(nodes - threads <= limit.nodes <= nodes for limit in met)


@pytest.mark.parametrize("board", [Board(), Board(13, k=8)], ids=["search", "tiles"])
def test_calls_with_little_time_get_to_the_end(board, path):
    times = itertools.chain([1e-9], itertools.repeat(0.005))
    assert prove_in_calls(board, path, lambda: {"time": next(times)})


class StopAfter:
    def __init__(self, seconds):
        self.deadline = time.monotonic() + seconds

    def is_set(self):
        return time.monotonic() >= self.deadline


def test_a_stop_that_is_set_already_allows_no_work(path):
    for _ in range(2):
        with pytest.raises(LimitReached) as limit:
            proofs.prove(Board(), path, stop=StopAfter(0))
        assert limit.value.nodes == 0


def test_a_thorough_call_chooses_the_moves_of_hasty_ones_again(path, monkeypatch):
    board = Board.from_moves("f9 c6", 9, k=4)
    for _ in range(5):
        with pytest.raises(LimitReached):
            proofs.prove(board, path, nodes=200)
    monkeypatch.setattr(_prove.Journal, "remove", lambda _: None)
    assert_proven(board, path, proofs.prove(board, path))
    at_root = [each for each in results_in(journal_of(path)) if each["goal"] == [True] * 3]
    assert [each["hasty"] for each in at_root if not each["path"]] == [True, False]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("board", "nodes"), [(Board(5, 6, 4), 30), (NARROW_DRAW, 30), (OPEN_LOSS, 30)], ids=repr
)
def test_a_tree_that_outgrows_its_memory_is_pruned_and_still_proves(
    board, nodes, threads, path, small_jobs, monkeypatch
):
    sizes, prune, capacity = [], tree.ProofTree.prune, 20

    def measured_prune(own, room):
        before = own.size
        prune(own, room)
        first_line = sum(node.size for node in own._open_nodes_to_keep(0))  # It is kept whole.
        sizes.append((before, own.size, first_line))

    def work_at_a_steady_pace(*arguments, work=worker.Worker.work):
        """The goals take turns by their seconds, so by luck one could win before a tree grew."""
        result = work(*arguments)
        result.seconds = result.nodes / _forest.EXACT_NODES_PER_SECOND
        return result

    monkeypatch.setattr(worker.Worker, "work", work_at_a_steady_pace)
    monkeypatch.setattr(tree.ProofTree, "prune", measured_prune)
    monkeypatch.setattr(tree, "BYTES_PER_NODE", _memory.MemoryShares(1).tree_bytes // capacity)
    small_jobs(nodes)
    for _ in "the search", "the journal":
        assert_proven(board, path, proofs.prove(board, path, threads=threads, memory_mb=1))
    assert any(after < before for before, after, _ in sizes)
    assert max(after - first_line for _, after, first_line in sizes) <= 2 * capacity


@pytest.mark.parametrize(
    ("moves", "lost"), [("e5 a1 f5 a9 e6", True), ("d4 e5 e4 f4 d6", False)], ids=["lost", "sharp"]
)
def test_a_hard_defence_is_chosen_with_the_threat_search_and_the_engine(moves, lost, monkeypatch):
    monkeypatch.setattr(costs, "exact_nodes", lambda _: 1)
    board, goal = Board.from_moves(moves, 9), Goal(hero_to_move=True, wins=False, is_guided=False)
    job = Job(board, goal, (), (), JobLimits(), 1.0)
    [(_, hard)] = _memory.MemoryShares(16).new_worker(board).work(job, Limits()).unsolved
    assert (hard.cost == math.inf) == lost
    if not lost:
        with pytest.raises(LimitReached):
            solve(board._after(hard.moves[0][0]), nodes=50_000)


@pytest.mark.parametrize("is_lost", [False, True])
def test_after_a_full_log_no_job_goes_to_the_side_that_loses(is_lost, path, monkeypatch):
    board, first_log = Board(4, 9, 4), StepLog(0)
    board.push("e2")
    board.push("d1")
    if is_lost:
        board.push(solve(board).move)
    monkeypatch.setattr(proofs._first_try, "StepLog", lambda _: first_log)
    monkeypatch.setattr(_prove.Journal, "remove", lambda _: None)
    assert_proven(board, path, proofs.prove(board, path))
    losers = [each for each in results_in(journal_of(path)) if not each["goal"][1]]
    assert first_log.is_full and [each["nodes"] for each in losers] == [0]


def test_a_longer_certificate_of_another_position_is_kept(path, monkeypatch):
    monkeypatch.setattr(_prove, "WORTH_KEEPING_BYTES", 100)
    proofs.prove(NARROW_DRAW, path)
    proofs.prove(NARROW_DRAW, path)
    with pytest.warns(match="kept as .*a.old1.proof"):
        proofs.prove(Board(), path)
    assert proofs.check(path.with_suffix(".old1.proof")).board == NARROW_DRAW


def test_progress_has_closed_in_all_that_it_does():
    so_far = proofs.ProofProgress(3, 0.5, 0.25)
    assert so_far == pickle.loads(pickle.dumps(so_far)) != so_far._replace(closed=0.5)
    assert repr(so_far._replace(nodes=4)) == "ProofProgress(nodes=4, seconds=0.5, closed=0.25)"
    assert tuple(so_far) == (3, 0.5)


@pytest.mark.parametrize("threads", [1, 2])
def test_progress_shows_how_much_is_closed(threads, path, small_jobs, monkeypatch):
    small_jobs(300)
    seen, stop, take = [], threading.Event(), _forest.Forest.take

    def slow_take(forest, *report):
        take(forest, *report)
        if 0 < forest.closed_share < 1:
            time.sleep(0.1)  # Long enough for a report.

    def report(so_far):
        seen.append(so_far)
        if so_far.closed > 0:
            stop.set()

    monkeypatch.setattr(_forest.Forest, "take", slow_take)
    with pytest.raises(LimitReached):
        proofs.prove(NARROW_DRAW, path, threads=threads, stop=stop, progress=report)
    assert isinstance(seen[-1], Progress) and 0 < seen[-1].closed < 1 and seen[-1].nodes > 0


def test_an_executors_worker_keeps_one_table_and_then_none(path, small_jobs, monkeypatch):
    tables, new_table = [], _memory.MemoryShares.new_table
    monkeypatch.setattr(dispatch, "_idle", {})
    monkeypatch.setattr(dispatch, "IDLE_SECONDS", 0.2)
    monkeypatch.setattr(
        _memory.MemoryShares, "new_table", lambda own: tables.append(1) or new_table(own)
    )
    with ThreadPoolExecutor(1) as pool:
        for _ in range(2):
            small_jobs(1)
            proofs.prove(Board(4, k=3), path, executor=pool)
    assert len(tables) < len(results_in(journal_of(path))) and len(dispatch._idle) <= 1
    for _, timer in list(dispatch._idle.values()):
        timer.join()
    assert not dispatch._idle
