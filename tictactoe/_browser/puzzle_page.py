"""Puzzles, one after another, as a page."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from .._pictures import web_page
from .._pictures.web_page import View
from .page import Page, Request, button, field

if TYPE_CHECKING:
    from ..puzzles import Attempt, Puzzle


class PuzzlePage(Page):
    """There must be a first puzzle. The others are asked for in the background, when wanted."""

    def __init__(self, puzzles: Iterable[Puzzle], rows_from_bottom: bool = False) -> None:
        super().__init__(rows_from_bottom)
        self._puzzles, self._is_last = iter(puzzles), False
        self._number = self._solved = 0  # The second counts those with no slip and no help.
        with self._changed:
            self._set(next(self._puzzles))
            self._publish()

    def _actions(self) -> dict[str, Callable[[Request], View | None]]:
        return {
            "move": self._move,
            "retry": self._retry,
            "hint": self._hint,
            "solution": self._show_solution,
            "next": self._next,
        }

    def _set(self, puzzle: Puzzle | None) -> None:
        if puzzle is None:
            self._is_last = True
            self._say("There are no more puzzles.")
            return
        self._puzzle, self._number, self._is_unaided = puzzle, self._number + 1, True
        self._moves: list[int] = []  # The person's right moves.
        self._right = puzzle.attempt([])
        self._show(self._right)
        self._say(f"Puzzle {self._number} begins.")

    def _show(self, attempt: Attempt) -> None:
        self._board, self._is_open = attempt.board, attempt.is_right and not attempt.is_solved
        self._is_wrong = not attempt.is_right
        self._marks: list[View] = []

    def _require_idle(self) -> None:
        """A puzzle that is being found would be lost if its search were dropped."""
        if self._activity:
            raise ValueError("Wait a moment: the computer is thinking")

    def _require_open(self) -> None:
        self._require_idle()
        if not self._is_open:
            raise ValueError("Try again, or go on to the next puzzle")

    def _move(self, request: Request) -> None:
        def use(attempt: Attempt) -> None:
            self._show(attempt)
            self._say(attempt.text)
            if attempt.is_right:
                self._moves, self._right = moves, attempt
                self._solved += attempt.is_solved and self._is_unaided
            else:
                self._is_unaided = False
                self._marks = [web_page.mark(self._board, moves[-1], "mistake")]

        self._require_open()
        moves = [*self._moves, self._board.parse(field(request, "move", str))]
        puzzle, stop = self._puzzle, self._cancel()
        self._board, self._is_open, self._marks = self._board._after(moves[-1]), False, []
        self._search("Thinking…", lambda: puzzle.attempt(moves, stop=stop), use)

    def _retry(self, _: Request) -> None:
        self._require_idle()
        if not self._is_wrong:
            raise ValueError("There is no wrong move to take back")
        self._show(self._right)
        self._say("The wrong move is taken back.")

    def _hint(self, _: Request) -> None:
        def use(move: int) -> None:
            self._marks = [web_page.mark(self._board, move, "hint")]
            self._say(f"Try {self._board.name(move)}.")

        self._require_open()
        puzzle, moves, stop = self._puzzle, self._moves, self._cancel()
        self._is_unaided = False
        self._search("Looking for a hint…", lambda: puzzle.hint(moves, stop=stop), use)

    def _show_solution(self, _: Request) -> None:
        self._require_idle()
        board, solution = self._puzzle.board.copy(), self._puzzle.solution
        for move in solution:
            board.push(move)
        self._board, self._is_open, self._is_wrong, self._marks = board, False, False, []
        self._say(f"The solution is {' '.join(map(board.name, solution))}.")

    def _next(self, _: Request) -> None:
        self._require_idle()
        self._cancel()
        self._search("Looking for a puzzle…", lambda: next(self._puzzles, None), self._set)

    def _describe(self) -> View:
        board, is_idle = self._board, not self._activity
        is_open, is_wrong = is_idle and self._is_open, is_idle and self._is_wrong
        is_done = is_idle and not is_open and not is_wrong
        status = "That does not win in time." if is_wrong else self._puzzle.text
        return {
            "title": f"Puzzle {self._number}",
            "subtitle": f"{board._goal()}. Solved at the first try: {self._solved}.",
            "players": {str(self._puzzle.board.turn): "You"},
            "status": "Solved!" if self._right.is_solved else status,
            "board": web_page.board_view(board),
            "numbered_after": len(self._puzzle.board.moves),
            "is_over": is_done,
            "may_move": is_open,
            "marks": self._marks,
            "buttons": [
                *[button("Try again", "retry", is_primary=True)] * is_wrong,
                button("Next puzzle", "next", is_idle and not self._is_last, is_primary=is_done),
                button("Hint", "hint", is_open),
                button("Solution", "solution", is_open or is_wrong),
            ],
        }
