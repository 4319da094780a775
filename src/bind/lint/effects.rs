//! Statements that their moment cannot play, and keys that no statement may set.

use super::names::{check_name, fact_as_counter, rule_as_counter};
use crate::bind::effect::{Effect, EffectMoment, Subjects};
use crate::bind::{Scope, ScopeType};
use crate::error::{Error, Place, Problem};
use crate::formula::misread::{Quantity, misreadings};
use crate::formula::statement::{Action, Change, Deed, ENDING, Holder, Statement};
use crate::names;
use crate::rules::Rules;

/// Facts that some scopes are told only later, or that stand in for a key.
const FACTS: [&str; 13] = [
    "attacking",
    "attacks",
    "turn",
    "won",
    "rounds_won",
    "attempt",
    "name",
    "type",
    "class",
    "side",
    "role",
    "uses",
    "starting_wounds",
];

/// The mistakes in an effect that need no scope to be seen. `subjects` is the place of its `for`.
pub(in crate::bind) fn check(rules: &Rules, effect: &Effect, subjects: Option<&Place>) -> Error {
    let mut errors = Error::default();
    let in_campaign = rules.kind.plays("campaign") && effect.at.is_of("campaign");
    if let Some(place) = subjects.filter(|_| effect.subjects == Subjects::Stable && !in_campaign) {
        let problem = Problem::new(format!("no effect runs for a stable at `{}`", effect.at.name())).at(place);
        errors.add(problem.help("write \"man\", \"all\", or a group such as \"top(everyone, wounds)\""));
    }
    for statement in &effect.statements {
        let unit = statement.key().map_or(Quantity::Unknown, |key| rules.book.unit(key));
        let misread = statement.value().into_iter().flat_map(|value| misreadings(value, unit));
        errors.add(Error { problems: misread.map(|problem| problem.in_rule(&effect.then.path)).collect() });
        if let Some((what, help)) = misplaced(rules, effect, statement, in_campaign) {
            let cause = format!("in `{}`: {what}", effect.then.path);
            errors.add(Problem::new(cause).at(&statement.place).help(help));
        }
        for (name, place) in statement.names().filter(|_| statement.key() == Some(ENDING)) {
            errors.keep(names::check(name, "ending", place));
        }
    }
    errors
}

