// The Ask tab, and the two forms for use at the table.
import type { Page } from "@playwright/test";
import { munus, printed } from "./support/program";
import { CAMPAIGN, DUEL, THRESHOLD } from "./support/scenarios";
import { expect, test } from "./support/test";
import { TABS } from "./support/workbench";

test("a range of values is tried @job", async ({ bench, page }) => {
  await bench.start(CAMPAIGN);
  await bench.tab("Ask");
  await bench.button("Try a range of values").click();
  await bench.list("Try this rule").selectOption({ label: THRESHOLD });
  await page.getByRole("spinbutton", { name: "from" }).fill("4");
  await page.getByRole("spinbutton", { name: "to", exact: true }).fill("6");
  await bench.press("Try them");
  await expect(bench.answer.getByRole("img").first()).toBeVisible();
  const expected = printed("sweep --vary mercy.threshold=4..6 --metric loser_death_rate", CAMPAIGN);
  expect((await bench.results()).metrics).toEqual(expected.metrics);
});

test("the threshold at which one loser in five dies is found and used @job", async ({ bench }) => {
  const tune = "tune ours.toml --target loser_death_rate=20% --vary mercy.threshold=2..10".split(" ");
  const nearest = /^threshold = (\d+)$/m.exec(munus(tune, { "ours.toml": CAMPAIGN }))![1]!;

  await bench.start(CAMPAIGN);
  await bench.tab("Ask");
  await bench.list("I want this figure").selectOption("loser_death_rate");
  await bench.button("1 in 5").click();
  await bench.list("by changing").selectOption({ label: THRESHOLD });
  await bench.press("Find the number");
  await bench.button("Use this").click();
  await bench.tab("Numbers");
  await expect(bench.field(THRESHOLD)).toHaveValue(nearest);
});

test("a clever player's best play is looked for @job", async ({ bench }) => {
  const text = `${DUEL}
[duel.choices.stance]
options = ["steady", "reckless"]

[duel]
attack_rate = "usual + if(stance == 'reckless', 20, 0)"
`;
  await bench.start(text);
  await bench.tab("Ask");
  await bench.button("Can a clever player break it?").click();
  await bench.list("Play as cleverly as possible for").selectOption("titus");
  await bench.press("Look for the best play");
  expect(await bench.results()).toEqual(printed("strategy --for titus", text));
  // To be reckless costs nothing here.
  await expect(bench.answer).toContainText("reckless");
});

test("one fight is told, and then the next @job", async ({ bench }) => {
  await bench.start(DUEL);
  await bench.tab("Ask");
  await bench.button("Tell me one fight").click();
  for (const [at, button] of ["Tell me one", "Next"].entries()) {
    await bench.press(button);
    const lines = await bench.answer.getByRole("list", { name: "The story" }).getByRole("listitem").allTextContents();
    const told = munus(["replay", "ours.toml", "--trial", String(at + 1)], { "ours.toml": DUEL }).replace(/\s+/g, " ");
    expect(lines.length).toBeGreaterThan(2);
    for (const line of lines) expect(told).toContain(line.replace(/\s+/g, " "));
  }
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 320, height: 640 }, hasTouch: true });

  async function expectNoSidewaysScroll(page: Page): Promise<void> {
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
  }

  test("a rank and three taps give the roll that spares a man @job", async ({ bench, page }) => {
    await bench.start(CAMPAIGN);
    await bench.press("The crowd's mercy");
    const choice = (group: RegExp, at: number) =>
      page.getByRole("radiogroup", { name: group }).getByRole("radio").nth(at);
    await bench.changing(() => page.getByRole("radio", { name: /spectatus/i }).tap());
    for (const group of [/accolade/i, /dealt/i, /taken/i]) await bench.changing(() => choice(group, 1).tap());
    // 7, less 1 for his rank, 2 for an accolade and 1 for the show. Grit counts only if he was knocked out.
    const finding = bench.answer.getByRole("paragraph").first();
    await expect(finding).toContainText(/\b3( or more|\+)/);
    await expect(finding).toBeInViewport();
    await expectNoSidewaysScroll(page);
  });

  test("a formula gives its histogram, with at least and at most @job", async ({ bench, page }) => {
    await bench.start(DUEL);
    await bench.press("Some dice");
    await bench.enter("Dice or a formula", "1d4 + 10");
    await expect(bench.answer.getByRole("img").first()).toBeVisible();
    await expect(bench.answer.getByRole("columnheader")).toContainText([/at least/i, /at most/i]);
    const twelve = bench.answer.getByRole("row", { name: /^12 / }).getByRole("cell");
    await expect(twelve).toHaveText(["12", /^25(\.0+)?%/, /^75(\.0+)?%/, /^50(\.0+)?%/]);
    await expectNoSidewaysScroll(page);
  });

  test("every tab fits", async ({ bench, page }) => {
    await bench.start(`${CAMPAIGN}\n[mercy]\nthreshold = 5\n`);
    await bench.button("The whole answer").click();
    for (const tab of TABS) {
      await bench.tab(tab);
      await expectNoSidewaysScroll(page);
    }
  });
});
