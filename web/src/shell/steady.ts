// On a phone the answer stands above the forms, which must not move under a finger when its height changes.
import { useEffect } from "preact/hooks";
import { pieceId } from "../work/hand";

/** Holds the forms still on the screen, from a tap or a key in them until a tap elsewhere. */
export function useSteadyBench(): void {
  useEffect(() => {
    const [bench, answer] = [document.getElementById("bench")!, document.getElementById("answer")!];
    const measure = () => {
      const onScreen = bench.getBoundingClientRect().top;
      return { onScreen, onPage: onScreen + scrollY };
    };
    let held: ReturnType<typeof measure> | null = null;
    const release = () => {
      held = null;
      answer.style.removeProperty("--held-height");
    };
    const onUse = ({ target }: Event) => {
      if (!(target instanceof Node && bench.contains(target))) return release();
      held = measure();
      // The page cannot scroll above its top, so the answer may shrink only by as much as is scrolled away.
      answer.style.setProperty("--held-height", `${Math.max(0, answer.offsetHeight - scrollY)}px`);
    };
    const observer = new ResizeObserver(() => {
      if (!held) return;
      if (held.onScreen < innerHeight) scrollBy(0, measure().onScreen - held.onScreen);
      held = measure();
    });
    // A scroll that comes with a new height is the browser's, and not the person's.
    const onScroll = () => {
      if (held && Math.abs(measure().onPage - held.onPage) < 1) held = measure();
    };
    const listening = new AbortController();
    const { signal } = listening;
    observer.observe(answer);
    addEventListener("click", onUse, { capture: true, signal });
    bench.addEventListener("keydown", onUse, { capture: true, signal });
    addEventListener("scroll", onScroll, { passive: true, signal });
    const unsubscribe = pieceId.subscribe(release);
    return () => {
      observer.disconnect();
      listening.abort();
      unsubscribe();
    };
  }, []);
}
