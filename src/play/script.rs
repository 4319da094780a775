//! The one narrator of plans. Each phase brings a scene, which says in the game's words what was worked out in it.

use std::sync::Arc;

use super::routes::PhaseName;
use super::story::{Story, described};
use crate::eval::plan::Route;
use crate::eval::scalar::{Roll, TrialPoint, Walker};
use crate::formula::graph::NodeId;

/// Tells one stage of play. The rolls that it leaves untold go with the next line.
pub(crate) type Scene = Arc<dyn Fn(&mut SceneContext) + Send + Sync>;

pub(crate) fn scene(tell: impl Fn(&mut SceneContext) + Send + Sync + 'static) -> Scene {
    Arc::new(tell)
}

/// The narrator of a plan: a [`Scene`] that writes lines of a story for its opening, each phase, its end and a fault.
#[derive(Clone)]
pub(crate) struct Script {
    pub(super) opening: Scene,
    pub(super) phases: Vec<(PhaseName, Scene)>,
    pub(super) closing: Scene,
    pub fault: Scene,
    /// Slots that each hold the index of a man. The first sides roll for those men, and the cast's own sides follow.
    pub seats: Vec<NodeId>,
}

/// The context handed to a [`Scene`]: the values and rolls of the current stage of play, and the story to write to.
pub(crate) struct SceneContext<'a, 'p, 's> {
    pub walker: &'a mut Walker<'p>,
    /// Who rolls the dice of each side.
    pub names: Vec<&'a str>,
    pub route: Route<PhaseName>,
    story: &'a mut Story<'s>,
    depth: usize,
    /// Rolls that no line of the story has shown yet.
    untold: Vec<Roll>,
}

impl Script {
    /// Adds a stage to a story whose outermost lines stand at `depth`.
    pub fn tell(&self, cast: &[String], depth: usize, stage: TrialPoint, walker: &mut Walker, story: &mut Story) {
        let untold = walker.rolls();
        let (scene, route) = match stage {
            TrialPoint::Start => (&self.opening, Route::Stay),
            TrialPoint::Step { phase, route } => (&self.phases[phase].1, route.map(|next| self.phases[next].0)),
            TrialPoint::Finish => (&self.closing, Route::End),
            TrialPoint::Fault => (&self.fault, Route::End),
        };
        // Before the first tick no slot can be read.
        let seated = self.seats.iter().map(|&seat| if walker.tick() == 0 { 0 } else { walker.ask(seat).unwrap_or(0) });
        let names = seated.map(|man| &cast[man as usize]).chain(cast).map(String::as_str).collect();
        let mut telling = SceneContext { walker, names, route, story, depth, untold };
        scene(&mut telling);
        // What only the scene asked for was not rolled in play.
        telling.walker.keep_rolls(telling.untold);
    }
}

impl SceneContext<'_, '_, '_> {
    /// A node's value in this step, or 0 if it has none.
    pub fn value(&mut self, id: NodeId) -> i64 {
        self.walker.ask(id).unwrap_or(0)
    }

    /// The index of one who is counted from 1, unless the node is 0.
    pub fn index(&mut self, id: NodeId) -> Option<usize> {
        usize::try_from(self.value(id) - 1).ok()
    }

    /// A line, with every roll so far.
    pub fn say(&mut self, depth: usize, text: impl Into<String>) {
        let names = if self.names.len() > 1 { &self.names[..] } else { &[] };
        let rolls = described(self.walker, &std::mem::take(&mut self.untold), names);
        self.story.beat(self.depth + depth, text, rolls);
    }

    /// A line, with the rolls of those nodes that pass a test.
    pub fn say_with(&mut self, rolled: impl Fn(NodeId) -> bool, depth: usize, text: impl Into<String>) {
        let others: Vec<Roll> = self.untold.extract_if(.., |roll| !rolled(roll.node)).collect();
        self.say(depth, text);
        self.untold = others;
    }

    /// Whether one of the nodes that pass a test has a roll still to be told.
    pub fn has_rolled(&self, rolled: impl Fn(NodeId) -> bool) -> bool {
        self.untold.iter().any(|roll| rolled(roll.node))
    }

    /// A line about one side or about nobody, with only those rolls `before` a node that are his, or nobody's.
    pub fn say_of(&mut self, side: Option<usize>, before: NodeId, depth: usize, text: impl Into<String>) {
        let (graph, sides) = (&self.walker.plan.graph, self.names.len());
        let is_his = |roll: &mut Roll| {
            roll.node < before && graph.origin(roll.node).map(|it| it.side).filter(|&it| it < sides) == side
        };
        let rolls: Vec<Roll> = self.untold.extract_if(.., is_his).collect();
        self.story.beat(self.depth + depth, text, described(self.walker, &rolls, &[""; 0]));
    }

    /// A line that rests on no roll.
    pub fn remark(&mut self, depth: usize, text: impl Into<String>) {
        self.story.say(self.depth + depth, text);
    }

    /// Leaves the rolls so far out of the story.
    pub fn skip_rolls(&mut self) {
        self.untold.clear();
    }
}
