// What the page says is current, complete and easy to reach.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { atBothWidths, holdEngine, lines, load, paste, press, saveCsv } from "./actions.js";

const PRIVATE = lines("User-agent: *", "Disallow: /private");

atBothWidths("main: every URL is tested or counted as not tested", async (tester, page) => {
  await load(tester, PRIVATE);
  const urls = [
    "www.example.com/private",
    "/private/a /b, /c",
    "https://example.com/d\t200\tHome",
    "example.com/private",
  ];
  await tester.ask(["GPTBot, ClaudeBot, CCBot"], urls);
  assert.deepEqual(
    (await tester.texts("#verdicts h3")).map((heading) => heading.split(" ")[0]),
    ["GPTBot", "ClaudeBot", "CCBot"],
  );
  assert.deepEqual(await tester.texts("#verdict-summary"), [
    "9 allowed, 6 disallowed, 3 not tested",
  ]);
  await page.getByLabel("Show").selectOption("untested");
  assert.deepEqual(await tester.texts(".verdict .url"), Array(3).fill("example.com/private"));
});

atBothWidths("results are marked as stale until they are current", async (tester, page) => {
  const rules = Array.from({ length: 25_000 }, (_, n) => `Disallow: /p/${n}/`);
  const urls = Array.from({ length: 50 }, (_, n) => `/q/${n}`);
  await load(tester, lines("User-agent: *", ...rules, "Dissallow: /typo", "Disallow: /q/x"));
  await tester.ask(["ExampleBot"], urls);
  assert.deepEqual(await tester.texts("#verdict-summary"), ["50 allowed, 0 disallowed"]);
  const release = await holdEngine(page);
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Backspace");
  assert.equal(await page.locator('.card.stale[aria-busy="true"]').count(), 4);
  assert.equal(await page.locator(".fix").getAttribute("aria-disabled"), "true");
  await release();
  assert.deepEqual(await tester.texts("#verdict-summary"), ["0 allowed, 50 disallowed"]);
  assert.deepEqual(await tester.texts(".stale"), []);
  await press(page, "Correct the spelling");
  assert.deepEqual(await tester.findings(), []);
  await tester.ask([], []);
});

atBothWidths("main: Google's crawlers get Google's verdict", async (tester) => {
  await tester.ask(["Googlebot", "ExampleBot"], ["/private"]);
  await load(tester, lines("User-agent: *", "Disllow: /private"));
  assert.deepEqual(await tester.verdicts(), ["Allowed", "Disallowed"]);
  await load(tester, Buffer.from(`\uFEFF${PRIVATE}`, "utf16le"));
  assert.deepEqual(await tester.verdicts(), ["Allowed", "Disallowed"]);
  assert.match((await tester.texts("#problem"))[0], /^As Google reads it, the file /);
});

// The tests of `robotgate check` run the same table.
atBothWidths("the page agrees with the command about Googlebot", async (tester) => {
  const cases = JSON.parse(readFileSync(new URL("googlebot.json", import.meta.url), "utf8"));
  for (const { file, url, ...wanted } of cases) {
    await load(tester, file);
    await tester.ask(Object.keys(wanted), [url]);
    const verdicts = (await tester.verdicts()).map((word) => word.toLowerCase());
    assert.deepEqual(verdicts, Object.values(wanted), file);
  }
});

atBothWidths("UTF-16 without a mark is downloaded as UTF-8", async (tester) => {
  const text = lines("User-agent: *", "Disallow: /é");
  for (const bytes of [Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()]) {
    await load(tester, bytes);
    assert.match((await tester.texts("#file-notice"))[0], /downloading converts it/);
    assert.equal(await tester.download(), text);
  }
});

atBothWidths("a verdict names the rule that is past the size limit", async (tester) => {
  await tester.ask(["ExampleBot"], ["/late"]);
  await load(
    tester,
    lines("User-agent: *", ...Array(6400).fill("#".repeat(80)), "Disallow: /late"),
  );
  assert.deepEqual(await tester.verdicts(), ["Allowed"]);
  assert.deepEqual(await tester.texts("#verdicts .dissent"), [
    "Disallowed by line 6402, but that is past the size limit",
  ]);
});

