"""What `generate` claims of a puzzle, against plain models of the rules and other searches."""

import functools
import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from reference import model_of
from sampling import after, crowded, melee

from tictactoe import Board, InvalidBoardError, O, X, puzzles, records, solve_moves
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.threats.short_wins import ShortWinSearch
from tictactoe.analysis import vcf
from tictactoe.variants import Pente

RULES = ["freestyle", "exact", "renju"]


@functools.cache
def open_puzzles(rule, kind, length):
    return puzzles.generate(Board(15, rule=rule), 2, length=length, kind=kind, seed=1)


def wins_after(model, cell, moves):
    """Plain search: whether the mover wins with this move and `moves` - 1 more."""
    model.push(cell)
    try:
        if model.winner or moves == 1:
            return bool(model.winner)
        if model.wins(model.turn):
            return False
        threats = model.wins(-model.turn)
        if moves == 2 and not threats and type(model).__name__ != "PlainRenju":
            return False
        replies = sorted(model.legal(), key=lambda reply: reply not in threats)
        return bool(replies) and all(loses_after(model, each, moves - 1) for each in replies)
    finally:
        model.pop(cell)


def loses_after(model, reply, moves):
    model.push(reply)
    try:
        if model.wins(model.turn) or moves == 1:
            return bool(model.wins(model.turn))
        blocks = model.wins(-model.turn)
        tries = [cell for cell in model.legal() if not blocks or cell in blocks]
        return any(wins_after(model, cell, moves) for cell in tries)
    finally:
        model.pop(reply)


@pytest.mark.parametrize("rule", RULES)
def test_just_the_positions_with_one_quickest_win_are_puzzles_by_minimax(rule):
    rng, lengths = random.Random(1), []
    for _ in range(250):
        board = crowded(rule, rng.randint(4, 6), rng)
        wins = {move: score for move, score in model_of(board).scores().items() if score > 0}
        plies = min(wins.values(), default=0)
        quickest = [move for move in wins if wins[move] == plies]
        found = [
            puzzle
            for kind, length in [("fours", 2), ("fours", 3), ("threats", 3)]
            for puzzle in puzzles.generate([board], 1, length=length, kind=kind)
        ]
        for puzzle in found:
            assert (len(puzzle.solution), [puzzle.solution[0]]) == (plies, quickest), board
            lengths.append(puzzle.length)
        is_free = not board.winning_moves(board.turn.opponent)
        if is_free and len(quickest) == 1 and len(vcf(board) or ()) == plies:
            assert len(found) == 1, board
    assert lengths.count(2) > 5


@pytest.mark.parametrize(
    ("start", "kind"),
    [
        (Board(5, k=4), "fours"),
        (Board(5, k=4), "threats"),
        (Board(5, k=4, rule="exact"), "fours"),
        (Board(4, k=3), "fours"),
    ],
    ids=repr,
)
def test_one_first_move_by_plain_search(start, kind):
    for puzzle in puzzles.generate(start, 2, length=3, kind=kind, seed=2):
        model = model_of(puzzle.board)
        assert [cell for cell in model.legal() if wins_after(model, cell, 3)] == [
            puzzle.solution[0]
        ]
        assert not wins_after(model, puzzle.solution[0], 2)


def test_long_wins_on_a_small_board_by_the_exact_solver():
    for kind in puzzles.KINDS:
        for puzzle in puzzles.generate(Board(5, 6, k=4), 3, length=4, kind=kind, seed=3):
            solved = solve_moves(puzzle.board, distance=True).values()
            in_time = [
                (each.move, each.plies) for each in solved if 0 < each.value * each.plies <= 7
            ]
            assert in_time == [(puzzle.solution[0], 7)]


def loses_within(board, plies):
    """By the search for short wins, with none of its cuts."""
    search = ShortWinSearch(board._snapshot(), False, TableMemory(1 << 16), False)
    return search.run(Limits(), plies) is Outcome.PROVEN


