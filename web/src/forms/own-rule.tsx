// Writing a house rule as "when", "if" and "then".
import { signal, useSignal } from "@preact/signals";
import { useEffect, useId, useRef } from "preact/hooks";
import type { Edit, Moment, Problem } from "../engine/protocol";
import { change, mistakesOf, TYPING, without } from "./change";
import { Mistakes, Pick, VERBATIM } from "./parts";
import { capitalised } from "./values";
import { Words } from "./words";

const BLANK = { title: "", moment: "", when: "", then: "" };
/** It outlives the form, so that a look at another part of the page loses no half-written rule. */
const written = signal(BLANK);
const write = (part: Partial<typeof BLANK>) => (written.value = { ...written.value, ...part });

const nameOf = ({ table, at }: Moment) => [...table, at].join(".");

/** A condition that may be written at this moment. */
function exampleAt({ facts }: Moment): string {
  const has = (name: string) => facts.some(({ word }) => word === name);
  if (has("won") && has("foe.rank")) return "won and foe.rank > rank";
  return has("roll") ? "roll >= 96" : "1d6 >= 5";
}

type Effect = Extract<Edit, { op: "add_effect" }>;
type Found = Record<"when" | "then", Problem[]>;

/** The mistakes by field: those that stay without the "if" are in the "then". Until he has one, an example stands in. */
async function check(effect: Effect, { statements }: Moment): Promise<Found> {
  const isWhole = effect.then.length > 0;
  const tried = isWhole ? effect : { ...effect, then: statements.slice(0, 1).map(({ word }) => word) };
  const all = await mistakesOf([tried]);
  const then = all.length === 0 || tried.when === "" ? all : await mistakesOf([{ ...tried, when: "" }]);
  // At its own field, a mistake need not name the key.
  const bare = (some: Problem[]) => some.map((one) => ({ ...one, cause: one.cause.replace(/^in `[^`]*`: /, "") }));
  return { when: bare(without(all, then)), then: isWhole ? bare(then) : [] };
}

export function OwnRule({ moments, onAdded }: { moments: Moment[]; onAdded: () => void }) {
  const id = useId();
  const mistakes = useSignal<Found | null>(null);
  const isAdding = useSignal(false);
  const condition = useRef<HTMLInputElement>(null);
  const statements = useRef<HTMLTextAreaElement>(null);
  const { title, when, then } = written.value;
  const moment = moments.find((one) => nameOf(one) === written.value.moment) ?? moments[0];
  const lines = then.split("\n").flatMap((line) => line.trim() || []);
  const effect: Effect | undefined = moment && {
    op: "add_effect",
    table: moment.table,
    at: moment.at,
    title: title.trim() || "Our rule",
    when: when.trim(),
    then: lines,
  };

  useEffect(() => {
    if (!moment || !effect || (lines.length === 0 && effect.when === "")) return void (mistakes.value = null);
    let isCurrent = true;
    const timer = setTimeout(() => {
      void check(effect, moment).then((found) => isCurrent && (mistakes.value = found));
    }, TYPING);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify(effect)]);

  if (!moment || !effect) return null;
  const add = async () => {
    if (isAdding.value) return;
    isAdding.value = true;
    const refused = await change([effect]);
    isAdding.value = false;
    if (refused.length > 0) {
      const found = await check(effect, moment);
      mistakes.value = found.when.length + found.then.length > 0 ? found : { when: [], then: refused };
      return (found.when.length > 0 ? condition : statements).current?.focus();
    }
    written.value = BLANK;
    onAdded();
  };
  return (
    <form
      class="f-card f-sentence"
      aria-label="Write your own rule"
      onSubmit={(event) => {
        event.preventDefault();
        void add();
      }}
    >
      <div class="f-line">
        <label for={`${id}-name`}>Name</label>
        <input
          id={`${id}-name`}
          type="text"
          autocomplete="off"
          placeholder="Our rule"
          value={title}
          onInput={(event) => write({ title: event.currentTarget.value })}
        />
      </div>
      <Pick
        label="When"
        choices={moments.map((one) => ({ value: nameOf(one), label: capitalised(one.label) }))}
        value={nameOf(moment)}
        onPick={(name) => write({ moment: name })}
      />
      <div class="f-line">
        <label for={`${id}-if`}>
          If <span class="f-note">(leave it empty for always)</span>
        </label>
        <input
          {...VERBATIM}
          id={`${id}-if`}
          ref={condition}
          type="text"
          class="f-formula"
          aria-describedby={`${id}-if-mistakes`}
          placeholder={`For example: ${exampleAt(moment)}`}
          value={when}
          onInput={(event) => write({ when: event.currentTarget.value })}
        />
        <Mistakes id={`${id}-if-mistakes`} of={mistakes.value?.when ?? []} />
        <Words
          label="words for “If”"
          isCondition
          words={moment.facts}
          field={condition}
          onWrite={(when) => write({ when })}
        />
      </div>
      <div class="f-line">
        <label for={`${id}-then`}>
          Then <span class="f-note">(one thing to a line)</span>
        </label>
        <textarea
          {...VERBATIM}
          id={`${id}-then`}
          ref={statements}
          class="f-formula"
          required
          rows={Math.max(2, then.split("\n").length)}
          aria-describedby={`${id}-mistakes`}
          value={then}
          onInput={(event) => write({ then: event.currentTarget.value })}
        />
        <Mistakes id={`${id}-mistakes`} of={mistakes.value?.then ?? []} />
        <Words
          label="words for “Then”"
          lines={moment.statements}
          words={moment.facts}
          field={statements}
          onWrite={(then) => write({ then })}
        />
      </div>
      <div class="f-submit f-in-sight">
        <button class="primary">Add this rule</button>
        <span class="f-good" role="status">
          {lines.length > 0 &&
            mistakes.value?.when.length === 0 &&
            mistakes.value.then.length === 0 &&
            "No mistakes so far."}
        </span>
      </div>
    </form>
  );
}
