import { answer, goOn, halt, progress, state, stop } from "../work/answering";

function words(): string {
  if (state.value === "old") {
    if (halt.value?.by === "person") return answer.value ? "Stopped. This answer is old." : "Stopped.";
    return answer.value ? "Old: the last good answer" : "";
  }
  if (halt.value && state.value === "rough") return "Stopped at a rough answer.";
  return { working: "Working…", rough: "Rough, and sharpening…", final: "" }[state.value];
}

/** A line of fixed height, so that the answer under it does not jump. */
export function Status() {
  const work = progress.value;
  return (
    <div class="status">
      <h2>{answer.value?.title || "The answer"}</h2>
      <span class="doing">{words()}</span>
      {work && (
        <>
          <button class="quiet" onClick={stop}>
            Stop
          </button>
          <progress aria-label={work.what || "Working"} {...(work.steps > 0 && { value: work.done / work.steps })} />
        </>
      )}
      {halt.value?.by === "person" && (
        <button class="quiet" onClick={goOn}>
          Go on
        </button>
      )}
    </div>
  );
}
