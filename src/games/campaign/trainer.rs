//! What each trainer chooses by name: the types he prefers, excludes, picks and bids for.

use indexmap::IndexSet;

use super::roster::everyone;
use super::schema::CampaignSchema;
use crate::bind::{Binder, ScopeCase};
use crate::error::Problem;
use crate::names::plain;

/// The strategy of one stable's trainer: the gladiator types that he prefers, excludes, bids for and starts with.
#[derive(Debug, Clone)]
pub(crate) struct Trainer {
    pub name: String,
    pub prefers: TypeWish,
    pub excludes: TypeWish,
    pub bids_for: TypeWish,
    /// The men whom he starts with: the types that he picks, then the classes that he rolls on.
    pub founders: Vec<FoundingPick>,
}

/// The type that a trainer prefers, excludes or bids for: a named one, a random one or none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypeWish {
    Type(usize),
    Random,
    None,
    /// Whichever type the trainer's `prefers` gives.
    Preferred,
}

impl TypeWish {
    pub fn named(self) -> Option<usize> {
        if let Self::Type(kind) = self { Some(kind) } else { None }
    }
}

/// How one of a stable's first men gets his gladiator type: named outright, or rolled on the table of a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FoundingPick {
    Type(usize),
    /// An index into the classes' tables that are rolled on.
    Class(usize),
}

/// The trainer of each stable. Each class that one of them rolls is added to `tables`.
pub(crate) fn trainers<'r>(
    binder: &mut Binder<'r>,
    schema: &CampaignSchema<'r>,
    tables: &mut IndexSet<&'r str>,
) -> Vec<Trainer> {
    let rules = binder.rules;
    let cases = schema.stable_cases(rules, "campaign");
    let founded: IndexSet<_> = everyone(rules).filter_map(|man| man.cells["stable"].text().ok()).map(plain).collect();
    let trainer = |own: &ScopeCase<'r>| {
        let case = ScopeCase::new(&own.name, own.tables.iter().copied().map(Some).chain([rules.table("campaign")]));
        let mut wish = |key, others: &[_]| wish(binder, schema, &case, key, others);
        let (prefers, excludes) =
            (wish("prefers", &[TypeWish::Random]), wish("excludes", &[TypeWish::Random, TypeWish::None]));
        let bids_for = wish("bids_for", &[TypeWish::Preferred, TypeWish::Random, TypeWish::None]);
        if let (TypeWish::Type(kind), Some(setting)) = (prefers, case.setting("excludes"))
            && excludes == prefers
        {
            let cause = format!("`{}` excludes `{}`, which is its own preferred type", case.name, schema.types[kind]);
            binder.errors.add(Problem::new(cause).at(&setting.place).help("exclude another type, or \"none\""));
        }
        // A roster's stable is founded already.
        let keys = ["picks", "rolled"].into_iter().filter(|_| !founded.contains(&plain(&case.name)));
        let founders = keys.flat_map(|key| founders(binder, schema, &case, key, tables)).collect();
        Trainer { name: case.name, prefers, excludes, bids_for, founders }
    };
    cases.iter().map(trainer).collect()
}

fn wish(binder: &mut Binder, schema: &CampaignSchema, case: &ScopeCase, key: &str, others: &[TypeWish]) -> TypeWish {
    let word = |wish: &TypeWish| match wish {
        TypeWish::Random => "random",
        TypeWish::Preferred => "preferred",
        _ => "none",
    };
    let options: Vec<&str> = others.iter().map(word).chain(schema.types.iter().copied()).collect();
    let chosen = case.setting(key).and_then(|setting| binder.errors.keep(setting.choice("type", &options)));
    chosen.map_or(TypeWish::Random, |at| others.get(at).copied().unwrap_or_else(|| TypeWish::Type(at - others.len())))
}

fn founders<'r>(
    binder: &mut Binder<'r>,
    schema: &CampaignSchema<'r>,
    case: &ScopeCase<'r>,
    key: &str,
    tables: &mut IndexSet<&'r str>,
) -> Vec<FoundingPick> {
    let is_class = |name: &&str| binder.names.is_in("a class", name);
    let classes: Vec<&str> = binder.rules.members("tables").map(|table| table.0).filter(is_class).collect();
    let options: Vec<&str> = classes.iter().copied().chain(schema.types.iter().copied()).collect();
    let items = case.setting(key).and_then(|setting| binder.errors.keep(setting.list())).unwrap_or_default();
    let chosen =
        items.iter().filter_map(|item| binder.errors.keep(item.choice("type, or class with a table,", &options)));
    let entry = |at: usize| match classes.get(at) {
        Some(class) => FoundingPick::Class(tables.insert_full(class).0),
        None => FoundingPick::Type(at - classes.len()),
    };
    chosen.map(entry).collect()
}
