// The person's work, and what munus says of it. The forms read these signals and change them only through these functions.
export type { NamedFile } from "./engine/protocol";
export { answer } from "./work/answering";
export { description, houseRules, problems } from "./work/describing";
export { edit, tryEdit } from "./work/editing";
export { openFiles } from "./work/files";
export { ask, question } from "./work/hand";
