// What the page and the WebAssembly module say to each other.

/** Each kind of request: what it is given beside the dialect, and what it returns. */
export interface Requests {
  decode: [object, Decoded];
  lint: [object, Findings];
  test: [{ agents: string[]; urls: string[] }, Test];
  explain: [{ agent: string; url?: string }, Explanation];
  survey: [{ url?: string }, Survey[]];
  compare: [object, Comparison];
  block: [{ names: string[]; wish: Wish }, BoxEdit];
}

export type Wish = "block" | "unblock" | "unblock_own";

export interface BoxEdit {
  text: string;
  /** Those that the owner's own lines still block. */
  still_blocked: string[];
  /** Those that are blocked, but that the chosen dialect does not show so. */
  seem_open: string[];
}

export interface Decoded {
  text: string;
  is_recoded: boolean;
}

export type Level = "error" | "warning" | "note";

export interface Findings {
  findings: Finding<number>[];
  positions: Record<number, Position>;
}

/** A line from 1, and a column from 0. */
export interface Position {
  line: number;
  column: number;
}

/** The engine gives offsets in bytes, which the page turns into positions. */
export interface Span<At = Position> {
  start: At;
  end: At;
}

export interface Finding<At = Position> {
  name: string;
  level: Level;
  span: Span<At>;
  message: string;
  explanation: string;
  fix: Fix<At> | null;
  /** On the last finding of a name, how many more there are. */
  omitted: number;
}

export interface Fix<At = Position> {
  description: string;
  span: Span<At>;
  replacement: string;
}

export type Selection = "named" | "star" | "none";

export type Reach = "all" | "some" | "none" | "undecided";

export interface Answer {
  /** It is null for a URL that cannot be judged. */
  allowed: boolean | null;
  reason: string;
  line: number | null;
  rule: string | null;
  dissenters: string[];
  /** The line that would reverse the verdict, if it were not past the size limit. */
  cut_line: number | null;
}

export interface Test {
  agents: Tested[];
  answers: Answer[];
}

/** What the file means for one crawler. */
export interface Standing {
  dialect: string;
  reach: Reach;
  selection: Selection;
  line: number | null;
}

/** An agent that has an error has no standing. */
export interface Tested extends Partial<Standing> {
  error: string | null;
  looks_like_header: boolean;
  problem: string | null;
  /** For each URL, a place in the test's answers. */
  answers: number[];
}

export interface Explanation {
  obeyed: number[];
  answer: Answer | null;
}

export interface Survey {
  purpose: string;
  /** Those that its box blocks, which may be listed under another purpose. */
  serving: string[];
  crawlers: Crawler[];
}

export interface Crawler extends Standing {
  name: string;
  operator: string;
  /** Whether it may fetch nothing as it reads the file itself, whichever dialect is chosen. */
  is_blocked: boolean;
  home: Answer;
  chosen: Answer | null;
}

export interface Comparison {
  sections: Section[];
  blocked: number;
  allowed: number;
  undecided: number;
  total: number;
}

/** The changes for one set of crawlers. */
export interface Section {
  dialect: string;
  /** Whether `*` stands only for Google's crawlers in their dialect, and elsewhere for the rest. */
  is_google_apart: boolean;
  changes: Change[];
}

export interface Change {
  /** There are none for a record of the whole file. */
  agents: string[];
  /** `blocked`, `allowed`, `undecided`, or a record's field. */
  change: string;
  url: string | null;
  old_line: number | null;
  new_line: number | null;
  old_value: string | null;
  new_value: string | null;
}

export interface Message {
  file: Uint8Array;
  old: Uint8Array;
  question: { dialect: string; request: object };
}

export type Reply<T> = { Ok: T } | { Err: string };

export interface Exports {
  memory: WebAssembly.Memory;
  reserve(len: number): number;
  output_len(): number;
  answer(fileLen: number, oldLen: number): number;
}

declare global {
  /** Filled in by scripts/build.js. */
  const WASM_BASE64: string;
  const WORKER_SOURCE: string;
}
