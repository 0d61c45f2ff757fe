"""Reading the path or program behind a hashed label from its transcript, when it is shown."""

import io
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

import msgspec
from msgspec import Struct

from kontext_agent.agents.agent import Agent
from kontext_agent.agents.registry import AGENTS
from kontext_agent.attribution.explanation import Label
from kontext_agent.attribution.labels import detail_of, label_of
from kontext_agent.attribution.lines import line_decoder
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.tables import transcripts, weighing
from kontext_agent.names import printable
from kontext_agent.sources.damage import Damage
from kontext_agent.sources.source import Cursor, Transcript
from kontext_agent.sources.steps import read_in_steps

MAX_LABEL_CHARACTERS = 1_024
_READ_BYTES = 2**18


class Places(Struct, array_like=True):
    """Where the labels of one stretch of a transcript are."""

    # The source's position at the start of the stretch, and the offset that it stands for.
    position: bytes
    start: int
    offsets: dict[str, int]


_DECODER = msgspec.msgpack.Decoder(list[Places])


def added(saved: bytes, position: bytes, start: int, offsets: dict[str, int]) -> bytes:
    stretches = _DECODER.decode(saved) if saved else []
    new = {name: n for name, n in offsets.items() if not any(name in s.offsets for s in stretches)}
    if new:
        stretches.append(Places(position if start else b"", start, new))
    return msgspec.msgpack.encode(stretches)


def read_labels(
    db: Database, hashes: Collection[str], among: Collection[str] | None = None
) -> dict[str, Label]:
    """Those that a transcript still has, or one `among` the transcripts with these ids."""
    found: dict[str, Label] = {}
    wanted, key = set(hashes), weighing.LABEL_KEY.get(db)
    for transcript_id, saved in weighing.all_labels(db).items() if wanted else ():
        if among is not None and transcript_id not in among:
            continue
        for places in _DECODER.decode(saved):
            here = wanted & places.offsets.keys()
            if here and (transcript := transcripts.find(db, transcript_id)):
                with suppress(OSError):
                    texts = _read(transcript, places, {places.offsets[n] for n in here}, key)
                    if not here <= texts.keys():  # a database's rows can change, and so move
                        texts |= _search(transcript, here, key)
                    home = _Home.of(db, transcript)
                    found |= {name: home.label(texts[name]) for name in here & texts.keys()}
                wanted -= found.keys()
    return found


def _read(transcript: Transcript, places: Places, offsets: set[int], key: bytes) -> dict[str, str]:
    agent = AGENTS[transcript.agent]
    cursor, texts = Cursor(places.position, b"%d" % places.start), dict[str, str]()
    finder = partial(_Finder, agent, offsets, key, texts)
    while True:
        budget = max(offsets) - int(cursor.state) + _READ_BYTES
        step = agent.source.read(transcript, cursor, finder, budget)
        if step.finished or step.consumer.offset > max(offsets):
            return texts
        cursor = step.cursor


def _search(transcript: Transcript, wanted: set[str], key: bytes) -> dict[str, str]:
    agent = AGENTS[transcript.agent]
    texts: dict[str, str] = {}
    finder = partial(_Finder, agent, None, key, texts)
    for _ in read_in_steps(agent.source, transcript, finder, _READ_BYTES):
        if wanted <= texts.keys():
            break
    return texts


class _Finder:
    """A source's consumer that decodes only the lines at the offsets, or with None every line."""

    def __init__(
        self,
        agent: Agent,
        offsets: set[int] | None,
        key: bytes,
        texts: dict[str, str],
        saved: bytes,
    ) -> None:
        self._offsets, self._key, self._texts = offsets, key, texts
        self._contents_of, self.offset = line_decoder(agent), int(saved or 0)

    def read(self, lines: bytes | memoryview) -> None:
        for line in io.BytesIO(lines) if self._offsets is None else self._at_offsets(lines):
            for content in self._contents_of(line):
                if subject := getattr(content, "subject", None):
                    self._texts[detail_of(subject, self._key)] = label_of(subject)
        self.offset += len(lines)

    def _at_offsets(self, lines: bytes | memoryview) -> Iterator[bytes]:
        for offset in self._offsets or ():
            if 0 <= offset - self.offset < len(lines):
                yield io.BytesIO(lines[offset - self.offset :]).readline()

    def skip(self, damage: Damage) -> None:
        pass

    def save(self) -> bytes:
        return b"%d" % self.offset


class _Home(NamedTuple):
    project: str
    folders: list[str]

    @classmethod
    def of(cls, db: Database, transcript: Transcript) -> "_Home":
        cursor = Cursor.load(transcripts.cursors(db, transcript.id)[0])
        reader = cursor.resumed(AGENTS[transcript.agent].reader)
        return cls(reader.state.project.name, reader.state.folders) if reader else cls("", [])

    def label(self, text: str) -> Label:
        """A path is shown from the session's folder, or else from the user's."""
        path, project = PurePath(text), ""
        if folder := next((f for f in self.folders if path.is_relative_to(f)), None):
            text, project = str(path.relative_to(folder)), self.project
        elif path.is_relative_to(user := os.path.expanduser("~")):
            text = f"~/{path.relative_to(user)}"
        return Label(printable(text[:MAX_LABEL_CHARACTERS]), project)
