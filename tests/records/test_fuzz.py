"""A short run of the fuzzer, in a process of its own because it caps its memory."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

FUZZER = Path(__file__).parents[1] / "long" / "fuzz_records.py"


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_damaged_files_give_games_or_errors():
    files, first_seed, most_repeats = "600", "0", "50"
    command = [sys.executable, FUZZER, files, first_seed, most_repeats]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr[-2000:]
    assert re.fullmatch(r"600 files gave [1-9][0-9]{2,} games\n", run.stdout)
