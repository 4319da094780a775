//! A table's history beside what its rules expect, and the values under which it is likeliest.

mod gaps;
mod keys;
mod likelihood;

use gaps::CountCheck;
use keys::FittedKey;
use likelihood::MAX_CANDIDATES;
use serde_json::{Map, Value, json};

use crate::analysis::vary::{Vary, combinations};
use crate::analysis::{paste, sweep};
use crate::answer::results::Results;
use crate::answer::{Answer, Column, CsvRecords, Text, TextTable, keys_of};
use crate::campaign_book::history::History;
use crate::campaign_book::replays::{HEAVY, HistoryReplayer};
use crate::error::{Problem, Result};
use crate::files::Files;
use crate::run::scenario::Variant;
use crate::run::study::Study;
use crate::words::{self, counted};

/// With fewer bouts, a win rate is not known to a tenth either way.
const FEW_BOUTS: usize = 100;
const PLAYS: u64 = 4096;
const MAX_PLAYS: u64 = 1_000_000;
const COLUMNS: [&str; 8] = ["what", "stable", "happened", "of", "expected", "low", "high", "rarity"];

/// Every combination of the values.
pub(crate) fn candidates(files: &dyn Files, varies: &[Vary]) -> Result<Vec<Variant>> {
    if combinations(varies) > MAX_CANDIDATES {
        let problem =
            Problem::new(format!("that makes more combinations than the limit of {MAX_CANDIDATES} for `fit`"));
        return Err(problem.help("take larger steps, as in 0..100:10, and then smaller ones around the best").into());
    }
    if varies.is_empty() { Ok(Vec::new()) } else { sweep::variants(files, varies) }
}

pub(crate) fn fit(
    study: &Study,
    history: &History,
    plays: Option<u64>,
    varies: &[Vary],
    candidates: &[Variant],
) -> Result<Answer> {
    let (scenario, seed) = (study.scenario, study.options.seed);
    let plays = plays.unwrap_or(PLAYS).max(1000);
    if plays > MAX_PLAYS {
        let problem = Problem::new(format!("`fit` plays each bout at most {} times", words::count(MAX_PLAYS)));
        return Err(problem.help("give fewer `--trials`").into());
    }
    let replays = HistoryReplayer::new(&scenario.loaded.base, history)?;
    let expected = replays.play(seed, study.runner.engine, 1, plays)?.remove(0);
    let gaps = gaps::gaps(&replays.stables().collect::<Vec<_>>(), &replays.happened, &expected);
    let bouts = replays.happened.len();
    let fitted = (!candidates.is_empty()).then(|| likelihood::fit(study, history, candidates, bouts)).transpose()?;
    let keys = fitted.map(|fitted| FittedKey::all(varies, &fitted, &scenario.loaded.base)).unwrap_or_default();
    let fits = !gaps.iter().any(CountCheck::is_foul) && !keys.iter().any(FittedKey::rules_out_its_own);

    let mut results = Results::without_figures(scenario.kind.name(), scenario.kind.wording, seed);
    results.title.clone_from(&scenario.loaded.header.title);
    let title = words::titled(results.title.as_deref(), "the history beside the rules");
    let mut answer = Answer {
        findings: findings(&gaps, bouts, fits),
        tables: vec![table(&gaps)],
        rules: study.rules(),
        ..Answer::new(title, results)
    };
    answer.notes.push(format!(
        "Each bout was played again from its real start, at least {} times, seed {seed}. Luck keeps a count within its usual range 19 \
         times in 20. Its rarity allows for all {} counts. Verdicts that munus rolled are not among the spared.",
        words::count(plays),
        gaps.len()
    ));
    let record = |gap: &CountCheck| -> Vec<Value> {
        let CountCheck { what, stable, happened, of, expected, usual: (low, high), rarity } = gap;
        json!([what, stable, happened, of, expected, low, high, rarity]).as_array().cloned().unwrap_or_default()
    };
    let rows: Vec<_> = gaps.iter().map(record).collect();
    let objects = rows.iter().map(|row| COLUMNS.map(str::to_owned).into_iter().zip(row.clone()).collect::<Map<_, _>>());
    answer.data.extend(keys_of(json!({ "bouts": bouts, "fits": fits, "gaps": objects.collect::<Vec<_>>() })));
    answer.records = Some(CsvRecords { header: &COLUMNS, rows });
    if !keys.is_empty() {
        tell_values(&mut answer, study, &keys);
    }
    Ok(answer)
}

