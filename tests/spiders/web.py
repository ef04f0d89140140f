"""A stand-in for the internet on loopback, laid out as a mirror, and ways for it to go wrong."""

import gzip
import socket
import struct
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

CONTACT = "Invented Firm test@example.com"


class Seen(NamedTuple):
    url: str
    at: float
    headers: dict
    body: bytes


class Web:
    """`web[url] = …` takes a body, a function of the handler, or a list of them, whose last one repeats."""

    def __init__(self, folder=None):
        self.pages, self.seen, self.folder, self.address = {}, [], folder, None
        self.closing = threading.Event()

    def __setitem__(self, url, answer):
        self.pages[url] = list(answer) if isinstance(answer, list) else [answer]

    def answer(self, url):
        if answers := self.pages.get(url):
            return answers.pop(0) if len(answers) > 1 else answers[0]
        path = self.folder and self.folder / url.removeprefix("https://")
        return path.read_bytes() if path and path.is_file() else reply(404)

    @property
    def urls(self):
        return [seen.url for seen in self.seen if not seen.url.endswith("/robots.txt")]

    def times(self, url):
        return [seen.at for seen in self.seen if seen.url == url]

    @property
    def settings(self):
        """With the waits between requests cut short."""
        return {
            "contact": CONTACT,
            "mirror": self.address,
            "request_delay_seconds": 0,
            "retry_pause_seconds": 0.05,
        }

    @property
    def environment(self):
        return {f"FABRICSCOPE_{name.upper()}": str(value) for name, value in self.settings.items()}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        web, url = self.server.web, f"https:/{self.path}"
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        web.seen.append(Seen(url, time.monotonic(), dict(self.headers), body))
        answer = web.answer(url)
        with suppress(ConnectionError):  # The client may rightly hang up.
            (answer if callable(answer) else reply(200, answer))(self)

    do_POST = do_CONNECT = do_GET

    def log_message(self, *_):
        """Keep the test's output clean."""


@contextmanager
def serving(folder=None, tls=None):
    web = Web(folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.web, web.address = web, f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield web
        finally:
            web.closing.set()
            server.shutdown()


def reply(status, body=b"", length=True, **headers):
    body = body.encode() if isinstance(body, str) else body

    def send(handler):
        handler.send_response(status)
        if length:
            handler.send_header("Content-Length", len(body) if length is True else length)
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(body)

    return send


def redirect(location):
    return reply(302, Location=location)


def gzipped(body, status=200):
    return reply(status, gzip.compress(body), Content_Encoding="gzip")


def with_etag(body, etag):
    def send(handler):
        is_current = handler.headers["If-None-Match"] == etag
        (reply(304) if is_current else reply(200, body, ETag=etag))(handler)

    return send


def hang(handler):
    handler.server.web.closing.wait()


def reset(handler):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.rfile.close()
    handler.connection.close()


def endless(handler):
    reply(200, length=False)(handler)
    while not handler.server.web.closing.is_set():
        handler.wfile.write(b"x" * 65536)


def wait_for(condition, what, seconds=600):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result
