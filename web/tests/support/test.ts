// Every test gets the page from disk or from a server, and fails if the page errs, breaks its policy or asks for anything.
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";
import { test as base, expect, type BrowserContext, type Page } from "@playwright/test";
import { PAGE } from "./chromium";
import { Workbench } from "./workbench";

export { expect };

export interface Options {
  host: "disk" | "server";
}

interface Fixtures {
  /** Watches a browser profile, in which only the page at this address may be asked for. */
  watch: (context: BrowserContext, address: string) => Promise<void>;
  bench: Workbench;
  /** Somebody else's browser, with nothing saved in it. */
  friend: Workbench;
  /** Opens a saved page from disk, as a player would. */
  read: (html: string) => Promise<Page>;
}

const PATH = "/games/munus/";

export const test = base.extend<Fixtures, Options & { address: string }>({
  host: ["disk", { option: true, scope: "worker" }],

  address: [
    async ({ host }, use) => {
      if (host === "disk") return use(PAGE.href);
      const html = await readFile(PAGE);
      const server = createServer(({ url }, response) => {
        if (url === PATH) response.writeHead(200, { "content-type": "text/html" }).end(html);
        else response.writeHead(404).end();
      });
      await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
      await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`);
      server.close();
    },
    { scope: "worker" },
  ],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  watch: async ({}, use) => {
    const faults: string[] = [];
    await use(async (context, address) => {
      context.on("weberror", (error) => faults.push(`error: ${error.error().stack}`));
      context.on("console", (message) => message.type() === "error" && faults.push(`console: ${message.text()}`));
      context.on("request", (request) => {
        const url = request.url().split("#")[0] ?? "";
        const isPage = url === address && request.isNavigationRequest();
        if (!isPage && !/^(blob|data):/.test(url)) faults.push(`request: ${url}`);
      });
      await context.addInitScript(() =>
        addEventListener("securitypolicyviolation", (event) => console.error(`${event.violatedDirective} is broken`)),
      );
    });
    expect(faults, "errors, breaches of the content security policy, and requests").toEqual([]);
  },

  bench: async ({ page, address, watch }, use) => {
    await watch(page.context(), address);
    await use(new Workbench(page, address));
  },

  friend: async ({ browser, address, watch }, use) => {
    const context = await browser.newContext();
    await watch(context, address);
    await use(new Workbench(await context.newPage(), address));
    await context.close();
  },

  read: async ({ browser, watch }, use, info) => {
    const file = info.outputPath("players.html");
    const address = pathToFileURL(file).href;
    const context = await browser.newContext();
    await watch(context, address);
    await use(async (html) => {
      await writeFile(file, html);
      const page = await context.newPage();
      await page.goto(address);
      return page;
    });
    await context.close();
  },
});
