import json
import sys

import pytest

from tictactoe import Board, records, suites
from tictactoe.cli import main
from tictactoe.cli._main import COMMANDS


def test_solve(run):
    assert "A draw with perfect play" in run("solve", "4")
    assert "X wins" in run("solve", "5x6", "-k", "4")
    assert "X wins" in run("solve", "-o-/-x-/---")
    assert "c1    loses in 4 plies" in run("solve", ".X./..X/OOX", "--moves", "--distance")
    assert "X wins in 9 plies" in run("solve", "--game", "terni", "--distance")
    data = json.loads(run("solve", "-", "--json", typed="x x .\no o .\n. . .\n"))
    assert (data["winner"], data["name"], data["solved"]) == ("X", "c1", True)
    data = json.loads(run("solve", "20", "--nodes", "100", "--json", status=1))
    assert (data["value"], data["solved"], data["nodes"]) == (None, False, 100)


@pytest.mark.parametrize(
    "arguments",
    [
        "solve 21",
        "solve 4x",
        "solve X0./.../...",
        "solve 3 -k 9",
        "solve --time nan",
        "solve --nodes many",
        "solve --game pente",
        "solve --rule anywhere",
        "show",
        "show missing.psq",
        "show h8h8",
        "convert missing.psq out.sgf",
        "play --level 11",
        "play 15 --game pente",
        "match engine nobody:nothing",
        "match engine no-such-program",
        "match engine engine --output many.psq",
        "bench missing.tsv",
        "dance",
    ],
)
def test_bad_input_is_one_line(run, arguments):
    assert run(*arguments.split(), status=2).count("\n") == 1


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(run, command):
    assert f"examples:\n  tictactoe {command}" in run(command, "--help")


def test_show_and_convert(run, tmp_path):
    board = Board.from_moves("h8 h7 i7", 15)
    records.write(records.Record(board, {"PB": "\x1b[2JName"}), "game.sgf")
    run("convert", "game.sgf", "game.psq")
    assert str(board) in run("show", "game.psq")
    assert str(Board.from_moves("h8", 15)) in run("show", "game.sgf", "--ply", "1")
    assert run("show", "h8 h7 i7", "--svg") == board.to_svg() + "\n"
    (tmp_path / "games.txt").write_text("h8h8\nh8h7\n")
    assert "line 1" in run("convert", "games.txt", "out.sgf", status=2)
    assert "Wrote 1 game " in run("convert", "games.txt", "out.sgf", "--skip-bad")


def test_play_with_mistakes_undo_hint_save_and_resume(run):
    text = run("play", "--two-players", typed="z9\nundo\nb2\nb2\nA 1\nundo\nhint\nb1\nsave\n")
    for expected in (
        "off the board",
        "no move of yours",
        "taken by X",
        "it draws",
        "play game.txt",
    ):
        assert expected in text
    assert records.read("game.txt")[0].board.moves == (4, 1)
    assert "X has won" in run("play", "game.txt", typed="a1\nc1\nc3\nsave\nquit\n")
    assert "Replace it?" in run("play", typed="save\nn\n")
    assert records.read("game.txt")[0].board.is_over


@pytest.mark.parametrize("game", [["20"], ["--game", "pente"], ["--game", "terni"]])
def test_the_computer_can_begin(run, game):
    text = run("play", *game, "--side", "o", typed="a1\nb1\nundo\nsave\n")
    assert text.count("X plays") >= 2 and "Saved" in text
    assert "You are O" in run("play", "game.txt")


def test_a_terminal_gets_colour_unless_told_not_to(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    for no_colour in ("", "1"):
        monkeypatch.setenv("NO_COLOR", no_colour)
        main(["show", "t20", "--size", "20"])
        text = capsys.readouterr().out
        assert ("\x1b" in text) == (not no_colour)
    assert "[X]" in text and max(map(len, text.splitlines())) <= 80


def test_match(run, tmp_path):
    (tmp_path / "openings.txt").write_text("e5 e4\n")
    arguments = ["engine", "sampling:at_random", "9", "--games", "2", "--nodes", "500"]
    data = json.loads(
        run("match", *arguments, "--openings", "openings.txt", "--output", "m.sgf", "--json")
    )
    assert (data["wins"], data["elo_interval"][1]) == (2, None)
    assert [game.board.moves[:2] for game in records.read("m.sgf")] == [(40, 31)] * 2


def test_generate_and_an_interrupted_bench(run, tmp_path):
    run("generate", "4", "--count", "10", "--output", "suite.tsv")
    assert len(suites.read("suite.tsv")) == 10
    (tmp_path / "tiring.py").write_text(
        "calls = []\n"
        "def choose(board):\n"
        "    print('thinking')\n"
        "    calls.append(board)\n"
        "    if len(calls) == 5:\n"
        "        raise KeyboardInterrupt\n"
        "    return board.legal_moves()[0]\n"
    )
    arguments = [
        "bench",
        "suite.tsv",
        "engine",
        "tiring:choose",
        "--nodes",
        "99999",
        "--checkpoint",
        "kept",
    ]
    players = json.loads(run(*arguments, "--json", status=130))["players"]
    assert [(each["total"], each["optimal"] == 10) for each in players] == [(10, True), (4, False)]
    assert "100.0%" in run(*arguments, "--mistakes")
    assert len(sys.modules["tiring"].calls) == 11
