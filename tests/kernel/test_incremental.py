"""What the searches keep from move to move, against a fresh computation and the plain model."""

import random
from collections import Counter

import pytest
from reference import Plain, model_of
from sampling import after, melee, skirmish
from tictactoe._probe import PatternProbe

from tictactoe import Board
from tictactoe._search.networks import weights_for
from tictactoe.variants import Pente

SHAPES = [(3, 3, 3), (1, 20, 2), (20, 3, 4), (7, 8, 5), (15, 15, 5), (20, 20, 5), (12, 20, 7)]


def probe(board):
    return PatternProbe(board._snapshot(), weights_for(board))


def passed(board):
    return Board.from_array(board.to_numpy(), board.k, board.turn.opponent, rule=board.rule)


def nearby_move(board, rng):
    """A move that does not win, in a patch small enough for lines and captures. None if none."""
    wins = board.winning_moves()
    moves = [move for move in board.legal_moves() if move not in wins]
    row, col = board.coords(board.moves[-1] if board.moves else 0)
    moves.sort(key=lambda m: abs(m // board.cols - row) + abs(m % board.cols - col))
    return rng.choice(moves[: rng.choice([4, 10, 400])]) if moves else None


def walk(start, rng, steps, may_pass):
    """Compare at each step of a random game with take-backs. Returns the boards that it met."""
    incremental, path, met = probe(start), [start], []
    for _ in range(steps):
        board, move = path[-1], nearby_move(path[-1], rng)
        if move is None or len(path) > 100 or rng.random() < 0.25:
            for _ in range(min(rng.choice([1, 1, 1, 4]), len(path) - 1)):
                path.pop()
                incremental.pop()
        elif may_pass and rng.random() < 0.1:
            path.append(passed(board))
            incremental.push(None)
        else:
            path.append(after(board, move))
            incremental.push(move)
        fresh = probe(path[-1])
        assert incremental.patterns() == fresh.patterns(), path[-1]
        assert incremental.patterns()["is_ok"]
        if rng.random() < 0.3:  # The sums are lazy, so they must often catch up over several plies.
            assert incremental.value() == fresh.value(), path[-1]
        if (
            len(path[-1].moves) >= 2 and rng.random() < 0.3
        ):  # A board forgets its moves when it passes.
            assert incremental.priors() == fresh.priors(), path[-1]
        met.append((path[-1], fresh.patterns()["key"]))
    return met


def assert_keys_tell_positions_apart(met):
    positions, keys = {board.key() for board, _ in met}, {key for _, key in met}
    assert len(positions) == len(keys) == len({(board.key(), key) for board, key in met})


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_patterns_sums_and_keys_follow_play(shape):
    assert_keys_tell_positions_apart(walk(Board(*shape), random.Random(1), 500, may_pass=True))


@pytest.mark.parametrize(
    ("shape", "rule"),
    [*((shape, "exact") for shape in SHAPES[1:]), *((shape, "renju") for shape in SHAPES[3:6])],
    ids=str,
)
def test_they_follow_play_where_a_run_can_be_too_long(shape, rule):
    met = walk(Board(*shape, rule=rule), random.Random(1), 300, may_pass=True)
    assert_keys_tell_positions_apart(met)


def test_they_follow_captures_too():
    met = [each for seed in range(5) for each in walk(Pente(), random.Random(seed), 300, False)]
    assert_keys_tell_positions_apart(met)
    assert sum(any(board._captured_pairs()) for board, _ in met) > 300


def test_a_key_covers_the_rules_and_the_captures():
    grid = Pente.from_moves("j10 k10 a1 s19").to_string()
    boards = [Board.from_string(grid)] + [
        Pente.from_string(f"{grid} {options}")
        for options in ("", "rule=tournament", "pairs=1,1", "pairs=2,2", "pairs=0,1 turn=X")
    ]
    assert len({probe(board).patterns()["key"] for board in boards}) == len(boards)


def double_fours(model, player):
    found = []
    for cell in Plain.legal(model):
        model.grid[cell] = player
        found += [cell] * (len(model.wins(player)) > 1)
        model.grid[cell] = 0
    return found


def holds(board, move):
    """Whether the move makes a four, or leaves the opponent no double four."""
    model = model_of(after(board, move))
    return bool(model.wins(-model.turn)) or not double_fours(model, model.turn)


def plain_forcing(board):
    model = model_of(board)
    if wins := model.wins(model.turn):
        return "CAN_WIN", wins
    if blocks := model.wins(-model.turn):
        return "MUST_BLOCK" if len(blocks) == 1 else "CANNOT_BLOCK", blocks
    if forks := double_fours(model, model.turn):
        return "CAN_DOUBLE_FOUR", forks
    if double_fours(model, -model.turn):
        return "MUST_DEFEND", [move for move in model.legal() if holds(board, move)]
    return "UNFORCED", None


def test_the_ladder_agrees_with_the_plain_model():
    rng, statuses = random.Random(1), Counter()
    for _ in range(250):
        board = skirmish(rng, *rng.choice([(6, 5, 14), (5, 4, 5), (5, 4, 8), (6, 3, 5)]))
        for board in (board, passed(board)):  # noqa: B020
            forcing, moves = probe(board).forcing()
            assert (forcing, moves) == plain_forcing(board), board
            statuses[forcing] += 1
    assert len(statuses) == 6 and min(statuses.values()) >= 5, statuses


def test_so_it_does_under_the_exact_rule():
    rng, statuses = random.Random(2), Counter()
    for _ in range(120):
        board = melee("exact", rng, side=7, stones=rng.randint(12, 22))
        forcing, moves = probe(board).forcing()
        assert (forcing, moves) == plain_forcing(board), board
        statuses[forcing] += 1
    assert statuses["MUST_DEFEND"] >= 5 and statuses["CAN_DOUBLE_FOUR"] >= 5, statuses


def wins_in_three_plies(board, move):
    """The side to move faces no win."""
    child = after(board, move)
    replies = [after(child, reply) for reply in child.legal_moves()]
    return replies and all(not reply.is_over and reply.winning_moves() for reply in replies)


def test_under_renju_the_ladder_leaves_out_only_moves_that_lose():
    rng, statuses = random.Random(3), Counter()
    for _ in range(400):
        board = melee("renju", rng, side=10, stones=rng.randint(12, 24))
        forcing, moves = probe(board).forcing()
        statuses[forcing, board.turn] += 1
        if forcing == "CAN_DOUBLE_FOUR":
            assert all(wins_in_three_plies(board, move) for move in moves), board
        elif forcing != "UNFORCED":
            holding = set() if forcing == "CANNOT_BLOCK" else set(moves)
            assert holding <= set(board.legal_moves()), board
            for move in set(board.legal_moves()) - holding:
                child = after(board, move)
                fours = (
                    m for m in child.legal_moves() if after(child, m).winning_moves(child.turn)
                )
                assert child.winning_moves() or any(wins_in_three_plies(child, m) for m in fours)
    assert len(statuses) >= 9, statuses
