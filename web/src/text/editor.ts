// CodeMirror, kept in step with the scenario's text. It has no history of its own: the work has one for all.
import { defaultKeymap } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { computed, effect, signal } from "@preact/signals";
import type { Problem } from "../engine/protocol";
import { halt, state } from "../work/answering";
import { describedScenario, description, problems } from "../work/describing";
import { change, redo, scenario, show, undo } from "../work/hand";

type Span = NonNullable<Problem["span"]>;

const fromOutside = Annotation.define<true>();
const wantedSpan = signal<Span | null>(null);

/** Opens the text at this place. */
export function goTo(span: Span): void {
  show("text");
  wantedSpan.value = span;
}

/** The mistakes that reading the text finds, or else those that only playing it does. */
const mistakes = computed(() => {
  if (problems.value.length > 0) return problems.value;
  return state.value === "old" && halt.value?.by === "problems" ? halt.value.problems : [];
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.atom], color: "var(--accent)", fontWeight: "600" },
]);

/** The one stretch in which two texts differ, so that the cursor and the scroll stay where they are. */
function difference(old: string, text: string) {
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}

function followText(editor: EditorView, text: string): void {
  const old = editor.state.doc.toString();
  if (old === text) return;
  const changes = difference(old, text);
  // With the focus here, the change is an undo or a redo, and the cursor goes to it.
  const cursor = { selection: { anchor: changes.from + changes.insert.length }, scrollIntoView: true };
  editor.dispatch({ changes, annotations: fromOutside.of(true), ...(editor.hasFocus && cursor) });
}

function within(editor: EditorView, { from, to }: Span): Span {
  const end = editor.state.doc.length;
  return { from: Math.min(from, end), to: Math.min(to, end) };
}

function mark(editor: EditorView): void {
  if (describedScenario.value !== scenario.value) return;
  const marks = (found: Problem[], severity: Diagnostic["severity"]) =>
    found.flatMap(({ span, cause, help }) =>
      span ? [{ ...within(editor, span), severity, message: help ? `${cause}\n${help}` : cause }] : [],
    );
  const warnings = problems.value.length > 0 ? [] : (description.value?.warnings ?? []);
  editor.dispatch(setDiagnostics(editor.state, [...marks(mistakes.value, "error"), ...marks(warnings, "warning")]));
}

function reveal(editor: EditorView): void {
  if (!wantedSpan.value) return;
  const { from, to } = within(editor, wantedSpan.value);
  wantedSpan.value = null;
  editor.focus();
  editor.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
}

const extensions = [
  lineNumbers(),
  EditorView.lineWrapping,
  StreamLanguage.define(toml),
  syntaxHighlighting(colours),
  keymap.of([...defaultKeymap, ...searchKeymap]),
  EditorView.contentAttributes.of({ "aria-label": "The scenario's text", tabindex: "0" }),
  EditorView.domEventHandlers({
    // Undo from the browser's menu, or from shaking a phone.
    beforeinput({ inputType }) {
      if (inputType === "historyUndo") undo();
      if (inputType === "historyRedo") redo();
      return inputType.startsWith("history");
    },
  }),
  EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    if (!docChanged || transactions.some((transaction) => transaction.annotation(fromOutside))) return;
    change({ text: state.doc.toString() }, "typing");
  }),
];

/** Kept while another tab is open, for the cursor's sake. */
let parked: EditorState | undefined;

/** Gives the function that takes the editor away again. */
export function mountEditor(parent: HTMLElement): () => void {
  const state = parked ?? EditorState.create({ doc: scenario.peek().text, extensions });
  const editor = new EditorView({ state, parent });
  const stops = [
    effect(() => followText(editor, scenario.value.text)),
    effect(() => mark(editor)),
    effect(() => reveal(editor)),
  ];
  return () => {
    for (const stop of stops) stop();
    parked = editor.state;
    editor.destroy();
  };
}
