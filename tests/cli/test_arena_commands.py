"""`tictactoe tournament`, and the openings and the sequential test of `tictactoe match`."""

import json

import pytest

from tictactoe import Board, arena, records
from tictactoe.cli import _terminal, main

FIELD = ["level:1", "mid=level:3", "level:7", "7", "-k", "4", "--games", "4"]
TESTED = ["match", "level:5", "level:1", "7", "-k", "4", "--games", "200", "--sprt", "-20", "100"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def as_json(capsys, *words):
    assert main([*words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_tournament_gives_what_the_api_gives(capsys):
    levels = {"level:1": 1, "mid": 3, "level:7": 7}
    field = {name: arena.Bot(level=level, seed=0) for name, level in levels.items()}
    result = arena.tournament(field, board=Board(7, k=4), games=4, seed=0, anchor="mid")
    data = as_json(capsys, "tournament", *FIELD, "--anchor", "mid", "--jobs", "2")
    assert {each["name"]: each["elo"] for each in data["players"]} == result.ratings
    assert [tuple(each["elo_interval"]) for each in data["players"]] == [*result.intervals.values()]
    wins = {(each["a"], each["b"]): each["wins"] for each in data["matches"]}
    assert wins == {pair: match.wins for pair, match in result.matches.items()}
    assert main(["tournament", *FIELD, "--anchor", "mid"]) == 0
    assert capsys.readouterr().out == f"{result}\n"


def test_an_interrupted_tournament_saves_its_games_and_goes_on(capsys, monkeypatch, tmp_path):
    def interrupt(_, done, *__):
        if done == 5:
            raise KeyboardInterrupt

    command = ["tournament", *FIELD, "--output", "games.sgf", "--checkpoint", "kept"]
    with monkeypatch.context() as patch:
        patch.setattr(_terminal.StatusLine, "bar", interrupt)
        assert main(command) == 130
    assert "95% interval" in capsys.readouterr().out and len(records.read("games.sgf")) == 5
    assert main(command) == 0
    resumed = capsys.readouterr()
    assert main(["tournament", *FIELD]) == 0
    assert resumed.out == capsys.readouterr().out
    assert {game.tags["PB"] for game in records.read("games.sgf")} == {"level:1", "mid", "level:7"}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["games.sgf", "kept"]


def test_forfeits_and_repeats_are_reported(capsys):
    assert main(["tournament", "a=builtins:print", "b=builtins:repr", "3", "--games", "4"]) == 0
    shown = capsys.readouterr()
    assert "a against b, game 2: b made an illegal move" in shown.out
    assert "2 games of 4 duplicated another" in shown.err


@pytest.mark.parametrize("command", ["match", "tournament"])
def test_balanced_openings_are_played(command, capsys):
    options = ["--games", "6", "--balanced", "3", "--seed", "2", "--output", "games.sgf"]
    as_json(capsys, command, "level:1", "level:2", "4", *options)
    firsts = [game.board.moves[:1] for game in records.read("games.sgf")]
    assert sorted(firsts) == sorted(2 * [o.moves for o in arena.openings(Board(4), 3, seed=2)])


def test_a_sequential_test_ends_a_match_alike_with_any_jobs(capsys, tmp_path):
    data = as_json(capsys, *TESTED, "--alpha", "0.01")
    assert data == as_json(capsys, *TESTED, "--alpha", "0.01", "--jobs", "2", "--output", "a.sgf")
    assert data["sprt"]["verdict"] == "H1" and data["sprt"]["llr"] >= data["sprt"]["bounds"][1] > 4
    assert len(records.read("a.sgf")) == data["wins"] + data["draws"] + data["losses"] < 200
    assert [path.name for path in tmp_path.iterdir()] == ["a.sgf"]
    assert main([*TESTED, "--games", "2"]) == 0
    assert "no verdict yet" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("tournament level:1 3", "number of players must be from 2"),
        ("tournament level:1 level:1 3", "two players are called 'level:1'"),
        ("tournament level:1 egnine level:2", "'egnine' is no player"),
        ("tournament level:1 level:2 egnine", "'egnine' is no player"),
        ("tournament level:1 level:2 3 --anchor engine", "anchor must name one"),
        ("tournament level:1 level:2 3 --games 0", "games must be from 1"),
        ("tournament level:1 level:2 3 --balanced 0", "--balanced must be from 1"),
        ("match level:1 level:2 3 --balanced 99", "only 47 of 99 balanced openings"),
        ("match level:1 level:2 3 --sprt 5 0", "elo0 must be less than elo1"),
        ("match level:1 level:2 3 --beta 0.1", "need --sprt"),
    ],
)
def test_bad_input_is_named_and_leaves_no_file(command, cause, capsys, tmp_path):
    assert main([*command.split(), "--output", "games.sgf"]) == 2
    assert cause in capsys.readouterr().err and list(tmp_path.iterdir()) == []
