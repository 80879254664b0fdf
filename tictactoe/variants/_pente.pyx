"""The board of Pente."""

cimport cython
from libc.string cimport memcpy

from .._game cimport Game, filled_from, ready, side_of
from .._kernel.game.geometry cimport MAX_CELLS
from .._kernel.game.moves cimport Move
from .._kernel.game.pente cimport PAIRS_TO_WIN, PENTE_K, PENTE_SIZE, RAYS, Rays
from .._kernel.game.position cimport Side, is_blank
from .._kernel.game.rules cimport PENTE, TOURNAMENT, Rules, rules_for

from .. import _checks as checks
from .._notation import names, positions
from .._notation.position_writing import usual_turn
from ..errors import InvalidBoardError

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
        board = from_text(text, turn)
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
        return self.copy_from(from_text(text, None))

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

    def _options(self):
        by_x, by_o = Game._captured_pairs(self)
        options = {}
        if by_x or by_o:
            options["pairs"] = f"{by_x},{by_o}"
        if self.tournament:
            options["rule"] = "tournament"
        if self.turn is not usual_turn(stones_played(self._grid(), by_x, by_o)):
            options["turn"] = str(self.turn)
        return options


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


cdef Pente from_grid(grid, options, turn):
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


cdef Pente from_text(text, turn):
    return positions.read_with_history(text, ("pairs", "rule", "turn"), turn, from_grid)
