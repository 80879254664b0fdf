"""The board to click, as one HTML document, and what its script is told about a position.

The script, `web/board.js`, knows no rules. It draws a view, which is a dictionary of plain JSON
types; its first lines list the keys.
"""

from __future__ import annotations

import base64
import hashlib
import html
import json
from importlib import resources
from typing import Any

from .._checks import printable
from . import scene

View = dict[str, Any]

SMALLEST_WITH_STARS = 9
SMALLEST_WITH_STARS_ON_LINE_4 = 12  # Smaller boards have them on the third line.
SMALLEST_WITH_SIDE_STARS = 17

_ICON = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"
    "%3Crect width='16' height='16' rx='3' fill='%23e6c98f'/%3E"
    "%3Ccircle cx='5.5' cy='5.5' r='4'/%3E"
    "%3Ccircle cx='10.5' cy='10.5' r='4' fill='white'/%3E%3C/svg%3E"
)


def source(name: str) -> str:
    """The text of "board.js" or "board.css"."""
    return (resources.files(__package__) / "web" / name).read_text("utf-8")


def document(view: View, is_live: bool, fallback: str = "") -> str:
    """A page that shows the view, or without JavaScript the fallback.

    Its policy lets no other script run, and lets it load nothing. Only a live one may ask its own
    server for later views.
    """
    script = f"{source('board.js')}\n{'showLive' if is_live else 'showFile'}();\n"
    style = source("board.css")
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    ) + ("; connect-src 'self'" if is_live else "")
    data = json.dumps(view, separators=(",", ":")).replace("<", "\\u003c")
    fallback = "\n".join(map(printable, fallback.splitlines()))
    return f"""<!doctype html>
<html lang="en" class="ttt-page">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{html.escape(printable(view["title"]))}</title>
<link rel="icon" href="{_ICON}">
<style>{style}</style>
<main></main>
<noscript><p>The board needs JavaScript.</p><pre>{html.escape(fallback)}</pre></noscript>
<script type="application/json" id="view">{data}</script>
<script type="module">{script}</script>
</html>
"""


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def board_view(board: Any) -> View:
    """The board's dictionary, with what else its picture has."""
    drawn = scene.describe(board, False, None)
    view: View = board.to_dict()
    del view["position"]  # It repeats the grid and the moves.
    return view | {
        "has_stones": drawn.has_stones,
        "has_diagonals": drawn.has_diagonals,
        "stars": star_points(board.rows, board.cols),
        "runs": drawn.winning_runs,
        "targets": [board._ends(move)[1] for move in board.moves],
    }


def mark(board: Any, move: int, kind: str) -> View:
    """A sign on a move: "hint", "better" or "mistake"."""
    source, target = board._ends(move)
    return {"from": source, "to": target, "kind": kind}


def title_of(board: Any) -> str:
    """The game's name, for a person."""
    game, size = board._rules.game, f"{board.rows}×{board.cols}"
    if (game, board.rows, board.cols, board.k) == ("freestyle", 3, 3, 3):
        return "Tic-tac-toe"
    usual = f"Gomoku, {size}" if board.k == 5 else f"{board.k} in a row, {size}"
    return {"pente": "Pente", "terni": "Terni lapilli", "renju": f"Renju, {size}"}.get(game, usual)


def star_points(rows: int, cols: int) -> list[int]:
    """As on real boards: near the corners, in the centre, and on the largest along the sides."""
    shorter = min(rows, cols)
    if shorter < SMALLEST_WITH_STARS:
        return []
    inset = 3 if shorter >= SMALLEST_WITH_STARS_ON_LINE_4 else 2
    points = [(row, col) for row in (inset, rows - 1 - inset) for col in (inset, cols - 1 - inset)]
    if rows % 2 and cols % 2:
        points.append((rows // 2, cols // 2))
        if shorter >= SMALLEST_WITH_SIDE_STARS:
            points += [(rows // 2, inset), (rows // 2, cols - 1 - inset)]
            points += [(inset, cols // 2), (rows - 1 - inset, cols // 2)]
    return sorted(row * cols + col for row, col in points)
