//! What is counted of the bouts: the metrics, and a row for each trial.

use super::field::{Spectacles, TrialBout, dying_together, leaders};
use super::metrics;
use super::rules::{LIVES, METRICS, MorituriRules, SCORE};
use super::tables::MAX_TEAMS;
use crate::bind::MAX_METRIC;
use crate::error::Error;
use crate::eval::Bounds;
use crate::id::Id;
use crate::play::game::Batch;
use crate::play::metrics::{FIRED, LEFT, SURVIVAL};
use crate::play::planned::{confine, taken_names};
use crate::play::rows::{RowColumn, Rows};
use crate::stats::metric_key::MetricKey;
use crate::stats::schema::{CounterId, Estimator, MetricSchema};
use crate::stats::tally::Tally;

/// One win in fixed point. Any number of teams up to 22 divides it; more lose under a millionth of it between them.
pub(super) const WIN: i64 = 232_792_560 * 2;

/// The columns after `trial`. Each team's survivors follow, and then its total of each of the user's metrics.
const WINNER: usize = 1;
const LAST_STANDING: usize = 2;
const BOUTS: usize = 3;
const EMPEROR: usize = 4;
const SURVIVORS: usize = 5;
const SIMULTANEOUS: usize = 6;
const OF_TEAMS: usize = 7;

/// Which counters of the tally and which columns of rows hold each thing that morituri counts.
pub(super) struct MetricLayout {
    pub schema: MetricSchema,
    pub columns: Vec<RowColumn>,
    /// The least and the most that a trial can add to each counter.
    pub bounds: Vec<Bounds>,
    /// The gladiators who enter. `survival` counts those who live through each bout.
    pub gladiators: CounterId,
    pub survival: Vec<CounterId>,
    pub bouts: CounterId,
    /// Trials in which someone outlives `max_bouts`.
    pub stopped: CounterId,
    /// Men who live through the first bout.
    pub survivors: CounterId,
    pub deaths: CounterId,
    /// Those of the first bout's `deaths` who died together with another man.
    pub simultaneous: CounterId,
    /// Each team's share of the win.
    pub wins: Vec<CounterId>,
    pub last_standing: Vec<CounterId>,
    /// The sum of each of the user's metrics, for each team.
    pub own: Vec<Vec<CounterId>>,
    /// How often each effect fires, and then how many men leave by each ending.
    happenings: Vec<CounterId>,
}

impl MetricLayout {
    pub fn new(rules: &MorituriRules, errors: &mut Error) -> Self {
        let (teams, men, mut bounds) = (&rules.teams, rules.men() as i64, Vec::new());
        let mut counter = |least: i64, most: i64| {
            bounds.push(Bounds::new(least, most));
            CounterId::new(bounds.len() - 1)
        };
        let [gladiators, survivors, deaths, simultaneous] = [(); 4].map(|()| counter(0, men));
        let (bouts, stopped) = (counter(0, rules.max_bouts as i64), counter(0, 1));
        let survival = (0..rules.max_bouts).map(|_| counter(0, men)).collect();
        let [wins, last_standing] = [(); 2].map(|()| teams.iter().map(|_| counter(0, WIN)).collect());
        let happenings = happenings(rules).map(|_| counter(0, men * rules.max_bouts as i64)).collect();
        let own = own_bounds(rules).map(|Bounds { least, most }| {
            teams.iter().map(|team| counter(least * team.size as i64, most * team.size as i64)).collect()
        });
        let mut record = Self {
            own: own.collect(),
            schema: MetricSchema { counters: bounds.len(), ..MetricSchema::default() },
            columns: columns(rules),
            bounds,
            gladiators,
            survival,
            bouts,
            stopped,
            survivors,
            deaths,
            simultaneous,
            wins,
            last_standing,
            happenings,
        };
        record.add_metrics(rules);
        errors.add(record.add_own_metrics(rules));
        record
    }

