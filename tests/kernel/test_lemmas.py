"""The kernel's lemmas against the checker's, and their use in the threat search."""

import contextlib
import itertools
import random

import pytest
from reference import windows
from sampling import after, positions, skirmish

from tictactoe import Board, O
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.exact.line_game import LineGame
from tictactoe._kernel.exact.narrow import ExactSearch
from tictactoe._kernel.lemmas.lemma import Lemma, LemmaCache
from tictactoe._kernel.lemmas.steps import StepLog
from tictactoe._kernel.threats.dfpn import ThreatSearch
from tictactoe._search.networks import weights_for
from tictactoe.proofs import checker
from tictactoe.proofs._writer import FLIPS
from tictactoe.variants import Pente

SHAPES = [(3, 3, 3), (4, 4, 2), (4, 6, 3), (6, 1, 3), (1, 6, 2), (2, 2, 1), (7, 2, 2), (9, 9, 5)]


def for_checker(grid, lemma, hero_to_move):
    """The kernel numbers its windows by direction, and then by first cell."""

    def direction(window):
        (row, col), (next_row, next_col) = (divmod(cell, grid.cols) for cell in window[:2])
        return [(0, 1), (1, 0), (1, 1), (1, -1)].index((next_row - row, next_col - col))

    listed = windows(grid.rows, grid.cols, grid.k)
    listed = sorted(set(listed)) if grid.k == 1 else sorted(listed, key=direction)
    stones, zone, needs = lemma.parts
    tallies = sum(
        ((1 << need) - 1) << grid.field_of[checker.set_of(window)]
        for window, need in zip(listed, needs, strict=True)
    )
    return checker.Lemma(True, hero_to_move, checker.set_of(stones), checker.set_of(zone), tallies)


def checker_applies(grid, lemma, board, hero):
    stones = [
        checker.set_of(cell for cell in range(grid.rows * grid.cols) if board[cell] == side)
        for side in (hero, hero.opponent)
    ]
    try:
        checker.apply(grid, lemma, *stones, lemma.hero_to_move)
    except checker.Refusal:
        return False
    return not lemma.zone & stones[0]  # The kernel asks for a zone that is empty.


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_each_rule_gives_what_the_checkers_does(shape):
    rng, board, grid = random.Random(1), Board(*shape), checker.Grid(*shape)
    cells = board.legal_moves()

    def any_lemma(avoided=()):
        free = [cell for cell in cells if cell not in avoided]
        stones, zone = (rng.sample(free, min(rng.randint(0, 3), len(free))) for _ in range(2))
        needs = bytes(rng.choices(range(board.k + 2), k=len(grid.field_of)))
        return Lemma.restore(board._snapshot(), stones, zone, needs)

    for _ in range(25):
        lemma, cell = any_lemma(), rng.choice(cells)
        theirs = checker.move(grid, for_checker(grid, lemma, False), 1 << cell)
        assert for_checker(grid, lemma.preceded_by(cell), True) == theirs

        symmetry = rng.randrange(len(board.symmetry_maps()))
        theirs = checker.mirror(grid, for_checker(grid, lemma, True), FLIPS[symmetry].split())
        assert for_checker(grid, lemma.mirrored(symmetry), True) == theirs

        groups = [[cell] for cell in lemma.parts[1]] + [rng.sample(cells, 2)]
        answers = [(any_lemma(group), group) for group in groups]
        theirs = checker.replies(
            grid,
            for_checker(grid, lemma, True),
            [(for_checker(grid, each, True), checker.set_of(group)) for each, group in answers],
        )
        assert for_checker(grid, lemma.with_answers(iter(answers)), False) == theirs


