"""Codex: one rollout file for each thread, subagents included."""

from kontext_agent.agents import providers
from kontext_agent.agents.agent import Agent, on_use
from kontext_agent.agents.codex.name import NAME
from kontext_agent.agents.codex.source import HOME, SOURCE

CODEX = Agent(
    name=NAME,
    title="Codex",
    home=HOME,
    source=SOURCE,
    reader_type=on_use(__name__, "reader.CodexReader"),
    contents=on_use(__name__, "contents.contents"),
    integration=on_use(__name__, "hooks.HOOKS"),
    features={
        "statusline": on_use(__name__, "integration_mcp.FOOTER"),
        "mcp": on_use(__name__, "integration_mcp.MCP_SERVER"),
    },
    limits=on_use(__name__, "limits.read_limits"),
    provider_of=providers.by_model(otherwise=providers.OPENAI),
    labeller=on_use(__name__, "labels.LABELLER"),
    calling_session=on_use(__name__, "caller.calling_session"),
    advice=on_use(__name__, "advice.ADVICE"),
    line_type=on_use(__name__, "contents.Line"),
    command_output=on_use(__name__, "contents.command_output"),
)
