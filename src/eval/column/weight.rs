//! About how many nanoseconds one lane takes in each program of a compiled plan.

use super::machine::ColumnPlan;
use super::program::{Instruction, Operand, Program};
use crate::eval::flat::Bounds;

/// Choosing a lane, and finding its inputs and its dice.
const LANE: f64 = 3.0;
const INSTRUCTION: f64 = 0.24;
/// Moving a value into a program or out of it.
const MOVE: f64 = 0.8;
/// A lookup that cannot use vector instructions.
const LOOKUP: f64 = 3.0;
/// Lanes of 64 bits take so many times as long.
const WIDE: f64 = 3.0;

impl ColumnPlan {
    /// What every lane costs, however many phases it plays.
    pub fn weight_of_ends(&self) -> f64 {
        LANE + weight(&self.start.program) + weight(&self.finish) + MOVE * self.inputs.len() as f64
    }

    /// How many times as long its lanes take as narrow ones.
    pub fn weight_of_width(&self) -> f64 {
        if self.bounds.lies_in(Bounds::new(i32::MIN.into(), i32::MAX.into())) { 1.0 } else { WIDE }
    }

    pub fn rolls(&self) -> bool {
        self.rolls
    }

    pub fn weight_of_phase(&self, phase: usize) -> f64 {
        weight(&self.steps[phase].program)
    }
}

fn weight(program: &Program) -> f64 {
    let weight = |(_, instruction): &(usize, Instruction)| match instruction {
        Instruction::Table { .. } | Instruction::Search { .. } => LOOKUP,
        Instruction::Dice { term, count, query, .. } => {
            term.modifiers.weight(if let Operand::Number(count) = *count { count.max(1) } else { 1 }, *query)
        }
        _ => INSTRUCTION,
    };
    program.instructions.iter().map(weight).sum::<f64>() + MOVE * program.results.len() as f64
}
