//! Exporters: an answer as text, JSON, CSV, Markdown or JUnit, and the folder that `--out` fills.

use crate::answer::Answer;

mod bins;
mod changes;
mod charts;
mod data;
mod escape;
mod folder;
mod format;
mod frames;
mod junit;
mod ledger;
mod markdown;
mod outline;
mod page;
mod rule_list;
mod staging;
mod story;
#[cfg(test)]
mod tests;
mod text;
mod timings;

pub(crate) use folder::Folder;
pub(crate) use format::{Format, RowFormat};
pub(crate) use junit::JunitFile;
pub(crate) use rule_list::rule_list;
pub(crate) use staging::on_interrupt;
pub(crate) use story::story;
pub(crate) use timings::timings;

/// The answer for standard output, ending in a newline. Text shows the tables of detail only with `all`.
pub(crate) fn render(answer: &Answer, format: Format, all: bool) -> String {
    match format {
        Format::Text => text::render(answer, all),
        Format::Json => data::json(answer),
        Format::Csv => data::csv(answer),
        Format::Markdown => markdown::render(answer, all),
    }
}
