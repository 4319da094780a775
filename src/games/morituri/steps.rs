//! Steps cut from the one graph that holds all the rules of a bout.

use crate::bind::{Binder, GroupLook, NOBODY};
use crate::error::Problem;
use crate::eval::plan::Plan;
use crate::formula::graph::{Node, NodeId};
use crate::play::population::{Aggregate, ClosedDraft, Field, FieldList, Input, Level, LookedAt, Step, StepDraft};

/// The groups of a man. Nobody has only the first.
pub(super) const GROUPS: &[&str] = &["everyone", "allies", "foes"];
/// How deep one look across a group may lie within another.
const MAX_NESTING: usize = 3;

/// Makes morituri's steps from the one graph that all its rules are bound in.
pub(super) struct StepMaker<'a, 'r> {
    pub binder: &'a mut Binder<'r>,
    pub draft: StepDraft,
    pub fields: FieldList,
}

/// A field, its new value, and what a story calls it.
pub(super) type FieldWrite<'a> = (Field, NodeId, &'a str);

impl StepMaker<'_, '_> {
    pub fn answering(&mut self, answers: Vec<NodeId>) -> Step {
        self.cut(self.draft.clone(), answers, &[], 0)
    }

    /// None if there is nothing to set.
    pub fn setting(&mut self, settings: &[FieldWrite]) -> Option<Step> {
        let mut draft = self.draft.clone();
        for &(field, value, label) in settings.iter() {
            draft.set_told(field, 0, value, label);
        }
        (!settings.is_empty()).then(|| Step { may_repeat: true, ..self.cut(draft, Vec::new(), &[], 0) })
    }

    /// Some nodes, and all that the looks among them work out for their askers and members.
    pub fn with_looks(&self, mut roots: Vec<NodeId>) -> Vec<NodeId> {
        // A look is listed after those within it.
        for look in self.binder.looks.iter().rev() {
            if self.binder.graph.reached(roots.clone(), &[]).contains(&look.node) {
                roots.extend(look.parts());
            }
        }
        roots
    }

    /// For each list of nodes, a step that rolls the dice beneath them that are rolled for all. From then on every
    /// step reads what they came to.
    pub fn roll_for_all<const N: usize>(&mut self, roots: [Vec<NodeId>; N]) -> [Option<Step>; N] {
        let graph = &self.binder.graph;
        let is_for_all = |&id: &NodeId| {
            matches!(graph[id], Node::Dice { .. }) && graph.origin(id).is_some_and(|origin| origin.side == NOBODY)
        };
        let dice: Vec<_> = graph.ids().filter(is_for_all).map(|id| (id, self.fields.add(Level::Trial))).collect();
        let steps = roots.map(|roots| {
            let reached = self.binder.graph.reached(self.with_looks(roots), &[]);
            let needed = dice.iter().filter(|(id, _)| reached.contains(id));
            self.setting(&needed.map(|&(id, field)| (field, id, "")).collect::<Vec<_>>())
        });
        for (index, &(id, field)) in dice.iter().enumerate() {
            self.binder.graph.replace(id, Node::Input(index, (i64::MIN, i64::MAX)));
            self.draft.supply(id, field, 0);
        }
        steps
    }

    /// `asked` are the inputs that stand for an asker's values, and `depth` is how many looks it lies within.
    fn cut(&mut self, draft: StepDraft, answers: Vec<NodeId>, asked: &[NodeId], depth: usize) -> Step {
        let closed = ClosedDraft { graph: self.binder.graph.clone(), draft, answers };
        closed.finish(Plan::step, |id| match asked.iter().position(|&input| input == id) {
            Some(index) => (Input::Asked(index), 0),
            None => {
                let look = self.binder.looks.iter().find(|look| look.node == id).cloned();
                let look = look.expect("an input that is no field is a look");
                if depth == MAX_NESTING {
                    let problem = Problem::new("this look across a group lies within three others").at(&look.place);
                    self.binder.errors.add(problem.help("keep the inner one in a counter"));
                    return (Input::Asked(0), 0);
                }
                (Input::Aggregate(self.aggregate(&look, depth).into()), 0)
            }
        })
    }

    pub fn aggregate(&mut self, look: &GroupLook, depth: usize) -> Aggregate {
        let share = look.share.as_ref().expect("one scope stands for every man");
        let answers = share.answers(&mut self.binder.graph);
        let over = match look.group {
            "allies" => LookedAt::RestOfGroup,
            "foes" => LookedAt::RestOfTrial,
            _ => LookedAt::Trial,
        };
        let each = self.cut(self.draft.clone(), answers, &share.asked, depth + 1);
        let asked = (!look.mine.is_empty()).then(|| self.cut(self.draft.clone(), look.mine.clone(), &[], depth + 1));
        Aggregate::new(look.function, over, each, asked, true)
    }
}
