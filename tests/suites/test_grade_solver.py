import functools
import json
import pickle
import shutil
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import stored_rows

import tictactoe as ttt
from tictactoe import Board, RecordError, suites

SAMPLES = Path(__file__).parents[1] / "samples"
CASES = suites.generate(Board(5, k=4), 9, seed=1, difficulty="easy")
WON = suites.Case(Board.from_string("XX./OO./XO."), 1, 1, {2: 1, 5: 0, 8: -2})


def answer_for(result):
    return suites.grade_solver(lambda board: result, [WON]).answers[0]


def except_on_the_third(misbehave):
    return lambda board: misbehave(board) if board == CASES[2].board else ttt.solve(board)


def test_our_solver_is_right_in_all_that_it_gives():
    seen, solver = [], functools.partial(ttt.solve, distance=True)
    report = suites.grade_solver(solver, iter(CASES), progress=seen.append)
    assert (report.total, report.correct, report.share) == (9, 9, 1)
    assert seen == list(report.answers) and not report.mistakes and not report.failures
    assert [answer.nodes for answer in seen] == [solver(case.board).nodes for case in CASES]
    assert report.nodes_per_case == sum(answer.nodes for answer in seen) / 9
    assert "easy 9 9 0 0 100.0% 9/9 6/6 " in " ".join(str(report).split())


@pytest.mark.parametrize("value", [1, 0, -1])
def test_a_constant_gets_a_third_and_each_mistake_is_a_board(value):
    report = suites.grade_solver(lambda board: value, CASES)
    assert (report.correct, len(report.mistakes), report.nodes_per_case) == (3, 6, None)
    assert str(report).count("  a b c d e\n") == 6


def test_reports_by_difficulty():
    cases = suites.read(SAMPLES / "generate-mixed-1.tsv")
    report = suites.grade_solver(lambda board: 0, cases)
    found = [(name, part.total, part.correct) for name, part in report.by_difficulty.items()]
    assert found == [("easy", 3, 1), ("medium", 3, 1), ("hard", 3, 1)]


@pytest.mark.parametrize(
    "result",
    [1, 1.0, np.int8(1), np.float32(1), {"value": 1, "move": "c1"}, SimpleNamespace(value=1)],
)
def test_the_forms_of_an_answer(result):
    assert answer_for(result).is_correct


@pytest.mark.parametrize(
    ("fields", "wrong", "reason"),
    [
        ({"value": -1, "plies": 2}, ("value",), "said a loss, but c1 wins in 1"),
        ({"value": 1, "move": 5}, ("move",), "said a win and played c2, which draws, but c1 wins"),
        ({"value": 1, "plies": 3}, ("plies",), "said a win in 3, but c1 wins in 1"),
    ],
)
def test_wrong_answers(fields, wrong, reason):
    answer = answer_for(SimpleNamespace(**fields))
    assert (answer.is_correct, answer.wrong) == (False, wrong) and answer.reason.startswith(reason)


class Sly:
    @property
    def value(self):
        raise SystemExit("no")


@pytest.mark.parametrize(
    "result",
    [
        *(2, 0.5, float("nan"), True, np.True_, "1", (1, 2), ttt.X, Sly(), np.ones(2), {}),
        *({"value": 1, **more} for more in [{"move": 0}, {"move": "z"}, {"nodes": -1}]),
        {"value": 1, "plies": 1.5},
        {"value": ttt.X},
    ],
    ids=lambda result: type(result).__name__,
)
def test_nonsense_is_no_answer(result):
    answer = answer_for(result)
    assert (answer.value, answer.failure, answer.is_correct) == (None, "nonsense", False)


def spin(board):
    while True:
        try:
            sum(range(100))
        except Exception:
            continue


@pytest.mark.parametrize(
    ("misbehave", "failure"),
    [
        (spin, "late"),
        (lambda board: 1 / 0, "crashed"),
        (lambda board: exit(3), "crashed"),
        (lambda board: None, "gave up"),
        (lambda board: ttt.solve(Board(15), nodes=1), "gave up"),
        (lambda board: board.push(board.legal_moves()[0]) or "what", "nonsense"),
    ],
)
def test_a_failure_costs_only_its_case(misbehave, failure):
    threads, before = set(threading.enumerate()), CASES[2].board.copy()
    limit = 0.5 if failure == "late" else 60
    report = suites.grade_solver(except_on_the_third(misbehave), CASES, time_limit=limit)
    assert report.correct == 8 and report.failures == [report.answers[2]]
    assert report.answers[2].failure == failure and CASES[2].board == before
    for thread in set(threading.enumerate()) - threads:
        thread.join(20)
        assert not thread.is_alive()


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_solver_is_stopped_though_a_finaliser_swallowed_the_first_try():
    class Garbage:
        __del__ = spin

    def solver(board):
        Garbage()
        spin(board)

    threads = set(threading.enumerate())
    assert suites.grade_solver(solver, [WON], time_limit=0.2).answers[0].failure == "late"
    for thread in set(threading.enumerate()) - threads:
        thread.join(20)
        assert not thread.is_alive()