    fn add_metrics(&mut self, rules: &MorituriRules) {
        let schema = &mut self.schema;
        for (bout, &of) in (1..).zip(&self.survival) {
            schema.add(SURVIVAL.at(bout), Estimator::Ratio { of, per: self.gladiators }).headline =
                bout == 1 && rules.teams.iter().any(|team| team.is_of_gladiators());
        }
        let mean = |sum| Estimator::Mean { sum, scale: 1 };
        schema.add(metrics::BOUTS.key(), mean(self.bouts)).within(1, rules.max_bouts as i64);
        schema.add(metrics::SURVIVORS.key(), mean(self.survivors)).within(0, rules.men() as i64);
        schema.add(metrics::SIMULTANEOUS_RATE.key(), Estimator::Ratio { of: self.simultaneous, per: self.deaths });
        for (team, &sum) in rules.teams.iter().zip(&self.wins) {
            schema.add(metrics::WIN_RATE.of(&team.name), Estimator::Mean { sum, scale: WIN }).headline();
        }
        for (team, &sum) in rules.teams.iter().zip(&self.last_standing) {
            schema.add(metrics::LAST_STANDING.of(&team.name), Estimator::Mean { sum, scale: WIN });
        }
        for (key, &sum) in happenings(rules).zip(&self.happenings) {
            schema.add(key, mean(sum)).within(0, i64::MAX);
        }
    }

    /// Each is a mean over a team's men. Gives a mistake for each name that is taken.
    fn add_own_metrics(&mut self, rules: &MorituriRules) -> Error {
        let mut named = Vec::new();
        for (((key, place), counters), bounds) in rules.metrics.iter().zip(&self.own).zip(own_bounds(rules)) {
            for (team, &sum) in rules.teams.iter().zip(counters) {
                named.push((self.schema.metrics.len(), place.clone()));
                let figure = Estimator::Mean { sum, scale: team.size as i64 };
                confine(self.schema.add(MetricKey::own(key, Some(&team.name)), figure), bounds);
            }
        }
        taken_names(&self.schema, &named, &self.columns)
    }
}

fn happenings(rules: &MorituriRules) -> impl Iterator<Item = MetricKey> {
    let endings = rules.leaving.iter().flat_map(|leaving| leaving.endings.iter());
    rules.effect_names.iter().map(|name| FIRED.of(name)).chain(endings.map(|name| LEFT.of(name)))
}

fn own_bounds(rules: &MorituriRules) -> impl Iterator<Item = Bounds> {
    rules.verdict.evaluator.bounds()[METRICS..].iter().map(|bounds| bounds.cut_to(Bounds::around_zero(MAX_METRIC)))
}

fn columns(rules: &MorituriRules) -> Vec<RowColumn> {
    let teams = || rules.teams.iter().map(|team| team.name.as_str());
    let mut columns = vec![RowColumn::number("trial")];
    columns.extend(["winner", "last_standing"].map(|name| RowColumn::named(name, ["none"].into_iter().chain(teams()))));
    columns.extend(["bouts", "emperor", "survivors", "simultaneous"].map(RowColumn::number));
    for key in ["survivors"].into_iter().chain(rules.metrics.iter().map(|metric| metric.0.as_str())) {
        columns.extend(teams().map(|team| RowColumn::number(format!("{key}.{team}"))));
    }
    columns
}

/// Counts a block of morituri's trials into a tally and rows.
pub(super) struct MetricCounter<'a> {
    rules: &'a MorituriRules,
    record: &'a MetricLayout,
    tally: &'a mut Tally,
    first_trial: u64,
    pub rows: Option<Rows>,
    /// For each team, 1 if its men are gladiators.
    gladiatorial: [i64; MAX_TEAMS],
    gladiators: i64,
    /// Each team's share of a win, indexed by how many teams tie for it.
    shares: Vec<i64>,
    /// Scratch space for finding men who die together.
    room: Vec<i64>,
}

