import dataclasses
import itertools
import math
import pickle
import random

import pytest
import simulated
import stored_rows
from sampling import at_random, first_legal

from tictactoe import Board, RecordError
from tictactoe.arena import Bot, MatchResult, TournamentResult, tournament

FIELD = {"left": first_legal, "weak": Bot(level=1, memory_mb=1), "good": Bot(level=7, memory_mb=1)}
OPENINGS = ["a1", "b2", "c3", "d4", "d1"]


def play(**options):
    usual = {"board": Board(7, k=4), "games": 6, "seed": 1, "openings": OPENINGS}
    return tournament(**{"players": FIELD, **usual, **options})


def moves(result):
    return {pair: [r.board.moves for r in match.records] for pair, match in result.matches.items()}


def rated(scores, anchor=None):
    """From the scores of each match, under a name such as "ab"."""
    matches = {tuple(pair): MatchResult(tuple(each), (), ()) for pair, each in scores.items()}
    return TournamentResult(tuple(sorted(set("".join(scores)))), matches, anchor)


def test_every_pair_plays_its_games_with_both_colours():
    result = play()
    assert list(result.matches) == list(itertools.combinations(FIELD, 2))
    for (a, b), match in result.matches.items():
        assert [record.tags["PB"] for record in match.records] == [a, b] * 3
        firsts = [record.board.moves[0] for record in match.records]
        assert firsts[::2] == firsts[1::2] and len(set(firsts)) == 3
        assert result.between(a, b).wins == result.between(b, a).losses == match.wins
    assert result.games == len(result.records) == sum(result.points.values()) == 18
    assert next(iter(result.ratings)) == "good"
    assert moves(result) == moves(play()) != moves(play(seed=2))
    with pytest.raises(KeyError, match="no match between 'good' and 'good'"):
        result.between("good", "good")


def test_a_failing_player_is_blamed_from_either_side():
    result = play(players={"bad": lambda _: 1 / 0, "left": first_legal}, games=1)
    assert result.between("bad", "left").forfeits[0].player == "a"
    assert result.between("left", "bad").forfeits[0].player == "b"


def test_ratings_are_those_that_expect_each_players_points():
    def scores(won):
        return [1] * won + [0] * (9000 - won)

    result = rated({"ab": scores(6000), "bc": scores(6000), "ac": scores(7200)})
    step = 400 * math.log10(2)
    assert result.ratings == pytest.approx({"a": step, "b": 0, "c": -step}, abs=0.1)
    anchored = dataclasses.replace(result, anchor="c")
    assert anchored.ratings == pytest.approx({"a": 2 * step, "b": step, "c": 0}, abs=0.1)
    assert anchored.intervals["c"] == (0, 0)


def test_two_players_are_rated_as_in_their_match():
    result = rated({"ab": [1, 1, 1, 0, 0.5, 0, 1, 0.5] * 50}, anchor="b")
    match = result.between("a", "b")
    assert result.ratings["a"] == pytest.approx(match.elo, abs=0.5)
    assert result.intervals["a"] == pytest.approx(match.elo_interval, abs=1.5)


@pytest.mark.parametrize("games", [1, 20, 20_000])
def test_a_clean_sweep_has_a_finite_rating(games):
    result = rated({"ab": [1] * games, "bc": [1] * games, "ac": [1] * games})
    assert list(result.ratings) == ["a", "b", "c"]
    assert result.ratings["b"] == pytest.approx(0, abs=1e-3)
    assert result.ratings["a"] == pytest.approx(result.between("a", "b").elo, rel=0.5)
    for name, (low, high) in result.intervals.items():
        assert -math.inf < low < result.ratings[name] < high < math.inf
    assert (result.intervals["a"][0] > 0) == (games > 1)


def test_a_hopeless_player_does_not_blur_the_others():
    close = {pair: [1, 0, 1, 1, 0, 0.5] * 10 for pair in ("ab", "ac", "bc")}
    alone, joined = rated(close), rated({**close, **{a + "z": [1] * 60 for a in "abc"}})
    for name in "abc":
        assert joined.ratings[name] == pytest.approx(alone.ratings[name], abs=1)
        assert joined.intervals[name] == pytest.approx(alone.intervals[name], abs=2)
    assert -1300 < joined.ratings["z"] < joined.intervals["z"][1] < -500


