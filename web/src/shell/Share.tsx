import { useComputed, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { fragmentIn, openLink } from "../work/arrival";
import { piece, showsVariants } from "../work/hand";
import { fragmentOf, sharedOf } from "../work/link";

/** Some chat programs cut a message at this length. */
const LONG_LINK = 2000;

function Link({ link }: { link: string }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const outcome = useSignal("");
  async function copy() {
    box.current?.select();
    try {
      await navigator.clipboard.writeText(link);
      outcome.value = "Copied.";
    } catch {
      outcome.value = "The browser will not copy for you. The link is selected: copy it by hand.";
    }
  }
  return (
    <>
      <p>
        The link holds your whole scenario, with its house rules and files. It opens on the tab and the answer that you
        see now, and keeps your last question under Ask.
      </p>
      <textarea ref={box} class="link" aria-label="Link" readOnly rows={3} value={link} />
      <p class="sheet-row">
        <button class="primary" autofocus onClick={() => void copy()}>
          Copy the link
        </button>
        <span role="status">{outcome}</span>
      </p>
      {link.length > LONG_LINK && (
        <p class="small">This link is long, and some chat programs will cut it. If yours does, send the saved file.</p>
      )}
    </>
  );
}

function PasteLink({ close }: { close: () => void }) {
  const pasted = useSignal("");
  const refusal = useSignal<string | null>(null);
  async function open() {
    refusal.value = await openLink(fragmentIn(pasted.value));
    if (!refusal.value) close();
  }
  return (
    <form
      class="paste-link"
      onSubmit={(event) => {
        event.preventDefault();
        void open();
      }}
    >
      <label for="pasted-link">Paste a link that you were sent</label>
      <div class="sheet-row">
        <input
          id="pasted-link"
          class="grows"
          autocomplete="off"
          required
          onInput={(event) => (pasted.value = event.currentTarget.value)}
        />
        <button>Open it</button>
      </div>
      {refusal.value && (
        <p class="trouble" role="alert">
          {refusal}
        </p>
      )}
    </form>
  );
}

export function Share({ close }: { close: () => void }) {
  const fragment = useComputed(() => fragmentOf(sharedOf(piece.value, showsVariants.value))).value;
  return (
    <>
      {fragment ? (
        <Link link={location.href.split("#")[0] + fragment} />
      ) : (
        <p role="alert">This scenario is too large for a link. Save it, and send the file.</p>
      )}
      {location.protocol === "file:" && (
        <p class="small">
          This page is a file on your machine, so your friend needs the page too. Send both: your friend opens the page
          and pastes the link anywhere outside a field, or below under Share.
        </p>
      )}
      <PasteLink close={close} />
    </>
  );
}
