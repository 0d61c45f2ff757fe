"""Time is Unix milliseconds inside, and ISO 8601 in UTC outside."""

import time
from datetime import UTC, datetime, timedelta

MINUTE = 60_000
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def now() -> int:
    return time.time_ns() // 1_000_000


def milliseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def iso(timestamp: int) -> str:
    moment = _EPOCH + timedelta(milliseconds=timestamp)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
