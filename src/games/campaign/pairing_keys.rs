//! Whether `meets` and `affinity` are the rules of pairing, or keys of the scenario's own.
//!
//! Both are words that a table may well use for a trait or a counter, which a rule of the book would hide.

use std::borrow::Cow;

use crate::error::Problem;
use crate::formula::Expr;
use crate::rules::slips::{blind_to_foes, formula, reads_foe, with_layers};
use crate::rules::tree::{Setting, Value};
use crate::rules::{Patch, Rules};

pub(super) const MEETS: &str = "meets";
pub(super) const AFFINITY: &str = "affinity";
const KEYS: [&str; 2] = [MEETS, AFFINITY];

/// The rules without the book's `meets` or `affinity`, if the scenario's formulas read a key of that name.
pub(super) fn leave_own_keys(rules: &Rules) -> Result<Cow<'_, Rules>, Problem> {
    let (settings, mut left) = (with_layers(rules, &[]), Cow::Borrowed(rules));
    for key in KEYS {
        if let Some(problem) = two_meanings(key, &settings, |rule| may_pair(key, rule, &settings)) {
            return Err(problem);
        }
        let pairs = || settings.iter().any(|rule| is_set_as(key, rule) && may_pair(key, rule, &settings));
        if readers(key, &settings).next().is_some() && !pairs() {
            left = Cow::Owned(left.without_printed("campaign", key));
        }
    }
    Ok(left)
}

/// An `affinity` that tells no foes apart, and a key that would pair men in one variant and be the scenario's own in
/// another.
pub(super) fn slips(base: &Rules, patches: &[&Patch]) -> Vec<Problem> {
    let (settings, of_base) = (with_layers(base, patches), with_layers(base, &[]));
    let mut found = Vec::new();
    for key in KEYS {
        // Where no formula reads it, even a `meets` of 0 or 1 pairs men.
        let pairs_in_base = key == MEETS && readers(key, &of_base).next().is_none();
        let is_of_base = |rule: &Setting| of_base.iter().any(|it| std::ptr::eq(*it, rule));
        let pairs = |rule: &Setting| may_pair(key, rule, &settings) || (pairs_in_base && is_of_base(rule));
        found.extend(two_meanings(key, &settings, pairs));
    }
    let is_own = readers(AFFINITY, &settings).any(|reader| !is_set_as(MEETS, reader));
    let affinities = settings.iter().filter(|rule| !is_own && is_set_as(AFFINITY, rule) && rule.was_read());
    found.extend(affinities.filter_map(|rule| blind_to_foes(rule, base, &settings)));
    found
}

/// Whether a house rule stands where the rule of pairing with this key does.
fn is_set_as(key: &str, rule: &Setting) -> bool {
    let Some(table) = rule.path.strip_suffix(key).filter(|_| rule.is_house_rule()) else { return false };
    matches!(table.split('.').collect::<Vec<_>>()[..], ["campaign" | "stable", ""] | ["stables", _, ""])
}

/// Whether a value makes sense as the rule of pairing.
fn may_pair(key: &str, rule: &Setting, settings: &[&Setting]) -> bool {
    if key == MEETS { !matches!(rule.value, Value::Whole(_)) } else { reads_foe(rule, settings) }
}

/// The house rules whose formulas read a key, of whichever holder.
fn readers<'a>(key: &'a str, settings: &'a [&Setting]) -> impl Iterator<Item = &'a Setting> {
    let names_it = move |part: &Expr| part.word().is_some_and(|word| word.rsplit('.').next() == Some(key));
    let mentions = settings.iter().copied().filter(move |it| it.is_house_rule() && it.words().any(|word| word == key));
    mentions.filter(move |setting| formula(setting).is_some_and(|formula| formula.walk().any(names_it)))
}

/// The refusal of a key that `pairs` men, if a formula reads it too. Only `meets` may read `affinity`.
fn two_meanings(key: &str, settings: &[&Setting], pairs: impl Fn(&Setting) -> bool) -> Option<Problem> {
    let reader = readers(key, settings).find(|reader| key == MEETS || !is_set_as(MEETS, reader))?;
    let rule = settings.iter().find(|rule| is_set_as(key, rule) && pairs(rule))?;
    let cause =
        format!("`{}` is a rule of pairing, but `{}` reads `{key}` as a key of your own", rule.path, reader.path);
    Some(Problem::new(cause).at(&rule.key).help(format!(
        "rename your own key, as in `own_{key}`, where it is set and where it is read; if it should pair men too, add \
         {key} = \"own_{key}\" under `[campaign]`"
    )))
}
