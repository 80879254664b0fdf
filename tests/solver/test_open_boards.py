"""The tree of jobs, as `solve` uses it."""

import math
import random
import threading

import pytest
from sampling import after, skirmish

from tictactoe import Board, Engine, LimitReached, Solver, proofs, solve
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.base.threads import SearchThreads
from tictactoe._search import costs, schedule
from tictactoe._search.jobs import HERE, PASS, Goal, Job, JobLimits, JobResult, Unsolved
from tictactoe._search.nodes import FoeNode, HeroNode, closed_share
from tictactoe._search.precedents import Precedents
from tictactoe._search.provers import ThreatProver, Workspace
from tictactoe._search.tree import ProofTree
from tictactoe._search.value import ValueSearch
from tictactoe._search.worker import Worker

HARD = Board.from_moves("h8 h7", 15)


@pytest.fixture
def early_tree(monkeypatch):
    """The tree takes over at once, and its jobs give up soon."""
    monkeypatch.setattr(schedule, "FIRST_GUIDED_ROUND", 1)
    monkeypatch.setattr(costs, "THREAT_NODES_PER_STONE", 1)
    monkeypatch.setattr(costs, "MAX_THREAT_NODES", 8)
    monkeypatch.setattr(costs, "THREAT_NODES_BEFORE_CHOICE", 1)
    monkeypatch.setattr(costs, "ESTIMATE_NODES", 1000)
    monkeypatch.setattr(costs, "SHORTEST_CHOICE", 3000)
    monkeypatch.setattr(costs, "CHOICE_PER_COST", 0)


@pytest.mark.parametrize("threads", [1, 2])
def test_the_checker_accepts_each_win_and_its_move(early_tree, tmp_path, threads):
    rng, wins = random.Random(threads), 0
    while wins < 8:
        board = skirmish(rng, 12, 5, rng.choice([8, 9, 12]))
        try:
            solution = Solver(threads=threads).solve(board, nodes=30_000)
        except LimitReached:
            continue
        if solution.value == 1 and solution.nodes > 100:
            wins += 1
            proofs.prove(after(board, solution.move), tmp_path / "win.proof")
            assert proofs.check(tmp_path / "win.proof").value == -1, board


@pytest.mark.parametrize("threads", [1, 3])
def test_it_keeps_to_the_limits(threads):
    solver, seen, stop = Solver(threads=threads), [], threading.Event()
    with pytest.raises(LimitReached) as limit:
        solver.solve(HARD, nodes=150_000)
    assert limit.value.nodes == 150_000

    def stop_in_the_tree(so_far):
        seen.append(so_far.nodes)
        if so_far.nodes > 100_000:
            stop.set()

    with pytest.raises(LimitReached):
        solver.solve(HARD, stop=stop, progress=stop_in_the_tree)
    assert stop.is_set() and seen == sorted(seen)


def test_the_tree_gets_the_work_just_where_a_win_is_likely(monkeypatch):
    """The threat search gives up on every empty board, since it has no move to try there."""
    spent, work = [], Worker.work

    def counted(self, job, limits):
        report = work(self, job, limits)
        spent.append(report.nodes)
        return report

    monkeypatch.setattr(Worker, "work", counted)
    with pytest.raises(LimitReached):
        solve(Board(15), nodes=300_000)
    assert sum(spent) > 250_000
    tree = ProofTree(Board(9), Goal(True, True, True))
    worker = Worker(Board(9), TableMemory(1 << 20), 1 << 20)
    tree.take((), worker.work(tree.next_job(JobLimits()), Limits()), 0)
    assert not tree.is_promising


def test_a_dear_choice_finds_strong_moves_that_have_poor_priors(monkeypatch):
    monkeypatch.setattr(costs, "SURE_SCORE", math.inf)  # Whatever the network thinks of X's start.
    board, goal = Board.from_moves("h8 g7", 15), Goal(True, True, True)

    def choices(cost, effort):
        worker = Worker(board, TableMemory(1 << 25), 1 << 20)
        ((_, hard),) = worker.work(Job(board, goal, (), (), effort, cost, 0), Limits()).unsolved
        assert len(hard.moves) == costs.MAX_MOVES
        return {move for move, _ in hard.moves}

    def total_score(moves):
        return -sum(Engine(seed=1).search(after(board, move), nodes=20_000).score for move in moves)

    dear, cheap = choices(70, JobLimits()), choices(1, JobLimits())
    assert total_score(dear - cheap) > total_score(cheap - dear)
    assert choices(70, JobLimits(nodes=5000)) == choices(1, JobLimits(nodes=5000))


