"""`tictactoe prove` and `tictactoe check`."""

import gzip
import io
import json
import os
import re
import sys
from pathlib import Path

import pytest

from tictactoe import proofs
from tictactoe.cli import _terminal, main


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        try:
            code = main(line.split())
        except SystemExit as leaving:
            code = leaving.code
        out, err = capsys.readouterr()
        assert code == status, err
        assert "\x1b" not in out + err
        return out + err

    return run


def test_prove_and_check(run):
    said = run("prove 5x6 -k 4 --output a.proof --check --threads 2 --memory-mb 8")
    assert "X wins with perfect play" in said and "Checked" in said
    assert f"Wrote {os.path.getsize('a.proof'):,} bytes to a.proof." in said
    checked = run("check a.proof")
    assert "X wins with perfect play: the proof is sound." in checked
    for text in said, checked, run("prove 5x6 -k 4 --output b.proof --nodes 9", 1):
        assert run("show -", typed=text) == run("show 5x6 -k 4")


def test_json(run):
    proved = json.loads(run("prove XX./OO./... --output a.proof --check --json"))
    checked = json.loads(run("check a.proof --json"))
    assert (proved["solved"], proved["name"], proved["certificate"]) == (True, "c1", "a.proof")
    assert (checked["proven"], checked["winner"], checked["value"]) == (True, "X", 1)
    assert (proved["position"], proved["steps"]) == (checked["position"], checked["steps"])


def test_the_same_command_goes_on(run):
    assert "goes on from a.proof.journal" in run("prove 5 -k 4 --output a.proof --nodes 90", 1)
    data = json.loads(run("prove 5 -k 4 --output a.proof --nodes 90 --check --json", 1))
    assert (data["solved"], data["certificate"], data["nodes"]) == (False, None, 90)
    assert os.listdir() == [data["journal"]]
    assert "differs in its position" in run("prove 4 --output a.proof", 2)
    assert "A draw" in run("prove 5 -k 4 --output a.proof --jobs 2 --check")
    assert os.listdir() == ["a.proof"]


@pytest.mark.skipif(os.name != "posix", reason="Windows allows no such name")
def test_a_false_certificate(run):
    run("prove 4 -k 3 --output a.proof")
    text = gzip.decompress(Path("a.proof").read_bytes())
    Path("b\x1b.proof").write_bytes(gzip.compress(text.replace(b"value 1", b"value -1")))
    assert re.fullmatch(r"Not proven: b \.proof, line \d+: .*\n", run("check b\x1b.proof", 1))
    assert json.loads(run("check b\x1b.proof --json", 1))["proven"] is False


def test_prove_fails_if_the_checker_refuses_its_certificate(run, monkeypatch):
    monkeypatch.setattr(proofs._writer, "FIRST_LINES", ["trust me"])
    assert "a.proof, line 1" in run("prove --output a.proof --check", 2)


def test_the_status_line_shows_the_closed_share(run, monkeypatch):
    monkeypatch.setattr(_terminal, "is_terminal", lambda stream: stream is not sys.stdout)
    assert re.search(r"\r[\d.]+% closed, [\d,]+ nodes", run("prove 8 --output a --time 0.3", 1))


@pytest.mark.parametrize(
    "line",
    [
        "prove 4",
        "prove --game pente --output a",
        "prove --game terni --output a",
        "prove --output missing/a",
        "prove --output a --jobs 0",
        "prove --output a --memory-mb 0",
        "prove grid.txt --output ./grid.txt",
        "check",
        "check missing",
        "check .",
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(line, run):
    Path("grid.txt").write_text("X../.../...")
    assert run(line, 2).count("\n") == 1
    assert os.listdir() == ["grid.txt"] and Path("grid.txt").read_text() == "X../.../..."
