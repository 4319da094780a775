//! A run split over machines. Tallies are whole numbers, so the parts add up to the very same result.

use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::depth::Depth;
use super::measure::{Comparer, Survey};
use super::options::{Effort, RunOptions};
use super::outcome_warnings::OutcomeWarnings;
use super::pattern;
use super::runner::Observer;
use super::scenario::kind_named;
use super::signature::Signature;
use super::stored_schema::StoredSchema;
use super::study::Study;
use super::units::NumericMetrics;
use crate::answer::results::VariantLabels;
use crate::bind::RuleLine;
use crate::error::{Problem, Result};
use crate::files::Files;
use crate::play::outcome_warning::OutcomeWarning;
use crate::rules::listing::Listed;
use crate::stats::metric_key::MetricKey;
use crate::stats::tally::Tally;
use crate::stats::variant_stats::VariantStats;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Which share of a split run's trials to play: the Kth of N, from `--shard K/N`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ShardNumber {
    number: u32,
    of: u32,
}

impl FromStr for ShardNumber {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
        let part = numbers.map(|(number, of)| Self { number, of }).filter(|part| (1..=part.of).contains(&part.number));
        part.ok_or("write K/N, with K from 1 to N, such as 2/8")
    }
}

impl ShardNumber {
    fn trials(self, all: u64) -> Range<u64> {
        let edge = |number: u32| (u128::from(all) * u128::from(number) / u128::from(self.of)) as u64;
        edge(self.number - 1)..edge(self.number)
    }
}

/// The identity of a split run, which its shards must share to merge: version, hash of rules, seed and the like.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Stamp {
    /// The version of munus, since rolls may differ between versions. A file stores it as `Sealed::munus`.
    #[serde(skip)]
    version: String,
    rules: String,
    seed: u64,
    trials: u64,
    metrics: Vec<String>,
}

/// The tallies of one `--shard K/N` of a run, and all that `munus merge` needs to report them.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Shard {
    stamp: Stamp,
    part: ShardNumber,
    kind: String,
    title: Option<String>,
    pub rules: Vec<Listed>,
    variants: Vec<(String, StoredSchema, Tally)>,
    /// Warnings about the rules. Older shards lack this and `doubts`, so both stay out of the checksum when empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Problem>,
    /// Each variant's possible warnings about its results. Only the whole run can tell whether they hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    doubts: Vec<Vec<OutcomeWarning>>,
    /// The house rules read back, in the shard that has the first trial. Older shards lack them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub house_rules: Option<Vec<RuleLine>>,
}

/// A shard's file: the version of munus, a checksum (`seal`) by which damage is found, and the shard.
#[derive(Serialize, Deserialize)]
struct Sealed {
    munus: String,
    seal: String,
    shard: Shard,
}

impl Shard {
    pub fn play(study: &mut Study, part: ShardNumber) -> Result<Self> {
        let Effort::Trials(trials) = study.options.effort else {
            let problem = Problem::new("a run that stops at a `precision` cannot be split into shards");
            return Err(problem.help("give every shard the same `--trials`").into());
        };
        let own = part.trials(trials);
        let house_rules = (own.start == 0).then(|| study.read_back(trials, false)).transpose()?;
        study.begin(Depth::Trials(own.end - own.start));
        let played = study.runner.all(&mut study.runs, |run| {
            let (game, tally) = (run.game()?, run.tally(own.clone(), None)?);
            run.forget();
            let doubts = game.possible_outcome_warnings().to_vec();
            Ok(((run.variant.name.clone(), StoredSchema::of(game.schema()), tally), doubts))
        })?;
        let (variants, doubts) = played.into_iter().unzip();
        let warnings = study.runner.observer.warnings()?;
        let RunOptions { seed, metrics, .. } = study.options.clone();
        let stamp = Stamp { version: VERSION.to_owned(), rules: rules_signature(study)?, seed, trials, metrics };
        let loaded = &study.scenario.loaded;
        let (kind, title) = (loaded.base.kind.name.to_owned(), loaded.header.title.clone());
        Ok(Self { stamp, part, kind, title, rules: study.rules(), variants, warnings, doubts, house_rules })
    }

    fn seal(&self) -> String {
        Signature::default().add(json(self)).to_string()
    }

    pub fn into_text(self) -> String {
        json(&Sealed { munus: VERSION.to_owned(), seal: self.seal(), shard: self }) + "\n"
    }

    fn read(files: &dyn Files, path: &Path) -> Result<Self, Problem> {
        let name = path.display();
        let file = files.open_text(path).map_err(|error| Problem::new(format!("cannot read `{name}`: {error}")))?;
        match serde_json::from_reader(file) {
            Ok(Sealed { munus, seal, mut shard }) if seal == shard.seal() && kind_named(&shard.kind).is_some() => {
                shard.stamp.version = munus;
                Ok(shard)
            }
            Ok(Sealed { munus, .. }) if munus != VERSION => {
                Err(Problem::new(format!("`{name}` is a shard of munus {munus}, which {VERSION} cannot read"))
                    .help("merge it with the version that played it"))
            }
            _ => Err(Problem::new(format!("`{name}` is not a shard, or is damaged"))
                .help("a shard is the whole standard output of `munus run FILE --shard K/N`")),
        }
    }

