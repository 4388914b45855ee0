"""A real webhook and a real mail server, on loopback."""

import json
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.site import free_port

SECRET = "s3cret-t0ken"


class Webhook(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Hook)
        self.status, self.paths, self.accepted = 200, [], []
        self.answering = threading.Event()
        self.answering.set()
        self.url = f"http://127.0.0.1:{self.server_port}/{SECRET}"
        self.address = self.url.replace("http", "json", 1)

    @property
    def titles(self):
        return [message["title"] for message in self.accepted]


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.paths.append(self.path)
        self.server.answering.wait(30)
        if self.server.status == 200:
            self.server.accepted.append(message)
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def webhook_server():
    with Webhook() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()


class Mailbox:
    password = f"{SECRET} &+%41/@#?"

    def __init__(self):
        self.port, self.mail = free_port(), []

    async def handle_DATA(self, _server, _session, envelope):
        self.mail.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def check(self, _server, _session, _envelope, _mechanism, given):
        right = (given.login, given.password) == (b"ward@example.org", self.password.encode())
        return AuthResult(success=right, handled=False)


@contextmanager
def mail_server():
    mailbox = Mailbox()
    server = Controller(
        mailbox,
        hostname="127.0.0.1",
        port=mailbox.port,
        server_hostname="localhost",
        authenticator=mailbox.check,
        auth_require_tls=False,
    )
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()
