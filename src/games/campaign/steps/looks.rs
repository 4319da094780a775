//! Looks across `men`, `everyone` and `stables`, as inputs of a step.

use super::builder::{PendingLook, StepBuilder, UnfinishedStep};
use crate::bind::{Binder, GroupLook};
use crate::error::Problem;
use crate::eval::plan::Plan;
use crate::formula::Function;
use crate::formula::graph::{Graph, Node, NodeId};
use crate::play::population::{Aggregate, LookedAt, Step};

/// How deep one look may lie within another.
const MAX_NESTING: usize = 3;

type Convert<'a> = &'a dyn Fn(&mut Binder, NodeId) -> NodeId;

impl StepBuilder<'_, '_> {
    /// `step` is the one that asks, and `depth` is how many looks that lies within. With `convert` it stands for the
    /// members of an effect's group, whose values are converted so, and who may roll any rule.
    pub fn aggregate(
        &mut self,
        look: &PendingLook,
        step: &UnfinishedStep,
        depth: usize,
        convert: Option<Convert>,
    ) -> Aggregate {
        let GroupLook { function, ref place, .. } = look.look;
        if depth == MAX_NESTING {
            let problem = Problem::new(format!("this `{}` reads itself, or lies within three others", function.name()));
            self.binder.errors.add(problem.at(place).help("keep the inner one in a counter of the stable"));
        }
        let asked = self.asked(&look.look, step, depth);
        let over = match look.look.group {
            "men" => LookedAt::Group,
            "everyone" => LookedAt::Trial,
            _ => LookedAt::Groups,
        };
        let each = self.each(look, over, depth, convert);
        Aggregate::new(function, over, each, asked, look.take_part)
    }

    /// The step that answers the asker's values that `my.` leads.
    fn asked(&mut self, look: &GroupLook, step: &UnfinishedStep, depth: usize) -> Option<Step> {
        let changes = |node: &Node| match node {
            Node::Dice { term, .. } => !term.once,
            node => matches!(node, Node::Slot(_) | Node::Tick | Node::Retry),
        };
        if step.is_duel && step.closed.graph.reaches(look.mine.clone(), changes) {
            let cause = "a group is looked across as the bout begins, but `my.` here reads what changes in it";
            let help = "read `my.skill`, `my.starting_wounds` or a campaign's counter";
            self.binder.errors.add(Problem::new(cause).at(&look.place).help(help));
            return None;
        }
        (!look.mine.is_empty()).then(|| self.finish(step.answering(look.mine.clone()), Plan::step, depth + 1))
    }

    fn each(&mut self, look: &PendingLook, over: LookedAt, depth: usize, convert: Option<Convert>) -> Step {
        // Others of his stable may be fresh from their bouts.
        let outer = std::mem::replace(&mut self.after_bout, true);
        let tables = ["mercy", "quick_bout", "auction"];
        let table = tables.into_iter().find(|table| *table == look.look.table).unwrap_or("campaign");
        let member = match (over, table) {
            (LookedAt::Groups, "auction") => self.bidder(),
            (LookedAt::Groups, _) => self.stable(0, false),
            _ => self.man(0, table),
        };
        let mut share = self.binder.share_of(&look.look, member);
        share.value.id = convert.map_or(share.value.id, |convert| convert(self.binder, share.value.id));
        let answers = share.answers(&mut self.binder.graph);
        // A `total` of his men may read any rule, which is then rolled anew.
        let is_own_total = look.look.function == Function::Total && over == LookedAt::Group;
        if !look.take_part && !is_own_total && convert.is_none() {
            self.binder.errors.keep(check_rolled(&self.binder.graph, answers.clone(), &look.look));
        }
        self.after_bout = outer;
        self.played_for = look.take_part.then(|| self.binder[member].scope_type);
        let unfinished = UnfinishedStep { asked: share.asked, ..self.close(answers, Vec::new()) };
        self.finish(unfinished, Plan::step, depth + 1)
    }
}

/// Refuses a member's value that needs the dice of a rule, though he takes no part in the step.
fn check_rolled(graph: &Graph, answers: Vec<NodeId>, look: &GroupLook) -> Result<(), Problem> {
    let is_rolled = |&id: &NodeId| matches!(graph[id], Node::Dice { term, .. } if !term.once);
    let mut origins = graph.reached(answers, &[]).into_iter().filter(is_rolled).filter_map(|id| graph.origin(id));
    let Some(origin) = origins.find(|origin| *origin.rule != *look.rule()) else { return Ok(()) };
    let cause = format!("this needs everyone's `{}`, which they do not roll at this point", origin.word);
    let problem = Problem::new(cause).in_rule(look.rule()).at(&look.place);
    Err(problem.help("of others, read only what needs no die; a counter can keep a roll for later"))
}
