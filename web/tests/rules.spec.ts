// Arriving, and changing the rules and the cast with the forms.
import { figuresOf, printed } from "./support/program";
import { CAMPAIGN, DUEL, ROSTER, SKIRMISH, THRESHOLD } from "./support/scenarios";
import { expect, test } from "./support/test";

test("the first screen has an answer, its chart and the questions to start from @job", async ({ bench }) => {
  await bench.visit();
  await bench.answered();
  await expect(bench.answer.getByRole("paragraph").first()).toContainText(/\d%/);
  await expect(bench.answer.getByRole("img").first()).toBeInViewport();
  for (const name of [/gladiators/, /duel/, /party/, /mercy/, /dice/]) {
    await expect(bench.starters.getByRole("button", { name })).toBeInViewport();
  }
});

test("a number is found by its meaning, changed and put back @job", async ({ bench, page }) => {
  await bench.start(CAMPAIGN);
  const search = page.getByRole("searchbox", { name: "Find a rule" });
  await search.fill("yield");
  const ruling = bench.panel.getByRole("listitem").filter({ has: bench.field("Wounds at which gladiators yield") });
  await expect(ruling.getByRole("button", { name: /ruling/ })).toBeVisible();

  await search.fill("spared");
  const rule = bench.panel.getByRole("listitem").filter({ has: bench.field(THRESHOLD) });
  await expect(rule.getByRole("button", { name: /text/ })).toBeVisible();
  await bench.enter(THRESHOLD, "5");
  await expect(rule).toContainText(/Printed\W+7/);
  await expect(bench.answer.getByRole("img").first()).toContainText(/printed rules/i);
  const [results, usual] = [await bench.results(), printed("run", CAMPAIGN)];
  expect(figuresOf(results, "base")).toEqual(figuresOf(usual, "base"));
  expect(figuresOf(results, "your rules")).toEqual(figuresOf(printed("run --set mercy.threshold=5", CAMPAIGN), "base"));

  await bench.press(`Put back: ${THRESHOLD}`);
  await expect(bench.field(THRESHOLD)).toHaveValue("7");
  expect(await bench.save("scenario")).toBe(CAMPAIGN);
  expect(await bench.results()).toEqual(usual);
});

test("a rule from the cookbook is added, altered and switched @job", async ({ bench, page }) => {
  await bench.start(DUEL);
  await bench.tab("House rules");
  await page.getByRole("searchbox", { name: "Search the cookbook" }).fill("fumble");
  await bench.press(/^Fumbles/);
  const card = bench.panel.getByRole("list", { name: "Your house rules" }).getByRole("listitem");
  await expect(card).toContainText("96");
  await card.getByText("Alter it").click();
  await bench.changing(() => card.getByRole("textbox", { name: /^If/ }).fill("roll >= 81"));
  await expect(card.getByRole("paragraph").nth(1)).toContainText("81");
  const altered = `${DUEL}[duel.effects.fumble]\nat = "after_attack"\nwhen = "roll >= 81"\nthen = "lost += 1d4"\n`;
  const expected = figuresOf(printed("run", altered), "base");
  expect(figuresOf(await bench.results(), "your rules")).toEqual(expected);

  const toggle = card.getByRole("switch", { name: "Fumbles" });
  await bench.changing(() => toggle.click());
  await expect(toggle).not.toBeChecked();
  expect(await bench.results()).toEqual(printed("run", DUEL));
  await bench.changing(() => toggle.click());
  expect(figuresOf(await bench.results(), "your rules")).toEqual(expected);

  await bench.press("Remove Fumbles");
  expect(await bench.save("scenario")).toBe(DUEL);
});

