//! The choices that some men make in one step, in secret and at once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::choice::{ALLOWED, BEST, Choice, ChoiceMade, ChoiceOccasion};
use super::choices::reads_a_choice;
use super::{Binder, ScopeId};
use crate::formula::graph::NodeId;

impl Binder<'_> {
    /// What each man makes of each choice, where all make any that a rule has read of one of them. With `makes_all`
    /// they make the others too; else those are left to the effects, and never open here.
    pub fn choose_together(&mut self, men: &[ScopeId], makes_all: bool) -> Vec<Vec<ChoiceMade>> {
        let mut waiting = self.choices_of(men[0]);
        // One man's policy may read a further choice.
        while let Some(at) =
            waiting.iter().position(|choice| makes_all || men.iter().any(|&who| self.peek(who, &choice.name).is_some()))
        {
            let choice = waiting.remove(at);
            for &who in men {
                self.value(who, &choice.name);
            }
        }
        let (made, never) = (self.choices_read(men), self.graph.number(0));
        let unmade = || ChoiceMade { value: never, is_open: never, index: never, allowed: Vec::new(), best: None };
        for (&who, made) in men.iter().zip(&made) {
            for (offered, _) in self[who].choices.iter_mut().zip(made).filter(|it| it.1.is_none()) {
                offered.occasion = ChoiceOccasion::Idle;
            }
        }
        made.into_iter().map(|his| his.into_iter().map(|made| made.unwrap_or_else(unmade)).collect()).collect()
    }

    /// What each man has made of each of his choices, if a formula has read it.
    pub fn choices_read(&mut self, men: &[ScopeId]) -> Vec<Vec<Option<ChoiceMade>>> {
        let mut all: Vec<Vec<_>> = Vec::new();
        let mut makers = FxHashMap::default();
        for &who in men {
            let choices = self.choices_of(who);
            let his = all.push_mut(choices.iter().map(|choice| self.made(who, choice)).collect());
            makers.extend(
                choices.into_iter().zip(his).filter_map(|(choice, made)| Some((made.as_ref()?.value, (who, choice)))),
            );
        }
        for made in all.iter().flatten().flatten() {
            self.check_secrecy(made, &makers);
        }
        all
    }

    fn choices_of(&self, who: ScopeId) -> Vec<Arc<Choice>> {
        self[who].choices.iter().map(|offered| offered.choice.clone()).collect()
    }

    fn made(&mut self, who: ScopeId, choice: &Choice) -> Option<ChoiceMade> {
        let value = self.peek(who, &choice.name)?;
        let (is_open, index, allowed) =
            (self.is_open(who, choice), self.index_of(who, choice, value), self.allowed(who, choice));
        Some(ChoiceMade { value, is_open, index, allowed, best: self.peek(who, &choice.key(BEST)) })
    }

    /// Refuses a choice that knows another of its step. A policy may know his own. `makers` has each by its value.
    fn check_secrecy(&mut self, made: &ChoiceMade, makers: &FxHashMap<NodeId, (ScopeId, Arc<Choice>)>) {
        let (who, choice) = &makers[&made.value];
        let read_by = |roots: Vec<NodeId>| self.graph.reached(roots, &[]).into_iter().filter_map(|id| makers.get(&id));
        let mut conditions = [("when", vec![made.is_open]), (ALLOWED, made.allowed.clone())].into_iter();
        let problem = if let Some((key, read)) = conditions.find_map(|(key, roots)| Some((key, read_by(roots).next()?)))
        {
            let place = self[*who].setting(&choice.key(key)).map_or(&choice.place, |setting| &setting.place);
            reads_a_choice(&choice.name, key, &read.1.name).at(place)
        } else if let Some((_, read)) = read_by(vec![made.value]).find(|read| read.0 != *who) {
            let what = format!("reads his foe's `{}`, but both choose in secret and at once", read.name);
            self.about(*who, &choice.name, &what).help("keep the foe's last choice in a counter, and read that")
        } else {
            return;
        };
        self.errors.add(problem);
    }
}
