"""A `Session` as a page."""

from __future__ import annotations

from collections.abc import Callable

from .. import records
from .._checks import show
from .._game import Game
from .._jobs.players import AnyPlayer, name_of
from .._pictures import web_page
from .._pictures.web_page import View
from .._session.session import Session
from ..analysis import Review
from ..board import Board
from ..player import O, Player, X
from ..records import Record
from ..variants import Pente, TerniLapilli
from .page import Page, Request, button, field

SIDES = {"X": X, "O": O}


class GamePage(Page):
    def __init__(self, session: Session, rows_from_bottom: bool = False) -> None:
        super().__init__(rows_from_bottom)
        # The caller's own player stays on offer, whoever is played in between.
        self._player = session.opponent if callable(session.opponent) else None
        self.start(session)

    def start(self, session: Session) -> None:
        """Show this game in place of the present one."""
        with self._changed:
            self.session = session
            self._go_on()
            self._publish()

    def position(self) -> Game:
        with self._changed:
            return self.session.board.copy()

    def _actions(self) -> dict[str, Callable[[Request], View | None]]:
        return {
            "move": lambda request: self._go_on(self.session.play(field(request, "move", str))),
            "undo": lambda _: self._go_on(self.session.undo()),
            "resign": lambda _: self._go_on(self.session.resign()),
            "choose": self._choose,
            "hint": self._hint,
            "draw": self._offer_draw,
            "answer": self._answer_draw,
            "review": self._review,
            "resume": lambda _: self._go_on(),
            "again": lambda _: self._replace(self.session.rematch()),
            "new": lambda request: self._replace(self._new_session(request)),
            "save": self._save,
        }

    def _go_on(self, sentence: str = "") -> None:
        """After a change to the game: drop what was about the old position, and let play go on."""
        self._cancel()
        self._marks: list[View] = []
        self._reviewed: View | None = None
        self._progress: float | None = None
        self._is_draw_offered = False
        if sentence:
            self._say(f"{sentence} {self.session.result}" if self.session.is_over else sentence)
        if self.session.is_computers_turn:
            self._search(
                "Thinking…",
                self.session.snapshot(self._stop).decide,
                lambda decision: self._go_on(self.session.carry_out(decision)),
            )

    def _replace(self, session: Session) -> None:
        self.session = session
        self._go_on("A new game begins.")

    def _choose(self, request: Request) -> None:
        side = None if request.get("side") == "add" else _side(request)
        self._go_on(self.session.choose(side))

    def _hint(self, _: Request) -> None:
        def use(advice: tuple[str, list[int]]) -> None:
            self._say(advice[0])
            self._marks = [web_page.mark(self.session.board, move, "hint") for move in advice[1]]

        self.session.require_persons_turn()
        self._go_on()
        self._search("Looking for a hint…", self.session.snapshot(self._stop).hint, use)

    def _offer_draw(self, _: Request) -> None:
        session = self.session
        session.require_sides()
        self._go_on(f"{session.turn} offers a draw.")
        self._is_draw_offered = len(session.people) == 2
        if not self._is_draw_offered:
            self._search(
                "Weighing the offer…",
                session.snapshot(self._stop).computer_takes_draw,
                lambda accepts: self._go_on(session.answer_draw(accepts)),
            )

    def _answer_draw(self, request: Request) -> None:
        if not self._is_draw_offered:
            raise ValueError("No draw is on offer")
        self._go_on(self.session.answer_draw(field(request, "accepts", bool)))

    def _review(self, _: Request) -> None:
        def report(done: int) -> None:
            with self._changed:
                if not stop.is_set():
                    self._progress = done / plies
                    self._publish()

        def use(review: Review) -> None:
            self._reviewed, self._progress = review._view()["review"], None
            self._say(review._headline())

        plies = len(self.session.board.moves)
        if not self.session.is_over or not plies:
            raise ValueError("A review needs a finished game with moves")
        self._go_on()
        stop = self._stop
        snapshot = self.session.snapshot(stop)
        self._search("Reviewing…", lambda: snapshot.review(report), use)

    def _save(self, _: Request) -> View:
        """The browser saves the file, so that no request can write one."""
        suffix = self.session.usual_suffix
        text = records.to_bytes(self.session.saved(), suffix).decode()
        return {"file": {"name": f"game{suffix}", "text": text}}

    def _new_session(self, request: Request) -> Session:
        board, people = _new_board(request), [_side(request)]
        opponent: int | AnyPlayer = self.session.opponent
        if request.get("opponent") == "person":
            people = [X, O]
        elif request.get("opponent") == "player" and self._player is not None:
            opponent = self._player
        else:
            opponent = field(request, "opponent", int)
        swap2 = field(request, "swap2", bool, False)
        return Session(Record(board), self.session.options, opponent, people, swap2)

    def _describe(self) -> View:
        session, board = self.session, self.session.board
        may_move = not session.is_over and not session.is_computers_turn
        is_at_choice = session.opening is not None and session.opening.is_at_choice
        opponent = "player" if callable(session.opponent) else session.level
        return {
            "title": web_page.title_of(board),
            "subtitle": f"{board._goal()}.",
            "players": {name: self._name_of(side) for name, side in SIDES.items()},
            "status": self._status(),
            "board": web_page.board_view(board),
            "is_over": session.is_over,
            "may_move": may_move and not is_at_choice,
            "is_shared": len(session.people) == 2 or session.opening is not None,
            "marks": self._marks,
            "progress": self._progress if self._activity else None,
            "review": self._reviewed,
            "buttons": self._buttons(),
            "settings": {
                "opponent": "person" if len(session.people) == 2 else opponent,
                "player": None if self._player is None else name_of(self._player),
                "side": str(session.first_people[0]),
                "swap2": session.swap2 is not None,
            },
        }

    def _name_of(self, side: Player) -> str:
        session = self.session
        if len(session.people) == 2 or session.opening:
            return ""
        if side in session.people:
            return "You"
        return name_of(session.opponent) if callable(session.opponent) else f"Level {session.level}"

    def _status(self) -> str:
        session = self.session
        is_alone = len(session.people) == 1
        if session.is_over:
            is_win = is_alone and session.record.winner in session.people
            return "You have won!" if is_win else session.result
        if self._is_draw_offered:
            return f"{session.turn.opponent}, do you take the draw?"
        if session.opening:
            return f"{session.opening.prompt()}."
        return "Your move." if session.people == [session.turn] else f"{session.turn} to move."

    def _buttons(self) -> list[View]:
        session, opening = self.session, self.session.opening
        again, save = button("Play again", "again", is_primary=True), button("Save", "save")
        undo = button("Undo", "undo", session.can_undo)
        if self._reviewed is not None:
            return [again, button("Back", "resume"), save]
        if session.is_over:
            may_review = bool(session.board.moves) and not self._activity
            return [again, button("Review", "review", may_review), undo, save]
        if self._is_draw_offered:
            accept = button("Take the draw", "answer", accepts=True, is_primary=True)
            return [accept, button("Play on", "answer", accepts=False)]
        is_persons_turn, first = not session.is_computers_turn, []
        if self._fault and not is_persons_turn:
            first = [button("Ask again", "resume", is_primary=True)]
        if opening is not None and opening.is_at_choice and is_persons_turn:
            first = [button(f"Take {side}", "choose", side=side, is_primary=True) for side in SIDES]
            first += [button("Add two stones", "choose", side="add")] * opening.may_add
        has_sides = is_persons_turn and opening is None
        return [
            *first,
            undo,
            button("Hint", "hint", is_persons_turn),
            button("Offer a draw", "draw", has_sides),
            button("Resign", "resign", has_sides),
            save,
        ]


def _side(request: Request) -> Player:
    name = field(request, "side", str)
    if name not in SIDES:
        raise ValueError(f'"side" must be X or O, not {show(name)}')
    return SIDES[name]


def _new_board(request: Request) -> Game:
    """The request has the keys of a board's dictionary that say which game it is."""
    match field(request, "game", str):
        case "plain":
            rows, cols, k = (field(request, name, int) for name in ("rows", "cols", "k"))
            return Board(rows, cols, k, rule=field(request, "rule", str, "freestyle"))
        case "pente":
            return Pente(tournament=field(request, "tournament", bool, False))
        case "terni":
            return TerniLapilli(
                centre_opening=field(request, "centre_opening", bool, True),
                adjacent=field(request, "adjacent", bool, True),
            )
        case other:
            raise ValueError(f'"game" must be plain, pente or terni, not {show(other)}')
