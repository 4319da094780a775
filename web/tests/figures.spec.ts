// The page and the program give the same figures, to the last bit.
import { munus, printed } from "./support/program";
import { expect, test } from "./support/test";

test("the starter of every kind gives the program's JSON", async ({ bench, page }) => {
  const kinds: string[] = [];
  async function compare(): Promise<void> {
    const results = await bench.results();
    expect.soft(results, results.kind).toEqual(printed("run", await bench.save("scenario")));
    kinds.push(results.kind);
  }

  await bench.visit();
  await bench.answered();
  await compare();
  const questions = await bench.starters.getByRole("button", { name: /\?$/ }).all();
  for (const question of questions.slice(1)) {
    await bench.changing(() => question.click());
    await compare();
  }
  const more = page.getByRole("dialog").getByRole("button").filter({ hasNotText: "Close" });
  for (let at = 0, count = 1; at < count; at++) {
    await bench.starters.getByRole("button", { name: "More" }).click();
    await more.first().waitFor();
    count = await more.count();
    await bench.changing(() => more.nth(at).click());
    await compare();
  }

  const schema = JSON.parse(munus(["schema"])) as { properties: { kind: { enum: string[] } } };
  expect(kinds.toSorted()).toEqual(schema.properties.kind.enum.toSorted());
});
