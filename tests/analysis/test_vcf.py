"""Wins by continuous fours, against a plain search on the board's public methods."""

import itertools
import random
import threading

import pytest
from sampling import after, crowded, melee, positions, skirmish

from tictactoe import Board, Engine, LimitReached, proofs, solve
from tictactoe.analysis import vcf
from tictactoe.variants import Pente, TerniLapilli

TOO_LARGE = -1


def plain_plies(board, most_positions=60):
    """The length of the shortest win by fours, or None, by a breadth-first search."""
    if board.winning_moves():
        return 1
    level, plies = [board], 3
    while level:
        following = {}
        for child in (after(each, move) for each in level for move in each.legal_moves()):
            threats = child.winning_moves(board.turn)
            if child.is_over or not threats or child.winning_moves():
                continue
            if len(threats) > 1 or not child.is_legal(threats[0]):
                return plies
            child.push(threats[0])
            following[child.key()] = child
        level, plies = list(following.values()), plies + 2
        if len(level) > most_positions:
            return TOO_LARGE
    return None


def assert_wins_by_fours(board, line):
    game = board.copy()
    for ply, move in enumerate(line):
        threats = [cell for cell in game.winning_moves(board.turn) if game.is_legal(cell)]
        assert ply % 2 == 0 or (not game.winning_moves() and (move in threats or not threats))
        game.push(move)
        assert ply % 2 or game.is_over or game.winning_moves(board.turn)
    assert game.winner is board.turn


def samples(kind, rng):
    if kind == "small":
        return positions(1, 6, 20)
    if kind == "k":
        shapes = itertools.cycle([(8, 4, 7), (12, 6, 40), (20, 7, 64), (5, 3, 2)])
        return (skirmish(rng, *shape) for shape in shapes)
    place, rule = kind.split()
    if place == "crowded":
        return (crowded(rule, rng.randint(4, 24), rng) for _ in itertools.count())
    return (melee(rule, rng, 10, 8, rng.randint(14, 30)) for _ in itertools.count())


@pytest.mark.parametrize(
    "kind",
    ["small", "k", "crowded exact", "crowded renju", "open freestyle", "open exact", "open renju"],
)
def test_it_finds_the_shortest_win_that_a_plain_search_does(kind):
    lengths = []
    for board in itertools.islice(samples(kind, random.Random(1)), 300):
        if (plies := plain_plies(board)) == TOO_LARGE:
            continue
        line = vcf(board)
        lengths.append(plies)
        assert plies == (line and len(line)), board
        if line:
            assert_wins_by_fours(board, line)
    assert {None, 3, 5} <= set(lengths)


def test_o_wins_by_a_four_whose_block_is_forbidden():
    board = Board.from_moves("f8 i9 g8 j10 h6 k11 h7 a1 m13 a3 g7", 15, rule="renju")
    line = vcf(board)
    assert [board.name(line[0]), board.name(line[-1]), len(line)] == ["l12", "h8", 3]
    assert vcf(Board.from_moves(board.moves, 15)) is None


def test_the_same_stones_in_another_order_do_not_hide_a_forbidden_block():
    """X may take a cell before another block of X's makes it forbidden, but not after."""
    rng, found = random.Random(2), 0
    while found < 40:
        board = melee("renju", rng, 9, 9, 36)
        if board.turn.name == "O" and (plain := plain_plies(board)) and plain > 3:
            assert len(vcf(board)) == plain, board
            found += 1


def won_by_many_fours(steps):
    rng = random.Random(steps)
    while True:
        board = melee("freestyle", rng, 15, 13, 70)
        if (line := vcf(board)) and len(line) > 2 * steps:
            return board, line


@pytest.fixture(scope="module")
def long_win():
    return won_by_many_fours(7)


def test_the_solver_the_engine_and_a_certificate_have_a_long_win_at_once(long_win, tmp_path):
    board, _ = long_win
    assert solve(board, nodes=2000).value == Engine().search(board, nodes=4000).value == 1
    assert proofs.prove(board, tmp_path / "proof", nodes=20_000).value == 1
    assert proofs.check(tmp_path / "proof").value == 1


def test_a_limit_gives_a_longer_win_or_raises(long_win):
    board, shortest = long_win
    lengths = set()
    for nodes in range(1, 2000, 5):
        try:
            line = vcf(board, nodes=nodes)
        except LimitReached as limit:
            assert limit.nodes == nodes and not lengths
        else:
            assert_wins_by_fours(board, line)
            lengths.add(len(line))
    assert min(lengths) == len(shortest)
    stop = threading.Event()
    stop.set()
    with pytest.raises(LimitReached):
        vcf(board, stop=stop)


def test_the_ends_of_a_game():
    assert vcf(Board.from_string("XX./OO./...")) == (2,)
    assert vcf(Board.from_moves("a1 a2 b1 b2 c1")) is None
    assert vcf(Board(1)) == (0,)


@pytest.mark.parametrize("board", [Pente(), TerniLapilli()])
def test_other_games_are_refused(board):
    with pytest.raises(TypeError, match="vcf"):
        vcf(board)
