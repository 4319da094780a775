//! A scenario without each file that it extends: which rules nobody would miss, and which act on each other.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::{comparison, ranked, tables};
use crate::analysis::effect::{self, Effect, UNNOTICED};
use crate::analysis::plain;
use crate::analysis::read_back::ReadBack;
use crate::answer::chart::{Advice, Chart, Dot, Plot, Series, VARIANTS_CHART};
use crate::answer::results::{Estimate, Method, VariantLabels};
use crate::answer::{Answer, Column, Text, TextTable, keys_of, text};
use crate::error::{Problem, Result};
use crate::run::measure::{Survey, estimate};
use crate::run::scenario::{Scenario, Variant};
use crate::run::sink::Sink;
use crate::run::study::Study;
use crate::stats::confidence::{Confidence, RISK};
use crate::stats::variant_stats::VariantStats;
use crate::words::{capital, count, counted, listed, spoken};

/// Every pair of them is played too.
const MAX_FILES: usize = 16;
const MAX_PAIRS_TOLD: usize = 3;

/// A file that the scenario extends, which `compare --each` treats as one house rule and leaves out in turn.
pub(crate) struct HouseRule {
    file: PathBuf,
    stem: String,
    /// What sentences call it: the file's `about`, or else the words of its name.
    words: String,
}

/// What to do with a house rule, and why.
struct Verdict<'a> {
    rule: &'a HouseRule,
    advice: Advice,
    reason: String,
    /// The trials that a table takes to miss it, if it is to be kept.
    missed_after: Option<u64>,
}

/// What two house rules do to one metric together, `beyond` the sum of what each does alone.
struct Interaction<'a> {
    rules: [&'a HouseRule; 2],
    beyond: Estimate,
    /// The sum of what each does alone.
    apart: f64,
}

pub(crate) fn house_rules(scenario: &Scenario) -> Result<Vec<HouseRule>> {
    let (files, name) = (&scenario.loaded.parents, scenario.file());
    if files.is_empty() {
        let problem = Problem::new(format!("`{name}` extends no file, so `--each` has none to leave out"));
        let help = "put each house rule in a file of its own, and list them: extends = [\"a.toml\", \"b.toml\"]";
        return Err(problem.help(help).into());
    } else if files.len() > MAX_FILES {
        let problem = Problem::new(format!("`{name}` extends more files than the limit of {MAX_FILES} for `--each`"));
        return Err(problem.help("join the rules that belong together in one file").into());
    }
    let mut rules: Vec<HouseRule> = Vec::new();
    for file in files {
        let own = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut stems = [own.clone()].into_iter().chain((2..).map(|number| format!("{own}_{number}")));
        let stem = stems.find(|stem| rules.iter().all(|rule| rule.stem != *stem)).expect("they never end");
        let unnamed = || VariantLabels::quoted(&spoken(&stem.replace('-', "_")));
        let words = scenario.loaded.about(file).map_or_else(unnamed, VariantLabels::quoted);
        rules.push(HouseRule { file: file.clone(), stem, words });
    }
    Ok(rules)
}

fn without(scenario: &Scenario, rules: &[&HouseRule]) -> Result<Variant> {
    let loaded = scenario.loaded.without(&rules.iter().map(|rule| &rule.file).collect::<Vec<_>>())?;
    let name = format!("without_{}", rules.iter().map(|rule| rule.stem.as_str()).collect::<Vec<_>>().join("_and_"));
    Ok(Variant { whole: Some(Arc::new(Scenario { loaded, ..scenario.clone() })), ..Variant::base() }.called(&name))
}

fn playable(scenario: &Scenario, rules: &[&HouseRule]) -> Option<Variant> {
    without(scenario, rules).ok().filter(|variant| scenario.build(variant).is_ok())
}

/// The variants that can be played. Another file may need what one defines.
pub(crate) fn variants(scenario: &Scenario, rules: &[HouseRule]) -> Result<Vec<Variant>> {
    let variants: Vec<_> = rules.iter().filter_map(|rule| playable(scenario, &[rule])).collect();
    if variants.is_empty() {
        scenario.build(&Variant::base())?;
        let problem = Problem::new(format!("`{}` cannot be played without any one of its files", scenario.file()));
        let help = "put each house rule in a file of its own, with the counters and traits that it needs";
        return Err(problem.help(help).into());
    }
    Ok(variants)
}

