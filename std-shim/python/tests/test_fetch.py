import asyncio
import gzip
import itertools
import math
import pickle
import sqlite3
import time
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import httpx
import pytest
import requests
import robotgate
import yarl
from robotgate import Rules
from robotgate.fetch import Cache, Pacer, Response
from sites import PATHS, RULES, SCENARIOS, Site, ok

HTTPX = httpx.Client(trust_env=False, verify=False)
REQUESTS = requests.Session()
REQUESTS.trust_env = False


class NoRedirects(urllib.request.HTTPRedirectHandler):
    def http_error_302(self, *args):
        return None

    http_error_301 = http_error_303 = http_error_307 = http_error_308 = http_error_302


URLLIB = urllib.request.build_opener(NoRedirects, urllib.request.ProxyHandler({}))


def by_httpx(request):
    return HTTPX.get(request.url, headers=request.headers)


def by_requests(request):
    return REQUESTS.get(request.url, headers=request.headers, allow_redirects=False, stream=True)


def by_urllib(request):
    return URLLIB.open(urllib.request.Request(request.url, headers=request.headers))


async def check_by_httpx(cache, url):
    async with httpx.AsyncClient(trust_env=False, verify=False) as client:
        return await cache.check_async(
            "TestBot",
            url,
            lambda it: client.send(httpx.Request("GET", it.url, headers=it.headers), stream=True),
        )


async def check_by_aiohttp(cache, url):
    async with aiohttp.ClientSession() as session:
        # Otherwise a request that gets no response is made twice.
        session._retry_connection = False
        return await cache.check_async(
            "TestBot",
            url,
            lambda it: session.get(it.url, headers=it.headers, allow_redirects=False),
        )


CHECKS = {
    "httpx": lambda cache, url: cache.check("TestBot", url, by_httpx),
    "requests": lambda cache, url: cache.check("TestBot", url, by_requests),
    "urllib": lambda cache, url: cache.check("TestBot", url, by_urllib),
    "async httpx": lambda cache, url: asyncio.run(check_by_httpx(cache, url)),
    "aiohttp": lambda cache, url: asyncio.run(check_by_aiohttp(cache, url)),
}


def answer_from(text, url="http://site.invalid/"):
    return Cache().check("TestBot", url, lambda _: Response(200, body=text))


@pytest.mark.parametrize("client", [*CHECKS, "restarted"])
@pytest.mark.parametrize("name", SCENARIOS)
def test_each_scenario_has_its_outcome(name, client, tmp_path):
    def clock():
        return 1_800_000_000 + step["at"]

    cache, check = Cache(clock=clock), CHECKS.get(client, CHECKS["httpx"])
    with Site() as site:
        for step in SCENARIOS[name]:
            site.begin(step)
            answers = []
            for path in PATHS:
                if client == "restarted":
                    cache = Cache(clock=clock, store=tmp_path / "robots.db")
                answers.append(check(cache, site.url + path))
            site.verify(step, answers)


@pytest.mark.parametrize("name", [it for it in SCENARIOS if "redirect" not in it])
def test_one_response_gives_the_scenarios_first_verdicts(name):
    step = SCENARIOS[name][0]
    with Site() as site:
        site.begin(step)
        if name == "no response":
            with pytest.raises(requests.ConnectionError):
                REQUESTS.get(site.url)
            return
        rules = Rules.from_response(REQUESTS.get(site.url, stream=True), "TestBot")
    assert list(filter(rules.is_allowed, PATHS)) == step["allowed"]
    assert rules.outcome == step["outcome"]


def test_rules_say_why_a_response_brought_no_file_even_once_pickled():
    rules = Rules.from_response(Response(503), robotgate.Agent("TestBot", ignore_star=True))
    for it in rules, pickle.loads(pickle.dumps(rules)):
        verdict = it.check("/a")
        assert (verdict.allowed, verdict.reason, verdict.line) == (False, "unreachable", None)
        assert (it.cause, it.reach, it.are_allowed(["/a"])) == ("HTTP 503", "none", [False])
    assert Rules.from_response(Response(404), "TestBot").check("/a").reason == "unavailable"


def test_what_holds_no_file_is_never_permission():
    with pytest.raises(ValueError, match="follow redirects"):
        Rules.from_response(httpx.Response(301, headers={"Location": "/new"}), "TestBot")
    with pytest.raises(ValueError, match="304"):
        Rules.from_response(Response(304), "TestBot")
    with pytest.raises(TypeError, match="expected an HTTP response, not str"):
        Rules.from_response(RULES, "TestBot")
    with Site({"/": ok(RULES)}) as site, URLLIB.open(site.url) as response:
        response.read()
        with pytest.raises(ValueError, match="read already"):
            Rules.from_response(response, "TestBot")
    refusal = Response(403, {"X-Squid-Error": "ERR_ACCESS_DENIED 0"})
    assert Rules.from_response(refusal, "TestBot").outcome == "unreachable"


