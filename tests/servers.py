"""A loopback server that plays OpenML, UCI and GitHub, and the ways in which it can misbehave."""

import hashlib
import io
import shutil
import sys
import tempfile
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import arff
import pandas as pd


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, key = self.path.partition("?api_key=")
        self.server.requests.append(path)
        self.server.keys.add(key)
        reply = self.server.replies.get(path, self.server.otherwise)
        if isinstance(reply, list):  # one reply after another, and the last from then on
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        (answer(200, reply) if isinstance(reply, bytes) else reply)(self)

    def do_HEAD(self):
        """OpenML's client asks whether a Parquet is there, before it gets it."""
        self.begin(200 if self.path in self.server.replies else 404, 0)

    def begin(self, status, length):
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()

    def log_message(self, *_):
        pass


def answer(status, body=b""):
    def reply(handler):
        handler.begin(status, len(body))
        handler.wfile.write(body)

    return reply


def openml_error(code, message):
    fields = f"<oml:code>{code}</oml:code><oml:message>{message}</oml:message>"
    body = f'<oml:error xmlns:oml="http://openml.org/openml">{fields}</oml:error>'
    return answer(412, body.encode())


def silence(handler):
    handler.server.closing.wait(60)


def trickle(body, seconds):
    def reply(handler):
        handler.begin(200, len(body))
        for part in range(20):
            time.sleep(seconds / 20)
            handler.wfile.write(body[len(body) * part // 20 : len(body) * (part + 1) // 20])

    return reply


def half(body, then=lambda _: None):
    def reply(handler):
        handler.begin(200, len(body))
        handler.wfile.write(body[: len(body) // 2])
        then(handler)

    return reply


class Server(ThreadingHTTPServer):
    """Tests change `replies`, which maps a path to bytes or to one of the functions above."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.requests, self.otherwise = {}, [], answer(404)
        self.keys = set()
        self.home = Path(tempfile.mkdtemp())
        self.openml_cache = self.home / "cache"
        self.closing = threading.Event()
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.environment = {
            "LUCIOLA_OFFLINE": "0",
            "LUCIOLA_OPENML_URL": f"{self.address}/api",
            "LUCIOLA_UCI_URL": f"{self.address}/uci",
            "LUCIOLA_GITHUB_URL": f"{self.address}/github",
            "OPENML_CACHE_DIR": str(self.openml_cache),
            "OPENML_SKIP_PARQUET": "false",
        }
        # These say where OpenML's client looks for its config file.
        on_linux = sys.platform == "linux"
        names = ["XDG_CONFIG_HOME"] if on_linux else ["HOME", "USERPROFILE"]
        self.environment |= dict.fromkeys(names, str(self.home))
        self.openml_config = self.home / ("openml" if on_linux else ".openml") / "config"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """Let a client hang up. A slow reply may find that out late, in another test's output."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()
        shutil.rmtree(self.home, ignore_errors=True)

    def offer_openml(self, number, text, *fields):
        fields += (
            ("id", number),
            ("name", "set"),
            ("version", 1),
            ("format", "ARFF"),
            ("url", f"{self.address}/{number}.arff"),
            ("parquet_url", f"{self.address}/parquet/{number}.pq"),
            ("md5_checksum", hashlib.md5(text).hexdigest()),
        )
        self.replies[f"/api/data/{number}"] = (
            '<oml:data_set_description xmlns:oml="http://openml.org/openml">'
            + "".join(f"<oml:{name}>{value}</oml:{name}>" for name, value in fields)
            + "</oml:data_set_description>"
        ).encode()
        document = arff.loads(text.decode())
        kinds = {n: "category" if isinstance(k, list) else float for n, k in document["attributes"]}
        table = pd.DataFrame(document["data"], columns=list(kinds)).astype(kinds)
        self.replies |= {f"/{number}.arff": text, f"/parquet/{number}.pq": table.to_parquet()}

    def offer_uci(self, entry, files):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
                if entry.github_copy:
                    self.replies[f"/github/{entry.github_copy}"] = content
                if entry.uci_folder:
                    self.replies[f"/uci/{entry.uci_folder}/{name}"] = content
        if entry.uci_zip:
            self.replies[f"/static/public/{entry.uci_zip}.zip"] = packed.getvalue()

    def forget(self, prefix):
        """Serve these paths no more, and empty the cache of OpenML's client too."""
        shutil.rmtree(self.openml_cache, ignore_errors=True)
        self.replies = {p: reply for p, reply in self.replies.items() if not p.startswith(prefix)}
