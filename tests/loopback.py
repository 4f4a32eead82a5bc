"""A real HTTP server on loopback, for standing in for a chat model or an outside service."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@contextmanager
def serve(respond):
    """Answer each Request with `respond(request)`. Yields the server's address."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            response = respond(Request(self.command, self.path, self.headers, body))
            is_raw = isinstance(response.body, bytes)
            data = response.body if is_raw else json.dumps(response.body).encode()
            headers = {"Content-Type": "text/plain" if is_raw else "application/json", "Content-Length": len(data)}
            with suppress(ConnectionError):  # the client may have given up
                self.send_response(response.status)
                for name, value in (headers | response.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

        do_GET = do_POST = answer  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
