// House rules that are ready to add.
import { useSignal } from "@preact/signals";
import type { HouseRules, Problem } from "../engine/protocol";
import { change } from "./change";
import { Mistakes, SearchBox } from "./parts";
import { search } from "./search";

type Recipe = HouseRules["recipes"][number];

export function Cookbook({ recipes, rules, onAdded }: HouseRules & { onAdded: () => void }) {
  const query = useSignal("");
  const found = search(recipes, query.value, ({ name, about }) => [name, about]);
  return (
    <>
      <SearchBox label="Search the cookbook" query={query} />
      <p class="f-note f-status" role="status">
        {found.length === 0 && "The cookbook has no rule with that word. You can write your own."}
      </p>
      <ul class="f-list">
        {found.map((recipe) => (
          <Entry
            key={recipe.name}
            recipe={recipe}
            isAdded={rules.some(({ title }) => title === recipe.name)}
            onAdded={onAdded}
          />
        ))}
      </ul>
    </>
  );
}

function Entry({ recipe, isAdded, onAdded }: { recipe: Recipe; isAdded: boolean; onAdded: () => void }) {
  const mistakes = useSignal<Problem[]>([]);
  const isAdding = useSignal(false);
  async function add() {
    if (isAdding.value) return;
    isAdding.value = true;
    mistakes.value = await change([{ op: "paste", text: recipe.text, title: recipe.name }]);
    isAdding.value = false;
    if (mistakes.value.length === 0) onAdded();
  }
  return (
    <li>
      <button type="button" class="f-recipe" disabled={isAdded} onClick={() => void add()}>
        <strong>{recipe.name}</strong>
        <span class="f-meaning">{recipe.about}</span>
        <span class="f-add">{isAdded ? "Added" : "Add"}</span>
      </button>
      <Mistakes of={mistakes.value} />
    </li>
  );
}
