//! Settings that are sound and take effect, but are seldom what was meant.

use super::names::plain;
use super::shape::{Shape, TABLES};
use super::tree::{Entry, Layer, Setting, Table, Value};
use super::{Patch, book};
use crate::error::Problem;
use crate::formula::{Expr, Form, Function, Sign, parse};

const MAX_WARNINGS: usize = 20;

pub(super) fn slips(base: &Table, patches: &[&Patch]) -> Vec<Problem> {
    let sheets = || patches.iter().flat_map(|patch| base.unlaid(patch));
    let all = || [base].into_iter().chain(sheets());
    let new_names = all().flat_map(|rules| new_types(rules).chain(new_endings(rules)));
    let members = sheets().flat_map(|sheet| new_members(base, sheet)).chain(twin_stables(base));
    let fighters = all().flat_map(|rules| ["fighters", "types"].into_iter().flat_map(|group| rules.members(group)));
    let rules =
        fighters.flat_map(|(_, fighter)| fighter.entries.values()).filter_map(|it| replaced_rule(it.setting()?));
    let settings = || all().flat_map(Table::settings).filter(|it| it.layer != Layer::RuleBook && it.was_read());
    let formulas = settings()
        .flat_map(|it| [bare_bonus(base, it), lost_as_defeat(it), mans_purse(base, it), duels_counter(base, it)])
        .flatten();
    new_names.chain(members).chain(rules).chain(formulas).take(MAX_WARNINGS).collect()
}

/// The one of `known` that `name` differs from by a letter. `team_a` and `team_b`, or `rank1` and `rank2`, are two names.
fn misspelt<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let stem = |name: &str| {
        let name = plain(name).replace(|c: char| c.is_ascii_digit(), "");
        name.split('_').filter(|word| word.chars().count() > 1).collect::<String>()
    };
    let own = Some(stem(name)).filter(|own| (4..80).contains(&own.len()))?;
    known.into_iter().filter(|other| other.len() < 80).find(|other| strsim::osa_distance(&own, &stem(other)) == 1)
}

fn new_types(rules: &Table) -> impl Iterator<Item = Problem> {
    let new = rules.members("types").filter(|(name, _)| book::printed().get(&format!("types.{name}")).is_none());
    new.filter(|(_, table)| table.get("weapon").is_none()).filter_map(|(name, table)| {
        let near = misspelt(name, book::printed().keys("types"))?;
        let problem = Problem::new(format!("this adds a type `{name}`, beside `{near}`")).at(&table.key);
        Some(problem.help(format!("did you mean `{near}`? If it is a new type, give it a `weapon`")))
    })
}

fn new_endings(rules: &Table) -> impl Iterator<Item = Problem> {
    ["duel.endings", "battle.endings"].into_iter().flat_map(move |path| {
        let entries = rules.table(path).into_iter().flat_map(|table| &table.entries);
        entries.filter(|(_, entry)| !entry.is_elsewhere()).filter_map(move |(name, entry)| {
            let near = misspelt(name, book::printed().keys(path))?;
            let problem = Problem::new(format!("this adds an ending `{name}`, beside `{near}`")).at(entry.key());
            Some(problem.help(format!("did you mean `{near}`?")))
        })
    })
}

/// Those whom a variant adds under nearly the name of one in the base.
fn new_members<'a>(base: &'a Table, sheet: &'a Table) -> impl Iterator<Item = Problem> {
    TABLES.into_iter().flat_map(move |(path, shape)| {
        let members =
            sheet.members(path).filter(move |(name, _)| base.table(path).is_some_and(|it| it.find(name).is_none()));
        members.filter_map(move |(name, member)| {
            let Shape::Group(group) = shape else { return None };
            let near = misspelt(name, base.keys(path).filter(|_| !group.catalogue))?;
            let problem = Problem::new(format!("this variant adds the {} `{name}`, beside `{near}`", group.noun));
            Some(problem.at(&member.key).help(format!("did you mean `{near}`?")))
        })
    })
}

