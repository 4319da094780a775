//! The rivals of a contest, as players.

use std::sync::Arc;

use crate::error::Result;
use crate::games::duel::fight::choices;
use crate::play::cast::members;
use crate::play::players::{Player, Players};
use crate::rules::Rules;
use crate::rules::tree::{Setting, Table, Value};

/// A search tries the rounds of a contest that has no more than these, and the counters' values up to these.
const FEW_ROUNDS: i64 = 12;
const MARKS: [i64; 6] = [1, 2, 3, 5, 10, 20];
const MAX_COUNTERS: usize = 4;

pub(super) static PLAYERS: Players = Players { list, noun: "rival", is_solved: true };

fn list(rules: &Rules) -> Result<Vec<Player>> {
    let tests = tests(rules);
    let player = |(name, own): (&str, &Table)| Player {
        name: name.to_owned(),
        choices: choices::with_tests(rules, "contest", std::slice::from_ref(&own.path), &tests),
    };
    Ok(members(rules)?.into_iter().map(player).collect())
}

/// What a rival might go by: the round, whether he leads, and the counters that grow and shrink.
fn tests(rules: &Rules) -> Vec<String> {
    let mut tests = vec!["1d2 == 1".to_owned()];
    if let Some(&Value::Whole(last @ ..=FEW_ROUNDS)) = rules.setting("contest.max_rounds").map(|it| &it.value) {
        tests.extend((2..=last).map(|round| format!("round >= {round}")));
    }
    let counters = counters(rules);
    let lead = rules.setting("contest.finish.lead");
    for counter in counters.iter().filter(|counter| lead.is_some_and(|lead| lead.words().any(|word| word == *counter)))
    {
        tests.extend([-3, -1, 0, 1, 2, 4].map(|gap| format!("highest(foes, {counter}) - {counter} >= {gap}")));
    }
    for counter in counters.iter().take(MAX_COUNTERS) {
        tests.extend(MARKS.map(|mark| format!("{counter} >= {mark}")));
    }
    tests
}

/// The counters that some rule adds to, and that therefore hold numbers.
fn counters(rules: &Rules) -> Vec<String> {
    let is_of_contest = |setting: &&Arc<Setting>| setting.path.starts_with("contest.");
    let mut counters = indexmap::IndexSet::new();
    for setting in rules.settings().into_iter().filter(is_of_contest) {
        let adds = matches!(&setting.value, Value::Text(text) if text.contains('+'));
        counters.extend(setting.path.strip_prefix("contest.next.").filter(|_| adds).map(str::to_owned));
        counters.extend(setting.statements().filter_map(|statement| statement.added_to()));
    }
    counters.into_iter().collect()
}
