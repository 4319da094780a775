//! New names that are one letter from another of their sort, and so most likely a slip for it.

use super::declaration::Rung;
use super::in_force::Rules;
use super::merge::laid_alone;
use super::patch::Patch;
use super::shape::{GroupShape, KeySort, Shape};
use super::tree::{Entry, Layer, Setting, Table, TableForm, Value};
use crate::error::{MAX_WARNINGS, Problem};
use crate::names::plain;

/// Shorter names are too often one letter apart by chance.
const MIN_LETTERS: usize = 4;
/// Longer names are not compared, which would be slow.
const MAX_BYTES: usize = 80;

/// A refusal for each fighter, stable, type, weapon or ending that is nearly another, and shows no sign of being meant.
pub(super) fn twins(base: &Rules, patches: &[&Patch]) -> Vec<Problem> {
    let search = TwinSearch { base, patches };
    let mut found = search.among(base, None);
    for patch in patches {
        if found.len() >= MAX_WARNINGS {
            break;
        }
        if let Some(added) = laid_alone(base.book, base.unlaid(patch)) {
            found.extend(search.among(&added, Some(patch)));
        }
    }
    found.truncate(MAX_WARNINGS);
    found
}

/// The one of `known` that `name` differs from by a letter. `team_a` and `team_b`, or `rank1` and `rank2`, are two names.
pub(crate) fn misspelt<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (letters, marks) = Some(name).filter(|name| name.len() < MAX_BYTES).map(letters_and_marks)?;
    known.into_iter().filter(|other| other.len() < MAX_BYTES).find(|other| {
        let (others, other_marks) = letters_and_marks(other);
        let longer = letters.chars().count().max(others.chars().count());
        marks == other_marks && longer >= MIN_LETTERS && strsim::osa_distance(&letters, &others) == 1
    })
}

/// A name's letters, and apart from them what people number things with: digits, numerals and a letter by itself.
fn letters_and_marks(name: &str) -> (String, String) {
    let capital = name
        .char_indices()
        .next_back()
        .filter(|&(at, last)| last.is_uppercase() && name[..at].chars().next_back().is_some_and(char::is_lowercase));
    let name = plain(&capital.map_or(name.to_owned(), |(at, last)| format!("{} {last}", &name[..at])));
    let (mut letters, mut marks) = (String::new(), String::new());
    for (place, word) in name.split('_').enumerate() {
        let is_mark = word.chars().count() == 1 || (place > 0 && word.chars().all(|letter| "ivx".contains(letter)));
        for sign in word.chars() {
            if is_mark || sign.is_numeric() { &mut marks } else { &mut letters }.push(sign);
        }
    }
    (letters, marks)
}

/// A search of the base and its variants for new names one letter from another, such as `gladuis` for `gladius`.
struct TwinSearch<'a> {
    base: &'a Rules,
    patches: &'a [&'a Patch],
}

