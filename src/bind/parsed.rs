//! The formula of each setting, parsed once.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::{Error, Problem, Result};
use crate::formula::misread::misreadings;
use crate::formula::{Expr, Form, parse};
use crate::rules::Rules;
use crate::rules::tree::{Layer, Setting, Value};

/// The formula of each setting that has been read, so that it is parsed once.
pub(super) struct ParsedFormulas<'r> {
    rules: &'r Rules,
    formulas: FxHashMap<*const Setting, Option<Rc<Expr>>>,
}

impl<'r> ParsedFormulas<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        Self { rules, formulas: FxHashMap::default() }
    }

    /// None if it is no formula, which is then noted.
    pub fn read(&mut self, setting: &Arc<Setting>, errors: &mut Error) -> Option<Rc<Expr>> {
        if let Some(known) = self.formulas.get(&Arc::as_ptr(setting)) {
            return known.clone();
        }
        setting.read();
        let formula = self.syntax(setting);
        let problems = match &formula {
            Ok(_) if setting.layer == Layer::RuleBook => Vec::new(),
            Ok(formula) => misreadings(formula, self.rules.book.unit(&setting.path)),
            Err(error) => error.problems.clone(),
        };
        for problem in problems {
            errors.add(if problem.cause.contains(&setting.path) { problem } else { problem.in_rule(&setting.path) });
        }
        self.formulas.entry(Arc::as_ptr(setting)).or_insert(formula.ok().map(Rc::new)).clone()
    }

    /// The formula in force at a path, if it has been read.
    pub fn at(&self, path: &str) -> Option<&Expr> {
        self.formulas.get(&Arc::as_ptr(self.rules.setting(path)?))?.as_deref()
    }

    /// Whether any formula that has been read has this word.
    pub fn has_word(&self, word: &str) -> bool {
        self.formulas.values().flatten().flat_map(|formula| formula.walk()).any(|part| part.word() == Some(word))
    }

    /// A setting's formula. This does not count as reading it.
    pub fn syntax(&self, setting: &Setting) -> Result<Expr> {
        let (path, place) = (&setting.path, setting.place.clone());
        let refuse = |what: &str, help: &str| Problem::new(format!("`{path}` {what}")).at(&setting.place).help(help);
        let form = match &setting.value {
            Value::Whole(whole) => Form::Number(*whole),
            Value::Truth(truth) => Form::Truth(*truth),
            Value::Text(text) => match self.kit_word(setting) {
                Some(word) => Form::Word(word),
                None => return parse(text, &place),
            },
            Value::Fraction(_) => {
                let help = "write 35 for 35%; for one and a half times, write a formula: \"floor(x * 1.5)\"";
                return Err(refuse("must be a whole number", help).into());
            }
            Value::List(_) | Value::Roster(_) => {
                return Err(
                    refuse("is a list, where a number belongs", "write a number, or a formula in quotes").into()
                );
            }
        };
        Ok(Expr::new(form, place))
    }

    /// The weapon or arms that a setting's whole text names, however it is spelt.
    fn kit_word(&self, setting: &Setting) -> Option<String> {
        let catalogue = match setting.path.rsplit('.').next()? {
            "weapon" => "weapons",
            "arms" => "arms",
            "type" if setting.path.contains(".arrivals.") => "types",
            _ => return None,
        };
        let Value::Text(text) = &setting.value else { return None };
        Some(self.rules.table(catalogue)?.find(text.trim().trim_matches(['\'', '‘', '’']))?.0.to_owned())
    }
}
