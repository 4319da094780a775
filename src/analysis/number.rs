//! Values that can be moved a step: whole numbers, and dice that a table owns.

use std::fmt;

use toml::Value;

use crate::dice::DiceModifiers;
use crate::formula::{Expr, Form, Operator, USUAL, parsed};
use crate::rules::Literal;

const REAL_DICE: [i64; 9] = [2, 3, 4, 6, 8, 10, 12, 20, 30];

/// A rule's value that `sweep`, `tune` and `sensitivity` can step up or down: a whole number, or dice such as `1d8+2`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Steppable {
    Whole(i64),
    Dice { count: i64, sides: i64, bonus: i64 },
}

impl Steppable {
    /// `7`, `-2`, `35%`, `1d6` or `1d8+2`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::of(&parsed(text)?)
    }

    /// The 5 of `usual + 5`.
    pub fn added_to_usual(text: &str) -> Option<i64> {
        let Form::Binary(sign @ (Operator::Plus | Operator::Minus), left, right) = parsed(text)?.form else {
            return None;
        };
        let added = Self::of(&right)?.whole().filter(|_| left.word() == Some(USUAL))?;
        if sign == Operator::Plus { Some(added) } else { added.checked_neg() }
    }

    pub fn held_by(value: &Value) -> Option<Self> {
        match value {
            Value::Integer(whole) => Some(Self::Whole(*whole)),
            Value::String(text) => Self::parse(text),
            _ => None,
        }
    }

    fn of(formula: &Expr) -> Option<Self> {
        let whole = |formula: &Expr| Self::of(formula)?.whole();
        match &formula.form {
            Form::Number(whole) => Some(Self::Whole(*whole)),
            Form::Percent(inner) => whole(inner).map(Self::Whole),
            Form::Negative(inner) => whole(inner)?.checked_neg().map(Self::Whole),
            Form::Dice(dice) if dice.modifiers == DiceModifiers::default() => {
                Some(Self::Dice { count: whole(&dice.count)?, sides: whole(&dice.sides)?, bonus: 0 })
            }
            Form::Binary(sign @ (Operator::Plus | Operator::Minus), left, right) => {
                let Self::Dice { count, sides, bonus: 0 } = Self::of(left)? else { return None };
                let bonus = whole(right)?.checked_mul(if *sign == Operator::Plus { 1 } else { -1 })?;
                Some(Self::Dice { count, sides, bonus })
            }
            _ => None,
        }
    }

    pub fn whole(self) -> Option<i64> {
        if let Self::Whole(whole) = self { Some(whole) } else { None }
    }

    pub fn plus(self, more: i64) -> Option<Self> {
        Some(match self {
            Self::Whole(whole) => Self::Whole(whole.checked_add(more)?),
            Self::Dice { count, sides, bonus } => Self::Dice { count, sides, bonus: bonus.checked_add(more)? },
        })
    }

    pub fn mean(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Dice { count, sides, bonus } => count as f64 * (sides as f64 + 1.0) / 2.0 + bonus as f64,
        }
    }

    /// What one step adds: 1 up to 100, and beyond that one in the second digit.
    pub fn stride(self) -> i64 {
        let size = self.whole().map_or(0, i64::unsigned_abs);
        if size <= 100 { 1 } else { 10_i64.pow(size.ilog10() - 1) }
    }

    /// So many steps up or down. Dice with a bonus change that; bare dice change to the next size that is made.
    pub fn moved(self, steps: i64) -> Option<Self> {
        match self {
            Self::Whole(_) => self.plus(steps.checked_mul(self.stride())?),
            Self::Dice { count, sides, bonus: 0 } => {
                let size = REAL_DICE.iter().position(|real| *real == sides)?.checked_add_signed(steps as isize)?;
                Some(Self::Dice { count, sides: *REAL_DICE.get(size)?, bonus: 0 })
            }
            Self::Dice { .. } => self.plus(steps),
        }
    }

    /// As `moved`, for the value at `path`. Only a modifier goes below 0: nobody has less than no armour.
    pub fn playable(self, path: &str, steps: i64) -> Option<Self> {
        self.moved(steps).filter(|moved| moved.mean() >= 0.0 || self.mean() < 0.0 || path.ends_with(".modifier"))
    }

    /// The dice from these to `last`, which must differ only in their bonus or only in their sides.
    pub fn dice_up_to(self, last: Self) -> Option<Box<dyn Iterator<Item = Self>>> {
        let (Self::Dice { count, sides, bonus }, Self::Dice { count: n, sides: most, bonus: end }) = (self, last)
        else {
            return None;
        };
        if (count, sides) == (n, most) {
            return Some(Box::new((bonus..=end).map(move |bonus| Self::Dice { count, sides, bonus })));
        }
        let between = REAL_DICE.into_iter().filter(move |real| (sides + 1..most).contains(real));
        let sizes = [sides].into_iter().chain(between).chain([most]);
        ((count, bonus) == (n, end)).then(|| Box::new(sizes.map(move |sides| Self::Dice { count, sides, bonus })) as _)
    }
}

impl From<Steppable> for Literal {
    fn from(number: Steppable) -> Self {
        let text = number.to_string();
        Self { value: number.whole().map_or_else(|| text.as_str().into(), Value::Integer), text }
    }
}

impl fmt::Display for Steppable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(whole) => write!(f, "{whole}"),
            Self::Dice { count, sides, bonus: 0 } => f.write_str(&DiceModifiers::default().term(count, sides)),
            Self::Dice { count, sides, bonus } => write!(f, "{}{bonus:+}", DiceModifiers::default().term(count, sides)),
        }
    }
}
