// Files to start from.

/** @typedef {{ title: string, lines: string[] }} Starter */

/** The first is the example that a new visitor sees. @type {Starter[]} */
export const STARTERS = [
  {
    title: "A shop, with two mistakes",
    lines: [
      "# An example. Paste or open your own file.",
      "User-agent: *",
      "Disallow: /cart",
      "Allow: /cart/help",
      "Disallow: /*.pdf$",
      "Dissallow: /drafts/",
      "",
      "User-agent: GPTBot",
      "User-agent: CCBot",
      "Disallow: /",
      "",
      "Sitemap: /sitemap.xml",
    ],
  },
  {
    title: "Allow everything",
    lines: ["User-agent: *", "Disallow:"],
  },
  {
    title: "Block everything",
    lines: ["User-agent: *", "Disallow: /"],
  },
  {
    title: "Block a folder",
    lines: ["User-agent: *", "Disallow: /private/"],
  },
  {
    title: "Block a file type",
    lines: ["User-agent: *", "Disallow: /*.pdf$", "Disallow: /*.pdf?"],
  },
  {
    title: "Block one crawler",
    lines: ["User-agent: GPTBot", "Disallow: /", "", "User-agent: *", "Disallow:"],
  },
  {
    title: "Allow only one crawler",
    lines: ["User-agent: Googlebot", "Allow: /", "", "User-agent: *", "Disallow: /"],
  },
];
