//! What a campaign's `[book]` says of the games that have been played.

use super::fields::{BERTHS, HONOURS};
use super::roster::{self, StableHonours};
use super::schema::CampaignSchema;
use super::state::StateKey;
use crate::bind::{Binder, MAX_METRIC};
use crate::error::{Problem, Result};
use crate::names::position;
use crate::play::population::{Field, Level};
use crate::rules::tree::{Layer, Setting, Table, Value};

/// The version of the book's format that is written, and the latest that is read.
pub(crate) const VERSION: i64 = 2;
/// A stable's accolades that no man of the roster holds.
pub(crate) const UNLISTED: &str = "unlisted_accolades";
/// The line of `[book.arena]` with the seed of what befalls before the next games.
pub(crate) const OPENING_SEED: &str = "opening_seed";

/// The saved state that a campaign resumes from, read from its book: games played, types barred and fields' values.
#[derive(Debug, Default)]
pub(crate) struct BookState {
    pub games: u64,
    pub is_over: bool,
    pub opening_seed: u64,
    /// The indices of the barred gladiator types. None if the trainers have yet to exclude any.
    pub barred: Option<Vec<usize>>,
    pub stables: Vec<Vec<(Field, i64)>>,
    /// Whether each stable has had its first men.
    pub is_founded: Vec<bool>,
    pub arena: Vec<(Field, i64)>,
}

/// Once there is a book, a stable that only the rules name waits until it has a man on the roster.
pub(super) fn stables_in_play<'r>(binder: &mut Binder<'r>) -> Vec<&'r str> {
    let rules = binder.rules;
    let book = rules.table("book.stables").filter(|_| rules.get("book.version").is_some());
    let mut in_play = Vec::new();
    for (name, own) in rules.members("stables") {
        let has_men = || roster::everyone(rules).any(|man| roster::stable_of(man, [name].into_iter()).is_some());
        if book.is_none_or(|book| book.find(name).is_some() || has_men()) {
            in_play.push(name);
            continue;
        }
        for setting in own.settings() {
            setting.read();
        }
        let problem = Problem::new(format!("`{name}` is not in the campaign yet: the roster has no man of it"));
        binder.warnings.push(problem.at(&own.key).help("add its men to the roster, and it joins with them"));
    }
    in_play
}

/// The problem with a book that lacks something that `record` wrote in it.
pub(crate) fn lost(what: &str) -> Problem {
    let help = "the file may have been cut short: put that back, or take the file from a copy of the book";
    Problem::new(format!("the book has lost {what}")).help(help)
}

/// Refuses a book without a part that each has. A counter that no stable has is one that a new rule brings.
fn check_whole(rules: &Table, keys: &[StateKey]) -> Result<(), Problem> {
    let Some(book) = rules.table("book") else { return Ok(()) };
    // Before its first evening, a book has founded nothing.
    let is_begun = book.setting("games_played").is_none_or(|games| !matches!(games.value, Value::Whole(0)));
    let is_recorded = book.get("version").is_some() && is_begun;
    let parts: &[&str] = if is_recorded { &["games_played", "barred", "stables"] } else { &["games_played"] };
    let is_filed = book.layer == Layer::File;
    if let Some(part) = parts.iter().find(|part| is_filed && book.get(part).is_none()) {
        return Err(lost(&format!("its `{part}`")).at(&book.key));
    }
    let has = |lines: &Table, key: &StateKey| {
        lines.find(&key.name).and_then(|line| line.1.setting()).is_some_and(|line| line.layer == Layer::File)
    };
    let of_stables = || keys.iter().filter(|key| is_recorded && key.is_of(Level::Group));
    let written = || rules.members("book.stables").filter(|(_, lines)| of_stables().any(|key| has(lines, key)));
    for key in of_stables().filter(|key| written().any(|(_, lines)| has(lines, key))) {
        if let Some((name, lines)) = written().find(|(_, lines)| lines.find(&key.name).is_none()) {
            return Err(lost(&format!("the `{}` of {name}, which another stable has", key.name)).at(&lines.key));
        }
    }
    Ok(())
}

impl BookState {
    /// `names` has each `id` from 1 on, and `games` is the agreed end.
    pub fn read(
        binder: &mut Binder,
        schema: &CampaignSchema,
        keys: &[StateKey],
        (names, honours): (&[String], &[StableHonours]),
        games: u64,
    ) -> Self {
        let rules = binder.rules;
        let mut past = binder.errors.keep(Self::heading(rules, schema, games)).unwrap_or_default();
        binder.errors.keep(check_whole(rules, keys));
        let read = |binder: &mut Binder, lines: &Table, level: Level, started: Option<&Table>| {
            let given = keys.iter().filter(|key| key.is_of(level)).filter_map(|key| {
                let line = lines.find(&key.name)?.1.setting()?;
                match started.and_then(|table| table.setting(&key.name)) {
                    Some(start) if start.layer == Layer::Set => binder.errors.add(overruled(start, line)),
                    // The variants of a table's rules were written before it had a book.
                    Some(start) if start.layer == Layer::Variant => binder.warnings.push(overruled(start, line)),
                    _ => {}
                }
                Some((key.field, key.read(line, names, binder)?))
            });
            given.collect::<Vec<_>>()
        };
        if let Some(lines) = rules.table("book.arena") {
            past.arena = read(binder, lines, Level::Trial, rules.table("arena"));
        }
        let left_empty = rules.keys("book.stables").find(|booked| {
            position(schema.stables.iter().map(|stable| stable.0), booked).is_none_or(|at| honours[at].men == 0)
        });
        for (&(name, own), men) in schema.stables.iter().zip(honours) {
            let lines = rules.table("book.stables").and_then(|stables| stables.find(name)?.1.table());
            if lines.is_none() && rules.table("book.stables").is_some() {
                match left_empty.filter(|_| men.men > 0) {
                    Some(old) => binder.errors.add(renamed(name, old).at(&own.key)),
                    None => binder.warnings.push(joined(name).at(&own.key)),
                }
            }
            let mut state = lines.map(|lines| read(binder, lines, Level::Group, Some(own)));
            for (_, berths) in state.iter_mut().flatten().filter(|(field, _)| *field == BERTHS) {
                *berths = (men.living as i64).max(*berths);
            }
            let booked = state.iter_mut().flatten().find(|(field, _)| *field == HONOURS);
            match lines.zip(booked) {
                Some((lines, (_, booked))) => *booked = accolades(lines, *booked, men),
                None => _ = binder.errors.keep(fewer_than_its_mens(name, own, men).map_or(Ok(()), Err)),
            }
            past.is_founded.push(state.is_some() || men.men > 0);
            past.stables.push(state.unwrap_or_default());
        }
        past
    }

