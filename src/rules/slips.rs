//! Settings that are sound and take effect, but are seldom what was meant. A kind may know of more.

use super::book::RuleBook;
use super::in_force::Rules;
use super::names::plain;
use super::patch::Patch;
use super::tree::{Entry, Layer, Setting, Table, Value};
use crate::error::{MAX_WARNINGS, Problem};

/// Finds slips in the base and in the patches of its variants, once their games are built.
pub(crate) type FindSlips = fn(&Rules, &[&Patch]) -> Vec<Problem>;

pub(super) fn slips(base: &Rules, patches: &[&Patch]) -> Vec<Problem> {
    let endings = base.and_sheets(patches).flat_map(|rules| new_endings(base.book, rules));
    let members = patches.iter().flat_map(|patch| base.unlaid(patch)).flat_map(|sheet| new_members(base, sheet));
    let bonuses = house_rules_read(base, patches).filter_map(|setting| bare_bonus(base, setting));
    endings.chain(members).chain(bonuses).take(MAX_WARNINGS).collect()
}

/// The user's settings that some game read.
pub(crate) fn house_rules_read<'a>(base: &'a Rules, patches: &'a [&Patch]) -> impl Iterator<Item = &'a Setting> {
    let all = base.and_sheets(patches).flat_map(Table::settings).map(|setting| &**setting);
    all.filter(|setting| setting.layer != Layer::RuleBook && setting.was_read())
}

/// The one of `known` that `name` differs from by a letter. `team_a` and `team_b`, or `rank1` and `rank2`, are two names.
pub(crate) fn misspelt<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let stem = |name: &str| {
        let name = plain(name).replace(|c: char| c.is_ascii_digit(), "");
        name.split('_').filter(|word| word.chars().count() > 1).collect::<String>()
    };
    let own = Some(stem(name)).filter(|own| (4..80).contains(&own.len()))?;
    known.into_iter().filter(|other| other.len() < 80).find(|other| strsim::osa_distance(&own, &stem(other)) == 1)
}

/// `+10` looks like a bonus, but replaces what was there.
fn bare_bonus(base: &Table, setting: &Setting) -> Option<Problem> {
    let bonus = setting.place.text().trim_matches(['"', '\'', ' ']).strip_prefix('+')?.trim();
    let layers = base.get(&setting.path)?.layers().filter_map(Entry::setting);
    let old = layers.into_iter().find(|it| it.layer <= setting.layer && it.place != setting.place)?;
    let problem =
        Problem::new(format!("`+{bonus}` replaces {} in `{}`, and does not add to it", old.value, setting.path));
    let problem =
        problem.at(&setting.place).help(format!("to add, write `usual + {bonus}`; to replace, leave out the `+`"));
    (!matches!(old.value, Value::Whole(0)) && !bonus.contains("usual")).then_some(problem)
}

fn new_endings(book: &RuleBook, rules: &Table) -> impl Iterator<Item = Problem> {
    book.endings().flat_map(move |path| {
        let entries = rules.table(path).into_iter().flat_map(|table| &table.entries);
        entries.filter(|(_, entry)| !entry.is_elsewhere()).filter_map(move |(name, entry)| {
            let near = misspelt(name, book.printed.keys(path))?;
            let problem = Problem::new(format!("this adds an ending `{name}`, beside `{near}`")).at(entry.key());
            Some(problem.help(format!("did you mean `{near}`?")))
        })
    })
}

/// Those whom a variant adds under nearly the name of one in the base.
fn new_members<'a>(base: &'a Rules, sheet: &'a Table) -> impl Iterator<Item = Problem> {
    base.book.groups().filter(|(_, group)| !group.catalogue).flat_map(move |(path, group)| {
        let is_new = move |name: &str| base.table(path).is_some_and(|members| members.find(name).is_none());
        sheet.members(path).filter(move |(name, _)| is_new(name)).filter_map(move |(name, member)| {
            let near = misspelt(name, base.keys(path))?;
            let problem = Problem::new(format!("this variant adds the {} `{name}`, beside `{near}`", group.noun));
            Some(problem.at(&member.key).help(format!("did you mean `{near}`?")))
        })
    })
}