/// A roster names its stables in every row, and the scenario names them again.
fn twin_stables(rules: &Table) -> impl Iterator<Item = Problem> {
    let has_roster = rules.setting("campaign.roster").is_some_and(|it| matches!(it.value, Value::Roster(_)));
    rules.members("stables").enumerate().filter(move |_| has_roster).filter_map(|(index, (name, stable))| {
        let near = misspelt(name, rules.keys("stables").take(index))?;
        let problem = Problem::new(format!("`{name}` and `{near}` are played as two stables")).at(&stable.key);
        Some(problem.help("if they are one, spell it the same way in the scenario and in every row of the roster"))
    })
}

/// `wounds = 30` and `damage = "1d6"` look like a fighter's traits, but replace rules of the duel.
fn replaced_rule(setting: &Setting) -> Option<Problem> {
    let text = if let Value::Text(text) = &setting.value { text.as_str() } else { "" };
    let is_bare = !text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'd' | 'D'));
    let (effect, key) = match setting.path.rsplit('.').next()? {
        "wounds" => ("his wounds read the same however he is hurt", "starting_wounds"),
        "damage" if !matches!(setting.value, Value::Whole(0)) => ("he deals it even when he misses", "weapon"),
        _ => return None,
    };
    let problem = Problem::new(format!("`{}` replaces a rule of `[duel]`, so {effect}", setting.path));
    let problem = problem.at(&setting.key).help(format!("did you mean `{key}`?"));
    (is_bare && setting.was_read() && setting.layer != Layer::RuleBook).then_some(problem)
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

/// After a bout, `lost` looks like the opposite of `won`.
fn lost_as_defeat(setting: &Setting) -> Option<Problem> {
    let Value::Text(text) = &setting.value else { return None };
    let formula =
        (setting.path.contains(".after_bout.") && text.contains("lost")).then(|| parse(text, &setting.place))?.ok()?;
    let conditions = |part: &'_ Expr| match &part.form {
        Form::Call(Function::If, _) => 1,
        Form::Not(_) | Form::Binary(Sign::And | Sign::Or, ..) => 2,
        _ => 0,
    };
    let mut tested = formula.walk().flat_map(|part| part.parts().into_iter().take(conditions(part)));
    let lost = tested.find(|part| matches!(part.word(), Some("lost" | "foe.lost")))?;
    let problem =
        Problem::new("`lost` is the health that he lost, and so holds for a wounded winner too").at(&lost.place);
    Some(problem.help("for a defeat, write `foe.won`; for any wound, `lost > 0`"))
}

/// A plain key of an `after_` table is a man's, even if only stables start with a value for it.
fn mans_purse(base: &Table, setting: &Setting) -> Option<Problem> {
    let (table, key) = setting.path.rsplit_once('.')?;
    let has = |general: &str, group| {
        let tables = base.table(general).into_iter().chain(base.members(group).map(|(_, member)| member));
        tables.filter_map(|table| table.get(key)).any(|entry| !entry.is_printed())
    };
    let is_a_mans = table.ends_with(".after_bout") || table.ends_with(".after_games");
    (is_a_mans && has("stable", "stables") && !has("fighter", "types") && !has("gladiator", "types")).then(|| {
        let problem =
            Problem::new(format!("this `{key}` is each man's own, and leaves his stable's `{key}` as it was"));
        problem.at(&setting.key).help(format!("did you mean `stable.{key}`?"))
    })
}

/// `momentum = "momentum / 2"` after a bout looks as if it carried half the duel's counter into his next.
fn duels_counter(base: &Table, setting: &Setting) -> Option<Problem> {
    let (table, key) = setting.path.rsplit_once('.')?;
    let is_set_by_bouts = base.get(&format!("campaign.after_bout.{key}")).is_some();
    let is_first = table.ends_with(".after_bout") || (table.ends_with(".after_games") && !is_set_by_bouts);
    let is_a_duels = || base.setting(&format!("duel.next.{key}")).is_some_and(|counter| counter.was_read());
    (is_first && is_a_duels() && setting.words().any(|word| word == key)).then(|| {
        let cause =
            format!("here `{key}` is the value that he starts each duel with, not the one that a duel ended with");
        Problem::new(cause).at(&setting.place).help(format!(
            "to carry it over, give this counter another name under `[campaign.after_bout]`, such as `kept_{key}`, \
             and start each duel from that: under `[gladiator]`, {key} = \"kept_{key}\""
        ))
    })
}
