//! A campaign's rules, bound as the steps that its order of play calls on.

mod bout;
mod counters;
mod draft;
mod lots;
pub(super) mod ranges;
mod scopes;
mod settling;

use draft::StepBuilder;
use indexmap::IndexSet;
pub(super) use lots::{Drawn, Lots};
pub(super) use scopes::SPECIALIST;

use super::company::CampaignSchema;
use super::fields::*;
use super::roster::Veteran;
use super::step::{Input, Step};
use crate::bind::{Binder, MAX_METRIC, Scope, ScopeId, ScopeType};
use crate::error::{Place, Problem};
use crate::formula::Arithmetic::*;
use crate::formula::graph::{Node, NodeId};
use crate::formula::steps::StepFunction;
use crate::games::duel::fight::MAX_STEPS;
use crate::rules::roster::MAX_BERTHS;

const MAX_ROUNDS: i64 = 10_000;

pub(super) struct Steps {
    pub games: u64,
    pub rounds: u64,
    pub pairs_by_rank: bool,

    pub arena_start: Step,
    pub stable_start: Step,
    /// Answers how many berths go to the preferred type.
    pub plan_berths: Step,
    pub starting_skill: Step,
    pub man_start: Option<Step>,
    pub lots: Lots,

    /// The scores as games begin, if some rule reads `place`.
    pub standing: Option<Step>,
    /// Answers who `fights`, and gives his rank.
    pub muster: Step,
    pub matches: Option<Step>,
    pub bout: Step,
    pub settling: Vec<Step>,
    /// The first part of settling by itself, for a card.
    pub verdict: Option<Step>,

    /// The counters of men, stables and the arena.
    pub after_games: [Option<Step>; 3],
    pub perishes: Option<Step>,
    pub over: Option<Step>,
    /// The limits on bidding.
    pub market: Step,
    /// Answers 1 if it bought, 2 if it failed and may not bid again for that man, else 0.
    pub bid: Step,
    pub recovery: Step,
    /// Answers whether it `recruits`.
    pub recruiting: Step,
    pub recruit_skill: Step,
    /// The scores, and the user's metrics of each stable.
    pub reckoning: Step,

    pub appeal_metrics: Vec<Own>,
    pub stable_metrics: Vec<Own>,
}

/// A metric of the user's own, and the lane field that it is written to.
pub(super) struct Own {
    pub key: String,
    pub place: Place,
    pub field: Field,
}

impl Steps {
    /// `classes` are the tables that trainers roll on.
    pub fn bind<'r>(
        binder: &mut Binder<'r>,
        company: &mut CampaignSchema<'r>,
        veterans: &[Veteran],
        classes: IndexSet<&'r str>,
        card: bool,
    ) -> Self {
        let referee = binder.enter(Scope::new(binder.rules, &["campaign"], ScopeType::Plain("campaign")));
        let (games, rounds) = length(binder, referee);
        let pairs_by_rank = binder.choice(referee, "pairing", "pairing", &["rank", "random"]) == 0;
        let by_duel = binder.choice(referee, "bout", "kind of bout", &["duel", "quick"]) == 0;
        let [appeal_metrics, stable_metrics] = ["mercy", "campaign"].map(|table| own_metrics(binder, company, table));
        let appeals: Vec<(&str, Field)> = appeal_metrics.iter().map(|own| (own.key.as_str(), own.field)).collect();

        let mut draft = StepBuilder::new(binder, company);
        draft.sort_counters();
        let bout = if by_duel { draft.duel() } else { draft.quick_bout() };
        let settling = draft.settling(&appeals);
        // Each of the steps from `bout` on writes only what those before it read, so their order matters.
        Self {
            games,
            rounds,
            pairs_by_rank,
            settling,
            verdict: card.then(|| draft.verdict_alone()),
            muster: draft.muster(),
            matches: draft.matches(),
            after_games: [FieldOwner::Man, FieldOwner::Stable, FieldOwner::Arena].map(|level| draft.after_games(level)),
            perishes: draft.if_ever(FieldOwner::Man, "perishes"),
            over: draft.if_ever(FieldOwner::Arena, "over"),
            market: draft.market(),
            bid: draft.bid(),
            recovery: draft.recovery(),
            recruiting: draft.recruiting(),
            recruit_skill: draft.skill("recruit_skill"),
            starting_skill: draft.skill("starting_skill"),
            plan_berths: draft.plan_berths(),
            reckoning: draft.scores(&stable_metrics),
            lots: draft.lots(classes),
            bout: draft.finish_bout(bout),
            man_start: draft.man_start(),
            stable_start: draft.stable_start(veterans),
            arena_start: draft.arena_start(),
            standing: draft.company.read.contains(&PLACE).then(|| draft.scores(&[])),
            appeal_metrics,
            stable_metrics,
        }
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

fn own_metrics<'r>(binder: &Binder<'r>, company: &mut CampaignSchema<'r>, table: &str) -> Vec<Own> {
    let entries = company.any_stable(binder.rules, table).entries("metrics").into_iter();
    entries
        .map(|(key, entry)| Own {
            key: key.to_owned(),
            place: entry.key().clone(),
            field: company.field(FieldOwner::Lane),
        })
        .collect()
}

