//! `munus mercy`: one man's exact odds before the crowd, or the whole card.

use indexmap::IndexMap;
use serde_json::json;

use super::chances::{self, chance_of, stated};
use super::plain::summarise;
use crate::answer::{Answer, Column, Span, TextTable, text};
use crate::error::Result;
use crate::eval::exact::Distribution;
use crate::files::MemoryFiles;
use crate::games::RULE_BOOK;
use crate::games::mercy::KIND;
use crate::games::mercy::cases::{Claim, StandardCase};
use crate::games::mercy::metrics::SPARED;
use crate::games::mercy::plea::{Crowd, Facts, MODIFIERS, Plea, as_written};
use crate::rules::tree::Layer;
use crate::rules::{Patch, listing};
use crate::run::pattern;
use crate::run::runner::Runner;
use crate::run::scenario::{Scenario, Variant};
use crate::run::study::Study;
use crate::stats::metric_key::{MetricFamily, MetricKey, MetricLabel, Unit};
use crate::words;

/// For the one man whom the facts describe.
static HE_IS_SPARED: MetricFamily = MetricFamily::new(SPARED.name, Unit::Share, MetricLabel::Whole("chance of mercy"));
/// More faces than this are not named one by one.
const MAX_NAMED: usize = 6;

/// The card, unless the facts say where on it he stands.
pub(crate) fn answer(scenario: &Scenario, facts: &Facts, stable: Option<&str>, patterns: &[String]) -> Result<Answer> {
    let rules = &scenario.loaded.base;
    let crowd = Crowd::new(rules, facts, stable)?;
    let plea = crowd.hear(None)?;
    let mut answer = if facts.has_claim() { one(&crowd, &plea) } else { card(&crowd, &plea)? };
    if !facts.is_empty() {
        answer.results.metrics.insert(0, chances::share(HE_IS_SPARED.key(), chance(&plea)));
        answer.data.extend(particulars(&plea));
        let told: Vec<String> = facts.told().map(|(name, value)| format!("{name} = {value}")).collect();
        answer.notes.push(format!("Given: {}.", told.join(", ")));
    }
    if !crowd.implied().is_empty() {
        answer.findings.push(text!["From the facts given, this takes ", words::listed(&crowd.implied()), "."]);
    }
    if !crowd.assumed.is_empty() {
        let assumed: Vec<String> = crowd.assumed.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let assumed = words::listed(&assumed);
        let advice = Span::Flag { typed: " Say otherwise with --fact NAME=VALUE.", plain: "" };
        answer.findings.push(text!["This takes ", assumed, ", as at the start.", advice]);
    }
    let apart = rules.members("stables").filter(|(_, stable)| stable.table("mercy").is_some());
    let apart: Vec<&str> = apart.map(|(name, _)| name).collect();
    if stable.is_none() && !apart.is_empty() {
        let advice = Span::Flag { typed: ": add --stable NAME", plain: "" };
        answer.findings.push(text!["The crowd has other rules for ", words::listed(&apart), advice, "."]);
    }
    answer.rules = listing::list(rules.book, Some(&scenario.loaded), Some("mercy"))?;
    if let Some(own) = crowd.own_rules() {
        answer.rules.extend(listing::list(rules.book, Some(&scenario.loaded), Some(&own.path))?);
    }
    answer.rules.retain(|rule| rule.variant.is_none());
    narrowed(answer, patterns)
}

/// Checks the whole scenario as `run` would, so that a misspelt house rule does not pass.
pub(crate) fn validate(runner: &Runner, scenario: &Scenario, variant: Option<&Variant>, facts: &Facts) -> Result<()> {
    let mut scenario = scenario.clone();
    // A mercy scenario may read a trait that only `--fact` gives.
    if scenario.kind.name() == KIND.name() {
        let sets = facts.as_defaults(&scenario.loaded.base);
        let defaults = Patch::from_sets(&RULE_BOOK, scenario.files(), "--fact", &sets, Layer::Set)?;
        scenario.loaded.base = scenario.loaded.base.with(&defaults)?;
    }
    let unchecked = variant.filter(|variant| !scenario.names(&variant.name)).cloned();
    Study::new(runner, &scenario, scenario.options(), unchecked.into_iter().collect::<Vec<_>>()).map(drop)
}

/// Keeps only the metrics that were asked for.
fn narrowed(mut answer: Answer, patterns: &[String]) -> Result<Answer> {
    let names: Vec<&MetricKey> = answer.results.metrics.iter().map(|row| &row.key).collect();
    patterns.iter().try_for_each(|wanted| pattern::select(wanted, &names).map(drop))?;
    answer.results.metrics.retain(|row| pattern::admits(patterns, &row.metric));
    if !patterns.is_empty() && answer.results.metrics.iter().any(|row| !row.key.is_in(&HE_IS_SPARED)) {
        (answer.tables, answer.charts) = (vec![chances::table(&answer.results.metrics)], Vec::new());
    }
    Ok(answer)
}

