//! A scenario's `[[checks]]`.

use toml::de::{DeTable, DeValue};

use super::convert::{Converter, Item};
use super::header;
use crate::error::{Error, Place, Problem, Result};
use crate::names::BASE;

pub(super) const KEYS: [&str; 5] = ["metric", "variant", "min", "max", "max_change"];

/// One of a scenario's `[[checks]]`: bounds that a metric must keep within for `munus check` to pass.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Check {
    /// A metric, or a pattern such as `win_rate.*`.
    pub metric: String,
    /// One of the scenario's variants, or `base`.
    pub variant: String,
    pub min: Option<Bound>,
    pub max: Option<Bound>,
    /// How far the metric may move from its figure in the earlier run given by `--baseline`.
    pub max_change: Option<Bound>,
    /// Where its `metric` stands.
    pub place: Place,
}

/// A `min`, `max` or `max_change` of a check.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bound {
    /// `"45%"` is 0.45.
    pub value: f64,
    /// Whether it was written as a percentage.
    pub percent: bool,
}

/// Each check, with where it names its variant.
pub(super) fn read(item: &Item, converter: &mut Converter) -> Vec<(Check, Place)> {
    let misplaced = |place: Place| {
        let problem = Problem::new("`checks` must be a list of tables").at(&place);
        Error::from(problem.help("begin each check with `[[checks]]`, in double brackets"))
    };
    let Some(items) = item.get_ref().as_array() else {
        converter.errors.add(misplaced(converter.place(item.span())));
        return Vec::new();
    };
    let mut checks = Vec::new();
    for item in items {
        let place = converter.place(item.span());
        let check = match item.get_ref() {
            _ if converter.errors.is_full() => break,
            DeValue::Table(table) => read_one(table, place, converter),
            _ => Err(misplaced(place)),
        };
        checks.extend(converter.errors.keep(check));
    }
    checks
}

fn read_one(table: &DeTable, heading: Place, converter: &Converter) -> Result<(Check, Place)> {
    let mut errors = Error::default();
    let (metric, variant) = (String::new(), BASE.to_owned());
    let mut check = Check { metric, variant, min: None, max: None, max_change: None, place: heading.clone() };
    let mut variant_at = heading.clone();
    for (key, item) in table {
        let (name, place) = (key.get_ref().as_ref(), converter.place(item.span()));
        let text = || header::text(item, name).map(|text| text.trim().to_owned()).map_err(|problem| problem.at(&place));
        let read = match name {
            "metric" => text().map(|metric| (check.metric, check.place) = (metric, place.clone())),
            "variant" => text().map(|variant| (check.variant, variant_at) = (variant, place.clone())),
            "min" => bound(item, name, &place).map(|bound| check.min = Some(bound)),
            "max" => bound(item, name, &place).map(|bound| check.max = Some(bound)),
            "max_change" => bound(item, name, &place).map(|bound| check.max_change = Some(bound)),
            _ => Err(Problem::new(format!("a check has no key `{name}`"))
                .at(&converter.place(key.span()))
                .suggest(name, KEYS)),
        };
        errors.keep(read);
    }
    errors.or(())?;
    check_bounds(&check).map_err(|problem| problem.at(&heading))?;
    Ok((check, variant_at))
}

fn bound(item: &Item, key: &str, place: &Place) -> Result<Bound, Problem> {
    let (value, percent) = header::number(item.get_ref().as_str().unwrap_or(place.text())).ok_or_else(|| {
        Problem::new(format!("`{key}` must be a number or a percentage")).at(place).help("such as 0.45 or \"45%\"")
    })?;
    Ok(Bound { value, percent })
}

/// Refuses a check that bounds nothing, or that can never pass.
fn check_bounds(check: &Check) -> Result<(), Problem> {
    Err(match (check.min, check.max, check.max_change) {
        _ if check.metric.is_empty() => {
            Problem::new("this check names no `metric`").help("add a line such as metric = \"win_rate.*\"")
        }
        (None, None, None) => Problem::new("this check has no bound").help("give it `min`, `max` or `max_change`"),
        (Some(min), Some(max), _) if min.percent == max.percent && min.value > max.value => {
            Problem::new("this check's `min` is above its `max`, so it can never pass")
        }
        (_, _, Some(change)) if change.value < 0.0 => {
            Problem::new("this check's `max_change` is below 0").help("it bounds a change in either direction")
        }
        _ => return Ok(()),
    })
}
