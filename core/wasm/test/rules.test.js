import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

import { Agent, check, Robots, Rules } from "robotgate";

const TEXT = `User-agent: *
Disallow: /cart
Allow: /cart/help
Dissallow: /café
Crawl-delay: 0.5

User-agent: Googlebot
Disallow: /
Sitemap: https://example.com/a.xml
Sitemap: https://example.com/ü.xml
`;

const because = (allowed, reason) => ({ allowed, reason, line: null, rule: null });

test("a verdict says what decided", () => {
  const rules = new Rules(TEXT, "ExampleBot");
  const byRule = (allowed, line, rule) => ({ allowed, reason: "rule", line, rule });
  assert.deepEqual(rules.check("/cart/42"), byRule(false, 2, "/cart"));
  assert.deepEqual(rules.check("https://example.com/cart/help"), byRule(true, 3, "/cart/help"));
  assert.deepEqual(rules.check("/caf%C3%A9"), byRule(false, 4, "/café"));
  assert.deepEqual(rules.check("/"), because(true, "no_rule"));
  assert.deepEqual(rules.check("/robots.txt"), because(true, "robots_txt"));
  assert.deepEqual(rules.check("example.com/a"), because(false, "ambiguous_url"));
  assert.deepEqual(check(TEXT, "ExampleBot", "/cart/42"), rules.check("/cart/42"));
});

test("a URL's limit is in bytes, wherever a character falls", () => {
  const rules = new Rules("", "ExampleBot");
  assert.equal(rules.isAllowed("/".padEnd(16_384, "a")), true);
  for (const tail of ["a", "😀", "a".repeat(1e7)]) {
    assert.deepEqual(rules.check("/".padEnd(16_384, "a") + tail), because(false, "url_too_long"));
  }
});

test("rules describe themselves", () => {
  const describe = (it) => [it.selection, it.ruleCount, it.crawlDelay, it.truncated];
  assert.deepEqual(describe(new Rules(TEXT, "ExampleBot")), ["star", 3, 0.5, false]);
  assert.deepEqual(describe(new Rules(TEXT, "Googlebot")), ["named", 1, null, false]);
  assert.deepEqual(describe(new Rules("", "ExampleBot")), ["none", 0, null, false]);
});

test("an agent has fallbacks unless it is exact, and can ignore the star group", () => {
  const selection = (agent) => new Rules(TEXT, agent).selection;
  assert.equal(selection("Googlebot-Image"), "named");
  assert.equal(selection("ExampleBot, Googlebot"), "named");
  assert.equal(selection(new Agent("Googlebot-Image", { exact: true })), "star");
  assert.equal(selection(new Agent("ExampleBot", { ignoreStar: true })), "none");
});

test("a whole file lists its sitemaps, and passes its dialect on", () => {
  const robots = new Robots(TEXT, { dialect: "strict" });
  assert.deepEqual(robots.sitemaps, ["https://example.com/a.xml", "https://example.com/ü.xml"]);
  assert.deepEqual(new Robots("").sitemaps, []);
  assert.equal(robots.forAgent("ExampleBot").isAllowed("/café"), true);
  assert.equal(robots.forAgent("Googlebot").check("/café").line, 8);
});

test("text and URLs come in every usual type", () => {
  const bytes = new TextEncoder().encode(TEXT);
  const inside = new DataView(Uint8Array.of(35, ...bytes).buffer, 1);
  const foreign = runInNewContext("Uint8Array.from(bytes).buffer", { bytes });
  for (const text of [bytes, bytes.buffer, Buffer.from(TEXT), inside, foreign]) {
    for (const url of [new URL("https://example.com/cart"), Buffer.from("/cart")]) {
      assert.equal(check(text, "ExampleBot", url).line, 2);
    }
  }
});

test("only the lenient dialect converts UTF-16", () => {
  const little = Buffer.from(`\uFEFF${TEXT}`, "utf16le");
  for (const text of [little, Buffer.from(little).swap16()]) {
    assert.equal(check(text, "ExampleBot", "/café").line, 4);
    assert.equal(new Rules(text, "ExampleBot", { dialect: "google" }).ruleCount, 0);
  }
});

test("the size limit drops a cut line whole, in every form of text", () => {
  const text = "User-agent: *\nDisallow: /a\nDisallow: /😀";
  const len = Buffer.byteLength(text);
  for (const form of [text, Buffer.from(text), Buffer.from(`\uFEFF${text}`, "utf16le")]) {
    for (let sizeLimit = len - 5; sizeLimit <= len; sizeLimit++) {
      const robots = new Robots(form, { sizeLimit });
      const { ruleCount, truncated } = robots.forAgent("ExampleBot");
      const expected = sizeLimit < len ? [1, true, true] : [2, false, false];
      assert.deepEqual([ruleCount, truncated, robots.truncated], expected);
    }
  }
});

test("rules that take more room than their file are all kept", () => {
  const text = `User-agent: *\n${"allow:/\n".repeat(300_000)}disallow:/last`;
  assert.equal(check(text, "ExampleBot", "/last", { sizeLimit: Infinity }).line, 300_002);
});

test("areAllowed answers as isAllowed does, whatever is in the list", () => {
  const rules = new Rules(TEXT, "ExampleBot");
  const plain = Array.from({ length: 300 }, (_, n) => ["/cart", "", "/cart/help", "a"][n % 4]);
  const odd = ["/café", new URL("https://a.example/cart"), Uint8Array.of(0x2f), "/".repeat(20_000)];
  for (const urls of [[], plain, ...odd.map((it) => [...plain, it, "/cart"])]) {
    const expected = urls.map((url) => rules.isAllowed(url));
    assert.deepEqual(rules.areAllowed(urls.values()), expected);
  }
  for (const wrong of ["/cart", [1], null]) assert.throws(() => rules.areAllowed(wrong), TypeError);
});

test("a list of two known crawlers is no agent", () => {
  assert.throws(() => new Agent("GPTBot,CCBot"), /several crawlers/);
});
