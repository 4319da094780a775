//! The listener that counts what each campaign of a block comes to.

use std::ops::{AddAssign, Range};

use super::bound::Campaign;
use super::events::{Bouts, Departures, Event, Listener};
use super::fields::*;
use super::ledger::{LEAD, WIN};
use super::world::{ManOrigin, World};
use crate::id::Id;
use crate::play::population::{Cells, Field, GROUP, Mask, NewValue, Seat, Trace};
use crate::stats::schema::CounterId;

/// The listener that counts what happens in a block of campaigns, for its metrics.
pub(crate) struct MetricCounter<'a> {
    campaign: &'a Campaign,
    /// A row for each counter of the [`CounterLayout`](super::ledger::CounterLayout).
    counts: CountGrid<i64>,
    /// A row for each [`BoutEffect`], as `fates` has for each [`Fate`]. Several counters are derived from these.
    verdicts: CountGrid<i32>,
    fates: CountGrid<i32>,
    /// Careers by their number of bouts. Two rows for each: those that ended otherwise, and by death in the last.
    lengths: CountGrid<i32>,
    /// Two rows for each type: its bouts, and its wins.
    types: CountGrid<i32>,
    /// Bouts by how they ended: a row for those in which nobody fell, then one for each ending.
    endings: CountGrid<i32>,
    /// After each games, for each campaign: a bit for each stable that leads.
    leaders: Vec<Vec<u8>>,
}

/// A table of counts, with a row for each thing counted and a column for each campaign of a block.
pub(crate) struct CountGrid<T> {
    campaigns: usize,
    cells: Vec<T>,
}

/// What one bout did to one man.
struct BoutEffect {
    /// 0 if he made no appeal to the crowd, or else one more than the index of his rank.
    appeal: usize,
    fell: bool,
    dead: bool,
    accolade: bool,
}

impl BoutEffect {
    fn count(campaign: &Campaign) -> usize {
        8 * (1 + campaign.ranks.len())
    }

    #[inline(always)]
    fn row(&self) -> usize {
        self.appeal << 3 | usize::from(self.fell) << 2 | usize::from(self.dead) << 1 | usize::from(self.accolade)
    }

    fn of_row(row: usize) -> Self {
        Self { appeal: row >> 3, fell: row & 4 != 0, dead: row & 2 != 0, accolade: row & 1 != 0 }
    }
}

impl<T: Copy + Default + AddAssign> CountGrid<T> {
    /// Keeps the rows from sharing cache sets.
    const GAP: usize = 16;

    fn new(rows: usize, campaigns: usize) -> Self {
        Self { campaigns, cells: vec![T::default(); rows * (campaigns + Self::GAP)] }
    }

    pub fn row(&self, row: usize) -> &[T] {
        &self.cells[row * (self.campaigns + Self::GAP)..][..self.campaigns]
    }

    /// What adds to one campaign's count in a row.
    #[inline(always)]
    fn open(&mut self) -> impl FnMut(usize, usize, T) {
        let (cells, width) = (&mut self.cells[..], self.campaigns + Self::GAP);
        move |row, campaign, more| cells[row * width + campaign] += more
    }

    fn add(&mut self, counter: CounterId, more: impl IntoIterator<Item = impl Into<T>>) {
        let row = &mut self.cells[counter.index() * (self.campaigns + Self::GAP)..][..self.campaigns];
        for (count, more) in row.iter_mut().zip(more) {
            *count += more.into();
        }
    }

    /// Adds a row of another grid to some counters.
    fn add_row(&mut self, counters: impl IntoIterator<Item = CounterId>, row: &[impl Copy + Into<T>]) {
        for counter in counters {
            self.add(counter, row.iter().copied());
        }
    }
}

