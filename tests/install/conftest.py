import pytest


@pytest.fixture
def laptop(machine):
    """A machine that has both agents."""
    for folder in (".claude", ".codex"):
        (machine.home / folder).mkdir()
    return machine
