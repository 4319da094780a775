//! The keys that `tune` may change, and the values that each may take.

use crate::analysis::in_force::{self, numbers_in_play};
use crate::analysis::number::Steppable;
use crate::analysis::vary::{FLAG, Vary};
use crate::error::Result;
use crate::files::Files;
use crate::rules::tree::Value;
use crate::rules::{Assignment, Literal, Rules};
use crate::run::scenario::Variant;

/// These only keep play from going on for ever. They are no rules of a game.
const GUARDS: [&str; 3] = ["max_attacks", "max_bouts", "max_rounds"];
/// How many steps a number may go either way when the user gives no range: three times its size, within these.
const REACH: (i64, i64) = (8, 50);

/// A rule that `tune` may change, such as `fighter.health`, and the values that it may try there.
#[derive(Debug, Clone)]
pub(super) struct Tunable {
    pub path: String,
    /// What a sentence calls it.
    pub name: String,
    /// Its value as things stand, if that is known.
    pub now: Option<String>,
    /// Every other value that it may take, in order if they have one.
    pub options: Vec<ValueOption>,
    pub ordered: bool,
}

/// One value that `tune` may try for a rule.
#[derive(Debug, Clone)]
pub(super) struct ValueOption {
    pub value: Literal,
    /// How many steps above the present value it lies. Values without order are all one step away.
    pub offset: i64,
}

/// A candidate change to the rules: pairs of a `Tunable`'s index and its option's, sorted by the first.
pub(super) type Change = Vec<(usize, usize)>;

impl Tunable {
    /// One for each path of each `--vary`.
    pub fn given(varies: &[Vary], rules: &Rules) -> Vec<Self> {
        let tunables = varies.iter().flat_map(|vary| vary.paths.iter().map(|path| Self::new(path, vary, rules)));
        tunables.filter(|tunable| !tunable.options.is_empty()).collect()
    }

    /// One for each number in play.
    pub fn found(rules: &Rules) -> Vec<Self> {
        let tunable = |(path, now): (String, Steppable)| {
            let reach = (now.whole().map_or(0, i64::saturating_abs) / now.stride() * 3).clamp(REACH.0, REACH.1);
            let option = |offset| Some(ValueOption { value: now.playable(&path, offset)?.into(), offset });
            let options = (-reach..=reach).filter(|offset| *offset != 0).filter_map(option).collect();
            Self { name: rules.book.spoken_name(&path), path, now: Some(now.to_string()), options, ordered: true }
        };
        let is_rule = |(path, _): &(String, Steppable)| !GUARDS.iter().any(|guard| path.ends_with(guard));
        let tunables = numbers_in_play(rules).into_iter().filter(is_rule).map(tunable);
        tunables.filter(|tunable| !tunable.options.is_empty()).collect()
    }

    fn new(path: &str, vary: &Vary, rules: &Rules) -> Self {
        let home = in_force::number(rules, path);
        let now = home.map(|home| home.to_string()).or_else(|| in_force::value(rules, path).map(shown));
        let Some(mut numbers) = vary.numbers() else {
            let others = vary.values.iter().filter(|value| Some(&value.text) != now.as_ref());
            let options = others.map(|value| ValueOption { value: value.clone(), offset: 1 }).collect();
            return Self { path: path.to_owned(), name: rules.book.spoken_name(path), now, options, ordered: false };
        };
        numbers.retain(|(number, _)| Some(*number) != home);
        let below = numbers.partition_point(|(number, _)| number.mean() < home.map_or(0.0, Steppable::mean)) as i64;
        let option = |((_, value), place): ((Steppable, &Literal), i64)| ValueOption {
            value: value.clone(),
            offset: place - below + i64::from(place >= below),
        };
        Self {
            path: path.to_owned(),
            name: rules.book.spoken_name(path),
            now,
            options: numbers.into_iter().zip(0..).map(option).collect(),
            ordered: true,
        }
    }

    /// The option one step nearer to the present value, unless that is the present value.
    pub fn nearer(&self, option: usize) -> Option<usize> {
        let offset = self.options[option].offset;
        option.checked_add_signed(-offset.signum() as isize).filter(|_| offset.abs() > 1)
    }
}

/// Fewer keys make a smaller change, and then fewer steps.
pub(super) fn size(tunables: &[Tunable], change: &Change) -> (usize, u64) {
    let steps = change.iter().map(|&(tunable, option)| tunables[tunable].options[option].offset.unsigned_abs());
    (change.len(), steps.sum())
}

pub(super) fn assignments(tunables: &[Tunable], change: &Change) -> Vec<Assignment> {
    let assign =
        |tunable: &Tunable, option: usize| Assignment::new(&tunable.path, tunable.options[option].value.clone());
    change.iter().map(|&(tunable, option)| assign(&tunables[tunable], option)).collect()
}

pub(super) fn variant(files: &dyn Files, tunables: &[Tunable], change: &Change) -> Result<Variant> {
    Variant::setting(files, FLAG, &assignments(tunables, change))
}

/// Each key alone at either end, or at every option if they have no order.
pub(super) fn extremes(files: &dyn Files, tunables: &[Tunable]) -> Vec<Variant> {
    let ends = tunables.iter().enumerate().flat_map(|(index, tunable)| {
        let last = tunable.options.len() - 1;
        (0..=last)
            .filter(move |&option| !tunable.ordered || option == 0 || option == last)
            .map(move |option| (index, option))
    });
    ends.filter_map(|end| variant(files, tunables, &vec![end]).ok()).collect()
}

fn shown(value: &Value) -> String {
    if let Value::Text(text) = value { text.clone() } else { value.to_string() }
}
