//! What a story says of the effects of a moment.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use super::choosing::Choosing;
use super::stage::{CastTerms, Stage};
use super::statements::EffectRun;
use crate::bind::{Binder, Choice, ChoiceMade, Effect};
use crate::eval::scalar::Walker;
use crate::formula::graph::NodeId;
use crate::play::builder::FighterState;
use crate::play::counters::{Mark, tell_changes};
use crate::play::script::{Scene, SceneContext, scene};
use crate::words::{capital, listed, spoken};

/// The nodes by which a story tells the effects of one moment.
#[derive(Debug, Clone)]
pub(crate) struct EffectLines {
    terms: Arc<CastTerms>,
    spellings: Arc<[String]>,
    /// For each participant, the side that rolls his dice, by which a scene knows his name.
    sides: Vec<usize>,
    /// No node before this one belongs to an effect.
    pub first: NodeId,
    effects: Vec<EffectLine>,
}

/// One effect: the nodes that were made for it, each subject with whether it fires for him, and whom it may change.
#[derive(Debug, Clone)]
struct EffectLine {
    name: String,
    nodes: Range<NodeId>,
    subjects: Vec<(Option<usize>, NodeId)>,
    changed: Vec<(usize, [FighterState; 2])>,
    /// As in [`Choosing::made`].
    made: Vec<(usize, usize, ChoiceMade)>,
    /// The effect as it is for each of the subjects.
    forms: Vec<Arc<Effect>>,
}

impl EffectLines {
    pub(super) fn new(binder: &Binder, terms: &CastTerms, stage: &Stage) -> Self {
        let sides = stage.men.iter().map(|man| man.scope.side).collect();
        Self {
            terms: terms.clone().into(),
            spellings: binder.names.spellings(),
            sides,
            first: binder.graph.next_id(),
            effects: Vec::new(),
        }
    }

    pub(super) fn add(
        &mut self,
        name: &str,
        nodes: Range<NodeId>,
        runs: &[EffectRun],
        [before, after]: [&[FighterState]; 2],
        choosings: &[Choosing],
    ) {
        let changed =
            before.iter().zip(after).enumerate().filter(|(_, (before, after))| !before.values().eq(after.values()));
        self.effects.push(EffectLine {
            name: name.to_owned(),
            nodes,
            made: choosings.iter().flat_map(|point| point.made.iter().cloned()).collect(),
            forms: runs.iter().map(|run| run.effect.clone()).collect(),
            subjects: runs.iter().map(|run| (run.subject, run.fires)).collect(),
            changed: changed.map(|(man, (before, after))| (man, [before.clone(), after.clone()])).collect(),
        });
    }

    /// The scene of a phase that has nothing else to tell.
    pub fn scene(self, depth: usize) -> Scene {
        scene(move |telling| self.tell(telling, depth))
    }

    /// A line for each effect that fired or rolled.
    pub fn tell(&self, telling: &mut SceneContext, depth: usize) {
        for EffectLine { name, nodes, subjects, changed, made, forms } in &self.effects {
            for (man, choice, made) in made {
                if let Some(option) = tell_option(&self.terms.choices[*choice], made, telling.walker) {
                    telling.remark(depth, format!("{} chooses {option}.", telling.names[self.sides[*man]]));
                }
            }
            let fired: Vec<Option<usize>> =
                subjects.iter().filter(|it| telling.value(it.1) != 0).map(|it| it.0).collect();
            let men: Vec<&str> = fired.iter().flatten().map(|&man| telling.names[self.sides[man]]).collect();
            let name = capital(&spoken(name));
            let mut sentences = vec![match (&fired[..], &men[..]) {
                ([], _) if !telling.has_rolled(|node| nodes.contains(&node)) => continue,
                ([], _) => format!("{name}: nothing happens."),
                (_, []) => format!("{name}."),
                _ => format!("{name}, for {}.", listed(&men)),
            }];
            let played = forms.iter().zip(subjects).filter(|(_, subject)| telling.value(subject.1) != 0);
            sentences.extend(played.flat_map(|(form, _)| form.shuffles_in_words()).collect::<IndexSet<_>>());
            for (man, states) in changed {
                sentences.extend(self.of_man(telling, Some(*man), states));
            }
            sentences.extend(changed.first().into_iter().flat_map(|(_, states)| self.of_man(telling, None, states)));
            telling.say_with(|node| nodes.contains(&node), depth, sentences.join(" "));
        }
    }

    /// What has become of a participant, or of the shared counters.
    fn of_man(
        &self,
        telling: &mut SceneContext,
        man: Option<usize>,
        [before, after]: &[FighterState; 2],
    ) -> Vec<String> {
        let CastTerms { counters, endings, falls, rises, .. } = &*self.terms;
        let name = man.map(|man| telling.names[self.sides[man]]);
        let changed = counters.changed([&before.counters, &after.counters], man.is_none(), telling.walker);
        let changed: Vec<String> =
            changed.into_iter().map(|(counter, value)| counter.stated(value, &self.spellings)).collect();
        let mut sentences: Vec<String> = tell_changes(name, &changed).into_iter().collect();
        let Some(name) = name else { return sentences };
        let mut new = |old: NodeId, new: NodeId| Some(telling.value(new)).filter(|&new| new != telling.value(old));
        let ending = |number: i64| falls(&endings[number as usize - 1]);
        sentences.extend(new(before.ending, after.ending).map(|number| match number {
            0 => format!("{name} {rises}."),
            _ => format!("{name} {}.", ending(number)),
        }));
        let mut marked =
            |mark: Mark| counters.mark(mark).and_then(|index| new(before.counters[index], after.counters[index]));
        sentences.extend(marked(Mark::Doom).map(|number| format!("{name} {} when the round ends.", ending(number))));
        sentences.extend(marked(Mark::Strikes).map(|_| format!("{name} will strike out of turn.")));
        sentences
    }
}

/// `high for aim`, if he has made that choice.
pub(crate) fn tell_option(choice: &Choice, made: &ChoiceMade, walker: &mut Walker) -> Option<String> {
    walker.ask(made.is_open).filter(|&is_open| is_open != 0)?;
    Some(format!("{} for {}", spoken(&choice.options[walker.ask(made.index)? as usize]), spoken(&choice.name)))
}
