//! The rules in force, as a reader sees them.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::book::{self, RuleBook};
use super::declaration::{Chapter, KindRules};
use super::in_force::Rules;
use super::loaded::LoadedScenario;
use super::merge::laid_alone;
use super::patch::Patch;
use super::tree::{Content, Entry, Layer, Setting, Table};
use crate::error::{Problem, Result, Source, nearest};
use crate::names::plain;

/// The rulings that no key holds are listed under this path, each with a sentence for its value.
pub(crate) const ORDER_OF_PLAY: &str = "order_of_play";
/// More rulings than this under one note, such as every type's armour, are leaned on as one.
const MAX_ALIKE: usize = 3;

/// Where a rule's value comes from: the game's published text, a ruling of ours, or the user's house rule.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Authority {
    Text,
    /// Ours, where the game is silent or unclear.
    Ruling,
    #[default]
    HouseRule,
}

/// One rule in force as `munus rules` and reports list it: its path, value, meaning and origin.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Listed {
    pub path: String,
    /// The value, as TOML. It is empty if the variant is a separate scenario that lacks the key.
    pub value: String,
    pub mark: Authority,
    /// For a house rule, the rule book's value, if it has one.
    pub printed: Option<String>,
    /// What its key means, unless the key is the user's own.
    pub meaning: Option<String>,
    /// For a ruling, why we ruled so.
    pub reason: Option<String>,
    /// A file and line, `--set`, or `rule book`.
    pub set_in: String,
    /// The variant that sets it, if only that one does.
    pub variant: Option<String>,
    /// The house rules that it builds on through `usual`, the nearest first. Older shards lack this field.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub builds_on: Vec<UnderlyingRule>,
    /// The `about` text of the file or variant that sets it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// The value that it replaces, where that is not the rule book's: for a variant's rule, the value in the base.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// Whether its table, such as an `armour`, was given in braces and so replaces the one beneath.
    #[serde(skip)]
    pub in_braces: bool,
}

/// A house rule that a later one overrides and reads as `usual`: its value as TOML, and the file and line that set it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnderlyingRule {
    pub value: String,
    pub set_in: String,
    /// The `about` text of its file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
}

/// The rules in force in a scenario, or without one the whole rule book. A `path` picks one table or value, whether or
/// not the scenario's kind plays it.
pub(crate) fn list(
    book: &'static RuleBook,
    loaded: Option<&LoadedScenario>,
    path: Option<&str>,
) -> Result<Vec<Listed>> {
    let kind = loaded.filter(|_| path.is_none()).map(|loaded| loaded.base.kind);
    let is_of_concern = |setting: &Setting| kind.is_none_or(|kind| concerns(book, kind, &setting.path));
    let shown =
        |setting: &Setting| setting.is_house_rule() || (setting.layer == Layer::RuleBook && is_of_concern(setting));
    let mut lister = Lister { book, base: loaded.map(|loaded| &loaded.base), line_ends: HashMap::new() };
    let mut all = lister.all(loaded.map_or(&book.printed, |loaded| &loaded.base), &shown);
    for (name, patch) in loaded.into_iter().flat_map(|loaded| &loaded.variants) {
        all.extend(lister.variant(name, patch.layers.iter()));
    }
    all.extend(order_of_play(book, |table| kind.is_none_or(|kind| kind.plays(table))));
    match path {
        Some(path) => under(book, all, path),
        None => Ok(all),
    }
}

