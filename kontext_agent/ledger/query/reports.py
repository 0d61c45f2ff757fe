"""What the selected requests cost, in all and by group."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from kontext_agent.figures import usd
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.query import periods
from kontext_agent.ledger.query.queries import summed
from kontext_agent.ledger.query.selection import Selection
from kontext_agent.ledger.sums.rollups import Sums, accumulate
from kontext_agent.ledger.sums.totals import TOTALS
from kontext_agent.ledger.totals import Totals


class Report(NamedTuple):
    scope: str
    keys: Sequence[str]
    # In order of time where a key is a period, and then costliest first.
    groups: dict[tuple[str, ...], Totals]
    total: Totals
    # By kind: what the scope excludes.
    left_out: dict[str, Totals]
    # "" stands for the requests whose transcript does not say who pays.
    payers: dict[str, Totals]
    # The models that have requests without a rate, the one with most of them first.
    unpriced_models: dict[str, Totals]

    def as_json(self) -> dict[str, Any]:
        total, bounds = self.total, self.total.duration_range
        return {
            "scope": self.scope,
            "total": self.total.as_json(),
            "groups": [
                {key: name or None for key, name in zip(self.keys, names, strict=True)}
                | totals.as_json()
                | {"floors": totals.floors}
                for names, totals in self.groups.items()
            ],
            "unpriced_reasons": self.total.unpriced_reasons,
            "tiered_requests": self.total.tiered,
            "left_out": {kind: totals.as_json() for kind, totals in self.left_out.items()},
            "floors": total.floors,
            "payers": {name or "unknown": t.as_json() for name, t in self.payers.items()},
            "web_searches": total.web_searches,
            "unpriced_models": {name: t.unknown_model for name, t in self.unpriced_models.items()},
            "unknown_duration_usd": bounds and {"least": usd(bounds[0]), "most": usd(bounds[1])},
            "assumed_duration_requests": total.assumed_duration,
            "no_write_rate_requests": total.no_write_rate,
        }


def report(db: Database, selection: Selection, keys: Sequence[str] = ()) -> Report:
    columns = list(dict.fromkeys(["payer", *(periods.PERIODS.get(key, key) for key in keys)]))
    sums = summed(db, TOTALS, replace(selection, scope="all"), ["kind", *columns])
    groups: Sums = {}
    left_out: Sums = {}
    payers: Sums = {}
    for (kind, *names), values in sums.items():
        if kind == "tool" or selection.scope == "all":
            named = dict(zip(columns, names, strict=True))
            labels = (
                periods.label(k, named[periods.PERIODS[k]], selection.zone)
                if k in periods.PERIODS
                else named[k]
                for k in keys
            )
            accumulate(groups, tuple(labels), values)
            accumulate(payers, (named["payer"],), values)
        else:
            accumulate(left_out, (kind,), values)

    def order(names: tuple[str, ...]) -> tuple[object, ...]:
        times = [name for key, name in zip(keys, names, strict=True) if key in periods.PERIODS]
        return times, -groups[names][-1], names

    whole = Totals.of(groups.values())
    return Report(
        scope=selection.scope,
        keys=keys,
        groups={names: Totals(*groups[names]) for names in sorted(groups, key=order) if keys},
        total=whole,
        left_out={kind: Totals(*values) for (kind,), values in sorted(left_out.items())},
        payers={payer: Totals(*values) for (payer,), values in sorted(payers.items())},
        unpriced_models=_without_a_rate(db, selection) if whole.unknown_model else {},
    )


def total(db: Database, selection: Selection) -> Totals:
    return Totals.of(summed(db, TOTALS, selection, ()).values())


def unpriced_models(db: Database) -> dict[str, int]:
    """The models seen without a rate, and how many requests of any kind that leaves unpriced."""
    found = _without_a_rate(db, Selection(scope="all"))
    return {model: totals.unknown_model for model, totals in found.items()}


def _without_a_rate(db: Database, selection: Selection) -> dict[str, Totals]:
    sums = summed(db, TOTALS, selection, ["model"])
    found = [(model, Totals(*values)) for (model,), values in sums.items()]
    found.sort(key=lambda pair: (-pair[1].unknown_model, pair[0]))
    return {model: totals for model, totals in found if totals.unknown_model}
