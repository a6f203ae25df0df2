// Nothing that the user made is lost, and nothing is done that they did not ask for.

import assert from "node:assert/strict";

import { atBothWidths, drop, inputs, lines, load, paste, press } from "./actions.js";

const [FIRST, SECOND] = ["/first", "/second"].map((it) =>
  lines("User-agent: *", `Disallow: ${it}`),
);
const fileOf = async (tester) => (await inputs(tester)).file;
const box = (page, label) => page.getByRole("checkbox", { name: `Block ${label}`, exact: true });
const saved = (page, text) =>
  page.waitForFunction((it) => localStorage.getItem("robotgate-tester")?.includes(it), text);

atBothWidths("each tab keeps its own work, and a closed tab's can be had", async (tester, page) => {
  await load(tester, FIRST);
  await saved(page, "/first");
  const [idle, busy] = [await tester.newTab(), await tester.newTab()];
  await load(busy, SECOND);
  await saved(busy.page, "/second");
  await idle.page.reload();
  assert.equal(await fileOf(idle), FIRST);
  await idle.page.close({ runBeforeUnload: true });
  assert.equal(await fileOf(await tester.newTab()), SECOND);

  await busy.page.close();
  await page.bringToFront();
  await tester.ask(["ExampleBot"], ["/edited"]);
  await saved(page, "/edited");
  const later = await tester.newTab();
  assert.equal(await fileOf(later), FIRST);
  await press(later.page, "Undo");
  assert.equal(await fileOf(later), SECOND);
  await page.bringToFront();
});

atBothWidths("a new version is still compared with the old", async (tester, page) => {
  const changes = () => tester.texts(".change .subject");
  await load(tester, FIRST);
  await page.locator(".cm-content").press("ControlOrMeta+A");
  await page.keyboard.press("Delete");
  await paste(page, ".cm-content", SECOND);
  assert.deepEqual(await changes(), ["/first", "/second"]);
  assert.deepEqual(await tester.texts(".change button"), ["/second"]);
  await drop(tester, "#changes-card", SECOND, "live.txt");
  await load(tester, `${SECOND}Disallow: /third`);
  await page.reload();
  await load(tester, `${SECOND}Disallow: /fourth`);
  assert.deepEqual(await changes(), ["/fourth"]);
});

atBothWidths("lines that were not edited keep their bytes", async (tester, page) => {
  const file = "\uFEFFUser-agent: *\r\nDissallow: /a\rDisallow: /b\n\nDisallow: /c\r\n";
  await load(tester, file);
  assert.equal(await tester.download(), file);
  await press(page, "Correct the spelling");
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await page.keyboard.type("#\n");
  assert.equal(await tester.download(), `${file.replace("ss", "s")}#\r\n`);

  await load(tester, Buffer.from("\xEF\xBBUser agent: *\nDisallow: /a", "latin1"));
  await press(page, "Correct the spelling");
  assert.equal(await tester.download(), "User-agent: *\nDisallow: /a");
});

atBothWidths("unticking undoes ticking, and leaves the owner's blocks", async (tester, page) => {
  const own = lines("User-agent: CCBot", "Disallow: /");
  const file = lines("User-agent: Googlebot", "Allow: /$", "Disallow: /") + own;
  await load(tester, file);
  for (const label of ["Googlebot", "all for AI training"]) {
    if (label === "Googlebot") await press(page, "Search");
    for (const isSame of [false, true]) {
      await box(page, label).click();
      assert.equal((await fileOf(tester)) === file, isSame);
    }
  }
  assert.match((await tester.texts("#block-status"))[0], /Your own lines still block CCBot\./);
  await press(page, "Remove those too");
  assert.equal(await fileOf(tester), file.replace(own, ""));
});

atBothWidths("in Google's dialect a box says what it could not show", async (tester, page) => {
  await load(tester, FIRST);
  await page.getByLabel("Dialect").selectOption("google");
  await tester.settled();
  await box(page, "all for AI training").click();
  assert.match((await tester.texts("#block-status"))[0], /cannot read such names: AI2Bot/);
  await box(page, "all for AI training").click();
  assert.equal(await fileOf(tester), FIRST);
});

atBothWidths("URLs are whole, and a table's column can be chosen", async (tester, page) => {
  await load(tester, lines("User-agent: *", "Disallow: /*,red", "Disallow: /b$"));
  const urls = Array.from({ length: 50 }, (_, n) => `/p/${n},red`);
  for (const [list, summary] of [
    [urls, "0 allowed, 50 disallowed"],
    [["/b,", "/b,"], "0 allowed, 2 disallowed"],
    [['["/b", "/a"]'], "1 allowed, 1 disallowed"],
    [["/a\t/b", "/c\t/b"], "2 allowed, 0 disallowed"],
  ]) {
    await tester.ask(["ExampleBot"], list);
    assert.deepEqual(await tester.texts("#verdict-summary"), [summary]);
  }
  await page.getByLabel("Column").selectOption({ index: 2 });
  assert.deepEqual(await tester.verdicts(), ["Disallowed", "Disallowed"]);
});

atBothWidths("a starter or a dropped robots.txt replaces only the file", async (tester, page) => {
  await tester.ask(["ExampleBot"], ["/mine"]);
  const before = await inputs(tester);
  await page.getByLabel("Start from").selectOption("Block everything");
  const file = lines("User-agent: *", "Disallow: /");
  assert.deepEqual(await inputs(tester), { ...before, file });
  await drop(tester, "#test-card", FIRST);
  assert.deepEqual(await inputs(tester), { ...before, file: FIRST });
});

atBothWidths("a held key is one fix, and copied lines erase nothing", async (tester, page) => {
  const example = await fileOf(tester);
  const copied = lines("User-agent: GPTBot", "User-agent: CCBot");
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await paste(page, ".cm-content", copied);
  assert.equal(await fileOf(tester), example + copied);

  const file = lines("User-agent: *", "Dissallow: /a", "Dissallow: /b");
  await load(tester, file);
  await page.locator(".fix").first().focus();
  for (let repeats = 0; repeats < 3; repeats++) {
    await page.keyboard.down("Enter");
    await tester.settled();
  }
  await page.keyboard.up("Enter");
  assert.equal(await fileOf(tester), file.replace("ss", "s"));
});
