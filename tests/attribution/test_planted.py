"""Sessions whose answers were worked out on paper, in pico-dollars."""

import pytest

from kontext_agent import tokens
from kontext_agent.demo.sessions import ClaudeCodeSession, CodexSession
from tests.attribution.paper import OUTPUT, READ, WRITE, carried, findings, sources, started, work
from tests.support.cases import case_named


def test_one_early_read_outranks_ninety_small_shell_calls(why):
    session = started()
    session.use("Read", 50_000)  # enters with request 2, and 98 more carry it
    work(session, 90)  # the first enters with request 3
    for _ in range(8):
        session.use("Edit", 10)
    session.respond()

    explanation = why(session)
    found = sources(explanation)
    assert found["Read"] == carried(50_000, 98) == 1_230_000_000_000
    assert found["Bash"] == sum(carried(200, 100 - n) for n in range(3, 93)) == 279_000_000_000
    assert found["output"] == 100 * 100 * OUTPUT + sum(carried(100, n) for n in range(99))
    assert found["instructions"] + found["user"] == carried(10_020, 99)
    assert (explanation.sources[0].name, "remainder" in found) == ("Read", False)
    assert findings(explanation) == [("oversized_results", "Read", carried(40_000, 98))]
    assert explanation.findings[0].tokens == 40_000


def test_a_charge_stops_at_compaction(why):
    session = started()
    session.use("Read", 50_000)
    work(session, 10).respond()
    session.compact(summary=2_000)
    session.prompt()
    work(session, 30).respond()
    assert sources(why(session))["Read"] == carried(50_000, 10)


def test_a_skill_ends_at_compaction_and_the_preamble_does_not(why):
    session = started()
    work(session, 1).respond()
    session.prompt(" word" * 8_000, tokens=8_000)
    session.lines[-1]["isMeta"] = True
    work(session, 3).respond()
    session.compact(summary=2_000)
    work(session, 30).respond()
    [skill] = [s for s in why(session).sources if s.name == "Skills and reminders"]
    assert skill.cost == carried(8_000, 3)


def test_a_response_in_several_passes_is_not_taken_for_growth(why):
    session = started()
    session.use("Read", 9_000)
    work(session, 1)
    [call] = session.respond("Bash")
    for line in session.lines[-2:]:
        usage = line["message"]["usage"]
        usage["cache_read_input_tokens"] *= 2
        usage["iterations"] = [{"type": t} for t in ("message", "advisor_message", "message")]
    session.result(call, 200)
    work(session, 10).respond()
    explanation = why(session)
    assert explanation.findings == []
    assert sources(explanation)["Read"] == carried(9_000, 11)  # less that response, unattributed


def test_a_clean_session_has_no_findings(why):
    sessions = [work(started(kind), 40, size=900) for kind in (ClaudeCodeSession, CodexSession)]
    explanation = why(*sessions)
    assert explanation.total > 0
    assert explanation.findings == []


@pytest.mark.parametrize("cause", ["idle", "model_switch", "tools_changed", "unknown"])
def test_a_cache_rebuild_is_found_with_its_cause(why, cause):
    session = ClaudeCodeSession()
    session.offer({"Bash": 100})
    session.prompt()
    work(session, 10)
    session.lose_cache(minutes=70 if cause == "idle" else 0)
    if cause == "model_switch":
        session.model = "claude-opus-5-5"  # at the same rates
    if cause == "tools_changed":
        session.offer({"Bash": 100, "Read": 50})
    work(session, 5).respond()
    resent = 10_020 + 9 * (100 + 200)  # the whole prompt of the tenth request
    assert findings(why(session)) == [("cache_rebuild", cause, resent * (WRITE - READ))]


def test_no_dollar_is_in_two_findings(why):
    session = started()
    session.use("Read", 50_000)
    work(session, 1).lose_cache(minutes=70)
    session.respond()
    assert findings(why(session)) == [
        ("cache_rebuild", "idle", 60_120 * (WRITE - READ)),
        ("oversized_results", "Read", carried(40_000, 1)),  # as if the cache had held
    ]


def test_a_subagent_has_a_context_of_its_own(why):
    parent = started()
    parent.use("Read", 5_000)
    helper = started(seed="helper", parent=parent)
    helper.use("Grep", 3_000)
    work(helper, 20).respond()
    work(parent, 2).respond()
    found = sources(why(parent, helper))
    assert (found["Read"], found["Grep"]) == (carried(5_000, 2), carried(3_000, 20))


def test_the_provider_gives_the_total_and_the_counter_only_the_weights(why):
    session = started()
    read, grep = session.respond("Read", "Grep")
    session.result(read, tokens=4_000, text=" word" * 300)
    session.result(grep, tokens=4_000, text=" word" * 100)
    session.respond()
    found = sources(why(session))
    assert (found["Read"], found["Grep"]) == (carried(6_000, 0), carried(2_000, 0))


def test_an_image_is_charged_what_the_prompt_grew_by(why):
    session = started()
    image = [{"type": "image", "source": {"data": "A" * 500_000}}]
    session.result(session.respond("Screenshot")[0], tokens=1_234, text=image)
    session.respond()
    assert sources(why(session))["Screenshot"] == carried(1_234, 0)


