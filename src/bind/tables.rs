//! Tables of rows: which row each face of the die gives.

use super::frame::FormulaFrame;
use super::{Binder, NameTable, ScopeId, TypedNode, ValueType};
use crate::dice::{DiceModifiers, DigitDie};
use crate::error::{Problem, Result};
use crate::formula::graph::Node;
use crate::formula::steps::StepFunction;
use crate::formula::{Expr, Form, Operator};
use crate::rules::tree::{Setting, Table, Value};

/// A range of die faces, such as `"2-5"`, and the row that it gives in a table to roll on.
struct RowFaces<'r> {
    least: i64,
    most: i64,
    row: &'r str,
    setting: &'r Setting,
}

impl<'r> Binder<'r> {
    pub(super) fn row_sort(&mut self, name: &str, table: &Table) -> ValueType {
        self.names.value_type(&NameTable::row_of(name), table.get("none").is_some())
    }

    pub(super) fn roll_table(&mut self, who: ScopeId, name: &str, table: &'r Table) -> TypedNode {
        let Some((entry, die)) = table.get("die").and_then(|entry| Some((entry, entry.setting()?))) else {
            let cause = format!("the table `{name}` has no `die`");
            return self.refuse(cause, &table.key, "say what is rolled on it: die = \"1d10\"");
        };
        let first = self.graph.next_id();
        let face = self.inline(&mut FormulaFrame::new(&self.scopes, who, &table.path, &table.path), entry);
        let formula = self.parse(die);
        let faces = formula.as_deref().and_then(faces);
        let stretches = match stretches(table, name, faces, formula.as_deref().and_then(digits)) {
            Ok(stretches) => stretches,
            Err(error) => return self.mistake(error),
        };
        if let Some((least, most)) = faces {
            for beyond in stretches.iter().filter(|stretch| stretch.most < least || stretch.least > most) {
                let warning = beyond.setting.problem("names faces that its die never shows");
                let warning = warning.help(format!("it shows {least} to {most}"));
                if !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
            }
        }
        let rows = stretches.iter().map(|stretch| (stretch.least, stretch.most, self.names.number(stretch.row)));
        let row = self.graph.lookup(face.id, StepFunction::points_over(rows, -1));
        let names = stretches.iter().map(|stretch| (self.names.number(stretch.row), stretch.row.to_owned()));
        self.graph.name_rows(first, row, names.collect());
        let problem = Problem::new(format!("the die of the table `{name}` shows a face that is in no row"));
        let problem = problem.at(&die.place).help("widen a row, as in \"8+\", or bound the die with `min` and `max`");
        let (missing, refuse) = (self.graph.is(row, -1), self.graph.add(Node::Refuse(problem.into())));
        let value_type = self.row_sort(name, table);
        // Where no face is missing, this leaves a plain lookup.
        let id = self.graph.choose(missing, refuse, row);
        self.hear_table(who, table, TypedNode { id, value_type })
    }
}

/// The least and the most that a die shows, if it plainly shows all between.
fn faces(die: &Expr) -> Option<(i64, i64)> {
    match &die.form {
        &Form::Number(number) => Some((number, number)),
        Form::Dice(dice) if dice.modifiers == DiceModifiers::default() => match (&dice.count.form, &dice.sides.form) {
            (&Form::Number(count), &Form::Number(sides)) => Some((count, count.checked_mul(sides)?)),
            _ => None,
        },
        Form::Binary(sign @ (Operator::Plus | Operator::Minus), a, b) => {
            let (a, b) = (crate::formula::graph::deep(|| faces(a))?, faces(b)?);
            let b = if *sign == Operator::Plus { b } else { (b.1.checked_neg()?, b.0.checked_neg()?) };
            Some((a.0.checked_add(b.0)?, a.1.checked_add(b.1)?))
        }
        _ => None,
    }
}

/// Those of a die that is one `d66` or its like.
fn digits(die: &Expr) -> Option<DigitDie> {
    let Form::Dice(dice) = &die.form else { return None };
    dice.modifiers.digits.filter(|_| dice.count.number() == Some(1))
}

