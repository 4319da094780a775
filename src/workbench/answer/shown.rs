//! An answer as the page shows it.

use serde::Serialize;

use super::context::Context;
use crate::answer::results::BASE;
use crate::answer::{Answer, Column, ColumnType, Span, Text, TextTable};
use crate::error::{Problem, Result};
use crate::report::Report;
use crate::workbench::problem::ShownProblem;
use crate::workbench::scenario::PageScenario;

const MAX_CHARTS: usize = 6;
/// A longer table loses its middle. The JSON has every figure.
const MAX_ROWS: usize = 600;

/// The default is empty and not final: it tells the page to wait for the whole answer.
#[derive(Default, Serialize)]
pub(in crate::workbench) struct ShownAnswer {
    pub(super) title: String,
    pub(super) findings: Vec<Vec<Piece>>,
    pub(super) charts: Vec<ShownChart>,
    pub(super) tables: Vec<ShownTable>,
    pub(super) read_back: Vec<ShownRule>,
    pub(super) story: Vec<StoryLine>,
    pub(super) paste: Option<String>,
    pub(super) notes: Vec<String>,
    pub(super) warnings: Vec<ShownProblem>,
    pub(super) is_final: bool,
    pub(super) json: Option<String>,
    pub(super) page: Option<String>,
}

/// A part of a sentence.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Piece {
    Words(String),
    Range(String),
}

#[derive(Serialize)]
pub(super) struct ShownChart {
    title: String,
    wide: String,
    narrow: String,
}

#[derive(Serialize)]
pub(super) struct ShownTable {
    title: String,
    columns: Vec<ShownColumn>,
    rows: Vec<Vec<String>>,
    leads: bool,
}

#[derive(Serialize)]
struct ShownColumn {
    heading: String,
    holds: &'static str,
}

#[derive(Serialize)]
pub(super) struct ShownRule {
    key: String,
    words: String,
}

#[derive(Serialize)]
pub(super) struct StoryLine {
    pub depth: usize,
    pub text: String,
}

impl ShownAnswer {
    /// `command` repeats it, for the foot of the players' page.
    pub(super) fn new(context: &Context, answer: Answer, command: Vec<String>, is_final: bool) -> Result<Self> {
        let report = Report { answer: Answer { warnings: context.runner.observer.warnings()?, ..answer }, command };
        let answer = &report.in_plain_words();
        let chart = |(title, [wide, narrow]): (&str, [String; 2])| ShownChart { title: title.into(), wide, narrow };
        let own_rules = answer.house_rules.iter().flatten().filter(|rule| rule.variant == BASE);
        Ok(Self {
            title: answer.title.clone(),
            findings: answer.findings.iter().map(pieces).collect(),
            charts: report.charts_in_both_widths().take(MAX_CHARTS).map(chart).collect(),
            tables: answer.tables.iter().map(table).collect(),
            read_back: own_rules.map(|rule| ShownRule { key: rule.path.clone(), words: rule.brief.clone() }).collect(),
            story: Vec::new(),
            paste: answer.paste.clone(),
            notes: answer.footnotes().map(str::to_owned).chain(report.method()).collect(),
            warnings: shown_warnings(&answer.warnings, context.page),
            is_final,
            json: is_final.then(|| report.json()),
            page: is_final.then(|| report.page()),
        })
    }

    /// For a question whose first table is its answer.
    pub(super) fn led_by_first_table(mut self) -> Self {
        if let Some(first) = self.tables.first_mut() {
            first.leads = true;
        }
        self
    }
}

fn pieces(sentence: &Text) -> Vec<Piece> {
    let piece = |span: &Span| match span {
        Span::Interval(range) => Piece::Range(range.to_string()),
        Span::Flag { plain, .. } => Piece::Words((*plain).to_owned()),
        _ => Piece::Words(span.to_string()),
    };
    sentence.spans().iter().map(piece).collect()
}

fn table(table: &TextTable) -> ShownTable {
    let TextTable { title, columns, rows, leads, .. } = table.clone().shortened(MAX_ROWS);
    let column = |Column { heading, column_type }| {
        let holds = match column_type {
            ColumnType::Words => "words",
            ColumnType::Figures => "figures",
            ColumnType::Keys => "keys",
        };
        ShownColumn { heading, holds }
    };
    let rows = rows.iter().map(|row| row.iter().map(Text::to_string).collect()).collect();
    ShownTable { title: title.to_string(), columns: columns.into_iter().map(column).collect(), rows, leads }
}

pub(super) fn shown_warnings(warnings: &[Problem], page: &PageScenario) -> Vec<ShownProblem> {
    ShownProblem::all(&warnings.iter().map(without_flags).collect::<Vec<_>>(), Some(page))
}

/// Without the lines of its help that only a command line can follow. Help is stored as plain text, so they are told
/// by their spelling.
pub(super) fn without_flags(problem: &Problem) -> Problem {
    let is_flag = |word: &str| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic));
    let is_typed = |line: &str| line.contains("`munus ") || line.split([' ', '`']).any(is_flag);
    let lines: Vec<&str> = problem.help.iter().flat_map(|help| help.lines()).filter(|line| !is_typed(line)).collect();
    Problem { help: (!lines.is_empty()).then(|| lines.join("\n")), ..problem.clone() }
}
