//! `munus odds`: the exact distribution of one formula.

use indexmap::IndexSet;

use super::chances::{self, chance_of, open, percent, stated};
use crate::answer::chart::{Chart, Dot, Plot, Series};
use crate::answer::results::Estimate;
use crate::answer::{Answer, Column, Text, TextTable, Wording};
use crate::bind::{Binder, Scope, ScopeType};
use crate::dice::{DiceModifiers, PoolQuery};
use crate::error::{Place, Problem, Result, Source, nearest};
use crate::eval::exact::{Budget, Distribution, solve};
use crate::eval::plan::Plan;
use crate::formula::{Expr, Form, parse};
use crate::rules::Rules;
use crate::run::pattern::admits;
use crate::stats::metric_key::{MetricFamily, MetricLabel, MetricSubject, Unit};
use crate::words;

const LABEL: &str = "formula";
/// More values than this make no table for people, and no list of metrics that fits in memory.
const MAX_ROWS: usize = 10_000;
const MAX_LISTED: usize = 250_000;
/// What is left out at either end of the usual values.
const TAIL: f64 = 0.05;
/// Chances that differ by less than this share of themselves are equal.
const ROUNDING: f64 = 1e-12;

static MEAN: MetricFamily = MetricFamily::new("mean", Unit::Amount, MetricLabel::Whole("mean"));
static CHANCE: MetricFamily =
    MetricFamily::new("p", Unit::Share, MetricLabel::Step(|value| format!("chance of {value}")));
static AT_LEAST: MetricFamily =
    MetricFamily::new("at_least", Unit::Share, MetricLabel::Step(|value| format!("chance of {value} or more")));

/// With `patterns` it tells only the metrics that they name. `listed` asks for every metric, as JSON and CSV do.
pub(crate) fn answer(formula: &str, rules: &Rules, patterns: &[String], listed: bool) -> Result<Answer> {
    let expr = parse(formula, &Place::whole(&Source::new(LABEL, formula)))?;
    let odds = FormulaOdds::new(distribution(&expr, rules)?);
    let wanted = listed || !patterns.is_empty();
    let metrics = if wanted { odds.metrics(patterns)? } else { vec![chances::figure(MEAN.key(), odds.mean())] };
    let mut answer = Answer::new(format!("The odds of {expr}"), chances::results("odds", Wording::PLAIN, metrics));
    answer.notes = terms_in_words(&expr);
    if !patterns.is_empty() {
        answer.tables.push(chances::table(&answer.results.metrics));
        return Ok(answer);
    }
    if expr.is_question() {
        answer.findings.push(odds.verdict().into());
        return Ok(answer);
    }
    answer.findings = odds.findings().into_iter().map(Text::from).collect();
    if odds.values.len() > 1 {
        answer.charts.push(odds.chart(answer.findings[0].to_string(), expr.to_string()));
        answer.tables.extend((odds.values.len() <= MAX_ROWS).then(|| odds.table()));
    }
    Ok(answer)
}

/// The formula may roll the weapons and tables of the rules.
fn distribution(expr: &Expr, rules: &Rules) -> Result<Distribution> {
    let known: Vec<&str> = rules.keys("weapons").chain(rules.keys("tables")).collect();
    if let Some((word, part)) = expr.walk().find_map(|part| Some((part.word().filter(|it| !known.contains(it))?, part)))
    {
        let near = nearest(word, &known).map(|near| format!("did you mean `{near}`?"));
        let help = near.unwrap_or("write a number in its place; only weapons and tables have names here".into());
        return Err(Problem::new(format!("`{word}` has no value here")).at(&part.place).help(help).into());
    }
    let mut binder = Binder::new(rules);
    let who = binder.enter(Scope::new(rules, &[], ScopeType::Fighter));
    let value = binder.formula(who, LABEL, expr);
    let plan = Plan::step(binder.take_graph([]), vec![value]);
    binder.finish()?;
    let remedy = "use fewer dice, or dice with fewer sides";
    let mut solution = solve(&plan, &[], &mut Budget::default().advising(remedy))?;
    Ok(solution.outputs.swap_remove(0))
}

/// How each dice term is read, but for a single plain die.
fn terms_in_words(formula: &Expr) -> Vec<String> {
    let mut sentences = IndexSet::new();
    let mut told: Option<&Expr> = None;
    for part in formula.walk() {
        let (term, query) = part.pool_query().unwrap_or((part, PoolQuery::Sum));
        let Form::Dice(dice) = &term.form else { continue };
        // A walk meets a call's dice right after the call.
        let is_told = told.replace(term).is_some_and(|told| std::ptr::eq(told, term));
        let is_one_plain_die = dice.modifiers == DiceModifiers::default() && dice.count.number() == Some(1);
        if !is_told && (!is_one_plain_die || query != PoolQuery::Sum) {
            let rolled = dice.with(dice.modifiers.bare());
            sentences.insert(format!("{part} is read as: roll {rolled}, {}.", dice.modifiers.describe(query)));
        }
    }
    sentences.into_iter().collect()
}

/// The exact chance of each value of the formula given to `munus odds`.
struct FormulaOdds {
    values: Distribution,
    /// The chance of each value or a greater one.
    at_least: Vec<f64>,
}

