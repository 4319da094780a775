//! A rule of thumb: a policy of at most three tests that gives away little against a foe who knows it.

use super::mix::{self, Mix};
use super::wording;
use crate::bind::Choice;
use crate::play::best::{BestPlayFindings, BestPlayPlan, VisibleWord, WordSource};
use crate::words::{capital, listed, spoken};

const MAX_TESTS: usize = 3;
/// A test must save this much in one play, where a win and a loss lie 2 apart.
const WORTH_A_TEST: f64 = 0.002;
/// And a die this much.
const WORTH_A_DIE: f64 = 0.0005;

/// A rule of thumb for one choice, as a policy and in words.
#[derive(Clone, PartialEq)]
pub(super) struct Rule {
    pub formula: String,
    /// When to do what. A rule without tests has one case, whose first part is empty.
    pub cases: Vec<[String; 2]>,
}

/// A state in which a player had to choose, and how much each candidate `Mix` would lose there against best play.
struct VisitLosses<'a> {
    /// What he sees there of each of [`RuleFitter::sights`].
    seen: &'a [i64],
    losses: &'a [f64],
}

/// A subtree of a rule of thumb. Its `price` is what it loses against best play, and the trouble of following it.
struct Subrule<'a> {
    price: f64,
    step: Step<'a>,
}

enum Step<'a> {
    /// The index of a mix.
    Take(usize),
    /// What to do if it holds, and if not.
    Test(Condition<'a>, Box<[Subrule<'a>; 2]>),
}

/// A rule of thumb's test of something that a player can see (`sight`) against a value (`mark`), as in `wounds >= 50`.
#[derive(Clone, Copy)]
struct Condition<'a> {
    sight: &'a VisibleWord,
    /// The sight's index in [`RuleFitter::sights`].
    index: usize,
    mark: i64,
}

/// Fits a rule of thumb for one choice: a small decision tree that tests what the player can see and picks an option.
struct RuleFitter<'a> {
    choice: &'a Choice,
    /// What he can see, of all that bears on play.
    sights: Vec<&'a VisibleWord>,
    leaves: Vec<Mix>,
}

/// None if that side never has the choice.
pub(super) fn rule(unsolved: &BestPlayPlan, lessons: &BestPlayFindings, side: usize, subject: usize) -> Option<Rule> {
    let choice = &unsolved.choices[subject];
    let visits: Vec<_> = lessons
        .visits
        .iter()
        .filter(|visit| (visit.decision.side, visit.decision.subject) == (side, subject))
        .collect();
    if visits.is_empty() {
        return None;
    }
    let sights: Vec<_> = unsolved.sights[side].iter().filter(|sight| sight.at(visits[0]).is_some()).collect();
    let leaves = mix::candidates(choice.options.len(), &visits);
    let seen: Vec<i64> = visits.iter().flat_map(|visit| sights.iter().map(|it| it.at(visit).unwrap_or(0))).collect();
    let losses: Vec<f64> = visits.iter().flat_map(|visit| leaves.iter().map(|leaf| leaf.loss(visit))).collect();
    let case = |(at, losses)| VisitLosses { seen: &seen[at * sights.len()..][..sights.len()], losses };
    let cases: Vec<_> = (0_usize..).zip(losses.chunks(leaves.len())).map(case).collect();
    let fitter = RuleFitter { choice, sights, leaves };
    Some(fitter.written(&fitter.fit(&cases.iter().collect::<Vec<_>>(), MAX_TESTS), &[]))
}

/// Marks that cut the cases into equal parts. A test that saves nothing alone may open the way for the next.
fn even_marks<'a>(
    (index, sight): (usize, &'a VisibleWord),
    cases: &[&VisitLosses],
    tests: usize,
) -> Vec<Condition<'a>> {
    let parts = [1, 1, 2, 6][tests];
    if parts == 1 || cases.is_empty() {
        return Vec::new();
    }
    let mut values: Vec<_> = cases.iter().map(|case| case.seen[index]).collect();
    values.sort_unstable();
    let mut marks: Vec<_> = (1..parts).map(|part| values[values.len() * part / parts]).collect();
    marks.dedup();
    marks.into_iter().filter(|&mark| mark > values[0]).map(|mark| Condition { sight, index, mark }).collect()
}

impl Condition<'_> {
    fn is_by_name(&self) -> bool {
        matches!(self.sight.seen, WordSource::Slot(_, Some(_)))
    }

    fn holds(&self, case: &VisitLosses) -> bool {
        let value = case.seen[self.index];
        if self.is_by_name() { value == self.mark } else { value >= self.mark }
    }

    fn written(&self) -> String {
        let word = &self.sight.word;
        match &self.sight.seen {
            WordSource::Truth(_) => word.clone(),
            WordSource::Slot(_, Some(names)) => format!("{word} == '{}'", names[self.mark as usize]),
            WordSource::Slot(_, None) | WordSource::Tick => format!("{word} >= {}", self.mark),
        }
    }
}

