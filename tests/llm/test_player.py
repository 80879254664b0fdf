"""A model as a player in `grade` and `match`, behind a service that fails."""

import asyncio
import collections
import json
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tictactoe import Board, arena, best_move, llm, suites
from tictactoe.cli import main
from tictactoe.errors import ServiceError

CASES = suites.generate(Board(), 12, seed=1)


def perfect(prompt):
    stones = json.loads(prompt.split("\n\n")[1])
    grid = [
        ["X" if name in stones["X"] else "O" if name in stones["O"] else "." for name in row]
        for row in (["a1", "b1", "c1"], ["a2", "b2", "c2"], ["a3", "b3", "c3"])
    ]
    board = Board.from_array(grid)
    return f"Let me think.\nMove: {board.name(best_move(board))}"


def player(ask, **options):
    return llm.player(ask, **{"style": "json", "wait": 0, **options})


def failing(times, error=None):
    """A service that fails so many times on each prompt. Its `calls` counts them."""

    def ask(prompt):
        ask.calls[prompt] += 1
        if ask.calls[prompt] <= times:
            raise error or ConnectionError("the service is busy")
        return perfect(prompt)

    ask.calls = collections.Counter()
    return ask


def test_failures_are_tried_again(caplog):
    ask = failing(3)
    assert suites.grade(player(ask, retries=3), CASES).optimal == 12
    assert set(ask.calls.values()) == {4}
    assert "ask raised ConnectionError: the service is busy; trying again" in caplog.text
    result = arena.match(player(failing(2)), best_move, board=Board(), games=2, seed=1)
    assert (result.draws, result.forfeits) == (2, ())


def test_the_waits_double_up_to_a_minute(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    player(failing(4), wait=10)(Board())
    assert [1 <= wait / due <= 1.25 for wait, due in zip(waits, [10, 20, 40, 60], strict=True)] == [
        True
    ] * 4


@pytest.mark.parametrize("time_limit", [None, 30])
@pytest.mark.parametrize("threads", [0, 3])
def test_an_outage_ends_the_work_and_is_not_scored(threads, time_limit, tmp_path):
    mended = tmp_path / "mended"
    failed = {llm.prompt(board, style="json") for board in (CASES[7].board, Board())}

    def ask(prompt):
        if prompt in failed and not mended.exists():
            raise TimeoutError
        return perfect(prompt)

    model = player(ask, retries=1)
    with ThreadPoolExecutor(3) as pool:
        options = {"executor": pool if threads else None, "time_limit": time_limit}
        with pytest.raises(ServiceError, match="on try 2, ask raised TimeoutError") as caught:
            suites.grade(model, CASES, checkpoint=tmp_path / "grade", **options)
        assert caught.value.partial.optimal == caught.value.partial.total < 12
        with pytest.raises(ServiceError) as caught:
            arena.match(model, best_move, board=Board(), games=1, seed=1, **options)
        assert caught.value.partial.games == 0
        mended.touch()
        assert suites.grade(model, CASES, checkpoint=tmp_path / "grade", **options).optimal == 12


def test_waiting_for_the_service_is_off_the_clock():
    def slow_to_recover():
        ask, opening = failing(1), llm.prompt(Board(), style="json")
        return player(lambda text: (ask if text == opening else perfect)(text), wait=0.6)

    best_move(Board())
    case = suites.Case(Board(), 0, 9, dict.fromkeys(range(9), 0))
    with ThreadPoolExecutor(1) as pool:
        graded = pool.submit(suites.grade, slow_to_recover(), [case], time_limit=0.5)
        result = arena.match(
            slow_to_recover(), best_move, board=Board(), games=1, seed=1, time_limit=0.5
        )
    assert (graded.result().optimal, result.draws) == (1, 1)


def test_a_slow_answer_is_late_and_its_request_is_cancelled():
    cancelled = threading.Event()

    async def ask(prompt):
        try:
            await asyncio.sleep(60)
        finally:
            cancelled.set()

    (answer,) = suites.grade(player(ask), CASES[:1], time_limit=0.05).mistakes
    assert "overran" in answer.fault and cancelled.wait(30)


def test_what_cannot_recover_is_not_tried_again():
    refusal = RuntimeError("wrong key")
    refusal.status_code = 401
    ask = failing(9, refusal)
    with pytest.raises(ServiceError, match="on try 1, ask raised RuntimeError: wrong key"):
        suites.grade(player(ask), CASES)
    assert ask.calls.total() == 1
    with pytest.raises(ServiceError, match="must return the answer's text, not None"):
        suites.grade(player(lambda prompt: None), CASES)


def test_a_bad_answer_is_the_models_mistake():
    asked = []
    report = suites.grade(player(lambda text: asked.append(text) or "a1 or b1\x1b[2J"), CASES)
    assert (report.optimal, len(asked)) == (0, 12)
    assert "does not settle on one. It ends: 'a1 or b1\\x1b[2J'" in report.mistakes[0].fault


@pytest.mark.parametrize("is_async", [False, True])
def test_many_requests_are_in_flight(is_async):
    """No request is answered until twelve have arrived."""
    barrier, arrived, loops = threading.Barrier(12), [], set()

    def ask(prompt):
        barrier.wait(30)
        return perfect(prompt)

    async def ask_async(prompt):
        arrived.append(prompt)
        loops.add(asyncio.get_running_loop())
        while len(arrived) < 12:
            await asyncio.sleep(0.001)
        return perfect(prompt)

    model = player(ask_async if is_async else ask, retries=0)
    with ThreadPoolExecutor(12) as pool:
        assert suites.grade(model, CASES, executor=pool).optimal == 12
        arrived.clear()
        assert arena.match(model, model, board=Board(), games=12, seed=1, executor=pool).draws == 12
    assert len(loops) == is_async


def test_within_a_running_loop_as_in_a_notebook():
    async def ask(prompt):
        return "Move: b2"

    async def cell():
        return llm.player(ask)(Board())

    assert asyncio.run(cell()) == 4


def test_it_pickles_and_has_the_name_of_its_function():
    model = pickle.loads(pickle.dumps(llm.player(str.upper, style="moves")))
    assert (str(model), model.style) == ("upper", "moves")


@pytest.mark.parametrize("jobs", [[], ["--jobs", "2"]])
def test_a_command_stops_at_an_outage(jobs, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "down.py").write_text(
        "from tictactoe import llm\n"
        "async def ask(prompt): raise OSError('no route')\n"
        "model = llm.player(ask, retries=0)\n"
    )
    assert main(["match", "down:model", "level:1", "--size", "3", *jobs]) != 0
    printed = capsys.readouterr()
    assert printed.out == "" and "OSError: no route" in printed.err
    assert "Traceback" not in printed.err


@pytest.mark.parametrize(
    "ask, options",
    [("gpt", {}), (str, {"style": "x"}), (str, {"retries": -1}), (str, {"wait": -1})],
)
def test_bad_arguments(ask, options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options), "ask")):
        llm.player(ask, **options)
