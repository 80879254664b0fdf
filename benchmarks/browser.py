"""The board to click: the time from a click to its stone, and the weight of the pages.

It needs Playwright, and Chromium on the path. A click is timed from its event to the end of the
first frame that has the stone. "Confirmed" is the frame that has Python's answer to the move.
"""

import random
import shutil
import statistics
import subprocess
import sys

from playwright.sync_api import sync_playwright

from tictactoe import Board, analysis, best_move

CLICKS = 20
GAMES = {
    "3x3": "3",
    "15x15": "h8,a1,a15,h9 --no-book",
    "20x20": "j10,a1,a20,j11 --size 20 --no-book",
    "Pente": "j10,k11 --game pente",
}
# Resolves, after the next click, to the milliseconds until each of the two frames.
STOPWATCH = """() => { window.times = new Promise((resolve) => {
  addEventListener("pointerup", ({ timeStamp, target }) => {
    const [cell, log] = [target.closest("[role=gridcell]"), document.querySelector("[role=log]")];
    const lastLine = log.lastChild;
    const frameWith = async (isShown) => {
      do await new Promise(requestAnimationFrame); while (!isShown());
      await scheduler.postTask(() => {}, { priority: "user-blocking" });  // After the paint.
      return performance.now() - timeStamp;
    };
    const signs = [() => cell.dataset.stone, () => log.lastChild !== lastLine];
    resolve(Promise.all(signs.map(frameWith)));
  }, { once: true });
}); }"""


def time_clicks(tab, arguments):
    """Each click interrupts a search for a hint, and starts one for the computer's move."""
    command = [sys.executable, "-m", "tictactoe", "play", *arguments.split()]
    command += ["--level", "10", "--time", "60", "--browser", "--no-open"]
    times, rng = [], random.Random(1)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            weight = len(tab.goto(server.stdout.readline().split()[-1]).body())
            for _ in range(CLICKS):
                tab.get_by_role("button", name="Hint").click()
                tab.wait_for_timeout(100)
                tab.evaluate(STOPWATCH)
                cells = tab.locator("[role=gridcell]:not([data-stone])")
                cells.nth(rng.randrange(cells.count())).click()
                times.append(tab.evaluate("window.times"))
                tab.get_by_role("button", name="Undo").click()
        finally:
            server.terminate()
    return times, weight


def main():
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, arguments in GAMES.items():
            times, weight = time_clicks(tab, arguments)
            stone, confirmed = (
                f"median {statistics.median(each):.0f} ms, worst {max(each):.0f} ms"
                for each in zip(*times, strict=True)
            )
            print(f"{name}: stone {stone}; confirmed {confirmed}; page {weight / 1000:.0f} KB")
    for side, k in (15, 5), (20, 8):  # Eight in a row is never made, so that game fills the board.
        board = Board(side, k=k)
        while not board.is_over:
            board.push(best_move(board, level=6, seed=len(board.moves)))
        page = analysis.review(board, nodes=1000 * len(board.moves)).to_html()
        print(f"A review of {len(board.moves)} moves: page {len(page.encode()) / 1000:.0f} KB")


if __name__ == "__main__":
    main()
