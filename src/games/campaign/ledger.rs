//! A campaign's metrics, and the counters that they are made of.

use super::metrics::*;
use super::roster::RosterGladiator;
use super::schema::CampaignSchema;
use super::steps::ranges::CounterBounds;
use super::steps::{OwnMetric, Steps};
use crate::bind::EffectMoment;
use crate::error::Place;
use crate::eval::Bounds;
use crate::id::Id;
use crate::play::metrics::{FIRED, LEFT, SURVIVAL, WIN_RATE};
use crate::play::planned::confine;
use crate::stats::metric_key::{MetricFamily, MetricKey};
use crate::stats::schema::{CounterId, Estimator, Metric, MetricSchema};

/// A win in fixed point, which any two to six stables can split.
pub(crate) const WIN: i64 = 60;
/// A win that any leaders can split again.
pub(crate) const LEAD: i64 = WIN * WIN;
/// Survival is followed through no more bouts than this, and the lead through no more games.
const LONGEST_CAREER: u64 = 500;

/// The index in the tally of each thing that a campaign counts, such as deaths. What is counted for each stable or
/// rank has consecutive counters, and its field holds the first.
#[derive(Debug)]
pub(crate) struct CounterLayout {
    pub wins: CounterId,
    /// Campaigns whose best score is shared.
    pub ties: CounterId,
    pub games: CounterId,
    pub bouts: CounterId,
    pub deaths: CounterId,
    pub accolades: CounterId,
    /// Men who won the rudis, the wooden sword that frees a man.
    pub rudii: CounterId,
    pub recruits: CounterId,
    /// The places for men that stables have as play begins.
    pub berths: CounterId,
    pub blackballed: CounterId,
    pub entered: CounterId,
    pub fell: CounterId,
    pub died_in_bouts: CounterId,
    /// Losers who died. It leaves out a winner who dies under a house rule.
    pub fell_and_died: CounterId,
    /// Duels that ran into the limit on attacks.
    pub capped: CounterId,
    pub endings: CounterId,
    /// Appeals to the crowd: one counter for all ranks together, then one for each rank.
    pub appeals: CounterId,
    pub spared: CounterId,
    pub bids: CounterId,
    pub bought: CounterId,
    pub type_bouts: CounterId,
    pub type_wins: CounterId,
    /// Two counters for each of a career's first `longest` bouts: men who died in it, and men who entered it.
    pub survival: CounterId,
    pub longest: usize,
    pub alive: CounterId,
    pub freed: CounterId,
    pub attacks: CounterId,
    pub arrivals: CounterId,
    /// How often each effect fired: those of the campaign's moments, and then those of the duel's.
    pub fired: CounterId,
    pub fired_in_duels: CounterId,
    /// Men whom effects had leave, by each name.
    pub left: CounterId,
    /// For each of the first `leads` games: the leaders' share of the win, and then [`LEAD`] if there were leaders.
    pub leaders: CounterId,
    pub leads: usize,
    /// How many games the campaign's book had recorded before this run.
    pub played: u64,
    /// The sum of each of the user's metrics of appeals.
    pub of_appeals: CounterId,
    /// The sum of each of the user's metrics of stables, with a counter for each stable.
    pub of_stables: CounterId,
}

impl CounterLayout {
    pub fn new(schema: &mut MetricSchema, cast: &CampaignSchema, steps: &Steps, veterans: usize, played: u64) -> Self {
        let mut run = |count: usize| schema.counter_run(count);
        let (stables, types) = (cast.stables.len(), cast.types.len());
        let games = steps.games.saturating_sub(played).max(1);
        let leads = games.min(LONGEST_CAREER) as usize;
        let longest = (games * steps.rounds).min(LONGEST_CAREER) as usize;
        Self {
            wins: run(stables),
            ties: run(1),
            games: run(1),
            bouts: run(1),
            deaths: run(1),
            accolades: run(1),
            rudii: run(1),
            recruits: run(1),
            berths: run(1),
            blackballed: run(1),
            entered: run(1),
            fell: run(1),
            died_in_bouts: run(1),
            fell_and_died: run(1),
            capped: run(1),
            endings: run(cast.endings.len()),
            appeals: run(1 + cast.ranks.len()),
            spared: run(1 + cast.ranks.len()),
            bids: run(1),
            bought: run(1),
            type_bouts: run(types),
            type_wins: run(types),
            survival: run(2 * longest),
            longest,
            alive: run(veterans),
            freed: run(veterans),
            attacks: run(1),
            arrivals: run(steps.arrivals.len()),
            fired: run(cast.effects.names.len()),
            fired_in_duels: run(cast.fired.len()),
            left: run(cast.leavings.len()),
            leaders: run(2 * leads),
            leads,
            played,
            of_appeals: run(steps.appeal_metrics.len()),
            of_stables: run(steps.stable_metrics.len() * stables),
        }
    }

