// Keeping work, and sharing it as a link or as files.
import { readFileSync } from "node:fs";
import { figuresOf, printed } from "./support/program";
import { CAMPAIGN, DUEL, ROSTER, THRESHOLD } from "./support/scenarios";
import { expect, test } from "./support/test";
import { fragmentOf } from "./support/workbench";

test("undo and redo work, and a reload loses nothing @job", async ({ bench, page }) => {
  await bench.start(CAMPAIGN);
  await bench.enter(THRESHOLD, "5");
  await bench.press(`Lower: ${THRESHOLD}`);
  await bench.press("Undo");
  await expect(bench.field(THRESHOLD)).toHaveValue("5");
  await bench.changing(() => page.keyboard.press("ControlOrMeta+z"));
  await expect(bench.field(THRESHOLD)).toHaveValue("7");
  await bench.press("Redo");

  const text = await bench.save("scenario");
  await page.reload();
  await expect(bench.field(THRESHOLD)).toHaveValue("5");
  expect(await bench.save("scenario")).toBe(text);
});

test("a link holds the scenario, its roster and the question @job", async ({ bench, friend }) => {
  await bench.start(CAMPAIGN);
  await bench.changing(() => bench.drop("table.csv", ROSTER));
  await bench.enter(THRESHOLD, "5");
  await bench.tab("Ask");
  await bench.button("Tell me one fight").click();
  await bench.press("Tell me one");
  await bench.press("Next");

  await friend.page.goto(await bench.link());
  await friend.answered();
  await expect(friend.answer).toContainText("Celadus");
  expect(await friend.results()).toEqual(await bench.results());
  expect(await friend.save("scenario")).toBe(await bench.save("scenario"));
});

test("a pasted link opens on what was in sight, and keeps the question", async ({ bench, friend }) => {
  await bench.start(CAMPAIGN, { ask: "replay", trial: 3, brief: true });
  await bench.changing(() => bench.tab("Numbers"));
  await bench.enter(THRESHOLD, "5");
  await friend.start(DUEL);
  await expect(friend.page.getByText("This scenario came in a link.")).toBeVisible();
  await friend.page.evaluate(
    (link) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", link);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    await bench.link(),
  );
  await expect(friend.field(THRESHOLD)).toHaveValue("5");
  await friend.answered();
  expect(await friend.results()).toEqual(await bench.results());
  await friend.tab("Ask");
  await expect(friend.panel).toContainText("Number 3");
});

test("a link never overwrites one's own work @job", async ({ bench }) => {
  await bench.start(CAMPAIGN);
  await bench.enter(THRESHOLD, "5");
  // The very link that his work began from, and then another by the same file name.
  await bench.start(CAMPAIGN);
  await expect(bench.field(THRESHOLD)).toHaveValue("7");
  await bench.button("Share").click();
  await bench.field(/^Paste a link/).fill(bench.address + fragmentOf(DUEL));
  await bench.press("Open it");
  await expect(bench.title("Marcus against Titus")).toBeVisible();

  await bench.button("Your work").click();
  await expect(bench.button(/^Our season/)).toHaveCount(2);
  await bench
    .button(/^Our season/)
    .last()
    .click();
  await expect(bench.field(THRESHOLD)).toHaveValue("5");
});

test("a scenario opens with the file that it extends, and both are saved @job", async ({ bench, page }) => {
  const files = { "season.toml": CAMPAIGN, "kind.toml": `extends = "season.toml"\n\n[mercy]\nthreshold = 4\n` };
  await bench.start(DUEL);
  await bench.changing(() => bench.open(files));
  await expect(bench.field(THRESHOLD)).toHaveValue("4");
  const expected = printed("run", files["kind.toml"], files);
  expect(figuresOf(await bench.results(), "your rules")).toEqual(figuresOf(expected, "base"));

  const saved: Record<string, string> = {};
  page.on("download", async (file) => (saved[file.suggestedFilename()] = readFileSync(await file.path(), "utf8")));
  await bench.save("scenario");
  await expect.poll(() => saved).toEqual(files);
});

test("the page for players stands by itself @job", async ({ bench, read }) => {
  await bench.start(`${CAMPAIGN}\n[mercy]\nthreshold = 5\n`);
  const page = await read(await bench.save("page for players"));
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Our season");
  await expect(page.getByRole("img").first()).toBeVisible();
  await expect(page.locator("body")).toContainText(/your rules/i);
});

// People hold links and saved work like these. Never write these files anew: add others for a new version.
test.describe("version 1", () => {
  const stored = (name: string) => readFileSync(new URL(`stored/${name}`, import.meta.url), "utf8").trim();

  for (const format of ["link", "saved work"]) {
    test(`its ${format} opens whole`, async ({ bench, page }) => {
      if (format === "link") await bench.visit(stored("link-1.txt"));
      else {
        await page.addInitScript((work) => {
          if (location.protocol !== "about:") localStorage.setItem("munus.work.17-4", work);
        }, stored("work-1.json"));
        await bench.visit();
      }
      await bench.answered();
      await expect(bench.title("Lūdī of Ostia")).toBeVisible();
      await expect(bench.list("Try this rule")).toHaveValue("mercy.threshold");
      const text = await bench.save("scenario");
      expect(text).toMatch(/^# As we play it\.\n[^]*spectatus_bonus = 2\n$/);
      const sweep = "sweep --vary mercy.threshold=4..5 --metric loser_death_rate";
      expect((await bench.results()).metrics).toEqual(printed(sweep, text, { "table.csv": ROSTER }).metrics);
    });
  }
});
