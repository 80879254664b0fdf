import subprocess
import sys
from pathlib import Path

import pytest
from tictactoe._probe import PatternProbe

import tictactoe
from tictactoe import Board
from tictactoe._kernel.network.inference import FORMAT, Network, Weights
from tictactoe._search import weights as shipped

PACKAGE = Path(tictactoe.__file__).parent
SHIPPED = shipped.read("freestyle.bin")
NUMBERS = SHIPPED[20:]
BOARD = Board.from_moves("h8 h7 i7 g9 i9 j10", 15)


def test_a_file_is_its_header_and_its_numbers():
    assert FORMAT.pack(NUMBERS) == SHIPPED
    values = [
        PatternProbe(BOARD._snapshot(), Weights(*[Network(data)] * 2)).value()
        for data in (SHIPPED, FORMAT.pack(bytes(len(NUMBERS))))
    ]
    assert values[0] != 0 and values[1] == 0


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no TTT-LINE file"),
        (NUMBERS, "no TTT-LINE file"),
        (b"TTT-BOOK" + SHIPPED[8:], "no TTT-LINE file"),
        (FORMAT._replace(version=1).pack(NUMBERS), "version 1, not 5"),
        (FORMAT._replace(sizes=(16, 3, 3)).pack(NUMBERS), r"sizes \(16, 3, 3\)"),
        (FORMAT.pack(NUMBERS[:-2]), "damaged"),
        (SHIPPED[:-1] + bytes([SHIPPED[-1] ^ 1]), "damaged"),
    ],
    ids=range(7),
)
def test_any_other_file_is_refused(data, cause):
    with pytest.raises(ValueError, match=cause):
        Network(data)


@pytest.mark.parametrize("source", [(), (None, None), (b"", b""), [Network(SHIPPED)]])
def test_weights_need_a_network_for_each_side(source):
    with pytest.raises((TypeError, ValueError)):
        Weights(*source)


def test_all_the_shipped_weights_stay_under_8_mb():
    sizes = [path.stat().st_size for path in (PACKAGE / "_search/weights").glob("*.bin")]
    assert len(sizes) == 6 and sum(sizes) < 8e6


def test_a_game_loads_only_its_own_weights_and_only_once_it_is_played():
    code = """
import sys, tictactoe as t
sys.addaudithook(lambda event, args: event == "open" and print(args[0]))
engine, board = t.Engine(), t.Board.from_moves("h8 h7", 15, rule="renju")
print("playing")
engine.search(board, nodes=100)
"""
    before, after = subprocess.check_output([sys.executable, "-c", code], text=True).split(
        "playing"
    )
    assert ".bin" not in before and "freestyle.bin" not in after
    assert "renju-x.bin" in after and "renju-o.bin" in after


def test_a_solve_of_another_k_loads_neither_the_engine_nor_its_weights():
    code = """
import sys, tictactoe as t
sys.addaudithook(lambda event, args: event == "open" and print(args[0]))
t.solve(t.Board(9, k=4))
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    loaded = loaded.replace("move-order.bin", "")  # That one serves every k.
    assert "threats.dfpn" in loaded and ".bin" not in loaded and "tictactoe.engine" not in loaded
