"""Two variants of the m,n,k game, with `Board`'s names wherever they mean the same."""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from ._game cimport Game, filled_from, ready, side_of
from ._kernel.game.geometry cimport MAX_CELLS, Cell
from ._kernel.game.moves cimport Move, list_moves, play, source_of, undo
from ._kernel.game.pente cimport PAIRS_TO_WIN, PENTE_K, PENTE_SIZE, RAYS, Rays
from ._kernel.game.position cimport NOBODY, Position, Side, is_blank, owner
from ._kernel.game.rules cimport (
    CENTRE_BARRED,
    PENTE,
    SLIDE_ANYWHERE,
    TERNI_LAPILLI,
    TOURNAMENT,
    Rules,
    rules_for,
)
from ._kernel.game.snapshot cimport Snapshot
from ._kernel.game.terni cimport (
    CODES,
    MAX_TERNI_MOVES,
    POINTS,
    REPETITIONS,
    STONES_EACH,
    TERNI_MOVE_NUMBERS,
    code_of,
    is_placing,
)

from . import _checks as checks
from ._legacy.pickles import add_old_modules
from ._notation import names, positions
from .errors import IllegalMoveError, InvalidBoardError

__all__ = ["Pente", "TerniLapilli"]

add_old_modules(__name__)

cdef int MAX_PAIRS = PAIRS_TO_WIN - 1 + RAYS  # The last move can capture along every ray.


cdef class Pente(Game):
    """Pente: 19×19, the first stone in the centre; five in a row or five captured pairs win.

    With `tournament`, the first player's second stone must lie outside the central 5×5.

    >>> board = Pente.from_moves("j10 k10 a1 l10 m10")
    >>> board.pairs(X), board["k10"]
    (1, None)
    """

    # By ply. A game has at most 361 moves, plus one for each of the 16 stones that can be
    # captured before its last move.
    cdef Rays captures[MAX_CELLS]

    @cython.critical_section
    def __init__(self, *, tournament=False):
        self.start(pente_rules(checks.flag(tournament, "tournament")), 0)

    @classmethod
    def from_string(cls, text, turn=None):
        """Read what `to_string` or `str` wrote.

        >>> Pente.from_string(Pente.from_moves("j10").to_string())["j10"]
        Player.X
        """
        board = pente_from_text(text, turn, False)
        made = cls(tournament=board.tournament)
        return filled_from(made, board)

    @classmethod
    def from_moves(cls, moves, *, tournament=False):
        """Play an iterable of moves, or a text such as "j10 k10", on an empty board.

        >>> Pente.from_moves("j10 k10", tournament=True).is_legal("j11")
        False
        """
        return names.push_all(cls(tournament=tournament), moves)

    @property
    @cython.critical_section
    def tournament(self):
        """Whether the first player's second stone must lie outside the central 5×5."""
        ready(self)
        return bool(self.pos.rules.options & TOURNAMENT)

    @cython.critical_section
    def pairs(self, player):
        """Return how many pairs `player` has captured.

        >>> Pente.from_moves("j10 k10 a1 l10 m10").pairs(X)
        1
        """
        cdef Side side = side_of(player)
        ready(self)
        return self.pos.pairs[side]

    cdef int load(self, text) except -1:
        return self.copy_from(pente_from_text(text, None, True))

    cdef int copy_from(self, Game other) except -1:
        cdef Pente source = <Pente?>other
        Game.copy_from(self, source)
        memcpy(self.captures, source.captures, sizeof(self.captures))
        return 0

    cdef int push_move(self, Move move) except -1:
        cdef Rays captured = Game.push_move(self, move)
        self.captures[self.plies - 1] = captured
        return captured

    cdef Rays last_captures(self) noexcept:
        return self.captures[self.plies - 1]

    cdef str objection(self, Move move):
        if is_blank(&self.pos):
            return "the first stone goes on the centre, j10"
        return "the tournament rule puts this stone outside the central 5x5"

    def _goal(self):
        return "Five in a row, or five captured pairs, win"

    def _settings(self):
        return {"tournament": self.tournament}

    def _options(self):
        by_x, by_o = Game._captured_pairs(self)
        options = {}
        if by_x or by_o:
            options["pairs"] = f"{by_x},{by_o}"
        if self.tournament:
            options["rule"] = "tournament"
        return {**options, **Game._options(self)}


cdef const Rules* pente_rules(bint tournament) except NULL:
    return rules_for(PENTE, PENTE_SIZE, PENTE_SIZE, PENTE_K, TOURNAMENT if tournament else 0)