pub(crate) fn compare(study: &mut Study, rules: &[HouseRule], sink: Option<&mut (dyn Sink + '_)>) -> Result<Answer> {
    let mut survey = study.measure(sink)?;
    let variant_of = |rule: &HouseRule| format!("without_{}", rule.stem);
    let (played, needed): (Vec<_>, Vec<_>) =
        rules.iter().partition(|rule| survey.variants.iter().any(|it| it.variant == variant_of(rule)));
    survey.called =
        VariantLabels(played.iter().map(|rule| (variant_of(rule), format!("without {}", rule.words))).collect());
    let pairs = pairs(study, &survey, &played)?;
    let among_pairs = pairs.len();
    let focus = study.focus();
    study.replace_variants([]);
    let read_back = ReadBack::of_study(study, &survey)?;

    let among = survey.variants.iter().map(|variant| variant.differences.len()).sum();
    let ranked: Vec<_> = survey.variants.iter().map(|variant| ranked(&survey, variant, &focus, among)).collect();
    let is_missed = |effect: &&Effect| effect.real && effect.to_notice().is_none_or(|trials| trials <= UNNOTICED);
    let mut felt: Vec<_> =
        played.iter().zip(&ranked).map(|(rule, effects)| (*rule, effects.first().filter(is_missed))).collect();
    felt.sort_by_key(|(_, effect)| effect.map_or(u64::MAX, |effect| effect.to_notice().unwrap_or(UNNOTICED)));
    let (mut unmissed, mut unproven) = (Vec::new(), Vec::new());
    for (rule, effects) in played.iter().zip(&ranked).filter(|(_, effects)| effects.first().filter(is_missed).is_none())
    {
        let is_ruled_out = !effects.is_empty() && effects.iter().all(Effect::is_slight);
        if is_ruled_out { unmissed.push(*rule) } else { unproven.push(*rule) }
    }
    let mut real: Vec<_> = pairs.iter().filter(|pair| pair.beyond.is_real(survey.method(), among_pairs)).collect();
    real.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    let mut told = std::collections::HashSet::new();
    let chief: Vec<_> = real.iter().filter(|pair| told.insert(pair.rules.map(|rule| &rule.stem))).collect();

    let words = |rules: &[&HouseRule]| listed(&rules.iter().map(|rule| &rule.words).collect::<Vec<_>>());
    let mut findings = Vec::new();
    if !unmissed.is_empty() {
        findings.push(text!["Nobody would miss ", words(&unmissed), "."]);
    } else if unproven.is_empty() {
        findings.push(text!["Every rule would be missed."]);
    }
    let plays = survey.kind.wording.plays();
    let kept = felt.iter().filter(|(_, effect)| effect.is_some()).count();
    let verb = if kept + needed.len() == 1 { "changes" } else { "change" };
    let mattering = format!("{} of {} {verb} the game", kept + needed.len(), counted(rules.len() as i64, "rule"));
    if !unproven.is_empty() {
        let remedy = (survey.method() == Method::Sampled).then(|| format!(" Simulating more {plays} may tell."));
        let lead = (kept > 0).then(|| format!("{mattering}. "));
        findings.push(text![lead, "It is not yet clear whether anyone would miss ", words(&unproven), ".", remedy]);
    }
    let title = match kept {
        0 if unproven.is_empty() => "Players would miss none of these rules".into(),
        0 => "It is not yet clear which rules players would miss".into(),
        _ => mattering,
    };
    let most_missed = felt.iter().filter_map(|(rule, effect)| Some((rule, (*effect)?))).take(effect::MAX_TOLD);
    findings.extend(most_missed.map(|(rule, effect)| {
        text!["Without ", rule.words, ", ", effect.clause(), ".", effect.noticed(survey.kind.wording)]
    }));
    findings.extend(chief.iter().take(MAX_PAIRS_TOLD).map(|pair| pair.told()));
    findings.extend(
        (chief.is_empty() && among_pairs > 0).then(|| text!["No two rules clearly strengthen or weaken each other."]),
    );
    findings
        .extend((!needed.is_empty()).then(|| text!["The other rules cannot be played without ", words(&needed), "."]));

    let verdict = |rule, advice, reason: &str| Verdict { rule, advice, reason: reason.into(), missed_after: None };
    let missed = felt.iter().filter_map(|&(rule, effect)| Some(Verdict::keep(rule, effect?, &survey)));
    let verdicts = missed
        .chain(needed.iter().map(|rule| verdict(*rule, Advice::Keep, "The other rules cannot be played without it.")))
        .chain(unproven.iter().map(|rule| {
            verdict(*rule, Advice::InDoubt, "If it changes anything, the change is too small to show yet.")
        }))
        .chain(unmissed.iter().map(|rule| verdict(*rule, Advice::Drop, "Nobody would miss it.")));
    let charts = vec![chart(title, &verdicts.collect::<Vec<_>>(), &survey)];

    let mut tables = tables(&survey, &ranked, &focus);
    let row = |Interaction { rules: [one, other], beyond, .. }: &Interaction| {
        [text![one.words, " and ", other.words], text![beyond.key.heading()], beyond.change_cell()]
    };
    let columns = [Column::words("Pair"), Column::words("What"), Column::figures("Extra effect together")];
    let of_pairs = (!real.is_empty())
        .then(|| TextTable::new("Pairs that act on each other", columns, real.iter().copied().map(row)).shortened(30));
    let at = tables.partition_point(|table| !table.detail);
    tables.splice(at..at, of_pairs);
    let stems = |rules: &[&HouseRule]| json!(rules.iter().map(|rule| &rule.stem).collect::<Vec<_>>());
    let pair = |pair: &Interaction| {
        let Estimate { metric, value, low, high, .. } = &pair.beyond;
        let real = pair.beyond.is_real(survey.method(), among_pairs);
        json!({ "rules": stems(&pair.rules), "metric": metric, "value": value, "low": low, "high": high, "real": real })
    };
    let data = keys_of(json!({
        "comparisons": ranked.iter().flatten().map(comparison).collect::<Vec<_>>(),
        "unmissed": stems(&unmissed),
        "unproven": stems(&unproven),
        "needed": stems(&needed),
        "pairs": pairs.iter().map(pair).collect::<Vec<_>>(),
    }));
    let summary = plain::of_study(study, survey.clone());
    let unnoticed = format!(
        "A rule is missed by nobody if even the largest effect within each figure's range would take over {} {plays} to notice.",
        count(UNNOTICED)
    );
    let notes = vec![format!("Differences of shares are in points. {}", effect::key(&survey)), unnoticed];
    Ok(read_back.add_to(Answer { findings, tables, charts, notes, data, ..summary }))
}

/// Each rule is judged by the figure that it moves most plainly, since no one figure shows what all of them do.
fn chart(title: String, verdicts: &[Verdict], survey: &Survey) -> Chart {
    let dots = verdicts.iter().enumerate().filter_map(|(row, verdict)| {
        let value = verdict.missed_after? as f64;
        Some(Dot { x: row as f64, value, low: value, high: value })
    });
    let plot = Plot::Verdicts {
        rows: verdicts.iter().map(|verdict| verdict.rule.words.clone()).collect(),
        verdicts: verdicts.iter().map(|verdict| (verdict.advice, verdict.reason.clone())).collect(),
        series: Series::new("trials_to_notice", dots.collect()),
        never: UNNOTICED as f64,
    };
    let measure = format!("{} played before players would miss it", capital(&survey.kind.wording.plays()));
    Chart { name: VARIANTS_CHART.into(), title, measure, share: false, plot }
}

impl<'a> Verdict<'a> {
    fn keep(rule: &'a HouseRule, effect: &Effect, survey: &Survey) -> Self {
        let (figure, [with, without]) = (effect.after.key.label(), effect.ends());
        let noticed = effect.noticed(survey.kind.wording);
        let reason = format!("{} is {with} with it, and {without} without.{noticed}", capital(&figure));
        Self { rule, advice: Advice::Keep, reason, missed_after: effect.to_notice() }
    }
}

/// For each two rules and each metric in focus.
fn pairs<'a>(study: &mut Study, survey: &Survey, rules: &[&'a HouseRule]) -> Result<Vec<Interaction<'a>>> {
    let (depth, focus) = (survey.depth, study.focus());
    let all: Vec<_> = (0..rules.len()).flat_map(|a| (a + 1..rules.len()).map(move |b| [a, b])).collect();
    study.runner.observer.begin("playing pairs", depth.steps().saturating_mul((all.len() + study.runs.len()) as u64));
    let singles: Vec<VariantStats> = study.runs.iter_mut().map(|run| run.outcome(depth)).collect::<Result<_>>()?;
    let level = Confidence::new(RISK, depth.trials());
    let mut pairs = Vec::new();
    for [a, b] in all {
        let both = [rules[a], rules[b]];
        let Some(variant) = playable(study.scenario, &both) else {
            let [one, other] = both.map(|rule| &rule.stem);
            let cause =
                format!("the rules cannot be played without both {one} and {other}, so that pair is not judged");
            study.runner.observer.warn(&Problem::new(cause).help("put what both define in a file that both extend"));
            continue;
        };
        let neither = study.run(variant).outcome(depth)?;
        let outcomes = [&singles[0], &singles[1 + a], &singles[1 + b], &neither];
        for (place, metric) in
            neither.schema.metrics.iter().enumerate().filter(|(_, metric)| focus.contains(&metric.key))
        {
            let alone = |single: usize| {
                Some(survey.variants[single].metric(&metric.key)?.value? - neither.interval(place, &level)?.value)
            };
            let Some(apart) = alone(a).zip(alone(b)).map(|(one, other)| one + other) else { continue };
            let beyond = estimate("", metric, VariantStats::interaction(outcomes, &metric.key, &level));
            pairs.push(Interaction { rules: both, beyond, apart });
        }
    }
    Ok(pairs)
}

impl Interaction<'_> {
    /// Its size beside its own doubt.
    fn weight(&self) -> f64 {
        self.beyond.value.unwrap_or(0.0).abs() / self.beyond.half_width().unwrap_or(f64::INFINITY).max(1e-9)
    }

    fn told(&self) -> Text {
        let together = self.apart + self.beyond.value.unwrap_or(0.0);
        let (act, how) = if together.abs() > self.apart.abs() { ("strengthen", "more") } else { ("weaken", "less") };
        let [one, other] = self.rules.map(|rule| &rule.words);
        let together = format!(
            "{one} and {other} {act} each other. Together they change {} {how} than their separate effects add up to, by ",
            self.beyond.key.label()
        );
        text![together, self.beyond.change_stated(), "."]
    }
}
