//! What is seldom meant in a campaign.

use super::metrics::TIE_RATE;
use super::pairing_keys;
use crate::dice::Comparison;
use crate::error::Problem;
use crate::formula::{Expr, Form, Function, Operator, parse};
use crate::games::duel::slips::of_fighters;
use crate::rules::slips::house_rules_read;
use crate::rules::tree::{Setting, Table, Value};
use crate::rules::{Patch, Rules};

pub(crate) fn of_campaign(base: &Rules, patches: &[&Patch]) -> Vec<Problem> {
    let of_formula = |setting| [lost_as_defeat(base, setting), mans_purse(base, setting), duels_counter(base, setting)];
    let formulas = house_rules_read(base, patches).flat_map(of_formula).flatten();
    let names = pairing_keys::slips(base, patches).into_iter().chain(tie_rate_of_a_variant(base, patches));
    of_fighters(base, patches).into_iter().chain(formulas).chain(names).collect()
}

/// A metric of appeals that takes the name `tie_rate` only in a variant would be compared with the base's ties.
fn tie_rate_of_a_variant(base: &Rules, patches: &[&Patch]) -> Option<Problem> {
    let (name, ending) = (TIE_RATE.name, format!("mercy.metrics.{}", TIE_RATE.name));
    let own = house_rules_read(base, patches).find(|setting| setting.path.ends_with(&ending))?;
    base.settings().iter().all(|setting| !setting.path.ends_with(&ending)).then(|| {
        let problem = Problem::new(format!("munus already reports `{name}` for the base")).at(&own.key);
        problem.help(format!("rename it, as in `own_{name}`"))
    })
}

/// After a bout, `lost` looks like the opposite of `won`.
fn lost_as_defeat(base: &Rules, setting: &Setting) -> Option<Problem> {
    let Value::Text(text) = &setting.value else { return None };
    let is_of_a_duel = base.book.top(&setting.path)?.ladder == "fighter" || setting.path.contains(".gladiator.");
    let formula = (!is_of_a_duel && text.contains("lost")).then(|| parse(text, &setting.place))?.ok()?;
    let conditions = |part: &'_ Expr| match &part.form {
        Form::Call(Function::If, _) => 1,
        Form::Not(_) | Form::Binary(Operator::And | Operator::Or, ..) => 2,
        Form::Binary(Operator::Compare(Comparison::Equal), _, yes)
            if matches!(yes.form, Form::Number(1) | Form::Truth(_)) =>
        {
            1
        }
        _ => 0,
    };
    let tested = formula.walk().flat_map(|part| part.parts().into_iter().take(conditions(part)));
    let is_counter = setting.path.rsplit_once('.').is_some_and(|(table, _)| base.book.holds_counters(table));
    let is_asked =
        !is_counter && matches!(setting.path.rsplit('.').next(), Some("dies" | "appeals" | "retires" | "when"));
    let lost =
        tested.chain(is_asked.then_some(&formula)).find(|part| matches!(part.word(), Some("lost" | "foe.lost")))?;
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
            Problem::new(format!("this `{key}` is each man's own, and would leave his stable's `{key}` as it was"));
        problem.at(&setting.key).help(format!(
            "did you mean `stable.{key}`? For a counter of each man's, give it another name, such as `own_{key}`"
        ))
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
