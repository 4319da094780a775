//! The formula of each setting, parsed once.

use std::rc::Rc;
use std::sync::Arc;

use super::Binder;
use crate::error::Result;
use crate::formula::misread::misreadings;
use crate::formula::{Expr, Form, parse};
use crate::rules::Rules;
use crate::rules::tree::{Layer, Setting, Value};

impl Binder<'_> {
    /// None if it is no formula, which is then noted.
    pub(super) fn parse(&mut self, setting: &Arc<Setting>) -> Option<Rc<Expr>> {
        if let Some(known) = self.parsed.get(&Arc::as_ptr(setting)) {
            return known.clone();
        }
        setting.read();
        let formula = syntax(self.rules, setting);
        let problems = match &formula {
            Ok(_) if setting.layer == Layer::RuleBook => Vec::new(),
            Ok(formula) => misreadings(formula, self.rules.book.unit(&setting.path)),
            Err(error) => error.problems.clone(),
        };
        for problem in problems {
            let is_named = problem.cause.contains(&setting.path);
            self.errors.add(if is_named { problem } else { problem.in_rule(&setting.path) });
        }
        self.parsed.entry(Arc::as_ptr(setting)).or_insert(formula.ok().map(Rc::new)).clone()
    }
}

/// A setting's formula. This does not count as reading it.
pub(super) fn syntax(rules: &Rules, setting: &Setting) -> Result<Expr> {
    let place = setting.place.clone();
    let form = match &setting.value {
        Value::Whole(whole) => Form::Number(*whole),
        Value::Truth(truth) => Form::Truth(*truth),
        Value::Text(text) => match kit_word(rules, setting) {
            Some(word) => Form::Word(word),
            None => return parse(text, &place),
        },
        Value::Fraction(_) => {
            let help = "write 35 for 35%; for one and a half times, write a formula: \"floor(x * 1.5)\"";
            return Err(setting.problem("must be a whole number").help(help).into());
        }
        Value::List(_) | Value::Roster(_) => {
            let help = "write a number, or a formula in quotes";
            return Err(setting.problem("is a list, where a number belongs").help(help).into());
        }
    };
    Ok(Expr::new(form, place))
}

/// The weapon or arms that a setting's whole text names, however it is spelt.
fn kit_word(rules: &Rules, setting: &Setting) -> Option<String> {
    let catalogue = match setting.path.rsplit('.').next()? {
        "weapon" => "weapons",
        "arms" => "arms",
        "type" if setting.path.contains(".arrivals.") => "types",
        _ => return None,
    };
    Some(rules.named_by(catalogue, setting)?.0.to_owned())
}
