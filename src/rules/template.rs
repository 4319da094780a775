//! A first scenario of each kind, for `munus new`.

use super::names::plain;
use crate::error::{Problem, Result};

const SCHEMA: &str = "\
#:schema ./munus.schema.json
# For help from your editor as you type, make that file with: munus schema > munus.schema.json
";

const TEMPLATES: [(&str, &str); 9] = [
    ("duel", include_str!("../games/duel/template.toml")),
    ("tournament", include_str!("../games/tournament/template.toml")),
    ("battle", include_str!("../games/battle/template.toml")),
    ("mercy", include_str!("../games/mercy/template.toml")),
    ("test", include_str!("../games/skills/test/template.toml")),
    ("contest", include_str!("../games/skills/contest/template.toml")),
    ("progression", include_str!("../games/skills/progression/template.toml")),
    ("morituri", include_str!("../games/morituri/template.toml")),
    ("campaign", include_str!("../games/campaign/template.toml")),
];

pub(super) fn kinds() -> impl Iterator<Item = &'static str> {
    TEMPLATES.into_iter().map(|(kind, _)| kind)
}

/// A short, commented scenario that runs as it is.
pub(crate) fn new(kind: &str) -> Result<String> {
    match TEMPLATES.iter().find(|(name, _)| *name == plain(kind)) {
        Some((_, text)) => Ok(format!("{SCHEMA}\n{text}")),
        None => Err(Problem::new(format!("there is no kind of scenario `{kind}`")).suggest(kind, kinds()).into()),
    }
}