def test_repeated_games_change_neither_ratings_nor_intervals():
    field = {"left": first_legal, "random": at_random, "bad": lambda _: None}
    once, often = (play(players=field, openings=None, games=games) for games in (2, 40))
    assert often.ratings == pytest.approx(once.ratings, abs=0.01)
    for name in field:
        assert often.intervals[name] == pytest.approx(once.intervals[name], abs=0.1)


def test_any_results_give_ratings_inside_finite_intervals():
    rng = random.Random(1)
    kinds = [[1], [0], [0.5], [1, 0], [1, 1, 1, 0.5]]
    for _ in range(12):
        pairs = map("".join, itertools.combinations("abcde"[: rng.randint(2, 5)], 2))
        result = rated({pair: rng.choice(kinds) * rng.choice([0, 1, 3, 500]) for pair in pairs})
        assert min(result.ratings.values()) - 1e-6 < 0 < max(result.ratings.values()) + 1e-6
        for name, (low, high) in result.intervals.items():
            assert -1e6 < low < result.ratings[name] < high < 1e6


@pytest.mark.parametrize("model", [simulated.lopsided, simulated.tied])
def test_coverage(model):
    coverage = simulated.rating_coverage(model, (0, 80, 250), 30, 60, random.Random(1))
    assert 0.9 <= coverage < 1


def test_the_cross_table():
    result = rated({"ab": [0, 0.5], "ac": [1, 1], "bc": [1, 0]}, anchor="c")
    rows = [line.split() for line in str(result).splitlines()]
    assert rows[0] == ["Player", "Elo", "95%", "interval", "Points", "Games", "1", "2", "3"]
    assert [row[:2] + row[6:] for row in rows[1:]] == [
        ["1", "a", "2.5", "4", "-", "0.5", "2"],
        ["2", "b", "2.5", "4", "1.5", "-", "1"],
        ["3", "c", "1", "4", "0", "1", "-"],
    ]


def test_progress_gets_results_that_stay_as_they_were():
    steps = []
    whole = play(games=3, progress=steps.append)
    assert [step.games for step in steps] == list(range(1, 10))
    assert [len(match.scores) for match in steps[5].matches.values()] == [2, 2, 2]
    assert steps[-1] == whole == pickle.loads(pickle.dumps(steps[-1])) != steps[0]
    assert str(steps[0]) == str(pickle.loads(pickle.dumps(steps[0])))


def test_it_goes_on_from_a_checkpoint_to_more_games_or_fewer(tmp_path):
    def interrupt(so_far):
        if so_far.games == 8:
            raise KeyboardInterrupt

    path, steps = tmp_path / "kept", []
    with pytest.raises(KeyboardInterrupt) as raised:
        play(games=3, checkpoint=path, progress=interrupt)
    assert raised.value.partial.games == 8
    longer = play(games=12, seed=None, checkpoint=path, progress=steps.append)
    assert moves(longer) == moves(play(games=12)) and len(steps) == 36 - 8
    assert moves(play(games=5, checkpoint=path, progress=pytest.fail)) == moves(play(games=5))


def test_a_checkpoint_of_other_work_or_a_damaged_one_is_left_alone(tmp_path):
    path = tmp_path / "kept"
    play(games=1, checkpoint=path)
    with pytest.raises(RecordError, match=r"player weak differs in .*the setting level"):
        play(players={**FIELD, "weak": Bot(level=2)}, checkpoint=path)
    stored_rows.put(path, ["weak", "gone", 0], [])
    damaged = stored_rows.rows(path)
    with pytest.raises(RecordError, match=r"damaged: result .*'gone'"):
        play(checkpoint=path)
    assert stored_rows.rows(path) == damaged


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"players": [first_legal, at_random]}, TypeError, "dictionary"),
        ({"players": {"one": first_legal}}, ValueError, "number of players"),
        ({"players": {**FIELD, 3: first_legal}}, TypeError, "must be a string"),
        ({"players": {**FIELD, "\x1b[2J": first_legal}}, ValueError, "printable"),
        ({"players": {**FIELD, "odd": 3}}, TypeError, "player 'odd' must be callable"),
        ({"anchor": "nobody"}, ValueError, "anchor"),
        ({"games": 0}, ValueError, "games"),
        ({"games": 5_000_000}, ValueError, "games"),
        ({"time_limit": 0}, ValueError, "time_limit"),
    ],
)
def test_bad_arguments(options, error, cause, tmp_path):
    with pytest.raises(error, match=cause):
        play(**options, checkpoint=tmp_path / "kept")
    assert list(tmp_path.iterdir()) == []
