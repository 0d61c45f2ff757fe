"""The package works when it is installed outside the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
VECTORS = CHECKOUT / "tests/tokens/vectors.json"

COUNT_OFFLINE = """
import json, sys

def forbid(event, arguments):
    assert not event.startswith("socket."), event

sys.addaudithook(forbid)
from kontext_agent import tokens

vectors = json.load(sys.stdin)
texts = [bytes.fromhex(v.get("bytes_hex") or v["text"].encode().hex()) for v in vectors]
print(json.dumps([tokens.__file__, tokens.default().name, *map(tokens.default().count, texts)]))
"""


@pytest.fixture
def run(machine):
    def run(*command, cwd=machine.home, stdin=""):
        options = {"env": machine.env, "cwd": cwd, "input": stdin}
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(params=["wheel", "git"])
def installed(request, run, tmp_path):
    """An environment that borrows the tests' libraries, so that nothing is downloaded."""
    source, target = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(
        CHECKOUT,
        source,
        ignore=shutil.ignore_patterns(".*", "build", "dist", "tests", "__pycache__"),
    )
    shutil.copy(CHECKOUT / ".gitignore", source)
    if request.param == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "--target=wheel", cwd=source)
        [requirement] = source.glob("dist/*.whl")
    else:
        author = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"]
        for command in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
            run("git", *command, cwd=source)
        requirement = f"git+{source.as_uri()}"
    venv.create(target, symlinks=True)
    [packages] = target.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(target / "bin/python", "-m", "pip", "install", *offline, requirement)
    shutil.rmtree(source)
    return target


def test_the_demo_runs_and_the_counter_needs_no_network(installed, run, machine):
    printed = run(installed / "bin/kontext-agent", "demo")
    assert "delivered 86 requests to a collector" in " ".join(printed.split())
    assert all(part in printed for part in ("API-equivalent cost", "Read results", "Findings"))
    assert not machine.folders.state.exists()

    vectors = json.loads(VECTORS.read_bytes())["vectors"]
    counted = run(installed / "bin/python", "-c", COUNT_OFFLINE, stdin=json.dumps(vectors))
    module, counter, *counts = json.loads(counted)
    assert Path(module).is_relative_to(installed)
    assert (counter, counts) == ("o200k_base", [vector["count"] for vector in vectors])
