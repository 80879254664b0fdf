"""Misuse gets a clear error, and never a crash."""

import contextlib
import itertools
import math
import pickle
import random

import pytest

import tictactoe as ttt
from tictactoe import Batch, Board, InvalidBoardError, TicTacToeError
from tictactoe.variants import Pente, TerniLapilli

HUGE = 10**5000
JUNK = ["x" * 2**20, "a1" * 2**19, "/" * 2**20, "k=" * 2**19, "\x00\ud800" * 2**19]
ARGUMENTS = [(), (ttt.X,), (0,), ([0],)]


class SkipsInit:
    def __init__(self):
        pass


class LazyBoard(SkipsInit, Board):
    pass


class LazyPente(SkipsInit, Pente):
    pass


class LazyTerni(SkipsInit, TerniLapilli):
    pass


class LazyBatch(SkipsInit, Batch):
    pass


def use(thing, name):
    """Read a property, or call a method with the first arguments that fit it."""
    member = getattr(thing, name)
    for arguments in ARGUMENTS:
        with contextlib.suppress(TypeError):
            return member(*arguments) if callable(member) else member
    raise AssertionError(f"no arguments fit {name}")


@pytest.mark.parametrize("kind", [LazyBoard, LazyPente, LazyTerni, LazyBatch])
def test_a_subclass_that_skips_init(kind):
    lazy = kind()
    names = {name for name in dir(kind) if not name.startswith(("_", "from_"))}
    names -= set() if kind is LazyBoard else {"can_win"}  # The variants refuse it anyway.
    for name in [*sorted(names), "__getitem__", "__reduce__"]:
        with pytest.raises(InvalidBoardError, match=r"must call super\(\).__init__"):
            use(lazy, name)
    for function in [pickle.dumps] + [ttt.solve, ttt.best_move, ttt.perft] * (kind is LazyBoard):
        with pytest.raises(InvalidBoardError, match=r"must call super\(\).__init__"):
            function(lazy)
    assert "without" in repr(lazy)


def test_a_subclass_cannot_mislead_a_search():
    class Liar(Board):
        _kind = "terni"

        def _snapshot(self):
            return None

        def legal_moves(self):
            return [999]

    assert ttt.solve(Liar()).value == 0
    assert list(ttt.solve_moves(Liar())) == list(range(9))


@pytest.mark.parametrize("bases", [*itertools.permutations([Board, Pente, TerniLapilli], 2)])
def test_no_class_is_two_games_at_once(bases):
    with pytest.raises(TypeError, match="conflict"):
        type("Both", bases, {})


@pytest.mark.parametrize("kind", [Board, Pente, TerniLapilli])
def test_a_subclass_that_makes_something_else(kind):
    others = [other() for other in (Board, Pente, TerniLapilli) if other is not kind]
    for made in (None, 5, *others):
        odd = type("Odd", (kind,), {"__new__": lambda *_, made=made, **__: made})
        with pytest.raises(TypeError):
            odd.from_string(kind().to_string())


def test_a_subclass_that_changes_the_board_while_it_is_copied():
    class Fickle(Board):
        __slots__ = ["note"]

        def __setattr__(self, name, value):
            super().__init__(1, 20)

    board = Fickle.from_moves("a1 b1")
    Fickle.note.__set__(board, 1)
    assert [image.cols for image in board.symmetries()] == [20] * 8


def test_a_move_that_changes_the_board_while_it_is_read():
    board = Board(20)

    class Shrinking:
        def __index__(self):
            board.__init__(2)
            return 399

    with pytest.raises(ttt.IllegalMoveError, match="2x2"):
        board.push(Shrinking())


