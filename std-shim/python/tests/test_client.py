import asyncio
import itertools
import multiprocessing

import pytest
from robotgate.fetch import Client, VisitError
from sites import ENDLESS, RULES, Site, ok


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("NO_PROXY", "*")
    return Client("Kite", default_gap=0, timeout=4)


def moved(to):
    return {"status": 302, "headers": {"Location": to}}


def test_a_visit_asks_waits_retries_and_follows(client):
    busy = {"status": 429, "headers": {"Retry-After": "1"}}
    pages = {
        "/robots.txt": ok(f"{RULES}Crawl-delay: 0.2"),
        "/a": moved("/b"),
        "/c": moved("/private"),
    }
    with Site(pages | {"/b": [busy, ok("hi", X_Robots_Tag="noindex")]}) as site:
        visit = client.visit(f"{site.url}/a")
        assert (visit.url, visit.status, visit.body) == (f"{site.url}/b", 200, b"hi")
        assert not visit.tags.may_index
        with pytest.raises(VisitError, match="/private: disallowed by line 2") as caught:
            client.visit(f"{site.url}/c")
        assert caught.value.answer.rule == "/private"
        assert asyncio.run(client.visit_async(f"{site.url}/missing")).status == 404
    assert site.paths == ["/robots.txt", "/a", "/b", "/b", "/c", "/missing"]
    gaps = [b.time - a.time for a, b in itertools.pairwise(site.requests)]
    assert min(gaps) >= 0.2
    assert gaps[2] >= 1
    assert site.requests[0].headers["User-Agent"] == "Kite"


@pytest.mark.parametrize("name", ENDLESS)
def test_a_page_or_robots_txt_that_never_ends_is_cut_or_refused(client, name):
    with Site({"/robots.txt": ENDLESS[name]}) as first, Site({"/": ENDLESS[name]}) as second:
        with pytest.raises(VisitError, match="disallowed"):
            client.visit(f"{first.url}/private")
        if name in ("endless", "bomb"):
            assert client.visit(second.url).truncated
        else:
            with pytest.raises(VisitError, match="no whole answer"):
                client.visit(second.url)


def test_a_cancelled_visit_makes_no_request(client):
    async def give_up(url):
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(client.visit_async(f"{url}/never"), 0.5)

    with Site({"/robots.txt": ok("User-agent: *\nCrawl-delay: 2")}) as site:
        asyncio.run(give_up(site.url))
        client.visit(f"{site.url}/later")
    assert site.paths == ["/robots.txt", "/later"]


def test_a_forked_child_can_use_it(client):
    with Site() as site:
        client.visit(site.url)
        child = multiprocessing.get_context("fork").Process(target=client.visit, args=[site.url])
        child.start()
        child.join(60)
    assert child.exitcode == 0
