import threading

import pytest

from tictactoe import Board, Engine, LimitReached, Solver
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.threads import SearchThreads


class Scripted:
    """A search that ends as it is told to, and notes the threads that it ran on."""

    def __init__(self, outcome):
        self.outcome, self.ran_on = outcome, set()

    def run(self, limits, thread=0):
        self.ran_on.add(threading.current_thread())
        if self.outcome is MemoryError:
            raise MemoryError
        return self.outcome


def test_each_search_keeps_its_thread_until_the_call_ends():
    searches = [Scripted(Outcome.PAUSED) for _ in range(3)]
    with SearchThreads(3, Limits()) as threads:
        for _ in range(20):
            assert threads.run(searches, 10) == (Outcome.PAUSED, searches[0])
    (own,), (first,), (second,) = (search.ran_on for search in searches)
    assert own is threading.current_thread() and len({own, first, second}) == 3
    assert not first.is_alive() and not second.is_alive()


def test_the_first_search_with_an_answer_is_returned():
    searches = list(map(Scripted, [Outcome.PAUSED, Outcome.DISPROVEN, Outcome.DISPROVEN]))
    with SearchThreads(3, Limits()) as threads:
        assert threads.run(searches, None) == (Outcome.DISPROVEN, searches[1])


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_on_any_thread_reaches_the_caller_and_ends_the_helpers(failing):
    searches = [Scripted(MemoryError if i == failing else Outcome.PAUSED) for i in range(2)]
    with pytest.raises(MemoryError), SearchThreads(2, Limits()) as threads:
        threads.run(searches, None)
    assert not searches[1].ran_on.pop().is_alive()


def test_a_call_starts_each_helper_once(monkeypatch):
    started, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda self: (started.append(self), start(self)))
    with pytest.raises(LimitReached):
        Solver(threads=3).solve(Board(8), nodes=20_000)
    Engine(threads=2).search(Board.from_moves("h8 h7", 15), nodes=20_000)
    assert len(started) == 2 + 1 and not any(thread.is_alive() for thread in started)
    with pytest.raises(LimitReached):  # A tree of jobs has threads of its own.
        Solver(threads=3).solve(Board(15), nodes=20_000)
    assert len(started) > 2 + 1 + 2 and not any(thread.is_alive() for thread in started)
