//! JSON and CSV: the figures, for programs and spreadsheets.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::answer::results::{Estimate, Method, Results};
use crate::answer::{Answer, CsvRecords, ToldRule};
use crate::error::Problem;
use crate::sheet::guarded;

/// The keys of an answer's JSON, in their order.
#[derive(Serialize)]
struct AnswerJson<'a> {
    format: u32,
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    method: Method,
    seed: u64,
    trials: u64,
    warnings: Vec<Value>,
    metrics: &'a [Estimate],
    differences: &'a [Estimate],
    #[serde(skip_serializing_if = "Option::is_none")]
    house_rules: Option<&'a [ToldRule]>,
    #[serde(flatten)]
    data: &'a Map<String, Value>,
}

/// As JSON has them. A `file` may also be the flag that gave the text.
pub(super) fn warnings(problems: &[Problem]) -> Vec<Value> {
    let warning = |problem: &Problem| {
        let (file, line) = problem.place.as_ref().map(|place| (&place.source.name, place.line())).unzip();
        json!({ "message": problem.cause, "help": problem.help, "file": file, "line": line })
    };
    problems.iter().map(warning).collect()
}

pub(super) fn json(answer: &Answer) -> String {
    let results = &answer.results;
    let document = AnswerJson {
        format: 1,
        kind: &results.kind,
        title: results.title.as_deref(),
        method: results.method,
        seed: results.seed,
        trials: results.trials,
        warnings: warnings(&answer.warnings),
        metrics: &results.metrics,
        differences: &results.differences,
        house_rules: answer.house_rules.as_deref(),
        data: &answer.data,
    };
    pretty(&document)
}

pub(super) fn pretty(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("every key is a string") + "\n"
}

/// Its own records, if the answer has any; else the metrics.
pub(super) fn csv(answer: &Answer) -> String {
    answer.records.as_ref().map_or_else(|| metrics(&answer.results), records)
}

fn metrics(results: &Results) -> String {
    fn key(row: &Estimate) -> (&str, &str) {
        (&row.variant, &row.metric)
    }
    let differences: HashMap<_, _> = results.differences.iter().map(|row| (key(row), row)).collect();
    let record = |row: &Estimate| {
        let difference = differences.get(&key(row)).map_or([None; 3], |it| [it.value, it.low, it.high]);
        (guarded(&row.variant), guarded(&row.metric), row.value, row.low, row.high, row.n, difference)
    };
    let header = ["variant", "metric", "value", "low", "high", "n", "difference", "difference_low", "difference_high"];
    table(&header, results.metrics.iter().map(record))
}

fn records(records: &CsvRecords) -> String {
    let field = |value: &Value| value.as_str().map_or_else(|| value.clone(), |text| json!(guarded(text)));
    table(records.header, records.rows.iter().map(|row| row.iter().map(field).collect::<Vec<_>>()))
}

pub(super) fn table(header: &[&str], mut records: impl Iterator<Item = impl Serialize>) -> String {
    let mut bytes = Vec::new();
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(&mut bytes);
    let written = writer.write_record(header).and_then(|()| records.try_for_each(|record| writer.serialize(record)));
    written.expect("each record fills the header's columns");
    drop(writer);
    String::from_utf8_lossy(&bytes).into_owned()
}
