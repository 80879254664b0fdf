"""The board of terni lapilli."""

from libc.stdint cimport uint8_t

from .._game cimport Game, ready, side_of
from .._kernel.game.geometry cimport Cell
from .._kernel.game.position cimport NOBODY, Position, owner
from .._kernel.game.terni cimport *

from .._run import checks
from .._text import notation
from .._game import base_copy
from .._kernel.enumerate.terni_solver import TerniSolver
from ..errors import IllegalMoveError, InvalidBoardError

# Each option of a position string, with the one value that it can have.
OPTIONS = {"centre": "barred", "slide": "anywhere", "end": "repetition"}


cdef TerniLapilli set_up(grid, options, turn):
    cdef TerniLapilli board = TerniLapilli.__new__(TerniLapilli)
    if (grid.rows, grid.cols) != (3, 3):
        raise InvalidBoardError(f"terni lapilli is played on 3x3, not on {grid.rows}x{grid.cols}")
    if max(grid.stones.count(1), grid.stones.count(-1)) > STONES:
        raise InvalidBoardError("in terni lapilli each side has at most three stones")
    for name, value in OPTIONS.items():
        if options.get(name, value) != value:
            raise InvalidBoardError(f"{name}= must be {value}, not {checks.show(options[name])}")
    board.take_grid(grid, 3, notation.read_turn(grid.stones, options.get("turn"), turn))
    board.rules = TerniRules("centre" not in options, "slide" not in options)
    board.repeated = "end" in options
    if board.repeated and (board.pos.winner != NOBODY or board.pos.empties > POINTS - 2 * STONES):
        raise InvalidBoardError("end=repetition needs six stones on the board, and no line")
    return board


cdef TerniLapilli from_text(text, turn):
    grid, options = notation.read_position(text, (*OPTIONS, "turn", "from", "moves"))
    cdef TerniLapilli board = set_up(grid, options, turn)
    if "moves" not in options:
        return board
    start = TerniLapilli(centre_opening=board.centre_opening, adjacent=board.adjacent)
    if "from" in options:
        grid, start_options = notation.read_start(options["from"], (*OPTIONS, "turn"))
        start = set_up(grid, start_options, None)
    return notation.replay(start, options["moves"], board)


