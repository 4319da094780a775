//! What there is to start from: one scenario of each kind.

use serde::Serialize;
use toml_edit::DocumentMut;

use crate::games::{KINDS, RULE_BOOK};

#[derive(Serialize)]
pub(super) struct Catalogue {
    starters: Vec<Starter>,
}

#[derive(Serialize)]
struct Starter {
    kind: &'static str,
    title: &'static str,
    question: Option<&'static str>,
    name: String,
    text: String,
}

pub(super) fn catalogue() -> Catalogue {
    let mut kinds: Vec<_> = KINDS.iter().map(|kind| (kind, RULE_BOOK.kind_note(kind.rules))).collect();
    kinds.sort_by_key(|(_, note)| note.map_or((true, true), |note| (note.opening.is_none(), note.question.is_none())));
    let starters = kinds.into_iter().map(|(kind, note)| Starter {
        kind: kind.name(),
        title: kind.wording.title,
        question: note.and_then(|note| note.question.as_deref()),
        name: format!("{}.toml", kind.name()),
        text: note.and_then(|note| note.opening.clone()).unwrap_or_else(|| for_the_page(kind.rules.template)),
    });
    Catalogue { starters: starters.collect() }
}

/// A template without its variant, and without what its comments say of the command line.
fn for_the_page(template: &str) -> String {
    let mut document: DocumentMut = template.parse().expect("each template is sound");
    document.remove("variants");
    let text = document.to_string();
    let lines: Vec<&str> = text.lines().filter_map(without_commands).collect();
    format!("{}\n", lines.join("\n").trim())
}

/// The line up to the sentence of its comment that names a command. None if nothing is left of it.
fn without_commands(line: &str) -> Option<&str> {
    let Some((comment, command)) = line.find('#').zip(line.find("munus ")).filter(|(comment, at)| comment < at) else {
        return Some(line);
    };
    let end = line[comment..command].rfind(". ").map_or(comment, |stop| comment + stop + 1);
    Some(line[..end].trim_end()).filter(|kept| !kept.is_empty())
}
