"""The program of docs/web.md, behind a real server on loopback."""

import contextlib
import http.client
import json
import re
import threading
from pathlib import Path
from wsgiref.simple_server import WSGIRequestHandler, make_server

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "web.md").read_text("utf-8")


class QuietHandler(WSGIRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def post():
    program = {"__name__": "api"}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], program)
    with make_server("127.0.0.1", 0, program["app"], handler_class=QuietHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def post(path, body):
            with contextlib.closing(http.client.HTTPConnection(*server.server_address)) as client:
                client.request("POST", path, body if isinstance(body, bytes) else json.dumps(body))
                response = client.getresponse()
                return response.status, json.load(response)

        yield post
        server.shutdown()


def test_a_game_with_a_hint_and_a_review(post):
    _, board = post("/new", {"board": {"moves": []}})
    assert post("/hint", {"board": board})[1]["value"] == 0
    while not board["is_over"]:
        status, board = post("/play", {"board": board, "move": board["legal_moves"][0]})
        assert status == 200
    assert (board["winner"], len(board["winning_line"])) == ("O", 3)
    _, review = post("/review", {"board": board})
    assert [each["move"] for each in review["moves"]] == board["moves"]
    assert {each["player"] for each in review["moves"] if each["is_mistake"]} == {"X"}


def test_the_pages_own_request(post):
    path, body = re.search(r"curl \S+8000(\S+) -d '(.*)'", PAGE).groups()
    status, board = post(path, body.encode())
    assert (status, board["grid"][7][7], len(board["moves"])) == (200, "X", 2)


@pytest.mark.parametrize(
    "path, body, words, reason",
    [
        ("/play", {"board": {"moves": [4]}, "move": 4}, "b2 is taken", "taken"),
        ("/play", {"board": {"moves": []}, "move": None}, "a move must be", None),
        ("/play", {"board": {"moves": []}, "level": 11}, "level must be", None),
        ("/hint", {"board": {"position": "XXX/OO./..."}}, "the game is over", "game over"),
        ("/new", {"board": {"rows": 1000, "moves": []}}, "rows must be", None),
        ("/new", {}, "'board' was not found", None),
        ("/old", {}, "'/old' was not found", None),
        ("/new", b"{", "Expecting", None),
        ("/new", [], "list", None),
    ],
)
def test_a_bad_request_gets_its_cause(post, path, body, words, reason):
    status, reply = post(path, body)
    assert (status, reply["reason"]) == (400, reason) and words in reply["error"]