/// The house rules of the base and of each variant, then the rulings that their games read. Those must have been built.
pub(crate) fn leaned_on<'a>(base: &Rules, variants: impl IntoIterator<Item = (&'a str, &'a Patch)>) -> Vec<Listed> {
    let mut lister = Lister { book: base.book, base: Some(base), line_ends: HashMap::new() };
    let is_rule = |setting: &Setting| base.book.top(&setting.path).is_none_or(|table| !table.is_state);
    let mut all = lister.all(base, &|setting| setting.is_house_rule() && is_rule(setting));
    for (name, patch) in variants {
        all.extend(lister.variant(name, base.unlaid(patch)));
    }
    let mut read = Vec::new();
    gather_read(base, &mut read);
    let mut rulings: IndexMap<&str, Vec<Listed>> = IndexMap::new();
    for setting in &read {
        if let Some((pattern, _)) = base.book.glossary.note(&setting.path).filter(|(_, note)| note.ruling.is_some()) {
            rulings.entry(pattern).or_default().push(lister.one(setting));
        }
    }
    all.extend(rulings.into_iter().flat_map(|(pattern, alike)| folded(pattern, alike)));
    let was_read = |table: &str| read.iter().any(|setting| setting.path.split('.').next() == Some(table));
    all.extend(order_of_play(base.book, was_read));
    all
}

/// Whether a value of the rule book is worth a reader's time in a scenario of this kind.
pub(crate) fn concerns(book: &RuleBook, kind: &KindRules, path: &str) -> bool {
    let Some(top) = book.top(path) else { return false };
    let mut chapters = book.chapters.iter().zip(&book.chapter_values);
    let is_own = |chapter: &Chapter| kind.chapters.iter().any(|own| std::ptr::eq(*own, chapter));
    let is_played = chapters.any(|(chapter, layer)| is_own(chapter) && layer.get(path).is_some());
    is_played && top.matters_in.is_none_or(|table| kind.plays(table))
}

/// The rule book's values that were read, in force or as a house rule's `usual`.
fn gather_read<'a>(table: &'a Table, read: &mut Vec<&'a Setting>) {
    for entry in table.entries.values().flat_map(Entry::layers) {
        match &entry.content {
            Content::Table(table) => gather_read(table, read),
            Content::Setting(setting) if setting.layer == Layer::RuleBook && setting.was_read() => read.push(setting),
            Content::Setting(_) => {}
        }
    }
}

fn folded(pattern: &str, mut alike: Vec<Listed>) -> Vec<Listed> {
    if alike.len() > MAX_ALIKE {
        let value = format!("{} values", alike.len());
        alike = vec![Listed { path: pattern.to_owned(), value, ..alike.swap_remove(0) }];
    }
    alike
}

fn order_of_play(book: &RuleBook, is_played: impl Fn(&str) -> bool) -> impl Iterator<Item = Listed> {
    book.glossary.play.iter().filter(move |play| play.tables.iter().any(|table| is_played(table))).map(|play| Listed {
        path: format!("{ORDER_OF_PLAY}.{}", play.name),
        value: play.ruling.clone(),
        mark: Authority::Ruling,
        reason: Some(play.reason.clone()),
        set_in: book::NAME.to_owned(),
        ..Listed::default()
    })
}

/// Those at or under a path, in any spelling.
fn under(book: &RuleBook, mut rules: Vec<Listed>, path: &str) -> Result<Vec<Listed>> {
    let typed: Vec<&str> = path.trim_end_matches(['.', '*']).split('.').map(|key| key.trim_matches('"')).collect();
    for (depth, key) in typed.iter().enumerate() {
        let key_of = |rule: &Listed| rule.path.split('.').nth(depth).map(str::to_owned);
        let wanted = plain(key);
        let (within, others): (Vec<_>, Vec<_>) =
            rules.into_iter().partition(|rule| key_of(rule).is_some_and(|key| plain(&key) == wanted));
        if within.is_empty() {
            let problem = Problem::new(format!("there is no rule or table `{path}`"));
            if let Some(paths) = super::remedy::paths_of(book, key) {
                return Err(problem.help(format!("did you mean {paths}?")).into());
            }
            let keys: indexmap::IndexSet<String> = others.iter().filter_map(key_of).collect();
            let full = |key: &str| [&typed[..depth], &[key]].concat().join(".");
            return Err(match nearest(key, &keys) {
                Some(near) => problem.help(format!("did you mean `{}`?", full(&near))).into(),
                None => problem.suggest(key, keys).into(),
            });
        }
        rules = within;
    }
    // One key alone, in braces, would drop the others of its table.
    for rule in &mut rules {
        rule.in_braces &= rule.path.split('.').count() > typed.len();
    }
    Ok(rules)
}

