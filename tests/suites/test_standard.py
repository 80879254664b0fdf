"""The suite that ships. `benchmarks/standard.py ladders` solves all of it."""

import collections
import importlib
import json
import random
import statistics
from pathlib import Path

import pytest
from reference import best, model_of, sign
from sampling import crowded

from tictactoe import RecordError, analysis, solve, suites
from tictactoe.cli import main
from tictactoe.suites import _standard
from tictactoe.suites._difficulty import reference_search

SIZES = {"small": 234, "endgames": 294, "middle": 288, "fours": 360, "threats": 288, "frontier": 32}
CASES = suites.load("standard-1")
PARTS = {name: [case for case in CASES if case.part == name] for name in SIZES}


@pytest.fixture
def maker(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "training" / "standard")
    return importlib.import_module


def test_it_never_changes():
    assert (
        suites.checksum(CASES) == "0fc87479c3814d4c0717ec209ad95df1f1e9bbb5dfa4d1cbe5a52c3372e061c7"
    )
    assert len(suites.to_bytes(CASES)) < 500_000
    assert collections.Counter(case.part for case in CASES) == SIZES
    assert len({case.board.key(symmetric=True) for case in CASES}) == len(CASES)


@pytest.mark.parametrize("name", SIZES)
def test_no_guess_scores_well_even_knowing_the_rule(name):
    groups = collections.defaultdict(list)
    for case in PARTS[name]:
        groups[case.board.rule].append(case.value)
    for values in groups.values():
        assert max(map(values.count, (1, 0, -1))) <= 0.55 * len(values)
        assert (0 in values) == (name not in ("fours", "threats"))


def test_each_step_of_the_ladders_is_tenfold_and_the_first_cases_are_right():
    def reference_nodes(case):
        value, nodes = reference_search(case.board, 100_000)
        assert value in (None, case.value)
        return nodes

    def our_nodes(case):
        solution = solve(case.board)
        assert solution.value == case.value
        return solution.nodes

    def median(count, name):
        return statistics.median(map(count, PARTS[name][:11]))

    small, endgames, middle = (median(reference_nodes, name) for name in list(SIZES)[:3])
    assert middle >= 10 * endgames >= 100 * small
    assert median(our_nodes, "threats") >= 10 * median(our_nodes, "fours")
    assert median(our_nodes, "middle") > 100


def test_small_cases_against_minimax_on_the_plain_model():
    for case in PARTS["small"][:20]:
        assert case.moves == model_of(case.board).scores()


def test_fours_win_the_one_part_and_not_the_other():
    for name in "fours", "threats":
        won = [case.board for case in PARTS[name] if case.value == 1]
        assert {analysis.vcf(board) is not None for board in won} == {name == "fours"}


def test_names(monkeypatch):
    assert suites.load("standard-1/threats") == PARTS["threats"]
    with pytest.raises(ValueError, match="only small, endgames, middle, fours, threats, frontier"):
        suites.load("standard-1/threat")
    with pytest.raises(ValueError, match="there is standard-1"):
        suites.load("../standard-1")
    monkeypatch.setitem(_standard.CHECKSUMS, "standard-1", "0")
    with pytest.raises(RecordError, match="has been changed"):
        suites.load("standard-1")


def test_bench_takes_a_name_unless_a_file_has_it(tmp_path, monkeypatch, capsys):
    def total(suite, *options):
        assert main(["bench", suite, "solver", *options, "--json"]) == 0
        (solver,) = json.loads(capsys.readouterr().out)["solvers"]
        assert solver["correct"] == solver["total"]
        return solver["total"]

    monkeypatch.chdir(tmp_path)
    assert total("standard-1/fours", "--rule", "renju") == 120
    suites.write(CASES[:2], "standard-1")
    assert total("standard-1") == 2


def test_the_maker_goes_on_from_its_folder(maker, tmp_path, monkeypatch):
    make = maker("make_standard")
    arguments = [str(tmp_path), "--parts", "small", "--quota", "1", "--output"]
    make.main([*arguments, str(tmp_path / "first.tsv")])
    monkeypatch.setattr(make, "attempt", lambda *_: pytest.fail("a game was played again"))
    make.main([*arguments, str(tmp_path / "again.tsv")])
    cases = suites.read(tmp_path / "first.tsv")
    assert cases == suites.read(tmp_path / "again.tsv") and len(cases) == 18


def test_a_wrong_value_or_score_is_not_confirmed(maker):
    confirmation = maker("confirmation")
    case = PARTS["small"][0]
    move = case.best_moves[0]
    with pytest.raises(confirmation.WrongValue):
        confirmation.certify(case.board, -case.value or 1)
    with pytest.raises(confirmation.WrongValue):
        confirmation.confirm_scores(case.board, {move: case.moves[move] + 3})


@pytest.mark.parametrize("rule", ["freestyle", "exact", "renju"])
def test_playing_out_confirms_what_minimax_finds_and_no_more(maker, rule):
    rng, seen = random.Random(1), set()
    for _ in range(40):
        board = crowded(rule, 6, rng)
        seen.add(value := sign(best(model_of(board).scores())))
        for claim in 1, -1:
            proof = maker("confirmation").PlayedOut(by_fours=False, budget=1000)
            assert proof.confirms(board, claim) == (claim == value), board
    assert seen == {1, 0, -1}
