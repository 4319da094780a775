//! The choices of a fight or a contest, how often each option is taken, and what a search may try for them.

use std::sync::Arc;

use crate::bind::{Binder, Choice, RANDOM, Scope};
use crate::error::{Problem, Result};
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, NodeId};
use crate::play::builder::Changes;
use crate::play::cast::members;
use crate::play::counters::Counters;
use crate::play::effects::Choosing;
use crate::play::planned::{OutputUse, PlannedGame};
use crate::play::players::{Exception, Player, PlayerChoice, Players, PolicyTest, Stance};
use crate::rules::Rules;
use crate::rules::tree::{Setting, Table, Value};
use crate::stats::metric_key::{MetricFamily, MetricKey, MetricLabel, Unit};
use crate::stats::schema::{CounterId, Estimator, MetricSchema};
use crate::words::spoken;

/// Both men's signs must fit the solver's bits.
const MAX_CHOICES: usize = 15;

pub(crate) static CHOSEN: MetricFamily = MetricFamily::new(
    "chosen",
    Unit::Share,
    MetricLabel::Pair(|choice, rest| {
        let (option, name) = rest.split_once('.').unwrap_or((rest, ""));
        format!("share of {} choices by {name} that are \"{}\"", spoken(choice), spoken(option))
    }),
);

pub(crate) fn chosen_key(choice: &str, option: &str, name: &str) -> MetricKey {
    CHOSEN.of_pair(choice, &format!("{option}.{name}"))
}

/// The choices of a table such as `duel`, for those who have some counters.
pub(crate) fn declare(binder: &mut Binder, scope: &Scope, played: &str, counters: &Counters) -> Vec<Arc<Choice>> {
    let mut all = Vec::new();
    for (index, (name, table)) in binder.rules.members(&format!("{played}.choices")).enumerate() {
        let options =
            table.setting("options").and_then(|options| binder.errors.keep(options.list())).unwrap_or_default();
        let are_numbers = options.iter().all(|option| matches!(option.value, Value::Whole(_)));
        let is_named = |option: &Setting| matches!(&option.value, Value::Text(text) if !text.trim().is_empty() && !text.contains(['.', ',', ':', '\'']));
        let problem = if index == MAX_CHOICES {
            let problem = Problem::new(format!("there are more choices than the limit of {MAX_CHOICES}"));
            problem.at(&table.key).help("join some of them")
        } else if let Some(option) = options.iter().find(|option| !are_numbers && !is_named(option)) {
            let cause = format!("`{}` is no name, and the options of `{name}` are not all whole numbers", option.value);
            let help = "name each in quotes of its own, with no dot, comma or colon; a chart can give each its number";
            Problem::new(cause).at(&option.place).help(help)
        } else if is_taken(binder, scope, name) || counters.iter().any(|counter| counter.name == name) {
            let cause = format!("a choice cannot be named `{name}`, which is a rule, trait, counter, table or fact");
            let help = format!("choose another name, such as `{name}_choice`, and read it in a rule");
            Problem::new(cause).at(&table.key).help(help)
        } else {
            all.extend(binder.declare_choice(name, table, options.to_vec(), |_| !are_numbers));
            continue;
        };
        binder.errors.add(problem);
    }
    all
}

fn is_taken(binder: &Binder, scope: &Scope, name: &str) -> bool {
    let is_printed = scope.tables().any(|table| table.get(name).is_some_and(|entry| entry.is_printed()));
    let is_listed = ["tables", "weapons"].iter().any(|path| binder.rules.get(&format!("{path}.{name}")).is_some());
    let is_fact = scope.has_fact(name) || matches!(name, "attacking" | "attacks" | "turn" | "won" | "ending");
    is_printed || is_listed || is_fact
}

/// How many options there are in all. A man's counts are in that order.
pub(crate) fn option_count(choices: &[Arc<Choice>]) -> usize {
    choices.iter().map(|choice| choice.options.len()).sum()
}

/// What one man's `counts` become by the choices of a phase. `is_he` gives the node that is 1 if a participant is he.
pub(crate) fn counted(
    graph: &mut Graph,
    choices: &[Arc<Choice>],
    choosings: &[Choosing],
    counts: &[NodeId],
    is_he: impl Fn(&mut Graph, usize) -> Option<NodeId>,
) -> Changes {
    let mut next = counts.to_vec();
    for (man, choice, made) in choosings.iter().flat_map(|point| &point.made) {
        let Some(is_he) = is_he(graph, *man) else { continue };
        let is_counted = graph.and(is_he, made.is_open);
        let options = next[option_count(&choices[..*choice])..].iter_mut().take(choices[*choice].options.len());
        for (option, count) in (0..).zip(options) {
            let is_it = graph.is(made.index, option);
            let takes_it = graph.and(is_counted, is_it);
            *count = graph.apply(Arithmetic::Add, *count, takes_it);
        }
    }
    counts.iter().copied().zip(next).filter(|(count, next)| count != next).collect()
}

