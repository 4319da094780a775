// Keeps the answer up with the work: rough first, then sharp. A change cancels what is running.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { requestAnswer, type Progress } from "../engine/client";
import type { Answer, Problem, Question, Scenario } from "../engine/protocol";
import { described, description } from "./describing";
import { foresight } from "./foresight";
import { pieceId, question, scenario, settlingMs, showsVariants, view } from "./hand";
import { isAtTable } from "./piece";

const PATIENCE_SECONDS = 120;
/** Shorter work shows no progress. */
const LONG_WORK_MS = 700;

/** Why the whole answer is not coming. `seconds` is how long the run would take, if that is known. */
export type Halt =
  { by: "problems"; problems: Problem[] } | { by: "person" } | { by: "length"; seconds: number | null };

/** The last good answer, and the scenario that it is about. */
export const answer = signal<Answer | null>(null);
export const answeredScenario = signal<Scenario | null>(null);
/** `working` and `old` both show an earlier answer: the first until the next comes, the second since none will. */
export const state = signal<"working" | "rough" | "final" | "old">("working");
export const halt = signal<Halt | null>(null);
/** Set during long work. */
export const progress = signal<Progress | null>(null);

/** As JSON, so that a change of tab that asks the same does not play again. */
const askedJson = computed(() => {
  if (view.value === "ask" || isAtTable(view.value)) return JSON.stringify(question.value);
  return JSON.stringify({ ask: showsVariants.value && description.value?.has_variants ? "run" : "compare" });
});
export const asked = computed(() => JSON.parse(askedJson.value) as Question);

let running = new AbortController();

function stopFor(why: Halt): void {
  running.abort();
  batch(() => {
    halt.value = why;
    if (why.by === "problems" || state.peek() !== "rough") state.value = "old";
  });
}

async function play(scenario: Scenario, question: Question, isPatient: boolean): Promise<void> {
  running.abort();
  const run = (running = new AbortController());
  state.value = "working";
  // A mistake stays in sight until it is known to be mended, so that it does not blink at each key.
  if (halt.peek()?.by !== "problems") halt.value = null;

  let latest: Progress = { what: "", done: 0, steps: 0 };
  const timers = [setTimeout(() => (progress.value = latest), LONG_WORK_MS)];
  if (!isPatient) timers.push(setTimeout(() => stopFor({ by: "length", seconds: null }), PATIENCE_SECONDS * 1500));
  run.signal.addEventListener("abort", () => {
    for (const timer of timers) clearTimeout(timer);
    progress.value = null;
  });

  const settling = settlingMs();
  if (settling > 0) await new Promise((resolve) => setTimeout(resolve, settling));
  for (const rough of [true, false]) {
    if (run.signal.aborted) return;
    const foresee = foresight();
    const reply = await requestAnswer({ scenario, question, rough }, run.signal, (told) => {
      latest = told;
      if (progress.peek()) progress.value = told;
      const seconds = foresee(told);
      if (!isPatient && seconds !== null && seconds > PATIENCE_SECONDS) stopFor({ by: "length", seconds });
    });
    // Only the description tells a mistake in the text from one in the question.
    if ("problems" in reply) await described();
    if (run.signal.aborted) return;
    if ("problems" in reply) return stopFor({ by: "problems", problems: reply.problems });
    const isFinal = !rough || reply.ok.is_final;
    // A search has no rough answer: its empty one says only that the question is sound.
    if (!isFinal && reply.ok.findings.length === 0) {
      halt.value = null;
      continue;
    }
    batch(() => {
      answer.value = reply.ok;
      answeredScenario.value = scenario;
      halt.value = null;
      state.value = isFinal ? "final" : "rough";
    });
    if (isFinal) return run.abort();
  }
}

export const stop = () => stopFor({ by: "person" });
/** Plays again, however long it takes. */
export const goOn = () => void play(scenario.peek(), asked.peek(), true);

export function keepAnswering(): void {
  pieceId.subscribe(() => (answer.value = halt.value = null));
  effect(() => {
    const [text, question] = [scenario.value, asked.value];
    untracked(() => void play(text, question, false));
  });
}
