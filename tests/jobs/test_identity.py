"""A checkpoint does not pass one player's answers off as another's."""

import functools
import importlib
import random
import sys
from dataclasses import dataclass

import numpy as np
import pytest

from tictactoe import Board, RecordError, suites
from tictactoe._jobs import identity

CASES = suites.generate(Board(), 3, seed=1)


def choose(board, places):
    return board.legal_moves()[places[0]]


@dataclass(frozen=True, slots=True)
class Frozen:
    places: tuple

    def __call__(self, board):
        return choose(board, self.places)


class Plain:
    def __init__(self, place):
        self.config = {"weights": np.array([place])}

    def move(self, board):
        return choose(board, self.config["weights"])


@pytest.fixture
def grade(tmp_path):
    return functools.partial(suites.grade, cases=CASES, checkpoint=tmp_path / "kept")


@pytest.mark.parametrize(
    ("make", "part"),
    [
        (lambda place: Frozen((place,)), "its definition"),
        (lambda place: functools.partial(choose, places=[place]), "the setting places"),
        (lambda place: Plain(place).move, "the setting config"),
        (lambda place: lambda board: choose(board, [place]), "the variable place"),
        (lambda place: lambda board, at=place: choose(board, [at]), "the defaults"),
        (lambda place: eval(f"lambda board: board.legal_moves()[{place}]"), "the code"),
    ],
)
def test_a_setting_or_code_tells_players_apart(make, part, grade):
    first = grade(make(0))
    assert grade(make(0)) == first
    with pytest.raises(RecordError, match=f"another player: the player differs in .*{part}"):
        grade(make(-1))
    assert grade(make(-1), trust_checkpoint=True) == first == grade(make(-1))


def test_an_edit_to_a_helper_counts_and_one_to_a_comment_does_not(grade, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def player(helper):
        text = f"{helper}\ndef move(board): return board.legal_moves()[place()]"
        (tmp_path / "edited_bot.py").write_text(text)
        monkeypatch.delitem(sys.modules, "edited_bot", raising=False)
        importlib.invalidate_caches()
        return importlib.import_module("edited_bot").move

    first = grade(player("def place(): return 0"))
    assert grade(player("# A note.\n\ndef place(): return 0")) == first
    with pytest.raises(RecordError, match="the code of place"):
        grade(player("def place(): return -1"))


def test_a_players_own_counters_and_generator_do_not_make_it_another(grade):
    class Counting:
        def __init__(self):
            self.calls, self.rng = 0, random.Random()

        def __call__(self, board):
            self.calls += 1
            return self.rng.choice(board.legal_moves())

    used = Counting()
    assert grade(used) == grade(used) == grade(Counting())


def test_a_program_is_known_by_its_file(tmp_path):
    script, options = tmp_path / "solver.py", {"checkpoint": tmp_path / "kept"}
    script.write_text("while input(): print(0, flush=True)")
    program = suites.Program([sys.executable, "-S", str(script)], env={"TOKEN": "made-up-secret"})
    suites.grade_solver(program, CASES, **options)
    assert b"made-up-secret" not in options["checkpoint"].read_bytes()
    script.write_text("while input(): print(1, flush=True)")
    with pytest.raises(RecordError, match=r"the file solver\.py"):
        suites.grade_solver(program, CASES, **options)


def test_our_own_player_is_known_by_our_version(monkeypatch):
    import tictactoe

    before = identity.Identity(tictactoe.best_move).at_start
    monkeypatch.setattr(tictactoe, "__version__", "99")
    assert (
        identity.Identity(tictactoe.best_move).differences([before]) == "the version of tictactoe"
    )
