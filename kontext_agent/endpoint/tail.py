"""Reading on in a file from where the last read stopped, or from its start if it was rewritten.

An inode does not prove identity, so a cursor also keeps checksums of the first and the last line
that it read. Reading again is always safe, since the merge counts each request once.
"""

import io
import os
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

import msgspec
from msgspec import Struct

from kontext_agent.endpoint import outsize
from kontext_agent.transcripts.damage import Damage

MAX_LINE_BYTES = 64 * 2**20
# Small enough to stay in the processor's cache from the read to the decoding.
_BLOCK_BYTES = 2**18
_MARK_BYTES = 4096


class Consumer(Protocol):
    def read_all(self, lines: list[bytes]) -> None: ...
    def skip(self, damage: Damage) -> None: ...
    def save(self) -> bytes: ...


AnyConsumer = TypeVar("AnyConsumer", bound=Consumer)


class Unreadable(OSError):
    """The path is no transcript. The message is a short reason."""


class Mark(Struct, frozen=True, array_like=True):
    start: int = 0
    length: int = 0
    checksum: int = 0

    @classmethod
    def at_end_of(cls, line: bytes, end: int) -> Self:
        piece = line[-_MARK_BYTES:]
        return cls(end - len(piece), len(piece), zlib.crc32(piece))

    def holds(self, descriptor: int) -> bool:
        return zlib.crc32(os.pread(descriptor, self.length, self.start)) == self.checksum


class Cursor(Struct, omit_defaults=True):
    offset: int = 0
    # The offset is inside a line that is too long to read.
    skipping: bool = False
    first: Mark = Mark()
    last: Mark = Mark()
    size: int = 0
    modified: int = 0
    inode: int = 0
    state: bytes = b""
    damage: dict[str, int] = {}
    counter: str = ""

    @classmethod
    def load(cls, saved: bytes) -> Self:
        try:
            return msgspec.msgpack.decode(saved, type=cls)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return cls()

    def save(self) -> bytes:
        return msgspec.msgpack.encode(self)


class Advance(NamedTuple, Generic[AnyConsumer]):
    consumer: AnyConsumer
    cursor: Cursor
    signature: str
    bytes_read: int
    restarted: bool
    finished: bool


def signature(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def advance(
    path: str,
    cursor: Cursor,
    resume: Callable[[bytes], AnyConsumer],
    budget: int,
    stop: int | None = None,
) -> Advance[AnyConsumer]:
    """Feed about `budget` bytes of whole lines to a consumer resumed from the cursor's state."""
    with _regular_file(path) as (descriptor, status):
        compressed = path.endswith(".zst")
        same_file = _continues(cursor, descriptor, status, compressed)
        consumer = _resumed(cursor, resume) if same_file else None
        restarted = consumer is None
        if consumer is None:
            cursor, consumer = Cursor(), resume(b"")
        start = cursor.offset
        # Going on in a compressed file means unpacking its start again, so the steps double.
        end = start + (max(budget, start) if compressed else budget)
        with _opened(descriptor, start, compressed) as stream:
            exhausted = _feed(stream, cursor, consumer, end if stop is None else min(end, stop))
    cursor.size, cursor.modified, cursor.inode = status.st_size, status.st_mtime_ns, status.st_ino
    cursor.state = consumer.save()
    finished = exhausted or (stop is not None and cursor.offset >= stop)
    return Advance(consumer, cursor, signature(status), cursor.offset - start, restarted, finished)


def head(path: str) -> bytes:
    """The file's first bytes, unpacked."""
    with _regular_file(path) as (file, _), _opened(file, 0, path.endswith(".zst")) as stream:
        return stream.read(_BLOCK_BYTES)


@contextmanager
def _regular_file(path: str) -> Iterator[tuple[int, os.stat_result]]:
    # Without O_NONBLOCK, a FIFO in a transcript's place would block for ever.
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("not a regular file")
        yield descriptor, status
    finally:
        os.close(descriptor)


def _continues(cursor: Cursor, descriptor: int, status: os.stat_result, compressed: bool) -> bool:
    """Whether the file is the one that the cursor read, with at most more lines at its end."""
    if status.st_ino != cursor.inode:
        return False
    untouched = (status.st_size, status.st_mtime_ns) == (cursor.size, cursor.modified)
    if compressed:
        return untouched
    grown = status.st_size > cursor.size and status.st_size >= cursor.offset
    return (untouched or grown) and cursor.first.holds(descriptor) and cursor.last.holds(descriptor)


def _resumed(cursor: Cursor, resume: Callable[[bytes], AnyConsumer]) -> AnyConsumer | None:
    try:
        return resume(cursor.state)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None  # another release's state: it is only a shortcut, so read from the start


@contextmanager
def _opened(descriptor: int, offset: int, compressed: bool) -> Iterator[io.BufferedReader]:
    file = io.FileIO(descriptor, closefd=False)
    if not compressed:
        file.seek(offset)
        yield io.BufferedReader(file)
        return
    import zstandard

    try:
        unpacked = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        unpacked.seek(offset)
        yield io.BufferedReader(unpacked)
    except zstandard.ZstdError:
        raise Unreadable("not valid zstd") from None


def _feed(stream: io.BufferedReader, cursor: Cursor, consumer: Consumer, end: int) -> bool:
    """Move the cursor over lines until it reaches `end`. True if the file ran out first."""
    while cursor.offset < end:
        if cursor.skipping:
            if not (rest := stream.readline(_BLOCK_BYTES)):
                return True
            cursor.skipping = not rest.endswith(b"\n")
            _pass_over(cursor, [rest])
            continue
        lines = io.BytesIO(stream.read(min(_BLOCK_BYTES, end - cursor.offset))).readlines()
        if not lines:
            return True
        unended = b""
        if not lines[-1].endswith(b"\n"):
            lines[-1] += stream.readline(MAX_LINE_BYTES + 1 - len(lines[-1]))
            if not (lines[-1].endswith(b"\n") or _is_whole_record(lines[-1])):
                unended = lines.pop()
        _hand_over(lines, consumer)
        _pass_over(cursor, lines)
        if len(unended) > MAX_LINE_BYTES:
            consumer.skip("too_long")
            cursor.skipping = True
            _pass_over(cursor, [unended])
        elif unended:
            return True
    return False


def _hand_over(lines: list[bytes], consumer: Consumer) -> None:
    """Only a block's last line can be longer than the block."""
    if not lines or len(lines[-1]) <= outsize.HARMLESS_BYTES:
        consumer.read_all(lines)
        return
    consumer.read_all(lines[:-1])
    if line := outsize.manageable(lines[-1]):
        consumer.read_all([line])
    else:
        consumer.skip("too_long")


def _pass_over(cursor: Cursor, lines: list[bytes]) -> None:
    if lines and not cursor.offset:
        cursor.first = Mark.at_end_of(lines[0], len(lines[0]))
    cursor.offset += sum(map(len, lines))
    end = cursor.offset
    for line in reversed(lines):
        if len(line) > 2:  # a blank line's checksum would prove nothing
            cursor.last = Mark.at_end_of(line, end)
            break
        end -= len(line)


def _is_whole_record(line: bytes) -> bool:
    """A last line with no line end counts only once it is a complete object."""
    if len(line) > MAX_LINE_BYTES or not line.endswith((b"}", b"}\r")):
        return False
    try:
        msgspec.json.decode(line, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True
