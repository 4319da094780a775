// The page's side of the engine. Requests run in workers, so that any of them can be ended and none can freeze the page.
import startBrotli, { decompress } from "brotli-dec-wasm/web";
import * as brotliFile from "brotli-dec-wasm/web/bg.wasm";
import { fromBase64 } from "../bytes";
import type { Problem, Reply, Requests } from "./protocol";
import type { FromWorker, Progress } from "./worker";

export type { Progress };
declare const WORKER_SOURCE: string;

/** The bundler gives a `.wasm` file as its bytes. */
const brotli = (brotliFile as unknown as { default: Uint8Array<ArrayBuffer> }).default;
const QUICK_LIMIT_MS = 15_000;
let engine: WebAssembly.Module;
let workerUrl: string;

/** A problem that has no place in the text. */
export function plainProblem(cause: string, help: string | null = null): Problem {
  return { cause, help, span: null, where: null };
}

const refusal = (cause: string, help: string | null = null) => ({ problems: [plainProblem(cause, help)] });
const CANCELLED = refusal("the request was cancelled");
const crashed = (how: string) =>
  refusal(
    `munus broke down, or ran out of memory (${how})`,
    "your work is safe; undo the last change, or try a smaller cast or fewer trials",
  );

/** A worker that is replaced when it is ended or crashes. */
class Thread {
  private worker: Worker | null = null;

  /** Starts the worker ahead of need. */
  warm(): Worker {
    if (this.worker) return this.worker;
    const worker = new Worker(workerUrl);
    worker.onmessage = worker.onerror = () => this.end();
    worker.postMessage(engine);
    return (this.worker = worker);
  }

  private end(): void {
    if (!this.worker) return;
    this.worker.onmessage = this.worker.onerror = null;
    this.worker.terminate();
    this.worker = null;
  }

  run<T>(request: object, signal: AbortSignal, onProgress?: (progress: Progress) => void): Promise<Reply<T>> {
    if (signal.aborted) return Promise.resolve(CANCELLED);
    return new Promise<Reply<T>>((resolve) => {
      const worker = this.warm();
      const finish = (reply: Reply<T>) => {
        signal.removeEventListener("abort", cancel);
        resolve(reply);
      };
      const abandon = (reply: Reply<T>) => {
        this.end();
        finish(reply);
      };
      const cancel = () => abandon(CANCELLED);
      signal.addEventListener("abort", cancel);
      worker.onerror = (event) => abandon(crashed(event.message || "its worker failed"));
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if ("progress" in data) onProgress?.(data.progress);
        else if ("crash" in data) abandon(crashed(data.crash));
        else finish(JSON.parse(data.reply) as Reply<T>);
      };
      worker.postMessage(JSON.stringify(request));
    }).catch((error: unknown) => crashed(String(error)));
  }

  get isWarm(): boolean {
    return this.worker !== null;
  }
}

const quickThread = new Thread();
let [answerThread, spareThread] = [new Thread(), new Thread()];
let quickQueue: Promise<unknown> = Promise.resolve();

/** Compiles the engine, once for all workers. Throws in a browser that cannot run it. */
export async function loadEngine(packedBase64: string): Promise<void> {
  await startBrotli({ module_or_path: brotli });
  engine = await WebAssembly.compile(decompress(fromBase64(packedBase64)) as Uint8Array<ArrayBuffer>);
  workerUrl = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  quickThread.warm();
  answerThread.warm();
}

/** Any request but an answer. They run in order, and one that is no longer wanted when its turn comes is skipped. */
export function request<Name extends Exclude<keyof Requests, "answer">>(
  name: Name,
  takes: Requests[Name]["takes"],
  wanted?: AbortSignal,
): Promise<Reply<Requests[Name]["gives"]>> {
  const reply = quickQueue.then(async () => {
    if (wanted?.aborted) return CANCELLED;
    const limit = AbortSignal.timeout(QUICK_LIMIT_MS);
    const reply = await quickThread.run<Requests[Name]["gives"]>({ do: name, ...takes }, limit);
    if (reply !== CANCELLED) return reply;
    return refusal("munus took too long to read this", "your work is safe; undo the last change, or make it smaller");
  });
  quickQueue = reply;
  return reply;
}

/** One answer runs at a time: abort the last before asking for the next. */
export function requestAnswer(
  takes: Requests["answer"]["takes"],
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<Reply<Requests["answer"]["gives"]>> {
  if (!answerThread.isWarm) [answerThread, spareThread] = [spareThread, answerThread];
  const reply = answerThread.run<Requests["answer"]["gives"]>({ do: "answer", ...takes }, signal, onProgress);
  // The spare waits for the sharp run, so that its start does not slow the rough one.
  if (!takes.rough) spareThread.warm();
  return reply;
}
