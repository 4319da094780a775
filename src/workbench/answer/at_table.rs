//! The questions that are solved at once: the crowd's `mercy`, and the `odds` of a formula.

use std::collections::BTreeMap;

use std::sync::Arc;

use super::context::Context;
use super::shown::ShownAnswer;
use crate::analysis;
use crate::error::Result;
use crate::files::MemoryFiles;
use crate::games::mercy::KIND;
use crate::games::mercy::plea::Facts;
use crate::run::scenario::Scenario;

pub(super) fn mercy(context: &Context, given: &BTreeMap<String, String>) -> Result<ShownAnswer> {
    let own = Some(context.page.load()?).filter(|scenario| scenario.kind.rules.plays(KIND.name()));
    let mut command = vec!["munus".to_owned(), "mercy".to_owned()];
    command.extend(own.as_ref().map(|scenario| scenario.file().to_owned()));
    let (scenario, mut facts) = (own.map_or_else(rule_book, Ok)?, Facts::default());
    for (name, value) in given.iter().filter(|(_, value)| !value.trim().is_empty()) {
        let fact = format!("{name}={value}");
        facts.give("--fact", &fact)?;
        command.extend(["--fact".to_owned(), fact]);
    }
    analysis::mercy::validate(&context.runner, &scenario, None, &facts)?;
    let answer = analysis::mercy::answer(&scenario, &facts, None, &[])?;
    Ok(ShownAnswer::new(context, answer, command, true)?.led_by_first_table())
}

pub(super) fn odds(context: &Context, formula: &str) -> Result<ShownAnswer> {
    let solve = |scenario: Scenario| analysis::odds::answer(formula, &scenario.loaded.base, &[], true);
    let answer = match context.page.load().map(solve) {
        Ok(Ok(answer)) => answer,
        own => {
            // The scenario's own refusal knows the names of its weapons.
            let mut answer = solve(rule_book()?).map_err(|error| own.ok().and_then(Result::err).unwrap_or(error))?;
            answer.notes.push("The scenario has a mistake, so any weapon or table here is the printed one.".into());
            answer
        }
    };
    let command = ["munus", "odds", formula].map(String::from).to_vec();
    Ok(ShownAnswer::new(context, answer, command, true)?.led_by_first_table())
}

fn rule_book() -> Result<Scenario> {
    Scenario::of_rule_book(Arc::new(MemoryFiles::default()), &KIND, &[])
}
