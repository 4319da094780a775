//! The order of play of `mercy`. All cases share its dice, so that they differ by their claims alone.

use super::metrics::SPARED;
use crate::bind::{Binder, Scope, ScopeCase, ScopeId, ScopeType};
use crate::error::Result;
use crate::eval::plan::Plan;
use crate::eval::scalar::Walker;
use crate::formula::graph::NodeId;
use crate::play::builder::PlanBuilder;
use crate::play::cast;
use crate::play::game::Game;
use crate::play::planned::PlannedGame;
use crate::play::script::scene;
use crate::rules::Rules;

/// The facts that a case may give beside its rank.
pub(super) const CLAIMS: [&str; 4] = ["accolades", "dealt", "taken", "unconscious"];

pub(super) fn build(rules: &Rules) -> Result<Box<dyn Game>> {
    let (mut binder, mut game) = (Binder::new(rules), PlannedGame::default());
    for (name, case) in cast::members(rules)? {
        let who = enter(&mut binder, ScopeCase::new(name, [Some(case)]));
        let appeal = Appeal::bind(&mut binder, who);
        game.share_with_column(SPARED.of(name), appeal.spared).headline();
        game.own_metrics(&mut binder, who, name);
        binder.check_keys(who);
        let verdict = scene(move |telling| telling.say(0, appeal.tell(telling.walker, telling.names[0])));
        let mut script = PlanBuilder::default().script(scene(|_| ()), verdict);
        script.fault = scene(|telling| telling.say(0, format!("{} appeals, and play stops here.", telling.names[0])));
        game.add(Plan::step(binder.take_graph([]), game.outputs()), script, vec![name.to_owned()]);
    }
    game.finish(binder)
}

/// A case before the crowd, with the facts that it gives and the defaults of the rest.
pub(crate) fn enter<'r>(binder: &mut Binder<'r>, case: ScopeCase<'r>) -> ScopeId {
    let mut scope = Scope::new(binder.rules, &["mercy"], ScopeType::Plain("mercy")).with(case);
    scope.starting = std::rc::Rc::new(CLAIMS.map(String::from).into());
    let who = binder.enter(scope);
    cast::give_listed(binder, who, "rank");
    who
}

/// The graph nodes of a fallen man's appeal to the crowd for mercy.
#[derive(Debug, Clone)]
pub(crate) struct Appeal {
    pub spared: NodeId,
    /// The roll, the modifier and the threshold, for a story.
    terms: [Option<NodeId>; 3],
}

impl Appeal {
    pub fn bind(binder: &mut Binder, who: ScopeId) -> Self {
        let spared = binder.holds(who, "spared");
        Self { spared, terms: ["roll", "modifier", "threshold"].map(|word| binder.peek(who, word)) }
    }

    pub fn tell(&self, walker: &Walker, name: &str) -> String {
        let sum = match self.terms.map(|term| walker.needed(term?)) {
            [Some(roll), Some(modifier), Some(threshold)] => {
                format!(" rolls {roll}{modifier:+} against {threshold}, and")
            }
            _ => String::new(),
        };
        let verdict = if walker.needed(self.spared) == Some(1) { "spares him" } else { "has him put to death" };
        format!("{name} appeals. The crowd{sum} {verdict}.")
    }
}
