// Files that come in, and files that are saved.
import { fromBase64, toBase64 } from "../bytes";
import { request } from "../engine/client";
import type { NamedFile, Opened, Problem } from "../engine/protocol";
import { problems } from "./describing";
import { editWithFiles } from "./editing";
import { piece, scenario, takeUp } from "./hand";
import { dismiss, tell, warn } from "./notices";
import { MOST_FILES, newPiece } from "./piece";

const MOST_MEGABYTES = 3;

const inWords = (problems: Problem[]) =>
  problems
    .slice(0, 3)
    .map(({ where, cause, help }) => `${where ? `${where}: ` : ""}${cause}${help ? ` (${help})` : ""}`)
    .join("; ");

async function read(file: File): Promise<NamedFile> {
  return { name: file.name, base64: toBase64(new Uint8Array(await file.arrayBuffer())) };
}

/** Gives the reason if they cannot be attached. */
async function attach(files: NamedFile[], { edits, kinds }: Opened): Promise<string | null> {
  if (kinds.length > 0 && !kinds.includes(piece.peek().kind)) {
    return `it is for a ${kinds.join(" or a ")}, so start one and then open it again`;
  }
  const refused = await editWithFiles(edits, files);
  if (refused.length > 0) return inWords(refused);
  const text = `Added to this scenario: ${files.map(({ name }) => name).join(", ")}.`;
  tell({ topic: "files", text, isAlarm: false });
  return null;
}

/** Gives the reason if they cannot be opened. */
async function open(picked: File[]): Promise<string | null> {
  if (picked.length > MOST_FILES) return `munus opens up to ${MOST_FILES} files at a time`;
  if (picked.reduce((sum, file) => sum + file.size, 0) > MOST_MEGABYTES * 1e6) {
    return `that is more than ${MOST_MEGABYTES} MB, and far too large for a scenario or a roster`;
  }
  const files = await Promise.all(picked.map(read)).catch(() => null);
  if (!files) return "the browser cannot read it; if it is a folder, open the files inside";
  const reply = await request("open", { files });
  if ("problems" in reply) return inWords(reply.problems);
  if (!reply.ok.scenario) return attach(files, reply.ok);
  // A file that the scenario in hand lacks, such as one that it extends, may be a whole scenario too.
  const isLacked = ({ name }: NamedFile) => problems.peek().some(({ cause }) => cause.split(/[`/\\]/).includes(name));
  if (files.every(isLacked)) return attach(files, { scenario: null, edits: [], kinds: [] });
  takeUp(newPiece("file", reply.ok.scenario));
  dismiss("files");
  return null;
}

/** Takes in files that were dropped or picked: a scenario with what it extends, or a roster. */
export async function openFiles(files: File[]): Promise<void> {
  if (files.length === 0) return;
  const refusal = await open(files);
  const what = files.length === 1 ? `“${files[0]?.name}”` : "these files";
  if (refusal) warn("files", `Cannot open ${what}: ${refusal}. Your work is as you left it.`);
}

/** The name's last part, without what a file system would refuse or hide. */
function safeName(name: string): string {
  const last = name.split(/[/\\]/).at(-1) ?? "";
  const plain = last.replace(/[\p{C}<>:"|?*]/gu, "_").slice(-120);
  return plain.replace(/^[. ]+|[. ]+$/g, "") || "scenario";
}

function download(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Saves under the scenario's name, with this ending. */
export function saveAs(ending: string, content: string): void {
  download(safeName(scenario.peek().name).replace(/\.toml$/i, "") + ending, content);
}

/** A link may name its files as it likes, so any that is not a scenario or a sheet is saved as plain text. */
export function saveAttached({ name, base64 }: NamedFile): void {
  const safe = safeName(name);
  download(/\.(toml|csv|tsv|txt|json|xlsx|ods)$/i.test(safe) ? safe : `${safe}.txt`, fromBase64(base64));
}

export function saveScenario(): void {
  saveAs(".toml", scenario.peek().text);
  for (const file of scenario.peek().files) saveAttached(file);
}
