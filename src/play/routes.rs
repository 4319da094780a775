//! Where play goes after a phase, by the names of phases.

use crate::eval::plan::Route;
use crate::formula::graph::{Graph, NodeId};

/// The identifier of a phase of a plan: a name such as `attack`, the side that acts, where each has its own phase, and
/// how many steps further it lies, where effects add phases to that one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PhaseName(&'static str, usize, usize);

impl PhaseName {
    pub const fn new(name: &'static str) -> Self {
        Self(name, 0, 0)
    }

    pub const fn of_side(self, side: usize) -> Self {
        Self(self.0, side, self.2)
    }

    pub const fn further(self) -> Self {
        Self(self.0, self.1, self.2 + 1)
    }
}

/// All the routes out of a phase, and the node that gives the index of the one taken.
#[derive(Debug, Clone)]
pub(crate) struct Exits {
    pub(super) taken: NodeId,
    pub(super) routes: Vec<Route<PhaseName>>,
}

impl Exits {
    /// Play takes the first route whose condition holds. It is fastest if `otherwise` is the likeliest.
    pub fn new(graph: &mut Graph, when: &[(NodeId, Route<PhaseName>)], otherwise: Route<PhaseName>) -> Self {
        let (conditions, mut routes): (Vec<_>, Vec<_>) = when.iter().copied().unzip();
        routes.insert(0, otherwise);
        Self { taken: graph.first_that_holds(&conditions), routes }
    }
}
