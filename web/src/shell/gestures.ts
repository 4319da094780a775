// What works anywhere on the page: the keys for undo, pasting a link, and dropping files.
import { signal } from "@preact/signals";
import { fragmentIn, openLink } from "../work/arrival";
import { openFiles } from "../work/files";
import { redo, scenario, undo } from "../work/hand";
import { warn } from "../work/notices";

export const isDragging = signal(false);

export function listenForUndoKeys(): void {
  // Typing that has not reached the scenario, such as a search, is the browser's to undo.
  let draft: EventTarget | null = null;
  addEventListener("input", ({ target }) => {
    if (target instanceof Element && target.matches("textarea, input:not([type=checkbox], [type=radio])")) {
      draft = target;
    }
  });
  scenario.subscribe(() => (draft = null));
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    if (event.target === draft || document.querySelector("dialog[open]")) return;
    const key = event.key.toLowerCase();
    const action = key === "z" ? (event.shiftKey ? redo : undo) : key === "y" && event.ctrlKey ? redo : null;
    if (!action) return;
    event.preventDefault();
    action();
  });
}

export function listenForPastedLinks(): void {
  addEventListener("paste", ({ target, clipboardData }) => {
    if (target instanceof Element && target.closest("input, textarea, [contenteditable]")) return;
    const fragment = fragmentIn(clipboardData?.getData("text/plain") ?? "");
    if (!/^#\d+\.[\w-]{8}/.test(fragment)) return;
    document.querySelector<HTMLDialogElement>("dialog[open]")?.close();
    void openLink(fragment).then((refusal) => refusal && warn("link", `${refusal} Your own work is as you left it.`));
  });
}

export function listenForDrops(): void {
  // These run before the editor's own, which would paste a dropped file into the text.
  const onFiles = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      handle(event);
    };
    addEventListener(type, listener, { capture: true });
  };
  onFiles("dragover", () => (isDragging.value = true));
  onFiles("dragleave", ({ relatedTarget }) => (isDragging.value = relatedTarget !== null));
  onFiles("drop", ({ dataTransfer }) => {
    isDragging.value = false;
    void openFiles([...(dataTransfer?.files ?? [])]);
  });
}
