import asyncio
import contextlib
import math
import pickle
import time
import tracemalloc

import pytest
from sampling import at_random, first_legal

from tictactoe import Board, InvalidBoardError, O, X, records
from tictactoe.arena import Bot, MatchResult, match
from tictactoe.variants import Pente


def test_each_opening_is_played_with_both_colours(tmp_path):
    openings = ["h8 h7", [0, 1], Board.from_moves("c3", 15)]
    result = match(Bot(nodes=500), at_random, board=Board(15), games=6, seed=1, openings=openings)
    firsts = [record.board.moves[0] for record in result.records]
    assert firsts[::2] == firsts[1::2] and set(firsts) == {112, 0, 32}
    assert [record.board.winner for record in result.records] == [X, O] * 3
    assert [record.tags["PB"] for record in result.records] == ["tictactoe", "at_random"] * 3
    assert (result.wins, result.draws, result.losses) == (6, 0, 0)
    records.write(result.records, tmp_path / "match.sgf")
    assert records.read(tmp_path / "match.sgf") == list(result.records)


@pytest.mark.parametrize(
    ("player", "reason", "tag"),
    [
        (lambda board: [][0], "raised IndexError", "F"),
        (lambda board: 99, "illegal move: 99 is off", "F"),
        (lambda board: None, "illegal move", "F"),
        (lambda board: time.sleep(20), "overran", "T"),
    ],
)
def test_a_failing_player_loses_and_the_match_goes_on(player, reason, tag):
    limit = 0.5 if tag == "T" else None
    result = match(player, first_legal, board=Board(), games=2, seed=1, time_limit=limit)
    assert result.losses == 2
    assert [(each.game, each.player, reason in each.reason) for each in result.forfeits] == [
        (0, "a", True),
        (1, "a", True),
    ]
    assert [record.tags["RE"] for record in result.records] == [f"W+{tag}", f"B+{tag}"]
    assert not any(record.board.is_over for record in result.records)


def test_a_player_gets_a_copy():
    def vandal(board):
        move = first_legal(board)
        board.__init__(9)
        return move

    assert match(vandal, first_legal, board=Board(), games=1, seed=1).records[0].board.rows == 3


def test_elo():
    def rated(scores):
        return MatchResult(tuple(scores), (), ())

    result = rated([1, 1, 1, 0] * 50)
    low, high = result.elo_interval
    assert result.elo == pytest.approx(190.85, abs=0.01)
    assert 135 < low < 155 and 225 < high < 245  # 75% ± 4.9, from 100 pairs with a spread of 0.25.
    assert rated([1, 0, 0, 0] * 50).elo_interval == pytest.approx((-high, -low))
    assert (
        rated([1] * 20).elo_interval[1]
        == math.inf
        > rated([1] * 20).elo
        > rated([1] * 19 + [0.5]).elo
    )
    assert rated([0.5] * 4).elo_interval[0] < 0 == rated([0.5] * 4).elo


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"games": 0}, ValueError),
        ({"openings": []}, ValueError),
        ({"openings": "b2"}, TypeError),
        ({"openings": [Board(4)]}, InvalidBoardError),
        ({"openings": ["a1 a2 b1 b2 c1"]}, InvalidBoardError),
    ],
)
def test_bad_arguments(options, error):
    with pytest.raises(error):
        match(first_legal, first_legal, **{"board": Board(), "games": 2, "seed": 1, **options})


def test_an_opening_under_other_rules_is_refused():
    opening = Pente.from_moves("j10 k10 j11")
    with pytest.raises(InvalidBoardError, match="opening 1 is not on the match's board and rules"):
        match(
            first_legal,
            first_legal,
            board=Pente(tournament=True),
            games=1,
            seed=1,
            openings=[opening],
        )


class Unprintable(Exception):
    def __str__(self):
        raise SystemExit


class Troubled:
    """Raises an error at one stage of each game."""

    def __init__(self, stage, error):
        self.stage, self.error = stage, error

    def reach(self, stage):
        if stage == self.stage:
            raise self.error

    def __str__(self):
        raise self.error

    def __call__(self, board):
        self.reach("move")
        return self if self.stage == "index" else first_legal(board)

    def __index__(self):
        raise self.error

    @contextlib.contextmanager
    def for_game(self, board, seed):
        self.reach("set-up")
        yield self
        self.reach("cleanup")


@pytest.mark.parametrize("stage", ["set-up", "move", "index", "cleanup"])
@pytest.mark.parametrize(
    "error", [asyncio.CancelledError(), GeneratorExit(), Unprintable(), OSError("\udcff")]
)
@pytest.mark.parametrize("limit", [None, 60])
def test_any_error_at_any_stage_loses_only_that_game(stage, error, limit, tmp_path):
    player = Troubled(stage, error)
    result = match(first_legal, player, board=Board(), games=2, seed=1, time_limit=limit)
    assert (result.wins, [each.player for each in result.forfeits]) == (2, ["b", "b"])
    records.write(result.records, tmp_path / "games.sgf")
    assert [game.tags["RE"] for game in records.read(tmp_path / "games.sgf")] == ["B+F", "W+F"]


def test_progress_gets_results_that_stay_as_they_were():
    def player(board):
        return first_legal(board) if board.turn is X else None

    steps = []
    whole = match(player, first_legal, board=Board(), games=4, seed=1, progress=steps.append)
    for count, step in enumerate(steps, 1):
        plain = MatchResult(
            whole.scores[:count], whole.records[:count], whole.forfeits[: count // 2]
        )
        assert (repr(step), step.score) == (repr(plain), plain.score)
        assert plain == step == pickle.loads(pickle.dumps(step))
    assert steps[-1] == whole != steps[0]


def test_progress_does_not_copy_the_games_so_far():
    def memory(games):
        steps = []

        def watch(so_far):
            steps.append((so_far, so_far.wins, so_far.elo))

        tracemalloc.start()
        match(first_legal, first_legal, board=Board(1), games=games, seed=1, progress=watch)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert memory(2000) < 15 * memory(200)
