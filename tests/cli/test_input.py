"""Whatever one command prints, the others take."""

import io
import json
import os
import sys
from pathlib import Path

import pytest

from tictactoe import Board, records
from tictactoe.cli import main


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=b""):
        data = typed if isinstance(typed, bytes) else typed.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = main(list(arguments))
        out, err = capsys.readouterr()
        return err if status == 2 else out

    return run


POSITIONS = [
    ["X../.O./..."],
    ["XX../..../..../O... k=3 turn=X"],
    ["b2 b1 a1 c3 a3 a2 c1", "--size", "3"],
    ["h8 h7 o15"],
    ["XX.X/OO../O... k=3", "--rule", "exact"],
    ["g8 a1 h8 a3 i7 a5 i6 a7", "--rule", "renju"],
    ["b1 a1", "--game", "terni", "--rule", "no-centre"],
    ["XOX/O../.XO", "--game", "terni"],
    ["j10 k10 a1 l10 m10", "--game", "pente", "--rule", "tournament"],
]
PRINTERS = [
    "show",
    "solve --nodes 3000 --moves --distance",
    "solve --nodes 3000 --json",
    "analyse --nodes 300",
    "analyse --nodes 300 --json",
]


@pytest.mark.parametrize("terminal", [False, True])
@pytest.mark.parametrize(
    ("position", "printer"),
    [(p, c) for p in POSITIONS for c in PRINTERS if not ("pente" in p and "solve" in c)],
)
def test_output_reads_back(run, monkeypatch, tmp_path, position, printer, terminal):
    expected = run("show", *position)
    assert "1 " in expected and "tictactoe:" not in expected
    with monkeypatch.context() as patch:
        patch.setattr(sys.stdout, "isatty", lambda: terminal)
        patch.setenv("TERM", "xterm")
        printed = run(*printer.split(), *position)
    (tmp_path / "saved.txt").write_text(printed, encoding="utf-8")
    assert run("show", "-", typed=printed) == expected
    assert run("show", "saved.txt") == expected


def test_the_tags_below_a_game_are_not_options(run):
    board = Board.from_moves("h8 h7", 15)
    records.write(records.Record(board, {"PB": "k=3", "EV": "game=terni", "RE": "B+R"}), "a.sgf")
    assert run("show", "-", typed=run("show", "a.sgf")) == run("show", "h8 h7")


def test_a_variants_output_is_not_taken_for_another_game(run):
    printed = run("show", "--game", "terni")
    assert "expected one game" in run("show", "-", "--game", "pente", typed=printed)


