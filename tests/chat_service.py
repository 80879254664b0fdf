"""A stand-in for Telegram's Bot API on the loopback interface, and the bot of docs/bots.md."""

import collections
import email
import json
import queue
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

PAGE = Path(__file__).parents[1] / "docs" / "bots.md"
PATIENCE = 60  # In seconds.
ME = {"id": 1, "is_bot": True, "first_name": "Bot", "username": "a_bot"}


def bot_source(service):
    """The page's program, which talks to this service in place of the real one."""
    [source] = re.findall(r"^```python\n(.*?)^```", PAGE.read_text("utf-8"), re.S | re.M)
    assert source.count("Application.builder()") == source.count("max_retries=3") == 1
    source = source.replace("max_retries=3", "overall_max_rate=0")  # This one has no such limit.
    return source.replace(
        "Application.builder()", f"Application.builder().base_url({service.url!r})"
    )


class Service(ThreadingHTTPServer):
    """As the real one does, it keeps an update until a later request confirms it."""

    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/bot"
        self.updates, self.confirmed, self.changed = [], 0, threading.Condition()
        self.failing = set()  # The chats to which the next reply gets lost.
        self.replies = collections.defaultdict(queue.Queue)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, request, address):
        """A bot that is killed leaves its requests in the middle."""

    def say(self, chat, text, in_reply_to=None):
        sent = message(chat, text)
        if in_reply_to is not None:
            sent["reply_to_message"] = {**message(chat, "Your move."), "from": in_reply_to}
        with self.changed:
            self.replies.setdefault(chat, queue.Queue())
            self.updates.append({"update_id": len(self.updates), "message": sent})
            self.changed.notify_all()

    def reply(self, chat):
        """The next one to a chat: its words, and its picture or None."""
        return self.replies[chat].get(timeout=PATIENCE)

    def ask(self, chat, text, in_reply_to=None):
        self.say(chat, text, in_reply_to)
        return self.reply(chat)

    def wait_until_fetched(self):
        with self.changed:
            assert self.changed.wait_for(lambda: self.confirmed == len(self.updates), PATIENCE)

    def answer(self, method, fields):
        if method == "getUpdates":
            with self.changed:
                self.confirmed = max(self.confirmed, int(fields.get("offset", 0)))
                self.changed.notify_all()
                self.changed.wait_for(lambda: self.updates[self.confirmed :], timeout=0.5)
                return self.updates[self.confirmed :][:100]
        if method in ("sendMessage", "sendPhoto"):
            chat, words = int(fields["chat_id"]), fields.get("text") or fields["caption"]
            if chat in self.failing:
                self.failing.remove(chat)
                self.replies[chat].put(("", None))
                raise ConnectionError
            self.replies[chat].put((words, fields.get("photo")))
            return message(chat, words)
        return {"getMe": ME, "deleteWebhook": True}[method]


def message(chat, text):
    kind = "supergroup" if chat < 0 else "private"
    return {"message_id": 1, "date": 1, "chat": {"id": chat, "type": kind}, "text": text}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        result = self.server.answer(self.path.rpartition("/")[2], self.fields())
        body = json.dumps({"ok": True, "result": result}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def fields(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        kind = self.headers.get("Content-Type", "")
        if not kind.startswith("multipart"):
            return dict(parse_qsl(body.decode()))
        fields = {}
        for part in email.message_from_bytes(
            f"Content-Type: {kind}\n\n".encode() + body
        ).get_payload():
            name, data = (
                part.get_param("name", header="Content-Disposition"),
                part.get_payload(decode=True),
            )
            fields[name] = data if part.get_filename() else data.decode()
        return fields

    def log_message(self, *_):
        pass