cdef class TerniLapilli(Game):
    """Each side places three stones on 3×3, and then slides one a turn. A third repetition draws.

    A slide is named "a1-b2", and numbered 9 + 9 * from + to. Without `centre_opening` the first
    stone may not go in the centre; without `adjacent` a stone may move to any empty point.

    >>> board = TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3 b3-b2")
    >>> board.name(board.moves[-1]), board.moves[-1]
    ('b3-b2', 76)
    """

    cdef TerniRules rules
    cdef bint repeated

    _kind = "terni"

    def __init__(self, *, centre_opening=True, adjacent=True):
        cdef bint centre = checks.flag(centre_opening, "centre_opening")
        self.rules = TerniRules(centre, checks.flag(adjacent, "adjacent"))
        self.repeated = False
        self.start(3, 3, 3, 0)

    @classmethod
    def from_string(cls, text, turn=None):
        """Read a grid, or what `to_string` or `str` wrote."""
        board = from_text(text, turn)
        cdef TerniLapilli made = cls(centre_opening=board.centre_opening, adjacent=board.adjacent)
        made.copy_from(board)
        return made

    @classmethod
    def from_moves(cls, moves, *, centre_opening=True, adjacent=True):
        """Play an iterable of moves, or a text such as "b2 a1", on an empty board."""
        return notation.push_all(cls(centre_opening=centre_opening, adjacent=adjacent), moves)

    cdef int copy_from(self, Game other) except -1:
        cdef TerniLapilli source = <TerniLapilli?>other
        Game.copy_from(self, source)
        self.rules, self.repeated = source.rules, source.repeated
        return 0

    cdef Move read_move(self, move) except -1:
        cdef Cell source
        if isinstance(move, str) and "-" in move[1:20]:
            source = self.read_cell(move.partition("-")[0])
            return POINTS * (source + 1) + self.read_cell(move.partition("-")[2])
        if isinstance(move, (str, tuple, list)):
            return self.read_cell(move)
        number = checks.integer(move, "a move")
        ready(self)
        if not 0 <= number < MOVE_NUMBERS:
            raise IllegalMoveError(
                f"{checks.show(number)} is no move: expected a point from 0 to 8, "
                "or a slide from 9 to 89"
            )
        return number

    cdef list codes(self):
        """Of this position, and of all before it."""
        cdef Position pos = self.pos
        cdef uint8_t[LONGEST_GAME] moves
        cdef int ply, plies = self.plies
        for ply in range(plies):
            moves[ply] = self.history[ply]
        codes = [code_of(&pos)] * (REPETITIONS if self.repeated and not plies else 1)
        for ply in range(plies - 1, -1, -1):
            undo_terni(&pos, moves[ply])
            codes.append(code_of(&pos))
        return codes

    cdef int visits(self) noexcept:
        cdef Position pos = self.pos
        cdef int ply, visits = 1, code = code_of(&pos)
        for ply in range(self.plies - 1, -1, -1):
            undo_terni(&pos, self.history[ply])
            visits += code_of(&pos) == code
        return visits

    cdef str objection(self, Move move):
        if self.repeated or self.pos.winner != NOBODY:
            return "the game is over"
        if is_placing(&self.pos) != (move < POINTS):
            return "expected " + ("a slide such as 'a1-b2'" if move < POINTS else "a new stone")
        if owner(&self.pos, self.pos.geometry.bit_of[move % POINTS]) != NOBODY:
            return "expected an empty point"
        if move < POINTS:
            return "the first stone may not go in the centre"
        if owner(&self.pos, self.pos.geometry.bit_of[move // POINTS - 1]) != self.pos.side:
            return "expected to move a stone of one's own"
        return "a stone slides along a line to the next point"

    def push(self, move):
        """Place or slide a stone. A refused move changes nothing."""
        cdef Move number = self.read_move(move)
        if self.repeated or not terni_allows(&self.pos, self.rules, number):
            name = TerniLapilli.name(self, number)
            raise IllegalMoveError(f"{name} cannot be played: {self.objection(number)}")
        if self.plies == self.room:
            self.make_room(2 * self.room + 16)
        play_terni(&self.pos, number)
        self.history[self.plies] = number
        self.plies += 1
        self.repeated = self.visits() >= REPETITIONS

    def pop(self):
        """Take back the last move and return it."""
        cdef Move move = self.drop_last_move()
        undo_terni(&self.pos, move)
        self.repeated = False
        return move

    @property
    def is_over(self):
        ready(self)
        return self.repeated or self.pos.winner != NOBODY

    @property
    def centre_opening(self):
        ready(self)
        return self.rules.centre_opening

    @property
    def adjacent(self):
        ready(self)
        return self.rules.adjacent

    def legal_moves(self):
        """Return the placements or slides in ascending order, or [] once the game is over."""
        cdef uint8_t moves[MOST_MOVES]
        ready(self)
        count = 0 if self.repeated else list_terni_moves(&self.pos, self.rules, moves)
        return [moves[i] for i in range(count)]

    def is_legal(self, move):
        """Return False wherever `push` would raise `IllegalMoveError`."""
        cdef Move number
        try:
            number = self.read_move(move)
        except IllegalMoveError:
            return False
        return not self.repeated and terni_allows(&self.pos, self.rules, number)

    def winning_moves(self, player=None):
        """Return the moves with which `player`, by default the side to move, would win at once."""
        cdef uint8_t moves[MOST_MOVES]
        cdef int i, side = self.pos.side if player is None else side_of(player)
        ready(self)
        cdef Position after, pos = self.pos
        pos.side = side
        winning = []
        for i in range(0 if self.repeated else list_terni_moves(&pos, self.rules, moves)):
            after = pos
            play_terni(&after, moves[i])
            if after.winner != NOBODY:
                winning.append(moves[i])
        return winning

    def can_win(self, player):
        raise TypeError("can_win does not apply to TerniLapilli: a slide can open any line again")

    def cell(self, move):
        """Return the number of a placement or slide in any spelling."""
        return self.read_move(move)

    def name(self, move):
        """Return a name such as "b2" or "a1-b2"."""
        source, target = divmod(self.read_move(move), POINTS)
        return (Game.name(self, source - 1) + "-" if source else "") + Game.name(self, target)

    def key(self, symmetric=False):
        """Return an integer that is equal exactly for equal boards, or for symmetric ones."""
        return Game._stones_key(self, symmetric) << 3 | (
            self.rules.centre_opening << 2 | self.rules.adjacent << 1 | self.repeated
        )

    def _maze(self):
        game = Game._snapshot(self)
        return TerniSolver(game, self.rules.centre_opening, self.rules.adjacent, self.codes())

    def _options(self):
        given = (not self.rules.centre_opening, not self.rules.adjacent, self.repeated)
        options = {name: OPTIONS[name] for name, on in zip(OPTIONS, given) if on}
        if self.turn is not notation.usual_turn(self._grid().stones):
            options["turn"] = str(self.turn)
        return options

    def _history_options(self):
        empty = TerniLapilli(centre_opening=self.centre_opening, adjacent=self.adjacent)
        return notation.history_from_start(base_copy(self, "to_string"), empty)

    def _move_image(self, move, destination):
        source, target = divmod(move, POINTS)
        return (POINTS * (destination[source - 1] + 1) if source else 0) + destination[target]

    def _load(self, text):
        self.copy_from(from_text(text, None))

    @staticmethod
    def _blank(cls):
        return TerniLapilli.__new__(cls)
