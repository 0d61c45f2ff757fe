"""One sender's odd but well-formed records change nothing for anybody else."""

import random
from decimal import Decimal
from typing import get_args

from kontext_agent.agents.registry import AGENTS
from kontext_agent.batch.name import Name
from kontext_agent.batch.record import Record
from kontext_agent.breakdown import PartKind, RebuildCause
from kontext_agent.collector.page.views import VIEWS
from kontext_agent.usage import MAX_COUNT, MAX_NAME_BYTES, MAX_TIMESTAMP
from tests.support.requests import NOON, request

MARKUP = '"><script>{0}%s'
NAMES = (
    *("", " ", MARKUP, "#hash", "skill:", "skill:#", "mcp__", "mcp____", "mcp__a__b", "Bash"),
    *("reasoning", "skill listing", "memory files", "later", "summary", "unknown", "=1+1", "é/?&"),
)
COUNTS = (0, 0, 1, 7, 20_000, 300_000, MAX_COUNT // 8)
ROUTES = ("/v1/report", "/v1/why", "/v1/what-if", "/v1/fleet", "/metrics")


def odd_record(rng, number):
    def name():
        return rng.choice(NAMES)

    def count():
        return rng.choice(COUNTS)

    def sizes():
        return {name(): count() for _ in range(rng.randrange(3))}

    def part():
        cached, resent, new = count(), count(), count()
        details = [[name(), cached // 2, (resent + new) // 2] for _ in range(rng.randrange(3))]
        return [rng.choice(get_args(PartKind)), name(), cached, resent, new, details]

    parts = [part() for _ in range(rng.randrange(4))]
    written = sum(resent + new for _, _, _, resent, new, _ in parts)
    tokens = {"input": 0, "cache_read": sum(p[2] for p in parts), "cache_write": written}
    tokens["output"] = count()
    if number % 7 == 0:
        tokens[rng.choice(list(tokens))] = None
    time = rng.choice((0, MAX_TIMESTAMP, NOON, NOON, NOON + 1, NOON + 600_000))
    follows = rng.choice(("", f"odd-{number}", f"odd-{number - 1}", f"odd-{number + 1}"))
    return {
        "id": rng.choice((f"odd-{number}", f"odd-{number}", f"{request().id}@{time}")),
        "agent": rng.choice((*AGENTS, name())),
        "kind": rng.choice(("tool", "tool", "chat", "compaction")),
        "model": rng.choice((*["claude-opus-5-6"] * 3, "gpt-5", "claude-sonnet-4", name())),
        "timestamp": time,
        "tokens": tokens,
        "cache_write_1h": rng.choice((0, 0, written, count(), None)),
        "session_id": rng.choice(("", "session", MARKUP)),
        "effort": rng.choice(("high", name())),
        **{field: name() for field in ("project", "branch", "subagent_type", "tier")},
        "subagent_id": rng.choice(("", name())),
        "calls": [[name(), name()]],
        "reads": [[name(), name()]],
        "attribution": {
            "counter": "o200k_base",
            "parts": parts,
            "step": [follows, count(), count(), count(), [count()], rng.random() < 0.2],
            "rebuild": rng.choice((None, *get_args(RebuildCause))),
            **{field: sizes() for field in ("wrote", "rewrote", "skills")},
        },
    }


def figures_of(site, person):
    return [site.get(route, person=person).json() for route in ROUTES[:3]]


def test_every_view_still_answers_and_adds_up(each_site):
    site, rng = each_site, random.Random(1)
    site.send(request(), person="dev")
    before = figures_of(site, "dev")
    receipt = site.send(*(odd_record(rng, n) for n in range(300)), person="odd")
    assert receipt["accepted"] == 300
    assert figures_of(site, "dev") == before

    for route in ROUTES:
        site.get(route, scope="all").raise_for_status()
    pages = [site.page(f"/{view}", scope="all") for view in VIEWS if "." not in view]
    pages += [site.page("/sessions", session=session) for session in ("session", MARKUP)]
    assert "<script>{0}" not in "".join(pages)
    assert site.page("/requests.csv") and site.page("/daily.csv")

    for agent in AGENTS:
        why = site.get("/v1/why", agent=agent).json()
        costs = [Decimal(source["cost_usd"]) for source in why["sources"]]
        assert min(costs) > 0
        assert sum(costs) == Decimal(why["total_usd"])


def test_a_detail_without_a_name_is_no_second_source(site):
    parts = [["tool", "Bash", 1_000, 0, 110, [["", 1_000, 110]]]]
    record = {
        "id": "odd",
        "agent": "codex",
        "kind": "tool",
        "model": "gpt-5",
        "timestamp": NOON,
        "tokens": {"input": 110, "cache_read": 1_000, "cache_write": 0, "output": 0},
        "cache_write_1h": 0,
        "attribution": {"counter": "o200k_base", "parts": parts, "step": ["", 0, 0, 0]},
    }
    site.send(record)
    why = site.get("/v1/why").json()
    assert [(s["name"], s["cost_usd"]) for s in why["sources"]] == [("Bash", why["total_usd"])]


def test_the_longest_names_do_not_fail_the_batch(each_site):
    """PostgreSQL refuses an index entry of over 2,704 bytes."""

    def name():
        return "".join(rng.choices([chr(code) for code in range(36, 127)], k=MAX_NAME_BYTES))

    rng = random.Random(2)
    names = [field for field, kind in Record.__annotations__.items() if kind is Name]
    record = {field: name() for field in names} | {
        "id": name(),
        "kind": "compaction",
        "payer": "subscription",
        "timestamp": NOON,
        "tokens": {},
        "attribution": {"counter": name(), "parts": [], "step": ["", 0, 0, 0]},
    }
    record["attribution"]["skills"] = {name(): 1}
    assert each_site.send(record, person=name())["accepted"] == 1
