//! A man's rank, which follows from `campaign.rank`.

use crate::bind::{Binder, Scope, ScopeId, ScopeType, TypedNode};
use crate::formula::graph::NodeId;

pub(in crate::games) const RANK: &str = "rank";

/// A man of a stable, for whom only his rank is worked out. He has no facts yet.
pub(in crate::games) fn unranked<'r>(binder: &Binder<'r>, stable: ScopeId) -> Scope<'r> {
    let mut scope = Scope::new(binder.rules, &["campaign"], ScopeType::Gladiator);
    scope.side = binder[stable].side;
    scope.links.clone_from(&binder[stable].links);
    scope.company = binder[stable].company;
    scope.within = Some(stable);
    scope.sole_rule = Some(RANK);
    scope
}

/// His rank, and its index in `names.rank`.
pub(in crate::games) fn rank_of<'r>(binder: &mut Binder<'r>, man: Scope<'r>) -> (TypedNode, NodeId) {
    let man = binder.enter(man);
    let value_type = binder.names.value_type("a rank", false);
    let rank = binder.value(man, RANK);
    let id = binder.check_type(man, RANK, rank, value_type);
    let index = binder.names.order(value_type).map_or(id, |order| binder.graph.lookup(id, order));
    let problem = binder.about(man, RANK, "gives a name that is no rank").help("give one of `names.rank`");
    let last = binder.rules.names(RANK).len() as i64 - 1;
    (TypedNode { id, value_type }, binder.graph.require(index, 0, last, problem))
}
