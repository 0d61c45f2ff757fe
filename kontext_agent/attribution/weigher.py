"""Each turn's breakdown, from the context before it and what entered since."""

from collections.abc import Iterable
from functools import cache, partial
from itertools import pairwise
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from kontext_agent.agents.agent import Agent
from kontext_agent.attribution import growth
from kontext_agent.attribution.context import Context, Run, total
from kontext_agent.attribution.growth import INSTRUCTIONS, MIN_REBUILD, REMAINDER, Growth
from kontext_agent.attribution.items import Item, Turn
from kontext_agent.attribution.output import Previous, by_detail, has_final_output, output_of
from kontext_agent.attribution.rebuilds import rebuild_cause
from kontext_agent.attribution.scale import MAX_RATIO, SAMPLES, Ratio, Scale
from kontext_agent.breakdown import Breakdown, Step
from kontext_agent.usage import MAX_COUNT, Request

# After a switch to a model whose ratio is not known. No provider has been seen to count more.
RATIO_AT_MOST = 2


class Known(Protocol):
    """What the ledger knows beyond the lines in hand."""

    def ratio(self, model: str) -> float | None:
        """What other transcripts have shown, for one that does not show its own."""

    def prefetch(self, request_ids: list[str]) -> None: ...

    def request(self, request_id: str) -> Request | None: ...

    def weighed(self, request: Request) -> Request | None:
        """A request that another transcript owns, once that one has been weighed."""

    def fork_point(self, thread: str, first: Request, call: str) -> Request | None:
        """The weighed request of a thread that another goes on from, with this call if given."""


class State(Struct, omit_defaults=True):
    runs: list[Run] = []
    previous: Previous | None = None
    unsized: Turn | None = None
    ratios: dict[str, Ratio] = {}


