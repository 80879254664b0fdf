"""Every name, argument and option that the docs show is there, as they show it."""

import argparse
import ast
import importlib
import inspect
import pkgutil
import re
from inspect import Parameter
from pathlib import Path

import pytest

import tictactoe
from tictactoe import Batch, Board, O
from tictactoe.cli._main import build_parser
from tictactoe.variants import Pente, TerniLapilli

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs" / "api.md").read_text("utf-8")
MODULES = {
    found.name: importlib.import_module(f"tictactoe.{found.name}")
    for found in pkgutil.iter_modules(tictactoe.__path__)
    if not found.name.startswith("_")
}
NAMES = {**MODULES, **{name: getattr(tictactoe, name) for name in tictactoe.__all__}}


def rows():
    """Yield the code in each row's first cell, with the names among which it is looked up."""
    for section in re.split(r"^#+ ", REFERENCE, flags=re.M):
        kind = {"`Board`": Board, "`Batch`": Batch}.get(section.partition("\n")[0])
        names = NAMES if kind is None else {name: getattr(kind, name) for name in dir(kind)}
        for cell in re.findall(r"^\| (`.*?) \|", section, re.M):
            for code in cell.split("`")[1::2]:
                if re.fullmatch(r"[\w.]+(\(.*\))?", code) and not code.startswith("len("):
                    yield pytest.param(code, names, id=code.partition("(")[0])


def disagreements(shown, function):
    """Return the parameters over which a call that fits the `shown` ones would go wrong."""
    actual = {
        p.name: p for p in inspect.signature(function).parameters.values() if p.name != "self"
    }
    positional = [name for name in actual if actual[name].kind is Parameter.POSITIONAL_OR_KEYWORD]
    wrong, is_positional = [], True
    for place, word in enumerate(filter(None, shown.split(", "))):
        name, _, default = word.partition("=")
        if name in ("*", "..."):
            is_positional = False
        elif (
            name not in actual
            or (is_positional and positional[place:][:1] != [name])
            or (
                default
                and actual[name].default != (NAMES.get(default) or ast.literal_eval(default))
            )
        ):
            wrong.append(name)
    required = [name for name, each in actual.items() if each.default is Parameter.empty]
    return wrong + [name for name in required if name not in shown and "..." not in shown]


@pytest.mark.parametrize(
    ("function", "wrong"),
    [
        (lambda board, depth=None, *, seed=1, more=0: 0, set()),
        (lambda depth, board, *, seed=1: 0, {"board", "depth"}),
        (lambda board, depth=2, *, seed=1: 0, {"depth"}),
        (lambda board, *, depth=None, seed=1: 0, {"depth"}),
        (lambda board, depth=None, *, more: 0, {"seed", "more"}),
    ],
)
def test_the_comparison_finds_each_kind_of_break(function, wrong):
    assert set(disagreements("board, depth=None, *, seed=1", function)) == wrong


@pytest.mark.parametrize(("code", "names"), list(rows()))
def test_a_name_and_its_arguments(code, names):
    path, has_arguments, shown = code.removesuffix(")").partition("(")
    first, *rest = path.split(".")
    found = names[first]
    for name in rest:
        found = getattr(found, name)
    if has_arguments and found not in (Board, Batch, Board.from_moves, Pente, TerniLapilli):
        assert disagreements(shown, found) == []


def test_the_compiled_classes_which_have_no_signature():
    shape = {"rows": 4, "cols": 5, "k": 3}
    assert Board(**shape, turn=O) == Board(4, 5, 3, turn=O) != Board(4, 5, 3)
    assert Board.from_moves(moves="a1", **shape, turn=O) == Board.from_moves("a1", 4, 5, 3, turn=O)
    assert Board() == Board.from_moves([]) == Batch(1)[0] == Board(3, 3, 3)
    assert Batch(count=1, **shape, seed=1)[0] == Batch(1, 4, 5, 3)[0] == Board(4, 5, 3)
    assert (Pente().tournament, Pente(tournament=True).tournament) == (False, True)
    usual, other = TerniLapilli(), TerniLapilli(centre_opening=False, adjacent=False)
    assert (usual.centre_opening, usual.adjacent) == (True, True)
    assert (other.centre_opening, other.adjacent) == (False, False)


def test_the_options_of_the_commands():
    (commands,) = (a for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction))
    options = {
        option
        for parser in commands.choices.values()
        for action in parser._actions
        for option in action.option_strings
    }
    pages = ["cli", "long-work", "matches", "proofs", "records"]
    text = "".join((ROOT / "docs" / f"{page}.md").read_text("utf-8") for page in pages)
    shown = set(re.findall(r"`(--[a-z][-\w]*)", text))
    assert len(shown) > 30 and shown - options == set()
