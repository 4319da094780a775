//! The manual's last sections are written from the glossary and the rule book.

use indexmap::IndexMap;

use super::*;

const HEADING: &str = "\n## Rulings\n";

fn rulings() -> String {
    let mut patterns: IndexMap<&str, (Vec<_>, &str)> = IndexMap::new();
    for setting in RULE_BOOK.printed.settings() {
        let (pattern, note) = RULE_BOOK.glossary.note(&setting.path).unwrap();
        if let Some(reason) = &note.ruling {
            patterns.entry(pattern).or_insert((Vec::new(), reason)).0.push(setting);
        }
    }
    let mut tables: IndexMap<&str, String> = IndexMap::new();
    for (pattern, (settings, reason)) in patterns {
        let (path, value) = match settings[..] {
            [one] => (one.path.as_str(), format!("`{}`", one.value)),
            _ => (pattern, format!("{} values", settings.len())),
        };
        let (table, key) = path.split_once('.').unwrap();
        *tables.entry(table).or_default() += &format!("| `{key}` | {value} | {reason} |\n");
    }
    let section = |(table, rows)| format!("\n### `[{table}]`\n\n| key | value | why |\n| --- | --- | --- |\n{rows}");
    tables.into_iter().map(section).collect()
}

fn sections() -> String {
    let mut text = format!("{HEADING}\nA `*` stands for several keys, which `munus rules TABLE` lists.\n{}", rulings());
    text += "\n### The order of play\n\nNo key holds these.\n\n| in | ruling | why |\n| --- | --- | --- |\n";
    for play in &RULE_BOOK.glossary.play {
        text += &format!("| {} | {} | {} |\n", play.tables.join(", "), play.ruling, play.reason);
    }
    text += "\n## Other readings\n\n`munus readings FILE --metric M` plays each of these, and says which matter.\n";
    text += "\n| name | the text is read as |\n| --- | --- |\n";
    for reading in &RULE_BOOK.readings {
        text += &format!("| `{}` | {} |\n", reading.name, reading.about);
    }
    text
}

#[test]
fn the_manual_has_every_ruling_and_its_reason() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules.md");
    let page = fs::read_to_string(&path).unwrap();
    let current = format!("{}{}", page.split_once(HEADING).unwrap().0, sections());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, current).unwrap();
    } else {
        assert!(page == current, "docs/rules.md is out of date: run `UPDATE_DOCS=1 cargo test --lib the_manual`");
    }
}
