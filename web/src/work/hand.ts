// The pieces of work, the one in hand, and its one history for forms and typing. Every change is saved as it is made.
import { batch, computed, signal } from "@preact/signals";
import type { Question, Scenario } from "../engine/protocol";
import { askerOf, isAtTable, isSame, newPiece, type Piece, type View } from "./piece";
import { erasePiece, rememberInHand, savePiece } from "./storage";

const MOST_STEPS = 200;
/** Typing with no longer pause than this is one step to undo. */
const TYPING_PAUSE_MS = 800;

interface History {
  past: Scenario[];
  future: Scenario[];
}

/** The page is drawn only after a real piece has been taken up. */
export const piece = signal(newPiece("starter", { name: "", text: "", files: [] }));
/** All the pieces, with the one in hand. */
export const pieces = signal<Piece[]>([]);
export const pieceId = computed(() => piece.value.id);
export const scenario = computed(() => piece.value.scenario);
export const view = computed(() => piece.value.view);
/** The last question of the Ask tab, or that of the form at the table. */
export const question = computed(() => piece.value.questions[askerOf(view.value)]);
/** Whether the tabs other than Ask play the file's own variants. */
export const showsVariants = signal(false);

const histories = signal<Record<string, History>>({});
const history = computed(() => histories.value[pieceId.value] ?? { past: [], future: [] });
export const canUndo = computed(() => history.value.past.length > 0);
export const canRedo = computed(() => history.value.future.length > 0);
let typedAt = -Infinity;

/** How long to wait before a change is played: typing may go on. */
export const settlingMs = () => Math.max(0, typedAt + 120 - performance.now());

const without = (id: string) => pieces.peek().filter((other) => other.id !== id);

function hold(next: Piece): void {
  batch(() => {
    piece.value = next;
    pieces.value = [next, ...without(next.id)];
  });
}

export function update(changes: Partial<Piece>): void {
  hold({ ...piece.peek(), ...changes, usedAt: Date.now() });
  savePiece(piece.peek());
}

export function takeUp(next: Piece): void {
  typedAt = -Infinity;
  batch(() => {
    showsVariants.value = false;
    update(next);
  });
  rememberInHand(next.id);
}

export function discard(id: string): void {
  pieces.value = without(id);
  erasePiece(id);
}

function setHistory(next: History): void {
  histories.value = { ...histories.peek(), [pieceId.peek()]: next };
}

function recordStep(): void {
  setHistory({ past: [...history.peek().past, scenario.peek()].slice(-MOST_STEPS), future: [] });
}

export function change(changes: Partial<Scenario>, by: "typing" | "form" = "form"): void {
  const next = { ...scenario.peek(), ...changes };
  if (isSame(next, scenario.peek())) return;
  const goesOn = by === "typing" && performance.now() - typedAt < TYPING_PAUSE_MS;
  typedAt = by === "typing" ? performance.now() : -Infinity;
  batch(() => {
    if (!goesOn) recordStep();
    update({ scenario: next });
  });
}

function travel(to: Scenario | undefined, next: History): void {
  if (!to) return;
  typedAt = -Infinity;
  batch(() => {
    setHistory(next);
    update({ scenario: to });
  });
}

export function undo(): void {
  const { past, future } = history.peek();
  travel(past.at(-1), { past: past.slice(0, -1), future: [...future, scenario.peek()] });
}

export function redo(): void {
  const { past, future } = history.peek();
  travel(future.at(-1), { past: [...past, scenario.peek()], future: future.slice(0, -1) });
}

export const show = (view: View) => update({ view });

/** A question from another tab leads to Ask, where it is answered. */
export function ask(next: Question): void {
  const { view, questions } = piece.peek();
  update({ view: isAtTable(view) ? view : "ask", questions: { ...questions, [askerOf(view)]: next } });
}

/** Follows another tab, without saving again. Its change to the scenario in hand is a step that can be undone. */
export function follow(id: string, theirs: Piece | null): void {
  if (id !== pieceId.peek()) pieces.value = theirs ? [...without(id), theirs] : without(id);
  else if (!theirs) savePiece(piece.peek());
  else if (!isSame(theirs.scenario, scenario.peek())) {
    batch(() => {
      recordStep();
      hold({ ...piece.peek(), scenario: theirs.scenario });
    });
  }
}
