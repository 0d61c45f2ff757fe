"""The sample fleet's requests, with all that a laptop sends when every `send_…` setting is on."""

import random

from msgspec.structs import replace

from kontext_agent.breakdown import (
    CALL,
    MEMORY_FILES,
    REASONING,
    SKILL,
    SKILL_LISTING,
    TEXT,
    Detail,
    Step,
)

SHELLS = ("Bash", "exec_command")
PROGRAMS = (
    *("git diff", "git status", "git log", "pytest", "rg", "ls", "cat", "sed", "find", "make"),
    *("npm test", "cargo test", "go test", "docker logs", "curl", "tsc"),
)
PROGRAMS_IN_A_SESSION = 6
SKILLS = {f"{SKILL}skill-{n}": 80 for n in range(12)}
EFFORTS = {"claude-code": ("", "medium", "high"), "codex": ("low", "medium", "high", "xhigh")}


def detailed(requests):
    """Each request follows the one before it in its thread."""
    last = {}
    for request in requests:
        thread = request.session_id, request.subagent_id
        before, last[thread] = last.get(thread), request
        chance = random.Random(request.session_id)
        yield replace(
            request,
            branch=chance.choice(("main", f"feature-{chance.randrange(10_000)}")),
            effort=chance.choice(EFFORTS[request.agent]),
            payer=chance.choice(("api", "subscription")) if request.agent == "codex" else "",
            breakdown=request.breakdown and _with_details(request, before, chance),
        )


def _with_details(request, before, chance):
    parts = request.breakdown.parts
    tools = [part.name for part in parts if part.source == "tool"]
    programs = chance.sample(PROGRAMS, PROGRAMS_IN_A_SESSION)
    names = {
        ("instructions", ""): [MEMORY_FILES, SKILL_LISTING],
        ("output", ""): [REASONING, TEXT, *(CALL + tool for tool in tools)],
        **{("tool", shell): programs for shell in SHELLS},
    }
    step = Step(
        follows=before.id if before else "",
        pause=(request.timestamp - before.timestamp) // 1000 if before else 0,
        preamble=sum(p.size for p in parts if p.source in ("instructions", "definitions")),
        new=sum(part.new for part in parts),
        results=tuple(part.new for part in parts if part.source == "tool" and part.new),
    )
    wrote = [REASONING, TEXT, *(CALL + call.name for call in request.calls)]
    return replace(
        request.breakdown,
        parts=tuple(_split(part, names.get((part.source, part.name), [])) for part in parts),
        step=step,
        wrote=dict.fromkeys(wrote, request.tokens.output // len(wrote)),
        skills={} if before else SKILLS,
        blocks=len(wrote),
    )


def _split(part, names):
    shares = len(names) + 1
    cached, uncached = part.cached // shares, (part.resent + part.new) // shares
    return replace(part, details=tuple(Detail(name, cached, uncached) for name in names))
