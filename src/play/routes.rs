//! Where play goes after a phase, by the names of phases.

use crate::eval::plan::Route;
use crate::formula::graph::{Graph, NodeId};

/// A phase by what happens in it, and by the side that it happens to where each has its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PhaseName(&'static str, usize);

impl PhaseName {
    pub const fn new(name: &'static str) -> Self {
        Self(name, 0)
    }

    pub const fn of_side(self, side: usize) -> Self {
        Self(self.0, side)
    }
}

/// Routes with their conditions, of which the first that holds is taken.
#[derive(Debug, Clone, Default)]
pub(crate) struct Routes {
    conditions: Vec<NodeId>,
    routes: Vec<Route<PhaseName>>,
}

/// All the routes out of a phase, and the node that gives the index of the one taken.
#[derive(Debug, Clone)]
pub(crate) struct Exits {
    pub(super) taken: NodeId,
    pub(super) routes: Vec<Route<PhaseName>>,
}

impl Routes {
    pub fn when(mut self, condition: NodeId, route: Route<PhaseName>) -> Self {
        self.conditions.push(condition);
        self.routes.push(route);
        self
    }

    /// Play is fastest if this last route is the likeliest.
    pub fn otherwise(mut self, route: Route<PhaseName>, graph: &mut Graph) -> Exits {
        self.routes.insert(0, route);
        Exits { taken: graph.first_that_holds(&self.conditions), routes: self.routes }
    }
}
