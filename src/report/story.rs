//! A replayed trial, written as it is told. With a variant, the two stories stand side by side from where they part.

use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};
use unicode_width::UnicodeWidthStr;

use super::escape::{self, printable, wrapped};
use super::{Format, data};
use crate::analysis::replay::{Passage, Replay, VariantStory};
use crate::error::Problem;
use crate::play::story::Beat;
use crate::sheet::guarded;

const WIDTH: usize = 100;
const COLUMN: usize = 48;

pub(crate) fn story(out: &mut dyn Write, replay: &Replay, warnings: &[Problem], format: Format) -> io::Result<()> {
    let note = replay.kind.wording.note.map(|note| format!("\n{note}\n")).unwrap_or_default();
    match format {
        Format::Text => plain(out, replay).and_then(|()| write!(out, "{note}")),
        Format::Markdown => marked_up(out, replay).and_then(|()| write!(out, "{note}")),
        Format::Json => {
            serde_json::to_writer_pretty(&mut *out, &StoryJson { replay, warnings })?;
            writeln!(out)
        }
        Format::Csv => records(out, replay).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        }),
    }
}

fn records(out: &mut dyn Write, replay: &Replay) -> csv::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["variant", "trial", "depth", "text", "rolls"])?;
    for telling in replay.tellings() {
        telling.tell(|Beat { depth, text, rolls }| {
            table.serialize((
                guarded(&telling.variant),
                replay.trial,
                depth,
                guarded(&text),
                guarded(&rolls.join("; ")),
            ))
        })?;
    }
    Ok(table.flush()?)
}

pub(crate) fn heading(replay: &Replay) -> String {
    let title = replay.title.clone().unwrap_or_else(|| format!("A {}", replay.kind.name()));
    format!("{title}: trial {}, seed {}", replay.trial, replay.seed)
}

fn parting(variant: &str) -> String {
    format!("From here, it goes otherwise with {variant}.")
}

fn no_parting(variant: &str) -> String {
    format!("With {variant}, this trial goes just the same.")
}

fn plain(out: &mut dyn Write, replay: &Replay) -> io::Result<()> {
    writeln!(out, "{}\n", printable(&heading(replay)))?;
    replay.read(|passage| match passage {
        Passage::Shared(beat) => lines(&beat, WIDTH).iter().try_for_each(|line| writeln!(out, "{line}")),
        Passage::Parting(variant) => {
            writeln!(out, "\n{}\n", printable(&parting(variant)))?;
            beside(out, [&replay.base.variant, variant].map(|name| vec![printable(name), "─".repeat(COLUMN)]))
        }
        Passage::Apart(pair) => beside(out, pair.map(|beat| beat.map(|beat| lines(&beat, COLUMN)).unwrap_or_default())),
        Passage::NoParting(variant) => writeln!(out, "\n{}", printable(&no_parting(variant))),
    })
}

fn beside(out: &mut dyn Write, columns: [Vec<String>; 2]) -> io::Result<()> {
    (0..columns[0].len().max(columns[1].len())).try_for_each(|place| {
        let [left, right] = columns.each_ref().map(|lines| lines.get(place).map_or("", String::as_str));
        let line = format!("{left}{} │ {right}", " ".repeat(COLUMN.saturating_sub(left.width())));
        writeln!(out, "{}", line.trim_end())
    })
}

fn lines(beat: &Beat, width: usize) -> Vec<String> {
    let indent = "  ".repeat(beat.depth);
    let room = width.saturating_sub(indent.len());
    let rolls = (!beat.rolls.is_empty()).then(|| wrapped(&rolls(beat), room.saturating_sub(4), " "));
    let rolls = rolls.into_iter().flatten().map(|line| format!("    {line}"));
    wrapped(&beat.text, room, "  ").into_iter().chain(rolls).map(|line| format!("{indent}{line}")).collect()
}

pub(crate) fn sentence(beat: &Beat) -> String {
    if beat.rolls.is_empty() { beat.text.clone() } else { format!("{} {}", beat.text, rolls(beat)) }
}

fn rolls(beat: &Beat) -> String {
    format!("({})", beat.rolls.join("; "))
}

fn marked_up(out: &mut dyn Write, replay: &Replay) -> io::Result<()> {
    writeln!(out, "# {}\n", escape::markdown(&heading(replay)))?;
    replay.read(|passage| match passage {
        Passage::Shared(beat) => writeln!(out, "{}- {}", "  ".repeat(beat.depth), escape::markdown(&sentence(&beat))),
        Passage::Parting(variant) => {
            let [parting, left, right] = [&parting(variant), &replay.base.variant, variant].map(escape::markdown);
            writeln!(out, "\n{parting}\n\n| {left} | {right} |\n| --- | --- |")
        }
        Passage::Apart(pair) => {
            let [left, right] =
                pair.map(|beat| beat.map(|beat| escape::markdown(&sentence(&beat))).unwrap_or_default());
            writeln!(out, "| {left} | {right} |")
        }
        Passage::NoParting(variant) => writeln!(out, "\n{}", escape::markdown(&no_parting(variant))),
    })
}

/// A replayed trial and its warnings, which serialise as the JSON of `munus replay` while the trial is played.
struct StoryJson<'a> {
    replay: &'a Replay,
    warnings: &'a [Problem],
}

/// `shared_beats` and `fault` come last, since they are known only once the beats are told.
impl Serialize for StoryJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { replay, warnings } = self;
        let mut document = serializer.serialize_map(None)?;
        document.serialize_entry("format", &1)?;
        document.serialize_entry("kind", replay.kind.name())?;
        document.serialize_entry("seed", &replay.seed)?;
        document.serialize_entry("trial", &replay.trial)?;
        document.serialize_entry("warnings", &data::warnings(warnings))?;
        document.serialize_entry("stories", &replay.tellings().collect::<Vec<_>>())?;
        document.serialize_entry("shared_beats", &replay.shared())?;
        document.end()
    }
}

impl Serialize for VariantStory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut story = serializer.serialize_map(None)?;
        story.serialize_entry("variant", &self.variant)?;
        story.serialize_entry("row", &self.row)?;
        story.serialize_entry("beats", &BeatsJson(self))?;
        story.serialize_entry("fault", &self.fault().map(|fault| &fault.cause))?;
        story.end()
    }
}

/// One variant's story, which serialises as a JSON array of beats (sentences with their rolls).
struct BeatsJson<'a>(&'a VariantStory);

impl Serialize for BeatsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut beats = serializer.serialize_seq(None)?;
        self.0.tell(|beat| beats.serialize_element(&beat))?;
        beats.end()
    }
}
