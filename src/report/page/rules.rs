//! The rules on the page: what changes at its head, and the house rules and rulings at its foot.

use indexmap::IndexMap;
use minijinja::{Value, context};

use crate::answer::ToldRule;
use crate::games::RULE_BOOK;
use crate::report::changes::{self, ChangeGroup, RuleChange, is_of_cast};
use crate::report::private::PrivateFolders;
use crate::rules::listing::{Listed, ORDER_OF_PLAY, UnderlyingRule};

pub(super) fn changes(rules: &[Listed], private: &PrivateFolders) -> Vec<Value> {
    let change = |change: &RuleChange| {
        let told = change.told(|words| private.html(words));
        context! { told => Value::from_safe_string(told), is_about => matches!(change, RuleChange::About(_)) }
    };
    let group = |group: &ChangeGroup| {
        let changes: Vec<Value> = group.changes.iter().map(change).collect();
        context! { heading => group.heading.clone(), changes => changes, rest => group.rest() }
    };
    changes::groups(rules).iter().map(group).collect()
}

/// In groups: those that hold for all, those of one fighter or stable, then each variant's.
/// Each of `told` stands at the first rule that it tells of.
pub(super) fn house_rules<'a>(rules: impl Iterator<Item = &'a Listed>, told: &[ToldRule]) -> Vec<Value> {
    let mut groups = IndexMap::from([(String::new(), Vec::new())]);
    let mut untold: Vec<&ToldRule> = told.iter().collect();
    for listed in rules {
        let heading = match &listed.variant {
            Some(variant) => {
                let about = listed.about.as_ref().map(|about| format!(": {about}")).unwrap_or_default();
                changes::heading(variant) + &about
            }
            None if is_of_cast(&listed.path) => "Who takes part".to_owned(),
            None => listed.about.clone().unwrap_or_default(),
        };
        let is_told = told.iter().any(|told| told.tells_of(listed));
        let words = |told: &ToldRule| context! { words => told.words.as_str(), never => told.is_idle };
        let words: Vec<Value> = untold.extract_if(.., |told| told.tells_of(listed)).map(words).collect();
        let meaning = listed.meaning.as_deref().filter(|_| !is_told);
        groups.entry(heading).or_default().push(context! { told => words, meaning => meaning, ..rule(listed) });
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
    let line = |line: &UnderlyingRule| {
        context! { value => line.value.as_str(), set_in => line.set_in.as_str(), about => line.about.as_deref() }
    };
    context! {
        path => rule.path.as_str(),
        in_words => rule.path.split('.').next() == Some(ORDER_OF_PLAY),
        value => rule.value.as_str(),
        printed => rule.printed.as_deref(),
        base => rule.base.as_deref(),
        reason => rule.reason.as_deref(),
        set_in => rule.set_in.as_str(),
        builds_on => rule.builds_on.iter().map(line).collect::<Vec<_>>(),
    }
}
