"""Resigning and offering a draw in `play`, and the moves that it reads."""

from tictactoe import records


def test_digits_and_pairs_are_moves(run):
    out = run("play", "--two-players", typed="5\n1,1\n5\nsave\n")
    assert records.read("game.txt")[0].board.moves == (4, 0) and "b2 is taken by X.\n" in out


def test_a_resignation_ends_the_game_and_is_saved(run):
    out = run("play", "--two-players", typed="b2\nresign\na1\nresign\nhint\nsave\n")
    assert "O resigns. X has won." in out and out.count("The game is over.") == 3
    [game] = records.read("game.txt")
    assert (game.board.moves, game.tags["RE"]) == ((4,), "B+R")


def test_a_resigned_game_is_still_over_when_it_is_opened_again(run):
    run("play", "--two-players", typed="b2\nresign\nsave\n")
    out = run("play", "game.txt", typed="a1\nsave\n")
    assert "X has won." in out and "The game is over." in out
    assert records.read("game.txt")[0].tags["RE"] == "B+R"


def test_a_move_that_starts_like_a_command_is_a_move(run):
    run("play", "20", "--two-players", typed="q 10\nresign not\nsave\n")
    [game] = records.read("game.txt")
    assert game.board.moves == (game.board.cell("q10"),) and "RE" not in game.tags


def test_undo_takes_back_a_resignation_and_no_move(run):
    run("play", "--two-players", typed="b2\nresign\nundo\na1\nsave\n")
    [game] = records.read("game.txt")
    assert game.board.moves == (4, 0) and "RE" not in game.tags


def test_the_computer_takes_a_draw_unless_it_stands_to_win(run):
    assert "O accepts. The game is drawn." in run("play", typed="draw\nsave\n")
    assert records.read("game.txt")[0].tags["RE"] == "0"
    assert "X plays on." in run("play", "XO./.X./...", typed="draw\n")


def test_a_person_is_asked(run):
    out = run("play", "--two-players", typed="draw\nn\nb2\ndraw\nyes\n")
    assert "O, do you take the draw? [y/N] O plays on." in out and "X accepts." in out


def test_nobody_can_resign_before_swap2_has_given_them_a_side(run):
    assert run("play", "15", "--swap2", typed="resign\ndraw\n").count("not yet chosen.") == 2
