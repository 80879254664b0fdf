"""The checker accepts true proofs, refuses all else, and can be run by itself."""

import ast
import contextlib
import functools
import gzip
import random
import re
import shutil
import subprocess
import sys
import traceback
from pathlib import Path

import pytest
from random_lemmas import SHAPES, Minimax, first_false_lemma, random_hub

from tictactoe import proofs
from tictactoe.proofs import checker
from tictactoe.proofs.checker import Refusal, Theorem, check

SOURCE = Path(checker.__file__)


def certificate(board, k, turn, value, steps):
    head = f"tictactoe certificate 1\nboard {board}\nk {k}\nturn {turn}\nvalue {value}\n"
    return head + "".join(f"{step.strip()}\n" for step in steps.split(";"))


def on_3x3(steps, board=".../.../...", turn="X", value=1):
    return certificate(board, 3, turn, value, steps)


# X takes the middle of three cells, and then whichever end O leaves.
FORK_STEPS = "line a1 b1; move 1 a1; mirror 1 columns; replies 2 | 1 a1; move 1 b1"
FORK = certificate("...", 2, "X", 1, f"{FORK_STEPS}; conclude 1")
PROOFS = {
    "a fork": FORK,
    "a loss": certificate(".X.", 2, "O", -1, f"{FORK_STEPS}; conclude 2"),
    "a win for O": certificate("./O/X", 2, "O", 1, "line a1 a2; move 1 a1; conclude 1"),
    "a game that is over": on_3x3("line a1 b2 c3; conclude 1", "XO./OX./..X", "O", -1),
    "a full board": on_3x3("pairs; move 1; conclude 1 2", "XOX/XOO/OXX", "O", 0),
    "one cell": certificate(".", 1, "X", 1, "line a1; move 1 a1; conclude 1"),
    "two games": certificate(
        "....", 3, "X", 0, "pairs b1 c1; pairs a1 d1; join 1 2; move 1; keep 4 2 1; conclude 1 2"
    ),
    "a wider zone": certificate(
        "..../XXO.", 3, "O", 0, "pairs b1 c1; widen 1 a1; move 1; conclude 1 2"
    ),
    "a turned threat": on_3x3(
        "line a1 b1 c1; move 1 c1; mirror 1 diagonal rows columns; conclude 1", "O../O.X/..X"
    ),
}


@pytest.fixture
def checked(tmp_path):
    def checked(content, compress=True):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "proof.gz").unlink(missing_ok=True)  # Far faster than to write over it.
        (tmp_path / "proof.gz").write_bytes(gzip.compress(data, 1) if compress else data)
        return check(str(tmp_path / "proof.gz"))

    return checked


@functools.cache
def true_value(rows, k, turn):
    claim = Theorem(list(rows), k, turn, 0)
    mover = claim.stones_of(turn)
    return Minimax(len(rows), len(rows[0]), k).value(mover, claim.stones_of("XO") & ~mover)


def is_true(theorem):
    return true_value(tuple(theorem.rows), theorem.k, theorem.turn) == theorem.value


@pytest.mark.parametrize("name", PROOFS)
def test_a_true_proof_is_accepted(name, checked):
    theorem = checked(PROOFS[name])
    assert is_true(theorem)
    assert theorem.steps == PROOFS[name].count("\n") - 5


def test_it_says_what_is_proven_and_how_far_it_is(checked, tmp_path):
    assert checked(FORK) == Theorem(["..."], 2, "X", 1, 6)
    assert str(checked(PROOFS["a loss"])) == "X wins with 2 in a row and O to move in .X."
    seen = []
    check(str(tmp_path / "proof.gz"), on_step=seen.append)
    assert seen == [1, 2, 3, 4, 5]


def test_the_stored_sample_is_accepted():
    theorem = check(str(Path(__file__).parents[1] / "samples" / "every-step-1.proof"))
    assert theorem[:4] == (["...."], 2, "X", 1)


