//! The house rules and rulings at the foot of the page.

use indexmap::IndexMap;
use minijinja::{Value, context};

use crate::games::RULE_BOOK;
use crate::report::escape::printable;
use crate::rules::declaration::Rung;
use crate::rules::listing::{Line, Listed, ORDER_OF_PLAY};

/// In groups: those that hold for all, those of one fighter or stable, then each variant's.
pub(super) fn house_rules<'a>(rules: impl Iterator<Item = &'a Listed>) -> Vec<Value> {
    let is_of_cast = |path: &str| RULE_BOOK.top(path).is_some_and(|top| top.rung == Rung::Member);
    let mut groups = IndexMap::from([(String::new(), Vec::new())]);
    for listed in rules {
        let heading = match &listed.variant {
            Some(variant) => format!("Only in the variant \"{}\"", printable(variant)),
            None if is_of_cast(&listed.path) => "Who takes part".to_owned(),
            None => String::new(),
        };
        groups.entry(heading).or_default().push(rule(listed));
    }
    let filled = groups.into_iter().filter(|(_, rules)| !rules.is_empty());
    filled.map(|(heading, rules)| context! { heading => heading, rules => rules }).collect()
}

/// By subject, since a campaign leans on scores of them.
pub(super) fn rulings<'a>(rules: impl Iterator<Item = &'a Listed>) -> Vec<Value> {
    let mut groups: IndexMap<&str, Vec<Value>> = IndexMap::new();
    for listed in rules {
        let subject = RULE_BOOK.top(&listed.path).map_or("The order of play", |top| top.subject);
        groups.entry(subject).or_default().push(rule(listed));
    }
    groups.into_iter().map(|(subject, rules)| context! { subject => subject, rules => rules }).collect()
}

fn rule(rule: &Listed) -> Value {
    let line = |line: &Line| context! { value => printable(&line.value), set_in => printable(&line.set_in) };
    let text = |text: &Option<String>| text.as_deref().map(printable);
    context! {
        path => printable(&rule.path),
        in_words => rule.path.split('.').next() == Some(ORDER_OF_PLAY),
        value => printable(&rule.value),
        printed => text(&rule.printed),
        meaning => text(&rule.meaning),
        reason => text(&rule.reason),
        set_in => printable(&rule.set_in),
        builds_on => rule.builds_on.iter().map(line).collect::<Vec<_>>(),
    }
}
