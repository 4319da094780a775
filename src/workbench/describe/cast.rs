//! Those who take part, and what is set for each.

use indexmap::IndexSet;
use serde::Serialize;

use super::field::{Field, Fields};
use crate::names::plain;
use crate::rules::tree::{Layer, Roster, Table};
use crate::workbench::value::KeyPath;

#[derive(Serialize)]
pub(super) struct Cast {
    path: KeyPath,
    word: &'static str,
    plural: &'static str,
    fewest: usize,
    most: usize,
    members: Vec<Member>,
}

#[derive(Serialize)]
struct Member {
    name: String,
    is_stand_in: bool,
    is_removable: bool,
    fields: Vec<Field>,
}

pub(super) fn cast(fields: &Fields, roster: Option<&Roster>) -> Option<Cast> {
    let (rules, cast) = (fields.rules, &fields.rules.kind.cast);
    let men = roster.into_iter().flat_map(|roster| roster.men.iter().chain(&roster.departed));
    let enrolled: IndexSet<String> = men.filter_map(|man| Some(plain(man.cells.get("stable")?.text().ok()?))).collect();
    let members = rules.members(cast.group).map(|(name, table)| {
        let is_stand_in = table.layer == Layer::StandIn;
        let is_own = fields.is_own(table.layer, &table.key) && !enrolled.contains(&plain(name));
        Member { name: name.to_owned(), is_stand_in, is_removable: is_stand_in || is_own, fields: his(fields, table) }
    });
    Some(Cast {
        path: vec![cast.group.to_owned()],
        word: rules.book.shape(cast.group).group()?.noun,
        plural: cast.group,
        fewest: *cast.size.start(),
        most: *cast.size.end(),
        members: members.collect(),
    })
}

/// The keys that one usually sets, and then any other that is set for him.
fn his(fields: &Fields, member: &Table) -> Vec<Field> {
    let rules = fields.rules;
    let usual = rules.book.kind_note(rules.kind).into_iter().flat_map(|note| &note.member_keys);
    let keys: IndexSet<&String> = usual.chain(member.entries.keys()).collect();
    let tables: Vec<&Table> = [member].into_iter().chain(rules.beneath(&member.path)).collect();
    // No field can hold a table, such as armour part by part.
    let is_plain = |key: &&String| tables.iter().find_map(|table| table.get(key)).is_none_or(|it| it.table().is_none());
    let field = |key: &String| {
        let is_set = member.setting(key).is_some_and(|setting| fields.is_own(setting.layer, &setting.key));
        fields.field(&member.path, key, |_| usize::from(is_set))
    };
    keys.into_iter().filter(is_plain).map(field).collect()
}
