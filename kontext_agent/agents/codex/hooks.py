"""Codex keeps hooks in a file of their own, and its user's approval of them in config.toml.

That approval is only ever read here. Giving it is the user's business.
"""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from kontext_agent.agents.codex.integration_config import parse
from kontext_agent.agents.codex.name import NAME
from kontext_agent.agents.codex.source import HOME
from kontext_agent.files import read_text
from kontext_agent.integrations.hook_file import HookFile
from kontext_agent.integrations.hook_table import Placed
from kontext_agent.integrations.hooks import ASK_ADMINISTRATOR, Approval, Obstacle, SettingsHooks

_DEFAULT_TIMEOUT = 600


def _obstacle(own: HookFile, managed_folder: Path, managed: bool) -> Obstacle | None:
    policy, config = managed_folder / "requirements.toml", _config_path(own)
    # The first of these that has the key decides.
    layers = (policy, managed_folder / "managed_config.toml", config, managed_folder / config.name)
    for path in layers:
        if (enabled := _hooks_feature(_read(path))) is False:
            fix = "Remove that setting." if path == config else ASK_ADMINISTRATOR
            if path == layers[-1]:
                fix = f"Set `hooks = true` under `[features]` in {config}."
            return Obstacle.to_hooks(f"{path} turns `features.hooks` off", fix)
        if enabled:
            break
    if managed:
        return None
    if _read(policy).get("allow_managed_hooks_only") is True:
        return Obstacle.to_hooks(f"{policy} sets `allow_managed_hooks_only`", ASK_ADMINISTRATOR)
    if strays := sorted(own.document.keys() - {"hooks", "description"}):
        cause = f"Codex ignores {own.path} for its key `{strays[0]}`"
        return Obstacle.to_hooks(cause, "Remove that key.")
    settings = _read(config)
    if any(_state(settings, own, hook).get("enabled") is False for hook in own.hooks):
        fix = "Switch them on with /hooks in Codex."
        return Obstacle.to_hooks("they are switched off in Codex", fix)
    return None


def _is_approved(own: HookFile) -> bool:
    config = _read(_config_path(own))
    return all(_state(config, own, h).get("trusted_hash") == _fingerprint(h) for h in own.hooks)


def _read(path: Path) -> dict[str, Any]:
    settings: dict[str, Any] = parse(path, read_text(path)).unwrap()
    return settings


def _config_path(own: HookFile) -> Path:
    return own.path.with_name("config.toml")


def _hooks_feature(config: dict[str, Any]) -> object:
    features = _table(config, "features")
    return features.get("hooks", features.get("codex_hooks"))  # its older name


def _state(config: dict[str, Any], own: HookFile, hook: Placed) -> dict[str, Any]:
    """The file may be named by its home as given, or with links resolved."""
    states = _table(_table(config, "hooks"), "state")
    place = f"{own.path.name}:{_snake_case(hook.event)}:{hook.group}:{hook.position}"
    homes = (own.path.parent, os.path.realpath(own.path.parent))
    return next(filter(None, (_table(states, f"{home}/{place}") for home in homes)), {})


def _fingerprint(hook: Placed) -> str:
    """Codex's hash of a hook's definition."""
    handler = {"async": False, "timeout": _DEFAULT_TIMEOUT} | hook.handler
    identity = {"event_name": _snake_case(hook.event), "hooks": [handler]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"


def _table(parent: dict[str, Any], key: str) -> dict[str, Any]:
    return value if isinstance(value := parent.get(key), dict) else {}


def _snake_case(event: str) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", event).lower()


HOOKS = SettingsHooks(
    agent=NAME,
    home=HOME,
    program="codex",
    hook_file_name="hooks.json",
    managed_folders=("codex", "../../etc/codex"),  # /etc/codex on both
    managed_patterns=("hooks.json",),
    obstacle=_obstacle,
    approval=Approval(
        "Codex runs no hook until you approve it.",
        "Start `codex` and approve them when it asks, or with /hooks.",
        _is_approved,
    ),
)
