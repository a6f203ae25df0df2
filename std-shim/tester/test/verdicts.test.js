import assert from "node:assert/strict";

import { scenario } from "./page.js";

scenario("verdicts follow the typing", async (tester, page) => {
  await tester.ask(["ExampleBot"], ["https://example.com/shop/cart", "/about"]);
  await tester.type("User-agent: *\nDisallow: /shop");
  assert.deepEqual(await tester.verdicts(), ["Disallowed", "Allowed"]);
  assert.deepEqual(await tester.texts(".cause"), ["Line 2: Disallow: /shop", "No rule matches"]);
  await page.keyboard.type("ping");
  assert.deepEqual(await tester.verdicts(), ["Allowed", "Allowed"]);
});

scenario("the chosen verdict's group and deciding line are highlighted", async (tester, page) => {
  await tester.ask(["Googlebot-Image", "OtherBot"], ["/a"]);
  await tester.type("User-agent: *\nAllow: /\nUser-agent: Googlebot\nDisallow: /a\nDisallow: /b");
  assert.deepEqual(await tester.texts(".cm-line.obeyed"), [
    "User-agent: Googlebot",
    "Disallow: /b",
  ]);
  assert.deepEqual(await tester.texts(".cm-line.deciding.disallowed"), ["Disallow: /a"]);
  await page.locator(".verdict").last().click();
  assert.deepEqual(await tester.texts(".cm-line.obeyed"), ["User-agent: *"]);
  assert.deepEqual(await tester.texts(".cm-line.deciding.allowed"), ["Allow: /"]);
});

scenario("a notice shows where the dialects disagree, and only there", async (tester, page) => {
  await tester.ask(["ExampleBot"], ["/a", "/b"]);
  await tester.type("User-agent: *\nDisallow: /a");
  assert.deepEqual(await tester.texts("#disagreement, .dissent"), [""]);
  await page.keyboard.type("\nDissallow: /b");
  assert.deepEqual(await tester.texts("#verdicts .dissent"), ["Allowed in strict"]);
  assert.match((await tester.texts("#disagreement"))[0], /disagree on 1 verdict,/);
  await page.getByLabel("Dialect").selectOption("strict");
  assert.deepEqual(await tester.verdicts(), ["Disallowed", "Allowed"]);
  assert.deepEqual(await tester.texts("#verdicts .dissent"), ["Disallowed in lenient and google"]);
});

scenario("the table shows what well-known crawlers may fetch", async (tester, page) => {
  await tester.ask(["ExampleBot"], ["/cart"]);
  const row = (name) => tester.texts(`tr:has(button:text-is("${name}")) td`);
  assert.deepEqual(await row("Bingbot"), ["*", "Allowed", "Disallowed"]);
  assert.deepEqual(await row("GPTBot"), ["Named", "Disallowed", "Disallowed"]);
  assert.deepEqual(await row("AdsBot-Google"), ["None", "Allowed", "Allowed"]);
  await page.getByRole("button", { name: "GPTBot" }).click();
  assert.deepEqual(await tester.texts(".cause"), [
    "Line 10: Disallow: /",
    "Line 3: Disallow: /cart",
  ]);
});

scenario("an unusable agent or URL, and a list that is too long, are explained", async (tester) => {
  await tester.ask(["Mozilla/5.0 (compatible; Bot)", "Bot"], ["example.com/a"]);
  assert.match((await tester.texts("#verdicts .notice"))[0], /give its product token/);
  assert.deepEqual(await tester.verdicts(), ["Invalid"]);
  assert.match((await tester.texts(".cause"))[0], /ambiguous/);
  await tester.ask([], Array(101).fill("/"));
  assert.equal((await tester.verdicts()).length, 100);
  assert.match((await tester.texts("#query-notice"))[0], /first 10 agents and 100 URLs/);
});

scenario("each starter does what its title says", async (tester, page) => {
  const starters = {
    "Allow everything": ["GPTBot", "/", "Allowed"],
    "Block everything": ["Googlebot", "/", "Disallowed"],
    "Block a folder": ["Googlebot", "/private/a /private-sale", "Disallowed", "Allowed"],
    "Block a file type": ["Googlebot", "/a.pdf /a.html", "Disallowed", "Allowed"],
    "Block one crawler": ["GPTBot,Googlebot", "/", "Disallowed", "Allowed"],
    "Allow only one crawler": ["Googlebot,Bingbot", "/", "Allowed", "Disallowed"],
  };
  for (const [title, [agents, urls, ...verdicts]] of Object.entries(starters)) {
    await tester.ask([agents], [urls]);
    await page.getByLabel("Start from").selectOption(title);
    assert.deepEqual(await tester.verdicts(), verdicts, title);
    assert.deepEqual(
      (await tester.findings()).filter((name) => name !== "blocks-everything"),
      [],
      title,
    );
  }
});
