"""Checks on single values, so that one absurd field cannot stall a transcript."""

from datetime import UTC, datetime
from hashlib import blake2b

from kontext_agent.clock import milliseconds
from kontext_agent.usage import MAX_COUNT, MAX_TIMESTAMP

# A shorter id is a gateway's, and may be the same for every response.
TRUSTED_ID_LENGTH = 16
# The tiers with rates of their own. A gateway can put any text there, so no other is kept.
TIERS = frozenset({"batch", "fast", "flex", "priority", "scale", "ultrafast"})


def count(value: object) -> int | None:
    """The value if it is a possible token count, and otherwise unknown."""
    return value if type(value) is int and 0 <= value <= MAX_COUNT else None


def timestamp(text: object, otherwise: int) -> int:
    if not isinstance(text, str):
        return otherwise
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return otherwise
    time = milliseconds(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    return time if 0 <= time <= MAX_TIMESTAMP else otherwise


def derived_id(*facts: object) -> str:
    """An id made of facts that survive rereading, moving and rewriting the transcript."""
    text = "\0".join(map(str, facts)).encode(errors="surrogatepass")
    return "derived_" + blake2b(text, digest_size=12).hexdigest()
