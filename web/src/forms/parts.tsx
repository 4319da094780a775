// Small parts that several forms share.
import { useSignal, type Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { Choice, Problem } from "../engine/protocol";
import { capitalised } from "./values";

/** For fields that hold formulas and names, which a phone must not correct. */
export const VERBATIM = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

/** munus quotes keys and formulas between backticks. */
const withCode = (text: string) =>
  text.split("`").map((piece, place) => (place % 2 ? <code key={place}>{piece}</code> : piece));

export function Mistakes({ id, of }: { id?: string; of: Problem[] }) {
  return (
    <div id={id} class="f-mistakes" aria-live="polite">
      {of.map(({ cause, help }) => (
        <p key={cause}>
          <strong>{withCode(capitalised(cause))}</strong>
          {help && <span>{withCode(capitalised(help))}</span>}
        </p>
      ))}
    </div>
  );
}

/** A fold whose content is drawn only while it is open. */
export function Fold(props: { title: ComponentChildren; class?: string; children: ComponentChildren }) {
  const isOpen = useSignal(false);
  return (
    <details class={`f-fold ${props.class ?? ""}`} onToggle={(event) => (isOpen.value = event.currentTarget.open)}>
      <summary>{props.title}</summary>
      {isOpen.value && props.children}
    </details>
  );
}

export function SearchBox({ label, query }: { label: string; query: Signal<string> }) {
  return (
    <input
      class="f-search"
      type="search"
      aria-label={label}
      placeholder={label}
      autocomplete="off"
      value={query.value}
      onInput={(event) => (query.value = event.currentTarget.value)}
    />
  );
}

export function Switch(props: { id: string; isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <button
      type="button"
      id={props.id}
      class="f-switch"
      role="switch"
      aria-checked={props.isOn}
      onClick={() => props.onChange(!props.isOn)}
    />
  );
}

export function Segments(props: { label: string; choices: Choice[]; value: string; onPick: (value: string) => void }) {
  const name = useId();
  return (
    <div class="f-segments" role="radiogroup" aria-labelledby={name}>
      <span id={name}>{capitalised(props.label)}</span>
      <div>
        {props.choices.map(({ value, label }) => (
          <label key={value}>
            <input type="radio" name={name} checked={value === props.value} onChange={() => props.onPick(value)} />
            <span>{label}</span>
          </label>
        ))}
      </div>
    </div>
  );
}

/** The options of a list. A value from outside the list stays shown. */
export function Options({ choices, value }: { choices: Choice[]; value: string }) {
  return (
    <>
      {!choices.some((choice) => choice.value === value) && <option value={value}>{value || "none"}</option>}
      {choices.map((choice) => (
        <option key={choice.value} value={choice.value}>
          {choice.label}
        </option>
      ))}
    </>
  );
}

export function Pick(props: { label: string; choices: Choice[]; value: string; onPick: (value: string) => void }) {
  const id = useId();
  return (
    <div class="f-line">
      <label for={id}>{props.label}</label>
      <select id={id} value={props.value} onChange={(event) => props.onPick(event.currentTarget.value)}>
        <Options choices={props.choices} value={props.value} />
      </select>
    </div>
  );
}

export function Chips(props: { label: string; choices: Choice[]; value: string; onPick: (value: string) => void }) {
  return (
    <div class="f-chips" role="group" aria-label={props.label}>
      {props.choices.map(({ value, label }) => (
        <button key={value} type="button" aria-pressed={value === props.value} onClick={() => props.onPick(value)}>
          {label}
        </button>
      ))}
    </div>
  );
}
