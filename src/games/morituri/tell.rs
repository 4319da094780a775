//! A game of Nos Morituri in words.

use super::field::{Contender, Contenders, leaders};
use super::rules::{LIVES, MAX_TEAMS, SCORE, Step, TeamRules};
use crate::dice::Key;
use crate::error::Problem;
use crate::eval::Engine;
use crate::eval::scalar::Walker;
use crate::play::story::{Story, rolls};
use crate::words::{counted, listed};

pub(super) fn story(rules: &TeamRules, seed: u64, trial: u64, mut story: Story) -> Story {
    let mut field = Contenders::new(rules, Engine::Scalar);
    story.fault = tell(rules, &mut field, (seed, trial), &mut story).err();
    if story.fault.is_some() {
        tell_fault(rules, &field, &mut story);
    }
    story
}

fn tell(
    rules: &TeamRules,
    field: &mut Contenders,
    (seed, trial): (u64, u64),
    story: &mut Story,
) -> Result<(), Problem> {
    let teams = rules.teams.iter().map(|team| format!("{} ({})", team.name, counted(team.size as i64, team.role)));
    story.say(0, format!("Into the arena: {}.", listed(&teams.collect::<Vec<_>>())));
    field.enter(seed, trial..trial + 1)?;
    for (at, &man) in field.men.iter().enumerate().filter(|_| rules.traits.evaluator.rolls()) {
        let rolled = rolled(&rules.traits, field.lane(&rules.traits, at));
        if !rolled.is_empty() {
            story.beat(1, format!("{} enters.", name(rules, man)), rolled);
        }
    }
    let (mut first, mut last) = (String::new(), String::new());
    while field.fight()? {
        tell_bout(rules, field, story);
        last = leading(rules, field);
        if field.bout == 1 {
            first.clone_from(&last);
        }
    }
    let left = match field.men.len() {
        0 => "nobody is left".to_owned(),
        left => format!("play stops, with {left} still alive"),
    };
    let bouts = counted(field.bout as i64, "bout");
    story.say(0, format!("After {bouts} {left}. The win goes to {first}. Last standing: {last}."));
    Ok(())
}

fn tell_fault(rules: &TeamRules, field: &Contenders, story: &mut Story) {
    let Some(step) = field.step else {
        let text = format!("Play stops at the Emperor's roll for bout {}.", field.bout);
        return story.beat(1, text, rolled(&rules.emperor, field.emperors_lane()));
    };
    if field.bout > 0 {
        tell_emperor(rules, field, story);
    }
    let mut walks = field.men.iter().enumerate().map(|(at, &man)| (man, walk(step, field.lane(step, at))));
    if let Some((man, (rolled, _))) = walks.find(|(_, (_, fails))| *fails) {
        story.beat(2, format!("Play stops at {}.", name(rules, man)), rolled);
    }
}

fn tell_emperor(rules: &TeamRules, field: &Contenders, story: &mut Story) {
    let (emperor, entered) = (field.bouts().next().map_or(0, |bout| bout.emperor), field.men.len());
    let heading = format!("Bout {}, with {entered} in the field: the Emperor rolls {emperor}.", field.bout);
    story.beat(1, heading, rolled(&rules.emperor, field.emperors_lane()));
}

/// The dead fall in order of score, and the living come last.
fn tell_bout(rules: &TeamRules, field: &Contenders, story: &mut Story) {
    tell_emperor(rules, field, story);
    let fate = |man: usize| (field.verdicts[LIVES][man], field.verdicts[SCORE][man]);
    let mut order: Vec<usize> = (0..field.men.len()).collect();
    order.sort_by_key(|&man| fate(man));
    for alike in order.chunk_by(|&a, &b| fate(a) == fate(b)) {
        let (lives, score) = fate(alike[0]);
        let end = match (lives, alike.len() as i64 - 1) {
            (0, 0) => "dies".to_owned(),
            (0, others) => format!("dies, together with {}", counted(others, "other")),
            _ => "lives".to_owned(),
        };
        for &man in alike {
            let text = format!("{} scores {score} and {end}.", name(rules, field.men[man]));
            story.beat(2, text, rolled(&rules.verdict, field.lane(&rules.verdict, man)));
        }
    }
}

/// `lions 2`, or just `elephant` for one who is a team by himself.
fn name(rules: &TeamRules, man: Contender) -> String {
    let team = &rules.teams[usize::from(man.team)];
    if team.size == 1 { team.name.clone() } else { format!("{} {}", team.name, usize::from(man.number) + 1) }
}

/// The teams that hold the highest score of this bout.
fn leading(rules: &TeamRules, field: &Contenders) -> String {
    let mut room = [0; MAX_TEAMS + 1];
    let teams = leaders(&field.men, &field.verdicts[SCORE], &mut room);
    let names: Vec<&str> = teams.iter().map(|&team| rules.teams[usize::from(team)].name.as_str()).collect();
    format!("{}{}", listed(&names), if names.len() > 1 { ", in a tie" } else { "" })
}

/// The rolls of a step, as far as it gets, and whether it meets a fault.
fn walk(step: &Step, (key, inputs): (Key, Vec<i64>)) -> (Vec<String>, bool) {
    let mut rolled = Vec::new();
    let see = |_, walker: &mut Walker| rolled.extend(rolls(walker, &[""; 0]));
    let fails = Walker::telling(&step.evaluator.plan).play(key, &inputs, see).is_err();
    (rolled, fails)
}

fn rolled(step: &Step, lane: (Key, Vec<i64>)) -> Vec<String> {
    walk(step, lane).0
}
