import pytest
from robotgate import Change, Record, Robots, Rules

OLD = "User-agent: *\nDisallow: /admin/\n"
NEW = OLD + "User-agent: Bingbot\nCrawl-delay: 5\n"


def test_a_diff_covers_every_crawler_or_those_given():
    old, new = Robots(OLD), Robots(NEW)
    assert old.diff(new) == [
        Change(("Bingbot",), "allowed", "/admin/", 2, None, "/admin/", None),
        Change(("Bingbot",), "crawl-delay", None, None, 4, None, "5"),
    ]
    first, second = old.diff(new)
    assert first.agents is second.agents
    assert old.diff(new, "Bingbot") == old.diff(new, ["GPTBot", "Bingbot"]) == old.diff(new)
    assert old.diff(new, "GPTBot") == []
    with pytest.raises(ValueError, match="agents is empty"):
        old.diff(new, [])


def test_rule_sets_are_compared_on_every_url():
    [change] = Rules(OLD, "a").diff(Rules(OLD + "Allow: /*.css$", "a"))
    assert (change.agents, change.change, change.url) == ((), "allowed", "/admin/x.css")


def test_reach_and_rules():
    rules = Rules("User-agent: *\nDisallow: /\nDisallow:\nAllow: /$", "a")
    assert rules.rules == [Record(2, "disallow", "/"), Record(4, "allow", "/$")]
    assert rules.reach == "some"
    assert Rules("User-agent: *\nDisallow: /*", "a").reach == "none"
    assert Rules(NEW, "Bingbot").reach == "all"
