"""What the agents do, which is to write a transcript and run a hook, and ways to see the result."""

import json
import subprocess

from kontext_agent.demo.sessions import ClaudeCodeSession

FILES = {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}


def transcript(home, seed=0, kind=ClaudeCodeSession, **options):
    """A session of two tool requests."""
    session = kind(seed, **options)
    session.prompt()
    session.use("Bash", 50)
    session.respond()
    session.prompt()
    return session.write(home)


def event(path):
    return json.dumps({"hook_event_name": "Stop", "transcript_path": str(path)})


def command_in(file):
    return json.loads(file.read_text())["hooks"]["Stop"][-1]["hooks"][0]["command"]


def fire(file, path, env):
    command = ["/bin/sh", "-c", command_in(file)]
    done = subprocess.run(command, input=event(path), env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def snapshot(*folders):
    paths = (path for folder in folders for path in folder.rglob("*"))
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_ino) for path in paths}


def unwrapped(text):
    return " ".join(text.split())
