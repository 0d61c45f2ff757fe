"""The collector's system unit."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.collector.helpers import client
from tests.support.processes import BIN

UNIT = Path(__file__).parents[2] / "service/kontext-collector.service"


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="no systemd")
def test_systemd_accepts_the_unit(tmp_path):
    copy = tmp_path / UNIT.name
    copy.write_text(UNIT.read_text().replace("/opt/kontext-collector/bin", str(BIN)))
    command = ["systemd-analyze", "verify", "--recursive-errors=no", copy]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, UNIT.name in done.stderr) == (0, False), done.stderr


def test_its_command_serves_the_database_in_the_environment_and_stops_cleanly(machine, tmp_path):
    arguments = re.search("^ExecStart=(.*)", UNIT.read_text(), re.MULTILINE)[1].split()[1:]
    machine.env["KONTEXT_AGENT_DATABASE"] = str(tmp_path / "fleet.sqlite3")
    process = machine.spawn(*arguments, "--port=0", stdout=subprocess.PIPE, text=True)
    with client(process.stdout.readline().split()[-1]) as http:
        assert (http.base_url.host, http.get("/healthz").status_code) == ("127.0.0.1", 200)
    process.terminate()
    assert (process.wait(), (tmp_path / "fleet.sqlite3").exists()) == (0, True)
