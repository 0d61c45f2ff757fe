"""A machine in private namespaces: its own /etc, /run and processes, and only loopback."""

import json
import os
import shutil
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest

from tests.support.processes import BIN, eventually

REPOSITORY = Path(__file__).parents[2]
UID = 4242
# An ordinary user with no privileges, who still owns the files of whoever runs the tests.
_AS_USER = ("unshare", f"--map-user={UID}", f"--map-group={UID}")
_UNSHARE = ("unshare", "--cgroup", "--mount", "--net", "--pid", "--fork", "--kill-child")

_BOOT = f"""
set -e
ip link set lo up
mount -t proc proc /proc
mount -t tmpfs tmpfs /run
mkdir -p /run/systemd/system /run/systemd/unit-root
mkdir -p -m 700 /run/user/{UID}
[ -z "$2" ] || mount -t cgroup2 none /sys/fs/cgroup
for folder in opt usr/lib/systemd/user etc; do
    [ ! -d "$1/$folder" ] || mount --bind "$1/$folder" "/$folder"
done
echo ready
read -r
"""


def require(condition, reason):
    if not condition:
        (pytest.fail if os.environ.get("KONTEXT_TEST_SYSTEM") else pytest.skip)(reason)


def require_downloads():
    if not os.environ.get("KONTEXT_TEST_SYSTEM"):
        pytest.skip("downloads the requirements: set KONTEXT_TEST_SYSTEM=1")


def pip_environment(home):
    """A scratch home, with the way to this machine's package index."""
    wanted = ("PIP_", "SSL_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
    passed = {name: value for name, value in os.environ.items() if name.upper().startswith(wanted)}
    return passed | {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}


@cache
def _can_unshare():
    if os.geteuid() or not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        return False
    return subprocess.run([*_UNSHARE, *_AS_USER, "true"], capture_output=True).returncode == 0


class Sandbox:
    """Whatever is under `root`'s etc, opt and usr/lib/systemd/user appears at that place."""

    def __init__(self, root, systemd=False, programs=BIN):
        require(_can_unshare(), "needs Linux, root, iproute2 and namespaces")
        self.root, self.home, self.programs = root, root / "home/a dev 100%", programs
        self.state = self.home / ".local/state/kontext-agent"
        self.env = {"PATH": os.defpath, "HOME": str(self.home), "LANG": "C.UTF-8"}
        self.env["XDG_RUNTIME_DIR"] = f"/run/user/{UID}"
        self._cgroup = _cgroup_path() if systemd else None
        self._children = []

    def __enter__(self):
        self.home.mkdir(parents=True, exist_ok=True)
        (etc := self.root / "etc").mkdir(exist_ok=True)
        (etc / "passwd").write_text(f"dev:x:{UID}:{UID}::{self.home}:/bin/bash\n")
        (etc / "group").write_text(f"dev:x:{UID}:\n")
        (etc / "hosts").write_text("127.0.0.1 localhost\n")
        (etc / "machine-id").write_text(f"{os.urandom(16).hex()}\n")
        if self._cgroup:
            self._cgroup.mkdir()
        self._init = subprocess.Popen(
            [
                *self._in_cgroup(),
                *_UNSHARE,
                "bash",
                "-c",
                _BOOT,
                "-",
                self.root,
                self._cgroup or "",
            ],
            env={"PATH": f"{os.defpath}:/usr/sbin:/sbin"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._init.stdout.readline() == b"ready\n"
        return self

    def __exit__(self, *exception):
        self._init.communicate(b"\n")  # when process 1 ends, the kernel ends all the others
        for child in self._children:
            child.communicate()
        if self._cgroup:
            eventually(self._remove_cgroup)

    def log_in(self):
        """Start the user's service manager."""
        manager = ["/lib/systemd/systemd", "--user", "--log-target=console"]
        with (self.root / "manager.log").open("ab") as log:
            command = [*self._in_cgroup(), *self._command(manager)]
            self._children.append(subprocess.Popen(command, env=self.env, stdout=log, stderr=log))
        eventually(lambda: self.systemctl("is-active", "default.target"), "active")

    def attempt(self, *command, stdin="", as_root=False, **env):
        return subprocess.run(
            self._command(command, as_root),
            env=self.env | env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def run(self, *command, **options):
        done = self.attempt(*command, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def spawn(self, *command):
        child = subprocess.Popen(
            self._command(command), env=self.env, stdout=subprocess.PIPE, text=True
        )
        self._children.append(child)
        return child

    def kontext(self, *arguments, **options):
        return self.run(self.programs / "kontext-agent", *arguments, **options)

    def findings(self, check, **env):
        done = self.attempt(self.programs / "kontext-agent", "doctor", "--json", **env)
        return [f for f in json.loads(done.stdout)["findings"] if f["check"] == check]

    def systemctl(self, *arguments):
        return self.attempt("systemctl", "--user", *arguments).stdout.strip()

    def service_pid(self):
        """0 unless the service has said that it is ready."""
        shown = self.systemctl("show", "-p", "MainPID,ActiveState", "kontext-agent.service")
        unit = dict(line.split("=") for line in shown.splitlines())
        return int(unit["MainPID"]) if unit["ActiveState"] == "active" else 0

    def daemon_pid(self, **env):
        return json.loads(self.kontext("status", "--json", **env))["daemon"]["pid"]

    def requests(self, **env):
        return json.loads(self.kontext("report", "--json", **env))["total"]["requests"]

    def _command(self, command, as_root=False):
        pid = self._init.pid
        spaces = ["--cgroup", "--mount", "--net", f"--pid=/proc/{pid}/ns/pid_for_children"]
        user = () if as_root else _AS_USER
        return ["nsenter", f"--target={pid}", *spaces, *user, *map(str, command)]

    def _in_cgroup(self):
        join = ["sh", "-c", 'echo $$ >"$0/cgroup.procs" && exec "$@"', self._cgroup]
        return join if self._cgroup else []

    def _remove_cgroup(self):
        for folder, _, _ in os.walk(self._cgroup, topdown=False):
            with suppress(OSError):  # while its last processes are dying
                os.rmdir(folder)
        return not self._cgroup.exists()


def _cgroup_path():
    """For an empty leaf under this process's own, with no controllers."""
    require(Path("/lib/systemd/systemd").exists(), "needs systemd")
    mounts = subprocess.run(["findmnt", "-nt", "cgroup2", "-o", "TARGET"], capture_output=True)
    require(mounts.stdout, "needs cgroup v2")
    own = Path("/proc/self/cgroup").read_text().partition("0::/")[2].strip()
    parent = Path(mounts.stdout.decode().splitlines()[0], own)
    require(os.access(parent, os.W_OK), "needs a writable cgroup")
    return parent / f"kontext-test-{os.urandom(4).hex()}"
