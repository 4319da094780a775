// The scenario's text, which the forms edit and which edits the forms.
import { DUEL } from "./support/scenarios";
import { expect, test } from "./support/test";

test("the forms keep the text's comments, and the text edits the forms @job", async ({ bench }) => {
  await bench.start(DUEL);
  const skill = bench.panel.getByRole("listitem", { name: "marcus" }).getByRole("textbox", { name: /^Skill/ });
  await bench.tab("Cast");
  await bench.changing(() => skill.fill("65"));
  await bench.tab("Text");
  await expect(bench.editor).toContainText("skill = 65 # he trained all winter");
  expect(await bench.save("scenario")).toBe(DUEL.replace("60", "65"));

  await bench.changing(() => bench.write(DUEL.replace("60", "72")));
  await bench.tab("Cast");
  await expect(skill).toHaveValue("72");
});

test("a mistake is marked with its remedy, and the old answer stays @job", async ({ bench, page }) => {
  await bench.start(DUEL);
  const finding = await bench.answer.getByRole("paragraph").first().innerText();
  // Letters of more than one byte come before the mistake, so that a place counted in bytes would miss it.
  await bench.write(`# Ænēās 🗡\n${DUEL}weapon = "gladus"\n`);
  await expect(bench.answer).toHaveAttribute("data-state", "old");
  await expect(bench.answer.getByRole("alert")).toContainText("gladius");
  await expect(bench.answer).toContainText(finding);
  await expect(bench.answer).toContainText(/\bold\b/i, { useInnerText: true });
  await expect(bench.editor.locator(".cm-lintRange-error")).toHaveText(/^"?gladus"?$/);

  await bench.tab("Numbers");
  await bench.button("Show it in the text").click();
  await expect(bench.editor).toBeFocused();
  expect(await page.evaluate(() => String(getSelection()))).toMatch(/^"?gladus"?$/);

  await bench.button("Take back the last change").click();
  await expect(bench.answer).toHaveAttribute("data-state", "final");
  await expect(bench.editor.locator(".cm-lintRange-error")).toHaveCount(0);
});