cdef list stones_played(grid, int by_x, int by_o):
    """The stones on the board and those that were captured. Together they show the turn."""
    return grid.stones + [1] * (2 * by_o) + [-1] * (2 * by_x)


cdef tuple read_pairs(text):
    counts = tuple([positions.read_number(count, "pairs") for count in text.split(",")])
    if len(counts) != 2 or max(counts) > MAX_PAIRS:
        raise InvalidBoardError(
            f"pairs= must be two counts from 0 to {MAX_PAIRS}, not {checks.show(text)}"
        )
    return counts


cdef Pente pente_from_grid(grid, options, turn):
    cdef Pente board = Pente.__new__(Pente)
    if (grid.rows, grid.cols) != (PENTE_SIZE, PENTE_SIZE):
        raise InvalidBoardError(f"Pente is played on 19x19, not on {grid.rows}x{grid.cols}")
    if options.get("rule", "tournament") != "tournament":
        raise InvalidBoardError(f"rule= must be tournament, not {checks.show(options['rule'])}")
    pairs = read_pairs(options.get("pairs", "0,0"))
    turn = positions.read_turn(stones_played(grid, pairs[0], pairs[1]), options.get("turn"), turn)
    board.set_up(pente_rules("rule" in options), grid.stones, turn, pairs)
    if board.pos.pairs[board.pos.side] >= PAIRS_TO_WIN:
        raise InvalidBoardError(f"{turn} is to move but has already captured five pairs")
    return board


cdef Pente pente_from_text(text, turn, bint strict):
    known = ("pairs", "rule", "turn")
    return positions.read_with_history(text, known, turn, pente_from_grid, strict)


# Each option of a position string, with the one value that it can have.
TERNI_OPTIONS = {"centre": "barred", "slide": "anywhere", "end": "repetition"}


