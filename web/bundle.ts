// Writes the page as one file: its style, its script, its worker and the engine. Usage: bundle.ts ENGINE.wasm
import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { brotliCompressSync, constants } from "node:zlib";
import { build, type BuildOptions } from "esbuild";

async function bundled(entry: string, options: BuildOptions = {}): Promise<string> {
  const target = ["chrome111", "firefox115", "safari16.4"];
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target,
    ...options,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

// Quality 11 takes much longer, and gains little.
const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
const engine = await readFile(process.argv[2] ?? "");
const worker = await bundled("src/engine/worker.ts");
const script = await bundled("src/main.tsx", {
  define: { WORKER_SOURCE: JSON.stringify(worker), "import.meta.url": '""' },
  loader: { ".wasm": "binary" },
});
const parts: Record<string, string> = {
  hash: createHash("sha256").update(script).digest("base64"),
  style: await bundled("src/style/index.css"),
  engine: brotliCompressSync(engine, { params }).toString("base64"),
  script,
};
const page = await readFile("src/index.html", "utf8");
await mkdir("dist", { recursive: true });
await writeFile(
  "dist/index.html",
  page.replace(/%(hash|style|engine|script)%/g, (_, name: string) => parts[name] ?? ""),
);
