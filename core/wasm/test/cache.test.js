import assert from "node:assert/strict";
import { test } from "node:test";

import { Agent, Robots } from "robotgate";
import { Cache, Terms } from "robotgate/fetch";

import { serve } from "./site.js";

const TEXT = `User-agent: *
Disallow: /cart
Crawl-delay: 2
Request-rate: 1/30 0000-0100
Content-Signal: search=yes, ai-train=no, use=reference
Content-Usage: /blog/ ai-train=y

User-agent: Other
Disallow: /
Sitemap: https://a.test/s.xml`;

/** A cache whose requests go to `reply`, and never to the network. */
function mocked(reply, options) {
  const requests = [];
  const fetch = async (url, { headers }) => {
    requests.push({ url, headers });
    return reply(url);
  };
  return { cache: new Cache({ fetch, ...options }), requests };
}

const file = () => new Response(TEXT);
const redirect = (Location) => new Response(null, { status: 301, headers: { Location } });

test("an answer has the verdict and its grounds, for the URL as it will be requested", async () => {
  let now = 2 * 3600;
  const { cache } = mocked(file, { clock: () => now });
  const { robots, rules, terms, ...answer } = await cache.check(
    "Bot",
    "HTTPS://A.test:443/a/../cart",
  );
  assert.deepEqual(answer, {
    ...{ url: "https://a.test/cart", allowed: false, reason: "rule", line: 2, rule: "/cart" },
    ...{ outcome: "found", status: 200, cause: null, delay: 2, expiresIn: 86400 },
  });
  assert.deepEqual(robots.sitemaps, ["https://a.test/s.xml"]);
  assert.equal(rules.isAllowed("/hats"), true);
  assert.equal(terms.permits("ai-train", answer.url), false);
  now = 24.5 * 3600;
  assert.equal((await cache.check("Bot", "https://a.test/")).delay, 30);
});

test("signals are listed, and the longest path decides", () => {
  const terms = new Terms(new Robots(TEXT), "Bot");
  assert.deepEqual(terms.signals, [
    { field: "content-signal", path: null, key: "search", value: "yes", permits: true },
    { field: "content-signal", path: null, key: "ai-train", value: "no", permits: false },
    { field: "content-signal", path: null, key: "use", value: "reference", permits: false },
    { field: "content-usage", path: "/blog/", key: "ai-train", value: "y", permits: true },
  ]);
  const uses = [terms.permits("ai-train", "/blog/1"), terms.permits("ai-input", "/")];
  assert.deepEqual(uses, [true, null]);
  for (const agent of ["Other", new Agent("Bot", { ignoreStar: true })]) {
    assert.deepEqual(new Terms(new Robots(TEXT), agent).signals, []);
  }
  const late = new Robots(`${"#\n".repeat(200_000)}${TEXT}`);
  assert.equal(new Terms(late, "Bot").permits("search", "/"), true);
});

test("callers and agents share one fetch, until the origin is forgotten", async () => {
  const { cache, requests } = mocked(file);
  const agents = ["Bot/2.0, Other2", "Other", new Agent("Bot")];
  const answers = await Promise.all(agents.map((agent) => cache.check(agent, "https://a.test/")));
  assert.deepEqual(
    answers.map(({ allowed }) => allowed),
    [true, false, true],
  );
  const headers = { "user-agent": "robotgate", "accept-encoding": "identity" };
  assert.deepEqual(requests, [{ url: "https://a.test/robots.txt", headers }]);

  cache.forget("https://a.test/any");
  const underWay = cache.check("Bot", "https://a.test/");
  cache.forget("https://a.test/any");
  await underWay;
  await cache.check("Bot", "https://a.test/");
  assert.equal(requests.length, 3);
});

test("the least recently used origin makes room", async () => {
  const large = () => new Response("#".repeat(100_000));
  const { cache, requests } = mocked(large, { maxBytes: 250_000 });
  for (const host of "abacab") await cache.check("Bot", `https://${host}.test/`);
  assert.equal(requests.map(({ url }) => new URL(url).host[0]).join(""), "abcb");
});

test("one deadline covers the headers, the body and a fetch that ignores it", async (t) => {
  const part = { status: 200, headers: { "Content-Length": 99 }, body: "User-agent: *\n" };
  const deaf = mocked(() => new Promise(() => {}), { timeout: 0.05 }).cache;
  const answers = [await deaf.check("Bot", "https://a.test/")];
  for (const reply of [{}, part]) {
    const { origin } = await serve(t, () => ({ ...reply, hang: true }));
    answers.push(await new Cache({ timeout: 0.05 }).check("Bot", origin));
  }
  for (const { allowed, status, cause } of answers) {
    assert.deepEqual([allowed, status, cause], [false, null, "the deadline passed (0.05 s)"]);
  }
});

