// The forms' edits, which munus makes in the text so that its comments are kept.
import { request } from "../engine/client";
import type { Edit, NamedFile, Problem } from "../engine/protocol";
import { described } from "./describing";
import { change, pieceId, scenario } from "./hand";

let queue: Promise<unknown> = Promise.resolve();

async function apply(id: string, edits: Edit[], added: NamedFile[]): Promise<Problem[]> {
  while (pieceId.peek() === id) {
    const before = scenario.peek();
    const files = [...before.files.filter((file) => !added.some(({ name }) => name === file.name)), ...added];
    const reply = await request("edit", { scenario: { ...before, files }, edits });
    // The text was typed in or undone meanwhile, so the edit is made again on what now stands.
    if (scenario.peek() !== before) continue;
    if ("problems" in reply) return reply.problems;
    change({ text: reply.ok.text, files });
    break;
  }
  return [];
}

/** Attaches files and edits the text, as one step to undo. */
export async function editWithFiles(edits: Edit[], added: NamedFile[]): Promise<Problem[]> {
  const id = pieceId.peek();
  const done = queue.then(() => apply(id, edits, added));
  queue = done;
  const refused = await done;
  await described();
  return refused;
}

/**
 * Edits the text as one step to undo, in the order asked, and waits for its new description.
 * Gives the problems if the edit is refused.
 */
export const edit = (...edits: Edit[]) => editWithFiles(edits, []);

/** The mistakes that the text would have after these edits, which are not made. */
export async function tryEdit(...edits: Edit[]): Promise<Problem[]> {
  await queue;
  const before = scenario.peek();
  const edited = await request("edit", { scenario: before, edits });
  if ("problems" in edited) return edited.problems;
  const reply = await request("describe", { scenario: { ...before, text: edited.ok.text } });
  return "problems" in reply ? reply.problems : [];
}
