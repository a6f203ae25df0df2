// Writes js/generated from the modules in dist.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

/**
 * @param {string} file
 * @param {string} type
 * @param {Record<string, unknown>} constants
 */
function write(file, type, constants) {
  const lines = Object.entries(constants).map(
    ([name, value]) => `/** @type {${type}} */\nexport const ${name} = ${JSON.stringify(value)};\n`,
  );
  writeFileSync(`js/generated/${file}`, `// Written by scripts/generate.js.\n\n${lines.join("")}`);
}

/** @param {string} name */
const base64 = (name) => readFileSync(`dist/${name}.wasm`, "base64");

mkdirSync("js/generated", { recursive: true });
write("node.js", "string", { FAST: base64("fast"), PORTABLE: base64("portable") });
write("matcher.js", "string", { SIMD: base64("simd"), PORTABLE: base64("portable") });
write("fetch.js", "string", { FETCH: base64("fetch") });

// What the state machine makes of a failure, and of each status, on a first fetch. The table
// must exist before anything that imports the package can ask.
const ROWS = '{ from: number, outcome: import("../index.js").Outcome, allowed: boolean | null }[]';
write("statuses.js", ROWS, { STATUSES: [] });
const { beginFetch } = await import("../js/fetch/core.js");
/** @type {{ from: number, outcome?: string, allowed?: boolean | null }[]} */
const rows = [];
// reply.js has made a failure of a 206 that is only a part.
/** @type {[string, string][]} */
const headers = [["content-range", "bytes 0-0/1"]];
for (let status = -1; status < 1000; status++) {
  const { outcome, allowed } = beginFetch(undefined, [])({ status, headers }, 0) ?? {};
  if (outcome !== rows.at(-1)?.outcome) rows.push({ from: status, outcome, allowed });
}
write("statuses.js", ROWS, { STATUSES: rows });