impl<'a> MetricCounter<'a> {
    pub fn new(rules: &'a MorituriRules, record: &'a MetricLayout, batch: &Batch, tally: &'a mut Tally) -> Self {
        let rows = batch.blank_rows(record.columns.len());
        let gladiatorial = std::array::from_fn(|at| rules.teams.get(at).map_or(0, |it| it.is_of_gladiators().into()));
        let gladiators = rules.teams.iter().zip(gladiatorial).map(|(team, counts)| team.size as i64 * counts).sum();
        let shares = (0..=rules.teams.len() as i64).map(|tied| WIN / tied.max(1)).collect();
        let (first_trial, room) = (batch.trials.start, Vec::new());
        Self { rules, record, tally, first_trial, rows, gladiatorial, gladiators, shares, room }
    }

    /// Counts the bout that has just been fought.
    pub fn note(&mut self, field: &mut Spectacles) {
        let (record, mut room) = (self.record, [0; MAX_TEAMS + 1]);
        for (what, trial) in field.happenings.counted.drain(..) {
            self.tally.add(record.happenings[what], trial, 1);
        }
        let (is_first, is_final) = (field.bout == 1, field.bout == self.rules.max_bouts);
        for bout in field.bouts() {
            let (men, trial) = (&field.men[bout.men.clone()], bout.trial);
            let [scores, lives] = [SCORE, LIVES].map(|output| &field.verdicts[output][bout.men.clone()]);
            let survivors: i64 = lives.iter().sum();
            let spared = men.iter().zip(lives).map(|(man, lives)| lives & self.gladiatorial[usize::from(man.team)]);
            self.tally.add(record.survival[field.bout - 1], trial, spared.sum());
            self.tally.add(record.bouts, trial, 1);
            if is_final {
                self.tally.add(record.stopped, trial, (survivors > 0).into());
            }
            let (leaders, is_last) = (leaders(men, scores, &mut room), is_final | (survivors == 0));
            let share = self.shares[leaders.len()];
            for &team in leaders {
                self.tally.add(record.last_standing[usize::from(team)], trial, share * i64::from(is_last));
                if is_first {
                    self.tally.add(record.wins[usize::from(team)], trial, share);
                }
            }
            let together = if is_first { dying_together(scores, lives, &mut self.room) } else { 0 };
            if is_first {
                self.tally.add(record.gladiators, trial, self.gladiators);
                self.tally.add(record.survivors, trial, survivors);
                self.tally.add(record.deaths, trial, men.len() as i64 - survivors);
                self.tally.add(record.simultaneous, trial, together);
            }
            for (counters, values) in record.own.iter().zip(&field.verdicts[METRICS..]) {
                for (man, &value) in men.iter().zip(&values[bout.men.clone()]) {
                    self.tally.add(counters[usize::from(man.team)], trial, value);
                }
            }
            if let Some(rows) = &mut self.rows {
                let row = (trial - self.first_trial) as usize;
                write(rows, row, field, &bout, leaders, together);
            }
        }
    }
}

/// Adds a bout to its trial's row. Teams that tie leave it without a name.
fn write(rows: &mut Rows, row: usize, field: &Spectacles, bout: &TrialBout, leaders: &[u8], together: i64) {
    let rules = field.rules;
    let (leader, teams) = (if let [only] = *leaders { i64::from(only) + 1 } else { 0 }, rules.teams.len());
    (rows[LAST_STANDING][row], rows[BOUTS][row]) = (leader, field.bout as i64);
    if field.bout == 1 {
        (rows[WINNER][row], rows[EMPEROR][row], rows[SIMULTANEOUS][row]) = (leader, bout.emperor, together);
    }
    for man in bout.men.clone() {
        let column = OF_TEAMS + usize::from(field.men[man].team);
        if field.bout == 1 {
            rows[SURVIVORS][row] += field.verdicts[LIVES][man];
            rows[column][row] += field.verdicts[LIVES][man];
        }
        for metric in 0..rules.metrics.len() {
            rows[column + (1 + metric) * teams][row] += field.verdicts[METRICS + metric][man];
        }
    }
}