fn chance(plea: &Plea) -> f64 {
    chance_of(&plea.verdicts, |&spared| spared != 0)
}

/// What a beaten man must roll for the crowd to spare him.
enum NeededRoll {
    /// No roll saves him.
    Hopeless,
    /// Any roll saves him.
    Nothing,
    AtLeast(i64),
    OneOf(Vec<i64>),
    /// The roll alone does not decide it.
    Luck,
}

impl NeededRoll {
    fn of(plea: &Plea) -> Self {
        let saving: Vec<i64> = plea.faces.iter().filter(|face| face.spared > 0.0).map(|face| face.value).collect();
        let decides = plea.faces.iter().all(|face| face.spared == 0.0 || face.spared == 1.0);
        match (&plea.verdicts[..], saving.first()) {
            ([(0, _)], _) => Self::Hopeless,
            ([_], _) => Self::Nothing,
            (_, Some(&least)) if decides && plea.faces[plea.faces.len() - saving.len()].value == least => {
                Self::AtLeast(least)
            }
            (_, Some(_)) if decides && saving.len() <= MAX_NAMED => Self::OneOf(saving),
            _ => Self::Luck,
        }
    }
}

fn either(faces: &[i64]) -> String {
    faces.iter().map(i64::to_string).collect::<Vec<_>>().join(" or ")
}

/// A term's value, if it has but one.
fn fixed(plea: &Plea, term: &str) -> Option<i64> {
    plea.terms.get(term).filter(|values| values.len() == 1).map(|values| values[0].0)
}

fn is_printed(crowd: &Crowd, rule: &str) -> bool {
    crowd.rule(rule).is_some_and(|setting| setting.layer == Layer::RuleBook)
}

/// A rule as it is written.
fn written(crowd: &Crowd, rule: &str) -> String {
    crowd.rule(rule).map_or(String::new(), as_written)
}

/// How his plea stands, as the rest of a sentence about him and perhaps one more.
fn verdict(crowd: &Crowd, plea: &Plea) -> String {
    let (die, odds) = (written(crowd, "roll"), stated(chance(plea)));
    let short = fixed(plea, "threshold").zip(fixed(plea, "modifier")).and_then(|(goal, bonus)| goal.checked_sub(bonus));
    match NeededRoll::of(plea) {
        NeededRoll::Hopeless => match short.zip(plea.faces.last()).filter(|_| is_printed(crowd, "spared")) {
            Some((short, best)) => {
                format!("can never be spared: he needs {short} on {die}, which shows {} at most.", best.value)
            }
            None => "can never be spared.".to_owned(),
        },
        NeededRoll::Nothing => "is always spared, whatever the roll.".to_owned(),
        NeededRoll::AtLeast(least) => {
            let more = if plea.faces.last().is_some_and(|best| best.value > least) { " or more" } else { "" };
            format!("is spared with a chance of {odds}: he needs {least}{more} on {die}.")
        }
        NeededRoll::OneOf(faces) => format!("is spared with a chance of {odds}: he needs {} on {die}.", either(&faces)),
        NeededRoll::Luck => format!("is spared with a chance of {odds}."),
    }
}

fn one(crowd: &Crowd, plea: &Plea) -> Answer {
    let mut answer = Answer::new(KIND.wording.title, chances::results(KIND.name(), KIND.wording, Vec::new()));
    let unaided = written(crowd, "rank").trim().eq_ignore_ascii_case("tiro") || crowd.rule("rank").is_none();
    let whom = if unaided && fixed(plea, "modifier") == Some(0) { "A tiro with no modifier" } else { "He" };
    answer.findings.push(text![whom, " ", verdict(crowd, plea)]);
    answer.tables.extend(modifiers(crowd, plea));
    if matches!(NeededRoll::of(plea), NeededRoll::Luck) && (2..=20).contains(&plea.faces.len()) {
        let rows = plea.faces.iter().map(|face| vec![face.value.to_string(), stated(face.chance), stated(face.spared)]);
        let columns = [&format!("Roll of {}", written(crowd, "roll")), "Comes up", "Then spared"].map(Column::figures);
        answer.tables.push(TextTable::new("", columns, rows));
    }
    answer
}

/// `+2`, or `+1 to +3` if dice decide it.
fn signed(values: &Distribution) -> String {
    let sign = |value: i64| if value == 0 { "0".to_owned() } else { format!("{value:+}") };
    match values[..] {
        [(least, _), .., (most, _)] => format!("{} to {}", sign(least), sign(most)),
        _ => values.iter().map(|value| sign(value.0)).collect(),
    }
}

