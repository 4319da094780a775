import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { answer, halt, progress, state } from "../work/answering";
import { Words } from "./parts";
import { trouble } from "./Trouble";

const elementOf = (id: string) => document.getElementById(id)!;

function goToSection(id: string): void {
  elementOf(id).scrollIntoView();
  elementOf(id).focus({ preventScroll: true });
}

/** Where an element lies, as seen from the screen. */
function usePlace(id: string) {
  const place = useSignal<"above" | "here" | "below">("here");
  useEffect(() => {
    const look = () => {
      const { top, bottom } = elementOf(id).getBoundingClientRect();
      place.value = bottom < 40 ? "above" : top > innerHeight - 80 ? "below" : "here";
    };
    const observer = new ResizeObserver(look);
    observer.observe(document.body);
    addEventListener("scroll", look, { passive: true });
    return () => {
      observer.disconnect();
      removeEventListener("scroll", look);
    };
  }, [id]);
  return place.value;
}

function gist(): string {
  if (trouble.value) return `${trouble.value.heading}: ${trouble.value.problems[0]?.cause}`;
  if (halt.value) return "munus has stopped before the whole answer.";
  if (state.value === "working" && progress.value) return "Working…";
  const words = answer.value?.findings[0]?.map((part) => ("words" in part ? part.words : `(${part.range})`)).join("");
  return words ?? answer.value?.title ?? "Working…";
}

/** On a phone, keeps the first finding in sight beside the forms, and the forms one tap from the answer. */
export function Glance() {
  const [headline, bench] = [usePlace("headline"), usePlace("bench")];
  if (bench === "below") {
    return (
      <button class="to-forms primary" onClick={() => goToSection("bench")}>
        Change the rules <span aria-hidden>↓</span>
      </button>
    );
  }
  if (headline === "here" || bench === "above") return null;
  return (
    <button class={`glance ${headline} ${state.value}`} onClick={() => goToSection("answer")}>
      <span class="gist">
        <Words text={gist()} />
      </span>
      <span class="way">
        Answer <span aria-hidden>{headline === "above" ? "↑" : "↓"}</span>
      </span>
    </button>
  );
}