def test_a_stopped_solver_may_take_its_time_to_clean_up():
    may_end, has_ended = threading.Event(), threading.Event()

    def solver(board):
        try:
            spin(board)
        finally:
            may_end.wait()
            has_ended.set()

    suites.grade_solver(solver, [WON], time_limit=0.2)
    may_end.set()
    assert has_ended.wait(20)


def test_a_solver_that_blocks_is_left_behind():
    release = threading.Event()
    solver = except_on_the_third(lambda board: release.wait())
    report = suites.grade_solver(solver, CASES, time_limit=0.5)
    release.set()
    assert report.correct == 8 and report.answers[2].fault == "overran its time of 0.5 s"


@pytest.mark.parametrize(
    "solver", [ttt.solve, functools.partial(ttt.Solver().solve, distance=True)]
)
def test_our_solver_is_stopped_at_the_limit(solver):
    board, threads = Board(20, k=6), threading.active_count()
    endless = suites.Case(board, 0, 400, dict.fromkeys(board.legal_moves(), 0))
    report = suites.grade_solver(solver, [endless], time_limit=0.05)
    assert report.answers[0].failure == "late" and threading.active_count() <= threads


def test_one_that_never_ran_has_no_share():
    report = suites.grade_solver(lambda: 0, CASES)
    assert report.never_ran and report.share is None and "%" not in str(report)
    assert str(report).startswith("The solver never ran: raised TypeError")
    assert suites.grade_solver(ttt.solve, []).never_ran
    slow = suites.grade_solver(lambda board: time.sleep(0.02), CASES[:2], time_limit=0.001)
    assert not slow.never_ran and slow.share == 0


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_on_an_executor(pool):
    with pool(2) as executor:
        report = suites.grade_solver(ttt.solve, CASES, executor=executor, time_limit=60)
    assert [answer.case for answer in report.answers] == CASES and report.correct == 9


@pytest.mark.parametrize("limit", [None, 60])
def test_ctrl_c_and_a_checkpoint(limit, tmp_path):
    asked, options = [], {"checkpoint": tmp_path / "kept", "time_limit": limit}

    def solver(board):
        asked.append(board)
        if len(asked) == 4:
            raise KeyboardInterrupt
        return ttt.solve(board)

    with pytest.raises(KeyboardInterrupt) as caught:
        suites.grade_solver(solver, CASES, **options)
    report = suites.grade_solver(solver, CASES, **options)
    assert report.answers[:3] == caught.value.partial.answers
    assert (report.correct, len(asked)) == (9, 10)
    with pytest.raises(RecordError, match="differs in its cases"):
        suites.grade_solver(solver, CASES[1:], **options)


def test_a_stored_report_and_program_open():
    report, program = pickle.loads((SAMPLES / "solver-objects-1.pickle").read_bytes())
    assert report.answers == (suites.SolverAnswer(WON, 1, 5, 1, 7, 0.5, None, None),)
    assert (repr(program), program.start_timeout) == ("Program('mine --fast')", 10)
    program.close()


def test_one_that_never_ran_is_asked_again(tmp_path):
    answers = []
    solver, path = lambda board: answers[0], tmp_path / "kept"
    assert suites.grade_solver(solver, [WON], checkpoint=path).never_ran
    answers.append(1)
    assert suites.grade_solver(solver, [WON], checkpoint=path).correct == 1


def test_a_stored_checkpoint_is_not_asked_again(tmp_path):
    path = shutil.copy(SAMPLES / "grade-solver-1.jsonl", tmp_path)
    stored = [json.loads(line)[5] for line in Path(path).read_text().splitlines()[1:]]
    with pytest.warns(match="2 results of an earlier release"):
        report = suites.grade_solver(
            ttt.solve, suites.read(SAMPLES / "suite-1.tsv"), checkpoint=path
        )
    assert [answer.seconds for answer in report.answers] == stored and report.correct == 2


@pytest.mark.parametrize(
    "fields",
    [[2, None], [1, 0], [True, None], [1, "c1"], [None, None], [1, 2.0]],
)
def test_a_damaged_checkpoint_is_refused(fields, tmp_path):
    path = tmp_path / "kept"
    suites.grade_solver(ttt.solve, [WON], checkpoint=path)
    stored_rows.put(path, 0, [*fields, None, None, 1, None, None])
    with pytest.raises(RecordError, match="the checkpoint is damaged"):
        suites.grade_solver(ttt.solve, [WON], checkpoint=path)
