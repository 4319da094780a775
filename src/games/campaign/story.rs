//! The listener that tells one campaign.

use std::collections::HashMap;

use super::bound::Campaign;
use super::events::{Event, Exclusions, Listener};
use super::fields::*;
use super::world::{ManOrigin, World};
use crate::eval::scalar::TrialPoint;
use crate::play::population::narrator::{DraftLine, EffectLine, Voice};
use crate::play::population::{FieldChange, GROUP, Level, Seat, Step, Trace};
use crate::play::story::{Story, falling};
use crate::words::{counted, spoken, with_article};

/// The depth of a bout in a campaign's story.
pub(crate) const BOUT_DEPTH: usize = 2;

/// The listener that tells one campaign, and the names that its story uses.
pub(crate) struct StoryListener<'a> {
    campaign: &'a Campaign,
    pub story: Story<'a>,
    /// The name of each `id` from 1 on. A later man goes by his type and number.
    roll_call: &'a [String],
    /// Whether the bouts were fought at the table.
    is_given: bool,
    /// Whether a bout is being settled, so that what happens is told as part of it.
    is_settling: bool,
    /// The man in each seat.
    names: HashMap<Seat, String>,
    /// The round's bouts. Each is told when its turn comes to be settled.
    bouts: Vec<Trace>,
}

impl Listener for StoryListener<'_> {
    fn hear(&mut self, event: &Event, world: &World, traces: &[Trace]) {
        let steps = &self.campaign.steps;
        self.is_settling =
            matches!(event, Event::Settling(_)) || (self.is_settling && !matches!(event, Event::Settled(..)));
        match *event {
            Event::FoundingBegins => self.story.say(0, "Founding"),
            Event::StablesStarted => self.tell_each(world, traces, &steps.stable_start, 1, |this, stable| {
                let berths = counted(world.population.at(BERTHS, stable), "berth");
                let prefers = this.kind(world.population.at(PREFERS, stable));
                format!("{} has {berths}, and prefers the {prefers}.", this.stable(world, stable))
            }),
            Event::ExclusionsSettled(exclusions) => self.tell_exclusions(world, exclusions),
            Event::Joined { men, origin } => {
                for &man in men.iter() {
                    self.tell_joining(world, traces, man, origin);
                }
            }
            Event::Changed(step) if steps.man_start.as_ref().is_some_and(|start| std::ptr::eq(start, step)) => {
                // Counters that start at a plain number go without saying.
                let rolled = traces.iter().filter(|trace| !trace.rolls(&[""; 0]).is_empty());
                for trace in rolled {
                    self.tell(world, 2, String::new(), &[trace], &[]);
                }
            }
            Event::Changed(step) => self.tell_each(world, traces, step, 1, |_, _| String::new()),
            Event::GamesBegin => self.story.say(0, format!("Games {}", world.game)),
            Event::RoundBegins => self.story.say(1, format!("Round {}", world.round)),
            Event::Fought(bouts) if bouts.count() == 0 => self.story.say(BOUT_DEPTH, "No two men can be paired."),
            Event::Fought(_) if self.is_given => self.bouts = steps.single().given.lanes_in(traces).cloned().collect(),
            Event::Fought(_) => self.bouts = steps.bout.lanes_in(traces).cloned().collect(),
            Event::Settling(ref wave) => self.tell_bout(world, &self.bouts[wave.start].clone(), wave.start),
            Event::Settled(bouts, ref wave) => self.tell_settling(world, bouts.pair(wave.start), wave.start, traces),
            Event::Perishing(step, dead) => self.tell_each(world, traces, step, 1, |this, man| {
                let verb = if dead.holds(man as usize) { "perishes" } else { "lives on" };
                format!("{} {verb}.", this.name(man))
            }),
            Event::Bids { bought, kinds, .. } => self.tell_each(world, traces, &steps.bid, 1, |this, stable| {
                let outcome = if bought.holds(stable as usize) { "and buys him" } else { "and fails" };
                let kind = with_article(&this.kind(kinds[stable as usize].into()));
                format!("{} bids for {kind}, {outcome}.", this.stable(world, stable))
            }),
            Event::Ending(step, over) => {
                let text = if over.any() { "The campaign is over early." } else { "" };
                self.tell_each(world, traces, step, 1, |_, _| text.to_owned());
            }
            Event::Scored { .. } => self.tell_scores(world, traces),
            Event::Arriving { arrival, stables } => {
                let arrival = &steps.arrivals[arrival];
                self.tell_each(world, traces, &arrival.step, 1, |this, stable| {
                    let text = || format!("{} has an arrival: {}.", this.stable(world, stable), spoken(&arrival.name));
                    if stables.holds(stable as usize) { text() } else { String::new() }
                });
            }
            Event::Fired { effect, subjects, changes } => {
                let line = EffectLine { effect, subjects, changes, traces };
                let mut story = std::mem::take(&mut self.story);
                line.tell(if self.is_settling { BOUT_DEPTH } else { 1 }, &(&*self, world), &mut story);
                self.story = story;
            }
            Event::Moved(from, to) => drop(self.names.insert(to, self.name(from).to_owned())),
            Event::Judged(bouts, ref wave) => self.tell_verdict(world, bouts.pair(wave.start), wave.start, traces),
            Event::Paired(_) | Event::Leaving(_) | Event::Leading(_) | Event::Setting(..) | Event::Dismissed(..) => {}
        }
    }
}

