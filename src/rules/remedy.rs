//! What to try when a key or a table stands in the wrong place.

use super::known::{self, played};
use super::shape::{Shape, TABLES};
use super::{book, header};
use crate::error::{Problem, nearest};

/// Keys that munus knows beside the rule book's, and where each goes.
const UNPRINTED: [(&str, &str); 11] = [
    ("roster", "campaign"),
    ("type", "fighters.NAME"),
    ("uses", "fighters.NAME"),
    ("profession", "fighters.NAME"),
    ("class", "types.NAME"),
    ("rank", "cases.NAME"),
    ("accolades", "cases.NAME"),
    ("accolades", "stables.NAME"),
    ("rudii", "stables.NAME"),
    ("dealt", "cases.NAME"),
    ("taken", "cases.NAME"),
];

/// What a campaign keeps for each man, so that no table sets it.
pub(super) const OWN_TO_A_MAN: [&str; 3] = ["skill", "wounds", "starting_wounds"];

/// The tables that have this key, or that may hold a table of this name.
pub(super) fn homes(key: &str) -> Vec<&'static str> {
    let printed = book::printed();
    let holds = |&(name, shape): &(&'static str, Shape)| {
        let inner = !matches!(shape, Shape::Group(_)) && !matches!(shape.child(key), Shape::Value | Shape::Whole);
        let general = !matches!(name, "fighter" | "gladiator" | "stable" | "army" | "team");
        (inner && general) || (!shape.has_loose_keys() && printed.table(name).is_some_and(|it| it.get(key).is_some()))
    };
    let inner = ["duel.endings", "battle.endings"].into_iter().filter(|it| printed.keys(it).any(|other| other == key));
    let unprinted = UNPRINTED.into_iter().filter(|it| it.0 == key).map(|it| it.1);
    TABLES.into_iter().filter(holds).map(|it| it.0).chain(inner).chain(unprinted).collect()
}

/// Where a key that stands in `table` belongs, in a scenario of this kind.
pub(super) fn rehome(kind: &str, table: &str, key: &str) -> Option<String> {
    let printed = book::printed();
    let mut homes = homes(key);
    homes.retain(|home| played(kind, home.split('.').next().unwrap_or(home)) && *home != known::general(table));
    let fights = matches!(kind, "duel" | "tournament" | "campaign");
    Some(match key {
        _ if header::KEYS.contains(&key) => format!("`{key}` belongs at the top of the file, above the first heading"),
        "name" => "the name goes in the heading, as in `[fighters.Marcus]` or `[stables.Capua]`".to_owned(),
        _ if kind == "campaign" && OWN_TO_A_MAN.contains(&key) => {
            "in a campaign each man has his own: set `campaign.starting_skill`, or give a roster".to_owned()
        }
        "armour" | "damage" if table.starts_with("pieces.") => "name the parts that it covers: head = 3".to_owned(),
        "armour" if table.starts_with("weapons.") => "only pieces give armour: add one to his list".to_owned(),
        "lost" if fights => "for a man who starts hurt, set `starting_wounds`".to_owned(),
        "skill" | "wounds" if kind == "mercy" => "the crowd sees `rank`, `accolades`, `dealt` and `taken`".to_owned(),
        _ if fights && printed.get(&format!("pieces.{key}")).is_some() => {
            format!("a piece goes in a list: armour = [\"{key}\"]")
        }
        _ if fights && key != "die" && printed.get(&format!("tables.part.{key}")).is_some() => {
            format!("a part goes in a table of armour: armour = {{ {key} = 2 }}")
        }
        _ if homes.is_empty() => {
            let home = self::homes(key).into_iter().find(|home| !played(kind, home.split('.').next().unwrap_or(home)));
            format!("only `[{}]` has it, and a scenario of kind `{kind}` never reads that", home?)
        }
        _ if table.starts_with("weapons.") || table.starts_with("pieces.") => format!(
            "a weapon or a piece adds only to traits: give it `more_{key}`, and set `{}.{key} = \"usual + more_{key}\"`",
            homes[0]
        ),
        _ if is_one_stable(table) && homes.iter().any(|home| stables_part(home).is_some()) => {
            let mut paths: Vec<String> =
                homes.iter().filter_map(|home| Some(format!("`{}.{key}`", stables_part(home)?))).collect();
            paths.dedup();
            format!("under a stable, write {}", paths.join(" or "))
        }
        _ => format!("`{key}` belongs in {}", either(homes.iter().map(|home| format!("`[{home}]`")))),
    })
}

