// Someone who uses the other entry points, with no `init`.

import { Cache, Pacer } from "robotgate/fetch";
import robotsParser from "robotgate/robots-parser";

const TEXT = "User-agent: *\nDisallow: /cart\nContent-Signal: ai-train=no\nHost: a.test";

export async function run() {
  const cache = new Cache({ fetch: async () => new Response(TEXT) });
  const answer = await cache.check("Bot", "https://a.test/cart");
  await new Pacer({ defaultGap: 0.01 }).wait(await cache.check("Bot", "https://a.test/hats"));
  const host = robotsParser("https://a.test/robots.txt", TEXT).getPreferredHost();
  return [answer.line, answer.terms.permits("ai-train", "/"), host];
}
