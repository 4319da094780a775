//! Exporters: an answer as text, JSON, CSV, Markdown or JUnit, and the folder that `--out` fills.

use crate::answer::Answer;

mod bins;
#[cfg(feature = "cli")]
mod book;
mod changes;
mod charts;
#[cfg(feature = "cli")]
mod contents;
mod data;
mod escape;
#[cfg(feature = "cli")]
mod folder;
mod format;
#[cfg(feature = "cli")]
mod frames;
#[cfg(feature = "cli")]
mod junit;
#[cfg(feature = "cli")]
mod ledger;
mod library;
mod markdown;
mod outline;
mod page;
mod plain_names;
mod private;
mod rule_list;
#[cfg(feature = "cli")]
mod staging;
mod story;
#[cfg(test)]
mod tests;
mod text;
#[cfg(feature = "cli")]
mod timings;
mod values;
mod your_rules;

pub(crate) use format::{Format, RowFormat};
pub use library::Report;
pub(crate) use library::command;
pub(crate) use rule_list::rule_list;
pub(crate) use story::{heading as story_heading, sentence as story_line, story};
#[cfg(feature = "cli")]
pub(crate) use {
    book::{book_pages, check_replaceable},
    folder::OutFolder,
    junit::JunitFile,
    staging::on_interrupt,
    timings::timings,
};

/// The answer for standard output, ending in a newline. Text shows the tables of detail only with `all`.
pub(crate) fn render(answer: &Answer, format: Format, all: bool) -> String {
    match format {
        Format::Text => text::render(answer, all),
        Format::Json => data::json(answer),
        Format::Csv => data::csv(answer),
        Format::Markdown => markdown::render(answer, all),
    }
}
