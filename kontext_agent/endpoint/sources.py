"""A transcript's bytes, whether its file is plain or compressed."""

import io
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple


class Unreadable(OSError):
    """The path is no transcript. The message is a short reason."""


class Source(NamedTuple):
    status: os.stat_result
    compressed: bool
    # Takes a size and an offset. If compressed, a read cannot begin before the last one did.
    read: Callable[[int, int], bytes]


@contextmanager
def opened(path: str) -> Iterator[Source]:
    # Without O_NONBLOCK, a FIFO in a transcript's place would block for ever.
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("not a regular file")
        if path.endswith(".zst"):
            yield Source(status, True, _unpacking(descriptor))
        else:
            yield Source(status, False, partial(os.pread, descriptor))
    finally:
        os.close(descriptor)


def head(path: str) -> bytes:
    """The file's first bytes, unpacked."""
    with opened(path) as source:
        return source.read(2**18, 0)


def _unpacking(descriptor: int) -> Callable[[int, int], bytes]:
    import zstandard

    file = io.FileIO(descriptor, closefd=False)
    stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
    latest = b""  # the stream cannot go back, so what it last gave is kept

    def read(size: int, offset: int) -> bytes:
        nonlocal latest
        try:
            if offset > stream.tell():
                stream.seek(offset)
            latest = latest[len(latest) - (stream.tell() - offset) :]
            if len(latest) < size:
                latest += stream.read(size - len(latest))
        except zstandard.ZstdError:
            raise Unreadable("not valid zstd") from None
        return latest[:size]

    return read