impl StepBuilder<'_, '_> {
    fn anyone(&mut self, level: FieldOwner) -> ScopeId {
        match level {
            FieldOwner::Man | FieldOwner::Lane => self.man(0, "campaign"),
            FieldOwner::Stable => self.stable(0, false),
            FieldOwner::Arena => self.arena(false),
        }
    }

    fn answer(&mut self, id: NodeId) -> Step {
        self.set(ANSWER, 0, id);
        self.step()
    }

    /// The step that answers a rule, unless that is `false` for all.
    fn answer_if_ever(&mut self, rule: NodeId, answer: NodeId) -> Option<Step> {
        let never = matches!(self.binder.graph[rule], Node::Number(0));
        Some(self.answer(answer)).filter(|_| !never)
    }

    fn if_ever(&mut self, level: FieldOwner, key: &str) -> Option<Step> {
        let who = self.anyone(level);
        let rule = self.binder.number(who, key);
        self.answer_if_ever(rule, rule)
    }

    fn verdict_alone(&mut self) -> Step {
        self.after_bout = true;
        self.verdict(&[]);
        self.after_bout = false;
        self.step()
    }

    fn muster(&mut self) -> Step {
        let (man, stable) = (self.man(0, "campaign"), self.stable(0, false));
        let (fights, rank) = (self.binder.holds(man, "fights"), self.rank(stable));
        self.set(RANK, 0, rank);
        self.answer(fights)
    }

    fn matches(&mut self) -> Option<Step> {
        let [a, b] = self.pair("campaign").map(|who| self.binder.number(who, "match"));
        let either = self.binder.graph.or(a, b);
        self.answer_if_ever(a, either)
    }

    fn after_games(&mut self, level: FieldOwner) -> Option<Step> {
        let who = self.anyone(level);
        // The arena has no stable's tables, but `[stable]` is played with `[campaign]`.
        if level == FieldOwner::Arena {
            let stable = self.binder.rules.table("stable");
            self.binder[who].played.splice(0..0, stable);
        }
        self.set_counters(who, "after_games", level);
        Some(self.step()).filter(|step| !step.writes.is_empty())
    }

    fn limit_specialists(&mut self) -> ScopeId {
        let stable = self.stable(0, false);
        let most = self.binder.number(stable, "max_specialists");
        self.set(MAX_SPECIALISTS, 0, most);
        stable
    }

    fn market(&mut self) -> Step {
        self.limit_specialists();
        let bidder = self.bidder();
        let most = self.binder.within(bidder, "max_failures", 0..=MAX_STEPS);
        self.set(MAX_FAILURES, 0, most);
        self.step()
    }

    fn bid(&mut self) -> Step {
        let bidder = self.bidder();
        let [bought, retry, skill] = ["bought", "retry", "bought_skill"].map(|key| self.binder.number(bidder, key));
        let graph = &mut self.binder.graph;
        let (zero, spent) = (graph.number(0), graph.number(2));
        let failed = graph.choose(retry, zero, spent);
        let (skill, answer) = (graph.choose(bought, skill, zero), graph.number_if(bought, 1, failed));
        self.set(NEW_SKILL, 0, skill);
        self.set_counters(bidder, "after_bid", FieldOwner::Stable);
        self.set_counters(bidder, "after_bid", FieldOwner::Arena);
        self.check_names(bidder, FieldOwner::Stable);
        self.answer(answer)
    }

