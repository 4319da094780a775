//! From text to syntax.

mod call;
mod dice;
mod foreign;
mod parser;
mod statement;

use dice::is_dice;
use parser::{Parsed, Parser};
pub(crate) use statement::parse_statement;

use super::graph::deep;
use super::scan::{MINUS, QUOTES, Scanner, in_word};
use super::syntax::{Expr, Form, Operator, Precedence, Spelling, USUAL};
use crate::error::{Place, Problem, Result};

const MAX_LETTERS: usize = 4_000;
const MAX_LEVELS: usize = 64;

/// The formula that a text is, if it is one, for those who have no fault to report.
#[cfg(feature = "report")]
pub(crate) fn parsed(text: &str) -> Option<Expr> {
    parse(text, &Place::whole(&crate::error::Source::new("", text))).ok()
}

/// Parses `text`, which stands at `place`.
pub(crate) fn parse(text: &str, place: &Place) -> Result<Expr> {
    let mut parser = parser_of(text, place)?;
    let expr = parser.binary(Precedence::Or)?;
    if !parser.scanner.rest().is_empty() {
        return Err(parser.unexpected("a sign such as `+`").into());
    }
    rounded(expr)
}

fn parser_of<'a>(text: &'a str, place: &'a Place) -> Parsed<Parser<'a>> {
    if text.chars().count() > MAX_LETTERS {
        let start = Place::new(&place.source, place.span.start..place.span.start + 20);
        let problem = Problem::new("a formula may have at most 4,000 characters").at(&start);
        return Err(problem.help("give its parts names, as rules of their own"));
    }
    Ok(Parser { scanner: Scanner::new(text, place), level: 0 })
}

/// A whole formula, unless it has a decimal that nothing rounds.
fn rounded(expr: Expr) -> Result<Expr> {
    match stray_decimal(&expr, false) {
        Some(decimal) => {
            let problem = Problem::new("values are whole numbers, but within `floor`, `ceil` or `round`");
            let example =
                if matches!(expr.form, Form::Binary(..)) { expr.to_string() } else { format!("damage * {decimal}") };
            Err(problem.at(&decimal.place).help(format!("say how to round it, as in `floor({example})`")).into())
        }
        None => Ok(expr),
    }
}

/// A decimal that nothing rounds. `is_exact` says whether something rounds `expr`.
fn stray_decimal(expr: &Expr, is_exact: bool) -> Option<&Expr> {
    let parts_are_exact = match expr.form {
        Form::Decimal { .. } => return (!is_exact).then_some(expr),
        Form::Call(function, _) if function.rounds() => true,
        _ => is_exact && !expr.exact_parts().is_empty(),
    };
    deep(|| expr.parts().into_iter().find_map(|part| stray_decimal(part, parts_are_exact)))
}

/// What a formula would take `key` for, if not for a word.
pub(crate) fn is_reserved(key: &str) -> Option<&'static str> {
    let lower = key.to_lowercase();
    if ["and", "or", "not", "true", "false", USUAL, "foe"].contains(&lower.as_str()) {
        return Some("a word of the formula language");
    }
    is_dice(key).then_some("dice")
}

