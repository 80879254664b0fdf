"""What every live page does: it takes requests, searches in the background, and offers views."""

from __future__ import annotations

import abc
import threading
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from .._checks import show
from .._jobs.players import describe
from .._pictures.web_page import View
from .._session.session import REFUSALS, sentence_of

Request = dict[str, Any]
T = TypeVar("T")

LOG_LENGTH = 8  # A page that has missed some views can still announce what happened in them.


class Page(abc.ABC):
    """The state behind a board to click. Any thread may call the public methods.

    A request is a dictionary whose "action" is a key of `_actions()`. One that is refused raises
    one of `REFUSALS`, and changes nothing. At most one search runs at a time, on a thread of its
    own, so no request waits for the engine.
    """

    def __init__(self, rows_from_bottom: bool) -> None:
        self.view: View = {"version": 0}
        self.is_closed = False
        self._listener: Callable[[View], object] | None = None
        self._rows_from_bottom = rows_from_bottom
        self._changed = threading.Condition()  # Its lock guards all of the state.
        self._log: deque[tuple[int, str]] = deque(maxlen=LOG_LENGTH)
        self._fault = ""  # Why the last search failed.
        self._activity = ""  # What the running search is doing, in words.
        self._stop = threading.Event()  # That of the latest search.
        self._searching = threading.Lock()  # An engine serves one thread at a time.

    @abc.abstractmethod
    def _actions(self) -> dict[str, Callable[[Request], View | None]]:
        """By name, what carries out a request. It may return something for its sender alone."""

    @abc.abstractmethod
    def _describe(self) -> View:
        """The keys of the view that depend on the kind of page."""

    def act(self, request: object) -> View:
        if not isinstance(request, dict):
            raise ValueError(f"a request must be a JSON object, not {show(request)}")
        actions, name = self._actions(), field(request, "action", str)
        if name not in actions:
            raise ValueError(f"the action must be one of {', '.join(actions)}, not {show(name)}")
        with self._changed:
            if self.is_closed:
                raise ValueError("The board is closed")
            reply = actions[name](request)
            self._publish()
            return reply or {}

    def listen(self, listener: Callable[[View], object]) -> None:
        """Have it called with the present view, and then with each new one."""
        with self._changed:
            self._listener = listener
            listener(self.view)

    def view_after(self, version: int, timeout: float) -> View | None:
        """Wait for a later view than that. `None` means that there is none yet."""
        with self._changed:
            self._changed.wait_for(
                lambda: self.view["version"] > version or self.is_closed, timeout
            )
            return self.view if self.view["version"] > version else None

    def wait(self) -> None:
        """Return when no search is running."""
        with self._changed:
            self._changed.wait_for(lambda: not self._activity)

    def close(self) -> None:
        with self._changed:
            self.is_closed = True
            self._cancel()
            self._changed.notify_all()

    def _say(self, sentence: str) -> None:
        self._log.append((self._log[-1][0] + 1 if self._log else 1, sentence))

    def _publish(self) -> None:
        self.view = self._describe() | {
            "version": self.view["version"] + 1,
            "rows_from_bottom": self._rows_from_bottom,
            "log": list(self._log),
            "activity": self._activity,
            "fault": self._fault,
        }
        self._changed.notify_all()
        if self._listener is not None:
            self._listener(self.view)

    def _cancel(self) -> threading.Event:
        """End any search, and drop what it finds. Return the `stop` for the next one."""
        self._stop.set()
        self._stop, self._activity, self._fault = threading.Event(), "", ""
        return self._stop

    def _search(self, activity: str, find: Callable[[], T], use: Callable[[T], object]) -> None:
        """Call `find` in the background, and then `use`, unless `_cancel` comes between.

        Call `_cancel` first, and let `find` heed the `stop` that it returns.
        """
        stop = self._stop

        def run() -> None:
            found, fault = [], ""
            try:
                with self._searching:
                    if not stop.is_set():
                        found.append(find())
            except Exception as error:
                is_refusal = isinstance(error, REFUSALS)
                fault = sentence_of(error) if is_refusal else f"The search {describe(error)}."
            with self._changed:
                if not stop.is_set():
                    self._activity, self._fault = "", fault
                    if found:
                        use(found[0])
                    self._publish()

        self._activity = activity
        threading.Thread(target=run, name="tictactoe board", daemon=True).start()


def field(request: Request, name: str, kind: type[T], default: T | None = None) -> T:
    """Return a value of the request, which must be of just that type."""
    value = request.get(name, default)
    if type(value) is not kind:
        expected = {str: "a string", int: "an integer", bool: "true or false"}[kind]
        raise ValueError(f'"{name}" must be {expected}, not {show(value)}')
    return value


def button(label: str, action: str, is_enabled: bool = True, **more: object) -> View:
    """A button that sends a request. With `is_primary` among `more`, it stands out."""
    is_primary = more.pop("is_primary", False)
    request = {"action": action, **more}
    return {"label": label, "request": request, "is_enabled": is_enabled, "is_primary": is_primary}
