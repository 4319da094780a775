// A link's fragment is `#1.` and the base64url of JSON, deflated with zlib's checksum so that damage is noticed.
import { strToU8, zlibSync } from "fflate";
import * as v from "valibot";
import { fromBase64, toBase64 } from "../bytes";
import { askerOf, isAtTable, QuestionSchema, ScenarioSchema, ViewSchema, type Piece } from "./piece";

const VERSION = 1;
const MOST_CHARACTERS = 1_000_000;
const MOST_UNPACKED_BYTES = 8_000_000;
/** Deflate grows about a thousandfold at most, so one slice cannot pass the limit by much. */
const SLICE_BYTES = 1024;

const SharedSchema = v.object({
  scenario: ScenarioSchema,
  question: QuestionSchema,
  view: v.optional(ViewSchema, "ask"),
  /** The last question under Ask, when `question` is that of a form at the table. */
  underAsk: v.optional(QuestionSchema),
  showsVariants: v.optional(v.boolean(), false),
});
export type Shared = v.InferOutput<typeof SharedSchema>;

const REFUSALS = {
  damaged: "This link is damaged or was cut short. Ask for it again, and copy the whole of it.",
  huge: "This link holds more than munus will open. Ask for the scenario as a file.",
  newer: "This link was made by a newer munus. Open it with the newer page.",
};

/** A link opens on the view and the answer that were in sight. */
export function sharedOf({ scenario, view, questions }: Piece, showsVariants: boolean): Shared {
  const question = questions[askerOf(view)];
  return { scenario, question, view, underAsk: isAtTable(view) ? questions.ask : undefined, showsVariants };
}

/** Null if the link would be too large to open. */
export function fragmentOf(shared: Shared): string | null {
  const json = strToU8(JSON.stringify(shared));
  if (json.length > MOST_UNPACKED_BYTES) return null;
  const base64 = toBase64(zlibSync(json, { level: 9 }));
  const fragment = `#${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  return fragment.length > MOST_CHARACTERS ? null : fragment;
}

/** Null once the bytes pass the limit. */
async function inflated(packed: Uint8Array<ArrayBuffer>): Promise<Blob | null> {
  let at = 0;
  const slices = new ReadableStream<BufferSource>({
    pull: (stream) => (at < packed.length ? stream.enqueue(packed.slice(at, (at += SLICE_BYTES))) : stream.close()),
  });
  const reader = slices.pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MOST_UNPACKED_BYTES) {
      await reader.cancel();
      return null;
    }
    parts.push(part.value);
  }
  return new Blob(parts);
}

export async function readFragment(fragment: string): Promise<Shared | { refusal: string }> {
  if (fragment.length > MOST_CHARACTERS) return { refusal: REFUSALS.huge };
  const [, version, payload = ""] = /^#(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > VERSION) return { refusal: REFUSALS.newer };
  if (Number(version) !== VERSION) return { refusal: REFUSALS.damaged };
  try {
    const json = await inflated(fromBase64(payload.replaceAll("-", "+").replaceAll("_", "/")));
    return json ? v.parse(SharedSchema, JSON.parse(await json.text())) : { refusal: REFUSALS.huge };
  } catch {
    return { refusal: REFUSALS.damaged };
  }
}
