import gzip
import pickle
import random
import subprocess
import sys
from pathlib import Path

import book as making
import pytest

import tictactoe as ttt
from tictactoe import Board, Engine, O, X, arena, gomocup, proofs
from tictactoe._kernel.alphabeta.search import DECISIVE_SCORE
from tictactoe.cli import main
from tictactoe.engine import _book
from tictactoe.engine._book import Book
from tictactoe.engine._book_file import HEADER, BookFile

SAMPLE = Path(__file__).parents[1] / "samples" / "book-1.bin"
SHIPPED = sorted(Path(_book.FOLDER).glob("*.bin"))
SIDES = [int(path.name.partition("x")[0]) for path in SHIPPED]


def small_book(folder, side, k, nodes):
    making.main(f"{folder} --sizes {side} --k {k} --nodes {nodes} --output {folder}".split())
    return Book((folder / _book.file_name(side, k)).read_bytes())


def book_move(book, board, seed=0):
    advice = book.advice(board, random.Random(seed))
    return advice and advice.move


def positions_in(book, board, rng, replies):
    """Each position of the book's with its move, for up to so many replies at each turn."""
    advice = book.advice(board, rng)
    assert advice is not None, "the book has lost its own game"
    if advice.move is not None:
        yield board, advice.move
        after = board._after(advice.move)
        legal = after.legal_moves()
        for reply in rng.sample(legal, min(replies, len(legal))):
            assert after._after(reply).winner is not O
            yield from positions_in(book, after._after(reply), rng, replies)


def without_history(board):
    return Board.from_string(board.to_string())


@pytest.fixture
def lookups(monkeypatch):
    """The positions for which the book is asked."""
    asked, advice = [], _book.advice
    monkeypatch.setattr(_book, "advice", lambda *given: asked.append(given[0]) or advice(*given))
    return asked


# Books that are made here.


@pytest.mark.parametrize(("side", "k", "nodes"), [(4, 3, 0), (6, 4, 0), (6, 4, 3), (9, 4, 2)])
def test_every_move_of_a_small_book_keeps_the_win(tmp_path, side, k, nodes):
    book, solver = small_book(tmp_path, side, k, nodes), ttt.Solver()
    found = list(positions_in(book, book.empty, random.Random(1), 15 if nodes else 3))
    assert len(found) > 4
    for board, move in found:
        assert solver.solve(board._after(move)).value == -1, board
        other = book_move(book, without_history(board))
        assert solver.solve(board._after(other)).value == -1, board


def test_a_book_with_no_exit_wins_against_every_defence(tmp_path):
    book = small_book(tmp_path, 4, 3, 0)
    for board, move in positions_in(book, book.empty, random.Random(1), 16):
        after = board._after(move)
        for reply in after.legal_moves():
            assert book_move(book, after._after(reply)) is not None
        assert after.winner is X or not after.is_over


def test_whatever_a_book_says_of_random_positions_is_true(tmp_path):
    book, rng, solver, served = small_book(tmp_path, 4, 3, 0), random.Random(2), ttt.Solver(), 0
    for _ in range(1500):
        cells = rng.sample(range(16), rng.choice([2, 4, 6]))
        board = Board(4, k=3)
        for cell in cells:
            board = board if board.is_over else board._after(cell)
        if not board.is_over and (move := book_move(book, without_history(board))) is not None:
            assert solver.solve(board._after(move)).value == -1, board
            served += 1
    assert served > 40


@pytest.mark.parametrize("idle", ["move 1", "move 1 b2"])
def test_a_pass_and_a_cell_that_x_has_already_are_skipped(tmp_path, idle):
    # No sound proof is this short, so it goes unchecked. X takes b2, idles, and takes a corner.
    claim = ["tictactoe certificate 1", "board .../.../...", "k 2", "turn X", "value 1"]
    steps = ["line b2 a1", "move 1 a1", "mirror 1 rows", "replies 1 | 2 a3", idle]
    steps += ["replies 1 | 4 a3", "move 1 b2", "conclude 1", ""]
    (tmp_path / "idle.proof").write_bytes(gzip.compress("\n".join(claim + steps).encode()))
    book = Book(making.make(tmp_path / "idle.proof", Board(3, k=2), 0))
    for reply in 0, 1, 2, 3, 5, 6, 7, 8:
        board = Board.from_moves([4, reply], 3, k=2)
        assert {book_move(book, board, seed) for seed in range(40)} == {0, 2, 6, 8} - {reply}


def test_the_command_refuses_a_false_proof_and_one_of_another_board(tmp_path):
    proofs.prove(Board(4, k=3), tmp_path / "5.proof")
    with pytest.raises(ValueError, match="does not claim that X wins"):
        small_book(tmp_path, 5, 3, 1)
    text = gzip.decompress((tmp_path / "5.proof").read_bytes())
    (tmp_path / "4.proof").write_bytes(gzip.compress(text.replace(b"\nk 3", b"\nk 4")))
    with pytest.raises(proofs.ProofError):
        small_book(tmp_path, 4, 4, 1)
    assert not list(tmp_path.glob("*.bin"))


def test_the_command_keeps_to_its_budget(tmp_path, monkeypatch):
    monkeypatch.setattr(making, "BUDGET", 40)
    with pytest.raises(SystemExit, match="raise --nodes"):
        small_book(tmp_path, 6, 4, 1)
    assert not list(tmp_path.glob("*.bin"))


def test_the_first_version_of_the_file_opens():
    book = Book(SAMPLE.read_bytes())
    found = list(positions_in(book, Board(6, k=4), random.Random(1), 10))
    assert len(found) > 4
    assert all(ttt.solve(board._after(move)).value == -1 for board, move in found[:20])


