import math
import random

import pytest
import simulated
from sampling import at_random, first_legal

from tictactoe import Board
from tictactoe.arena import MatchResult, match
from tictactoe.arena._statistics import Z_95, elo_of

OPENINGS = ["a1", "b1", "b2"]


def rated(scores):
    return MatchResult(tuple(scores), (), ())


@pytest.mark.parametrize("openings", [None, OPENINGS])
def test_a_repeated_game_counts_once(openings):
    def play(games):
        return match(first_legal, at_random, board=Board(), games=games, seed=1, openings=openings)

    distinct = 2 * len(openings or [None])
    once, often = play(distinct), play(20 * distinct)
    assert once.distinct_games == often.distinct_games == distinct
    assert often.elo_interval == pytest.approx(once.elo_interval)
    assert len(often.scores) == often.wins + often.draws + often.losses == 20 * distinct


def test_the_same_moves_with_the_colours_swapped_are_another_game():
    assert match(first_legal, first_legal, board=Board(), games=6, seed=1).distinct_games == 2


@pytest.mark.parametrize(("won", "pairs"), [(0, 10), (1, 1), (3, 10), (50, 100), (99, 100)])
def test_pairs_that_are_won_or_lost_whole_give_wilsons_interval(won, pairs):
    half = Z_95 * math.sqrt(won * (pairs - won) / pairs + Z_95**2 / 4)
    ends = [(won + Z_95**2 / 2 + side * half) / (pairs + Z_95**2) for side in (-1, 1)]
    expected = [elo_of(round(end, 12)) for end in ends]
    assert rated([1, 1] * won + [0, 0] * (pairs - won)).elo_interval == pytest.approx(expected)


def test_the_pair_is_the_observation():
    split, whole = rated([1, 0] * 50).elo_interval, rated([1, 1, 0, 0] * 25).elo_interval
    assert split == pytest.approx(rated([0.5] * 100).elo_interval)
    assert 0 < 3 * split[1] < whole[1]


def test_a_gap_in_a_partial_match_does_not_shift_the_pairs():
    openings = [[cell, 24 - cell] for cell in range(12)]
    games = match(at_random, at_random, board=Board(5), games=24, seed=1, openings=openings).records
    scores = (1, 1, 0, 0) * 6
    early_gap = MatchResult(scores[1:], games[1:], ())
    late_gap = MatchResult((*scores[2:], scores[1]), (*games[2:], games[1]), ())
    assert early_gap.elo_interval == pytest.approx(late_gap.elo_interval)
    assert early_gap.elo_interval[1] > 1.3 * rated(scores[1:]).elo_interval[1]


def test_no_games_say_nothing():
    assert rated([]).elo_interval == (-math.inf, math.inf)


def test_progress_has_the_intervals_of_the_games_so_far_in_any_order():
    steps = []
    match(first_legal, at_random, board=Board(), games=9, seed=1, progress=steps.append)
    for step in [steps[3], steps[1], steps[8], steps[0]]:
        plain = MatchResult(step.scores, step.records, step.forfeits)
        assert (step.elo_interval, step.distinct_games) == (
            plain.elo_interval,
            plain.distinct_games,
        )


@pytest.mark.parametrize("model", simulated.MODELS)
@pytest.mark.parametrize(("elo", "pairs"), [(20, 50), (150, 50)])
def test_coverage(model, elo, pairs):
    rng = random.Random(1)
    results = (simulated.simulated_match(model, elo, pairs, rng) for _ in range(200))
    assert 0.91 <= simulated.coverage(results, elo) < 1


def test_coverage_where_the_games_repeat():
    rng = random.Random(1)
    results = (simulated.repeated_match(simulated.tied, 50, 8, 40, rng) for _ in range(200))
    assert 0.9 <= simulated.coverage(results, 50) < 1
