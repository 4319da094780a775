//! `--vary PATH=VALUES`: a list of values, ranges, and `*` for every name.

use indexmap::IndexSet;

use super::every_name::{EVERY_NAME, NameSearch};
use super::number::Steppable;
use crate::error::{Error, Place, Problem, Result, Source};
use crate::formula::USUAL;
use crate::rules::tree::Table;
use crate::rules::{Assignment, Literal, MAX_VARIANTS, split_set};
use crate::run::pattern;
use crate::run::runner::Observer;
use crate::run::scenario::Scenario;

pub(crate) const FLAG: &str = "--vary";

/// One parsed `--vary`, such as `mercy.threshold=5..9`: a rule's path, and the values to try there.
#[derive(Debug, Clone)]
pub(crate) struct Vary {
    /// The path as typed, but without quotes. It may hold `*`.
    pub(crate) path: String,
    /// The paths that it stands for.
    pub(crate) paths: Vec<String>,
    pub(crate) values: Vec<Literal>,
}

impl Vary {
    pub fn parse_all(texts: &[String], scenario: &Scenario, observer: &dyn Observer) -> Result<Vec<Self>> {
        let (mut errors, mut all, mut seen) = (Error::default(), Vec::new(), IndexSet::new());
        for text in texts {
            let place = Place::whole(&Source::new(FLAG, text));
            let vary = Self::parse(text, &scenario.loaded.base).and_then(|vary| {
                let Some(path) = vary.paths.iter().find(|it| !seen.insert((*it).clone())) else { return Ok(vary) };
                Err(Problem::new(format!("`{path}` is varied twice")).help("list all its values in one `--vary`"))
            });
            let Some(vary) = errors.keep(vary.map_err(|problem| problem.at(&place))) else { continue };
            all.extend(errors.keep(vary.with_every_name(scenario, &place, observer)));
        }
        errors.or(all)
    }

    /// The same, with the names that a `*` among its values stands for.
    fn with_every_name(mut self, scenario: &Scenario, place: &Place, observer: &dyn Observer) -> Result<Self> {
        if let Some(at) = self.values.iter().position(|value| value.text == EVERY_NAME) {
            let mut names = NameSearch { scenario, paths: &self.paths, place }.values(observer)?;
            names.retain(|name| self.values.iter().all(|listed| listed.value != name.value));
            self.values.splice(at..=at, names);
        }
        Ok(self)
    }

    fn parse(text: &str, rules: &Table) -> Result<Self, Problem> {
        let form = || {
            Problem::new("this is not PATH=VALUES")
                .help("write a range or a list: mercy.threshold=5..9, mercy.roll=1d6,1d8")
        };
        let (path, list) = split(text, rules).ok_or_else(form)?;
        let mut values = IndexSet::new();
        for item in items(list) {
            match item.split_once("..") {
                _ if item.is_empty() => return Err(form()),
                Some((first, rest)) => values.extend(range(first, rest)?.take(MAX_VARIANTS + 1)),
                // A table's rows are written with a dash. Anywhere else, 5-9 would pass for -4.
                None if let Some(range) = dashed(item).filter(|_| !path.starts_with("tables.")) => {
                    return Err(
                        Problem::new(format!("`{item}` is a subtraction")).help(format!("for a range, write {range}"))
                    );
                }
                None => drop(values.insert(item.to_owned())),
            }
            if values.len() > MAX_VARIANTS {
                return Err(too_many());
            }
        }
        let values = values.iter().map(|text| Literal::parse(text)).collect();
        Ok(Self { paths: expand(&path, rules)?, path, values })
    }

    /// One of its values at each of its paths.
    pub(crate) fn assign(&self, value: &Literal) -> impl Iterator<Item = Assignment> {
        self.paths.iter().map(|path| Assignment::new(path, value.clone()))
    }

    /// Its values as they were typed.
    pub(crate) fn texts(&self) -> Vec<String> {
        self.values.iter().map(|value| value.text.clone()).collect()
    }

    /// Its values with the lowest mean first, if all are numbers or dice.
    pub(crate) fn numbers(&self) -> Option<Vec<(Steppable, &Literal)>> {
        let numbers = self.values.iter().map(|given| Some((Steppable::held_by(&given.value)?, given)));
        let mut numbers: Vec<_> = numbers.collect::<Option<_>>()?;
        numbers.sort_by(|a, b| a.0.mean().total_cmp(&b.0.mean()));
        Some(numbers)
    }
}

/// How many combinations of their values there are.
pub(crate) fn combinations(axes: &[Vary]) -> usize {
    axes.iter().fold(1, |count, axis| count.saturating_mul(axis.values.len()))
}

/// The value of each in one combination. The last `--vary` runs fastest.
pub(crate) fn values_at(axes: &[Vary], cell: usize) -> impl Iterator<Item = &Literal> {
    let value = move |at: usize| &axes[at].values[cell / combinations(&axes[at + 1..]) % axes[at].values.len()];
    (0..axes.len()).map(value)
}

