//! The rule book: the chapters of every kind put together, and what follows from them for any path.

use indexmap::IndexSet;

use super::declaration::{Chapter, KindRules, Rung, TableRules};
use super::glossary::{Glossary, KindNote, Note, Timing, Vocabulary};
use super::patch::Reading;
use super::shape::{CELLS, GroupShape, KeySort, Shape, TableShape};
use super::tree::Table;
use crate::error::Problem;
use crate::formula::misread::Quantity;
use crate::names::plain;
use crate::words::{capital, spoken};

pub(super) const NAME: &str = "rule book";

/// The keys of a scenario that are not rules.
pub(super) const HEADER_KEYS: [&str; 10] =
    ["kind", "title", "about", "extends", "trials", "precision", "seed", "variants", "checks", "readings"];

/// What every scenario may have, whatever its kind.
pub(super) static COMMON: Chapter = Chapter::new(&[ROLLS, NAMES, CHARTS, DECKS], "", include_str!("glossary.toml"));
const ROLLS: TableRules = TableRules::new("tables", Shape::Group(&GroupShape::catalogue("table", &ROWS)), "Fighting");
const NAMES: TableRules = TableRules::new("names", Shape::Table(&TableShape::of(KeySort::Names)), "Names");
const CHARTS: TableRules = TableRules::new("charts", Shape::Group(&GroupShape::catalogue("chart", &LINES)), "Names");
const DECKS: TableRules = TableRules::new("decks", Shape::Group(&GroupShape::catalogue("deck", &CARDS)), "Names");
const CARDS: TableShape = TableShape::of(KeySort::Cards);
const LINES: TableShape = TableShape::of(KeySort::Lines);
const ROWS: TableShape = TableShape { fixed: &["die"], ..TableShape::of(KeySort::Rows) };

/// Every table and value that the kinds declare. `games::RULE_BOOK` is the only one.
#[derive(Debug)]
pub(crate) struct RuleBook {
    pub kinds: Vec<&'static KindRules>,
    pub(super) chapters: Vec<&'static Chapter>,
    /// The values of each chapter.
    pub(super) chapter_values: Vec<Table>,
    /// All chapters' values merged, for look-ups only: games read the `Rules` in force.
    pub printed: Table,
    pub(super) readings: Vec<Reading>,
    pub(super) glossary: Glossary,
}

impl RuleBook {
    /// What the key at a path is a number of, in whichever table it stands.
    pub fn unit(&self, path: &str) -> Quantity {
        let key = path.rsplit('.').next().unwrap_or(path);
        let lists = [(&self.glossary.percentages, Quantity::Percent), (&self.glossary.points, Quantity::Points)];
        let listed = lists.into_iter().find(|(keys, _)| keys.iter().any(|listed| listed == key));
        listed.map_or(Quantity::Unknown, |(_, unit)| unit)
    }