/// Why a statement cannot stand where it does, and what to try.
fn misplaced(rules: &Rules, effect: &Effect, statement: &Statement, in_campaign: bool) -> Option<(String, String)> {
    let (at, holder) = (effect.at, &statement.holder);
    let in_fight = !in_campaign && ["duel", "battle"].iter().any(|table| rules.kind.plays(table));
    let word = statement.key().or(Action::ALL.into_iter().find(|&it| statement.does(it)).map(Action::name))?;
    let say = |what: &str, help: &str| Some((what.to_owned(), help.to_owned()));
    match (&statement.deed, holder) {
        (_, Holder::Shared) if in_campaign => {
            say("a campaign has no `shared.`", &format!("write `arena.{word}` or `stable.{word}`"))
        }
        (_, Holder::Stable | Holder::FoesStable | Holder::Arena) if !in_campaign && rules.kind.plays("campaign") => {
            say(
                "a stable's and the arena's counters do not change within a bout",
                "count it in a counter of his own, and add that to them in an effect at `after_bout`",
            )
        }
        (_, Holder::Stable | Holder::FoesStable | Holder::Arena) if !in_campaign => say(
            "only a campaign has stables and an arena",
            &format!("for a counter that all share, write `shared.{word}`"),
        ),
        (Deed::Act(Action::Pass), _)
            if at != EffectMoment::BeforeTurn || *holder != Holder::Subject || effect.subjects != Subjects::Man =>
        {
            say(
                "`pass` gives up a man's own turn, and so stands only at `before_turn`",
                "to cost someone his next turn, set a counter such as `foe.stunned = true`, and add an effect at \
             `before_turn`: when = \"stunned\", then = [\"stunned = false\", \"pass\"]",
            )
        }
        (Deed::Act(Action::Again), _)
            if at != EffectMoment::Turn || *holder != Holder::Subject || effect.subjects != Subjects::Man =>
        {
            say(
                "`again` gives a man another turn of his own in a contest, and so stands only at `turn`",
                if in_fight {
                    "for one more attack, write `strike`"
                } else {
                    "write `again` alone, in an effect with at = \"turn\" and no `for`"
                },
            )
        }
        (Deed::Act(Action::Again), _) if effect.when.is_empty() && !rules.mentions(&["win", "draw", ENDING]) => {
            say("every turn would bring another, for ever", "say `when` he has another turn")
        }
        (Deed::Act(Action::Strike), _) if !in_fight => {
            say("`strike` is for the moments of a fight", "set a counter, or an `ending`")
        }
        (Deed::Act(Action::Win | Action::Draw), _) if !in_fight && !rules.kind.plays("contest") => say(
            &format!("`{word}` ends a fight or a contest"),
            "to take a man out, write `ending = 'NAME'`; a campaign ends by its rule `over`",
        ),
        (Deed::Act(Action::Draw), Holder::Subject) => None,
        (Deed::Act(Action::Draw), _) | (Deed::Act(_), Holder::Shared) => {
            say(&format!("nobody can `{word}` so"), &format!("write `{word}` alone"))
        }
        (_, Holder::Subject | Holder::Foe) if effect.subjects == Subjects::All && !in_campaign => say(
            &format!("an effect for \"all\" runs for nobody, so `{word}` is nobody's"),
            &match statement.key() {
                None | Some(ENDING) => format!("say whose it is with a group, as in `top(everyone, skill).{word}`"),
                _ => format!("write `shared.{word}` for a counter that all share, or `everyone.{word}` for each man's"),
            },
        ),
        (Deed::Act(Action::Strike), Holder::Subject | Holder::Foe)
            if at == EffectMoment::AfterAttack
                && effect.when.is_empty()
                && (*holder == Holder::Subject || effect.is_general) =>
        {
            say(
                "every attack would hand out another, for ever",
                "say `when`; to keep an attack out of turn from bringing one more, write when = \"not out_of_turn\"",
            )
        }
        (Deed::Set { key, change: Change::Down, .. }, _) if key == "health" && in_fight => say(
            "`health -=` could wound him, or lower the most that he can bear",
            "to wound him, write `lost += …`; to lower his health itself, write `health = health - …`",
        ),
        _ => None,
    }
}

/// Refuses a statement that sets a rule or a fact of a scope, or a name that no key may have.
pub(in crate::bind) fn check_settable(rules: &Rules, scope: &Scope, key: &str, place: &Place) -> Error {
    let rule = scope.played.iter().find_map(|table| table.entries.get(key).filter(|it| it.setting().is_some()));
    let is_fact = scope
        .facts
        .get(key)
        .map_or(FACTS.contains(&key) && !scope.played.is_empty(), |fact| !fact.is_counter && key != "skill");
    let is_choice = scope.played.iter().any(|table| table.get(&format!("choices.{key}")).is_some());
    let is_fought = matches!(scope.scope_type, ScopeType::Fighter | ScopeType::Army);
    let problem = match key {
        "wounds" | "damage" | "hurt" if is_fought && rule.is_some() => Some(rule_as_counter(key, rule).help(
            "to wound a man, add points to what he has `lost`: `lost += 2`, or `foe.lost += 2`; to heal him, `lost -= 2`",
        )),
        "weapon" | "arms" => Some(rule_as_counter(key, None).help(format!(
            "set a counter, and read it in his `{key}`: {key} = \"if(dropped, 1d3, usual)\""
        ))),
        _ if rule.is_some() || is_choice => Some(rule_as_counter(key, rule)),
        _ => is_fact.then(|| fact_as_counter(key)),
    };
    let mut errors = Error { problems: problem.map(|problem| problem.at(place)).into_iter().collect() };
    check_name(rules, scope, key, place, &mut errors);
    errors
}
