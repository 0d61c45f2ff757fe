"""Keeping the daemon small: structlog and httpx load megabytes of terminal colour if they can."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_colour() -> Iterator[None]:
    """Imports inside this find neither rich nor Pygments, unless they are loaded already."""
    hidden = [name for name in ("rich", "pygments") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
