// At the table: what the crowd knows of a fallen man.
import { useEffect } from "preact/hooks";
import { ask, description, question } from "../work";
import { starters, startFrom } from "../work/arrival";
import { piece, show, update } from "../work/hand";
import { Segments } from "./parts";

/** Each fact as it was last asked, or else at its first choice. */
function factsNow(): Record<string, string> {
  const asked = question.value.ask === "mercy" ? question.value.facts : {};
  const facts = (description.value?.plea ?? []).map(({ fact, choices }) => {
    const choice = choices.find(({ value }) => value === asked[fact]) ?? choices[0];
    return [fact, choice?.value ?? ""] as const;
  });
  return Object.fromEntries(facts);
}

/** Leads to the scenario in hand if it has a crowd, and else to a campaign. */
function leaveFor(tab: "numbers" | "ask"): void {
  const hasCrowd = description.value?.rules.some(({ key }) => key === "mercy.threshold");
  const campaign = starters.value.find(({ kind }) => kind === "campaign");
  if (!hasCrowd && campaign) startFrom(campaign);
  // Ask opens on its last question, and on the search for a number when it has none.
  const { questions } = piece.value;
  if (tab === "ask" && questions.ask.ask !== "tune") update({ questions: { ...questions, ask: { ask: "compare" } } });
  show(tab);
  document.getElementById("bench")?.focus({ preventScroll: true });
}

export function Mercy() {
  const plea = description.value?.plea;
  useEffect(() => {
    if (plea) ask({ ask: "mercy", facts: factsNow() });
  }, [JSON.stringify(plea)]);
  const facts = factsNow();
  return (
    <div class="f-plea">
      {plea?.map(({ fact, label, choices }) => (
        <Segments
          key={fact}
          label={label}
          choices={choices}
          value={facts[fact] ?? ""}
          onPick={(value) => ask({ ask: "mercy", facts: { ...factsNow(), [fact]: value } })}
        />
      ))}
      <div class="f-onward">
        <button type="button" class="f-link" onClick={() => leaveFor("numbers")}>
          Change the crowd's rules
        </button>
        <button type="button" class="f-link" onClick={() => leaveFor("ask")}>
          Find the roll that spares as many as you want
        </button>
      </div>
    </div>
  );
}
