//! A scenario's text as its headings, settings and comments, which print back byte for byte.

use std::collections::HashMap;
use std::fmt;

use toml_edit::{Document, Item, Key, Table, Value};

use crate::workbench::value::KeyPath;

/// Begins each line of a house rule that is switched off.
const OFF: &str = "#off ";
/// Ends a heading or a setting that belongs to a house rule, before the rule's title.
const TAG: &str = "# rule: ";
/// A setting that is switched off is looked for in no more lines than this.
const LONGEST_OFF: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Heading,
    Setting,
    /// A comment, or a blank line.
    Remark,
}

/// One heading, setting or remark. The value of a setting may run over several lines.
#[derive(Debug, Clone)]
pub(super) struct Line {
    pub sort: Sort,
    pub is_off: bool,
    /// From the top of the file.
    pub path: KeyPath,
    /// How many keys of a setting's path its heading gives.
    pub depth: usize,
    /// Its text, in the order of these five.
    lead: String,
    key: String,
    equals: String,
    pub value: String,
    tail: String,
}

#[derive(Debug, Clone)]
pub(super) struct Lines {
    pub all: Vec<Line>,
    newline: &'static str,
    mark: &'static str,
    ends_open: bool,
}

/// A path as TOML.
pub(super) fn dotted(path: &[String]) -> String {
    path.iter().map(|key| Key::new(key).to_string()).collect::<Vec<_>>().join(".")
}

/// The keys with which a text begins, and how long they are, if `sign` follows them.
fn keys_before(text: &str, sign: char) -> Option<(KeyPath, usize)> {
    text.match_indices(sign).find_map(|(at, _)| {
        let written = text[..at].trim_end();
        Some((Key::parse(written).ok()?.iter().map(|key| key.get().to_owned()).collect(), written.len()))
    })
}

/// Notes where each value of a table starts and ends.
fn note_values(table: &Table, spans: &mut Vec<(usize, usize)>) {
    for (_, item) in table {
        match item {
            Item::Value(value) => spans.extend(value.span().map(|span| (span.start, span.end))),
            Item::Table(inner) => note_values(inner, spans),
            Item::ArrayOfTables(tables) => {
                for inner in tables {
                    note_values(inner, spans);
                }
            }
            Item::None => {}
        }
    }
}

fn value_spans(text: &str) -> Option<Vec<(usize, usize)>> {
    let mut spans = Vec::new();
    note_values(Document::parse(text).ok()?.as_table(), &mut spans);
    Some(spans)
}

impl Line {
    fn remark(text: &str) -> Self {
        let [lead, key, equals, value] = Default::default();
        Self {
            sort: Sort::Remark,
            is_off: false,
            path: Vec::new(),
            depth: 0,
            lead,
            key,
            equals,
            value,
            tail: text.into(),
        }
    }

    fn heading(text: &str) -> Option<Self> {
        let rest = text.trim_start().strip_prefix('[')?.trim_start_matches(['[', ' ', '\t']);
        let (path, length) = keys_before(rest, ']')?;
        let (lead, key) = (text[..text.len() - rest.len()].to_owned(), rest[..length].to_owned());
        Some(Self { sort: Sort::Heading, path, lead, key, ..Self::remark(&rest[length..]) })
    }

    fn setting(text: &str, (start, end): (usize, usize), section: &[String]) -> Option<Self> {
        let indent = text.len() - text.trim_start().len();
        let (keys, length) = keys_before(text.get(indent..start)?, '=')?;
        Some(Self {
            sort: Sort::Setting,
            path: [section, &keys].concat(),
            depth: section.len(),
            lead: text[..indent].to_owned(),
            key: text[indent..indent + length].to_owned(),
            equals: text[indent + length..start].to_owned(),
            value: text[start..end].to_owned(),
            ..Self::remark(&text[end..])
        })
    }

    /// What is switched off at the start of a text, and how long it is there.
    fn switched_off(text: &str, section: &[String]) -> Option<(Self, usize)> {
        let (mut body, mut length) = (String::new(), 0);
        for line in text.split_inclusive('\n').take(LONGEST_OFF) {
            body += line.strip_prefix(OFF)?;
            length += line.len();
            match value_spans(&body).as_deref() {
                Some([span]) => return Some((Self { is_off: true, ..Self::setting(&body, *span, section)? }, length)),
                Some(_) => return Some((Self { is_off: true, ..Self::heading(&body)? }, length)),
                // Only a list, braces or a long text go on in the next line.
                None if !body.contains('=') || !["[", "{", "\"\"\"", "'''"].iter().any(|it| body.contains(it)) => break,
                None => {}
            }
        }
        None
    }

