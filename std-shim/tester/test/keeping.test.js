// Work outlives the page, and every step can be undone.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { atBothWidths, drop, inputs, lines, load, paste, press } from "./actions.js";
import { scenario } from "./page.js";

const KEY = "robotgate-tester";
const MINE = lines("User-agent: *", "Disallow: /mine");

atBothWidths("main: work comes back after a reload and after Back", async (tester, page) => {
  const example = await inputs(tester);
  await load(tester, MINE);
  await tester.ask(["ExampleBot"], ["/other", "/mine"]);
  await page.getByLabel("Dialect").selectOption("strict");
  const work = { file: MINE, urls: "/other\n/mine", agents: "ExampleBot", dialect: "strict" };

  await page.reload();
  assert.deepEqual(await inputs(tester), work);
  await page.goto("about:blank");
  await page.goBack();
  assert.deepEqual(await inputs(tester), work);
  assert.deepEqual(await tester.texts(".verdict .url"), ["/other", "/mine"]);
  assert.deepEqual(await tester.verdicts(), ["Allowed", "Disallowed"]);

  await press(page, "Clear all");
  assert.deepEqual(await inputs(tester), { file: "", urls: "", agents: "", dialect: "auto" });
  await press(page, "Undo");
  assert.deepEqual(await inputs(tester), work);
  await press(page, "Redo");
  await page.reload();
  assert.deepEqual(await inputs(tester), example);
  assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length), 0);
});

atBothWidths("main: a starter waits for Enter, and is undone whole", async (tester, page) => {
  await load(tester, MINE);
  await tester.ask(["ExampleBot"], ["/mine"]);
  const work = await inputs(tester);
  await page.getByLabel("Start from").press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  assert.deepEqual(await inputs(tester), work);
  await page.keyboard.press("Enter");
  assert.equal((await inputs(tester)).file, lines("User-agent: *", "Disallow:"));
  await press(page, "Undo");
  assert.deepEqual(await inputs(tester), work);
});

atBothWidths("main: undo takes back the last step, wherever the focus is", async (tester, page) => {
  await page.getByLabel("URLs or paths").fill("");
  await paste(page, "#urls", "/drafts/a\n/b");
  const before = await inputs(tester);
  assert.equal(before.urls, "/drafts/a\n/b");
  await press(page, "Correct the spelling");
  const after = await inputs(tester);
  assert.equal(after.file, before.file.replace("Dissallow", "Disallow"));
  await page.locator(".verdict").last().click();
  await page.keyboard.press("ControlOrMeta+z");
  assert.deepEqual(await inputs(tester), before);
  await press(page, "Redo");
  assert.deepEqual(await inputs(tester), after);
});

atBothWidths("main: a pasted file replaces only the untouched example", async (tester, page) => {
  await paste(page, ".cm-content", MINE);
  assert.equal((await inputs(tester)).file, MINE);
  const more = lines("User-agent: ExampleBot", "Disallow: /more");
  await page.keyboard.press("ControlOrMeta+End");
  await paste(page, ".cm-content", more);
  assert.equal((await inputs(tester)).file, MINE + more);
});

atBothWidths("opening a file into an empty editor is undone to nothing", async (tester, page) => {
  await page.locator(".cm-content").press("ControlOrMeta+A");
  await page.keyboard.press("Delete");
  await tester.open(MINE);
  await page.locator(".cm-line", { hasText: "/mine" }).waitFor();
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal((await inputs(tester)).file, "");
});

atBothWidths("a list is dropped as a list, and a double click is one fix", async (tester, page) => {
  const file = lines("User-agent: *", "Dissallow: /a", "Dissallow: /b");
  await load(tester, file);
  await drop(tester, "#urls", "/a\r\n/c", "urls.txt");
  assert.deepEqual(await inputs(tester), {
    file,
    urls: "/a\n/c",
    agents: "Googlebot",
    dialect: "auto",
  });
  await drop(tester, "#urls", Buffer.from("/café", "latin1"), "old.csv");
  assert.match((await tester.texts("#list-notice"))[0], /old\.csv: save it as UTF-8/);

  // The second click comes once the next fix has moved under the pointer.
  await page.locator(".fix").first().click();
  await tester.settled();
  await page.locator(".fix").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.equal((await inputs(tester)).file, file.replace("Dissallow", "Disallow"));
});

atBothWidths("line ends and the encoding notice belong to their file", async (tester, page) => {
  await load(tester, Buffer.from("User-agent: *\r\nDisallow: /café\r\n", "latin1"));
  assert.deepEqual(await tester.texts("#size"), ["2 lines, 32 bytes"]);
  await page.getByLabel("Start from").selectOption("Block everything");
  assert.deepEqual(await tester.texts("#file-notice"), [""]);
  await press(page, "Undo");
  assert.match((await tester.texts("#file-notice"))[0], /is not UTF-8/);
  assert.equal(await tester.download(), "User-agent: *\r\nDisallow: /caf%E9\r\n");
});

const FAILURES = {
  refused: () => {
    for (const store of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, store, {
        get() {
          throw new DOMException("refused", "SecurityError");
        },
      });
    }
  },
  full: () => {
    for (const store of [localStorage, sessionStorage]) {
      for (let size = 2 ** 23; size >= 1; size /= 2) {
        try {
          store.setItem(size, "x".repeat(size));
        } catch {
          // A smaller piece may still fit.
        }
      }
    }
  },
};
for (const [failure, cause] of Object.entries(FAILURES)) {
  scenario(`the page works, and says so, where storage is ${failure}`, async (tester, page) => {
    await page.addInitScript(cause);
    await page.reload();
    await tester.ask(["ExampleBot"], ["/mine"]);
    await load(tester, MINE);
    assert.deepEqual(await tester.verdicts(), ["Disallowed"]);
    await page.getByText("This browser cannot keep your work").waitFor();
    assert.equal(await tester.download(), MINE);
  });
}

scenario("stored work of version 1 opens, and a later version is named", async (tester, page) => {
  const stored = JSON.parse(await readFile("test/stored/work-v1.json", "utf8"));
  const reloadWith = async (work) => {
    await page.evaluate((it) => localStorage.setItem(...it), [KEY, JSON.stringify(work)]);
    await page.evaluate(() => sessionStorage.clear());
    await page.reload();
  };
  await reloadWith(stored);
  assert.deepEqual(await inputs(tester), {
    file: lines("User-agent: *", "Disallow: /new"),
    urls: "/new\n/other",
    agents: "ExampleBot",
    dialect: "strict",
  });
  assert.deepEqual(await tester.texts("#baseline"), ["Compared with old.txt."]);
  assert.deepEqual(await tester.texts(".change .subject"), ["/caf%E9", "/new"]);
  assert.equal(await tester.download(), stored.file.text);

  await reloadWith({ ...stored, version: 2 });
  assert.match((await tester.texts("#storage-notice"))[0], /cannot read the work/);
});
