// Values as the forms hold them: comparing, stepping and showing them.
import type { Choice, Value } from "../engine/protocol";

export const listOf = (value: Value): string[] => (Array.isArray(value) ? value : value === "" ? [] : [value]);

export const textOf = (value: Value): string => listOf(value).join(", ");

export const isNumber = (value: Value | null): value is string =>
  typeof value === "string" && /^\s*[-+]?\d+(\.\d+)?\s*$/.test(value);

export function isSame(one: Value, other: Value | null): boolean {
  if (other === null) return false;
  if (isNumber(one) && isNumber(other)) return Number(one) === Number(other);
  return textOf(one).trim() === textOf(other).trim();
}

const decimalsOf = (value: Value | null): number => (isNumber(value) ? (value.trim().split(".")[1]?.length ?? 0) : 0);

/** One step up or down, in the last decimal place of the value or of the usual one. */
export function stepped(value: string, steps: number, usual: Value | null): string {
  const decimals = Math.min(6, Math.max(decimalsOf(value), decimalsOf(usual)));
  return String(Number((Number(value) + steps / 10 ** decimals).toFixed(decimals)));
}

export const labelOf = (value: string, choices: Choice[]): string =>
  choices.find((choice) => choice.value === value)?.label ?? value;

const FLAGS: Choice[] = [
  { value: "true", label: "yes" },
  { value: "false", label: "no" },
];

export function inWords(value: Value, choices: Choice[]): string {
  const labels = listOf(value).map((one) => labelOf(one, [...choices, ...FLAGS]));
  return labels.join(", ") || "none";
}

export const capitalised = (words: string): string => words.charAt(0).toUpperCase() + words.slice(1);

/** The items under their headings, both in the order first met. */
export function grouped<T>(items: T[], heading: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.set(heading(item), [...(groups.get(heading(item)) ?? []), item]);
  return [...groups];
}
