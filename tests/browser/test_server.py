"""Whom the server answers, and the command round it."""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from serving import game_page, served

from tictactoe import Board, O, X
from tictactoe._browser.server import Server
from tictactoe.cli import main
from tictactoe.variants import Pente

MOVE = b'{"action": "move", "move": "b2"}'


@pytest.fixture
def server():
    with served(game_page(Board(), people=[X, O])) as server:
        yield server


def ask(address, path="", body=None, **headers):
    """`path` follows the address, unless it starts with a slash."""
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc, timeout=60)
    path = path if path.startswith("/") else parts.path + path
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, body, headers)
    return connection.getresponse()


def test_it_listens_on_loopback_with_a_secret_of_its_own(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    with Server(game_page(Board())) as other:
        assert other.secret != server.secret and len(other.secret) > 20


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_a_move_reaches_the_stream(server, name):
    host = f"{name}:{server.server_address[1]}"
    lines = ask(server.address, "events")
    events = (json.loads(line[5:]) for line in lines if line.startswith(b"data:"))
    assert next(events)["board"]["moves"] == []
    assert ask(server.address, "action", MOVE, Host=host, Origin=f"http://{host}").status == 200
    assert next(events)["board"]["moves"] == [4]
    server.page.close()
    assert list(events) == []


@pytest.mark.parametrize(("path", "body"), [("", None), ("events", None), ("action", MOVE)])
def test_strangers_are_refused(server, path, body):
    port, address = server.server_address[1], server.address
    for cause, response in [
        ("secret", ask(address, f"/{path}", body)),
        ("secret", ask(address, f"/{server.secret[:-1]}/{path}", body)),
        ("secret", ask(address, f"/{server.secret}x/{path}", body)),
        ("Host", ask(address, path, body, Host=f"other.test:{port}")),
        ("Host", ask(address, path, body, Host="127.0.0.1")),
        ("Origin", ask(address, path, body, Origin="http://other.test")),
        ("Origin", ask(address, path, body, Origin=f"http://127.0.0.1:{port + 1}")),
        ("Origin", ask(address, path, body, Origin="null")),
    ]:
        text = response.read().decode()
        assert response.status == 403 and cause in json.loads(text)["error"]
        assert server.secret not in text + str(response.headers)
    assert server.page.position().moves == ()


@pytest.mark.parametrize(
    ("path", "body", "headers", "status", "cause"),
    [
        ("action", b"", {}, 400, "not JSON"),
        ("action", b"\xff\xfe{", {}, 400, "not JSON"),
        ("action", b"[" * 4000, {}, 400, "JSON"),
        ("action", b'{"action": "move", "move": "d4"}', {}, 400, "off the board"),
        ("action", b'{"action": "\\ud800"}', {}, 400, "must be one of"),
        ("action", MOVE + b" " * 2_000_000, {}, 413, "at most 4096 bytes"),
        ("action", MOVE, {"Content_Length": "9" * 5000}, 413, "at most 4096 bytes"),
        ("action", MOVE, {"Content_Length": "-1"}, 411, "Content-Length"),
        ("events", MOVE, {}, 404, "action"),
        ("../board.js", None, {}, 404, "no such page"),
    ],
    ids=range(10),
)
def test_a_bad_request_gets_its_cause(server, path, body, headers, status, cause, capsys):
    response = ask(server.address, path, body, **headers)
    assert response.status == status and cause in json.load(response)["error"]
    assert server.page.position().moves == () and capsys.readouterr().err == ""
    assert ask(server.address, "action", MOVE).status == 200


@pytest.mark.parametrize("line", [b"nonsense", b"PUT / HTTP/1.1", b"GET /\xe9 HTTP/1.1"])
def test_what_no_page_would_send_gets_an_error_too(server, line):
    with socket.create_connection(server.server_address) as connection:
        connection.sendall(line + b"\r\nHost: " + server.hosts[0].encode() + b"\r\n\r\n")
        assert b'{"error": ' in connection.makefile("rb").read()


def test_the_address_works_without_its_last_slash(server):
    assert ask(server.address[:-1]).getheader("Location") == f"/{server.secret}/"


def test_the_page_is_light():
    with served(game_page(Pente())) as server:
        assert 10_000 < len(ask(server.address).read()) < 100_000


@pytest.mark.skipif(os.name != "posix", reason="It needs signals and a shell script")
@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_the_command_opens_a_browser_and_ends_while_the_engine_thinks(ending, status, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "opened $1"\n')
    browser.chmod(0o700)
    options = "play j10,a1,s19 --size 19 --side X --level 10 --time 3600 --browser".split()  # noqa: SIM905
    is_opened = ending == signal.SIGINT
    command = [sys.executable, "-m", "tictactoe", *options, *["--no-open"] * (not is_opened)]
    environment = {**os.environ, "BROWSER": str(browser)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as child:
        try:
            address = child.stdout.readline().split()[-1]
            assert child.stdout.readline() == "Ctrl-C ends it.\n"
            assert not is_opened or child.stdout.readline() == f"opened {address}\n"
            events = ask(address, "events")
            assert json.loads(events.readline()[5:])["activity"] == "Thinking…"
            child.send_signal(ending)
            assert child.wait(60) == status and child.stdout.read() == ""
            assert b"data" not in events.read()
        finally:
            child.kill()


def test_bad_options(server, capsys):
    for options, cause in [
        (f"--browser --no-open --port {server.server_address[1]}", "cannot be used"),
        ("--browser --port 70000", "--port must be from 0 to 65,535"),
        ("--no-open", "need --browser"),
    ]:
        assert main(["play", *options.split()]) == 2 and cause in capsys.readouterr().err
