use crate::analysis::chances;
use crate::answer::chart::{ChartDigits, Dot, Plot};
use crate::answer::results::{Estimate, Method, Results};
use crate::answer::{Answer, Text};
use crate::games::KINDS;
use crate::stats::metric_key::MetricKey;
use crate::words;

pub(crate) fn share(variant: &str, metric: &str, value: f64, doubt: f64) -> Estimate {
    let figure = chances::figure(MetricKey::own(metric, None), value).at(value, value - doubt, value + doubt);
    Estimate { variant: variant.into(), metric: metric.into(), n: Some(1000), share: true, deviation: 0.5, ..figure }
}

/// The answer of a run of some kind that found these figures.
pub(crate) fn summarised(kind: &str, mut metrics: Vec<Estimate>, mut differences: Vec<Estimate>) -> Answer {
    let kind = KINDS.iter().find(|other| other.name() == kind).unwrap();
    for row in metrics.iter_mut().chain(&mut differences) {
        row.key = kind.metrics.iter().find_map(|family| family.parse(&row.metric)).unwrap_or(row.key.clone());
    }
    let mut variants: Vec<String> = metrics.iter().map(|row| row.variant.clone()).collect();
    variants.dedup();
    let sampled =
        Results { method: Method::Sampled, trials: 1000, ..chances::results(kind.name(), kind.wording, metrics) };
    super::summarise(kind, Results { differences, variants, ..sampled })
}

fn duel(variant: &str, first: f64, doubt: f64) -> Vec<Estimate> {
    vec![share(variant, "win_rate.a", first, doubt), share(variant, "win_rate.b", 1.0 - first, doubt)]
}

#[test]
fn a_figure_has_the_digits_that_its_interval_warrants() {
    let stated = |value, doubt| share("base", "m", value, doubt).stated().to_string();
    assert_eq!(stated(0.41342, 0.0031), "41.3% (41.0% to 41.7%)");
    assert_eq!(stated(0.41342, 0.1), "41% (31% to 51%)");
    assert_eq!(stated(1.0 / 6.0, 0.0), "16.67%");
    assert_eq!(stated(0.5, 0.0), "50%");
    assert_eq!(stated(0.999_975, 0.0), "99.9975%");
    assert_eq!(share("v", "m", -0.021, 0.002).change().to_string(), "-2.1 points");
    assert_eq!(
        Estimate { high: None, share: false, ..share("base", "m", 178.0, 178.0) }.stated().to_string(),
        "178 (0 or more)"
    );
    assert_eq!(words::count(1_002_003), "1,002,003");
}

#[test]
fn a_favourite_is_named_only_if_luck_cannot_explain_his_lead() {
    let lead = |doubt| summarised("duel", duel("base", 0.48, doubt), Vec::new()).findings[0].to_string();
    assert!(lead(0.003).starts_with("The favourite is b, winning 52.0% of duels (51.7% to 52.3%)"));
    assert!(lead(0.03).starts_with("There is no clear favourite"));
}

#[test]
fn a_chance_hit_among_many_differences_is_no_finding() {
    let findings = |count: usize| {
        let names: Vec<String> = (0..count).map(|variant| format!("v{variant}")).collect();
        let metrics = duel("base", 0.4, 0.01).into_iter().chain(names.iter().flat_map(|name| duel(name, 0.412, 0.01)));
        // 2.35 standard errors: one in 53 by luck.
        let differences = names.iter().map(|name| share(name, "win_rate.a", 0.012, 0.01));
        Text::join(&summarised("duel", metrics.collect(), differences.collect()).findings, "").to_string()
    };
    assert!(findings(1).contains("the win rate of a rises from 40.0% to 41.2%"), "{}", findings(1));
    assert!(findings(20).contains("nothing changes by more than luck could explain"), "{}", findings(20));
}

