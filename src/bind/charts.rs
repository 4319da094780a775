//! Charts: tables to look things up in, by one or two names or numbers.

use super::frame::FormulaFrame;
use super::tables::stretch;
use super::{Binder, TypedNode, ValueType};
use crate::error::{Place, Problem};
use crate::formula::graph::Node;
use crate::formula::steps::StepFunction;
use crate::formula::{Expr, Function};
use crate::names::plain;
use crate::rules::tree::{Entry, Table};
use crate::words::counted;

/// Charts may read charts, but not without end.
const MAX_DEPTH: usize = 8;
/// The key of the line or the cell for whatever has none of its own.
const OTHER: &str = "other";

/// One line of a chart, such as `"2-5" = 10`: the range of values that its key covers, and its entry.
struct ChartLine<'r> {
    least: i64,
    most: i64,
    entry: &'r Entry,
}

impl<'r> Binder<'r> {
    pub(super) fn look_up(
        &mut self,
        frame: &mut FormulaFrame,
        name: &str,
        arguments: &[Expr],
        place: &Place,
    ) -> TypedNode {
        let rules = self.rules;
        let Some(chart) = rules.table("charts").and_then(|charts| charts.find(name)?.1.table()) else {
            let problem =
                Problem::new(format!("in `{}`: there is no function or chart `{name}`", frame.rule)).at(place);
            let known = rules.members("charts").map(|chart| chart.0).chain(Function::ALL.map(Function::name));
            return self.mistake(problem.suggest(name, known));
        };
        let takes = 1 + usize::from(chart.entries.values().any(|line| line.table().is_some()));
        if arguments.len() != takes {
            let (wanted, given) = (counted(takes as i64, "value"), arguments.len());
            let cause = format!("the chart `{name}` is looked up by {wanted}, and has {given} here");
            let like = if takes == 1 { "a" } else { "line, column" };
            return self.refuse(cause, place, format!("write `{name}({like})`"));
        }
        let values: Vec<_> = arguments.iter().map(|argument| self.expr(frame, argument)).collect();
        if values.iter().any(|val| val.value_type == ValueType::Any) {
            return self.noted();
        }
        if frame.charts == MAX_DEPTH {
            let cause = format!("the chart `{name}` reads itself, or lies within {MAX_DEPTH} others");
            return self.refuse(cause, place, "write its values out");
        }
        frame.charts += 1;
        let found = self.find_in(frame, chart, &values, None, place);
        frame.charts -= 1;
        self.hear_table(frame.who, chart, found)
    }

    /// What a chart, or one of its lines, has for the first of some values, and then for the rest. `otherwise` is what
    /// a two-way chart gives for the cells that its lines lack.
    fn find_in(
        &mut self,
        frame: &mut FormulaFrame,
        table: &'r Table,
        values: &[TypedNode],
        mut otherwise: Option<TypedNode>,
        place: &Place,
    ) -> TypedNode {
        let (by, rest) = (values[0], &values[1..]);
        let (lines, other) = match self.lines(table, by.value_type) {
            Ok(lines) => lines,
            Err(problem) => return self.mistake(problem),
        };
        let mistakes = self.errors.problems.len();
        let other_value = other.filter(|other| other.table().is_none());
        if let Some(other) = other_value {
            otherwise = Some(self.cell(frame, other));
        }
        let mut value_type = otherwise.map_or(ValueType::Any, |val| val.value_type);
        let mut found = Vec::new();
        for entry in lines.iter().map(|line| line.entry).chain(other.filter(|_| other_value.is_none())) {
            let val = match (entry.table(), rest) {
                (Some(cells), [_]) => self.find_in(frame, cells, rest, otherwise, place),
                (None, []) => self.cell(frame, entry),
                _ => {
                    let cause = format!("`{}` is one value, where other lines have a table", entry.path());
                    self.refuse(cause, entry.key(), "write every line as a table: { high = 5, low = 2 }")
                }
            };
            value_type = self.names.join(value_type, val.value_type).unwrap_or_else(|| {
                let cause = format!("`{}` is not the same sort of value as the rest of its chart", entry.path());
                self.refuse(cause, entry.key(), "make all numbers, or all names of one sort").value_type
            });
            if self.errors.problems.len() > mistakes {
                return self.noted();
            }
            found.push(val.id);
        }
        found.extend(otherwise.map(|val| val.id));
        let has_other = found.len() > lines.len();
        let mut stretches: Vec<_> = (0..).zip(&lines).map(|(index, line)| (line.least, line.most, index)).collect();
        for (least, most, what) in self.gaps(&lines, by.value_type) {
            stretches.push((least, most, if has_other { lines.len() } else { found.len() } as i64));
            if !has_other {
                let problem = Problem::new(format!("`[{}]` has nothing for {what}, which play reaches", table.path));
                let or_other =
                    if self.lists_other(by.value_type) { "" } else { ", give `other` a value for all the rest" };
                let help = format!("add it to the chart{or_other}, or keep play from it with `if`, `min` or `max`");
                found.push(self.graph.add(Node::Refuse(problem.at(place).help(help).into())));
            }
        }
        stretches.sort_unstable();
        let index = self.graph.lookup(by.id, StepFunction::points_over(stretches, 0));
        TypedNode { id: self.graph.pick(index, &found), value_type }
    }

