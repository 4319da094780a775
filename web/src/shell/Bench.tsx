// The side of the page where things are changed: the tabs, or a form for use at the table.
import type { ComponentChildren, FunctionComponent } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { Ask, Cast, Dice, HouseRules, Mercy, Numbers } from "../forms";
import { Text } from "../text/Text";
import { canRedo, canUndo, piece, pieceId, redo, show, undo, view } from "../work/hand";
import { isAtTable, TABS, type Tab, type View } from "../work/piece";
import { AT_TABLE } from "./Starters";

const LABELS: Record<Tab, string> = {
  numbers: "Numbers",
  rules: "House rules",
  cast: "Cast",
  ask: "Ask",
  text: "Text",
};
const FORMS: Record<View, FunctionComponent> = {
  numbers: Numbers,
  rules: HouseRules,
  cast: Cast,
  ask: Ask,
  text: Text,
  mercy: Mercy,
  dice: Dice,
};

/** A form that fails must not take the page with it. */
function Guarded({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary() as [unknown, () => void];
  if (!error) return <>{children}</>;
  return (
    <div class="trouble" role="alert">
      <p>This form cannot be shown. Your work is safe, and the Text tab has all of it.</p>
      <button onClick={retry}>Try again</button>
    </div>
  );
}

function Tabs({ current }: { current: Tab }) {
  function onKeyDown(event: KeyboardEvent) {
    const at = TABS.indexOf(current);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % TABS.length, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : TABS.at(to);
    if (!next) return;
    event.preventDefault();
    show(next);
    document.getElementById(`tab-${next}`)?.focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label="What to change" onKeyDown={onKeyDown}>
      {TABS.map((tab) => (
        <button
          key={tab}
          id={`tab-${tab}`}
          role="tab"
          aria-selected={tab === current}
          aria-controls="panel"
          tabIndex={tab === current ? 0 : -1}
          onClick={() => show(tab)}
        >
          {LABELS[tab]}
        </button>
      ))}
    </div>
  );
}

function Head() {
  return (
    <div class="bench-head">
      <h2>{piece.value.title}</h2>
      <button class="quiet" disabled={!canUndo.value} onClick={undo}>
        Undo
      </button>
      <button class="quiet" disabled={!canRedo.value} onClick={redo}>
        Redo
      </button>
    </div>
  );
}

export function Bench() {
  const current = view.value;
  const Form = FORMS[current];
  const key = `${pieceId.value} ${current}`;
  const form = (
    <Guarded>
      <Form />
    </Guarded>
  );
  if (isAtTable(current)) {
    return (
      <section id="bench" class="bench" aria-label={AT_TABLE[current]} tabIndex={-1}>
        <div key={key} class="panel">
          {form}
        </div>
      </section>
    );
  }
  return (
    <section id="bench" class="bench" aria-label="Scenario" tabIndex={-1}>
      <Head />
      <Tabs current={current} />
      <div key={key} id="panel" class="panel" role="tabpanel" aria-labelledby={`tab-${current}`}>
        {form}
      </div>
    </section>
  );
}
