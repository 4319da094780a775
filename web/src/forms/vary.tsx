// Which rule a question varies, and over which values.
import { useId } from "preact/hooks";
import type { Description, Field } from "../engine/protocol";
import { VERBATIM } from "./parts";
import { capitalised, grouped, isNumber, textOf } from "./values";

export interface Dial {
  key: string;
  label: string;
  group: string;
  isNumber: boolean;
  /** For a member's number: the names that a figure of his may end with, which are his own and his side's. */
  owners: string[];
  /** Values worth trying, as a question spells them. */
  values: string;
}

function valuesFor({ input, choices, value }: Field): string {
  if (input === "flag") return "true, false";
  if (input === "choice") return choices.map((choice) => choice.value).join(", ");
  if (!isNumber(value)) return textOf(value);
  const middle = Math.round(Number(value));
  const step = Math.max(1, Math.round(Math.abs(middle) / 10));
  const from = middle < 0 ? middle - 4 * step : Math.max(Math.min(1, middle), middle - 4 * step);
  return `${from}..${middle + 4 * step}:${step}`;
}

/** All that can be varied: the featured rules, then the cast, then the other rules. */
export function dialsOf({ rules, casts }: Description): Dial[] {
  const dial = (field: Field, label: string, group: string, range: string | null): Dial[] => {
    if (Array.isArray(field.value)) return [];
    const values = range ?? valuesFor(field);
    return [{ key: field.key, label: capitalised(label), group, isNumber: isNumber(field.value), owners: [], values }];
  };
  const members = casts.flatMap((cast) => cast.members.filter((member) => !member.is_stand_in));
  return [
    ...rules.flatMap((rule) => (rule.featured ? dial(rule, rule.label, "Often changed", rule.range) : [])),
    ...members.flatMap(({ name, fields }) => {
      const owners = [name, ...fields.filter(({ input }) => input === "formula").map(({ value }) => textOf(value))];
      return fields.flatMap((one) => dial(one, `${name}: ${one.label}`, name, null)).map((one) => ({ ...one, owners }));
    }),
    ...rules.flatMap((rule) => (rule.featured ? [] : dial(rule, rule.label, rule.group, rule.range))),
  ];
}

/** The number to offer first: a member's own for a figure of that member, and else the first of all. */
export function dialFor(metric: string | null, dials: Dial[]): Dial | undefined {
  const numbers = dials.filter((dial) => dial.isNumber);
  return numbers.find((dial) => dial.owners.some((name) => metric?.endsWith(`.${name}`))) ?? numbers[0] ?? dials[0];
}

export interface Varied {
  /** Empty for any number. */
  key: string;
  values: string;
}

interface Props {
  label: string;
  dials: Dial[];
  allowsAny?: boolean;
  varied: Varied;
  onChange: (varied: Varied) => void;
}

export function Vary({ label, dials, allowsAny, varied: { key, values }, onChange }: Props) {
  const id = useId();
  const usual = (of: string) => dials.find((dial) => dial.key === of)?.values ?? "";
  return (
    <>
      <div class="f-line">
        <label for={id}>{label}</label>
        <select
          id={id}
          value={key}
          onChange={({ currentTarget: { value } }) => onChange({ key: value, values: usual(value) })}
        >
          {allowsAny && <option value="">Any number</option>}
          {key !== "" && !dials.some((dial) => dial.key === key) && <option value={key}>{key}</option>}
          {grouped(dials, (dial) => dial.group).map(([group, members]) => (
            <optgroup key={group} label={capitalised(group)}>
              {members.map((dial) => (
                <option key={dial.key} value={dial.key}>
                  {dial.label}
                </option>
              ))}
            </optgroup>
          ))}
        </select>
      </div>
      {key !== "" && <Values values={values} usual={usual(key)} onChange={(values) => onChange({ key, values })} />}
    </>
  );
}

const RANGE = /^([^,:]*?)\.\.([^,:]*)(?::([^,:]*))?$/;

const MOST_FINE_STEPS = 50;

/** The same dial in smaller steps, since a target easily falls between round ones. */
export function finer(dial: Dial): Dial {
  const [, from, to] = RANGE.exec(dial.values) ?? [];
  const step = Math.max(1, Math.round((Number(to) - Number(from)) / MOST_FINE_STEPS));
  return Number.isFinite(step) ? { ...dial, values: `${from}..${to}:${step}` } : dial;
}

/** The values as a question takes them: a range whose step was left empty has none. */
export const spelt = (values: string): string => values.trim().replace(/:1?$/, "");

function Values({ values, usual, onChange }: { values: string; usual: string; onChange: (values: string) => void }) {
  const id = useId();
  const range = RANGE.exec(values);
  if (!range)
    return (
      <div class="f-line">
        <label for={id}>
          over these values <span class="f-note">(with commas between)</span>
        </label>
        <input
          {...VERBATIM}
          id={id}
          type="text"
          required
          value={values}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
        {RANGE.test(usual) && (
          <button type="button" class="f-link" onClick={() => onChange(usual)}>
            Use a range instead
          </button>
        )}
      </div>
    );
  const [, from = "", to = "", step = "1"] = range;
  const parts = { from, to, step };
  const part = (name: keyof typeof parts, label: string) => (
    <label>
      {label}
      <input
        type="number"
        step="any"
        required={name !== "step"}
        value={parts[name]}
        onInput={(event) => {
          const next = { ...parts, [name]: event.currentTarget.value };
          onChange(`${next.from}..${next.to}:${next.step}`);
        }}
      />
    </label>
  );
  return (
    <div class="f-line">
      <div class="f-range">
        {part("from", "from")}
        {part("to", "to")}
        {part("step", "step")}
      </div>
      <button type="button" class="f-link" onClick={() => onChange(`${from}, ${to}`)}>
        Type a list instead
      </button>
    </div>
  );
}