/// What earns a modifier under the rules in force.
fn earned_by(crowd: &Crowd, modifier: &str) -> String {
    match modifier {
        _ if !is_printed(crowd, modifier) => written(crowd, modifier),
        "fame" => "the rank of spectatus or veteranus".to_owned(),
        "honour" => "an accolade".to_owned(),
        "show" => format!("wounds dealt above {}%", written(crowd, "show_above")),
        _ => format!("knocked out with wounds above {}%", written(crowd, "grit_above")),
    }
}

fn modifiers(crowd: &Crowd, plea: &Plea) -> Option<TextTable> {
    let total = plea.terms.get("modifier")?;
    let printed = MODIFIERS.into_iter().filter_map(|name| Some((name, plea.terms.get(name)?)));
    let mut rows: Vec<_> =
        printed.map(|(name, values)| vec![name.into(), signed(values), earned_by(crowd, name)]).collect();
    if let Some(rest) = plea.terms.get("rest").filter(|_| !is_printed(crowd, "modifier")) {
        rows.push(vec!["house rule".into(), signed(rest), written(crowd, "modifier")]);
    }
    let goal = fixed(plea, "threshold").filter(|_| is_printed(crowd, "spared"));
    let goal = goal.map_or(format!("spared if {}", written(crowd, "spared")), |goal| {
        format!("with the roll it must reach {goal}")
    });
    rows.push(vec!["in all".into(), signed(total), goal]);
    Some(TextTable::new("", [Column::words("Modifier"), Column::figures("Counts"), Column::words("For")], rows))
}

/// What the JSON says of one plea beside its chance.
fn particulars(plea: &Plea) -> [(String, serde_json::Value); 3] {
    let needed = match NeededRoll::of(plea) {
        NeededRoll::AtLeast(least) => Some(least),
        NeededRoll::Nothing => plea.faces.first().map(|face| face.value),
        _ => None,
    };
    let fraction = chances::fraction(chance(plea)).map(|(ways, of)| format!("{ways}/{of}"));
    let counted = MODIFIERS.into_iter().chain(["modifier"]).map(|name| (name.to_owned(), json!(fixed(plea, name))));
    let counted = serde_json::Value::Object(counted.collect());
    [("fraction".into(), json!(fraction)), ("needed".into(), json!(needed)), ("modifiers".into(), counted)]
}

/// Every combination of rank and claims, as a mercy scenario with no cases names them.
fn card(crowd: &Crowd, plain: &Plea) -> Result<Answer> {
    let book = Scenario::of_rule_book(std::sync::Arc::new(MemoryFiles::default()), &KIND, &[])?;
    let mut metrics = Vec::new();
    let mut rows: IndexMap<Vec<Claim>, Vec<String>> = IndexMap::new();
    let mut names_a_roll = false;
    for (case, (name, table)) in StandardCase::all(&book.loaded.base).zip(book.loaded.base.members("cases")) {
        let plea = crowd.hear(Some(table))?;
        metrics.push(chances::share(SPARED.of(name), chance(&plea)));
        let (need, odds) = (NeededRoll::of(&plea), stated(chance(&plea)));
        names_a_roll |= matches!(need, NeededRoll::AtLeast(_) | NeededRoll::OneOf(_));
        rows.entry(case.claims).or_default().push(match need {
            NeededRoll::Hopeless => "never".to_owned(),
            NeededRoll::Nothing => "always".to_owned(),
            NeededRoll::AtLeast(least) => format!("{least}+: {odds}"),
            NeededRoll::OneOf(faces) => format!("{}: {odds}", either(&faces)),
            NeededRoll::Luck => odds,
        });
    }
    let results = chances::results(KIND.name(), KIND.wording, metrics);
    let mut answer =
        Answer { charts: summarise(&KIND, results.clone()).charts, ..Answer::new(KIND.wording.title, results) };
    let ranks = book.loaded.base.names("rank");
    let whom = if fixed(plain, "modifier") == Some(0) { "no modifier" } else { "nothing to his name" };
    let whom = if crowd.implied().is_empty() { format!("A {} with {whom}", ranks[0]) } else { "He".to_owned() };
    answer.findings.push(text![whom, " ", verdict(crowd, plain)]);
    let title = match names_a_roll {
        true => format!("The roll needed on {}, and the chance of mercy", written(crowd, "roll")),
        false => "The chance of mercy".to_owned(),
    };
    rows.sort_by_cached_key(|claims, _| claims.len());
    let row = |(claims, cells): (Vec<Claim>, Vec<String>)| {
        let names: Vec<&str> = claims.into_iter().map(Claim::name).collect();
        [if names.is_empty() { "nothing".to_owned() } else { names.join(" + ") }].into_iter().chain(cells)
    };
    let columns =
        [Column::words("With")].into_iter().chain(ranks.iter().map(|rank| Column::figures(words::capital(rank))));
    answer.tables.push(TextTable::new(title, columns, rows.into_iter().map(row)));
    answer.notes.push(format!("Show: {}. Grit: {}.", earned_by(crowd, "show"), earned_by(crowd, "grit")));
    Ok(answer)
}
