"""Reads damaged game files under a cap on memory and time.

    python tests/long/fuzz_records.py [FILES] [SEED]

A file must give games or a one-line `RecordError`, and its games must survive being written.
"""

import random
import resource
import signal
import sys
import tempfile
from pathlib import Path

from tictactoe import RecordError, records

MEMORY_BYTES = 1 << 30
SECONDS_A_FILE = 10
SAMPLES = [
    "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,7,1500\r\na.exe\r\nb.exe\r\n15\r\n1,Freestyle1\r\n",
    "Piskvorky 4x3, 3:2, 0\n2,2,250\n3,1\nAnn\n?\n-1\n2,Freestyle\nColours: X,O\n",
    "(;FF[4]GM[4]CA[gb2312]SZ[15]PB[André]AB[aa:bb]TR[aa][cc]XT[a:%41];W[hh]C[x\\]]XM[0.5]"
    "(;B[ii];W[resign])(;B[jj]))\n(;SZ[9:7]XK[4];RU[0];B[aa]C[12ms]XC[12ms])",
    '[Game "Pente"]\n[Rated "Y"]\n[Result "0-1"]\n\n1. K10 L9 2. N10\nL7 0-1\n',
    "# size=5x6 k=4 turn=O\n# PB: Ann\n1. c3 d3\n2. c2 1-0\n# game=terni\na1 b1\n",
    "h8i7a15\n0,0, 1,-1\nh8\n",
    '<database><rule id="1" name="RIF"/><player id="1" name="A&amp;"/><game rule="1" black="1" '
    'bresult="0.5" alt="g9"><move>h8 h9 j10</move><info>x</info></game></database>',
    '[Site "PlayOK"]\n[GameType "61,15"]\n\n1. c3 d5 2. f4 white 3. -- e6 4. g5 1-0\n',
    "{[C5][甲][乙][先手胜][2026.01.02 10:00 北京][杯];B(H,8)MARK[1];W(G,9)}\n",
    "(;GM[5]5A[ff][jj]GN[A-B(B) : RIF rule]RE[W+Resign]SZ[15];B[hh];W[hi];B[tt];W[];)",
    "h8, a1, c1, e1, g1, i1, k1, m1,\no1, a3, c3, e3, g3, i3, k3, m3,\no3, a5\n",
]
INSERTS = [*'()[];:,\\"#=-. \n\r\0\x1a\x1b', "(;", "9" * 30, "1e999", "%ff", "é", "٣", "\ufeff"]
SUFFIXES = [".txt", ".txt", ".sgf", ".psq", ".rec", ".rif"]


def damaged_file(rng: random.Random, most_repeats: int) -> bytes:
    data = rng.choice(SAMPLES).encode() * rng.randint(1, 2)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 1, 3, 12])
        replacements = [
            b"",
            rng.randbytes(1),
            rng.choice(INSERTS).encode(),
            rng.choice(INSERTS).encode() * rng.randint(2, most_repeats),
            data[start:end] * rng.randint(2, most_repeats),
        ]
        data = data[:start] + rng.choice(replacements) + data[end:]
    return data


def check_one(seed: int, folder: Path, most_repeats: int) -> int:
    """Return how many games the file of this seed gave."""
    rng = random.Random(seed)
    path, errors = folder / f"damaged{rng.choice(SUFFIXES)}", []
    path.write_bytes(damaged_file(rng, most_repeats))
    try:
        games = records.read(path, on_error=errors.append, drop_illegal_end=rng.random() < 0.5)
    except RecordError as error:
        games, errors = [], [error]
    assert games or errors, f"seed {seed}: nothing was read or reported"
    assert all(error.cause.isprintable() for error in errors), f"seed {seed}: raw text"
    for game in games[:2]:
        copy = folder / f"copy{rng.choice(['.txt', '.sgf', '.psq'])}"
        try:
            records.write(game, copy)
        except RecordError:
            continue
        (again,) = records.read(copy)
        assert (again.board, again.board.moves) == (game.board, game.board.moves), f"seed {seed}"
        assert copy.suffix != ".sgf" or again == game, f"seed {seed}"
    return len(games)


def main(count: int = 20_000, first_seed: int = 0, most_repeats: int = 20_000) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    games = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first_seed, first_seed + count):
            signal.setitimer(signal.ITIMER_PROF, SECONDS_A_FILE)  # Its signal ends the process.
            print(f"seed {seed}", end="\r", file=sys.stderr)
            games += check_one(seed, Path(folder), most_repeats)
    print(f"{count} files gave {games} games")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