/// The same for all of a stage, each of whom has his own counts.
pub(crate) fn counted_for_each<'a>(
    graph: &mut Graph,
    choices: &[Arc<Choice>],
    choosings: &[Choosing],
    counts: impl IntoIterator<Item = &'a Vec<NodeId>>,
) -> Changes {
    let mut changes = Vec::new();
    for (index, counts) in counts.into_iter().enumerate() {
        changes
            .extend(counted(graph, choices, choosings, counts, |graph, man| (man == index).then(|| graph.number(1))));
    }
    changes
}

/// Adds the metrics of one who is named. For each option it gives two counters that its count must add to.
pub(crate) fn add_metrics(schema: &mut MetricSchema, choices: &[Arc<Choice>], name: &str) -> Vec<[CounterId; 2]> {
    let mut counters = Vec::new();
    for choice in choices {
        let per = schema.counter();
        for option in &choice.options {
            let of = schema.counter();
            schema.add(chosen_key(&choice.name, option, name), Estimator::Ratio { of, per });
            counters.push([of, per]);
        }
    }
    counters
}

/// The same for a game of one plan, in which `counts` are his.
pub(crate) fn record(game: &mut PlannedGame, choices: &[Arc<Choice>], name: &str, counts: &[NodeId]) {
    for ([of, per], &count) in add_metrics(&mut game.schema, choices, name).into_iter().zip(counts) {
        game.output(count, OutputUse::Counter(of));
        game.output(count, OutputUse::Counter(per));
    }
}

/// What a search may try for each choice of the table `fight`, as the policy under each of some `owners`.
pub(crate) fn for_players(rules: &Table, fight: &str, owners: &[String]) -> Vec<PlayerChoice> {
    let wounded = |(key, whose): (&'static str, &'static str)| {
        [30, 60].map(|mark| PolicyTest {
            formula: format!("{key} >= {mark}"),
            words: format!("when {whose} wounds are {mark}% or more"),
        })
    };
    let tests = [("wounds", "his"), ("foe.wounds", "his foe's")].into_iter().flat_map(wounded);
    with_tests(rules, fight, owners, &tests.chain([PolicyTest::coin()]).collect::<Vec<_>>())
}

/// The same for the table `played`, where a policy may make an exception if one of some `tests` holds.
pub(crate) fn with_tests(rules: &Table, played: &str, owners: &[String], tests: &[PolicyTest]) -> Vec<PlayerChoice> {
    let choice = |(name, table): (&str, &Table)| {
        let options = table.setting("options").and_then(|options| options.list().ok()).unwrap_or_default();
        let always = |option: &Arc<Setting>| {
            let (literal, words) = match option.read() {
                Value::Text(text) => (format!("'{text}'"), spoken(text)),
                number => (format!("({number})"), number.to_string()),
            };
            match table.get("allowed") {
                Some(_) => Stance::formula(
                    &format!("if(allowed({literal}), {literal}, random)"),
                    format!("choosing {words} whenever he may"),
                ),
                None => Stance::formula(&literal, format!("always choosing {words}")),
            }
        };
        let mut stances: Vec<Stance> = options.iter().map(always).collect();
        let exceptions = stances
            .iter()
            .flat_map(|stance| tests.iter().map(|test| Exception { test: test.clone(), stance: stance.clone() }))
            .collect();
        stances.push(Stance::formula(RANDOM, format!("choosing {} at random", spoken(name))));
        PlayerChoice {
            name: name.to_owned(),
            paths: owners.iter().map(|owner| format!("{owner}.{name}")).collect(),
            stances,
            exceptions,
        }
    };
    rules.members(&format!("{played}.choices")).map(choice).collect()
}

/// The two sides of a duel or a battle, as players.
pub(crate) static PLAYERS: Players = Players { list, noun: "side", is_solved: true };

fn list(rules: &Rules) -> Result<Vec<Player>> {
    let player = |(name, own): (&str, &Table)| Player {
        name: name.to_owned(),
        choices: for_players(rules, rules.kind.name, std::slice::from_ref(&own.path)),
    };
    Ok(members(rules)?.into_iter().map(player).collect())
}
