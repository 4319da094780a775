use super::confidence::{Confidence, RISK, normal, student};
use super::metric_key::MetricKey;
use super::schema::{CounterId, CurveSource, Estimator, MetricSchema, Solved, SolvedMean};
use super::tally::Tally;
use super::variant_stats::{Interval, VariantStats};
use crate::id::Id;
use crate::play::metrics::SURVIVAL;

#[track_caller]
fn near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected} ± {within}");
}

/// Plays `trials` trials, each adding `values(trial)` to the counters in order.
fn outcome(figures: Vec<Estimator>, trials: u64, values: impl Fn(u64) -> Vec<i64>) -> VariantStats {
    let mut schema = MetricSchema { counters: values(0).len(), ..MetricSchema::default() };
    for figure in figures {
        let is_share = matches!(figure, Estimator::Survival { .. });
        schema.add(if is_share { SURVIVAL.at(1) } else { MetricKey::own("metric", None) }, figure);
    }
    let mut tally = Tally::new(&schema);
    for trial in 0..trials {
        for (counter, value) in values(trial).into_iter().enumerate() {
            tally.add(CounterId::new(counter), trial, value);
        }
    }
    VariantStats::sampled(&schema, tally, trials)
}

fn first(figure: Estimator, trials: u64, values: impl Fn(u64) -> Vec<i64>) -> Option<Interval> {
    outcome(vec![figure], trials, values).interval(0, &Confidence::new(RISK, trials))
}

fn mean_of_first() -> Estimator {
    Estimator::Mean { sum: CounterId::new(0), scale: 1 }
}

#[test]
fn quantiles_are_those_of_the_tables() {
    near(normal(0.05), 1.959964, 1e-6);
    near(normal(0.001), 3.290527, 1e-6);
    for (freedom, t) in [(1, 12.7062), (2, 4.3027), (5, 2.5706), (10, 2.2281), (120, 1.9799)] {
        near(student(0.05, freedom), t, 1e-4);
    }
    near(student(0.01, 9), 3.2498, 1e-4);
}

#[test]
fn shares_have_newcombes_wilson_intervals() {
    for (hits, trials, low, high) in [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)] {
        let share = first(Estimator::Share(CounterId::new(0)), trials, |trial| vec![(trial < hits).into()]).unwrap();
        near(share.low, low, 5e-5);
        near(share.high, high, 5e-5);
    }
}

#[test]
fn survival_is_freireichs_kaplan_meier_curve() {
    let relapsed = [6, 6, 6, 7, 10, 13, 16, 22, 23];
    let censored = [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35];
    let weeks: Vec<i64> = relapsed.into_iter().chain(censored).collect();
    let figures = (1..=36).map(|steps| Estimator::Survival { first: CounterId::new(0), steps }).collect();
    let outcome = outcome(figures, 21, |patient| {
        let (last, relapses) = (weeks[patient as usize], (patient as usize) < relapsed.len());
        (1..=36).flat_map(|week| [(relapses && week == last).into(), (week <= last).into()]).collect()
    });
    let through = |week: usize| outcome.interval(week - 1, &Confidence::new(RISK, 21));
    let expected = [(6, 0.8571), (7, 0.8067), (10, 0.7529), (13, 0.6902), (16, 0.6275), (22, 0.5378), (23, 0.4482)];
    for (week, alive) in expected {
        near(through(week).unwrap().value, alive, 5e-5);
    }
    // Greenwood's standard error at week 13 is 0.1068; the jackknife's is a little larger.
    near(through(13).unwrap().deviation / libm::sqrt(21.0), 0.1068, 0.005);
    assert_eq!(through(36), None);
}

#[test]
fn the_few_left_at_the_end_of_a_curve_cannot_bring_back_the_dead() {
    // Of 1,000 men, 900 die in the first bout, and only one fights a second.
    let figures = (1..=2).map(|steps| Estimator::Survival { first: CounterId::new(0), steps }).collect();
    let outcome = outcome(figures, 1000, |man| vec![(man < 900).into(), 1, 0, (man == 999).into()]);
    let [first, second] = [0, 1].map(|step| outcome.interval(step, &Confidence::new(RISK, 1000)).unwrap());
    assert!(second.high <= first.high && second.low < 0.03, "{first:?} {second:?}");
}

