//! Intervals and verdicts against known values, over many seeds.

use super::check::Checker;
use super::check::tell::answer;
use super::in_force;
use super::number::Steppable;
use super::vary::Vary;
use crate::answer::results::{Estimate, Results};
use crate::answer::verdict::Verdict;
use crate::run::options::{Effort, RunOptions};
use crate::run::runner::Runner;
use crate::run::scenario::Scenario;
use crate::run::study::Study;

const SEEDS: u64 = 400;

/// A veteran is spared on a 5 or a 6, and by a kinder crowd on a 4 too.
const VETERAN: &str = "kind = 'mercy'\ncases.v.rank = 'veteranus'\nvariants.kinder.mercy.threshold = 6\n";

fn over_seeds<T: Send>(text: &str, effort: Effort, seeds: u64, ask: impl Fn(Study) -> T + Sync) -> Vec<T> {
    let (runner, scenario) = (Runner::silent().unwrap(), Scenario::parse(text).unwrap());
    let study =
        |seed| Study::new(&runner, &scenario, RunOptions { seed, effort, ..scenario.options() }, Vec::new()).unwrap();
    runner.each(1..=seeds, |seed| ask(study(seed)))
}

fn runs(text: &str, effort: Effort) -> Vec<Results> {
    over_seeds(text, effort, SEEDS, |mut study| study.measure(None).unwrap().into())
}

/// Over 400 seeds a coverage of 95% has a standard error of 1.1 points.
#[track_caller]
fn covers(runs: &[Results], truth: f64, figure: impl Fn(&Results) -> Option<&Estimate>) {
    let holds = |it: &&Estimate| it.low.unwrap() <= truth && truth <= it.high.unwrap();
    let coverage = runs.iter().map(|run| figure(run).unwrap()).filter(holds).count() as f64 / runs.len() as f64;
    assert!((0.92..=0.98).contains(&coverage), "the intervals cover {coverage}");
}

#[test]
fn intervals_cover_a_share_and_a_paired_difference() {
    let runs = runs(VETERAN, Effort::Trials(1000));
    covers(&runs, 2.0 / 6.0, |run| run.metric("spared.v"));
    covers(&runs, 1.0 / 6.0, |run| run.difference("kinder", "spared.v"));
}

#[test]
fn intervals_cover_when_precision_stops_the_run() {
    let runs = runs(VETERAN, Effort::Precision(0.02));
    covers(&runs, 2.0 / 6.0, |run| run.metric("spared.v"));
    // The kinder crowd's even chance needs (1.96 / 2 / 0.02)² = 2,401 trials, and 2,440 is the next look.
    assert!(runs.iter().all(|run| run.trials == 2440));
}

/// All appeals of a stable share its luck, so counting them as independent would give far too narrow an interval.
#[test]
fn intervals_cover_a_ratio_of_campaigns() {
    let text = "kind = 'campaign'
        campaign = { stables = 2, games = 2, bout = 'quick' }
        stable.luck = '1d2'
        mercy.metrics.cheered = '1d10 <= if(stable.luck == 1, 1, 7)'";
    covers(&runs(text, Effort::Trials(200)), 0.4, |run| run.metric("cheered"));
}

fn verdicts(min: f64, cap: u64, seeds: u64) -> Vec<Verdict> {
    let text = format!("{VETERAN}[[checks]]\nmetric = 'spared.v'\nmin = {min}");
    over_seeds(&text, Effort::Trials(cap), seeds, |study| {
        answer(Checker::new(study, None).unwrap().decide().unwrap(), Vec::new()).1[0].verdict
    })
}

#[test]
fn a_check_seldom_decides_a_bound_that_sits_at_the_truth() {
    let decided = verdicts(2.0 / 6.0, 20_000, SEEDS).into_iter().filter(|it| *it != Verdict::Inconclusive).count();
    assert!(decided as u64 <= SEEDS / 20, "it erred {decided} times");
}

#[test]
fn a_check_decides_rightly_a_bound_that_is_a_point_away() {
    assert_eq!(verdicts(2.0 / 6.0 - 0.01, 10_000_000, 50), [Verdict::Pass; 50]);
    assert_eq!(verdicts(2.0 / 6.0 + 0.01, 10_000_000, 50), [Verdict::Fail; 50]);
}

#[test]
fn ranges_include_both_ends_and_keep_to_real_dice() {
    let scenario = Scenario::parse(VETERAN).unwrap();
    let values =
        |list: &str| Vary::parse_all(&[format!("mercy.roll={list}")], &scenario, &()).unwrap()[0].texts().join(" ");
    assert_eq!(values("5..9"), "5 6 7 8 9");
    assert_eq!(values("-10..10:10, 3"), "-10 0 10 3");
    assert_eq!(values("1d4..1d12"), "1d4 1d6 1d8 1d10 1d12");
    assert_eq!(values("1d8-1..1d8+1"), "1d8-1 1d8 1d8+1");
    assert_eq!(values("max(1d6,2),1d8"), "max(1d6,2) 1d8");
}

