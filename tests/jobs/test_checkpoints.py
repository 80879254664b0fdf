"""Matches, suites and gradings are kept, handed back and taken up again in the same way."""

import itertools
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pytest
import stored_rows
from sampling import first_legal

from tictactoe import Board, RecordError, arena, solve, suites
from tictactoe._jobs.checkpoint import Checkpoint
from tictactoe.arena import Bot, MatchResult, match
from tictactoe.variants import Pente, TerniLapilli

SAMPLES = Path(__file__).parents[1] / "samples"
SIZE = 6
CASES = suites.generate(Board(4), SIZE, seed=1)


def games(seed=1, level=1, **options):
    players = Bot(level=level, nodes=100, memory_mb=1), first_legal
    openings = ["a1", "b2", "b1"]
    return match(*players, board=Board(4), games=SIZE, seed=seed, openings=openings, **options)


def generate(seed=1, **options):
    return suites.generate(Board(4), SIZE, seed=seed, **options)


def grade(level=1, cases=CASES, **options):
    return suites.grade(Bot(level=level, nodes=100, memory_mb=1, seed=1), cases, **options)


def items(result):
    """What was found, without the times that it took."""
    if isinstance(result, MatchResult):
        return [(record.board.moves, record.tags) for record in result.records]
    if isinstance(result, suites.Report):
        return [(answer.case, answer.move) for answer in result.answers]
    return result


def failing_at(step, error):
    steps = itertools.count(1)

    def progress(_):
        if next(steps) == step:
            raise error

    return progress


each_kind_of_work = pytest.mark.parametrize("work", [games, generate, grade])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "checkpoint"


@each_kind_of_work
@pytest.mark.parametrize("error", [KeyboardInterrupt, MemoryError, SystemExit])
def test_the_finished_part_is_handed_back_and_not_done_again(work, error, path):
    whole, steps = items(work()), []
    with pytest.raises(error) as raised:
        work(checkpoint=path, progress=failing_at(4, error))
    assert items(raised.value.partial) == whole[:4]
    assert items(work(checkpoint=path, progress=steps.append)) == whole
    assert 2 <= len(steps) <= 3


@each_kind_of_work
def test_a_run_that_ended_anywhere_gives_the_same_result(work, path):
    whole = items(work(checkpoint=path))
    for count in range(SIZE):
        stored_rows.keep_first(path, count)
        assert items(work(checkpoint=path)) == whole
        assert len(stored_rows.rows(path)) == SIZE


@pytest.mark.parametrize("work", [games, generate])
def test_without_a_seed_the_checkpoint_keeps_the_one_drawn(work, path):
    whole = items(work(seed=None, checkpoint=path))
    stored_rows.keep_first(path, 2)
    assert items(work(seed=None, checkpoint=path)) == whole


@pytest.mark.parametrize(
    ("work", "change", "cause"),
    [
        (games, {"seed": 2}, "its seed"),
        (games, {"level": 2}, "player a differs in its name, the setting level"),
        (games, {"time_limit": 60}, "its time limit"),
        (generate, {"seed": 2}, "its seed"),
        (grade, {"level": 2}, "the player differs"),
        (grade, {"cases": CASES[::-1]}, "its cases"),
    ],
)
def test_a_checkpoint_of_other_work_is_refused(work, change, cause, path):
    work(checkpoint=path)
    before = path.read_bytes()
    with pytest.raises(RecordError, match=cause):
        work(checkpoint=path, **change)
    assert path.read_bytes() == before


def test_a_setting_that_is_no_longer_given_counts_as_a_difference(path):
    with Checkpoint(path, "census") as store:
        store.begin({"size": 1, "swap": True})
        store.add(0, 1)
    with Checkpoint(path, "census") as store, pytest.raises(RecordError, match="its swap"):
        store.begin({"size": 1})


def tournament(**options):
    field = {"first": first_legal, "bot": Bot(level=1, nodes=100, memory_mb=1)}
    return arena.tournament(field, board=Board(), games=2, seed=1, **options).points


def teacher(**options):
    return suites.teacher_arrays(Board(6, k=5), 10, seed=1, nodes=100, **options).move.tolist()


def grade_solver(**options):
    return suites.grade_solver(solve, CASES, **options)


@pytest.mark.parametrize("work", [games, generate, grade, grade_solver, tournament, teacher])
def test_the_stored_checkpoints_of_format_3(work, path):
    """Never regenerate these samples."""
    sample = SAMPLES / f"{work.__name__.replace('_', '-')}-3.checkpoint"
    shutil.copy(sample, path)
    trust = {} if work in (generate, teacher) else {"trust_checkpoint": True}
    before = stored_rows.rows(path)
    work(checkpoint=path, progress=pytest.fail, **trust)
    assert before and stored_rows.rows(path) == before


@each_kind_of_work
@pytest.mark.parametrize(
    "text", ["my notes", "my\nnotes\n", '{"tictactoe bench": 1}\n', "[" * 9999]
)
def test_another_file_is_left_alone(work, text, path):
    path.write_text(text)
    with pytest.raises(RecordError, match="no checkpoint"):
        work(checkpoint=path)
    assert path.read_text() == text


