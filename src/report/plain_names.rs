//! The one place where keys, metric codes and variants' names become words that a player knows.

use std::collections::{HashMap, HashSet};

use super::changes::rule_heading;
use super::private::PrivateFolders;
use super::values::{SpokenValue, bare, is_file};
use crate::answer::chart::{Chart, Plot};
use crate::answer::results::{BASE, VariantLabels};
use crate::answer::{Answer, ColumnType, Span, Text, TextTable};
use crate::games::RULE_BOOK;
use crate::rules::listing::{Authority, Listed};
use crate::run::scenario::WITH;
use crate::stats::metric_key::MetricKey;
use crate::words::{capital, listed, spoken};

const AS_IT_STANDS: &str = "as it stands";
/// A sentence only says of a longer formula that it is changed. The list of changes spells it out.
const LONGEST_FORMULA: usize = 48;

/// The words for the codes of one answer.
pub(super) struct PlainNames<'a> {
    private: &'a PrivateFolders,
    /// Each `PATH=VALUE` that a variant sets, and each house rule's path, with its words. By their first word.
    phrases: HashMap<String, HashMap<String, String>>,
    metrics: HashMap<&'a str, &'a MetricKey>,
    /// The names of metrics' subjects that join several words, as `tiro+show+grit` does.
    joined: HashSet<&'a str>,
    /// The words for the base and for every variant.
    pub variants: VariantLabels,
}

/// Which codes become words.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// Only `PATH=VALUE`, since someone at a terminal must type the rest.
    Changes,
    All,
}

/// The findings for a terminal, with each change named by what it means.
pub(super) fn typed_findings(answer: &Answer) -> Vec<String> {
    let private = PrivateFolders::default();
    let names = PlainNames::of(answer, &private);
    answer.findings.iter().map(|finding| names.reworded(&finding.to_string(), Reach::Changes)).collect()
}

/// The answer with its findings and tables in words. A chart is put into words as it is drawn.
pub(super) fn for_players(answer: &Answer, private: &PrivateFolders) -> Answer {
    let names = PlainNames::of(answer, private);
    Answer {
        findings: answer.findings.iter().map(|finding| names.text(finding)).collect(),
        tables: answer.tables.iter().map(|table| names.table(table)).collect(),
        ..answer.clone()
    }
}

impl<'a> PlainNames<'a> {
    pub fn of(answer: &'a Answer, private: &'a PrivateFolders) -> Self {
        let results = &answer.results;
        let metrics = results.metrics.iter().map(|row| (row.metric.as_str(), &row.key)).collect();
        let joined = results.metrics.iter().map(|row| row.key.subject_name()).filter(|it| it.contains('+')).collect();
        let mut names = Self { private, phrases: HashMap::new(), metrics, joined, variants: VariantLabels::default() };
        let is_tried = |rule: &Listed| rule.variant.as_deref() == Some(WITH);
        let is_one_change = answer.rules.iter().filter(|rule| is_tried(rule)).count() == 1;
        for rule in answer.rules.iter().filter(|rule| rule.mark == Authority::HouseRule) {
            let phrases = names.phrases.entry(first_word(&rule.path).to_owned()).or_default();
            phrases.entry(rule.path.clone()).or_insert_with(|| RULE_BOOK.spoken_name(&rule.path));
            if rule.variant.is_some() && !rule.value.is_empty() {
                let (words, value) = (setting(rule, is_tried(rule) && is_one_change), bare(&rule.value));
                for typed in [format!("'{value}'"), format!("\"{value}\""), value, rule.value.clone()] {
                    phrases.insert(format!("{}={typed}", rule.path), words.clone());
                }
            }
        }
        for variant in &results.variants {
            let unlabelled = if variant == BASE { AS_IT_STANDS } else { variant };
            let words = names.words(results.called.get(variant).unwrap_or(unlabelled));
            names.variants.0.insert(variant.clone(), words);
        }
        names
    }

    pub fn chart(&self, chart: &Chart) -> Chart {
        let mut plot = chart.plot.clone();
        match &mut plot {
            Plot::Effects { rows, .. } => {
                for row in rows {
                    *row = self.variants.or_name(row).to_owned();
                }
            }
            Plot::Lines { along, series, .. } => {
                *along = self.heading(along);
                for series in series {
                    series.name = self.heading(&series.name);
                }
            }
            Plot::Heat { down, along, .. } => (*down, *along) = (self.heading(down), self.heading(along)),
            Plot::Bars { .. } | Plot::Histogram { .. } | Plot::Verdicts { .. } => {}
        }
        if let Plot::Lines { series, .. } | Plot::Bars { series, .. } = &mut plot {
            for owner in series.iter_mut().filter_map(|series| series.owner.as_mut()) {
                *owner = self.words(owner);
            }
        }
        for name in plot.names_mut() {
            *name = self.words(name);
        }
        Chart { title: self.words(&chart.title), measure: self.words(&chart.measure), plot, ..chart.clone() }
    }

    fn table(&self, table: &TextTable) -> TextTable {
        let mut plain = TextTable { title: self.text(&table.title), ..table.clone() };
        for (at, column) in plain.columns.iter_mut().enumerate().filter(|(_, it)| it.column_type != ColumnType::Keys) {
            for cell in plain.rows.iter_mut().filter_map(|row| row.get_mut(at)) {
                *cell = match column.heading.as_str() {
                    "Variant" => self.words(self.variants.or_name(&cell.to_string())).into(),
                    "Metric" | "Key" | "Number" => self.heading(&cell.to_string()).into(),
                    _ => self.text(cell),
                };
            }
            column.heading = match column.heading.as_str() {
                "Variant" => "Rules".to_owned(),
                "Metric" => "What".to_owned(),
                "Key" => "Rule".to_owned(),
                "Base" => capital(AS_IT_STANDS),
                heading => self.heading(heading),
            };
        }
        plain
    }

