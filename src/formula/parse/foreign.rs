//! What other dice rollers would read. Each error says what they mean by it, and how munus writes that.

use super::parser::{Parsed, Parser};
use crate::dice::{Comparison, DiceModifiers, Explode, FaceTest};
use crate::error::Problem;
use crate::formula::scan::{MINUS, in_word};
use crate::formula::syntax::{DiceExpr, Expr, Form};

/// A suffix after dice in another roller's notation, split for an error message: `r<3` has letters `r` and test `<3`.
struct Modifier<'a> {
    letters: String,
    test: &'a str,
    after: &'a str,
}

impl<'a> Modifier<'a> {
    fn leading(text: &'a str) -> Self {
        let rest = text.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        let after = rest.trim_start_matches(['<', '>', '=']).trim_start_matches(|letter: char| letter.is_ascii_digit());
        Self { letters: text[..text.len() - rest.len()].to_lowercase(), test: &rest[..rest.len() - after.len()], after }
    }

    fn number(&self) -> &str {
        self.test.trim_start_matches(['<', '>', '='])
    }

    /// Its test as munus compares, or else a test for a 1.
    fn comparison(&self) -> String {
        match (self.test.trim_end_matches(|letter: char| letter.is_ascii_digit()), self.number()) {
            (_, "") => "== 1".to_owned(),
            ("" | "=", number) => format!("== {number}"),
            (sign, number) => format!("{sign} {number}"),
        }
    }
}

impl Parser<'_> {
    /// Marks a problem from `start` to the end of what touches the text read so far.
    fn refuse(&mut self, start: usize, problem: Option<Problem>) -> Parsed<()> {
        let Some(problem) = problem else { return Ok(()) };
        self.scanner.take_while(|letter| !letter.is_whitespace() && !"+*/),".contains(letter));
        Err(problem.at(&self.scanner.place(start)))
    }

    /// Refuses what follows a dice term, if only another roller would read it.
    pub(super) fn check_modifier(&mut self, start: usize, term: &Expr) -> Parsed<()> {
        let Form::Dice(dice) = &term.form else { return Ok(()) };
        let rest = self.scanner.rest();
        let problem = dropped(term, dice, rest).or_else(|| label(term, rest));
        self.refuse(start, problem.or_else(|| modifier(term, dice, &Modifier::leading(rest))))
    }

    /// Refuses failures that are taken from successes, after the `mark` of `6d10>=6f1` or `6d10cs>=6df`.
    pub(super) fn check_failures(&mut self, start: usize, term: &Expr, sign: Comparison, mark: &Expr) -> Parsed<()> {
        let mut failures = Modifier::leading(self.scanner.rest());
        let typed = self.scanner.since(start).trim_end().to_lowercase();
        let is_foreign = typed.contains("cs") || !typed.contains(char::is_whitespace);
        let mark = match (&term.form, &mark.form) {
            // The `6df` has been read as six Fate dice.
            (Form::Dice(pool), Form::Dice(fate))
                if fate.modifiers.fate && !pool.modifiers.fate && is_foreign && !mark.spelling.bracketed =>
            {
                failures.letters = "df".into();
                &fate.count
            }
            _ if matches!(failures.letters.as_str(), "f" | "df" | "cf") => mark,
            _ => return Ok(()),
        };
        self.refuse(start, Some(with_failures(term, &format!("{sign} {mark}"), &failures)))
    }

    /// Refuses a number that is followed by what other games write for dice: `3d+1`, `8k6`.
    pub(super) fn check_shorthand(&mut self, start: usize, count: &Expr) -> Parsed<()> {
        let rest = self.scanner.rest();
        let word = rest.split(|letter| !in_word(letter)).next().unwrap_or_default().to_lowercase();
        let help = match word.strip_prefix('k') {
            _ if word == "d" || word == "w" => format!("give the sides, as in `{}d6`", count.beside_the_d()),
            Some(kept) if kept.parse::<u32>().is_ok() && !count.has_dice() => {
                let keep = if kept == count.to_string() { String::new() } else { format!("kh{kept}") };
                let count = count.beside_the_d();
                format!(
                    "to roll and keep exploding d10s write `{count}d10!{keep}`; for dice of {kept} sides, `{count}d{kept}`"
                )
            }
            _ => return Ok(()),
        };
        self.scanner.take_while(in_word);
        Err(Problem::new("these dice do not say how many sides they have").at(&self.scanner.place(start)).help(help))
    }

    /// Refuses a keep after brackets: `(2d6+2d8)k2`.
    pub(super) fn check_kept_brackets(&mut self, start: usize, inner: &Expr) -> Parsed<()> {
        if !inner.has_dice() {
            return Ok(());
        }
        let problem = self.scanner.keep()?.map(|keep| match &inner.form {
            Form::Dice(dice) => Problem::new("a keep or drop stands right after its dice")
                .help(format!("write `{}`", dice.with(DiceModifiers { keep, ..dice.modifiers }))),
            _ => mixed_dice(),
        });
        self.refuse(start, problem)
    }

    /// Refuses a group of dice in braces: `{1d6, 1d8}kh1`.
    pub(super) fn check_braces(&mut self, start: usize) -> Parsed<()> {
        if self.scanner.rest().starts_with('{') {
            self.scanner.take_while(|letter| letter != '}');
            if self.scanner.eat(&['}']) && self.scanner.keep()?.is_some() {
                return self.refuse(start, Some(mixed_dice()));
            }
            self.scanner.at = start;
        }
        Ok(())
    }
}

