"""Codex's lines in, requests out.

An *attempt* runs from the model's first item to its usage. Versions differ in where the usage is:

    from 0.155    items, token_usage_record, outputs, token_count
    0.135 on      items, outputs, token_count
    up to 0.130   items, token_count, outputs
    0.47          token_count, items and outputs

One file can mix them, so the reader goes by the lines and never by the version.
"""

import msgspec
from msgspec import Struct, field
from msgspec.structs import astuple, replace

from kontext_agent.names import tidy
from kontext_agent.transcripts.codex.records import Info, Line, Payload, tool_name
from kontext_agent.transcripts.codex.thread import COPY_PAUSE, Thread
from kontext_agent.transcripts.fields import TIERS, TRUSTED_ID_LENGTH, derived_id, timestamp
from kontext_agent.transcripts.reader import Reader, ReaderState
from kontext_agent.usage import MAX_LINKS, Kind, Link, Request, Tokens, unite

NAME = "codex"

_SERVER_CALLS = ("web_search_call", "image_generation_call")
_TURN_ENDS = ("task_complete", "turn_complete", "turn_aborted")
_REMEMBERED_CALLS = 32


class Attempt(Struct, omit_defaults=True):
    started: int
    reads: tuple[Link, ...]
    calls: tuple[Link, ...] = ()
    answered: bool = False
    compacts: bool = False


class State(ReaderState):
    thread: Thread = field(default_factory=Thread)
    model: str = ""
    tier: str = ""
    attempt: Attempt | None = None
    # A request that the next lines may yet show to be compaction.
    held: Request | None = None
    # A request whose usage came first, and whose items are still being read.
    open: Request | None = None
    previous: str = ""
    names: dict[str, str] = {}  # recent calls, by id
    due: list[str] = []  # calls with no output yet
    unread: dict[str, str] = {}  # outputs that no request with usage has read
    running_total: tuple[int, ...] = ()
    # The next token_count only repeats a token_usage_record.
    recorded: bool = False
    # Where the user's messages are announced as events, real replies are too; summaries are not.
    announces: bool = False
    reply_announced: bool = False


