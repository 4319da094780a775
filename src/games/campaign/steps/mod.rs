//! A campaign's rules, bound as the steps that its order of play calls on.

mod arrivals;
mod between;
mod bout;
mod builder;
mod counters;
mod effects;
mod founding;
mod looks;
mod lots;
mod pairing;
pub(crate) mod ranges;
mod scopes;
mod settling;

use std::sync::Arc;

pub(crate) use arrivals::{Arrival, ROLLED};
pub(crate) use between::OwnMetric;
use builder::StepBuilder;
pub(crate) use effects::CampaignEffects;
use indexmap::IndexSet;
pub(crate) use lots::{StableOdds, TypeTables};
pub(crate) use pairing::PairingSteps;
pub(crate) use scopes::SPECIALIST;

use super::fields::{ACCOLADES, PLACE, TYPE};
use super::roster::{RosterGladiator, StableHonours};
use super::schema::CampaignSchema;
use crate::bind::{Binder, Scope, ScopeId, ScopeType};
use crate::play::population::{Assignment, EffectSteps, Field, Level, Step, Writing};
use crate::play::script::Script;
use crate::rules::tree::RosterMan;

const MAX_ROUNDS: i64 = 10_000;

/// The use that a campaign's steps will be put to, which decides which of them are bound.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    Simulating,
    /// Simulating for `breakdown`, with the men of each bout grouped by the rule of this name.
    Grouping(&'a str),
    /// Playing or recording bouts one by one for a campaign book. The men listed join those of the roster.
    SingleBouts(&'a [RosterMan]),
}

/// A campaign's compiled rules: a [`Step`] for each moment of play, in order. What a step "answers" is what it returns.
pub(crate) struct Steps {
    pub games: u64,
    pub rounds: u64,
    pub pairs_by_rank: bool,

    pub arena_start: Step,
    /// Answers `blackball_at`.
    pub stable_start: Step,
    /// Answers how many of a new stable's berths, its places for men, go to the preferred type.
    pub plan_berths: Step,
    pub starting_skill: Step,
    pub man_start: Option<Step>,
    pub lots: TypeTables,

    /// The scores as games begin, if some rule reads `place`.
    pub standing: Option<Step>,
    /// Answers who `fights`, and gives his rank.
    pub muster: Step,
    pub pairing: PairingSteps,
    /// For `breakdown`: answers the group of a bout's first man. With the groups' names, if they are not numbers.
    pub grouping: Option<(Step, Option<Arc<[String]>>)>,
    pub bout: Step,
    /// How to narrate a bout, if bouts are duels.
    pub script: Option<Script>,
    /// What settles a bout: before the effects of `before_verdict`, between them and those of `after_bout`, and after.
    pub settling: [Vec<Step>; 3],
    pub effects: CampaignEffects,
    pub single: Option<SingleBoutSteps>,

    /// Update the counters of men, of stables and of the arena after each games.
    pub after_games: [Option<Step>; 3],
    pub perishes: Option<Step>,
    /// Answers each stable's score, to see who leads.
    pub score_so_far: Step,
    pub over: Option<Step>,
    pub arrivals: Vec<Arrival>,
    /// Sets the limits on bidding, and answers whether it bids at all.
    pub market: Step,
    /// Answers whether it bought, the new man's skill, and whether it bids again.
    pub bid: Step,
    pub recovery: Step,
    /// Answers whether it `recruits`.
    pub recruiting: Step,
    pub recruit_skill: Step,
    /// Sets the scores, and answers the user's metrics of each stable.
    pub scoring: Step,

    /// The user's metrics of appeals, each with the bout's field that it is written to.
    pub appeal_metrics: Vec<(OwnMetric, Field)>,
    pub stable_metrics: Vec<OwnMetric>,
}

/// The extra steps that a campaign book needs, to play or record bouts one by one.
pub(crate) struct SingleBoutSteps {
    /// Applies the endings and wounds of a bout that was fought at the table, in place of rolling it.
    pub given: Step,
    /// Decides the crowd's verdict alone, without the rest of settling a bout.
    pub verdict: Step,
}

impl Steps {
    /// `classes` are the tables that trainers roll on.
    pub fn bind<'r>(
        binder: &mut Binder<'r>,
        schema: &mut CampaignSchema<'r>,
        roster: (&[RosterGladiator], &[StableHonours]),
        classes: IndexSet<&'r str>,
        purpose: Purpose,
    ) -> Self {
        let referee = binder.enter(Scope::new(binder.rules, &["campaign"], ScopeType::Plain("campaign")));
        let (games, rounds) = length(binder, referee);
        super::secrets::check(binder);
        let pairs_by_rank = binder.choice(referee, "pairing", "pairing", &["rank", "random"]) == 0;
        let by_duel = binder.choice(referee, "bout", "kind of bout", &["duel", "quick"]) == 0;
        let [appeal_metrics, stable_metrics] = ["mercy", "campaign"].map(|table| own_metrics(binder, schema, table));
        let appeal_metrics: Vec<_> =
            appeal_metrics.into_iter().map(|own| (own, schema.fields.add(Level::Encounter))).collect();

        let builder = &mut StepBuilder::new(binder, schema);
        builder.takes_verdicts = matches!(purpose, Purpose::SingleBouts(_));
        counters::sort_counters(builder);
        let bout = if by_duel { bout::duel(builder) } else { bout::quick_bout(builder) };
        let settling = settling::settling(builder, &appeal_metrics);
        let verdict = builder.takes_verdicts.then(|| settling::verdict_alone(builder));
        // The steps are bound in the order in which they are written here.
        Self {
            effects: CampaignEffects::bind(builder),
            muster: between::muster(builder),
            pairing: PairingSteps::bind(builder),
            grouping: if let Purpose::Grouping(key) = purpose { Some(between::grouping(builder, key)) } else { None },
            after_games: [Level::Member, Level::Group, Level::Trial].map(|level| between::after_games(builder, level)),
            perishes: between::if_ever(builder, Level::Member, "perishes"),
            over: between::if_ever(builder, Level::Trial, "over"),
            score_so_far: between::score_so_far(builder),
            arrivals: arrivals::arrivals(builder),
            market: between::market(builder),
            bid: between::bid(builder),
            recovery: between::recovery(builder),
            recruiting: between::recruiting(builder),
            recruit_skill: founding::skill(builder, "recruit_skill"),
            starting_skill: founding::skill(builder, "starting_skill"),
            plan_berths: founding::plan_berths(builder),
            scoring: between::scores(builder, &stable_metrics),
            lots: lots::lots(builder, classes),
            script: bout.fight.as_ref().map(|fight| fight.script()),

            // Each of these writes only what some step bound before it reads.
            bout: bout::finish_bout(builder, bout),
            single: verdict.map(|verdict| SingleBoutSteps { given: bout::given_bout(builder), verdict }),
            man_start: founding::man_start(builder),
            stable_start: founding::stable_start(builder, roster),
            arena_start: founding::arena_start(builder),
            standing: builder.schema.read.contains(&PLACE).then(|| between::scores(builder, &[])),

            games,
            rounds,
            pairs_by_rank,
            settling,
            appeal_metrics,
            stable_metrics,
        }
    }

    pub fn single(&self) -> &SingleBoutSteps {
        self.single.as_ref().expect("the rules were bound for single bouts")
    }

    /// All that follow a bout, with those of the effects.
    pub fn of_settling(&self) -> Vec<&Step> {
        self.settling.iter().flatten().chain(self.effects.of_bouts().flat_map(EffectSteps::steps)).collect()
    }

    /// All that decide who dies of a single bout.
    pub fn of_a_verdict(&self) -> Vec<&Step> {
        let effects = self.effects.before_verdict.iter().flat_map(EffectSteps::steps);
        effects.chain([&self.single().verdict]).collect()
    }

    /// Whether settling one bout may bear on another of the same campaign.
    pub fn bouts_are_entangled(&self) -> bool {
        let steps = self.of_settling();
        let mut shared = steps
            .iter()
            .flat_map(|step| &step.writes)
            .filter(|it| matches!(it.field.level, Level::Group | Level::Trial));
        let is_more_than_his = |it: &Assignment| it.field == ACCOLADES || it.field == TYPE || &*it.label == "stable";
        self.effects.of_bouts().any(|effect| effect.reaches_others() || effect.assignments.iter().any(is_more_than_his))
            || steps.iter().any(|step| step.aggregates())
            || shared.any(|write| write.how == Writing::Sets || steps.iter().any(|step| step.heeds(write.field)))
    }

    /// Those that one stable's turn between games plays.
    pub fn of_a_turn(&self) -> impl Iterator<Item = &Step> {
        let always = [&self.market, &self.bid, &self.recovery, &self.recruiting, &self.recruit_skill, &self.lots.step];
        always.into_iter().chain(&self.man_start).chain(self.effects.join.iter().flat_map(EffectSteps::steps))
    }
}

fn length(binder: &mut Binder, referee: ScopeId) -> (u64, u64) {
    let [games, rounds] = ["games", "rounds"].map(|key| binder.constant(referee, key, 1..=MAX_ROUNDS));
    if games * rounds > MAX_ROUNDS {
        let what =
            format!("makes {games} games of {rounds} rounds, which is past the limit of 10,000 for games × rounds");
        let problem = binder.about(referee, if games < rounds { "rounds" } else { "games" }, &what);
        binder.errors.add(problem.help("play fewer games, or fewer rounds"));
    }
    (games as u64, rounds as u64)
}

fn own_metrics<'r>(binder: &Binder<'r>, schema: &CampaignSchema<'r>, table: &str) -> Vec<OwnMetric> {
    let entries = schema.any_stable(binder.rules, table).entries("metrics").into_iter();
    entries.map(|(key, entry)| OwnMetric { key: key.to_owned(), place: entry.key().clone() }).collect()
}
