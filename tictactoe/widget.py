"""A board to click in a notebook. It needs the extra `notebook`."""

from __future__ import annotations

from typing import Any

from . import _checks as checks
from ._browser.game_page import GamePage
from ._game import Game, base_copy
from ._jobs.players import AnyPlayer
from ._pictures import web_page
from ._session.session import REFUSALS, EngineOptions, Session, sentence_of
from .player import O, Player, X
from .records import Record

try:
    import anywidget
    import traitlets
except ModuleNotFoundError as error:
    if error.name not in ("anywidget", "traitlets"):
        raise
    raise ImportError("tictactoe.widget needs anywidget: install tictactoe-mnk[notebook]") from None

__all__ = ["BoardWidget"]


class BoardWidget(anywidget.AnyWidget):
    """The board of `tictactoe play --browser`, starting from a copy of any board.

    `opponent` is a level, or any player: a function from a board to a move. With none, people move
    for both sides. You have `side`, by default the one to move. `time` and `seed` are those of the
    engine's moves and hints. `observe(handler, "board")` reports each change of the position.

    >>> widget = BoardWidget(Board.from_string("X../.O./..."), opponent=10)
    >>> widget.push("b1")
    >>> widget.board
    Board.from_string('XXO/.O./...')
    """

    _esm = web_page.source("board.js")
    _css = web_page.source("board.css")
    _shown = traitlets.Dict().tag(sync=True)  # The view that the script draws.
    _page: GamePage | None = None  # IPython closes even a widget whose arguments were refused.

    def __init__(
        self,
        board: Game,
        *,
        opponent: int | AnyPlayer | None = None,
        side: Player | None = None,
        time: float | None = None,
        seed: int | None = None,
        rows_from_bottom: bool = False,
    ) -> None:
        board = base_copy(board, "BoardWidget")
        side = board.turn if side is None else checks.player(side, "side")
        people = [X, O] if opponent is None else [side]
        session = Session(Record(board), EngineOptions(time=time, seed=seed), opponent, people)
        rows_from_bottom = checks.flag(rows_from_bottom, "rows_from_bottom")
        super().__init__()
        self._observed = board.copy()
        self._page = GamePage(session, rows_from_bottom)
        self._page.listen(self._show)
        self.on_msg(self._answer)

    @property
    def board(self) -> Game:
        """A copy of the position, with its moves. Set it to go on from another."""
        return self._game.position()

    @board.setter
    def board(self, board: Game) -> None:
        old, record = self._game.session, Record(base_copy(board, "BoardWidget"))
        self._game.start(Session(record, old.options, old.opponent, old.people))

    def push(self, move: int | str | tuple[int, int]) -> None:
        """Make a move as a click does, and wait for the opponent's answer.

        Raises `IllegalMoveError` if the move is not legal.
        """
        self._game.wait()
        board = self.board
        board.push(move)
        self._game.act({"action": "move", "move": board.name(board.moves[-1])})
        self._game.wait()

    def close(self) -> None:
        """End any search, and take the board off the screen."""
        if self._page is not None:
            self._page.close()
        super().close()

    @property
    def _game(self) -> GamePage:
        assert self._page is not None
        return self._page

    def _show(self, view: web_page.View) -> None:
        self._shown = view
        old, new = self._observed, self.board
        if (old, old.moves) != (new, new.moves):
            self._observed = new.copy()
            change = traitlets.Bunch(name="board", old=old, new=new, owner=self, type="change")
            self.notify_change(change)

    def _answer(self, _widget: object, message: Any, _buffers: object) -> None:
        try:
            reply = self._game.act(message.get("request"))
        except REFUSALS as error:
            reply = {"error": sentence_of(error)}
        self.send({"id": message.get("id"), "reply": reply})
