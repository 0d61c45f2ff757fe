import pytest

from kontext_agent import clock
from tests.collector.helpers import site_on
from tests.support.requests import NOON


@pytest.fixture
def site(tmp_path):
    with site_on(tmp_path / "collector.sqlite3") as site:
        yield site


@pytest.fixture
def each_site(database_url):
    """A collector on each engine in turn."""
    with site_on(database_url) as site:
        yield site


@pytest.fixture
def set_time(monkeypatch):
    """Stops this process's clock an hour after `NOON`, and gives a way to move it."""

    def set_time(now):
        monkeypatch.setattr(clock, "now", lambda: now)

    set_time(NOON + clock.HOUR)
    return set_time
