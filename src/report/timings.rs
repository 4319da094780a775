//! What `munus bench` measured.

use serde_json::json;

use super::{Format, data, markdown, text};
use crate::analysis::bench::{Bench, Timing};
use crate::answer::{Column, TextTable};
use crate::words;

pub(crate) fn timings(bench: &Bench, format: Format) -> String {
    let Bench { version, engine, threads, rounds, signature, workloads, .. } = bench;
    let about = format!("munus {version}, engine {engine}, threads {threads}, median of {rounds} rounds");
    match format {
        Format::Text => format!("{about}\n\n{}\nSignature: {signature}\n", text::table(&table(workloads))),
        Format::Markdown => format!("{about}\n\n{}\nSignature: `{signature}`\n", markdown::table(&table(workloads))),
        Format::Json => {
            let mut document = json!(bench);
            // The workloads give none, but a program may count on the key.
            document["warnings"] = json!([]);
            data::pretty(&document)
        }
        Format::Csv => {
            let header = ["name", "trials", "seconds", "fastest", "slowest", "trials_per_second", "signature"];
            data::table(&header, workloads.iter())
        }
    }
}

fn table(workloads: &[Timing]) -> TextTable {
    let row = |timing: &Timing| {
        let each = |seconds: f64| duration(seconds / timing.trials as f64);
        let range = format!("{} to {}", each(timing.fastest), each(timing.slowest));
        let rate = words::count(timing.trials_per_second as u64);
        vec![timing.name.to_owned(), words::count(timing.trials), each(timing.seconds), range, rate]
    };
    TextTable::new(
        "",
        [
            Column::words("Workload"),
            Column::figures("Trials"),
            Column::figures("Time each"),
            Column::figures("Fastest to slowest"),
            Column::figures("Trials a second"),
        ],
        workloads.iter().map(row),
    )
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.1} ns", seconds * 1e9),
        ..1e-3 => format!("{:.2} µs", seconds * 1e6),
        _ => format!("{:.2} ms", seconds * 1e3),
    }
}
