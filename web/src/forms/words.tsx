// The words that a formula may use, with their meanings. A tap writes one at the cursor.
import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import type { Word } from "../engine/protocol";
import { SearchBox } from "./parts";
import { search } from "./search";

type TextField = HTMLInputElement | HTMLTextAreaElement;

interface Props {
  label: string;
  words: Word[];
  /** Whole statements, which each take a line of their own. */
  lines?: Word[];
  /** A condition is offered signs too, and its words are joined by "and". */
  isCondition?: boolean;
  field: RefObject<TextField | null>;
  onWrite: (text: string) => void;
}

const MOST_WITHOUT_SEARCH = 12;

const SIGNS = Object.entries({
  and: "and",
  or: "or",
  not: "not",
  is: "==",
  "is not": "!=",
  "at least": ">=",
  "at most": "<=",
  "more than": ">",
  "less than": "<",
});

export function Words({ label, words, lines = [], isCondition = false, field, onWrite }: Props) {
  const query = useSignal("");
  const all = [...lines, ...words];
  const found = search(all, query.value, ({ word, meaning }) => [word, meaning]);
  function insert(word: string, how: (field: TextField, word: string) => void) {
    if (!field.current) return;
    how(field.current, word);
    onWrite(field.current.value);
    field.current.focus();
  }
  const insertFact = isCondition ? insertClause : insertWord;
  return (
    <>
      {isCondition && (
        <div class="f-chips" role="group" aria-label="Signs">
          {SIGNS.map(([label, sign]) => (
            <button key={sign} type="button" onClick={() => insert(sign, sign === "not" ? insertClause : insertWord)}>
              {label}
            </button>
          ))}
        </div>
      )}
      <div class="f-words">
        {all.length > MOST_WITHOUT_SEARCH && <SearchBox label={`Search the ${label}`} query={query} />}
        <div role="toolbar" aria-label={label} aria-orientation="vertical" onKeyDown={moveByArrows}>
          {found.map((entry, place) => (
            <button
              key={entry.word}
              type="button"
              tabIndex={place === 0 ? 0 : -1}
              onClick={() => insert(entry.word, lines.includes(entry) ? insertLine : insertFact)}
            >
              <code>{entry.word}</code> <span>{entry.meaning}</span>
            </button>
          ))}
        </div>
      </div>
    </>
  );
}

/** The list is one stop for the Tab key, however long it is. */
function moveByArrows(event: KeyboardEvent) {
  if (!(event.target instanceof Element)) return;
  const { nextElementSibling, previousElementSibling } = event.target;
  const next = { ArrowDown: nextElementSibling, ArrowUp: previousElementSibling }[event.key];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}

function insertWord(field: TextField, word: string) {
  const from = field.selectionStart ?? field.value.length;
  const gap = /[^\s(.]$/.test(field.value.slice(0, from)) ? " " : "";
  field.setRangeText(`${gap}${word} `, from, field.selectionEnd ?? from, "end");
}

/** After a whole word or number, a further word can only begin another clause. */
function insertClause(field: TextField, word: string) {
  const before = field.value.slice(0, field.selectionStart ?? undefined).trimEnd();
  const isWhole = /[\w)"']$/.test(before) && !/\b(and|or|not|if|then|else|in)$/.test(before);
  insertWord(field, isWhole ? `and ${word}` : word);
}

function insertLine(field: TextField, line: string) {
  const end = `${field.value}\n`.indexOf("\n", field.selectionEnd ?? 0);
  const gap = /[^\n]$/.test(field.value.slice(0, end)) ? "\n" : "";
  field.setRangeText(gap + line, end, end, "end");
}
