//! The blend of a tournament's fighters that no single one beats.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::analysis::plain;
use crate::answer::results::{Estimate, Results};
use crate::answer::{Answer, Column, Text, TextTable, text};
use crate::error::Result;
use crate::eval::matrix_game::MatrixGame;
use crate::games::MATCHUP;
use crate::play::metrics::WIN_RATE;
use crate::play::summary::{View, charts};
use crate::run::depth::Depth;
use crate::run::study::Study;
use crate::stats::confidence::{RISK, normal};
use crate::stats::metric_key::{MetricFamily, MetricLabel, Unit};
use crate::words::some_of;

static MIX: MetricFamily = MetricFamily::new(
    "mix",
    Unit::Share,
    MetricLabel::One(|name| format!("share of {name} in the blend that nobody beats")),
);

/// The blend is found again for so many tables of matchups that the sample allows, or for fewer if they are large.
const RESAMPLES: usize = 400;
const ROUNDING: f64 = 1e-9;

/// How often to field one fighter (`mix`) in the blend of a tournament's fighters that no single one beats.
struct BlendShare {
    mix: Estimate,
    /// His highest win rate against the blend, over all resamplings of the matchups.
    at_best: f64,
}

pub(super) fn answer(study: &mut Study) -> Result<Answer> {
    let survey = match study.measure_at(Depth::Exact) {
        Err(error) if study.may_sample_after(&error) => study.measure(None)?,
        survey => survey?,
    };
    let mut whole = Results::from(survey.clone());
    let shares = shares(&View::base(&whole));
    whole.metrics.extend(shares.iter().map(|share| share.mix.clone()));
    let base = View::base(&whole);
    let mut fielded = base.ranked(&MIX);
    fielded.retain(|share| share.high > ROUNDING);
    let used = fielded.iter().filter(|share| share.value > ROUNDING);
    let each: Vec<_> = used.map(|share| text![share.name, " ", share.stated()]).collect();
    let (blend, title) = match (&each[..], fielded[0].name) {
        ([_], name) => (
            text!["Nobody beats ", name, ", so a clever player fields no one else."],
            format!("A clever player fields only {name}"),
        ),
        _ => (
            text!["A clever player fields a blend that no single fighter beats: ", Text::listed(&each), "."],
            format!("The blend that nobody beats has {} fighters", each.len()),
        ),
    };
    let idle = shares.iter().filter(|share| share.at_best < 0.5 - ROUNDING).map(|share| share.mix.key.subject_name());
    let idle: Vec<_> = idle.into_iter().collect();
    let mut answer = plain::of_study(study, survey);
    let never = (!idle.is_empty()).then(|| text!["Nobody should field ", some_of(&idle, 20), "."]);
    answer.findings.splice(0..0, [blend].into_iter().chain(never));
    let rows = fielded.iter().map(|share| [text![share.name], share.stated()]);
    let columns = [Column::words("Fighter"), Column::figures("Share of the blend")];
    answer.tables.insert(0, TextTable::new("", columns, rows));
    answer.charts.insert(0, charts::bars(&base, "strategy", title, "Share of the blend", &fielded, None));
    answer.results.metrics.extend(shares.into_iter().map(|share| share.mix));
    Ok(answer)
}

fn shares(base: &View) -> Vec<BlendShare> {
    let fighters = base.family(&WIN_RATE);
    let count = fighters.len();
    let mut lots = Xoshiro256PlusPlus::seed_from_u64(base.results.seed);
    let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
    let pairs: Vec<_> = pairs
        .filter_map(|(a, b)| Some((a, b, base.get(&MATCHUP.of_pair(fighters[a].name, fighters[b].name))?)))
        .collect();
    let resamples = if base.is_exact() { 0 } else { RESAMPLES.min(40 + 1_000_000 / (count * count)) };
    let (mut game, z) = (MatrixGame::default(), normal(RISK));
    let (mut mixes, mut at_best) = (Vec::new(), vec![0.0_f64; count]);
    for resample in 0..=resamples {
        let mut cells = vec![0.5; count * count];
        for &(a, b, matchup) in &pairs {
            let luck = if resample == 0 { 0.0 } else { standard_normal(&mut lots) * matchup.doubt() / z };
            cells[a * count + b] = matchup.value + luck;
            cells[b * count + a] = 1.0 - cells[a * count + b];
        }
        game.solve(&cells, count);
        let mix = mixes.push_mut(game.mixes[0].clone());
        for (best, row) in at_best.iter_mut().zip(cells.chunks(count)) {
            *best = best.max(row.iter().zip(&*mix).map(|(cell, share)| cell * share).sum());
        }
    }
    let share = |(at, (fighter, at_best)): (usize, (&crate::play::summary::NamedFigure, f64))| {
        let mut found: Vec<_> = mixes.iter().map(|mix| mix[at]).collect();
        let value = found[0];
        found.sort_by(f64::total_cmp);
        let tail = (found.len() as f64 * RISK / 2.0) as usize;
        let (low, high) = (found[tail].min(value), found[found.len() - 1 - tail].max(value));
        let key = MIX.of(fighter.name);
        let mix = Estimate { metric: key.name().to_owned(), key, ..fighter.row.at(value, low, high) };
        BlendShare { mix, at_best }
    };
    fighters.iter().zip(at_best).enumerate().map(share).collect()
}

/// By the Box–Muller transform.
fn standard_normal(lots: &mut impl RngExt) -> f64 {
    let radius = libm::sqrt(-2.0 * libm::log(1.0 - lots.random::<f64>()));
    radius * libm::cos(std::f64::consts::TAU * lots.random::<f64>())
}