impl Listener for MetricCounter<'_> {
    fn hear(&mut self, event: &Event, world: &World, _: &[Trace]) {
        let ledger = &self.campaign.ledger;
        let campaigns = self.counts.campaigns;
        match *event {
            Event::ExclusionsSettled(exclusions) => {
                self.count(ledger.blackballed, exclusions.campaign, exclusions.blackballed.len() as i64);
            }
            Event::GamesBegin if world.game <= self.campaign.past.games + 1 => {
                for berths in world.population[BERTHS].small().chunks(campaigns) {
                    self.counts.add(ledger.berths, berths.iter().copied());
                }
            }
            Event::Joined { men, origin: ManOrigin::Recruited } => {
                for &man in men.iter() {
                    self.count(ledger.recruits, world.campaign(man), 1);
                }
            }
            Event::Bids { bidding, bought, .. } => {
                for (counter, stables) in [(ledger.bids, bidding), (ledger.bought, bought)] {
                    let mut sums = vec![0; campaigns];
                    for flags in stables.flags().chunks(campaigns) {
                        for (sum, flag) in sums.iter_mut().zip(flags) {
                            *sum += flag;
                        }
                    }
                    self.counts.add(counter, sums);
                }
            }
            Event::Settled(bouts, ref wave) => self.count_bouts(world, bouts, wave.clone()),
            Event::Leading(leaders) => self.leaders.push(leaders.to_vec()),
            Event::Arriving { arrival, stables } => {
                for row in stables.flags().chunks(campaigns) {
                    self.counts.add_row([ledger.arrivals + arrival], row);
                }
            }
            Event::Fired { effect, subjects, .. } => {
                for &subject in subjects {
                    self.count(ledger.fired + effect.number, world.campaign(subject), 1);
                }
            }
            Event::Setting(field, values) => self.count_setting(world, field, values),
            Event::Dismissed(man, name) => self.count(ledger.left + name, world.campaign(man), 1),
            Event::Leaving(men) => self.count_careers(world, men),
            Event::Scored { over, metrics } => self.count_scores(world, over, metrics),
            _ => {}
        }
    }
}

impl<'a> MetricCounter<'a> {
    pub fn new(campaign: &'a Campaign, trials: &Range<u64>) -> Self {
        let campaigns = (trials.end - trials.start) as usize;
        let grid = |rows| CountGrid::new(rows, campaigns);
        Self {
            campaign,
            counts: CountGrid::new(campaign.schema.counters, campaigns),
            types: grid(2 * campaign.types.len()),
            verdicts: grid(BoutEffect::count(campaign)),
            fates: grid(Fate::ALL.len()),
            lengths: grid(2 * (campaign.ledger.longest + 1)),
            endings: grid(1 + campaign.endings.len()),
            leaders: Vec::new(),
        }
    }

    #[inline(always)]
    fn count(&mut self, counter: CounterId, campaign: usize, more: i64) {
        self.counts.open()(counter.index(), campaign, more);
    }