impl Parser<'_> {
    fn made(&self, start: usize, form: Form) -> Expr {
        Expr::new(form, self.scanner.place(start))
    }

    fn nested(&mut self, least: Precedence) -> Parsed {
        self.level += 1;
        if self.level > MAX_LEVELS {
            let problem = Problem::new("a formula may be at most 64 levels deep");
            return Err(problem.at(&self.scanner.place(self.scanner.at)).help("give its parts names, as rules"));
        }
        let expr = self.binary(least);
        self.level -= 1;
        expr
    }

    /// Everything that binds at least as tightly as `least`.
    fn binary(&mut self, least: Precedence) -> Parsed {
        let start = self.scanner.skip_space();
        let mut left = self.unary(least)?;
        let mut compared = false;
        loop {
            let before = self.scanner.skip_space();
            let Some(sign) = self.scanner.sign().filter(|sign| sign.binding() >= least) else {
                self.scanner.at = before;
                return Ok(left);
            };
            let right = self.binary(sign.right())?;
            let chained = std::mem::replace(&mut compared, sign.binding() == Precedence::Comparison) && compared;
            if chained {
                let problem = Problem::new("comparisons cannot be chained").at(&self.scanner.place(start));
                return Err(problem.help("join two with `and`, as in `1 < a and a < 5`"));
            }
            match (sign, left.last_dice()) {
                (Operator::Times, _) => self.check_percent(start, &left, &right)?,
                (Operator::Compare(comparison), Some((term, _))) => {
                    self.check_failures(start, term, comparison, &right)?
                }
                _ => {}
            }
            left = self.made(start, Form::Binary(sign, left.into(), right.into()));
        }
    }

    fn check_percent(&self, start: usize, left: &Expr, right: &Expr) -> Parsed<()> {
        for (one, other) in [(left, right), (right, left)] {
            if let Some(percent) = percentage(one).filter(|_| !is_roll(other)) {
                let problem =
                    Problem::new(format!("`{percent}%` is the plain number {percent}, not a part of something"));
                let help = format!("for that many hundredths, write `* {percent} / 100`");
                return Err(problem.at(&self.scanner.place(start)).help(help));
            }
        }
        Ok(())
    }

    fn unary(&mut self, least: Precedence) -> Parsed {
        let start = self.scanner.at;
        if self.scanner.eat_keyword("not") {
            if least > Precedence::Not {
                let problem = Problem::new("`not` needs brackets here").at(&self.scanner.place(start));
                return Err(problem.help("write `(not …)`"));
            }
            let inner = self.nested(Precedence::Not)?;
            return Ok(self.made(start, Form::Not(inner.into())));
        }
        if self.scanner.eat(&MINUS) {
            let inner = self.nested(Precedence::Negative)?;
            return Ok(self.made(start, Form::Negative(inner.into())));
        }
        if self.scanner.eat(&['+']) {
            let inner = self.nested(Precedence::Negative)?;
            return Ok(Expr { spelling: Spelling { signed: true, ..inner.spelling }, ..inner });
        }
        let inner = self.operand()?;
        self.scanner.skip_space();
        if !self.scanner.eat(&['%']) {
            return Ok(inner);
        }
        let percent = self.made(start, Form::Percent(inner.into()));
        self.scanner.skip_space();
        if self.scanner.at_digit() {
            let problem = Problem::new("`%` marks a percentage").at(&percent.place);
            return Err(problem.help("for a remainder, write `mod(a, b)`"));
        }
        Ok(percent)
    }

    fn operand(&mut self) -> Parsed {
        let start = self.scanner.at;
        if self.scanner.at_digit() || self.scanner.at_point() || self.scanner.rest().starts_with('(') {
            let count = self.number_or_brackets()?;
            if !self.scanner.at_die() {
                self.check_shorthand(start, &count)?;
                self.check_kept_brackets(start, &count)?;
            }
            return if self.scanner.at_die() { self.dice(start, count) } else { Ok(count) };
        }
        self.check_braces(start)?;
        if self.scanner.eat(&QUOTES) {
            let name = self.scanner.take_while(|letter| !QUOTES.contains(&letter)).trim().to_owned();
            if !self.scanner.eat(&QUOTES) {
                let problem = Problem::new("this name has no closing quote").at(&self.scanner.place(start));
                return Err(problem.help("write it as `'head'`"));
            }
            return Ok(self.made(start, Form::Name(name)));
        }
        let at_die = self.scanner.at_die();
        let word = self.scanner.take_while(|letter| in_word(letter) || letter == '.');
        if at_die && (word.len() == 1 || is_dice(word)) {
            self.scanner.at = start;
            return self.dice(start, self.made(start, Form::Number(1)));
        }
        let form = match word.to_lowercase().as_str() {
            "" | "and" | "or" => {
                self.scanner.at = start;
                return Err(self.unexpected("a number, dice or a word"));
            }
            "true" => Form::Truth(true),
            "false" => Form::Truth(false),
            USUAL => Form::Word(USUAL.into()),
            _ => Form::Word(word.into()),
        };
        let expr = self.made(start, form);
        self.scanner.skip_space();
        if self.scanner.eat(&['(']) { self.call(start, word) } else { Ok(expr) }
    }

    fn number_or_brackets(&mut self) -> Parsed {
        let start = self.scanner.at;
        if !self.scanner.eat(&['(']) {
            let number = self.scanner.decimal()?;
            return Ok(self.made(start, number));
        }
        let inner = self.nested(Precedence::Or)?;
        if !self.scanner.eat(&[')']) {
            return Err(self.unexpected("a closing `)`"));
        }
        Ok(Expr { spelling: Spelling { bracketed: true, ..inner.spelling }, ..inner })
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        let place = self.scanner.place(self.scanner.at);
        let Some(next) = self.scanner.rest().chars().next() else {
            let problem = Problem::new(format!("the formula ends where {wanted} should come"));
            return problem.at(&place).help("finish it, or take out what is left over");
        };
        let word = self.scanner.rest().split(|letter| !in_word(letter)).next().unwrap_or_default();
        let help = match next {
            _ if ["is", "equals"].contains(&word) => "write `==` for \"is\", and `!=` for \"is not\"",
            '&' => "write `and`",
            '|' => "write `or`",
            '!' => "write `not`",
            '^' | '*' => "there are no powers: write `a * a`",
            '?' => "write `if(condition, then, otherwise)`",
            ',' | ';' => "commas part a function's values; write numbers without them, as `1000`",
            '<' | '>' | '=' => "the comparisons are `==`, `!=`, `<`, `<=`, `>` and `>=`",
            '[' | ']' | '{' | '}' | ')' | '(' => "brackets are round, come in pairs, and need a `*` to multiply",
            _ if self.scanner.at_die() => "write dice without spaces, as `2d6`, and a count that varies as `(n)d6`",
            _ => "a formula looks like `1d8 + 2`, `won and wounds >= 50` or `if(critical, 6, 3)`",
        };
        let found = if next.is_alphabetic() { word.to_owned() } else { next.escape_debug().to_string() };
        Problem::new(format!("expected {wanted}, but found `{found}`")).at(&place).help(help)
    }
}

/// The number before the `%`, if this is a percentage or a multiple of one.
fn percentage(mut expr: &Expr) -> Option<&Expr> {
    loop {
        match &expr.form {
            Form::Percent(inner) => return Some(inner),
            Form::Negative(inner) => expr = inner,
            Form::Binary(Operator::Times, left, right) => match percentage(right) {
                None => expr = left,
                found => return found,
            },
            _ => return None,
        }
    }
}

/// Whether this is dice, with at most plain numbers beside them.
fn is_roll(expr: &Expr) -> bool {
    matches!(expr.form, Form::Dice(_)) || expr.has_dice() && expr.walk().all(|part| part.word().is_none())
}
