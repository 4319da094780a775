//! A formula as written.

use crate::dice::{Comparison, DiceModifiers, PoolQuery};
use crate::error::Place;

/// What takes a card from a deck. It is written as a chart is looked up.
pub(crate) const DEAL: &str = "deal";
/// The word for what a rule would be without the line that it stands in.
pub(crate) const USUAL: &str = "usual";

/// A formula or a part of one, with its place in the source.
#[derive(Debug, Clone)]
pub(crate) struct Expr {
    pub form: Form,
    pub place: Place,
    pub spelling: Spelling,
}

/// Details of how an expression was typed that change no value, kept to detect ambiguous formulas.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Spelling {
    pub bracketed: bool,
    /// Whether it was typed with a leading `+`.
    pub signed: bool,
    /// Whether a keep rule came before a reroll or an explosion, as in `4d6kh3!`.
    pub keeps_first: bool,
    /// Whether an `x` directly follows the dice, as in `1d10x2`.
    pub touches_x: bool,
    /// Whether a `<` or `>` directly follows an exploding `!`, as in `3d6!>4`.
    pub bang_touches_sign: bool,
}

/// Formulas are equal if they say the same, wherever they stand.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.form == other.form
    }
}

/// The kind of a syntax-tree node ([`Expr`]), with its operands: a literal, a variable, an operator, a call or dice.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Form {
    Number(i64),
    /// `1.25` has the digits 125 and two places. It stands only within `floor`, `ceil` or `round`.
    Decimal {
        digits: i64,
        places: u32,
    },
    Truth(bool),
    /// A quoted name, such as `'head'`.
    Name(String),
    /// A reference to a rule or a fact of play, such as `momentum` or `foe.health`.
    Word(String),
    Percent(Box<Expr>),
    Negative(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Call(Function, Vec<Expr>),
    /// A call over a group's members, such as `count(foes, wounds > 50)`.
    Group(Box<GroupExpr>),
    /// A lookup in a named chart of the rules, such as `fee(rank)`.
    Chart(String, Vec<Expr>),
    Dice(Box<DiceExpr>),
}

/// A parsed call that combines a value over a group's members, such as `count(foes, wounds > 50)`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct GroupExpr {
    /// `count`, `total`, `highest` or `lowest`; or `Top`, for `top(foes, wounds).skill`.
    pub function: Function,
    /// None where `total` is given only a formula.
    pub group: Option<Group>,
    /// The formula that is worked out for each member. None in a plain `count(foes)`.
    pub each: Option<Expr>,
}

/// A group as written: its name, such as `foes`, and each `where` and `top` around that, the innermost first.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Group {
    pub name: String,
    pub filters: Vec<Filter>,
}

/// What narrows a group: a formula that must hold for a member, or that must be highest for him.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Filter {
    pub is_top: bool,
    pub formula: Expr,
}

impl Group {
    /// The group that a formula spells, if it spells one. `where(…)` and `top(…)` parse as charts do.
    pub fn of(mut expr: &Expr) -> Option<Self> {
        let mut filters = Vec::new();
        while let Form::Chart(name, arguments) = &expr.form
            && let ("where" | "top", [inner, formula]) = (name.as_str(), &arguments[..])
        {
            filters.insert(0, Filter { is_top: name == "top", formula: formula.clone() });
            expr = inner;
        }
        Some(Self { name: expr.word()?.to_owned(), filters })
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Expr> {
        self.filters.iter().map(|filter| &filter.formula)
    }
}

impl GroupExpr {
    /// All that is worked out for each member.
    pub fn formulas(&self) -> impl Iterator<Item = &Expr> {
        self.group.iter().flat_map(Group::formulas).chain(&self.each)
    }
}

/// A dice term as written, such as `4d6kh3`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct DiceExpr {
    pub count: Expr,
    /// The number of faces: 3 for `dF`, and 36 for `d66`.
    pub sides: Expr,
    pub modifiers: DiceModifiers,
}

/// A binary operator in a formula, such as `+`, `>=` or `and`. `Over` is `/`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Compare(Comparison),
    Plus,
    Minus,
    Times,
    Over,
}

/// Operator precedence, from the loosest binding to the tightest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Negative,
    Percent,
    Dice,
    Atom,
}

impl Operator {
    pub(super) fn binding(self) -> Precedence {
        match self {
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Plus | Self::Minus => Precedence::Sum,
            Self::Times | Self::Over => Precedence::Product,
            Self::Compare(_) => Precedence::Comparison,
        }
    }

    /// What its right side must bind at least as tightly as.
    pub(super) fn right(self) -> Precedence {
        match self.binding() {
            Precedence::Or => Precedence::And,
            Precedence::And => Precedence::Not,
            Precedence::Comparison => Precedence::Sum,
            Precedence::Sum => Precedence::Product,
            _ => Precedence::Negative,
        }
    }
}

/// A function that a formula can call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Function {
    Min,
    Max,
    Abs,
    Mod,
    If,
    Total,
    Successes,
    Nth,
    Floor,
    Ceil,
    Round,
    Count,
    Highest,
    Lowest,
    /// The value of a group's one member. No word names it, so that a chart may be called `top`.
    Top,
}

