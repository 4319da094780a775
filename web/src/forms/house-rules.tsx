// The scenario's house rules, each with its switch, and the two ways to add one.
import { useSignal } from "@preact/signals";
import { useEffect, useId, useRef } from "preact/hooks";
import type { Edit, HouseRule, Problem } from "../engine/protocol";
import { answer, description, edit, houseRules, problems, tryEdit } from "../work";
import { useDraft, without } from "./change";
import { Control } from "./control";
import { Cookbook } from "./cookbook";
import { OwnRule } from "./own-rule";
import { Chips, Fold, Mistakes, Options, Switch } from "./parts";
import { capitalised, isNumber, listOf, textOf } from "./values";

export function HouseRules() {
  const picked = useSignal<string | null>(null);
  const list = useRef<HTMLUListElement>(null);
  if (!houseRules.value) return null;
  const { rules, recipes } = houseRules.value;
  const moments = description.value?.moments ?? [];
  const ways = [
    ...(recipes.length > 0 ? [{ value: "cookbook", label: "From the cookbook" }] : []),
    ...(moments.length > 0 ? [{ value: "own", label: "Write your own" }] : []),
  ];
  const way = ways.find(({ value }) => value === picked.value) ?? (rules.length === 0 ? ways[0] : undefined);
  const showList = () => {
    picked.value = null;
    list.current?.focus();
  };
  return (
    <div class="f-form">
      <ul class="f-list f-house-rules" aria-label="Your house rules" tabIndex={-1} ref={list}>
        {rules.map((rule) => (
          <Card
            key={rule.id}
            rule={rule}
            about={recipes.find(({ name }) => name === rule.title)?.about}
            onRemoved={() => list.current?.focus()}
          />
        ))}
      </ul>
      {ways.length > 0 ? (
        <div class="f-ways">
          <h3 class="f-heading">Add a house rule</h3>
          <Chips
            label="Add a house rule"
            choices={ways}
            value={way?.value ?? ""}
            onPick={(to) => (picked.value = to)}
          />
        </div>
      ) : (
        <p class="f-note">To add a house rule here, change a number or write it in the scenario’s text.</p>
      )}
      {way?.value === "cookbook" && <Cookbook recipes={recipes} rules={rules} onAdded={showList} />}
      {way?.value === "own" && <OwnRule moments={moments} onAdded={showList} />}
    </div>
  );
}

const isWithin = (key: string, table: string) => `${key}.`.startsWith(`${table}.`);

/** The text's mistakes that go away when this rule is switched off. */
function useBlame({ id, is_on }: HouseRule): Problem[] {
  const blamed = useSignal<Problem[]>([]);
  const all = problems.value;
  useEffect(() => {
    let isCurrent = true;
    if (all.length === 0 || !is_on) blamed.value = [];
    else
      void tryEdit({ op: "switch", id, is_on: false }).then((left) => {
        if (isCurrent) blamed.value = without(all, left);
      });
    return () => void (isCurrent = false);
  }, [all, id, is_on]);
  return blamed.value;
}

function Card({ rule, about, onRemoved }: { rule: HouseRule; about?: string; onRemoved: () => void }) {
  const id = useId();
  const refused = useSignal<Problem[]>([]);
  const blamed = useBlame(rule);
  const make = async (one: Edit) => (refused.value = await edit(one));
  const readBack = (answer.value?.read_back ?? []).filter(({ key }) =>
    rule.settings.some((setting) => isWithin(setting.key, key) || isWithin(key, setting.key)),
  );
  return (
    <li class={rule.is_on ? "f-card f-changed" : "f-card f-off"}>
      <div class="f-setting">
        <label for={id}>{capitalised(rule.title)}</label>
        <Switch id={id} isOn={rule.is_on} onChange={(is_on) => void make({ op: "switch", id: rule.id, is_on })} />
      </div>
      {about && <p class="f-about">{about}</p>}
      {!rule.is_on && <p class="f-meaning">Switched off.</p>}
      {rule.is_on &&
        readBack.map(({ words }) => (
          <p key={words} class="f-meaning">
            {words}
          </p>
        ))}
      <Mistakes of={[...refused.value, ...blamed]} />
      <div class="f-alter">
        {rule.settings.length > 0 && (
          <Fold title="Alter it">
            {rule.settings.map((setting) => (
              <SettingRow key={setting.key} setting={setting} />
            ))}
          </Fold>
        )}
        <button
          type="button"
          class="f-link f-end"
          aria-label={`Remove ${rule.title}`}
          onClick={() => void make({ op: "remove_rule", id: rule.id }).then(onRemoved)}
        >
          Remove
        </button>
      </div>
    </li>
  );
}

function SettingRow({ setting }: { setting: HouseRule["settings"][number] }) {
  const id = useId();
  const draft = useDraft({ ...setting, usual: null });
  const { key, value } = setting;
  const path = key.split(".");
  const table = path.slice(0, -2).join(".");
  const moments = (description.value?.moments ?? []).filter((moment) => moment.table.join(".") === table);
  const part = moments.length > 0 ? path.at(-1) : null;
  const shown = part === "then" ? listOf(value) : value;
  return (
    <div class={`f-setting f-field ${isNumber(value) ? "" : "f-stacked"} ${part === "at" ? "f-next-effect" : ""}`}>
      <label for={id}>{capitalised(setting.label)}</label>
      {part === "at" ? (
        <select id={id} value={textOf(draft.value)} onChange={(event) => draft.enter(event.currentTarget.value)}>
          <Options choices={moments.map(({ at, label }) => ({ value: at, label }))} value={textOf(draft.value)} />
        </select>
      ) : (
        <Control
          id={id}
          field={{ ...setting, value: shown, input: "formula", choices: [], usual: null }}
          draft={draft}
        />
      )}
      <Mistakes id={`${id}-mistakes`} of={draft.mistakes} />
    </div>
  );
}
