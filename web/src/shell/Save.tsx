import { answer, state } from "../work/answering";
import { saveAs, saveScenario } from "../work/files";
import { scenario } from "../work/hand";
import { Option } from "./Dialog";

export function Save({ close }: { close: () => void }) {
  const whole = state.value === "final" ? answer.value : null;
  const attached = scenario.value.files.map(({ name }) => name).join(", ");
  const ofAnswer = (title: string, about: string, ending: string, content?: string | null) => (
    <Option
      title={title}
      about={content ? about : whole ? "This question has none." : "This needs the whole answer."}
      disabled={!content}
      onPick={() => {
        saveAs(ending, content ?? "");
        close();
      }}
    />
  );
  return (
    <>
      <Option
        title="Save the scenario"
        about={`A file to open here again, or to run with the munus program.${attached && ` Keep it in one folder with ${attached}, saved with it.`}`}
        onPick={() => {
          saveScenario();
          close();
        }}
      />
      {ofAnswer("Save the page for players", "One page to send or print.", "-players.html", whole?.page)}
      {ofAnswer("Save the figures", "Every figure of this answer, as JSON.", ".json", whole?.json)}
    </>
  );
}