@pytest.mark.parametrize("text", ["X../XO./.O.\n", "X23\nXO6\n7O9", "1 0 0\n1 2 0\n0 2 0\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_grid_in_a_file_or_on_standard_input(run, tmp_path, text, encoding):
    (tmp_path / "position.txt").write_text(text, encoding)
    for source in ("position.txt", "-"):
        answer = json.loads(run("solve", source, "--json", typed=text.encode(encoding)))
        assert (answer["position"], answer["name"]) == ("X../XO./.O.", "a3")


@pytest.mark.parametrize("grid", ["X23/XO6/7O9", "100/120/020", "1 X..\n2 XO.\n3 .O."])
def test_a_grid_with_digits_is_no_size_and_no_move(run, grid):
    assert run("show", grid) == run("show", "X../XO./.O.")


def test_a_bad_grid_in_a_file_is_refused_as_a_grid(run, tmp_path):
    (tmp_path / "position.txt").write_text("X..\n---\n..O\n")
    assert "position.txt: '---' could mean a ruler" in run("solve", "position.txt")


@pytest.mark.parametrize("name", ["game.sgf", "game.psq", "game.txt"])
def test_a_game_file_on_standard_input(run, tmp_path, name):
    records.write(Board.from_moves("e5 e4 d4", 9), name)
    data = (tmp_path / name).read_bytes()
    assert run("show", "-", "--ply", "2", typed=data) == run("show", name, "--ply", "2")
    assert "decisive" in json.loads(run("analyse", "-", "--nodes", "99", "--json", typed=data))


def test_errors_name_standard_input(run):
    assert run("show", "-", typed="(;SZ[15];B[aa];W[aa])").startswith("tictactoe: standard input")
    assert '"position"' in run("show", "-", typed='{"wins": 1}')


@pytest.mark.skipif(os.name != "posix", reason="needs names for pipes")
def test_a_pipe_with_a_name(run):
    reader, writer = os.pipe()
    os.write(writer, b"# size=9\ne5 e4\n")
    os.close(writer)
    assert run("show", f"/dev/fd/{reader}") == run("show", "e5 e4", "--size", "9")
    os.close(reader)


def test_rows_from_the_bottom(run):
    assert run("show", "a1 b14", "--rows-from-bottom") == run("show", "a15 b2")
    assert "a1, counted from the top: a15 is taken" in run("show", "a1 a1", "--rows-from-bottom")
    assert "'a16' is off" in run("show", "a16", "--rows-from-bottom")


def test_a_size_that_was_assumed_is_named(run):
    assert "15x15 was assumed: give the board with --size" in run("show", "h8 r17")
    assert "assumed" not in run("show", "h8 r17", "--size", "15")
    assert "assumed" not in run("show", "h8 h8")


def test_a_numbered_grid_that_begins_like_the_move_o2(run):
    assert run("show", "-", typed="O23\n4X6\n789\n") == run("show", "O../.X./...")


@pytest.mark.parametrize("position", [["h8 h7"], ["j10 k10", "--game", "pente"]])
def test_convert_takes_what_show_prints(run, tmp_path, position):
    printed = run("show", *position)
    (tmp_path / "saved.txt").write_text(printed, encoding="utf-8")
    target = "out.sgf" if len(position) == 1 else "out.txt"
    for source in ("saved.txt", "-"):
        answer = run("convert", source, target, typed=printed)
        if "pente" in position:
            assert "set-up stones" in answer
        else:
            assert records.read(target)[0].board == Board.from_moves("h8 h7", 15)


def test_convert_takes_games_on_standard_input(run):
    assert "Wrote 2 games" in run("convert", "-", "out.sgf", typed="h8 h7\na1 b2\n")
    assert "standard input, line 2" in run("convert", "-", "out.sgf", typed="h8 h7\na1 a1\n")


def test_files_whose_rows_count_from_the_bottom(run, tmp_path):
    (tmp_path / "game.txt").write_text("a1 b14\n")
    expected = Board.from_moves("a15 b2", 15)
    assert run("show", "game.txt", "--rows-from-bottom").startswith(str(expected))
    run("convert", "game.txt", "out.sgf", "--rows-from-bottom")
    assert records.read("out.sgf")[0].board == expected
    match = "match level:1 level:1 --games 1 --openings game.txt --output played.sgf"
    run(*match.split(), "--rows-from-bottom")
    assert records.read("played.sgf")[0].board.moves[:2] == expected.moves


@pytest.mark.parametrize(
    ("options", "seconds"), [("--level 9", None), ("--level 9 --time 2", 2), ("--level 10", 0.5)]
)
def test_play_gives_a_lower_level_only_the_clock_that_was_asked_for(
    run, monkeypatch, options, seconds
):
    clocks = []

    def move(_engine, board, time, nodes):
        clocks.append(time)
        return board.legal_moves()[0]

    monkeypatch.setattr("tictactoe.Engine.move", move)
    run("play", "--side", "O", *options.split(), typed="quit\n")
    assert clocks == [seconds]


def test_play_counts_typed_rows_from_the_bottom_if_asked(run):
    run("play", "--two-players", "--rows-from-bottom", typed="a1\nsave game.txt\nquit\n")
    assert "a3" in Path("game.txt").read_text()


def test_a_foreign_game_file_is_not_refused_as_a_grid(run, tmp_path):
    (tmp_path / "old.rec").write_text("First\nSecond\n8,8,120\n7,7,45\n")
    for command in ("show old.rec", "convert old.rec new.sgf"):
        assert "a Gomotur record; the formats that can be read" in run(*command.split())


@pytest.mark.parametrize("rule", ["freestyle", "exact", "renju"])
@pytest.mark.parametrize("position", ["15", "h8 h7", "X..../...../...../...../....."])
def test_rule_tells_a_position_that_names_none(run, position, rule):
    assert Board.from_string(run("show", position, "--rule", rule)).rule == rule


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["X../.../... rule=exact", "--rule", "freestyle"], "contradicts the text's rule=exact"),
        (["15", "--rule", "renju", "--rule", "exact"], "--rule exact contradicts --rule renju"),
        (["j10", "--game", "pente", "--rule", "exact"], "does not apply to --game pente"),
        (["X../.../...\ngame=terni", "--rule", "exact"], "--rule exact does not apply to "),
        (["4", "--rule", "renju"], "renju is five in a row"),
    ],
)
def test_a_rule_that_does_not_fit_is_refused(run, arguments, cause):
    assert cause in run("show", *arguments)


FOUL = "g8 a1 h8 a3 i7 a5 i6 a7 i8"


@pytest.mark.parametrize("command", ["show", "solve", "analyse"])
def test_a_typed_forbidden_move_names_its_rule(run, command):
    assert "renju forbids X a double three" in run(command, FOUL, "--rule", "renju")


def test_show_names_the_forbidden_move_that_ended_a_file(run, tmp_path):
    (tmp_path / "game.txt").write_text(FOUL)
    shown = run("show", "game.txt", "--rule", "renju")
    assert "(* is forbidden to X)" in shown and "Result: W+\nNot played: move 9, 'i8'" in shown
    assert shown.startswith(run("show", "-", typed=shown))


@pytest.mark.parametrize("suffix", [".psq", ".sgf", ".txt"])
def test_convert_tells_a_rule_which_the_file_then_keeps(run, tmp_path, suffix):
    (tmp_path / "game.txt").write_text(FOUL)
    target = f"renju{suffix}"
    run("convert", "game.txt", target, "--rule", "renju")
    assert "rule=renju" in run("show", target) and "Result: W+" in run("show", target)
    for command in (["show", target], ["convert", target, "other.sgf"]):
        assert "(renju), but exact was asked for" in run(*command, "--rule", "exact")


@pytest.mark.parametrize("rule", ["exact", "renju"])
def test_prove_refuses_a_rule_by_name(run, tmp_path, rule):
    assert rule in run("prove", "5", "--rule", rule, "--output", "a.proof")
    assert not list(tmp_path.iterdir())
