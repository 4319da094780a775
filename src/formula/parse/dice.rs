//! A dice term from its `d` on.

use super::parser::{Parsed, Parser};
use crate::dice::{
    Comparison, DiceModifiers, DigitDie, Explode, FATE_SIDES, FaceTest, Keep, MAX_DICE, MAX_SIDES, Reroll,
};
use crate::error::Problem;
use crate::formula::scan::MINUS;
use crate::formula::syntax::{DiceExpr, Expr, Form, Function, Operator, Precedence, Spelling};

/// The letters that can follow a die's sides, with those of other rollers, which get an error of their own.
/// Longer ones come first.
const MODIFIERS: [&str; 15] = ["min", "max", "ro", "rr", "kh", "kl", "dh", "dl", "cs", "cf", "xx", "xo", "k", "r", "x"];

/// Whether a word is dice, and so can be no key: `d6`, `dF`, `d20ro1`, `d6x10`, but not `d6_bonus`.
pub(super) fn is_dice(word: &str) -> bool {
    fn after_number(text: &str) -> &str {
        let length = text.find(|letter: char| !letter.is_ascii_digit() && letter != '_').unwrap_or(text.len());
        &text[text[..length].trim_end_matches('_').len()..]
    }
    let word = word.to_lowercase();
    let Some(sides) = word.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix(['d', 'w']) else {
        return false;
    };
    let mut rest = match sides.chars().next() {
        Some('%' | '(') => return true,
        Some('f') => &sides[1..],
        Some('0'..='9') => after_number(sides),
        _ => return false,
    };
    while let Some(after) = MODIFIERS.iter().find_map(|letters| rest.strip_prefix(letters)) {
        // Anything may follow the first digit of a product, as in `d6x2d4`.
        if rest.starts_with('x') && after.starts_with(|next: char| next.is_ascii_digit()) {
            return true;
        }
        rest = after_number(after);
    }
    rest.is_empty() || rest.starts_with('.')
}

impl Parser<'_> {
    pub(super) fn dice(&mut self, start: usize, count: Expr) -> Parsed {
        self.scanner.at += 1;
        let (sides, mut modifiers) = self.sides(start, &count)?;
        let mut spelling = Spelling::default();
        loop {
            let kept = modifiers.keep != Keep::All;
            if modifiers.reroll.is_none()
                && let Some(reroll) = self.reroll(start)?
            {
                modifiers.reroll = Some(reroll);
                spelling.keeps_first |= kept;
            } else if modifiers.explode.is_none()
                && let Some((explode, compounds)) = self.explosion(start)?
            {
                modifiers = DiceModifiers { explode: Some(explode), compounds, ..modifiers };
                spelling.keeps_first |= kept;
            } else if !kept && let Some(keep) = self.scanner.keep()? {
                modifiers.keep = keep;
            } else {
                break;
            }
        }
        spelling.touches_x = self.scanner.rest().starts_with(['x', 'X']);
        spelling.bang_touches_sign =
            self.scanner.since(start).ends_with('!') && self.scanner.rest().starts_with(['<', '>', '≤', '≥']);
        let dice = DiceExpr { count, sides, modifiers };
        if let Some(problem) = unrollable(&dice).or_else(|| idle_keep(&dice)) {
            return Err(problem.at(&self.scanner.place(start)));
        }
        let term = Expr { spelling, ..self.made(start, Form::Dice(dice.into())) };
        if self.scanner.eat_text("cs") {
            return self.counted(start, term);
        }
        self.check_modifier(start, &term)?;
        Ok(term)
    }

    /// How many sides the dice have, and what those show.
    fn sides(&mut self, start: usize, count: &Expr) -> Parsed<(Expr, DiceModifiers)> {
        let plain = DiceModifiers::default();
        if self.scanner.eat(&['F', 'f']) {
            return Ok((self.made(start, Form::Number(FATE_SIDES)), DiceModifiers { fate: true, ..plain }));
        }
        if self.scanner.eat(&['%']) {
            return Ok((self.made(start, Form::Number(100)), plain));
        }
        let first = self.scanner.at;
        let sides = self.number_or_brackets()?;
        let place = self.scanner.place(start);
        if self.scanner.since(first) == "00" {
            let problem = Problem::new("`d00` would be a die without sides").at(&place);
            return Err(problem.help("percentile dice are `1d100`, or `d%`"));
        }
        let typed = sides.number().filter(|&number| !sides.spelling.bracketed && number <= MAX_SIDES);
        let Some(typed) = typed.map(|number| number.to_string()).filter(|typed| DigitDie::could_be(typed)) else {
            return Ok((sides, plain));
        };
        if let Some(digits) = DigitDie::of(&typed) {
            let sides = Expr { form: Form::Number(digits.sides().into()), ..sides };
            return Ok((sides, DiceModifiers { digits: Some(digits), ..plain }));
        }
        let count = count.beside_the_d();
        let each = typed.chars().zip((0..typed.len()).rev()).map(|(sides, zeros)| match zeros {
            0 => format!("{count}d{sides}"),
            _ => format!("{count}d{sides} * 1{}", "0".repeat(zeros)),
        });
        let each = each.collect::<Vec<_>>().join(" + ");
        let problem = Problem::new(format!("a d{typed} could be a die for each digit, or one die of {typed} sides"));
        Err(problem
            .at(&place)
            .help(format!("for a die for each digit, write `{each}`; for {typed} sides, write `{count}d({typed})`")))
    }

    fn reroll(&mut self, start: usize) -> Parsed<Option<Reroll>> {
        let way = if self.scanner.eat_text("ro") {
            Reroll::Once
        } else if self.scanner.eat_text("rr") {
            Reroll::Repeatedly
        } else {
            return Ok(None);
        };
        let comparison = self.scanner.comparison().unwrap_or(Comparison::Equal);
        Ok(Some(way(self.face_test(start, comparison)?)))
    }

    /// On which faces the dice explode, and whether the sign is doubled.
    fn explosion(&mut self, start: usize) -> Parsed<Option<(Explode, bool)>> {
        if self.scanner.eat_bang() {
            return Ok(Some((Explode::OnTopFace, self.scanner.eat_bang())));
        }
        let before = self.scanner.at;
        if self.scanner.eat_text("x") {
            let is_doubled = self.scanner.eat_text("x");
            if let Some(comparison) = self.scanner.comparison() {
                return Ok(Some((Explode::On(self.face_test(start, comparison)?), is_doubled)));
            }
        }
        self.scanner.at = before;
        Ok(None)
    }

    fn face_test(&mut self, start: usize, comparison: Comparison) -> Parsed<FaceTest> {
        self.scanner.skip_space();
        let sign = if self.scanner.eat(&MINUS) { -1 } else { 1 };
        let face = if self.scanner.at_digit() { Some(self.scanner.number()?) } else { None };
        match face.filter(|&face| face <= MAX_SIDES) {
            Some(face) => Ok(FaceTest { comparison, face: sign * face as i32 }),
            None => {
                let problem = Problem::new("a reroll or an explosion needs a face, as a plain number up to 1,000,000");
                Err(problem.at(&self.scanner.place(start)).help("write it as `2d6ro1`, `2d6rr<3` or `3d6x>=5`"))
            }
        }
    }

    /// `6d6cs>=5`, from after its `cs`. The mark is one operand, so that `6d6cs>=5 + 1` adds a success.
    fn counted(&mut self, start: usize, term: Expr) -> Parsed {
        self.scanner.skip_space();
        let Some(comparison) = self.scanner.comparison() else {
            let problem = Problem::new("`cs` counts the dice that meet a comparison, and has none here");
            return Err(problem
                .at(&self.scanner.place(start))
                .help(format!("write `{term}cs>=5`, or `successes({term} >= 5)`")));
        };
        let mark = self.nested(Precedence::Negative)?;
        self.check_failures(start, &term, comparison, &mark)?;
        let test = self.made(start, Form::Binary(Operator::Compare(comparison), term.into(), mark.into()));
        Ok(self.made(start, Form::Call(Function::Successes, vec![test])))
    }
}

