"""Wraps 1,000 games at every width from 30 to 100. None may be read wrongly.

python tests/long/wrapped_lists.py
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import wrapping

LEAST_SHARE_READ = {True: 0.95, False: 0}  # By whether the moves are numbered.

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for is_numbered, share in LEAST_SHARE_READ.items():
            path = Path(folder, "games.txt")
            counts = wrapping.outcomes(path, range(1000), range(30, 101), is_numbered)
            print("Numbered:" if is_numbered else "Not numbered:", dict(counts))
            assert counts["wrong"] == 0 and counts["right"] >= share * counts.total()
