// Who takes part: fighters, stables and the like.
import { useSignal } from "@preact/signals";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Cast as Troupe, Edit, Field, Problem } from "../engine/protocol";
import { description } from "../work";
import { change, useDraft } from "./change";
import { Control } from "./control";
import { Fold, Mistakes, VERBATIM } from "./parts";
import { Roster } from "./roster";
import { capitalised } from "./values";

type Member = Troupe["members"][number];

const FIELDS_IN_SIGHT = 5;

export function Cast() {
  if (!description.value) return null;
  const { casts, roster } = description.value;
  return (
    <div class="f-form">
      {casts.map((cast) => (
        <Members key={cast.path.join(".")} cast={cast} />
      ))}
      {roster && <Roster name={roster.name} path={roster.path} />}
      {casts.length === 0 && !roster && <p class="f-note">This scenario has no cast to set.</p>}
    </div>
  );
}

/** A new member is like the last one, so that the scenario still plays. */
function newcomer(cast: Troupe, name: string): Edit[] {
  const path = [...cast.path, name];
  const given = cast.members.at(-1)?.fields.filter((field) => field.is_set) ?? [];
  const copies = given.map((field): Edit => {
    return { op: "set", path: [...path, ...field.path.slice(path.length)], value: field.value };
  });
  return [{ op: "add_table", path }, ...copies];
}

function Members({ cast }: { cast: Troupe }) {
  const mistakes = useSignal<Problem[]>([]);
  const heading = useRef<HTMLHeadingElement>(null);
  // Names that were given by taps which the description does not show yet.
  const promised = useRef(new Set<string>());

  async function add() {
    const taken = new Set([...cast.members.map(({ name }) => name), ...promised.current]);
    if (taken.size >= cast.most) return;
    const named = (number: number) => `${cast.word.replaceAll(" ", "_")}_${number}`;
    let number = taken.size + 1;
    while (taken.has(named(number))) number += 1;
    promised.current.add(named(number));
    mistakes.value = await change(newcomer(cast, named(number)));
    promised.current.delete(named(number));
  }
  return (
    <>
      <h3 class="f-heading" tabIndex={-1} ref={heading}>
        {capitalised(cast.plural)}
      </h3>
      <ul class="f-list">
        {cast.members.map((member, place) => (
          // By place and not by name, so that a card keeps the focus when it is renamed.
          <Card key={place} cast={cast} member={member} onRemoved={() => heading.current?.focus()} />
        ))}
      </ul>
      <Mistakes of={mistakes.value} />
      {cast.fewest < cast.most && (
        <div class="f-submit">
          <button type="button" disabled={cast.members.length >= cast.most} onClick={() => void add()}>
            Add {/^[aeiou]/.test(cast.word) ? "an" : "a"} {cast.word}
          </button>
          {cast.members.length >= cast.most && <span class="f-note">{cast.most} is the most.</span>}
        </div>
      )}
    </>
  );
}

function Card({ cast, member, onRemoved }: { cast: Troupe; member: Member; onRemoved: () => void }) {
  const id = useId();
  const typed = useSignal<string | null>(null);
  const mistakes = useSignal<Problem[]>([]);
  const path = [...cast.path, member.name];
  useEffect(() => {
    typed.value = null;
    mistakes.value = [];
  }, [member.name]);

  const make = async (one: Edit) => (mistakes.value = await change([one]));
  function rename(to: string) {
    if (to !== "" && to !== member.name) return void make({ op: "rename", path, to });
    typed.value = null;
    mistakes.value = [];
  }
  return (
    <li class="f-card" aria-label={member.name}>
      <div class="f-member">
        <input
          {...VERBATIM}
          type="text"
          aria-label={`Name of ${cast.word} ${member.name}`}
          aria-describedby={id}
          readOnly={!member.is_removable}
          value={typed.value ?? member.name}
          onInput={(event) => (typed.value = event.currentTarget.value)}
          onChange={(event) => rename(event.currentTarget.value.trim())}
        />
        {member.is_removable && cast.members.length > cast.fewest && (
          <button
            type="button"
            class="f-link"
            aria-label={`Remove ${member.name}`}
            onClick={() => void make({ op: "remove", path }).then((found) => found.length === 0 && onRemoved())}
          >
            Remove
          </button>
        )}
      </div>
      <Mistakes id={id} of={mistakes.value} />
      <Fields cast={cast} fields={member.fields} />
    </li>
  );
}

function Fields({ cast, fields }: { cast: Troupe; fields: Field[] }) {
  const nameOf = (field: Field) => field.path.slice(cast.path.length + 1).join(".");
  // Settled once, so that a field does not leave the fold when it is changed.
  const [setAtFirst] = useState(() => fields.filter((field) => field.is_set).map(nameOf));
  const inSight = fields.filter((field, place) => place < FIELDS_IN_SIGHT || setAtFirst.includes(nameOf(field)));
  const folded = fields.filter((field) => !inSight.includes(field));
  const rows = (some: Field[]) => some.map((field) => <FieldRow key={nameOf(field)} field={field} />);
  return (
    <>
      {rows(inSight)}
      {folded.length > 0 && <Fold title="More">{rows(folded)}</Fold>}
    </>
  );
}

function FieldRow({ field }: { field: Field }) {
  const id = useId();
  const draft = useDraft(field);
  return (
    <div class="f-setting f-field">
      <label for={id} title={field.meaning}>
        {capitalised(field.label)}
      </label>
      <Control id={id} field={field} draft={draft} />
      <Mistakes id={`${id}-mistakes`} of={draft.mistakes} />
    </div>
  );
}
