//! The outcomes by group: a campaign's bouts by who entered them, or any other kind's trials by a column.

mod counts;
mod tell;

use crate::run::variant_run::VariantRun;
pub(crate) use counts::Grouper;
use counts::{Counts, Group};

use crate::answer::Answer;
use crate::error::{Problem, Result};
use crate::games::campaign::{self, grouped};
use crate::run::depth::Depth;
use crate::run::measure::Comparer;
use crate::run::options::Effort;
use crate::run::study::Study;
use crate::stats::metric_key::{MetricFamily, MetricLabel, Unit};
use crate::stats::tally::Tally;
use crate::words::spoken;

static WIN_RATE: MetricFamily =
    MetricFamily::new("win_rate", Unit::Share, MetricLabel::One(|group| format!("win rate of {}", spoken(group))));
static DEATH_RATE: MetricFamily = MetricFamily::new(
    "death_rate",
    Unit::Share,
    MetricLabel::One(|group| format!("chance of dying in a bout for {}", spoken(group))),
);
static SHARE: MetricFamily =
    MetricFamily::new("share", Unit::Share, MetricLabel::One(|group| format!("share of {}", spoken(group))));
static SURVIVAL: MetricFamily = MetricFamily::new(
    "survival",
    Unit::Share,
    MetricLabel::Pair(|bouts, group| format!("chance of living through bout {bouts} for {}", spoken(group))),
);

pub(crate) fn breakdown(study: &Study, key: &str, grouper: Grouper) -> Result<Answer> {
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
                grouped::build(&scenario.stack.base.with(&variant.patch)?, key).map_err(|error| run.blame(error))?;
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
        let mut counts = Counts::new(key, column, grouper);
        let mut tally = Tally::new(run.game()?.schema());
        run.add(0..trials, &mut tally, Some(&mut counts))?;
        all.push(counts);
    }

    let mut groups: Vec<Group> = all.iter().flat_map(|counts| counts.groups.values().cloned()).collect();
    groups.sort();
    let mut seen = std::collections::HashSet::new();
    groups.retain(|group| seen.insert(group.name.clone()));
    let longest = all.iter().map(Counts::longest).max().unwrap_or(0);
    let (base, depth) = (all[0].outcome(&groups, longest, trials), Depth::Trials(trials));
    let comparer = Comparer::new(&base, depth, &[], all.len());
    let measure = |(run, counts): (&VariantRun, &Counts)| {
        comparer.measure(&run.variant.name, &counts.outcome(&groups, longest, trials))
    };
    let mut figures = Vec::from_iter(study.runs.iter().zip(&all).map(measure));
    let survey = study.survey_of(depth, figures.remove(0), figures);
    let groups = Vec::from_iter(groups.into_iter().map(|group| group.name));
    Ok(Answer {
        rules: study.rules(),
        ..tell::Groups { key, names: &groups, longest, survey: &survey, is_campaign }.answer()
    })
}
