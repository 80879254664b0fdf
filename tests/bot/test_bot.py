"""The bot of docs/bots.md, as a process of its own, through python-telegram-bot's polling."""

import contextlib
import os
import sqlite3
import subprocess
import sys
import time

import pytest
from chat_service import ME, PATIENCE, Service, bot_source

from tictactoe import Board

# While the file `hold` is there, the bot's searches do not end.
HOLD = """
def with_answer(game, answer=with_answer):
    while os.path.exists("hold"):
        __import__("time").sleep(0.01)
    return answer(game)

if __name__ =="""


class Host:
    def __init__(self, folder, service):
        self.folder, self.service, self.hold = folder, service, folder / "hold"
        self.source = bot_source(service).replace("\nif __name__ ==", HOLD)
        (folder / "bot.py").write_text(self.source, "utf-8")

    def start(self):
        env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        command = [sys.executable, "bot.py"]
        self.process = subprocess.Popen(command, cwd=self.folder, env={**env, "BOT_TOKEN": "1:a"})

    def kill(self):
        self.process.kill()
        self.process.wait()

    def execute(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.folder / "games.db")) as db, db:
            return db.execute(statement, values).fetchone()

    def board(self, chat):
        return Board.from_string(*self.execute("SELECT position FROM games WHERE chat = ?", chat))

    def set_up(self, chat, board, level):
        row = chat, board.to_string(moves=True), level, chat
        self.execute("REPLACE INTO games VALUES (?, ?, ?, ?, '', 1)", *row)

    def wait_until_all_is_shown(self):
        deadline = time.monotonic() + PATIENCE
        while self.execute("SELECT 1 FROM games WHERE NOT shown"):
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Service() as service:
        host = Host(tmp_path_factory.mktemp("bot"), service)
        host.start()
        try:
            assert "/new" in service.ask(0, "/start")[0]
            yield host
        finally:
            host.kill()
            service.shutdown()


def test_a_whole_game_with_pictures_a_hint_and_mistakes(host):
    ask = host.service.ask
    assert ask(1, "/new 99")[0].startswith("Send /new")
    assert ask(1, "/new 3 10") == ("Your move.", host.board(1).to_png())
    assert ask(1, "@everyone")[0].startswith("That is not a move.")
    assert "is taken by X" in ask(1, str(host.board(1).moves[0] + 1))[0]
    while not host.board(1).is_over:
        words, picture = ask(1, ask(1, "/hint")[0].split()[1].rstrip(":"))
        assert picture == host.board(1).to_png()
    assert words == "A draw." and "/new" in ask(1, "5")[0]


def test_the_ways_to_end_a_game_early(host):
    ask = host.service.ask
    for chat in (2, 3):
        host.set_up(chat, Board.from_moves("b2"), level=10)
    assert (
        ask(2, "/draw")[0] == "A draw, agreed."
        and ask(3, "/Resign@a_bot")[0] == "You resign. I win."
    )
    host.set_up(4, Board.from_moves("b2 b1 a1"), level=10)
    assert ask(4, "/draw")[0] == "Let us play on."
    host.set_up(5, Board.from_moves("a1 h8 a3 i8 a15 j8 o1", 15), level=10)
    assert ask(5, "8,7")[0] == "I resign. You win."


def test_in_a_group_it_takes_only_what_is_meant_for_it(host):
    service, group = host.service, -5
    host.set_up(group, Board.from_moves("b2", 9), level=1)
    for text in ("lunch, anyone?", "e5", "/resign@chess_bot", "/weather", "/new@chess_bot"):
        service.say(group, text)
    service.say(group, "e5", in_reply_to={**ME, "id": 2, "username": "chess_bot"})
    assert service.ask(group, "/move@A_Bot 9, 9")[0] == "Your move."
    free = host.board(group).name(host.board(group).legal_moves()[0])
    assert service.ask(group, free, in_reply_to=ME)[0] == "Your move."
    assert [host.board(group).name(move) for move in host.board(group).moves[1::2]] == ["i9", free]
    assert service.ask(group, "/weather@a_bot")[0].startswith("Send /new")
    assert service.replies[group].empty()


def test_after_a_kill_it_answers_the_move_that_it_owed(host):
    host.set_up(6, Board.from_moves("h8 h7 j9", 15), level=3)
    host.wait_until_all_is_shown()
    host.hold.touch()
    host.service.say(6, "g7")
    assert host.service.ask(6, "g6")[0] == "I am still thinking."
    host.service.wait_until_fetched()
    host.kill()
    host.hold.unlink()
    host.start()
    assert host.service.reply(6) == ("Your move.", host.board(6).to_png())
    assert host.board(6).moves[:-1] == Board.from_moves("h8 h7 j9 g7", 15).moves


def test_a_picture_that_got_lost_can_be_asked_for(host):
    host.set_up(10, Board.from_moves("b2"), level=3)
    host.service.failing.add(10)
    assert host.service.ask(10, "a1") == ("", None)
    assert host.service.ask(10, "/board") == ("Your move.", host.board(10).to_png())
    assert len(host.board(10).moves) == 3


def test_a_move_that_is_overtaken_by_a_resignation_is_not_played(host):
    host.set_up(7, Board.from_moves("h8 h7 j9", 15), level=3)
    host.hold.touch()
    host.service.say(7, "g7")
    assert host.service.ask(7, "/resign")[0] == "You resign. I win."
    host.hold.unlink()
    for chat in (8, 9):  # These wait for the same threads.
        host.service.ask(chat, "/new 9")
    assert len(host.board(7).moves) == 4 and host.service.replies[7].empty()


def test_with_200_games_at_once_it_responds_and_each_level_plays_as_when_idle(host):
    chats, board = range(100, 300), Board.from_moves("h8 h7 j9", 15)
    levels = {chat: 1 + chat % 10 for chat in chats}
    for chat in chats:
        host.set_up(chat, board, levels[chat])
    host.hold.touch()
    for chat in chats:
        host.service.say(chat, "g7")
    assert "/new" in host.service.ask(0, "/help")[0]
    host.hold.unlink()
    assert {host.service.reply(chat)[0] for chat in chats} == {"Your move."}
    idle = {"__name__": "bot"}
    exec(host.source, idle)
    board.push("g7")
    for chat in chats[:50]:
        game = idle["Game"](chat, board.to_string(moves=True), levels[chat], chat)
        assert idle["with_answer"](game).board == host.board(chat)
