import { latestFirst, remove, startAfresh, starters } from "../work/arrival";
import { piece, takeUp } from "../work/hand";
import type { Piece } from "../work/piece";
import { Option } from "./Dialog";

const ORIGINS = { starter: "", link: "from a link", file: "from a file" };

function about({ id, origin, usedAt }: Piece): string {
  const when = new Date(usedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [id === piece.value.id ? "Open now" : when, ORIGINS[origin]].filter(Boolean).join(", ");
}

export function YourWork({ close }: { close: () => void }) {
  const starter = starters.value.find(({ kind }) => kind === piece.value.kind);
  const closing = (action: () => void) => () => {
    action();
    close();
  };
  return (
    <>
      <p class="small">This browser keeps each piece of work as you change it.</p>
      <ul class="rows">
        {latestFirst().map((kept) => (
          <li key={kept.id}>
            <Option title={kept.title} about={about(kept)} onPick={closing(() => takeUp(kept))} />
            <button class="quiet" aria-label={`Delete ${kept.title}`} onClick={closing(() => remove(kept))}>
              Delete
            </button>
          </li>
        ))}
      </ul>
      {starter && (
        <p>
          <button onClick={closing(() => startAfresh(starter))}>Start another from the printed rules</button>
        </p>
      )}
    </>
  );
}