def test_the_stored_sample_with_hubs_is_accepted():
    sample = Path(__file__).parents[1] / "samples" / "hubs-2.proof"
    assert re.search(rb"\npairs [^\n]*\|", gzip.decompress(sample.read_bytes()))
    assert check(str(sample))[:4] == (["......."] * 7, 5, "X", 0)


WON = "line a1 b1 c1"
THREAT = f"{WON}; move 1 c1"
# A certificate, the line at fault, and the complaint.
REFUSALS = [
    ("", 1, "ends too soon"),
    (FORK.replace("certificate 1", "certificate 3"), 1, "the first line must be"),
    (FORK.replace("\n", "\r\n"), 1, "not 'tictactoe certificate 1\\r'"),
    (FORK.replace("board", "grid"), 2, "expected 'board' and one more word"),
    (on_3x3(WON, ".../../..."), 2, "the rows differ in length"),
    (on_3x3(WON, "." * 21), 2, "a side has 1 to 20 cells"),
    (on_3x3(WON, "/".join("." * 21)), 2, "a side has 1 to 20 cells"),
    (on_3x3(WON, ""), 2, "a side has 1 to 20 cells"),
    (on_3x3(WON, "x.."), 2, "a cell must be X, O or a dot"),
    (on_3x3(WON, "×.."), 2, "not ASCII"),
    (on_3x3(WON, "../.."), 3, "k must be from 1 to 2, not '3'"),
    (FORK.replace("k 2", "k 0"), 3, "k must be from 1 to 3"),
    (FORK.replace("k 2", "k " + "9" * 5000), 3, "k must be from 1 to 3"),
    (on_3x3(WON, turn="XO"), 4, "the turn must be X or O"),
    (on_3x3(WON, value=2), 5, "the value must be 1, 0 or -1"),
    (on_3x3("pairs" + " a1" * 350_000), 6, "a line has at most 1,048,576 bytes"),
    (on_3x3("trust me"), 6, "there is no rule 'trust'"),
    (on_3x3("\x1b[2J"), 6, "there is no rule '\\x1b[2J'"),
    (on_3x3("line a1 b1 d1"), 6, "'d1' is no cell of this board"),
    (on_3x3("line a1  b1 c1"), 6, "'' is no cell of this board"),
    (on_3x3("line a1 b1 c2"), 6, "not a window"),
    (on_3x3("line a1 b1 b1"), 6, "not a window"),
    (on_3x3("pairs a1 b1 c1"), 6, "a cell has no partner"),
    (on_3x3("pairs a1 b1 a1 a2"), 6, "the pairs overlap"),
    (on_3x3("pairs a1 a1"), 6, "the pairs overlap"),
    (on_3x3("pairs | a1"), 6, "a hub takes two lists"),
    (on_3x3("pairs | a1 |"), 6, "a cell of a hub is missing"),
    (on_3x3("pairs | a1 b1 c1 | b1"), 6, "a spoke has a cell of its hub"),
    (on_3x3("pairs | a1 b1 c1 c1 c2 | a2"), 6, "the pairs overlap"),
    (on_3x3("pairs c1 c2 | a1 b1 c1 | a2"), 6, "the zones overlap"),
    (on_3x3("move 1 a1"), 6, "there is no earlier lemma"),
    (on_3x3(f"{WON}; move"), 7, "a lemma is missing"),
    (on_3x3(f"{WON}; move 0 a1"), 7, "must be from 1 to 1, not '0'"),  # Itself: a circle.
    (on_3x3(f"{WON}; move -1 a1"), 7, "must be from 1 to 1, not '-1'"),
    (on_3x3(f"{WON}; move 2 a1"), 7, "must be from 1 to 1, not '2'"),
    (on_3x3(f"{WON}; move 1 a1 b1"), 7, "at most one cell"),
    (on_3x3(f"{THREAT}; move 1 b1"), 8, "after a move, the foe must be to move"),
    (on_3x3(f"{THREAT}; replies 1"), 8, "the reply c1 has no answer"),
    (on_3x3(f"{THREAT}; replies 1 | 1 c1"), 8, "a reply lies in the zone of its answer"),
    (on_3x3(f"{THREAT}; replies 1 | 2 c1"), 8, "after a reply, the hero must be to move"),
    (on_3x3(f"{WON}; replies 1"), 7, "after a reply, the hero must be to move"),
    (on_3x3(f"{THREAT}; replies 1 c1"), 8, "takes no cells"),
    (on_3x3(f"{THREAT}; join 1"), 8, "takes two lemmas"),
    (on_3x3(f"{THREAT}; join 2 1"), 8, "the foe must be to move in the second lemma"),
    (on_3x3("pairs a1 b1; join 1 1"), 7, "the zones overlap"),
    (on_3x3(f"{WON}; mirror 1 rows rows rows rows"), 7, "more than three flips"),
    (on_3x3(f"{WON}; mirror 1 sideways"), 7, "no such flip"),
    (on_3x3(f"{WON}; mirror 1 diagonal", ".../..."), 7, "no such flip"),
    (on_3x3(f"{WON}; keep"), 7, "takes a count"),
    (on_3x3(f"{WON}; keep 2 1"), 7, "must be from 1 to 1, not '2'"),
    (on_3x3(f"{THREAT}; keep 2 1; move 2"), 9, "must be from 1 to 1, not '2'"),
    (on_3x3(f"{THREAT}"), 8, "ends too soon"),
    (FORK[:-1], 11, "ends too soon"),
    (FORK + "\n", 11, "goes on after its conclusion"),
    (on_3x3(f"{THREAT}; conclude 1", "XXX/OO./..."), 8, "has a full window already"),
    (on_3x3(f"{THREAT}; conclude 1 1", "XX./OO./..."), 8, "a win takes one lemma"),
    (on_3x3(f"{THREAT}; conclude 1", "XX./OO./...", value=0), 8, "and a draw two"),
    (on_3x3("pairs; move 1; conclude 1", "XOX/XOO/OXX"), 8, "does not show a win"),
    (on_3x3(f"{THREAT}; conclude 1", "XX./OO./...", "O", -1), 8, "the wrong side to move"),
    (on_3x3(f"{THREAT}; conclude 1", "X../OO./..."), 8, "a stone that is not there"),
    (on_3x3(f"{THREAT}; conclude 1", "XXO/.O./..."), 8, "a stone in the lemma's zone"),
    (on_3x3(f"{THREAT}; conclude 1", "XX./OOO/..."), 8, "leaves a window unguarded"),
    # X has a fork, but O wins first.
    (certificate(".X./.../O..", 2, "O", -1, f"{FORK_STEPS}; conclude 2"), 11, "unguarded"),
    (on_3x3("pairs; move 1; conclude 1 2", value=0), 8, "leaves a window unguarded"),
]


