// Opens the built page, which `$PAGE` names, and uses it as a person would.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "../scripts/browser.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Firefox is given only the main tests. */
const NAMES = process.env.FIREFOX ? /^main: .*desktop/ : /./;

/** A test on a new page, which must log no error and request nothing but itself. */
export function scenario(name, body, options = {}) {
  if (!NAMES.test(name)) return;
  test(name, async (context) => {
    const profile = await browser.newContext(options);
    context.after(() => profile.close());
    const page = await profile.newPage();
    page.setDefaultTimeout(20_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => {
      if (!request.isNavigationRequest() && !request.url().startsWith("blob:"))
        faults.push(request.url());
    });
    await page.goto(pathToFileURL(process.env.PAGE).href);
    await body(new Tester(page), page, context);
    assert.deepEqual(faults, []);
  });
}

class Tester {
  constructor(page) {
    this.page = page;
  }

  /** Opens the page again in the same browser. */
  async newTab() {
    const page = await this.page.context().newPage();
    await page.goto(this.page.url());
    return new Tester(page);
  }

  async settled() {
    await this.page.locator('main[aria-busy="false"]').waitFor();
  }

  /** The texts of what `selector` finds, once the results are current. */
  async texts(selector) {
    await this.settled();
    return this.page.locator(selector).allTextContents();
  }

  async verdicts() {
    return this.texts(".verdict .badge");
  }

  /** The names of the findings. */
  async findings() {
    return this.texts(".finding small");
  }

  async type(text) {
    await this.page.getByRole("textbox", { name: "robots.txt" }).focus();
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.page.keyboard.type(text);
  }

  async ask(agents, urls) {
    await this.page.getByLabel("Agents").fill(agents.join("\n"));
    await this.page.getByLabel("URLs or paths").fill(urls.join("\n"));
  }

  async open(content, name = "robots.txt") {
    await this.settled();
    const chooser = this.page.waitForEvent("filechooser");
    await this.page.getByRole("button", { name: "Open" }).click();
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  }

  async download() {
    const started = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: "Download" }).click();
    const download = await started;
    assert.equal(download.suggestedFilename(), "robots.txt");
    return readFile(await download.path(), "utf8");
  }
}
