// A piece of work, and the parts of it that are stored in the browser and in links.
import * as v from "valibot";
import type { Question, Scenario } from "../engine/protocol";

export const TABS = ["numbers", "rules", "cast", "ask", "text"] as const;
export type Tab = (typeof TABS)[number];
/** A tab, or one of the two forms for use at the table. */
export const ViewSchema = v.picklist([...TABS, "mercy", "dice"]);
export type View = v.InferOutput<typeof ViewSchema>;

export const isAtTable = (view: View) => view === "mercy" || view === "dice";

export const MOST_FILES = 32;
const Name = v.pipe(v.string(), v.maxLength(1000));
const optionalText = v.nullable(v.string());

export const ScenarioSchema: v.GenericSchema<Scenario> = v.object({
  name: Name,
  text: v.string(),
  files: v.array(v.object({ name: Name, base64: v.pipe(v.string(), v.regex(/^[A-Za-z0-9+/]*={0,2}$/)) })),
});

export const QuestionSchema: v.GenericSchema<Question> = v.variant("ask", [
  v.object({ ask: v.literal("compare") }),
  v.object({ ask: v.literal("run") }),
  v.object({ ask: v.literal("sweep"), key: v.string(), values: v.string(), metric: optionalText }),
  v.object({ ask: v.literal("tune"), metric: v.string(), target: v.string(), key: optionalText, values: optionalText }),
  v.object({ ask: v.literal("strategy"), player: optionalText }),
  v.object({ ask: v.literal("replay"), trial: v.number(), brief: v.boolean() }),
  v.object({ ask: v.literal("mercy"), facts: v.record(v.string(), v.string()) }),
  v.object({ ask: v.literal("odds"), formula: v.string() }),
]);

export const PieceSchema = v.object({
  id: v.string(),
  origin: v.picklist(["starter", "link", "file"]),
  /** What munus last said of the scenario, for the list of work. */
  kind: v.string(),
  title: v.string(),
  usedAt: v.number(),
  scenario: ScenarioSchema,
  view: ViewSchema,
  /** The last question of each view that asks one. */
  questions: v.object({ ask: QuestionSchema, mercy: QuestionSchema, dice: QuestionSchema }),
});
export type Piece = v.InferOutput<typeof PieceSchema>;

export function newPiece(origin: Piece["origin"], scenario: Scenario): Piece {
  return {
    id: crypto.getRandomValues(new Uint32Array(2)).join("-"),
    origin,
    kind: "",
    title: scenario.name,
    usedAt: Date.now(),
    // The editor counts a line's end as one character, and munus's places must agree with it.
    scenario: { ...scenario, text: scenario.text.replace(/\r\n?/g, "\n") },
    view: "numbers",
    questions: { ask: { ask: "compare" }, mercy: { ask: "mercy", facts: {} }, dice: { ask: "odds", formula: "2d6" } },
  };
}

/** The view whose question stands while this one is open. */
export const askerOf = (view: View) => (isAtTable(view) ? view : "ask");

export const isSame = (a: Scenario, b: Scenario) =>
  a.name === b.name &&
  a.text === b.text &&
  a.files.length === b.files.length &&
  a.files.every((file, at) => file.name === b.files[at]?.name && file.base64 === b.files[at].base64);
