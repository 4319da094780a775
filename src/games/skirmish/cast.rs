//! The men of a skirmish, and their sides.

use std::ops::Range;

use indexmap::IndexMap;

use super::tables::{MAX_MEN, PLAYED};
use crate::bind::{Binder, Scope};
use crate::error::{Problem, Result};
use crate::formula::graph::NodeId;
use crate::formula::steps::StepFunction;
use crate::games::duel::fighters::{self, Fighter};
use crate::names::{check, plain};
use crate::play::cast::named;
use crate::rules::tree::{Table, Value};
use crate::rules::twins::misspelt;

/// Dice go by side. The attacker and his foe have the first two, and each man has his own from here on.
pub(super) const FIRST_MAN: usize = 2;

const A_SIDE: &str = "a side";

/// The cast of a skirmish: its fighters as defined, the names of its sides, and every individual man.
pub(super) struct SkirmishCast<'r> {
    pub fighters: Vec<Fighter<'r>>,
    pub sides: Vec<String>,
    /// A fighter's copies stand together.
    pub men: Vec<Man>,
}

/// One individual in a skirmish, with the indices of his side and of the fighter that he is a copy of.
#[derive(Debug, Clone)]
pub(super) struct Man {
    pub fighter: usize,
    pub side: usize,
    /// `bandit 3`, or just `chief` for one who has no copies.
    pub name: String,
    /// 1 if he comes, where the dice or a `copies` of 0 may keep him away.
    pub comes: Option<NodeId>,
}

impl<'r> SkirmishCast<'r> {
    pub fn new(binder: &mut Binder<'r>) -> Result<Self> {
        let fighters = fighters::fighters(binder)?;
        let mut sides: IndexMap<String, String> = IndexMap::new();
        let mut men = Vec::new();
        for (index, fighter) in fighters.iter().enumerate() {
            let mut scope = fighters::scope(binder, std::slice::from_ref(fighter), None, PLAYED);
            let name = &fighter.case.name;
            let side = side_of(&scope, name)?;
            let entry = sides.entry(plain(&side));
            let number = entry.index();
            entry.or_insert(side);
            scope.side = FIRST_MAN + men.len();
            let who = binder.enter(scope);
            let number_of = binder.within(who, "copies", 0..=i64::MAX);
            let fixed = if binder.errors.problems.is_empty() { binder.fixed(number_of) } else { Some(1) };
            // One of whom none come still has his metrics.
            let copies = fixed.unwrap_or_else(|| binder.bounds(number_of).most).max(1) as usize;
            if copies > MAX_MEN - men.len() {
                let (all, are) = (men.len().saturating_add(copies), if fixed.is_some() { "are" } else { "may be" });
                let problem = Problem::new(format!("with `{name}` there {are} {all} men, past the limit of {MAX_MEN}"));
                let place = fighter.case.setting("copies").map_or(&fighter.case.tables[0].key, |copies| &copies.place);
                return Err(problem.at(place).help("have fewer `copies`; for armies, try kind = \"battle\"").into());
            }
            let name = |copy| if copies == 1 { name.clone() } else { format!("{name} {copy}") };
            for copy in 1..=copies {
                let comes =
                    fixed.is_none_or(|all| all == 0).then(|| binder.graph.between(number_of, copy as i64, i64::MAX));
                men.push(Man { fighter: index, side: number, name: name(copy), comes });
            }
        }
        let sides: Vec<String> = sides.into_values().collect();
        check_sides(binder.rules, &fighters, &men, &sides)?;
        if let ([only], Some(last)) = (&sides[..], fighters.last()) {
            let problem =
                Problem::new(format!("a skirmish needs two sides or more, and all here are on the side `{only}`"));
            let place = last.case.setting("side").map_or(&last.case.tables[0].key, |side| &side.place);
            let help = "add a `[fighters.NAME]` with another `side`; one without a `side` is a side of his own";
            return Err(problem.at(place).help(help).into());
        }
        binder.names.declare(A_SIDE, sides.iter().map(String::as_str));
        Ok(Self { fighters, sides, men })
    }

    /// Whether some may not come.
    pub fn is_rolled(&self) -> bool {
        self.men.iter().any(|man| man.comes.is_some())
    }

    pub fn names(&self) -> Vec<String> {
        self.men.iter().map(|man| man.name.clone()).collect()
    }

    /// The men who are copies of one fighter.
    pub fn copies(&self, fighter: usize) -> Range<usize> {
        self.men.partition_point(|man| man.fighter < fighter)..self.men.partition_point(|man| man.fighter <= fighter)
    }

    pub fn men_of(&self, side: usize) -> impl Iterator<Item = usize> {
        (0..self.men.len()).filter(move |&man| self.men[man].side == side)
    }

    /// Something about each man, by his index. Nobody has the index -1.
    pub fn by_man(&self, about: impl Fn(&Man) -> usize) -> StepFunction {
        StepFunction::new(-1, (0..).zip(self.men.iter().map(|man| about(man) as i64)))
    }

    /// One man, with the facts that never change.
    pub fn scope_of(&self, binder: &mut Binder<'r>, man: usize) -> Scope<'r> {
        let Man { fighter, side, .. } = self.men[man];
        let mut scope = fighters::scope(binder, &self.fighters[fighter..=fighter], None, PLAYED);
        let side = binder.graph.number(side as i64);
        self.take_side(binder, &mut scope, side);
        scope
    }

    /// The same for whoever has an index.
    pub fn scope_at(&self, binder: &mut Binder<'r>, man: NodeId) -> Scope<'r> {
        let fighter = binder.graph.lookup(man, self.by_man(|man| man.fighter));
        let mut scope = fighters::scope(binder, &self.fighters, Some(fighter), PLAYED);
        let side = binder.graph.lookup(man, self.by_man(|man| man.side));
        self.take_side(binder, &mut scope, side);
        scope
    }

    fn take_side(&self, binder: &mut Binder, scope: &mut Scope, side: NodeId) {
        scope.keyed_fact("side", named(binder, A_SIDE, side, self.sides.iter().map(String::as_str)));
    }
}

/// Refuses a side that is one letter from another, unless both are plainly meant.
fn check_sides(rules: &Table, fighters: &[Fighter], men: &[Man], sides: &[String]) -> Result<(), Problem> {
    let of_side = |side: usize| {
        let is_on = move |index: &usize| men.iter().any(|man| man.fighter == *index && man.side == side);
        (0..fighters.len()).filter(is_on).map(|index| &fighters[index].case).collect::<Vec<_>>()
    };
    let listed: Vec<String> = rules.names("side").into_iter().map(plain).collect();
    for (index, side) in sides.iter().enumerate().rev() {
        let name = plain(side);
        if let [only] = of_side(index)[..]
            && let Some(setting) = only.setting("side").filter(|_| name != plain(&only.name) && !listed.contains(&name))
            && let Some(near) = misspelt(side, sides.iter().map(String::as_str))
        {
            let problem = Problem::new(format!("this adds the side `{side}`, beside `{near}`")).at(&setting.place);
            return Err(problem.help(format!(
                "if they fight together, give both the same `side`; if not, list both under `[names]`: \
                 side = [\"{near}\", \"{side}\"]"
            )));
        }
    }
    Ok(())
}

fn side_of(scope: &Scope, own_name: &str) -> Result<String> {
    let Some(setting) = scope.setting("side") else { return Ok(own_name.to_owned()) };
    let side = match setting.read() {
        Value::Whole(number) => number.to_string(),
        _ => setting.text()?.to_owned(),
    };
    check(&side, "side", &setting.place)?;
    Ok(side)
}
