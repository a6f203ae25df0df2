// Picks the URLs and the agents out of whatever was typed or pasted.
//
// What is not understood is passed on as it is, so that it is counted as not tested.

const STARTS_URL = /^(\/|www\.|[a-z][a-z\d+.-]*:\/\/)/i;
/** Between two URLs. After a `?`, a bare comma may be part of the query. */
const GAP = /(?:[,;|]?\s+[,;|]?\s*|(?<!\?.{0,999})[,;])(?=["']?(?:\/|www\.|https?:\/\/))/i;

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
  const cell = new RegExp(`\\s*"(?:[^"]|"")*"|[^${delimiter}]+`, "g");
  return (line.match(cell) ?? []).map(unquote);
}

/**
 * What divides the cells, if the lines are a table. A URL may hold either mark, so one is no proof.
 * @param {string[]} lines
 */
function delimiterOf(lines) {
  const head = lines.slice(0, 20);
  return [";", ","].find((delimiter) => {
    const rows = head.map((line) => cellsOf(line, delimiter));
    const isSurelyRow = (/** @type {string[]} */ cells, /** @type {number} */ index) =>
      cells.length > 1 &&
      (!STARTS_URL.test(cells[0]) || head[index].startsWith('"') || /^[1-5]\d\d$/.test(cells[1]));
    const width = rows.at(-1)?.length ?? 0;
    const isEven = rows.length > 1 && rows.every((cells) => cells.length === width);
    return width > 1 && (isEven || rows.some(isSurelyRow));
  });
}

/**
 * The URLs, and whether other cells of a table were left out.
 * @param {string} text
 */
export function findUrls(text) {
  const lines = linesOf(text);
  const delimiter = text.includes("\t") ? "\t" : delimiterOf(lines);
  let isTable = false;
  const urls = lines.flatMap((line) => {
    const cells = delimiter ? cellsOf(line, delimiter) : [line];
    const wanted = cells.filter((cell) => STARTS_URL.test(cell));
    isTable ||= wanted.length > 0 && cells.some((cell) => cell && !STARTS_URL.test(cell));
    return (wanted.length > 0 ? wanted : [line]).flatMap((cell) => cell.split(GAP).map(unquote));
  });
  return { urls: urls.filter(Boolean), isTable };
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
