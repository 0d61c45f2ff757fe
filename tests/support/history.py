"""A made-up history of both agents, of any size, whose totals are worked out as it is written.

Its shape follows public transcripts: about 14 KB and 4.5 lines a request, a median line near 1 KB
with a long tail, several lines a response, subagents, chat turns and cache rebuilds.
"""

import json
import random
import uuid
from collections import Counter
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

Json = dict[str, Any]
START = datetime(2026, 9, 1, tzinfo=UTC)
# USD per million tokens: input, cache read, 5-minute write, 1-hour write, output.
RATES = {
    "claude-opus-4-6": ("5", "0.5", "6.25", "10", "25"),
    "claude-sonnet-4-6": ("3", "0.3", "3.75", "6", "15"),
    "gpt-5.4": ("2.5", "0.25", "0", "0", "15"),
}
TOOLS = ["Bash"] * 5 + ["Read"] * 4 + ["Edit"] * 3 + ["Grep", "mcp__tracker__search"]
PROSE = """def return self import class value result error request cache if else for in
    "name" path/to/file.py = ( ) { } [ ] : , 0 1 42 naïve → \\d+ assert None True"""
WORDS = PROSE.split()


class History:
    def __init__(self, home: Path, seed: int) -> None:
        self.home, self.random, self.size = home, random.Random(seed), 0
        self.totals: dict[str, Counter[str]] = {"tools": Counter(), "all": Counter()}
        lines = (" ".join(self.random.choices(WORDS, k=9)) for _ in range(40_000))
        self.prose = "\n    ".join(lines)
        self.now = START

    def text(self, median: int, spread: float = 1.0) -> str:
        size = min(int(self.random.lognormvariate(0, spread) * median) + 1, 700_000)
        start = self.random.randrange(len(self.prose) - size)
        return self.prose[start : start + size]

    def token(self, prefix: str) -> str:
        return f"{prefix}01{self.random.getrandbits(88):022x}"

    def uuid4(self) -> str:
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))

    def uuid7(self) -> str:
        self.tick()
        bits = int(self.now.timestamp() * 1000) << 80 | 7 << 76 | 2 << 62
        return str(uuid.UUID(int=bits | self.random.getrandbits(62)))

    def tick(self) -> str:
        self.now += timedelta(milliseconds=self.random.randint(200, 4000))
        return self.now.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def bill(self, model: str, counts: tuple[int, ...], uses_tools: bool) -> None:
        pico = sum(int(n * Decimal(r) * 10**6) for n, r in zip(counts, RATES[model], strict=True))
        for scope in ("tools", "all") if uses_tools else ("all",):
            self.totals[scope].update(requests=1, tokens=sum(counts), pico_usd=pico)

    def write(self, path: Path, rows: list[Json]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (json.dumps(row, separators=(",", ":"), ensure_ascii=False) for row in rows)
        self.size += path.write_bytes("".join(f"{line}\n" for line in lines).encode())

    def claude(self, session: str, project: str, requests: int, agent: str | None = None) -> None:
        rows: list[Json] = []
        model = "claude-sonnet-4-6" if agent else "claude-opus-4-6"
        common = {"userType": "external", "cwd": f"/home/dev/{project}", "sessionId": session}
        common |= {"version": "2.1.222", "gitBranch": "main"} | (
            {"agentId": agent} if agent else {}
        )

        def add(kind: str, **fields: Any) -> None:
            head = {"parentUuid": rows[-1]["uuid"] if rows else None, "isSidechain": bool(agent)}
            tail = {"type": kind, "uuid": self.uuid4(), "timestamp": self.tick()}
            rows.append(head | fields | tail | common)

        cached, fresh, reads = 0, 18_000, False
        for number in range(requests):
            if not reads:
                add("user", message={"role": "user", "content": self.text(300)})
            if cached + fresh > 180_000:
                cached, fresh = 0, 30_000
            elif self.random.random() < 0.01:
                self.now += timedelta(minutes=70)
                cached, fresh = 0, cached + fresh
            width = self.random.choices([0, 1, 2, 3], [12, 74, 10, 4])[0] * (number < requests - 1)
            calls = [
                {"type": "tool_use", "id": self.token("toolu_"), "name": self.random.choice(TOOLS)}
                | {"input": {"command": self.text(200, 1.3)}}
                for _ in range(width)
            ]
            blocks: list[Json] = []
            if self.random.random() < 0.45:
                blocks.append(
                    {"type": "thinking", "thinking": self.text(700), "signature": "x" * 400}
                )
            if not calls or self.random.random() < 0.5:
                blocks.append({"type": "text", "text": self.text(200)})
            output = self.random.randint(40, 700)
            short, long = (fresh, 0) if agent else (0, fresh)
            usage = {"input_tokens": 3, "cache_creation_input_tokens": fresh}
            usage |= {"cache_read_input_tokens": cached, "output_tokens": output}
            split = {"ephemeral_5m_input_tokens": short, "ephemeral_1h_input_tokens": long}
            message = {
                "model": model,
                "id": self.token("msg_"),
                "type": "message",
                "role": "assistant",
            }
            end = {"stop_reason": "tool_use" if calls else "end_turn", "stop_sequence": None}
            detail = usage | {
                "cache_creation": split,
                "service_tier": "standard",
                "speed": "standard",
            }
            detail["iterations"] = [usage | {"cache_creation": split, "type": "message"}]
            request = self.token("req_")
            for block in blocks + calls:
                body = message | {"content": [block]} | end | {"usage": detail}
                add("assistant", message=body, requestId=request)
            self.bill(model, (3, cached, short, long, output), bool(calls or reads))
            cached, fresh, reads = cached + fresh, output, bool(calls)
            for call in calls:
                text = self.text(900, 1.5)
                fresh += len(text) // 3 + 12
                result = {"tool_use_id": call["id"], "type": "tool_result", "content": text}
                add(
                    "user",
                    message={"role": "user", "content": [result]},
                    toolUseResult={"stdout": text},
                )
            for _ in range(self.random.choice([0, 1, 1, 3])):
                add("attachment", attachment={"type": "hook_success", "stdout": self.text(400)})
        folder = self.home / ".claude/projects" / f"-home-dev-{project}"
        name = f"{session}/subagents/agent-{agent}.jsonl" if agent else f"{session}.jsonl"
        self.write(folder / name, rows)

    def codex(self, project: str, requests: int) -> None:
        rows: list[Json] = []
        thread, opened, cwd = self.uuid7(), self.now, f"/home/dev/{project}"

        def add(kind: str, /, **payload: Any) -> None:
            rows.append({"timestamp": self.tick(), "type": kind, "payload": payload})

        add("session_meta", id=thread, session_id=thread, cwd=cwd, originator="codex_cli_rs",
            cli_version="0.177.3", source="cli", model_provider="openai",
            base_instructions={"text": self.text(15_000, 0.1)})  # fmt: skip
        total: Counter[str] = Counter()
        cached, fresh, reads, turn = 0, 12_000, False, ""
        for number in range(requests):
            if not reads:
                turn = self.uuid7()
                add("event_msg", type="task_started", turn_id=turn)
                add("turn_context", turn_id=turn, model="gpt-5.4", cwd=cwd)
                prompt = [{"type": "input_text", "text": self.text(300)}]
                add("response_item", type="message", role="user", content=prompt)
            if cached + fresh > 200_000:
                cached, fresh = 0, 30_000
            width = self.random.choices([0, 1, 2, 4], [12, 58, 18, 12])[0] * (number < requests - 1)
            calls = [self.token("call_") for _ in range(width)]
            add("response_item", type="reasoning", summary=[], encrypted_content="x" * 900)
            if not calls:
                reply = [{"type": "output_text", "text": self.text(500)}]
                add("response_item", type="message", role="assistant", content=reply)
            for call in calls:
                add("response_item", type="function_call", name="exec_command",
                    arguments=json.dumps({"cmd": self.text(150)}), call_id=call)  # fmt: skip
            output = self.random.randint(40, 700)
            usage = {"input_tokens": cached + fresh, "cached_input_tokens": cached}
            usage |= {"cache_write_input_tokens": 0, "output_tokens": output}
            usage |= {
                "reasoning_output_tokens": output // 3,
                "total_tokens": cached + fresh + output,
            }
            total.update(usage)
            add("token_usage_record", thread_id=thread, turn_id=turn, session_id=thread,
                response_id=self.token("resp_"), model="gpt-5.4", usage=usage)  # fmt: skip
            self.bill("gpt-5.4", (fresh, cached, 0, 0, output), bool(calls or reads))
            cached, fresh, reads = cached + fresh, output, bool(calls)
            for call in calls:
                text = self.text(1100, 1.3)
                fresh += min(len(text) // 3, 15_000) + 12
                add("event_msg", type="exec_command_end", call_id=call, aggregated_output=text)
                add("response_item", type="function_call_output", call_id=call, output=text)
            info = {"total_token_usage": dict(total), "last_token_usage": usage}
            add("event_msg", type="token_count", info=info)
        name = f"{opened:%Y/%m/%d}/rollout-{opened:%Y-%m-%dT%H-%M-%S}-{thread}.jsonl"
        self.write(self.home / ".codex/sessions" / name, rows)

    def truth(self) -> Json:
        return {
            scope: (total["requests"], total["tokens"], Decimal(total["pico_usd"]) / 10**12)
            for scope, total in self.totals.items()
        }

    def add_session(self) -> None:
        self.now = START + timedelta(seconds=self.random.randrange(90 * 86_400))
        project = f"project{self.random.randrange(12)}"
        requests = min(int(self.random.lognormvariate(3.6, 1.1)) + 2, 1500)
        if self.random.random() < 0.3:
            self.codex(project, requests)
            return
        session = self.uuid4()
        self.claude(session, project, requests)
        for _ in range(self.random.choice([0, 0, 1, 2])):
            self.claude(session, project, self.random.randint(3, 25), self.token("a")[:17])


def write_history(home: Path, megabytes: int, seed: int = 1) -> Json:
    """Returns the true totals, by scope."""
    history = History(home, seed)
    while history.size < megabytes * 10**6:
        history.add_session()
    return history.truth()


def figures(total: Json) -> tuple[int, int, Decimal]:
    """A report's total, in the form of the truth."""
    return total["requests"], total["tokens"]["total"], Decimal(total["cost_usd"])