test("a rule of one's own is written as when, if and then, and read back @job", async ({ bench, page }) => {
  await bench.start(DUEL);
  await bench.tab("House rules");
  await bench.button("Write your own").click();
  const form = page.getByRole("form", { name: "Write your own rule" });
  await bench.field("Name").fill("Slip");
  await bench.list("When").selectOption("duel.effects.after_attack");
  await form
    .getByRole("toolbar", { name: /If/ })
    .getByRole("button", { name: /^roll / })
    .click();
  await page.keyboard.type("> 90");
  await bench.field(/^Then/).fill("lost += rol");
  await expect(form).toContainText(/did you mean.*roll/i);
  await bench.field(/^Then/).fill("lost += 2");
  await bench.press("Add this rule");

  const card = bench.panel.getByRole("listitem").filter({ has: page.getByRole("switch", { name: "Slip" }) });
  await expect(card).toContainText(/90.*\ba duel/s);
  const written = `${DUEL}[duel.effects.slip]\nat = "after_attack"\nwhen = "roll > 90"\nthen = "lost += 2"\n`;
  expect(figuresOf(await bench.results(), "your rules")).toEqual(figuresOf(printed("run", written), "base"));
});

test("fighters are added, armed from lists and removed @job", async ({ bench }) => {
  await bench.start(SKIRMISH);
  await bench.tab("Cast");
  await bench.press("Add a fighter");
  await bench.changing(async () => {
    await bench.field("Name of fighter fighter_3").fill("brutus");
    await bench.page.keyboard.press("Enter");
  });
  const brutus = bench.panel.getByRole("listitem", { name: "brutus" });
  await brutus.getByText("More", { exact: true }).click();
  for (const [name, value] of [
    [/^Type/, "secutor"],
    [/^Weapon/, "spear"],
    [/^Armour/, "mail"],
  ] as const) {
    await bench.changing(() => brutus.getByRole("combobox", { name }).selectOption(value));
  }
  await bench.press("Remove bandit");

  const text = await bench.save("scenario");
  expect(text).not.toContain("bandit");
  for (const value of ["secutor", "spear", "mail"]) expect(text.split("[fighters.brutus]")[1]).toContain(`"${value}"`);
  expect(await bench.results()).toEqual(printed("run", text));
});

test("stables are added, and a dropped roster takes their place @job", async ({ bench }) => {
  await bench.start(CAMPAIGN);
  await bench.tab("Cast");
  await bench.press("Add a stable");
  await expect(bench.field(/^Name of stable/)).toHaveCount(3);

  await bench.changing(() => bench.drop("table.csv", ROSTER));
  await expect(bench.field(/^Name of stable (ostia|nola)/i)).toHaveCount(2);
  await expect(bench.field(/^Name of stable/)).toHaveCount(2);
  expect(await bench.results()).toEqual(printed("run", await bench.save("scenario"), { "table.csv": ROSTER }));
});

test("a condition is written by taps alone", async ({ bench, page }) => {
  await bench.start(DUEL);
  await bench.tab("House rules");
  await bench.button("Write your own").click();
  await bench.list("When").selectOption("duel.effects.after_attack");
  await expect(bench.button("Add this rule")).toBeInViewport();
  const roll = page.getByRole("toolbar", { name: /If/ }).getByRole("button", { name: /^roll / });
  await roll.click();
  await bench.button("at least").click();
  await page.keyboard.type("90");
  for (const button of [roll, bench.button("is not"), roll, bench.button("or"), roll]) await button.click();
  await expect(bench.field(/^If/)).toHaveValue("roll >= 90 and roll != roll or roll ");
});

test("on a phone the crowd's mercy leads on, and the tabs stay put", async ({ bench, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await bench.start(CAMPAIGN);
  await bench.press("The crowd's mercy");
  await bench.press(/^Find the roll/);
  await expect(bench.button("Find the number")).toBeVisible();
  await bench.button("Tell me one fight").click();
  await bench.press("Tell me one");
  await expect(page.getByRole("list", { name: "The story" })).toBeVisible();
  const tabs = page.getByRole("tablist");
  await tabs.evaluate((tabs) => tabs.scrollIntoView({ block: "center" }));
  const top = async () => (await tabs.boundingBox())!.y;
  const before = await top();
  for (const tab of ["Numbers", "Ask"] as const) {
    await bench.changing(() => bench.tab(tab));
    await expect.poll(async () => Math.abs((await top()) - before), { timeout: 3000 }).toBeLessThan(2);
  }
});
