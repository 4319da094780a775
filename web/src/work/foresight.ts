// Foresees from its progress how long a run will take.
import type { Progress } from "../engine/client";

/** The first seconds say little, while the browser is still compiling the engine. */
const WATCH_SECONDS = 3;

/** Gives a function that is told each progress, and says how many seconds the whole run needs, once that is known. */
export function foresight(): (progress: Progress) => number | null {
  const now = () => performance.now() / 1000;
  const began = now();
  let stage: (Progress & { at: number }) | undefined;
  let lastDone = 0;
  return (progress) => {
    const { what, done, steps } = progress;
    if (stage?.what !== what || stage.steps !== steps || done < lastDone) stage = { ...progress, at: now() };
    lastDone = done;
    const watched = now() - stage.at;
    if (steps === 0 || done === stage.done || watched < WATCH_SECONDS) return null;
    return now() - began + (watched * (steps - done)) / (done - stage.done);
  };
}

const UNITS = [
  ["years", 365 * 86_400],
  ["days", 86_400],
  ["hours", 3600],
] as const;

/** For two minutes or more. */
export function durationInWords(seconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ["minutes", 60];
  return `${Math.round(seconds / size).toLocaleString("en")} ${unit}`;
}
