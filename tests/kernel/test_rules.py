"""A game gets a search's answer only if it guarantees what that search needs.

An unknown game plays as freestyle does, but is passed off as a new rule with fewer guarantees.
"""

import itertools
import sys
from array import array

import pytest
from sampling import first_legal, positions
from tictactoe._probe import as_unknown_game, describe

import tictactoe as ttt
from tictactoe import Board, Engine, records, suites
from tictactoe._kernel.alphabeta.search import AlphaBetaSearch
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.enumerate.census import Census
from tictactoe._kernel.enumerate.retrograde import score_moves
from tictactoe._kernel.exact.line_game import LineGame
from tictactoe._kernel.fullwidth.search import FullWidthSearch
from tictactoe._kernel.game.rules import GUARANTEES
from tictactoe._kernel.lemmas.lemma import Lemma, LemmaCache
from tictactoe._kernel.tactics.heuristic import blunder_odds
from tictactoe._kernel.threats.dfpn import ThreatSearch
from tictactoe._kernel.threats.fours import FourSearch
from tictactoe._kernel.threats.short_wins import ShortWinSearch
from tictactoe.arena import match
from tictactoe.gomocup import Brain
from tictactoe.variants import Pente, TerniLapilli

ADD, STAY, OF_K, LONG, RUNS, OPENING, BANS, LATER, HARMLESS, CAPTURES, SLIDES = GUARANTEES
EVERYTHING = sum(GUARANTEES)
FILLING = {ADD, STAY, RUNS, OPENING, LATER}
POSITIONAL = FILLING | {LONG, HARMLESS}
TACTICAL = {ADD, OF_K, BANS, CAPTURES}
GOMOKU = TACTICAL | {STAY, RUNS, OPENING}
BOARD = Board.from_moves("b2 a1 c3")
NO_MOVES = array("h")
CACHE = LemmaCache(BOARD._snapshot(), 1)


def in_kernel(search):
    return lambda board: search(board._snapshot())


def without_theorems(board):
    """With them, the exact search alone would do."""
    return as_unknown_game(
        board, sum(each for each in GUARANTEES if board._rules.gives(each)) & ~HARMLESS
    )


NEEDS = {
    "solve": (lambda board: ttt.solve(without_theorems(board)), GOMOKU),
    "solve_moves": (lambda board: ttt.solve_moves(without_theorems(board)), GOMOKU),
    "best_move": (ttt.best_move, TACTICAL),
    "can_win": (lambda board: board.can_win(ttt.X), GOMOKU),
    "exact": (in_kernel(lambda game: LineGame(game, True)), POSITIONAL),
    "relaxed": (in_kernel(lambda game: LineGame(game, True, relaxed=True)), GOMOKU),
    "full width": (in_kernel(lambda game: FullWidthSearch(game, True, TableMemory(1))), GOMOKU),
    "threats": (
        in_kernel(lambda game: ThreatSearch(game, True, TableMemory(1), None, CACHE)),
        GOMOKU,
    ),
    "lemma": (in_kernel(lambda game: Lemma.within(game, True, [])), POSITIONAL),
    "fours": (in_kernel(lambda game: FourSearch(game, TableMemory(1))), GOMOKU),
    "short wins": (
        in_kernel(lambda game: ShortWinSearch(game, True, TableMemory(1))),
        TACTICAL,
    ),
    "alpha-beta": (
        in_kernel(lambda game: AlphaBetaSearch(game, TableMemory(1), None, 1)),
        TACTICAL,
    ),
    "blunders": (in_kernel(lambda game: blunder_odds(game, 1)), TACTICAL),
    "describe": (in_kernel(lambda game: describe(game, NO_MOVES, NO_MOVES)), GOMOKU),
    "census": (in_kernel(lambda game: Census(game, False)), GOMOKU),
}


@pytest.mark.parametrize("name", NEEDS)
def test_a_search_refuses_a_game_that_lacks_any_of_its_needs(name):
    search, needs = NEEDS[name]
    for missing in needs:
        with pytest.raises(
            TypeError, match=f"unknown game: it needs a game in which {GUARANTEES[missing]}"
        ):
            search(as_unknown_game(BOARD, EVERYTHING - missing))
    # Where the solver does not apply, the engine also runs the search for short wins.
    search(as_unknown_game(BOARD, sum(needs | {LATER} if name == "best_move" else needs)))


def test_only_tiny_games_get_retrograde_analysis():
    for board in (Board(2, 5), as_unknown_game(Board(), 0), Pente()):
        with pytest.raises(TypeError, match=GUARANTEES[SLIDES]):
            score_moves(board._snapshot())


def put_in_batch(board):
    ttt.Batch(1)[0] = board


@pytest.mark.parametrize(
    "use",
    [
        put_in_batch,
        suites.training_arrays,
        lambda board: suites.generate(board, 1, seed=1),
        lambda board: suites.write([suites.Case(board, 0, 1, {})], "suite.tsv"),
        lambda board: records.write(board, "game.psq"),
        lambda board: records.write(board, "game.sgf"),
        lambda board: records.write(board, "game.txt"),
        lambda board: Brain([sys.executable])(board),
        lambda board: match(
            first_legal, first_legal, board=Board(), games=1, seed=1, openings=[board]
        ),
    ],
)
def test_what_is_defined_as_freestyle_refuses_any_other_game(use, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises((TypeError, ValueError), match=r"an unknown game|board and rules"):
        use(as_unknown_game(BOARD, EVERYTHING))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("guarantees", [0, ADD, ADD + BANS, sum(FILLING)])
def test_the_plain_paths_agree_with_the_shortcuts(guarantees):
    for board in itertools.islice(positions(1, 3, 9), 60):
        unknown = as_unknown_game(board, guarantees)
        assert unknown != board and unknown.key() != board.key()
        assert unknown.legal_moves() == board.legal_moves()
        for depth in (1, 2, 5):
            assert ttt.perft(unknown, depth) == ttt.perft(board, depth)
        assert not guarantees or ttt.perft(unknown) == ttt.perft(board)
    tally = ttt.playouts(as_unknown_game(Board(), guarantees), 100_000, seed=1)
    assert tally[:3] == pytest.approx((58_492, 28_810, 12_698), abs=600)


def test_an_engine_without_the_solver_still_claims_only_true_wins():
    proven = 0
    for board in itertools.islice(positions(2, 6, 14), 300):
        result = Engine(seed=1).search(as_unknown_game(board, sum(TACTICAL) + LATER), nodes=3000)
        if result.value is not None:
            assert result.value == ttt.solve_moves(board)[result.move].value == 1, board
            proven += 1
    assert proven > 40


def test_equal_rules_are_one_value():
    boards = [Board(), Board(3, k=2), Board(19), Pente(), Pente(tournament=True), TerniLapilli()]
    boards += [Board(19, rule="exact"), Board(19, rule="renju")]
    boards += [TerniLapilli(adjacent=False), TerniLapilli(centre_opening=False)]
    assert len({id(board._rules) for board in boards}) == len(boards)
    for board in boards:
        assert type(board).from_string(board.to_string())._rules is board._rules
