// Runs the manual's examples, with a site on loopback in place of example.com.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";

import { serve } from "./site.js";

const PACKAGE = new URL("..", import.meta.url);
const ROBOTS = { status: 200, body: "User-agent: *\nDisallow: /cart\nCrawl-delay: 0.1" };

/** Runs the page's first example that has `text`, checks the values in its comments, and returns what it printed. */
async function run(page, text, origin = "https://example.invalid") {
  const examples = [...readFileSync(new URL(page, PACKAGE), "utf8").matchAll(/```js\n(.*?)```/gs)];
  const example = examples
    .find(([, code]) => code.includes(text))[1]
    .replaceAll("https://example.com", origin)
    .replace(/^(.*); \/\/ (?!was)(.*)$/gm, "assert.deepEqual($1, $2); console.log('right');");
  const code = `import assert from "node:assert/strict";\n${example}`;
  const args = ["--input-type=module", "--eval", code];
  return (await promisify(execFile)(process.execPath, args, { cwd: PACKAGE })).stdout;
}

test("the crawler obeys the rules, and tries again after a 503", async (t) => {
  const busy = { status: 503, headers: { "Retry-After": 0 } };
  const replies = [ROBOTS, busy, { status: 200, body: "hats" }];
  const { origin, requests } = await serve(t, () => replies.shift());
  const printed = await run("../../docs/javascript.md", "new Client(", origin);
  assert.equal(printed, `200 hats\n${origin}/cart: disallowed by line 2 of robots.txt\n`);
  assert.equal(requests.map(({ url }) => url).join(" "), "/robots.txt /hats /hats");
});

test("fromResponse allows nothing on a 503", async (t) => {
  const { origin } = await serve(t, () => ({ status: 503 }));
  assert.equal(
    await run("../../docs/javascript.md", "fromResponse", origin),
    "unreachable false\n",
  );
});

test("the README's crawler fetches its page", async (t) => {
  const { origin } = await serve(t, () => ROBOTS);
  assert.equal(await run("README.md", "new Client(", origin), "200\n");
});

for (const [page, text, claims] of [
  ["README.md", "", 2],
  ["../../docs/javascript.md", "new Terms(", 3],
  ["../../docs/migrating.md", "", 2],
]) {
  test(`an example in ${page} gives what it says`, async () => {
    assert.equal(await run(page, text), "right\n".repeat(claims));
  });
}
