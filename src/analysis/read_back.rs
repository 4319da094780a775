//! The house rules in plain words with how often each happened, and what to say first of those that never did.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::answer::results::{BASE, ROUNDING};
use crate::answer::{Answer, Text, ToldRule, Wording};
use crate::bind::{Frequency, RuleEvent, RuleLine};
use crate::error::Result;
use crate::run::depth::Depth;
use crate::run::measure::{Survey, VariantFigures};
use crate::run::study::Study;
use crate::words::{capital, count, listed, rounded, with_article};

/// In a terminal, a formula and the sentences after it are cut to so many letters.
const BRIEF_VALUE: usize = 120;
const BRIEF_HOW: usize = 320;
/// So many rules that never happened are named in a finding, and so many variants get such a finding.
const MAX_NAMED: usize = 3;

/// A scenario's house rules, read back.
pub(crate) struct ReadBack {
    /// Those that never happened come first, and then the variants'. Plain numbers follow their formulas.
    pub rules: Vec<ToldRule>,
    /// What never happened.
    findings: Vec<Text>,
    /// The variants of which the findings say that nothing came into play.
    idle: HashSet<String>,
}

/// How often a rule happened.
struct Often {
    mean: Option<f64>,
    sentence: Option<String>,
    /// If it never did: `never held`, and `in 1,500 duels`.
    never: Option<(&'static str, String)>,
}

impl ReadBack {
    /// Of a study that has been played. `survey` must have all its metrics.
    pub fn of_study(study: &mut Study, survey: &Survey) -> Result<Self> {
        let trials = if survey.depth == Depth::Exact { survey.kind.trials } else { survey.depth.trials() };
        Ok(Self::new(&study.read_back(trials, false)?, survey.kind.wording, Some(survey)))
    }

    /// Of one that will not be.
    pub fn unplayed(study: &mut Study, in_full: bool) -> Result<Self> {
        let trials = if study.plays_best() { 0 } else { study.trials().min(study.scenario.kind.trials) };
        Ok(Self::new(&study.read_back(trials, in_full)?, study.scenario.kind.wording, None))
    }

    pub fn new(lines: &[RuleLine], wording: Wording, survey: Option<&Survey>) -> Self {
        let mut by_variant: IndexMap<&str, Vec<&RuleLine>> = IndexMap::new();
        for line in lines {
            by_variant.entry(line.variant.as_deref().unwrap_or(BASE)).or_default().push(line);
        }
        by_variant.sort_by_key(|variant, _| *variant == BASE);
        let mut all = Self { rules: Vec::new(), findings: Vec::new(), idle: HashSet::new() };
        for (variant, mut lines) in by_variant {
            lines.sort_by_key(|line| line.is_steady);
            let figures = survey.and_then(|survey| survey.all().find(|figures| figures.variant == variant));
            let teller = Teller { wording, played: survey.zip(figures) };
            let mut often: Vec<Often> = lines.iter().map(|line| teller.often(line)).collect();
            let differs = figures.filter(|_| variant != BASE).map(differs);
            if differs == Some(true) && !lines.iter().any(|line| may_move_figures(line)) {
                often = often.into_iter().map(Often::merely_rare).collect();
            }
            if all.findings.len() < MAX_NAMED
                && let Some(finding) = teller.finding(&lines, &often, differs)
            {
                all.findings.push(finding.into());
                all.idle.extend((differs == Some(false)).then(|| variant.to_owned()));
            }
            all.rules.extend(lines.iter().zip(often).map(|(line, often)| told(line, variant, often)));
        }
        all.rules.sort_by_key(|rule| !rule.is_idle);
        all
    }

    /// Whether its findings say all that there is to say of a variant.
    pub fn is_idle(&self, variant: &str) -> bool {
        self.idle.contains(variant)
    }

    /// The answer, led by what never happened.
    pub fn add_to(self, answer: Answer) -> Answer {
        Answer { findings: [self.findings, answer.findings].concat(), house_rules: Some(self.rules), ..answer }
    }
}

/// What puts one variant's counts into words.
struct Teller<'a> {
    wording: Wording,
    played: Option<(&'a Survey, &'a VariantFigures)>,
}

