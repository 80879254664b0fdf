"""Checks a wheel from outside the checkout, with none of the extras."""

import subprocess
import sys
import tempfile
from pathlib import Path

import tictactoe as ttt
from tictactoe import analysis, proofs, suites

package = Path(ttt.__file__).parent
assert "site-packages" in package.parts
assert (package / "py.typed").exists() and (package / "board.pyi").exists()
assert ttt.solve(ttt.Board()).value == 0 and "numpy" not in sys.modules
assert ttt.Board(20).is_legal(ttt.best_move(ttt.Board(20)))
for side in range(12, 21):  # From the opening books.
    assert ttt.Engine().search(ttt.Board(side)).value == 1
for rule in ("exact", "renju"):  # Each has weights of its own.
    assert ttt.Engine().search(ttt.Board.from_moves("h8 h7", 15, rule=rule), nodes=1000).depth > 2
with tempfile.TemporaryDirectory() as folder:
    certificate = Path(folder, "5x5.proof")
    assert proofs.prove(ttt.Board(5, k=4), certificate).value == 0
    subprocess.run([sys.executable, "-I", package / "proofs/checker.py", certificate], check=True)
assert "ttt-board" in analysis.review(ttt.Board.from_moves("b2")).to_html()
assert len(suites.load("standard-1")) == 1496
assert ttt.Batch(2).observe().shape == (2, 2, 3, 3)
try:
    import tictactoe.env  # noqa: F401
except ImportError as error:
    assert "tictactoe-mnk[env]" in str(error)
else:
    raise AssertionError("the core must not depend on PettingZoo")
