// The further questions, each a small form that reads as a sentence.
import { useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { Choice, Description, Question } from "../engine/protocol";
import { ask, description, question } from "../work";
import { Chips, Pick, Segments, VERBATIM } from "./parts";
import { capitalised } from "./values";
import { dialFor, dialsOf, finer, spelt, Vary } from "./vary";

type Asked<Name> = Extract<Question, { ask: Name }>;
type Props = { of: Description };

const QUESTIONS = [
  { name: "tune", title: "Find the number that meets a target", Form: Tune },
  { name: "sweep", title: "Try a range of values", Form: Sweep },
  { name: "strategy", title: "Can a clever player break it?", Form: Strategy },
  { name: "replay", title: "Tell me one fight", Form: Replay },
];

export function Ask() {
  const open = useSignal("tune");
  useSignalEffect(() => {
    if (QUESTIONS.some(({ name }) => name === question.value.ask)) open.value = question.value.ask;
  });
  const described = description.value;
  if (!described) return null;
  return (
    <ul class="f-list" key={described.kind}>
      {QUESTIONS.map(({ name, title, Form }) => (
        <li key={name} class={question.value.ask === name ? "f-card f-question f-changed" : "f-card f-question"}>
          <h3>
            <button
              type="button"
              aria-expanded={open.value === name}
              onClick={() => (open.value = open.value === name ? "" : name)}
            >
              {title}
            </button>
          </h3>
          <div hidden={open.value !== name}>
            <Form of={described} />
          </div>
        </li>
      ))}
    </ul>
  );
}

/** What he has filled in. It follows the question whenever one of this name is asked, as by a link. */
function useFilled<Name extends Question["ask"]>(name: Name) {
  const filled = useSignal<Partial<Asked<Name>>>({});
  useSignalEffect(() => {
    if (question.value.ask === name) filled.value = question.value as Asked<Name>;
  });
  return [filled.value, (part: Partial<Asked<Name>>) => (filled.value = { ...filled.value, ...part })] as const;
}

function Sentence({ action, asks, children }: { action: string; asks: Question; children: ComponentChildren }) {
  return (
    <form
      class="f-sentence"
      onSubmit={(event) => {
        event.preventDefault();
        ask(asks);
      }}
    >
      {children}
      <div class="f-submit">
        <button class="primary">{action}</button>
      </div>
    </form>
  );
}

const figuresOf = ({ metrics }: Description): Choice[] =>
  metrics.map(({ key, label }) => ({ value: key, label: capitalised(label) }));

const SHARES: Choice[] = [
  { value: "10%", label: "1 in 10" },
  { value: "20%", label: "1 in 5" },
  { value: "33%", label: "1 in 3" },
  { value: "50%", label: "Half" },
];

function Tune({ of }: Props) {
  const id = useId();
  const [filled, fill] = useFilled("tune");
  const dials = dialsOf(of)
    .filter((dial) => dial.isNumber)
    .map(finer);
  const metric = filled.metric ?? (of.metrics.find(({ is_share }) => is_share) ?? of.metrics[0])?.key ?? "";
  const isShare = (key: string) => of.metrics.some((one) => one.key === key && one.is_share);
  const target = filled.target ?? (isShare(metric) ? "50%" : "");
  const key = filled.key === undefined ? (dialFor(metric, dials)?.key ?? null) : filled.key;
  const values = filled.values ?? dials.find((dial) => dial.key === key)?.values ?? "";
  const inPercent = isShare(metric) && (target === "" || target.endsWith("%"));
  return (
    <Sentence
      action="Find the number"
      asks={{ ask: "tune", metric, target, key, values: key === null ? null : spelt(values) }}
    >
      <Pick
        label="I want this figure"
        choices={figuresOf(of)}
        value={metric}
        onPick={(to) => fill({ metric: to, target: isShare(to) && isShare(metric) ? target : undefined })}
      />
      <div class="f-line">
        <div class="f-target">
          <label for={id}>to be about</label>
          <input
            {...VERBATIM}
            id={id}
            type="text"
            inputMode="decimal"
            required
            aria-describedby={`${id}-unit`}
            value={inPercent ? target.slice(0, -1) : target}
            onInput={({ currentTarget: { value } }) => fill({ target: inPercent ? value.replace(/%*$/, "%") : value })}
          />
          <span id={`${id}-unit`}>{inPercent && "%"}</span>
        </div>
        {isShare(metric) && (
          <Chips label="Common targets" choices={SHARES} value={target} onPick={(target) => fill({ target })} />
        )}
      </div>
      <Vary
        label="by changing"
        dials={dials}
        allowsAny
        varied={{ key: key ?? "", values }}
        onChange={({ key, values }) => fill({ key: key || null, values })}
      />
    </Sentence>
  );
}

function Sweep({ of }: Props) {
  const [filled, fill] = useFilled("sweep");
  const dials = dialsOf(of);
  const metric = filled.metric ?? of.metrics[0]?.key ?? null;
  const key = filled.key ?? dialFor(metric, dials)?.key;
  if (key === undefined) return <p class="f-meaning">This scenario has no rule to vary.</p>;
  const values = filled.values ?? dials.find((dial) => dial.key === key)?.values ?? "";
  return (
    <Sentence action="Try them" asks={{ ask: "sweep", key, values: spelt(values), metric }}>
      <Vary label="Try this rule" dials={dials} varied={{ key, values }} onChange={fill} />
      <Pick
        label="and watch"
        choices={figuresOf(of)}
        value={metric ?? ""}
        onPick={(metric) => fill({ metric, key, values })}
      />
    </Sentence>
  );
}

function Strategy({ of }: Props) {
  const [filled, fill] = useFilled("strategy");
  const player = of.players.find((name) => name === filled.player) ?? of.players[0];
  if (player === undefined) return <p class="f-meaning">Nobody in this scenario has a choice to make.</p>;
  return (
    <Sentence action="Look for the best play" asks={{ ask: "strategy", player }}>
      <Pick
        label="Play as cleverly as possible for"
        choices={of.players.map((name) => ({ value: name, label: name }))}
        value={player}
        onPick={(player) => fill({ player })}
      />
    </Sentence>
  );
}

const TELLINGS: Choice[] = [
  { value: "full", label: "With the rolls" },
  { value: "brief", label: "Without the rolls" },
];

function Replay({ of }: Props) {
  const [filled, fill] = useFilled("replay");
  // A scenario that takes a roster is one of many fights, whose rolls would fill a book.
  const asks: Asked<"replay"> = { ask: "replay", trial: filled.trial ?? 1, brief: filled.brief ?? of.roster !== null };
  const isTold = question.value.ask === "replay";
  const turn = (by: number) => ask({ ...asks, trial: Math.max(1, asks.trial + by) });
  return (
    <div class="f-sentence">
      <Segments
        label="Tell it"
        choices={TELLINGS}
        value={asks.brief ? "brief" : "full"}
        onPick={(telling) => (isTold ? ask : fill)({ ...asks, brief: telling === "brief" })}
      />
      <div class="f-submit">
        {isTold && (
          <button type="button" disabled={asks.trial <= 1} onClick={() => turn(-1)}>
            Previous
          </button>
        )}
        <button key="tell" type="button" class="primary" onClick={() => turn(isTold ? 1 : 0)}>
          {isTold ? "Next" : "Tell me one"}
        </button>
        {isTold && <span class="f-note">Number {asks.trial}</span>}
      </div>
    </div>
  );
}
