import { useLayoutEffect, useRef } from "preact/hooks";
import { saveAttached } from "../work/files";
import { change, scenario } from "../work/hand";
import { mountEditor } from "./editor";

function Attached() {
  const { files } = scenario.value;
  if (files.length === 0) return null;
  return (
    <section aria-label="Attached files">
      <h3>Attached files</h3>
      <ul class="rows">
        {files.map((file) => (
          <li key={file.name}>
            <span class="grows">{file.name}</span>
            <button class="quiet" aria-label={`Save ${file.name}`} onClick={() => saveAttached(file)}>
              Save
            </button>
            <button
              class="quiet"
              aria-label={`Remove ${file.name}`}
              onClick={() => change({ files: files.filter((other) => other !== file) })}
            >
              Remove
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Editor() {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => mountEditor(holder.current!), []);
  return <div class="editor" ref={holder} />;
}

export function Text() {
  return (
    <>
      <p class="small">This is the whole scenario. The other tabs write here, and what you type here shows in them.</p>
      <Editor />
      <Attached />
    </>
  );
}
