"""`--swap2` in `play`, `match` and `tournament`."""

import io
import json
import shutil
from pathlib import Path

import pytest

from tictactoe import records
from tictactoe.cli import main

SAMPLES = Path(__file__).parents[1] / "samples"
GOOD_FOR_X, GOOD_FOR_O = ["h8", "a1", "i8"], ["a1", "h8", "o15"]


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    """Types the lines and saves. Gives what was printed, the moves, `People` and `Swap2`."""
    monkeypatch.chdir(tmp_path)

    def run(arguments, *lines, name="game.txt"):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*lines, f"save {name}", "y"])))
        assert main(["play", *arguments.split(), "--nodes", "1000", "--seed", "1"]) == 0
        (record,) = records.read(name)
        moves = [record.board.name(move) for move in record.board.moves]
        return capsys.readouterr().out, moves, record.tags["People"], record.tags["Swap2"]

    return run


def test_a_person_opens_and_the_computer_takes_the_better_side(play):
    out, *saved = play("15 --swap2", *GOOD_FOR_X)
    assert saved == [GOOD_FOR_X, "O", "opener O, chosen at 3 stones"]
    assert "You are the opener" in out and "The chooser takes X. You are O." in out
    _, moves, *saved = play("15 --swap2", *GOOD_FOR_O)
    assert (len(moves), saved) == (4, ["X", "opener X, chosen at 3 stones"])


@pytest.mark.parametrize(
    ("typed", "plies", "side", "tag"),
    [
        (["h9", "hint"], 3, "O", "no side chosen"),
        (["O"], 3, "O", "opener X, chosen at 3 stones"),
        (["take x"], 4, "X", "opener O, chosen at 3 stones"),
        (["add", "hint", "a15"], 4, "O", "no side chosen"),
        (["add", "a15", "h9"], 5, "O", "opener X, chosen at 5 stones"),
    ],
)
def test_a_person_chooses(play, typed, plies, side, tag):
    out, moves, *saved = play("h8,a1,i8 --swap2", *typed)
    assert (len(moves), saved) == (plies, [side, tag])
    assert ("Try " in out) == ("hint" in typed)
    assert ("expected x, o or add" in out) == (typed[0] == "h9")


def test_undo_goes_back_through_the_choice(play):
    _, *saved = play("15 --swap2", *GOOD_FOR_X, "g8", "undo")
    assert saved == [GOOD_FOR_X, "O", "opener O, chosen at 3 stones"]
    _, *saved = play("game.txt", "undo")
    assert saved == [GOOD_FOR_X[:2], "X", "no side chosen"]
    out, *saved = play("game.txt", "undo", "undo", "undo")
    assert saved == [[], "X", "no side chosen"] and out.count("no move of yours") == 1


@pytest.mark.parametrize("typed", [["x"], ["o"], ["add"], ["add", "a8", "o8", "undo"]])
def test_the_computers_offer_cannot_be_taken_back(play, typed):
    _, offer, *_ = play("15 --swap2 --side O")
    out, *saved = play("game.txt", *typed, "undo", "undo")
    assert saved == [offer, "O", "no side chosen"] and out.count("no move of yours") == 1


@pytest.mark.parametrize("name", ["game.txt", "game.sgf"])
def test_two_people_stop_and_go_on_at_every_step(play, name):
    play("15 --swap2 --two-players", name=name)
    for typed in (["h8"], ["a1"], ["i8"], ["add", "c3"], ["d4"], ["o"], ["e5"]):
        _, moves, *saved = play(name, *typed, name=name)
    assert (len(moves), saved) == (6, ["XO", "opener O, chosen at 5 stones"])


def test_a_stored_game_goes_on(play):
    shutil.copy(SAMPLES / "saved-swap2-1.txt", "stored.txt")
    _, *saved = play("stored.txt", "undo")
    assert saved == [GOOD_FOR_X[:2], "X", "no side chosen"]


@pytest.mark.parametrize(
    ("tag", "prompt", "is_ignored"),
    [("No\xa0side  chosen", "Chooser: take", False), ("yes", "O to move>", True)],
)
def test_an_edited_tag_is_read_or_reported(tag, prompt, is_ignored, tmp_path, monkeypatch, capsys):
    path = tmp_path / "game.txt"
    path.write_text(f"# size=15x15\n# Swap2: {tag}\nh8 a1 i8\n", encoding="utf-8")
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert main(["play", str(path)]) == 0
    out, err = capsys.readouterr()
    assert prompt in out and ("is ignored" in err) == is_ignored


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("play a1,a2,a3,a4,a5,a6", "too late"),
        ("play X../.O./...", "empty board"),
        ("play --game pente", "Pente"),
        ("match engine engine --balanced 5", "no --openings or --balanced"),
        ("tournament engine level:1 h8,h7", "empty board"),
    ],
)
def test_what_is_refused(command, cause, capsys):
    assert main([*command.split(), "--swap2"]) == 2
    assert cause in capsys.readouterr().err


def test_matches_and_tournaments_say_who_had_which_colour(tmp_path, capsys):
    output = str(tmp_path / "games.sgf")
    options = ["level:6", "level:1", "9", "--games", "2", "--nodes", "500", "--swap2"]
    for command in ("match", "tournament"):
        assert main([command, *options, "--json", "--output", output]) == 0
        data = json.loads(capsys.readouterr().out)
        colours = ["X" if "6" in game.tags["PB"] else "O" for game in records.read(output)]
        assert data.get("matches", [data])[0]["colours"] == colours
    assert main(["match", *options]) == 0
    assert " as X and " in capsys.readouterr().out


def test_an_opening_that_ends_in_a_forbidden_move_is_refused(tmp_path, capsys):
    path = tmp_path / "openings.txt"
    path.write_text("h8 h7\ng8 a1 h8 a3 i7 a5 i6 a7 i8\n")
    arguments = ["match", "level:1", "level:1", "15", "--rule", "renju", "--openings", str(path)]
    assert main(arguments) == 2
    assert "opening 2: move 9, 'i8'" in capsys.readouterr().err
