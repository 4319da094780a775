//! A look's formula, parted into what each member gives whoever asks, and what the asker brings.

use std::sync::Arc;

use crate::eval::Evaluator;
use crate::eval::plan::Plan;
use crate::formula::graph::{Graph, Node, NodeId};

/// A look in which no member has to be tried against each asker.
pub(crate) struct PartedLook {
    /// Answers what [`Share::at`](super::standings::Share::at) reads.
    pub(super) share: Part,
    /// In a ranking: answers the asker's mark, such as `my.skill + 5`.
    pub(super) mark: Option<Part>,
    /// Whether an earlier input of the same step has the same shares, and so has just brought them up to date.
    pub(super) follows: bool,
}

/// Some of what a plan works out.
pub(super) struct Part {
    pub evaluator: Arc<Evaluator>,
    /// The index of each of its inputs among those of the whole plan.
    pub inputs: Vec<usize>,
}

impl PartedLook {
    /// `each` answers a member's value, and perhaps whether he counts. `asked` marks its inputs that are the asker's.
    pub(super) fn of(each: &Plan, asked: &[bool]) -> Option<Self> {
        let mut graph = each.graph.clone();
        graph.probes.clear();
        let answers = match each.outputs[..] {
            [value] => vec![value, graph.number(1)],
            [value, counts] => vec![value, graph.holds(counts)],
            _ => return None,
        };
        if !asked.contains(&true) {
            return Some(Self { share: Part::of(&graph, answers), mark: None, follows: false });
        }
        let asked: Vec<_> =
            graph.ids().filter(|&id| matches!(graph[id], Node::Input(input, _) if asked[input])).collect();
        let ranking = graph.ranking(&answers, graph.ids().next()?, &asked)?;
        let key = graph.guarded_key(&ranking);
        let share = Part::of(&graph, ranking.cases.into_iter().flatten().chain([key]).collect());
        Some(Self { share, mark: Some(Part::of(&graph, vec![ranking.mark])), follows: false })
    }
}

impl Part {
    fn of(whole: &Graph, outputs: Vec<NodeId>) -> Self {
        let mut graph = whole.clone();
        let index = |id| if let Node::Input(index, _) = whole[id] { Some(index) } else { None };
        let inputs = graph.index_inputs(outputs.iter().copied()).into_iter().filter_map(index).collect();
        Self { evaluator: Evaluator::new(Plan::step(graph, outputs)).into(), inputs }
    }
}
