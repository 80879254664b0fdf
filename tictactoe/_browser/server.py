"""Serves one `Page` to browsers on this computer.

Under the secret path, GET of the root gives the document, GET of `events` each new view as a
server-sent event, and POST to `action` takes a request as JSON. An error is `{"error": text}`.
"""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import socket
import socketserver
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from .._pictures import web_page
from .._session.session import REFUSALS, sentence_of
from .page import Page

LOOPBACK = "127.0.0.1"
HTTP_PORT = 80  # A browser leaves this one out of the header Host.
SECRET_BYTES = 16
MAX_REQUEST_BYTES = 4096
IDLE_SECONDS = 60  # After which a silent connection is closed.
HEARTBEAT_SECONDS = 15  # Writing to a stream is the only way to learn that its tab has closed.
LINGER_SECONDS, LINGER_BYTES = 1, 1 << 24
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server(socketserver.ThreadingTCPServer):
    """`HTTPServer` would look its own name up, which can take seconds and ask the network."""

    daemon_threads = True
    allow_reuse_address = os.name == "posix"  # On Windows it would let us share a port in use.
    request_queue_size = 64

    def __init__(self, page: Page, port: int = 0) -> None:
        self.page, self.secret = page, secrets.token_urlsafe(SECRET_BYTES)
        try:
            super().__init__((LOOPBACK, port), Handler)
        except OSError as error:
            raise OSError(f"port {port} cannot be used: {error.strerror}") from None
        port = self.server_address[1]
        self.address = f"http://{LOOPBACK}:{port}/{self.secret}/"
        names = [LOOPBACK, "localhost"]
        self.hosts = [f"{name}:{port}" for name in names] + names * (port == HTTP_PORT)

    def server_close(self) -> None:
        self.page.close()
        super().server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], (ConnectionError, TimeoutError)):  # A tab was closed.
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    default_request_version = "HTTP/1.0"  # So that even the answer to nonsense has a status.
    disable_nagle_algorithm = True
    timeout = IDLE_SECONDS

    def do_GET(self) -> None:
        match self._route():
            case None:
                pass
            case "":  # Without the slash, the page's relative addresses would lose the secret.
                self._send(HTTPStatus.FOUND, "text/plain", "", Location=f"/{self.server.secret}/")
            case "/":
                document = web_page.document(self.server.page.view, is_live=True)
                self._send(HTTPStatus.OK, "text/html", document)
            case "/events":
                self._stream_views()
            case _:
                self.send_error(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_POST(self) -> None:
        route, length = self._route(), self.headers.get("Content-Length", "")
        if route is None:
            return
        if route != "/action":
            self.send_error(HTTPStatus.NOT_FOUND, "Requests go to the address that ends in action.")
        elif not (length.isascii() and length.isdecimal()):
            self.send_error(HTTPStatus.LENGTH_REQUIRED, "A request needs its Content-Length.")
        elif float(length) > MAX_REQUEST_BYTES:  # `int` refuses thousands of digits.
            cause = f"A request has at most {MAX_REQUEST_BYTES} bytes."
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
        else:
            self._act(self.rfile.read(int(float(length))))

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """Refuse a request that may be partly unread, and end the connection."""
        error = {"error": message or HTTPStatus(code).phrase}
        self._send_json(code, error, Connection="close")
        # Closing a socket with unread input resets it, and the sender would never see the error.
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_WR)
            self.connection.settimeout(LINGER_SECONDS)
            self.rfile.read(LINGER_BYTES)

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, since each path has the secret."""

    def _route(self) -> str | None:
        """Return the path after the secret, or refuse a request that another site could make."""
        hosts = [host.lower() for host in self.headers.get_all("Host", [])]
        secret, slash, rest = self.path.partition("?")[0].removeprefix("/").partition("/")
        if len(hosts) != 1 or hosts[0] not in self.server.hosts:
            cause = f"The Host must be {' or '.join(self.server.hosts)}."
        elif self.headers.get_all("Origin", []) not in ([], [f"http://{hosts[0]}"]):
            cause = "Requests from another Origin are refused."
        elif not secrets.compare_digest(secret.encode(), self.server.secret.encode()):
            cause = (
                "The secret is missing or wrong. Use the whole address that the command printed."
            )
        else:
            return slash + rest
        self.send_error(HTTPStatus.FORBIDDEN, cause)
        return None

    def _act(self, body: bytes) -> None:
        try:
            request = json.loads(body)
        except (ValueError, RecursionError):
            self._send_json(HTTPStatus.BAD_REQUEST, {"error": "The request is not JSON."})
            return
        try:
            status, reply = HTTPStatus.OK, self.server.page.act(request)
        except REFUSALS as error:
            status, reply = HTTPStatus.BAD_REQUEST, {"error": sentence_of(error)}
        self._send_json(status, reply)

    def _stream_views(self) -> None:
        self._begin(HTTPStatus.OK, "text/event-stream", Connection="close")
        page, version = self.server.page, 0
        while not page.is_closed:
            if (view := page.view_after(version, HEARTBEAT_SECONDS)) is None:
                self.wfile.write(b":\n\n")
            else:
                version = view["version"]
                self.wfile.write(f"data: {json.dumps(view)}\n\n".encode())

    def _send_json(self, status: int, data: object, **headers: str) -> None:
        self._send(status, "application/json", json.dumps(data), **headers)

    def _send(self, status: int, kind: str, text: str, **headers: str) -> None:
        body = text.encode()
        self._begin(status, kind, **headers, **{"Content-Length": str(len(body))})
        self.wfile.write(body)

    def _begin(self, status: int, kind: str, **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": f"{kind}; charset=utf-8", **HEADERS, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
