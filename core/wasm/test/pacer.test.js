import assert from "node:assert/strict";
import { test } from "node:test";

import { Pacer } from "robotgate/fetch";

const site = (host, delay = null) => ({ url: `https://${host}.test/page`, delay });
const response = (status, headers) => new Response(null, { status, headers });

/** Stops the clock. Returns a function that gives how many seconds each of its waits takes. */
function stopClock(t) {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"], now: 1_800_000_000_000 });
  return async (...waits) => {
    const [start, ends] = [Date.now(), []];
    waits.forEach((wait) => wait.then(() => ends.push((Date.now() - start) / 1000)));
    for (;;) {
      await new Promise(setImmediate);
      if (ends.length === waits.length) return ends;
      t.mock.timers.tick(500);
    }
  };
}

test("each origin has its own turns, and robots.txt took the first", async (t) => {
  const [time, pacer] = [stopClock(t), new Pacer()];
  const answers = [site("a", 2.5), site("a", 2.5), site("a", 2.5), site("b"), site("c", 0)];
  assert.deepEqual(await time(...answers.map((it) => pacer.wait(it))), [1, 1, 2.5, 5, 7.5]);
});

test("429 and 503 ask for another try, after Retry-After or a growing wait", async (t) => {
  const [time, pacer] = [stopClock(t), new Pacer({ defaultGap: 0.5 })];
  for (const [reply, isRefused, seconds] of [
    [response(503), true, 2],
    [response(429), true, 4],
    [response(429, { "Retry-After": "30" }), true, 30],
    [response(500), false, 0.5],
  ]) {
    assert.equal(pacer.report(site("a"), reply), isRefused);
    assert.deepEqual(await time(pacer.wait(site("a"))), [seconds]);
  }
});

test("a huge delay is capped, with one warning", async (t) => {
  const [time, pacer] = [stopClock(t), new Pacer({ cap: 10 })];
  const warn = t.mock.method(console, "warn", () => {});
  assert.deepEqual(
    await time(pacer.wait(site("a", 1e300)), pacer.wait(site("a", 1e300))),
    [10, 20],
  );
  const warnings = warn.mock.calls.map((call) => call.arguments[0]);
  assert.deepEqual(warnings, [
    "robotgate: https://a.test asks for a longer wait than the cap of 10 s",
  ]);
});

test("a wait that is given up takes no turn", async (t) => {
  const [time, pacer, controller] = [stopClock(t), new Pacer(), new AbortController()];
  const givenUp = pacer.wait(site("a"), { signal: controller.signal });
  controller.abort();
  await assert.rejects(givenUp, { name: "AbortError" });
  assert.deepEqual(await time(pacer.wait(site("a"))), [1]);
});

test("many origins do not push out one that is being held back", async (t) => {
  const [time, pacer] = [stopClock(t), new Pacer()];
  pacer.report(site("a"), response(503, { "Retry-After": "9" }));
  for (let index = 0; index < 3000; index++) pacer.report(site(`b${index}`), response(200));
  assert.deepEqual(await time(pacer.wait(site("a"))), [9]);
});

test("a mistake is an error", async () => {
  await assert.rejects(new Pacer().wait("https://a.test/"), /what Cache.check gave, not string/);
  assert.throws(() => new Pacer().report(site("a"), 503), /must be a Response, not number/);
  assert.throws(() => new Pacer({ cap: -1 }), /cap must be 0 or more/);
});