    /// Whether `other` is itself one of the names of a sort.
    fn lists_other(&self, sort: ValueType) -> bool {
        sort != ValueType::Number && self.names.like(sort).contains(&OTHER)
    }

    /// A number, a name or a formula, with the layers beneath it as its `usual`.
    fn cell(&mut self, frame: &mut FormulaFrame, entry: &'r Entry) -> TypedNode {
        let Some((setting, expr)) = entry.setting().and_then(|setting| Some((setting, self.parse(setting)?))) else {
            return self.noted();
        };
        let below = entry.below.as_deref().filter(|_| entry.builds_on_below());
        let usual = below.map(|below| self.cell(frame, below));
        let mut within = FormulaFrame { rule: setting.path.as_str().into(), usual, ..frame.clone() };
        let val = self.whole(&mut within, &expr);
        frame.terms = within.terms;
        val
    }

    /// A table's keys as values of one sort, rising, and its entry for all other values.
    fn lines(&self, table: &'r Table, sort: ValueType) -> Result<(Vec<ChartLine<'r>>, Option<&'r Entry>), Problem> {
        let overlap = |a: &Entry, b: &Entry| {
            let problem = Problem::new(format!("`{}` and `{}` overlap", a.path(), b.path()));
            Err(problem.at(b.key()).help("narrow one of them, or remove it"))
        };
        let (names, noun) = (self.names.like(sort), self.names.noun(sort));
        let (mut lines, mut other) = (Vec::new(), None);
        for (key, entry) in &table.entries {
            if plain(key) == OTHER && !self.lists_other(sort) {
                match other.replace(entry) {
                    Some(first) => return overlap(first, entry),
                    None => continue,
                }
            }
            let cause = || format!("`[{}]` is looked up by {noun}, and `{key}` is none", table.path);
            let (least, most) = if sort == ValueType::Number {
                let help = "write its keys as 3, \"2-5\", \"8+\" or other, or look it up by a name";
                stretch(&key.replace(['−', '–'], "-").replace(char::is_whitespace, ""), None)
                    .ok_or_else(|| Problem::new(cause()).at(entry.key()).help(help))?
            } else if key == "none" || names.contains(&plain(key).as_str()) {
                (self.names.number(key), self.names.number(key))
            } else {
                return Err(Problem::new(cause()).at(entry.key()).suggest(key, names.iter().chain(&[OTHER])));
            };
            lines.push(ChartLine { least, most, entry });
        }
        lines.sort_by_key(|line| line.least);
        match lines.array_windows().find(|[a, b]| b.least <= a.most) {
            Some([a, b]) => overlap(a.entry, b.entry),
            None => Ok((lines, other)),
        }
    }

    /// The values of a sort that no line has: the least and the most of each stretch, and its words.
    fn gaps(&self, lines: &[ChartLine], sort: ValueType) -> Vec<(i64, i64, String)> {
        if sort != ValueType::Number {
            let names = self.names.like(sort).into_iter().filter(|name| *name != "none").chain(["none"]);
            let numbered = names.map(|name| (self.names.number(name), name));
            let lacking = numbered.filter(|&(number, _)| lines.iter().all(|line| line.least != number));
            return lacking.map(|(number, name)| (number, number, format!("`{name}`"))).collect();
        }
        let starts = std::iter::once(Some(i64::MIN)).chain(lines.iter().map(|line| line.most.checked_add(1)));
        let ends = lines.iter().map(|line| line.least.checked_sub(1)).chain([Some(i64::MAX)]);
        let stretches =
            starts.zip(ends).filter_map(|(least, most)| least.zip(most)).filter(|(least, most)| least <= most);
        let worded = |(least, most)| {
            let what = match (least, most) {
                (i64::MIN, i64::MAX) => "any number".to_owned(),
                (i64::MIN, _) => format!("numbers below {}", most + 1),
                (_, i64::MAX) => format!("numbers above {}", least - 1),
                _ if least == most => least.to_string(),
                _ => format!("{least} to {most}"),
            };
            (least, most, what)
        };
        stretches.map(worded).collect()
    }
}
