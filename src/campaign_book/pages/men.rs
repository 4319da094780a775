//! A stable's men: as its rivals see them, and in full.

use crate::answer::Column;
use crate::answer::pages::{PlayerCell, PlayerTable};
use crate::campaign_book::careers::Career;
use crate::games::campaign::fields::Fate;
use crate::games::campaign::lifelong_ids::ID_COLUMN;
use crate::games::campaign::state::MENDING_COLUMN;
use crate::words::{capital, spoken};

const SKILL: &str = "skill";
const WOUNDS: &str = "wounds";

fn written(key: &str, value: &str) -> String {
    match value {
        "" => "none".to_owned(),
        _ if key == WOUNDS => format!("{value}%"),
        _ => value.to_owned(),
    }
}

fn value(man: &Career, key: &str) -> PlayerCell {
    PlayerCell::new(written(key, &man.values[key]))
}

fn living<'a>(men: &[&'a Career]) -> impl Iterator<Item = &'a Career> {
    men.iter().copied().filter(|man| man.fate == Fate::Stays)
}

/// Their type, rank and wounds. Only open hands show their skill.
pub(super) fn as_seen(stable: &str, men: &[&Career], are_hands_open: bool) -> PlayerTable {
    let row = |man: &Career| {
        let cells = [PlayerCell::noted(&man.name, &man.kind), PlayerCell::new(&man.rank), value(man, WOUNDS)];
        cells.into_iter().chain(are_hands_open.then(|| value(man, SKILL))).collect()
    };
    let columns = [Column::words("Gladiator"), Column::words("Rank"), Column::figures("Wounds")];
    let columns = columns.into_iter().chain(are_hands_open.then(|| Column::figures("Skill")));
    PlayerTable::new(format!("The men of {stable}"), columns, living(men).map(row))
}

/// With every count and counter that is not at nothing.
pub(super) fn in_full(stable: &str, men: &[&Career]) -> PlayerTable {
    let row = |man: &Career| {
        let is_told = |(key, value): &(&String, &String)| {
            ![SKILL, WOUNDS, ID_COLUMN].contains(&key.as_str()) && !["", "0", "none"].contains(&value.as_str())
        };
        let more = man.values.iter().filter(is_told).map(|(key, value)| format!("{} {value}", spoken(key)));
        let who = [man.kind.clone(), man.rank.clone()].into_iter().filter(|word| !word.is_empty());
        let about: Vec<String> = who.chain(more).collect();
        vec![PlayerCell::noted(&man.name, about.join(", ")), value(man, SKILL), value(man, WOUNDS)]
    };
    let columns = [Column::words("Gladiator"), Column::figures("Skill"), Column::figures("Wounds")];
    PlayerTable::new(format!("The men of {stable}"), columns, living(men).map(row))
}

/// What an evening changed for each man, with his rolls, and then the stable's own rolls.
pub(super) fn changes(stable: &str, men: &[&Career], stable_rolls: &[String]) -> PlayerTable {
    let row = |who: &str, what: String, rolls: &[String]| {
        vec![PlayerCell::new(who), PlayerCell::noted(what, spoken(&rolls.join("; ")))]
    };
    let of_men = men.iter().map(|man| row(&man.name, what_changed(man), &man.rolls));
    let own = (!stable_rolls.is_empty()).then(|| row(stable, "The stable's own rolls.".to_owned(), stable_rolls));
    let columns = ["Gladiator", "Changes and rolls"].map(Column::words);
    PlayerTable::new(format!("What changed for {stable}"), columns, of_men.chain(own))
}

fn what_changed(man: &Career) -> String {
    let mut parts = Vec::new();
    match &man.before {
        _ if man.fate != Fate::Stays => parts.push(man.fate_in_words()),
        None => parts.push(format!("joins with skill {}", man.values[SKILL])),
        Some(before) => {
            let values = man.values.iter().map(|(key, now)| (key.as_str(), now));
            let values = values.filter(|(key, _)| ![ID_COLUMN, MENDING_COLUMN].contains(key));
            for (key, now) in [("stable", &man.stable), ("type", &man.kind)].into_iter().chain(values) {
                let (then, now) = (before.get(key).map(|then| written(key, then)), written(key, now));
                parts.extend(match then {
                    Some(then) => (then != now).then(|| format!("{} from {then} to {now}", spoken(key))),
                    None => (!["0", "none"].contains(&now.as_str())).then(|| format!("{} now {now}", spoken(key))),
                });
            }
        }
    }
    if parts.is_empty() { "Nothing.".to_owned() } else { capital(&parts.join("; ")) + "." }
}
