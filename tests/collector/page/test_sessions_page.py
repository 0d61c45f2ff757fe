"""The views of sessions in a real Chromium, on a laptop and at a collector."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from kontext_agent.collector.dashboard import Dashboard
from kontext_agent.endpoint.read.breakdowns import weigh_outstanding
from kontext_agent.endpoint.read.local_explanation import explain_locally
from kontext_agent.folders import Folders
from kontext_agent.ledger.ledger import Ledger
from kontext_agent.ledger.query.selection import Selection
from tests.collector.helpers import bearer, serving, words
from tests.support.processes import PATIENCE_SECONDS
from tests.support.requests import NOON, request
from tests.support.sessions import PULL_REQUEST, eventful, note, run

MARKUP = '<script>alert(1)</script>"><img src=x>&amp;'

pytestmark = pytest.mark.usefixtures("set_time")
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page, complaints = context.new_page(), []
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("console", lambda said: said.type == "error" and complaints.append(said.text))
        yield page
        assert complaints == []


@pytest.fixture
def session(scratch_home):
    session = eventful(scratch_home, MARKUP)
    note(session, "cost-state", totalCostUSD=2)
    session.write(scratch_home)
    run("import")
    weigh_outstanding(Folders.of_user())
    return session


def test_from_the_overview_to_a_story_and_its_requests(page, session):
    dashboard = Dashboard(
        Folders.of_user().ledger, lambda progress, selection: None, explain_locally
    )
    with serving(dashboard) as url:
        page.goto(dashboard.url(urlsplit(url).port))
        page.get_by_role("link", name="All sessions").click()
        page.get_by_role("link", name=MARKUP).click()
        expect(page.locator("h1")).to_have_text(MARKUP)
        expect(page.locator("script, main img")).to_have_count(0)
        expect(page.locator("#about code")).to_have_text(f"claude --resume {session.id}")
        expect(page.get_by_role("link", name="Pull request #42")).to_have_attribute(
            "href", PULL_REQUEST
        )
        expect(page.locator("#context .bar")).to_have_count(8)
        expect(page.locator("#context .legend")).to_contain_text("Read results")
        expect(page.locator("#context svg .event")).to_have_text(["●", "▼"])
        expect(page.locator("#peak")).to_have_text("20.1K")
        expect(page.locator("#gap tfoot")).to_contain_text("$2.00")
        cost = page.locator("#cost").inner_text()
        expect(page.locator("#spent tbody tr:last-child b")).to_have_text(cost)
        page.set_viewport_size({"width": 340, "height": 700})
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 340

        page.get_by_role("link", name="10 requests").click()
        for place, said in [(0, "A subagent’s request"), (2, "Cache rebuild after a pause")]:
            opened = page.locator(".request").nth(place)
            opened.locator("summary").click()
            expect(opened.get_by_text(said)).to_be_visible()
        expect(page.locator(".request summary .tag.bad")).to_have_count(1)


def test_a_collector_tells_the_story_without_the_labels(site, session):
    with Ledger.at(Folders.of_user().ledger) as ledger:
        site.send(*(entry.request for entry in ledger.requests(Selection())), person="dev-01")
    site.send(request(session_id=session.id, calls=(), subagent_type="theirs"), person="dev-02")
    own = site.get("/sessions", site.token("read", "dev-01"), session=session.id)
    text = words(own.text)
    for part in (f"Session {session.id}", "10 requests", "Read results", "1 cache rebuild"):
        assert part in text
    assert not any(part in text for part in ("alert", "--resume", "Pull request", "own total"))
    other = site.get("/sessions", site.token("read", "dev-03"), session=session.id)
    assert (other.status_code, "Read results" in other.text) == (200, False)


def test_all_sessions_and_requests_can_be_paged_in_either_order(site, page):
    site.send(
        *(
            request(f"r{n}", (0, 0, 0, n * 10**5), session_id=f"s{n}", timestamp=NOON - n)
            for n in range(1, 61)
        )
    )
    page.set_extra_http_headers(bearer(site.read_token))
    for view, row, on in [("sessions", "tbody tr", "Next"), ("requests", ".request", "Cheaper")]:
        page.goto(f"{site.url}/{view}?sort=recent")
        expect(page.locator(row).first).to_contain_text("$2.00")
        page.get_by_role("link", name="Costliest first").click()
        expect(page.locator(row).first).to_contain_text("$120.00")
        page.get_by_role("link", name=on, exact=True).click()
        expect(page.locator(row)).to_have_count(10)
        expect(page.locator(row).first).to_contain_text("$20.00")
        page.locator("a[rel=prev]").click()
        expect(page.locator(row)).to_have_count(50)
    assert "Page 2 of 2" in site.get("/sessions", page="99").text
    for wrong in ({"page": "0"}, {"page": "²"}, {"sort": "size"}):
        assert site.get("/sessions", **wrong).status_code == 400