def test_a_long_k_is_a_draw_without_a_long_search():
    for board in Board(20, k=8), Board(17, 20, k=9), Board.from_moves("j10 a1 k11", 20, k=8):
        solution = solve(board, nodes=5000)
        assert solution.value == 0
        assert solve(after(board, solution.move), nodes=5000).value == 0


def test_a_precedent_is_found_shifted_and_turned():
    precedents, board = Precedents(), Board.from_moves("c3 d3 c4 e6", 10)
    precedents.note(board, [board.cell("c5"), PASS, board.cell("a3")])
    turned = Board.from_moves("i2 i1 h2", 10)
    assert precedents.recall(turned) == []
    turned = Board.from_moves("i2 i3 h2 f4", 10)
    assert precedents.recall(turned) == [turned.cell("g2"), PASS]  # The third is off the board.


def test_only_a_legal_move_is_borrowed():
    node = HeroNode(HARD, (), 1)
    for move in PASS, HARD.cell("h7"), HARD.cell("g7"):
        node.borrow(move, 10)
    assert list(node.guesses) == [HARD.cell("g7")]


def test_a_move_is_given_up_when_its_replies_look_dear():
    tree, (best, second) = ProofTree(HARD, Goal(True, True, True)), map(HARD.cell, ["g7", "i9"])
    tree.take((), JobResult(unsolved=[(HERE, Unsolved(1, [(best, 1), (second, 50)]))]), 0)
    job = tree.next_job(JobLimits())
    assert job.path == (best,)
    tree.release(job)
    tree.take(job.path, JobResult(unsolved=[(PASS, Unsolved(100))]), 1)
    assert tree.next_job(JobLimits()).path == (second,)


def test_a_refutation_counts_before_the_pass_is_answered():
    tree, move = ProofTree(HARD, Goal(True, True, True)), HARD.cell("g7")
    tree.take((), JobResult(unsolved=[(HERE, Unsolved(1, [(move, 1)]))]), 0)
    tree.release(tree.next_job(JobLimits()))
    tree.take((move,), JobResult(unsolved=[(HARD.cell("i9"), Unsolved(math.inf))]), 1)
    assert tree.root.cost == math.inf


def test_a_reply_that_looked_easy_but_takes_long_holds_the_progress_down():
    node = FoeNode(after(HARD, HARD.cell("g7")), (), 1)
    reply = HARD.cell("i9")
    node.open, node.closed_weight = {reply}, 99.0
    child = node.children[reply] = HeroNode(after(node.board, reply), (reply,), 1)
    assert closed_share(node, {}) == 0.99
    child.spent = 99.0
    assert closed_share(node, {}) == 0.5


def test_a_report_is_not_taken_in_once_the_call_is_stopped(monkeypatch):
    stop, work, taken = threading.Event(), Worker.work, []

    def work_and_stop(self, job, limits):
        report = work(self, job, limits)
        stop.set()
        limits.add_nodes(0)
        return report

    monkeypatch.setattr(Worker, "work", work_and_stop)
    monkeypatch.setattr(ProofTree, "take", lambda *report: taken.append(report))
    with pytest.raises(LimitReached):
        solve(HARD, stop=stop)
    assert stop.is_set() and not taken


def test_no_prover_is_set_up_once_a_limit_is_reached():
    proof = ValueSearch(HARD, Workspace(SearchThreads(1, Limits(nodes=10)), TableMemory(1 << 20)))
    assert not proof.settle() and list(proof.portfolios) == [True]
    late = ThreatProver(HARD, False, proof.space)
    assert late.run(100) is Outcome.PAUSED and not late._searches