def test_a_lemma_fits_where_the_checker_applies_it():
    rng, fitted, missed = random.Random(2), 0, 0
    for board in itertools.islice(positions(41, 6, 12, [(4, 4, 3), (4, 5, 4), (5, 5, 4)]), 150):
        grid, hero = checker.Grid(board.rows, board.cols, board.k), board.turn.opponent
        own = [cell for cell in range(grid.rows * grid.cols) if board[cell] == hero]
        stones = own[:2] + rng.sample(board.legal_moves(), rng.random() < 0.1)
        zone = rng.sample(board.legal_moves() * 9 + list(range(grid.cols)), 2)
        needs = bytes(rng.choices([0, 1, 2, 3], [4, 8, 2, 1], k=len(grid.field_of)))
        lemma = Lemma.restore(board._snapshot(), stones, zone, needs)
        theirs, left = for_checker(grid, lemma, True), lemma.unanswered(board._snapshot())
        fits = checker_applies(grid, theirs, board, hero)
        assert lemma.fits(board._snapshot(), False) == fits == (left is not None)
        if fits:
            assert left == [
                reply
                for reply in board.legal_moves()
                if not checker_applies(grid, theirs, after(board, reply), hero)
            ]
        fitted, missed = fitted + fits, missed + (not fits)
    assert min(fitted, missed) > 25


def hunt(board, cache, nodes=3000):
    """Returns the lemma of the mover's win, if one is found, with the move and the nodes."""
    game, limits = board._snapshot(), Limits(nodes=nodes)
    search = ThreatSearch(game, True, TableMemory(1 << 20), weights_for(board), cache)
    if search.run(limits) is not Outcome.PROVEN:
        return None, None, limits.nodes
    return search.derive(Limits()), search.move, limits.nodes


def test_a_derived_lemma_is_what_the_checker_makes_of_its_steps():
    rng, derived = random.Random(3), 0
    while derived < 15:
        board, log = skirmish(rng, 9, 5, 14), StepLog(1 << 20)
        lemma, _, _ = hunt(board, LemmaCache(board._snapshot(), 1 << 20, log), nodes=500)
        if lemma is not None:
            proof = checker.Proof(checker.Theorem(["." * 9] * 9, 5, "X", 1))
            for line in log.write([lemma.step], board.cols).decode().splitlines():
                proof.take_step(line.split()[0], line.split()[1:])
            assert proof.lemmas == [for_checker(proof.grid, lemma, True)]
            derived += 1


def mover_wins(board):
    search = ExactSearch(LineGame(board._snapshot(), True), TableMemory(1 << 20))
    return search.run(Limits()) is Outcome.PROVEN


def opponent_wins(board):
    search = ExactSearch(LineGame(board._snapshot(), False), TableMemory(1 << 20))
    return search.run(Limits()) is Outcome.PROVEN


def test_reused_lemmas_against_the_exact_search():
    """After a win is found, the foe gets one more stone, and the same cache serves again."""
    reused = missed = refuted = 0
    for board in itertools.islice(positions(42, 18, 26, [(5, 6, 4), (6, 6, 4), (7, 7, 5)]), 600):
        cache = LemmaCache(board._snapshot(), 1 << 20)
        lemma, _, nodes = hunt(board, cache, nodes=500)
        for cell in board.legal_moves() if lemma and nodes > 10 else []:
            grid = board.to_numpy()
            grid.flat[cell] = board.turn.opponent
            other = Board.from_array(grid, board.k, board.turn)
            if other.is_over or not lemma.nearly_fits(other._snapshot()):
                continue
            fits, wins = lemma.fits(other._snapshot(), True), mover_wins(other)
            _, move, spent = hunt(other, cache, nodes=500)
            assert wins or not fits, other
            assert move is None or opponent_wins(after(other, move)), other
            reused += fits and spent < nodes / 3
            missed, refuted = missed + (not fits), refuted + (not wins)
    assert reused > 30 and missed > 30 and refuted > 5


