import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { Client, VisitError } from "robotgate/fetch";

import { serve } from "./site.js";

const RULES = "User-agent: *\nDisallow: /private\n";
const moved = (Location) => ({ status: 302, headers: { Location } });

test("a visit asks, waits, tries again and follows", async (t) => {
  const busy = [{ status: 429, headers: { "Retry-After": 1 } }];
  const pages = {
    "/robots.txt": { status: 200, body: `${RULES}Crawl-delay: 0.1` },
    "/a": moved("/b"),
    "/b": { status: 200, body: "hi" },
    "/c": moved("/private"),
    "/loop": moved("/loop"),
  };
  const times = [];
  const { origin, requests } = await serve(t, ({ url }) => {
    times.push(performance.now());
    return (url === "/b" && busy.pop()) || pages[url];
  });
  const client = new Client("Kite", { defaultGap: 0 });
  const { url, status, body } = await client.visit(`${origin}/a`);
  assert.deepEqual([url, status, Buffer.from(body).toString()], [`${origin}/b`, 200, "hi"]);
  await assert.rejects(client.visit(`${origin}/c`), (it) => it.answer.rule === "/private");
  assert.equal(requests.map((it) => it.url).join(" "), "/robots.txt /a /b /b /c");
  assert.equal(requests[1].headers["user-agent"], "Kite");
  const gaps = times.slice(1).map((time, at) => time - times[at]);
  assert.ok(Math.min(...gaps) > 95 && gaps[2] > 995, `${gaps}`);
  await assert.rejects(client.visit(`${origin}/loop`), /too many redirects/);
  assert.equal(requests.length, 5 + 6);
});

test("a page that never ends is cut or refused", async (t) => {
  const bomb = Buffer.concat(Array(64).fill(gzipSync(Buffer.alloc(2 ** 24))));
  const pages = {
    "/robots.txt": { status: 404 },
    "/bomb": { status: 200, headers: { "Content-Encoding": "gzip" }, body: bomb },
    "/stalled": { status: 200, headers: { "Content-Length": 9 }, hang: true },
    "/silent": { hang: true },
    "/cut": { status: 200, headers: { "Content-Length": 9 } },
  };
  const { origin } = await serve(t, ({ url }) => pages[url]);
  const client = new Client("Kite", { defaultGap: 0, timeout: 2, bodyLimit: 1000 });
  const { body, truncated } = await client.visit(`${origin}/bomb`);
  assert.deepEqual([body.length, truncated], [1000, true]);
  const refused = (path) => assert.rejects(client.visit(origin + path), VisitError);
  await Promise.all(["/stalled", "/silent", "/cut"].map(refused));
});

test("a site that asks for more than the cap is passed over at once", async (t) => {
  const { origin } = await serve(t, () => ({ status: 200, body: `${RULES}Crawl-delay: 9999` }));
  await assert.rejects(new Client("Kite").visit(origin), /longer wait than the cap/);
});
