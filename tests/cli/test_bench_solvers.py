import csv
import json
import re
import shlex
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tictactoe import Board, suites
from tictactoe._pictures.cactus_plot import draw
from tictactoe.cli import main

SAMPLES = Path(__file__).parents[1] / "samples"
DRAWS = "program:" + shlex.join([sys.executable, "-S", "-c", "while input(): print(0, flush=True)"])


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delitem(sys.modules, "guesses", raising=False)
    shutil.copy(SAMPLES / "generate-mixed-1.tsv", "suite.tsv")
    Path("guesses.py").write_text(
        "import os\n"
        "def wins(board): print('hm'); return 1\n"
        "def shouts(board): raise ValueError('\\x1b[31m')\n"
        "def dies(board): return 0 if board._empties() > 10 else os._exit(1)\n"
    )

    def run(*arguments, status=0):
        assert main(["bench", *arguments]) == status
        output = capsys.readouterr()
        return output.out if output.out else output.err

    return run


def test_several_solvers_in_one_table(bench):
    shown = bench("suite.tsv", "solver", "guesses:wins", "level:1", "--distance")
    rows = [" ".join(line.split()) for line in shown.splitlines()]
    assert re.match(r"solver all 9 9 \S+ \w+ 0 0 100.0% 9/9 6/6 3 ", rows[4])
    assert rows[7].startswith("guesses:wins hard 3 1 13.33 s 2 0 33.3% - - 1 ")
    assert shown.count("  a b c d e f g\n") == 3 and "--mistakes shows 3 more" in shown
    assert " chance " in rows[10] and rows[11].startswith("level:1 9 ")
    assert bench("suite.tsv", "guesses:wins", "--solvers", "--mistakes").count("said a win") == 6


def test_json_on_workers_that_die(bench):
    shown = json.loads(bench("suite.tsv", DRAWS, "guesses:dies", "--jobs", "2", "--json"))
    program, dies = shown["solvers"]
    assert (program["correct"], program["wrong"], program["never_ran"]) == (3, 6, None)
    assert program["by_difficulty"]["hard"]["total"] == 3 and len(program["answers"]) == 9
    assert dies["by_difficulty"]["easy"]["failed"] == 3 and dies["by_difficulty"]["hard"]["correct"]


def test_those_that_never_ran_have_no_share_and_the_others_go_on(bench):
    names = ["program:./missing", "program:", "guesses:missing", "guesses:shouts", "solver"]
    shown = bench("suite.tsv", *names, status=2)
    assert shown.count("never ran:") == 4 and " 0.0%" not in shown and "\x1b" not in shown
    assert shown.count("100.0%") == 4


def test_a_stored_checkpoint_is_not_asked_again(bench):
    path = shutil.copy(SAMPLES / "bench-solvers-1.jsonl", "kept")
    stored = [json.loads(line) for line in Path(path).read_text().splitlines()[1:]]
    options = ["--nodes", "100", "--checkpoint", "kept", "--json"]
    shown = json.loads(bench(str(SAMPLES / "suite-1.tsv"), "solver", "level:1", *options))
    seconds = [answer["seconds"] for answer in shown["solvers"][0]["answers"]]
    assert seconds == [entry[5] for entry in stored[:2]] and shown["players"][0]["total"] == 2


def test_generate_can_try_another_difficulty_on_the_same_file(tmp_path, capsys):
    command = ["generate", "3", "--count", "3", "--output", str(tmp_path / "a.tsv"), "--difficulty"]
    assert (main([*command, "hard"]), main([*command, "easy"])) == (2, 0)
    assert capsys.readouterr().out.endswith(": 1 won, 1 drawn, 1 lost.\n")
    assert main([*command, "hard"]) == 2 and (tmp_path / "a.tsv").exists()


def test_the_plot_has_a_step_for_each_case():
    figure = draw({"_slow": [0.3, 0.1], "$\\oops$": [0, 0.1, 0.2], "dead": "never ran"}, 4, "$\\x$")
    figure.draw_without_rendering()
    labels = [text.get_text() for text in figure.legends[0].get_texts()]
    assert labels == ["$\\oops$: 3 of 4", "_slow: 2 of 4", "dead: never ran"]
    times, solved = figure.axes[0].lines[2].get_data()
    assert (list(times[1:-1]), list(solved)) == ([0.1, 0.3], [0, 1, 2, 2])


