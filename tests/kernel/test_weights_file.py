import subprocess
import sys
from pathlib import Path

import pytest

import tictactoe
from tictactoe import Board
from tictactoe._kernel.network.weights import FORMAT, Weights
from tictactoe._kernel.probe import PatternProbe

PACKAGE = Path(tictactoe.__file__).parent
SHIPPED = (PACKAGE / "engine/weights/freestyle.bin").read_bytes()
NUMBERS = SHIPPED[20:]
BOARD = Board.from_moves("h8 h7 i7 g9 i9 j10", 15)


def test_a_file_is_its_header_and_its_numbers():
    assert FORMAT.pack(NUMBERS) == SHIPPED
    values = [
        PatternProbe(BOARD._snapshot(), Weights(data)).value()
        for data in (SHIPPED, FORMAT.pack(bytes(len(NUMBERS))))
    ]
    assert values[0] != 0 and values[1] == 0


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no TTT-NNUE file"),
        (NUMBERS, "no TTT-NNUE file"),
        ((PACKAGE / "solver/priors.bin").read_bytes(), "no TTT-NNUE file"),
        (FORMAT._replace(version=2).pack(NUMBERS), "version 2, not 1"),
        (FORMAT._replace(sizes=(1365, 6, 32)).pack(NUMBERS), r"sizes \(1365, 6, 32\)"),
        (FORMAT.pack(NUMBERS[:-2]), "damaged"),
        (SHIPPED[:-1] + bytes([SHIPPED[-1] ^ 1]), "damaged"),
    ],
    ids=range(7),
)
def test_any_other_file_is_refused(data, cause):
    with pytest.raises(ValueError, match=cause):
        Weights(data)


def test_the_solver_loads_nothing_of_the_engines_network():
    code = "import sys, tictactoe as t; t.solve(t.Board(9, k=4)); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "threats.dfpn" in loaded and "network" not in loaded and "engine" not in loaded
