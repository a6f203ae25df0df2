import io
import re
from typing import get_type_hints

import pytest
import robotgate
from warcio.archiveiterator import ArchiveIterator


def test_rows_are_those_of_the_command(archive, command_rows):
    rows = list(robotgate.scan(archive, ["GPTBot", "ExampleBot"], path="/shop"))
    assert rows == command_rows(archive, "--agent=GPTBot", "--agent=ExampleBot", "--path=/shop")
    assert rows[0].keys() == robotgate.Row.__required_keys__
    assert [row["allowed"] for row in rows] == [False, True, None, None, True, True, False, False]
    assert rows[1]["crawl_delay"] == 1.5
    assert rows[1]["signals"] == ["search=yes", "ai-train=no"]


def test_a_summary_is_that_of_the_command(archive, command_rows):
    shares = robotgate.summary([archive, archive], "GPTBot")
    assert shares == command_rows(archive, "--agent=GPTBot", "--summary")
    assert list(shares[0]) == list(get_type_hints(robotgate.Share))
    assert (shares[0]["sites"], shares[0]["blocked"]) == (3, 2)


def test_a_binary_file_object_is_a_source_too(archive):
    rows = robotgate.scan(io.BytesIO(archive.read_bytes()), "GPTBot", name=str(archive))
    assert list(rows) == list(robotgate.scan(str(archive), "GPTBot"))
    with pytest.raises(TypeError, match="binary mode"):
        list(robotgate.scan(io.StringIO("text"), "GPTBot"))


def test_damage_raises_unless_it_is_handled(damaged):
    rows = robotgate.scan(damaged, "GPTBot")
    assert next(rows)["url"] == "https://a.example/robots.txt"
    with pytest.raises(robotgate.ArchiveError, match=re.escape(f"{damaged}: offset ")):
        next(rows)

    errors = []
    urls = [response.url for response in robotgate.responses(damaged, on_error=errors.append)]
    assert urls == ["https://a.example/robots.txt", "https://c.example/robots.txt"]
    assert [damaged.read_bytes()[error.offset :][:2] for error in errors] == [b"\x1f\x8b"]


def test_an_io_error_is_not_damage(tmp_path):
    class Flaky:
        def read(self, size):
            raise ConnectionResetError

    with pytest.raises(ConnectionResetError):
        list(robotgate.scan(Flaky(), "GPTBot", on_error=pytest.fail))
    with pytest.raises(FileNotFoundError, match=r"missing\.warc"):
        robotgate.scan(tmp_path / "missing.warc", "GPTBot")
    with pytest.raises(IsADirectoryError, match=re.escape(str(tmp_path))):
        list(robotgate.scan(tmp_path, "GPTBot"))


@pytest.mark.parametrize(
    ("agents", "path", "message"), [([], "/", "at least one agent"), ("GPTBot", "cart", "path")]
)
def test_a_bad_question_is_refused(archive, agents, path, message):
    with pytest.raises(ValueError, match=message):
        robotgate.scan(archive, agents, path=path)


def test_a_filter_judges_urls_of_any_site(archive):
    sites = robotgate.Filter(archive, "ExampleBot")
    verdicts = {
        "http://shop.example/cart": False,
        "https://SHOP.example:443/hats": True,
        "https://open.example/cart": True,
        "https://down.example/": False,
        "https://unknown.example/": None,
    }
    assert {url: sites.is_allowed(url) for url in verdicts} == verdicts
    assert sites.are_allowed([*verdicts, "/no-origin"]) == [*verdicts.values(), False]


def test_a_filter_refuses_a_file_that_is_no_archive():
    with pytest.raises(robotgate.ArchiveError, match="expected a WARC"):
        robotgate.Filter([io.BytesIO(b"User-agent: *\nDisallow: /")], "ExampleBot")


def test_real_archives_read_as_in_warcio(real_archives):
    for path in real_archives:
        with path.open("rb") as file:
            expected = [
                (
                    record.rec_headers["WARC-Target-URI"],
                    int(record.http_headers.get_statuscode()),
                    record.content_stream().read(),
                )
                for record in ArchiveIterator(file)
                if record.rec_type == "response"
            ]
        assert expected
        assert [(r.url, r.status, r.body) for r in robotgate.responses(path)] == expected
        print(f"{path.name}: {len(expected)} responses, the same as in warcio")
