// Finding a rule of the game, and changing it.
import { useSignal } from "@preact/signals";
import { useId, useMemo } from "preact/hooks";
import type { Description, Rule } from "../engine/protocol";
import { description } from "../work";
import { useDraft } from "./change";
import { Control } from "./control";
import { Fold, Mistakes, SearchBox } from "./parts";
import { search } from "./search";
import { capitalised, grouped, inWords, isSame } from "./values";

const MOST_FOUND = 20;

/** A scenario may spell out a printed value, which changes nothing. */
const isAltered = (rule: Rule) => rule.is_set && !isSame(rule.value, rule.usual);

export function Numbers() {
  const described = description.value;
  return described && <Rules key={described.kind} rules={described.rules} />;
}

function Rules({ rules }: Pick<Description, "rules">) {
  const query = useSignal("");
  const isSearching = query.value.trim() !== "";
  const found = isSearching
    ? search(rules, query.value, (rule) => [rule.label, rule.key, rule.meaning, rule.group])
    : [];
  const rest = found.slice(MOST_FOUND);
  return (
    <div class="f-form">
      <SearchBox label="Find a rule" query={query} />
      <p class="f-note f-status" role="status">
        {isSearching && countOf(found.length)}
      </p>
      {isSearching ? <Rows rules={found.slice(0, MOST_FOUND)} showsGroup /> : <Shelves rules={rules} />}
      {rest.length > 0 && (
        <Fold title={`${rest.length} more`}>
          <Rows rules={rest} showsGroup />
        </Fold>
      )}
    </div>
  );
}

function countOf(found: number): string {
  if (found === 0) return "No rule has that word. Try another, or add a house rule.";
  return found === 1 ? "1 rule" : `${found} rules`;
}

/** The changed and the featured rules, and then the others by group. A rule that he has touched stays where it is. */
function Shelves({ rules }: Pick<Description, "rules">) {
  const { top, touched } = useMemo(() => ({ top: [] as string[], touched: new Set<string>() }), []);
  const newcomers = (belongs: (rule: Rule) => boolean) =>
    rules.filter((rule) => belongs(rule) && !top.includes(rule.key) && !touched.has(rule.key)).map(({ key }) => key);
  top.unshift(...newcomers(isAltered));
  top.push(...newcomers((rule) => rule.featured));
  const others = rules.filter(({ key }) => !top.includes(key));
  return (
    <>
      <Rows rules={top.flatMap((key) => rules.find((rule) => rule.key === key) ?? [])} />
      {others.length > 0 && <h3 class="f-heading">{top.length > 0 ? "All other rules" : "All rules"}</h3>}
      <div>
        {grouped(others, (rule) => rule.group).map(([group, members]) => {
          const changed = members.filter(isAltered).length;
          const title = (
            <>
              {capitalised(group)} <span class="f-count">{changed > 0 ? `${changed} changed` : members.length}</span>
            </>
          );
          return (
            <Fold key={group} class="f-group" title={title}>
              <Rows rules={members} onTouch={(key) => touched.add(key)} />
            </Fold>
          );
        })}
      </div>
    </>
  );
}

interface RowOptions {
  showsGroup?: boolean;
  onTouch?: (key: string) => void;
}

function Rows({ rules, ...options }: { rules: Rule[] } & RowOptions) {
  return (
    <ul class="f-list">
      {rules.map((rule) => (
        <Row key={rule.key} rule={rule} {...options} />
      ))}
    </ul>
  );
}

function Row({ rule, showsGroup, onTouch }: { rule: Rule } & RowOptions) {
  const id = useId();
  const draft = useDraft(rule);
  const showsReason = useSignal(false);
  const isChanged = isAltered(rule) || !isSame(draft.value, rule.value);
  const touch = () => onTouch?.(rule.key);
  return (
    <li class={isChanged ? "f-card f-rule f-changed" : "f-card f-rule"} onFocusIn={touch} onPointerDown={touch}>
      {showsGroup && <p class="f-note">{capitalised(rule.group)}</p>}
      <div class="f-setting">
        <label for={id}>{capitalised(rule.label)}</label>
        <Control id={id} field={rule} draft={draft} />
      </div>
      <Mistakes id={`${id}-mistakes`} of={draft.mistakes} />
      <p class="f-meaning">{rule.meaning}</p>
      <div class="f-foot">
        {rule.usual !== null && <span class="f-printed">Printed: {inWords(rule.usual, rule.choices)}</span>}
        <button
          type="button"
          class="f-link f-whose"
          aria-expanded={showsReason.value}
          onClick={() => (showsReason.value = !showsReason.value)}
        >
          {rule.usual === null ? "your own" : rule.authority === "text" ? "the game’s text" : "our ruling"}
        </button>
        <button
          type="button"
          class={isChanged ? "f-link f-end" : "f-link f-end f-unseen"}
          aria-label={`Put back: ${rule.label}`}
          onClick={(event) => {
            draft.putBack();
            // The button is about to hide, and would take the keyboard's place with it.
            if (event.detail === 0) document.getElementById(id)?.focus();
          }}
        >
          Put back
        </button>
      </div>
      {showsReason.value && (
        <p class="f-note f-reason">
          {rule.reason} In the scenario’s text it is <code>{rule.key}</code>.
        </p>
      )}
    </li>
  );
}
