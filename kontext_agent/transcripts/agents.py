"""The agents whose transcripts can be read."""

from kontext_agent.transcripts.claude_code import CLAUDE_CODE
from kontext_agent.transcripts.codex import CODEX

AGENTS = {agent.name: agent for agent in (CLAUDE_CODE, CODEX)}