class Weigher:
    def __init__(self, agent: Agent, scale: Scale, known: Known, state: State) -> None:
        self._agent, self._scale, self._counter, self._known = agent, scale, scale.name, known
        self._context, self._previous = Context(state.runs), state.previous
        self._unsized, self.ratios = state.unsized, state.ratios
        self.weighed: dict[str, Request] = {}
        # By model, its ratio and the samples that it lacks. They hold once `learn` has run.
        self._learned = cache(partial(_learned, self.ratios))

    @property
    def lacks_samples(self) -> bool:
        return not self.ratios or any(ratio.samples_lacking for ratio in self.ratios.values())

    def state(self) -> State:
        for item in self._unsized.items() if self._unsized else ():
            self._scale.weight(item)
        return State(list(self._context.runs), self._previous, self._unsized, self.ratios)

    def learn(self, turns: Iterable[Turn]) -> None:
        """A growth that only results and instructions explain is a sample of the model's ratio."""
        for before, turn in pairwise(turns):
            ratio = self.ratios.setdefault(turn.request.model, Ratio())
            if turn.sampled or not ratio.samples_lacking or turn.follows != before.request.id:
                continue
            turn.sampled = True
            old, new = self._counts(before), self._counts(turn)
            if old.prompt is None or new.prompt is None or not _is_plain_growth(before, turn):
                continue
            if old.model == new.model and has_final_output(old):
                tokens = new.prompt - old.prompt - (old.tokens.output or 0)
                weights = (
                    item.weight or self._scale.count_closely(item.words) for item in turn.inputs
                )
                ratio.learn(tokens - sum(i.extra_tokens for i in turn.inputs), sum(weights))

    def weigh(self, turn: Turn) -> None:
        request = self._counts(turn)
        if self._unsized and turn.follows in (self._unsized.request.id, ""):
            turn = turn.after_unsized(self._unsized)
        prompt = request.prompt
        if prompt is None or prompt > MAX_COUNT or turn.several_passes:
            self._unsized = turn
            return
        self._unsized = None
        if turn.changes.inherited is not None and not turn.inputs and self._adopt_copy(turn):
            return
        turn, before = self._go_to_previous(turn, request)
        context, ratio = self._context, self._ratio(turn, prompt)
        context.keep_small()
        change = Growth(context, prompt, self._scale, ratio or 1)
        new, restarted = self._new_runs(turn, request, before, change, ratio)
        results = growth.result_sizes(new)
        context.add(growth.with_oversized(new))

        entered, cause = total(new), None
        parts = context.parts(request.tokens.cache_read or 0, entered)
        resent = prompt - entered - (request.tokens.cache_read or 0)
        if before and not restarted and resent >= MIN_REBUILD:
            cause = rebuild_cause(self._agent, turn, request, before.request, change.lost_history)
            if cause == "unknown" and resent * 2 <= prompt - entered:
                cause = None
        follows = before.request if before else request
        pause = max(request.timestamp - follows.timestamp, 0) // 1000
        step = Step(
            follows.id if before else "", pause, context.preamble(), entered, results, restarted
        )
        output = output_of(turn, request, self._scale, ratio or 1)
        _, doubt = self._learned(request.model)
        breakdown = Breakdown(
            self._counter,
            parts,
            cause,
            step,
            by_detail(output, "output"),
            by_detail(output, "rewritten"),
            turn.changes.skills,
            len(turn.outputs),
            doubt + SAMPLES + 1 if turn.request.copied else doubt,
        )
        self.weighed[request.id] = replace(request, breakdown=breakdown)
        output = output or [Run(("output", "", ""), request.tokens.output or 0)]
        self._previous = Previous(request, output, not has_final_output(request))

    def _counts(self, turn: Turn) -> Request:
        """The ledger may have better counts than the response's first line."""
        stored = self._known.request(turn.request.id)
        if stored is None:
            return turn.request
        return replace(stored, breakdown=None) if stored.breakdown else stored

    def _ratio(self, turn: Turn, prompt: int) -> float | None:
        model, changes = turn.request.model, turn.changes
        if learned := self._learned(model)[0]:
            return learned
        if changes.has_system_prompt and not (self._context.size or changes.inherited):
            items = [*(changes.definitions or ()), *turn.inputs]  # all that the prompt holds
            if 1 <= (ratio := prompt / (sum(map(self._scale.weight, items)) or 1)) <= MAX_RATIO:
                return ratio
        return self._known.ratio(model)

    def _resume(self, request: Request | None) -> bool:
        """Go on from a request's stored breakdown."""
        if not (request and request.breakdown and request.breakdown.counter == self._counter):
            return False
        self._context = Context.of(request.breakdown)
        self._previous = Previous.of(request, request.breakdown)
        return True

    def _adopt_copy(self, turn: Turn) -> bool:
        """A fork that starts with a copy of its parent's response has that one's context."""
        return turn.request.copied and self._resume(self._known.weighed(turn.request))

    def _go_to_previous(self, turn: Turn, request: Request) -> tuple[Turn, Previous | None]:
        last, follows, thread = self._previous, turn.follows, turn.changes.inherited
        if last and follows == last.request.id:
            return turn, last
        if follows and self._resume(self.weighed.get(follows) or self._known.request(follows)):
            return turn, self._previous
        if last and last.request.subagent_id == request.subagent_id:
            return turn, last  # a line's parent is missing
        if thread and not turn.request.copied:
            call, own = _own_inputs(turn.inputs)
            is_whole = call or len(own) == len(turn.inputs)
            if is_whole and self._resume(self._known.fork_point(thread, request, call)):
                changes = replace(turn.changes, definitions=None)
                return replace(turn, inputs=own, changes=changes), self._previous
        self._context = Context()
        return turn, None

    def _new_runs(
        self,
        turn: Turn,
        request: Request,
        before: Previous | None,
        change: Growth,
        ratio: float | None,
    ) -> tuple[list[Run], bool]:
        """What entered, and whether the context restarted."""
        context, changes, items = self._context, turn.changes, turn.inputs
        prompt = request.prompt or 0
        if before is None:
            shows_history = turn.request.copied or any(item.is_output for item in items)
            unseen = changes.inherited is not None and not (items and shows_history)
            starts_midway = turn.follows and not _opens_with_prompt(items)
            filler = REMAINDER if unseen or starts_midway else INSTRUCTIONS
            return change.start(changes.definitions or [], items, filler), False
        output = before.output
        if changes.definitions is not None:
            items = self._new_servers(changes.definitions) + items
        if changes.compacted or (not turn.follows and prompt < context.size // 2):
            return change.restart(self._kept(changes.kept_from, output), items), True
        if changes.cleared:
            cleared = set(changes.cleared)
            change.lost_history = bool(context.drop(context.size, lambda run: run.call in cleared))
        if before.estimated:
            items = [Item(r.key, extra_tokens=r.size, unseen=not r.size) for r in output] + items
            output = []
        if request.model != before.request.model:
            Growth(context, prompt, self._scale, ratio or RATIO_AT_MOST).recount(output, items)
        new = change.grow(output, items, request.tokens.cache_read or 0)
        return (change.restart([], turn.inputs), True) if new is None else (new, False)

    def _new_servers(self, definitions: list[Item]) -> list[Item]:
        """Also takes the servers that are gone out of the context."""
        context = self._context
        servers = {item.key: item for item in definitions if item.key[0] == "definitions"}
        context.drop(
            context.size,
            lambda r: r.key[0] == "definitions" and r.outlives_compaction and r.key not in servers,
        )
        return [item for key, item in servers.items() if not context.size_of(key)]

    def _kept(self, request_id: str, output: list[Run]) -> list[Run]:
        first = self._known.request(request_id) if request_id else None
        if first is None or first.prompt is None:
            return []
        return self._context.last(self._context.size - first.prompt) + output


def _learned(ratios: dict[str, Ratio], model: str) -> tuple[float | None, int]:
    ratio = ratios.setdefault(model, Ratio())
    return ratio.value(), ratio.samples_lacking


def _is_plain_growth(before: Turn, turn: Turn) -> bool:
    changes = turn.changes
    if before.several_passes or turn.several_passes or changes.compacted or changes.cleared:
        return False
    return not any(item.unseen or item.key[0] == "user" for item in turn.inputs)


def _opens_with_prompt(items: list[Item]) -> bool:
    """Then a first request that follows another lacks only that response's line."""
    return next((i.key[0] for i in items if i.key[0] != "instructions"), "") == "user"


def _own_inputs(inputs: list[Item]) -> tuple[str, list[Item]]:
    """The last call in the history that a fork copied, and what came after the last response."""
    for place in reversed(range(len(inputs))):
        if inputs[place].is_output:
            return inputs[place].call, inputs[place + 1 :]
    return "", inputs
