import { useLayoutEffect, useRef } from "preact/hooks";
import { AnswerView } from "../answer/AnswerView";
import { Glance } from "../answer/Glance";
import { openFiles } from "../work/files";
import { pieceId, view } from "../work/hand";
import { dismiss, notices } from "../work/notices";
import { isAtTable } from "../work/piece";
import { Bench } from "./Bench";
import { DialogButton } from "./Dialog";
import { isDragging } from "./gestures";
import { Save } from "./Save";
import { Share } from "./Share";
import { Starters } from "./Starters";
import { useSteadyBench } from "./steady";
import { YourWork } from "./YourWork";

function Open() {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <button class="quiet" onClick={() => picker.current?.click()}>
        Open
      </button>
      <input
        ref={picker}
        type="file"
        aria-label="Files to open"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          void openFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

function Masthead() {
  return (
    <div class="masthead">
      <h1>munus</h1>
      <p class="motto">See what a house rule does before you play it.</p>
      <DialogButton label="Your work" title="Your work" class="quiet">
        {(close) => <YourWork close={close} />}
      </DialogButton>
      <Open />
      <DialogButton label="Save" title="Save" class="quiet">
        {(close) => <Save close={close} />}
      </DialogButton>
      <DialogButton label="Share" title="Share a link" class="primary">
        {(close) => <Share close={close} />}
      </DialogButton>
    </div>
  );
}

function Notices() {
  // On a phone the top of the page may be far out of sight when a file is refused or other work is taken up.
  const alarm = notices.value.findLast(({ isAlarm }) => isAlarm);
  useLayoutEffect(() => {
    scrollTo(0, 0);
  }, [alarm, pieceId.value]);
  return (
    <div class="notices">
      {notices.value.map(({ topic, text, isAlarm, action }) => (
        <div key={topic} class={isAlarm ? "notice alarming" : "notice"}>
          <p role={isAlarm ? "alert" : "status"}>{text}</p>
          {action && (
            <button
              onClick={() => {
                dismiss(topic);
                action.run();
              }}
            >
              {action.label}
            </button>
          )}
          <button class="quiet" onClick={() => dismiss(topic)}>
            Dismiss
          </button>
        </div>
      ))}
    </div>
  );
}

function Curtain() {
  return isDragging.value ? <div class="curtain">Drop a scenario with the files that it needs, or a roster</div> : null;
}

export function App() {
  useSteadyBench();
  return (
    <div class={isAtTable(view.value) ? "app at-table" : "app"}>
      <header>
        <Masthead />
        <Starters />
        <Notices />
      </header>
      <main>
        <Bench />
        <AnswerView />
        <Glance />
        <Curtain />
      </main>
      <footer class="small">
        Nothing leaves this machine. munus plays <cite>Rome: The Historical Role-Playing Game</cite>,{" "}
        <cite>Iacta Alea Est</cite> and Gareth Hodges's <cite>Nos Morituri</cite>. The games belong to their authors.
      </footer>
    </div>
  );
}
