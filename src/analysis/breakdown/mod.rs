//! The outcomes by group: a campaign's bouts by who entered them, or any other kind's trials by a column.

mod counts;
mod tell;

use std::collections::{BTreeMap, BTreeSet};

use counts::GroupCounts;
use indexmap::IndexSet;

use crate::answer::Answer;
use crate::error::{Problem, Result};
use crate::games::campaign::{self, grouped};
use crate::run::depth::Depth;
use crate::run::measure::Comparer;
use crate::run::options::Effort;
use crate::run::study::Study;
use crate::run::variant_run::VariantRun;

pub(crate) fn breakdown(study: &Study, key: &str) -> Result<Answer> {
    let scenario = study.scenario;
    let Effort::Trials(trials) = study.options.effort else {
        let problem = Problem::new("`breakdown` cannot play to the file's `precision`");
        return Err(problem.help(format!("give a number, as in `--trials {}`", scenario.kind.trials)).into());
    };
    let is_campaign = scenario.kind.name() == campaign::KIND.name();
    study.runner.observer.begin("playing", trials.saturating_mul(study.runs.len() as u64));
    let mut all = Vec::new();
    for variant in study.runs.iter().map(|run| &run.variant) {
        let mut run = study.run(variant.clone());
        let column = if is_campaign {
            let game =
                grouped::build(&scenario.loaded.base.with(&variant.patch)?, key).map_err(|error| run.blame(error))?;
            run = run.playing(game);
            None
        } else {
            let columns = run.game()?.layouts().remove(0).columns;
            let names = || columns.iter().map(|column| column.name.as_str());
            let unknown = || {
                Problem::new(format!("the rows of a {} have no column `{key}`", scenario.kind.name()))
                    .suggest(key, names().skip(1))
            };
            Some(names().position(|name| name == key).ok_or_else(|| run.blame(unknown().into()))?)
        };
        let mut counts = GroupCounts { key, column, groups: BTreeMap::new() };
        run.tally(0..trials, Some(&mut counts))?;
        all.push(counts);
    }

    let groups: BTreeSet<_> = all.iter().flat_map(|counts| counts.groups.keys()).collect();
    let names: IndexSet<_> = groups.into_iter().map(|group| &group.name).collect();
    let names: Vec<String> = names.into_iter().cloned().collect();
    let longest = all.iter().map(GroupCounts::longest).max().unwrap_or(0);
    let (base, depth) = (all[0].outcome(&names, longest, trials), Depth::Trials(trials));
    let comparer = Comparer::new(&base, depth, &[], all.len());
    let measure = |(run, counts): (&VariantRun, &GroupCounts)| {
        comparer.measure(&run.variant.name, &counts.outcome(&names, longest, trials))
    };
    let survey = study.survey_of(depth, study.runs.iter().zip(&all).map(measure).collect());
    let figures = tell::GroupFigures { key, names: &names, longest, survey: &survey, is_campaign };
    Ok(Answer { rules: study.rules(), ..figures.answer() })
}