/// A builder of `Listed` rules from settings, which looks up their meanings and line numbers.
struct Lister<'a> {
    base: Option<&'a Rules>,
    book: &'static RuleBook,
    /// Where the lines of each source end, so that a file of many rules is counted through only once.
    line_ends: HashMap<*const Source, Vec<usize>>,
}

impl Lister<'_> {
    fn one(&mut self, setting: &Setting) -> Listed {
        let (table, key) = setting.path.rsplit_once('.').unwrap_or_default();
        let is_printed = setting.layer == Layer::RuleBook;
        let book = self.book;
        let reason = book.glossary.note(&setting.path).filter(|_| is_printed).and_then(|(_, note)| note.ruling.clone());
        let printed = || Some(book.printed.setting(&book.printed_path(table, key)?)?.value.to_string());
        Listed {
            path: setting.path.clone(),
            value: setting.value.to_string(),
            mark: match (is_printed, &reason) {
                (true, None) => Authority::Text,
                (true, Some(_)) => Authority::Ruling,
                (false, _) => Authority::HouseRule,
            },
            printed: if is_printed { None } else { printed() },
            meaning: book.meaning(table, key).map(str::to_owned),
            reason,
            set_in: self.set_in(setting),
            ..Listed::default()
        }
    }

    /// The values in force that are `shown`, each with the house rules that it builds on.
    fn all(&mut self, rules: &Table, shown: &dyn Fn(&Setting) -> bool) -> Vec<Listed> {
        let in_braces = !rules.path.is_empty() && !rules.edits && self.book.shape(&rules.path).is_whole();
        let mut all = Vec::new();
        for entry in rules.entries.values() {
            let mut settings = entry.in_force().filter_map(Entry::setting);
            if let Some(top) = settings.next().filter(|top| shown(top)) {
                let line = |it: &Arc<Setting>| UnderlyingRule {
                    value: it.value.to_string(),
                    set_in: self.set_in(it),
                    about: self.about(it),
                };
                let builds_on: Vec<UnderlyingRule> = settings.filter(|it| it.is_house_rule()).map(line).collect();
                let replaced = entry.below.as_deref().and_then(Entry::setting);
                let base =
                    replaced.filter(|it| it.is_house_rule() && builds_on.is_empty()).map(|it| it.value.to_string());
                all.push(Listed { builds_on, about: self.about(top), base, in_braces, ..self.one(top) });
            }
            for inner in entry.in_force().filter_map(Entry::table) {
                all.extend(self.all(inner, shown));
            }
        }
        all
    }

    fn variant<'a>(&mut self, name: &str, layers: impl Iterator<Item = &'a Table>) -> Vec<Listed> {
        let layers: Vec<_> = layers.into_iter().collect();
        let about = layers.last().and_then(|layer| Some(layer.abouts.last()?.1.clone()));
        let all = laid_alone(self.book, layers).map(|rules| self.all(&rules, &|_| true)).unwrap_or_default();
        let listed = |rule: Listed| {
            let before = self.base.and_then(|base| Some(base.lineage(&rule.path).first()?.to_string()));
            let base = before.filter(|before| Some(before) != rule.printed.as_ref());
            Listed { variant: Some(name.to_owned()), about: about.clone(), base, ..rule }
        };
        all.into_iter().map(listed).collect()
    }

    fn about(&self, setting: &Setting) -> Option<String> {
        let abouts = &self.base.filter(|_| setting.layer == Layer::File)?.abouts;
        abouts.iter().find(|(source, _)| *source == setting.key.source.name).map(|(_, about)| about.clone())
    }

    fn set_in(&mut self, setting: &Setting) -> String {
        let source = &setting.key.source;
        if source.name == book::NAME || source.name.starts_with("--") {
            return source.name.clone();
        }
        let ends = || source.text.match_indices('\n').map(|(at, _)| at).collect();
        let ends = self.line_ends.entry(Arc::as_ptr(source)).or_insert_with(ends);
        format!("{}:{}", source.name, 1 + ends.partition_point(|end| *end < setting.key.span.start))
    }
}
