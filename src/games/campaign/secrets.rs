//! `campaign.secrets`: whether pages keep a man's skill and a stable's own keys from the other players.

use super::tables::ROSTER;
use crate::bind::Binder;
use crate::error::Problem;
use crate::rules::listing::Listed;
use crate::rules::tree::Value;

const KEY: &str = "secrets";
const PATH: &str = "campaign.secrets";

/// Refuses a scenario's own key of this name, which could otherwise open all hands by accident.
pub(super) fn check(binder: &mut Binder) {
    let rules = binder.rules;
    let help = "`campaign.secrets` is true or false, and says what the players' pages hide; give a key of your own another name";
    if let Some(setting) = rules.setting(PATH).filter(|setting| !matches!(setting.read(), Value::Truth(_))) {
        binder.errors.add(Problem::new(format!("`{PATH}` must be true or false")).at(&setting.place).help(help));
    }
    let is_key = |word: &str| word.rsplit('.').next() == Some(KEY);
    if let Some(reader) = rules.settings().into_iter().find(|it| it.is_house_rule() && it.words().any(is_key)) {
        let problem = Problem::new(format!("`{}` reads `{KEY}`, which is no rule of play", reader.path));
        binder.errors.add(problem.at(&reader.place).help(help));
    }
}

/// Whether these are the rules of a real table that hides its hands.
pub(crate) fn are_kept(rules: &[Listed]) -> bool {
    let is_opening = |rule: &Listed| rule.path == PATH && rule.variant.is_none() && rule.value == "false";
    rules.iter().any(|rule| rule.path == ROSTER) && !rules.iter().any(is_opening)
}

/// Whether the key at a path is one stable's own, or a part of a book's state.
pub(crate) fn is_secret(path: &str) -> bool {
    matches!(path.split(['.', '=']).next().map(|top| top.trim_matches([' ', '"', '\''])), Some("stables" | "book"))
}