impl Function {
    pub const ALL: [Self; 14] = {
        use Function::*;
        [Min, Max, Abs, Mod, If, Total, Successes, Nth, Floor, Ceil, Round, Count, Highest, Lowest]
    };

    pub const OF_GROUPS: [Self; 4] = [Self::Count, Self::Total, Self::Highest, Self::Lowest];

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|function| function.name().eq_ignore_ascii_case(word))
    }

    pub fn name(self) -> &'static str {
        let names = [
            "min",
            "max",
            "abs",
            "mod",
            "if",
            "total",
            "successes",
            "nth",
            "floor",
            "ceil",
            "round",
            "count",
            "highest",
            "lowest",
            "top",
        ];
        names[self as usize]
    }

    pub fn rounds(self) -> bool {
        matches!(self, Self::Floor | Self::Ceil | Self::Round)
    }
}

impl Expr {
    pub fn new(form: Form, place: Place) -> Self {
        Self { form, place, spelling: Spelling::default() }
    }

    /// The formulas within this one that have values of their own, from left to right.
    pub fn operands(&self) -> Vec<&Expr> {
        match &self.form {
            Form::Call(function, of) if function.rounds() => of[0].whole_parts(),
            _ => self.counted_test().unwrap_or(self).parts(),
        }
    }

    /// The comparison that each die is put to, if this is `successes`.
    pub fn counted_test(&self) -> Option<&Expr> {
        match &self.form {
            Form::Call(Function::Successes, test) => Some(&test[0]),
            _ => None,
        }
    }

    /// What this asks of some dice, and the formula that names them, if it is `successes` or `nth`.
    pub fn pool_query(&self) -> Option<(&Expr, PoolQuery<&Expr>)> {
        match &self.counted_test().unwrap_or(self).form {
            Form::Call(Function::Nth, parts) => Some((&parts[0], PoolQuery::Nth(&parts[1]))),
            Form::Binary(Operator::Compare(comparison), pool, mark) if self.counted_test().is_some() => {
                Some((pool, PoolQuery::Successes(*comparison, mark)))
            }
            _ => None,
        }
    }

    /// The formulas directly within this one, from left to right.
    pub fn parts(&self) -> Vec<&Expr> {
        match &self.form {
            Form::Number(_) | Form::Decimal { .. } | Form::Truth(_) | Form::Name(_) | Form::Word(_) => Vec::new(),
            Form::Percent(inner) | Form::Negative(inner) | Form::Not(inner) => vec![inner],
            Form::Binary(_, left, right) => vec![left, right],
            Form::Call(_, arguments) | Form::Chart(_, arguments) => arguments.iter().collect(),
            Form::Group(look) => look.formulas().collect(),
            Form::Dice(dice) => vec![&dice.count, &dice.sides],
        }
    }

    /// This formula and all within it, from left to right.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|next| waiting.extend(next.parts().into_iter().rev())))
    }

    /// The parts of this that only need to hold or not.
    pub fn conditions(&self) -> Vec<&Expr> {
        match &self.form {
            Form::Binary(Operator::And | Operator::Or, ..) | Form::Not(_) => self.parts(),
            Form::Call(Function::If, parts) => vec![&parts[0]],
            _ => Vec::new(),
        }
    }

    /// The dice that this ends with, unless brackets part them from what follows.
    pub(super) fn last_dice(&self) -> Option<(&Expr, &DiceExpr)> {
        let mut expr = self;
        loop {
            match &expr.form {
                _ if expr.spelling.bracketed => return None,
                Form::Dice(dice) => return Some((expr, dice)),
                Form::Binary(Operator::Plus | Operator::Minus | Operator::Times, _, last) | Form::Negative(last) => {
                    expr = last
                }
                _ => return None,
            }
        }
    }

    pub(super) fn has_dice(&self) -> bool {
        self.walk().any(|part| matches!(part.form, Form::Dice(_)))
    }

    /// Whether it asks something, as a comparison does, and so is true or false rather than a number.
    pub fn is_question(&self) -> bool {
        match self.form {
            Form::Binary(sign, ..) => sign.binding() <= Precedence::Comparison,
            Form::Not(_) | Form::Truth(_) => true,
            _ => false,
        }
    }

    pub fn number(&self) -> Option<i64> {
        match self.form {
            Form::Number(number) => Some(number),
            _ => None,
        }
    }

    /// What it rolls afresh, if it is `another(…)`.
    pub fn rolled_again(&self) -> Option<&Expr> {
        match &self.form {
            Form::Chart(name, arguments) if name == "another" && arguments.len() == 1 => arguments.first(),
            _ => None,
        }
    }

    /// The deck that it takes a card from, if it is `deal(NAME)`.
    pub fn dealt_from(&self) -> Option<&str> {
        match &self.form {
            Form::Chart(name, arguments) if name == DEAL && arguments.len() == 1 => arguments[0].word(),
            _ => None,
        }
    }

    /// The formulas that it may come to, through every `if`.
    pub fn outcomes(&self) -> Vec<&Expr> {
        match &self.form {
            Form::Call(Function::If, parts) => parts[1..].iter().flat_map(Self::outcomes).collect(),
            _ => vec![self],
        }
    }

    pub fn word(&self) -> Option<&str> {
        match &self.form {
            Form::Word(word) => Some(word),
            _ => None,
        }
    }
}
