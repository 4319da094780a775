//! `successes` and `nth`, which ask about the dice of a roll that the graph has as a sum.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Node, NodeId, deep};
use super::{Expr, Function};
use crate::dice::{Comparison, DiceModifiers, Keep, PoolQuery};
use crate::error::Problem;

/// A call of `successes` or `nth` while it is compiled. `answers` maps each roll's node to the call's result for it.
struct PoolCall<'a> {
    function: Function,
    call: &'a Expr,
    pool: &'a Expr,
    query: PoolQuery<NodeId>,
    answers: FxHashMap<NodeId, NodeId>,
}

impl Graph {
    /// The answer to a `call`, whose `operands` are the sum of its dice and its mark or rank.
    pub(super) fn query(&mut self, function: Function, call: &Expr, operands: &[NodeId]) -> Result<NodeId, Problem> {
        let (pool, query) = call.pool_query().expect("the parser has checked the call");
        let query = query.map(|_| operands[1]);
        let answer =
            self.ask(operands[0], &mut PoolCall { function, call, pool, query, answers: Default::default() })?;
        match &self[answer] {
            // Play need not reach a mistake that is certain.
            Node::Refuse(problem) if answer != operands[0] => Err(Problem::clone(problem)),
            _ => Ok(answer),
        }
    }

    /// Another answer about the roll that `pool` is the sum of, whichever roll that turns out to be.
    fn ask(&mut self, pool: NodeId, question: &mut PoolCall) -> Result<NodeId, Problem> {
        if let Some(&answer) = question.answers.get(&pool) {
            return Ok(answer);
        }
        let mut node = self[pool].clone();
        let branches = match &mut node {
            Node::Dice { query: own @ PoolQuery::Sum, .. } => {
                *own = question.query;
                Vec::new()
            }
            Node::If(_, then, otherwise) => vec![then, otherwise],
            Node::Switch { cases, otherwise, .. } => {
                cases.iter_mut().map(|case| &mut case.1).chain([otherwise]).collect()
            }
            // A pool of 0 has no dice.
            Node::Refuse(_) | Node::Number(0) => return Ok(pool),
            _ => return Err(question.not_a_pool()),
        };
        for branch in branches {
            *branch = deep(|| self.ask(*branch, question))?;
        }
        let answer = self.add(node);
        self.credit_like(answer, pool);
        let answer = self.within_reach(answer, question)?;
        question.answers.insert(pool, answer);
        Ok(answer)
    }

    /// Refuses to count each extra die by itself where the formula shows that they were meant to be added up.
    fn within_reach(&mut self, answer: NodeId, question: &PoolCall) -> Result<NodeId, Problem> {
        let Node::Dice { term, sides, query: query @ PoolQuery::Successes(comparison, mark), .. } = self[answer] else {
            return Ok(answer);
        };
        if !term.modifiers.counts_each_roll(&query) {
            return Ok(answer);
        }
        if term.modifiers.keep != Keep::All {
            return Err(question.kept_explosions());
        }
        let beyond = if comparison == Comparison::More { Comparison::AtLeast } else { Comparison::More };
        let refuse = self.add(Node::Refuse(question.out_of_reach().into()));
        if let (&Node::Number(mark), &Node::Number(sides)) = (&self[mark], &self[sides]) {
            return Ok(if beyond.holds(mark, sides) { refuse } else { answer });
        }
        let is_beyond = self.compare(beyond, mark, sides);
        Ok(self.choose(is_beyond, refuse, answer))
    }
}

impl PoolCall<'_> {
    fn not_a_pool(&self) -> Problem {
        let (function, pool) = (self.function.name(), self.pool);
        let problem = Problem::new(format!("`{function}` reads the dice of one term, and `{pool}` is no such term"));
        let help =
            "give it dice such as `6d6`, or a rule that is just that, on the left; move a bonus to the other side";
        problem.at(&pool.place).help(help)
    }

    fn kept_explosions(&self) -> Problem {
        let cause = format!("`{}` could keep each extra die by itself, or with the die that exploded", self.pool);
        let help = format!("{}; to count each extra die by itself, leave out the keep or drop", self.to_add_up());
        Problem::new(cause).at(&self.call.place).help(help)
    }

    fn out_of_reach(&self) -> Problem {
        let cause =
            format!("each extra die of `{}` counts by itself, and this asks for more than its top face", self.pool);
        let help = format!("{}; to count each by itself, compare with a face that one die can show", self.to_add_up());
        Problem::new(cause).at(&self.call.place).help(help)
    }

    fn to_add_up(&self) -> String {
        let spelling = match self.pool.last_dice() {
            Some((_, dice)) => format!("`{}`", dice.with(DiceModifiers { compounds: true, ..dice.modifiers })),
            None => "`!!` for `!`, or `xx` for `x`".to_owned(),
        };
        format!("to add the extra rolls to their die, write {spelling}")
    }
}
