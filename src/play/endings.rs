//! The ways in which a man can fall or drop out.

use std::ops::Deref;
use std::sync::Arc;

use crate::bind::{Binder, EffectMoment, Effects, ScopeId, TypedNode, ValueType};
use crate::error::Problem;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::formula::steps::StepFunction;
use crate::names::{plain, position};
use crate::rules::twins::misspelt;

const NOUN: &str = "an ending";

/// The names of a game's endings. A man's ending is 0 while he stands, and else one more than an index into them.
#[derive(Debug, Clone)]
pub(crate) struct Endings {
    names: Vec<String>,
    pub value_type: ValueType,
    /// From a man's ending to the number of its name.
    numbers: Arc<StepFunction>,
}

impl Endings {
    /// Those of a table `endings`, and then the new ones that effects name at some moments.
    pub fn new(
        binder: &mut Binder,
        mut names: Vec<String>,
        effects: &Effects,
        at: impl Fn(EffectMoment) -> bool,
    ) -> Self {
        let listed: Vec<String> = names.iter().map(|name| plain(name)).collect();
        for (name, place) in effects.endings(at) {
            if position(names.iter(), &name).is_some() {
                continue;
            }
            if let Some(near) = misspelt(&name, listed.iter().map(String::as_str)) {
                let problem = Problem::new(format!("this adds the ending '{name}', beside '{near}'")).at(place);
                binder
                    .errors
                    .add(problem.help(format!("did you mean '{near}'? For a new ending, choose a name less like it")));
            }
            names.push(name);
        }
        binder.names.declare(NOUN, names.iter().map(String::as_str));
        let (value_type, numbers) =
            binder.names.indexed(NOUN, ["none"].into_iter().chain(names.iter().map(String::as_str)));
        Self { names, value_type, numbers: numbers.into() }
    }

    /// The name of each value that a man's ending can have.
    pub fn labels(&self) -> impl Iterator<Item = &str> + Clone {
        std::iter::once("none").chain(self.names.iter().map(String::as_str))
    }

    /// A man's ending as formulas read it.
    pub fn named(&self, graph: &mut Graph, ending: NodeId) -> TypedNode {
        TypedNode { id: graph.add(Node::Lookup(ending, self.numbers.clone())), value_type: self.value_type }
    }

    /// The first whose rule holds for him, or else 0.
    pub fn judge(&self, binder: &mut Binder, who: ScopeId) -> NodeId {
        let none = binder.graph.number(0);
        let holds: Vec<_> =
            self.iter().map(|name| binder.value_or(who, &format!("endings.{name}"), none.into())).collect();
        binder.graph.first_that_holds(&holds)
    }
}

impl Deref for Endings {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.names
    }
}