class CodexReader(Reader[Line, State]):
    decoder = msgspec.json.Decoder(Line)
    state_type = State

    def take(self, line: Line) -> None:
        payload = line.payload
        if payload is None:
            return
        if self.state.thread.inheriting:
            self._look_for_own_history(line, payload)
        if line.type == "response_item":
            self._take_item(line, payload)
        elif line.type == "event_msg":
            self._take_event(line, payload)
        elif line.type == "token_usage_record":
            self._take_record(line, payload)
        elif line.type == "turn_context":
            self._end_attempt()
            self.state.model = tidy(payload.model) or self.state.model
        elif line.type == "compacted":
            self._take_compaction(payload)
        elif line.type == "session_meta":
            self._take_meta(line, payload)

    def bridge_gap(self) -> None:
        """The lost line may have been an output, and every call gets one in the end."""
        state = self.state
        for call_id in state.due:
            self._note_output(call_id)

    def _take_meta(self, line: Line, meta: Payload) -> None:
        state = self.state
        state.time = timestamp(line.timestamp, state.time)
        if not state.thread.id:
            state.thread = Thread.of(meta)
            self.note_cwd(meta.cwd)
        elif meta.id != state.thread.id and not state.previous:
            state.thread.forked = state.thread.inheriting = True

    def _look_for_own_history(self, line: Line, payload: Payload) -> None:
        state, thread = self.state, self.state.thread
        before, state.time = state.time, timestamp(line.timestamp, state.time)
        if line.type == "token_usage_record":
            thread.inheriting = payload.thread_id != thread.id
            return
        if payload.type == "thread_settings_applied":
            own = payload.thread_id == thread.id
        elif payload.type in ("task_started", "turn_started"):
            own = bool(thread.owns_turn(payload.turn_id))
        else:
            own = False
        if own or (not thread.has_turn_ids and state.time - before >= COPY_PAUSE):
            self._end_attempt()
            state.unread.clear()
            thread.inheriting = False

    def _take_item(self, line: Line, item: Payload) -> None:
        kind = item.type or ""
        if kind.endswith("_output"):
            if item.call_id:
                self._take_output(tidy(item.call_id))
        elif kind.endswith("_call"):
            call_id = item.call_id or (item.id if isinstance(item.id, str) else "")
            name = tool_name(item.namespace, item.name or kind.removesuffix("_call"))
            self._take_model_item(line, Link(tidy(call_id), tidy(name)), kind not in _SERVER_CALLS)
        elif kind == "reasoning" or (kind == "message" and item.role == "assistant"):
            self._take_model_item(line)
        elif item.role == "user":
            self._release()

    def _take_model_item(
        self, line: Line, call: Link | None = None, answered: bool = False
    ) -> None:
        state = self.state
        if state.attempt and state.attempt.answered:
            self._end_attempt()
        if state.open:
            if call:
                state.open = replace(
                    state.open, kind="tool", calls=unite((*state.open.calls, call))
                )
            state.held = state.open
            self._publish_held()
        else:
            attempt = state.attempt or self._begin_attempt(line)
            if call:
                attempt.calls = unite((*attempt.calls, call))
            if line.metadata and line.metadata.compaction_output:
                attempt.compacts = True
        if call and answered and len(state.due) < MAX_LINKS:
            state.names[call.id] = call.name
            state.due.append(call.id)

    def _begin_attempt(self, line: Line) -> Attempt:
        state = self.state
        self._release()
        state.time = timestamp(line.timestamp, state.time)
        state.attempt = Attempt(state.time, self._unread())
        state.recorded = False
        state.due.clear()
        while len(state.names) > _REMEMBERED_CALLS:
            del state.names[next(iter(state.names))]
        return state.attempt

    def _take_output(self, call_id: str) -> None:
        state = self.state
        self._note_output(call_id)
        if call_id in state.due:
            state.due.remove(call_id)
            if state.attempt:
                state.attempt.answered = True

    def _note_output(self, call_id: str) -> None:
        state = self.state
        if len(state.unread) < MAX_LINKS:
            state.unread[call_id] = state.names.get(call_id, "")

    def _unread(self) -> tuple[Link, ...]:
        return unite(tuple([Link(*output) for output in self.state.unread.items()]))

    def _take_event(self, line: Line, event: Payload) -> None:
        state, kind = self.state, event.type
        if kind == "item_completed" and event.item:
            kind = event.item.type
        if kind == "token_count":
            self._take_token_count(line, event.info)
        elif kind in ("agent_message", "AgentMessage"):
            state.reply_announced = True
        elif kind in ("user_message", "UserMessage"):
            state.announces = True
        elif kind in ("task_started", "turn_started"):
            self._end_attempt()
            state.recorded = False
            thread = state.thread
            if thread.forked and not state.previous and thread.owns_turn(event.turn_id) is False:
                thread.inheriting = True
        elif kind in _TURN_ENDS:
            self._end_attempt()
        elif kind == "thread_settings_applied" and event.thread_settings:
            tier = event.thread_settings.service_tier
            state.tier = tier if tier in TIERS else ""

    def _take_record(self, line: Line, record: Payload) -> None:
        state = self.state
        tokens = record.usage.tokens() if record.usage else Tokens()
        request_id = record.response_id or ""
        if len(request_id) < TRUSTED_ID_LENGTH:
            request_id = derived_id(state.thread.id, line.timestamp, request_id, *astuple(tokens))
        self._finish(line, tidy(request_id), tokens, tidy(record.model) or state.model)
        state.recorded = True

    def _take_token_count(self, line: Line, info: Info | None) -> None:
        state = self.state
        total, last = (info.total_token_usage, info.last_token_usage) if info else (None, None)
        before = state.running_total
        if total:
            state.running_total = total.reading()
        repeats = total and state.running_total == before
        if state.recorded:
            state.recorded = False
        elif repeats or not (last and (last.input_tokens or last.output_tokens)):
            self._end_attempt(release=False)
        elif state.attempt or before or not state.thread.forked:  # else a fork's inherited total
            usage_first = state.attempt is None
            facts = (line.timestamp, *state.running_total, *last.reading())
            self._finish(line, derived_id(state.thread.id, *facts), last.tokens(), state.model)
            state.open = state.held if usage_first else None

    def _finish(self, line: Line, request_id: str, tokens: Tokens, model: str) -> None:
        """The usage of the attempt in hand has arrived."""
        state = self.state
        self._release()
        state.time = timestamp(line.timestamp, state.time)
        attempt = state.attempt or Attempt(state.time, self._unread())
        is_reply = state.attempt and (state.reply_announced or not state.announces)
        state.held = self._request(request_id, attempt, tokens, model)
        state.attempt, state.reply_announced = None, False
        if not attempt.compacts:
            for link in attempt.reads:
                state.unread.pop(link.id, None)
        if attempt.calls or attempt.compacts or is_reply:
            self._publish_held()

    def _end_attempt(self, release: bool = True) -> None:
        """An attempt that ends with no usage is a request with unknown counts."""
        state = self.state
        attempt, state.attempt, state.open = state.attempt, None, None
        if release:
            self._publish_held()
        # A bare message that no token_count follows was written by the client, not the model.
        if attempt and (attempt.calls or attempt.reads or not release):
            first_call = attempt.calls[0].id if attempt.calls else ""
            request_id = derived_id(state.thread.id, attempt.started, first_call)
            state.held = self._request(request_id, attempt, Tokens(), state.model)
            self._publish_held()

    def _take_compaction(self, compacted: Payload) -> None:
        state = self.state
        if held := state.held:
            named = compacted.compaction_response_id
            if not named or named == held.id or len(named) < TRUSTED_ID_LENGTH:
                state.held = replace(held, kind="compaction")
        self._end_attempt()
        state.unread.clear()

    def _request(self, request_id: str, attempt: Attempt, tokens: Tokens, model: str) -> Request:
        state, thread = self.state, self.state.thread
        kind: Kind = "tool" if attempt.calls or attempt.reads else "chat"
        return Request(
            id=request_id,
            agent=NAME,
            kind="compaction" if attempt.compacts else kind,
            model=model,
            timestamp=state.time,
            tokens=tokens,
            cache_write_1h=0,
            tier=state.tier,
            session_id=thread.session_id,
            subagent_id=thread.id if thread.subagent_type else "",
            subagent_type=thread.subagent_type,
            copied=thread.inheriting,
            calls=attempt.calls,
            reads=attempt.reads,
        )

    def _release(self) -> None:
        self.state.open = None
        self._publish_held()

    def _publish_held(self) -> None:
        state = self.state
        request, state.held = state.held, None
        if request and not request.copied:
            self.emit(request)
            if request.id != state.previous:
                self.begun.append((request, state.previous))
                state.previous = request.id
