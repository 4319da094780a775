//! What each key means, whether its game states it, and the reason for each ruling.

use std::collections::HashMap;

use serde::Deserialize;

/// The explanations of the rule book's tables, keys and rulings: one `glossary.toml`, or all of them merged.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Glossary {
    /// The keys that hold a percentage, in whichever table they stand. A `%` in their formula depends on it.
    pub percentages: Vec<String>,
    /// The keys that hold points, as of health or damage.
    pub points: Vec<String>,
    /// What each table is for, by its last key.
    pub tables: HashMap<String, String>,
    /// Each key's entry, by its path. `*` stands for any one key, and an exact path wins over such a pattern.
    pub keys: HashMap<String, Note>,
    pub play: Vec<PlayRuling>,
    pub when: Vec<Timing>,
    /// The heading for the rules of each table at the top.
    pub headings: HashMap<String, String>,
    pub kinds: HashMap<String, KindNote>,
    /// For each table with effects, the `at` and the label of its moments, the most useful first.
    pub moments: HashMap<String, Vec<(String, String)>>,
    pub vocabulary: Vec<Vocabulary>,
}

/// What a form offers first for one kind of scenario.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KindNote {
    /// What a newcomer might ask of it. A kind that has one is offered on the first screen.
    pub question: Option<String>,
    /// For the kind to start with: the scenario that a newcomer sees first, which has no house rule.
    pub opening: Option<String>,
    /// The paths of the numbers that a game master would try first.
    pub featured: Vec<String>,
    /// The keys that one sets for a member of its cast.
    pub member_keys: Vec<String>,
}

/// Words that the effects of one table may use, each with its meaning.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Vocabulary {
    pub table: String,
    /// The moments at which they may be used; at all, if none is listed.
    pub at: Vec<String>,
    /// Another table that the kind must play.
    pub needs: Option<String>,
    pub facts: Vec<(String, String)>,
    pub statements: Vec<(String, String)>,
}

/// When some rules are worked out and for whom, in the words that read a house rule back.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Timing {
    /// Keys, or tables for all their other keys. `duel traits` stands for the rolled traits of those who play `[duel]`.
    pub paths: Vec<String>,
    /// A sentence, without its full stop.
    pub words: String,
    /// The only kind of scenario that it holds for, in which it comes before any other.
    pub kind: Option<String>,
    /// Whether these counters wait until the others of their table have moved.
    #[serde(default)]
    pub comes_last: bool,
}

/// The glossary's entry for one key: what it means and, if its value is our ruling, why.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Note {
    /// A few words for it. `{key}` stands for its key, and `{name}` or `{a name}` for the name of its table.
    pub label: Option<String>,
    pub means: String,
    /// Why we ruled so. Without one, the game states the value.
    pub ruling: Option<String>,
    /// Another table, whose key of this name lends it a label and names.
    pub as_in: Option<String>,
    /// Names that it takes.
    #[serde(default)]
    pub names: Vec<String>,
    /// The path of a table whose keys it takes too, or of a list whose names it does.
    pub names_of: Option<String>,
    /// The path of a key. It takes that key's name, and those of the keys that are explained with it.
    pub names_like: Option<String>,
    /// Whether it takes a list of its names.
    #[serde(default)]
    pub takes_several: bool,
    /// The values worth trying, where those around its own are not.
    pub range: Option<String>,
    /// What holds without it, where the rule book has no value.
    pub unless_given: Option<String>,
    /// A key of his, or of his kit, that names the key to read if he lacks this one.
    pub or_named_by: Option<String>,
}

/// A ruling about the order of play, which no key holds.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlayRuling {
    pub name: String,
    /// The ruling applies to any scenario that plays one of these tables.
    pub tables: Vec<String>,
    pub ruling: String,
    pub reason: String,
}

impl Glossary {
    pub fn of<'a>(chapters: impl Iterator<Item = &'a str>) -> Self {
        let mut all = Self::default();
        for text in chapters {
            let chapter: Self = toml::from_str(text).expect("the glossary is well formed");
            all.percentages.extend(chapter.percentages);
            all.points.extend(chapter.points);
            all.tables.extend(chapter.tables);
            all.keys.extend(chapter.keys);
            all.play.extend(chapter.play);
            all.when.extend(chapter.when);
            all.headings.extend(chapter.headings);
            all.kinds.extend(chapter.kinds);
            all.moments.extend(chapter.moments);
            all.vocabulary.extend(chapter.vocabulary);
        }
        all
    }

    /// The note on a path of the rule book, and the pattern that it stands under.
    pub fn note(&self, path: &str) -> Option<(&str, &Note)> {
        let patterns = match path.split('.').collect::<Vec<_>>()[..] {
            [table, _] => vec![format!("{table}.*")],
            [group, name, key] => vec![format!("{group}.{name}.*"), format!("{group}.*.{key}"), format!("{group}.*.*")],
            _ => Vec::new(),
        };
        let mut patterns = [path].into_iter().chain(patterns.iter().map(String::as_str));
        patterns.find_map(|pattern| self.keys.get_key_value(pattern)).map(|(pattern, note)| (pattern.as_str(), note))
    }
}
