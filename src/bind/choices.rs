//! Binding a choice to the policy that picks its option.

use std::sync::Arc;

use super::choice::{BEST, Choice, ChoiceMade, ChoiceOccasion, OfferedChoice, RANDOM};
use super::frame::FormulaFrame;
use super::names::places;
use super::{Binder, ScopeId, TypedNode, ValueType};
use crate::dice::{DiceModifiers, fold, fold_text};
use crate::error::{Place, Problem};
use crate::formula::Arithmetic;
use crate::formula::graph::{DiceTerm, NodeId, Origin};
use crate::names::{check, plain};
use crate::rules::tree::{Setting, Table, Value};

const MAX_OPTIONS: usize = 16;

impl<'r> Binder<'r> {
    /// The choice in a table. Those of its `values` that are `named` become names. None if it is wrong, which is noted.
    pub fn declare_choice(
        &mut self,
        name: &str,
        table: &Table,
        values: Vec<Arc<Setting>>,
        is_name: impl Fn(&str) -> bool,
    ) -> Option<Arc<Choice>> {
        let place = table.setting("options").map_or(&table.key, |options| &options.place);
        self.errors.keep(check(name, "choice", &table.key))?;
        if !(2..=MAX_OPTIONS).contains(&values.len()) {
            let cause = format!("a choice has 2 to {MAX_OPTIONS} `options`, and `{name}` has {}", values.len());
            let help = "list them, each in quotes of its own: options = [\"high\", \"low\"]";
            self.errors.add(Problem::new(cause).at(place).help(help));
            return None;
        }
        let spelt = |value: &Arc<Setting>| {
            if let Value::Text(text) = value.read() { text.trim().to_owned() } else { value.value.to_string() }
        };
        let options = values.iter().map(spelt).collect();
        let choice = Choice { name: name.to_owned(), place: table.key.clone(), options, values };
        for (index, (option, value)) in choice.options.iter().zip(&choice.values).enumerate() {
            let what = match plain(option).as_str() {
                RANDOM | BEST | "usual" => "that word is a policy",
                own if is_name(option) && choice.options[..index].iter().any(|other| plain(other) == own) => {
                    "it is there already"
                }
                _ => continue,
            };
            let problem = Problem::new(format!("`{option}` cannot be an option of `{name}`: {what}")).at(&value.place);
            self.errors.add(problem.help("give it another name"));
            return None;
        }
        let names = choice.options.iter().filter(|option| is_name(option) && plain(option) != "none");
        self.names.declare_options(&choice.noun(), names.map(String::as_str));
        Some(choice.into())
    }

    /// What both men make of every choice that they have in this attack.
    pub fn choose_both(&mut self, pair: [ScopeId; 2]) -> [Vec<ChoiceMade>; 2] {
        let choices: Vec<_> = self[pair[0]].choices.iter().map(|offered| offered.choice.clone()).collect();
        // Every `when` comes first, so that no choice is known yet to one that reads it.
        let are_open = pair.map(|who| choices.iter().map(|choice| self.is_open(who, choice)).collect::<Vec<_>>());
        let values = pair.map(|who| choices.iter().map(|choice| self.value(who, &choice.name).id).collect::<Vec<_>>());
        [0, 1].map(|side| {
            let each = choices.iter().zip(&are_open[side]).zip(&values[side]).map(|((choice, &is_open), &value)| {
                let reached = self.graph.reached([value], &[]);
                if let Some(read) = values[1 - side].iter().position(|foes| reached.contains(foes)) {
                    let what =
                        format!("reads his foe's `{}`, but both choose in secret and at once", choices[read].name);
                    let problem = self.about(pair[side], &choice.name, &what);
                    self.errors.add(problem.help("keep the foe's last choice in a counter, and read that"));
                }
                let best = self.peek(pair[side], &choice.key(BEST));
                ChoiceMade { is_open, index: self.index_of(pair[side], choice, value), best }
            });
            each.collect()
        })
    }

    /// What every reader of the results should know of these rules.
    pub fn note(&self) -> Option<String> {
        let choices = crate::words::listed(&self.left_to_chance.iter().collect::<Vec<_>>());
        (!choices.is_empty()).then(|| format!("Whoever has no policy for {choices} chooses at random."))
    }

    fn is_open(&mut self, who: ScopeId, choice: &Choice) -> NodeId {
        let key = choice.key("when");
        let is_open = self.once(who, &key, None, |binder| {
            let always = binder.graph.number(1);
            let when = binder.value_or(who, &key, always.into());
            Some(binder.graph.holds(when).into())
        });
        is_open.map_or_else(|| self.noted().id, |is_open| is_open.id)
    }

    fn index_of(&mut self, who: ScopeId, choice: &Choice, value: NodeId) -> NodeId {
        let index = self.graph.lookup(value, places(choice.options.iter().map(|option| self.names.number(option))));
        self.graph.require(index, 0, choice.options.len() as i64 - 1, self.no_option(who, choice))
    }

    fn no_option(&self, who: ScopeId, choice: &Choice) -> Problem {
        let problem = self.about(who, &choice.name, &format!("gives no option of the choice `{}`", choice.name));
        let options = choice.options.join("', '");
        problem.help(format!("give '{options}', a formula that ends in those, \"random\" or \"best\""))
    }

