//! Compiling flat operations to instructions over registers, with comparisons fused into the choices they make.

use rustc_hash::FxHashMap;

use super::packing::Bits;
use crate::dice::PoolQuery;
use crate::eval::flat::{Bounds, Flat, Op, ValueId};
use crate::formula::Arithmetic;
use crate::formula::graph::{DiceTerm, deep};
use crate::formula::steps::StepFunction;

/// How many tests or thresholds one instruction takes.
pub(super) const FUSED: usize = 4;
/// A lookup with more thresholds than this reads a table, if one no longer than `LONGEST_TABLE` will do.
const MAX_STAIRS: usize = 4 * FUSED;
const LONGEST_TABLE: u64 = 1 << 12;
const LONGEST_CLIMB: usize = 256;

/// Where an instruction finds a column: in a temporary register, or among the pool's state variables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ColumnSource {
    Register(usize),
    Slot(usize),
}

/// What an instruction reads: a column, or one number for every lane.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand {
    Column(ColumnSource),
    Number(i64),
}

/// A test that a column's value lies in `least..=most`. If `most` is the lower, the range wraps round past the maximum.
#[derive(Debug, Clone, Copy)]
pub(super) struct RangeTest {
    pub of: ColumnSource,
    pub least: i64,
    pub most: i64,
}

/// One operation of the column evaluator: a loop over a tile of trials, which fills a register.
#[derive(Debug)]
pub(super) enum Instruction {
    Copy(Operand),
    Input(usize),
    Tick,
    Retry,
    Unpack(ColumnSource, Bits),
    Arithmetic(Arithmetic, ColumnSource, Operand),
    /// 1 where that arithmetic would overflow or divide by zero, else 0.
    Fails(Arithmetic, ColumnSource, ColumnSource),
    /// `then` where all the tests hold, else `otherwise`.
    Pick {
        tests: Vec<RangeTest>,
        then: Operand,
        otherwise: Operand,
    },
    /// The value of the last `(threshold, value)` in `stairs` that `of` reaches, else `below`.
    Stairs {
        of: ColumnSource,
        below: Operand,
        stairs: Vec<(i64, i64)>,
    },
    /// `values[of - least]`, with the index clamped to the list.
    Table {
        of: ColumnSource,
        least: i64,
        values: Vec<i64>,
    },
    /// A lookup of `of` in `steps`, whose thresholds are too many for `Stairs` and too far apart for `Table`.
    Search {
        of: ColumnSource,
        steps: StepFunction,
    },
    Dice {
        term: DiceTerm,
        count: Operand,
        sides: Operand,
        query: PoolQuery<Operand>,
    },
}

/// A list of instructions that works out some values for up to 1,024 trials at once.
#[derive(Debug)]
pub(super) struct Program {
    /// The instructions in order, each with the index of the register (temporary column) that it writes.
    pub instructions: Vec<(usize, Instruction)>,
    pub registers: usize,
    /// Where each requested value ends up. No result lies in a slot, so all slots can safely be set from them.
    pub results: Vec<Operand>,
    /// Bounds on every number that it handles.
    pub bounds: Bounds,
}

/// Says which column of the pool, if any, already holds a value, and in which bits if it holds others too.
pub(super) type FindColumn<'a> = &'a mut dyn FnMut(ValueId) -> Option<(usize, Option<Bits>)>;

/// The working state for compiling flat operations into a [`Program`].
struct Compiler<'a> {
    flat: &'a Flat,
    /// Finds the pool's column that already holds a value, if one does.
    pooled: FindColumn<'a>,
    done: FxHashMap<ValueId, Operand>,
    /// Until registers are shared out, instruction `n` writes register `n`.
    instructions: Vec<Instruction>,
    bounds: Bounds,
}

