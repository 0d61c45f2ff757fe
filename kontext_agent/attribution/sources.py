"""From sums of charges to the sources of an explanation."""

from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Callable

from kontext_agent.attribution.explanation import ChargeSum, Explanation, Share, ranked
from kontext_agent.attribution.findings import findings
from kontext_agent.attribution.mcp import server_of
from kontext_agent.breakdown import ADDED_LATER, ATTACHED, FALLBACK_COUNTER, SKILL, SUMMARY

USUAL_COUNTER = "o200k_base"

_SOURCE_NAMES = {
    "instructions": "Instructions and tool definitions",
    "output": "The model's own output",
    "user": "The user's turns",
}
_SOURCE_KINDS = {*_SOURCE_NAMES, "tool", "definitions", "remainder"}


def explain(
    total: int, sums: list[ChargeSum], by_session: Callable[[list[str]], list[ChargeSum]]
) -> Explanation:
    """`by_session` gives the charges of some kinds again, apart for each session."""
    analysed: Tally[str] = Tally()
    for charge in sums:
        is_source = charge.kind in _SOURCE_KINDS and not charge.detail
        analysed[charge.counter] += charge.cost if is_source else 0
    counters = sorted(analysed, key=lambda name: (-analysed[name], name == FALLBACK_COUNTER, name))
    counter = counters[0] if counters else USUAL_COUNTER
    own = [charge for charge in sums if charge.counter == counter]

    sources = _sources(own)
    if remainder := total - sum(source.cost for source in sources):
        summaries = sum(c.cost for c in own if (c.kind, c.name) == ("remainder", SUMMARY))
        costs = {"summaries after compaction": summaries, "not analysed": total - analysed[counter]}
        sources.append(Share("Not attributed", "remainder", remainder, None, "", ranked(costs)))
    found = findings(
        total, own, lambda kinds: [c for c in by_session(kinds) if c.counter == counter]
    )
    agents = sorted({charge.agent for charge in own})
    return Explanation(counter, total, sources, found, counters[1:], analysed[counter], agents)


def _sources(charges: list[ChargeSum]) -> list[Share]:
    costs: defaultdict[tuple[str, str], Tally[str]] = defaultdict(Tally)
    tokens: Tally[tuple[str, str]] = Tally()
    for c in charges:
        if c.kind in _SOURCE_KINDS and c.kind != "remainder" and c.detail not in (SKILL, ATTACHED):
            costs[c.kind, c.name][c.detail.removeprefix(SKILL)] += c.cost
            tokens[c.kind, c.name] += 0 if c.detail else c.tokens
    shares = []
    for (kind, name), details in costs.items():
        if (cost := details.pop("", 0)) > 0:
            title, server = source_name(kind, name)
            shares.append(Share(title, kind, cost, tokens[kind, name], server, ranked(details)))
    return sorted(shares, key=lambda share: (-share.cost, share.name))


def source_name(kind: str, name: str) -> tuple[str, str]:
    """A source's name, and its MCP server."""
    if kind == "tool":
        return name, server_of(name)
    if kind == "definitions":
        return f"Definitions from MCP server {name}", name
    if (kind, name) == ("instructions", ADDED_LATER):
        return "Skills and reminders", ""
    return _SOURCE_NAMES[kind], ""
