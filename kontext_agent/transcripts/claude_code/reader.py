"""Claude Code's lines in, requests out.

A response is written as one line for each content block, and each line repeats its usage.
"""

from collections.abc import Iterator

import msgspec
from msgspec import field
from msgspec.structs import replace

from kontext_agent.names import tidy
from kontext_agent.transcripts.claude_code import counts
from kontext_agent.transcripts.claude_code.chain import Chain
from kontext_agent.transcripts.claude_code.records import Block, Line, Message, Usage
from kontext_agent.transcripts.fields import TRUSTED_ID_LENGTH, derived_id, timestamp
from kontext_agent.transcripts.reader import Reader, ReaderState
from kontext_agent.usage import Link, Request, merge, unite

NAME = "claude-code"

_THINKING = ("thinking", "redacted_thinking")
_NO_USAGE = Usage()


class State(ReaderState):
    chain: Chain = field(default_factory=Chain)
    # The response whose lines are being read.
    current: Request | None = None
    current_likeness: str = ""
    # The response with the latest timestamp, and whether older ones have been written since.
    latest: str = ""
    latest_time: int = 0
    replaying: bool = False


class ClaudeCodeReader(Reader[Line, State]):
    decoder = msgspec.json.Decoder(Line)
    state_type = State

    def __init__(self, saved: bytes = b"") -> None:
        super().__init__(saved)
        self._chain = self.state.chain
        self._previous_message: Message | None = None

    def take(self, line: Line) -> None:
        chain, message = self._chain, line.message
        if not self.state.cwd:
            self.note_cwd(line.cwd)
        if type(message) is not Message:
            response = self._after_compaction(line) if line.compact_metadata else None
        elif line.type == "user":
            response = self._take_user(line, message)
        elif line.type == "assistant" and message.model != "<synthetic>":
            response = self._take_response(line, message)
        else:
            response = None
        chain.place(line.uuid, chain.above(line.parent_uuid) if response is None else response)

    def bridge_gap(self) -> None:
        self._chain.bridge_gap()

    def _after_compaction(self, line: Line) -> str:
        """The chain goes on from the kept lines. `logicalParentUuid` can name an unwritten one."""
        kept = line.compact_metadata and line.compact_metadata.preserved_segment
        if not kept:
            return ""
        if self.state.replaying:
            # Some versions write old lines again before a boundary, and hang the kept ones on them.
            self._chain.place(kept.tail_uuid, self.state.latest)
        return self._chain.above(kept.tail_uuid)

    def _take_user(self, line: Line, message: Message) -> str:
        response = None
        if isinstance(message.content, list):
            for block in message.content:
                if block.type == "tool_result":
                    response = self._chain.answer(tidy(block.tool_use_id), line.parent_uuid)
        if response is None:
            self.state.current_likeness = ""
            return self._chain.begin_turn(line.parent_uuid)
        return response

    def _take_response(self, line: Line, message: Message) -> str:
        state, chain = self.state, self._chain
        before = chain.above(line.parent_uuid)
        request_id = message.id or ""
        trusted = len(request_id) >= TRUSTED_ID_LENGTH
        request_id = tidy(request_id) if trusted else self._derive_id(line, message)
        blocks = message.content if isinstance(message.content, list) else [Block("text")]
        calls, only_thinking = self._calls(request_id, blocks)

        if state.current and state.current.id == request_id:
            request = self._go_on(state.current, message, calls)
        else:
            request = self._begin(line, message, request_id, calls, before)
        if request is not state.current:
            # It includes the earlier lines' sighting, so only another sighting needs a merge.
            if self.requests.get(request_id) is state.current:
                self.requests[request_id] = request
            else:
                self.emit(request)
            state.current = request
        if message.usage and len(message.usage.iterations or ()) > 1:
            for iteration in _iterations(request, message, message.usage):
                self.emit(iteration)
        self._previous_message = message

        if only_thinking:
            return before  # if the attempt ends here, it is sent again and reads the same results
        if before != request_id:
            chain.unread.pop(before, None)
        chain.newest, chain.gap = request_id, False
        return request_id

    def _calls(self, request_id: str, blocks: list[Block]) -> tuple[tuple[Link, ...], bool]:
        calls: list[Link] = []
        only_thinking = True
        for block in blocks:
            if block.type not in _THINKING:
                only_thinking = False
                if block.type.endswith("tool_use"):
                    calls.append(Link(tidy(block.id), tidy(block.name)))
                    if block.type == "tool_use":  # a server's tool is answered in the same response
                        self._chain.call(request_id, calls[-1])
        return unite(tuple(calls)), only_thinking

    def _begin(
        self, line: Line, message: Message, request_id: str, calls: tuple[Link, ...], before: str
    ) -> Request:
        state, usage = self.state, message.usage or _NO_USAGE
        state.time = timestamp(line.timestamp, state.time)
        state.replaying = state.time < state.latest_time
        if not state.replaying:
            state.latest, state.latest_time = request_id, state.time
        reads = self._chain.results(before) if before != request_id else ()
        tokens, cache_write_1h = counts.tokens_of(usage)
        model = tidy(message.model)
        origin = line.request_session_id or line.session_id
        subagent = tidy(line.agent_id or "sidechain") if line.is_sidechain or line.agent_id else ""
        request = Request(
            id=request_id,
            agent=NAME,
            kind="tool" if calls or reads else "chat",
            model=model,
            timestamp=state.time,
            tokens=tokens,
            cache_write_1h=cache_write_1h,
            provisional=counts.is_provisional(tokens.output, message.stop_reason, usage),
            tier=counts.tier_of(usage, model),
            session_id=tidy(origin),
            subagent_id=subagent,
            subagent_type=tidy(line.attribution_agent) if subagent else "",
            copied=origin != line.session_id or not line.parent_uuid or bool(line.forked_from),
            calls=calls,
            reads=reads,
        )
        self.begun.append((request, before))
        return request

    def _go_on(self, request: Request, message: Message, calls: tuple[Link, ...]) -> Request:
        """A later line may add a call and, in some versions, better counts."""
        if calls:
            request = replace(request, kind="tool", calls=unite(request.calls + calls))
        previous, usage = self._previous_message, message.usage or _NO_USAGE
        if previous and (usage, message.stop_reason) == (previous.usage, previous.stop_reason):
            return request
        tokens, cache_write_1h = counts.tokens_of(usage)
        sighting = replace(
            request,
            tokens=tokens,
            cache_write_1h=cache_write_1h,
            provisional=counts.is_provisional(tokens.output, message.stop_reason, usage),
            tier=counts.tier_of(usage, request.model),
        )
        return merge(request, sighting)

    def _derive_id(self, line: Line, message: Message) -> str:
        """An id for a response whose own is missing, or is a gateway's."""
        for reference in (line.request_ref, line.request_id):
            if reference and len(reference) >= TRUSTED_ID_LENGTH:
                return derived_id(message.id, reference)
        # Lines of one response agree on the size of the prompt, which grows between responses.
        state = self.state
        tokens = counts.tokens_of(message.usage or _NO_USAGE)[0]
        prompt = (tokens.input, tokens.cache_read, tokens.cache_write)
        likeness = derived_id(message.id, line.request_id, line.agent_id, prompt)
        if state.current and likeness == state.current_likeness:
            # With no counts to go by, a result between two lines has to mean a new response.
            answered = tokens.input is None and self._chain.results(state.current.id)
            if not answered:
                return state.current.id
        state.current_likeness = likeness
        return derived_id(message.id, line.uuid or line.session_id, line.timestamp)


def _iterations(parent: Request, message: Message, usage: Usage) -> Iterator[Request]:
    for index, entry in counts.billed_apart(message, usage.iterations or []):
        tokens, cache_write_1h = counts.tokens_of(entry)
        yield replace(
            parent,
            id=tidy(f"{parent.id}#{index}"),
            model=tidy(entry.model),
            tokens=tokens,
            cache_write_1h=cache_write_1h,
            provisional=False,
            calls=(),
            reads=(),
        )