    pub fn is_heading(&self) -> bool {
        self.sort == Sort::Heading
    }

    pub fn is_setting(&self) -> bool {
        self.sort == Sort::Setting
    }

    /// Whether it is a setting that is not switched off.
    pub fn holds(&self) -> bool {
        self.is_setting() && !self.is_off
    }

    pub fn is_blank(&self) -> bool {
        self.sort == Sort::Remark && self.tail.trim().is_empty()
    }

    /// Whether it sets this path, something in it or something around it.
    pub fn overlaps(&self, path: &[String]) -> bool {
        self.is_setting() && (self.path.starts_with(path) || path.starts_with(&self.path))
    }

    pub fn parsed(&self) -> Option<Value> {
        self.value.parse().ok()
    }

    /// The title of the house rule that its comment names.
    pub fn tag(&self) -> Option<&str> {
        let (_, title) = self.tail.split_once(TAG).filter(|_| self.sort != Sort::Remark)?;
        Some(title.trim()).filter(|title| !title.is_empty())
    }

    /// A setting's comment, as a line of its own.
    pub fn comment(&self) -> Option<Self> {
        (self.tail.contains('#') && self.tag().is_none()).then(|| Self::remark(self.tail.trim_start()))
    }

    pub fn tagged(mut self, title: Option<&str>) -> Self {
        if let Some(title) = title {
            self.tail.insert_str(self.tail.trim_end().len(), &format!("  {TAG}{title}"));
        }
        self
    }

    pub fn rename(&mut self, at: usize, name: &str) {
        name.clone_into(&mut self.path[at]);
        if at >= self.depth {
            self.key = dotted(&self.path[self.depth..]);
        }
    }
}

impl Lines {
    /// None if the text is not TOML.
    pub fn parse(text: &str) -> Option<Self> {
        let (mark, text) = text.strip_prefix('\u{feff}').map_or(("", text), |rest| ("\u{feff}", rest));
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let ends_open = !text.is_empty() && !text.ends_with('\n');
        let text = format!("{text}{}", if ends_open { newline } else { "" });
        let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |before| before + 1);
        let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |after| at + after + 1);
        let values: HashMap<_, _> = value_spans(&text)?.into_iter().map(|span| (line_start(span.0), span)).collect();

        let (mut all, mut at) = (Vec::new(), 0);
        // What is switched off may stand under a heading that is too.
        let (mut section, mut off_section) = (Vec::new(), Vec::new());
        while at < text.len() {
            let (line, next) = if let Some(&(start, end)) = values.get(&at) {
                (Line::setting(&text[at..line_end(end)], (start - at, end - at), &section)?, line_end(end))
            } else if let Some((line, length)) = Line::switched_off(&text[at..], &off_section) {
                (line, at + length)
            } else {
                let written = &text[at..line_end(at)];
                (Line::heading(written).unwrap_or_else(|| Line::remark(written)), line_end(at))
            };
            if line.is_heading() {
                off_section.clone_from(&line.path);
                if !line.is_off {
                    section.clone_from(&line.path);
                }
            }
            all.push(line);
            at = next;
        }
        Some(Self { all, newline, mark, ends_open })
    }

    pub fn blank(&self) -> Line {
        Line::remark(self.newline)
    }

    pub fn heading(&self, path: &[String]) -> Line {
        let closing = Line::remark(&format!("]{}", self.newline));
        Line { sort: Sort::Heading, path: path.to_vec(), lead: "[".into(), key: dotted(path), ..closing }
    }

    pub fn setting(&self, path: &[String], depth: usize, value: &str) -> Line {
        let (key, equals, value) = (dotted(&path[depth..]), " = ".into(), value.into());
        Line { sort: Sort::Setting, path: path.to_vec(), depth, key, equals, value, ..self.blank() }
    }

    /// The heading under which a line stands.
    pub fn heading_of(&self, at: usize) -> Option<usize> {
        self.all[..=at].iter().rposition(|line| line.is_heading() && (self.all[at].is_off || !line.is_off))
    }

    /// The settings under a heading.
    pub fn under(&self, heading: usize) -> impl Iterator<Item = (usize, &Line)> {
        let after = self.all.iter().enumerate().skip(heading + 1);
        after.take_while(|(_, line)| !line.is_heading()).filter(|(_, line)| line.is_setting())
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut text = self.mark.to_owned();
        for Line { is_off, lead, key, equals, value, tail, .. } in &self.all {
            for line in format!("{lead}{key}{equals}{value}{tail}").split_inclusive('\n') {
                text += if *is_off { OFF } else { "" };
                text += line;
            }
        }
        out.write_str(text.strip_suffix(self.newline).filter(|_| self.ends_open).unwrap_or(&text))
    }
}