    /// Adds up the shards of one run, holding no more than two at a time.
    pub fn merge(files: &dyn Files, first: &Path, rest: &[impl AsRef<Path>]) -> Result<Self> {
        let mut whole = Self::read(files, first)?;
        let mut parts = vec![(whole.part, first)];
        for path in rest.iter().map(AsRef::as_ref) {
            let shard = Self::read(files, path)?;
            if let Some(what) = whole.stamp.unlike(&shard.stamp) {
                let cause = format!("`{}` and `{}` differ in their {what}", first.display(), path.display());
                return Err(Problem::new(cause).help("merge only the shards of one run").into());
            }
            for ((_, _, total), (_, _, tally)) in whole.variants.iter_mut().zip(&shard.variants) {
                total.merge(tally);
            }
            whole.house_rules = whole.house_rules.or(shard.house_rules);
            parts.push((shard.part, path));
        }
        check_cover(parts, whole.stamp.trials)?;
        Ok(whole)
    }

    /// The patterns that are `asked` for now, if each names a metric; or else those that its run asked for.
    pub fn metrics(&self, asked: Vec<String>) -> Result<Vec<String>> {
        let kind = kind_named(&self.kind).expect("only a shard of a known kind is read");
        let keys: IndexSet<MetricKey> = self.variants.iter().flat_map(|(_, schema, _)| schema.keys(kind)).collect();
        let keys: Vec<_> = keys.iter().collect();
        asked.iter().try_for_each(|asked| pattern::select(asked, &keys).map(drop))?;
        Ok(if asked.is_empty() { self.stamp.metrics.clone() } else { asked })
    }

    /// Warns of all that the run would have, had it not been split.
    pub fn warn(&self, observer: &dyn Observer) {
        for warning in self.warnings.iter() {
            observer.warn(warning);
        }
        let mut outcome_warnings = OutcomeWarnings::default();
        for ((name, _, tally), doubts) in self.variants.iter().zip(&self.doubts) {
            let means = tally.means(self.stamp.trials);
            let held: Vec<_> = doubts.iter().filter_map(|doubt| doubt.check(&means)).collect();
            outcome_warnings.voice(observer, name, &held);
        }
    }

    /// The figures of a merged run.
    pub fn survey(self) -> Survey {
        let kind = kind_named(&self.kind).expect("only a shard of a known kind is read");
        let (Stamp { seed, trials, .. }, count) = (self.stamp, self.variants.len());
        let depth = Depth::Trials(trials);
        let mut outcomes = self
            .variants
            .into_iter()
            .map(|(name, schema, tally)| (name, VariantStats::sampled(&schema.restore(kind), tally, trials)));
        let (name, base) = outcomes.next().expect("a sealed shard has its base");
        let comparer = Comparer::new(&base, depth, &[], count);
        let variants = outcomes.map(|(name, outcome)| comparer.measure(&name, &outcome)).collect();
        let base = comparer.measure(&name, &base);
        let called = self
            .rules
            .iter()
            .filter_map(|rule| Some((rule.variant.clone()?, VariantLabels::quoted(rule.about.as_ref()?))));
        Survey { kind, title: self.title, seed, depth, base, variants, called: VariantLabels(called.collect()) }
            .in_units(NumericMetrics::default())
    }
}

impl Stamp {
    fn unlike(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.version != other.version, "version of munus"),
            (self.rules != other.rules, "rules"),
            (self.seed != other.seed, "seed"),
            (self.trials != other.trials, "number of trials"),
            (self.metrics != other.metrics, "`--metric`"),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a shard is plain data")
}

fn rules_signature(study: &Study) -> Result<String> {
    let (loaded, mut signature) = (&study.scenario.loaded, Signature::default());
    signature.add(loaded.base.kind.name).add_rules(&loaded.base);
    for (name, patch) in &loaded.variants {
        signature.add(name).add_rules(&*loaded.base.with(patch)?);
    }
    Ok(signature.to_string())
}

/// Every trial must be in one shard, and in only one.
fn check_cover(mut parts: Vec<(ShardNumber, &Path)>, trials: u64) -> Result<(), Problem> {
    parts.sort_by_key(|(part, _)| (part.trials(trials).start, part.trials(trials).end));
    let gap = |missing: Range<u64>, of: u32| {
        let number = (u128::from(missing.start + 1) * u128::from(of)).div_ceil(trials.into());
        Problem::new(format!("there is a gap: trials {} to {} are missing", missing.start + 1, missing.end))
            .help(format!("add the shard {number}/{of}"))
    };
    let (mut covered, mut last) = (0, parts[0]);
    for (part, path) in parts {
        let range = part.trials(trials);
        if range.start > covered {
            return Err(gap(covered..range.start, part.of));
        } else if range.start < covered && !range.is_empty() {
            let (one, other) = (last.1.display(), path.display());
            let cause = format!("`{one}` and `{other}` overlap: both hold trial {}", range.start + 1);
            return Err(Problem::new(cause).help("name each shard once"));
        }
        (covered, last) = (covered.max(range.end), (part, path));
    }
    if covered < trials { Err(gap(covered..trials, last.0.of)) } else { Ok(()) }
}
