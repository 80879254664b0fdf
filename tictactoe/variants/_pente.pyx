"""The board of Pente."""

from libc.string cimport memcpy

from .._game cimport cell_list, ready, side_of
from .._kernel.base.bitboard cimport Bit, Bitboard, add_bit, drop_bit
from .._kernel.game.geometry cimport Geometry
from .._kernel.game.pente cimport (
    PAIRS_TO_WIN,
    PENTE_SIDE,
    captured_rays,
    opening_allows,
    play_pente,
    undo_pente,
)
from .._kernel.base.platform cimport count_bits
from .._kernel.game.position cimport NOBODY, Side, empty_bits, is_finished, owner, winning_bits
from .._kernel.game.snapshot cimport Snapshot

from .._run import checks
from .._text import notation
from .._game import base_copy
from ..errors import IllegalMoveError, InvalidBoardError

cdef int MAX_PAIRS = PAIRS_TO_WIN - 1 + 8  # The last move can capture in all eight directions.


cdef tuple read_pairs(text):
    counts = tuple([notation.read_number(count, "pairs") for count in text.split(",")])
    if len(counts) != 2 or max(counts) > MAX_PAIRS:
        raise InvalidBoardError(
            f"pairs= must be two counts from 0 to {MAX_PAIRS}, not {checks.show(text)}"
        )
    return counts


cdef Pente set_up(grid, options, turn):
    cdef Pente board = Pente.__new__(Pente)
    if (grid.rows, grid.cols) != (PENTE_SIDE, PENTE_SIDE):
        raise InvalidBoardError(f"Pente is played on 19x19, not on {grid.rows}x{grid.cols}")
    if options.get("rule", "tournament") != "tournament":
        raise InvalidBoardError(f"rule= must be tournament, not {checks.show(options['rule'])}")
    by_x, by_o = read_pairs(options.get("pairs", "0,0"))
    played = grid.stones + [1] * (2 * by_o) + [-1] * (2 * by_x)
    turn = notation.read_turn(played, options.get("turn"), turn)
    board.take_grid(grid, 5, turn)
    board.captures.pairs[0], board.captures.pairs[1] = by_x, by_o
    board.captures.tournament = "rule" in options
    if board.captures.pairs[board.pos.side] >= PAIRS_TO_WIN:
        raise InvalidBoardError(f"{turn} is to move but has already captured five pairs")
    if board.captures.pairs[board.pos.side ^ 1] >= PAIRS_TO_WIN:
        board.pos.winner = board.pos.side ^ 1
    return board


cdef Pente from_text(text, turn):
    grid, options = notation.read_position(text, ("pairs", "rule", "turn", "from", "moves"))
    cdef Pente board = set_up(grid, options, turn)
    if "moves" not in options:
        return board
    start = Pente(tournament=board.tournament)
    if "from" in options:
        grid, start_options = notation.read_start(options["from"], ("pairs", "rule", "turn"))
        start = set_up(grid, start_options, None)
    return notation.replay(start, options["moves"], board)


