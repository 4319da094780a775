// At the table: what the crowd knows of a fallen man.
import { useEffect } from "preact/hooks";
import { ask, description, question } from "../work";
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
    </div>
  );
}