    /// The means per campaign, which are also columns of its row.
    pub fn totals(&self) -> [(&'static MetricFamily, CounterId); 6] {
        let Self { games, bouts, deaths, accolades, rudii, recruits, .. } = *self;
        [
            (&GAMES, games),
            (&BOUTS, bouts),
            (&DEATHS, deaths),
            (&ACCOLADES, accolades),
            (&RUDII, rudii),
            (&RECRUITS, recruits),
        ]
    }

    pub fn add_metrics(
        &self,
        schema: &mut MetricSchema,
        cast: &CampaignSchema,
        steps: &Steps,
        veterans: &[RosterGladiator],
    ) {
        let stables = cast.stables.len() as i64;
        for (sum, (name, _)) in self.wins.onwards().zip(&cast.stables) {
            schema.add(WIN_RATE.of(name), Estimator::Mean { sum, scale: WIN }).headline();
        }
        for (family, sum) in self.totals() {
            schema.add(family.key(), Estimator::Mean { sum, scale: 1 }).within(0, i64::MAX);
        }
        schema.add(BERTHS.key(), Estimator::Mean { sum: self.berths, scale: stables }).within(0, i64::MAX);
        schema.add(BLACKBALL_RATE.key(), Estimator::Mean { sum: self.blackballed, scale: stables });
        rate(schema, DEATH_RATE.key(), self.died_in_bouts, self.entered);
        rate(schema, LOSER_DEATH_RATE.key(), self.fell_and_died, self.fell).headline();
        for (of, name) in self.endings.onwards().zip(&cast.endings) {
            rate(schema, ENDING.of(name), of, self.bouts);
        }
        rate(schema, MERCY_RATE.key(), self.spared, self.appeals);
        for (at, rank) in (1..).zip(&cast.ranks) {
            rate(schema, MERCY_RATE_BY_RANK.of(rank), self.spared + at, self.appeals + at);
        }
        rate(schema, AUCTION_SUCCESS_RATE.key(), self.bought, self.bids);
        for (at, name) in cast.types.iter().enumerate() {
            rate(schema, TYPE_WIN_RATE.of(name), self.type_wins + at, self.type_bouts + at);
        }
        for steps in 1..=self.longest {
            schema.add(SURVIVAL.at(steps as i64), Estimator::Survival { first: self.survival, steps });
        }
        for (counter, man) in self.alive.onwards().zip(veterans) {
            schema.add(ALIVE.of(&man.name), Estimator::Share(counter));
        }
        if cast.duel.is_some() {
            rate(schema, ATTACKS.key(), self.attacks, self.bouts).within(0, i64::MAX);
        }
        for (counter, man) in self.freed.onwards().zip(veterans) {
            schema.add(FREED.of(&man.name), Estimator::Share(counter));
        }
        for (sum, arrival) in self.arrivals.onwards().zip(&steps.arrivals) {
            schema.add(ARRIVALS.of(&arrival.name), Estimator::Mean { sum, scale: 1 }).within(0, i64::MAX);
        }
        let effects = cast.effects.names.iter().chain(cast.fired.iter().map(|fired| &fired.0));
        for (sum, name) in self.fired.onwards().zip(effects) {
            schema.add(FIRED.of(name), Estimator::Mean { sum, scale: 1 }).within(0, i64::MAX);
        }
        let is_named =
            |name: &String| cast.effects.endings(|at| at != EffectMoment::BeforeVerdict).any(|it| it.0 == *name);
        for (sum, name) in self.left.onwards().zip(&cast.leavings).filter(|it| is_named(it.1)) {
            schema.add(LEFT.of(name), Estimator::Mean { sum, scale: 1 }).within(0, i64::MAX);
        }
        for games in 0..self.leads {
            let won = self.leaders + 2 * games;
            rate(schema, LEADER_WINS.at(self.played as i64 + games as i64 + 1), won, won + 1);
        }
        // A metric of the scenario's own keeps the name.
        if steps.appeal_metrics.iter().all(|(own, _)| own.key != TIE_RATE.name) {
            schema.add(TIE_RATE.key(), Estimator::Share(self.ties));
        }
    }

    /// Adds the user's metrics, and says which they are.
    pub fn add_own_metrics(
        &self,
        schema: &mut MetricSchema,
        cast: &CampaignSchema,
        steps: &Steps,
    ) -> Vec<(usize, Place)> {
        let mut all = Vec::new();
        if steps.appeal_metrics.is_empty() && steps.stable_metrics.is_empty() {
            return all;
        }
        let ranges = CounterBounds::new(cast, steps);
        let of_appeals = ranges.written(&steps.settling[1][0]);
        let of_stables = ranges.outputs(&steps.scoring).split_off(steps.scoring.writes.len());
        let mut add = |own: &OwnMetric, key: MetricKey, figure: Estimator, bounds: Bounds| {
            all.push((schema.metrics.len(), own.place.clone()));
            confine(schema.add(key, figure), bounds);
        };
        for (of, (own, field)) in self.of_appeals.onwards().zip(&steps.appeal_metrics) {
            add(own, MetricKey::own(&own.key, None), Estimator::Ratio { of, per: self.appeals }, of_appeals[field]);
        }
        let each = steps.stable_metrics.iter().zip(of_stables);
        let each = each.flat_map(|metric| cast.stables.iter().map(move |stable| (metric, stable.0)));
        for (sum, ((own, bounds), stable)) in self.of_stables.onwards().zip(each) {
            add(own, MetricKey::own(&own.key, Some(stable)), Estimator::Mean { sum, scale: 1 }, bounds);
        }
        all
    }
}

fn rate(schema: &mut MetricSchema, key: MetricKey, of: CounterId, per: CounterId) -> &mut Metric {
    schema.add(key, Estimator::Ratio { of, per })
}