@each_kind_of_work
@pytest.mark.parametrize(
    "value",
    [
        7,
        None,
        [],
        [99, None, 0],
        [[5], [0.1], None, "", False],
        [None, 99, None, None, 0, None, None],
    ],
    ids=str,
)
def test_a_damaged_result_is_named(work, value, path):
    work(checkpoint=path)
    stored_rows.put(path, 0, value)
    with pytest.raises(RecordError, match="damaged: result 0 makes no sense"):
        work(checkpoint=path)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 4", "has format 4"),
        ("DROP TABLE meta", "tables have been changed"),
        ("UPDATE results SET value = '['", "not JSON"),
        ("UPDATE meta SET value = '\"grade\"' WHERE name = 'kind'", "no checkpoint of"),
    ],
)
def test_a_database_that_was_changed_is_refused(statement, cause, path):
    games(checkpoint=path)
    stored_rows.execute(path, statement)
    with pytest.raises(RecordError, match=cause):
        games(checkpoint=path)


def test_a_file_that_is_cut_short_is_refused_and_left_alone(path):
    games(checkpoint=path)
    cut = path.read_bytes()[:5000]
    path.write_bytes(cut)
    with pytest.raises(RecordError, match="damaged"):
        games(checkpoint=path)
    assert path.read_bytes() == cut


@each_kind_of_work
def test_the_path_is_checked_before_any_work(work, tmp_path):
    for path in (tmp_path, tmp_path / "absent" / "checkpoint"):
        with pytest.raises(OSError):
            work(checkpoint=path, progress=pytest.fail)


@each_kind_of_work
def test_a_full_disk_loses_one_result(work, path):
    resource = pytest.importorskip("resource")
    whole, usual, steps = items(work()), resource.getrlimit(resource.RLIMIT_FSIZE), []

    def fill_the_disk(step):
        steps.append(step)
        if len(steps) == 3:
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))

    try:
        with pytest.raises(OSError, match="checkpoint") as raised:
            work(checkpoint=path, progress=fill_the_disk)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert items(raised.value.partial) == whole[:4]
    assert items(work(checkpoint=path, progress=steps.append)) == whole
    assert len(steps) <= SIZE + 1


def test_an_answer_is_kept_while_an_earlier_one_is_awaited(path, monkeypatch):
    others_are_asked, asked = threading.Event(), []

    def player(board):
        asked.append(board)
        if len(asked) == SIZE:
            others_are_asked.set()
        if board == CASES[0].board and len(asked) <= SIZE:
            others_are_asked.wait()
            while kept.call_count < SIZE - 1:
                time.sleep(0.01)
            raise KeyboardInterrupt
        return first_legal(board)

    kept = mock.create_autospec(Checkpoint.add, side_effect=Checkpoint.add)
    monkeypatch.setattr(Checkpoint, "add", kept)
    with ThreadPoolExecutor(2) as pool, pytest.raises(KeyboardInterrupt):
        suites.grade(player, CASES, executor=pool, checkpoint=path)
    assert suites.grade(player, CASES, checkpoint=path, trust_checkpoint=True).total == SIZE
    assert len(asked) == SIZE + 1


@pytest.mark.parametrize("board", [Board(), Pente(tournament=True), TerniLapilli()], ids=repr)
@pytest.mark.parametrize("player", [first_legal, lambda board: 1 / 0], ids=["plays", "forfeits"])
def test_games_come_back_whole_and_a_match_can_grow(board, player, path):
    def play(count):
        return match(player, first_legal, board=board, games=count, seed=1, checkpoint=path)

    first = play(2)
    assert play(3).records[:2] == first.records
    assert play(2) == first


def test_two_runs_cannot_share_a_checkpoint(path):
    code = "import sys; from tictactoe import Board, suites; "
    code += "suites.generate(Board(4), 9, seed=1, checkpoint=sys.argv[1])"

    def try_others(done):
        if done == 2:
            shutil.copy(path, path.with_suffix(".backup"))  # This drops a POSIX lock on the file.
            second = subprocess.run([sys.executable, "-c", code, path], capture_output=True)
            assert b"another run is writing" in second.stderr
            with ThreadPoolExecutor(1) as pool, pytest.raises(RecordError, match="another run"):
                pool.submit(generate, checkpoint=path).result()

    assert generate(checkpoint=path, progress=try_others) == suites.read(path) == CASES


@pytest.mark.parametrize("work", ["match", "grade"])
def test_failures_are_asked_again_only_on_request(work, path, monkeypatch):
    def player(board):
        return 1 / 0 if os.environ["SERVICE"] == "down" else first_legal(board)

    def failures(**options):
        if work == "match":
            return len(match(player, player, board=Board(), games=2, seed=1, **options).forfeits)
        return sum(each.move is None for each in suites.grade(player, CASES[:2], **options).answers)

    monkeypatch.setenv("SERVICE", "down")
    assert failures(checkpoint=path) == 2
    monkeypatch.setenv("SERVICE", "up")
    assert failures(checkpoint=path) == 2
    assert failures(checkpoint=path, retry_failed=True) == failures(checkpoint=path) == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace(b"\n", b"\r"), "no checkpoint"),
        (lambda text: text.replace(b'match": 1', b'match": 2'), "unknown format 2"),
        (lambda text: text + b"[" * 100_000 + b"\n", "line 4: the checkpoint is damaged"),
        (lambda text: text + b"0" * (2 << 20), "line 4: the checkpoint is damaged"),
    ],
)
def test_an_old_checkpoint_that_cannot_be_read_is_left_alone(change, cause, path):
    def fails(board):
        raise ValueError

    text = change((SAMPLES / "match-1.jsonl").read_bytes())
    path.write_bytes(text)
    board = Board.from_moves("b2 c1 d3", 3, 4, 3)
    with pytest.raises(RecordError, match=cause):
        match(Bot(level=3, nodes=500), fails, board=board, games=2, seed=None, checkpoint=path)
    assert path.read_bytes() == text
