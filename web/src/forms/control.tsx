// The input that fits a setting: a stepper, a switch, a list or a formula.
import { useSignal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Field } from "../engine/protocol";
import { TYPING, type Draft } from "./change";
import { Options, Switch, VERBATIM } from "./parts";
import { isNumber, labelOf, listOf, stepped, textOf } from "./values";

interface Props {
  /** The input's own, for its label. Its mistakes are at `${id}-mistakes`. */
  id: string;
  field: Pick<Field, "label" | "input" | "choices" | "value" | "usual">;
  draft: Draft;
}

const LONGEST_SHORT_FORMULA = 12;

export function Control(props: Props) {
  // The first fit is kept, or a number that is being typed over with dice would lose its input.
  const [Fitting] = useState(() => fitting(props.field));
  return <Fitting {...props} />;
}

function fitting({ input, value, usual, choices }: Props["field"]) {
  if (input === "choices" && choices.length > 0) return Several;
  if (input === "choice" || choices.some((choice) => choice.value === usual)) return OneOf;
  if (input === "flag") return Flag;
  if (Array.isArray(value)) return Lines;
  if (input === "number" || isNumber(usual ?? value)) return Stepper;
  return Math.max(value.length, textOf(usual ?? "").length) > LONGEST_SHORT_FORMULA ? Formula : Short;
}

const typed = (id: string, draft: Draft) => ({
  ...VERBATIM,
  id,
  "aria-invalid": draft.mistakes.length > 0,
  "aria-describedby": `${id}-mistakes`,
  onFocus: () => draft.startTyping(),
  onBlur: () => draft.stopTyping(),
});

function Short({ id, draft, onStep }: Props & { onStep?: (steps: number) => void }) {
  return (
    <input
      {...typed(id, draft)}
      type="text"
      class="f-short"
      value={textOf(draft.value)}
      onInput={(event) => draft.enter(event.currentTarget.value, TYPING)}
      onKeyDown={(event) => {
        if (event.key === "Enter") draft.flush();
        if (onStep && (event.key === "ArrowUp" || event.key === "ArrowDown")) {
          event.preventDefault();
          onStep(event.key === "ArrowUp" ? 1 : -1);
        }
      }}
    />
  );
}

function Stepper(props: Props) {
  const { field, draft } = props;
  const step = (steps: number) => {
    if (isNumber(draft.value)) draft.enter(stepped(draft.value, steps, field.usual));
  };
  const isFormula = !isNumber(draft.value);
  return (
    <div class={textOf(draft.value).length > 6 ? "f-stepper f-long" : "f-stepper"}>
      <button type="button" aria-label={`Lower: ${field.label}`} disabled={isFormula} onClick={() => step(-1)}>
        −
      </button>
      <Short {...props} onStep={step} />
      <button type="button" aria-label={`Raise: ${field.label}`} disabled={isFormula} onClick={() => step(1)}>
        +
      </button>
    </div>
  );
}

const rowsFor = (lines: string[]) => lines.reduce((rows, line) => rows + Math.max(1, Math.ceil(line.length / 34)), 0);

function Formula({ id, draft }: Props) {
  const text = textOf(draft.value);
  return (
    <textarea
      {...typed(id, draft)}
      class="f-formula"
      rows={rowsFor(text.split("\n"))}
      value={text}
      onInput={(event) => draft.enter(event.currentTarget.value, TYPING)}
    />
  );
}

/** A list, one item to a line. */
function Lines({ id, draft }: Props) {
  const lines = listOf(draft.value);
  return (
    <textarea
      {...typed(id, draft)}
      class="f-formula"
      rows={Math.max(2, rowsFor(lines))}
      value={lines.join("\n")}
      onInput={(event) => draft.enter(event.currentTarget.value.split("\n"), TYPING)}
    />
  );
}

function Flag(props: Props) {
  const { id, draft } = props;
  const [isPlain] = useState(draft.value === "true" || draft.value === "false");
  if (!isPlain) return <Formula {...props} />;
  return <Switch id={id} isOn={draft.value === "true"} onChange={(isOn) => draft.enter(String(isOn))} />;
}

/** No name or formula is spelt so. */
const OTHER = "…";
const NONE = { value: "", label: "None" };

function OneOf(props: Props) {
  const { id, field, draft } = props;
  const isOwn = useSignal(false);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.querySelector("input")?.select(), [isOwn.value]);
  const value = textOf(draft.value);
  return (
    <div class="f-one-of" ref={box}>
      <select
        id={id}
        aria-describedby={`${id}-mistakes`}
        value={isOwn.value ? OTHER : value}
        onChange={({ currentTarget }) => {
          isOwn.value = currentTarget.value === OTHER;
          if (!isOwn.value) draft.enter(currentTarget.value);
        }}
      >
        <Options choices={field.usual === null ? [NONE, ...field.choices] : field.choices} value={value} />
        <option value={OTHER}>Type your own…</option>
      </select>
      {isOwn.value && (
        <input
          {...typed(id, draft)}
          id={`${id}-own`}
          type="text"
          aria-label={`Your own: ${field.label}`}
          value={value}
          onInput={(event) => draft.enter(event.currentTarget.value, TYPING)}
        />
      )}
    </div>
  );
}

function Several({ id, field, draft }: Props) {
  const held = listOf(draft.value);
  const drop = (place: number) => {
    draft.enter(held.filter((_, index) => index !== place));
    document.getElementById(id)?.focus();
  };
  return (
    <div class="f-several f-chips">
      {held.map((value, place) => (
        <button
          key={place}
          type="button"
          aria-label={`Remove ${labelOf(value, field.choices)}`}
          onClick={() => drop(place)}
        >
          {labelOf(value, field.choices)} <span aria-hidden="true">×</span>
        </button>
      ))}
      <select
        id={id}
        aria-describedby={`${id}-mistakes`}
        value=""
        onChange={({ currentTarget }) => {
          draft.enter([...held, currentTarget.value]);
          currentTarget.value = "";
        }}
      >
        <Options choices={[{ value: "", label: "Add…" }, ...field.choices]} value="" />
      </select>
    </div>
  );
}
