//! A formula or a statement in plain words, for someone who reads no signs.

use super::graph::deep;
use super::statement::{Action, Change, Deed, ENDING, Holder, Statement};
use super::syntax::{Expr, Form, Function, Group, GroupExpr, Operator, Precedence, USUAL};
use crate::dice::Comparison;
use crate::words::{is_or_are, listed, spoken};

/// Our own keys that are plurals and count something.
const COUNTS: [&str; 10] =
    ["attacks", "rounds", "games", "bouts", "wins", "losses", "accolades", "rudii", "berths", "failures"];

/// For whom a formula is put into words.
#[derive(Clone, Copy, PartialEq)]
enum Reader {
    /// Keys and sums keep their spelling, so that he can find them in his file.
    Author,
    /// He sees no key and no sign.
    Player,
}

impl Expr {
    /// For whoever wrote it: `roll >= 96` is `roll is 96 or more`.
    pub fn in_words(&self) -> String {
        Reader::Author.formula(self)
    }

    /// `usual - foe.wounds / 5` is `the usual minus the foe's wounds divided by 5`.
    pub fn for_players(&self) -> String {
        Reader::Player.formula(self)
    }

    /// Whether a player can read it as it is typed: a number, a name, or a roll such as `1d8+2`.
    pub fn is_a_plain_value(&self) -> bool {
        match &self.form {
            Form::Number(_) | Form::Decimal { .. } | Form::Truth(_) | Form::Name(_) => true,
            Form::Word(word) => word != USUAL && !word.contains('.'),
            Form::Negative(inner) | Form::Percent(inner) => inner.number().is_some(),
            Form::Dice(dice) => dice.count.number().and(dice.sides.number()).is_some(),
            Form::Binary(Operator::Plus | Operator::Minus, roll, bonus) => {
                matches!(roll.form, Form::Dice(_)) && roll.is_a_plain_value() && bonus.number().is_some()
            }
            _ => false,
        }
    }
}

impl Reader {
    fn formula(self, expr: &Expr) -> String {
        deep(|| match &expr.form {
            Form::Name(name) => self.spelt(name),
            Form::Word(word) if self == Self::Player => match word.split_once('.') {
                None if word == USUAL => "the usual".to_owned(),
                None => spoken(word),
                Some(("my", key)) => format!("his own {}", spoken(key)),
                Some(("shared", key)) => format!("the shared {}", spoken(key)),
                Some((holder, key)) => spoken(&format!("the {holder}'s {}", key.replace('.', "'s "))),
            },
            Form::Not(inner) => format!("not {}", self.part(inner, Precedence::Negative)),
            Form::Negative(inner) => format!("-{}", self.amount(inner, Precedence::Negative)),
            Form::Binary(Operator::Compare(comparison), left, right) => self.compared(*comparison, left, right),
            Form::Binary(sign @ (Operator::And | Operator::Or), left, right) => {
                // Few readers know that `and` binds tighter than `or`.
                let [left, right] = [left, right].map(|part| match part.form {
                    Form::Binary(same, ..) if same == *sign => self.formula(part),
                    _ => self.part(part, Precedence::Not),
                });
                format!("{left} {sign} {right}")
            }
            Form::Binary(sign, left, right) => {
                format!(
                    "{} {} {}",
                    self.amount(left, sign.binding()),
                    self.sign(*sign),
                    self.amount(right, sign.right())
                )
            }
            Form::Call(Function::If, parts) => {
                let [condition, then] = [&parts[0], &parts[1]].map(|part| self.part(part, Precedence::Or));
                format!("{then} if {condition}, else {}", self.formula(&parts[2]))
            }
            Form::Call(function @ (Function::Min | Function::Max), parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.amount(part, Precedence::Sum)).collect();
                match (self, function) {
                    (Self::Author, _) => format!("{}({})", function.name(), parts.join(", ")),
                    (Self::Player, Function::Min) => format!("the least of {}", listed(&parts)),
                    (Self::Player, _) => format!("the greatest of {}", listed(&parts)),
                }
            }
            Form::Call(function, parts) if self == Self::Player && function.rounds() => {
                let way = match function {
                    Function::Floor => " down",
                    Function::Ceil => " up",
                    _ => "",
                };
                format!("{}, rounded{way}", self.formula(&parts[0]))
            }
            Form::Group(look) => self.look(look),
            _ => self.spelt(&expr.to_string()),
        })
    }

    fn spelt(self, typed: &str) -> String {
        if self == Self::Player { spoken(typed) } else { typed.to_owned() }
    }

    fn sign(self, sign: Operator) -> String {
        match (self, sign) {
            (Self::Player, Operator::Plus) => "plus".to_owned(),
            (Self::Player, Operator::Minus) => "minus".to_owned(),
            (Self::Player, Operator::Times) => "times".to_owned(),
            (Self::Player, Operator::Over) => "divided by".to_owned(),
            _ => sign.to_string(),
        }
    }

    /// In brackets, unless it binds at least so tightly and its words have a clear end, as those of an `if` do not.
    fn part(self, expr: &Expr, least: Precedence) -> String {
        let is_open = match &expr.form {
            Form::Group(look) => look.each.is_some(),
            Form::Call(Function::If, _) => true,
            Form::Call(function, _) => {
                self == Self::Player && (function.rounds() || matches!(function, Function::Min | Function::Max))
            }
            _ => false,
        };
        if is_open || expr.binding() < least { format!("({})", self.formula(expr)) } else { self.formula(expr) }
    }

    /// The same where a number is wanted, as which a condition counts 1.
    fn amount(self, expr: &Expr, least: Precedence) -> String {
        match expr.form {
            Form::Binary(..) | Form::Not(_) if expr.is_question() => format!("(1 if {})", self.formula(expr)),
            _ => self.part(expr, least),
        }
    }

    fn compared(self, comparison: Comparison, left: &Expr, right: &Expr) -> String {
        let [subject, mark] = [left, right].map(|side| self.part(side, Precedence::Sum));
        let subject = match left.word().and_then(|word| word.rsplit('.').next()) {
            Some(key) if COUNTS.contains(&key) => format!("the number of {subject} is"),
            key => format!("{subject} {}", key.map_or("is", is_or_are)),
        };
        match comparison {
            Comparison::Unequal => format!("{subject} not {mark}"),
            Comparison::AtLeast if right.number().is_none() => format!("{subject} at least {mark}"),
            Comparison::AtMost if right.number().is_none() => format!("{subject} at most {mark}"),
            _ => format!("{subject} {}", comparison.describe(mark)),
        }
    }

    fn look(self, look: &GroupExpr) -> String {
        let group = look.group.as_ref().map_or("the men".to_owned(), |group| self.group(group));
        match (look.function, &look.each) {
            (Function::Top, Some(key)) => format!("the {} of {group}", self.formula(key)),
            (_, None) => format!("the number of {group}"),
            (Function::Count, Some(each)) => format!("the number of {group} for whom {}", self.formula(each)),
            (function, Some(each)) => {
                format!("the {} of {} among {group}", function.name(), self.amount(each, Precedence::Negative))
            }
        }
    }

    fn group(self, group: &Group) -> String {
        let all =
            if group.name == "everyone" { group.name.clone() } else { format!("the {}", self.spelt(&group.name)) };
        group.filters.iter().fold(all, |group, filter| match (filter.is_top, &filter.formula.form) {
            (true, Form::Number(_)) => format!("one of {group} at random"),
            (true, Form::Negative(rank)) => {
                format!("the one of {group} with the lowest {}", self.amount(rank, Precedence::Negative))
            }
            (true, _) => {
                format!("the one of {group} with the highest {}", self.amount(&filter.formula, Precedence::Negative))
            }
            (false, _) => format!("{group} for whom {}", self.part(&filter.formula, Precedence::Or)),
        })
    }
}

