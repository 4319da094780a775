// Prints the page's size and speed beside their limits. Only the size can fail it: times depend on the machine.
import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { chromium, type Browser } from "@playwright/test";
import { launchOptions, PAGE } from "./tests/support/chromium";
import { THRESHOLD } from "./tests/support/scenarios";
import { Workbench } from "./tests/support/workbench";

const ROUNDS = 3;
const MOST_MEGABYTES = 3;
const CAMPAIGNS = 10_000;

/** Seconds since the page was opened, at the latest of each event: `input`, and each state of the answer. */
type Times = Record<string, number>;
declare const times: Times;

/** Runs in the page, before its own script. */
function keepTimes(): void {
  const times: Times = {};
  Object.assign(window, { times });
  addEventListener("input", () => (times.input = performance.now() / 1000), { capture: true });
  let last: string | undefined;
  new MutationObserver(() => {
    const state = document.getElementById("answer")?.dataset.state;
    if (state && state !== last) times[(last = state)] = performance.now() / 1000;
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["data-state"] });
}

async function measure(browser: Browser) {
  const page = await browser.newPage();
  await page.addInitScript(keepTimes);
  const bench = new Workbench(page, PAGE.href);
  async function finalAfter(event: string): Promise<Times> {
    await page.waitForFunction((event) => times.final! > times[event]!, event, { polling: 250, timeout: 300_000 });
    return page.evaluate(() => times);
  }
  await bench.visit();
  const opened = await finalAfter("rough");
  await bench.field(THRESHOLD).fill("5");
  const changed = await finalAfter("input");
  const { trials, metrics } = await bench.results();
  if (trials !== CAMPAIGNS || !metrics.some(({ variant }) => variant === "your rules")) {
    throw new Error(`The first screen no longer plays ${CAMPAIGNS} campaigns under both rules.`);
  }
  await page.close();
  return { first: opened.rough!, rough: changed.rough! - changed.input!, whole: changed.final! - changed.input! };
}

const megabytes = gzipSync(await readFile(PAGE), { level: 9 }).length / 1e6;
const browser = await chromium.launch(launchOptions);
const rounds: Awaited<ReturnType<typeof measure>>[] = [];
try {
  while (rounds.length < ROUNDS) rounds.push(await measure(browser));
} finally {
  await browser.close();
}
const best = (what: keyof (typeof rounds)[number]) => Math.min(...rounds.map((round) => round[what]));

console.log(`${`The workbench in Chromium ${browser.version()}, best of ${ROUNDS}`.padEnd(56)}measured    limit`);
for (const [what, measured, limit, unit] of [
  ["the file, gzipped", megabytes, MOST_MEGABYTES, "MB"],
  ["from opening it to the first answer", best("first"), 2, "s"],
  ["from a change to a rough answer", best("rough"), 0.5, "s"],
  ["from a change to 10,000 campaigns under both rules", best("whole"), 4, "s"],
] as const) {
  const figures = `${measured.toFixed(2)} ${unit}`.padStart(8) + `${limit} ${unit}`.padStart(9);
  console.log(what.padEnd(56) + figures + (measured > limit ? "  over" : ""));
}
if (megabytes > MOST_MEGABYTES) process.exitCode = 1;
