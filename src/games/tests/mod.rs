//! What every kind of scenario must do, and the means by which a kind's own tests play it.

mod shares;

use std::collections::HashSet;
use std::ops::Range;

use super::{KINDS, RULE_BOOK};
use crate::error::Result;
use crate::eval::Engine;
use crate::files::Disk;
use crate::play::game::{Batch, Game};
use crate::play::kind::Kind;
use crate::play::rows::{RowLayout, Rows};
use crate::play::sample::{Row, Sample};
use crate::play::story::Story;
use crate::rules::{self, LoadedScenario, Patch};
use crate::stats::confidence::Confidence;
use crate::stats::tally::Tally;
use crate::stats::variant_stats::{Interval, VariantStats};

const SEED: u64 = 7;
/// Of an interval missing. Hundreds of figures are compared.
const RISK: f64 = 1e-6;

pub(crate) fn load(text: &str, sets: &[String]) -> Result<LoadedScenario> {
    rules::load_text(&RULE_BOOK, std::sync::Arc::new(Disk::default()), "sample", text, sets)
}

pub(super) fn build_variant(loaded: &LoadedScenario, patch: &Patch) -> Result<Box<dyn Game>> {
    let kind = KINDS.iter().find(|kind| kind.name() == loaded.base.kind.name).unwrap();
    (kind.build)(&loaded.base.with(patch)?)
}

pub(super) fn build(kind: &str, rules: &str) -> Result<Box<dyn Game>> {
    build_variant(&load(&format!("kind = '{kind}'\n{rules}"), &[])?, &Patch::default())
}

/// Every kind, and the game of its sample.
fn games() -> impl Iterator<Item = (&'static Kind, Box<dyn Game>)> {
    KINDS.iter().map(|&kind| (kind, build(kind.name(), kind.sample.rules).unwrap()))
}

pub(crate) fn fastest() -> Engine {
    Engine::available().pop().unwrap()
}

/// Plays each range by itself, in blocks, and joins what comes of them.
fn play(game: &dyn Game, engine: Engine, ranges: impl IntoIterator<Item = Range<u64>>) -> Result<(Tally, Vec<Rows>)> {
    let mut tables: Vec<Rows> = game.layouts().iter().map(|layout| vec![Vec::new(); layout.columns.len()]).collect();
    let mut total = Tally::new(game.schema());
    for range in ranges {
        for first in range.clone().step_by(game.block() as usize) {
            let (trials, mut tally) = (first..range.end.min(first + game.block()), Tally::new(game.schema()));
            let more = game.play(&Batch { seed: SEED, trials, engine, rows: true }, &mut tally)?;
            assert!(more.iter().map(Vec::len).eq(tables.iter().map(Vec::len)), "rows must have their layouts' columns");
            for (column, more) in tables.iter_mut().flatten().zip(more.into_iter().flatten()) {
                column.extend(more);
            }
            total.merge(&tally);
        }
    }
    Ok((total, tables))
}

pub(super) fn play_first(game: &dyn Game, engine: Engine, trials: u64) -> (Tally, Vec<Rows>) {
    play(game, engine, Some(0..trials)).unwrap()
}

fn figures(outcome: &VariantStats, trials: u64) -> Vec<Option<Interval>> {
    let level = Confidence::new(RISK, trials);
    (0..outcome.schema.metrics.len()).map(|metric| outcome.interval(metric, &level)).collect()
}

pub(super) fn sampled(game: &dyn Game, trials: u64) -> Vec<Option<Interval>> {
    figures(&VariantStats::sampled(game.schema(), play_first(game, fastest(), trials).0, trials), trials)
}

/// Every metric's exact value, having held the sampled one to it.
#[track_caller]
pub(super) fn solved(game: &dyn Game) -> Vec<Option<f64>> {
    let exact = figures(&VariantStats::exact(game.schema(), game.solve(Default::default()).unwrap()), 1);
    for ((metric, exact), sampled) in game.schema().metrics.iter().zip(&exact).zip(sampled(game, 4000)) {
        let agree = match (exact, sampled) {
            (Some(exact), Some(sampled)) => (sampled.low - 1e-9..=sampled.high + 1e-9).contains(&exact.value),
            (exact, sampled) => exact.is_none() && sampled.is_none(),
        };
        assert!(agree, "`{}` is exactly {exact:?}, and sampled {sampled:?}", metric.name());
    }
    exact.iter().map(|exact| exact.map(|exact| exact.value)).collect()
}

/// The one of a game's figures that has this name, which must have a value.
#[track_caller]
pub(super) fn of_metric<T: Copy>(game: &dyn Game, figures: &[Option<T>], name: &str) -> T {
    let at = game.schema().metrics.iter().position(|metric| metric.name() == name);
    at.and_then(|at| figures[at]).unwrap_or_else(|| panic!("`{name}` has no value"))
}

/// Some rules must give these figures, solved and sampled.
#[track_caller]
pub(super) fn gives(kind: &str, rules: &str, expected: &[(&str, f64)]) {
    let game = build(kind, rules).unwrap();
    let values = solved(&*game);
    for (name, expected) in expected {
        let found = of_metric(&*game, &values, name);
        assert!((found - expected).abs() < 1e-9, "`{name}` is {found:?}, not {expected}");
    }
}

/// Some rules must be refused before play, with these words.
#[track_caller]
pub(super) fn refuses(kind: &str, rules: &str, words: &str) {
    let error = build(kind, rules).err().expect("the rules were accepted").to_string();
    assert!(error.contains(words), "no `{words}` in:\n{error}");
}