    fn recovery(&mut self) -> Step {
        let (man, stable) = (self.man(0, "campaign"), self.stable(0, false));
        let (light, healing) = (self.binder.number(stable, "light_wounds"), self.binder.number(man, "healing"));
        let (wounds, mending) = (self.get(WOUNDS, 0), self.get(MENDING, 0));
        let graph = &mut self.binder.graph;
        let (slight, left) = (graph.apply(AtMost, wounds, light), graph.apply(Subtract, wounds, healing));
        let (heals, left) = (graph.or(slight, mending), graph.clamp(left, 0, draft::MAX_WOUNDS));
        let (wounds, mending) = (graph.number_if(heals, 0, left), graph.not(heals));
        self.set_told(WOUNDS, 0, wounds, "wounds");
        self.set(MENDING, 0, mending);
        self.step()
    }

    fn recruiting(&mut self) -> Step {
        let stable = self.limit_specialists();
        let recruits = self.binder.number(stable, "recruits");
        self.answer(recruits)
    }

    fn skill(&mut self, key: &str) -> Step {
        let stable = self.stable(0, false);
        let skill = self.binder.number(stable, key);
        self.set(SKILL, 0, skill);
        self.step()
    }

    fn plan_berths(&mut self) -> Step {
        let (stable, prefers) = (self.limit_specialists(), self.get(PREFERS, 0));
        let keys = ["preferred_berths", "max_preferred", "max_preferred_specialists"];
        let ([wanted, most, most_specialists], specialist) =
            (keys.map(|key| self.binder.number(stable, key)), self.is_specialist(prefers));
        let most = self.binder.graph.choose(specialist, most_specialists, most);
        let berths = self.binder.graph.apply(Min, wanted, most);
        self.answer(berths)
    }

    fn scores(&mut self, metrics: &[Own]) -> Step {
        let stable = self.stable(0, false);
        for own in metrics {
            let value = self.binder.metric(stable, &own.key);
            self.set(own.field, 0, value);
        }
        let score = self.binder.number(stable, "score");
        self.set(SCORE, 0, score);
        self.step()
    }

    fn man_start(&mut self) -> Option<Step> {
        let man = self.newcomer(FieldOwner::Man);
        self.start(man, FieldOwner::Man);
        Some(self.step()).filter(|step| !step.writes.is_empty())
    }

    fn stable_start(&mut self, veterans: &[Veteran]) -> Step {
        let (stable, which) = (self.newcomer(FieldOwner::Stable), self.get(WHICH, 0));
        let [men, accolades] = [|_: &Veteran| 1, Veteran::accolades].map(|of| {
            let sum = |stable| (stable as i64, veterans.iter().filter(|man| man.stable == stable).map(of).sum());
            self.binder.graph.lookup(which, StepFunction::new(0, (0..self.company.stables.len()).map(sum)))
        });
        let zero = self.binder.graph.number(0);
        for (key, field, otherwise) in [("accolades", HONOURS, accolades), ("rudii", RUDII, zero)] {
            let earned = self.binder.within_or(stable, key, otherwise, -MAX_METRIC..=MAX_METRIC);
            self.binder[stable].keyed_fact(key, earned);
            self.set(field, 0, earned);
        }
        let berths = self.binder.within(stable, "berths", 0..=MAX_BERTHS as i64);
        let (berths, blackball_at) =
            (self.binder.graph.apply(Max, berths, men), self.binder.number(stable, "blackball_at"));
        self.binder[stable].keyed_fact("berths", berths);
        self.set(BERTHS, 0, berths);
        self.set(BLACKBALL_AT, 0, blackball_at);
        self.start(stable, FieldOwner::Stable);
        let total = self.binder.totals.first().map(|total| total.of.place.clone());
        let step = self.step();
        if step.inputs.iter().any(|(input, _)| matches!(input, Input::Total(_) | Input::Field(SIZE))) {
            let cause = "a stable's berths, counters and rolled traits start before it has men, so they cannot read \
                         `total` or `size`";
            let help =
                "start it at a number, and set it in `[campaign.after_games]`, where `game == 1` is the first time";
            self.binder.errors.add(Problem { place: total, ..Problem::new(cause) }.help(help));
        }
        step
    }

    fn arena_start(&mut self) -> Step {
        let arena = self.newcomer(FieldOwner::Arena);
        self.start(arena, FieldOwner::Arena);
        self.step()
    }
}
