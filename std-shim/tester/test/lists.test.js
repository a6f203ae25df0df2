import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { findAgents, findUrls } from "../web/lists.js";

// The tests of `robotgate check` run the same table, with the flags that the page works out.
test("a list gives the URLs that the command reads", () => {
  const cases = JSON.parse(readFileSync(new URL("lists.json", import.meta.url), "utf8"));
  for (const { text, column, urls } of cases) assert.deepEqual(findUrls(text, column).urls, urls);
});

test("URLs are also found as people type them", () => {
  for (const [text, urls] of [
    ["/a /b\n\n# note\n /c ", ["/a", "/b", "/c"]],
    ["/a, /b; /c | /d", ["/a", "/b", "/c", "/d"]],
    ["https://a.example/x,https://a.example/y", ["https://a.example/x", "https://a.example/y"]],
    ["/go?to=a,https://b.example/", ["/go?to=a,https://b.example/"]],
    ['["/a",\n "/b,c",]', ["/a", "/b,c"]],
    ['["/a", "/b"', ['["/a"', "/b"]],
    ["/two words\u200B", ["/two words"]],
  ]) {
    assert.deepEqual(findUrls(text).urls, urls, text);
  }
});

test("each name is an agent, and a header is one", () => {
  const header = "Mozilla/5.0 (KHTML, like Gecko; compatible; ExampleBot/1.0)";
  for (const [text, agents] of [
    ["GPTBot, ClaudeBot;CCBot\nBingbot", ["GPTBot", "ClaudeBot", "CCBot", "Bingbot"]],
    ["GPTBot Google-Extended", ["GPTBot", "Google-Extended"]],
    ["Sogou web spider", ["Sogou web spider"]],
    [header, [header]],
  ]) {
    assert.deepEqual(findAgents(text), agents, text);
  }
});
