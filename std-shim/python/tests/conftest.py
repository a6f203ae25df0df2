import gzip
import json
import subprocess
from pathlib import Path

import pytest
from crawl import response

SHOP = """\
User-agent: GPTBot
Disallow: /

User-agent: *
Crawl-delay: 1.5
Content-Signal: search=yes, ai-train=no
Disallow: /cart
Sitemap: https://shop.example/sitemap.xml
"""


def pytest_addoption(parser):
    parser.addoption("--robotgate", default="robotgate", help="the command to compare with")
    parser.addoption("--archives", type=Path, help="a folder of real WARC archives")


def member(url, head, body=""):
    return gzip.compress(response(url, head, body))


@pytest.fixture
def docs():
    return Path(__file__).parents[3] / "docs"


@pytest.fixture
def archive(tmp_path):
    path = tmp_path / "sound.warc.gz"
    members = [
        member("https://shop.example/robots.txt", "200 OK", SHOP),
        member(
            "http://shop.example/robots.txt", "301\r\nLocation: https://shop.example/robots.txt"
        ),
        member("https://open.example/robots.txt", "404 Not Found"),
        member("https://down.example/robots.txt", "503 Busy"),
    ]
    path.write_bytes(b"".join(members))
    return path


@pytest.fixture
def damaged(tmp_path):
    """Three responses, of which the second is cut."""
    path = tmp_path / "damaged.warc.gz"
    a, b, c = (member(f"https://{site}.example/robots.txt", "200 OK", SHOP) for site in "abc")
    path.write_bytes(a + b[:60] + c)
    return path


@pytest.fixture
def real_archives(request):
    folder = request.config.getoption("--archives")
    if folder is None:
        pytest.skip("needs --archives")
    archives = sorted(folder.glob("*.warc*"))
    assert archives, f"{folder} holds no archives"
    return archives


@pytest.fixture
def command_rows(request):
    """Returns the rows that `robotgate scan` prints."""

    def run(*args):
        command = [request.config.getoption("--robotgate"), "scan", *args]
        output = subprocess.run(command, capture_output=True, check=False).stdout
        return [json.loads(line) for line in output.splitlines()]

    return run