    /// The value of a choice of his.
    pub(super) fn decide(
        &mut self,
        who: ScopeId,
        OfferedChoice { choice, occasion }: &OfferedChoice,
        place: Option<&Place>,
    ) -> TypedNode {
        let first = self.graph.number(0);
        match *occasion {
            ChoiceOccasion::Idle => return self.option_at(choice, first),
            ChoiceOccasion::Founding(_) => {
                let random = self.at_random(who, choice, *occasion);
                return self.key(who, &choice.name, Some(random)).unwrap_or(random);
            }
            ChoiceOccasion::Attack { .. } => {}
        }
        let mut underway = self.underway.keys();
        if let Some(asker) = underway.find_map(|(_, word)| word.strip_prefix("choices.")?.strip_suffix(".when")) {
            let name = &choice.name;
            let cause =
                format!("the `when` of the choice `{asker}` reads the choice `{name}`, which is made only after it");
            let help =
                "let it read counters, traits and dice that no choice bears on; a counter can keep the last choice";
            return self.mistake(Problem { place: place.cloned(), ..Problem::new(cause) }.help(help));
        }
        let is_open = self.is_open(who, choice);
        let random = self.at_random(who, choice, *occasion);
        let by_default = TypedNode { id: self.graph.apply_number(Arithmetic::Add, random.id, 0), ..random };
        let policy = self.key(who, &choice.name, Some(by_default)).unwrap_or(by_default);
        if self.names.join(policy.value_type, random.value_type).is_none() {
            return self.mistake(self.no_option(who, choice));
        }
        if self.graph.reached([policy.id], &[]).contains(&by_default.id) {
            self.left_to_chance.insert(format!("`{}`", choice.name));
        }
        let first = self.option_at(choice, first);
        TypedNode { id: self.graph.choose(is_open, policy.id, first.id), ..first }
    }

    /// `random` or `best`, in the policy of a choice.
    pub(super) fn policy_word(&mut self, frame: &FormulaFrame, word: &str, place: &Place) -> Option<TypedNode> {
        let OfferedChoice { choice, occasion } = self[frame.who].choice(&frame.word)?.clone();
        match (word, occasion) {
            (RANDOM, _) => Some(self.at_random(frame.who, &choice, occasion)),
            (BEST, ChoiceOccasion::Attack { is_solved: true }) => self
                .once(frame.who, &choice.key(BEST), Some(place), |binder| {
                    binder.best_at.get_or_insert_with(|| place.clone());
                    let index = binder.graph.input((0, choice.options.len() as i64 - 1));
                    Some(index.into())
                })
                .map(|index| self.option_at(&choice, index.id)),
            (BEST, _) => {
                let cause = format!("`{}` is \"best\", which only a duel or a battle can be solved for", frame.rule);
                let help = "give an option, a formula or \"random\"; `munus strategy` searches for a good policy here";
                Some(self.refuse(cause, place, help))
            }
            _ => None,
        }
    }

    /// An option as the whole of a policy. It means that even where a weapon or a trait has its name.
    pub(super) fn bare_option(&mut self, frame: &FormulaFrame, word: &str) -> Option<TypedNode> {
        let choice = self[frame.who].choice(&frame.word)?.choice.clone();
        let is_option = plain(word) == "none" || self.names.is_in(&choice.noun(), word);
        let index = choice.options.iter().position(|option| plain(option) == plain(word)).filter(|_| is_option)?;
        let index = self.graph.number(index as i64);
        Some(self.option_at(&choice, index))
    }

    fn at_random(&mut self, who: ScopeId, choice: &Choice, occasion: ChoiceOccasion) -> TypedNode {
        let random = self.once(who, &choice.key(RANDOM), None, |binder| {
            Some(match occasion {
                ChoiceOccasion::Founding(index) => binder.any_option_at(who, choice, index),
                _ => {
                    let index = binder.lot_for(choice, binder[who].side);
                    binder.option_at(choice, index)
                }
            })
        });
        random.unwrap_or_else(|| self.noted())
    }

    /// The index of an option, by even chances.
    pub fn lot_for(&mut self, choice: &Choice, side: usize) -> NodeId {
        let name = fold(fold_text(fold_text(0, "choices"), &choice.name), side as u64);
        let term = DiceTerm { name, modifiers: DiceModifiers::default(), once: false };
        let die = self.graph.die(term, choice.options.len() as i64);
        let word = choice.name.as_str().into();
        self.graph.credit(die, &Origin { rule: choice.key(RANDOM).into(), word, side, place: choice.place.clone() });
        self.graph.apply_number(Arithmetic::Subtract, die, 1)
    }

    fn option_at(&mut self, choice: &Choice, index: NodeId) -> TypedNode {
        let (value_type, numbers) = self.names.indexed(&choice.noun(), choice.options.iter().map(String::as_str));
        TypedNode { id: self.graph.lookup(index, numbers), value_type }
    }

    /// The same where an option may be a number or a formula.
    fn any_option_at(&mut self, who: ScopeId, choice: &Choice, index: NodeId) -> TypedNode {
        let is_name = |option: &String| self.names.is_in(&choice.noun(), option);
        if choice.options.iter().any(is_name) {
            if let Some(at) = choice.options.iter().position(|option| plain(option) != "none" && !is_name(option)) {
                let cause = format!("the options of `{}` are names, but `{}` is none", choice.name, choice.options[at]);
                let help = "make all of them names, or all numbers and formulas";
                return self.refuse(cause, &choice.values[at].place, help);
            }
            return self.option_at(choice, index);
        }
        let mut frame = FormulaFrame::new(&self.scopes, who, &choice.key("options"), &choice.values[0].path);
        let mut values = Vec::new();
        for value in &choice.values {
            let Some(expr) = self.parse(value) else { return self.noted() };
            values.push(self.operand(&mut frame, &expr));
        }
        TypedNode { id: self.graph.pick(index, &values), value_type: ValueType::Number }
    }
}
