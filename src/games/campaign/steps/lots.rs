//! The chance of each type on the tables of recruits. With the chances known, "roll again" takes one draw, and ends.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;
use rand::RngExt;
use rustc_hash::FxHashMap;

use super::builder::StepBuilder;
use crate::error::{Problem, Result};
use crate::eval::exact::{Budget, solve};
use crate::games::campaign::trainer::FoundingPick;
use crate::play::population::{LaneSet, Mask, Population, Seat, Step};
use crate::rules::tree::Value;

const RECRUIT: &str = "recruit";
const MAX_REMEMBERED: usize = 4096;
/// A draw is made again this often, before we leave out the types that are not allowed and draw from the rest.
const TRIES: usize = 4;

/// The chance of rolling each gladiator type on one random table.
#[derive(Debug, Default)]
pub(crate) struct TypeOdds {
    each: Vec<(usize, f64)>,
    /// The cumulative chances, in the order of `each`.
    rising: Vec<f64>,
}

/// The odds of the types on every table that a stable rolls on.
#[derive(Debug, Default)]
pub(crate) struct TableOdds {
    pub classes: Vec<TypeOdds>,
    /// Of a roll on `recruit` and then on that class's table.
    pub recruit: TypeOdds,
}

/// The tables that new men's types are rolled on, each solved when it is first needed.
pub(crate) struct TypeTables {
    /// Its answers are a roll on each class's table, then one on `recruit`.
    pub(super) step: Step,
    /// What each row gives, by the number of its name. A type that was removed gives nothing.
    rows: FxHashMap<i64, FoundingPick>,
    /// A table's die may read the stable, and then has chances for each state of it.
    solved: Mutex<FxHashMap<Vec<i64>, Arc<TableOdds>>>,
}

/// `classes` are the tables that trainers roll on as they found their stables.
pub(super) fn lots<'r>(builder: &mut StepBuilder<'_, 'r>, mut classes: IndexSet<&'r str>) -> TypeTables {
    let mut rows = FxHashMap::default();
    find_rows(builder, RECRUIT, &mut classes, &mut rows);
    for class in classes.clone() {
        find_rows(builder, class, &mut classes, &mut rows);
    }
    let stable = builder.stable(0, false);
    let rolls: Vec<_> =
        classes.iter().copied().chain([RECRUIT]).map(|table| builder.binder.value(stable, table).id).collect();
    TypeTables { step: builder.step(rolls), rows, solved: Mutex::default() }
}

fn find_rows<'r>(
    builder: &mut StepBuilder<'_, 'r>,
    table: &str,
    classes: &mut IndexSet<&'r str>,
    rows: &mut FxHashMap<i64, FoundingPick>,
) {
    let rules = builder.binder.rules;
    let entries =
        rules.table("tables").and_then(|tables| tables.table(table)).into_iter().flat_map(|table| &table.entries);
    let in_use = |entry: &crate::rules::tree::Entry| {
        entry.setting().is_some_and(|row| !matches!(row.value, Value::Truth(false)))
    };
    for (row, entry) in entries.filter(|(row, entry)| *row != "die" && in_use(entry)) {
        let [kind, class] = ["types", "tables"].map(|path| rules.table(path).and_then(|all| all.find(row)));
        let number = builder.binder.names.number(row);
        match (kind, class.filter(|(_, class)| table == RECRUIT && class.table().is_some())) {
            (Some((name, _)), _) => rows.extend(
                builder.schema.types.iter().position(|&kind| kind == name).map(|at| (number, FoundingPick::Type(at))),
            ),
            (_, Some((name, _))) => rows.extend([(number, FoundingPick::Class(classes.insert_full(name).0))]),
            _ => {
                let (noun, path) =
                    if table == RECRUIT { ("class with a table of its own", "tables") } else { ("type", "types") };
                let problem =
                    Problem::new(format!("the row `{row}` of the table `{table}` is no {noun}")).at(entry.key());
                builder.binder.errors.add(problem.suggest(row, rules.keys(path)));
            }
        }
    }
}

/// The odds of the types for some stables: by seat, or else the same for all.
pub(crate) struct StableOdds(Vec<Option<Arc<TableOdds>>>);

impl StableOdds {
    pub fn of(&self, stable: Seat) -> &TableOdds {
        let odds = &self.0[(stable as usize).min(self.0.len() - 1)];
        odds.as_ref().expect("only a stable that asked for its chances draws")
    }
}

impl TypeTables {
    pub fn chances(&self, population: &Population, stables: &Mask) -> Result<StableOdds> {
        let inputs = self.step.gather(population, LaneSet::under(stables, 0))?;
        if inputs.is_empty() {
            return Ok(StableOdds(vec![Some(self.given(Vec::new())?)]));
        }
        let of =
            |lane: usize| stables.holds(lane).then(|| self.given(inputs.iter().map(|input| input[lane]).collect()));
        (0..stables.flags().len()).map(|lane| of(lane).transpose()).collect::<Result<_>>().map(StableOdds)
    }

    fn given(&self, inputs: Vec<i64>) -> Result<Arc<TableOdds>> {
        let mut solved = self.solved.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(chances) = solved.get(&inputs) {
            return Ok(chances.clone());
        }
        let mut tables = solve(&self.step.evaluator.plan, &inputs, &mut Budget::default())?.outputs;
        let (recruit, mut chances) = (tables.pop().unwrap_or_default(), TableOdds::default());
        chances.classes = tables.iter().map(|rows| self.odds(rows, &[])).collect();
        chances.recruit = self.odds(&recruit, &chances.classes);
        if solved.len() == MAX_REMEMBERED {
            solved.clear();
        }
        Ok(solved.entry(inputs).or_insert(chances.into()).clone())
    }

    fn odds(&self, rows: &[(i64, f64)], classes: &[TypeOdds]) -> TypeOdds {
        let mut odds = Vec::new();
        for &(row, chance) in rows {
            match self.rows.get(&row) {
                Some(&FoundingPick::Type(kind)) => odds.push((kind, chance)),
                Some(&FoundingPick::Class(class)) if let Some(class) = classes.get(class) => {
                    odds.extend(class.each.iter().map(|&(kind, within)| (kind, chance * within)));
                }
                _ => {}
            }
        }
        TypeOdds::new(odds)
    }
}

impl TypeOdds {
    fn new(mut each: Vec<(usize, f64)>) -> Self {
        each.retain(|&(_, chance)| chance > 0.0);
        let rising = each.iter().scan(0.0, |sum, (_, chance)| {
            *sum += chance;
            Some(*sum)
        });
        Self { rising: rising.collect(), each }
    }

    #[inline(always)]
    fn any(&self, lots: &mut impl RngExt) -> Option<usize> {
        let (all, before_last) = self.rising.split_last()?;
        let drawn = lots.random::<f64>() * all;
        Some(self.each[before_last.partition_point(|&sum| sum <= drawn)].0)
    }

    /// One of the types that are `allowed`, as if rolled again until it was.
    #[inline(always)]
    pub fn draw(&self, allowed: impl Fn(usize) -> bool, lots: &mut impl RngExt) -> Option<usize> {
        for _ in 0..TRIES {
            if let Some(kind) = self.any(lots).filter(|&kind| allowed(kind)) {
                return Some(kind);
            }
        }
        self.only(&allowed).any(lots)
    }

    #[cold]
    fn only(&self, allowed: &dyn Fn(usize) -> bool) -> Self {
        Self::new(self.each.iter().copied().filter(|&(kind, _)| allowed(kind)).collect())
    }
}
