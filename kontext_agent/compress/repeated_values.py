"""A long value that comes again has a short name: `§1=value` the first time, and then `§1`."""

from collections import Counter

from kontext_agent.compress.abbreviations import MARK

MIN_LENGTH = 18
# In characters: about what a name costs at each use, and the least gain that is worth a name.
NAME_COST, MIN_GAIN = 10, 40
_EDGE = "\0"  # Input that has one is binary.


def nameable(value: str) -> str:
    """Marks a value in a text that `with_names` will be given."""
    value = value.replace(_EDGE, "")
    return f"{_EDGE}{value}{_EDGE}" if len(value) >= MIN_LENGTH else value


def with_names(text: str) -> str:
    parts = text.split(_EDGE)
    uses = Counter(parts[1::2] if MARK not in text else [])
    names: dict[str, str] = {}
    for at in range(1, len(parts), 2):
        value = parts[at]
        if value in names:
            parts[at] = names[value]
        elif uses[value] > 1 and (uses[value] - 1) * (len(value) - NAME_COST) >= MIN_GAIN:
            names[value] = f"{MARK}{len(names) + 1}"
            parts[at] = f"{names[value]}={value}"
    return "".join(parts)
