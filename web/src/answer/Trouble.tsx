// Why there is no new answer, and what to do about it.
import { computed } from "@preact/signals";
import type { Problem } from "../engine/protocol";
import { asked, goOn, halt } from "../work/answering";
import { problems } from "../work/describing";
import { durationInWords } from "../work/foresight";
import { canUndo, undo, view } from "../work/hand";
import { isAtTable } from "../work/piece";
import { Problems } from "./parts";

export const trouble = computed((): { heading: string; problems: Problem[]; isInText: boolean } | null => {
  const refused = halt.value?.by === "problems" ? halt.value.problems : [];
  const inText = { heading: "The scenario has a mistake", isInText: true };
  // Dice need no scenario, so at the table its mistakes matter only if the answer ran into them.
  if (problems.value.length > 0 && !isAtTable(view.value)) return { ...inText, problems: problems.value };
  if (refused.length === 0) return null;
  if (refused.some(({ span }) => span)) return { ...inText, problems: refused };
  const isPlain = asked.value.ask === "compare" || asked.value.ask === "run";
  const heading = isPlain ? "munus cannot play this scenario" : "munus cannot answer this question";
  return { heading, problems: refused, isInText: isPlain };
});

export function Trouble() {
  if (trouble.value) {
    const { heading, problems, isInText } = trouble.value;
    return (
      <div class="trouble" role="alert">
        <h3>{heading}</h3>
        <Problems problems={problems} />
        {isInText && canUndo.value && <button onClick={undo}>Take back the last change</button>}
      </div>
    );
  }
  if (halt.value?.by === "length") {
    const { seconds } = halt.value;
    return (
      <div class="trouble" role="alert">
        <h3>{seconds ? `This would take about ${durationInWords(seconds)}` : "This has run for three minutes"}</h3>
        <p>So munus has stopped. Try fewer trials, a smaller cast or a shorter range of values.</p>
        <button onClick={goOn}>Go on anyway</button>
      </div>
    );
  }
  return null;
}