@pytest.mark.parametrize("rule", RULES)
def test_one_first_move_in_positions_that_no_engine_made(rule):
    rng = random.Random(4)
    boards = (melee(rule, rng, 10, 7, rng.randint(10, 18)) for _ in itertools.count())
    for kind in puzzles.KINDS:
        for puzzle in puzzles.generate(boards, 4, length=3, kind=kind):
            board = puzzle.board
            winning = [move for move in board.legal_moves() if loses_within(after(board, move), 4)]
            assert winning == [puzzle.solution[0]], board
            assert not loses_within(after(board, winning[0]), 2), board


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("kind", "length"), [("fours", 4), ("threats", 3)])
def test_puzzles_on_15x15_come_from_sound_play_and_are_of_their_kind(rule, kind, length):
    for puzzle in open_puzzles(rule, kind, length):
        board = Board(15, rule=rule)
        assert 10 <= len(puzzle.board.moves) <= 60 and puzzle.board.rule == rule
        for move in puzzle.board.moves:
            blocks = [
                each for each in board.winning_moves(board.turn.opponent) if board.is_legal(each)
            ]
            assert not board.winning_moves() and (not blocks or move in blocks)
            board.push(move)
        assert (vcf(board) is None) == (kind == "threats")
        model, fours = model_of(board), []
        for move in puzzle.solution[:-1]:
            model.push(move)
            fours.append(bool(model.wins(-model.turn)))
        assert all(fours[::2]) == (kind == "fours")
        assert puzzle.solution[-1] in model.wins(model.turn) and len(fours) == 2 * length - 2


def test_a_seed_repeats_also_on_an_executor_and_puzzles_are_distinct():
    options = {"length": 3, "seed": 5}
    found = puzzles.generate(Board(6, k=4), 20, **options)
    with ThreadPoolExecutor(2) as pool:
        assert puzzles.generate(Board(6, k=4), 20, executor=pool, **options) == found
    assert list(itertools.islice(puzzles.iterate(Board(6, k=4), **options), 5)) == found[:5]
    assert puzzles.generate(Board(6, k=4), 5, length=3, seed=6) != found[:5]
    assert len({puzzle.board.key(symmetric=True) for puzzle in found}) == 20
    assert {puzzle.board.turn for puzzle in found} == {X, O}


def test_games_come_as_boards_records_or_a_path(tmp_path):
    game = Board.from_moves("h8 a1 i8 a4 k8 c7 o15 d1 j8 g8 l8", 15)
    records.write([game, game], path := tmp_path / "games.txt")
    for source in [game], records.Record(game), iter(records.read(path)), path, str(path), tmp_path:
        (puzzle,) = puzzles.generate(source, 5, length=2)  # X overlooks it once, and there is one.
        assert puzzle.board.moves == game.moves[:6] and game.name(puzzle.solution[0]) == "j8"
    path.write_text("h8 a1 i8 a4 k8 c7 c7")  # A forfeit by an illegal move, as tournaments have.
    assert puzzles.generate(path, 5, length=2) == [puzzle]
    assert puzzles.generate([game], 5, length=4) == puzzles.generate([], 5, length=2) == []


def test_a_straight_three_has_two_answers_and_a_forced_block_is_no_puzzle():
    for board in Board.from_moves("h8 a1 i8 a4 j8 c7", 15), Board.from_string("X.O/.O./..X"):
        assert vcf(board) and puzzles.generate([board], 1, length=2) == []


def test_a_board_with_too_few_says_so_and_keeps_them():
    with pytest.raises(ValueError, match="such puzzles, not 5,000") as caught:
        puzzles.generate(Board(), 5000, length=2, seed=1)
    assert len(caught.value.partial) > 5


def test_stop_ends_the_call_with_the_puzzles_so_far():
    stop = threading.Event()
    found = puzzles.generate(
        Board(6, k=4), 10**6, length=2, seed=1, stop=stop, progress=lambda _: stop.set()
    )
    assert 0 < len(found) < 1000


@pytest.mark.parametrize(
    ("source", "options", "error", "cause"),
    [
        (Board(15), {"length": 0}, ValueError, "from 1 to 10"),
        (Board(15), {"length": 2, "kind": "threats"}, ValueError, "from 3 to 10"),
        (Board(15), {"length": 2, "kind": "vcf"}, ValueError, "kind must be"),
        (Board(15), {"length": 2.0}, TypeError, "integer"),
        (Board(), {"length": 6}, ValueError, "no room"),
        (Board.from_string("XXX/OO./..."), {"length": 1}, InvalidBoardError, "in a list"),
        (Pente(), {"length": 2}, TypeError, "Pente"),
        ([Pente()], {"length": 2}, TypeError, "Pente"),
        (15, {"length": 2}, TypeError, "source must be"),
        (["h8 h7"], {"length": 2}, TypeError, "takes a board"),
    ],
)
def test_bad_arguments(source, options, error, cause):
    with pytest.raises(error, match=cause):
        puzzles.generate(source, 1, **options)
