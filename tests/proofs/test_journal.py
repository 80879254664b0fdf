"""However a long proof ends, the same call goes on; and it never builds on a bad journal."""

import contextlib
import errno
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import stored_rows
from proving import NARROW_DRAW, OPEN_LOSS, assert_proven, journal_of, results_in

from tictactoe import Board, LimitReached, O, RecordError, proofs
from tictactoe.proofs import _journal, _prove
from tictactoe.proofs._forest import Forest

SAMPLES = Path(__file__).parents[1] / "samples"
posix = pytest.mark.skipif(os.name != "posix", reason="POSIX signals, locks and limits")


@pytest.fixture
def begun(path):
    """The journal of a proof of NARROW_DRAW that has some way to go."""
    with pytest.raises(LimitReached):
        proofs.prove(NARROW_DRAW, path, nodes=400)
    with pytest.raises(LimitReached):
        proofs.prove(NARROW_DRAW, path, nodes=400)
    assert any(each["lemmas"] for each in results_in(journal_of(path))) and not path.exists()
    return journal_of(path)


def assert_goes_on(board, path):
    assert_proven(board, path, proofs.prove(board, path))


def before_each_report(monkeypatch, action):
    add = _journal.Journal.add
    monkeypatch.setattr(
        _journal.Journal, "add", lambda own, *report: action(own.count) or add(own, *report)
    )


@pytest.mark.parametrize(
    ("name", "board"),
    [
        ("proof-1.journal", Board.from_moves("b2")),
        ("proof-2.journal", Board(9, k=4)),
        ("proof-3.checkpoint", Board(9, k=4)),
    ],
)
def test_the_stored_journals(name, board, path):
    shutil.copy(SAMPLES / name, journal_of(path))
    solution = proofs.prove(board, path)
    assert_proven(board, path, solution)
    assert solution.nodes == 0 and not journal_of(path).exists()


def test_an_old_journal_that_is_cut_anywhere_goes_on(path):
    whole, rng = (SAMPLES / "proof-2.journal").read_bytes(), random.Random(1)
    for size in [0, 1, 30, whole.index(b"\n") + 1, *rng.sample(range(len(whole)), 10)]:
        journal_of(path).write_bytes(whole[:size])
        assert_goes_on(Board(9, k=4), path)


@pytest.mark.parametrize(
    "damage",
    [
        "SET data = zeroblob(length(data))",
        "SET data = NULL",
        "SET value = '[]'",
        """SET value = replace(value, '"move": ', '"move": 0, "old": ')""",
    ],
)
def test_a_damaged_result_is_worked_out_again(damage, begun, path):
    stored_rows.execute(begun, f"UPDATE results {damage} WHERE key IN ('0', '1')")
    with pytest.warns(match="2 damaged results"):
        assert_goes_on(NARROW_DRAW, path)


def test_a_damaged_old_journal_is_refused_and_left_as_it_is(path):
    whole, rng = (SAMPLES / "proof-2.journal").read_bytes(), random.Random(2)
    for place in rng.sample(range(len(whole) - 1), 60):
        letter = rng.choice([each for each in b'01a"{[\xff' if each != whole[place]])
        damaged = whole[:place] + bytes([letter]) + whole[place + 1 :]
        journal_of(path).write_bytes(damaged)
        with pytest.raises(RecordError) as raised:
            proofs.prove(Board(9, k=4), path)
        assert raised.value.line > whole.count(b"\n", 0, place)
        assert journal_of(path).read_bytes() == damaged and not path.exists()
    kept = damaged.splitlines(keepends=True)[: raised.value.line - 1]
    journal_of(path).write_bytes(b"".join(kept))
    assert_goes_on(Board(9, k=4), path)


@pytest.mark.parametrize("line", ["1", "null", '"piece"', "[]", "{}"])
def test_an_old_journals_line_that_is_no_entry(line, path):
    journal_of(path).write_text(f"{(SAMPLES / 'proof-2.journal').read_text()}{line}\n")
    with pytest.raises(RecordError, match="damaged"):
        proofs.prove(Board(9, k=4), path)


