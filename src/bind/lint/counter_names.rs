//! What to say of a counter whose name is taken.

use crate::error::Problem;
use crate::rules::tree::Entry;

/// `rule` is the entry that makes `key` a rule.
pub(crate) fn rule_as_counter(key: &str, rule: Option<&Entry>) -> Problem {
    let problem = Problem::new(format!("`{key}` is a rule, so it cannot be a counter too"));
    problem.help(match rule.filter(|rule| !rule.is_printed()) {
        Some(own) => format!(
            "if `{}` is where the counter starts, move it to its holder: `[fighter]`, `[army]`, `[stable]` or `[arena]`",
            own.path()
        ),
        None => format!("keep a counter of another name, and read it in the rule: {key} = \"usual - worn\""),
    })
}

pub(crate) fn fact_as_counter(key: &str) -> Problem {
    let problem = Problem::new(format!("`{key}` is a fact that play keeps, so a counter cannot set it"));
    problem.help(format!("keep a counter of another name, such as `more_{key}`, and read it in the rules that matter"))
}
