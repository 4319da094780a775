// The munus program, whose figures the page must give.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const MUNUS = resolve(import.meta.dirname, "../..", process.env.MUNUS ?? "../target/release/munus");

export interface Results {
  kind: string;
  trials: number;
  metrics: { variant: string; metric: string; value: number }[];
}

/** What the program prints, in a folder that holds only these files. */
export function munus(args: string[], files: Record<string, string> = {}): string {
  const cwd = mkdtempSync(join(tmpdir(), "munus-"));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    const { status, error, stdout, stderr } = spawnSync(MUNUS, args, { cwd, encoding: "utf8", maxBuffer: 1e8 });
    // Status 1 is an answer too, such as a target that no value meets.
    if (status !== 0 && status !== 1) throw error ?? new Error(stderr);
    return stdout;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** The results of a command such as `sweep --vary a=1,2`, on a scenario with the files that it needs. */
export function printed(command: string, scenario: string, beside: Record<string, string> = {}): Results {
  const args = [...command.split(" "), "ours.toml", "--format", "json"];
  return JSON.parse(munus(args, { ...beside, "ours.toml": scenario })) as Results;
}

/** One variant's figures with their intervals, by metric. */
export function figuresOf({ metrics }: Results, variant: string): Record<string, { value: number }> {
  const own = metrics.filter((row) => row.variant === variant);
  if (own.length === 0) throw new Error(`The results have no variant "${variant}".`);
  return Object.fromEntries(own.map((row) => [row.metric, { ...row, variant: undefined }]));
}
