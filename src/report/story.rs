//! A replayed trial. With a variant, the two stories stand side by side from where they part.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::escape::{self, cell, printable};
use super::{Format, data, markdown, text};
use crate::analysis::answer::Table;
use crate::analysis::replay::{Replay, Telling};
use crate::error::Problem;
use crate::games::game::Beat;

const WIDTH: usize = 100;
const COLUMN: usize = 48;

pub(crate) fn story(replay: &Replay, warnings: &[Problem], format: Format) -> String {
    match format {
        Format::Text => plain(replay),
        Format::Markdown => marked_up(replay),
        Format::Json => data::pretty(&document(replay, warnings)),
        Format::Csv => {
            let beats =
                replay.tellings().flat_map(|telling| telling.story.beats.iter().map(move |beat| (telling, beat)));
            let record = |(telling, beat): (&Telling, &Beat)| {
                (cell(&telling.variant), replay.trial, beat.depth, cell(&beat.text), cell(&beat.rolls.join("; ")))
            };
            data::table(&["variant", "trial", "depth", "text", "rolls"], beats.map(record))
        }
    }
}

fn heading(replay: &Replay) -> String {
    let title = replay.title.clone().unwrap_or_else(|| format!("A {}", replay.kind));
    format!("{title}: trial {}, seed {}", replay.trial, replay.seed)
}

/// The names of the base and the variant, each with the rest of its story.
type Rests<'a> = [(&'a str, &'a [Beat]); 2];

/// What is said where the stories part, and the rests if they do.
fn parting(replay: &Replay) -> Option<(String, Option<Rests<'_>>)> {
    let (variant, shared) = (replay.variant.as_ref()?, replay.shared());
    let rests = [&replay.base, variant].map(|telling| (telling.variant.as_str(), &telling.story.beats[shared..]));
    Some(match rests {
        [(_, []), (name, [])] => (format!("With {name}, this trial goes just the same."), None),
        [_, (name, _)] => (format!("From here, it goes otherwise with {name}."), Some(rests)),
    })
}

fn plain(replay: &Replay) -> String {
    let mut page = vec![printable(&heading(replay)), String::new()];
    page.extend(lines(&replay.opening(), WIDTH));
    if let Some((sentence, rests)) = parting(replay) {
        page.extend([String::new(), printable(&sentence)]);
        page.extend(rests.into_iter().flat_map(side_by_side));
    }
    page.join("\n") + "\n"
}

fn side_by_side(rests: Rests) -> Vec<String> {
    let [(ours, left), (theirs, right)] = rests;
    let mut page = vec![String::new()];
    page.extend(beside(&[printable(ours), "─".repeat(COLUMN)], &[printable(theirs), "─".repeat(COLUMN)]));
    for place in 0..left.len().max(right.len()) {
        page.extend(beside(&lines(left.get(place), COLUMN), &lines(right.get(place), COLUMN)));
    }
    page
}

fn beside(left: &[String], right: &[String]) -> Vec<String> {
    let line = |place: usize| {
        let [left, right] = [left, right].map(|lines| lines.get(place).map_or("", String::as_str));
        format!("{left}{} │ {right}", " ".repeat(COLUMN.saturating_sub(left.width()))).trim_end().to_owned()
    };
    (0..left.len().max(right.len())).map(line).collect()
}

fn lines<'a>(beats: impl IntoIterator<Item = &'a Beat>, width: usize) -> Vec<String> {
    let lines = |beat: &Beat| {
        let indent = "  ".repeat(beat.depth);
        let room = width.saturating_sub(indent.len());
        let rolls = (!beat.rolls.is_empty()).then(|| text::wrapped(&rolls(beat), room.saturating_sub(4), " "));
        let rolls = rolls.into_iter().flatten().map(|line| format!("    {line}"));
        text::wrapped(&beat.text, room, "  ").into_iter().chain(rolls).map(move |line| format!("{indent}{line}"))
    };
    beats.into_iter().flat_map(lines).collect()
}

fn sentence(beat: &Beat) -> String {
    if beat.rolls.is_empty() { beat.text.clone() } else { format!("{} {}", beat.text, rolls(beat)) }
}

fn rolls(beat: &Beat) -> String {
    format!("({})", beat.rolls.join("; "))
}

fn marked_up(replay: &Replay) -> String {
    let item = |beat: &Beat| format!("{}- {}\n", "  ".repeat(beat.depth), escape::markdown(&sentence(beat)));
    let shared = replay.opening().iter().map(item).collect();
    let mut blocks = vec![format!("# {}\n", escape::markdown(&heading(replay))), shared];
    if let Some((said, rests)) = parting(replay) {
        blocks.push(escape::markdown(&said) + "\n");
        blocks.extend(rests.map(|rests| {
            let row =
                |place| rests.iter().map(|(_, beats)| beats.get(place).map(sentence).unwrap_or_default()).collect();
            let rows = (0..rests[0].1.len().max(rests[1].1.len())).map(row).collect();
            markdown::table(&Table { headers: rests.map(|(name, _)| name.to_owned()).into(), rows, ..Table::default() })
        }));
    }
    blocks.join("\n")
}

fn document(replay: &Replay, warnings: &[Problem]) -> Value {
    let story = |Telling { variant, story, row }: &Telling| {
        let beat = |Beat { depth, text, rolls }: &Beat| json!({ "depth": depth, "text": text, "rolls": rolls });
        let (beats, fault) =
            (story.beats.iter().map(beat).collect::<Value>(), story.fault.as_ref().map(|it| &it.cause));
        json!({ "variant": variant, "row": row, "fault": fault, "beats": beats })
    };
    let Replay { kind, seed, trial, .. } = replay;
    let stories: Value = replay.tellings().map(story).collect();
    json!({
        "format": 1,
        "kind": kind,
        "seed": seed,
        "trial": trial,
        "warnings": data::warnings(warnings),
        "shared_beats": replay.shared(),
        "stories": stories,
    })
}