    /// Refuses a campaign that has no games left.
    pub fn check_goes_on(&self, rules: &Table) -> Result<(), Problem> {
        if !self.is_over {
            return Ok(());
        }
        let place = rules.setting("book.games_played").map(|played| played.place.clone());
        let problem = Problem { place, ..Problem::new(format!("this campaign ended after evening {}", self.games)) };
        Err(problem.help("to play on, raise `campaign.games`, and remove any `over` from the book"))
    }

    fn heading(rules: &Table, schema: &CampaignSchema, games: u64) -> Result<Self> {
        let number = |key: &str, least: i64, most: i64, help: &str| -> Result<Option<i64>> {
            let Some(entry) = rules.get(key) else { return Ok(None) };
            let number = entry.constant()?;
            let problem = Problem::new(format!("`{key}` cannot be {number}")).at(entry.key()).help(help);
            if (least..=most).contains(&number) { Ok(Some(number)) } else { Err(problem.into()) }
        };
        number(
            "book.version",
            1,
            VERSION,
            "this munus reads versions 1 and 2; a book of a later one needs a later munus",
        )?;
        let help = "it counts from 0 up to `campaign.games`; raise that to play on";
        let played = number("book.games_played", 0, games as i64, help)?.unwrap_or(0) as u64;
        let has_ended = match rules.setting("book.over").map(|over| (over, over.read())) {
            None => false,
            Some((_, &Value::Truth(over))) => over,
            Some((over, _)) => return Err(Problem::new("`book.over` must be true or false").at(&over.place).into()),
        };
        let kinds = rules.setting("book.barred").map(|list| list.list()).transpose()?;
        let barred =
            kinds.map(|kinds| kinds.iter().map(|kind| kind.choice("type", &schema.types)).collect::<Result<_>>());
        let seed = number(&format!("book.arena.{OPENING_SEED}"), 0, i64::MAX, "write a whole number of 0 or more")?;
        Ok(Self {
            opening_seed: seed.unwrap_or(0) as u64,
            games: played,
            is_over: has_ended || played == games,
            barred: barred.transpose()?,
            ..Self::default()
        })
    }
}

fn overruled(start: &Setting, line: &Setting) -> Problem {
    let problem = Problem::new(format!("`{}` has no effect: the book says how it stands now", start.path));
    problem.at(&start.key).help(format!("set `{}`", line.path))
}

fn joined(stable: &str) -> Problem {
    let problem = Problem::new(format!("the book has no stable `{stable}`, so it joins as a new one"));
    problem.help("to rename a stable, do so in the roster, in `[book.stables]` and in the rules")
}

fn renamed(stable: &str, old: &str) -> Problem {
    Problem::new(format!("the book has no stable `{stable}`, and the roster has no man of `{old}`")).help(format!(
        "to rename `{old}`, do so in `[book.stables]` and in the rules too; if `{stable}` is new, add the line \
         `[book.stables.\"{stable}\"]` to the book"
    ))
}

/// A figure that `--set` or a variant gives is meant to differ.
fn is_in_a_file(table: &Table) -> bool {
    table.setting("accolades").is_some_and(|line| line.layer == Layer::File)
}

/// A stable's accolades follow its men's. One that has no row left keeps those that are `booked`.
fn accolades(lines: &Table, booked: i64, men: &StableHonours) -> i64 {
    let unlisted =
        lines.get(UNLISTED).and_then(|entry| entry.constant().ok()).unwrap_or(0).clamp(-MAX_METRIC, MAX_METRIC);
    if men.men > 0 && is_in_a_file(lines) { men.accolades + unlisted } else { booked }
}

fn fewer_than_its_mens(stable: &str, own: &Table, men: &StableHonours) -> Option<Problem> {
    let line = own.setting("accolades")?;
    let &Value::Whole(given) = &line.value else { return None };
    (given < men.accolades && is_in_a_file(own)).then(|| {
        let cause = format!("{stable} is given {given} accolades, but its men hold {}", men.accolades);
        Problem::new(cause).at(&line.place).help(format!(
            "to count the men's, remove the line; for so many more, write {}; to take some away, write \"{} - {}\"",
            men.accolades.saturating_add(given),
            men.accolades,
            men.accolades.saturating_sub(given)
        ))
    })
}
