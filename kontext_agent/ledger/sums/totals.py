"""The rollup behind every report."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter

from kontext_agent.ledger.entry import Entry
from kontext_agent.ledger.sums.rollups import MICRO, SLICE, Rollup, Sums, accumulate, slice_of
from kontext_agent.ledger.totals import Totals
from kontext_agent.pricing.cost import REASONS, assumes_duration, cost_range, lacks_write_rate


def totals_of(entries: Iterable[Entry]) -> tuple[int, ...]:
    """The fields of `Totals`. An import spends time here, so the usual request does little."""
    requests = fresh = read = written = output = incomplete = tiered = cost = 0
    fresh_short = read_short = written_short = output_short = tokens_short = 0
    long_lived = searches = assumed = no_write_rate = 0
    unpriced = []
    for entry in entries:
        request, tokens, price = entry.request, entry.request.tokens, entry.price
        requests += 1
        fresh += tokens.input or 0
        read += tokens.cache_read or 0
        written += tokens.cache_write or 0
        output += tokens.output or 0
        long_lived += request.cache_write_1h or 0
        searches += request.web_searches
        if not request.complete:
            incomplete += 1
            fresh_short += tokens.input is None
            read_short += tokens.cache_read is None
            written_short += tokens.cache_write is None
            output_short += tokens.output is None or request.provisional
            tokens_short += entry.tokens_are_floor
        if request.tier:
            tiered += 1
        if entry.cost is None or price is None:
            unpriced.append(entry)
            continue
        cost += entry.cost
        if tokens.cache_write:
            if price.write_duration:
                assumed += assumes_duration(request, price)
            if price.rates.cache_write is None or price.long_context:
                no_write_rate += lacks_write_rate(request, price)
    reasons, bounds = _unpriced(unpriced) if unpriced else ((0, 0, 0), (0, 0, 0))
    return (
        requests, fresh, read, written, output, incomplete, tiered, *reasons,
        fresh_short, read_short, written_short, output_short, tokens_short,
        long_lived, searches, assumed, no_write_rate, *bounds, cost,
    )  # fmt: skip


def _unpriced(entries: list[Entry]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """How many have each reason; then `least_micro`, `most_micro` and `unbounded`."""
    reasons = [entry.unpriced_reason for entry in entries]
    ranges = [
        cost_range(entry.request, entry.price)
        for entry, reason in zip(entries, reasons, strict=True)
        if reason == "unknown_cache_duration"
    ]
    least = sum(low // MICRO for low, _ in filter(None, ranges))
    most = sum(-(-high // MICRO) for _, high in filter(None, ranges))
    return tuple(map(reasons.count, REASONS)), (least, most, ranges.count(None))


def _sum_totals(entries: Iterable[Entry]) -> Sums:
    sums: Sums = {}
    for key, neighbours in groupby(entries, slice_of):
        accumulate(sums, key, totals_of(neighbours))
    return sums


def _sum_costs(entries: Iterable[Entry]) -> Sums:
    pick = attrgetter(*COSTS.measures, "cost")
    return {key: pick(Totals(*values)) for key, values in _sum_totals(entries).items()}


TOTALS = Rollup("totals", SLICE, Totals._fields[:-1], _sum_totals)
# For reading only: the measures that give a cost and say whether it is a floor.
COSTS = Rollup("totals", SLICE, ("requests", *REASONS, "output_short"), _sum_costs)


def totals_of_costs(
    requests: int, model: int, count: int, duration: int, output_short: int, cost: int
) -> Totals:
    """From the measures of `COSTS`."""
    return Totals(
        requests,
        unknown_model=model,
        unknown_count=count,
        unknown_cache_duration=duration,
        output_short=output_short,
        cost=cost,
    )
