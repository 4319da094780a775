//! A word with brackets after it: a function, a look across a group, or a chart.

use super::parser::{Parsed, Parser};
use crate::dice::{DiceModifiers, Keep};
use crate::error::Problem;
use crate::formula::scan::in_word;
use crate::formula::syntax::{Expr, Form, Function, Group, GroupExpr, Operator, Precedence};

impl Parser<'_> {
    /// The opening bracket has been read.
    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let mut arguments = vec![self.nested(Precedence::Or)?];
        while self.scanner.eat(&[',']) {
            arguments.push(self.nested(Precedence::Or)?);
        }
        if !self.scanner.eat(&[')']) {
            return Err(self.unexpected("a `,` or a closing `)`"));
        }
        Ok(arguments)
    }

    /// `top(foes, wounds).skill`, of which the dot has been read.
    fn key_of_top(&mut self, start: usize, call: &Expr) -> Parsed {
        let key_start = self.scanner.at;
        let key = self.scanner.take_while(|letter| in_word(letter) || letter == '.');
        let group = Group::of(call).filter(|group| !key.is_empty() && group.filters.iter().any(|filter| filter.is_top));
        if group.is_none() {
            let problem =
                Problem::new("only `top` picks one man, whose key a dot can read").at(&self.scanner.place(start));
            return Err(problem
                .help("write `top(foes, wounds).skill`, or for several men `total(where(foes, wounds > 0), skill)`"));
        }
        let each = Some(self.made(key_start, Form::Word(key.to_owned())));
        Ok(self.made(start, Form::Group(GroupExpr { function: Function::Top, group, each }.into())))
    }

    /// The opening bracket has been read.
    pub(super) fn call(&mut self, start: usize, word: &str) -> Parsed {
        let arguments = self.arguments()?;
        let Some(function) = Function::named(word) else {
            let call = self.made(start, Form::Chart(word.to_owned(), arguments));
            return if self.scanner.eat(&['.']) { self.key_of_top(start, &call) } else { Ok(call) };
        };
        let (takes, like) = match function {
            Function::Min | Function::Max => (2..=usize::MAX, "a, b"),
            Function::Abs | Function::Floor | Function::Ceil | Function::Round => (1..=1, "a"),
            Function::Successes => (1..=1, "6d6 >= 5"),
            Function::Nth => (2..=2, "4d6, 2"),
            Function::Mod => (2..=2, "a, b"),
            Function::If => (3..=3, "condition, then, otherwise"),
            Function::Count => (1..=2, "foes, wounds > 50"),
            Function::Total => (1..=2, "men, skill"),
            Function::Highest | Function::Lowest | Function::Top => (2..=2, "everyone, skill"),
        };
        let refuse =
            |cause: String| Problem::new(cause).at(&self.scanner.place(start)).help(format!("write `{word}({like})`"));
        if let (Function::Min | Function::Max, [only]) = (function, &arguments[..]) {
            let problem = refuse(format!("`{word}` chooses among two values or more, and has only one here"));
            return Err(problem.help(format!("write `{word}({like})`; {}", among_what(function, only))));
        }
        if !takes.contains(&arguments.len()) {
            let wanted = arguments.len().clamp(*takes.start(), *takes.end());
            return Err(refuse(format!("`{word}` takes {wanted}, and has {} here", arguments.len())));
        }
        if function == Function::Successes && !matches!(arguments[0].form, Form::Binary(Operator::Compare(_), ..)) {
            return Err(refuse(format!("`{word}` counts the dice that meet one comparison, and has none here")));
        }
        if !Function::OF_GROUPS.contains(&function) {
            return Ok(self.made(start, Form::Call(function, arguments)));
        }
        let look = group(function, arguments).ok_or_else(|| {
            let problem = refuse(format!("`{word}` looks across a group, which must be named first"));
            let numbers = match function {
                Function::Highest => "; for the greater of two numbers, `max(a, b)`",
                Function::Lowest => "; for the lesser of two numbers, `min(a, b)`",
                Function::Count => "; to count dice, `successes(6d6 >= 5)`",
                _ => "",
            };
            problem.help(format!("write `{word}({like})`{numbers}"))
        })?;
        Ok(self.made(start, Form::Group(look.into())))
    }
}

/// What else `min` or `max` of one value may have been meant to choose among.
fn among_what(function: Function, only: &Expr) -> String {
    let (end, keep, sign) =
        if function == Function::Min { ("lowest", Keep::Lowest(1), "-") } else { ("highest", Keep::Highest(1), "") };
    match &only.form {
        Form::Dice(dice) if dice.count.number() != Some(1) => {
            format!("for the {end} of these dice, `{}`", dice.with(DiceModifiers { keep, ..dice.modifiers }))
        }
        _ if only.walk().any(|part| part.word().is_some_and(|word| word.starts_with("foe."))) => {
            format!("for a `target` that picks the foe with the {end} value, `{sign}({only})`")
        }
        _ if only.has_dice() => "put a comma between the dice to choose among".to_owned(),
        _ => format!("for the {end} in a group, `{end}(everyone, {only})`"),
    }
}

/// None if the first argument should name a group, and does not.
fn group(function: Function, mut arguments: Vec<Expr>) -> Option<GroupExpr> {
    if function == Function::Total && arguments.len() == 1 {
        return Some(GroupExpr { function, group: None, each: arguments.pop() });
    }
    let group = Group::of(&arguments.remove(0))?;
    Some(GroupExpr { function, group: Some(group), each: arguments.pop() })
}
