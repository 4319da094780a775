//! A table's history beside what its rules expect, and the values under which it is likeliest.

mod gaps;
mod likelihood;

use gaps::Gap;
use likelihood::{Fitted, MAX_CANDIDATES};
use serde_json::{Map, Value, json};

use super::number::Number;
use super::paste::{Pasted, patch, value};
use super::sweep;
use super::vary::Vary;
use crate::answer::results::Results;
use crate::answer::{Answer, Column, CsvRecords, Text, TextTable, text};
use crate::error::{Problem, Result};
use crate::games::campaign::book::{HEAVY, History, Replays};
use crate::run::scenario::Variant;
use crate::run::study::Study;
use crate::words::{self, counted, listed};

/// With fewer bouts, a win rate is not known to a tenth either way.
const FEW_BOUTS: usize = 100;
const PLAYS: u64 = 4096;
const COLUMNS: [&str; 8] = ["what", "stable", "happened", "of", "expected", "low", "high", "rarity"];

/// Every combination of the values.
pub(crate) fn candidates(varies: &[Vary]) -> Result<Vec<Variant>> {
    let count = varies.iter().fold(1_usize, |count, vary| count.saturating_mul(vary.values.len()));
    if count > MAX_CANDIDATES {
        let problem =
            Problem::new(format!("that makes more combinations than the limit of {MAX_CANDIDATES} for `fit`"));
        return Err(problem.help("take larger steps, as in 0..100:10, and then smaller ones around the best").into());
    }
    if varies.is_empty() { Ok(Vec::new()) } else { sweep::variants(varies) }
}

