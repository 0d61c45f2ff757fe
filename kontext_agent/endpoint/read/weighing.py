"""Weighing transcripts step by step, and storing their requests' breakdowns."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from kontext_agent import clock, tokens
from kontext_agent.agents.registry import AGENTS
from kontext_agent.attribution.scale import SAMPLES, Scale
from kontext_agent.attribution.stretch import Stretch
from kontext_agent.breakdown import breakdown_rank
from kontext_agent.endpoint.read import labels
from kontext_agent.errors import KontextError
from kontext_agent.ledger.db import entries
from kontext_agent.ledger.db.database import Database
from kontext_agent.ledger.entry import Entry
from kontext_agent.ledger.schema import transaction
from kontext_agent.ledger.tables import transcripts, weighing
from kontext_agent.ledger.write import writes
from kontext_agent.sources.source import MISSING, Cursor, Transcript
from kontext_agent.usage import Request

STEP_BYTES = 2 * 2**20
# A commit writes most pages of the requests' indexes, so short transcripts share one. Many more
# would make this low-priority process's turns at the ledger's lock long.
REQUESTS_PER_COMMIT = 1_000
# A fork has its parent weighed first, and so on, up to this many.
MAX_ANCESTORS = 32


class _Step(Struct):
    """A stretch that is weighed and not yet stored."""

    transcript_id: str
    read_cursor: bytes
    finished: bool
    old_cursor: bytes
    new_cursor: bytes = b""
    labels: bytes = b""
    # The change holds if none of the weighed requests has passed this revision.
    revision: int = 0
    weighed: dict[str, Request] = {}
    change: writes.Change = writes.Change([], [])


class _NoRatioYet(Exception):
    pass


class Weighing:
    def __init__(self, db: Database, may_postpone: bool) -> None:
        self.db, self._may_postpone, self._ratios = db, may_postpone, weighing.RATIOS.get(db)
        self.learned: set[weighing.Learned] = set()
        # Those that need a ratio which the ledger lacks, and their forks.
        self.postponed: list[Transcript] = []
        with transaction(db):
            self._key = weighing.label_key(db)
        db.tune("weighing")
        self._under_way: list[str] = []
        self._unsaved: list[_Step] = []

    def weigh_all(self, among: Iterable[Transcript]) -> None:
        for transcript in among:
            try:
                self._weigh(transcript)
            except _NoRatioYet:
                self.postponed.append(transcript)
        self.commit()

    def ratio(self, counter: str, model: str) -> float | None:
        ratio = self._ratios.get(counter, {}).get(model)
        if ratio is None and self._may_postpone:
            raise _NoRatioYet
        return ratio

    def weigh_thread(self, thread: str) -> None:
        self.commit()
        if thread and len(self._under_way) <= MAX_ANCESTORS:
            for transcript_id in weighing.of_thread(self.db, thread):
                transcript = transcripts.find(self.db, transcript_id)
                if transcript and transcript_id not in self._under_way:
                    self._weigh(transcript)
            self.commit()

    def commit(self) -> None:
        steps, self._unsaved = self._unsaved, []
        try:
            _save_all(self.db, steps)
        except KontextError:
            raise
        except Exception:  # one transcript's fault must not hold back the others
            for step in steps:
                with self._noting_problems(step.transcript_id):
                    _save_all(self.db, [step])

    def _weigh(self, transcript: Transcript) -> None:
        """Catch up with the reader, or note what is wrong."""
        with self._noting_problems(transcript.id):
            while weighing.problem_of(self.db, transcript.id) is not None:
                step = self._step(transcript)
                if step.finished:
                    self._unsaved.append(step)
                    break
                _save_all(self.db, [step])  # the next goes on from its cursor
        if sum(len(step.weighed) for step in self._unsaved) >= REQUESTS_PER_COMMIT:
            self.commit()

    @contextmanager
    def _noting_problems(self, transcript_id: str) -> Iterator[None]:
        self._under_way.append(transcript_id)
        try:
            yield
            return
        except (KontextError, _NoRatioYet):
            raise
        except (FileNotFoundError, NotADirectoryError):
            problem = MISSING
        except OSError as error:
            problem = (error.strerror or str(error)).lower()
        except Exception as error:  # only its type: the message could quote the transcript
            problem = f"a fault in kontext-agent ({type(error).__name__})"
        finally:
            self._under_way.pop()
        if problem != weighing.problem_of(self.db, transcript_id):
            with transaction(self.db):
                weighing.note_problem(self.db, transcript_id, problem)

    def _step(self, transcript: Transcript) -> _Step:
        db, agent = self.db, AGENTS[transcript.agent]
        read, weighed = transcripts.cursors(db, transcript.id)
        cursor, stop = Cursor.load(weighed), Cursor.load(read)
        if stop.excluded_by:  # a source that reads whole documents would not stop
            return _Step(transcript.id, read, finished=True, old_cursor=weighed)
        if weighed and cursor.counter != tokens.default().name:
            cursor = Cursor()
        position = cursor.position
        step = agent.source.read(transcript, cursor, partial(Stretch, agent), STEP_BYTES, stop)
        scale = Scale(tokens.default())
        stretch, known = step.consumer, _Known(self, scale.name)
        weigher = stretch.weigh(scale, self._key, known, step.finished, clock.now() - clock.DAY)
        saved = replace(step.cursor, state=stretch.state, counter=scale.name).save()
        places = weighing.labels_of(db, transcript.id) if stretch.start else b""
        places = labels.added(places, position, stretch.start, stretch.labels)
        for model, ratio in weigher.ratios.items():
            if not ratio.samples_lacking and (value := ratio.value()):
                self.learned.add((scale.name, model, value))
        return _Step(
            transcript.id,
            read,
            step.finished,
            old_cursor=weighed,
            new_cursor=saved if stretch.state else b"",
            labels=places,
            revision=known.revision,
            weighed=weigher.weighed,
            change=_improvement(weigher.weighed, known.entries),
        )


def _save_all(db: Database, steps: list[_Step]) -> None:
    if steps:
        with transaction(db):
            for step in steps:
                _save(db, step)


def _save(db: Database, step: _Step) -> None:
    if transcripts.cursors(db, step.transcript_id)[1] != step.old_cursor:
        return  # another process got here
    change, ids = step.change, list(step.weighed)
    if writes.changed_since(db, step.revision, ids):
        change = _improvement(step.weighed, entries.by_id(db, ids))
    change.write(db)
    weighing.save(
        db, step.transcript_id, step.new_cursor, step.labels, step.read_cursor, step.finished
    )


class _Known:
    def __init__(self, work: Weighing, counter: str) -> None:
        self._work, self._db = work, work.db
        self.revision = writes.last_revision(self._db)
        self._counter = counter
        self.entries: dict[str, Entry] = {}
        self._asked: set[str] = set()

    def ratio(self, model: str) -> float | None:
        return self._work.ratio(self._counter, model)

    def prefetch(self, request_ids: list[str]) -> None:
        self._asked.update(request_ids)
        self.entries |= entries.by_id(self._db, request_ids)

    def request(self, request_id: str) -> Request | None:
        if request_id not in self._asked:
            self._work.commit()  # it may be another transcript's
            self.prefetch([request_id])
        entry = self.entries.get(request_id)
        return entry.request if entry else None

    def weighed(self, request: Request) -> Request | None:
        if stored := self.request(request.id):
            self._work.weigh_thread(stored.subagent_id or stored.session_id)
            self.prefetch([request.id])
            stored = self.request(request.id)
        return stored if stored and stored.breakdown and stored.breakdown.doubt <= SAMPLES else None

    def fork_point(self, thread: str, first: Request, call: str) -> Request | None:
        self._work.weigh_thread(thread)
        for entry in weighing.latest_of_thread(self._db, thread, first.timestamp):
            request = entry.request
            fits = request.id != first.id and (request.prompt or 0) <= (first.prompt or 0)
            has_call = not call or any(link.id == call for link in request.calls)
            if fits and has_call and request.breakdown:
                return request
        return None


def _improvement(weighed: dict[str, Request], stored: dict[str, Entry]) -> writes.Change:
    """It changes no price, so it needs no price table."""
    before, after = [], []
    for request_id, request in weighed.items():
        if old := stored.get(request_id):
            kept = old.request.breakdown
            if kept is None or breakdown_rank(request.breakdown) > breakdown_rank(kept):
                before.append(old)
                after.append(
                    replace(old, request=replace(old.request, breakdown=request.breakdown))
                )
    return writes.Change(before, after, only_breakdowns=True)