def test_a_body_that_aiohttp_has_read_still_counts():
    async def check(url):
        async def send(request):
            response = await session.get(request.url)
            await response.read()
            return response

        async with aiohttp.ClientSession() as session:
            return await Cache().check_async("TestBot", url, send)

    with Site({"/robots.txt": ok(RULES)}) as site:
        assert asyncio.run(check(f"{site.url}/private")).line == 2


def test_an_endless_body_is_read_up_to_the_limit():
    body = itertools.chain([RULES.encode()], itertools.repeat(b"#" * 999 + b"\n"))
    rules = Rules.from_response(httpx.Response(200, content=body), "TestBot")
    assert (rules.truncated, rules.is_allowed("/private")) == (True, False)


def test_an_answer_has_its_grounds():
    answer = answer_from(f"{RULES}Crawl-delay: 2\nSitemap: /map", "http://a.invalid/x/../private")
    assert (answer.url, answer.line, answer.rule) == ("http://a.invalid/private", 2, "/private")
    assert (answer.status, answer.cause, answer.delay) == (200, None, 2)
    assert (answer.robots.sitemaps, answer.rules.rule_count) == (["/map"], 1)


def test_a_clients_error_is_an_answer_but_a_mistake_is_raised():
    def time_out(request):
        raise httpx.ReadTimeout("too slow")

    answer = Cache().check("TestBot", "http://site.invalid/", time_out)
    assert (answer.allowed, answer.cause) == (
        False,
        "the connection failed (ReadTimeout: too slow)",
    )
    with pytest.raises(AttributeError):
        Cache().check("TestBot", "http://site.invalid/", lambda request: request.uri)
    with pytest.raises(TypeError, match="NoneType"):
        Cache().check("TestBot", "http://site.invalid/", lambda request: None)
    with pytest.raises(ValueError, match="scheme"):
        Cache().check("TestBot", "/private", time_out)


def test_threads_and_tasks_share_one_fetch_until_it_is_forgotten():
    async def ask_at_once():
        return await asyncio.gather(*(check_by_httpx(cache, site.url) for _ in range(8)))

    cache = Cache()
    with (
        Site({"/robots.txt": {**ok(RULES), "seconds": 0.1}}) as site,
        ThreadPoolExecutor(8) as pool,
    ):
        assert all(pool.map(CHECKS["httpx"], [cache] * 8, [site.url] * 8))
        assert len(site.requests) == 1
        cache.forget(site.url)
        assert all(asyncio.run(ask_at_once()))
        assert len(site.requests) == 2


@pytest.mark.parametrize(("is_off", "outcome"), [(False, "unreachable"), (True, "found")])
def test_a_public_site_cannot_redirect_to_a_private_address(is_off, outcome):
    def send(request):
        if request.url.startswith("http://site.invalid/"):
            return Response(302, {"Location": f"{inside.url}/robots.txt"})
        assert not request.may_connect_to("127.0.0.1")
        return by_httpx(request)

    with Site({"/robots.txt": ok(RULES)}) as inside:
        answer = Cache(private_redirects=is_off).check("TestBot", "http://site.invalid/", send)
    assert (answer.outcome, len(inside.requests)) == (outcome, int(is_off))


def test_each_policy_reaches_the_cache():
    def ask(response, **policy):
        return Cache(**policy).check("TestBot", "http://site.invalid/", lambda _: response)

    assert ask(Response(429), status_429_as_unavailable=True)
    assert ask(Response(500), status_5xx_as_unavailable=True)
    year = Response(200, {"Cache-Control": "max-age=31536000"})
    assert ask(year, long_max_age=True, clock=lambda: 5).expires_in == 31536000


def test_a_file_that_is_no_store_is_refused(tmp_path):
    (path := tmp_path / "notes.txt").write_text("notes " * 100)
    with pytest.raises(OSError, match=r"notes\.txt"):
        Cache(store=path)
    assert path.read_text() == "notes " * 100


def test_the_pacer_keeps_the_delay_and_heeds_retry_after():
    pacer, answer = Pacer(), answer_from("User-agent: *\nCrawl-delay: 0.05")
    began = time.monotonic()
    pacer.wait(answer)
    asyncio.run(pacer.wait_async(answer))
    assert time.monotonic() - began >= 0.1
    assert not pacer.report(answer, Response(200))
    assert pacer.report(answer, httpx.Response(503, headers={"Retry-After": "120"}))
    assert 100 < pacer.take_turn(answer) <= 120


def test_a_huge_delay_is_capped_with_a_warning():
    answer = answer_from("User-agent: *\nCrawl-delay: 99999999999999999999")
    with pytest.warns(UserWarning, match=r"http://site\.invalid asks for a longer wait"):
        assert 200 < Pacer().take_turn(answer) <= 300
    assert Pacer(cap=math.inf).take_turn(answer) == 86400
    for cap in -1, math.nan:
        with pytest.raises(ValueError, match="cap"):
            Pacer(cap=cap)


