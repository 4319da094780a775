// What a person does on the page, in one call each.
import { readFile } from "node:fs/promises";
import { deflateSync } from "node:zlib";
import { expect, type Locator, type Page } from "@playwright/test";
import type { Question } from "../../src/engine/protocol";
import type { Results } from "./program";

export const TABS = ["Numbers", "House rules", "Cast", "Ask", "Text"] as const;

export const packed = (json: string) => `#1.${deflateSync(json).toString("base64url")}`;

/** A link's fragment, made without the page's own code. */
export function fragmentOf(text: string, question: Question = { ask: "compare" }, name = "ours.toml"): string {
  const view = question.ask === "compare" ? "numbers" : "ask";
  return packed(JSON.stringify({ scenario: { name, text, files: [] }, question, view }));
}

export class Workbench {
  readonly answer: Locator;
  readonly panel: Locator;
  readonly editor: Locator;
  readonly starters: Locator;

  constructor(
    readonly page: Page,
    readonly address: string,
  ) {
    this.answer = page.getByRole("region", { name: "Answer" });
    this.panel = page.getByRole("tabpanel");
    this.editor = page.getByRole("textbox", { name: "The scenario's text" });
    this.starters = page.getByRole("navigation", { name: "Start from a question" });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name: string | RegExp): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  list(name: string): Locator {
    return this.page.getByRole("combobox", { name, exact: true });
  }

  title(name: string): Locator {
    return this.page.getByRole("region", { name: "Scenario" }).getByRole("heading", { name, exact: true });
  }

  /** Loads the page anew, as a click on a link in a message does. */
  async visit(fragment = ""): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(this.address + fragment);
  }

  async start(text: string, question?: Question): Promise<void> {
    await this.visit(fragmentOf(text, question));
    await this.answered();
  }

  async answered(): Promise<void> {
    await expect(this.answer).toHaveAttribute("data-state", /final|old/);
    await expect(this.answer.getByRole("alert")).toHaveText([], { timeout: 1000 });
    await expect(this.answer).toHaveAttribute("data-state", "final");
  }

  /** Does what makes the page play again, and waits for the new answer. */
  async changing(action: () => Promise<unknown>): Promise<void> {
    const watch = await this.answer.evaluateHandle((answer) => {
      const seen = { hasMoved: false };
      new MutationObserver(() => (seen.hasMoved = true)).observe(answer, { attributeFilter: ["data-state"] });
      return seen;
    });
    await action();
    await expect.poll(() => watch.evaluate((seen) => seen.hasMoved), "the page plays again").toBe(true);
    await this.answered();
  }

  press(name: string | RegExp): Promise<void> {
    return this.changing(() => this.button(name).click());
  }

  enter(name: string, value: string): Promise<void> {
    return this.changing(() => this.field(name).fill(value));
  }

  async tab(name: (typeof TABS)[number]): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
  }

  /** Replaces the whole text. */
  async write(text: string): Promise<void> {
    await this.tab("Text");
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async open(files: Record<string, string | Buffer>): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Open").click();
    const file = ([name, content]: [string, string | Buffer]) => ({ name, mimeType: "", buffer: Buffer.from(content) });
    await (await chooser).setFiles(Object.entries(files).map(file));
  }

  async drop(name: string, content: string): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      ({ name, content }) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([content], name));
        return transfer;
      },
      { name, content },
    );
    await this.panel.dispatchEvent("drop", { dataTransfer });
  }

  async save(what: "scenario" | "page for players" | "figures"): Promise<string> {
    await this.page.getByRole("banner").getByRole("button", { name: "Save", exact: true }).click();
    const download = this.page.waitForEvent("download");
    await this.button(new RegExp(`^Save the ${what}`)).click();
    return readFile(await (await download).path(), "utf8");
  }

  async results(): Promise<Results> {
    return JSON.parse(await this.save("figures")) as Results;
  }

  async link(): Promise<string> {
    await this.button("Share").click();
    const link = await this.field("Link").inputValue();
    await this.button("Close").click();
    return link;
  }
}
