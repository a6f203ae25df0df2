"""The manual's examples and the Scrapy middleware, each in a process of its own."""

import doctest
import itertools
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from sites import ENDLESS, RULES, SCENARIOS, Site, ok

SPIDER = """\
import scrapy

class Links(scrapy.Spider):
    name = "links"
    start_urls = {urls}
    custom_settings = dict(CONCURRENT_REQUESTS_PER_DOMAIN=1, ROBOTGATE_STORE="robots.db")
    custom_settings |= dict(ROBOTGATE_HOLD_TIME=0) | {settings}

    def parse(self, response):
        yield from response.follow_all(css="a")
"""

SCENARIO_SPIDER = """\
import contextlib

import scrapy
from robotgate.fetch import Cache
from robotgate.scrapy import RobotsTxtMiddleware
from scrapy.exceptions import IgnoreRequest
from sites import PATHS, SCENARIOS, Site, ok

class Scenarios(scrapy.Spider):
    name = "scenarios"
    custom_settings = dict(ROBOTGATE_HOLD_TIME=0)

    async def start(self):
        middleware = self.crawler.get_downloader_middleware(RobotsTxtMiddleware)
        for name, steps in SCENARIOS.items():
            cache = middleware.cache = Cache(clock=lambda: 1_800_000_000 + step["at"])
            with Site(dict.fromkeys(PATHS, ok())) as site:
                for step in steps:
                    site.begin(step)
                    for path in PATHS:
                        with contextlib.suppress(IgnoreRequest):
                            request = scrapy.Request(site.url + path)
                            await self.crawler.engine.download_async(request)
                    assert [it for it in site.paths if it in PATHS] == step["allowed"], name
                    site.verify(step, [cache.check("*", site.url + it, None) for it in PATHS])
            print(name)
        return
        yield
"""

QUIET_SCRAPY = """
LOG_LEVEL = "WARNING"
REMOTE_CONTROL_ENABLED = TELNETCONSOLE_ENABLED = False
"""


@pytest.fixture
def example(docs):
    """Returns the manual's block that has some text, turned to a site."""
    blocks = re.findall(r"```python\n(.*?)```", (docs / "python-crawling.md").read_text(), re.S)

    def find(text, site=None):
        [block] = [it for it in blocks if text in it]
        return block.replace("https://example.com", site.url) if site else block

    return find


