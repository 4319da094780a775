//! The keys that `tune` may change, and the values that each may take.

use crate::analysis::in_force::{self, numbers_in_play};
use crate::analysis::number::Number;
use crate::analysis::vary::{FLAG, Vary};
use crate::error::Result;
use crate::files::Files;
use crate::rules::Rules;
use crate::rules::join_set;
use crate::rules::tree::Value;
use crate::run::scenario::Variant;

/// These only keep play from going on for ever. They are no rules of a game.
const GUARDS: [&str; 3] = ["max_attacks", "max_bouts", "max_rounds"];
/// How many steps a number may go either way when the user gives no range: three times its size, within these.
const REACH: (i64, i64) = (8, 50);

/// A key that `tune` may change.
#[derive(Debug, Clone)]
pub(super) struct Knob {
    pub path: String,
    /// Its value as things stand, if that is known.
    pub now: Option<String>,
    /// Every other value that it may take, in order if they have one.
    pub notches: Vec<Notch>,
    pub ordered: bool,
}

/// One value that a knob may take.
#[derive(Debug, Clone)]
pub(super) struct Notch {
    pub value: String,
    /// How many steps above the present value it lies. Values without order are all one step away.
    pub offset: i64,
}

/// A change: the knobs that are turned, in order, each with its notch.
pub(super) type Change = Vec<(usize, usize)>;

impl Knob {
    /// One for each path of each `--vary`.
    pub fn given(varies: &[Vary], rules: &Rules) -> Vec<Self> {
        let knobs = varies.iter().flat_map(|vary| vary.paths.iter().map(|path| Self::new(path, &vary.values, rules)));
        knobs.filter(|knob| !knob.notches.is_empty()).collect()
    }

    /// One for each number in play.
    pub fn found(rules: &Rules) -> Vec<Self> {
        let knob = |(path, now): (String, Number)| {
            let reach = (now.whole().map_or(0, i64::saturating_abs) / now.stride() * 3).clamp(REACH.0, REACH.1);
            let notch = |offset| Some(Notch { value: now.playable(&path, offset)?.to_string(), offset });
            let notches = (-reach..=reach).filter(|offset| *offset != 0).filter_map(notch).collect();
            Self { path, now: Some(now.to_string()), notches, ordered: true }
        };
        let is_rule = |(path, _): &(String, Number)| !GUARDS.iter().any(|guard| path.ends_with(guard));
        numbers_in_play(rules).into_iter().filter(is_rule).map(knob).filter(|knob| !knob.notches.is_empty()).collect()
    }

    fn new(path: &str, values: &[String], rules: &Rules) -> Self {
        let home = in_force::number(rules, path);
        let now = home.map(|home| home.to_string()).or_else(|| in_force::value(rules, path).map(shown));
        let numbers: Option<Vec<(Number, &String)>> = values.iter().map(|it| Some((Number::parse(it)?, it))).collect();
        let Some(mut numbers) = numbers else {
            let others = values.iter().filter(|value| Some(*value) != now.as_ref());
            let notches = others.map(|value| Notch { value: value.clone(), offset: 1 }).collect();
            return Self { path: path.to_owned(), now, notches, ordered: false };
        };
        numbers.retain(|(number, _)| Some(*number) != home);
        numbers.sort_by(|a, b| a.0.mean().total_cmp(&b.0.mean()));
        let below = numbers.partition_point(|(number, _)| number.mean() < home.map_or(0.0, Number::mean)) as i64;
        let notch = |((_, value), place): ((Number, &String), i64)| Notch {
            value: value.clone(),
            offset: place - below + i64::from(place >= below),
        };
        Self { path: path.to_owned(), now, notches: numbers.into_iter().zip(0..).map(notch).collect(), ordered: true }
    }

    pub fn set(&self, notch: usize) -> String {
        join_set(&self.path, &self.notches[notch].value)
    }

    /// The notch one step nearer to the present value, unless that is the present value.
    pub fn nearer(&self, notch: usize) -> Option<usize> {
        let offset = self.notches[notch].offset;
        notch.checked_add_signed(-offset.signum() as isize).filter(|_| offset.abs() > 1)
    }
}

/// Fewer keys make a smaller change, and then fewer steps.
pub(super) fn size(knobs: &[Knob], change: &Change) -> (usize, u64) {
    (change.len(), change.iter().map(|&(knob, notch)| knobs[knob].notches[notch].offset.unsigned_abs()).sum())
}

pub(super) fn variant(files: &dyn Files, knobs: &[Knob], change: &Change) -> Result<Variant> {
    Variant::setting(files, FLAG, &change.iter().map(|&(knob, notch)| knobs[knob].set(notch)).collect::<Vec<_>>())
}

/// Each knob alone at either end, or at every notch if they have no order.
pub(super) fn extremes(files: &dyn Files, knobs: &[Knob]) -> Vec<Variant> {
    let ends = knobs.iter().enumerate().flat_map(|(index, knob)| {
        let last = knob.notches.len() - 1;
        (0..=last).filter(move |&notch| !knob.ordered || notch == 0 || notch == last).map(move |notch| (index, notch))
    });
    ends.filter_map(|end| variant(files, knobs, &vec![end]).ok()).collect()
}

fn shown(value: &Value) -> String {
    if let Value::Text(text) = value { text.clone() } else { value.to_string() }
}
