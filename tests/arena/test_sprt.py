import math
import random
import statistics
from concurrent.futures import ThreadPoolExecutor

import pytest
import simulated
import stored_rows
from sampling import at_random, first_legal

from tictactoe import Board
from tictactoe.arena import SPRT, Bot, MatchResult, match

TEST = SPRT(0, 100)


def play(a=4, b=1, **options):
    bots = Bot(level=a, memory_mb=1), Bot(level=b, memory_mb=1)
    return match(
        *bots, **{"board": Board(7, k=4), "games": 500, "seed": 1, "sprt": TEST, **options}
    )


def moves(result):
    return [record.board.moves for record in result.records]


def test_with_whole_pairs_it_is_walds_test():
    result = MatchResult((1, 1) * 30 + (0, 0) * 20, (), ())
    high = simulated.true_score(100)
    assert TEST.llr(result) == pytest.approx(30 * math.log(2 * high) + 20 * math.log(2 - 2 * high))
    assert SPRT(0, 5, alpha=0.01, beta=0.1).bounds == pytest.approx((-2.2925, 4.4998), abs=1e-4)


def test_level_pairs_speak_against_a_lead():
    """The likeliest way to lead is then by a few pairs that are won whole."""
    won_whole = 2 * simulated.true_score(100) - 1
    llr = TEST.llr(MatchResult((0.5,) * 20, (), ()))
    assert llr == pytest.approx(10 * math.log(1 - won_whole))
    assert (TEST.llr(MatchResult((), (), ())), TEST.verdict(MatchResult((), (), ()))) == (0, None)


@pytest.mark.parametrize(("a", "b", "verdict"), [(4, 1, "H1"), (1, 4, "H0")])
def test_the_match_ends_at_the_first_verdict(a, b, verdict):
    steps = []
    result = play(a, b, progress=steps.append)
    games = len(result.scores)
    assert [TEST.verdict(step) for step in steps] == [None] * (games - 1) + [verdict]
    assert games < 100 and games % 2 == 0
    assert moves(result) == moves(play(a, b, games=games + 4, sprt=None))[:games]


def test_repeated_games_bring_no_verdict():
    result = match(first_legal, lambda _: None, board=Board(), games=100, seed=1, sprt=TEST)
    assert (result.wins, TEST.verdict(result)) == (100, None)


def test_it_stops_at_the_same_game_on_an_executor_and_after_a_resume(tmp_path):
    def interrupt(so_far):
        if len(so_far.scores) == 5:
            raise KeyboardInterrupt

    whole, path = play(), tmp_path / "kept"
    with pytest.raises(KeyboardInterrupt):
        play(checkpoint=path, progress=interrupt)
    with ThreadPoolExecutor(3) as pool:
        assert moves(play(checkpoint=path, executor=pool)) == moves(whole)
    kept = stored_rows.rows(path)
    assert moves(play(checkpoint=path, progress=pytest.fail)) == moves(whole)
    assert stored_rows.rows(path) == kept


@pytest.mark.parametrize("missing", [0, 3])
def test_a_checkpoint_with_games_past_the_verdict_gives_the_same_match(missing, tmp_path):
    whole, path = play(), tmp_path / "kept"
    play(games=len(whole.scores) + 10, sprt=None, checkpoint=path)
    stored_rows.delete(path, missing)
    assert moves(play(checkpoint=path)) == moves(whole)
    assert len(stored_rows.rows(path)) == len(whole.scores) + 10


@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (150, "H0")])
def test_error_rates(elo, wrong):
    rng, test = random.Random(1), SPRT(0, 150, alpha=0.1, beta=0.1)
    runs = [simulated.sequential_test(test, model, elo, rng) for model in simulated.MODELS * 50]
    assert 0.01 < statistics.fmean(verdict == wrong for verdict, _ in runs) < 0.12


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ((5, 5), ValueError, "elo0 must be less"),
        ((0, math.nan), ValueError, "elo1"),
        ((-(10**5000), 0), ValueError, "elo0"),
        (("0", 5), TypeError, "elo0"),
        ((0, 5, 0), ValueError, "alpha"),
        ((0, 5, 0.05, 5), ValueError, "beta"),
    ],
    ids=range(6),
)
def test_bad_tests(arguments, error, cause):
    with pytest.raises(error, match=cause):
        SPRT(*arguments)


def test_wrong_types():
    with pytest.raises(TypeError, match="sprt must be"):
        match(at_random, at_random, board=Board(), games=2, seed=1, sprt=(0, 5))
    with pytest.raises(TypeError, match="MatchResult"):
        TEST.verdict([1, 0])
