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


def test_the_end_offers_a_review_and_a_new_game_which_is_saved_apart(run):
    typed = "b2\nb1\na1\nc3\na3\na2\nc1\nsave\nreview\nnew\nc3\nsave\nn\nsave second\n"
    out = run("play", "--two-players", typed=typed)
    assert "Type new for a new game, level N for one at another level, or review" in out
    assert "Thrown away on move 2, O: b1 loses" in out and "game.txt exists" in out
    assert [len(records.read(name)[0].board.moves) for name in ("game.txt", "second.txt")] == [7, 1]


def test_another_level_starts_a_game_only_after_the_end(run):
    out = run("play", "4", typed="b2\nlevel 2\nsave one\nresign\nlevel 11\nlevel 0\nsave two\n")
    [one], [two] = records.read("one.txt"), records.read("two.txt")
    assert (one.tags["Level"], len(one.board.moves)) == ("2", 2)
    assert (two.tags["Level"], two.board.moves, two.board.rows) == ("0", (), 4)
    assert "a number from 0 to 10" in out and "You are X, against level 0" in out


def test_a_game_under_way_is_not_given_up_unasked(run):
    out = run("play", "--two-players", typed="review\nb2\nlevel 3\nnew\nn\nsave\n")
    assert "no move to review" in out and "there is no level" in out and "Give this game up?" in out
    assert records.read("game.txt")[0].board.moves == (4,)