fn mixed_dice() -> Problem {
    Problem::new("in other rollers this keeps among different dice, but munus keeps only within one term").help(
        "for the highest or lowest of different dice, write `max(1d6, 1d8)` or `min(1d6, 1d8)`; to drop one, make \
             each die a rule, as in `a + b + c - min(a, b, c)`",
    )
}

fn with_failures(term: &Expr, success: &str, failures: &Modifier) -> Problem {
    let (letters, failure) = (&failures.letters, failures.comparison());
    let what = if letters == "cf" { "counts or marks the failures" } else { "takes away a success for each failure" };
    Problem::new(format!("in other rollers, `{letters}` after dice {what}")).help(format!(
        "make the dice a rule, `pool = \"{term}\"`, and write `successes(pool {success}) - successes(pool {failure})`, \
         where the second counts the faces that fail"
    ))
}

/// `4d6-L`
fn dropped(term: &Expr, dice: &DiceExpr, rest: &str) -> Option<Problem> {
    let after = rest.trim_start().strip_prefix(MINUS).filter(|_| dice.count.number() != Some(1))?;
    let word = after.trim_start().split(|letter| !in_word(letter) && letter != '.').next()?;
    let (drop, which) = match word {
        "L" | "l" => ("dl1", "lowest"),
        "H" | "h" => ("dh1", "highest"),
        _ => return None,
    };
    let help = format!("for that, write `{term}{drop}`; to subtract a key named `{word}`, write `({term}) - {word}`");
    Some(Problem::new(format!("in other rollers, `-{word}` after dice drops the {which} die")).help(help))
}

/// `2d6[slashing]`
fn label(term: &Expr, rest: &str) -> Option<Problem> {
    let label = rest.trim_start().strip_prefix('[')?.split(']').next()?;
    Some(Problem::new("dice take no label").help(format!("write `{term}`, and put `# {label}` after the quotes")))
}

fn modifier(term: &Expr, dice: &DiceExpr, modifier: &Modifier) -> Option<Problem> {
    let (Modifier { letters, test, after }, number) = (modifier, modifier.number());
    let exploding = |explode| dice.with(DiceModifiers { explode, ..dice.modifiers });
    let on_number = |comparison| exploding(number.parse().ok().map(|face| Explode::On(FaceTest { comparison, face })));
    let on_faces = || {
        let [only, up] = [Comparison::Equal, Comparison::AtLeast].map(on_number);
        format!("to explode on {number}, write `{only}`; on {number} or more, `{up}`")
    };
    let is_modifier = |text: &str| ["cs", "cf", "k", "dl", "dh"].iter().any(|it| text.to_lowercase().starts_with(it));
    let has_no_factor = after.trim_start().chars().next().is_none_or(|next| "),<>".contains(next));
    let explodes = dice.modifiers.explode.is_some();
    let (what, help) = match letters.as_str() {
        "" if explodes && test.starts_with(|next: char| next.is_ascii_digit()) => {
            return Some(
                Problem::new("in other rollers, a number after `!` is the face that explodes").help(on_faces()),
            );
        }
        "r" => (
            "rerolls once, or until the die stands",
            format!("write `{term}ro{test}` for once, or `{term}rr{test}` for until"),
        ),
        "min" => (
            "raises each die to a least face",
            format!("write `max({number}, {term})`, with a `max` for each die if it holds for each"),
        ),
        "max" => (
            "lowers each die to a greatest face",
            format!("write `min({number}, {term})`, with a `min` for each die if it holds for each"),
        ),
        "s" | "t" if !number.is_empty() => ("counts the successes", format!("write `successes({term} >= {number})`")),
        "s" | "sa" | "sd" => ("sorts them", format!("write `{term}`; for its second highest die, `nth({term}, 2)`")),
        "cf" => (
            "counts or marks the failures",
            format!("to count them, write `successes({term} {})`", modifier.comparison()),
        ),
        "f" | "df" => return Some(with_failures(term, ">= 6", modifier)),
        "d" if !number.is_empty() => {
            ("drops some from either end", format!("write `{term}dl{number}` for the lowest, or `{term}dh{number}`"))
        }
        "e" => ("explodes them", format!("to explode on the top face write `{term}!`, and on others `{term}x>=5`")),
        "p" => (
            "makes them penetrate, which munus has no spelling for",
            "`1d6!` explodes with nothing taken off; with a rule `burst = \"1d6!\"`, `burst - burst / 6` penetrates"
                .into(),
        ),
        "xo" | "o" if explodes == (letters == "o") => {
            let (pool, sides) = (exploding(None), dice.sides.beside_the_d());
            let test = if number.is_empty() { format!("== {}", dice.sides) } else { modifier.comparison() };
            let help = format!(
                "make the dice a rule, `pool = \"{pool}\"`, and write `pool + (successes(pool {test}))d{sides}`; to \
                 explode again and again, write `{pool}!`"
            );
            ("explodes each die only once", help)
        }
        "x" if !number.is_empty() && is_modifier(after) => ("explodes them", on_faces()),
        "x" if test.is_empty() && has_no_factor => ("explodes them", format!("write `{term}!`")),
        _ if letters.strip_prefix('x').is_some_and(is_modifier) => {
            ("explodes them first", format!("write `{term}!{}{test}`", &letters[1..]))
        }
        _ => return None,
    };
    Some(Problem::new(format!("in other rollers, `{letters}` after dice {what}")).help(help))
}