fn prose(story: &Story) -> String {
    story.beats.iter().map(|beat| format!("{}\n", beat.text)).collect()
}

#[test]
fn its_template_builds_without_a_warning() {
    for kind in KINDS {
        let loaded = load(&kind.rules.first_scenario(), &[]).unwrap();
        assert_eq!(loaded.base.kind.name, kind.name());
        for patch in loaded.variants.iter().map(|variant| &variant.1).chain([&Patch::default()]) {
            assert_eq!(build_variant(&loaded, patch).unwrap().warnings(), [], "{}", kind.name());
        }
    }
}

#[test]
fn every_engine_gives_the_same_tally_and_rows() {
    for (kind, game) in games() {
        let plain = play_first(&*game, Engine::Scalar, 300);
        for engine in Engine::available().into_iter().skip(1) {
            assert!(play_first(&*game, engine, 300) == plain, "{} on {engine:?}", kind.name());
        }
    }
}

#[test]
fn split_ranges_give_what_the_whole_does() {
    for (kind, game) in games() {
        let parts = play(&*game, fastest(), [0..1, 1..70, 70..333, 333..1500]).unwrap();
        assert!(parts == play_first(&*game, fastest(), 1500), "{}", kind.name());
    }
}

#[test]
fn the_tally_hangs_on_the_seed_and_not_on_whether_rows_are_wanted() {
    for (kind, game) in games() {
        let [same, other] = [SEED, SEED + 1].map(|seed| {
            let (batch, mut tally) =
                (Batch { seed, trials: 0..30, engine: fastest(), rows: false }, Tally::new(game.schema()));
            assert!(game.play(&batch, &mut tally).unwrap().is_empty(), "{}", kind.name());
            tally
        });
        assert!(same == play_first(&*game, fastest(), 30).0 && same != other, "{}", kind.name());
    }
}

#[test]
fn rows_match_their_layouts() {
    for (kind, game) in games() {
        let kind = kind.name();
        let (layouts, (_, tables)) = (game.layouts(), play(&*game, fastest(), Some(10..60)).unwrap());
        assert_eq!((layouts[0].table, &tables[0][0]), ("trials", &(11..=60).collect()), "{kind}");
        for (RowLayout { table, columns }, rows) in layouts.iter().zip(&tables) {
            assert!(columns[0].name == "trial" && rows[0].is_sorted(), "{kind}: {table}");
            let mut names = HashSet::new();
            for (column, values) in columns.iter().zip(rows) {
                let most = column.labels.as_ref().map_or(i64::MAX, |labels| labels.len() as i64 - 1);
                let fits = values.len() == rows[0].len() && values.iter().all(|&value| value <= most);
                assert!(fits && names.insert(&column.name), "{kind}: {table}.{}", column.name);
            }
        }
    }
}

#[test]
fn a_story_is_the_trial_that_was_counted() {
    for (kind, game) in games() {
        let (layouts, (_, tables)) = (game.layouts(), play_first(&*game, fastest(), 30));
        for at in 0..30 {
            let (story, row) = (game.tell(SEED, at as u64), Row { layout: &layouts[0], rows: &tables[0], at });
            assert!(story.fault.is_none() && story.beats.iter().any(|beat| !beat.rolls.is_empty()), "{}", kind.name());
            assert!((kind.sample.agrees)(&prose(&story), &row), "{}, trial {at}:\n{}", kind.name(), prose(&story));
        }
    }
}

#[test]
fn a_fault_names_its_rule_and_ends_the_story_of_its_trial_alone() {
    for kind in KINDS {
        let Sample { rules, pitfall: (rule, die), .. } = kind.sample;
        let kind = kind.name();
        let loaded = load(&format!("kind = '{kind}'\n{rules}"), &[format!("{rule}=usual + 1 / ({die} - 1)")]).unwrap();
        let (game, mut faults) = (build_variant(&loaded, &Patch::default()).unwrap(), 0);
        for trial in 0..30 {
            let met =
                play(&*game, fastest(), Some(trial..trial + 1)).err().map(|error| error.problems[0].cause.clone());
            assert_eq!(met, game.tell(SEED, trial).fault.map(|fault| fault.cause), "{kind}, trial {trial}");
            assert!(met.iter().all(|cause| cause.contains(&format!("`{rule}` divides by zero"))), "{kind}: {met:?}");
            faults += usize::from(met.is_some());
        }
        assert!((1..30).contains(&faults), "{kind} has {faults} faults");
        assert!(game.solve(Default::default()).is_err(), "{kind}");
    }
}

#[test]
fn exact_and_sampled_figures_agree() {
    // `--exact` can solve every other kind.
    for (kind, game) in games().filter(|(kind, _)| kind.name() != "campaign") {
        assert!(solved(&*game).iter().all(Option::is_some), "{}", kind.name());
    }
}

#[test]
fn metrics_have_their_own_names_and_shares_lie_between_0_and_1() {
    for (kind, game) in games() {
        let kind = kind.name();
        let (metrics, mut names) = (&game.schema().metrics, HashSet::new());
        assert!(metrics.iter().any(|metric| metric.headline), "{kind}");
        for (metric, figure) in metrics.iter().zip(sampled(&*game, 200)) {
            let inside = figure.is_none_or(|it| !metric.is_share() || (0.0 <= it.low && it.high <= 1.0));
            assert!(inside && names.insert(metric.name()), "{kind}: `{}` is {figure:?}", metric.name());
        }
    }
}
