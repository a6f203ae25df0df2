// What an edit changes, and the boxes that block crawlers.

import assert from "node:assert/strict";

import { atBothWidths, drop, inputs, lines, load, press } from "./actions.js";

const ADMIN = lines("User-agent: *", "Disallow: /admin/");

atBothWidths("main: an edit says what it opens, and to whom", async (tester, page) => {
  await load(tester, ADMIN);
  assert.deepEqual(await tester.texts("#change-summary"), ["Nothing, for any crawler"]);
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await page.keyboard.type("User-agent: Bingbot\nDisallow: /b");
  assert.deepEqual(await tester.texts("#change-summary"), [
    "1 newly blocked area, 1 newly allowed area",
  ]);
  assert.deepEqual(await tester.texts(".whom"), ["For Bingbot"]);
  assert.deepEqual(await tester.texts(".change > span"), [
    ...["Now allowed", "URLs such as /admin/", "Now no rule", "Was line 2, Disallow: /admin/"],
    ...["Now blocked", "URLs such as /b", "Now line 4, Disallow: /b", "Was no rule"],
  ]);
  await press(page, "/b");
  assert.equal(await page.evaluate(() => getSelection().toString().trim()), "Disallow: /b");
});

atBothWidths("the file is compared with a second one", async (tester, page) => {
  await load(tester, ADMIN);
  await drop(tester, "#changes-card", `${ADMIN}Crawl-delay: 5\nDisallow: /old`, "live.txt");
  assert.equal((await inputs(tester)).file, ADMIN);
  assert.deepEqual(await tester.texts("#baseline"), ["Compared with live.txt."]);
  assert.deepEqual(await tester.texts(".change .subject"), ["/old", "crawl-delay"]);
  await press(page, "Compare from here on");
  assert.deepEqual(await tester.texts(".change"), []);
  await load(tester, lines("User-agent: *", "Disallow:"));
  await press(page, "Compare with the previous file");
  assert.deepEqual(await tester.texts(".change .subject"), ["/admin/"]);
});

atBothWidths("a fix shows its effect before it is applied", async (tester, page) => {
  const file = lines("User-agent: *", "Disallow: https://example.com/cart", "Dissallow: /b");
  await load(tester, file);
  assert.deepEqual(await tester.texts(".effect"), [
    "The fix blocks URLs such as /cart for crawlers with no group of their own.",
    "The fix changes nothing in the chosen dialect.",
  ]);
  assert.equal((await inputs(tester)).file, file);
  await press(page, "Keep only the path");
  assert.deepEqual(await tester.texts(".change .subject"), ["/cart"]);
});

atBothWidths("main: a purpose or a crawler is blocked, and no other", async (tester, page) => {
  const tally = async (purpose) => (await tester.texts(`.fold:text-is("${purpose}") + small`))[0];
  const box = (label) => page.getByRole("checkbox", { name: `Block ${label}`, exact: true });
  await load(tester, ADMIN);
  const search = await tally("Search");
  assert.match(await tally("AI training"), /^\d+ partly blocked, 1 unrestricted$/);

  await box("all for AI training").click();
  assert.match(await tally("AI training"), /^\d+ blocked$/);
  assert.equal(await tally("Search"), search);
  const names = await tester.texts('tbody:has(.fold:text-is("AI training")) tr + tr .link');
  const headings = (await tester.texts(".whom")).join(" ");
  assert.match(headings, /For Google-Extended, as Google reads the file$/);
  const affected = headings.replace(/, as Google .*/, "").match(/(?<= )(?!and |For )[\w-]+/g);
  assert.deepEqual(affected.sort(), [...names, "CCBot", "Claude-Web", "cohere-ai"].sort());
  assert.ok((await inputs(tester)).file.endsWith(ADMIN));

  await box("GPTBot").press("Space");
  assert.deepEqual(await tester.texts('tr:has(.link:text-is("GPTBot")) .reach'), ["Some URLs"]);
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Block GPTBot");
  await box("all for AI training").click();
  await tester.settled();
  await box("all for AI training").click();
  assert.equal((await inputs(tester)).file, ADMIN);
  assert.match(
    (await tester.texts("#crawler-summary"))[0],
    /^\d+ partly blocked, \d+ unrestricted/,
  );
});