@pytest.fixture
def python(tmp_path):
    def run(*args):
        path = [str(Path(__file__).parent), *filter(None, [os.getenv("PYTHONPATH")])]
        env = {"no_proxy": "*", "PYTHONPATH": os.pathsep.join(path)}
        env = os.environ | env | {"SCRAPY_SETTINGS_MODULE": "settings"}
        done = subprocess.run(
            [sys.executable, *args], cwd=tmp_path, env=env, capture_output=True, timeout=240
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().splitlines(), done.stderr.decode()

    return run


@pytest.fixture
def crawl(python, example, tmp_path):
    def run(spider):
        (tmp_path / "settings.py").write_text(example("DOWNLOADER_MIDDLEWARES") + QUIET_SCRAPY)
        (tmp_path / "spider.py").write_text(spider)
        return python("-m", "scrapy", "runspider", "spider.py")

    return run


def gaps(site):
    return [b.time - a.time for a, b in itertools.pairwise(site.requests)]


def test_the_reader_example_prints_what_it_shows(docs):
    outcome = doctest.testfile(str(docs / "python-crawling.md"), module_relative=False)
    assert (outcome.attempted, outcome.failed) == (3, 0)


@pytest.mark.parametrize(
    ("text", "printed"),
    [("Rules.from_response", "False found"), ("Session", "False found"), ("asyncio.run", "200")],
)
def test_the_short_examples(text, printed, example, python):
    robots = "User-agent: *\nDisallow: /cart\nCrawl-delay: 0"
    with Site({"/robots.txt": ok(robots), "/about": ok()}) as site:
        assert python("-c", example(text, site))[0] == [printed]


def test_the_example_crawler_is_polite_and_remembers(example, python):
    pages = {
        "/robots.txt": ok(f"{RULES}Crawl-delay: 0.1\nSitemap: /map.txt"),
        "/map.txt": ok("/listed\n/private/listed"),
        "/": ok(
            "<a href=private></a><a href=ad rel=nofollow></a><a href=moved#top></a><a href=/></a>"
            "<a href=http://[malformed>"
        ),
        "/moved": {"status": 301, "headers": {"Location": "/busy"}},
        "/listed": ok("<p><meta name=examplebot content=none><a href=beyond>"),
        "/busy": [{"status": 503, "headers": {"Retry-After": "1"}}, ok(), ok()],
    }
    with Site(pages) as site:
        printed = [f"{site.url}/{it}" for it in (" index", "busy index", "listed noindex")]
        crawler = example("client.crawl(", site)
        assert crawler.count("\n") <= 12
        assert python("-c", crawler)[0] == printed
        assert site.paths == ["/robots.txt", "/", "/moved", "/busy", "/busy", "/map.txt", "/listed"]
        assert min(gaps(site)) >= 1
        assert python("-c", crawler)[0] == printed
        assert site.paths.count("/robots.txt") == 1


def test_scrapy_gives_each_scenario_its_outcome(crawl):
    printed, log = crawl(SCENARIO_SPIDER)
    assert printed == list(SCENARIOS), log


def test_scrapy_keeps_the_delay_leaves_a_busy_site_alone_and_remembers(crawl):
    robots = "User-agent: *\nDisallow: /\nUser-agent: Scrapy\nDisallow: /private\nCrawl-delay: 0.3"
    links = "".join(f"<a href={it}></a>" for it in ("a", "b", "c", "d", "private"))
    pages = {"/robots.txt": ok(robots), "/": ok(links, Content_Type="text/html")}
    pages |= {f"/{it}": {"status": 404, "seconds": 0.7} for it in "ad"}
    pages["/b"] = [{"status": 503, "headers": {"Retry-After": "1"}}]
    with Site(pages) as site, Site({"/robots.txt": {"status": 429}}) as busy:
        spider = SPIDER.format(urls=[f"{site.url}/", f"{busy.url}/"], settings={})
        _, log = crawl(spider)
        assert sorted(site.paths) == ["/", "/a", "/b", "/b", "/c", "/d", "/robots.txt"]
        first_try, retry = (it.time for it in site.requests if it.path == "/b")
        assert retry - first_try >= 1
        assert site.requests[-1].time - site.requests[0].time >= 6 * 0.3
        assert f"{busy.url}/robots.txt is unreachable" in log
        site.pages = {}
        crawl(spider)
        assert (site.paths.count("/robots.txt"), busy.paths) == (1, ["/robots.txt"])


def linked(count, **more):
    links = "".join(f"<a href={n}></a>" for n in [*range(count), "private"])
    pages = {f"/{n}": ok() for n in range(count)}
    return pages | {"/": ok(links, Content_Type="text/html"), "/robots.txt": ok(RULES)} | more


def test_scrapy_holds_requests_through_a_blip_and_no_site_stalls_another(crawl):
    blip = linked(40, **{"/robots.txt": [{"status": 502}, None, {"status": 503}, ok(RULES)]})
    slow = linked(4, **{"/robots.txt": ok(f"{RULES}Crawl-delay: 1")})
    with (
        Site({"/robots.txt": {"status": 503}}) as down,
        Site(blip) as blip,
        Site(slow) as slow,
        Site(linked(100)) as quick,
    ):
        urls = [f"{it.url}/{n}" for it in (down, blip) for n in range(40)]
        urls += [f"{it.url}/" for it in (slow, quick)]
        settings = {"ROBOTGATE_HOLD_TIME": 20, "CONCURRENT_REQUESTS_PER_DOMAIN": 8}
        _, log = crawl(SPIDER.format(urls=urls, settings=settings))
    assert [len(set(it.paths)) for it in (down, blip, slow, quick)] == [1, 41, 6, 102], log
    assert quick.requests[-1].time < down.requests[-1].time
    assert min(gaps(slow)) >= 1
    assert f"{down.url}/robots.txt is unreachable" in log


def test_scrapy_replays_its_http_cache_with_the_site_down(crawl, tmp_path):
    with Site(linked(3)) as site:
        settings = {"HTTPCACHE_ENABLED": True, "ROBOTGATE_STORE": None}
        spider = SPIDER.format(urls=[f"{site.url}/"], settings=settings)
        spider = spider.replace("yield from", "print(response.url); yield from")
        crawl(spider)  # Outside a project, Scrapy has no cache.
        assert "/private" not in site.paths
        (tmp_path / "scrapy.cfg").touch()
        first, _ = crawl(spider)
    (tmp_path / ".scrapy/httpcache/robotgate.db").unlink()
    second, log = crawl(spider)
    assert sorted(second) == sorted(first) != [], log


def test_scrapy_asks_for_robots_txt_as_it_would_for_the_page(crawl):
    site = "http://site.invalid"
    with Site({f"{site}/robots.txt": ok("User-agent: Kite\nDisallow: /a")}) as proxy:
        settings = {"DEFAULT_REQUEST_HEADERS": {"user-agent": "Kite/1.0"}}
        start = f"""
    async def start(self):
        for path in "ab":
            yield scrapy.Request("{site}/" + path, meta=dict(proxy="{proxy.url}"))
"""
        crawl(SPIDER.format(urls=[], settings=settings) + start)
    assert proxy.paths == [f"{site}/robots.txt", f"{site}/b"]
    assert proxy.requests[0].headers["User-Agent"] == "Kite/1.0"


def test_scrapy_says_when_it_is_off(crawl):
    _, log = crawl(SPIDER.format(urls=[], settings={"ROBOTSTXT_OBEY": False}))
    assert "ROBOTSTXT_OBEY is not set" in log


def test_scrapy_reads_only_so_much_of_robots_txt(crawl):
    with ExitStack() as stack:
        pages = ({"/robots.txt": it} for it in ENDLESS.values())
        sites = [stack.enter_context(Site(it)) for it in pages]
        urls = [f"{it.url}/{path}" for it in sites for path in ("open", "private")]
        crawl(SPIDER.format(urls=urls, settings={"DOWNLOAD_TIMEOUT": 5}))
    asked = {name: site.paths[1:] for name, site in zip(ENDLESS, sites, strict=True)}
    assert asked == {"endless": ["/open"], "bomb": ["/open"], "dripping": [], "silent": []}