    fn text(&self, text: &Text) -> Text {
        text.spans().iter().fold(Text::default(), |all, span| match span {
            Span::Words(words) => all.and(&self.words(words)),
            Span::Flag { plain, .. } => all.and(plain),
            _ => all.and(span),
        })
    }

    /// For text that may be one code and nothing else.
    fn heading(&self, text: &str) -> String {
        let text = self.private.removed_from(text);
        match self.metrics.get(text.as_str()) {
            Some(metric) => self.words(&metric.heading()),
            None if first_word(&text) == text && self.is_path(&text, "") => rule_heading(&text),
            None => self.words(&text),
        }
    }

    /// Secrets and folders go first, while they are still spelt as they were typed.
    pub fn words(&self, text: &str) -> String {
        self.reworded(&self.private.removed_from(text), Reach::All)
    }

    fn reworded(&self, text: &str, reach: Reach) -> String {
        let (mut said, mut rest) = (String::new(), text);
        while let Some(letter) = rest.chars().next() {
            let quoted = rest.strip_prefix('`').and_then(|inner| Some(inner.split_once('`')?.0));
            let (taken, words) = match (quoted, first_word(rest)) {
                (Some(code), _) => {
                    let is_name = reach == Reach::All && !code.is_empty() && first_word(code) == code;
                    (code.len() + 2, is_name.then(|| self.reworded(code, reach)))
                }
                (_, "") => (letter.len_utf8(), None),
                (_, word) if follows_a_flag(&said) => (word.len(), None),
                (_, word) => self.code(word, rest, reach).map_or((word.len(), None), |(taken, it)| (taken, Some(it))),
            };
            said += words.as_deref().unwrap_or(&rest[..taken]);
            rest = &rest[taken..];
            // A sweep joins the settings in a variant's name with bare commas.
            if words.is_some() && rest.strip_prefix(',').is_some_and(|next| next.starts_with(char::is_alphabetic)) {
                said += ", ";
                rest = &rest[1..];
            }
        }
        said
    }

    /// The length of the code with which `text` begins, and its words. `word` is the first word of `text`.
    fn code(&self, word: &str, text: &str, reach: Reach) -> Option<(usize, String)> {
        let fits = |code: &str| text.strip_prefix(code).is_some_and(|after| first_word(after).is_empty());
        let known = self.phrases.get(word).into_iter().flatten();
        let known = known.filter(|(code, _)| (reach == Reach::All || code.contains('=')) && fits(code));
        let after = &text[word.len()..];
        let sign = ["=", " = "].into_iter().find(|sign| after.starts_with(sign));
        let longest = known.max_by_key(|(code, _)| code.len());
        if let Some((code, words)) = longest.filter(|(code, _)| sign.is_none() || code.len() > word.len()) {
            return Some((code.len(), words.clone()));
        }
        let joined = text.split(|letter: char| !letter.is_alphanumeric() && !"_+".contains(letter)).next();
        if let Some(name) = joined.filter(|name| self.joined.contains(name)) {
            let parts: Vec<_> = name.split('+').map(spoken).collect();
            return Some((name.len(), format!("{} with {}", parts[0], listed(&parts[1..]))));
        }
        match self.metrics.get(word) {
            _ if reach == Reach::Changes || is_file(word) => None,
            Some(metric) if !metric.is_own() && word.contains(['.', '_']) => {
                Some((word.len(), spoken(&metric.label())))
            }
            _ if self.is_path(word, after) => Some(match sign {
                Some(sign) => (word.len() + sign.len(), format!("{} at ", RULE_BOOK.spoken_name(word))),
                None => (word.len(), RULE_BOOK.spoken_name(word)),
            }),
            _ => word.trim_matches('_').contains('_').then(|| (word.len(), spoken(word))),
        }
    }

    /// Whether a word, with this text `after` it, is the path of a rule.
    fn is_path(&self, word: &str, after: &str) -> bool {
        let Some((table, key)) = word.rsplit_once('.') else { return false };
        let is_known = after.starts_with('=') || self.phrases.contains_key(word) || word.contains('*');
        !is_file(word) && RULE_BOOK.top(word).is_some() && (is_known || RULE_BOOK.meaning(table, key).is_some())
    }
}

/// `the roll needed to be spared at 5`. A change that stands `alone` has room for `changed from 7 to 5`.
fn setting(rule: &Listed, alone: bool) -> String {
    let (name, SpokenValue { words: value, is_formula }) =
        (RULE_BOOK.spoken_name(&rule.path), SpokenValue::of(&rule.value));
    if alone && is_formula && value.len() > LONGEST_FORMULA {
        return format!("{name} changed");
    }
    let was = rule.base.as_ref().or(rule.printed.as_ref()).map(|was| SpokenValue::of(was));
    let was = was.filter(|was| alone && !was.is_formula && !is_formula).map(|was| was.words);
    match was.filter(|was| *was != value) {
        Some(was) => format!("{name} changed from {was} to {value}"),
        None => format!("{name} {} {value}", if value.parse::<i64>().is_ok() { "at" } else { "set to" }),
    }
}

/// The name or dotted path with which the text begins, without a full stop after it.
fn first_word(text: &str) -> &str {
    let end = text.find(|letter: char| !letter.is_alphanumeric() && !"_.*".contains(letter)).unwrap_or(text.len());
    text[..end].trim_end_matches('.')
}

/// Whether what comes next is for typing, as after `--with`.
fn follows_a_flag(said: &str) -> bool {
    let last = said.trim_end_matches([' ', '\'', '"']).rsplit(' ').next();
    last.is_some_and(|word| word.starts_with("--") && word.ends_with(char::is_alphabetic))
}
