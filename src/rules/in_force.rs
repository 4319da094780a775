//! The rules in force for one variant, and laying a further patch over them.

use std::ops::Deref;
use std::sync::Arc;

use super::book::RuleBook;
use super::declaration::{KindRules, Rung};
use super::glossary::Note;
use super::patch::Patch;
use super::shape::{GroupShape, Shape};
use super::tree::{Content, Entry, Layer, Setting, Table, TableForm, Value};
use super::{elsewhere, merge, stand_ins};
use crate::error::{Error, Problem, Result, nearest};

/// The rules in force for one variant: the rule book with a scenario's changes over it. It derefs to its root table.
#[derive(Debug, Clone)]
pub(crate) struct Rules {
    pub book: &'static RuleBook,
    pub kind: &'static KindRules,
    root: Table,
}

impl Deref for Rules {
    type Target = Table;

    fn deref(&self) -> &Table {
        &self.root
    }
}

impl Rules {
    /// The rule book with a scenario's files, then the stand-ins if those name nobody, and then `--set` over it.
    pub(super) fn new(book: &'static RuleBook, kind: &'static KindRules, files: &Patch, sets: &Patch) -> Result<Self> {
        let mut rules = Self { book, kind, root: book.printed.unread_copy() }.with(files)?;
        stand_ins::lay(book, &kind.cast, &mut rules.root);
        rules.with(sets)
    }

    /// No rule at all, for a formula that reads only facts.
    pub fn emptied(&self) -> Self {
        Self { root: Table::new("", self.key.clone(), Layer::RuleBook), ..*self }
    }

    /// These rules as if the rule book lacked one key of a table at the top. What a scenario sets there stays.
    pub fn without_printed(&self, table: &str, key: &str) -> Self {
        let mut rules = self.clone();
        if let Some(Entry { content: Content::Table(table), .. }) = rules.root.entries.get_mut(table) {
            let entries = &mut Arc::make_mut(table).entries;
            let layers: Vec<Entry> = entries.get(key).into_iter().flat_map(Entry::layers).cloned().collect();
            let own = layers.into_iter().rev().filter(|it| it.setting().is_none_or(|it| it.layer != Layer::RuleBook));
            match own.fold(None, |below, entry| Some(Entry { below: below.map(Arc::new), ..entry })) {
                Some(entry) => entries.insert(key.to_owned(), entry),
                None => entries.shift_remove(key),
            };
        }
        rules
    }

    /// These rules with a patch laid over them.
    pub fn with(&self, patch: &Patch) -> Result<Self> {
        let mut rules = self.clone();
        for layer in self.unlaid(patch) {
            merge::lay(self.book, &mut rules.root, layer, Shape::Root);
            rules.root.files.extend_from_slice(&layer.files);
            rules.root.abouts.extend_from_slice(&layer.abouts);
        }
        stand_ins::keep_in_step(self.book, &self.kind.cast, &mut rules.root, &self.root)?;
        let mut errors = Error::default();
        for (path, group) in self.book.groups() {
            errors.keep(rules.check_size(path, group));
        }
        for layer in patch.layers.iter().filter(|_| patch.typed) {
            self.check_names(layer, &rules, &mut errors);
        }
        errors.or(rules)
    }