impl Teller<'_> {
    fn often(&self, line: &RuleLine) -> Often {
        let (mean, event, trials) = match &line.frequency {
            &Frequency::Counted { what, times, trials, parts } if times == 0 || !what.is_quiet => {
                (times as f64 / (trials * parts) as f64, Some(what.event), trials)
            }
            Frequency::Metric(name)
                if let Some((survey, figures)) = self.played
                    && let Some(mean) =
                        figures.metrics.iter().find(|row| row.metric == *name).and_then(|row| row.value) =>
            {
                (if mean < ROUNDING { 0.0 } else { mean }, None, survey.depth.trials())
            }
            _ => return Often { mean: None, sentence: None, never: None },
        };
        let (did, never) = match event {
            None if line.is_unconditional => ("it has no condition, and its moment came", "never happened"),
            None => ("happened", "never happened"),
            Some(RuleEvent::Needed) => ("needed", "was never needed"),
            Some(RuleEvent::Held) => ("held", "never held"),
            Some(RuleEvent::Moved) => ("moved", "never moved"),
            Some(RuleEvent::Differed) => ("made a difference", "never made a difference"),
            Some(RuleEvent::NotZero) => ("was other than 0", "was never anything but 0"),
        };
        if mean > 0.0 {
            let sentence = format!("{} about {}.", capital(did), self.rate(mean));
            return Often { mean: Some(mean), sentence: Some(sentence), never: None };
        }
        if line.serves_a_variant {
            return Often {
                mean: Some(0.0),
                sentence: Some("Came into play only in a variant.".to_owned()),
                never: None,
            };
        }
        let within = self.within(trials);
        let sentence = format!("{} {within}.", capital(never.trim_start_matches("was ")));
        Often { mean: Some(0.0), sentence: Some(sentence), never: Some((never, within)) }
    }

    /// `0.5 times a duel`, or `once in 40 duels`.
    fn rate(&self, mean: f64) -> String {
        let trial = with_article(self.wording.trial);
        match mean {
            ..0.095 => format!("once in {} {}", rounded(1.0 / mean), self.wording.trials()),
            0.95..1.05 => format!("once {trial}"),
            9.95.. => format!("{} times {trial}", rounded(mean)),
            _ => format!("{} times {trial}", format!("{mean:.1}").trim_end_matches(".0")),
        }
    }

    /// Says no more than was played. Only the solver has no trials.
    fn within(&self, trials: u64) -> String {
        let (number, plays) = (count(trials), self.wording.plays());
        match self.played.map(|(survey, _)| survey.depth) {
            _ if trials == 0 => "at all".to_owned(),
            Some(Depth::Trials(all)) if all > trials => format!("in the first {number} {plays}"),
            Some(Depth::Exact) => format!("in a sample of {number} {plays}"),
            _ if trials == 1 => format!("in one {}", self.wording.trial),
            _ => format!("in {number} {plays}"),
        }
    }

    /// `differs` says of a variant whether any of its figures is other than the base's.
    fn finding(&self, lines: &[&RuleLine], often: &[Often], differs: Option<bool>) -> Option<String> {
        let (survey, figures) = self.played?;
        let never: Vec<_> = lines.iter().zip(often).filter_map(|(line, it)| Some((line, it.never.as_ref()?))).collect();
        // A metric rests on all the trials, and a count on the first of them.
        let counted = never.iter().find(|(line, _)| matches!(line.frequency, Frequency::Counted { .. }));
        let (_, (_, within)) = counted.or(never.first())?;
        let named = never.iter().take(MAX_NAMED).map(|(line, (never, _))| format!("`{}` {never}", line.path));
        let rest = (never.len() > MAX_NAMED).then(|| format!("{} more never happened", never.len() - MAX_NAMED));
        let what = format!("{} {within}", listed(&named.chain(rest).collect::<Vec<_>>()));
        let variant = survey.called.or_name(&figures.variant);
        Some(match (differs, survey.depth) {
            (None, _) if survey.variants.is_empty() => format!("Of your rules, {what}."),
            (None, _) if variant != BASE => format!("Under the {variant}, {what}."),
            (None, _) => format!("As it stands, {what}."),
            (Some(true), _) => format!("With {variant}, {what}."),
            (Some(false), Depth::Exact) => {
                format!("With {variant}, the change never came into play: {what}, and nothing changes at all.")
            }
            (Some(false), Depth::Trials(trials)) => format!(
                "With {variant}, the change never came into play: {what}, and no figure changed in {} {}.",
                count(trials),
                self.wording.plays()
            ),
        })
    }
}

impl Often {
    /// For a rule that must have happened in some trial, since nothing else could have moved the figures.
    fn merely_rare(self) -> Self {
        let Some((_, within)) = &self.never else { return self };
        Self { mean: None, sentence: Some(format!("Not seen {within}, though the figures differ.")), never: None }
    }
}

fn differs(figures: &VariantFigures) -> bool {
    figures.differences.iter().any(|row| row.value.is_some_and(|difference| difference.abs() > ROUNDING))
}

/// By what was counted. A condition that never holds still does away with the one that it replaces.
fn may_move_figures(line: &RuleLine) -> bool {
    match line.frequency {
        Frequency::Counted { what, times: 0, .. } => {
            line.replaces && !matches!(what.event, RuleEvent::Needed | RuleEvent::Differed)
        }
        Frequency::Counted { what, .. } => line.replaces || !what.is_quiet,
        _ => true,
    }
}

fn told(line: &RuleLine, variant: &str, often: Often) -> ToldRule {
    let stop = |value: String| if value.is_empty() || value.ends_with('…') { value } else { value + "." };
    let joined = |parts: [String; 3]| parts.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ");
    let sentence = often.sentence.unwrap_or_default();
    ToldRule {
        path: line.path.clone(),
        variant: variant.to_owned(),
        words: joined([stop(line.value.clone()), [&line.how[..], &line.more].concat().join(" "), sentence.clone()]),
        alone: if line.value.is_empty() { line.how.join(" ") } else { stop(line.value.clone()) },
        happened: often.mean,
        is_idle: often.never.is_some(),
        brief: joined([stop(cut(&line.value, BRIEF_VALUE)), cut(&line.how.join(" "), BRIEF_HOW), sentence]),
    }
}

/// At the end of a word, if it can be.
fn cut(text: &str, most: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(most) else { return text.to_owned() };
    format!("{} …", text[..end].rsplit_once(' ').map_or(&text[..end], |(kept, _)| kept))
}
