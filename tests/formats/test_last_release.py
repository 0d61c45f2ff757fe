"""The last release itself, beside this one and before it. Nothing may be lost either way."""

import json
import shutil

import pytest

from kontext_agent.demo.sessions import ClaudeCodeSession, CodexSession
from tests.faults.relay import Relay, divert_to
from tests.faults.rig import counts_in, requests_in, session, truth
from tests.formats.test_formats import as_far_as
from tests.support.processes import BIN

pytestmark = pytest.mark.system


def work(home, cwd="/srv/shop"):
    made = [session(cwd, kind=kind, cwd=cwd) for kind in (ClaudeCodeSession, CodexSession)]
    for line in made[0].lines:
        line["gitBranch"] = "fix-cart"
    for each in made:
        each.write(home)
    return made


def switch(collector, programs):
    collector.kill()
    collector.programs = programs
    collector.start()


def test_an_old_laptop_reports_to_a_new_collector(old_machine, collector):
    made = work(old_machine.home)
    old_machine.run("import")
    why = old_machine.json("why")
    collector.enrol(old_machine, "--send-project")
    old_machine.run("flush")
    assert counts_in(collector.folders.collector_ledger) == truth(*made)
    report = old_machine.json("report", "--by=project")
    assert as_far_as(report, collector.get("/v1/report", by="project", tz="UTC").json()) == report
    assert collector.get("/v1/why").json()["total_usd"] == why["total_usd"]


def test_an_old_collector_loses_nothing_and_gets_the_rest_once_upgraded(
    machine, start_old_collector
):
    collector, made = start_old_collector(), work(machine.home)
    made[0].respond(), made[0].prompt(), made[0].respond(), made[0].write(machine.home)
    assert "refuses the token" in machine.fail("connect", collector.url, stdin="kta_mistyped")
    assert "ingest role" in machine.fail("connect", collector.url, stdin=collector.read_token)
    assert "Check its path" in machine.fail("connect", f"{collector.url}/x", stdin="kta_1")
    options = ["--person=dev", "--send-project", "--send-branch", "--send-details", "--send-all"]
    said = machine.run("connect", collector.url, *options, stdin=collector.ingest_token)
    assert "as dev, unless" in " ".join(said.split())
    machine.run("import")
    machine.run("flush")
    total = collector.total(scope="all")
    assert total["requests"] == len(truth(*made))
    assert as_far_as(total, machine.total("--scope=all")) == total

    switch(collector, BIN)
    machine.run("flush")
    arrived = requests_in(collector.folders.collector_ledger)
    assert {key: request.tokens.output for key, request in arrived.items()} == truth(*made)
    assert "fix-cart" in {request.branch for request in arrived.values()}
    assert collector.get("/v1/why").json()["sources"] == machine.json("why")["sources"]


def test_a_collector_that_goes_back_to_the_last_release_still_gets_everything(
    machine, start_old_collector, collector
):
    old, made = start_old_collector(), work(machine.home)
    with Relay(collector) as relay:
        collector.enrol(machine, url=relay.url)
        machine.run("import")
        machine.run("flush")
        relay.usual = divert_to(old)
        machine.run("flush")
    assert old.total()["requests"] == len(truth(*made))


def test_a_ledger_spool_and_collector_database_open_whole(
    old_machine, machine, start_old_collector, database_url
):
    collector, made = start_old_collector(database_url), work(machine.home)
    old_machine.run("import")
    old_machine.run("why")
    collector.enrol(old_machine, "--send-project")
    old_machine.run("flush")
    machine.folders.service_marker.touch()  # so that the hook only leaves its note
    late = session("late")
    old_machine.hook(late.agent, late.write(machine.home))
    by = "day,agent,model,project,session"
    report, fleet = old_machine.json("report", f"--by={by}"), collector.get("/v1/report", by=by)
    assert fleet.json()["total"]["requests"] == len(truth(*made))
    for each in made:
        each.path(machine.home).unlink()

    switch(collector, BIN)
    assert as_far_as(report, machine.json("report", f"--by={by}")) == report
    assert as_far_as(fleet.json(), collector.get("/v1/report", by=by).json()) == fleet.json()
    machine.run("flush")
    assert collector.total()["requests"] == len(truth(*made, late))


def test_why_says_that_an_upgraded_ledger_is_not_analysed_yet(old_machine, machine):
    made = work(machine.home)
    old_machine.run("import")
    assert machine.json("why")["notes"] == [f"Not analysed yet: {len(made)} transcripts."]
    machine.run("import")
    assert not machine.json("why")["notes"]


@pytest.mark.parametrize("transcripts", ["kept", "deleted"])
def test_what_the_last_release_recorded_can_be_excluded(old_machine, machine, transcripts):
    personal = work(machine.home, f"{machine.home}/personal/shop")
    helper = session("helper", cwd="/tmp/elsewhere", parent=personal[0])
    helper.write(machine.home)
    shop = work(machine.home)
    old_machine.run("import")
    if transcripts == "deleted":
        shutil.rmtree(machine.home / ".claude"), shutil.rmtree(machine.home / ".codex")
    machine.configure(exclude=["~/personal"])
    batch = json.loads(machine.run("flush", "--dry-run"))
    assert {request["id"] for request in batch["requests"]} == truth(*shop).keys()
