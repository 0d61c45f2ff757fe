"""The units, under a real `systemd --user`."""

import json

import pytest

from tests.install.sandbox import Sandbox
from tests.install.support import FILES, command_in, event, transcript
from tests.support.processes import eventually

SERVICE, PATH = "kontext-agent.service", "kontext-agent.path"


@pytest.fixture
def box(tmp_path):
    with Sandbox(tmp_path, systemd=True) as box:
        (box.home / ".claude").mkdir()
        box.log_in()
        yield box


def hook(box, seed):
    command = command_in(box.home / FILES["claude-code"])
    assert box.run("sh", "-c", command, stdin=event(transcript(box.home, seed))) == ""


def test_the_service_from_setup_to_uninstall(box):
    assert "Started under systemd" in box.kontext("setup")
    units = [box.home / ".config/systemd/user" / name for name in (SERVICE, PATH)]
    box.run("systemd-analyze", "--user", "verify", "--recursive-errors=yes", *units)
    assert box.systemctl("is-enabled", SERVICE, PATH).split() == ["enabled", "enabled"]
    assert box.service_pid() == box.daemon_pid()
    assert [f["level"] for f in box.findings("service")] == ["ok"]

    box.systemctl("stop", SERVICE)
    hook(box, 1)
    woken = eventually(box.service_pid)
    eventually(box.requests, 2)
    assert (box.state / "daemon.log").read_text().count('"started"') == 2  # none by the hook
    status = box.run("cat", f"/proc/{woken}/status")
    assert "NoNewPrivs:\t1" in status and "Seccomp:\t2" in status
    assert box.systemctl("show", "--value", "-p", "WatchdogTimestampMonotonic", SERVICE) != "0"

    box.run("sh", "-c", f"kill -9 {woken}")
    eventually(lambda: box.service_pid() not in (0, woken))
    hook(box, 2)
    eventually(box.requests, 4)

    box.kontext("uninstall")
    assert box.systemctl("list-units", "--all", "--no-legend", "kontext-agent*") == ""
    assert list((box.home / ".config").rglob("kontext-agent.*")) == []
    assert box.daemon_pid() is None
    assert box.requests() == 4


def test_stop_ends_both_units_and_the_service_later_takes_over_from_a_hooks_daemon(box):
    box.kontext("setup")
    assert "Stopped the daemon" in box.kontext("stop")
    assert box.systemctl("is-active", SERVICE, PATH).split() == ["inactive", "inactive"]
    assert [f["level"] for f in box.findings("service")] == ["warning"]

    hook(box, 1)
    eventually(box.requests, 2)
    from_hook = box.daemon_pid()
    assert from_hook and not box.service_pid()

    box.systemctl("start", SERVICE)
    assert box.daemon_pid() == box.service_pid() != from_hook


@pytest.mark.parametrize("variable", ["KONTEXT_AGENT_HOME", "XDG_STATE_HOME"])
def test_service_and_hook_use_the_folders_of_the_shell_that_ran_setup(box, variable):
    elsewhere = box.root / 'it\'s "$HOME" %h \\ é'
    shell = {variable: str(elsewhere), "CLAUDE_CONFIG_DIR": str(box.home / "work/.claude")}
    box.kontext("setup", **shell)
    environment = box.run("cat", f"/proc/{box.service_pid()}/environ", as_root=True).split("\0")
    assert {f"{name}={value}" for name, value in shell.items()} <= set(environment)

    box.systemctl("stop", SERVICE)
    command = command_in(box.home / "work" / FILES["claude-code"])
    box.run("sh", "-c", command, stdin=event(transcript(box.home / "work")))  # no variable is set
    eventually(lambda: box.requests(**shell), 2)
    assert box.daemon_pid(**shell) == box.service_pid()
    assert not box.state.exists()

    assert "No daemon" in box.kontext("stop")  # about the usual folder, which is another
    assert box.service_pid()
    box.kontext("stop", **shell)
    assert box.systemctl("is-active", PATH) == "inactive"


def test_another_homes_manager_is_left_alone(box):
    box.kontext("setup")
    running = box.service_pid()
    (other := box.root / "other").mkdir()
    assert "No systemd runs for this home" in box.kontext("setup", HOME=str(other))
    box.kontext("stop", HOME=str(other))
    box.kontext("uninstall", "--purge", HOME=str(other))
    assert box.service_pid() == running
    assert box.systemctl("is-enabled", SERVICE) == "enabled"
    assert list(other.rglob("*.service")) == []


def test_a_service_that_cannot_start_is_taken_away_and_hooks_still_work(box):
    drop_in = box.home / f".config/systemd/user/{SERVICE}.d/broken.conf"
    drop_in.parent.mkdir(parents=True)
    drop_in.write_text("[Service]\nExecStartPre=/bin/false\n")
    done = box.attempt(box.programs / "kontext-agent", "setup")
    assert done.returncode == 1
    assert "Hooks will start the daemon instead" in done.stderr
    assert not (box.home / ".config/systemd/user" / SERVICE).exists()
    hook(box, 1)
    eventually(box.requests, 2)


def test_a_dry_run_shows_the_units_and_installs_none(box):
    assert "DirectoryNotEmpty=" in box.kontext("setup", "--dry-run")
    assert box.systemctl("list-unit-files", "--no-legend", "kontext-agent*") == ""
    assert json.loads(box.kontext("status", "--json"))["daemon"]["running"] is False
