"""`--browser`, for the commands that have it."""

from __future__ import annotations

import threading
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from .. import _checks as checks

if TYPE_CHECKING:
    from .._browser.page import Page

MAX_PORT = 65535


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--browser", action="store_true", help="a board to click, in your browser")
    parser.add_argument("--port", type=int, metavar="N", help="for --browser (default: a free one)")
    parser.add_argument(
        "--no-open", action="store_true", help="with --browser, only print the address"
    )


def is_wanted(args: Namespace) -> bool:
    if not args.browser and (args.port is not None or args.no_open):
        raise ValueError("--port and --no-open need --browser")
    checks.bounded(args.port or 0, "--port", 0, MAX_PORT)
    return bool(args.browser)


def serve(page: Page, args: Namespace) -> int:
    """Show the page until the command is interrupted."""
    import webbrowser

    from .._browser.server import Server

    with Server(page, args.port or 0) as server:
        print(f"The board is at {server.address}\nCtrl-C ends it.", flush=True)
        if not args.no_open:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
    return 0