def refusal_of(checked, content, **options):
    with pytest.raises(Refusal) as caught:
        checked(content, **options)
    return caught.value


@pytest.mark.parametrize(("text", "line", "complaint"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_a_refusal_names_the_line_and_the_fault(text, line, complaint, checked):
    message = str(refusal_of(checked, text))
    assert message.startswith(f"line {line}: ") and complaint in message


def test_every_demand_of_the_checker_is_among_the_refusals(checked):
    reached = set()
    for text, _, _ in REFUSALS:
        cause = refusal_of(checked, text).__context__
        reached |= {frame.lineno for frame in traceback.extract_tb(cause.__traceback__)}
    missed = [
        ast.unparse(node)
        for node in ast.walk(ast.parse(SOURCE.read_text()))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) in ("require", "Refusal")
        and node.lineno not in reached
    ]
    # The limits, and the three refusals of `check` itself, have tests of their own.
    limits = ("reader.number", "MAX_LEMMAS", "MAX_LINES", "allow more with")
    assert [call for call in missed if not any(limit in call for limit in limits)] == []


def test_the_limits(checked, monkeypatch):
    monkeypatch.setattr(checker, "MAX_LEMMAS", 5)
    monkeypatch.setattr(checker, "MAX_LINES", 11)
    assert checked(FORK).value == 1
    assert "line 7: there are too many" in str(
        refusal_of(checked, on_3x3("pairs; keep 1" + " 1" * 6))
    )
    endless = on_3x3("pairs; keep 1;" * 9)
    assert "line 12: a certificate has at most 11 lines" in str(refusal_of(checked, endless))


def test_too_little_memory_is_a_refusal(checked, monkeypatch):
    monkeypatch.setattr(checker, "move", lambda *_: bytearray(sys.maxsize // 2))
    assert "line 7: there is too little memory" in str(refusal_of(checked, FORK))


def test_an_endless_line_is_not_read_to_its_end(checked):
    data = gzip.compress(b"a" * (1 << 20)) * 10_000  # Ten gigabytes.
    assert "line 1: a line has at most" in str(refusal_of(checked, data, compress=False))


def test_damaged_gzip_data_is_refused_unless_the_text_is_whole(checked):
    data = gzip.compress(FORK.encode())
    cut = [data[:length] for length in range(len(data))]
    for damaged in [FORK.encode(), data + b"more", data + data, *cut]:
        assert str(refusal_of(checked, damaged, compress=False)).startswith("line ")
    for place in range(len(data)):
        damaged = data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :]
        with contextlib.suppress(Refusal):
            assert checked(damaged, compress=False) == checked(FORK)
            assert gzip.decompress(damaged) == FORK.encode()


def mutated(text, rng):
    lines = [line.split(" ") for line in text.splitlines()]
    words = rng.choice(lines[1:])
    place = rng.randrange(len(words))
    if words[0] == "board":
        place = rng.randrange(len(words[1]))
        words[1] = words[1][:place] + rng.choice("XO.") + words[1][place + 1 :]
    elif rng.random() < 0.2:
        del words[place]
    elif rng.random() < 0.2:
        lines.insert(rng.randrange(5, len(lines)), rng.choice(lines))
    else:
        words[place] = rng.choice([*text.split(), "X", "O", "-1", "0", "1", "2", "3", "|", ""])
    return "".join(" ".join(words) + "\n" for words in lines)


def test_a_changed_proof_is_refused_unless_its_claim_is_true(checked):
    rng, accepted = random.Random(1), 0
    for text in list(PROOFS.values()) * 150:
        changed = mutated(text, rng)
        with contextlib.suppress(Refusal):
            assert is_true(checked(changed)), changed
            accepted += changed != text
    assert accepted > 30


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_random_lemmas_are_true(shape):
    assert first_false_lemma(checker, shape, seed=0, count=300) is None


# Each makes the checker unsound, which the random lemmas must show.
FAULTS = [
    ("needs=grid.all_ones", "needs=0"),
    ("grid.through[one] & grid.through[other]", "grid.through[one] | grid.through[other]"),
    ("zone=set_of(cells)", "zone=0"),
    ("len(set(cells)) == len(cells)", "True"),
    ("not after.hero_to_move", "True"),
    ("after.zone | cells", "after.zone"),
    ("short_of(lemma.needs, zone)", "short_of(lemma.needs, grid.all_cells)"),
    ("usual.zone & ~listed", "0"),
    ("one_more(needs, grid.all_windows)", "needs"),
    ("not cells & answer.zone", "True"),
    ("wins and answer.wins", "wins"),
    ("stones | answer.stones", "stones"),
    ("zone | answer.zone", "zone"),
    ("one_more(answer.needs, grid.meeting(cells))", "answer.needs"),
    ("not other.hero_to_move", "True"),
    ("not one.zone & other.zone", "True"),
    ("one.zone | other.zone", "one.zone"),
    ("grid.field_of[image(cells)]", "field"),
    ("image(lemma.zone)", "lemma.zone"),
    ("not lemma.zone & foe", "True"),
    ("not unguarded", "True"),
]


@pytest.mark.parametrize(("sound", "unsound"), FAULTS, ids=[row[0] for row in FAULTS])
def test_random_lemmas_show_a_planted_fault(sound, unsound):
    source, faulty = SOURCE.read_text(), type(checker)("faulty")
    assert source.count(sound) == 1
    exec(source.replace(sound, unsound), vars(faulty))
    assert any(first_false_lemma(faulty, shape, seed=0, count=400) for shape in SHAPES)


@pytest.mark.parametrize(
    ("sound", "unsound"),
    [
        (None, None),
        (" | grid.beside[anchor]", ""),
        ("not {p, q} & {*one[1:], *other[1:]}", "True"),
        ("pairs(grid, [p, q]).needs", "grid.beside[p]"),
        ("set_of(one + other)", "set_of(one)"),
    ],
)
def test_random_hubs_hold_unless_a_fault_is_planted(sound, unsound):
    source, module, rng = SOURCE.read_text(), type(checker)("changed"), random.Random(1)
    assert sound is None or source.count(sound) == 1
    exec(source if sound is None else source.replace(sound, unsound), vars(module))

    def holds(grid, minimax):
        with contextlib.suppress(module.Refusal):
            lemma = random_hub(module, grid, rng, careless=rng.random() < 0.5)
            stopped = [cells for cells, field in grid.field_of.items() if ~lemma.needs >> field & 1]
            return minimax.keeps_its_word(lemma, stopped, 0, grid.all_cells & ~lemma.zone)
        return True

    grid, minimax = module.Grid(4, 4, 3), Minimax(4, 4, 3)
    minimax.windows = set()  # The hero's own windows would only help.
    assert all(holds(grid, minimax) for _ in range(1500)) == (sound is None)


def run(folder, *arguments):
    command = [sys.executable, "-E", "-S", "-B", "checker.py", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    return done.returncode, done.stdout + done.stderr


def test_it_runs_alone_and_in_its_own_folder(checked, tmp_path):
    shutil.copy(SOURCE, tmp_path)
    checked(FORK)
    for folder in (tmp_path, SOURCE.parent):
        assert run(folder, tmp_path / "proof.gz") == (
            0,
            "Proven in 6 steps: X wins with 2 in a row and X to move in ...\n",
        )
    refusal_of(checked, FORK.replace("value 1", "value -1"))
    assert run(tmp_path, "proof.gz") == (
        1,
        "Not proven: line 11: the lemma has the wrong side to move\n",
    )
    for unreadable in ("missing", "."):
        status, said = run(tmp_path, unreadable)
        assert status == 1 and said.startswith("Not proven: ")
    assert run(tmp_path) == (2, "usage: python checker.py FILE [MEMORY_MB [SECONDS]]\n")


@pytest.mark.parametrize(
    ("steps", "limit", "cause"),
    [
        ("pairs\n" * 5000, {"BASE_MEMORY_MB": 1}, "too much memory"),
        (
            "pairs\n" + "mirror 1 rows\nkeep 2 1\n" * 50_000,
            {"BASE_SECONDS": 0.01, "SECONDS_PER_BYTE": 0},
            "too long",
        ),
    ],
    ids=["memory", "time"],
)
def test_a_small_file_gets_little_unless_the_caller_allows_more(
    steps, limit, cause, path, monkeypatch
):
    claim = f"tictactoe certificate 1\nboard {'/'.join(['.' * 20] * 20)}\nk 7\nturn X\nvalue 0\n"
    path.write_bytes(gzip.compress(f"{claim}{steps}".encode()))
    for name, value in limit.items():
        monkeypatch.setattr(checker, name, value)
    with pytest.raises(proofs.ProofError, match=cause):
        proofs.check(path)
    with pytest.raises(proofs.ProofError, match=cause):
        proofs.check(path, memory_mb=1, time=0.01 if "mirror" in steps else 60)
    path.write_bytes(gzip.compress(f"{claim}{steps[:6] * 5000}".encode()))
    with pytest.raises(proofs.ProofError, match="ends too soon"):
        proofs.check(path, memory_mb=100, time=60)
