import assert from "node:assert/strict";

import { scenario } from "./page.js";

scenario("a file is opened, mended and downloaded with its line ends", async (tester, page) => {
  await tester.ask(["ExampleBot"], ["/😀", "/b"]);
  await tester.open("\uFEFFUser-agent: *\r\nDisallow: /😀 Disallow: /b\r\n");
  assert.deepEqual(
    await tester.texts("#verdicts .dissent"),
    Array(2).fill("Allowed in strict and google"),
  );
  assert.deepEqual(await tester.texts(".fault"), ["Disallow: /b"]);
  assert.match((await tester.texts(".cm-line:nth-child(2) .remark"))[0], /as part of the value/);
  await page.getByRole("button", { name: "Give each record a line" }).click();
  assert.deepEqual(await tester.verdicts(), ["Disallowed", "Disallowed"]);
  assert.deepEqual(await tester.findings(), []);
  assert.equal(await tester.download(), "\uFEFFUser-agent: *\r\nDisallow: /😀\r\nDisallow: /b\r\n");
});

scenario("UTF-16 is judged as it is served, and saved as UTF-8", async (tester) => {
  await tester.ask(["ExampleBot"], ["/é"]);
  await tester.open(Buffer.from("\uFEFFUser-agent: *\nDisallow: /é", "utf16le"));
  assert.deepEqual(await tester.findings(), ["utf-16"]);
  assert.deepEqual(await tester.texts("#verdicts .dissent"), ["Allowed in strict and google"]);
  assert.equal(await tester.download(), "User-agent: *\nDisallow: /é");
});

scenario("bytes that are not UTF-8 keep their meaning", async (tester) => {
  await tester.open(Buffer.from("User-agent: *\nDisallow: /café", "latin1"));
  assert.deepEqual(await tester.texts(".fault"), ["%E9"]);
  assert.match((await tester.texts("#file-notice"))[0], /is not UTF-8/);
  assert.equal(await tester.download(), "User-agent: *\nDisallow: /caf%E9");
});

scenario("a dropped file replaces the text, and that can be undone", async (tester, page) => {
  await tester.type("# mine");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["# dropped"], "robots.txt"));
    return transfer;
  });
  await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
  assert.deepEqual(await tester.texts(".cm-line"), ["# dropped"]);
  await page.keyboard.press("ControlOrMeta+Z");
  assert.deepEqual(await tester.texts(".cm-line"), ["# mine"]);
});

scenario("an empty file allows everything, and a huge one is refused", async (tester) => {
  await tester.open("");
  assert.deepEqual(await tester.verdicts(), ["Allowed", "Allowed", "Allowed"]);
  await tester.open(Buffer.alloc(8 * 2 ** 20 + 1), "film.mp4");
  assert.deepEqual(await tester.texts("#file-notice"), ["Cannot open film.mp4: it is over 8 MiB."]);
});

scenario("a file past the size limit is edited and saved whole", async (tester, page) => {
  const rules = Array.from({ length: 30_000 }, (_, n) => `Disallow: /p/${n}/\n`);
  const text = `User-agent: *\n${rules.join("")}`;
  await tester.ask(["ExampleBot"], ["/p/20000/", "/p/29999/"]);
  await tester.open(text);
  assert.deepEqual(await tester.verdicts(), ["Disallowed", "Allowed"]);
  assert.deepEqual(await tester.findings(), ["too-large"]);
  await page.locator(".verdict").first().click();
  assert.equal(await page.locator(".cm-line.deciding").textContent(), "Disallow: /p/20000/");
  assert.ok((await page.locator(".cm-line").count()) < 500, "only the lines in view are drawn");
  await page.locator(".cm-content").press("ControlOrMeta+Home");
  await page.keyboard.type("# big\n");
  assert.equal((await tester.texts(".cause"))[0], "Line 20003: Disallow: /p/20000/");
  assert.equal(await tester.download(), `# big\n${text}`);
});

scenario("markup and terminal escapes show as text", async (tester, page) => {
  const markup = "<script>alert(1)</script><img/src=x/onerror=alert(1)>";
  await tester.ask([markup], [`/${markup}\x1B[2J\u202E`]);
  await tester.open(`User-agent: *\nDisallow: /${markup}\x1B[2J\n${markup}\n`);
  assert.deepEqual(
    await tester.texts(".url, #chosen-url"),
    Array(2).fill(`/${markup}\\u{1b}[2J\\u{202e}`),
  );
  assert.deepEqual(await tester.texts(".cause code"), [`Disallow: /${markup}\\u{1b}[2J`]);
  assert.equal((await tester.texts(".message")).at(-1), `${markup} is HTML`);
  assert.ok((await tester.texts("h3"))[0].startsWith(markup));
  assert.deepEqual(await tester.texts(".cm-specialChar"), ["␛"]);
  assert.equal(await page.locator("main script, main img[src]").count(), 0);
});
