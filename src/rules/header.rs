//! The keys at the top of a scenario, which say what to play and for how long.

use toml::de::{DeTable, DeValue};

use super::book::RuleBook;
use super::convert::{Converter, Item};
use super::declaration::KindRules;
use crate::error::{Place, Problem};
use crate::names::composed;

/// Beyond this a float no longer counts by ones.
const MAX_TRIALS: f64 = 1e15;

/// The settings above a scenario's first heading, such as `kind` and `seed`. Of several files, the last wins.
#[derive(Debug, Clone, Default)]
pub(crate) struct Header {
    pub kind: Option<(String, Place)>,
    pub title: Option<String>,
    pub trials: Option<u64>,
    pub precision: Option<f64>,
    pub seed: Option<u64>,
}

impl Header {
    pub(super) fn read(&mut self, document: &DeTable, converter: &mut Converter) {
        for (key, item) in document {
            let place = converter.place(item.span());
            let read = self.set(key.get_ref(), item, &place);
            converter.errors.keep(read.map_err(|problem| problem.at(&place)));
        }
        if let (Some(_), Some(precision)) = (document.get("trials"), document.get("precision")) {
            let problem = Problem::new("`trials` and `precision` both say when to stop");
            converter.errors.add(problem.at(&converter.place(precision.span())).help("keep one of them"));
        }
    }

    fn set(&mut self, key: &str, item: &Item, place: &Place) -> Result<(), Problem> {
        let written = || match item.get_ref() {
            DeValue::String(text) => composed(text.trim()),
            _ => place.text().to_owned(),
        };
        match key {
            "kind" => self.kind = Some((written(), place.clone())),
            "title" => self.title = Some(text(item, key)?),
            "trials" => (self.trials, self.precision) = (Some(parse_trials(&written())?), None),
            "precision" => (self.trials, self.precision) = (None, Some(parse_precision(&written())?)),
            "seed" => self.seed = Some(parse_seed(&written())?),
            _ => {}
        }
        Ok(())
    }

    pub fn kind(&self, book: &RuleBook, file: &Place) -> Result<&'static KindRules, Problem> {
        let Some((kind, place)) = &self.kind else {
            let problem = Problem::new("this scenario does not say what `kind` it is").at(file);
            let (first, all) = (book.kinds[0].name, book.kind_names().join(", "));
            let help = format!("put a line such as `kind = \"{first}\"` above the first heading; the kinds are {all}");
            return Err(problem.help(help));
        };
        book.kind(kind).map_err(|problem| problem.at(place))
    }
}

pub(super) fn text(item: &Item, key: &str) -> Result<String, Problem> {
    item.get_ref().as_str().map(composed).ok_or_else(|| Problem::new(format!("`{key}` must be text, in quotes")))
}

/// A number without its `_`, and in tens if it is in one of TOML's other bases, as `0xFF` is.
fn decimal(text: &str) -> String {
    let text = text.trim().replace('_', "");
    let read = |(prefix, radix)| u128::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(read).map_or(text, |number| number.to_string())
}

/// A count of trials: `50000`, `1_000_000` or `1e6`.
pub(crate) fn parse_trials(text: &str) -> Result<u64, Problem> {
    let count = decimal(text).parse::<f64>().ok();
    // `10.000` is ten thousand in much of the world.
    let grouped = text.trim().split_once('.').is_some_and(|(_, rest)| rest == "000");
    match count.filter(|count| count.fract() == 0.0 && *count >= 1.0 && !grouped) {
        Some(count) if count <= MAX_TRIALS => Ok(count as u64),
        Some(_) => Err(Problem::new(format!("{text} trials are more than the limit of 1e15"))),
        None => Err(Problem::new(format!("the number of trials must be a whole number, 1 or more, not `{text}`"))
            .help("write it as 50000, 50_000 or 5e4")),
    }
}

/// A number, or a percentage as its share of 1, and which of the two it was.
pub(crate) fn number(text: &str) -> Option<(f64, bool)> {
    let text = decimal(text).replace(['−', '–'], "-");
    let (number, percent) = match text.strip_suffix('%') {
        // Moving the point in the text keeps "7%" equal to 0.07, which dividing would not.
        Some(digits) => (format!("{}e-2", digits.trim_end()).parse::<f64>(), true),
        None => (text.parse(), false),
    };
    Some((number.ok().filter(|number| number.is_finite())?, percent))
}

pub(crate) fn parse_precision(text: &str) -> Result<f64, Problem> {
    number(text).map(|(width, _)| width).filter(|width| *width > 0.0).ok_or_else(|| {
        Problem::new(format!("`precision` must be a number above 0, not `{text}`"))
            .help("it is half the width of an interval, such as 0.002 or \"0.2%\"")
    })
}

pub(crate) fn parse_seed(text: &str) -> Result<u64, Problem> {
    decimal(text).trim_end_matches(".0").parse().map_err(|_| {
        Problem::new(format!("`seed` must be a whole number, 0 or more, not `{text}`"))
            .help("for fresh dice, run with `--seed random`")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_number_may_be_in_any_of_tomls_bases() {
        assert_eq!(parse_seed("0xC0_FFEE"), Ok(12_648_430));
        assert_eq!(["0x1000", "0o10000", "0b1000000000000"].map(parse_trials), [Ok(4096), Ok(4096), Ok(4096)]);
        assert_eq!(number("0x10"), Some((16.0, false)));
        assert!(parse_seed("0x1_0000_0000_0000_0000").is_err() && parse_trials("0x0").is_err());
    }
}
