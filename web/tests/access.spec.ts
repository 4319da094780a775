// The page by keyboard, and for those who see it otherwise.
import { AxeBuilder } from "@axe-core/playwright";
import { CAMPAIGN, DUEL } from "./support/scenarios";
import { expect, test } from "./support/test";
import { TABS } from "./support/workbench";

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in ${colorScheme} mode`, async ({ bench, page }) => {
    async function check(where: string): Promise<void> {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const found = serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
      expect.soft(found, where).toEqual([]);
    }
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await bench.start(`# Our rules.\n${CAMPAIGN}\n[mercy]\nthreshold = 5\n`);
    for (const tab of TABS) {
      await bench.tab(tab);
      await check(tab);
    }
    for (const form of ["The crowd's mercy", "Some dice"]) {
      await bench.press(form);
      await check(form);
    }
    await bench.button("Share").click();
    await check("Share");
  });
}

test("the tabs and dialogs work by keyboard", async ({ bench, page }) => {
  await bench.start(DUEL);
  await page.getByRole("tab", { name: "Numbers" }).focus();
  for (const [key, name] of [
    ["ArrowRight", "House rules"],
    ["End", "Text"],
    ["ArrowRight", "Numbers"],
    ["ArrowLeft", "Text"],
    ["Home", "Numbers"],
  ] as const) {
    await page.keyboard.press(key);
    await expect(page.getByRole("tab", { name, selected: true })).toBeFocused();
    await expect(page.getByRole("tabpanel", { name })).toBeVisible();
  }
  await page.keyboard.press("Tab");
  await expect(page.getByRole("searchbox", { name: "Find a rule" })).toBeFocused();

  await bench.button("Share").press("Enter");
  await expect(bench.button("Copy the link")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(bench.button("Share")).toBeFocused();
});
