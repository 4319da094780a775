// The person's work, and what munus says of it. The forms read these signals and change them only through these functions.
import { signal } from "@preact/signals";
import type { Answer, Description, Edit, HouseRules, NamedFile, Problem, Question } from "./engine/protocol";

export const question = signal<Question>({ ask: "compare" });
/** The last good ones, which stay while the text has a mistake. */
export const description = signal<Description | null>(null);
export const houseRules = signal<HouseRules | null>(null);
export const answer = signal<Answer | null>(null);
/** The mistakes in the text as it stands. */
export const problems = signal<Problem[]>([]);

/** Edits the text as one step to undo, in the order asked. Gives the problems if the edit is refused. */
export declare function edit(...edits: Edit[]): Promise<Problem[]>;
/** The mistakes that the text would have after these edits, which are not made. */
export declare function tryEdit(...edits: Edit[]): Promise<Problem[]>;
export declare function ask(next: Question): void;
/** Takes in files that were dropped or picked: a scenario with what it extends, or a roster. */
export declare function openFiles(files: File[]): Promise<void>;
export type { NamedFile };