    #[inline(never)]
    fn count_bouts(&mut self, world: &World, bouts: &Bouts, wave: Range<usize>) {
        let Campaign { ledger, steps, .. } = self.campaign;
        let population = &world.population;
        let column = |field, side| &population.side(field, side).small()[wave.clone()];
        let (per_trial, seats) = (population.per_trial, &bouts.seats[0][wave.clone()]);
        let (mut campaigns, mut rows) = (vec![0_u16; seats.len()], [(); 2].map(|()| vec![0_u16; seats.len()]));
        population.engine.run(
            #[inline(always)]
            || {
                campaigns.iter_mut().zip(seats).for_each(|(campaign, &seat)| *campaign = per_trial.place(seat) as u16);
                for (side, rows) in rows.iter_mut().enumerate() {
                    let judged = column(APPEAL, side).iter().zip(column(ENDING, side));
                    let outcomes = column(DEAD, side).iter().zip(column(ACCOLADE, side));
                    for (row, ((&appeal, &ending), (&dead, &accolade))) in rows.iter_mut().zip(judged.zip(outcomes)) {
                        let [fell, dead, accolade] = [ending != 0, dead != 0, accolade != 0];
                        *row = BoutEffect { appeal: appeal as usize, fell, dead, accolade }.row() as u16;
                    }
                }
            },
        );
        let (mut endings, mut verdicts) = (self.endings.open(), self.verdicts.open());
        let fallen = column(ENDING, 0).iter().zip(column(ENDING, 1));
        for ((&campaign, (&first, &second)), rows) in campaigns.iter().zip(fallen).zip(rows[0].iter().zip(&rows[1])) {
            let campaign = usize::from(campaign);
            // Seldom do both fall, and nobody asks how many stood.
            let (one, other) = (first.max(second), first.min(second));
            endings(one as usize, campaign, 1);
            if other != 0 && other != one {
                endings(other as usize, campaign, 1);
            }
            verdicts(usize::from(*rows.0), campaign, 1);
            verdicts(usize::from(*rows.1), campaign, 1);
        }
        for side in 0..2 {
            for (field, counters) in &self.campaign.chosen {
                let mut count = self.counts.open();
                let seats = bouts.seats[side][wave.clone()].iter();
                population.side(*field, side).values().zip(wave.start, seats, |times, &seat| {
                    for counter in counters[population.at(GROUP, seat) as usize] {
                        count(counter.index(), world.campaign(seat), times);
                    }
                });
            }
            let of_duels = [(ledger.capped, CAPPED), (ledger.attacks, ATTACKS)]
                .into_iter()
                .filter(|_| side == 0 && steps.script.is_some());
            let own = ledger.of_appeals.onwards().zip(steps.appeal_metrics.iter().map(|(_, field)| *field));
            let fired = ledger.fired_in_duels.onwards().zip(self.campaign.fired.iter().copied()).filter(|_| side == 0);
            for (counter, field) in own.chain(of_duels).chain(fired) {
                let values = population.side(field, side).values().part(wave.clone());
                if values.count_raised(population.engine) > 0 {
                    let mut count = self.counts.open();
                    values.zip(0, campaigns.iter(), |value, &campaign| count(counter.index(), campaign.into(), value));
                }
            }
        }
    }

    fn count_setting(&mut self, world: &World, field: Field, values: &[NewValue]) {
        for &NewValue { seat, old, new, .. } in values {
            let campaign = world.campaign(seat);
            if field != TYPE {
                self.count(self.campaign.ledger.accolades, campaign, new - old);
                continue;
            }
            // A career is counted as it ends, for the type that he then has.
            for (row, so_far) in
                [ENTERED, WINS].into_iter().map(|field| world.population.at(field, seat) as i32).enumerate()
            {
                self.types.open()(2 * old as usize + row, campaign, so_far);
                self.types.open()(2 * new as usize + row, campaign, -so_far);
            }
        }
    }

    #[inline(never)]
    fn count_careers(&mut self, world: &World, men: &Departures) {
        let Campaign { ledger, veterans, .. } = self.campaign;
        let population = &world.population;
        let campaigns = population.per_trial;
        let [kinds, entered, wins] = [TYPE, ENTERED, WINS].map(|field| population[field].small());
        let (mut fates, mut lengths, mut types) = (self.fates.open(), self.lengths.open(), self.types.open());
        for (&seat, &fate) in men.seats.iter().zip(&men.fates) {
            let (campaign, seat) = (campaigns.place(seat), seat as usize);
            let (kind, bouts) = (kinds[seat] as usize, entered[seat] as usize);
            let died_in_the_last = fate.is_death_in_a_bout() & (bouts <= ledger.longest);
            fates(fate as usize, campaign, 1);
            types(2 * kind, campaign, entered[seat].into());
            types(2 * kind + 1, campaign, wins[seat].into());
            lengths(2 * bouts.min(ledger.longest) + usize::from(died_in_the_last), campaign, 1);
        }
        if veterans.is_empty() {
            return;
        }
        for (&seat, &fate) in men.seats.iter().zip(&men.fates).filter(|(_, fate)| !fate.is_death()) {
            let id = population.at(ID, seat) as usize;
            if id <= veterans.len() {
                let mut count = self.counts.open();
                count((ledger.alive + (id - 1)).index(), campaigns.place(seat), 1);
                count((ledger.freed + (id - 1)).index(), campaigns.place(seat), (fate == Fate::Freed).into());
            }
        }
    }