impl Voice for (&StoryListener<'_>, &World) {
    fn holder(&self, level: Level, seat: Seat) -> Option<String> {
        let holder = match level {
            Level::Member | Level::Encounter => self.0.name(seat),
            Level::Group => self.0.stable(self.1, seat),
            Level::Trial => "The arena",
        };
        Some(holder.to_owned())
    }

    fn deed(&self, &FieldChange { field, value, .. }: &FieldChange) -> Option<String> {
        let Campaign { endings, leaving, moving, trainers, .. } = self.0.campaign;
        let named = |names: &[String]| (value as usize).checked_sub(1).map(|index| spoken(&names[index]));
        Some(match leaving {
            Some((leaving, names)) if field == *leaving => {
                named(names).map_or("stays".into(), |it| format!("leaves ({it})"))
            }
            _ if field == ENDING => {
                (value as usize).checked_sub(1).map_or("stands again".into(), |index| falling(&endings[index]))
            }
            _ if Some(field) == *moving => format!("goes to {}", trainers[value as usize].name),
            _ => return None,
        })
    }

    fn value(&self, &FieldChange { field, value, .. }: &FieldChange) -> String {
        if field == TYPE {
            return self.0.kind(value);
        }
        if field == WOUNDS {
            return format!("{value}%");
        }
        let key = self.0.campaign.state.iter().find(|key| key.field == field);
        key.map_or_else(|| value.to_string(), |key| spoken(&key.spell(value, self.0.roll_call).to_string()))
    }
}

impl<'a> StoryListener<'a> {
    pub fn new(campaign: &'a Campaign, story: Story<'a>) -> Self {
        Self {
            campaign,
            story,
            roll_call: &campaign.names,
            is_given: false,
            is_settling: false,
            names: HashMap::new(),
            bouts: Vec::new(),
        }
    }

    /// One who tells of real games.
    pub fn at_the_table(campaign: &'a Campaign, roll_call: &'a [String]) -> Self {
        Self { roll_call, is_given: true, ..Self::new(campaign, Story::default()) }
    }

    /// Tells as much as there is of the lane that met a fault.
    pub fn tell_fault(&mut self, world: &World) {
        let Some(trace) = world.population.take_journal().pop().filter(|trace| trace.faulted) else { return };
        if self.campaign.steps.script.is_some() && trace.is_of(&self.campaign.steps.bout.evaluator) {
            return self.tell_bout(world, &trace, 0);
        }
        let names = if trace.seats[0] == trace.seats[1] { Vec::new() } else { self.names_of(trace.seats).into() };
        self.story.beat(BOUT_DEPTH, "Play stops here.", trace.rolls(&names));
    }

    fn name(&self, seat: Seat) -> &str {
        self.names.get(&seat).map_or("nobody", String::as_str)
    }

    fn names_of(&self, pair: [Seat; 2]) -> [String; 2] {
        pair.map(|seat| self.name(seat).to_owned())
    }

    fn stable(&self, world: &World, seat: Seat) -> &str {
        &self.campaign.trainers[world.population.at(GROUP, seat) as usize].name
    }

    fn full_name(&self, world: &World, seat: Seat) -> String {
        format!("{} of {}", self.name(seat), self.stable(world, seat))
    }

    fn kind(&self, index: i64) -> String {
        spoken(&self.campaign.types[index as usize])
    }

    /// Tells something with the rolls and the changes of some lanes. If that is nothing, it is left out.
    fn tell(&mut self, world: &World, depth: usize, text: String, traces: &[&Trace], names: &[String]) {
        let mut story = std::mem::take(&mut self.story);
        DraftLine { depth, text, lanes: traces, names }.tell(&(&*self, world), &mut story);
        self.story = story;
    }

    /// Tells each lane of a step.
    fn tell_each(
        &mut self,
        world: &World,
        traces: &[Trace],
        step: &Step,
        depth: usize,
        text: impl Fn(&Self, Seat) -> String,
    ) {
        for trace in step.lanes_in(traces) {
            self.tell(world, depth, text(self, trace.seats[0]), &[trace], &[]);
        }
    }

    fn tell_exclusions(&mut self, world: &World, exclusions: &Exclusions) {
        for (trainer, named) in self.campaign.trainers.iter().zip(&exclusions.named) {
            let Some((kind, is_barred)) = *named else { continue };
            let outcome = if is_barred { "which is barred" } else { "but another trainer prefers it" };
            self.story.say(1, format!("{} excludes the {}, {outcome}.", trainer.name, self.kind(kind as i64)));
        }
        for &stable in &exclusions.blackballed {
            self.story.say(1, format!("{} is blackballed, and starts again.", self.stable(world, stable)));
        }
    }

