"""Changes to JSON lines that keep them JSON, and so get past the decoders."""

import copy
import json

AWKWARD = [
    *(None, True, False, 0, 1, -1, 10, 1.5, 1e3, 10**9, 10**9 + 1, 2**63, 10**30, 1e400),
    *("", " ", "a", "\0", "\n", "\x1b[2J", "\ud800", "\udc80", "é" * 200, "😀" * 70, "x" * 300),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59Z", "1969-12-31", "2026-12-25T17:44:28"),
    *("~", "~nobody/", "../", "//", "/", [], {}, [[]], [None], [{}], {"type": None}),
]


def mutated(data, chance):
    """None if the line that was picked is not JSON."""
    lines = data.split(b"\n")
    here, there = chance.randrange(len(lines)), chance.randrange(len(lines))
    roll = chance.random()
    if roll < 0.1:
        lines.insert(there, lines[here])
    elif roll < 0.2:
        del lines[here]
    else:
        try:
            record = [json.loads(lines[here])]
            _change(record, json.loads(lines[there]), chance)
            lines[here] = b"".join(json.dumps(value).encode() for value in record)
        except (ValueError, RecursionError):
            return None
    return b"\n".join(lines)


def _change(record, other, chance):
    holder, key = chance.choice(list(_places(record)))
    donor, donor_key = chance.choice(list(_places([other])))
    roll, awkward = chance.random(), copy.deepcopy(chance.choice(AWKWARD))
    if roll < 0.15:
        del holder[key]
    elif roll < 0.3:
        holder[key] = donor[donor_key]
    elif roll < 0.4 and isinstance(holder, dict) and isinstance(donor, dict):
        holder[donor_key] = donor[donor_key]
    elif roll < 0.4 and isinstance(holder, list):
        holder += [holder[key]] * chance.choice([1, 2, 600])
    elif roll < 0.6 and isinstance(holder[key], str) and isinstance(awkward, str):
        holder[key] = awkward + holder[key]
    else:
        holder[key] = awkward


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
