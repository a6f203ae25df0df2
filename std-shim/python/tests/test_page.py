import pytest
from robotgate import Link, Page, Tags

HTML = """\
<head><base href="/shop/"><meta name="robots" content="noarchive, max-snippet:50"></head>
<body><a href="a?b&amp;c">A</a><a href="/d" rel="nofollow">D</a><meta name="robots" content="none">
"""


def test_headers_and_meta_tags_add_up():
    headers = ["examplebot: noindex, max-snippet:20", b"unavailable_after: 1970-01-02"]
    page = Page(HTML, headers=headers, body_tags=False)
    flags = frozenset({"noindex", "noarchive"})
    assert page.tags("ExampleBot") == Tags(False, True, flags, 20, None, None, 86400)
    assert page.tags("OtherBot").may_index
    assert not Page(HTML).tags("OtherBot").may_index


def test_links():
    page = Page(HTML.encode(), body_tags=False)
    assert page.links("ExampleBot") == [
        Link("a?b&c", True, False, False),
        Link("/d", False, False, False),
    ]
    assert page.base == "/shop/"


def test_headers_are_one_value_or_several_but_no_mapping():
    assert not Page(headers="noindex").tags("ExampleBot").may_index
    with pytest.raises(TypeError, match="values of X-Robots-Tag"):
        Page(headers={"X-Robots-Tag": "noindex"})
