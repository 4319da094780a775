//! Names with `*` in them, such as `win_rate.*`.

use indexmap::IndexSet;
use wildmatch::WildMatchPattern;

use crate::error::{Problem, nearest};
use crate::stats::metric_key::{MetricKey, MetricSubject};

/// Whether `name` is `pattern` with some text in place of each `*`.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    // A `?` is no wildcard here, so its part goes to a letter that nobody types.
    WildMatchPattern::<'*', '\0'>::new(pattern).matches(name)
}

/// The metrics that a pattern names. None is a mistake.
pub(crate) fn select<'a>(pattern: &str, metrics: &[&'a MetricKey]) -> Result<Vec<&'a MetricKey>, Problem> {
    let found: Vec<&MetricKey> = metrics.iter().copied().filter(|key| matches(pattern, key.name())).collect();
    if found.is_empty() { Err(unknown(pattern, metrics)) } else { Ok(found) }
}

fn unknown(pattern: &str, metrics: &[&MetricKey]) -> Problem {
    let problem = Problem::new(format!("this scenario has no metric `{pattern}`"));
    let members = format!("{pattern}.*");
    if let Some(one) = metrics.iter().find(|key| matches(&members, key.name())) {
        return problem.help(format!("name one, such as `{one}`, or all of them with `{members}`"));
    }
    let typed = pattern.split_once('.');
    let typed_family = typed.map_or(pattern.to_owned(), |(stem, _)| format!("{stem}.*"));
    let is_numbered = typed.is_some_and(|(_, step)| step.parse::<u64>().is_ok());
    let kin: Vec<&MetricKey> = metrics.iter().copied().filter(|key| family(key) == typed_family).collect();
    match kin[..] {
        [first, .., last] if is_numbered && matches!(last.subject(), MetricSubject::Step(_)) => {
            return problem.help(format!("they run from `{first}` to `{last}`"));
        }
        [_, ..] => return problem.suggest(pattern, kin.iter().map(|key| key.name())),
        [] => {}
    }
    let families: IndexSet<String> = metrics.iter().map(|key| family(key)).collect();
    let near = match pattern.contains('*') {
        true => nearest(pattern, &families),
        false => nearest(pattern, metrics.iter().map(|key| key.name())),
    };
    // A slip in a long name, such as `loser_deaths`, keeps its beginning.
    let likeness = |name: &&String| (1e6 * strsim::jaro_winkler(&typed_family, name)) as u64;
    let alike = || families.iter().max_by_key(likeness).filter(|name| likeness(name) > 900_000).cloned();
    problem.help(match near.or_else(alike) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("choose from: {}", families.into_iter().collect::<Vec<_>>().join(", ")),
    })
}

/// The pattern that names all of a metric's family.
fn family(key: &MetricKey) -> String {
    if *key.subject() == MetricSubject::Whole { key.to_string() } else { format!("{}.*", key.stem()) }
}

/// Whether any of the patterns names it. No patterns at all name everything.
pub(crate) fn admits(patterns: &[String], name: &str) -> bool {
    patterns.is_empty() || patterns.iter().any(|pattern| matches(pattern, name))
}
