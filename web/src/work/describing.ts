// What munus says of the text in hand, for the forms.
import { batch, effect, signal } from "@preact/signals";
import { request } from "../engine/client";
import type { Description, HouseRules, Problem, Scenario } from "../engine/protocol";
import { piece, pieceId, scenario, settlingMs, update } from "./hand";

/** The last good ones, which stay while the text has a mistake. */
export const description = signal<Description | null>(null);
export const houseRules = signal<HouseRules | null>(null);
/** The mistakes in the text as it stands. */
export const problems = signal<Problem[]>([]);
/** The scenario that the places of the mistakes and warnings refer to. */
export const describedScenario = signal<Scenario | null>(null);

let latest = Promise.resolve();

/** Waits until the signals above speak of the text as it stands. */
export async function described(): Promise<void> {
  for (let awaited; awaited !== latest;) await (awaited = latest);
}

async function describe(scenario: Scenario, wanted: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, settlingMs()));
  const [whole, rules] = await Promise.all([
    request("describe", { scenario }, wanted),
    request("house_rules", { scenario }, wanted),
  ]);
  if (wanted.aborted) return;
  batch(() => {
    describedScenario.value = scenario;
    problems.value = "ok" in whole ? [] : whole.problems;
    if ("ok" in rules) houseRules.value = rules.ok;
    if (!("ok" in whole)) return;
    description.value = whole.ok;
    const { kind, title } = whole.ok;
    if (kind !== piece.peek().kind || title !== piece.peek().title) update({ kind, title });
  });
}

export function keepDescribing(): void {
  pieceId.subscribe(() => {
    description.value = houseRules.value = null;
    problems.value = [];
  });
  effect(() => {
    const wanted = new AbortController();
    latest = describe(scenario.value, wanted.signal);
    return () => wanted.abort();
  });
}
