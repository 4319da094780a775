//! A formula on its own, outside any game.

use crate::bind::{Binder, Scope, ScopeType};
use crate::error::{Place, Problem, Result, Source};
use crate::eval::exact::{Budget, Distribution, solve};
use crate::eval::plan::Plan;
use crate::formula::{Expr, parse};
use crate::rules::Rules;

const LABEL: &str = "formula";

/// A formula, and the chance of each of its values.
pub(crate) struct SolvedFormula {
    /// As munus reads it.
    pub expr: Expr,
    pub distribution: Distribution,
}

/// The formula may roll the weapons and tables of the rules.
pub(crate) fn solve_alone(text: &str, rules: &Rules) -> Result<SolvedFormula> {
    let expr = parse(text, &Place::whole(&Source::new(LABEL, text)))?;
    let known: Vec<&str> = rules.keys("weapons").chain(rules.keys("tables")).collect();
    if let Some((word, part)) = expr.walk().find_map(|part| Some((part.word().filter(|it| !known.contains(it))?, part)))
    {
        let problem = Problem::new(format!("`{word}` has no value here")).at(&part.place);
        return Err(match crate::error::nearest(word, &known) {
            Some(near) => problem.help(format!("did you mean `{near}`?")),
            None => problem.help("write a number in its place; only weapons and tables have names here"),
        }
        .into());
    }
    let mut binder = Binder::new(rules);
    let who = binder.enter(Scope::new(rules, &[], ScopeType::Fighter));
    let value = binder.formula(who, LABEL, &expr);
    let plan = Plan::step(binder.take_graph([]), vec![value]);
    binder.finish()?;
    let remedy = "use fewer dice, or dice with fewer sides";
    let mut solution = solve(&plan, &[], &mut Budget::default().advising(remedy))?;
    Ok(SolvedFormula { expr, distribution: solution.outputs.swap_remove(0) })
}
