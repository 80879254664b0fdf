"""Every example in a docstring, the README or docs/ runs."""

import doctest
import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import pytest

import tictactoe
from tictactoe import suites
from tictactoe.cli import main
from tictactoe.cli._main import COMMANDS, build_parser

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NAMES = {
    **{name: getattr(tictactoe, name) for name in tictactoe.__all__},
    "generate": suites.generate,
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def test_docstrings():
    runner = doctest.DocTestRunner()
    for found in pkgutil.walk_packages(tictactoe.__path__, "tictactoe."):
        module = importlib.import_module(found.name)
        for test in doctest.DocTestFinder().find(module, extraglobs=NAMES):
            runner.run(test)
    assert runner.failures == 0 and runner.tries > 30


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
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


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_console_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "console"):
        for example in block.split("$ tictactoe ")[1:]:
            command, _, expected = example.partition("\n")
            assert main(shlex.split(command)) == 0
            shown = capsys.readouterr().out
            assert doctest.OutputChecker().check_output(expected, shown, doctest.ELLIPSIS), shown


def test_help_examples_parse():
    for example in (example for command in COMMANDS for example in command.EXAMPLES):
        assert callable(build_parser().parse_args(shlex.split(example, comments=True)).run)


def test_the_reference_names_everything_public():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    modules = ["", ".suites", ".arena", ".records", ".gomocup", ".env", ".variants"]
    public = {
        name for part in modules for name in importlib.import_module(f"tictactoe{part}").__all__
    }
    public |= {name for kind in (tictactoe.Board, tictactoe.Batch) for name in dir(kind)}
    # Only the name that a piece of code starts with counts: not prose, and not an argument.
    named = set(re.findall(r"^(?:\w+\.)?(\w+)", "\n".join(text.split("`")[1::2]), re.M))
    assert {name for name in public if name[0] != "_"} - named == set()


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)
