"""Loading less, and doing less to manage memory, than Python would by itself."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# structlog and httpx load megabytes of these if they can, for features that the daemon never uses.
_EXTRAS = ("rich", "pygments", "greenlet", "zstandard")


@contextmanager
def without_extras() -> Iterator[None]:
    """Imports inside this find none of the extras, unless they are loaded already."""
    hidden = [name for name in _EXTRAS if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


@contextmanager
def no_cycle_collection() -> Iterator[None]:
    """For work that makes many objects and no cycles, where looking for them is wasted time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def keep_freed_blocks() -> None:
    """glibc returns each large block to the kernel, until it has freed a larger one such as this.

    Reading a history takes thousands of blocks, and this spares a quarter of its page faults.
    """
    bytes(2**20)
