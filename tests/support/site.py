"""A host of the test's own on 127.0.0.1, which can misbehave."""

import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def site():
    """`files` is by path. `faults` lists, for a path, what its next requests get in place of it."""
    state = SimpleNamespace(files={}, faults={}, asked=[], sent=[], headers=[], extra_headers={})

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path[1:]
            state.asked.append(path)
            state.headers.append(self.headers)
            fault, body = (state.faults.get(path) or [{}]).pop(0), state.files.get(path, "")
            body = fault.get("body", body)
            body = body.encode() if isinstance(body, str) else body
            tag = f'"{zlib.crc32(body)}"'
            status = fault.get("status", 304 if self.headers["If-None-Match"] == tag else 200 if body else 404)
            body = b"" if status == 304 else body
            self.send_response(status)
            for name, value in (
                {"Content-Length": len(body), "ETag": tag} | state.extra_headers | fault.get("headers", {})
            ).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body[: fault.get("cut")])
            if status == 200:
                state.sent.append(path)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://127.0.0.1:{running.server_port}"
        try:
            yield state
        finally:
            running.shutdown()