cdef class TerniLapilli(Game):
    """Each side places three stones on 3×3, and then slides one a turn. A third repetition draws.

    A slide is named "a1-b2", and numbered 9 + 9 * from + to. Without `centre_opening` the first
    stone may not go in the centre; without `adjacent` a stone may move to any empty point.

    >>> board = TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3 b3-b2")
    >>> board.name(board.moves[-1]), board.moves[-1]
    ('b3-b2', 76)
    """

    cdef char exclusive  # As in Board.

    @cython.critical_section
    def __init__(self, *, centre_opening=True, adjacent=True):
        cdef bint centre = checks.flag(centre_opening, "centre_opening")
        self.start(terni_rules(centre, checks.flag(adjacent, "adjacent")), 0)

    @classmethod
    def from_string(cls, text, turn=None):
        """Read a grid, or what `to_string` or `str` wrote.

        >>> TerniLapilli.from_string("XOX/O../.XO slide=anywhere").adjacent
        False
        """
        board = terni_from_text(text, turn, False)
        made = cls(centre_opening=board.centre_opening, adjacent=board.adjacent)
        return filled_from(made, board)

    @classmethod
    def from_moves(cls, moves, *, centre_opening=True, adjacent=True):
        """Play an iterable of moves, or a text such as "b2 a1", on an empty board.

        >>> TerniLapilli.from_moves("b2 a1")
        TerniLapilli.from_string('O../.X./...')
        """
        return names.push_all(cls(centre_opening=centre_opening, adjacent=adjacent), moves)

    @property
    @cython.critical_section
    def centre_opening(self):
        """Whether the first stone may go in the centre."""
        ready(self)
        return not self.pos.rules.options & CENTRE_BARRED

    @property
    @cython.critical_section
    def adjacent(self):
        """Whether a stone moves only to the next point along a line."""
        ready(self)
        return not self.pos.rules.options & SLIDE_ANYWHERE

    @cython.critical_section
    def legal_moves(self):
        """Return the placements or slides in ascending order, or [] once the game is over.

        >>> board = TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3")
        >>> [board.name(move) for move in board.legal_moves()]
        ['a1-b2', 'c1-b2', 'c1-c2', 'b3-b2', 'b3-a3']
        """
        cdef short moves[MAX_TERNI_MOVES]
        ready(self)
        return [moves[i] for i in range(list_moves(&self.pos, moves))]

    @cython.critical_section
    def winning_moves(self, player=None):
        """Return the moves with which `player`, by default the side to move, would win at once.

        >>> board = TerniLapilli.from_string("XO./O.X/O.X")
        >>> [board.name(move) for move in board.winning_moves()]
        ['c2-b2']
        """
        cdef short moves[MAX_TERNI_MOVES]
        cdef Side side = self.pos.side if player is None else side_of(player)
        cdef int i
        ready(self)
        cdef Position after, pos = self.pos
        pos.side = side
        winning = []
        for i in range(list_moves(&pos, moves)):
            after = pos
            play(&after, moves[i])
            if after.winner != NOBODY:
                winning.append(moves[i])
        return winning

    cdef int load(self, text) except -1:
        return self.copy_from(terni_from_text(text, None, True))

    cdef Move read_move(self, move) except -1:
        cdef Cell source
        if isinstance(move, str) and "-" in move[1:20]:
            source = self.read_cell(move.partition("-")[0])
            return POINTS * (source + 1) + self.read_cell(move.partition("-")[2])
        if isinstance(move, (str, tuple, list)):
            return self.read_cell(move)
        number = checks.integer(move, "a move")
        ready(self)
        if not 0 <= number < TERNI_MOVE_NUMBERS:
            raise IllegalMoveError(
                f"{checks.show(number)} is no move: expected a point from 0 to 8, "
                "or a slide from 9 to 89",
                reason="off the board",
            )
        return number

    cdef int push_move(self, Move move) except -1:
        Game.push_move(self, move)
        cdef Position earlier = self.pos
        cdef int ply, visits = 1, code = code_of(&earlier)
        for ply in reversed(range(self.plies)):
            undo(&earlier, self.history[ply], 0)
            visits += code_of(&earlier) == code
        self.pos.is_drawn = visits >= REPETITIONS
        return 0

    cdef str objection(self, Move move):
        if is_placing(&self.pos) != (move < POINTS):
            return "expected " + ("a slide such as 'a1-b2'" if move < POINTS else "a new stone")
        if move < POINTS:
            return "the first stone may not go in the centre"
        if owner(&self.pos, self.pos.geometry.bit_of[source_of(&self.pos, move)]) != self.pos.side:
            return "expected to move a stone of one's own"
        return "a stone slides along a line to the next point"

    @cython.critical_section
    def _snapshot(self):
        cdef bytearray counts = bytearray(CODES)
        cdef uint8_t* visits = counts
        cdef Snapshot shot = Game._snapshot(self)
        cdef Position earlier = self.pos
        cdef int ply
        visits[code_of(&earlier)] += 1
        for ply in reversed(range(self.plies)):
            undo(&earlier, self.history[ply], 0)
            shot.has_repeats |= visits[code_of(&earlier)] > 0
            visits[code_of(&earlier)] += 1
        shot.visits = bytes(counts)
        return shot

    def _goal(self):
        return "Place three stones, then slide them (a1-b2); three in a row wins"

    def _settings(self):
        return {"centre_opening": self.centre_opening, "adjacent": self.adjacent}

    def _options(self):
        given = (not self.centre_opening, not self.adjacent, self.pos.is_drawn)
        options = {name: TERNI_OPTIONS[name] for name, on in zip(TERNI_OPTIONS, given) if on}
        return {**options, **Game._options(self)}


cdef const Rules* terni_rules(bint centre_opening, bint adjacent) except NULL:
    cdef int options = CENTRE_BARRED * (not centre_opening) | SLIDE_ANYWHERE * (not adjacent)
    return rules_for(TERNI_LAPILLI, 3, 3, 3, options)


cdef TerniLapilli terni_from_grid(grid, options, turn):
    cdef TerniLapilli board = TerniLapilli.__new__(TerniLapilli)
    if (grid.rows, grid.cols) != (3, 3):
        raise InvalidBoardError(f"terni lapilli is played on 3x3, not on {grid.rows}x{grid.cols}")
    if max(grid.stones.count(1), grid.stones.count(-1)) > STONES_EACH:
        raise InvalidBoardError("in terni lapilli each side has at most three stones")
    for name, value in TERNI_OPTIONS.items():
        if options.get(name, value) != value:
            raise InvalidBoardError(f"{name}= must be {value}, not {checks.show(options[name])}")
    turn = positions.read_turn(grid.stones, options.get("turn"), turn)
    board.set_up(terni_rules("centre" not in options, "slide" not in options), grid.stones, turn)
    if "end" in options:
        if board.pos.winner != NOBODY or board.pos.empties > POINTS - 2 * STONES_EACH:
            raise InvalidBoardError("end=repetition needs six stones on the board, and no line")
        board.pos.is_drawn = True
    return board


cdef TerniLapilli terni_from_text(text, turn, bint strict):
    known = (*TERNI_OPTIONS, "turn")
    return positions.read_with_history(text, known, turn, terni_from_grid, strict)
