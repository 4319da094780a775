//! A formula or a statement in plain words, for someone who reads no signs.

use super::graph::deep;
use super::statement::{Action, Change, Deed, ENDING, Holder, Statement};
use super::syntax::{Expr, Form, Function, Group, GroupExpr, Operator, Precedence};
use crate::dice::Comparison;

/// Our own keys that are plurals and count something.
const COUNTS: [&str; 10] =
    ["attacks", "rounds", "games", "bouts", "wins", "losses", "accolades", "rudii", "berths", "failures"];

impl Expr {
    /// `roll >= 96` is `roll is 96 or more`. Keys keep their spelling, so that they can be found in the file.
    pub fn in_words(&self) -> String {
        deep(|| match &self.form {
            Form::Name(name) => name.clone(),
            Form::Not(inner) => format!("not {}", inner.words_at(Precedence::Negative)),
            Form::Negative(inner) => format!("-{}", inner.amount_at(Precedence::Negative)),
            Form::Binary(Operator::Compare(comparison), left, right) => compared(*comparison, left, right),
            Form::Binary(sign @ (Operator::And | Operator::Or), left, right) => {
                // Few readers know that `and` binds tighter than `or`.
                let [left, right] = [left, right].map(|part| match part.form {
                    Form::Binary(same, ..) if same == *sign => part.in_words(),
                    _ => part.words_at(Precedence::Not),
                });
                format!("{left} {sign} {right}")
            }
            Form::Binary(sign, left, right) => {
                format!("{} {sign} {}", left.amount_at(sign.binding()), right.amount_at(sign.right()))
            }
            Form::Call(Function::If, parts) => {
                let [condition, then] = [&parts[0], &parts[1]].map(|part| part.words_at(Precedence::Or));
                format!("{then} if {condition}, else {}", parts[2].in_words())
            }
            Form::Call(function @ (Function::Min | Function::Max), parts) => {
                let parts: Vec<_> = parts.iter().map(|part| part.amount_at(Precedence::Sum)).collect();
                format!("{}({})", function.name(), parts.join(", "))
            }
            Form::Group(look) => look.in_words(),
            _ => self.to_string(),
        })
    }

    /// In brackets, unless it binds at least so tightly. The words of an `if` or a look have no clear end.
    fn words_at(&self, least: Precedence) -> String {
        let is_open = match &self.form {
            Form::Group(look) => look.each.is_some(),
            form => matches!(form, Form::Call(Function::If, _)),
        };
        if is_open || self.binding() < least { format!("({})", self.in_words()) } else { self.in_words() }
    }

    /// The same where a number is wanted, as which a condition counts 1.
    fn amount_at(&self, least: Precedence) -> String {
        match self.form {
            Form::Binary(..) | Form::Not(_) if self.is_question() => format!("(1 if {})", self.in_words()),
            _ => self.words_at(least),
        }
    }
}

fn compared(comparison: Comparison, left: &Expr, right: &Expr) -> String {
    let [subject, mark] = [left, right].map(|side| side.words_at(Precedence::Sum));
    let subject = match left.word().and_then(|word| word.rsplit('.').next()) {
        Some("wounds") => format!("{subject} are"),
        Some(key) if COUNTS.contains(&key) => format!("the number of {subject} is"),
        _ => format!("{subject} is"),
    };
    match comparison {
        Comparison::Unequal => format!("{subject} not {mark}"),
        Comparison::AtLeast if right.number().is_none() => format!("{subject} at least {mark}"),
        Comparison::AtMost if right.number().is_none() => format!("{subject} at most {mark}"),
        _ => format!("{subject} {}", comparison.describe(mark)),
    }
}

impl GroupExpr {
    fn in_words(&self) -> String {
        let group = self.group.as_ref().map_or("the men".to_owned(), Group::in_words);
        match (self.function, &self.each) {
            (Function::Top, Some(key)) => format!("the {} of {group}", key.in_words()),
            (_, None) => format!("the number of {group}"),
            (Function::Count, Some(each)) => format!("the number of {group} for whom {}", each.in_words()),
            (function, Some(each)) => {
                format!("the {} of {} among {group}", function.name(), each.amount_at(Precedence::Negative))
            }
        }
    }
}

impl Group {
    /// `the allies for whom lost is over 0`, or `the one of everyone with the highest wounds`.
    pub fn in_words(&self) -> String {
        let all = if self.name == "everyone" { self.name.clone() } else { format!("the {}", self.name) };
        self.filters.iter().fold(all, |group, filter| match (filter.is_top, &filter.formula.form) {
            (true, Form::Number(_)) => format!("one of {group} at random"),
            (true, Form::Negative(rank)) => {
                format!("the one of {group} with the lowest {}", rank.amount_at(Precedence::Negative))
            }
            (true, _) => {
                format!("the one of {group} with the highest {}", filter.formula.amount_at(Precedence::Negative))
            }
            (false, _) => format!("{group} for whom {}", filter.formula.words_at(Precedence::Or)),
        })
    }

    /// The same as those for whom something is done.
    pub fn each_in_words(&self) -> String {
        let is_one = self.name == "everyone" || self.filters.iter().any(|filter| filter.is_top);
        format!("for {}{}", if is_one { "" } else { "each of " }, self.in_words())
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
                    value.words_at(Precedence::Sum)
                } else {
                    value.amount_at(Precedence::Sum)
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
