"""MCP tools are named mcp__<server>__<tool>."""


def server_of(tool: str) -> str:
    """The tool's MCP server, or "" if the tool is the agent's own."""
    return tool.split("__")[1] if tool.startswith("mcp__") else ""
