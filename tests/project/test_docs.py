"""Every example in a docstring, the README or docs/ runs."""

import doctest
import importlib
import inspect
import pkgutil
import re
import shlex
import sys
from pathlib import Path

import pytest

import tictactoe
from tictactoe import analysis, suites
from tictactoe.cli import main
from tictactoe.cli._main import COMMANDS, build_parser

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PUBLIC_MODULES = [
    importlib.import_module(found.name)
    for found in pkgutil.walk_packages(tictactoe.__path__, "tictactoe.")
    if "._" not in found.name
] + [tictactoe]
# What a docstring's example may use without importing it, beside the names of its own module.
NAMES = {
    **{name: getattr(tictactoe, name) for name in tictactoe.__all__},
    "analysis": analysis,
    "generate": suites.generate,
    "Path": Path,
}


def public_things():
    """Each public class and function, and each member that such a class has from the package."""
    things = {}
    for module in PUBLIC_MODULES:
        for thing in filter(callable, (getattr(module, name) for name in module.__all__)):
            things[f"{thing.__module__}.{thing.__name__}"] = thing
    for name, kind in list(things.items()):
        own = [base for base in getattr(kind, "__mro__", ()) if "tictactoe" in base.__module__]
        fields = {field for base in own for field in inspect.get_annotations(base)}
        for member in {member for base in own for member in vars(base)} - fields:
            found = getattr(kind, member, None)
            if member[0] != "_" and (callable(found) or inspect.isdatadescriptor(found)):
                things[f"{name}.{member}"] = found
    return things


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def test_every_public_module_says_what_it_offers():
    assert len(PUBLIC_MODULES) > 12
    assert [module for module in PUBLIC_MODULES if not module.__doc__] == []
    assert [module for module in PUBLIC_MODULES if not hasattr(module, "__all__")] == []


def test_every_public_name_has_a_docstring_and_most_an_example():
    things = public_things()
    assert [name for name, thing in things.items() if not thing.__doc__] == []
    members = {name for name in things if name.rpartition(".")[0] in things}
    exempt = {name for name in members if not name.startswith("tictactoe.board.Board.")}
    assert len(members - exempt) > 25
    assert [name for name in things.keys() - exempt if ">>>" not in things[name].__doc__] == []


def test_the_examples_in_docstrings(tmp_path, monkeypatch):
    """Doctest's own finder would miss the properties of compiled classes."""
    monkeypatch.chdir(tmp_path)
    runner, parser = doctest.DocTestRunner(), doctest.DocTestParser()
    for name, thing in [("tictactoe", tictactoe), *public_things().items()]:
        home = max(
            (module for module in sys.modules if f"{name}.".startswith(f"{module}.")), key=len
        )
        names = {**vars(sys.modules[home]), **NAMES}
        runner.run(parser.get_doctest(thing.__doc__ or "", names, name, None, 0))
    assert runner.failures == 0 and runner.tries > 150


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.stem)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, runner = {"__name__": "example"}, doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for block in blocks(page, "python"):
        if block.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
        else:
            exec(compile(block, str(page), "exec"), names)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.stem)
def test_console_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "console"):
        for example in block.split("$ tictactoe ")[1:]:
            command, _, expected = example.partition("\n")
            assert main(shlex.split(command)) == 0
            shown = capsys.readouterr().out
            assert doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS), shown


def test_help_examples_parse():
    commands = [importlib.import_module(f"tictactoe.cli._{name}") for name in COMMANDS]
    for example in (example for command in commands for example in command.EXAMPLES):
        assert callable(build_parser().parse_args(shlex.split(example, comments=True)).run)


def names_in(text):
    """Only the name that a piece of code starts with counts: not prose, and not an argument."""
    return set(re.findall(r"^(?:\w+\.)?(\w+)", "\n".join(text.split("`")[1::2]), re.M))


def test_the_reference_names_everything_public():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    public = {name for module in PUBLIC_MODULES for name in module.__all__ if name[0] != "_"}
    assert public - names_in(text) == set()
    for kind in (tictactoe.Board, tictactoe.Batch):
        table = text.split(f"### `{kind.__name__}`")[1].split("###")[0]
        first_column = "".join(re.findall(r"^\|([^|]*)", table, re.M))
        assert {name for name in dir(kind) if name[0] != "_"} - names_in(first_column) == set()


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            assert not anchor or anchor in anchors_in(target), (page, name, anchor)