@pytest.mark.parametrize(
    "kind", [urllib.parse.urlparse, urllib.parse.urlsplit, httpx.URL, yarl.URL]
)
def test_a_url_may_be_an_object(kind):
    urls = [kind(f"http://site.invalid{path}") for path in PATHS]
    rules = Rules(RULES, "TestBot")
    assert [rules.is_allowed(url) for url in urls] == rules.are_allowed(urls) == [True, False]
    assert rules.check(urls[1]).line == answer_from(RULES, urls[1]).line == 2
    assert robotgate.Protego.parse(RULES).can_fetch(urls[0], "TestBot")
    assert robotgate.robots_url(urls[0]) == "http://site.invalid/robots.txt"
    with pytest.raises(TypeError):
        rules.are_allowed(urls[0])


@pytest.mark.parametrize("get", [HTTPX.get, REQUESTS.get, URLLIB.open])
def test_a_page_is_read_from_a_response(get):
    reply = ok(
        "<p><meta name=robots content=noml><a href=/a rel='ugc'>",
        X_Robots_Tag=["otherbot: nofollow", "noindex"],
        Content_Signal="ai-train=no, use=reference",
        TDM_Reservation="1",
        TDM_Policy="/terms",
    )
    with Site({"/": reply}) as site:
        page = robotgate.Page.from_response(get(site.url))
    assert page.tags("TestBot").flags == {"noindex", "noml", "tdm-reservation"}
    assert [(it.may_follow, it.ugc, it.sponsored) for it in page.links("TestBot")] == [
        (True, True, False)
    ]
    assert (page.signals, page.tdm_policy) == (["ai-train=no", "use=reference"], "/terms")


def test_a_page_whose_tags_may_be_missed_says_so():
    tag = "<meta name=robots content=noindex>"
    assert not robotgate.Page(f"HTTP/1.1 200 OK\r\n\r\n{tag}").tags("TestBot").may_index
    with pytest.warns(UserWarning, match="PDF"):
        assert not robotgate.Page(b"%PDF-1.7", headers="noindex").tags("TestBot").may_index
    with pytest.raises(ValueError, match="HTTP 503"):
        robotgate.Page.from_response(Response(503))


@pytest.mark.parametrize("client", CHECKS)
def test_compressed_data_that_breaks_off_is_no_file(client):
    class Compressing(Site):
        def reply(self, path):
            # These two cannot be made to leave a body alone, so they depend on what they ask for.
            is_plain = client in ("httpx", "aiohttp")
            if is_plain and self.requests[-1].headers["Accept-Encoding"] == "identity":
                return ok(RULES)
            return ok(Content_Encoding="gzip") | {
                "body_hex": gzip.compress(RULES.encode())[:-16].hex()
            }

    with Compressing() as site:
        assert not CHECKS[client](Cache(), f"{site.url}/private")


@pytest.mark.parametrize("client", CHECKS)
def test_a_location_in_raw_utf_8_is_followed(client):
    moved = {"status": 301, "headers": {"Location": "/é".encode().decode("latin-1")}}
    with Site({"/robots.txt": moved, "/%C3%A9": ok(RULES)}) as site:
        assert CHECKS[client](Cache(), f"{site.url}/private").rule == "/private"


def test_a_status_that_is_raised_is_a_status_and_a_misused_client_is_a_mistake():
    with Site() as site:
        for get in (by_httpx, by_requests):
            answer = Cache().check(
                "TestBot", site.url, lambda it, get=get: get(it).raise_for_status()
            )
            assert (answer.outcome, answer.status) == ("unavailable", 404)
        with pytest.raises(TypeError, match="its url"):
            Cache().check("TestBot", site.url, REQUESTS.get)


def test_a_redirect_to_a_name_with_a_private_address_is_refused(monkeypatch):
    addresses = {
        "site.invalid": "8.8.8.8",
        "inside.invalid": "10.0.0.1",
        "next.invalid": "10.0.0.2",
    }
    monkeypatch.setattr("socket.getaddrinfo", lambda host, _: [(2, 1, 6, "", (addresses[host], 0))])

    def send(request):
        return Response(404 if "next" in request.url else 302, {"Location": "//next.invalid/"})

    outcomes = [Cache().check("A", f"http://{host}/", send).outcome for host in addresses]
    assert outcomes == ["unreachable", "unavailable", "unavailable"]


def test_a_body_that_drips_is_given_up(monkeypatch):
    monkeypatch.setattr("robotgate._http.BODY_SECONDS", 0.01)
    drips = (time.sleep(0.005) or b"#" for _ in itertools.count())
    answer = Cache().check(
        "A", "http://site.invalid/", lambda _: httpx.Response(200, content=drips)
    )
    assert "too slowly" in answer.cause


def test_a_disallowed_url_gets_no_turn():
    with pytest.raises(ValueError, match="disallowed"):
        Pacer().wait(answer_from(RULES, "http://site.invalid/private"))


def test_the_event_loop_runs_while_the_store_is_locked(tmp_path):
    async def send(request):
        return Response(404)

    async def main():
        task = asyncio.create_task(cache.check_async("A", "http://site.invalid/", send))
        await asyncio.sleep(0.05)
        assert not task.done()
        other.rollback()
        return await task

    cache, other = Cache(store=tmp_path / "db"), sqlite3.connect(tmp_path / "db")
    other.execute("BEGIN EXCLUSIVE")
    assert asyncio.run(main())
