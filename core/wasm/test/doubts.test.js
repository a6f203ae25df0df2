import assert from "node:assert/strict";
import { test } from "node:test";

import { Agent, Robots, Rules } from "robotgate";

test("each warning is given once", (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  for (const odd of ["Keep out", "User-agent: *\nDisalllow: /"]) new Rules(odd, "Kite");
  assert.equal(warn.mock.callCount(), 1);
});

test("a size limit past the maximum is refused", () => {
  assert.throws(() => new Robots("", { sizeLimit: 2 ** 28 + 1 }), /at most 268435456/);
  assert.equal(new Robots("", { sizeLimit: 2 ** 28 }).truncated, false);
});

test("a sitemap or a rule that is not UTF-8 keeps its meaning", () => {
  const text = Buffer.from("User-agent: *\nDisallow: /thé\nSitemap: /thé.xml", "latin1");
  assert.deepEqual(new Robots(text).sitemaps, ["/th%E9.xml"]);
  assert.equal(new Rules(text, "Kite").check("/th%E9").rule, "/th%E9");
});

test("a known crawler falls back unless it is exact", () => {
  const text = "User-agent: Googlebot\nDisallow: /";
  assert.equal(new Rules(text, "Applebot").isAllowed("/"), false);
  assert.equal(new Rules(text, new Agent("Applebot", { exact: true })).isAllowed("/"), true);
});
