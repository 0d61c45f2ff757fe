"""What a set of levers would have done to each request's counts, and so to its cost.

A prompt is a preamble, the conversation so far, and what is new. A replay carries one number along
each thread: how many tokens of the recorded conversation its own prompt lacks. A request whose
counts and rates do not change keeps its recorded cost.
"""

from collections import Counter as Tally
from collections.abc import Iterable
from functools import cache, partial

from kontext_agent.attribution.replay.history import Recorded, Session
from kontext_agent.attribution.replay.levers import (
    CACHE_SECONDS,
    Levers,
    Outputs,
    listed_name,
    price_of,
)
from kontext_agent.attribution.replay.prompt import Prompt
from kontext_agent.breakdown import Step
from kontext_agent.pricing.cost import Price
from kontext_agent.pricing.table import PriceTable

# After a compaction that the replay adds: the summary, and what the agent then reads again.
SUMMARY_TOKENS = 5_000
REREAD_TOKENS = 10_000

_SHORT, _LONG = CACHE_SECONDS["5m"], CACHE_SECONDS["1h"]
# The causes of a rebuild that a longer cache life might have prevented.
_EXPIRED = (None, "idle", "unknown")


def has_cache_choice(price: Price | None) -> bool:
    return bool(price and price.rates.cache_write_1h and price.write_duration != "any")


class Replay:
    """The outcome over the selected requests."""

    def __init__(self, sessions: Iterable[Session], levers: Levers, prices: PriceTable) -> None:
        self.levers, self._prices = levers, prices
        self._is_replaced = cache(partial(_is_replaced, levers, prices))
        self.savings: Tally[str] = Tally()  # by session
        # Of the requests whose cost changed, the saving by agent, recorded model and whether
        # they are a subagent's.
        self.changed: Tally[tuple[str, str, bool]] = Tally()
        self.compactions = self.rebuilds_spared = self.rebuilds_added = self.results_cut = 0
        # An agent, and the tools whose results a request read when one of them was cut.
        self._read_with_cut: set[tuple[str, frozenset[str]]] = set()
        # Requests that the other model has no rate for, such as for their cache reads.
        self.without_rate = 0
        for session in sessions:
            if self._may_change(session):
                self._replay(session)

    @property
    def saving(self) -> int:
        return self.savings.total()

    def tools_cut(self, agent: str) -> list[str]:
        """Sizes have no names, so several tools are all named unless one is known to be cut."""
        groups = [tools for name, tools in self._read_with_cut if name == agent]
        known = {tool for tools in groups if len(tools) == 1 for tool in tools}
        return sorted(known.union(*filter(known.isdisjoint, groups)))

    def _may_change(self, session: Session) -> bool:
        levers, requests = self.levers, session.requests
        if levers.in_subagents and not any(r.subagent_id for r in requests):
            return False
        if levers.cache or levers.model or session.id in (levers.outputs or ()):
            return True
        if levers.cap:
            largest = (max(r.step.results) for r in requests if r.step and r.step.results)
            if max(largest, default=0) > levers.cap:
                return True
        return bool(levers.compact_at) and max(r.prompt for r in requests) > levers.compact_at

    def _replay(self, session: Session) -> None:
        levers, requests = self.levers, session.requests
        outputs = (levers.outputs or {}).get(session.id, {})
        shortens = levers.cap or levers.compact_at or outputs
        # For each request, the tokens that its prompt lacks, and whether its cache was recorded to
        # last an hour. The extra place at the end is that of a `previous` of -1.
        lacking, hourly = [0] * (len(requests) + 1), [False] * (len(requests) + 1)
        saving = 0
        for place, r in enumerate(requests):
            step, price, saved = r.step, r.price, 0
            before = requests[r.previous] if r.previous >= 0 else None
            hourly[place] = r.cache_write_1h > 0 if r.cache_write else hourly[r.previous]
            prompt = Prompt(r.prompt, r.cache_read, r.cache_write, r.cache_write_1h, hourly[place])
            is_subagent = r.subagent_id != ""
            if (
                levers.model
                and (is_subagent or not levers.in_subagents)
                and self._is_replaced(r.model)
            ):
                price = price_of(self._prices, levers.model, r.timestamp)
            if (
                step
                and levers.cache
                and is_subagent == levers.in_subagents
                and has_cache_choice(price)
            ):
                moved = self._moved_to_cache(r, step, before, hourly[r.previous]) if before else 0
                prompt.change_life(levers.cache == "1h", moved)
            if step and shortens:
                if before and lacking[r.previous] and not step.restarted:
                    prompt.drop_old(lacking[r.previous], step, before.prompt)
                if step.results and (outputs or 0 < levers.cap < max(step.results)):
                    prompt.drop_new(self._cut(r, step, outputs))
                if 0 < levers.compact_at < prompt.size and _may_compact(r, step, prompt.size):
                    # It is charged even where the scope leaves this request out.
                    if r.matches and r.cost is not None:
                        saved -= prompt.cost(price, SUMMARY_TOKENS) or 0
                        self.compactions += 1
                    prompt.restart(step.preamble, SUMMARY_TOKENS + REREAD_TOKENS)
                lacking[place] = r.prompt - prompt.size
            if r.selected and r.cost is not None and not (price is r.price and prompt.is_as(r)):
                if (cost := prompt.cost(price, r.output)) is None:
                    self.without_rate += 1
                else:
                    saved += r.cost - cost
            if saved:
                saving += saved
                self.changed[r.agent, r.model, is_subagent] += saved
        if saving:
            self.savings[session.id] += saving

    def _moved_to_cache(self, r: Recorded, step: Step, before: Recorded, was_hourly: bool) -> int:
        """The written tokens that the other life makes reads or, below 0, the reverse."""
        if not _SHORT < step.pause <= _LONG or step.restarted or r.model != before.model:
            return 0
        if was_hourly and self.levers.cache == "5m":
            self.rebuilds_added += r.selected and r.cache_read > 0
            return -r.cache_read
        if not was_hourly and self.levers.cache == "1h" and r.rebuild in _EXPIRED:
            held = min(before.cache_read + before.cache_write, r.prompt - step.new)
            spared = min(max(held - r.cache_read, 0), r.cache_write)
            self.rebuilds_spared += r.selected and spared > 0
            return spared
        return 0

    def _cut(self, r: Recorded, step: Step, outputs: Outputs) -> int:
        """The tokens that compression and the cap take from the results that are new."""
        sizes, cap = step.results, self.levers.cap
        whole = sum(sizes)
        if outputs:
            found = [output for link in r.reads for output in outputs.get(link.id, ())]
            if saved := sum([output.saved for output in found]):
                left = 1 - saved / sum([output.length for output in found])
                sizes = tuple([round(size * left) for size in sizes])
        if cap and max(sizes) > cap:
            if r.matches:
                self.results_cut += sum([size > cap for size in sizes])
                self._read_with_cut.add((r.agent, frozenset(link.name for link in r.reads)))
            sizes = tuple([min(size, cap) for size in sizes])
        return whole - sum(sizes)


def _is_replaced(levers: Levers, prices: PriceTable, model: str) -> bool:
    """The lever's own model, under any of its names, keeps the recorded rates."""
    own = listed_name(prices, model)
    return own != listed_name(prices, levers.model) and levers.in_place_of in ("", own)


def _may_compact(r: Recorded, step: Step, prompt: int) -> bool:
    """Not where a context starts, where the agent was about to compact, or to no gain."""
    if r.previous < 0 or step.restarted or r.is_compaction or r.ends_context:
        return False
    return prompt > step.preamble + SUMMARY_TOKENS + REREAD_TOKENS