#[test]
fn a_campaign_is_drawn_as_a_survival_curve_from_everyone_alive() {
    let steps = [0.6, 0.45, 0.3]
        .iter()
        .zip(1..)
        .map(|(alive, bouts)| share("base", &format!("survival.{bouts}"), *alive, 0.01));
    let answer = summarised("campaign", steps.collect(), Vec::new());
    let chart = answer.charts.iter().find(|chart| chart.name == "survival").unwrap();
    assert_eq!(chart.title, "Most gladiators are dead within 2 bouts");
    let Plot::Lines { series, .. } = &chart.plot else { panic!("a curve is a line") };
    let dots: Vec<_> = series[0].dots.iter().map(|dot| (dot.x, dot.value)).collect();
    assert_eq!(dots, [(0.0, 1.0), (1.0, 0.6), (2.0, 0.45), (3.0, 0.3)]);
}

#[test]
fn a_curve_ends_where_too_few_fought_on() {
    let step = |(men, bouts)| Estimate { n: Some(men), ..share("base", &format!("survival.{bouts}"), 0.9, 0.01) };
    let answer = summarised("campaign", [900, 200, 3].into_iter().zip(1..).map(step).collect(), Vec::new());
    assert_eq!(answer.charts[0].title, "90.0% of gladiators live through 2 bouts");
    assert!(answer.findings[0].to_string().contains("through 2 bouts"), "{}", answer.findings[0]);
}

#[test]
fn a_campaign_leads_with_its_stables_only_if_they_differ() {
    let lead = |first| {
        let metrics = [duel("base", first, 0.01), vec![share("base", "survival.1", 0.6, 0.01)]].concat();
        summarised("campaign", metrics, Vec::new()).findings[0].to_string()
    };
    assert!(lead(0.7).starts_with("The favourite is a"));
    assert!(lead(0.501).starts_with("60.0% of gladiators live through their first bout (59.0% to 61.0%)"));
}

#[test]
fn two_who_are_close_each_keep_their_own_figure() {
    let rates =
        [("a", 0.48), ("b", 0.42), ("c", 0.1)].map(|(who, rate)| share("base", &format!("win_rate.{who}"), rate, 0.05));
    let answer = summarised("contest", rates.into(), Vec::new());
    assert_eq!(answer.charts[0].title, "48% of contests go to a, 42% to b, and only 10% to c");
}

#[test]
fn every_kind_has_something_to_say_of_any_few_metrics() {
    let metrics = ["win_rate.a", "survival.2", "spared.x", "matchup.a.b", "success.a", "skill.a", "rudii", "own"];
    for (kind, metric) in KINDS.iter().map(|kind| kind.name()).flat_map(|kind| metrics.map(|metric| (kind, metric))) {
        let measured = share("base", metric, 0.25, 0.01);
        for row in [Estimate { value: None, low: None, high: None, ..measured.clone() }, measured] {
            let answer = summarised(kind, vec![row], Vec::new());
            assert!(!answer.findings.is_empty() && !answer.tables.is_empty(), "{kind} {metric}");
        }
    }
}

#[test]
fn no_share_is_rounded_to_never_or_always() {
    let figure = |value, doubt| share("base", "m", value, doubt).figure().to_string();
    assert_eq!([figure(0.997, 0.03), figure(0.0004, 0.01)], ["99.7%", "0.04%"]);
    assert_eq!([figure(1.0 - 1e-10, 0.0), figure(1e-10, 0.0)], [">99.999999%", "<0.000001%"]);
    assert_eq!([figure(1.0, 0.0), figure(0.0, 0.0)], ["100%", "0%"]);
    assert_eq!(share("v", "m", 0.999_999, 0.0).end_of(&share("v", "m", 0.000_24, 0.0)).to_string(), "99.9999%");
}

#[test]
fn a_chart_has_one_precision() {
    let labels = |rows: [(f64, f64); 2]| {
        let dots = rows.map(|(value, doubt)| Dot { x: 0.0, value, low: value - doubt, high: value + doubt });
        dots.map(|dot| ChartDigits::of(dots.iter(), true).figure(dot.value))
    };
    assert_eq!(labels([(0.4744, 0.021), (0.471, 0.019)]), ["47.4%", "47.1%"]);
    assert_eq!(labels([(0.5, 0.0), (1.0 / 6.0, 0.0)]), ["50.00%", "16.67%"]);
}