    /// What serves in place of a counter, if those who play the table at this path keep none.
    pub fn without_counters(&self, table: &str) -> Option<&'static str> {
        self.top(table)?.without_counters
    }

    /// Whether the table at this path holds counters.
    pub fn holds_counters(&self, table: &str) -> bool {
        self.shape(table).keys() == Some(KeySort::Counters)
    }

    /// The paths of the tables of endings that have values here.
    pub fn endings(&self) -> impl Iterator<Item = &str> {
        let inner = self.tables().flat_map(|table| self.printed.members(table.name));
        let paths = inner.map(|(_, table)| table.path.as_str());
        paths.filter(|path| self.shape(path).keys() == Some(KeySort::Endings))
    }

    /// The kind of this name, in any spelling.
    pub fn kind(&self, name: &str) -> Result<&'static KindRules, Problem> {
        let wanted = plain(name);
        let found = self.kinds.iter().copied().find(|kind| kind.name == wanted);
        found.ok_or_else(|| {
            Problem::new(format!("there is no kind of scenario `{name}`")).suggest(name, self.kind_names())
        })
    }

    pub fn kind_names(&self) -> Vec<&'static str> {
        self.kinds.iter().map(|kind| kind.name).collect()
    }

    /// The tables at the top of a scenario.
    pub fn tables(&self) -> impl Iterator<Item = &'static TableRules> {
        self.chapters.iter().flat_map(|chapter| chapter.tables)
    }

    /// Those of them that hold tables of the user's naming.
    pub fn groups(&self) -> impl Iterator<Item = (&'static str, &'static GroupShape)> {
        self.tables().filter_map(|table| Some((table.name, table.shape.group()?)))
    }

    /// The table at the top in which a path lies.
    pub fn top(&self, path: &str) -> Option<&'static TableRules> {
        let name = path.split('.').next()?;
        self.tables().find(|table| table.name == name)
    }

    /// What may stand at one key of a table of some shape.
    pub fn child(&self, shape: Shape, key: &str) -> Shape {
        match (shape, shape.inner().iter().find(|(name, _)| *name == key)) {
            (Shape::Root, _) | (_, Some((_, Shape::OwnPart))) => {
                self.tables().find(|table| table.name == key).map_or(Shape::Value, |table| table.shape)
            }
            (Shape::Group(group), _) => Shape::Table(group.member),
            _ if shape.keys() == Some(KeySort::Lines) => Shape::Table(&CELLS),
            (_, inner) => inner.map_or(Shape::Value, |(_, shape)| *shape),
        }
    }

    /// What may stand at a path.
    pub fn shape(&self, path: &str) -> Shape {
        path.split('.').fold(Shape::Root, |shape, key| self.child(shape, key))
    }

    /// The path of each setting that names a roster, and the group that its stables join.
    pub fn rosters(&self) -> impl Iterator<Item = (String, &'static str)> {
        self.tables().flat_map(|table| {
            table.shape.inner().iter().filter_map(|&(key, shape)| match shape {
                Shape::Roster(group) => Some((format!("{}.{key}", table.name), group)),
                _ => None,
            })
        })
    }

    /// A table as the rule book sees it: `stables.capua.mercy` is `mercy`, and `fighters.a` is `fighters`.
    pub(super) fn general(&self, table: &str) -> String {
        let mut keys: Vec<&str> = table.split('.').collect();
        let shape = self.child(Shape::Root, keys[0]);
        if keys.len() > 1 && shape.group().is_some() {
            keys.remove(1);
        }
        if keys.len() > 1 && own_parts(shape.of_each()).any(|part| part == keys[1]) {
            keys.remove(0);
        }
        keys.join(".")
    }

    /// The tables of the rule book whose keys a table may hold, the nearest first.
    pub(super) fn sources(&self, table: &str) -> Vec<String> {
        let general = self.general(table);
        let Some(top) = self.top(&general) else { return Vec::new() };
        let tops: Vec<&str> = match top.rung {
            Rung::Rules | Rung::Aside if top.shape.group().is_some() => Vec::new(),
            Rung::Rules | Rung::Aside => [top.name].into_iter().chain(top.borrows.iter().copied()).collect(),
            _ => {
                let has_values = |other: &&TableRules| (Rung::Typed..=Rung::Rules).contains(&other.rung);
                self.ladder(top.ladder).filter(has_values).map(|other| other.name).collect()
            }
        };
        let inner = &general[top.name.len()..];
        let paths = tops.into_iter().map(|top| format!("{top}{inner}"));
        paths.filter(|path| inner.is_empty() || self.printed.table(path).is_some()).collect()
    }

    pub fn ladder(&self, name: &str) -> impl Iterator<Item = &'static TableRules> {
        self.tables().filter(move |table| table.ladder == name)
    }

    /// The keys that munus knows in a table.
    pub(super) fn keys(&self, table: &str) -> IndexSet<&str> {
        let printed = self.sources(table).into_iter().flat_map(|source| self.printed.keys(&source));
        let fixed = self.shape(table).table().map_or(&[][..], |shape| shape.fixed);
        let general = self.general(table);
        let top = self.top(&general).filter(|top| top.name == general);
        // What one may say of himself may be said of all.
        let said_of_all = top.filter(|top| matches!(top.rung, Rung::Typed | Rung::Default));
        let members = said_of_all.and_then(|top| self.ladder(top.ladder).find(|other| other.rung == Rung::Member));
        let unprinted = top.into_iter().chain(members).flat_map(|table| table.unprinted);
        printed.chain(unprinted.chain(fixed).copied()).collect()
    }

    /// Whether munus knows a key in a table.
    pub fn knows(&self, table: &str, key: &str) -> bool {
        self.keys(table).contains(key)
    }

    /// Where the rule book has the value that a key replaces: for `health` of `fighters.a`, at `fighter.health`.
    pub(super) fn printed_path(&self, table: &str, key: &str) -> Option<String> {
        let tables = [table.to_owned()].into_iter().chain(self.sources(table));
        tables.map(|table| format!("{table}.{key}")).find(|path| self.printed.get(path).is_some())
    }

    /// Whether the table at one path is laid over that at another, for those whom it concerns.
    pub fn lies_over(&self, narrow: &str, wide: &str) -> bool {
        let place = |table: &str| {
            let general = self.general(table);
            let top = self.top(&general).filter(|top| top.name == general)?;
            let owner = self.top(table).filter(|owner| owner.name != top.name);
            Some((top, owner))
        };
        let Some(((narrow, narrow_owner), (wide, wide_owner))) = place(narrow).zip(place(wide)) else { return false };
        let is_alike = narrow.name == wide.name || (narrow.ladder == wide.ladder && wide.rung != Rung::Aside);
        // Someone's own part of a table lies over all of that table's ladder.
        match (narrow_owner, wide_owner) {
            (None, None) => narrow.lies_over(wide),
            (Some(ours), Some(theirs)) => is_alike && ours.lies_over(theirs),
            (ours, _) => is_alike && ours.is_some(),
        }
    }

    /// The keys of one of its tables that the glossary explains together with `key`, as it does the twenty skills.
    pub fn alike(&self, table: &str, key: &str) -> Vec<&str> {
        let note = |key: &str| self.glossary.note(&format!("{table}.{key}")).map(|(pattern, _)| pattern);
        self.printed.keys(table).filter(|other| note(other) == note(key)).collect()
    }

    /// When the rules at a path of the glossary are worked out, in a scenario of some kind.
    pub fn timing(&self, kind: &str, path: &str) -> Option<&Timing> {
        let all = || self.glossary.when.iter().filter(|timing| timing.paths.iter().any(|listed| listed == path));
        all().find(|timing| timing.kind.as_deref() == Some(kind)).or_else(|| all().find(|timing| timing.kind.is_none()))
    }

    /// What a key of any table means, if munus knows it: `fighters.a.health` means what `fighter.health` does.
    pub fn meaning(&self, table: &str, key: &str) -> Option<&str> {
        self.note(table, key).map(|note| note.means.as_str())
    }

    /// A few plain words for a key of any table: `Roll needed to be spared`, or `Damage of a gladius`.
    pub fn label(&self, table: &str, key: &str) -> String {
        let Some(label) = self.form_note(table, key).and_then(|note| note.label.as_ref()) else {
            return capital(&spoken(key));
        };
        let name = spoken(table.rsplit('.').next().unwrap_or(table));
        let article = match name.chars().next() {
            // A plural, such as `fists`, but not a Latin name, such as `gladius`.
            _ if name.ends_with('s') && !name.ends_with("us") => "",
            Some('a' | 'e' | 'i' | 'o' | 'u') => "an ",
            _ => "a ",
        };
        label.replace("{a name}", &format!("{article}{name}")).replace("{name}", &name).replace("{key}", &spoken(key))
    }

    /// What a sentence calls the setting at a path: `the roll needed to be spared`, or `the weapon of marcus`.
    pub fn spoken_name(&self, path: &str) -> String {
        const QUESTIONS: [&str; 8] = ["how", "keep", "what", "when", "whether", "which", "who", "whom"];
        let (table, key) = path.rsplit_once('.').unwrap_or(("", path));
        let is_of_member = self.top(path).is_some_and(|top| top.rung == Rung::Member && top.shape.group().is_some());
        let member = table.split('.').nth(1).filter(|_| is_of_member).map(|it| if it == "*" { "each" } else { it });
        let label = self.label(table, key);
        let (first, rest) = label.split_at(label.ceil_char_boundary(1));
        let label = first.to_lowercase() + rest;
        let within: Vec<&str> = table.split('.').skip(1 + usize::from(member.is_some())).collect();
        let (name, link) = match (&within[..], label.split_once(' ')) {
            (["effects"], _) => (format!("the rule \"{key}\""), "for"),
            (["effects", effect], _) => (format!("the \"{key}\" of the effect {effect}"), "for"),
            ([.., "next"], _) => (format!("the next value of \"{key}\""), "for"),
            ([.., inner], _) if self.form_note(table, key).is_none_or(|note| note.label.is_none()) => {
                match self.shape(table).keys() {
                    Some(KeySort::Endings) => (format!("the ending \"{key}\""), "for"),
                    Some(KeySort::Metrics) => (format!("the figure \"{key}\""), "for"),
                    _ => (format!("the {label} ({inner})"), "of"),
                }
            }
            (_, Some(("the" | "his" | "its", rest))) => (format!("the {rest}"), "of"),
            (_, Some((word, _))) if QUESTIONS.contains(&word) => (format!("the rule \"{label}\""), "for"),
            _ => (format!("the {label}"), "of"),
        };
        spoken(&member.map_or_else(|| name.clone(), |member| format!("{name} {link} {member}")))
    }

    /// The entry that has a key's label and names: its own, or the one that it is like.
    pub fn form_note(&self, table: &str, key: &str) -> Option<&Note> {
        let note = self.note(table, key)?;
        note.as_in.as_ref().and_then(|other| self.note(other, key)).or(Some(note))
    }

    /// The heading for the rules that belong with the one at a path.
    pub fn heading(&self, path: &str) -> &str {
        self.top(path).map_or("", |top| self.glossary.headings.get(top.name).map_or(top.subject, String::as_str))
    }

    pub fn kind_note(&self, kind: &KindRules) -> Option<&KindNote> {
        self.glossary.kinds.get(kind.name)
    }

    /// The `at` and the label of each moment of a table's effects, the most useful first.
    pub fn moments(&self, table: &str) -> &[(String, String)] {
        self.glossary.moments.get(table).map_or(&[], Vec::as_slice)
    }

    /// What an effect of a table may say at one moment, in a scenario of some kind.
    pub fn vocabulary(&self, kind: &KindRules, table: &str, at: &str) -> Vec<&Vocabulary> {
        let suits = |words: &&Vocabulary| {
            let is_now = words.at.is_empty() || words.at.iter().any(|listed| listed == at);
            words.table == table && is_now && words.needs.as_ref().is_none_or(|needed| kind.plays(needed))
        };
        self.glossary.vocabulary.iter().filter(suits).collect()
    }

    /// The glossary's entry for a key of any table.
    pub fn note(&self, table: &str, key: &str) -> Option<&Note> {
        // A piece's key that is no part of the body is a trait of the user's own.
        if self.shape(table).rows_of().is_some_and(|rows| self.printed.rows(rows).all(|row| row != key)) {
            return None;
        }
        let glossary = &self.glossary;
        let general = self.general(table);
        let exact = |table: &str| glossary.keys.get(&format!("{table}.{key}"));
        let printed = || glossary.note(&self.printed_path(table, key)?).map(|(_, note)| note);
        let of_member = || glossary.note(&format!("{general}.*.{key}")).map(|(_, note)| note);
        let unprinted = || self.sources(table).iter().find_map(|source| exact(source));
        let of_inner = || general.rsplit('.').take(2).find_map(exact).filter(|_| general.contains('.'));
        exact(table).or_else(printed).or_else(of_member).or_else(unprinted).or_else(of_inner)
    }
}

/// The tables at the top of which a table of this shape may have a part of its own.
pub(super) fn own_parts(shape: Shape) -> impl Iterator<Item = &'static str> {
    shape.inner().iter().filter(|(_, inner)| matches!(inner, Shape::OwnPart)).map(|(name, _)| *name)
}
