import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Answer } from "../engine/protocol";
import { answer, asked, halt, state } from "../work/answering";
import { description, houseRules } from "../work/describing";
import { pieceId, showsVariants, view } from "../work/hand";
import { isAtTable } from "../work/piece";
import { Chart, Figures, Finding, Problems, Story, Words } from "./parts";
import { Proposal } from "./Proposal";
import { Status } from "./Status";
import { trouble, Trouble } from "./Trouble";

/** On a phone the forms come after the answer, so all but its start is folded away until it is asked for. */
const isWhole = signal(false);

function Variants() {
  if (!description.value?.has_variants || view.value === "ask" || isAtTable(view.value)) return null;
  return (
    <label class="variants">
      <input
        type="checkbox"
        checked={showsVariants.value}
        onChange={(event) => (showsVariants.value = event.currentTarget.checked)}
      />
      Play the file's own variants
    </label>
  );
}

function Folds({ answer: { charts, tables, notes } }: { answer: Answer }) {
  const folded = tables.filter(({ leads }) => !leads);
  return (
    <div class="folds">
      {charts.length > 1 && (
        <details>
          <summary>More charts</summary>
          {charts.slice(1).map((chart) => (
            <Chart chart={chart} />
          ))}
        </details>
      )}
      {[...new Set(folded.map(({ title }) => title))].map((title) => (
        <details key={title}>
          <summary>{title || "Figures"}</summary>
          {folded
            .filter((table) => table.title === title)
            .map((table) => (
              <Figures table={table} />
            ))}
        </details>
      ))}
      {notes.length > 0 && (
        <details>
          <summary>Notes</summary>
          {notes.map((note) => (
            <p class="small">
              <Words text={note} />
            </p>
          ))}
        </details>
      )}
    </div>
  );
}

function labelOf(key: string): string {
  const { rules = [], casts = [] } = description.value ?? {};
  const ofCast = casts.flatMap(({ members }) =>
    members.flatMap(({ name, fields }) => fields.map((field) => ({ ...field, label: `${field.label} (${name})` }))),
  );
  const own = houseRules.value?.rules.find(({ settings }) =>
    settings.some((one) => `${one.key}.`.startsWith(`${key}.`)),
  );
  return [...rules, ...ofCast].find((field) => field.key === key)?.label ?? own?.title ?? key;
}

function Rest({ answer }: { answer: Answer }) {
  return (
    <>
      {answer.findings.slice(1).map((sentence) => (
        <p>
          <Finding sentence={sentence} />
        </p>
      ))}
      {answer.read_back.length > 0 && (
        <div class="read-back">
          <h3>Your house rules</h3>
          <ul>
            {answer.read_back.map(({ key, words }) => (
              <li>
                <strong>{labelOf(key)}:</strong> <Words text={words} />
              </li>
            ))}
          </ul>
        </div>
      )}
      {answer.tables
        .filter(({ leads }) => leads)
        .map((table) => (
          <>
            {table.title && <h3>{table.title}</h3>}
            <Figures table={table} />
          </>
        ))}
      <Folds answer={answer} />
    </>
  );
}

function Body({ answer }: { answer: Answer }) {
  const [chart] = answer.charts;
  return (
    <>
      {answer.paste && <Proposal key={answer.paste} text={answer.paste} />}
      {answer.story.length > 0 && <Story lines={answer.story} />}
      {chart && <Chart chart={chart} />}
      {answer.warnings.length > 0 && (
        <div class="warnings" role="group" aria-label="Warnings">
          <Problems problems={answer.warnings} />
        </div>
      )}
      {chart && (
        <button class="unfold" aria-expanded={isWhole.value} onClick={() => (isWhole.value = !isWhole.value)}>
          {isWhole.value ? "Less of the answer" : "The whole answer"}
        </button>
      )}
      <div class={isWhole.value || !chart ? "rest" : "rest folded"}>
        <Rest answer={answer} />
      </div>
    </>
  );
}

export function AnswerView() {
  const first = answer.value?.findings[0];
  const section = useRef<HTMLElement>(null);
  // A new sort of answer, or a mistake, is read from the top. A changed number leaves the reader where he is.
  useLayoutEffect(() => {
    section.current?.scrollTo(0, 0);
  }, [pieceId.value, asked.value.ask, trouble.value?.heading, halt.value?.by === "length"]);
  return (
    <section ref={section} id="answer" class="answer" aria-label="Answer" tabIndex={-1} data-state={state.value}>
      <Status />
      <Trouble />
      <Variants />
      <div class="said">
        <p id="headline" class="headline" aria-live="polite" aria-atomic aria-busy={state.value !== "final"}>
          {first && <Finding sentence={first} />}
        </p>
        {answer.value && <Body answer={answer.value} />}
      </div>
    </section>
  );
}