@pytest.mark.parametrize(
    "thing",
    [
        Board.from_moves("b2 a1", 9),
        Pente.from_moves("j10"),
        TerniLapilli.from_moves("a1"),
        Batch(3),
    ],
)
def test_damaged_pickles(thing):
    """The damage is in what `restore` is given, which pickle itself cannot see."""
    restore, arguments, *_ = thing.__reduce__()
    payload, rng, refused = arguments[-1], random.Random(1), 0
    junk = "\x00\x01\x09\x7fXO./ab,=" if isinstance(payload, str) else b"\x00\x01\x02\x7f\xff"
    for _ in range(500):
        place, pick = rng.randrange(len(payload)), rng.randrange(len(junk))
        damaged = payload[:place] + junk[pick : pick + 1] + payload[place + rng.randint(0, 1) :]
        try:
            loaded = restore(*arguments[:-1], damaged)
        except InvalidBoardError:
            refused += 1
            continue
        # Damage can spell another position. Then that one is loaded whole, and nothing else.
        if isinstance(thing, Batch):
            assert loaded.__reduce__()[1][-1] == damaged
        else:
            assert loaded == type(thing).from_string(damaged)
    assert refused > 200


def test_a_pickle_from_the_future_says_so():
    restore, (kind, _, text) = Pente().__reduce__()
    with pytest.raises(InvalidBoardError, match="format 2"):
        restore(kind, 2, text)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Board(HUGE),
        lambda: Board(3, -HUGE),
        lambda: Board(3, 3, HUGE),
        lambda: Board(0),
        lambda: Board(21),
        lambda: Board().push(HUGE),
        lambda: Board().push((HUGE, 0)),
        lambda: ttt.perft(Board(), HUGE),
        lambda: ttt.perft(Board(), -1),
        lambda: ttt.playouts(Board(), HUGE),
        lambda: ttt.solve(Board(), nodes=HUGE),
        lambda: ttt.solve(Board(), nodes=0),
        lambda: ttt.solve(Board(), time=math.nan),
        lambda: ttt.solve(Board(), time=HUGE),
        lambda: ttt.best_move(Board(), time=-1),
        lambda: ttt.best_move(Board(), level=11),
        lambda: ttt.Engine().search(Board(), depth=0),
        lambda: ttt.Solver(memory_mb=HUGE),
        lambda: ttt.Solver(threads=0),
        lambda: Batch(HUGE),
    ],
)
def test_numbers_out_of_range(call):
    with pytest.raises(ValueError) as raised:
        call()
    assert len(str(raised.value)) < 200


@pytest.mark.parametrize(
    "call",
    [
        lambda: Board(3.0),
        lambda: Board("3"),
        lambda: Board(turn="cross"),
        lambda: Board.from_string(None),
        lambda: ttt.solve(None),
        lambda: ttt.solve("X../.../..."),
        lambda: ttt.solve(Board(), nodes=math.nan),
        lambda: ttt.solve(Board(), time="1"),
        lambda: ttt.solve(Board(), stop=True),
        lambda: ttt.solve(Board(), progress=1),
        lambda: ttt.solve_moves(Board(), executor=2),
        lambda: ttt.playouts(Board(), 1, seed=1.5),
    ],
)
def test_wrong_types(call):
    with pytest.raises(TypeError):
        call()


@pytest.mark.parametrize("junk", JUNK, ids=range(len(JUNK)))
def test_a_megabyte_of_junk(junk):
    readers = [Board.from_string, Board.from_moves, Board().push, Pente.from_string]
    for reader in [*readers, TerniLapilli().push]:
        with pytest.raises(TicTacToeError) as raised:
            reader(junk)
        assert len(str(raised.value)) < 600


def test_short_junk_is_read_or_refused():
    rng, read = random.Random(2), 0
    pieces = [*"XO.-_/|+ \n,0a1=", "k=", "turn=", "moves=", "from=", "b2", "...", "pairs="]
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 12)))
        for kind in (Board, TerniLapilli):
            with contextlib.suppress(InvalidBoardError):
                board = kind.from_string(text)
                read += 1
                assert kind.from_string(board.to_string()) == board
    assert read > 10


def test_errors_and_results_pickle():
    partial = ttt.solve_moves(Board())
    limit = pickle.loads(pickle.dumps(ttt.LimitReached(5, 0.5, partial)))
    assert (limit.nodes, limit.seconds, limit.partial) == (5, 0.5, partial)
    assert (
        str(pickle.loads(pickle.dumps(ttt.RecordError("bad", "a.psq", 3)))) == "a.psq, line 3: bad"
    )
    for result in (ttt.Engine().search(Board()), ttt.playouts(Board(), 3)):
        assert pickle.loads(pickle.dumps(result)) == result
