"""What users have stored must open in every later release. Never regenerate these samples."""

import io
import json
import pickle
import shutil
import sys
from pathlib import Path

import pytest

import tictactoe as ttt
from tictactoe import Board, O, arena, gomocup, records, suites
from tictactoe.cli import main
from tictactoe.variants import Pente, TerniLapilli

pytestmark = pytest.mark.filterwarnings("ignore:.*(earlier release|old file is kept)")

SAMPLES = Path(__file__).parents[1] / "samples"
PLAIN = Board.from_moves("b2 c1 d3", 3, 4, 3)
PENTE = Pente.from_moves("j10 k10 a1 l10 m10", tournament=True)
TERNI = TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3 b3-b2", centre_opening=False)
EXACT = Board.from_moves("a1 a2 b1 b2 d1 c2 e1 d3 f1 e3 c1 f3", 7, rule="exact")  # X has six.
RENJU = Board.from_moves("c4 a1 d4 a3 e3 a5 e2 a7", 7, rule="renju")  # X may not play e4.


def assert_same(boards, expected):
    assert [(board, board.moves) for board in boards] == [(each, each.moves) for each in expected]


def test_position_strings():
    lines = (SAMPLES / "positions-1.txt").read_text().splitlines()
    kinds = [Board, Pente, TerniLapilli, Board]
    boards = [kind.from_string(line) for kind, line in zip(kinds, lines, strict=True)]
    assert_same(boards, [PLAIN, PENTE, TERNI, Board.from_moves("a1", 1, 5, 3, turn=O)])


def test_pickles():
    stored = pickle.loads((SAMPLES / "objects-1.pickle").read_bytes())
    assert_same(stored["boards"], [PLAIN, PENTE, TERNI])
    assert list(stored["batch"]) == [PLAIN, Board(3, 4)]
    assert stored["solver"].solve(PLAIN).value == stored["engine"].search(PLAIN, time=60).value
    assert stored["results"] == [
        ttt.Solution(1, ttt.X, 4, 5, 6, 0.5),
        ttt.SearchResult(4, 10, None, (4, 0), 2, 6, 0.5),
        ttt.Tally(1, 2, 3, 40),
    ]
    assert stored["error"].partial == {4: stored["results"][0]}
    assert (stored["match"].wins, stored["match"].records[0].tags["RE"]) == (1, "B+F")
    assert stored["report"].mistakes[0].board == stored["report"].answers[0].case.board


def test_the_pickle_of_a_board_that_names_no_class():
    assert_same([pickle.loads((SAMPLES / "board-2.pickle").read_bytes())], [PLAIN])


def test_the_other_things_that_pickle():
    stored = pickle.loads((SAMPLES / "more-objects-1.pickle").read_bytes())
    assert stored["bot"] == arena.Bot(level=3, nodes=500, seed=2)
    assert PLAIN.is_legal(stored["bot"](PLAIN))
    brain = stored["brain"]
    assert (brain.command, brain.time, brain.info) == (["pbrain-other"], 0.5, {"max_node": 7})
    assert vars(brain).keys() == vars(gomocup.Brain([sys.executable])).keys()
    assert stored["progress"] == ttt.Progress(3, 0.5)
    assert list(map(str, stored["errors"])) == ["a.psq, line 3: bad", "taken", "no", "died"]
    assert stored["functions"][:3] == [ttt.solve, ttt.solve_moves, ttt.best_move]
    assert stored["arrays"].observe().shape[1:] == (2, 3, 3)
    stored["turn_env"].step(0)
    assert stored["turn_env"].board == Board.from_moves("a2 a1", 3, 4)


@pytest.mark.parametrize(
    ("name", "board"),
    [
        ("game-1.psq", PLAIN),
        ("game-1.sgf", PLAIN),
        ("game-1.txt", PLAIN),
        ("pente-1.txt", PENTE),
        ("terni-1.txt", TERNI),
    ],
)
def test_records(name, board):
    (record,) = records.read(SAMPLES / name)
    assert_same([record.board], [board])
    assert record.tags["PB"] == "Crosses"
    assert name.endswith(".txt") or record.times == [0.25, None, 2]
    assert name[-3:] != "sgf" or (record.comments[0], record.tags["a tag"]) == ("a\ttab]", "é")


def test_positions_under_the_exact_rule_and_renju():
    lines = (SAMPLES / "rules-positions-1.txt").read_text().splitlines()
    assert_same(map(Board.from_string, lines), [EXACT, RENJU])
    assert Board.from_string((SAMPLES / "renju-diagram-1.txt").read_text()) == RENJU


