"""Live pages, their servers, and a real browser to open them in."""

import contextlib
import shutil
import threading

import pytest

from tictactoe._browser.game_page import GamePage
from tictactoe._browser.server import Server
from tictactoe._session.session import EngineOptions, Session
from tictactoe.records import Record

MARKUP = '</script><img src=x onerror="window.hacked=1"> <!-- &amp; a1'
DOUBLE_THREE = "g8 a1 h8 a3 i7 a5 i6 a7"  # Under renju, X may not take i8.
LOST_ON_MOVE_2 = "b2 b1 a1 c3 a3 a2 c1"


def game_page(board, opponent=None, people=None, swap2=False):
    options = EngineOptions(nodes=1000, seed=1)
    return GamePage(Session(Record(board), options, opponent, people, swap2))


class SlowPlayer:
    """It thinks until it is told to answer, and then takes the first legal move."""

    def __init__(self):
        self.is_asked, self.may_answer = threading.Event(), threading.Event()

    def __call__(self, board):
        self.is_asked.set()
        assert self.may_answer.wait(60)
        return board.legal_moves()[0]


@contextlib.contextmanager
def served(page):
    with Server(page) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextlib.contextmanager
def chromium():
    """Playwright keeps an event loop running in the block, which other tests must not meet."""
    api = pytest.importorskip("playwright.sync_api")
    if (program := shutil.which("chromium")) is None:
        pytest.skip("Chromium is not installed")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def cell(tab, name):
    return tab.locator(f'[role=gridcell][aria-label^="{name},"]')


def button(tab, label):
    return tab.get_by_role("button", name=label, exact=True)