/// A table's rows, rising. Each face must be in just one.
fn stretches<'r>(
    table: &'r Table,
    name: &str,
    faces: Option<(i64, i64)>,
    digits: Option<DigitDie>,
) -> Result<Vec<RowFaces<'r>>> {
    let mut all = Vec::new();
    for (row, entry) in table.entries.iter().filter(|(key, _)| *key != "die") {
        let Some(setting) = entry.setting() else { continue };
        for part in written(setting.read()).split(',').filter(|part| !part.trim().is_empty()) {
            let help = "write it as \"3\", \"2-5\", \"8+\" or \"1, 4-5\", or as false to remove the row";
            let (least, most) = stretch(part, faces).ok_or_else(|| setting.problem("is no run of faces").help(help))?;
            all.push(RowFaces { least, most, row, setting });
        }
    }
    all.sort_by_key(|stretch| stretch.least);
    if let Some([a, b]) = all.array_windows().find(|[a, b]| b.least <= a.most) {
        let cause = format!("in the table `{name}`, {} is in two rows: `{}` and `{}`", b.least, a.row, b.row);
        let newer = if a.setting.layer > b.setting.layer { a } else { b };
        return Err(Problem::new(cause).at(&newer.setting.place).help("narrow one of them, or set it to false").into());
    }
    let Some((least, most)) = faces.or(digits.map(DigitDie::range)) else { return Ok(all) };
    let is_missing = |&face: &i64| {
        all.get(all.partition_point(|stretch| stretch.most < face)).is_none_or(|stretch| face < stretch.least)
    };
    let missing = match digits {
        Some(digits) => {
            check_digits(&all, digits)?;
            digits.faces().find(is_missing)
        }
        None => {
            let edges = std::iter::once(least).chain(all.iter().filter_map(|stretch| stretch.most.checked_add(1)));
            edges.filter(|face| (least..=most).contains(face)).find(is_missing)
        }
    };
    let Some(face) = missing else { return Ok(all) };
    let newest = table.settings().into_iter().max_by_key(|setting| setting.layer);
    let problem = Problem::new(format!("in the table `{name}`, {face} is in no row"));
    let problem = problem.at(newest.map_or(&table.key, |setting| &setting.place));
    Err(problem.help(format!("the rows must cover every face from {least} to {most}")).into())
}

/// Refuses rows that were written for one die of 66 sides, where the die is a d6 for each digit.
fn check_digits(all: &[RowFaces], digits: DigitDie) -> Result<(), Problem> {
    let (faces, (least, most)) = (digits.faces().collect::<Vec<_>>(), digits.range());
    let is_stray = |stretch: &&RowFaces| {
        let first = faces.get(faces.partition_point(|&face| face < stretch.least));
        stretch.least < least || first.is_none_or(|&face| face > stretch.most)
    };
    let Some(RowFaces { setting, .. }) = all.iter().find(is_stray) else { return Ok(()) };
    Err(setting.problem(format!("names faces that a d{most} never shows")).help(format!(
        "a d{most} is a d6 for each digit, so write rows from {least} to {most} with the digits 1 to 6; for one die \
         of {most} sides, write die = \"1d({most})\""
    )))
}

fn written(value: &Value) -> String {
    match value {
        Value::Truth(false) => String::new(),
        Value::Text(text) => text.replace(['−', '–', '—', '‑'], "-").replace(char::is_whitespace, ""),
        Value::List(items) => items.iter().map(|item| written(&item.value)).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// As in the texts, `0` is 10 on a d10, and `00` is 100 on a d100.
pub(super) fn stretch(text: &str, faces: Option<(i64, i64)>) -> Option<(i64, i64)> {
    let face = |text: &str| match (text.parse().ok()?, faces) {
        (0, Some((1, top @ (10 | 100)))) => Some(top),
        (face, _) => Some(face),
    };
    if let Some(least) = text.strip_suffix('+') {
        return Some((face(least)?, i64::MAX));
    }
    let Some((dash, _)) = text.match_indices('-').find(|(at, _)| *at > 0) else {
        return face(text).map(|face| (face, face));
    };
    let (least, most) = (face(&text[..dash])?, &text[dash + 1..]);
    let most = match (face(most)?, most) {
        (0, "0") if least > 0 => 10,
        (0, "00") if least > 0 => 100,
        (most, _) => most,
    };
    (least <= most).then_some((least, most))
}
