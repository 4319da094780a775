//! The rules on the page: what changes at its head, and the house rules and rulings at its foot.

use indexmap::IndexMap;
use minijinja::{HtmlEscape, Value, context};

use crate::games::RULE_BOOK;
use crate::report::changes::{self, Change, Group, is_of_cast};
use crate::report::escape::printable;
use crate::rules::listing::{Line, Listed, ORDER_OF_PLAY};

pub(super) fn changes(rules: &[Listed]) -> Vec<Value> {
    let change = |change: &Change| {
        let told =
            change.told(|words| HtmlEscape(words).to_string(), |value| format!("<code>{}</code>", HtmlEscape(value)));
        context! { told => Value::from_safe_string(told), is_about => matches!(change, Change::About(_)) }
    };
    let group = |group: &Group| {
        let changes: Vec<Value> = group.changes.iter().map(change).collect();
        context! { heading => group.heading.clone(), changes => changes, rest => group.rest() }
    };
    changes::groups(rules).iter().map(group).collect()
}

/// In groups: those that hold for all, those of one fighter or stable, then each variant's.
pub(super) fn house_rules<'a>(rules: impl Iterator<Item = &'a Listed>) -> Vec<Value> {
    let mut groups = IndexMap::from([(String::new(), Vec::new())]);
    for listed in rules {
        let heading = match &listed.variant {
            Some(variant) => {
                let about = listed.about.as_ref().map(|about| format!(": {about}")).unwrap_or_default();
                printable(&format!("Only in the variant \"{variant}\"{about}"))
            }
            None if is_of_cast(&listed.path) => "Who takes part".to_owned(),
            None => listed.about.as_deref().map(printable).unwrap_or_default(),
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
    let text = |text: &Option<String>| text.as_deref().map(printable);
    let line = |line: &Line| {
        context! { value => printable(&line.value), set_in => printable(&line.set_in), about => text(&line.about) }
    };
    context! {
        path => printable(&rule.path),
        in_words => rule.path.split('.').next() == Some(ORDER_OF_PLAY),
        value => printable(&rule.value),
        printed => text(&rule.printed),
        base => text(&rule.base),
        meaning => text(&rule.meaning),
        reason => text(&rule.reason),
        set_in => printable(&rule.set_in),
        builds_on => rule.builds_on.iter().map(line).collect::<Vec<_>>(),
    }
}
