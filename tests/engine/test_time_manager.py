"""How much of a match's clock one move takes."""

import pytest

from tictactoe import Engine
from tictactoe._search.time_manager import TimeManager
from tictactoe.gomocup import serve
from tictactoe.gomocup._settings import Settings

CLEAR = [(7, 50)] * 6


def seconds_taken(results):
    """When a usual second would end after these moves and scores, to a twentieth."""

    def is_enough(seconds):
        pace = TimeManager(1.0)
        return [pace.is_enough(move, score, seconds) for move, score in results][-1]

    return next(twentieths / 20 for twentieths in range(1000) if is_enough(twentieths / 20))


def test_a_clear_move_takes_less_than_usual_and_a_doubtful_one_more():
    assert seconds_taken(CLEAR) < 0.5
    assert seconds_taken([*CLEAR, (8, 50)]) > 1
    assert seconds_taken([*CLEAR, (7, -50)]) > 1
    assert seconds_taken([*CLEAR, (8, 50), (7, -50)]) > 2


def test_a_rising_score_is_no_doubt_and_an_old_doubt_fades():
    assert seconds_taken([*CLEAR, (7, 300)]) == seconds_taken(CLEAR)
    assert seconds_taken([(8, 50), *CLEAR]) < 0.6


@pytest.mark.parametrize(
    ("info", "usual"),
    [
        (["timeout_turn 1000"], None),
        (["time_left 16400"], 1),
        (["time_left 16400", "timeout_turn 2000"], 1),
        (["time_left 16400", "timeout_turn 500"], None),  # The clock will last in any case.
    ],
)
def test_time_is_saved_only_where_a_later_move_can_use_it(info, usual):
    settings = Settings()
    for line in info:
        settings.take_info(line)
    assert settings.target_seconds() == usual


def test_the_search_ends_at_the_depth_that_the_pace_accepts(monkeypatch):
    results, think, verdicts = [], Engine._think, iter([False, False, False, True])

    def note_result(*arguments, **options):
        results.append(think(*arguments, **options))
        return results[-1]

    monkeypatch.setattr(Engine, "_think", note_result)
    monkeypatch.setattr(TimeManager, "is_enough", lambda *_: next(verdicts))
    serve(["START 15", "INFO time_left 100000000", "TURN 7,7"], lambda _: None)
    assert results[-1].depth == 5
