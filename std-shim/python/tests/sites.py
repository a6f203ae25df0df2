"""Sites on loopback, and the table of fetches that every language is held to."""

import gzip
import itertools
import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TABLE = Path(__file__).parents[2] / "tests/fetch/scenarios.json"
SCENARIOS = json.loads(TABLE.read_text())["scenarios"]
PATHS = ["/open", "/private"]
RULES = "User-agent: *\nDisallow: /private\n"


def ok(body="", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return {"status": 200, "body": body, "headers": headers}


ENDLESS = {
    "endless": ok(RULES) | {"repeat": b"# more\n" * 1000},
    "bomb": ok(Content_Encoding="gzip")
    | {"body_hex": gzip.compress(RULES.encode()).hex(), "repeat": gzip.compress(b"\n" * 2**24)},
    "dripping": ok(RULES) | {"repeat": b"\n", "pause": 0.1},
    "silent": ok() | {"seconds": 8},
}


class Site(ThreadingHTTPServer):
    """Answers a path from `pages`, where a list is used up in order, or else from `script`."""

    def __init__(self, pages=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.script, self.requests = pages or {}, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.005]).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def reply(self, path):
        reply = self.pages.get(path, self.script)
        if isinstance(reply, list):
            return reply.pop(0) if reply else {"status": 404}
        return reply

    def begin(self, step):
        self.script, self.requests = list(step["replies"]), []

    def verify(self, step, answers):
        """Asserts that the answers about `PATHS`, and the requests for them, are the step's."""
        allowed = [path for path, answer in zip(PATHS, answers, strict=True) if answer]
        assert allowed == step["allowed"]
        for answer in answers:
            assert (answer.outcome, answer.expires_in) == (step["outcome"], step["expires_in"])
        fetches = [request for request in self.requests if request.path not in PATHS]
        assert len(fetches) == len(step["replies"])
        for name, value in step.get("sends", {}).items():
            assert fetches[0].headers[name] == value


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.time = time.monotonic()
        self.server.requests.append(self)
        if not (reply := self.server.reply(self.path)):
            return
        time.sleep(reply.get("seconds", 0))
        body = reply.get("body", "").encode() + bytes.fromhex(reply.get("body_hex", ""))
        self.send_response_only(reply["status"])
        headers = {"Content-Length": len(body), "Connection": "close", **reply.get("headers", {})}
        if "repeat" in reply:
            del headers["Content-Length"]
        for name, values in headers.items():
            for value in values if isinstance(values, list) else [values]:
                self.send_header(name, value)
        with suppress(OSError):
            self.end_headers()
            self.wfile.write(body)
            for part in itertools.repeat(reply["repeat"]) if "repeat" in reply else ():
                self.wfile.write(part)
                time.sleep(reply.get("pause", 0))
