//! What a player goes by, in the words of the table.

use crate::words::spoken;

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

/// The test of a search's exception, as it follows a verb: "from round 5 on".
pub(super) fn exception(test: &str) -> String {
    let is_word = |text: &str| text.chars().all(|it| it.is_alphanumeric() || "._".contains(it));
    let Some((left, mark)) = test.split_once(" >= ").filter(|(_, mark)| mark.parse::<i64>().is_ok()) else {
        return if test == "1d2 == 1" { "on the toss of a coin".to_owned() } else { format!("when {test}") };
    };
    match left.strip_prefix("highest(foes, ").and_then(|rest| rest.split_once(')')) {
        Some((counter, _)) if mark == "0" => format!("unless he leads in {}", spoken(counter)),
        Some((counter, _)) if let Some(lead) = mark.strip_prefix('-') => {
            format!("unless he leads by more than {lead} in {}", spoken(counter))
        }
        Some((counter, _)) => format!("when he trails by {mark} or more in {}", spoken(counter)),
        None if left == "round" => format!("from round {mark} on"),
        None if is_word(left) => format!("with {} at {mark} or more", sight(left)),
        None => format!("when {test}"),
    }
}
