"""A board in emoji, which line up in a chat's proportional font."""

from __future__ import annotations

from .._notation.names import EMOJI_FORBIDDEN, EMOJI_LETTERS
from .._notation.positions import write_options
from .scene import Scene

MARKS = {1: "❌", -1: "⭕", 0: "⬜"}
STONES = {1: "⚫", -1: "⚪", 0: "🟫"}
KEYCAP = "\ufe0f\u20e3"  # After a digit.
NO_WIDTH_SPACE = "\u200b"  # Without it, two letters would make a country's flag.


def write(scene: Scene, options: dict[str, str]) -> str:
    """The numbers of the rows come last, as they are not as wide as an emoji."""
    rows, cols, stones = scene.grid
    cells = [(STONES if scene.has_stones else MARKS)[stone] for stone in stones]
    for cell in scene.forbidden:
        cells[cell] = EMOJI_FORBIDDEN
    is_keypad = (rows, cols) == (3, 3) and not scene.has_stones
    if is_keypad:
        cells = [cells[cell] if stones[cell] else f"{cell + 1}{KEYCAP}" for cell in range(9)]
    lines = ["".join(cells[start : start + cols]) for start in range(0, len(cells), cols)]
    if not is_keypad:
        lines = [f"{line} {number}" for number, line in enumerate(lines, 1)]
        lines.insert(0, NO_WIDTH_SPACE.join(EMOJI_LETTERS[:cols]))
    if options:
        lines.append(" ".join(write_options(options)))
    return "\n".join(lines)