impl TwinSearch<'_> {
    /// In the base, or in what a patch lays over it.
    fn among(&self, rules: &Table, patch: Option<&Patch>) -> Vec<Problem> {
        let base = self.base;
        let mut found = Vec::new();
        for (path, group) in base.book.groups().filter(|(path, _)| base.kind.plays(path)) {
            // The loader has held the names on the command line to a stricter test.
            if patch.is_some_and(|patch| patch.typed) && !group.catalogue {
                continue;
            }
            let mut known: Vec<(&str, &Table)> = base.members(path).filter(|_| patch.is_some()).collect();
            for (name, member) in rules.members(path) {
                let is_new = match patch {
                    Some(_) => base.table(path).and_then(|all| all.find(name)).is_none_or(|it| it.1.is_elsewhere()),
                    None => !matches!(member.layer, Layer::RuleBook | Layer::StandIn),
                };
                let near = is_new.then(|| misspelt(name, known.iter().map(|other| other.0))).flatten();
                let twin = known.iter().find(|other| Some(other.0) == near);
                found.extend(twin.and_then(|&twin| self.member((path, group), (name, member), twin, rules)));
                known.push((name, member));
            }
        }
        found.extend(self.endings(rules));
        found
    }

    fn member(
        &self,
        (path, group): (&str, &GroupShape),
        (name, new): (&str, &Table),
        (near, old): (&str, &Table),
        rules: &Table,
    ) -> Option<Problem> {
        let is_declared = new.form != TableForm::InPassing;
        let lacking: Vec<&str> = old.entries.keys().map(String::as_str).filter(|key| new.find(key).is_none()).collect();
        let beside = rules.table(path).and_then(|all| all.find(near)?.1.table());
        let has_both_in_view = beside.is_some_and(|old| old.key.source.name == new.key.source.name);
        let is_meant = if has_both_in_view && (is_declared || lacking.is_empty()) {
            true
        } else if group.catalogue {
            let (shared, fixed) = (old.entries.len() - lacking.len(), group.member.fixed);
            let is_whole = !fixed.is_empty() && fixed.iter().all(|key| new.get(key).is_some());
            // Every type is played, named or not, so half a type is never meant.
            let is_type = self.base.book.top(path).is_some_and(|top| top.rung == Rung::Type);
            let is_usable = !is_type || shared >= lacking.len();
            is_whole || (shared > lacking.len() && shared > 1) || (is_usable && self.is_named(name))
        } else {
            let is_whole = lacking.is_empty() && (new.entries.len() > 1 || new.form == TableForm::Braces);
            is_declared && (is_whole || new.entries.is_empty())
        };
        let noun = group.noun;
        let other = match (group.catalogue, &lacking[..]) {
            (true, []) => "name it where it is used".to_owned(),
            (false, []) => format!("give all its keys in braces: `{name} = {{ … }}`, under `[{path}]`"),
            _ => format!("give it a heading of its own, with `{}` too", lacking.join("`, `")),
        };
        let problem = Problem::new(format!("this adds the {noun} `{name}`, beside `{near}`")).at(&new.key);
        (!is_meant).then(|| problem.help(format!("did you mean `{near}`? If it is another {noun}, {other}")))
    }

    /// Whether a value of the user's has this name in it.
    fn is_named(&self, name: &str) -> bool {
        let name = plain(name);
        let mut settings = self.base.and_layers(self.patches).flat_map(Table::settings);
        settings.any(|setting| setting.layer != Layer::StandIn && names(setting, &name))
    }

    fn endings(&self, rules: &Table) -> Vec<Problem> {
        let [known, own] = [self.base, rules].map(|rules| self.tables_of_endings(rules, Shape::Root));
        let printed: Vec<&str> = known.iter().flat_map(|table| keys(table, Entry::is_printed)).collect();
        let mut found = Vec::new();
        for table in own {
            for (name, entry) in table.entries.iter().filter(|(name, _)| !printed.contains(&name.as_str())) {
                let file = &entry.key().source.name;
                let is_in_view = |other: &str| {
                    table.get(other).is_some_and(|other| other.layers().any(|it| it.key().source.name == *file))
                };
                // An ending of the user's own is the slip only where it is the later of the two.
                let earlier = known.iter().flat_map(|table| keys(table, |entry| !entry.is_elsewhere()));
                let others = printed.iter().copied().chain(earlier.take_while(|other| other != name));
                if !entry.is_elsewhere()
                    && let Some(near) = misspelt(name, others.filter(|other| !is_in_view(other)))
                {
                    let problem = Problem::new(format!("this adds the ending `{name}`, beside `{near}`"));
                    let help = format!("did you mean `{near}`? If it is another, put {near} = \"usual\" beside it");
                    found.push(problem.at(entry.key()).help(help));
                }
            }
        }
        found
    }

    /// Those that are played, the rule book's first.
    fn tables_of_endings<'t>(&self, table: &'t Table, shape: Shape) -> Vec<&'t Table> {
        if shape.keys() == Some(KeySort::Endings) {
            return vec![table];
        }
        let is_played = |key: &str| !matches!(shape, Shape::Root) || self.base.kind.plays(key);
        let inner =
            table.entries.iter().filter_map(|(key, entry)| Some((key, entry.table().filter(|_| is_played(key))?)));
        let mut all: Vec<&Table> =
            inner.flat_map(|(key, inner)| self.tables_of_endings(inner, self.base.book.child(shape, key))).collect();
        all.sort_by_key(|table| table.layer != Layer::RuleBook);
        all
    }
}

fn keys(table: &Table, test: impl Fn(&Entry) -> bool) -> impl Iterator<Item = &str> {
    table.entries.iter().filter(move |(_, entry)| test(entry)).map(|(key, _)| key.as_str())
}

fn names(setting: &Setting, name: &str) -> bool {
    match &setting.value {
        Value::Text(text) => plain(text) == name || setting.words().any(|word| plain(word) == name),
        Value::List(items) => items.iter().any(|item| names(item, name)),
        Value::Roster(roster) => roster.men.iter().flat_map(|man| man.cells.values()).any(|cell| names(cell, name)),
        _ => false,
    }
}
