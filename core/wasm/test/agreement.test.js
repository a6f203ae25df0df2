// The cases that every front end runs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Robots, Rules } from "robotgate";
import { Cache } from "robotgate/fetch";

import { serve } from "./site.js";

const read = (name) => readFileSync(new URL(`../../tests/cases/${name}.json`, import.meta.url));

function assertMessage(words, message) {
  if (words === undefined) assert.equal(message ?? null, null);
  else assert.ok(message?.includes(words), message);
}

for (const it of ["responses", "files", "agents"].flatMap((name) => JSON.parse(read(name)))) {
  const { agent = "ExampleBot", status = 200, outcome = "found", allowed } = it;
  test(it.name ?? `the agent "${agent}"`, async (t) => {
    if (it.error) return assert.throws(() => new Rules("", agent), new RegExp(it.error));
    const warn = t.mock.method(console, "warn", () => {});
    new Rules("", agent);
    assertMessage(it.warning, warn.mock.calls[0]?.arguments[0]);

    const { origin } = await serve(t, () => ({ ...it, status }));
    const robots = await Robots.fromResponse(fetch(`${origin}/robots.txt`, { redirect: "manual" }));
    const isAllowed = robots.forAgent(agent).isAllowed("/private");
    assert.deepEqual([robots.outcome, isAllowed], [outcome, allowed]);
    assertMessage(it.problem, robots.problem);

    const answer = await new Cache().check(agent, `${origin}/private`);
    assert.deepEqual([answer.outcome, answer.allowed], [outcome, allowed]);
  });
}
