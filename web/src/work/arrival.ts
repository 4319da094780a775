// The ways into a piece of work: what was saved, a starter, or a link.
import { signal } from "@preact/signals";
import { request } from "../engine/client";
import type { Catalogue } from "../engine/protocol";
import { discard, follow, piece, pieceId, pieces, showsVariants, takeUp } from "./hand";
import { readFragment, type Shared } from "./link";
import { tell, warn } from "./notices";
import { askerOf, isAtTable, isSame, newPiece, type Piece } from "./piece";
import { isSaved, lastInHand, loadPieces, watchOtherTabs } from "./storage";

export type Starter = Catalogue["starters"][number];
export const starters = signal<Starter[]>([]);

export const latestFirst = () => pieces.value.toSorted((a, b) => b.usedAt - a.usedAt);

export function startAfresh({ kind, title, name, text }: Starter): void {
  takeUp({ ...newPiece("starter", { name, text, files: [] }), kind, title });
}

/** Returns to the person's work of that kind, his own before a friend's, or else starts one. */
export function startFrom(starter: Starter): void {
  const ofKind = latestFirst().filter(({ kind }) => kind === starter.kind);
  const found =
    ofKind.find(({ id }) => id === pieceId.peek()) ?? ofKind.find(({ origin }) => origin !== "link") ?? ofKind[0];
  if (found) takeUp({ ...found, view: isAtTable(found.view) ? "numbers" : found.view });
  else startAfresh(starter);
}

function resume(): void {
  const saved = pieces.peek().find(({ id }) => id === lastInHand()) ?? latestFirst()[0];
  const [first] = starters.peek();
  if (saved) takeUp(saved);
  else if (first) startAfresh(first);
}

export function remove(unwanted: Piece): void {
  const wasInHand = unwanted.id === pieceId.peek();
  discard(unwanted.id);
  if (wasInHand) resume();
  const action = { label: "Bring it back", run: () => takeUp(unwanted) };
  tell({ topic: "removal", text: `“${unwanted.title}” is deleted.`, isAlarm: false, action });
}

/** A link that is opened twice makes one piece, unless the first has been changed since. */
function takeUpShared(shared: Shared): void {
  const { scenario, question, view, underAsk } = shared;
  const fresh = newPiece("link", scenario);
  const twin = pieces.peek().find((other) => other.origin === "link" && isSame(other.scenario, fresh.scenario));
  const { questions } = twin ?? fresh;
  takeUp({
    ...(twin ?? fresh),
    view,
    questions: { ...questions, ask: underAsk ?? questions.ask, [askerOf(view)]: question },
  });
  showsVariants.value = shared.showsVariants;
}

/** Gives the reason if the link cannot be opened. */
export async function openLink(fragment: string): Promise<string | null> {
  const shared = await readFragment(fragment);
  if ("refusal" in shared) return shared.refusal;
  const hasOwnWork = pieces.peek().length > 0;
  takeUpShared(shared);
  const text = `This scenario came in a link.${hasOwnWork ? " What you had before is under “Your work”." : ""}`;
  tell({ topic: "link", text, isAlarm: false });
  return null;
}

/** Mail breaks a long link into lines. */
export function fragmentIn(pasted: string): string {
  const link = pasted.replace(/\s/g, "");
  return link.slice(Math.max(0, link.indexOf("#")));
}

/** Says whether the address held a link that opened. */
async function openAddress(): Promise<boolean> {
  if (location.hash.length <= 1) return false;
  const refusal = await openLink(location.hash);
  if (refusal) warn("link", `${refusal} Your own work is as you left it.`);
  // A reload must find the saved piece with its edits, and not the link again. Without storage the link is all there is.
  if (refusal || isSaved(piece.peek().id)) history.replaceState(null, "", location.href.split("#")[0]);
  return !refusal;
}

export async function arrive(): Promise<void> {
  const catalogue = await request("catalogue", {});
  if ("problems" in catalogue) throw new Error(catalogue.problems[0]?.cause);
  starters.value = catalogue.ok.starters;
  pieces.value = loadPieces();
  if (!(await openAddress())) resume();
  addEventListener("hashchange", () => void openAddress());
  watchOtherTabs(follow);
}