    fn tell_joining(&mut self, world: &World, traces: &[Trace], man: Seat, origin: ManOrigin) {
        let [id, kind, skill] = [ID, TYPE, SKILL].map(|field| world.population.at(field, man));
        let name = self.roll_call.get(id as usize - 1).cloned().unwrap_or_else(|| format!("{} #{id}", self.kind(kind)));
        let as_what = if self.is_given { format!(" as {}", with_article(&self.kind(kind))) } else { String::new() };
        let text = format!("{name} joins {}{as_what}, with skill {skill}.", self.stable(world, man));
        self.names.insert(man, name);
        if self.is_given && origin == ManOrigin::Roster {
            return;
        }
        let steps = &self.campaign.steps;
        let skills = steps.starting_skill.lanes_in(traces).chain(steps.recruit_skill.lanes_in(traces));
        self.tell(world, 1, text, &skills.filter(|trace| trace.seats[0] == man).collect::<Vec<_>>(), &[]);
    }

    fn tell_bout(&mut self, world: &World, bout: &Trace, lane: usize) {
        let names = self.names_of(bout.seats);
        let full_names = bout.seats.map(|seat| self.full_name(world, seat));
        if let Some(script) = self.campaign.steps.script.as_ref().filter(|_| !self.is_given) {
            return bout.replay(|stage, walker| {
                let names = if stage == TrialPoint::Start { &full_names } else { &names };
                script.tell(names, BOUT_DEPTH, stage, walker, &mut self.story);
            });
        }
        let endings = [0, 1].map(|side| world.population.side(ENDING, side).at(lane) as usize);
        let loser = usize::from(endings[0] == 0);
        let [winner, beaten] = [1 - loser, loser]
            .map(|side| format!("{} ({}% wounds)", full_names[side], world.population.at(WOUNDS, bout.seats[side])));
        let is_unfought = self.is_given && world.population.side(VERDICT, 0).at(lane) == UNFOUGHT;
        let text = match endings[loser].checked_sub(1) {
            _ if is_unfought && !world.population.is_taken(bout.seats[1]) => format!("{} has a bye.", full_names[0]),
            _ if is_unfought => format!("{} wins, as {} forfeits.", full_names[1 - loser], full_names[loser]),
            Some(ending) => format!("{winner} beats {beaten}, who {}.", falling(&self.campaign.endings[ending])),
            None => format!("{winner} draws with {beaten}."),
        };
        self.story.beat(BOUT_DEPTH, text, bout.rolls(&names));
    }

    /// What the crowd and the honours have made of a bout.
    fn verdict(&self, world: &World, name: &str, side: usize, lane: usize) -> Vec<String> {
        let [appeal, accolade, dead] =
            [APPEAL, ACCOLADE, DEAD].map(|field| world.population.side(field, side).at(lane) as usize);
        let appeal = appeal.checked_sub(1).map(|rank| {
            let verdict = if dead != 0 { "has him put to death" } else { "spares him" };
            format!("{name}, {}, appeals, and the crowd {verdict}.", with_article(&spoken(&self.campaign.ranks[rank])))
        });
        appeal.into_iter().chain((accolade != 0).then(|| format!("{name} gains an accolade."))).collect()
    }

    fn tell_verdict(&mut self, world: &World, pair: [Seat; 2], lane: usize, traces: &[Trace]) {
        let names = self.names_of(pair);
        let sentences: Vec<String> = (0..2).flat_map(|side| self.verdict(world, &names[side], side, lane)).collect();
        self.tell(world, BOUT_DEPTH, sentences.join(" "), &traces.iter().collect::<Vec<_>>(), &names);
    }

    /// With the verdict, unless that was told before some effects.
    fn tell_settling(&mut self, world: &World, pair: [Seat; 2], lane: usize, traces: &[Trace]) {
        let names = self.names_of(pair);
        let mut sentences = Vec::new();
        for (side, name) in names.iter().enumerate() {
            if self.campaign.steps.effects.after_bout.is_empty() {
                sentences.extend(self.verdict(world, name, side, lane));
            }
            let fate = world.population.side(FATE, side).at(lane) as usize;
            sentences.extend(match Fate::ALL[fate] {
                Fate::Killed => Some(format!("{name} is dead.")),
                Fate::Freed => Some(format!("{name} takes the rudis, and is free.")),
                Fate::Retired => Some(format!("{name} retires.")),
                _ => None,
            });
        }
        self.tell(world, BOUT_DEPTH, sentences.join(" "), &traces.iter().collect::<Vec<_>>(), &names);
    }

    fn tell_scores(&mut self, world: &World, traces: &[Trace]) {
        let won = |stable: Seat| world.population.at(PLACE, stable) == 1;
        let is_shared = world.population.groups_of(0).filter(|&stable| won(stable)).count() > 1;
        self.tell_each(world, traces, &self.campaign.steps.scoring, 0, |this, stable| {
            let verb = match (won(stable), is_shared) {
                (false, _) => "ends",
                (true, true) => "shares the win",
                (true, false) => "wins",
            };
            format!("{} {verb} with a score of {}.", this.stable(world, stable), world.population.at(SCORE, stable))
        });
    }
}
