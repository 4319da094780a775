//! The choices of a fight, how often each option is taken, and what a search may try for them.

use std::sync::Arc;

use crate::bind::{Binder, Choice, ChoiceMade, RANDOM, Scope};
use crate::error::{Problem, Result};
use crate::formula::Arithmetic;
use crate::formula::graph::{Graph, NodeId};
use crate::play::cast::members;
use crate::play::planned::{OutputUse, PlannedGame};
use crate::play::players::{Player, PlayerChoice, Players, Stance};
use crate::play::summary::View;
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
        format!("share of {name}'s choices of {} that are {}", spoken(choice), spoken(option))
    }),
);

pub(crate) fn chosen_key(choice: &str, option: &str, name: &str) -> MetricKey {
    CHOSEN.of_pair(choice, &format!("{option}.{name}"))
}

/// The choices of the table that a fighter or an army plays.
pub(super) fn declare(binder: &mut Binder, scope: &Scope) -> Vec<Arc<Choice>> {
    let mut all = Vec::new();
    for (index, (name, table)) in scope.played.last().into_iter().flat_map(|table| table.members("choices")).enumerate()
    {
        let options =
            table.setting("options").and_then(|options| binder.errors.keep(options.list())).unwrap_or_default();
        let is_named = |option: &Setting| matches!(&option.value, Value::Text(text) if !text.trim().is_empty() && !text.contains(['.', ',', ':', '\'']));
        let problem = if index == MAX_CHOICES {
            let problem = Problem::new(format!("there are more choices than the limit of {MAX_CHOICES}"));
            problem.at(&table.key).help("join some of them")
        } else if let Some(option) = options.iter().find(|option| !is_named(option)) {
            let cause = format!("`{}` is no name, as each option of `{name}` must be", option.value);
            let help = "name each in quotes of its own, with no dot, comma or colon; a chart can give each its number";
            Problem::new(cause).at(&option.place).help(help)
        } else if is_taken(binder, scope, name) {
            let cause = format!("a choice cannot be named `{name}`, which is a rule, trait, counter, table or fact");
            let help = format!("choose another name, such as `{name}_choice`, and read it in a rule");
            Problem::new(cause).at(&table.key).help(help)
        } else {
            all.extend(binder.declare_choice(name, table, options.to_vec(), |_| true));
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
    is_printed || is_listed || is_fact || scope.entries("next").contains_key(name)
}

/// How many options there are in all. A man's counts are in that order.
pub(crate) fn option_count(choices: &[Arc<Choice>]) -> usize {
    choices.iter().map(|choice| choice.options.len()).sum()
}

/// A man's counts after an attack. They move only where `is_he` holds, if that is given.
pub(crate) fn counted(
    graph: &mut Graph,
    choices: &[Arc<Choice>],
    chosen: &[ChoiceMade],
    counts: &[NodeId],
    is_he: Option<NodeId>,
) -> Vec<NodeId> {
    let mut next = Vec::new();
    for (choice, chosen) in choices.iter().zip(chosen) {
        for option in 0..choice.options.len() as i64 {
            let is_it = graph.is(chosen.index, option);
            let is_counted = is_he.map_or(chosen.is_open, |is_he| graph.and(is_he, chosen.is_open));
            let takes_it = graph.and(is_counted, is_it);
            next.push(graph.apply(Arithmetic::Add, counts[next.len()], takes_it));
        }
    }
    next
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
    let choice = |(name, table): (&str, &Table)| {
        let options = table.setting("options").and_then(|options| options.list().ok()).unwrap_or_default();
        let options: Vec<_> = options.iter().filter_map(|option| option.text().ok()).collect();
        let always = options
            .iter()
            .map(|option| Stance::formula(&format!("'{option}'"), format!("always choosing {}", spoken(option))));
        let tests = ["wounds >= 30", "wounds >= 60", "foe.wounds >= 30", "foe.wounds >= 60", "1d2 == 1"];
        PlayerChoice {
            name: name.to_owned(),
            paths: owners.iter().map(|owner| format!("{owner}.{name}")).collect(),
            stances: always.chain([Stance::formula(RANDOM, format!("choosing {} at random", spoken(name)))]).collect(),
            exceptions: options.iter().flat_map(|option| tests.map(|test| (test, format!("'{option}'")))).collect(),
        }
    };
    rules.members(&format!("{fight}.choices")).map(choice).collect()
}

/// The two sides of a duel or a battle, as players.
pub(crate) static PLAYERS: Players = Players { list, noun: "side", work, is_solved: true };

fn list(rules: &Rules) -> Result<Vec<Player>> {
    let player = |(name, own): (&str, &Table)| Player {
        name: name.to_owned(),
        choices: for_players(rules, rules.kind.name, std::slice::from_ref(&own.path)),
    };
    Ok(members(rules)?.into_iter().map(player).collect())
}

fn work(base: &View) -> f64 {
    10.0 * base.rows.values().find(|row| row.metric == "attacks").and_then(|row| row.value).unwrap_or(1.0)
}
