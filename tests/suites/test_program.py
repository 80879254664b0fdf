import pickle
import re
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from tictactoe import Board, O, suites
from tictactoe.suites._program import parse_answer, question

CASES = suites.generate(Board(5, k=4), 6, seed=1, difficulty="easy")
ANSWERS = {question(case.board): f"{case.value} {case.plies} 7" for case in CASES}
SCRIPT = """
import os, subprocess, sys, time
open({pids!r}, "a").write(f"{{os.getpid()}}\\n")
{start}
for line in sys.stdin:
    answer = {answers!r}[line.strip()]
    if line.strip() == {third!r}:
        {on_third}
    print(answer, flush=True)
    {after}
"""
SPAWNS = (
    "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)']); "
    "open(PIDS, 'a').write(f'{child.pid}\\n'); "
)


@pytest.fixture
def program(tmp_path):
    """Makes a program that knows the answers. Afterwards, none of its processes may be left."""
    pids = tmp_path / "pids"
    pids.touch()

    def make(on_third="pass", start="", after="", **options):
        text = SCRIPT.format(
            pids=str(pids),
            answers=ANSWERS,
            third=question(CASES[2].board),
            on_third=on_third.replace("PIDS", repr(str(pids))),
            start=start,
            after=after,
        )
        return suites.Program([sys.executable, "-I", "-S", "-c", text], **options)

    make.pids = lambda: [int(pid) for pid in pids.read_text().split()]
    yield make
    deadline = time.monotonic() + 20
    while any(map(is_running, make.pids())):
        assert time.monotonic() < deadline, "a process was left behind"
        time.sleep(0.02)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_solver_in_the_manual(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "suites.md").read_text("utf-8")
    (code,) = re.findall(r"^```py\n(.*?)^```", page, re.S | re.M)
    assert len(code.splitlines()) <= 10
    (tmp_path / "mine.py").write_text(code)
    cases = suites.generate(Board(), 12, seed=1, difficulty="easy")
    cases += suites.generate(Board(1, 9, 3, turn=O), 2, seed=1)
    report = suites.grade_solver(suites.Program([sys.executable, tmp_path / "mine.py"]), cases)
    assert report.correct == 14


def test_the_question():
    assert question(Board.from_moves("b1", 2, 3, 2)) == "2 .X./... O"
    assert question(Board(1, 4, 3, turn=O)) == "3 .... O"


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("+1", (1, None, None, None)),
        ("-1.0\t4", (-1, None, 4, None)),
        ("0 - 12 -", (0, None, None, 12)),
        ("1 3 - B2", (1, 4, 3, None)),
        ("1 3 9 8", (1, 8, 3, 9)),
        ("? - 100", "gave up"),
        *((line, "nonsense") for line in ["win", "2", "0.5", "-", "1 b2", "1 - - d4", "1 1 1 1 1"]),
        *((line, "nonsense") for line in ["1,3", "1 - 1,000", "1 - 1.000", "1 - " + "9" * 30]),
    ],
)
def test_answers(line, read):
    claim = parse_answer(line, Board(), 0)
    assert (claim.failure or claim[:4]) == read


def test_one_process_answers_all_and_may_comment(program):
    solver = program("print('# thinking\\n'); print('x' * 200_000, file=sys.stderr)")
    report = suites.grade_solver(solver, CASES)
    assert (report.correct, report.nodes_per_case, len(program.pids())) == (6, 7, 1)
    assert not is_running(program.pids()[0])


@pytest.mark.parametrize(
    ("on_third", "failure", "fault"),
    [
        (SPAWNS + "time.sleep(99)", "late", "overran its time of 0.5 s"),
        ("raise ValueError('oh')", "crashed", "ended without an answer: ValueError: oh"),
        ("os.kill(os.getpid(), 9)", "crashed", "ended without an answer"),
        ("answer = 'hello'", "nonsense", "not 'hello'"),
        ("answer += '\\n1'", "nonsense", "a second line"),
        ("while True: print('1' * 999, end='')", "nonsense", "not '1111"),
        ("while True: os.write(1, b'\\xff\\n' * 999)", "nonsense", "must be 1, 0 or -1"),
        ("while True: print('# on and on')", "late", "overran"),
    ],
)
def test_a_failure_costs_only_its_case(program, on_third, failure, fault):
    limit = 0.5 if failure == "late" else 60
    report = suites.grade_solver(program(on_third), CASES, time_limit=limit)
    assert report.correct == 5 and report.failures == [report.answers[2]]
    assert report.answers[2].failure == failure and fault in report.answers[2].fault


def test_one_that_gives_up_is_not_restarted(program):
    report = suites.grade_solver(program("answer = '?'"), CASES)
    assert (report.correct, report.answers[2].failure, len(program.pids())) == (5, "gave up", 1)


def test_one_that_ends_after_each_answer_is_started_for_each(program):
    assert suites.grade_solver(program(after="os._exit(0)"), CASES).correct == 6


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the start may be timed")
def test_the_start_is_not_timed_but_has_a_limit(program):
    slow = program(start="time.sleep(0.7)")
    assert suites.grade_solver(slow, CASES, time_limit=0.5).correct == 6
    deaf = program(start="time.sleep(99)", start_timeout=0.3)
    report = suites.grade_solver(deaf, CASES)
    assert report.never_ran and "did not read a position within 0.3 s" in str(report)
    assert len(program.pids()) <= 2


def test_one_that_never_ran_says_why(program, tmp_path):
    report = suites.grade_solver(program(start="import nothing_of_the_kind"), CASES[:2])
    assert report.never_ran and "No module named" in str(report)
    assert suites.grade_solver(program(cwd=tmp_path / "missing"), CASES[:1]).never_ran
    with pytest.raises(FileNotFoundError, match="is not a program"):
        suites.Program("./no-such-solver --fast")


def test_no_shell_runs_the_command(tmp_path):
    command = f"'{sys.executable}' -c 'input(); print(0)' > {tmp_path}/made"
    with suites.Program(command) as solver:
        assert solver(Board()).value == 0
    assert not list(tmp_path.iterdir())


def test_as_a_callable(program):
    won = next(case for case in CASES[:2] + CASES[3:] if case.value == 1)
    with pickle.loads(pickle.dumps(program("sys.exit('tired')"))) as solver:
        with pytest.raises(suites.ProgramError, match="ended without an answer: tired"):
            solver(CASES[2].board)
        assert solver(won.board)[:5] == (1, won.board.turn, None, won.plies, 7)


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_on_an_executor(program, pool):
    with pool(2) as executor:
        report = suites.grade_solver(program("sys.exit()"), CASES, executor=executor)
        assert report.correct == 5 and not any(map(is_running, program.pids()))


def test_it_ends_when_its_owner_is_killed(program):
    solver = program(SPAWNS + "time.sleep(99)")
    code = "import pickle, sys; solver, board = pickle.load(sys.stdin.buffer); solver(board)"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as owner:
        owner.stdin.write(pickle.dumps((solver, CASES[2].board)))
        owner.stdin.close()
        while len(program.pids()) < 2:
            assert owner.poll() is None
            time.sleep(0.02)
        owner.kill()