def test_a_damaged_file_is_refused():
    data = SAMPLE.read_bytes()
    flipped = data[:50] + bytes([data[50] ^ 1]) + data[51:]
    more_entries = data[:14] + b"\xff" + data[15:]
    for damaged in data[:-1], data + b"\0", data[: HEADER.size], flipped, more_entries:
        with pytest.raises(ValueError, match="damaged"):
            BookFile(damaged)
    with pytest.raises(ValueError, match="no opening book"):
        BookFile(data[:20])
    with pytest.raises(ValueError, match="version 2, not 1"):
        BookFile(data[:8] + b"\2" + data[9:])


# The books that are shipped.


def test_the_books_are_small():
    assert SIDES == making.SIZES
    assert sum(path.stat().st_size for path in SHIPPED) < making.BUDGET


@pytest.mark.parametrize("side", SIDES)
def test_each_move_of_a_game_is_proven_to_win(side):
    """The exits were chosen on samples, so a rare one takes the search longer than it gets."""
    slow_moves = 0
    for seed in range(3):
        board, rng = Board(side), random.Random(seed)
        while not board.is_over:
            result = Engine(memory_mb=4, seed=seed).search(board, time=60)
            assert result.value == 1 and result.score >= DECISIVE_SCORE
            slow_moves += result.nodes >= 40_000
            board.push(result.move)
            if not board.is_over:
                stubborn = ttt.best_move(board, level=9, seed=seed)
                is_idle = seed == 0 and len(board.moves) < 4
                board.push(rng.choice(board.legal_moves()) if is_idle else stubborn)
        assert board.winner is X
    assert slow_moves <= 1


def test_the_seed_chooses_among_mirror_images():
    board = Board.from_moves("h8 h7", 15)
    moves = [ttt.best_move(board, seed=seed) for seed in range(12)]
    assert moves == [ttt.best_move(board, seed=seed) for seed in range(12)]
    assert len({board._after(move).key(symmetric=True) for move in moves}) == 1
    assert len(set(moves)) == 2 or board.name(moves[0]).startswith("h")


def test_a_mirror_image_without_its_history_is_served():
    board = Board.from_moves("h8 g7", 15)
    board.push(ttt.best_move(board))
    board.push(ttt.best_move(board, level=9, seed=1))
    for image in board.symmetries():
        result = Engine().search(without_history(image))
        assert (result.value, result.nodes) == (1, 0)


def test_other_positions_get_no_advice():
    for board in (
        Board.from_moves("a1 h8", 15),
        Board.from_moves("h8", 15),
        Board(15, turn=O),
        Board.from_moves("h7", 15, turn=O),
        Board(15, k=6),
        Board(15, 16),
    ):
        assert _book.advice(board, random.Random(0)) is None


def test_who_reads_the_book(lookups):
    board = Board(15)
    assert Engine().search(board)[1:3] == (DECISIVE_SCORE, 1)
    ttt.best_move(board, time=None, nodes=100)
    arena.Bot(nodes=100)(board)
    assert len(lookups) == 3


def test_who_does_not(lookups):
    board = Board(15)
    assert Engine(book=False).search(board, time=0.01).value is None
    assert Engine(level=9).search(board).value is None
    assert Engine().search(board, nodes=500).value is None
    assert Engine().search(board, depth=2).depth == 2
    pickle.loads(pickle.dumps(Engine(book=False))).search(board, time=0.01)
    ttt.best_move(board, time=0.01, book=False)
    arena.Bot(nodes=100, book=False)(board)
    gomocup.serve(["START 15", "INFO max_node 100", "BEGIN"], lambda _: None, book=False)
    assert main(["analyse", "15", "--time", "0.05"]) == 0
    assert main(["match", "engine", "level:1", "--games", "1", "--nodes", "50", "--no-book"]) == 0
    assert lookups == []


def test_book_must_be_true_or_false():
    for make in Engine, arena.Bot:
        with pytest.raises(TypeError, match="book"):
            make(book="no")


def test_a_match_reads_it_only_from_the_empty_board(lookups):
    players = arena.Bot(nodes=300), arena.Bot(level=1)
    arena.match(*players, board=Board(15), games=1, seed=1, openings=["h8 h7"])
    assert lookups == []
    arena.match(*players, board=Board(15), games=1, seed=1)
    assert lookups


def test_the_gomocup_engine_reads_it_only_in_a_game_that_it_began(lookups):
    start = ["START 15", "INFO max_node 100"]
    gomocup.serve([*start, "BOARD", "7,7,1", "7,6,2", "DONE"], lambda _: None)
    assert lookups == []
    gomocup.serve([*start, "BEGIN", "TURN 0,0", "TURN 0,14", "RESTART", "TURN 7,7"], lambda _: None)
    assert [len(board.moves) for board in lookups] == [0, 2, 4]


def test_neither_importing_nor_solving_loads_it():
    code = """if True:
        import contextlib, sys, tictactoe as ttt
        opened = []
        sys.addaudithook(lambda event, given: event == "open" and opened.append(str(given[0])))
        with contextlib.suppress(ttt.LimitReached):
            ttt.solve(ttt.Board(15), time=0.2)
        assert not any("_book" in name for name in sys.modules)
        assert not any(name.endswith("k5.bin") for name in opened)
        ttt.best_move(ttt.Board(15))
        assert sum(name.endswith("k5.bin") for name in opened) == 1
    """
    subprocess.run([sys.executable, "-c", code], check=True)