/// The case in which each of some tests holds or fails, with one clause for each thing that he sees.
fn case_words(path: &[(Condition, bool)]) -> String {
    let mut clauses = Vec::new();
    for (at, &(test, holds)) in path.iter().enumerate() {
        let word = &test.sight.word;
        let is_alike = |it: &&(Condition, bool)| it.0.sight.word == *word;
        let marks = |side: bool| path.iter().filter(is_alike).filter(move |it| it.1 == side).map(|it| it.0.mark);
        let value = match &test.sight.seen {
            WordSource::Truth(_) => {
                clauses.push(wording::holding(word, holds));
                continue;
            }
            WordSource::Slot(_, Some(names)) => {
                format!("{}{}", if holds { "" } else { "not " }, spoken(&names[test.mark as usize]))
            }
            _ if path[..at].iter().any(|it| is_alike(&it)) => continue,
            _ => match (marks(true).max(), marks(false).min().map(|mark| mark - 1)) {
                (Some(least), Some(most)) if least == most => least.to_string(),
                (Some(least), Some(most)) => format!("{least} to {most}"),
                (Some(least), None) => format!("at least {least}"),
                (None, _) => format!("less than {}", marks(false).min().unwrap_or(test.mark)),
            },
        };
        clauses.push(wording::standing_at(word, &value));
    }
    capital(&listed(&clauses))
}

impl<'a> RuleFitter<'a> {
    /// `path` has the tests that lead to this part of the rule.
    fn written(&self, rule: &Subrule<'a>, path: &[(Condition<'a>, bool)]) -> Rule {
        match &rule.step {
            Step::Take(leaf) => {
                let mix = &self.leaves[*leaf];
                Rule { formula: mix.formula(self.choice), cases: vec![[case_words(path), mix.words(self.choice)]] }
            }
            Step::Test(test, branches) => {
                let [yes, no] = [0, 1].map(|at| self.written(&branches[at], &[path, &[(*test, at == 0)]].concat()));
                let formula = format!("if({}, {}, {})", test.written(), yes.formula, no.formula);
                Rule { formula, cases: [no.cases, yes.cases].concat() }
            }
        }
    }

    /// Tries each sight's marks first, and shares the tests that are left in every way.
    fn fit(&self, cases: &[&VisitLosses], tests: usize) -> Subrule<'a> {
        let all = self.sum(cases.iter().copied());
        let mut best = self.leaf(&all);
        // No test can save more than is lost without one.
        if tests == 0 || best.price <= WORTH_A_TEST {
            return best;
        }
        let marks = |sight| self.best_mark(sight, cases, &all).into_iter().chain(even_marks(sight, cases, tests));
        for test in self.sights.iter().copied().enumerate().flat_map(marks) {
            let (yes, no): (Vec<&VisitLosses>, Vec<&VisitLosses>) = cases.iter().partition(|case| test.holds(case));
            for share in 0..tests {
                let (then, otherwise) = (self.fit(&yes, share), self.fit(&no, tests - 1 - share));
                let price = then.price + otherwise.price + WORTH_A_TEST;
                if price < best.price {
                    best = Subrule { price, step: Step::Test(test, Box::new([then, otherwise])) };
                }
            }
        }
        best
    }

    fn sum<'c>(&self, cases: impl Iterator<Item = &'c VisitLosses<'c>>) -> Vec<f64> {
        let mut sums = vec![0.0; self.leaves.len()];
        for case in cases {
            for (sum, loss) in sums.iter_mut().zip(case.losses) {
                *sum += loss;
            }
        }
        sums
    }

    fn leaf(&self, losses: &[f64]) -> Subrule<'a> {
        let price =
            |leaf: usize| losses[leaf] + if matches!(self.leaves[leaf], Mix::Rolled(_)) { WORTH_A_DIE } else { 0.0 };
        let leaves = (0..losses.len()).map(|leaf| Subrule { price: price(leaf), step: Step::Take(leaf) });
        leaves.min_by(|a, b| a.price.total_cmp(&b.price)).expect("a choice has options")
    }

    /// The test of one sight that loses least if a leaf follows either way. None if the sight is the same in all cases.
    /// `all` is the sum of their losses.
    fn best_mark(
        &self,
        (index, sight): (usize, &'a VisibleWord),
        cases: &[&VisitLosses],
        all: &[f64],
    ) -> Option<Condition<'a>> {
        let mut sorted: Vec<(i64, &VisitLosses)> = cases.iter().map(|&case| (case.seen[index], case)).collect();
        sorted.sort_by_key(|(value, _)| std::cmp::Reverse(*value));
        let (mut yes, mut best) = (vec![0.0; all.len()], None);
        let lowest = sorted.last()?.0;
        for alike in sorted.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike[0].0 > lowest) {
            let test = Condition { sight, index, mark: alike[0].0 };
            let kept = if test.is_by_name() { 0.0 } else { 1.0 };
            for (sum, more) in yes.iter_mut().zip(self.sum(alike.iter().map(|it| it.1))) {
                *sum = kept * *sum + more;
            }
            let least = |losses: &mut dyn Iterator<Item = f64>| losses.fold(f64::INFINITY, f64::min);
            let loss = least(&mut yes.iter().copied()) + least(&mut all.iter().zip(&yes).map(|(all, yes)| all - yes));
            if best.is_none_or(|(so_far, _)| loss < so_far) {
                best = Some((loss, test));
            }
        }
        best.map(|(_, test)| test)
    }
}
