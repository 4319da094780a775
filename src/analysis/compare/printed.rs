//! A scenario's house rules beside the printed rules, with the same cast on the same dice.

use std::collections::HashSet;
use std::sync::Arc;

use crate::answer::Answer;
use crate::answer::chart::VARIANTS_CHART;
use crate::answer::results::BASE;
use crate::error::Result;
use crate::rules::Kept;
use crate::rules::listing::leaned_on;
use crate::run::options::RunOptions;
use crate::run::runner::Runner;
use crate::run::scenario::{Scenario, Variant};
use crate::run::study::Study;

const PRINTED: &str = "printed rules";
const YOURS: &str = "your rules";

/// The printed rules are the base. None if there is no house rule, or if the cast cannot play without them.
pub(crate) fn beside(runner: &Runner, scenario: &Scenario, options: RunOptions) -> Result<Option<Answer>> {
    let mut sides = Kept::ALL.into_iter().filter_map(|kept| scenario.loaded.as_printed(kept)).peekable();
    if sides.peek().is_none() {
        return Ok(None);
    }
    let mut study = Study::without_variants(runner, scenario, options, Vec::new())?;
    study.narrow = false;
    study.warn_of_stray_checks();
    let printed = sides.find_map(|loaded| {
        let whole = Some(Arc::new(Scenario { loaded, ..scenario.clone() }));
        let mut run = study.run(Variant { whole, label: Some(PRINTED), ..Variant::base() });
        run.game().is_ok().then_some(run)
    });
    let Some(printed) = printed else { return Ok(None) };
    study.runs[0].variant.name = YOURS.to_owned();
    study.runs.insert(0, printed);
    // A fault in play is for a plain run to report, if it is one of the scenario's own.
    let Ok(mut answer) = super::compare(&mut study, &[], None) else { return Ok(None) };

    // To their reader the house rules are the scenario's own, and no variant's.
    answer.rules = leaned_on(&scenario.loaded.base, []);
    if let Some(told) = &mut answer.house_rules {
        let yours: HashSet<String> = told.iter().filter(|it| it.variant == YOURS).map(|it| it.path.clone()).collect();
        told.retain(|rule| rule.variant == YOURS || !yours.contains(&rule.path));
        for rule in told {
            rule.variant = BASE.to_owned();
        }
    }
    // A kind's title tells of the base alone.
    for chart in answer.charts.iter_mut().filter(|chart| chart.name != VARIANTS_CHART) {
        chart.title = match chart.plot.series().iter().any(|series| series.variant.as_deref() == Some(YOURS)) {
            true => format!("{}, under the {PRINTED} and yours", chart.measure),
            false => format!("Under the {PRINTED}: {}", chart.title),
        };
    }
    Ok(Some(answer))
}
