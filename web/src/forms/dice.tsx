// At the table: the odds of any formula.
import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useId, useRef } from "preact/hooks";
import { ask, question } from "../work";
import { TYPING } from "./change";
import { Chips, VERBATIM } from "./parts";

const FIRST = "2d6";
const EXAMPLES = [FIRST, "4d6kh3", "1d10 + 12 > 1d10 + 10"].map((value) => ({ value, label: value }));

export function Dice() {
  const id = useId();
  const typed = useSignal(FIRST);
  const timer = useRef(0);
  useSignalEffect(() => {
    const asked = question.value;
    if (asked.ask === "odds" && asked.formula !== typed.peek().trim()) typed.value = asked.formula;
  });
  useEffect(() => {
    if (question.peek().ask !== "odds") enter(FIRST, 0);
    return () => clearTimeout(timer.current);
  }, []);

  function enter(text: string, wait: number) {
    typed.value = text;
    clearTimeout(timer.current);
    const formula = text.trim();
    if (formula !== "") timer.current = window.setTimeout(() => ask({ ask: "odds", formula }), wait);
  }
  return (
    <div class="f-line f-dice">
      <label for={id}>Dice or a formula</label>
      <input
        {...VERBATIM}
        id={id}
        type="text"
        class="f-formula"
        value={typed.value}
        onInput={(event) => enter(event.currentTarget.value, TYPING)}
      />
      <Chips label="Examples" choices={EXAMPLES} value={typed.value} onPick={(formula) => enter(formula, 0)} />
    </div>
  );
}