fn label(gap: &CountCheck) -> String {
    match (gap.what, &gap.stable) {
        ("favourites_wins", _) => "wins of the favourite".to_owned(),
        ("fatal_bouts", _) => "bouts with a death".to_owned(),
        ("bloody_bouts", _) => format!("bouts in which a man took over {HEAVY}% wounds"),
        ("spared", None) => "men spared".to_owned(),
        ("spared", Some(stable)) => format!("men of {stable} spared"),
        (what, None) => what.to_owned(),
        (what, Some(stable)) => format!("{what} of {stable}"),
    }
}

/// `1 in 40`
fn rarity(gap: &CountCheck) -> String {
    match gap.rarity {
        0.2.. => "common".to_owned(),
        0.001.. => format!("1 in {}", words::rounded(1.0 / gap.rarity)),
        _ => "under 1 in 1,000".to_owned(),
    }
}

fn findings(gaps: &[CountCheck], bouts: usize, fits: bool) -> Vec<Text> {
    let mut fouls: Vec<_> = gaps.iter().filter(|gap| gap.is_foul()).collect();
    fouls.sort_by(|a, b| a.rarity.total_cmp(&b.rarity));
    let told = counted(bouts as i64, "bout");
    let mut findings = vec![match fits {
        true => format!("Nothing in the history of {told} is beyond luck, under these rules."),
        false => format!("The history of {told} is not what these rules expect."),
    }];
    for gap in fouls.into_iter().take(3) {
        let CountCheck { happened, of, usual: (low, high), .. } = gap;
        let (what, rarity) = (words::capital(&label(gap)), rarity(gap));
        findings.push(format!(
            "{what}: {happened} of {of}, where {low} to {high} is usual. The chance of such a gap by luck is {rarity}."
        ));
    }
    if bouts < FEW_BOUTS {
        findings.push("With so few bouts little can be told: only a large gap would show.".to_owned());
    }
    findings.into_iter().map(Text::from).collect()
}

fn table(gaps: &[CountCheck]) -> TextTable {
    let row = |gap: &CountCheck| {
        let expected = format!("{:.1} ({} to {})", gap.expected, gap.usual.0, gap.usual.1);
        [words::capital(&label(gap)), format!("{} of {}", gap.happened, gap.of), expected, rarity(gap)]
    };
    let figures = ["Happened", "Expected (usual range)", "Rarity"].map(Column::figures);
    let columns = [Column::words("What")].into_iter().chain(figures);
    TextTable::new("Under the rules as they stand", columns, gaps.iter().map(row))
}

fn tell_values(answer: &mut Answer, study: &Study, keys: &[FittedKey]) {
    let told = keys.iter().filter(|key| !key.is_flat);
    let change: Vec<_> = told.flat_map(|key| key.vary.assign(key.best)).collect();
    answer.findings.splice(1..1, keys.iter().map(|key| key.finding().into()));
    if let Some(note) = paste::attach(answer, study.scenario, &change) {
        let is_a_book = study.scenario.loaded.base.table("book").is_some();
        let for_a_book = "Put the change in the table's own rules, which the book extends.";
        answer.notes.push(if is_a_book { for_a_book.to_owned() } else { note });
    }
    answer.notes.push("A range holds the true value about 19 times in 20, if the other rules are right.".to_owned());
    let ranges = keys.iter().map(|key| (key.vary.path.clone(), key.json())).collect();
    answer.data.insert("ranges".into(), Value::Object(ranges));
}