def test_pickles_under_the_exact_rule_and_renju():
    stored = pickle.loads((SAMPLES / "rules-objects-1.pickle").read_bytes())
    assert_same(stored["boards"], [EXACT, RENJU])
    assert_same([record.board for record in stored["records"]], [EXACT, RENJU])
    for batch, board in zip(stored["batches"], [EXACT, RENJU], strict=True):
        assert list(batch) == [board, Board(7, rule=board.rule)]
        assert batch.legal_mask()[0].tolist() == board.legal_mask().tolist()


@pytest.mark.parametrize("suffix", ["psq", "sgf", "txt"])
@pytest.mark.parametrize(("board", "result"), [(EXACT, None), (RENJU, "W+")])
def test_records_under_the_exact_rule_and_renju(board, result, suffix):
    (record,) = records.read(SAMPLES / f"{board.rule}-1.{suffix}")
    assert_same([record.board], [board])
    assert (record.tags["PB"], record.tags.get("RE")) == ("Crosses", result)


def test_suites():
    first, second = suites.read(SAMPLES / "suite-1.tsv")
    assert first.board.to_string() == "O../.X./..O turn=X"
    for case in (first, second):
        assert ttt.solve(case.board, distance=True).plies == case.plies


def test_a_checkpoint_of_generate_goes_on(tmp_path):
    path, counts = shutil.copy(SAMPLES / "generate-1.tsv", tmp_path), []
    cases = suites.generate(Board(4, k=3), 6, seed=5, checkpoint=path, progress=counts.append)
    assert cases[:3] == suites.read(SAMPLES / "generate-1.tsv")
    assert cases == suites.generate(Board(4, k=3), 6, seed=5) == suites.read(path)
    assert min(counts) >= 3
    assert (tmp_path / "generate-1.old1.tsv").read_bytes() == (
        SAMPLES / "generate-1.tsv"
    ).read_bytes()


@pytest.mark.parametrize("name", ["generate-1.tsv", "generate-2.tsv"])
@pytest.mark.parametrize("lines", [1, 2, 3, 4])
def test_a_checkpoint_of_generate_that_lost_its_end_gives_the_same_suite(name, lines, tmp_path):
    path = tmp_path / name
    path.write_text("".join((SAMPLES / name).read_text().splitlines(keepends=True)[:lines]))
    cases = suites.generate(Board(4, k=3), 6, seed=5, checkpoint=path)
    assert cases == suites.generate(Board(4, k=3), 6, seed=5)


def test_a_checkpoint_of_generate_knows_its_seed(tmp_path):
    path = shutil.copy(SAMPLES / "generate-2.tsv", tmp_path)
    cases = suites.generate(Board(4, k=3), 6, seed=None, checkpoint=path)
    assert cases == suites.generate(Board(4, k=3), 6, seed=5)


def test_a_checkpoint_of_a_match_is_not_played_again(tmp_path):
    def fails(board):
        pytest.fail("a kept game was played again")

    path = shutil.copy(SAMPLES / "match-1.jsonl", tmp_path)
    bot = arena.Bot(level=3, nodes=500)
    with pytest.warns(match="going on from 2 results of an earlier release"):
        result = arena.match(bot, fails, board=PLAIN, games=2, seed=None, checkpoint=path)
    assert [forfeit.reason for forfeit in result.forfeits] == ["raised ValueError: no idea"] * 2
    assert [len(record.board.moves) for record in result.records] == [3, 4]


def test_a_checkpoint_of_grade_is_not_asked_again(tmp_path):
    path = shutil.copy(SAMPLES / "grade-1.jsonl", tmp_path)
    stored = [json.loads(line)[-1] for line in Path(path).read_text().splitlines()[1:]]
    cases = suites.read(SAMPLES / "suite-1.tsv")
    report = suites.grade(arena.Bot(level=3, nodes=500), cases, checkpoint=path)
    assert [answer.seconds for answer in report.answers] == stored


def test_a_checkpoint_of_bench_is_not_asked_again(tmp_path, capsys):
    path = shutil.copy(SAMPLES / "bench-1.jsonl", tmp_path)
    stored = [json.loads(line)[-1] for line in Path(path).read_text().splitlines()[1:]]
    options = ["--nodes", "100", "--seed", "3", "--checkpoint", path, "--json"]
    assert main(["bench", str(SAMPLES / "suite-1.tsv"), "level:1", *options]) == 0
    (player,) = json.loads(capsys.readouterr().out)["players"]
    assert (player["total"], player["optimal"]) == (2, 2)
    assert player["seconds_per_move"] == pytest.approx(sum(stored) / 2, rel=1e-9)


def test_a_game_saved_by_play_goes_on(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n"))
    assert main(["play", str(SAMPLES / "saved-game-1.txt")]) == 0
    shown = capsys.readouterr().out
    assert "You are X, against level 2." in shown and str(Board.from_moves("b2 d4", 4)) in shown
