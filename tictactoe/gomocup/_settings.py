"""What a manager has told our engine by INFO, and the limits of a move that follow from it."""

from __future__ import annotations

from .. import _checks as checks
from ._protocol import Refusal, first_word, read_numbers, rule_of

KEYS = (
    "timeout_turn",
    "timeout_match",
    "time_left",
    "max_memory",
    "max_node",
    "max_depth",
    "rule",
    "thread_num",
    "hash_size",
    "show_detail",
)
DEFAULT_TURN_MS = 1000  # For a manager that sets no limit of any kind.
ENDLESS_MS = 10**9  # Managers write "no limit" as 2147483647, and some count down from there.
MOVES_TO_COME = 16  # target time = (the game's clock - MATCH_RESERVE_MS) / MOVES_TO_COME
DOUBT_FACTOR = 3  # hard limit = DOUBT_FACTOR * target time
MATCH_RESERVE_MS = 400  # Enough to fill the board at the least time a move.
# Some of each limit is kept back for the pipes and a busy machine:
# time used = min(USED_SHARE * limit, max(limit - MIN_RESERVE_MS, limit / 2))
USED_SHARE = 0.95
MIN_RESERVE_MS = 5
MIN_SECONDS = 0.0005
PROCESS_MB, THREAD_MB = 31, 4  # Beside its tables, it needs PROCESS_MB + THREAD_MB * threads.
TABLE_MB = 256
YIXIN_RENJU = 2  # The number that Gomocup gives to a continuous game.


class Settings:
    """Any key may be missing, so `info` holds only those that were given."""

    def __init__(self) -> None:
        self.info: dict[str, int] = {}
        self.unreadable: dict[str, str] = {}
        self.is_yixin = False  # Whether the manager has spoken Yixin-Board's dialect.
        self.used_ms = 0.0  # In this game.
        self.used_since_time_left_ms = 0.0

    def take_info(self, text: str) -> None:
        """INFO gets no answer, so what is wrong with it is said at the next move."""
        word, value = first_word(text)
        key = word.lower()
        if key not in KEYS:
            return
        try:
            (self.info[key],) = read_numbers(value, 1)
        except Refusal as refusal:
            self.unreadable[key] = f"INFO {key}: {refusal}"
            return
        self.unreadable.pop(key, None)
        if key == "time_left":
            self.used_since_time_left_ms = 0.0

    def check(self) -> None:
        """Refuse a move once after an INFO that could not be read."""
        complaints, self.unreadable = list(self.unreadable.values()), {}
        if complaints:
            raise Refusal(complaints[0])

    def reset_clock(self) -> None:
        """A new game has all of `timeout_match` again, and a `time_left` that no move has used."""
        if self.used_since_time_left_ms:
            self.info.pop("time_left", None)
        self.used_ms = 0.0

    def spend(self, milliseconds: float) -> None:
        self.used_ms += milliseconds
        self.used_since_time_left_ms += milliseconds

    def rule(self) -> str:
        """Refuses a rule that we do not play."""
        mask = self.info.get("rule", 0)
        return "renju" if self.is_yixin and mask == YIXIN_RENJU else rule_of(mask)

    @property
    def nodes(self) -> int | None:
        return self._positive("max_node")

    @property
    def depth(self) -> int | None:
        depth = self._positive("max_depth")
        return depth and min(depth, checks.MAX_DEPTH)

    @property
    def threads(self) -> int:
        return min(self._positive("thread_num") or 1, checks.MAX_THREADS)

    def _positive(self, key: str) -> int | None:
        value = self.info.get(key, 0)
        return value if value > 0 else None

    def table_mb(self) -> int:
        hash_kb = self._positive("hash_size")
        wanted = TABLE_MB if hash_kb is None else min(hash_kb >> 10, checks.MAX_MEMORY_MB)
        if allowed_bytes := self.info.get("max_memory"):
            needed = PROCESS_MB + THREAD_MB * self.threads
            spare = (allowed_bytes >> 20) - needed
            if spare < 1:
                raise Refusal(f"max_memory is too small: {needed + 1} MB are needed")
            wanted = min(wanted, spare)
        return max(wanted, 1)

    def seconds_for_move(self) -> float | None:
        """The longest that a move may think, or `None` if nodes or depth are the only limit."""
        limits_ms: list[float] = []
        if "timeout_turn" in self.info:
            limits_ms.append(self.info["timeout_turn"])
        if (share_ms := self._share_ms()) is not None:
            limits_ms.append(DOUBT_FACTOR * share_ms)
        if not limits_ms and (self.nodes or self.depth):
            return None
        allowed = min(limits_ms, default=DEFAULT_TURN_MS)
        used = min(USED_SHARE * allowed, max(allowed - MIN_RESERVE_MS, allowed / 2))
        return max(used / 1000, MIN_SECONDS)

    def target_seconds(self) -> float | None:
        """What the match's clock can spare for a move, or `None` if saving time would gain none."""
        share_ms = self._share_ms()
        if share_ms is None or share_ms >= self.info.get("timeout_turn", ENDLESS_MS):
            return None
        return share_ms / 1000

    def _share_ms(self) -> float | None:
        clock_ms = self._clock_ms()
        return None if clock_ms is None else (clock_ms - MATCH_RESERVE_MS) / MOVES_TO_COME

    def _clock_ms(self) -> float | None:
        """What is left for this game, by the manager's count or else by ours, if it has a limit."""
        if self.info.get("time_left", ENDLESS_MS) < ENDLESS_MS:
            return self.info["time_left"] - self.used_since_time_left_ms
        if 0 < self.info.get("timeout_match", 0) < ENDLESS_MS:
            return self.info["timeout_match"] - self.used_ms
        return None