#[test]
fn a_mean_of_few_trials_has_the_textbook_standard_error() {
    let values = [200, 400, 400, 400, 500, 500, 700, 900];
    let mean = first(mean_of_first(), 8, |trial| vec![values[trial as usize]]).unwrap();
    near(mean.value, 500.0, 1e-9);
    near(mean.deviation, 100.0 * libm::sqrt(32.0 / 7.0), 1e-9);
    near(mean.half_width(), 2.3646 * 100.0 * libm::sqrt(4.0 / 7.0), 0.01);
}

#[test]
fn a_figure_without_scatter_still_has_width() {
    let mean = first(mean_of_first(), 1000, |_| vec![12]).unwrap();
    near(mean.half_width(), 3.84 / 1004.0, 1e-5);
    let single = first(mean_of_first(), 1, |_| vec![12]).unwrap();
    assert_eq!((single.low, single.high), (f64::NEG_INFINITY, f64::INFINITY));
}

#[test]
fn a_ratio_of_nothing_is_null() {
    assert_eq!(first(Estimator::Ratio { of: CounterId::new(0), per: CounterId::new(1) }, 10, |_| vec![0, 0]), None);
}

#[test]
fn a_variant_that_changes_nothing_differs_by_next_to_nothing() {
    let play = || outcome(vec![Estimator::Share(CounterId::new(0))], 1_000_000, |trial| vec![(trial % 3 == 0).into()]);
    let (base, variant) = (play(), play());
    let difference = variant.difference(0, &base, 0, &Confidence::new(RISK, 1_000_000)).unwrap();
    assert!(variant.same_as(&base));
    assert!(difference.value == 0.0 && difference.high > 0.0 && difference.high < 1e-5, "{difference:?}");
}

#[test]
fn a_spread_between_equals_reaches_down_to_zero() {
    let figures = vec![
        Estimator::Share(CounterId::new(0)),
        Estimator::Share(CounterId::new(1)),
        Estimator::Rest(0),
        Estimator::Spread(vec![0, 1, 2]),
    ];
    let outcome = outcome(figures, 1000, |trial| vec![(trial < 490).into(), (trial < 500).into()]);
    let spread = outcome.interval(3, &Confidence::new(RISK, 1000)).unwrap();
    near(spread.value, 0.02, 1e-12);
    assert_eq!(spread.low, 0.0);
    // Three intervals at once take z = 2.394.
    near(spread.high, 0.02 + 2.0 * 2.394 * libm::sqrt(0.25 / 1000.0), 5e-4);
}

#[test]
fn what_the_solver_left_open_shows_in_the_bounds() {
    let mut schema = MetricSchema { counters: 2, histograms: 1, ..MetricSchema::default() };
    schema.add(MetricKey::own("ratio", None), Estimator::Ratio { of: CounterId::new(0), per: CounterId::new(1) });
    schema.add(MetricKey::own("rest", None), Estimator::Rest(0));
    schema.curves.push(CurveSource::Standing { name: "a".into(), histogram: 0 });
    let counters = vec![SolvedMean { value: 1.0, low: 1.0, high: 2.0 }, SolvedMean { value: 4.0, low: 4.0, high: 8.0 }];
    let outcome = VariantStats::exact(&schema, Solved { counters, histograms: vec![vec![0.0, 0.25, 0.5]] });
    let level = Confidence::new(RISK, 0);
    assert_eq!(outcome.interval(0, &level), Some(Interval::new(0.25, 0.125, 0.5)));
    assert_eq!(outcome.interval(1, &level), Some(Interval::new(0.75, 0.5, 0.875)));
    let (_, points) = outcome.curves(&level).next().unwrap();
    assert_eq!(points.iter().map(|(_, point)| point.value).collect::<Vec<_>>(), [1.0, 0.75, 0.25]);
}
