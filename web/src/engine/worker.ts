// One instance of the engine. It is sent the compiled module, and then requests, one at a time.

export interface Progress {
  what: string;
  done: number;
  /** 0 if nobody knows. */
  steps: number;
}

export type FromWorker = { progress: Progress } | { reply: string } | { crash: string };

/** `web/engine` is the other side. */
interface Engine {
  memory: WebAssembly.Memory;
  room(length: number): number;
  reply(): number;
  address(): number;
}

const PROGRESS_EVERY_MS = 100;
const send = (message: FromWorker) => postMessage(message);
let engine: Engine;
let toldAt = 0;

const bytesAt = (address: number, length: number) => new Uint8Array(engine.memory.buffer, address >>> 0, length >>> 0);
const textAt = (address: number, length: number) => new TextDecoder().decode(bytesAt(address, length));

function progress(what: number, length: number, done: number, steps: number): void {
  if (done > 0 && performance.now() - toldAt < PROGRESS_EVERY_MS) return;
  toldAt = performance.now();
  send({ progress: { what: textAt(what, length), done, steps } });
}

function reply(request: string): string {
  const bytes = new TextEncoder().encode(request);
  bytesAt(engine.room(bytes.length), bytes.length).set(bytes);
  const length = engine.reply();
  return textAt(engine.address(), length);
}

/** plotters links in calls to the DOM, which munus never makes. Each still needs a function. */
function importsOf(engine: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = { page: { progress } };
  for (const { module, name } of WebAssembly.Module.imports(engine)) {
    (imports[module] ??= {})[name] ??= () => {
      throw new Error(`the engine called ${name}`);
    };
  }
  return imports;
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  try {
    if (typeof data === "string") send({ reply: reply(data) });
    else engine = new WebAssembly.Instance(data, importsOf(data)).exports as unknown as Engine;
  } catch (error) {
    send({ crash: String(error) });
  }
};