test("a failure is named, with the client's own account", async () => {
  for (const [code, words] of [
    ["ENOTFOUND", "the host's name did not resolve"],
    ["CERT_HAS_EXPIRED", "TLS failed"],
    ["UND_ERR_CONNECT_TIMEOUT", "the deadline passed"],
    ["ECONNRESET", "the connection failed"],
  ]) {
    const { cache } = mocked(() => Promise.reject(new TypeError("failed", { cause: { code } })));
    assert.equal((await cache.check("Bot", "https://a.test/")).cause, `${words} (failed: ${code})`);
  }
});

test("a public site cannot redirect to a private address, unless that is allowed", async () => {
  const outcome = async (from, to, options) => {
    const moved = (url) => (url.endsWith(".txt") ? redirect(`http://${to}/moved`) : file());
    const { cache, requests } = mocked(moved, options);
    return [(await cache.check("Bot", `http://${from}/`)).outcome, requests.length];
  };
  for (const host of ["127.0.0.1", "0x7f.1", "10.0.0.1", "[::ffff:10.0.0.1]", "a.LOCALHOST."]) {
    assert.deepEqual(await outcome("a.test", host), ["unreachable", 1], host);
    assert.deepEqual(await outcome("a.test", host, { privateRedirects: true }), ["found", 2]);
    assert.deepEqual(await outcome("localhost", host), ["found", 2]);
  }
  for (const host of ["b.test", "192.0.2.1", "[2001:db8::1]"]) {
    assert.deepEqual(await outcome("a.test", host), ["found", 2]);
  }
});

test("a redirect's bytes go back as they came, and a validator only to its own URL", async (t) => {
  const moved = { status: 301, headers: { Location: "/caf\xc3\xa9" } };
  const found = { status: 200, headers: { ETag: '"1"' }, body: TEXT };
  const replies = [moved, found, moved, { status: 304 }];
  const { origin, requests } = await serve(t, () => replies.shift());
  let now = 0;
  const cache = new Cache({ userAgent: "Bot/1.0 (+about)", clock: () => now });
  for (; now <= 86400; now += 86400)
    assert.equal((await cache.check("Bot", `${origin}/cart`)).line, 2);
  const sent = requests.slice(2).map((it) => [it.url, it.headers["if-none-match"]]);
  assert.deepEqual(sent, [
    ["/robots.txt", undefined],
    ["/caf%C3%A9", '"1"'],
  ]);
  assert.equal(requests[3].headers["user-agent"], "Bot/1.0 (+about)");
});

test("a Location that is no URL counts as none", async () => {
  const { cache } = mocked(() => redirect("http://["));
  assert.equal(
    (await cache.check("Bot", "https://a.test/")).cause,
    "HTTP 301 with no usable Location",
  );
});

test("each choice of policy reaches the state machine", async () => {
  const ask = (init, options) =>
    mocked(() => new Response("", init), options).cache.check("Bot", "https://a.test/");
  assert.equal((await ask({ status: 429 }, { status429AsUnavailable: true })).allowed, true);
  assert.equal((await ask({ status: 500 }, { status5xxAsUnavailable: true })).allowed, true);
  const headers = { "Cache-Control": "max-age=100000" };
  assert.equal((await ask({ headers }, { longMaxAge: true, clock: () => 0 })).expiresIn, 100_000);

  let now = 0;
  const options = { googleSchedule: true, clock: () => now };
  const { cache } = mocked(() => new Response("", { status: 500 }), options);
  for (let answer; (answer = await cache.check("Bot", "https://a.test/")).outcome !== "given_up";) {
    now += answer.expiresIn;
    assert.ok(now < 13 * 3600);
  }
});

test("a mistake is an error, and makes no request", async () => {
  const { cache, requests } = mocked(file);
  await assert.rejects(cache.check("https://a.test/", "Bot"), /"Bot" is not a whole http/);
  await assert.rejects(cache.check("Bot", "ftp://a.test/"), RangeError);
  await assert.rejects(cache.check("Mozilla/5.0", "https://a.test/"), /product token/);
  assert.deepEqual(requests, []);
  assert.throws(() => new Cache({ timeout: NaN }), /timeout must be 0 or more/);
  assert.throws(() => new Cache({ ttl: 1 }), /unknown option "ttl"/);
  assert.throws(() => new Cache({ userAgent: "a\nb" }), TypeError);
  assert.throws(() => new Terms(TEXT, "Bot"), /must be a Robots, not string/);
});
