//! Searching rows with a formula over their columns.

use crate::bind::{Binder, Scope, ScopeType, TypedNode};
use crate::error::{Place, Problem, Result, Source};
use crate::eval::plan::Plan;
use crate::eval::{Engine, Evaluator, Keys, Lanes, Values};
use crate::formula::graph::NodeId;
use crate::formula::steps::StepFunction;
use crate::formula::{Form, parse};
use crate::names::plain;
use crate::play::rows::{RowLayout, Rows};
use crate::rules::Rules;

const FLAG: &str = "--find";

/// The compiled formula of `replay --find`, such as `attacks >= 9`, which is tested on each trial's row.
pub(crate) struct Finder {
    evaluator: Evaluator,
    /// For each input of the formula, the index of the column that it reads.
    columns: Vec<usize>,
}

impl Finder {
    /// A space or a hyphen in a column's name is written as `_`.
    pub fn new(formula: &str, layout: &RowLayout, rules: &Rules) -> Result<Self> {
        let place = Place::whole(&Source::new(FLAG, formula));
        let expr = parse(formula, &place)?;
        let words: Vec<String> =
            layout.columns.iter().map(|column| column.name.replace([' ', '-', '+'], "_")).collect();
        let no_rules = rules.emptied();
        let mut binder = Binder::new(&no_rules);
        let (mut row, mut inputs) = (Scope::new(&no_rules, &[], ScopeType::Plain("")), Vec::new());
        for (column, word) in layout.columns.iter().zip(&words) {
            let bounds = column.labels.as_ref().map_or((i64::MIN, i64::MAX), |labels| (-1, labels.len() as i64));
            let input = *inputs.push_mut(binder.graph.input(bounds));
            row.fact(
                word,
                column.labels.as_ref().map_or(input.into(), |labels| named(&mut binder, word, input, labels)),
            );
        }
        for part in expr.walk() {
            if let Some(word) = part.word().filter(|word| !words.iter().any(|known| known == word)) {
                let problem = Problem::new(format!("a trial has no column `{word}`")).at(&part.place);
                let mut labels = layout.columns.iter().flat_map(|column| column.labels.iter().flat_map(|it| it.iter()));
                if labels.any(|label| label == word) {
                    return Err(problem.help(format!("a name takes quotes: '{word}'")).into());
                }
                return Err(problem.suggest(word, &words).into());
            }
            if let Form::Dice(_) = part.form {
                return Err(Problem::new(format!("`{FLAG}` takes no dice"))
                    .at(&part.place)
                    .help("compare columns with numbers")
                    .into());
            }
        }
        let who = binder.enter(row);
        let holds = binder.formula(who, FLAG, &expr);
        let mut graph = binder.take_graph([]);
        binder.finish()?;
        let needed = graph.index_inputs([holds]);
        let columns = needed.iter().filter_map(|input| inputs.binary_search(input).ok()).collect();
        Ok(Self { evaluator: Evaluator::new(Plan::step(graph, vec![holds])), columns })
    }

    /// The first row for which the formula holds.
    pub fn first(&self, rows: &Rows) -> Result<Option<usize>> {
        let inputs: Vec<Values> = self.columns.iter().map(|&column| Values::Long(&rows[column])).collect();
        let lanes = Lanes::new(rows[0].len(), Keys::Trials { seed: 0, first: 0 }, &inputs);
        let mut outputs = Vec::new();
        self.evaluator.collect(Engine::Baseline, lanes, &mut outputs)?;
        Ok(outputs[0].iter().position(|&holds| holds != 0))
    }
}

/// Columns with the same labels compare with each other.
fn named(binder: &mut Binder, word: &str, index: NodeId, labels: &[String]) -> TypedNode {
    let first = labels.iter().map(|label| plain(label)).find(|label| label != "none");
    let noun = format!("a name like '{}'", first.as_deref().unwrap_or(word));
    binder.names.declare(&noun, labels.iter().map(String::as_str).filter(|label| *label != "none"));
    let (value_type, _) = binder.names.indexed(&noun, ["none"]);
    let numbers = StepFunction::new(0, (0..).zip(labels.iter().map(|label| binder.names.number(label))));
    TypedNode { id: binder.graph.lookup(index, numbers), value_type }
}
