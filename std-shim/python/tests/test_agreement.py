"""The cases that every front end runs."""

import io
import json
import warnings
from pathlib import Path

import pytest
import robotgate
from crawl import response
from robotgate.fetch import Cache, Response

TABLES = Path(__file__).parents[3] / "core/tests/cases"
CASES = [case for table in sorted(TABLES.glob("*.json")) for case in json.loads(table.read_text())]
URL = "https://a.test/private"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.get("name", case.get("agent")))
def test_the_case_holds(case):
    agent, status = case.get("agent", "ExampleBot"), case.get("status", 200)
    if "error" in case:
        with pytest.raises(ValueError, match=case["error"]):
            robotgate.Rules("", agent)
        return
    body = case.get("body", "").encode() + bytes.fromhex(case.get("body_hex", ""))
    headers, expected = case.get("headers", {}), (case.get("outcome", "found"), case["allowed"])

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rules = robotgate.Rules.from_response(Response(status, headers, body), agent)
        assert (rules.outcome, rules.is_allowed(URL)) == expected
        words = [case[key] for key in ("warning", "problem") if key in case]
        assert all(it in str(given.message) for it, given in zip(words, caught, strict=True))

        answer = Cache().check(agent, URL, lambda _: Response(status, headers, body))
        assert (answer.outcome, answer.allowed) == expected

        head = "\r\n".join([f"{status} X", *map(": ".join, headers.items())])
        archive = io.BytesIO(response("https://a.test/robots.txt", head, body))
        assert robotgate.Filter(archive, agent, on_error=id).check(URL).allowed == case["allowed"]