pub(super) fn compile<'a>(
    flat: &'a Flat,
    wanted: impl IntoIterator<Item = ValueId>,
    pooled: FindColumn<'a>,
) -> Program {
    let (done, instructions) = Default::default();
    let mut compiler = Compiler { flat, pooled, done, instructions, bounds: Bounds::TRUTH };
    let results = wanted.into_iter().map(|val| match compiler.operand(val) {
        slot @ Operand::Column(ColumnSource::Slot(_)) => Operand::Column(compiler.emit(Instruction::Copy(slot))),
        other => other,
    });
    let results = results.collect();
    share_registers(compiler.instructions, results, compiler.bounds)
}

impl Compiler<'_> {
    fn emit(&mut self, instruction: Instruction) -> ColumnSource {
        self.instructions.push(instruction);
        ColumnSource::Register(self.instructions.len() - 1)
    }

    fn operand(&mut self, val: ValueId) -> Operand {
        if let Some(&done) = self.done.get(&val) {
            return done;
        }
        self.bounds = self.bounds.or(self.flat.bounds(val));
        let operand = match self.flat.known(val) {
            Some(number) => Operand::Number(number),
            None => Operand::Column(match (self.pooled)(val) {
                Some((column, None)) => ColumnSource::Slot(column),
                Some((column, Some(bits))) => self.emit(Instruction::Unpack(ColumnSource::Slot(column), bits)),
                None => deep(|| self.work_out(val)),
            }),
        };
        self.done.insert(val, operand);
        operand
    }

    fn column(&mut self, val: ValueId) -> ColumnSource {
        match self.operand(val) {
            Operand::Column(source) => source,
            number => self.emit(Instruction::Copy(number)),
        }
    }

    fn work_out(&mut self, val: ValueId) -> ColumnSource {
        let flat = self.flat;
        let instruction = match flat[val] {
            Op::Number(number) => Instruction::Copy(Operand::Number(number)),
            Op::Slot(_) => unreachable!("a slot that is read has a column of the pool"),
            Op::Input(input) => Instruction::Input(input),
            Op::Tick => Instruction::Tick,
            Op::Retry => Instruction::Retry,
            Op::Arithmetic(arithmetic, a, b) => Instruction::Arithmetic(arithmetic, self.column(a), self.operand(b)),
            Op::Fails(arithmetic, a, b) => Instruction::Fails(arithmetic, self.column(a), self.column(b)),
            Op::Lookup(of, ref steps) => return self.lookup(of, steps),
            Op::All(_) => self.pick(val, Operand::Number(1), Operand::Number(0)),
            Op::Select(condition, then, otherwise) => {
                let (then, otherwise) = (self.operand(then), self.operand(otherwise));
                self.pick(condition, then, otherwise)
            }
            Op::Dice(ref roll) => Instruction::Dice {
                term: roll.term,
                count: self.operand(roll.count),
                sides: self.operand(roll.sides),
                query: roll.query.map(|argument| self.operand(argument)),
            },
        };
        self.emit(instruction)
    }

    fn pick(&mut self, condition: ValueId, then: Operand, otherwise: Operand) -> Instruction {
        let flat = self.flat;
        let mut tests: Vec<RangeTest> = match flat[condition] {
            Op::Lookup(denied, _) if matches!(flat[denied], Op::All(_)) => return self.pick(denied, otherwise, then),
            Op::All(ref all) => all.iter().map(|&truth| self.test(truth)).collect(),
            _ => vec![self.test(condition)],
        };
        while tests.len() > FUSED {
            let some = tests.split_off(tests.len() - FUSED);
            let of =
                self.emit(Instruction::Pick { tests: some, then: Operand::Number(1), otherwise: Operand::Number(0) });
            tests.push(RangeTest { of, least: 1, most: 1 });
        }
        Instruction::Pick { tests, then, otherwise }
    }

    fn test(&mut self, truth: ValueId) -> RangeTest {
        if let Op::Lookup(of, ref steps) = self.flat[truth] {
            let bounds = self.flat.bounds(of);
            let stretch = match (steps.first, &steps.then[..]) {
                (0, &[(from, _)]) => Some((from, bounds.most)),
                (_, &[(past, _)]) => Some((bounds.least, past - 1)),
                (0, &[(from, _), (past, _)]) | (_, &[(past, _), (from, _)]) => Some((from, past - 1)),
                _ => None,
            };
            if let Some((least, most)) = stretch {
                return RangeTest { of: self.column(of), least, most };
            }
        }
        RangeTest { of: self.column(truth), least: 1, most: 1 }
    }

    fn lookup(&mut self, subject: ValueId, steps: &StepFunction) -> ColumnSource {
        if let Op::All(_) = self.flat[subject] {
            let pick = self.pick(subject, Operand::Number(steps.at(1)), Operand::Number(steps.first));
            return self.emit(pick);
        }
        let of = self.column(subject);
        let (least, most) = (steps.then[0].0 - 1, steps.then[steps.then.len() - 1].0);
        if steps.then.len() > MAX_STAIRS && most.abs_diff(least) < LONGEST_TABLE {
            return self.emit(Instruction::Table { of, least, values: (least..=most).map(|x| steps.at(x)).collect() });
        }
        if steps.then.len() > LONGEST_CLIMB {
            return self.emit(Instruction::Search { of, steps: steps.clone() });
        }
        let (mut below, mut last) = (Operand::Number(steps.first), of);
        for stairs in steps.then.chunks(FUSED) {
            last = self.emit(Instruction::Stairs { of, below, stairs: stairs.to_vec() });
            below = Operand::Column(last);
        }
        last
    }
}

