"""Matches, suites and gradings are kept, handed back and taken up again in the same way."""

import itertools
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sampling import first_legal

from tictactoe import Board, RecordError, suites
from tictactoe._jobs import journal
from tictactoe.arena import Bot, MatchResult, match
from tictactoe.variants import Pente, TerniLapilli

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
def test_a_checkpoint_that_is_cut_anywhere_gives_the_same_result(work, path):
    whole = items(work(checkpoint=path))
    data = path.read_bytes()
    line_ends = itertools.accumulate(map(len, data.splitlines(keepends=True)))
    for size in [0, 3, *(end - short for end in line_ends for short in (0, 1, 9))]:
        path.write_bytes(data[:size])
        assert items(work(checkpoint=path)) == whole
        assert path.read_bytes().count(b"\n") == data.count(b"\n")


@pytest.mark.parametrize("work", [games, generate])
def test_without_a_seed_the_checkpoint_keeps_the_one_drawn(work, path):
    whole = items(work(seed=None, checkpoint=path))
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:3]))
    assert items(work(seed=None, checkpoint=path)) == whole


@pytest.mark.parametrize(
    ("work", "change", "cause"),
    [
        (games, {"seed": 2}, "its seed"),
        (games, {"level": 2}, "its players"),
        (games, {"time_limit": 60}, "its time limit"),
        (generate, {"seed": 2}, "that board and seed"),
        (grade, {"level": 2}, "its player"),
        (grade, {"cases": CASES[::-1]}, "its cases"),
    ],
)
def test_a_checkpoint_of_other_work_is_refused(work, change, cause, path):
    work(checkpoint=path)
    before = path.read_bytes()
    with pytest.raises(RecordError, match=cause):
        work(checkpoint=path, **change)
    assert path.read_bytes() == before


@each_kind_of_work
@pytest.mark.parametrize(
    "text", ["my notes", "my\nnotes\n", '{"tictactoe bench": 1}\n', "[" * 9999]
)
def test_another_file_is_left_alone(work, text, path):
    path.write_text(text)
    with pytest.raises(RecordError, match="no checkpoint"):
        work(checkpoint=path)
    assert path.read_text() == text


@pytest.mark.parametrize("work", [games, grade])
@pytest.mark.parametrize(
    "line",
    ["[" * 100_000, "7", "[0, 99, null, 0]", '[0, [5], [0.1], null, "", false]', "0" * (2 << 20)],
    ids=["nested", "number", "illegal", "unfinished", "endless"],
)
def test_a_damaged_entry_is_named(work, line, path):
    work(checkpoint=path)
    path.write_text(f"{path.read_text()}{line}\n")
    with pytest.raises(RecordError, match=f"line {SIZE + 2}: the checkpoint is damaged"):
        work(checkpoint=path)


def test_a_later_format_is_refused(path):
    path.write_text('{"tictactoe match": 2}\n')
    with pytest.raises(RecordError, match="has format 2"):
        games(checkpoint=path)


@each_kind_of_work
def test_the_path_is_checked_before_any_work(work, tmp_path):
    for path in (tmp_path, tmp_path / "absent" / "checkpoint"):
        with pytest.raises(OSError):
            work(checkpoint=path, progress=pytest.fail)


@each_kind_of_work
def test_a_full_disk_loses_one_entry(work, path):
    resource = pytest.importorskip("resource")
    whole = items(work(checkpoint=path))
    room = path.stat().st_size - len(path.read_bytes().splitlines()[-1]) // 2
    path.unlink()
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        with pytest.raises(OSError, match="checkpoint") as raised:
            work(checkpoint=path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert items(raised.value.partial) == whole
    assert path.read_bytes().endswith(b"\n")
    assert items(work(checkpoint=path)) == whole


def test_an_answer_is_kept_while_an_earlier_one_is_awaited(path):
    others_are_kept, asked = threading.Event(), []

    def player(board):
        asked.append(board)
        if board == CASES[0].board and not others_are_kept.is_set():
            while path.read_text().count("\n") < SIZE:
                others_are_kept.wait(0.01)
            others_are_kept.set()
            raise KeyboardInterrupt
        return first_legal(board)

    with ThreadPoolExecutor(2) as pool, pytest.raises(KeyboardInterrupt):
        suites.grade(player, CASES, executor=pool, checkpoint=path)
    assert suites.grade(player, CASES, checkpoint=path).total == SIZE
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
    code = f"from tictactoe._jobs.journal import Journal; Journal({str(path)!r}, 'match')"
    with journal.Journal(path, "match") as first:
        first.begin({})
        first.replay(print)
        second = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "another run is using this checkpoint" in second.stderr


def test_a_checkpoint_that_an_editor_has_saved_is_never_wiped(tmp_path):
    path = tmp_path / "kept.jsonl"
    whole, kept = items(games(checkpoint=path)), path.read_bytes()
    path.write_bytes(kept + b"\n\n")
    assert items(games(checkpoint=path)) == whole
    path.write_bytes(kept.replace(b"\n", b"\r"))
    with pytest.raises(RecordError, match="no checkpoint"):
        games(checkpoint=path)
    assert path.read_bytes() == kept.replace(b"\n", b"\r")
