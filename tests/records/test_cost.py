"""Reading takes work in proportion to the file, and memory in proportion to one game."""

import os
import subprocess
import sys
import tracemalloc

import pytest

from tictactoe import RecordError, records
from tictactoe._files import reading
from tictactoe.records import _files, _reading

GAMES = {
    "a.psq": "Piskvorky 15x15, 0:0, 0\n8,8,0\n9,9,0\na.exe\nb.exe\n-1\n",
    "a.sgf": "(;GM[4]SZ[15]PB[Ann];B[hh]C[The centre.];W[ii])\n",
    "list.txt": "1. h8 i9 2. j10 k11 3. a1 a2 4. c1 c2\n",
    "pente.txt": '[Game "Pente"]\n[Site "Here"]\n\n1. K10 L9 *\n',
    "contest.txt": "{[C5][Ann][Bo];B(H,8);W(G,9)}\n",
}
RIF_GAME = '<rule id="1" name="RIF"/><game rule="1"><move>h8 h9</move></game>'
AWKWARD = {
    "open games": ("a.sgf", lambda n: "(;GM[4];B[aa]\n" * n),
    "open values": ("a.sgf", lambda n: "(;GM[" * n),
    "comments": ("a.sgf", lambda n: "(;B[aa]" + ";C[text]" * n + ")"),
    "a database": ("a.rif", lambda n: f"<database>{RIF_GAME * n}</database>"),
    "elements in a game": ("a.rif", lambda n: f"<database><game>{'<move> </move>' * n}</game>"),
    "wrapped lines": ("a.txt", lambda n: "h8, a1, c1, e1, g1, i1, k1, m1,\n" * n),
    "tags and games": (
        "a.txt",
        lambda n: "# size=9\n" + "".join(f"# t{i}: x\n" for i in range(n)) + "a1 a2\n" * n,
    ),
    "a tag a game": (
        "a.txt",
        lambda n: "# size=9\n" + "".join(f"# t{i}: x\na1 a2\n" for i in range(n)),
    ),
}


def peak_bytes(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def calls(function):
    """How many functions are called, those in C included."""
    events = []
    sys.setprofile(lambda *_: events.append(None))
    try:
        function()
    finally:
        sys.setprofile(None)
    return len(events)


def allocated_bytes(function):
    """Memory taken from each call to the next, summed, so a text that is copied counts again."""
    total = held = 0

    def add(*_):
        nonlocal total, held
        now, peak = tracemalloc.get_traced_memory()
        total, held = total + peak - held, now
        tracemalloc.reset_peak()

    tracemalloc.start()
    sys.setprofile(add)
    try:
        function()
    finally:
        sys.setprofile(None)
        tracemalloc.stop()
    return total


@pytest.mark.parametrize("name", GAMES)
def test_iterating_and_writing_hold_one_game(tmp_path, monkeypatch, name):
    monkeypatch.setattr(reading, "CHUNK_BYTES", 1024)
    source, target, peaks = tmp_path / name, tmp_path / "out.txt", []
    for count in (1, 400, 4000):  # The first round loads the modules.
        source.write_text(GAMES[name] * count)
        peaks.append(peak_bytes(lambda: records.write(records.iterate(source), target)))
    assert peaks[2] < peaks[1] + 150_000  # Python's own lists of spare objects still grow.
    assert len(records.read(target)) == 4000


@pytest.mark.parametrize("measure", [calls, peak_bytes])
@pytest.mark.parametrize("case", AWKWARD)
def test_cost_is_linear(tmp_path, case, measure):
    name, make = AWKWARD[case]
    path, costs = tmp_path / name, []
    for count in (1, 200, 2000):
        path.write_text(make(count))
        costs.append(measure(lambda: records.read(path, on_error=lambda _: None)))
    assert costs[2] <= 12 * costs[1]


def test_a_comment_is_not_copied_for_each_node_that_adds_to_it(load):
    def cost(nodes):
        return allocated_bytes(lambda: load("a.sgf", "(;B[cc]" + f";C[{'so ' * 40}]" * nodes + ")"))

    _, small, large = map(cost, (1, 100, 1000))  # The first round loads the modules.
    assert large <= 12 * small


def test_long_gaps_in_headers_do_not_hang_the_reader(tmp_path):
    """A pattern that backtracks would take many minutes here, and make no more calls."""
    (tmp_path / "a.txt").write_text(f"# size=9{' ' * 45_000}k=5\na1 a2\n" * 300)
    code = "import sys, tictactoe.records as r; assert len(r.read(sys.argv[1])) == 300"
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.txt"], check=True, timeout=60)


def test_read_holds_only_so_many_games(tmp_path, monkeypatch):
    monkeypatch.setattr(_files, "MAX_GAMES", 50)
    path = tmp_path / "a.txt"
    path.write_text("a1 a2\n" * 50)
    assert len(records.read(path)) == 50
    path.write_text("a1 a2\n" * 51)
    with pytest.raises(RecordError, match=r"more than 50 games.*iterate"):
        records.read(path, on_error=print)


def test_only_read_limits_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 10)
    (tmp_path / "a.txt").write_text("a1 a2\n" * 3)
    assert len(list(records.iterate(tmp_path / "a.txt"))) == 3
    with pytest.raises(RecordError, match="a file has at most"):
        records.read(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.sgf", "(;C[{}])\n"),
        ("a.psq", "Piskvorky 9x9\n{}\n"),
        ("list.txt", "a1 {}\n"),
        ("pente.txt", '[Game "Pente"]\n{}\n'),
    ],
)
def test_a_huge_game_is_skipped_without_being_held(tmp_path, name, template):
    path, errors, games = tmp_path / name, [], []
    path.write_text(template.format("x" * 8 * _reading.MAX_GAME_CHARACTERS) + GAMES[name])
    peak = peak_bytes(lambda: games.extend(records.iterate(path, on_error=errors.append)))
    assert len(games) == 1 and ["at most 4,000,000" in error.cause for error in errors] == [True]
    assert peak < 6 * _reading.MAX_GAME_CHARACTERS


def test_a_game_that_could_not_be_read_is_not_written(tmp_path):
    (tmp_path / "a.txt").write_text("a1")
    (record,) = records.read(tmp_path / "a.txt")
    record.tags["C"] = "x" * _reading.MAX_GAME_CHARACTERS
    with pytest.raises(RecordError, match="a game has at most"):
        records.write(record, tmp_path / "b.txt")


@pytest.mark.skipif(os.name != "posix", reason="needs a path for a pipe")
def test_a_pipe_is_read_like_a_file():
    reader, writer = os.pipe()
    os.write(writer, "(;CA[cp1252]PB[Zoë])".encode("cp1252"))
    os.close(writer)
    try:
        assert records.read(f"/dev/fd/{reader}")[0].tags == {"PB": "Zoë"}
    finally:
        os.close(reader)