atBothWidths("errors come first, and a long list can be skipped", async (tester, page) => {
  const faults = ["Noindex: /a", "Noindex: /b", "Noindex: /c", "Sitemap: /map.xml"];
  await load(tester, PRIVATE + lines(...faults));
  assert.deepEqual(await tester.findings(), ["relative-sitemap", ...Array(3).fill("noindex")]);
  await page.getByRole("link", { name: "Skip the findings" }).press("Enter");
  await page.locator("#changes-card:focus").waitFor();
});

atBothWidths("choosing a verdict keeps the page and the focus still", async (tester, page) => {
  await load(tester, lines("User-agent: *", ...Array(300).fill("#"), "Disallow: /cart/help"));
  const verdict = page.locator(".verdict", { hasText: "/cart/help" });
  await verdict.focus();
  const { y } = await verdict.boundingBox();
  await page.keyboard.press("Enter");
  await tester.settled();
  await page.evaluate(() => new Promise((it) => requestAnimationFrame(() => setTimeout(it))));
  assert.equal((await verdict.boundingBox()).y, y);
  assert.deepEqual(await tester.texts(".verdict:focus .url"), ["/cart/help"]);
  await page.locator("#editor").scrollIntoViewIfNeeded();
  assert.equal(await page.locator(".cm-line.deciding").textContent(), "Disallow: /cart/help");
});

atBothWidths("the menu is whole, and badges stand apart", async (tester, page) => {
  await tester.settled();
  const [width, needed] = await page.getByLabel("Start from").evaluate((menu) => {
    const twin = menu.cloneNode();
    twin.append(menu.options[0].cloneNode(true));
    twin.style = "position: absolute; width: auto";
    menu.after(twin);
    const widths = [menu.offsetWidth, twin.offsetWidth];
    twin.remove();
    return widths;
  });
  assert.ok(width >= needed, `the menu has ${width} of ${needed} pixels`);
  const boxes = await page
    .locator("#crawlers .badge:visible")
    .evaluateAll((badges) => badges.map((badge) => badge.getBoundingClientRect().toJSON()));
  const gap = (a, b) => Math.max(b.left - a.right, b.top - a.bottom);
  assert.ok(boxes.length > 1 && boxes.slice(1).every((box, at) => gap(boxes[at], box) >= 4));
});

atBothWidths("10,000 URLs are counted, narrowed and saved", async (tester, page) => {
  await load(tester, PRIVATE);
  const urls = Array.from({ length: 10_000 }, (_, n) => `/${n % 2500 ? "p" : "private"}/${n}`);
  await tester.ask(["ExampleBot"], []);
  await paste(page, "#urls", lines(...urls));
  assert.deepEqual(await tester.texts("#verdict-summary"), ["9,996 allowed, 4 disallowed"]);
  await press(page, "List more");
  assert.equal((await tester.verdicts()).length, 200);
  assert.equal((await saveCsv(tester)).split("\r\n").length, 10_002);
  await page.getByLabel("Show").selectOption("disallowed");
  const blocked = urls.filter((url) => url.includes("private"));
  assert.deepEqual(await tester.texts(".verdict .url"), blocked);
  assert.equal((await saveCsv(tester)).split("\r\n").length, 6);

  await page.locator("#urls").press("ControlOrMeta+End");
  await page.keyboard.insertText("/private/last");
  assert.match((await tester.texts("#verdict-summary"))[0], /4 disallowed, 1 not tested$/);
});

atBothWidths("text stays text when verdicts are saved or copied", async (tester, page) => {
  await load(tester, PRIVATE);
  await tester.ask(["ExampleBot"], ['/private?a="b",c', "=1+1"]);
  const [header, quoted, formula] = (await saveCsv(tester)).split("\r\n");
  assert.equal(header, "\uFEFFagent,url,verdict,line,reason,note");
  assert.equal(quoted, 'ExampleBot,"/private?a=""b"",c",disallowed,2,Disallow: /private,');
  assert.match(formula, /^ExampleBot,'=1\+1,not tested,,/);

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press(page, "Copy");
  await page.getByText("Copied 2 rows.").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^agent\turl\t.*\nExampleBot\t'=1\+1\tnot tested\t/s);
});
