//! The question `compare`: a scenario's house rules beside the printed rules.

use super::context::Context;
use super::effort::Pace;
use super::shown::ShownAnswer;
use super::studies;
use crate::analysis::compare::printed;
use crate::error::Result;
use crate::report::command;

pub(super) fn compare(context: &Context) -> Result<ShownAnswer> {
    let scenario = context.page.load()?;
    let Pace { options, is_final } = Pace::of_run(&scenario, context.rough);
    let command = command("run", &scenario, &options, &[]);
    let Some(mut answer) = printed::beside(&context.runner, &scenario, options)? else {
        return studies::run(context, &scenario);
    };
    studies::lead_with_main_chart(&mut answer, scenario.kind);
    ShownAnswer::new(context, answer, command, is_final)
}
