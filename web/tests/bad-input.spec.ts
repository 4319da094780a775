// Bad input gets a plain message, and the person's work is still there.
import { CAMPAIGN, DUEL, THRESHOLD } from "./support/scenarios";
import { expect, test } from "./support/test";
import { fragmentOf, packed, TABS } from "./support/workbench";

const SOUND = fragmentOf(CAMPAIGN);
const LINKS: Record<string, [string, RegExp]> = {
  "that is damaged": [SOUND.slice(0, 60) + (SOUND[60] === "A" ? "B" : "A") + SOUND.slice(61), /damaged/],
  "that is cut short": [SOUND.slice(0, -3), /cut short/],
  "that holds something else": [packed('{"scenario":7}'), /damaged/],
  "that inflates to 50 MB": [fragmentOf("#".repeat(50e6)), /more than/],
  "from a newer munus": [SOUND.replace("#1.", "#2."), /newer/],
};

for (const [which, [fragment, message]] of Object.entries(LINKS)) {
  test(`a link ${which} is refused`, async ({ bench, page }) => {
    await bench.start(DUEL);
    await bench.visit(fragment);
    await expect(page.getByRole("alert")).toContainText(message);
    await bench.answered();
    expect(await bench.save("scenario")).toBe(DUEL);
  });
}

test("a wrong file is refused by its name", async ({ bench, page }) => {
  await bench.start(DUEL);
  for (const [name, content] of Object.entries({
    "photo.png": Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"),
    "empty.toml": "",
    "shopping.csv": "Thing,Price\nfigs,3\n",
    "film.toml": Buffer.alloc(3_000_001, "#"),
  })) {
    await bench.open({ [name]: content });
    await expect(page.getByRole("alert")).toContainText(name);
  }
  expect(await bench.save("scenario")).toBe(DUEL);
});

test("a scenario without the file that it extends plays once that file is dropped", async ({ bench }) => {
  await bench.start(DUEL);
  await bench.open({ "kind.toml": 'extends = "season.toml"\nmercy.threshold = 4\n' });
  await expect(bench.answer.getByRole("alert")).toContainText("season.toml");
  await bench.drop("season.toml", CAMPAIGN);
  await expect(bench.field(THRESHOLD)).toHaveValue("4");
});

test("a run that would take hours is stopped, and the page still works", async ({ bench }) => {
  await bench.visit(fragmentOf(CAMPAIGN.replace("trials = 200", "trials = 500_000_000")));
  await expect(bench.answer.getByRole("progressbar")).toBeVisible();
  await expect(bench.answer.getByRole("alert")).toContainText(/hours|days/);
  await bench.button("Go on anyway").click();
  await bench.button("Stop").click();
  await expect(bench.answer.getByRole("progressbar")).toBeHidden();
  await bench.write(CAMPAIGN);
  await expect(bench.answer).toHaveAttribute("data-state", "final");
});

for (const fault of ["forbidden", "full"]) {
  test(`a browser whose storage is ${fault} says so, and still works`, async ({ bench, page }) => {
    await page.addInitScript((fault) => {
      const refuse = () => {
        throw new DOMException(fault);
      };
      if (fault === "full") Storage.prototype.setItem = refuse;
      else for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: refuse });
    }, fault);
    await bench.start(CAMPAIGN);
    await expect(page.getByRole("alert")).toContainText(/storage/);
    await bench.enter(THRESHOLD, "5");
    expect(await bench.save("scenario")).toContain("threshold = 5");
  });
}

for (const [which, work, message] of [
  ["is damaged", '{"version":1,"id":', /cannot be read/],
  ["comes from a newer munus", '{"version":2}', /newer/],
] as const) {
  test(`saved work that ${which} is left untouched`, async ({ bench, page }) => {
    await bench.start(DUEL);
    await page.evaluate((work) => localStorage.setItem("munus.work.1-1", work), work);
    await page.reload();
    await expect(page.getByRole("alert")).toContainText(message);
    await bench.answered();
    expect(await page.evaluate(() => localStorage.getItem("munus.work.1-1"))).toBe(work);
  });
}

test("a stranger's names, title and about stay text", async ({ bench, page, read }) => {
  const markup = (word: string) => `"></title></text></svg><b data-planted>${word}</b>`;
  const name = "<a data-planted>x";
  const text = `kind = "duel"
title = '${markup("title")}'
about = '${markup("about")}'
trials = 500
[fighters.'${name}']
skill = 70
[fighters.titus]
skill = 40
[duel.effects.'${name}']
at = "after_attack"
when = "roll > 90"
then = "lost += 1"
`;
  const planted = "[data-planted]";
  await bench.visit(fragmentOf(text, { ask: "compare" }, `${name}.toml`));
  await bench.answered();
  await expect(bench.title(markup("title"))).toBeVisible();
  await expect(bench.answer).toContainText(name);
  await expect(bench.answer.locator("svg").filter({ hasText: name })).not.toHaveCount(0);
  for (const tab of TABS) {
    await bench.tab(tab);
    if (tab === "Cast") await expect(bench.field(`Name of fighter ${name}`)).toHaveValue(name);
    await expect(page.locator(planted)).toHaveCount(0);
  }
  await bench.button("Your work").click();
  await expect(page.getByRole("dialog")).toContainText(markup("title"));
  await bench.button("Close").click();

  const saved = await read(await bench.save("page for players"));
  for (const words of [markup("title"), markup("about"), name])
    await expect(saved.locator("body")).toContainText(words);
  await expect(saved.locator(planted)).toHaveCount(0);

  await bench.start(text, { ask: "replay", trial: 1, brief: false });
  await expect(bench.answer.getByRole("list", { name: "The story" })).toContainText(name);
  await bench.visit(fragmentOf(text, { ask: "strategy", player: markup("player") }));
  await expect(bench.answer.getByRole("alert")).toContainText("data-planted");
  await expect(page.locator(planted)).toHaveCount(0);
});
