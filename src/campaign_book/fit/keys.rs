//! What a history says of each key that was varied, and of the value that the rules give it.

use serde_json::{Value, json};

use super::likelihood::Fitted;
use crate::analysis::in_force;
use crate::analysis::number::Steppable;
use crate::analysis::vary::{Vary, combinations};
use crate::rules::{Literal, Rules};
use crate::words::listed;

/// What `fit` concludes about one key given by `--vary`: its likeliest value, and those that cannot be ruled out.
pub(super) struct FittedKey<'a> {
    pub vary: &'a Vary,
    pub best: &'a Literal,
    /// Whether the history is equally likely under all its values, and so says nothing of the key.
    pub is_flat: bool,
    /// The values that were tried and cannot be ruled out.
    open: Vec<&'a Literal>,
    /// If all are numbers or dice: the lower and the upper end of where the true value may lie.
    range: Option<[RangeEnd<'a>; 2]>,
    /// The value that the rules give it and whether that may be the true one, if what was tried can tell.
    own: Option<(String, bool)>,
}

/// The lower or upper end of the range in which a fitted key's true value may lie.
struct RangeEnd<'a> {
    number: Steppable,
    /// The same value as `number`, as `--vary` wrote it.
    given: &'a Literal,
    reason: EndReason,
}

/// Why the range of a key's values that `fit` cannot rule out stops at this end.
#[derive(Clone, Copy, PartialEq)]
enum EndReason {
    /// This end fits, and the very next value was ruled out.
    Sharp,
    /// Untried values follow the last that fits, so the range reaches to the nearest that was ruled out.
    Neighbour,
    /// This end fits and is the furthest tried, so values beyond it may fit too.
    Edge,
}

impl<'a> FittedKey<'a> {
    pub fn all(varies: &'a [Vary], fitted: &Fitted, rules: &Rules) -> Vec<Self> {
        // The last `--vary` runs fastest.
        let stride = |at: usize| combinations(&varies[at + 1..]);
        varies.iter().enumerate().map(|(at, vary)| Self::new(vary, stride(at), fitted, rules)).collect()
    }

    /// Its next value is that of the candidate `stride` further on.
    fn new(vary: &'a Vary, stride: usize, fitted: &Fitted, rules: &Rules) -> Self {
        let values = &vary.values;
        let place = |candidate: usize| candidate / stride % values.len();
        let is_alike =
            |candidate: usize| fitted.scores[candidate] == fitted.scores[candidate - place(candidate) * stride];
        let is_open = |at: &usize| fitted.plausible.iter().any(|&candidate| place(candidate) == *at);
        let open: Vec<_> = (0..values.len()).filter(is_open).map(|at| &values[at]).collect();
        let is_flat = values.len() > 1 && (0..fitted.scores.len()).all(is_alike);
        let key = Self { vary, best: &values[place(fitted.best)], is_flat, range: range(vary, &open), open, own: None };
        let own: Option<Vec<_>> = vary.paths.iter().map(|path| key.judge(rules, path)).collect();
        // The paths of a pattern were tried only at one value for all.
        let own = own.filter(|own| own.iter().all(|other| *other == own[0])).and_then(|mut own| own.pop());
        Self { own, ..key }
    }

    fn judge(&self, rules: &Rules, path: &str) -> Option<(String, bool)> {
        let judged = |tried: &Literal| (tried.text.clone(), self.open.contains(&tried));
        let (Some([low, high]), Some(own)) = (&self.range, in_force::number(rules, path)) else {
            let own = toml::Value::from(in_force::value(rules, path)?);
            return self.vary.values.iter().find(|tried| tried.value == own).map(judged);
        };
        if let Some(tried) = self.vary.values.iter().find(|tried| Steppable::held_by(&tried.value) == Some(own)) {
            return Some(judged(tried));
        }
        // Dice of one mean may fall very differently, so only a whole number is judged untried.
        let [own, least, most] = [own.whole()?, low.number.whole()?, high.number.whole()?];
        let passed = [(own < least, low), (own > most, high)].into_iter().find(|(is_beyond, _)| *is_beyond);
        passed.filter(|(_, end)| end.reason != EndReason::Edge).map(|_| (own.to_string(), false))
    }

    pub fn rules_out_its_own(&self) -> bool {
        matches!(self.own, Some((_, false)))
    }

    pub fn finding(&self) -> String {
        let (path, best) = (&self.vary.path, &self.best.text);
        if self.is_flat {
            return format!("The history says nothing of {path}: it bears on no bout or verdict there.");
        }
        let has = |reason| self.range.iter().flatten().any(|end| end.reason == reason);
        let rest = match self.range.as_ref().map(|ends| ends.each_ref().map(|end| &end.given.text)) {
            Some([low, high]) if has(EndReason::Neighbour) => {
                format!("the true value may lie anywhere from {low} to {high}. Smaller steps would narrow that")
            }
            _ if self.open.len() == 1 => "it rules out every other value that was tried".to_owned(),
            Some([low, high]) => format!("it cannot rule out {low} to {high}"),
            None => format!("it cannot rule out {}", listed(&self.open.iter().map(|it| &it.text).collect::<Vec<_>>())),
        };
        let edge = if has(EndReason::Edge) { " Values beyond those that were tried may fit too." } else { "" };
        let own = match &self.own {
            Some((own, true)) => format!(" The rules' own {own} fits."),
            Some((own, false)) => format!(" The rules' own {own} is ruled out."),
            None => String::new(),
        };
        format!("The history is likeliest with {path} = {best}, and {rest}.{edge}{own}")
    }

    pub fn json(&self) -> Value {
        let [low, high] = [0, 1].map(|end| self.range.as_ref().map(|range| range[end].given));
        json!({ "low": low, "high": high, "values": self.open })
    }
}

/// The true value need not be one that was tried, so a range reaches over untried ones to the next that is ruled out.
fn range<'a>(vary: &'a Vary, open: &[&Literal]) -> Option<[RangeEnd<'a>; 2]> {
    let tried = vary.numbers()?;
    let end = |last_open: usize, step: i64| {
        let (number, given) = tried[last_open];
        let next = if number.whole().is_some() { number.plus(step) } else { number.moved(step) };
        match last_open.checked_add_signed(step as isize).and_then(|beyond| tried.get(beyond)) {
            None => RangeEnd { number, given, reason: EndReason::Edge },
            Some(&(beyond, _)) if next == Some(beyond) => RangeEnd { number, given, reason: EndReason::Sharp },
            Some(&(number, given)) => RangeEnd { number, given, reason: EndReason::Neighbour },
        }
    };
    let is_open = |(_, given): &(Steppable, &Literal)| open.contains(given);
    Some([end(tried.iter().position(is_open)?, -1), end(tried.iter().rposition(is_open)?, 1)])
}