impl FormulaOdds {
    fn new(values: Distribution) -> Self {
        let mut at_least = vec![0.0; values.len() + 1];
        for (at, &(_, chance)) in values.iter().enumerate().rev() {
            at_least[at] = at_least[at + 1] + chance;
        }
        let total = at_least[0];
        at_least.pop();
        for sum in at_least.iter_mut() {
            *sum = open(*sum / total);
        }
        at_least[0] = 1.0;
        Self { values, at_least }
    }

    /// Counted from the middle value, so that the rounding is that of the spread.
    fn mean(&self) -> f64 {
        let middle = self.quantile(0.5) as f64;
        middle + self.values.iter().map(|&(value, chance)| (value as f64 - middle) * chance).sum::<f64>()
    }

    /// The greatest value that is reached with at least this chance.
    fn quantile(&self, chance: f64) -> i64 {
        self.values[self.at_least.partition_point(|&sum| sum >= chance * (1.0 - ROUNDING)) - 1].0
    }

    fn metrics(&self, patterns: &[String]) -> Result<Vec<Estimate>> {
        let each = self.values.iter().map(|&(value, chance)| chances::share(CHANCE.at(value), chance));
        let sums = self.values.iter().zip(&self.at_least);
        let sums = sums.map(|(&(value, _), &sum)| chances::share(AT_LEAST.at(value), sum));
        let all = [chances::figure(MEAN.key(), self.mean())].into_iter().chain(each).chain(sums);
        let mut metrics: Vec<_> = all.filter(|row| admits(patterns, &row.metric)).take(2 * MAX_LISTED + 2).collect();
        if metrics.len() > 2 * MAX_LISTED + 1 {
            let most = words::count(MAX_LISTED as u64);
            let problem = Problem::new(format!("the formula has more than {most} values, which are too many to list"));
            return Err(problem.help("name some, as in `--metric mean --metric at_least.100`").into());
        }
        for pattern in patterns {
            if !metrics.iter().any(|row| admits(std::slice::from_ref(pattern), &row.metric)) {
                metrics.push(self.unlisted(pattern)?);
            }
        }
        Ok(metrics)
    }

    /// A metric of a value that the formula never has.
    fn unlisted(&self, metric: &str) -> Result<Estimate, Problem> {
        let key = CHANCE.parse(metric).or_else(|| AT_LEAST.parse(metric)).unwrap_or_default();
        match *key.subject() {
            MetricSubject::Step(step) => {
                let is_sum = key.is_in(&AT_LEAST);
                Ok(chances::share(key, chance_of(&self.values, |&value| value == step || (is_sum && value > step))))
            }
            _ => Err(Problem::new(format!("`odds` has no metric `{metric}`"))
                .help("its metrics are `mean`, `p.VALUE` and `at_least.VALUE`, as in `at_least.10`")),
        }
    }

    /// For a formula that is true or false.
    fn verdict(&self) -> String {
        match self.values[..] {
            [(0, _)] => "It never holds.".into(),
            [_] => "It always holds.".into(),
            _ => format!("It holds with a chance of {}.", stated(chance_of(&self.values, |&value| value != 0))),
        }
    }

    fn findings(&self) -> Vec<String> {
        let (least, most) = (self.values[0].0, self.values[self.values.len() - 1].0);
        if least == most {
            return vec![format!("It is always {least}.")];
        }
        let mean = chances::figure(MEAN.key(), self.mean()).figure();
        let mut findings = vec![format!("It averages {mean}, and runs from {least} to {most}.")];
        let peak = self.values.iter().map(|value| value.1).fold(0.0, f64::max);
        let likeliest = self.values.iter().filter(|value| value.1 >= peak * (1.0 - ROUNDING));
        let likeliest: Vec<String> = likeliest.map(|value| value.0.to_string()).collect();
        match &likeliest[..] {
            all if all.len() == self.values.len() => {
                findings.push(format!("Each value has a chance of {}.", stated(peak)))
            }
            [one] => findings.push(format!("The likeliest value is {one}, with a chance of {}.", stated(peak))),
            few if few.len() <= 3 => {
                findings.push(format!("The likeliest values are {}, each {}.", words::listed(few), stated(peak)));
            }
            _ => {}
        }
        let (low, high) = (self.quantile(1.0 - TAIL), self.quantile(TAIL));
        if low < high && (low, high) != (least, most) && likeliest.len() < self.values.len() {
            let within = percent(chance_of(&self.values, |value| (low..=high).contains(value)));
            findings.push(format!("It lies from {low} to {high} in {within} of rolls."));
        }
        findings
    }

    fn chart(&self, title: String, along: String) -> Chart {
        let dot = |&(x, value): &(i64, f64)| Dot { x: x as f64, value, low: value, high: value };
        let series = Series::new(along.clone(), self.values.iter().map(dot).collect());
        let title = title.trim_end_matches('.').to_owned();
        let plot = Plot::Histogram { along, series };
        Chart { name: "odds".into(), title, measure: "Chance".into(), share: true, plot }
    }

    fn table(&self) -> TextTable {
        let (mut rows, mut at_most) = (Vec::new(), 0.0);
        for (at, &(value, chance)) in self.values.iter().enumerate() {
            at_most += chance;
            let at_most = if at + 1 == self.values.len() { 1.0 } else { open(at_most) };
            let shares = [open(chance), self.at_least[at], at_most].map(percent);
            rows.push([value.to_string()].into_iter().chain(shares));
        }
        TextTable::new("Each value", ["Value", "Chance", "At least", "At most"].map(Column::figures), rows).in_detail()
    }
}
