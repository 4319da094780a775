//! A game of Nos Morituri in words.

use super::field::{Contender, Contenders, leaders};
use super::rules::{LIVES, SCORE, TeamRules};
use super::tables::MAX_TEAMS;
use crate::error::Problem;
use crate::eval::Engine;
use crate::play::counters::tell_changes;
use crate::play::game::Batch;
use crate::play::population::{Step, Trace};
use crate::play::story::Story;
use crate::words::{counted, listed};

pub(super) fn story<'a>(rules: &TeamRules, seed: u64, trial: u64, mut story: Story<'a>) -> Story<'a> {
    let mut field =
        Contenders::new(rules, &Batch { seed, trials: trial..trial + 1, engine: Engine::Scalar, rows: false });
    field.population.keep_journal();
    story.fault = tell(rules, &mut field, &mut story).err();
    if story.fault.is_some() {
        tell_fault(rules, &field, &mut story);
    }
    story
}

fn tell(rules: &TeamRules, field: &mut Contenders, story: &mut Story) -> Result<(), Problem> {
    let teams = rules.teams.iter().map(|team| format!("{} ({})", team.name, counted(team.size as i64, &team.role)));
    story.say(0, format!("Into the arena: {}.", listed(&teams.collect::<Vec<_>>())));
    field.enter()?;
    for (&man, rolled) in field.men.iter().zip(rolls_of(&rules.traits, &field.population.take_journal())) {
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
    let traces = field.population.take_journal();
    let Some(last) = traces.last().filter(|trace| trace.faulted) else { return };
    let rolled = last.rolls(&[""; 0]);
    let for_all =
        [&rules.start, &rules.next].into_iter().flat_map(|upkeep| upkeep.shared_dice.iter().chain(&upkeep.shared));
    if for_all.into_iter().any(|step| last.is_of(&step.evaluator)) {
        return story.beat(1, "Play stops at the shared values.", rolled);
    }
    if last.is_of(&rules.emperor.evaluator) {
        return story.beat(1, format!("Play stops at the Emperor's roll for bout {}.", field.bout), rolled);
    }
    if field.bout > 0 {
        tell_emperor(rules, field, &traces, story);
    }
    story.beat(2, format!("Play stops at {}.", name(rules, field.man_in(last.seats[0]))), rolled);
}

fn tell_emperor(rules: &TeamRules, field: &Contenders, traces: &[Trace], story: &mut Story) {
    let (emperor, entered) = (field.bouts().next().map_or(0, |bout| bout.emperor), field.men.len());
    let heading = format!("Bout {}, with {entered} in the field: the Emperor rolls {emperor}.", field.bout);
    let rolled = rules.next.shared_dice.iter().chain([&rules.emperor]).flat_map(|step| rolls_of(step, traces));
    story.beat(1, heading, rolled.flatten().collect());
}

/// The dead fall in order of score, and the living come last.
fn tell_bout(rules: &TeamRules, field: &Contenders, story: &mut Story) {
    let traces = field.population.take_journal();
    tell_emperor(rules, field, &traces, story);
    let rolled = rolls_of(&rules.verdict, &traces);
    let nexts = traces_of(rules.next.own.as_ref(), &traces);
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
            let name = name(rules, field.men[man]);
            let mut text = format!("{name} scores {score} and {end}.");
            let mut rolled = rolled[man].clone();
            if let Some(next) = nexts.get(man).filter(|_| lives != 0) {
                text.extend(changes(rules, next, Some(&name)).map(|changes| format!(" {changes}")));
                let more = Vec::from_iter(next.rolls(&[""; 0]).into_iter().filter(|roll| !rolled.contains(roll)));
                rolled.extend(more);
            }
            story.beat(2, text, rolled);
        }
    }
    for next in traces_of(rules.next.shared.as_ref(), &traces) {
        changes(rules, next, None).into_iter().for_each(|changes| story.say(2, changes));
    }
}

fn changes(rules: &TeamRules, trace: &Trace, holder: Option<&str>) -> Option<String> {
    let stated = trace.changes.iter().filter_map(|change| {
        let counter = rules.counter_fields.iter().position(|&field| field == change.field)?;
        Some(rules.counters[counter].stated(change.value, &rules.spellings))
    });
    tell_changes(holder, &Vec::from_iter(stated))
}

fn traces_of<'t>(step: Option<&Step>, traces: &'t [Trace]) -> Vec<&'t Trace> {
    traces.iter().filter(|trace| step.is_some_and(|step| trace.is_of(&step.evaluator))).collect()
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

/// The rolls of each lane of a step.
fn rolls_of(step: &Step, traces: &[Trace]) -> Vec<Vec<String>> {
    traces_of(Some(step), traces).into_iter().map(|trace| trace.rolls(&[""; 0])).collect()
}