/// The path and the values. A name that the rules have may hold `=` without quotes.
fn split<'a>(text: &'a str, rules: &Table) -> Option<(String, &'a str)> {
    let known = text.match_indices('.').take_while(|(dot, _)| rules.table(&text[..*dot]).is_some()).last();
    let (table, rest) = text.split_at(known.map_or(0, |(dot, _)| dot + 1));
    split_set(rest).map(|(path, list)| (format!("{table}{path}"), list))
}

pub(crate) fn too_many() -> Problem {
    Problem::new("that makes more variants than the limit of 10,000").help("take larger steps, as in 0..1000:50")
}

/// The parts between commas, leaving alone those within brackets or quotes.
pub(crate) fn items(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quoted) = (0_i32, false);
    let parts = list.split(move |letter| {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '"' => quoted = !quoted,
            _ => {}
        }
        letter == ',' && depth <= 0 && !quoted
    });
    parts.map(str::trim)
}

/// The range that two whole numbers with a dash between them were meant to be.
fn dashed(item: &str) -> Option<String> {
    let (first, last) = item.split_once(['-', '–', '−'])?;
    let [first, last] = [first, last].map(|end| Steppable::parse(end)?.whole());
    Some(format!("{}..{}", first?, last?))
}

fn range(first: &str, rest: &str) -> Result<Box<dyn Iterator<Item = String>>, Problem> {
    let wrong = |cause: &str| {
        Problem::new(format!("the range `{first}..{rest}` {cause}")).help(
            "a range runs upwards and includes both ends: 5..9, 20..80:10, usual-2..usual+2, 1d4..1d12 or 1d8..1d8+4",
        )
    };
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let step = Steppable::parse(step).and_then(Steppable::whole).filter(|step| *step > 0);
    let step = step.ok_or_else(|| wrong("needs a whole step of 1 or more"))?;
    if [first, last].iter().any(|end| end.trim_start().starts_with('+')) {
        let [from, to] = [first, last].map(|end| end.trim().trim_start_matches('+'));
        let help = format!("to add, write usual+{from}..usual+{to}; to replace, write {from}..{to}").replace("+-", "-");
        return Err(wrong("could add to the rule, or replace it").help(help));
    }
    let added = |end: &str| if end.trim() == USUAL { Some(0) } else { Steppable::added_to_usual(end) };
    let changes = added(first).zip(added(last)).map(|(first, last)| (Steppable::Whole(first), Steppable::Whole(last)));
    let ends = changes.or_else(|| Steppable::parse(first).zip(Steppable::parse(last)));
    let values: Box<dyn Iterator<Item = Steppable>> = match ends
        .ok_or_else(|| wrong("needs whole numbers or plain dice at both ends"))?
    {
        (first, last) if first.mean() > last.mean() => return Err(wrong("runs backwards")),
        (Steppable::Whole(first), Steppable::Whole(last)) => {
            Box::new((first..=last).step_by(step as usize).map(Steppable::Whole))
        }
        (first, last) => {
            let dice = first.dice_up_to(last).ok_or_else(|| wrong("must change only the sides, or only the bonus"))?;
            Box::new(dice.step_by(step as usize))
        }
    };
    let is_bracketed = first.trim_start().starts_with('(');
    Ok(Box::new(values.map(move |value| match value {
        Steppable::Whole(less @ ..0) if changes.is_some() => format!("usual - {}", less.unsigned_abs()),
        _ if changes.is_some() => format!("usual + {value}"),
        Steppable::Whole(..0) if is_bracketed => format!("({value})"),
        _ => value.to_string(),
    })))
}

/// A key with `*` stands for each key there that matches it.
fn expand(path: &str, rules: &Table) -> Result<Vec<String>, Problem> {
    let keys: Vec<&str> = path.split('.').collect();
    let mut paths = vec![String::new()];
    for (depth, key) in keys.iter().enumerate() {
        let is_last = depth + 1 == keys.len();
        let beneath = |above: &String| -> Vec<String> {
            let joined = |key: &str| if above.is_empty() { key.to_owned() } else { format!("{above}.{key}") };
            if !key.contains('*') {
                return vec![joined(key)];
            }
            let entries = rules.table(above).into_iter().flat_map(|table| &table.entries);
            let fitting =
                entries.filter(|(name, entry)| pattern::matches(key, name) && entry.table().is_none() == is_last);
            fitting.map(|(name, _)| joined(name)).collect()
        };
        paths = paths.iter().flat_map(beneath).collect();
    }
    if paths.is_empty() {
        let problem = Problem::new(format!("`{path}` matches nothing in this scenario"));
        let (top, tables) = (keys[0], rules.entries.keys());
        return Err(if rules.get(top).is_some() {
            problem.help("`munus rules FILE` lists the paths")
        } else {
            problem.suggest(top, tables)
        });
    }
    Ok(paths)
}
