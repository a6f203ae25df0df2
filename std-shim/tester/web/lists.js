// Picks the URLs and the agents out of whatever was typed or pasted.
//
// What is not understood is passed on as it is, so that it is counted as not tested.

const STARTS_URL = /^(\/|www\.|[a-z][a-z\d+.-]*:\/\/)/i;
/** Between two URLs on a line. */
const GAP = /[,;|]?\s+[,;|]?\s*(?=["']?(?:\/|www\.|https?:\/\/))/i;
const STATUS = /^(20[046]|30[1-478]|40[0-5]|410|429|50[0-4])$/;
/** As on the command line, such a first line is a header. */
const HEADER = /^(urls?|address|links?|paths?|files?)$/i;

/** The choice of no column at all. */
export const WHOLE_LINES = -1;

/** @param {string} text */
function linesOf(text) {
  const lines = text.toWellFormed().split("\n");
  return lines.map(trim).filter((line) => line !== "" && !line.startsWith("#"));
}

/** @param {string} text */
function trim(text) {
  return text.replaceAll("\u200B", "").trim();
}

/** @param {string} cell */
function unquote(cell) {
  const inside = /^(["'])(.*)\1$/.exec(trim(cell))?.[2];
  return trim(inside?.replaceAll('""', '"') ?? cell);
}

/**
 * @param {string} line
 * @param {string} delimiter
 */
function cellsOf(line, delimiter) {
  const cell = `(?:^|${delimiter})( *"(?:[^"]|"")*" *(?=${delimiter}|$)|[^${delimiter}]*)`;
  // The space keeps a first cell that is empty.
  return Array.from(` ${line}`.matchAll(new RegExp(cell, "g")), (match) => unquote(match[1]));
}

/**
 * How the lines may be divided, and whether they surely are. A URL may hold `,` or `;`.
 * @param {string[]} lines
 */
function tableIn(lines) {
  const head = lines.slice(0, 20);
  if (lines.some((line) => line.includes("\t"))) return { delimiter: "\t", isSure: true };
  const tables = [";", ","].flatMap((delimiter) => {
    const rows = head.map((line) => cellsOf(line, delimiter));
    /** @type {(cells: string[], at: number) => boolean} */
    const isSurelyRow = ([first, ...rest], at) =>
      rest.length > 0 &&
      (!STARTS_URL.test(first) ||
        /^["']/.test(head[at].trim()) ||
        (!first.includes("?") && rest.some((cell) => /^https?:\/\//i.test(cell))));
    const areAll = (/** @type {RegExp} */ form) => rows.every(([, cell]) => form.test(cell ?? ""));
    const isSure = rows.some(isSurelyRow) || areAll(STATUS) || areAll(/^$/);
    // The last line of a list may lack the comma that follows each of the others.
    const divided = rows.filter((cells) => cells.length > 1).length;
    return divided >= Math.max(1, rows.length - 1) ? [{ delimiter, isSure }] : [];
  });
  return tables.find(({ isSure }) => isSure) ?? tables[0];
}

/** The strings of a JSON array, if `text` is one. @param {string} text */
function unlisted(text) {
  try {
    const list = JSON.parse(text.replace(/,\s*\]\s*$/, "]"));
    return list.every((/** @type {unknown} */ it) => typeof it === "string") ? list : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The URLs. If the list may be a table, also each column's first cell and the one that was read.
 * @param {string} text
 * @param {number} [chosen]
 * @returns {{ urls: string[], columns: string[], column: number }}
 */
export function findUrls(text, chosen) {
  const listed = unlisted(text);
  if (listed) return { urls: listed.map(trim), columns: [], column: WHOLE_LINES };
  const lines = text.toWellFormed().split("\n");
  const kept = lines.filter((line) => trim(line) !== "" && !trim(line).startsWith("#"));
  // Brackets that are not JSON would hide a URL in a cell that seems to be something else.
  const { delimiter, isSure } = (/^\s*[[{]/.test(text) ? undefined : tableIn(kept)) ?? {};
  const rows = kept.map((line) => (delimiter ? cellsOf(line, delimiter) : [line]));
  const firstUrl = rows.find((cells) => cells.some((cell) => STARTS_URL.test(cell)));
  const guess = isSure ? firstUrl?.findIndex((cell) => STARTS_URL.test(cell)) : undefined;
  const column = chosen ?? guess ?? WHOLE_LINES;
  // A single line is a list, unless a column is chosen.
  const cells =
    kept.length === 1 && isSure && chosen === undefined && firstUrl
      ? firstUrl.filter((cell) => STARTS_URL.test(cell))
      : rows.map((cells, at) => cells[column] || kept[at]);
  const urls = cells.flatMap((cell) => trim(cell).split(GAP).map(unquote)).filter(Boolean);
  const hasHeader = HEADER.test(urls[0]) || (column >= 0 && !/[./]/.test(urls[0]) && firstUrl);
  const columns = delimiter ? (rows.find((cells) => cells.length > 1) ?? []) : [];
  return { urls: hasHeader ? urls.slice(1) : urls, columns, column };
}

/**
 * Makes a whole URL of an address that starts with `www.`.
 * @param {string} url
 */
export function withScheme(url) {
  return url.replace(/^www\./i, "https://$&");
}

/** @param {string} text */
export function findAgents(text) {
  const entries = linesOf(text).flatMap((line) =>
    // A comma within a header's remarks does not start another agent.
    /^["']?Mozilla\//i.test(line) ? line : (line.match(/(?:\([^)]*\)?|[^,;\t(])+/g) ?? []),
  );
  const agents = entries.map(unquote).flatMap((entry) => {
    // `GPTBot CCBot` is two names, and `Sogou web spider` is one.
    const words = entry.split(/\s+/);
    return words.every((word) => /^[\w.]+(bot|spider|-\w+)[\w-]*$/i.test(word)) ? words : entry;
  });
  return agents.filter(Boolean);
}