impl Group {
    /// `for each of the allies for whom lost is over 0`, or `for the one of everyone with the highest wounds`.
    pub fn each_in_words(&self) -> String {
        let is_one = self.name == "everyone" || self.filters.iter().any(|filter| filter.is_top);
        format!("for {}{}", if is_one { "" } else { "each of " }, Reader::Author.group(self))
    }
}

impl Statement {
    /// `foe.lost += 2` is `add 2 to his foe's lost`. No verb follows a key, which may be a plural.
    pub fn in_words(&self) -> String {
        let (who, whose) = match &self.holder {
            Holder::Subject | Holder::Members(_) => ("he", ""),
            Holder::Foe => ("his foe", "his foe's "),
            Holder::Shared => ("", "the shared "),
            Holder::Stable => ("", "his stable's "),
            Holder::FoesStable => ("", "his foe's stable's "),
            Holder::Arena => ("", "the arena's "),
        };
        let deed = match &self.deed {
            Deed::Act(Action::Pass) => format!("{who} does not strike"),
            Deed::Act(Action::Strike) => format!("{who} makes an attack out of turn"),
            Deed::Act(Action::Again) => format!("{who} has another turn"),
            Deed::Act(Action::Win) => format!("{who} wins"),
            Deed::Act(Action::Draw) => "it is a draw".to_owned(),
            Deed::Shuffle(deck) => format!("the deck {deck} is shuffled"),
            Deed::Set { key, value, .. } if key == ENDING && self.is_plain() => match value.in_words().as_str() {
                "none" => format!("{who} stands again"),
                ending => format!("{who} is out, as {ending}"),
            },
            Deed::Set { key, change, value } => {
                let value = if *change == Change::To {
                    Reader::Author.part(value, Precedence::Sum)
                } else {
                    Reader::Author.amount(value, Precedence::Sum)
                };
                let [verb, link] = [["set", "to"], ["add", "to"], ["take", "from"]][*change as usize];
                let key = format!("{whose}{key}");
                let (first, second) = if *change == Change::To { (key, value) } else { (value, key) };
                format!("{verb} {first} {link} {second}")
            }
        };
        self.group().map_or(deed.clone(), |group| format!("{}, {deed}", group.each_in_words()))
    }
}
