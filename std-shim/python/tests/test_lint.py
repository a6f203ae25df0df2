from robotgate import Robots


def test_a_fix_mends_its_finding():
    text = "# café\nUser-agent: *\nDissallow: /drafts\n".encode()
    [finding] = Robots(text).lint()
    assert (finding.name, finding.level, finding.line) == ("misspelled-field", "error", 3)
    assert text[slice(*finding.span)] == b"Dissallow"
    start, end = finding.fix.span
    assert Robots(text[:start] + finding.fix.replacement + text[end:]).lint() == []


def test_findings_that_are_not_listed_are_counted():
    text = "User-agent: *\n" + "".join(f"Dissallow: /{n}/\n" for n in range(50))
    assert [finding.omitted for finding in Robots(text).lint()] == [0] * 19 + [30]


def test_a_fix_says_whether_it_is_safe():
    findings = Robots("User-agent: *\nDissallow: /a\nDisallow: b").lint()
    assert [finding.fix.safe for finding in findings] == [True, False]


def test_a_finding_points_at_the_other_record():
    text = b"User-agent: *\nAllow: /a\nDisallow: /a"
    [finding] = Robots(text).lint()
    assert text[slice(*finding.related_span)] == b"Allow: /a"
