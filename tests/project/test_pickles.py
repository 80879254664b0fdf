"""Every public name as release 0.2.0 pickled it, and the paths that new pickles name."""

import pickle
import pickletools
import pkgutil
import sys
from pathlib import Path

import pytest

import tictactoe as ttt
from tictactoe import Board, X, arena, gomocup, suites

SAMPLE = Path(__file__).parents[1] / "samples" / "everything-2.pickle"
BOARD = Board.from_moves("b2 b1")


@pytest.fixture
def stored():
    pytest.importorskip("numpy", "2", "NumPy 2 wrote the sample's arrays")
    return pickle.loads(SAMPLE.read_bytes())


def test_classes_and_functions_are_found(stored):
    assert len(stored["names"]) > 60
    assert {name: pkgutil.resolve_name(name) for name in stored["names"]} == stored["names"]


def test_results_come_back_whole(stored):
    old = stored["objects"]
    assert old["threats"][0].follow_ups == (8,) and old["hint"].reason == "forced win"
    assert [move.is_mistake for move in old["review"]] == [False, True]
    assert (old["tree"].board, old["tree"].branches[0].plies) == (BOARD, 5)
    assert (old["outlook"].player, old["outlook"].value) == (X, 1)
    assert (old["theorem"].board, old["theorem"].steps) == (BOARD, 13)
    assert (old["progress"].nodes, old["progress"].seconds, old["progress"].closed) == (
        3,
        0.5,
        0.25,
    )
    assert old["mcts"].visits.sum() == 20 and old["teacher"].move.tolist() == [12, 17, 5]
    assert (len(old["report"].mistakes), old["solver_report"].correct) == (2, 2)
    assert [each.losses for each in (*old["so_far"], old["match"])] == [1, 2, 2]
    assert old["match"].elo_interval[1] > -338 and old["tournament"].points == {"a": 0, "b": 2}
    assert list(map(str, old["errors"])) == ["no", "died", "gave up"]


def test_things_that_work_go_on_working(stored):
    old = stored["objects"]
    assert old["gym"].step(4)[0] is not None
    old["pz"].step(3)  # PettingZoo numbers the cells by columns.
    assert old["pz"].board == BOARD
    assert BOARD.is_legal(old["engine"].search(BOARD).move)
    assert old["solver"].solve(BOARD).value == old["methods"][2](BOARD).value == 1
    assert (old["brain"].start_timeout, old["program"].command) == (3, ["other", "-q"])
    assert vars(old["brain"]).keys() == vars(gomocup.Brain([sys.executable])).keys()
    assert vars(old["program"]).keys() == vars(suites.Program([sys.executable])).keys()


def private_paths(thing):
    texts = (argument for _, argument, _ in pickletools.genops(pickle.dumps(thing)))
    return {text for text in texts if str(text).startswith("tictactoe") and "._" in text}


def test_new_pickles_name_public_paths():
    assert private_paths([arena.Bot(), arena.match, suites.Report(()), ttt.Engine()]) == set()
