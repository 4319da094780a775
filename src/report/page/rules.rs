//! The rules on the page: what changes at its head, and the house rules and rulings at its foot.

use crate::rules::BASE;
use crate::words::{capital, spoken};
use indexmap::IndexMap;
use indexmap::IndexSet;
use minijinja::{Value, context};

use crate::games::RULE_BOOK;
use crate::report::escape::printable;
use crate::rules::declaration::Rung;
use crate::rules::listing::{Line, Listed, ORDER_OF_PLAY};

/// The head of the page has room for so many variants, and for so many rules between them.
const MAX_CHANGES: usize = 4;

/// What each variant changes, from the base's value to its own. Without variants, what the files say of their rules.
pub(super) fn changes(rules: &[Listed]) -> Vec<Value> {
    let mut variants: IndexMap<&str, Vec<&Listed>> = IndexMap::new();
    for (variant, rule) in rules.iter().filter_map(|rule| Some((rule.variant.as_deref()?, rule))) {
        variants.entry(variant).or_default().push(rule);
    }
    variants.shift_remove(BASE);
    if variants.is_empty() || variants.len() > MAX_CHANGES {
        let abouts = IndexSet::<&str>::from_iter(
            rules.iter().filter(|rule| rule.variant.is_none()).filter_map(|rule| rule.about.as_deref()),
        );
        return abouts.into_iter().take(2 * MAX_CHANGES).map(|about| context! { about => printable(about) }).collect();
    }
    let bare = |value: &str| printable(&serde_json::from_str::<String>(value).unwrap_or_else(|_| value.to_owned()));
    let change = |rule: &&Listed| {
        let before = rule.base.as_ref().or(rule.printed.as_ref());
        context! { what => printable(&in_words(&rule.path)), from => before.map(|value| bare(value)), to => bare(&rule.value) }
    };
    let (several, room) = (variants.len() > 1, MAX_CHANGES / variants.len());
    let variant = |(name, rules): (&&str, &Vec<&Listed>)| {
        let about = rules[0].about.as_deref().or(several.then_some(*name));
        // Words say it better than formulas and new keys do.
        let is_formula = |rule: &&&Listed| rules[0].about.is_some() && rule.value.contains(['(', ' ']);
        let is_told = |rule: &&&Listed| rules[0].about.is_some() && rule.base.is_none() && rule.printed.is_none();
        let shown = Vec::from_iter(rules.iter().filter(|rule| !is_formula(rule) && !is_told(rule)));
        let more = if rules[0].about.is_some() { 0 } else { shown.len().saturating_sub(room) };
        context! { about => about.map(printable), rules => Vec::from_iter(shown.into_iter().take(room).map(change)), more => more }
    };
    variants.iter().map(variant).collect()
}

/// `fighters.marcus.block` is `Marcus: block`, and `mercy.threshold` is `Mercy: threshold`.
fn in_words(path: &str) -> String {
    let is_of_a_group = RULE_BOOK.top(path).is_some_and(|top| top.shape.group().is_some());
    let mut keys = path.split('.').skip(usize::from(is_of_a_group)).map(spoken);
    let owner = capital(&keys.next().unwrap_or_default());
    format!("{owner}: {}", Vec::from_iter(keys).join(" "))
}

/// In groups: those that hold for all, those of one fighter or stable, then each variant's.
pub(super) fn house_rules<'a>(rules: impl Iterator<Item = &'a Listed>) -> Vec<Value> {
    let is_of_cast = |path: &str| RULE_BOOK.top(path).is_some_and(|top| top.rung == Rung::Member);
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
    let line = |line: &Line| context! { value => printable(&line.value), set_in => printable(&line.set_in) };
    let text = |text: &Option<String>| text.as_deref().map(printable);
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
