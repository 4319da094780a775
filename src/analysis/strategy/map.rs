//! Charts of what to choose, by the two counters that matter most.

use super::wording;
use crate::analysis::effect::chart_name;
use crate::answer::chart::{Chart, Dot, Plot};
use crate::eval::exact::best::Visit;
use crate::play::best::{BestPlayFindings, BestPlayPlan, VisibleWord, WordSource};
use crate::words::spoken;

const MAX_BANDS: usize = 10;
const MAX_CHARTS: usize = 6;

/// One axis of a heat map of best play: something that a player can see, such as his wounds, cut into bands of values.
struct BandedAxis<'a> {
    sight: &'a VisibleWord,
    /// The least and the greatest value of each band, in rising order.
    bands: Vec<(i64, i64)>,
}

/// For each option of one side that is taken in some states and not in others.
pub(super) fn charts(unsolved: &BestPlayPlan, lessons: &BestPlayFindings, side: usize, name: &str) -> Vec<Chart> {
    let mut charts = Vec::new();
    for (subject, choice) in unsolved.choices.iter().enumerate() {
        let visits: Vec<_> = lessons
            .visits
            .iter()
            .filter(|it| it.weight > 0.0 && (it.decision.side, it.decision.subject) == (side, subject))
            .collect();
        let axes: Vec<_> = unsolved.sights[side].iter().filter_map(|sight| BandedAxis::new(sight, &visits)).collect();
        let pairs = (0..axes.len()).flat_map(|a| (a + usize::from(axes.len() > 1)..axes.len()).map(move |b| [a, b]));
        let scored = pairs.map(|pair| pair.map(|at| &axes[at])).map(|pair| (explained(&shares(pair, &visits)), pair));
        let Some((_, [down, along])) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
        let is_single = std::ptr::eq(down, along);
        let cells = shares([down, along], &visits);
        let one_visit = visits.iter().map(|visit| visit.weight).fold(f64::INFINITY, f64::min);
        // Of two options, the one's chart says all about the other.
        for option in usize::from(choice.options.len() == 2)..choice.options.len() {
            let share = |(weight, shares): &(f64, Vec<f64>)| (*weight > 0.0).then(|| shares[option] / weight);
            let found = || cells.iter().flatten().filter_map(share);
            if found().fold(0.0, f64::max) - found().fold(1.0, f64::min) < 0.05 {
                continue;
            }
            let dot = |cell: &(f64, Vec<f64>)| {
                // The margin of a share in so many visits, at its widest.
                let (value, margin) = (share(cell)?, (one_visit / cell.0).sqrt());
                Some(Dot { x: 0.0, value, low: (value - margin).max(0.0), high: (value + margin).min(1.0) })
            };
            let (columns, along) = (along.labels(), wording::sight(&along.sight.word));
            let (cells, rows, by, down) = if is_single {
                let diagonal = cells.iter().enumerate().map(|(band, row)| dot(&row[band]));
                (vec![diagonal.collect()], vec![name.to_owned()], along.clone(), "who chooses".to_owned())
            } else {
                let grid = cells.iter().map(|row| row.iter().map(dot).collect());
                let words = wording::sight(&down.sight.word);
                (grid.collect(), down.labels(), format!("{words} and {along}"), words)
            };
            let (choice, option) = (&choice.name, &choice.options[option]);
            charts.push(Chart {
                name: chart_name("strategy", charts.len(), &format!("{choice}-{option}")),
                title: format!("When {name} should choose {} as his {}, by {by}", spoken(option), spoken(choice)),
                measure: "How often a perfect player chooses it".to_owned(),
                share: true,
                plot: Plot::Heat { span: Some((0.0, 1.0)), down, along, rows, columns, cells, centre: None },
            });
        }
    }
    charts.truncate(MAX_CHARTS);
    charts
}

/// For each pair of bands: the weight of its visits, and that of each option.
fn shares(axes: [&BandedAxis; 2], visits: &[&Visit]) -> Vec<Vec<(f64, Vec<f64>)>> {
    let empty = (0.0, vec![0.0; visits[0].shares.len()]);
    let mut cells = vec![vec![empty; axes[1].bands.len()]; axes[0].bands.len()];
    for visit in visits {
        let (weight, shares) = &mut cells[axes[0].band(visit)][axes[1].band(visit)];
        *weight += visit.weight;
        for (sum, share) in shares.iter_mut().zip(&visit.shares) {
            *sum += visit.weight * share;
        }
    }
    cells
}

/// It grows as each cell comes nearer to having one answer.
fn explained(cells: &[Vec<(f64, Vec<f64>)>]) -> f64 {
    let met = cells.iter().flatten().filter(|(weight, _)| *weight > 0.0);
    met.map(|(weight, shares)| shares.iter().map(|share| share * share).sum::<f64>() / weight).sum()
}

impl<'a> BandedAxis<'a> {
    /// None if it has but one value.
    fn new(sight: &'a VisibleWord, visits: &[&Visit]) -> Option<Self> {
        let mut values: Vec<i64> = visits.iter().map(|visit| sight.at(visit)).collect::<Option<_>>()?;
        values.sort_unstable();
        values.dedup();
        let is_named = matches!(sight.seen, WordSource::Slot(_, Some(_)));
        let each = if is_named { 1 } else { values.len().div_ceil(MAX_BANDS).max(1) };
        let bands: Vec<_> = values.chunks(each).map(|band| (band[0], band[band.len() - 1])).collect();
        (bands.len() > 1).then_some(Self { sight, bands })
    }

    fn band(&self, visit: &Visit) -> usize {
        self.bands.partition_point(|band| Some(band.1) < self.sight.at(visit))
    }

    fn labels(&self) -> Vec<String> {
        let label = |&(least, most): &(i64, i64)| match &self.sight.seen {
            WordSource::Truth(_) => if least == 0 { "no" } else { "yes" }.to_owned(),
            WordSource::Slot(_, Some(names)) => spoken(&names[least as usize]),
            WordSource::Slot(_, None) | WordSource::Tick if least == most => least.to_string(),
            WordSource::Slot(_, None) | WordSource::Tick => format!("{least} to {most}"),
        };
        self.bands.iter().map(label).collect()
    }
}
