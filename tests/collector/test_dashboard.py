import json
import re
import shutil
import socket
import stat
import subprocess
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from kontext_agent.collector import dashboard
from kontext_agent.collector.dashboard import Dashboard
from kontext_agent.demo.sessions import ClaudeCodeSession
from kontext_agent.ledger.schema import open_ledger
from tests.collector.helpers import client, figure, section, serving, words
from tests.support.processes import eventually
from tests.support.requests import NOON, record, request


@pytest.fixture
def ledger(tmp_path):
    return tmp_path / "ledger.sqlite3"


@pytest.fixture
def counting():
    """Stands for tokenizing that is a quarter done until the event is set."""
    return threading.Event()


@pytest.fixture
def http(ledger, counting):
    def count(progress, selection):
        progress(1, 4)
        counting.wait()

    page = Dashboard(ledger, count)
    with serving(page) as url, client(page.url(urlsplit(url).port)) as http:
        yield http
        counting.set()


def start(machine, *options):
    process = machine.spawn("dashboard", *options, stdout=subprocess.PIPE, text=True)
    return process, process.stdout.readline().split()[-1]


def test_only_the_secret_address_is_answered(http):
    url = http.base_url
    reply = http.get("")
    assert (reply.status_code, reply.headers["referrer-policy"]) == (200, "same-origin")
    assert "set-cookie" not in reply.headers
    for path in ("/", "/style.css", "/requests.csv", "/healthz", "/é/", f"{url.path[:-2]}/"):
        refusal = http.get(url.copy_with(path=path))
        assert refusal.status_code == 403
        assert url.path.strip("/") not in refusal.text


def test_another_site_is_refused_even_with_the_secret(http):
    for headers in ({"host": "other.test"}, {"origin": "http://127.0.0.1:1"}, {"origin": "null"}):
        assert http.get("", headers=headers).status_code == 403
    assert http.get("", headers={"host": "localhost:9000"}).status_code == 200


def test_it_has_no_api_and_no_fleet(http):
    assert {http.get(path).status_code for path in ("v1/report", "fleet", "sign-in")} == {404}


def test_it_makes_no_ledger_and_shows_one_that_appears(http, ledger):
    assert "No requests to show" in http.get("").text
    assert not ledger.exists()
    with open_ledger(ledger) as db:
        record(db, request("tool"), request("talk", kind="chat"))
    page = http.get("?since=").text
    assert figure(page, "request-count") == "1"
    assert "Left out: 1 chat or compaction request ($0.0017)" in words(page)
    assert figure(http.get("?since=&scope=all").text, "request-count") == "2"


def test_a_long_count_shows_its_progress(http, ledger, counting, monkeypatch):
    with open_ledger(ledger) as db:
        record(db, request())
    monkeypatch.setattr(dashboard, "WAIT_SECONDS", 0.01)
    eventually(lambda: '<progress value="0.250"' in http.get("why?since=").text)
    assert 'http-equiv="refresh"' in http.get("why?since=").text
    monkeypatch.setattr(dashboard, "WAIT_SECONDS", 60)
    counting.set()
    page = http.get("why?since=").text
    assert "<progress" not in page
    assert 'http-equiv="refresh"' not in page


def test_the_why_view_counts_what_is_outstanding(machine):
    session = ClaudeCodeSession("reading", start=NOON)
    session.prompt()
    session.use("Read", 30_000)
    session.respond()
    machine.run("import", session.write(machine.home))
    with open_ledger(machine.folders.ledger) as db:
        assert db.value("SELECT COUNT(*) FROM charges") == 0
    _, url = start(machine, "--no-browser")
    with client(url) as http:
        eventually(lambda: "<progress" not in http.get("why?since=").text)
        page = http.get("why?since=").text
    assert "Read results" in section(page, "sources")
    assert "Read returned oversized results" in section(page, "findings")


def test_the_why_view_counts_only_the_sessions_that_it_shows(machine):
    shown, other = (ClaudeCodeSession(seed, start=NOON) for seed in ("shown", "other"))
    for session in (shown, other):
        session.prompt()
        session.use("Read", 300)
        machine.run("import", session.write(machine.home))
    _, url = start(machine, "--no-browser")
    with client(url) as http:
        eventually(lambda: "<progress" not in http.get(f"why?since=&session={shown.id}").text)
    with open_ledger(machine.folders.ledger) as db:
        assert db.query("SELECT DISTINCT session FROM charges") == [(shown.id,)]


def test_what_status_calls_a_problem_and_what_is_unread_show_on_the_page(machine):
    session = ClaudeCodeSession("unread", start=NOON)
    session.prompt()
    session.use("Read", 100)
    session.write(machine.home)
    _, url = start(machine, "--no-browser")
    with client(url) as http:
        assert "partial. Never read: 1 Claude Code transcript" in words(http.get("").text)
        for unaffected in ("?agent=codex", "?since=2099-01-01"):
            assert not re.search("partial|Problem", words(http.get(unaffected).text))

        machine.folders.prices.parent.mkdir(parents=True, exist_ok=True)
        machine.folders.prices.write_text("[[<b>")
        [problem] = json.loads(machine.run("status", "--json"))["problems"]
        for view in ("", "requests"):
            assert f"Problem: {problem}" in words(http.get(view).text)

        machine.folders.ledger.parent.mkdir(parents=True, exist_ok=True)
        machine.folders.ledger.write_text("damaged" * 1_000)
        reply = http.get("")
        assert (reply.status_code, str(machine.folders.ledger) in reply.text) == (503, True)


def test_the_secret_is_new_each_run_and_on_no_command_line(machine, tmp_path):
    browser, arguments = tmp_path / "browser", tmp_path / "arguments"
    browser.write_text(
        f'#!/bin/sh\necho "$@" > {arguments}.new && mv {arguments}.new {arguments}\n'
    )
    browser.chmod(0o700)
    machine.env["BROWSER"] = str(browser)
    process, url = start(machine)
    eventually(arguments.exists)
    signpost = Path(arguments.read_text().strip().removeprefix("file://"))
    assert urlsplit(url).path.strip("/") not in str(signpost)
    assert url in signpost.read_text()
    assert stat.S_IMODE(signpost.parent.stat().st_mode) == 0o700
    process.terminate()
    assert (process.wait(), signpost.exists()) == (0, False)
    assert urlsplit(start(machine, "--no-browser")[1]).path != urlsplit(url).path


@pytest.mark.skipif(not shutil.which("ss"), reason="no ss on the PATH")
def test_it_listens_on_loopback_alone(machine):
    process, url = start(machine, "--no-browser")
    sockets = subprocess.check_output(["ss", "-Hltnp"], text=True).splitlines()
    own = [line.split()[3] for line in sockets if f"pid={process.pid}," in line]
    assert own == [f"127.0.0.1:{urlsplit(url).port}"]


def test_a_port_in_use_is_named(machine):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot listen on 127.0.0.1 port {port}" in machine.fail(
            "dashboard", "--port", port
        )
