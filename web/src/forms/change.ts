// How a form changes the scenario: only where the change brings no new mistake.
import { useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Edit, Path, Problem, Value } from "../engine/protocol";
import { edit, problems, tryEdit } from "../work";
import { isSame } from "./values";

/** How long a form waits for the next key, in milliseconds. A whole number makes sense sooner than a formula. */
export const TYPING = 400;
const TYPING_DIGITS = 100;
const isWhole = (value: Value | null) => typeof value === "string" && /^\d{1,3}$/.test(value);

export const without = (all: Problem[], known: Problem[]): Problem[] =>
  all.filter(({ cause }) => !known.some((problem) => problem.cause === cause));

/** The mistakes that these edits would bring. Those that the text has already are not their fault. */
export async function mistakesOf(edits: Edit[]): Promise<Problem[]> {
  return without(await tryEdit(...edits), problems.peek());
}

let last: Promise<unknown> = Promise.resolve();

/** Makes the edits after all earlier ones, if they are still wanted then, or gives the mistakes in their way. */
export function change(edits: Edit[], isWanted = () => true, isTried = true): Promise<Problem[]> {
  const made = last.then(async () => {
    const mistakes = isTried && isWanted() ? await mistakesOf(edits) : [];
    return mistakes.length === 0 && isWanted() ? edit(...edits) : mistakes;
  });
  last = made.catch(() => null);
  return made;
}

export interface Setting {
  path: Path;
  value: Value;
  usual: Value | null;
}

export interface Draft {
  /** What the person last entered, until the scenario has caught up with it. */
  readonly value: Value;
  mistakes: Problem[];
  enter(value: Value, wait?: number): void;
  putBack(): void;
  /** While he is in a text field, no reply rewrites it. Leaving it, or Enter, makes the change at once. */
  startTyping(): void;
  stopTyping(): void;
  flush(): void;
}

interface Entry {
  value: Value;
  /** Once munus has replied: its mistakes, and the text's own at that time, a list that is new whenever the text is. */
  reply?: { mistakes: Problem[]; beside: Problem[] };
}

/** A setting as it is being changed. An empty or usual value removes it. */
export function useDraft({ path, value, usual }: Setting): Draft {
  const entered = useSignal<Entry | null>(null);
  const isTyping = useSignal(false);
  const waiting = useRef<{ timer: number; send: () => void } | null>(null);

  useSignalEffect(() => {
    const reply = entered.value?.reply;
    if (!reply) return;
    const isDescribed = reply.mistakes.length === 0 && reply.beside.length === 0;
    if (reply.beside !== problems.value || (isDescribed && !isTyping.value)) entered.value = null;
  });

  function enter(next: Value, wait = 0) {
    clearTimeout(waiting.current?.timer);
    const mine = (entered.value = { value: next });
    const isLatest = () => entered.peek() === mine;
    const tidy = typeof next === "string" ? next.trim() : next.filter((line) => line.trim());
    const own: Edit = tidy === "" || isSame(tidy, usual) ? { op: "remove", path } : { op: "set", path, value: tidy };
    // One small number for another is seldom a mistake, and trying it first would hold up the answer.
    const isPlain = isWhole(tidy) && isWhole(value);
    const send = () => {
      clearTimeout(waiting.current?.timer);
      waiting.current = null;
      void change([own], isLatest, !isPlain).then((found) => {
        // At its own field, a mistake need not name the key.
        const mistakes = found.map((one) => ({ ...one, cause: one.cause.replace(`in \`${path.join(".")}\`: `, "") }));
        if (isLatest()) entered.value = { value: next, reply: { mistakes, beside: problems.peek() } };
      });
    };
    // A field that was just emptied is about to be filled, so it waits until he leaves it.
    const waitsForHim = tidy.length === 0 && isTyping.peek();
    waiting.current = {
      timer: waitsForHim ? 0 : window.setTimeout(send, isPlain ? Math.min(wait, TYPING_DIGITS) : wait),
      send,
    };
  }

  const flush = () => waiting.current?.send();
  return {
    get value() {
      return entered.value?.value ?? value;
    },
    mistakes: entered.value?.reply?.mistakes ?? [],
    enter,
    putBack: () => enter(usual ?? ""),
    startTyping: () => (isTyping.value = true),
    stopTyping() {
      isTyping.value = false;
      flush();
    },
    flush,
  };
}
