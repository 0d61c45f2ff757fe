"""Marked text in prompts, reasoning, arguments, output and the environment is not kept or sent."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from kontext_agent.demo.sessions import ClaudeCodeSession, CodexSession
from tests.support.cases import CASES
from tests.support.processes import eventually

MARK = "CANARY"
FOLDER = "a-clients-name"


class Tap(BaseHTTPRequestHandler):
    """Stands before the collector, keeps every byte, and fails the first batch with requests."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        server, batch = self.server, gzip.decompress(body)
        server.seen += [self.path.encode(), bytes(self.headers), batch]
        reply = httpx.Response(503)
        if server.failed or not json.loads(batch)["requests"]:
            url, headers = server.collector.url + self.path, dict(self.headers)
            reply = httpx.post(url, content=body, headers=headers, trust_env=False, timeout=60)
        server.failed |= reply.status_code == 503
        self.send_response(reply.status_code)
        self.end_headers()
        self.wfile.write(reply.content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def tap(collector):
    with ThreadingHTTPServer(("127.0.0.1", 0), Tap) as server:
        server.collector, server.seen, server.failed = collector, [], False
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def marked(kind):
    session = kind(cwd=f"/home/{FOLDER}/{FOLDER}")
    session.prompt(f"{MARK} prompt")
    for _ in range(2):
        [call] = session.respond("Bash", text=f"{MARK} reply and arguments")
        session.result(call, tokens=5, text=f"{MARK} output")
    session.respond(text=MARK)
    return session


def spoilt(value):
    """The record once for each of its values, with marked text of the wrong shape in its place."""
    yield {MARK: [MARK]}
    places = enumerate(value) if isinstance(value, list) else getattr(value, "items", tuple)()
    for place, inner in places:
        for variant in spoilt(inner):
            copy = value.copy()
            copy[place] = variant
            yield copy


def damaged(session):
    lines = [json.dumps(variant) for line in session.lines for variant in spoilt(line)]
    lines += [line[: len(line) // 2] for line in lines[::7]]
    lines += [f"{MARK} is not JSON", f'{{"{MARK}":' * 5_000]
    return "\n".join(lines).encode() + b"\n\xff" + MARK.encode() + b"\n"


def files_with(text, folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files
    return [path.name for path in files if text.encode() in path.read_bytes()]


def fire_hooks(machine, session, path):
    texts = dict.fromkeys(["prompt", "last_assistant_message", "cwd", "reason", MARK], MARK)
    machine.hook(session.agent, path, **texts)
    machine.hook(session.agent, f"{MARK} in place of a path", **texts)


def test_nothing_marked_is_spooled(machine):
    machine.folders.create()
    machine.folders.service_marker.touch()  # so that no daemon takes the notes
    session = marked(ClaudeCodeSession)
    fire_hooks(machine, session, session.write(machine.home))
    assert files_with(session.id, machine.folders.spool)
    assert files_with(MARK, machine.folders.state) == []


def test_nothing_marked_is_stored_logged_printed_or_sent(machine, collector, tap):
    machine.env |= {"ANTHROPIC_API_KEY": MARK, MARK: MARK}
    collector.enrol(machine, url=f"http://127.0.0.1:{tap.server_port}")
    for session in map(marked, (ClaudeCodeSession, CodexSession)):
        path = session.write(machine.home)
        path.with_stem("damaged").write_bytes(damaged(session))
        path.with_name("broken.jsonl.zst").write_text(MARK)
        for each in path.parent.iterdir():
            fire_hooks(machine, session, each)
    eventually(lambda: tap.failed and collector.total()["requests"] >= 6)

    for case in CASES:
        case.stage(machine.home)
    commands = ("import", "why", "requests --json", "status", "doctor", "flush --dry-run", "flush")
    printed = [machine.attempt(*command.split()) for command in commands]
    status = machine.json("status")
    assert status["skipped_lines"].keys() >= {"malformed", "too_deep"}
    assert len(status["transcripts"]["unreadable"]) == 2
    assert collector.total() == machine.total()
    machine.run("stop")

    wire = b"".join(tap.seen).decode()
    assert "Bash" in wire
    assert "delivery failed" in machine.folders.log.read_text()
    assert MARK not in wire + "".join(done.stdout + done.stderr for done in printed)
    assert files_with(MARK, machine.folders.state) == files_with(MARK, collector.home) == []
    assert FOLDER not in wire
    assert str(machine.home) not in wire


def test_an_excluded_session_leaves_no_name_behind(machine):
    machine.configure(exclude=["/srv/secret"])
    session = ClaudeCodeSession(cwd="/srv/secret")
    session.offer({f"mcp__{MARK}__search": 10})
    session.prompt()
    session.use(f"mcp__{MARK}__search", tokens=5)
    session.write(machine.home)
    machine.run("import")
    machine.run("why")
    assert files_with(MARK, machine.folders.state) == []


def test_the_projects_name_is_sent_only_when_asked_for(machine, collector):
    marked(ClaudeCodeSession).write(machine.home)
    machine.run("import")
    assert FOLDER not in machine.run("flush", "--dry-run")
    collector.enrol(machine)
    machine.run("flush")
    collector.enrol(machine, "--send-project")
    [batch] = map(json.loads, machine.run("flush", "--dry-run").splitlines())
    assert {request["project"] for request in batch["requests"]} == {FOLDER}
