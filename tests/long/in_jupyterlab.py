"""`BoardWidget` and the notebook's pictures in a real JupyterLab.

pip install jupyterlab, and then: pytest tests/long/in_jupyterlab.py
"""

import json
import os
import secrets
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect
from serving import LOST_ON_MOVE_2, MARKUP, button, cell, chromium

CELLS = [
    "import tictactoe as ttt\n"
    "from tictactoe import analysis, puzzles, records\n"
    "from tictactoe.widget import BoardWidget\n"
    "start = ttt.Board.from_moves('h8 a1 i8 a3', 15)\n"
    "widget = BoardWidget(start, opponent=lambda board: board.legal_moves()[0])\n"
    "widget",
    "print('Moves:', *map(widget.board.name, widget.board.moves))\n"
    f"widget.board = game = ttt.Board.from_moves({LOST_ON_MOVE_2!r})",
    f"display(records.Record(game, {{'PB': {MARKUP!r}}}), analysis.review(game))\n"
    "display(analysis.winning_tree(ttt.Board.from_moves('b2 b1')))\n"
    "display(puzzles.Puzzle(ttt.Board.from_string('XX./OO./...'), 1, 'fours', 'c1'))",
]


@pytest.fixture
def notebook(tmp_path):
    """The address of a notebook with `CELLS`, in a JupyterLab that keeps to its own folder."""
    cells = [
        {
            "cell_type": "code",
            "source": source,
            "metadata": {},
            "outputs": [],
            "execution_count": None,
        }
        for source in CELLS
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    content = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "board.ipynb").write_text(json.dumps(content))
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    token = secrets.token_hex()
    environment = {**os.environ, **dict.fromkeys(folders, str(tmp_path)), "JUPYTER_TOKEN": token}
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.news_url=None",  # These three would ask the network.
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as lab:
        try:
            while not list(tmp_path.glob("jpserver-*-open.html")):  # It writes this one last.
                assert lab.poll() is None
                time.sleep(0.2)
            port = json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())["port"]
            yield f"http://127.0.0.1:{port}/lab/tree/board.ipynb?token={token}"
        finally:
            lab.terminate()


@pytest.mark.timeout(300)
def test_the_widget_and_the_pictures(notebook, tmp_path):
    def run_cell(number):
        tab.locator(".jp-CodeCell .cm-content").nth(number).click()
        tab.keyboard.press("Control+Enter")

    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 1400, "height": 2200}, color_scheme="dark")
        tab.goto(notebook)
        tab.get_by_text("| Idle").wait_for(timeout=120_000)
        run_cell(0)
        cell(tab, "j8").click()
        expect(cell(tab, "b1")).to_have_attribute("aria-label", "b1, O, last move")
        assert cell(tab, "b1").bounding_box()["width"] > 25
        # The notebook's theme is light, whatever the system's is.
        expect(tab.locator(".ttt-app")).to_have_css("color-scheme", "light")

        for key in ("ArrowDown", "Enter"):  # The notebook has its own uses for both.
            tab.keyboard.press(key)
        expect(cell(tab, "c1")).to_have_attribute("aria-label", "c1, O, last move")
        cell(tab, "c1").click()
        expect(tab.locator(".ttt-app").get_by_role("alert")).to_have_text("c1 is taken by O.")
        with tab.expect_download() as download:
            button(tab.locator(".ttt-app"), "Save").click()
        assert "j8 b1 j9 c1" in download.value.path().read_text()
        tab.screenshot(path=tmp_path / "game.png")

        run_cell(1)
        expect(tab.get_by_text("Moves: h8 a1 i8 a3 j8 b1 j9 c1")).to_be_visible()
        button(tab, "Review").click()
        expect(tab.get_by_text("Better: a1 draws (proven).")).to_be_visible()

        run_cell(2)
        pictures = tab.locator(".jp-RenderedSVG img")
        expect(pictures).to_have_count(4)
        assert all(
            each.evaluate("(img) => img.decode().then(() => true)") for each in pictures.all()
        )
        assert tab.evaluate("window.hacked") is None
        tab.screenshot(path=tmp_path / "pictures.png")

        button(tab, "New game…").click()
        button(tab, "Gomoku").click()
        button(tab, "Start").click()
        expect(tab.locator(".ttt-app [role=gridcell]")).to_have_count(225)
