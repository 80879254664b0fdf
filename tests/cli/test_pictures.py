import io
from pathlib import Path

from PIL import Image, ImageSequence

from tictactoe import Board


def pixels(picture):
    return picture.convert("RGB").tobytes()


def test_a_png_is_that_of_to_png(run):
    assert run("show", "b2 a1 c3", "--size=3", "--ply=2", "--png=a.png", "--pixels=200") == ""
    assert Path("a.png").read_bytes() == Board.from_moves("b2 a1").to_png(size=200)


def test_a_gif_has_a_frame_for_the_start_and_for_each_move(run):
    moves = ["d4", "e4", "d5"]
    run("show", " ".join(moves), "--size=7", "--gif=a.gif", "--numbers")
    with Image.open("a.gif") as film:
        frames = [(pixels(each), each.info["duration"]) for each in ImageSequence.Iterator(film)]
    stills = [Board.from_moves(moves[:plies], 7).to_png(numbers=True) for plies in range(4)]
    assert [frame for frame, _ in frames] == [pixels(Image.open(io.BytesIO(s))) for s in stills]
    assert [duration for _, duration in frames] == [700, 700, 700, 3000]


def test_a_refusal_writes_no_picture(run):
    assert "need the name of a file" in run("show", "3", "--gif=-", status=2)
    assert "size must be" in run(
        "show", "3", "--svg=a.svg", "--png=a.png", "--pixels=9999", status=2
    )
    assert "no/a.gif" in run("show", "3", "--png=a.png", "--gif=no/a.gif", status=2)
    assert "named twice" in run("show", "3", "--png=a", "--gif=a", status=2)
    assert "--pixels needs" in run("show", "3", "--pixels=99", status=2)
    assert list(Path().iterdir()) == []