def test_no_call_can_crash():
    rng = random.Random(4)
    boards = [Board(1), Board(), Board.from_moves("a1 b1 a2", 20), Board(1, 20, 1), Board(turn=O)]
    games = [board._snapshot() for board in [*boards, Pente(), Board.from_string("XXX/OO./...")]]
    lemmas = [Lemma(), *(Lemma.within(game, True, [0]) for game in games[:5])]
    log = StepLog(-1)
    cache = LemmaCache(games[1], -1, log)
    assert hunt(Board.from_moves("b2 b1"), cache)[0].step
    numbers = [0, 1, 3, 7, 8, 20, 399, 400, -1, 2**31 - 1, 2**32 + 1, -(2**63), 1.5, None]
    lists = [[], *([number] for number in numbers), "a", None]
    answers = [[(lemma, cells)] for lemma in [*lemmas, None, 1] for cells in lists[:4]] + lists
    needs = [b"", b"\0", bytes(8), b"\xff" * 8, bytes(5000), None]
    games.append(None)
    calls = [
        (Lemma.within, [games, [True], lists]),
        (Lemma.restore, [games, lists, lists, needs]),
        (Lemma.fits, [lemmas, games, [True, False]]),
        (Lemma.nearly_fits, [lemmas, games]),
        (Lemma.unanswered, [lemmas, games]),
        (Lemma.preceded_by, [lemmas, numbers]),
        (Lemma.mirrored, [lemmas, numbers]),
        (Lemma.with_answers, [lemmas, answers]),
        (StepLog, [numbers]),
        (StepLog.write, [[log, StepLog(0)], lists, numbers]),
        (LemmaCache, [games, [0, -(2**63), 2**63 - 1, None], [log, None]]),
    ]
    for function, choices in calls:
        answered = 0
        for arguments in itertools.product(*choices):
            with contextlib.suppress(ValueError, TypeError, OverflowError, MemoryError):
                result = function(*arguments)
                answered += 1
                if isinstance(result, Lemma):
                    result.mirrored(0).unanswered(rng.choice(games[:5]))
        assert answered, function


def test_a_search_derives_nothing_before_it_has_a_result():
    game, table, weights = Board()._snapshot(), TableMemory(1 << 20), weights_for(Board())
    with pytest.raises(ValueError, match="no win is proven"):
        ThreatSearch(game, True, table, weights, LemmaCache(game, 0)).derive(Limits())
    with pytest.raises(ValueError, match="for another board"):
        ThreatSearch(game, True, table, weights, LemmaCache(Board(4)._snapshot(), 0))
    with pytest.raises(ValueError, match="no lemma"):
        ExactSearch(LineGame(game, True), table, log=StepLog(0)).conclusion()
    with pytest.raises(ValueError, match="no deadline"):
        ExactSearch(LineGame(game, True, 3), table, log=StepLog(0))


def test_searches_that_share_a_log_and_a_table_get_lemmas_for_their_own_positions():
    """Both sides have the same lines here, so the two turns are the same game in other colours."""
    grid = "XOXOXXXOX/XOXXOOXOX/OOOXOOOXO/OXX...OOX/XOO...XXO/OXX...OOX/XOXOXXXXO/OXXOXXOXO"
    grid += "/OXOXOOXOO"
    log, table = StepLog(1 << 20), TableMemory(1 << 20)
    for turn, other in "XO", "OX":
        board = Board.from_string(f"{grid} turn={turn}")
        search = ExactSearch(LineGame(board._snapshot(), True), table, log=log)
        search.run(Limits())
        claim = checker.Theorem(grid.split("/"), 5, turn, 0)
        proof = checker.Proof(claim)
        for line in log.write([search.conclusion()[0]], 9).decode().splitlines():
            rule, *words = line.split(" ")
            proof.take_step(rule, words)
        checker.apply(proof.grid, proof.lemmas[-1], *map(claim.stones_of, (other, turn)), False)


def test_a_log_reads_the_numbers_of_its_steps_once():
    class Fickle(int):
        def __le__(self, _):
            return True

        __ge__ = __le__

    with pytest.raises(ValueError, match="does not have these steps"):
        StepLog(0).write([Fickle(2**30)], 3)
