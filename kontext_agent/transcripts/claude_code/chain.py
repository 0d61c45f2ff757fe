"""Which response a line descends from, and which tool results are still unread.

Lines form a tree through `parentUuid`. Keeping the whole tree would make the saved state grow with
the session, so only three things are kept: the newest lines, the lines of responses whose results
are unread, and the places where the user's turns began, to which a rewind returns.
"""

from itertools import compress, islice
from typing import TypeVar

from msgspec import Struct

from kontext_agent.names import tidy
from kontext_agent.usage import MAX_LINKS, Link, unite

RECENT_LINES = 16
MAX_LINES = 256
TRIM_EVERY = 48
MAX_TURNS = 64
MAX_UNREAD = 32

Value = TypeVar("Value")


class Unread(Struct, array_like=True, gc=False):
    """The calls of one response, until a later response reads their results."""

    calls: dict[str, Link]
    answered: tuple[Link, ...] = ()
    # A line was lost while a result was due, so every call is taken as answered.
    presumed: bool = False


class Chain(Struct, omit_defaults=True):
    lines: dict[str, str] = {}  # a line's uuid → the nearest response above it, or ""
    turns: dict[str, str] = {}  # the same, for the parents of prompts
    unread: dict[str, Unread] = {}
    newest: str = ""
    gap: bool = False
    trim_at: int = TRIM_EVERY

    def above(self, parent: str | None) -> str:
        """The response that a child of this line follows."""
        if parent is None:
            return ""
        response = self.lines.get(parent)
        if response is None:
            return self.turns.get(parent, self.newest if self.gap else "")
        return response

    def place(self, uuid: str | None, response: str) -> None:
        if uuid:
            self.lines[uuid] = response

    def begin_turn(self, parent: str | None) -> str:
        response = self.above(parent)
        if parent is not None and parent in self.lines:
            self.turns[parent] = response
            _drop_oldest(self.turns, MAX_TURNS)
        return response

    def call(self, response: str, link: Link) -> None:
        unread = self.unread.get(response)
        if unread is None:
            self.unread[response] = Unread({link.id: link})
            if len(self.unread) > MAX_UNREAD:
                _drop_oldest(self.unread, MAX_UNREAD)
        elif len(unread.calls) < MAX_LINKS:
            unread.calls[link.id] = link

    def answer(self, call_id: str, parent: str | None, response: str) -> str:
        """Note a result whose line hangs under `response`. Returns the response that called."""
        unread = self.unread.get(response)
        if unread is None or call_id not in unread.calls:
            call_id = tidy(call_id)
            response = self._find_caller(call_id, parent, response)
            unread = self.unread.get(response)
        if unread and call_id in unread.calls and len(unread.answered) < MAX_LINKS:
            unread.answered += (unread.calls[call_id],)
        return response

    def results(self, response: str) -> tuple[Link, ...]:
        """What the response after this one reads."""
        unread = self.unread.get(response)
        if unread is None:
            return ()
        return unite(tuple(unread.calls.values()) if unread.presumed else unread.answered)

    def bridge_gap(self) -> None:
        self.gap = True
        unread = self.unread.get(self.newest)
        if unread and len(unread.answered) < len(unread.calls):
            unread.presumed = True

    def trim(self) -> None:
        lines, uuids = self.lines, list(self.lines)
        is_unread = map(self.unread.__contains__, lines.values())
        needed = list(compress(uuids[:-RECENT_LINES], is_unread))
        self.lines = {uuid: lines[uuid] for uuid in needed[-MAX_LINES:] + uuids[-RECENT_LINES:]}
        self.trim_at = len(self.lines) + TRIM_EVERY

    def _find_caller(self, call_id: str, parent: str | None, above: str) -> str:
        for response in reversed(self.unread):
            if call_id in self.unread[response].calls:
                return response
        if above and parent in self.lines and not self.gap:
            return above  # a repeat of a result that was already read
        # The call's own line is lost, or lies in another file.
        unread = self.unread.get(above)
        response = above if unread and unread.presumed else f"before {call_id}"
        self.call(response, Link(call_id, ""))
        return response


def _drop_oldest(entries: dict[str, Value], limit: int) -> None:
    for key in list(islice(entries, max(len(entries) - limit, 0))):
        del entries[key]
