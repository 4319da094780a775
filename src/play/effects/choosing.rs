//! The choices that effects read. A man makes each when it is first read, and only once in a moment.

use rustc_hash::FxHashMap;

use super::stage::{CastTerms, StageScopes};
use crate::bind::{Binder, ChoiceMade, ChoiceOccasion};
use crate::formula::graph::NodeId;
use crate::play::builder::FighterState;

/// A point of a phase at which some men choose at once.
#[derive(Debug, Clone, Default)]
pub(crate) struct Choosing {
    /// How the participants stand by then. It is empty if nothing has happened yet.
    pub states: Vec<FighterState>,
    /// What else is known by then, such as whether the effect fires.
    pub settled: Vec<NodeId>,
    /// The index of each chooser among the participants, that of the choice, and what he makes of it.
    pub made: Vec<(usize, usize, ChoiceMade)>,
    /// Sets the dice of best play apart from those of other points.
    pub dice: u64,
}

/// For a participant and a choice, by their indices: the node that is 1 if he has made it, and the option's index.
#[derive(Debug, Default)]
pub(super) struct ChoicesSoFar(indexmap::IndexMap<(usize, usize), [NodeId; 2]>);

impl Choosing {
    /// That of a step in which all choose before anything happens.
    pub fn of_all(made: &[Vec<ChoiceMade>]) -> Self {
        let each = made
            .iter()
            .enumerate()
            .flat_map(|(man, his)| his.iter().enumerate().map(move |(choice, it)| (man, choice, it.clone())));
        Self { made: each.collect(), ..Self::default() }
    }
}

impl ChoicesSoFar {
    /// Lets everyone make the choices that he has not yet made.
    pub fn offer(&self, binder: &mut Binder, terms: &CastTerms, scopes: &StageScopes) {
        for (man, &who) in scopes.men.iter().enumerate() {
            for (choice, offered) in binder[who].choices.iter_mut().enumerate() {
                offered.occasion =
                    ChoiceOccasion::Open { is_solved: terms.is_solved, made: self.0.get(&(man, choice)).copied() };
            }
        }
    }

    /// Notes the choices that some scopes have read. Each is made only where play needs it for `roots`.
    pub fn note(&mut self, binder: &mut Binder, scopes: &StageScopes, roots: &[NodeId]) -> Option<Choosing> {
        let mut read = FxHashMap::default();
        for (man, his) in binder.choices_read(&scopes.men).into_iter().enumerate() {
            read.extend(
                his.into_iter().enumerate().filter_map(|(choice, it)| it.map(|it| (it.value, (man, choice, it)))),
            );
        }
        if read.is_empty() {
            return None;
        }
        let graph = &mut binder.graph;
        let needs: FxHashMap<_, _> = graph.needs(roots, &|id| read.contains_key(&id), true).into_iter().collect();
        let mut point = Choosing {
            settled: self.0.values().flatten().copied().collect(),
            made: read.into_values().collect(),
            ..Choosing::default()
        };
        point.made.sort_by_key(|made| (made.0, made.1));
        for (man, choice, made) in &mut point.made {
            let needed = needs.get(&made.value).map_or_else(|| Some(graph.number(0)), |&needed| needed);
            made.is_open = needed.map_or(made.is_open, |needed| graph.and(needed, made.is_open));
            let mut is_made = made.is_open;
            if let Some(&[was_made, _]) = self.0.get(&(*man, *choice)) {
                made.is_open = graph.number_if(was_made, 0, made.is_open);
                is_made = graph.or(was_made, made.is_open);
            }
            self.0.insert((*man, *choice), [is_made, graph.only_if(is_made, made.index)]);
        }
        Some(point)
    }
}
