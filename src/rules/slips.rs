//! Settings that are sound and would take effect, but that a kind knows are seldom what was meant.

use rustc_hash::FxHashSet;

use super::in_force::Rules;
use super::patch::Patch;
use super::tree::{Entry, Layer, Setting, Table, Value};
use crate::error::Problem;
use crate::formula::{Expr, Form, USUAL, parse};

/// Finds what to refuse in the base and in the patches of its variants, once their games are built.
pub(crate) type FindSlips = fn(&Rules, &[&Patch]) -> Vec<Problem>;

/// The user's settings that some game read.
pub(crate) fn house_rules_read<'a>(base: &'a Rules, patches: &'a [&Patch]) -> impl Iterator<Item = &'a Setting> {
    let all = base.and_layers(patches).flat_map(Table::settings).map(|setting| &**setting);
    all.filter(|setting| setting.layer != Layer::RuleBook && setting.was_read())
}

/// Every value, and those that it replaced.
pub(crate) fn with_layers<'a>(base: &'a Rules, patches: &'a [&Patch]) -> Vec<&'a Setting> {
    let of_layer = |layer: &'a Table| layer.settings().into_iter().filter_map(|setting| layer.get(&setting.path));
    let entries = base.and_layers(patches).flat_map(of_layer).flat_map(Entry::layers);
    entries.filter_map(Entry::setting).map(|setting| &**setting).collect()
}

pub(crate) fn formula(setting: &Setting) -> Option<Expr> {
    if let Value::Text(text) = &setting.value { parse(text, &setting.place).ok() } else { None }
}

/// The refusal of a rule by which a man picks a foe, if it reads something, but neither the foe nor a die.
/// `settings` are those [`with_layers`].
pub(crate) fn blind_to_foes(rule: &Setting, rules: &Table, settings: &[&Setting]) -> Option<Problem> {
    let is_table = |word: &str| rules.table(&format!("tables.{word}")).is_some();
    let parts = parts_read(rule, settings);
    let rolls = |part: &Expr| matches!(part.form, Form::Dice(_)) || part.word().is_some_and(is_table);
    let has = |test: &dyn Fn(&Expr) -> bool| parts.iter().flat_map(Expr::walk).any(test);
    (has(&|part| part.word().is_some()) && !has(&is_of_foe) && !has(&rolls)).then(|| {
        let help = "say what he looks for in a foe, as in `foe.wounds`; to pick one by lot, write 0";
        rule.problem("does not read `foe.`, so it tells no foe from another").help(help)
    })
}

/// Whether a rule may read the foe, by itself or through the rules that it names.
pub(crate) fn reads_foe(rule: &Setting, settings: &[&Setting]) -> bool {
    parts_read(rule, settings).iter().flat_map(Expr::walk).any(is_of_foe)
}

/// The values of a chart may be formulas that read him.
fn is_of_foe(part: &Expr) -> bool {
    matches!(part.form, Form::Chart(..)) || part.word().is_some_and(|word| word.split('.').any(|link| link == "foe"))
}

/// A rule's formula, those of the rules that it names, and so on.
fn parts_read(rule: &Setting, settings: &[&Setting]) -> Vec<Expr> {
    let own_key = rule.path.rsplit('.').next().unwrap_or_default();
    let mut waiting: Vec<Expr> = formula(rule).into_iter().collect();
    let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
    // A counter's formula gives its next value, which has no bearing on whom he looks at now.
    let is_counter = |path: &str| [".next.", ".after_bout.", ".after_games."].iter().any(|table| path.contains(table));
    while let Some(next) = waiting.pop() {
        for word in next.walk().filter_map(Expr::word) {
            let key = format!(".{}", if word == USUAL { own_key } else { word });
            if seen.insert(key.clone()) {
                let named = settings.iter().filter(|it| it.path.ends_with(&key) && !is_counter(&it.path));
                waiting.extend(named.filter_map(|setting| formula(setting)));
            }
        }
        all.push(next);
    }
    all
}
