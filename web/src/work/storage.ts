// Work kept in the browser. Each piece has a key of its own, so that two tabs leave each other's work alone.
import * as v from "valibot";
import { dismiss, warn } from "./notices";
import { PieceSchema, type Piece } from "./piece";

const VERSION = 1;
const PREFIX = "munus.work.";
const IN_HAND = "munus.in-hand";
const Stored = v.object({ version: v.literal(VERSION), ...PieceSchema.entries });
const Newer = v.object({ version: v.pipe(v.number(), v.gtValue(VERSION)) });

/** Browsers throw when storage is forbidden or full. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function read(key: string, text: string | null): Piece | "newer" | "damaged" {
  const json = attempt(() => JSON.parse(text ?? "") as unknown);
  const stored = v.safeParse(Stored, json);
  if (stored.success && key === PREFIX + stored.output.id) return stored.output;
  return v.is(Newer, json) ? "newer" : "damaged";
}

export function loadPieces(): Piece[] {
  const keys = attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];
  const found = keys.map((key) => read(key, localStorage.getItem(key)));
  if (found.includes("newer")) {
    warn("saved work", "Some work here was saved by a newer munus. It is left untouched: open it with that page.");
  } else if (found.includes("damaged")) {
    warn("saved work", "Some work that was saved in this browser cannot be read. It is left untouched.");
  }
  return found.filter((piece) => typeof piece !== "string");
}

const unsaved = new Set<string>();
export const isSaved = (id: string) => !unsaved.has(id);

function noteSaving(id: string, isDone: boolean): void {
  const wasWell = unsaved.size === 0;
  if (isDone) unsaved.delete(id);
  else unsaved.add(id);
  if (unsaved.size === 0) dismiss("saving");
  else if (wasWell) {
    warn(
      "saving",
      "This browser cannot keep your work: its storage is full or switched off. Everything else works, but save the scenario or make a link before you close the page.",
    );
  }
}

export function savePiece(piece: Piece): void {
  const isDone = attempt(() => {
    localStorage.setItem(PREFIX + piece.id, JSON.stringify({ ...piece, version: VERSION }));
    return true;
  });
  noteSaving(piece.id, isDone ?? false);
}

export function erasePiece(id: string): void {
  attempt(() => localStorage.removeItem(PREFIX + id));
  noteSaving(id, true);
}

/** Each tab remembers its own piece in hand across a reload. */
export const rememberInHand = (id: string) => attempt(() => sessionStorage.setItem(IN_HAND, id));
export const lastInHand = () => attempt(() => sessionStorage.getItem(IN_HAND));

/** Tells of each piece that another tab saves, or erases (null). */
export function watchOtherTabs(onChange: (id: string, piece: Piece | null) => void): void {
  addEventListener("storage", ({ key, newValue }) => {
    if (!key?.startsWith(PREFIX)) return;
    const piece = newValue === null ? null : read(key, newValue);
    if (typeof piece !== "string") onChange(key.slice(PREFIX.length), piece);
  });
}