fn is_one_stable(table: &str) -> bool {
    table.strip_prefix("stables.").is_some_and(|name| !name.contains('.'))
}

/// What a stable calls its own part of a table.
fn stables_part(table: &str) -> Option<&str> {
    match table {
        "mercy" | "auction" => Some(table),
        "fighter" | "gladiator" | "duel" => Some("gladiator"),
        _ => None,
    }
}

fn either(choices: impl Iterator<Item = String>) -> String {
    choices.collect::<Vec<_>>().join(" or ")
}

/// The error for a key at the top that is no table of rules. `beside` are the other keys allowed there.
pub(super) fn stranger(key: &str, beside: &[&str]) -> Problem {
    let problem = Problem::new(format!("there is no table or setting `{key}`"));
    let known = || TABLES.iter().map(|(name, _)| *name).chain(beside.iter().copied());
    let homes = either(homes(key).iter().map(|table| format!("`{table}.{key}`")));
    if header::KEYS.contains(&key) {
        let flag =
            if matches!(key, "trials" | "precision" | "seed") { format!(", or use `--{key}`") } else { String::new() };
        Problem::new(format!("`{key}` is not a rule, so it cannot be changed here"))
            .help(format!("set it at the top of the file, above the first heading{flag}"))
    } else if key.contains('.') {
        problem.help(format!("a path takes no quotes around it: {key} = …"))
    } else if !homes.is_empty() {
        problem.help(format!("it belongs to a table: did you mean {homes}?"))
    } else if nearest(key, known()).is_none() && matches!(key, "gladiators" | "characters" | "players") {
        problem.help("each one goes under `[fighters.NAME]`")
    } else {
        problem.suggest(key, known())
    }
}

/// What serves in place of a counter, if those who play this table keep none.
pub(crate) fn without_counters(table: &str) -> Option<&'static str> {
    Some(match table.split('.').next()? {
        "contest" => {
            "a contest keeps no counters: of the rounds so far, a rule can read only `round` and `rounds_won`, as in \
             `[test]` modifier = \"10 * rounds_won\""
        }
        "test" => {
            "a test keeps no counters: of what went before, a rule can read only `attempt`; in a contest, `round` and \
             `rounds_won`; in a progression, his `skill`"
        }
        "progression" => "a progression keeps no counters: of the tests so far, a rule can read only his `skill`",
        "morituri" | "team" | "teams" => {
            "this game keeps no counters: of the bouts so far, a rule can read only `survived` and `field`"
        }
        "cases" => "a case is one appeal, and keeps no counters: give it the value as a trait",
        _ => return None,
    })
}

/// For a table `name`, whose first key is `first`, within one of this path and shape that cannot hold it.
pub(super) fn for_table(parent: &str, shape: Shape, name: &str, first: Option<&str>) -> String {
    let inner = known::INNER_TABLES.into_iter().filter(|table| shape.child(table) != Shape::Value);
    let plural = format!("{parent}s").replace("armys", "armies");
    let homes = homes(name);
    if Shape::Stable == shape && stables_part(name).is_some() {
        "a stable changes its men and their duels under `gladiator.`".to_owned()
    } else if Shape::Stable == shape && name == "campaign" {
        format!("the keys of `[campaign]` go straight under `[{parent}]`")
    } else if let Some(help) = without_counters(parent).filter(|_| name == "next" || name.starts_with("after_")) {
        help.to_owned()
    } else if Shape::Root.child(name) != Shape::Value && shape != Shape::Counters {
        format!("`[{name}]` stands on its own, without `{parent}.`")
    } else if known::is_key(&format!("{parent}.{name}")) {
        format!("give it a number or a formula: {name} = …")
    } else if known::INNER_TABLES.contains(&name) && !homes.is_empty() {
        format!("did you mean {}?", either(homes.iter().map(|home| format!("`[{home}.{name}]`"))))
    } else if let Some(near) = nearest(name, inner) {
        format!("did you mean `{near}`?")
    } else if shape == Shape::Counters {
        "a counter is his own, or led by `stable.` or `arena.`; each of a pair sets his own".to_owned()
    } else if matches!(Shape::Root.child(&plural), Shape::Group(_)) {
        format!("did you mean `[{plural}.{name}]`?")
    } else if let Some(key) = first {
        format!("`{key}` may belong straight under `[{parent}]`, without `{name}.`")
    } else {
        "a name may hold no dot".to_owned()
    }
}
