"""The hook: note the transcript, see that a daemon will read it, and exit 0 in silence.

It runs inside the agent's turn, so it imports only the standard library, and little of that: it
uses `json`'s C parts directly, since `json` itself imports `re`, which doubles the hook's cost.
Whatever it printed would go to the model, and an exit code of 2 would block the agent.
"""

import _json
import os
import select
import sys
import time
import zlib

MAX_INPUT_BYTES = 64 * 2**20
MAX_INPUT_SECONDS = 1.0
MAX_PATH = 4096
MAX_NOTES = 10_000
# A service manager that has left a note this long is not going to start the daemon.
MANAGER_PATIENCE_SECONDS = 30

# The agent's environment holds its secrets, so the daemon gets only these.
INHERITED = (
    *("HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("KONTEXT_AGENT_HOME", "KONTEXT_AGENT_SYSTEM_DIR", "CLAUDE_CONFIG_DIR", "CODEX_HOME"),
    *("XDG_CONFIG_HOME", "XDG_STATE_HOME"),
)


class _JsonOptions:
    strict = False
    parse_int = parse_float = parse_constant = len  # no number is of interest, so none is parsed

    def __getattr__(self, name: str) -> None:
        """Every other option is off, whichever ones this version of Python asks for."""


def main() -> None:
    try:
        _run(sys.argv[1])
    finally:
        os._exit(0)


def state_folder() -> str:
    """The same answer as `Folders.of_user().state`, without the cost of importing platformdirs."""
    if home := os.environ.get("KONTEXT_AGENT_HOME"):
        return os.path.abspath(os.path.expanduser(home))
    base = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(base):
        usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/state"
        base = os.path.expanduser(usual)
    return os.path.join(base, "kontext-agent")


def note_for(agent: str, payload: bytes) -> bytes | None:
    """What the spool keeps of the hook's input: paths and names, chosen by allow-list."""
    try:
        scan = _json.make_scanner(_JsonOptions())  # type: ignore[arg-type]
        event, _ = scan(payload.decode(errors="replace").lstrip("\ufeff \t\r\n"), 0)
    except Exception:  # which kind depends on the version of Python
        return None
    if not isinstance(event, dict) or not _is_name(agent):
        return None
    note = {"agent": agent}
    for key in ("transcript_path", "agent_transcript_path"):
        if _is_transcript_path(path := event.get(key)):
            note[key] = os.path.abspath(os.path.expanduser(str(path)))
    for key in ("agent_id", "agent_type"):
        if _is_name(name := event.get(key)):
            note[key] = str(name)
    members = (f'"{key}": {_json.encode_basestring_ascii(text)}' for key, text in note.items())
    return ("{" + ", ".join(members) + "}").encode()


def _is_transcript_path(path: object) -> bool:
    if not isinstance(path, str) or len(path) > MAX_PATH or "\0" in path:
        return False
    try:
        os.fsencode(path)
    except UnicodeEncodeError:  # half a surrogate pair, which no file's name can hold
        return False
    return path.endswith((".jsonl", ".jsonl.zst"))


def _is_name(name: object) -> bool:
    return isinstance(name, str) and 0 < len(name) <= 128 and name.isprintable()


def _run(agent: str) -> None:
    note = note_for(agent, _read_input())
    if note is None:
        return
    os.umask(0o077)
    state = state_folder()
    os.makedirs(f"{state}/spool", exist_ok=True)
    waiting = os.listdir(f"{state}/spool")
    managed = os.path.exists(f"{state}/daemon.managed") and not _neglected(state, waiting)
    if len(waiting) < MAX_NOTES:
        _leave_note(state, note)
    if not managed:
        _start_daemon(state)


def _read_input() -> bytes:
    chunks, size = [], 0
    while size <= MAX_INPUT_BYTES and select.select([0], [], [], MAX_INPUT_SECONDS)[0]:
        if not (chunk := os.read(0, 2**20)):
            break
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)


def _neglected(state: str, notes: list[str]) -> bool:
    try:
        written = [os.stat(f"{state}/spool/{name}").st_mtime for name in notes[:8]]
    except FileNotFoundError:
        return False  # a daemon has just taken it
    return any(abs(time.time() - moment) > MANAGER_PATIENCE_SECONDS for moment in written)


def _leave_note(state: str, note: bytes) -> None:
    """A note is named for its content, so a session's many hooks leave one file."""
    draft = f"{state}/note-{os.getpid()}.tmp"
    try:
        with open(draft, "wb") as file:
            file.write(note)
        os.replace(draft, f"{state}/spool/{zlib.crc32(note):08x}{zlib.adler32(note):08x}.json")
    except OSError:
        os.unlink(draft)
        raise


def _start_daemon(state: str) -> None:
    """Fork twice, since an agent kills a hook's descendants even in a session of their own."""
    lock = os.open(f"{state}/daemon.lock", os.O_RDWR | os.O_CREAT, 0o600)
    os.lockf(lock, os.F_TEST, 0)  # raises if a daemon runs
    if child := os.fork():
        os.waitpid(child, 0)
        return
    os.setsid()
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    if os.fork():
        return
    # Of many hooks at once, one gets past here. The lock lasts through exec.
    os.lockf(lock, os.F_TLOCK, 0)
    os.set_inheritable(lock, True)
    os.closerange(3, lock)
    os.closerange(lock + 1, 65_536)
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    if "KONTEXT_AGENT_HOME" in environment:
        environment["KONTEXT_AGENT_HOME"] = state
    os.chdir("/")
    command = [sys.executable, "-P", "-m", "kontext_agent", "run", "--exit-when-idle"]
    os.execve(sys.executable, command, environment)


if __name__ == "__main__":
    main()
