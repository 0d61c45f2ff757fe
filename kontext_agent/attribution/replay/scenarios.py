"""The answer to `what-if`: one scenario for the levers given, or else one for each lever."""

from collections import Counter as Tally
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from msgspec.structs import replace

from kontext_agent.attribution.replay import wording
from kontext_agent.attribution.replay.history import Session
from kontext_agent.attribution.replay.levers import (
    CACHE_SECONDS,
    Levers,
    Output,
    Outputs,
    cheaper_model,
    listed_name,
)
from kontext_agent.attribution.replay.replayer import Replay, has_cache_choice
from kontext_agent.attribution.replay.settings import OTHER_PROGRAMS, Paste, pastes
from kontext_agent.attribution.shares import apportion
from kontext_agent.figures import plural, signed_usd, usd
from kontext_agent.pricing.table import PriceTable
from kontext_agent.tokens import BASIS
from kontext_agent.usage import MAX_TIMESTAMP

COMPACTION_POINTS = (100_000, 200_000)
# Agents already cap a command's output near 10,000 tokens, so that setting would change little.
CAP = 5_000
MAX_SESSIONS, MAX_PROGRAMS = 5, 12
# The findings of `why` say what was spent, which is not what a setting saves.
SAVINGS_ARE_NET = (
    "A saving is all that a lever changes, less what it costs, so it can be above or below the"
    " finding in `why`. Savings overlap, and do not add up."
)

# The selected cost, by agent, model and whether it is a subagent's.
Costs = Tally[tuple[str, str, bool]]


class Scenario(NamedTuple):
    name: str
    saving: int
    # What happened in the replay, such as how often it compacted.
    effect: str
    assumes: str
    pastes: list[Paste]
    # Those that it changes most.
    sessions: list[str]
    # With compression, its part of the saving by program.
    programs: dict[str, int]


class WhatIf(NamedTuple):
    counter: str
    recorded: int
    scenarios: list[Scenario]
    # Numbers of selected requests. The second is 0 where no lever needs the analysis.
    unpriced: int
    not_analysed: int

    @property
    def notes(self) -> list[str]:
        counts = {
            "Not analysed, so their results stay whole": self.not_analysed,
            "Unpriced, so in no figure": self.unpriced,
        }
        return [f"{words}: {plural(n, 'request')}." for words, n in counts.items() if n]

    def as_json(self) -> dict[str, Any]:
        return {
            "basis": BASIS,
            "counter": self.counter,
            "recorded_usd": usd(self.recorded),
            "scenarios": [self._scenario_json(scenario) for scenario in self.scenarios],
            "notes": self.notes,
        }

    def _scenario_json(self, s: Scenario) -> dict[str, Any]:
        return {
            "name": s.name,
            "cost_usd": signed_usd(self.recorded - s.saving),
            "saving_usd": signed_usd(s.saving),
            "setting": ", ".join(dict.fromkeys(paste.setting for paste in s.pastes)) or None,
            "assumes": s.assumes,
            "effect": s.effect,
            "changes": [paste._asdict() for paste in s.pastes],
            "sessions": s.sessions,
            "programs": [{"name": p, "saving_usd": signed_usd(n)} for p, n in s.programs.items()],
        }


def ranked(
    sessions: list[Session], costs: Costs, levers: Levers, prices: PriceTable
) -> list[Scenario]:
    if levers != Levers():
        only_subagents = bool(costs) and all(is_subagent for _, _, is_subagent in costs)
        replays = [Replay(sessions, replace(levers, in_subagents=only_subagents), prices)]
    else:
        replays = [
            _best([Replay(sessions, value, prices) for value in values])
            for values in _each_lever(costs, prices)
        ]
    scenarios = [_scenario(replay, sessions, costs, prices) for replay in replays]
    return sorted(scenarios, key=lambda scenario: -scenario.saving)


def _each_lever(costs: Costs, prices: PriceTable) -> Iterator[list[Levers]]:
    """The values worth trying, for each lever that the selected requests have."""
    if not costs:
        return
    yield [Levers(compact_at=tokens) for tokens in COMPACTION_POINTS]
    yield [Levers(cap=CAP)]
    for in_subagents in (False, True):
        models: Tally[str] = Tally()
        for (_, model, is_subagent), cost in costs.items():
            if is_subagent == in_subagents:
                models[listed_name(prices, model)] += cost
        if any(has_cache_choice(prices.price(model, MAX_TIMESTAMP)) for model in models):
            yield [
                Levers(cache=life, in_subagents=in_subagents) for life in reversed(CACHE_SECONDS)
            ]
        for model, _ in models.most_common():
            if cheaper := cheaper_model(prices, model):
                yield [Levers(model=cheaper, in_subagents=in_subagents, in_place_of=model)]
                break


def _best(replays: list[Replay]) -> Replay:
    """A value that changes nothing is the recorded one, so any other says more."""
    return max(replays, key=lambda replay: (bool(replay.changed), replay.saving))


def _scenario(
    replay: Replay, sessions: list[Session], costs: Costs, prices: PriceTable
) -> Scenario:
    programs = _by_program(replay, sessions, prices)
    concerned = [key for key, _ in costs.most_common() if key in (replay.changed or costs)]
    found, caveats = pastes(replay, concerned, list(programs), prices)
    changed = sorted(replay.savings, key=lambda name: (-abs(replay.savings[name]), name))
    return Scenario(
        wording.name(replay.levers),
        replay.saving,
        " ".join([wording.effect(replay), *caveats]).strip(),
        wording.assumes(replay.levers),
        found,
        [name for name in changed if name][:MAX_SESSIONS],
        programs,
    )


def _by_program(replay: Replay, sessions: list[Session], prices: PriceTable) -> dict[str, int]:
    """What compression adds to the other levers, shared out by what each program saves alone."""
    outputs = replay.levers.outputs
    if not outputs:
        return {}
    sizes: Tally[str] = Tally()
    for calls in outputs.values():
        for output in chain.from_iterable(calls.values()):
            sizes[output.program] += round(output.saved)
    named = [program for program, _ in (+sizes).most_common(MAX_PROGRAMS)]
    groups = {name: {name} for name in named} | {OTHER_PROGRAMS: set(+sizes) - set(named)}
    alone = {}
    for name, programs in groups.items():
        own = {key: found for key, calls in outputs.items() if (found := _only(programs, calls))}
        alone[name] = Replay(sessions, Levers(outputs=own), prices).saving
    others = Replay(sessions, replace(replay.levers, outputs=None), prices).saving
    shares = Tally(apportion(replay.saving - others, alone))
    return {name: saving for name, saving in shares.most_common() if saving}


def _only(programs: set[str], calls: Outputs) -> Outputs:
    """A session's results with only these programs' compressed, or none if it has no such."""
    if not any(o.saved and o.program in programs for found in calls.values() for o in found):
        return {}
    return {
        call: [o if o.program in programs else Output("", o.length) for o in found]
        for call, found in calls.items()
    }