    fn count_scores(&mut self, world: &World, over: &Mask, metrics: &[Cells]) {
        let ledger = &self.campaign.ledger;
        for campaign in over.seats().into_iter().map(|seat| seat as usize) {
            let stables = world.population.groups_of(campaign);
            let won = |stable: Seat| world.population[PLACE].at(stable as usize) == 1;
            let winners = stables.clone().filter(|&stable| won(stable)).count() as i64;
            self.count(ledger.ties, campaign, i64::from(winners > 1));
            self.count(ledger.games, campaign, world.game as i64);
            for (counter, stable) in ledger.wins.onwards().zip(stables.clone()) {
                self.count(counter, campaign, if won(stable) { WIN / winners } else { 0 });
            }
            let bits = (0..).zip(stables.clone()).map(|(bit, stable)| u8::from(won(stable)) << bit);
            self.count_leaders(campaign, bits.sum());
            let values = metrics.iter().flat_map(|metric| stables.clone().map(|stable| metric.at(stable as usize)));
            for (counter, value) in ledger.of_stables.onwards().zip(values) {
                self.count(counter, campaign, value);
            }
        }
    }

    /// `winners` has a bit for each stable that won.
    fn count_leaders(&mut self, campaign: usize, winners: u8) {
        let mut count = self.counts.open();
        for (games, leaders) in
            self.leaders.iter().map(|all| all[campaign]).enumerate().filter(|(_, leaders)| *leaders != 0)
        {
            let won = (self.campaign.ledger.leaders + 2 * games).index();
            let share = LEAD as u32 * (leaders & winners).count_ones() / (leaders.count_ones() * winners.count_ones());
            count(won, campaign, share.into());
            count(won + 1, campaign, LEAD);
        }
    }

    /// Works out the counters that follow from the verdicts, fates, lengths and endings.
    pub fn close(self) -> CountGrid<i64> {
        let Self { campaign, mut counts, verdicts, fates, lengths, types, endings, .. } = self;
        let Campaign { ledger, endings: names, .. } = campaign;
        for kind in 0..campaign.types.len() {
            counts.add_row([ledger.type_bouts + kind], types.row(2 * kind));
            counts.add_row([ledger.type_wins + kind], types.row(2 * kind + 1));
        }
        for row in 0..BoutEffect::count(campaign) {
            let BoutEffect { appeal, fell, dead, accolade } = BoutEffect::of_row(row);
            let is_spared = appeal > 0 && !dead;
            let counted = [
                (true, ledger.entered),
                (fell, ledger.fell),
                (fell && dead, ledger.fell_and_died),
                (accolade, ledger.accolades),
                (appeal > 0, ledger.appeals),
                (appeal > 0, ledger.appeals + appeal),
                (is_spared, ledger.spared),
                (is_spared, ledger.spared + appeal),
            ];
            counts.add_row(those_that_hold(counted), verdicts.row(row));
        }
        let entered = counts.row(ledger.entered.index()).to_vec();
        counts.add(ledger.bouts, entered.into_iter().map(|men| men / 2));
        for fate in Fate::ALL {
            let counted = [
                (fate.is_death_in_a_bout(), ledger.died_in_bouts),
                (fate.is_death(), ledger.deaths),
                (fate == Fate::Freed, ledger.rudii),
            ];
            counts.add_row(those_that_hold(counted), fates.row(fate as usize));
        }
        for ending in 0..names.len() {
            counts.add_row([ledger.endings + ending], endings.row(1 + ending));
        }
        // He was at risk in every bout up to his last.
        let mut at_risk = vec![0_i32; counts.campaigns];
        for bouts in (1..=ledger.longest).rev() {
            let [others, dead] = [0, 1].map(|died| lengths.row(2 * bouts + died));
            for (men, (others, dead)) in at_risk.iter_mut().zip(others.iter().zip(dead)) {
                *men += others + dead;
            }
            let deaths = ledger.survival + 2 * (bouts - 1);
            counts.add_row([deaths], dead);
            counts.add_row([deaths + 1], &at_risk);
        }
        counts
    }
}

fn those_that_hold<const N: usize>(counted: [(bool, CounterId); N]) -> impl Iterator<Item = CounterId> {
    counted.into_iter().filter_map(|(holds, counter)| holds.then_some(counter))
}