cdef class Pente(Game):
    """Pente: 19×19, the first stone in the centre; five in a row or five captured pairs win.

    With `tournament`, the first player's second stone must lie outside the central 5×5.

    >>> board = Pente.from_moves("j10 k10 a1 l10 m10")
    >>> board.pairs(X), board["k10"]
    (1, None)
    """

    _kind = "pente"

    def __init__(self, *, tournament=False):
        self.captures.tournament = checks.flag(tournament, "tournament")
        self.captures.pairs[0] = self.captures.pairs[1] = 0
        self.start(PENTE_SIDE, PENTE_SIDE, 5, 0)

    @classmethod
    def from_string(cls, text, turn=None):
        """Read what `to_string` or `str` wrote."""
        board = from_text(text, turn)
        cdef Pente made = cls(tournament=board.tournament)
        made.copy_from(board)
        return made

    @classmethod
    def from_moves(cls, moves, *, tournament=False):
        """Play an iterable of moves, or a text such as "j10 k10", on an empty board."""
        return notation.push_all(cls(tournament=tournament), moves)

    cdef int copy_from(self, Game other) except -1:
        cdef Pente source = <Pente?>other
        Game.copy_from(self, source)
        self.captures = source.captures
        memcpy(self.taken, source.taken, sizeof(self.taken))
        return 0

    cdef bint allows(self, Cell cell) noexcept:
        cdef Bit bit = self.pos.geometry.bit_of[cell]
        return (
            not is_finished(&self.pos)
            and owner(&self.pos, bit) == NOBODY
            and opening_allows(&self.pos, &self.captures, bit)
        )

    cdef int push_cell(self, Cell cell) except -1:
        if not self.allows(cell):
            self.refuse_taken(cell)
            raise IllegalMoveError(
                f"{Game.name(self, cell)} cannot be played: "
                + (
                    "the first stone goes on the centre, j10"
                    if self.pos.empties == self.pos.geometry.cells
                    else "the tournament rule puts this stone outside the central 5x5"
                )
            )
        self.make_room(MAX_CELLS)
        self.taken[self.plies] = play_pente(
            &self.pos, &self.captures, self.pos.geometry.bit_of[cell]
        )
        self.history[self.plies] = cell
        self.plies += 1
        return 0

    def push(self, move):
        """Play a move and take what it captures. A refused move changes nothing."""
        self.push_cell(self.read_cell(move))

    def pop(self):
        """Take back the last move, with its captures, and return its cell."""
        cdef Cell cell = self.drop_last_move()
        undo_pente(
            &self.pos, &self.captures, self.pos.geometry.bit_of[cell], self.taken[self.plies]
        )
        return cell

    @property
    def tournament(self):
        ready(self)
        return self.captures.tournament

    def pairs(self, player):
        """Return how many pairs `player` has captured."""
        cdef Side side = side_of(player)
        ready(self)
        return self.captures.pairs[side]

    def legal_moves(self):
        """Return the cells that may be played in ascending order, or [] once the game is over."""
        cdef const Geometry* geometry = ready(self)
        cdef Bitboard allowed = empty_bits(&self.pos)
        cdef Cell cell
        for cell in range(geometry.cells):
            if not self.allows(cell):
                drop_bit(&allowed, geometry.bit_of[cell])
        return cell_list(geometry, &allowed)

    def is_legal(self, move):
        """Return False wherever `push` would raise `IllegalMoveError`."""
        try:
            return self.allows(self.read_cell(move))
        except IllegalMoveError:
            return False

    def winning_moves(self, player=None):
        """Return the cells on which `player` would win at once, by a line or by captures."""
        cdef Side side = self.pos.side if player is None else side_of(player)
        cdef const Geometry* geometry = ready(self)
        cdef Bitboard winning = winning_bits(&self.pos, side)
        cdef Cell cell
        cdef Bit bit
        for cell in range(geometry.cells):
            bit = geometry.bit_of[cell]
            if owner(&self.pos, bit) == NOBODY and PAIRS_TO_WIN <= (
                self.captures.pairs[side] + count_bits(captured_rays(&self.pos, side, bit))
            ):
                add_bit(&winning, bit)
        return [] if self.pos.winner != NOBODY else cell_list(geometry, &winning)

    def can_win(self, player):
        raise TypeError("can_win does not apply to Pente: a capture can open any line again")

    def key(self, symmetric=False):
        """Return an integer that is equal exactly for equal boards, or for symmetric ones."""
        return Game._stones_key(self, symmetric) << 9 | (
            self.captures.pairs[0] << 5 | self.captures.pairs[1] << 1 | self.captures.tournament
        )

    def _snapshot(self):
        cdef Snapshot shot = Game._snapshot(self)
        shot.pente, shot.captures = True, self.captures
        return shot

    def _options(self):
        by_x, by_o = self.captures.pairs[0], self.captures.pairs[1]
        options = {}
        if by_x or by_o:
            options["pairs"] = f"{by_x},{by_o}"
        if self.captures.tournament:
            options["rule"] = "tournament"
        if self.turn is not notation.usual_turn([*self._grid().stones, 2 * (by_o - by_x)]):
            options["turn"] = str(self.turn)
        return options

    def _history_options(self):
        start = base_copy(self, "to_string")
        return notation.history_from_start(start, Pente(tournament=start.tournament))

    def _load(self, text):
        self.copy_from(from_text(text, None))

    @staticmethod
    def _blank(cls):
        return Pente.__new__(cls)