def test_a_request_with_unknown_counts_does_not_break_the_chain(why):
    session = started()
    session.use("Read", 5_000)
    session.use("Grep", 1_000)
    call = session.respond("Edit")[0]
    for line in session.lines[-2:]:
        line["message"]["usage"] = {}
    session.result(call, tokens=0)
    session.respond()
    found = sources(why(session))
    assert found["Read"] == carried(5_000, 1)  # the unpriced request has no cost to share
    assert found["Grep"] > 0


@pytest.mark.parametrize(
    ("called", "deferred", "found"), [(False, False, 1), (True, False, 0), (False, True, 0)]
)
def test_an_mcp_server_that_is_loaded_and_never_called(why, called, deferred, found):
    session = ClaudeCodeSession()
    session.offer({"mcp__tracker__search": 3_000}, deferred)
    session.prompt()
    session.use("mcp__tracker__search" if called else "Bash", 200)
    work(session, 8).respond()
    explanation = why(session)
    assert [f[:2] for f in findings(explanation)] == [("unused_mcp_server", "tracker")] * found
    for finding in explanation.findings:
        assert carried(3_000, 9) <= finding.cost <= carried(3_030, 9)  # the name weighs a little
    assert [name for name, _ in explanation.servers()] == ["tracker"] * (not deferred)


def test_a_long_context_surcharge(why):
    session = started(CodexSession, preamble=299_980)
    session.respond("exec_command", output=1_000)
    # gpt-6.2-sol doubles its $2.50 for writes, and adds half to its $10 for output.
    surcharge = 300_000 * 2_500_000 + 1_000 * 5_000_000
    assert findings(why(session)) == [("long_context_surcharge", "gpt-6.2-sol", surcharge)]


def test_the_tools_inside_a_codex_script_are_named(why, machine):
    case_named("codex-0.177.3-code_mode").stage(machine.home)
    assert "exec_command" in sources(why())


def test_a_script_whose_tools_are_not_shown_is_called_exec(why):
    session = started(CodexSession)
    session.use("exec", 500)
    session.respond()
    assert sources(why(session))["exec"] == 500 * 2_500_000


def test_a_command_that_ends_late_does_not_take_another_tools_result(why):
    session = started(CodexSession)
    [call] = session.respond("wait_agent")
    late = {"type": "CommandExecution", "id": "exec-1", "aggregated_output": "done"}
    session.lines.append({"type": "event_msg", "payload": {"type": "item_completed", "item": late}})
    session.result(call, 500)
    session.respond()
    assert sources(why(session))["wait_agent"] == 500 * 2_500_000


def test_a_model_that_counts_the_same_text_as_more_tokens(why):
    session = started(preamble=100_000)
    session.use("ExitPlanMode", 5)
    session.lose_cache()
    session.model, session.fresh = "claude-opus-5-5", session.fresh + 40_000
    session.respond()
    explanation = why(session)
    assert sources(explanation)["ExitPlanMode"] == carried(2 * 5, 0)
    assert [f[:2] for f in findings(explanation)] == [("cache_rebuild", "model_switch")]


def test_a_rewind_of_many_turns_keeps_what_came_before(why):
    session = started()
    session.use("Read", 50_000)
    session.respond()
    tip, sizes = session.lines[-1]["uuid"], (session.cached, session.fresh)
    for _ in range(40):
        session.prompt()
        work(session, 1).respond()
    session.cached, session.fresh = sizes
    session.prompt()
    session.lines[-1]["parentUuid"] = tip
    work(session, 9).respond()
    assert sources(why(session))["Read"] == carried(50_000, 80 + 10)


@pytest.mark.parametrize(("kept", "kind"), [(1, "instructions"), (0, "remainder")])
def test_a_lost_first_response_is_no_unseen_history_but_a_lost_start_is(why, kept, kind):
    session = started()
    session.use("Bash", 100)
    result = len(session.lines) - 1
    work(session, 3).respond()
    del session.lines[kept:result]
    assert {"instructions", "remainder"} & {s.kind for s in why(session).sources} == {kind}


def test_weighing_in_instalments_gives_the_same_answer(why):
    session = started()
    session.use("Read", 50_000)
    work(session, 3).respond()
    lines = session.lines
    for end in range(1, len(lines) + 1):
        session.lines = lines[:end]
        explanation = why(session)
    assert sources(explanation)["Read"] == carried(50_000, 3)


class Bytes:
    name = "bytes"
    count = staticmethod(len)


def test_another_counter_drops_in_and_two_are_never_mixed(why, monkeypatch):
    small, large = (work(started(seed=calls), calls) for calls in (2, 9))
    usual = why(small)
    monkeypatch.setattr(tokens, "default", Bytes)
    mixed = why(large)
    assert (usual.counter, mixed.counter, mixed.other_counters) == (
        "o200k_base",
        "bytes",
        ["o200k_base"],
    )
    assert sources(mixed)["remainder"] == usual.total
