import { starters, startFrom } from "../work/arrival";
import { piece, show, view } from "../work/hand";
import { isAtTable } from "../work/piece";
import { DialogButton, Option } from "./Dialog";

export const AT_TABLE = { mercy: "The crowd's mercy", dice: "Some dice" };

export function Starters() {
  const current = isAtTable(view.value) ? view.value : piece.value.kind;
  return (
    <nav class="starters" aria-label="Start from a question">
      {starters.value
        .filter(({ question }) => question)
        .map((starter) => (
          <button key={starter.kind} aria-current={current === starter.kind} onClick={() => startFrom(starter)}>
            {starter.question}
          </button>
        ))}
      {(["mercy", "dice"] as const).map((form) => (
        <button key={form} aria-current={current === form} onClick={() => show(form)}>
          {AT_TABLE[form]}
        </button>
      ))}
      <DialogButton label="More" title="More to start from">
        {(close) =>
          starters.value
            .filter(({ question }) => !question)
            .map((starter) => (
              <Option
                key={starter.kind}
                title={starter.title}
                onPick={() => {
                  startFrom(starter);
                  close();
                }}
              />
            ))
        }
      </DialogButton>
    </nav>
  );
}
