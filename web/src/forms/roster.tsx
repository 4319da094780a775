// Where a roster is dropped in or picked. The page itself takes what is dropped, wherever it falls.
import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Path, Problem } from "../engine/protocol";
import { edit, openFiles } from "../work";
import { Mistakes } from "./parts";

export function Roster({ name, path }: { name: string | null; path: Path }) {
  const picker = useRef<HTMLInputElement>(null);
  const mistakes = useSignal<Problem[]>([]);
  const remove = async () => (mistakes.value = await edit({ op: "remove", path }));
  return (
    <>
      <h3 class="f-heading">Roster</h3>
      <div class="f-drop">
        <p>{name === null ? "Drop your table’s roster here, as a CSV file." : <strong>{name}</strong>}</p>
        <div class="f-submit">
          <button type="button" onClick={() => picker.current?.click()}>
            {name === null ? "Choose a roster" : "Choose another"}
          </button>
          {name !== null && (
            <button type="button" class="f-link" onClick={() => void remove()}>
              Remove the roster
            </button>
          )}
        </div>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ currentTarget }) => {
            if (currentTarget.files?.length) void openFiles([...currentTarget.files]);
            currentTarget.value = "";
          }}
        />
      </div>
      <Mistakes of={mistakes.value} />
    </>
  );
}
