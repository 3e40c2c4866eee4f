import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import pytest

COMPANIES = """ticker,name,sector
NRV,Norvale Corp.,Heating
BWL,Brightwell Holdings Inc,Heating
NA,Nanaro Ltd,Mining
TGT,Target Corporation,Retail
"""


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write_file


@pytest.fixture
def companies(write):
    return write("companies.csv", COMPANIES)


@pytest.fixture
def add_events(cli, write_news, tmp_path):
    """Add ready-made (published, actor, action, object) events to a run, which needs no parser."""

    def add(*rows):
        records = [dict(zip(("published", "actor", "action", "object"), row, strict=True)) for row in rows]
        cli("extract", write_news(records), "--run", tmp_path / "run", "--workers", 1)
        return tmp_path / "run"

    return add


@pytest.fixture
def linked(cli):
    def link(run, *options):
        return [json.loads(line) for line in cli("link", "--run", run, "--jsonl", "-", *options).out.splitlines()]

    return link


@pytest.fixture
def server():
    """An HTTP server on loopback. It records each request, and answers with `server.answer(form)`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            form = parse_qs(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode())
            running.requests.append((dict(self.headers), form))
            status, headers, body = running.answer(form)
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    running = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    running.requests, running.answer = [], lambda form: (200, {}, b"{}")
    running.url = f"http://127.0.0.1:{running.server_port}/sparql"
    threading.Thread(target=running.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
    yield running
    running.shutdown()
    running.server_close()