    /// These rules, with a `false` for each ending, row and type that they lack and one of the patches adds.
    pub fn knowing<'a>(mut self, patches: impl IntoIterator<Item = &'a Patch>) -> Self {
        for layer in patches.into_iter().flat_map(|patch| patch.layers.iter()) {
            elsewhere::learn(self.book, &mut self.root, layer);
        }
        self
    }

    /// The layers of a patch, but for files that these rules already have.
    pub fn unlaid<'a>(&self, patch: &'a Patch) -> impl Iterator<Item = &'a Table> {
        patch.layers.iter().filter(|layer| !layer.files.iter().any(|file| self.files.contains(file)))
    }

    /// The base, and then each layer that one of the patches lays over it.
    pub fn and_layers<'a>(&'a self, patches: &'a [&Patch]) -> impl Iterator<Item = &'a Table> {
        [&self.root].into_iter().chain(patches.iter().flat_map(|patch| self.unlaid(patch)))
    }

    /// The tables in play from which the one at `owner`, such as `fighters.a`, has what it lacks. The nearest is first.
    pub fn beneath(&self, owner: &str) -> Vec<&Table> {
        let Some(top) = self.book.top(owner) else { return Vec::new() };
        let mut lower: Vec<_> = self.kind.tables().rev().filter(|table| top.lies_over(table)).collect();
        lower.sort_by_key(|table| table.rung);
        let named_type =
            self.setting(&format!("{owner}.type")).or_else(|| self.setting(&format!("{}.type", top.ladder)));
        let has_type = top.rung != Rung::Member || named_type.is_some();
        let tables = lower.into_iter().filter_map(|table| match table.rung {
            Rung::Type => self.named_by(table.name, named_type?)?.1.table(),
            Rung::Typed if !has_type => None,
            _ => self.table(table.name),
        });
        tables.collect()
    }

    /// The values that a key has or inherits, each the `usual` of the one before.
    pub fn lineage(&self, path: &str) -> Vec<&Value> {
        let values: Vec<&Value> = self.inherited(path).map(|setting| &setting.value).collect();
        let (owner, key) = path.rsplit_once('.').unwrap_or_default();
        match self.book.chapters.iter().flat_map(|chapter| chapter.fallbacks).find(|(lacking, _)| *lacking == key) {
            Some((_, fallback)) if values.is_empty() => self.lineage(&format!("{owner}.{fallback}")),
            _ => values,
        }
    }

    /// The setting that would be in force without this one.
    pub fn replaced_by(&self, setting: &Setting) -> Option<&Setting> {
        let beneath = self.inherited(&setting.path).skip_while(|other| !std::ptr::eq(*other, setting));
        beneath.skip(1).find(|other| other.layer != Layer::StandIn)
    }

    /// The path of the setting that names a roster, if this kind takes one.
    pub fn roster_path(&self) -> Option<String> {
        self.book.rosters().find(|(_, group)| *group == self.kind.cast.group).map(|(path, _)| path)
    }

    /// The names that a key takes under these rules, as far as its note lists them.
    pub fn names_for<'a>(&'a self, note: &'a Note) -> Vec<&'a str> {
        let mut names: Vec<&str> = note.names.iter().map(String::as_str).collect();
        if let Some(path) = &note.names_of {
            let entries = self.table(path).into_iter().flat_map(|table| &table.entries);
            let kept = entries.filter(|(_, entry)| !entry.setting().is_some_and(|setting| setting.is_false()));
            names.extend(kept.map(|(name, _)| name.as_str()));
            names.extend(path.strip_prefix("names.").into_iter().flat_map(|list| self.names(list)));
        }
        if let Some((table, key)) = note.names_like.as_ref().and_then(|path| path.split_once('.')) {
            names.extend(self.book.alike(table, key));
        }
        names
    }

    /// The settings that a key has or inherits, the one in force first.
    pub fn inherited(&self, path: &str) -> impl Iterator<Item = &Setting> + use<'_> {
        let at = |path: String| self.get(&path).into_iter().flat_map(Entry::layers).filter_map(Entry::setting);
        let paths = std::iter::once(path.to_owned()).chain(self.more_general(path).unwrap_or_default());
        paths.flat_map(at).map(|setting| &**setting)
    }

    /// The paths from which the key at a path would have its value, the nearest first.
    fn more_general(&self, path: &str) -> Option<Vec<String>> {
        let is_of_member = self.book.top(path)?.shape.group().is_some();
        let (end, _) = path.match_indices('.').nth(usize::from(is_of_member))?;
        let (owner, key) = (&path[..end], &path[end + 1..]);
        let beneath = self.beneath(owner).into_iter().map(|table| table.path_of(key));
        // A stable's `mercy.threshold` stands over the rule of that path.
        Some(beneath.chain([key.to_owned()]).collect())
    }

    fn check_size(&self, path: &str, group: &GroupShape) -> Result<(), Problem> {
        let Some(most) = group.most else { return Ok(()) };
        let Some((_, extra)) = self.members(path).nth(most) else { return Ok(()) };
        let problem = Problem::new(format!("there are more {path} than the limit of {most}"));
        Err(problem.at(&extra.key).help("split them over several scenarios"))
    }

    /// Refuses a path to a member of a cast who is not there, if one of nearly that name is.
    fn check_names(&self, layer: &Table, after: &Table, errors: &mut Error) {
        for (path, group) in self.book.groups().filter(|(_, group)| !group.catalogue) {
            for (name, member) in layer.members(path) {
                let path_to = format!("{path}.{name}");
                let is_in_passing = |laid: &Table| laid.layer > Layer::StandIn && laid.form == TableForm::InPassing;
                let is_new = self.get(&path_to).is_none() && after.table(&path_to).is_some_and(is_in_passing);
                if is_new && let Some(near) = nearest(name, self.keys(path)) {
                    let problem = Problem::new(format!("there is no {} `{name}`", group.noun)).at(&member.key);
                    errors.add(problem.help(format!("did you mean `{near}`? To add one, first set `{path_to}={{}}`")));
                }
            }
        }
    }
}
