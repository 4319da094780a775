//! The rivals of a contest, as players.

use std::sync::Arc;

use crate::error::Result;
use crate::games::duel::fight::choices;
use crate::play::cast::members;
use crate::play::players::{Player, Players, PolicyTest};
use crate::rules::Rules;
use crate::rules::tree::{Setting, Table, Value};
use crate::words::{is_or_are, spoken};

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
fn tests(rules: &Rules) -> Vec<PolicyTest> {
    let mut tests = vec![PolicyTest::coin()];
    if let Some(&Value::Whole(last @ ..=FEW_ROUNDS)) = rules.setting("contest.max_rounds").map(|it| &it.value) {
        let from = |round| PolicyTest { formula: format!("round >= {round}"), words: format!("from round {round} on") };
        tests.extend((2..=last).map(from));
    }
    let counters = counters(rules);
    let lead = rules.setting("contest.finish.lead");
    for counter in counters.iter().filter(|counter| lead.is_some_and(|lead| lead.words().any(|word| word == *counter)))
    {
        tests.extend([-3, -1, 0, 1, 2, 4].map(|gap| trailing(counter, gap)));
    }
    for counter in counters.iter().take(MAX_COUNTERS) {
        tests.extend(MARKS.map(|mark| PolicyTest {
            formula: format!("{counter} >= {mark}"),
            words: format!("when his {} {} {mark} or more", spoken(counter), is_or_are(counter)),
        }));
    }
    tests
}

/// Whether the best of his foes is at least a `gap` ahead of him in a counter.
fn trailing(counter: &str, gap: i64) -> PolicyTest {
    let words = match gap {
        0 => "unless he leads".to_owned(),
        ..0 => format!("unless he leads by more than {}", -gap),
        _ => format!("when he trails by {gap} or more"),
    };
    let formula = format!("highest(foes, {counter}) - {counter} >= {gap}");
    PolicyTest { formula, words: format!("{words} in {}", spoken(counter)) }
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
