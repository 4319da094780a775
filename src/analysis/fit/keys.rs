//! What a history says of each key that was varied, and of the value that the rules give it.

use serde_json::{Value, json};

use super::likelihood::Fitted;
use crate::analysis::in_force;
use crate::analysis::number::Number;
use crate::analysis::paste::value;
use crate::analysis::vary::Vary;
use crate::rules::Rules;
use crate::words::listed;

/// One `--vary`, judged.
pub(super) struct FittedKey<'a> {
    pub vary: &'a Vary,
    pub best: &'a str,
    /// Whether all its values give the same.
    pub is_flat: bool,
    /// The values that were tried and cannot be ruled out.
    open: Vec<&'a str>,
    /// If all are numbers or dice: the lower and the upper end of where the true value may lie.
    range: Option<[End<'a>; 2]>,
    /// The value that the rules give it and whether that may be the true one, if what was tried can tell.
    own: Option<(String, bool)>,
}

/// One end of a range.
struct End<'a> {
    number: Number,
    text: &'a str,
    reach: Reach,
}

/// Why a range ends where it does.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// The very next value is ruled out.
    Sharp,
    /// The end itself is ruled out, but the values short of it were not tried.
    Neighbour,
    /// Nothing beyond it was tried.
    Edge,
}

impl<'a> FittedKey<'a> {
    pub fn all(varies: &'a [Vary], fitted: &Fitted, rules: &Rules) -> Vec<Self> {
        // The last `--vary` runs fastest.
        let stride = |at: usize| varies[at + 1..].iter().map(|vary| vary.values.len()).product();
        varies.iter().enumerate().map(|(at, vary)| Self::new(vary, stride(at), fitted, rules)).collect()
    }

    /// Its next value is that of the candidate `stride` further on.
    fn new(vary: &'a Vary, stride: usize, fitted: &Fitted, rules: &Rules) -> Self {
        let values = &vary.values;
        let place = |candidate: usize| candidate / stride % values.len();
        let is_alike =
            |candidate: usize| fitted.scores[candidate] == fitted.scores[candidate - place(candidate) * stride];
        let is_open = |at: &usize| fitted.plausible.iter().any(|&candidate| place(candidate) == *at);
        let open: Vec<&str> = (0..values.len()).filter(is_open).map(|at| values[at].as_str()).collect();
        let is_flat = values.len() > 1 && (0..fitted.scores.len()).all(is_alike);
        let key =
            Self { vary, best: &values[place(fitted.best)], is_flat, range: range(values, &open), open, own: None };
        let own: Option<Vec<_>> = vary.paths.iter().map(|path| key.judge(rules, path)).collect();
        // The paths of a pattern were tried only at one value for all.
        let own = own.filter(|own| own.iter().all(|other| *other == own[0])).and_then(|mut own| own.pop());
        Self { own, ..key }
    }

    fn judge(&self, rules: &Rules, path: &str) -> Option<(String, bool)> {
        let (Some([low, high]), Some(own)) = (&self.range, in_force::number(rules, path)) else {
            let own = value(&in_force::value(rules, path)?.to_string());
            let tried = self.vary.values.iter().find(|tried| value(tried) == own)?;
            return Some((tried.clone(), self.open.contains(&tried.as_str())));
        };
        if let Some(tried) = self.vary.values.iter().find(|tried| Number::parse(tried) == Some(own)) {
            return Some((tried.clone(), self.open.contains(&tried.as_str())));
        }
        // Dice of one mean may fall very differently, so only a whole number is judged untried.
        let [own, least, most] = [own.whole()?, low.number.whole()?, high.number.whole()?];
        let passed = [(own < least, low), (own > most, high)].into_iter().find(|(is_beyond, _)| *is_beyond);
        passed.filter(|(_, end)| end.reach != Reach::Edge).map(|_| (own.to_string(), false))
    }

    pub fn rules_out_its_own(&self) -> bool {
        matches!(self.own, Some((_, false)))
    }

    pub fn finding(&self) -> String {
        let (path, best) = (&self.vary.path, self.best);
        if self.is_flat {
            return format!("The history says nothing of {path}: it bears on no bout or verdict there.");
        }
        let has = |reach| self.range.iter().flatten().any(|end| end.reach == reach);
        let rest = match &self.range {
            Some([low, high]) if has(Reach::Neighbour) => {
                format!(
                    "the true value may lie anywhere from {} to {}. Smaller steps would narrow that",
                    low.text, high.text
                )
            }
            _ if self.open.len() == 1 => "it rules out every other value that was tried".to_owned(),
            Some([low, high]) => format!("it cannot rule out {} to {}", low.text, high.text),
            None => format!("it cannot rule out {}", listed(&self.open)),
        };
        let edge = if has(Reach::Edge) { " Values beyond those that were tried may fit too." } else { "" };
        let own = match &self.own {
            Some((own, true)) => format!(" The rules' own {own} fits."),
            Some((own, false)) => format!(" The rules' own {own} is ruled out."),
            None => String::new(),
        };
        format!("The history is likeliest with {path} = {best}, and {rest}.{edge}{own}")
    }

    pub fn json(&self) -> Value {
        let [low, high] = [0, 1].map(|end| self.range.as_ref().map(|range| value(range[end].text)));
        json!({ "low": low, "high": high, "values": self.open.iter().map(|text| value(text)).collect::<Value>() })
    }
}

/// The true value need not be one that was tried, so a range reaches over untried ones to the next that is ruled out.
fn range<'a>(values: &'a [String], open: &[&str]) -> Option<[End<'a>; 2]> {
    let mut tried: Vec<(Number, &str)> =
        values.iter().map(|text| Some((Number::parse(text)?, text.as_str()))).collect::<Option<_>>()?;
    tried.sort_by(|a, b| a.0.mean().total_cmp(&b.0.mean()));
    let end = |last_open: usize, step: i64| {
        let (number, text) = tried[last_open];
        let next = if number.whole().is_some() { number.plus(step) } else { number.moved(step) };
        match last_open.checked_add_signed(step as isize).and_then(|beyond| tried.get(beyond)) {
            None => End { number, text, reach: Reach::Edge },
            Some(&(beyond, _)) if next == Some(beyond) => End { number, text, reach: Reach::Sharp },
            Some(&(number, text)) => End { number, text, reach: Reach::Neighbour },
        }
    };
    let is_open = |(_, text): &(Number, &str)| open.contains(text);
    Some([end(tried.iter().position(is_open)?, -1), end(tried.iter().rposition(is_open)?, 1)])
}
