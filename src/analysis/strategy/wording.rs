//! What a player goes by, in the words of the table.

use crate::words::{is_or_are, spoken};

/// A word of a policy, such as `foe.lost`, as a noun.
pub(super) fn sight(word: &str) -> String {
    let noun = |name: &str| if name == "lost" { "lost health".to_owned() } else { spoken(name) };
    match word.split_once('.') {
        Some(("foe", name)) => format!("his foe's {}", noun(name)),
        Some((_, name)) => format!("the {}", spoken(name)),
        None if word == "round" => "the round".to_owned(),
        None if word == "attacking" => "whether he attacks".to_owned(),
        None => format!("his {}", noun(word)),
    }
}

/// A clause that says that such a word has a `value`: "his foe has lost at least 8 health".
pub(super) fn standing_at(word: &str, value: &str) -> String {
    match word {
        "lost" => format!("he has lost {value} health"),
        "foe.lost" => format!("his foe has lost {value} health"),
        _ => format!("{} {} {value}", sight(word), is_or_are(word)),
    }
}

/// A clause that says whether such a word, which is true or false, `holds`.
pub(super) fn holding(word: &str, holds: bool) -> String {
    match (word, holds) {
        ("attacking", true) => "he is attacking".to_owned(),
        ("attacking", false) => "he is defending".to_owned(),
        _ => standing_at(word, if holds { "true" } else { "false" }),
    }
}
