import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  title: string;
  class?: string;
  children: (close: () => void) => ComponentChildren;
}

function Dialog({ title, children, onClose }: Pick<Props, "title" | "children"> & { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = () => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <div class="sheet">
        <div class="sheet-head">
          <h2>{title}</h2>
          <button class="quiet" onClick={close}>
            Close
          </button>
        </div>
        {children(close)}
      </div>
    </dialog>
  );
}

/** A button that opens a dialog, whose content exists only while it is open. */
export function DialogButton({ label, title, class: look, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button class={look} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && <Dialog title={title} children={children} onClose={() => setOpen(false)} />}
    </>
  );
}

interface OptionProps {
  title: string;
  about?: string | null;
  disabled?: boolean;
  onPick: () => void;
}

/** One of a dialog's large choices. */
export function Option({ title, about, disabled, onPick }: OptionProps) {
  return (
    <button class="sheet-option" disabled={disabled} onClick={onPick}>
      <strong>{title}</strong> {about && <span class="small">{about}</span>}
    </button>
  );
}
