"""The agents that can be given hooks."""

from kontext_agent.install import claude_code, codex

HOSTS = {host.agent.name: host for host in (claude_code.HOST, codex.HOST)}