impl Operand {
    fn source(&mut self) -> Option<&mut ColumnSource> {
        match self {
            Self::Column(source) => Some(source),
            Self::Number(_) => None,
        }
    }
}

impl Instruction {
    fn sources(&mut self) -> Vec<&mut ColumnSource> {
        match self {
            Self::Input(_) | Self::Tick | Self::Retry => Vec::new(),
            Self::Copy(operand) => operand.source().into_iter().collect(),
            Self::Arithmetic(_, of, other) | Self::Stairs { of, below: other, .. } => {
                other.source().into_iter().chain([of]).collect()
            }
            Self::Fails(_, a, b) => vec![a, b],
            Self::Pick { tests, then, otherwise } => {
                tests.iter_mut().map(|test| &mut test.of).chain(then.source()).chain(otherwise.source()).collect()
            }
            Self::Unpack(of, _) | Self::Table { of, .. } | Self::Search { of, .. } => vec![of],
            Self::Dice { count, sides, query, .. } => {
                let argument = match query {
                    PoolQuery::Sum => None,
                    PoolQuery::Successes(_, argument) | PoolQuery::Nth(argument) => argument.source(),
                };
                count.source().into_iter().chain(sides.source()).chain(argument).collect()
            }
        }
    }
}

/// Lets values that are never needed at the same time share a register. Going backwards, a value takes one where it
/// is last read, and gives it up where it is written.
fn share_registers(instructions: Vec<Instruction>, mut results: Vec<Operand>, bounds: Bounds) -> Program {
    let mut given: Vec<Option<usize>> = vec![None; instructions.len()];
    let (mut free, mut registers) = (Vec::new(), 0);
    let mut give = |source: &mut ColumnSource, given: &mut [Option<usize>], free: &mut Vec<usize>| {
        if let ColumnSource::Register(register) = source {
            *register = *given[*register].get_or_insert_with(|| free.pop().unwrap_or(registers));
            registers = registers.max(*register + 1);
        }
    };
    results.iter_mut().filter_map(Operand::source).for_each(|source| give(source, &mut given, &mut free));
    let mut placed = Vec::new();
    for (index, mut instruction) in instructions.into_iter().enumerate().rev() {
        let Some(register) = given[index] else { continue };
        instruction.sources().into_iter().for_each(|source| give(source, &mut given, &mut free));
        free.push(register);
        placed.push((register, instruction));
    }
    placed.reverse();
    Program { instructions: placed, registers, results, bounds }
}
