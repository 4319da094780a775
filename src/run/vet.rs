//! Building every variant once before any is played, so that all mistakes show at the start.

use indexmap::{IndexMap, IndexSet};

use super::player::Player;
use super::runner::Runner;
use super::scenario::Scenario;
use crate::error::{Error, Problem, Result};
use crate::games::game::Game;
use crate::games::rows::Layout;
use crate::rules::{audit, typos};

/// So many variants keep their games and tallies. Any more are built, played and dropped in a stream.
pub(super) const MOST_KEPT: usize = 16;
const MOST_WARNINGS: usize = 20;

/// What the variants have to show between them.
#[derive(Default)]
pub(super) struct Vetted {
    /// Each metric, and whether it is a headline.
    pub metrics: IndexMap<String, bool>,
    /// Each distinct table of rows.
    pub layouts: Vec<Layout>,
    warnings: Vec<Problem>,
    errors: Error,
    /// The causes of those errors, before a variant's name was added.
    causes: IndexSet<String>,
}

impl Vetted {
    fn note(&mut self, game: &dyn Game) {
        for metric in &game.sheet().metrics {
            if !self.metrics.contains_key(&metric.name) {
                self.metrics.insert(metric.name.clone(), metric.headline);
            }
        }
        for layout in game.layouts() {
            if !self.layouts.contains(&layout) {
                self.layouts.push(layout);
            }
        }
        for warning in game.warnings() {
            if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    /// A mistake of the base is one of every variant too, and is told once.
    fn refuse(&mut self, player: &Player, mut error: Error) {
        error.problems.retain(|problem| !self.causes.contains(&problem.cause));
        self.causes.extend(error.problems.iter().map(|problem| problem.cause.clone()));
        self.errors.add(player.blame(error));
    }
}

pub(super) fn vet(runner: &Runner, scenario: &Scenario, players: &mut [Player]) -> Result<Vetted> {
    let mut vetted = Vetted::default();
    let keep = players.len() <= MOST_KEPT;
    runner.observer.begin("reading the rules", players.len() as u64);
    for group in players.chunks_mut(MOST_KEPT.max(runner.threads())) {
        let games = runner.each(group.iter_mut(), Player::game);
        for (player, game) in group.iter_mut().zip(games) {
            match game {
                Ok(game) => vetted.note(&*game),
                Err(error) => vetted.refuse(player, error),
            }
            if !keep {
                player.forget();
            }
        }
        runner.observer.advance(group.len() as u64);
        if vetted.errors.is_full() {
            break;
        }
    }
    let (stack, patches) = (&scenario.stack, players.iter().map(|player| &player.variant.patch));
    if !vetted.errors.problems.is_empty() {
        let mut errors = vetted.errors;
        errors.add(typos(&stack.kind, &stack.base, patches, &errors));
        // What the scenario lacks has no line of its own.
        errors.problems.iter_mut().for_each(|problem| _ = problem.place.get_or_insert_with(|| stack.place.clone()));
        return Err(errors.in_order());
    }
    let idle = audit(&stack.kind, &stack.base, patches)?;
    idle.iter().chain(&vetted.warnings).for_each(|warning| runner.observer.warn(warning));
    // Under `--strict` they stop the run before it is played.
    runner.observer.warnings()?;
    Ok(vetted)
}
