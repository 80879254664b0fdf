"""`tictactoe show`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .. import _checks as checks
from .._checks import printable
from .._game import Game
from . import _position
from ._files import OutputPath
from ._terminal import diagram, status

EXAMPLES = [
    "show X.O/.X./..O",
    "show 'h8 h7 i7' --svg opening.svg",
    "show game.psq --ply 20",
    "show game.psq --gif game.gif --numbers --pixels 480",
    "show 'g8 a1 h8 a3 i7 a5 i6 a7' --rule renju",
]
TAGS = {
    "PB": "X",
    "PW": "O",
    "player1": "Player",
    "player2": "Player",
    "EV": "Event",
    "RE": "Result",
    "illegal": "Not played",
}


def add_arguments(parser: ArgumentParser) -> None:
    _position.add_position(parser)
    parser.add_argument("--ply", type=int, metavar="N", help="the position after N moves")
    add_svg(parser)
    parser.add_argument(
        "--png", type=OutputPath, metavar="FILE", help="draw it (needs the extra png)"
    )
    parser.add_argument(
        "--gif", type=OutputPath, metavar="FILE", help="draw the game move by move (likewise)"
    )
    parser.add_argument("--pixels", type=int, metavar="N", help="the picture's width")
    parser.add_argument("--numbers", action="store_true", help="number the moves in the picture")


def add_svg(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--svg",
        type=OutputPath,
        nargs="?",
        const="-",
        metavar="FILE",
        help="draw it, to FILE or standard output",
    )


def put_svg(picture: str, args: Namespace) -> None:
    if args.svg == "-":
        print(picture)
    else:
        args.outputs["svg"].write(f"{picture}\n".encode())


def draw(board: Game, args: Namespace) -> None:
    """All the pictures are made before any is written, so that a refusal changes no file."""
    pictures = {}
    if {args.png, args.gif} & {"", "-"}:
        raise ValueError("--png and --gif need the name of a file")
    if args.pixels is not None:
        checks.bounded(args.pixels, "--pixels", 16, 20_000)
    if args.png:
        pictures["png"] = board.to_png(numbers=args.numbers, size=args.pixels)
    if args.gif:
        from .._pictures import png

        pictures["gif"] = png.animate(board, args.numbers, args.pixels)
    if args.svg:
        put_svg(board.to_svg(numbers=args.numbers, size=args.pixels), args)
    for option, picture in pictures.items():
        args.outputs[option].write(picture)


def run(args: Namespace) -> int:
    if _position.names_a_file(args):
        from . import _position_files

        record = _position_files.read(args).record
        board, tags = record.board, record.tags
    else:
        board, tags = _position.typed(args), {}
    if args.ply is not None:
        for _ in board.moves[checks.bounded(args.ply, "--ply", 0, len(board.moves)) :]:
            board.pop()
    if args.svg or args.png is not None or args.gif is not None:
        draw(board, args)
        return 0
    if args.pixels is not None:
        raise ValueError("--pixels needs --svg, --png or --gif")
    print(f"{diagram(board)}\n\n{status(board)}")
    for tag, label in TAGS.items():
        if tag in tags:
            print(f"{label}: {printable(tags[tag])}")
    return 0
