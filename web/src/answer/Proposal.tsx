import { useSignal } from "@preact/signals";
import type { Problem } from "../engine/protocol";
import { state } from "../work/answering";
import { edit } from "../work/editing";
import { scenario } from "../work/hand";
import { Problems } from "./parts";

/** What an answer proposes to write into the scenario. */
export function Proposal({ text }: { text: string }) {
  const refused = useSignal<Problem[]>([]);
  const usedIn = useSignal<string | null>(null);
  const isUsed = usedIn.value === scenario.value.text;
  const isCurrent = state.value === "rough" || state.value === "final";
  async function use() {
    refused.value = await edit({ op: "paste", text, title: null });
    if (refused.value.length === 0) usedIn.value = scenario.peek().text;
  }
  return (
    <div class="proposal">
      <pre>{text.trim()}</pre>
      <span role="status">{isUsed && "Now in your rules."}</span>
      {!isUsed && (
        <button class="primary" disabled={!isCurrent} onClick={() => void use()}>
          Use this
        </button>
      )}
      {refused.value.length > 0 && <Problems problems={refused.value} />}
    </div>
  );
}