def test_the_journal_of_another_position_is_refused_and_left_as_it_is(begun, path):
    before = begun.read_bytes()
    for other in Board(5), Board(5, k=4, turn=O), Board(4), Board.from_moves("a1", 5, k=4):
        with pytest.raises(RecordError, match="differs in its position"):
            proofs.prove(other, path)
    assert begun.read_bytes() == before and not path.exists()
    assert_goes_on(NARROW_DRAW, path)


def test_a_file_that_is_no_journal_is_left_as_it_is(path):
    journal_of(path).write_text("My notes")
    with pytest.raises(RecordError, match="no checkpoint of tictactoe proof"):
        proofs.prove(Board(), path)
    assert journal_of(path).read_text() == "My notes"


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c(threads, path, monkeypatch):
    monkeypatch.setattr(_prove, "SEARCH_NODES", 100)
    before = threading.active_count()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        before_each_report(patch, lambda count: count == 9 and signal.raise_signal(signal.SIGINT))
        proofs.prove(OPEN_LOSS, path, threads=threads)
    assert len(results_in(journal_of(path))) == 9 and threading.active_count() <= before
    assert_goes_on(OPEN_LOSS, path)


@pytest.mark.parametrize("error", [KeyboardInterrupt, ValueError])
def test_an_error_while_the_certificate_is_written_is_passed_on(error, begun, path, monkeypatch):
    def fail(_):
        raise error("the caller's own")

    with monkeypatch.context() as patch, pytest.raises(error, match="the caller's own"):
        patch.setattr(_prove.ProofRun, "_poll", fail)
        proofs.prove(NARROW_DRAW, path)
    assert os.listdir(path.parent) == [begun.name]
    assert_goes_on(NARROW_DRAW, path)


KILLED = """
import os, sys
from tictactoe import Board, proofs
from tictactoe.proofs._journal import Journal

def add(journal, *report, add=Journal.add):
    if journal.count == 9:
        print(flush=True)
        sys.stdin.read()
    return add(journal, *report)

Journal.add, proofs._prove.SEARCH_NODES = add, 100
proofs.prove(Board(5, k=4), sys.argv[1], threads=2)
"""


def test_another_process_has_the_journal_until_it_is_killed(path):
    command = [sys.executable, "-c", KILLED, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline()
        with pytest.raises(RecordError, match="another run"):
            proofs.prove(NARROW_DRAW, path)
        other.kill()
    assert len(results_in(journal_of(path))) == 9
    assert_goes_on(NARROW_DRAW, path)


def test_two_calls_in_one_process_do_not_share_a_journal(begun, path, monkeypatch):
    refusals = []

    def second_call(_):
        with pytest.raises(RecordError, match="another run") as raised:
            proofs.prove(NARROW_DRAW, path)
        refusals.append(raised)

    before_each_report(monkeypatch, second_call)
    assert_goes_on(NARROW_DRAW, path)
    assert refusals


@contextlib.contextmanager
def disk_that_fills():
    """Gives a function after whose call no file can grow past so many bytes."""
    import resource

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError) as raised:
        try:
            yield lambda size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert raised.value.errno in (errno.EFBIG, errno.EIO) and "a.proof" in raised.value.filename


@posix
@pytest.mark.parametrize("size", [10, 60_000])
def test_a_full_disk(size, path, monkeypatch):
    monkeypatch.setattr(_prove, "SEARCH_NODES", 100)
    with disk_that_fills() as fill:
        fill(size)
        proofs.prove(NARROW_DRAW, path, threads=2)
    assert bool(results_in(journal_of(path))) == (size > 10)
    assert_goes_on(NARROW_DRAW, path)


@posix
def test_a_full_disk_while_the_certificate_is_written(begun, path, monkeypatch):
    path.write_text("The old one")
    conclusion = Forest.conclusion
    with monkeypatch.context() as patch, disk_that_fills() as fill:
        patch.setattr(Forest, "conclusion", lambda own: fill(200) or conclusion(own))
        proofs.prove(NARROW_DRAW, path)
    assert path.read_text() == "The old one"
    assert set(os.listdir(path.parent)) - {f"{begun.name}-wal"} == {path.name, begun.name}
    solution = proofs.prove(NARROW_DRAW, path)
    assert_proven(NARROW_DRAW, path, solution)
    assert solution.nodes == 0
