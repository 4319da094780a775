//! A rule of thumb: a policy of at most three tests that gives away little against a foe who knows it.

use crate::bind::RANDOM;
use crate::eval::exact::best::Visit;
use crate::play::best::{BestPlayFindings, BestPlayPlan, VisibleWord, WordSource};

const MAX_TESTS: usize = 3;
/// A test must save this much in one play, where a win and a loss lie 2 apart.
const WORTH_A_TEST: f64 = 0.002;

/// A leaf of a rule of thumb's decision tree: one option, or several to pick among at random, by their indices.
struct Leaf {
    options: Vec<usize>,
    /// How many `if`s it takes to write: 1 for a coin toss between two of three or more options, else 0.
    tests: usize,
}

/// A state in which a player had to choose, and how much each candidate `Leaf` would lose there against best play.
struct VisitLosses<'a> {
    visit: &'a Visit,
    losses: Vec<f64>,
}

/// A subtree of a rule of thumb: its formula, how much it loses against best play, and how many `if`s it has.
struct Subrule {
    formula: String,
    loss: f64,
    tests: usize,
}

/// A rule of thumb's test of something that a player can see (`sight`) against a value (`mark`), as in `wounds >= 50`.
#[derive(Clone, Copy)]
struct Condition<'a> {
    sight: &'a VisibleWord,
    mark: i64,
}

/// Fits a rule of thumb for one choice: a small decision tree that tests what the player can see and picks an option.
struct RuleFitter<'a> {
    options: &'a [String],
    sights: &'a [VisibleWord],
    leaves: Vec<Leaf>,
}

/// None if that side never has the choice.
pub(super) fn formula(
    unsolved: &BestPlayPlan,
    lessons: &BestPlayFindings,
    side: usize,
    subject: usize,
) -> Option<String> {
    let options = &unsolved.choices[subject].options[..];
    let count = options.len();
    let pairs = (0..count)
        .flat_map(|a| (a + 1..count).map(move |b| Leaf { options: vec![a, b], tests: 1 }))
        .filter(|_| count > 2);
    let plain =
        (0..count).map(|option| vec![option]).chain([(0..count).collect()]).map(|options| Leaf { options, tests: 0 });
    let fitter = RuleFitter { options, sights: &unsolved.sights[side], leaves: plain.chain(pairs).collect() };
    let visits = lessons.visits.iter().filter(|visit| (visit.decision.side, visit.decision.subject) == (side, subject));
    let cases: Vec<_> = visits
        .map(|visit| VisitLosses { visit, losses: fitter.leaves.iter().map(|leaf| leaf.loss(visit)).collect() })
        .collect();
    (!cases.is_empty()).then(|| fitter.fit(&cases.iter().collect::<Vec<_>>(), MAX_TESTS).formula)
}

/// Marks that cut the cases into equal parts. A test that saves nothing alone may open the way for the next.
fn even_marks<'a>(sight: &'a VisibleWord, cases: &[&VisitLosses], tests: usize) -> Vec<Condition<'a>> {
    let parts = [1, 1, 2, 6][tests];
    let mut values: Vec<_> = cases.iter().filter_map(|case| sight.at(case.visit)).filter(|_| parts > 1).collect();
    if values.is_empty() || values.len() < cases.len() {
        return Vec::new();
    }
    values.sort_unstable();
    let mut marks: Vec<_> = (1..parts).map(|part| values[values.len() * part / parts]).collect();
    marks.dedup();
    marks.into_iter().filter(|&mark| mark > values[0]).map(|mark| Condition { sight, mark }).collect()
}

impl Leaf {
    /// Against the foe's action that punishes it most.
    fn loss(&self, visit: &Visit) -> f64 {
        let against = |action: usize| self.options.iter().map(|&option| visit.losses[option][action]).sum::<f64>();
        (visit.weight + visit.straying) / 2.0 * (0..visit.losses[0].len()).map(against).fold(0.0, f64::max)
            / self.options.len() as f64
    }
}

impl Condition<'_> {
    fn is_by_name(&self) -> bool {
        matches!(self.sight.seen, WordSource::Slot(_, Some(_)))
    }

    fn holds(&self, case: &VisitLosses) -> bool {
        let value = self.sight.at(case.visit).unwrap_or(0);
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

impl Subrule {
    fn price(&self) -> f64 {
        self.loss + WORTH_A_TEST * self.tests as f64
    }
}

impl<'a> RuleFitter<'a> {
    /// Tries each sight's marks first, and shares the tests that are left in every way.
    fn fit(&self, cases: &[&VisitLosses], tests: usize) -> Subrule {
        let mut best = self.leaf(&self.sum(cases.iter().copied()), tests);
        let marks = |sight| self.best_mark(sight, cases).into_iter().chain(even_marks(sight, cases, tests));
        for test in self.sights.iter().filter(|_| tests > 0).flat_map(marks) {
            let (yes, no): (Vec<&VisitLosses>, Vec<&VisitLosses>) = cases.iter().partition(|case| test.holds(case));
            for share in 0..tests {
                let (then, otherwise) = (self.fit(&yes, share), self.fit(&no, tests - 1 - share));
                let branch = Subrule {
                    formula: format!("if({}, {}, {})", test.written(), then.formula, otherwise.formula),
                    loss: then.loss + otherwise.loss,
                    tests: 1 + then.tests + otherwise.tests,
                };
                if branch.price() < best.price() {
                    best = branch;
                }
            }
        }
        best
    }

    fn sum<'c>(&self, cases: impl Iterator<Item = &'c VisitLosses<'c>>) -> Vec<f64> {
        let mut sums = vec![0.0; self.leaves.len()];
        for case in cases {
            sums.iter_mut().zip(&case.losses).for_each(|(sum, loss)| *sum += loss);
        }
        sums
    }

    fn leaf(&self, losses: &[f64], tests: usize) -> Subrule {
        let branch = |(leaf, &loss): (&Leaf, &f64)| {
            let formula = match leaf.options[..] {
                [only] => format!("'{}'", self.options[only]),
                [a, b] if leaf.tests > 0 => format!("if(1d2 == 1, '{}', '{}')", self.options[a], self.options[b]),
                _ => RANDOM.to_owned(),
            };
            Subrule { formula, loss, tests: leaf.tests }
        };
        let open = self.leaves.iter().zip(losses).filter(|(leaf, _)| leaf.tests <= tests);
        open.map(branch).min_by(|a, b| a.price().total_cmp(&b.price())).expect("an option is a leaf without a test")
    }

    /// The test of one sight that loses least if a leaf follows either way. None if the sight is the same in all cases.
    fn best_mark(&self, sight: &'a VisibleWord, cases: &[&VisitLosses]) -> Option<Condition<'a>> {
        let mut sorted: Vec<(i64, &VisitLosses)> =
            cases.iter().map(|&case| Some((sight.at(case.visit)?, case))).collect::<Option<_>>()?;
        sorted.sort_by_key(|(value, _)| std::cmp::Reverse(*value));
        let all = self.sum(cases.iter().copied());
        let (mut yes, mut best) = (vec![0.0; all.len()], None);
        let lowest = sorted.last()?.0;
        for alike in sorted.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike[0].0 > lowest) {
            let test = Condition { sight, mark: alike[0].0 };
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