/// What is wrong with a term that can be seen to be one that cannot be rolled.
fn unrollable(DiceExpr { count, sides, modifiers }: &DiceExpr) -> Option<Problem> {
    let most_sides = sides.number().unwrap_or(MAX_SIDES).max(1);
    let (cause, help) = match (count.number(), modifiers.keep) {
        (Some(count), _) if count > MAX_DICE => ("a term may have at most 1,000 dice", "roll fewer dice, and multiply"),
        _ if most_sides > MAX_SIDES => ("a die may have at most 1,000,000 sides", "use a smaller die"),
        (Some(count @ 1..), Keep::Highest(kept) | Keep::Lowest(kept)) if i64::from(kept) > count => {
            ("this keeps more dice than it rolls", "`4d6kh3` rolls four and keeps the highest three")
        }
        _ if modifiers.fate && modifiers.explode.is_some() => ("Fate dice do not explode", "leave out the explosion"),
        _ if modifiers.digits.is_some() && (modifiers.explode.is_some() || modifiers.reroll.is_some()) => (
            "these dice are a d6 for each digit, and cannot be rerolled or exploded as one",
            "write each digit, as in `1d6ro1 * 10 + 1d6`; for one die of so many sides, write `1d(66)`",
        ),
        _ if modifiers.fewest_sides().is_none_or(|fewest| fewest > most_sides) => {
            ("this rerolls every face, so no face could stand", "reroll fewer faces, or only once with `ro`")
        }
        _ => return None,
    };
    Some(Problem::new(cause).help(help))
}

/// A keep that chooses nothing was likely meant to reach further, as in `1d6 + 1d8 kh1`.
fn idle_keep(dice: &DiceExpr) -> Option<Problem> {
    let keep = Some(dice.modifiers.keep).filter(|&keep| keep != Keep::All)?;
    let count = dice.count.number().map_or(u32::MAX, |count| count as u32);
    let all = dice.with(DiceModifiers { keep: Keep::All, ..dice.modifiers });
    let left = match keep.of(count).len() {
        0 => "none",
        kept if kept == count as usize => "all",
        _ => return None,
    };
    let cause = format!("a keep or drop chooses only among the dice of `{all}`, and this one keeps {left} of them");
    Some(Problem::new(cause).help(format!(
        "to keep them all, write `{all}`; to choose, roll more than you keep, as in `2d20kh1` or `4d6dl1`; among \
         different dice, write `max(1d6, 1d8)` or `min(1d6, 1d8)`"
    )))
}