def test_a_plot_is_written_or_refused_before_any_work(bench, monkeypatch):
    bench("suite.tsv", "solver", "level:1", "--plot", "solved.svg")
    assert ElementTree.parse("solved.svg").getroot().tag.endswith("svg")
    assert "must end in" in bench("suite.tsv", "--plot", "plot.tsv", status=2)
    assert "missing/a.png" in bench("suite.tsv", "--plot", "missing/a.png", status=2)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "[plot]" in bench("suite.tsv", "--plot", "a.png", status=2)


def test_each_case_is_graded_under_its_own_rule(bench):
    shutil.copy(SAMPLES / "suite-rules-1.tsv", "rules.tsv")

    def correct(*options):
        shown = bench("rules.tsv", "solver", "guesses:wins", "--json", *options)
        return [(each["correct"], each["total"]) for each in json.loads(shown)["solvers"]]

    assert correct("--rule", "freestyle", "--checkpoint", "answers") == [(1, 1), (1, 1)]
    assert correct("--rule", "renju", "--checkpoint", "answers") == [(1, 1), (0, 1)]
    assert correct("--distance") == [(3, 3), (1, 3)]
    cause = bench("suite.tsv", "--rule", "exact", status=2)
    assert "suite.tsv has no case under --rule exact, only freestyle" in cause


def test_a_suite_is_made_and_plotted_under_a_rule(bench, capsys):
    command = ["generate", "7", "--count", "3", "--difficulty", "easy", "--output", "renju.tsv"]
    assert main([*command, "--rule", "renju"]) == 0
    written = Path("renju.tsv").read_text()
    assert written.count(" rule=renju") == 3
    capsys.readouterr()
    assert bench("renju.tsv", "solver", "engine", "--plot", "solved.svg").count("100.0%") == 2
    assert "renju.tsv (renju)" in Path("solved.svg").read_text()


def test_solvers_and_players_have_names(bench):
    suites.write(suites.generate(Board(), 3, seed=1), "suite.tsv")
    names = ["depth=3=alphabeta", f"mine={DRAWS} a=solver", f"{DRAWS} b=engine", "f=guesses:wins"]
    shown = json.loads(bench("suite.tsv", *names, "weak=level:1", "minimax", "--json"))
    solvers = [each["solver"] for each in shown["solvers"]]
    assert solvers == ["depth=3", "mine", names[2], "f", "minimax"]
    assert [each["failed"] for each in shown["solvers"]] == [0] * 5
    assert shown["players"][0]["player"] == "weak" and 0 < shown["players"][0]["chance"] <= 1
    assert shown["checksum"] == suites.checksum(suites.read("suite.tsv"))
    assert "names both" in bench("suite.tsv", "a=solver", "a=minimax", status=2)


def test_a_new_name_keeps_the_stored_answers(bench):
    def answers(name):
        shown = bench("suite.tsv", f"{name}=solver", "--checkpoint", "kept", "--json")
        return json.loads(shown)["solvers"][0]["answers"]

    assert answers("old") == answers("new")


def test_a_table_and_a_plot_of_nodes(bench):
    options = ["--table", "t.csv", "--plot-nodes", "n.svg", "--nodes", "99999"]
    bench("suite.tsv", "ours=solver", "guesses:wins", *options)
    with open("t.csv", newline="") as file:
        row = list(csv.DictReader(file))[3]
    expected = {"solver": "ours", "correct": "9", "time_limit": "10.0", "option_nodes": "99999"}
    assert expected.items() <= row.items()
    picture = Path("n.svg").read_text()
    assert "ours: 9 of 9" in picture and "guesses:wins: names no nodes" in picture
    assert "must end in" in bench("suite.tsv", "--table", "t.pdf", status=2)
    assert "must end in" in bench("suite.tsv", "--plot-nodes", "n.tex", status=2)


def test_moves_are_judged_where_a_case_has_only_its_value(bench):
    Path("bare.csv").write_text("k,grid,value,part\n3,XX./OO./XO.,1,a\n3,X../.../...,0,b\n")
    Path("last.py").write_text("def move(board): return board.legal_moves()[-1]\n")
    shown = bench("bare.csv", "last:move", "--mistakes")
    assert "c3 loses; another move wins" in shown and "c3 loses; another move draws" in shown
    (player,) = json.loads(bench("bare.csv", "last:move", "--judge-nodes", "0", "--json"))[
        "players"
    ]
    assert (player["unjudged"], player["mistakes"], list(player["by_part"])) == (2, [], ["a", "b"])
