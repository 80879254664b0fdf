"""`--rule` in `play`, `match` and `tournament`."""

import io

import pytest

from tictactoe import records
from tictactoe.cli import main

DOUBLE_THREE = "g8 a1 h8 a3 i7 a5 i6 a7"  # At i8.


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Types the lines, and gives all that was printed."""
    monkeypatch.chdir(tmp_path)

    def run(command, *lines, status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        assert main(command.split()) == status
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("name", ["game.txt", "game.sgf"])
def test_a_game_of_renju_is_saved_and_goes_on_under_renju(run, name):
    run("play --rule renju --two-players", *DOUBLE_THREE.split(), f"save {name}")
    assert "double three" in run(f"play {name}", "i8", "o15", "save")
    (game,) = records.read(name)
    assert (game.board.rows, game.board.rule, game.board["i8"]) == (15, "renju", None)
    assert len(game.board.moves) == 9


@pytest.mark.parametrize(("rule", "is_won"), [("freestyle", True), ("exact", False)])
def test_six_in_a_row_wins_only_in_freestyle(run, rule, is_won):
    out = run(f"play a1,a9,b1,c9,c1,e9,e1,g9,f1,i9 --rule {rule} --two-players", "d1")
    assert ("X has won" in out) == is_won


@pytest.mark.parametrize("command", ["match", "tournament"])
@pytest.mark.parametrize("start", ["--swap2", "--balanced 1", "--openings starts.txt"])
@pytest.mark.parametrize("rule", ["exact", "renju"])
def test_the_saved_games_have_the_rule(run, tmp_path, command, start, rule):
    (tmp_path / "starts.txt").write_text("e5 e4 f4\n")
    options = f"--rule {rule} {start} --games 2 --nodes 300 --seed 1 --output games.sgf"
    run(f"{command} level:4 level:1 9 {options}")
    games = records.read("games.sgf")
    assert [(game.board.rule, game.board.is_over) for game in games] == [(rule, True)] * 2


def test_openings_of_another_rule_are_refused(run):
    run("play h8,h7 --rule renju", "save starts.sgf")
    out = run("match level:1 level:2 --openings starts.sgf", status=2)
    assert "it is renju, and the match is freestyle" in out