pub(crate) fn fit(
    study: &Study,
    history: &History,
    plays: Option<u64>,
    varies: &[Vary],
    candidates: &[Variant],
) -> Result<Answer> {
    let (scenario, seed) = (study.scenario, study.options.seed);
    let plays = plays.unwrap_or(PLAYS).clamp(1000, 1_000_000);
    let replays = Replays::new(&scenario.stack.base, history)?;
    let expected = replays.play(seed, study.runner.engine, 1, plays)?.remove(0);
    let gaps = gaps::gaps(&Vec::from_iter(replays.stables()), &replays.happened, &expected);
    let bouts = replays.happened.len();

    let mut results = Results::without_figures(scenario.kind.name(), scenario.kind.wording, seed);
    results.title.clone_from(&scenario.stack.title);
    let title = results
        .title
        .as_ref()
        .map_or("The history beside the rules".to_owned(), |title| format!("{title}: the history beside the rules"));
    let mut answer = Answer {
        findings: findings(&gaps, bouts),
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
    answer.notes.extend(replays.reads_bystanders().then(|| {
        "The rules of a bout look across other men, of whom the history says nothing. The roster stands in for them.".to_owned()
    }));
    let record = |gap: &Gap| -> Vec<Value> {
        let Gap { what, stable, happened, of, expected, usual: (low, high), rarity } = gap;
        vec![
            json!(what),
            json!(stable),
            json!(happened),
            json!(of),
            json!(expected),
            json!(low),
            json!(high),
            json!(rarity),
        ]
    };
    let rows = Vec::from_iter(gaps.iter().map(record));
    let objects = rows.iter().map(|row| Map::from_iter(COLUMNS.map(str::to_owned).into_iter().zip(row.clone())));
    answer.data.insert("bouts".into(), json!(bouts));
    answer.data.insert("fits".into(), json!(!gaps.iter().any(Gap::is_foul)));
    answer.data.insert("gaps".into(), objects.collect());
    answer.records = Some(CsvRecords { header: &COLUMNS, rows });
    if !candidates.is_empty() {
        tell_values(&mut answer, study, varies, &likelihood::fit(study, history, candidates, bouts)?);
    }
    Ok(answer)
}

fn label(gap: &Gap) -> String {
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
fn rarity(gap: &Gap) -> String {
    match gap.rarity {
        0.2.. => "common".to_owned(),
        0.001.. => format!("1 in {}", words::rounded(1.0 / gap.rarity)),
        _ => "under 1 in 1,000".to_owned(),
    }
}

fn findings(gaps: &[Gap], bouts: usize) -> Vec<Text> {
    let mut fouls = Vec::from_iter(gaps.iter().filter(|gap| gap.is_foul()));
    fouls.sort_by(|a, b| a.rarity.total_cmp(&b.rarity));
    let told = counted(bouts as i64, "bout");
    let mut findings = vec![match fouls.is_empty() {
        true => format!("Nothing in the history of {told} is beyond luck, under these rules."),
        false => format!("The history of {told} is not what these rules expect."),
    }];
    findings.extend(fouls.iter().take(3).map(|gap| {
        let Gap { happened, of, usual: (low, high), .. } = gap;
        let what = words::capital(&label(gap));
        format!(
            "{what}: {happened} of {of}, where {low} to {high} is usual. The chance of such a gap by luck is {}.",
            rarity(gap)
        )
    }));
    findings.extend(
        (bouts < FEW_BOUTS).then(|| "With so few bouts little can be told: only a large gap would show.".to_owned()),
    );
    findings.into_iter().map(Text::from).collect()
}

fn table(gaps: &[Gap]) -> TextTable {
    let row = |gap: &Gap| {
        let expected = format!("{:.1} ({} to {})", gap.expected, gap.usual.0, gap.usual.1);
        [words::capital(&label(gap)), format!("{} of {}", gap.happened, gap.of), expected, rarity(gap)]
    };
    let columns = [
        Column::words("What"),
        Column::figures("Happened"),
        Column::figures("Expected (usual range)"),
        Column::figures("Rarity"),
    ];
    TextTable::new("Under the rules as they stand", columns, gaps.iter().map(row))
}

fn tell_values(answer: &mut Answer, study: &Study, varies: &[Vary], fitted: &Fitted) {
    let (mut sets, mut ranges, mut findings) = (Vec::new(), Map::new(), Vec::new());
    // The last `--vary` runs fastest.
    let mut stride: usize = varies.iter().map(|vary| vary.values.len()).product();
    for Vary { path, paths, values } in varies {
        stride /= values.len();
        let place = |candidate: usize| candidate / stride % values.len();
        let best = &values[place(fitted.best)];
        let is_alike =
            |candidate: usize| fitted.scores[candidate] == fitted.scores[candidate - place(candidate) * stride];
        let is_flat = values.len() > 1 && (0..fitted.scores.len()).all(is_alike);
        let is_open = |at: &usize| fitted.plausible.iter().any(|&candidate| place(candidate) == *at);
        let open = Vec::from_iter((0..values.len()).filter(is_open).map(|at| &values[at]));
        let mean = |text: &str| Number::parse(text).map(Number::mean);
        let ends = |all: &[&String]| {
            let mut all: Vec<(f64, String)> =
                all.iter().map(|&text| Some((mean(text)?, text.clone()))).collect::<Option<_>>()?;
            all.sort_by(|a, b| a.0.total_cmp(&b.0));
            Some([all.first()?.1.clone(), all.last()?.1.clone()])
        };
        let (range, tried) = (ends(&open), ends(&Vec::from_iter(values)));
        let rest = match &range {
            _ if open.len() == 1 => "it rules out every other value that was tried".to_owned(),
            Some([low, high]) => format!("it cannot rule out {low} to {high}"),
            None => format!("it cannot rule out {}", listed(&open)),
        };
        let is_at_the_edge =
            range.as_ref().zip(tried).is_some_and(|(range, tried)| range[0] == tried[0] || range[1] == tried[1]);
        let edge =
            if is_at_the_edge { " That reaches the end of what was tried, so values beyond may fit too." } else { "" };
        findings.push(match is_flat {
            true => text![format!("The history says nothing of {path}: it bears on no bout or verdict there.")],
            false => text![format!("The history is likeliest with {path} = {best}, and {rest}.{edge}")],
        });
        let [low, high] = range.map_or([Value::Null, Value::Null], |ends| ends.map(|end| value(&end)));
        ranges.insert(
            path.clone(),
            json!({ "low": low, "high": high, "values": Vec::from_iter(open.iter().map(|text| value(text))) }),
        );
        for path in paths.iter().filter(|_| !is_flat) {
            sets.push(format!("{path}={best}"));
        }
    }
    answer.findings.splice(0..0, findings);
    if let Some(pasted) = Pasted::of(study.scenario, &sets) {
        let is_a_book = study.scenario.stack.base.table("book").is_some();
        answer.notes.push(if is_a_book {
            "Put the change in the table's own rules, which the book extends.".to_owned()
        } else {
            pasted.note
        });
        answer.paste = pasted.toml;
    }
    answer.notes.push("A range holds the true value about 19 times in 20, if the other rules are right.".to_owned());
    answer.data.extend([("patch".to_owned(), patch(&sets)), ("ranges".to_owned(), ranges.into())]);
}
