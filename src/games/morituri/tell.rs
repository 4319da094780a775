//! A game of Nos Morituri in words.

use super::field::{Contender, Spectacles, leaders};
use super::happenings::PlayedEffect;
use super::rules::{LIVES, MorituriRules, NO_SCORE, SCORE};
use super::tables::MAX_TEAMS;
use crate::error::Problem;
use crate::eval::Engine;
use crate::play::game::Batch;
use crate::play::population::narrator::{DraftLine, EffectLine, Voice};
use crate::play::population::{FieldChange, Level, Seat, Trace};
use crate::play::story::Story;
use crate::words::{counted, listed, spoken};

pub(super) fn story<'a>(rules: &MorituriRules, seed: u64, trial: u64, mut story: Story<'a>) -> Story<'a> {
    let mut field =
        Spectacles::new(rules, &Batch { seed, trials: trial..trial + 1, engine: Engine::Scalar, rows: false });
    field.population.keep_journal();
    story.fault = tell(&mut field, &mut story).err();
    if story.fault.is_some() {
        tell_fault(&field, &mut story);
    }
    story
}

fn tell(field: &mut Spectacles, story: &mut Story) -> Result<(), Problem> {
    let rules = field.rules;
    let teams = rules.teams.iter().map(|team| format!("{} ({})", team.name, counted(team.size as i64, &team.role)));
    story.say(0, format!("Into the arena: {}.", listed(&teams.collect::<Vec<_>>())));
    field.enter()?;
    let traces = field.population.take_journal();
    for (&man, lane) in field.men.iter().zip(rules.traits.lanes_in(&traces)) {
        let rolled = lane.rolls(&[""; 0]);
        if !rolled.is_empty() {
            story.beat(1, format!("{} enters.", name(rules, man)), rolled);
        }
    }
    for played in std::mem::take(&mut field.happenings.told) {
        tell_effect(field, &played, 1, story);
    }
    let (mut first, mut last) = (String::new(), String::new());
    while field.fight()? {
        tell_bout(field, story);
        field.happenings.told.clear();
        last = leading(field);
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

fn tell_fault(field: &Spectacles, story: &mut Story) {
    let (rules, traces) = (field.rules, field.population.take_journal());
    let Some(last) = traces.last().filter(|trace| trace.faulted) else { return };
    let rolled = last.rolls(&[""; 0]);
    let mut for_all = [&rules.start, &rules.next].into_iter().flat_map(|it| it.shared_dice.iter().chain(&it.shared));
    if for_all.any(|step| last.is_of(&step.evaluator)) {
        return story.beat(1, "Play stops at the shared values.", rolled);
    }
    if last.is_of(&rules.emperor.evaluator) {
        return story.beat(1, format!("Play stops at the Emperor's roll for bout {}.", field.bout), rolled);
    }
    if field.bout > 0 {
        tell_emperor(field, &traces, story);
    }
    story.beat(2, format!("Play stops at {}.", name(rules, field.man_in(last.seats[0]))), rolled);
}

fn tell_emperor(field: &Spectacles, traces: &[Trace], story: &mut Story) {
    let (emperor, entered) = (field.bouts().next().map_or(0, |bout| bout.emperor), field.men.len());
    let heading = format!("Bout {}, with {entered} in the field: the Emperor rolls {emperor}.", field.bout);
    let lanes =
        field.rules.next.shared_dice.iter().chain([&field.rules.emperor]).flat_map(|step| step.lanes_in(traces));
    story.beat(1, heading, lanes.flat_map(|lane| lane.rolls(&[""; 0])).collect());
}

/// The dead fall in order of score, and the living come last.
fn tell_bout(field: &Spectacles, story: &mut Story) {
    let (rules, traces) = (field.rules, field.population.take_journal());
    tell_emperor(field, &traces, story);
    let (before, after) = field.happenings.told.split_at(field.happenings.before_the_verdict);
    for played in before {
        tell_effect(field, played, 2, story);
    }
    let verdicts: Vec<&Trace> = rules.verdict.lanes_in(&traces).collect();
    let nexts: Vec<&Trace> = rules.next.own.iter().flat_map(|step| step.lanes_in(&traces)).collect();
    let ending = rules.leaving.as_ref().map(|leaving| leaving.ending);
    let fate = |man: usize| {
        let is_late = |played: &PlayedEffect| {
            played.changes.iter().any(|it| it.seat == field.seats[man] && Some(it.field) == ending)
        };
        (field.verdicts[LIVES][man] | i64::from(after.iter().any(is_late)), field.verdicts[SCORE][man])
    };
    let mut order: Vec<usize> = (0..field.men.len()).filter(|&man| fate(man).1 != NO_SCORE).collect();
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
            let lanes: Vec<&Trace> =
                [verdicts[man]].into_iter().chain(nexts.get(man).copied().filter(|_| lives != 0)).collect();
            DraftLine { depth: 2, text, lanes: &lanes, names: &[] }.tell(field, story);
        }
    }
    for lane in rules.next.shared.iter().flat_map(|step| step.lanes_in(&traces)).filter(|lane| !lane.changes.is_empty())
    {
        DraftLine { depth: 2, text: String::new(), lanes: &[lane], names: &[] }.tell(field, story);
    }
    for played in after {
        tell_effect(field, played, 2, story);
    }
}

fn tell_effect(field: &Spectacles, played: &PlayedEffect, depth: usize, story: &mut Story) {
    let PlayedEffect { place, subjects, changes, traces } = played;
    if let Some(effect) = field.rules.effects.all().nth(*place) {
        EffectLine { effect, subjects, changes, traces }.tell(depth, field, story);
    }
}

impl Voice for Spectacles<'_> {
    fn holder(&self, level: Level, seat: Seat) -> Option<String> {
        (level == Level::Member).then(|| name(self.rules, self.man_in(seat)))
    }

    fn deed(&self, change: &FieldChange) -> Option<String> {
        let leaving = self.rules.leaving.as_ref().filter(|leaving| leaving.ending == change.field)?;
        Some(match change.value {
            0 => "stays".to_owned(),
            ending => format!("leaves: {}", spoken(leaving.endings.labels().nth(ending as usize)?)),
        })
    }

    fn value(&self, change: &FieldChange) -> String {
        let MorituriRules { counters, counter_fields, spellings, .. } = self.rules;
        let counter = counter_fields.iter().position(|&field| field == change.field);
        counter.map_or_else(|| change.value.to_string(), |at| counters[at].spelt(change.value, spellings))
    }
}

/// `lions 2`, or just `elephant` for one who is a team by himself.
fn name(rules: &MorituriRules, man: Contender) -> String {
    let team = &rules.teams[usize::from(man.team)];
    if team.size == 1 { team.name.clone() } else { format!("{} {}", team.name, usize::from(man.number) + 1) }
}

/// The teams that hold the highest score of this bout.
fn leading(field: &Spectacles) -> String {
    let mut room = [0; MAX_TEAMS + 1];
    let teams = leaders(&field.men, &field.verdicts[SCORE], &mut room);
    let names: Vec<&str> = teams.iter().map(|&team| field.rules.teams[usize::from(team)].name.as_str()).collect();
    format!("{}{}", listed(&names), if names.len() > 1 { ", in a tie" } else { "" })
}
