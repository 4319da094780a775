//! What to try when a key or a table stands in the wrong place.

use super::book::{HEADER_KEYS, RuleBook, own_parts};
use super::declaration::{KindRules, Misplaced, Rung, TableRules};
use super::shape::{KeySort, Shape};
use crate::error::{Problem, nearest};

/// The tables that have this key, or that may hold a table of this name.
pub(super) fn homes(book: &RuleBook, key: &str) -> Vec<String> {
    let holds = |table: &&TableRules| {
        let is_of_people = matches!(table.rung, Rung::Typed | Rung::Default);
        let has_inner = table.shape.group().is_none() && matches!(book.child(table.shape, key), Shape::Table(_));
        let has_key = !table.shape.has_loose_keys() && book.printed.keys(table.name).any(|other| other == key);
        (has_inner && !is_of_people) || has_key
    };
    let printed = book.tables().filter(holds).map(|table| table.name);
    let endings = book.endings().filter(|endings| book.printed.keys(endings).any(|other| other == key));
    let unprinted = book.tables().filter(|table| table.unprinted.contains(&key));
    let unprinted = unprinted.map(|table| format!("{}{}", table.name, table.shape.group().map_or("", |_| ".NAME")));
    printed.chain(endings).map(str::to_owned).chain(unprinted).collect()
}

/// The paths that a key has in its homes, as `a.key` or `b.key`, if it has any.
pub(super) fn paths_of(book: &RuleBook, key: &str) -> Option<String> {
    Some(either(homes(book, key).iter().map(|table| format!("`{table}.{key}`")))).filter(|paths| !paths.is_empty())
}

/// Where a key that stands in `table` belongs, in a scenario of this kind.
pub(crate) fn rehome(book: &RuleBook, kind: &KindRules, table: &str, key: &str) -> Option<String> {
    let is_played = |home: &String| book.top(home).is_some_and(|top| kind.plays(top.name));
    let (mut homes, unplayed): (Vec<_>, Vec<_>) = homes(book, key).into_iter().partition(is_played);
    homes.retain(|home| *home != book.general(table));
    let misplaced = Misplaced { table, key, homes: &homes, printed: &book.printed };
    let mut own_paths: Vec<String> =
        homes.iter().filter_map(|home| Some(format!("`{}.{key}`", own_part(book, table, home)?))).collect();
    own_paths.dedup();
    Some(match key {
        _ if HEADER_KEYS.contains(&key) => format!("`{key}` belongs at the top of the file, above the first heading"),
        _ if let Some(advice) = kind.chapters.iter().rev().find_map(|chapter| (chapter.advice)(&misplaced)) => advice,
        "name" => format!("the name goes in the heading, as in `[{}.Marcus]`", kind.cast.group),
        _ if homes.is_empty() => {
            format!("only `[{}]` has it, and a scenario of kind `{}` never reads that", unplayed.first()?, kind.name)
        }
        _ if !own_paths.is_empty() => format!("under a {}, write {}", book.top(table)?.ladder, own_paths.join(" or ")),
        _ => format!("`{key}` belongs in {}", either(homes.iter().map(|home| format!("`[{home}]`")))),
    })
}

/// The part of its own in which the table at `owner` changes the rules of `home`, as `gladiator` does those of `duel`.
fn own_part(book: &RuleBook, owner: &str, home: &str) -> Option<&'static str> {
    own_parts(book.shape(owner)).find(|part| *part == home || book.lies_over(part, home))
}

fn either(choices: impl Iterator<Item = String>) -> String {
    choices.collect::<Vec<_>>().join(" or ")
}

/// The error for a key at the top that is no table of rules. `beside` are the other keys allowed there.
pub(super) fn stranger(book: &RuleBook, key: &str, beside: &[&str]) -> Problem {
    let problem = Problem::new(format!("there is no table or setting `{key}`"));
    let known = || book.tables().map(|table| table.name).chain(beside.iter().copied());
    let also_called = book.groups().find(|(_, group)| group.also_called.contains(&key));
    if HEADER_KEYS.contains(&key) {
        let flag =
            if matches!(key, "trials" | "precision" | "seed") { format!(", or use `--{key}`") } else { String::new() };
        Problem::new(format!("`{key}` is not a rule, so it cannot be changed here"))
            .help(format!("set it at the top of the file, above the first heading{flag}"))
    } else if key.contains('.') {
        problem.help(format!("a path takes no quotes around it: {key} = …"))
    } else if let Some(paths) = paths_of(book, key) {
        problem.help(format!("it belongs to a table: did you mean {paths}?"))
    } else if let Some((group, _)) = also_called.filter(|_| nearest(key, known()).is_none()) {
        problem.help(format!("each one goes under `[{group}.NAME]`"))
    } else {
        problem.suggest(key, known())
    }
}

/// For a table `name`, whose first key is `first`, within one of this path and shape that cannot hold it.
pub(super) fn for_table(book: &RuleBook, parent: &str, shape: Shape, name: &str, first: Option<&str>) -> String {
    let inner = || shape.inner().iter().filter(|(_, inner)| !inner.is_value()).map(|(key, _)| *key);
    let has_links = shape.keys() == Some(KeySort::Counters) && inner().next().is_some();
    let holders: Vec<String> =
        homes(book, name).into_iter().filter(|home| !book.shape(&format!("{home}.{name}")).is_value()).collect();
    let cast = book.ladder(parent).find(|table| table.rung == Rung::Member);
    if let Some((top, part)) = book.top(parent).zip(own_part(book, parent, name)) {
        format!("a {} changes the keys of `[{name}]` under `{part}.`", top.ladder)
    } else if book.lies_over(parent, name) {
        format!("the keys of `[{name}]` go straight under `[{parent}]`")
    } else if let Some(help) = book.without_counters(parent).filter(|_| name == "next" || name.starts_with("after_")) {
        help.to_owned()
    } else if name.starts_with("after_") && inner().any(|table| table == "next") {
        let homes = holders.iter().map(|home| format!("`[{home}.{name}]`"));
        format!("counters go under {}", either([format!("`[{parent}.next]`")].into_iter().chain(homes)))
    } else if book.top(name).is_some() && !has_links {
        format!("`[{name}]` stands on its own, without `{parent}.`")
    } else if book.keys(parent).contains(name) {
        format!("give it a number or a formula: {name} = …")
    } else if !holders.is_empty() {
        format!("did you mean {}?", either(holders.iter().map(|home| format!("`[{home}.{name}]`"))))
    } else if let Some(near) = nearest(name, inner()) {
        format!("did you mean `{near}`?")
    } else if has_links {
        let links = either(inner().map(|link| format!("`{link}.`")));
        format!("a counter is his own, or led by {links}; each of a pair sets his own")
    } else if let Some(cast) = cast {
        format!("did you mean `[{}.{name}]`?", cast.name)
    } else if let Some(key) = first {
        format!("`{key}` may belong straight under `[{parent}]`, without `{name}.`")
    } else {
        "a name may hold no dot".to_owned()
    }
}
