//! Binding a choice to the policy that picks its option.

use std::sync::Arc;

use super::choice::{ALLOWED, BEST, Choice, ChoiceOccasion, OfferedChoice, RANDOM};
use super::frame::FormulaFrame;
use super::names::places;
use super::{Binder, ScopeId, TypedNode, ValueType};
use crate::dice::{Comparison, DiceModifiers, PoolQuery, fold, fold_text};
use crate::error::{Place, Problem};
use crate::formula::graph::{DiceTerm, Node, NodeId, Origin};
use crate::formula::steps::StepFunction;
use crate::formula::{Arithmetic, Expr, USUAL};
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
        let numbers =
            values.iter().map(|it| if let Value::Whole(number) = it.value { Some(number) } else { None }).collect();
        let (place, is_limited) = (table.key.clone(), table.get(ALLOWED).is_some());
        let choice = Choice { name: name.to_owned(), place, options, numbers, is_limited, values };
        for (index, (option, value)) in choice.options.iter().zip(&choice.values).enumerate() {
            let what = match plain(option).as_str() {
                RANDOM | BEST | USUAL => "that word is a policy",
                _ if choice.numbers.is_some() && choice.options[..index].contains(option) => "it is there already",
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

    /// What every reader of the results should know of these rules.
    pub fn note(&self) -> Option<String> {
        let choices = crate::words::listed(&self.left_to_chance.iter().collect::<Vec<_>>());
        (!choices.is_empty()).then(|| format!("Whoever has no policy for {choices} chooses at random."))
    }

    pub(super) fn is_open(&mut self, who: ScopeId, choice: &Choice) -> NodeId {
        let key = choice.key("when");
        let is_open = self.once(who, &key, None, |binder| {
            let always = binder.graph.number(1);
            let when = binder.value_or(who, &key, always.into());
            Some(binder.graph.holds(when).into())
        });
        is_open.map_or_else(|| self.noted().id, |is_open| is_open.id)
    }

    /// For each option, 1 if he may take it. It is empty if he always may.
    pub(super) fn allowed(&mut self, who: ScopeId, choice: &Choice) -> Vec<NodeId> {
        let key = choice.key(ALLOWED);
        let of_option = |option: usize| {
            let may = self.once(who, &format!("{key} {option}"), None, |binder| {
                let (index, supposed) = (binder.graph.number(option as i64), binder.enter(binder[who].clone()));
                let value = binder.option_at(choice, index);
                binder[supposed].keyed_fact(&choice.name, value);
                Some(binder.holds(supposed, &key).into())
            });
            may.map_or_else(|| self.noted().id, |may| may.id)
        };
        (0..choice.options.len()).filter(|_| choice.is_limited).map(of_option).collect()
    }

    /// `allowed(OPTION)`, in the policy of a choice.
    pub(super) fn is_allowed(&mut self, frame: &mut FormulaFrame, choice: &Choice, option: &Expr) -> TypedNode {
        let first = self.graph.number(0);
        let sort = self.option_at(choice, first).value_type;
        let value = self.of_sort(frame, option, sort).id;
        let (index, allowed) = (self.index_of(frame.who, choice, value), self.allowed(frame.who, choice));
        if allowed.is_empty() { self.graph.number(1) } else { self.graph.pick(index, &allowed) }.into()
    }

    pub(super) fn index_of(&mut self, who: ScopeId, choice: &Choice, value: NodeId) -> NodeId {
        let of_names = || choice.options.iter().map(|option| self.names.number(option)).collect();
        let index = self.graph.lookup(value, places(choice.numbers.clone().unwrap_or_else(of_names).into_iter()));
        self.graph.require(index, 0, choice.options.len() as i64 - 1, self.no_option(who, choice))
    }

    fn no_option(&self, who: ScopeId, choice: &Choice) -> Problem {
        let problem = self.about(who, &choice.name, &format!("gives no option of the choice `{}`", choice.name));
        let options: Vec<String> = (0..choice.options.len()).map(|option| choice.literal(option)).collect();
        problem.help(format!("give {}, a formula that ends in those, \"random\" or \"best\"", options.join(", ")))
    }

    /// What his policy gives. Play refuses an option that he may not take, and a choice that leaves him none.
    fn vetted(&mut self, who: ScopeId, choice: &Choice, policy: NodeId) -> NodeId {
        let index = self.index_of(who, choice, policy);
        let (allowed, vetted) = (self.allowed(who, choice), self.option_at(choice, index).id);
        if allowed.is_empty() {
            return vetted;
        }
        let (name, first) = (&choice.name, choice.literal(0));
        let forbidden = self.about(who, name, &format!("gives an option of `{name}` that is not `allowed`"));
        let forbidden = forbidden.help(format!("let it ask first, as in \"if(allowed({first}), {first}, random)\""));
        let none = self.about(who, &choice.key(ALLOWED), &format!("leaves him no option of `{name}`"));
        let none = none.help("add an option that is always allowed, such as 'pass', or say `when` he has the choice");
        let [forbidden, none] = [forbidden, none].map(|problem| self.graph.add(Node::Refuse(problem.into())));
        let (may, has_one) = (self.graph.pick(index, &allowed), self.graph.any(allowed));
        let vetted = self.graph.choose(may, vetted, forbidden);
        self.graph.choose(has_one, vetted, none)
    }

    /// The value of a choice of his.
    pub(super) fn decide(
        &mut self,
        who: ScopeId,
        OfferedChoice { choice, occasion }: &OfferedChoice,
        place: Option<&Place>,
    ) -> TypedNode {
        let first = self.graph.number(0);
        let made = match *occasion {
            ChoiceOccasion::Idle => return self.option_at(choice, first),
            ChoiceOccasion::Founding(_) => {
                let random = self.at_random(who, choice, *occasion);
                return self.key(who, &choice.name, Some(random)).unwrap_or(random);
            }
            ChoiceOccasion::Open { made, .. } => made,
        };
        let mut underway = self.underway.keys();
        if let Some(asker) = underway.find_map(|(_, word)| word.strip_prefix("choices.")?.strip_suffix(".when")) {
            return self.mistake(Problem { place: place.cloned(), ..reads_a_choice(asker, "when", &choice.name) });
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
        let policy =
            if choice.numbers.is_some() || choice.is_limited { self.vetted(who, choice, policy.id) } else { policy.id };
        let mut id = self.graph.choose(is_open, policy, first.id);
        if let Some([is_made, index]) = made {
            let earlier = self.option_at(choice, index).id;
            id = self.graph.choose(is_made, earlier, id);
        }
        TypedNode { id, ..first }
    }

    /// `random` or `best`, in the policy of a choice.
    pub(super) fn policy_word(&mut self, frame: &FormulaFrame, word: &str, place: &Place) -> Option<TypedNode> {
        let OfferedChoice { choice, occasion } = self[frame.who].choice(&frame.word)?.clone();
        match (word, occasion) {
            (RANDOM, _) => Some(self.at_random(frame.who, &choice, occasion)),
            (BEST, ChoiceOccasion::Open { is_solved: true, .. }) => self
                .once(frame.who, &choice.key(BEST), Some(place), |binder| {
                    binder.best_at.get_or_insert_with(|| place.clone());
                    let index = binder.graph.input((0, choice.options.len() as i64 - 1));
                    Some(index.into())
                })
                .map(|index| {
                    // The solver tries every option before it knows which he may take.
                    let allowed = self.allowed(frame.who, &choice);
                    let index = if allowed.is_empty() {
                        index.id
                    } else {
                        let (may, first) = (self.graph.pick(index.id, &allowed), self.graph.number(1));
                        let instead = self.nth_allowed(&allowed, first);
                        self.graph.choose(may, index.id, instead)
                    };
                    self.option_at(&choice, index)
                }),
            (BEST, _) => {
                let cause = format!(
                    "`{}` is \"best\", which can be solved only for a duel, a battle, or a contest of one or two",
                    frame.rule
                );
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
                    let allowed = binder.allowed(who, choice);
                    let index = binder.lot_among(choice, &allowed, binder[who].side, binder[who].moment);
                    binder.option_at(choice, index)
                }
            })
        });
        random.unwrap_or_else(|| self.noted())
    }

    /// The index of an option, by even chances.
    pub fn lot_for(&mut self, choice: &Choice, side: usize) -> NodeId {
        self.lot_among(choice, &[], side, 0)
    }

    /// The same among those that are `allowed`, with the dice of a `moment`.
    fn lot_among(&mut self, choice: &Choice, allowed: &[NodeId], side: usize, moment: u64) -> NodeId {
        let name = fold(fold_text(fold_text(0, "choices"), &choice.name), side as u64);
        let term = DiceTerm {
            name: if moment == 0 { name } else { fold(name, moment) },
            modifiers: DiceModifiers::default(),
            once: false,
        };
        let die = if allowed.is_empty() {
            self.graph.die(term, choice.options.len() as i64)
        } else {
            let (count, open) = (self.graph.number(1), self.graph.sum(allowed.iter().copied()));
            let sides = self.graph.apply(Arithmetic::Max, open, count);
            self.graph.add(Node::Dice { term, count, sides, query: PoolQuery::Sum })
        };
        let word = choice.name.as_str().into();
        self.graph.credit(die, &Origin { rule: choice.key(RANDOM).into(), word, side, place: choice.place.clone() });
        if allowed.is_empty() {
            self.graph.apply_number(Arithmetic::Subtract, die, 1)
        } else {
            self.nth_allowed(allowed, die)
        }
    }

    /// The index of the `nth` option that is allowed, counting from 1, or of the last option if there are fewer.
    fn nth_allowed(&mut self, allowed: &[NodeId], nth: NodeId) -> NodeId {
        let (mut so_far, mut passed) = (self.graph.number(0), Vec::new());
        for &may in &allowed[..allowed.len() - 1] {
            so_far = self.graph.apply(Arithmetic::Add, so_far, may);
            passed.push(self.graph.compare(Comparison::Less, so_far, nth));
        }
        self.graph.sum(passed)
    }

    pub(super) fn option_at(&mut self, choice: &Choice, index: NodeId) -> TypedNode {
        if let Some(numbers) = &choice.numbers {
            return self.graph.lookup(index, StepFunction::by_index(numbers.iter().copied())).into();
        }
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

/// The mistake of a choice's `when` or `allowed` that reads a choice of the same step.
pub(super) fn reads_a_choice(asker: &str, key: &str, read: &str) -> Problem {
    let cause = format!("the `{key}` of the choice `{asker}` reads the choice `{read}`, which is made only after it");
    Problem::new(cause)
        .help("let it read counters, traits and dice that no choice bears on; a counter can keep the last choice")
}
