//! A heading such as `[fighters.a.armour]` looks like an edit, but replaces the whole value.

use indexmap::IndexSet;

use crate::error::{MAX_WARNINGS, Problem};
use crate::rules::book::RuleBook;
use crate::rules::shape::Shape;
use crate::rules::tree::{Entry, Layer, Setting, Table, Value};
use crate::rules::{BODY_PARTS, Patch, Rules, is_given_whole};

/// A warning for each heading that leaves out something that lay beneath it.
pub(super) fn dropped(base: &Rules, patches: &[&Patch]) -> Vec<Problem> {
    let has_heading =
        |patch: &&&Patch| base.unlaid(patch).any(|sheet| !headings(base.book, sheet, Shape::Root).is_empty());
    let variants = patches.iter().filter(has_heading).filter_map(|patch| base.with(patch).ok());
    let of_variants = variants.flat_map(|rules| warnings(&rules, Layer::Variant));
    warnings(base, Layer::File).into_iter().chain(of_variants).take(MAX_WARNINGS).collect()
}

/// For the headings of the layer `from` and above.
fn warnings(rules: &Rules, from: Layer) -> Vec<Problem> {
    let warn = |(entry, heading): (&Entry, &Table)| {
        let (owner, key) = heading.path.rsplit_once('.')?;
        let mut lost = beneath(rules, entry, owner, key).into_iter().map(|layers| keys(rules, key, &layers));
        let lost = lost.find_map(|mut keys| {
            keys.retain(|key| heading.find(key).is_none());
            (!keys.is_empty()).then_some(keys)
        })?;
        let lost = Vec::from_iter(lost).join("`, `");
        let cause = format!("the heading `[{}]` replaces the whole `{key}`, and so drops `{lost}`", heading.path);
        let edit =
            heading.entries.iter().find_map(|(name, entry)| Some(format!("{name} = {}", entry.setting()?.value)));
        let edit = edit.unwrap_or_else(|| "KEY = …".to_owned());
        Some(Problem::new(cause).at(&heading.key).help(format!(
            "to change only what you name, write `{key}.{edit}` under `[{owner}]`; to replace it all, write \
             `{key} = {{ {edit} }}`"
        )))
    };
    headings(rules.book, rules, Shape::Root)
        .into_iter()
        .filter(|(_, heading)| heading.layer >= from)
        .filter_map(warn)
        .collect()
}

/// Each `armour`, `weapon` or `costs` that stands under a heading of its own.
fn headings<'a>(book: &RuleBook, table: &'a Table, shape: Shape) -> Vec<(&'a Entry, &'a Table)> {
    let tables = table.entries.iter().filter_map(|(key, entry)| Some((book.child(shape, key), entry, entry.table()?)));
    let within = tables.flat_map(|(shape, entry, inner)| match shape {
        Shape::Whole(_) if inner.edits || is_given_whole(inner) => Vec::new(),
        Shape::Whole(_) => vec![(entry, inner)],
        _ => headings(book, inner, shape),
    });
    within.collect()
}

/// The layers beneath an owner's entry, top first. A stable's gladiators have other layers for each type.
fn beneath<'a>(rules: &'a Rules, entry: &'a Entry, owner: &str, key: &str) -> Vec<Vec<&'a Entry>> {
    let layers = |tables: Vec<&'a Table>| {
        let general = tables.into_iter().filter_map(|table| table.get(key));
        entry.layers().skip(1).chain(general.flat_map(Entry::layers)).collect()
    };
    if rules.book.top(owner).is_some_and(|top| top.ladder == "fighter") {
        return vec![layers(rules.beneath(owner))];
    }
    rules.members("types").map(|(_, table)| layers([vec![table], rules.beneath(&table.path)].concat())).collect()
}

/// The keys that some layers of an `armour`, `weapon` or `costs` give between them.
fn keys<'a>(rules: &'a Table, key: &str, layers: &[&'a Entry]) -> IndexSet<&'a str> {
    let lowest = layers.iter().position(|entry| !entry.builds_on_below()).unwrap_or(usize::MAX);
    let of_entry = |entry: &&'a Entry| match entry.setting() {
        None => entry.table().into_iter().flat_map(own_keys).collect(),
        Some(weapon) if key == "weapon" => {
            rules.member_named("weapons", weapon).into_iter().flat_map(own_keys).collect()
        }
        Some(armour) if key == "armour" => covered(rules, armour),
        Some(_) => Vec::new(),
    };
    layers.iter().take(lowest.saturating_add(1)).flat_map(of_entry).collect()
}

/// The parts that a value of `armour` covers, and the traits of its pieces.
fn covered<'a>(rules: &'a Table, armour: &'a Setting) -> Vec<&'a str> {
    match (&armour.value, rules.member_named("pieces", armour)) {
        (Value::List(items), _) => {
            items.iter().filter_map(|item| rules.member_named("pieces", item)).flat_map(own_keys).collect()
        }
        (_, Some(piece)) => own_keys(piece).collect(),
        (Value::Whole(0), _) => Vec::new(),
        _ => rules.keys(BODY_PARTS).filter(|part| *part != "die").collect(),
    }
}

/// A weapon uses `melee` unless it says otherwise, so to drop that loses nothing.
fn own_keys(table: &Table) -> impl Iterator<Item = &str> {
    let is_default = |key: &str| key == "uses" && table.setting(key).is_some_and(|it| it.words().eq(["melee"]));
    table.entries.keys().map(String::as_str).filter(move |key| !is_default(key))
}
