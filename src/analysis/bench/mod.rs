//! Speed on a fixed workload. Its results are signed, so that a change of behaviour cannot pass for a speed-up.

use std::time::Instant;

use serde::Serialize;

use crate::answer::results::Results;
use crate::error::Result;
use crate::run::options::{Effort, RunOptions};
use crate::run::runner::Runner;
use crate::run::scenario::Scenario;
use crate::run::signature::Signature;
use crate::run::study::Study;

const WORKLOADS: [(&str, &str, Effort); 5] = [
    ("duel", include_str!("duel.toml"), Effort::Trials(1_000_000)),
    ("house_rules", include_str!("house-rules.toml"), Effort::Trials(500_000)),
    ("tournament", "kind = \"tournament\"", Effort::Trials(4_000)),
    ("campaign", "kind = \"campaign\"", Effort::Trials(2_048)),
    ("exact", include_str!("duel.toml"), Effort::Exact),
];

/// What `munus bench` measured: the time that each fixed workload took, and how it was run.
#[derive(Debug, Serialize)]
pub(crate) struct Bench {
    format: u32,
    pub version: &'static str,
    pub engine: &'static str,
    pub threads: usize,
    pub rounds: usize,
    /// A hash of all the results, which changes if any roll does.
    pub signature: String,
    pub workloads: Vec<Timing>,
}

/// How long one workload of `munus bench` took, in seconds, over several rounds.
#[derive(Debug, Serialize)]
pub(crate) struct Timing {
    pub name: &'static str,
    /// The trials of one round. An exact solve counts as one.
    pub trials: u64,
    /// The median of the rounds.
    pub seconds: f64,
    pub fastest: f64,
    pub slowest: f64,
    pub trials_per_second: f64,
    /// A hash of the workload's results, which changes if any roll does.
    pub signature: String,
}

pub(crate) fn bench(runner: &Runner, rounds: usize) -> Result<Bench> {
    let mut played = WORKLOADS.map(|_| (Vec::new(), String::new()));
    // The workloads take turns, so that a busy spell on the machine does not fall on one alone.
    for _ in 0..rounds {
        for ((_, text, effort), (times, signature)) in WORKLOADS.iter().zip(&mut played) {
            let scenario = Scenario::parse(text)?;
            let mut study =
                Study::new(runner, &scenario, RunOptions { effort: *effort, ..scenario.options() }, Vec::new())?;
            let start = Instant::now();
            let survey = study.measure(None)?;
            times.push(start.elapsed().as_secs_f64());
            *signature = sign(&survey.into());
        }
    }
    let timings = WORKLOADS.into_iter().zip(played);
    let workloads: Vec<_> =
        timings.map(|((name, _, effort), (times, signed))| Timing::new(name, effort, times, signed)).collect();
    let mut whole = Signature::default();
    for timing in &workloads {
        whole.add(&timing.signature);
    }
    let (version, engine, threads) = (env!("CARGO_PKG_VERSION"), runner.engine.name(), runner.threads());
    Ok(Bench { format: 1, version, engine, threads, rounds, signature: whole.to_string(), workloads })
}

/// Nine decimals tell a single trial apart, but not the order in which the solver adds. Additions to the metrics are left
/// out, so that a signature can be compared with those of earlier releases.
fn sign(results: &Results) -> String {
    let mut signature = Signature::default();
    for row in results.metrics.iter().filter(|row| !row.key.is_addition()) {
        signature.add(format_args!("{} {:.9?}", row.metric, row.value));
    }
    signature.to_string()
}

impl Timing {
    fn new(name: &'static str, effort: Effort, mut times: Vec<f64>, signature: String) -> Self {
        times.sort_by(f64::total_cmp);
        let trials = if let Effort::Trials(trials) = effort { trials } else { 1 };
        let last = times.len() - 1;
        let seconds = times[last / 2].midpoint(times[last.div_ceil(2)]);
        let trials_per_second = trials as f64 / seconds;
        Self { name, trials, seconds, fastest: times[0], slowest: times[last], trials_per_second, signature }
    }
}
