import { render, type ComponentChild } from "preact";
import { loadEngine } from "./engine/client";
import { App } from "./shell/App";
import { listenForDrops, listenForPastedLinks, listenForUndoKeys } from "./shell/gestures";
import { keepAnswering } from "./work/answering";
import { arrive } from "./work/arrival";
import { keepDescribing } from "./work/describing";

function show(content: ComponentChild): void {
  const page = document.getElementById("page")!;
  page.replaceChildren();
  render(content, page);
}

async function start(): Promise<void> {
  await loadEngine(document.getElementById("engine")!.textContent);
  await arrive();
  keepAnswering();
  keepDescribing();
  listenForUndoKeys();
  listenForDrops();
  listenForPastedLinks();
  show(<App />);
}

start().catch((error: unknown) =>
  show(
    <main class="plain">
      <h1>munus</h1>
      <p role="alert">
        munus cannot start in this browser. It needs WebAssembly with SIMD, which Chrome 111, Firefox 115, Safari 16.4
        and their later versions have, unless a strict security setting switches it off. Any work that you saved here is
        untouched.
      </p>
      <p class="small">{String(error)}</p>
    </main>,
  ),
);
