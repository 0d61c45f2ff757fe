"""Editing config.toml, with the user's comments and layout kept."""

import re
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from kontext_agent.errors import KontextError
from kontext_agent.files import read_text
from kontext_agent.integrations import agent_files


def parse(path: Path, text: str) -> Any:
    """Codex reads TOML 1.1, and tomllib only 1.0."""
    try:
        return tomlkit.parse(text)
    except (TOMLKitError, ValueError, RecursionError) as error:
        raise KontextError(f"{path} is not valid TOML: {error}") from None


def inline(values: dict[str, Any]) -> object:
    table = tomlkit.inline_table()
    table.update(values)
    return table


class Config:
    def __init__(self, path: Path) -> None:
        self.path, self._text = path, read_text(path)
        self._document = parse(path, self._text)

    def get(self, table: str, key: str) -> Any:
        values = self._document.unwrap().get(table, {})
        if not isinstance(values, dict):
            raise KontextError(f"{self.path}: `{table}` must be a table.")
        return values.get(key)

    def set(self, table: str, key: str, value: object) -> None:
        if isinstance(value, dict) and re.search(rf"(?m)^\s*{table}\s*\.", self._text):
            value = inline(value)  # after dotted keys, a heading would take in the keys below it
        self._document.setdefault(table, {})[key] = value

    def delete(self, table: str, key: str) -> None:
        del self._document[table][key]
        if table in self._document and not self._document[table]:
            lines = self._document[table].as_string().splitlines()
            if not any(line.lstrip().startswith("#") for line in lines):
                del self._document[table]

    def diff(self) -> list[str]:
        return agent_files.diff(self.path, self._text, self._dump())

    def save(self) -> None:
        """A file that is left empty is deleted."""
        text = agent_files.with_line_ends_of(self.path, self._dump())
        agent_files.save_or_delete(self.path, text)

    def _dump(self) -> str:
        text: str = self._document.as_string()
        # The agent would not start with a broken file.
        if parse(self.path, text).unwrap() != self._document.unwrap():
            raise KontextError(f"{self.path} has a layout that cannot be edited safely.")
        if text == self._text:
            return text
        return text.rstrip("\n") + "\n" if text.strip() else ""
