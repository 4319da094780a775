//! The men that a campaign under way begins with.

use std::collections::HashSet;

use super::fields::{ACCOLADES, BOUTS, SKILL, STREAK, WOUNDS};
use super::lifelong_ids::ID_COLUMN;
use super::schema::CampaignSchema;
use super::state::{MENDING_COLUMN, StateKey, text_of};
use super::tables::ROSTER;
use crate::bind::{Binder, MAX_METRIC};
use crate::error::Problem;
use crate::formula::parse;
use crate::names::{plain, position};
use crate::play::population::{Field, Level};
pub(crate) use crate::rules::roster::COUNTS;
use crate::rules::tree::{Layer, Roster, RosterMan, Setting, Table, Value};
use crate::sheet;
pub(crate) const COUNT_FIELDS: [Field; 5] = [SKILL, WOUNDS, ACCOLADES, STREAK, BOUTS];
/// A man's other facts, which a cell may read.
const FACTS: [&str; 5] = ["id", "name", "type", "class", "rank"];

/// A living man of the roster, with his numbers. His number is one more than his place in the roster.
#[derive(Debug, Clone)]
pub(crate) struct RosterGladiator {
    pub name: String,
    pub stable: usize,
    /// The index of his gladiator type.
    pub kind: usize,
    /// His skill, wounds, accolades, streak and bouts.
    pub counts: [i64; 5],
    /// The values that his row gives his counters.
    pub state: Vec<(Field, i64)>,
}

/// One stable's totals from the roster, counting men who have left too.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct StableHonours {
    pub men: usize,
    /// Those of its `men` who have not died, retired or been freed.
    pub living: usize,
    pub accolades: i64,
    /// Those who won the rudis, the wooden sword that frees a man.
    pub rudii: i64,
}

pub(crate) fn roster(rules: &Table) -> Option<&Roster> {
    rules.setting(ROSTER)?.read().roster().map(|roster| &**roster)
}

/// The living.
pub(crate) fn men(rules: &Table) -> &[RosterMan] {
    roster(rules).map_or(&[], |roster| &roster.men)
}

/// The living, and then those who have left.
pub(crate) fn everyone(rules: &Table) -> impl Iterator<Item = &RosterMan> {
    roster(rules).into_iter().flat_map(|roster| roster.men.iter().chain(&roster.departed))
}

/// Each man's traits and counters, as a table under his name: the living, the departed, and then the guests. A column
/// that names a rule, a table or a weapon is neither.
pub(crate) fn own_tables(rules: &Table, guests: &[RosterMan]) -> Vec<Table> {
    let everyone = || everyone(rules).chain(guests);
    let is_trait = |column: &str| {
        let taken = ["duel", "tables", "weapons"].iter().any(|table| rules.get(&format!("{table}.{column}")).is_some());
        !taken && !COUNTS.contains(&column) && !["stable", "name", "type", MENDING_COLUMN, ID_COLUMN].contains(&column)
    };
    let names: HashSet<String> = everyone().map(|man| plain(&man.name)).collect();
    let paths = rules.settings().into_iter().filter_map(|setting| setting.path.rsplit_once('.'));
    let counters = counters(rules);
    let keys: HashSet<&str> = paths.map(|(_, key)| key).chain(COUNTS).chain(FACTS).collect();
    // A counter's cell holds a name without quotes, which `read_state` reads. Any other text is a formula.
    let is_name = |man: &RosterMan, cell: &Setting| match &cell.value {
        Value::Text(text) if names.contains(&plain(text)) => true,
        Value::Text(text) => match parse(text, &cell.place) {
            Ok(formula) => formula
                .word()
                .is_some_and(|word| !word.contains('.') && !keys.contains(word) && !man.cells.contains_key(word)),
            Err(_) => text.chars().all(|letter| letter.is_alphanumeric() || letter == ' '),
        },
        _ => false,
    };
    let table = |man: &RosterMan| {
        let mut table = Table::new(&man.name, man.cells["name"].place.clone(), Layer::File);
        let cells = man.cells.iter().filter(|(column, _)| man.fate().is_none() && is_trait(column));
        let cells = cells.filter(|(column, cell)| !(counters.contains(*column) && is_name(man, cell)));
        table.entries.extend(cells.map(|(column, cell)| (column.clone(), cell.clone().into())));
        table
    };
    everyone().map(table).collect()
}

/// The columns that hold the men's counters.
pub(crate) fn counters(rules: &Table) -> HashSet<String> {
    let paths = rules.settings().into_iter().filter_map(|setting| setting.path.rsplit_once('.'));
    let counters = paths.filter(|(table, _)| table.ends_with(".after_bout") || table.ends_with(".after_games"));
    counters.map(|(_, key)| sheet::key(key)).collect()
}

/// The place of a man's stable among `stables`.
pub(crate) fn stable_of<'a>(man: &RosterMan, stables: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    position(stables, man.cells["stable"].text().unwrap_or_default())
}

pub(crate) fn veterans(binder: &mut Binder, schema: &CampaignSchema, men: &[RosterMan]) -> Vec<RosterGladiator> {
    let veteran = |man: &RosterMan| {
        let stable = stable_of(man, schema.stables.iter().map(|stable| stable.0)).unwrap_or(0);
        let kind = binder.errors.keep(man.cells["type"].choice("type", &schema.types)).unwrap_or(0);
        let counts = COUNTS.map(|column| binder.errors.keep(count(man, column)).unwrap_or(0));
        RosterGladiator { name: man.name.clone(), stable, kind, counts, state: Vec::new() }
    };
    men.iter().map(veteran).collect()
}

pub(crate) fn count(man: &RosterMan, column: &str) -> Result<i64, Problem> {
    match man.cells.get(column).map(|cell| (cell, cell.read())) {
        Some((_, &Value::Whole(count @ ..=MAX_METRIC))) => Ok(count),
        Some((cell, _)) => {
            let problem = Problem::new(format!("{} is too large", cell.path)).at(&cell.place);
            Err(problem.help("see whether the cell holds something else, such as a date"))
        }
        None => Ok(0),
    }
}

pub(crate) fn honours(rules: &Table, schema: &CampaignSchema) -> Vec<StableHonours> {
    let mut all = vec![StableHonours::default(); schema.stables.len()];
    for man in everyone(rules) {
        let Some(stable) = stable_of(man, schema.stables.iter().map(|stable| stable.0)) else { continue };
        all[stable].men += 1;
        all[stable].living += usize::from(man.fate().is_none());
        all[stable].accolades += count(man, "accolades").unwrap_or(0);
        all[stable].rudii += i64::from(man.fate() == Some("freed"));
    }
    all
}

/// Reads the cells that hold the men's counters as plain numbers and names. `tables` are their [`own_tables`].
pub(crate) fn read_state(
    binder: &mut Binder,
    keys: &[StateKey],
    tables: &[Table],
    names: &[String],
    veterans: &mut [RosterGladiator],
) {
    for ((man, table), veteran) in men(binder.rules).iter().zip(tables).zip(veterans) {
        for key in keys.iter().filter(|key| key.is_of(Level::Member)) {
            let Some(cell) = man.cells.get(&key.column()) else { continue };
            let is_formula = matches!(cell.value, Value::Text(_)) && table.entries.contains_key(&key.column());
            if !is_formula || key.value(&text_of(cell), names).is_some() {
                veteran.state.extend(key.read(cell, names, binder).map(|value| (key.field, value)));
            }
        }
    }
}
