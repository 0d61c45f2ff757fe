"""Reading the files that people write, and replacing files safely."""

import os
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from kontext_agent.errors import KontextError


def read_text(path: Path) -> str:
    """The file's text, which is empty if there is no such file."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise KontextError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise KontextError(f"{path} cannot be read: {error.strerror}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise KontextError(f"{path} is not valid TOML: {error}") from None


def plain_keys(table: dict[str, Any], place: object) -> dict[str, Any]:
    """The table with its keys in lower case and with underscores, however they were typed."""
    plain: dict[str, Any] = {}
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        if name in plain:
            raise KontextError(f"{place}: `{name}` is set twice.")
        plain[name] = value
    return plain


def replace_file(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Write the file whole or not at all. A symlink stays a symlink."""
    target = path.resolve()
    descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with open(descriptor, "wb") as file:
            os.fchmod(descriptor, mode)
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, target)
    except BaseException:
        os.unlink(draft)
        raise
