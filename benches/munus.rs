//! Benchmarks, through the library's public face. They play on all cores, or on `RAYON_NUM_THREADS` of them.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use munus::Scenario;

const DUEL: &str = "tests/cases/duel-reference.toml";
const HOUSE_RULES: &str = "tests/cases/duel-house-rules.toml";
const CAMPAIGN: &str = "scenarios/iacta-alea-est/campaign.toml";
const PURSE: &str = "tests/cases/campaign-purse.toml";
const CONTEST: &str = "tests/cases/contest-race.toml";
const MERCY: &str = "tests/cases/mercy-crowd.toml";
const MORITURI: &str = "tests/cases/morituri-teams.toml";
const PROGRESSION: &str = "tests/cases/progression-diver.toml";
const TOURNAMENT: &str = "tests/cases/tournament-three.toml";

fn project(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn load(path: &str) -> Scenario {
    Scenario::load(project(path)).unwrap()
}

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

/// Enough trials make the compiling, which is timed with them, a small part.
fn sample(group: &mut BenchmarkGroup<WallTime>, name: &str, scenario: Scenario, trials: u64) {
    let scenario = scenario.trials(trials);
    group.throughput(Throughput::Elements(trials));
    group.bench_function(name, |bencher| bencher.iter(|| scenario.run().unwrap()));
}

/// A test with no retries is little more than its roll.
fn dice(criterion: &mut Criterion) {
    let mut group = group(criterion, "dice");
    for term in ["1d100", "3d6", "20d6", "4d6kh3", "2d6!", "(1d4)d6"] {
        let text = format!("kind = 'test'\ntest.roll = '{term}'\nfighters.a.skill = 10");
        sample(&mut group, term, Scenario::parse(&text).unwrap(), 4_000_000);
    }
}

/// The same duel with weapons that are pools, beside one that adds its dice up.
fn pools(criterion: &mut Criterion) {
    let mut group = group(criterion, "pools");
    for weapon in ["6d6", "successes(6d6 >= 5)", "4d6kh3", "2d6ro<3"] {
        // Nobody falls, so every duel has as many attacks.
        let rules = "duel.max_attacks = 20\nfighter.health = 1000\nfighters = { a = {}, b = {} }";
        let text = format!("kind = 'duel'\nfighter.weapon = '{weapon}'\n{rules}");
        sample(&mut group, weapon, Scenario::parse(&text).unwrap(), 1_000_000);
    }
}

/// One rule as an effect, beside the same rule in a table of counters.
fn effects(criterion: &mut Criterion) {
    let mut group = group(criterion, "effects");
    let duel = "kind = 'duel'\nfighters = { a = {}, b = {} }\nduel.attack_rate = 'usual + 5 * rage'";
    let campaign = "kind = 'campaign'\nmercy.modifier = 'usual + following'";
    for (name, base, rule, trials) in [
        ("duel/counter", duel, "duel.next.rage = 'if(foe.hit and rage < 4, rage + 1, rage)'", 1_000_000),
        (
            "duel/effect",
            duel,
            "duel.effects.rage = { at = 'after_attack', when = 'hit and foe.rage < 4', then = 'foe.rage += 1' }",
            1_000_000,
        ),
        ("campaign/counter", campaign, "campaign.after_bout.following = 'following + (won and attacks <= 10)'", 4_096),
        (
            "campaign/effect",
            campaign,
            "campaign.effects.hailed = { at = 'after_bout', when = 'won and attacks <= 10', then = 'following += 1' }",
            4_096,
        ),
    ] {
        sample(&mut group, name, Scenario::parse(&format!("{base}\n{rule}")).unwrap(), trials);
    }
}

/// From a file to the result of one trial.
fn compiling(criterion: &mut Criterion) {
    let mut group = group(criterion, "compile");
    for (name, path) in [("duel", DUEL), ("house_rules", HOUSE_RULES), ("campaign", CAMPAIGN), ("purse", PURSE)] {
        group.bench_function(name, |bencher| bencher.iter(|| load(path).trials(1).run().unwrap()));
    }
}

fn sampling(criterion: &mut Criterion) {
    let mut group = group(criterion, "sample");
    for (name, path, trials) in [
        ("duel", DUEL, 2_000_000),
        ("house_rules", HOUSE_RULES, 1_000_000),
        ("tournament", TOURNAMENT, 500_000),
        ("battle", "tests/cases/battle-field.toml", 200_000),
        ("mercy", MERCY, 1_000_000),
        ("test", "tests/cases/test-skills.toml", 2_000_000),
        ("contest", CONTEST, 1_000_000),
        ("progression", PROGRESSION, 20_000),
        ("morituri", MORITURI, 500_000),
        ("campaign", CAMPAIGN, 4_096),
        ("purse", PURSE, 4_096),
    ] {
        sample(&mut group, name, load(path), trials);
    }
}

fn solving(criterion: &mut Criterion) {
    let mut group = group(criterion, "solve");
    for (name, path) in [
        ("duel", DUEL),
        ("house_rules", HOUSE_RULES),
        ("tournament", TOURNAMENT),
        ("mercy", MERCY),
        ("contest", CONTEST),
        ("progression", PROGRESSION),
        ("morituri", MORITURI),
    ] {
        let scenario = load(path);
        group.bench_function(name, |bencher| bencher.iter(|| scenario.solve().unwrap()));
    }
}

/// Only the program writes rows. With `none` it plays and draws the charts, so the rows cost what the others add.
fn writing_rows(criterion: &mut Criterion) {
    let mut group = group(criterion, "rows");
    for (name, path, trials) in [("duel", DUEL, 200_000_u64), ("campaign", CAMPAIGN, 500)] {
        group.throughput(Throughput::Elements(trials));
        for format in ["none", "parquet", "csv"] {
            let folder = tempfile::tempdir().unwrap();
            let mut command = Command::new(env!("CARGO_BIN_EXE_munus"));
            command.arg("run").arg(project(path)).args(["--trials", &trials.to_string(), "--rows", format]);
            command.arg("--out").arg(folder.path());
            group.bench_function(format!("{name}/{format}"), |bencher| {
                bencher.iter(|| assert!(command.output().unwrap().status.success()));
            });
        }
    }
}

fn main() {
    let criterion = Criterion::default().sample_size(10).nresamples(5_000);
    let criterion = criterion.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(3));
    let mut criterion = criterion.configure_from_args();
    for benchmarks in [dice, pools, effects, compiling, sampling, solving, writing_rows] {
        benchmarks(&mut criterion);
    }
    criterion.final_summary();
}
