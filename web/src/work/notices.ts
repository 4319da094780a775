// Messages about the page's own doings: links, files and storage.
import { signal } from "@preact/signals";

export interface Notice {
  /** A notice replaces the last one on its topic. */
  topic: "link" | "files" | "saving" | "saved work" | "removal";
  text: string;
  isAlarm: boolean;
  action?: { label: string; run: () => void };
}

export const notices = signal<Notice[]>([]);

export function dismiss(topic: Notice["topic"]): void {
  const others = notices.peek().filter((notice) => notice.topic !== topic);
  if (others.length < notices.peek().length) notices.value = others;
}

export function tell(notice: Notice): void {
  notices.value = [...notices.peek().filter(({ topic }) => topic !== notice.topic), notice];
}

export const warn = (topic: Notice["topic"], text: string) => tell({ topic, text, isAlarm: true });
