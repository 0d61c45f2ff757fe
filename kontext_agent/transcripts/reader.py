"""What every agent's reader has in common."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from kontext_agent.transcripts.damage import Damage, salvage
from kontext_agent.usage import Request, merge

MAX_PATH = 4096


class ReaderState(Struct, omit_defaults=True):
    """All that a reader carries from one line to the next. It stays small and holds no text."""

    cwd: str = ""  # the folder in which the session began
    time: int = 0  # stands in where a line has no usable timestamp


Record = TypeVar("Record")
State = TypeVar("State", bound=ReaderState)


class Reader(ABC, Generic[Record, State]):
    """Turns a transcript's lines into requests.

    It may be saved after any line and resumed by a new reader. The requests that the readers
    find, merged, are the same wherever the cuts fall.
    """

    decoder: msgspec.json.Decoder[Record]
    state_type: type[State]

    def __init__(self, saved: bytes = b"") -> None:
        kind = self.state_type
        self.state = msgspec.msgpack.decode(saved, type=kind) if saved else kind()
        self.requests: dict[str, Request] = {}
        # Each request as it is first seen, with the id of the one whose context it continues.
        self.begun: list[tuple[Request, str]] = []
        self.damage: Counter[str] = Counter()

    def read(self, line: bytes) -> None:
        try:
            record = self.decoder.decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            self._read_damaged(line)
        else:
            self.take(record)

    def skip(self, damage: Damage) -> None:
        self.damage[damage] += 1
        self.bridge_gap()

    def save(self) -> bytes:
        return msgspec.msgpack.encode(self.state)

    @abstractmethod
    def take(self, record: Record) -> None:
        """Move on by one record."""

    @abstractmethod
    def bridge_gap(self) -> None:
        """A record was lost here. See that the requests after it do not suffer."""

    def emit(self, request: Request) -> None:
        seen = self.requests.get(request.id)
        self.requests[request.id] = merge(seen, request) if seen else request

    def note_cwd(self, cwd: Any) -> None:
        if isinstance(cwd, str) and len(cwd) <= MAX_PATH and "\0" not in cwd:
            self.state.cwd = cwd

    def _read_damaged(self, line: bytes) -> None:
        first: Damage | None = None
        for record, damage in salvage(line, self.decoder):
            first = first or damage
            if record is None:
                self.bridge_gap()
            else:
                self.take(record)
        if first:
            self.damage[first] += 1