#[test]
fn a_step_is_one_that_a_table_would_take() {
    let up = |text| Steppable::parse(text).unwrap().moved(1).unwrap().to_string();
    assert_eq!(["7", "35%", "1200", "1d6", "1d8+2"].map(up), ["8", "36", "1300", "1d8", "1d8+3"]);
}

#[test]
fn a_step_starts_from_what_usual_comes_to() {
    let text = "kind = 'duel'
        gladiator.determination = 'usual - 10'
        types.velite.determination = 20
        weapons.sica.damage = 'usual + 2'
        fighters.a = { type = 'velite', determination = 'usual + 1', health = 'usual * 2' }
        fighters.b.melee = 'usual + 4'";
    let rules = Scenario::parse(text).unwrap().loaded.base;
    let now = |path| in_force::number(&rules, path).map(|number| number.to_string()).unwrap_or_default();
    let paths = ["gladiator.determination", "fighters.a.determination", "weapons.sica.damage", "fighters.b.skill"];
    assert_eq!(paths.map(now), ["20", "21", "1d8+3", "24"]);
    assert_eq!(now("fighters.a.health"), "");
}

/// One appeal in 10,000 wins 100,000, which is 10 an appeal.
const PRIZE: &str = "kind = 'mercy'\ncases.v = {}\nmercy.metrics.purse = 'if(1d10000 == 1, 100000, 0)'\n";

#[test]
fn an_interval_leaves_room_for_a_prize_that_nobody_has_won_yet() {
    let text = format!("{PRIZE}variants.unpaid.mercy.metrics.purse = 0");
    for run in over_seeds(&text, Effort::Trials(1000), 40, |mut study| Results::from(study.measure(None).unwrap())) {
        assert!(run.metric("purse.v").unwrap().high.unwrap() > 10.0);
        assert!(run.difference("unpaid", "purse.v").unwrap().low.unwrap() < -10.0);
    }
}

#[test]
fn a_check_never_passes_for_want_of_a_rare_prize() {
    let text = format!("{PRIZE}[[checks]]\nmetric = 'purse.v'\nmax = 2");
    let verdicts = over_seeds(&text, Effort::Trials(10_000_000), 10, |study| {
        answer(Checker::new(study, None).unwrap().decide().unwrap(), Vec::new()).1[0].verdict
    });
    assert_eq!(verdicts, [Verdict::Fail; 10]);
}

#[test]
fn counted_work_grows_with_the_length_of_play_with_dice_and_with_looks() {
    let work = |text: &str| over_seeds(text, Effort::Trials(1), 1, |mut it| it.runs[0].work().unwrap().playing)[0];
    let duel = |health: u32, damage: &str| {
        work(&format!("kind = 'duel'\nfighter.health = {health}\nduel.damage = '{damage}'\n[fighters.a]\n[fighters.b]"))
    };
    assert!(duel(100, "1d2") > 3.0 * duel(10, "1d2"));
    assert!(duel(10, "1d2 + floor(300d6 / 2000)") > 3.0 * duel(10, "1d2"));
    let look = "after_bout.skill = 'skill + (total(everyone, skill + 1d6 > my.skill) > 60)'";
    let campaign = "kind = 'campaign'\n[campaign]\ngames = 2\nberths = 20\n";
    assert!(work(&format!("{campaign}{look}")) > 1.5 * work(campaign));
}

#[test]
fn counted_work_takes_in_what_a_campaign_does_between_its_rules() {
    let work = |berths: u32, rule: &str| {
        let text = format!("kind = 'campaign'\n[campaign]\ngames = 2\nberths = {berths}\n{rule}");
        over_seeds(&text, Effort::Trials(1), 1, |mut it| it.runs[0].work().unwrap())[0]
    };
    // Four times the men make four times the bouts, and sixteen times the pairs that might meet.
    let affinity = "affinity = '-abs(skill - foe.skill)'";
    assert!(work(60, "").playing < 5.0 * work(15, "").playing);
    assert!(work(60, affinity).playing > 7.0 * work(15, affinity).playing);
    // Each of a round's 120 bouts is then settled by itself, and keeps the standings of all men up to date.
    let (plain, look) =
        (work(60, ""), work(60, "after_bout.skill = 'skill + (skill < highest(everyone, skill) - 20)'"));
    assert!(look.per_batch > 10.0 * plain.per_batch && look.playing > 2.0 * plain.playing);
}
