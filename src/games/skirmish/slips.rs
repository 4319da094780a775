//! What is seldom meant in the tables of a skirmish.

use rustc_hash::FxHashSet;

use crate::error::Problem;
use crate::formula::{Expr, Form, parse};
use crate::games::duel::slips::of_fighters;
use crate::rules::slips::house_rules_read;
use crate::rules::tree::{Entry, Setting, Table, Value};
use crate::rules::{Patch, Rules};

pub(super) fn find(base: &Rules, patches: &[&Patch]) -> Vec<Problem> {
    let mut found = of_fighters(base, patches);
    let mut settings: Option<Vec<&Setting>> = None;
    for target in house_rules_read(base, patches).filter(|setting| setting.path.ends_with(".target")) {
        let Some(formula) = formula(target).filter(|it| it.walk().any(|part| part.word().is_some())) else { continue };
        if !tells_foes_apart(&formula, base, settings.get_or_insert_with(|| with_layers(base, patches))) {
            let cause = format!("`{}` does not read `foe.`, so it tells no foe from another", target.path);
            let help = "say what he looks for in a foe, as in `foe.wounds`; to pick one by lot, write 0";
            found.push(Problem::new(cause).at(&target.place).help(help));
        }
    }
    found
}

fn formula(setting: &Setting) -> Option<Expr> {
    if let Value::Text(text) = &setting.value { parse(text, &setting.place).ok() } else { None }
}

/// Every value, and those that it replaced.
fn with_layers<'a>(base: &'a Rules, patches: &'a [&Patch]) -> Vec<&'a Setting> {
    let of_layer = |layer: &'a Table| layer.settings().into_iter().filter_map(|setting| layer.get(&setting.path));
    let entries = base.and_layers(patches).flat_map(of_layer).flat_map(Entry::layers);
    entries.filter_map(Entry::setting).map(|setting| &**setting).collect()
}

/// Whether a formula reads the foe or rolls a die, by itself or through the rules that it names.
fn tells_foes_apart(target: &Expr, rules: &Table, settings: &[&Setting]) -> bool {
    let (mut waiting, mut seen) = (vec![target.clone()], FxHashSet::default());
    while let Some(next) = waiting.pop() {
        if next.walk().any(|part| matches!(part.form, Form::Dice(_) | Form::Chart(..))) {
            return true;
        }
        for word in next.walk().filter_map(Expr::word) {
            if word.split('.').any(|link| link == "foe") || rules.table(&format!("tables.{word}")).is_some() {
                return true;
            }
            let key = format!(".{}", if word == "usual" { "target" } else { word });
            if seen.insert(key.clone()) {
                // A counter's formula gives its next value, which has no bearing on whom he looks at now.
                let named = settings.iter().filter(|it| it.path.ends_with(&key) && !it.path.contains(".next."));
                waiting.extend(named.filter_map(|setting| formula(setting)));
            }
        }
    }
    false
}
