//! From text to a statement.

use super::parser::{Parsed, Parser};
use super::{parser_of, rounded};
use crate::dice::Comparison;
use crate::error::{Place, Problem, Result, nearest};
use crate::formula::scan::{MINUS, in_word};
use crate::formula::statement::{Action, Change, Deed, Holder, Statement};
use crate::formula::syntax::{Expr, Form, Group, Operator, Precedence};

const AS_A_LIST: &str = "give each statement quotes of its own: then = [\"stunned = true\", \"lost += 2\"]";
const SHUFFLE: &str = "shuffle";
const TO_SHUFFLE: &str = "write `shuffle` and the name of one deck, as in `shuffle omens`; a condition goes in `when`";

/// Parses `text`, which stands at `place`.
pub(crate) fn parse_statement(text: &str, place: &Place) -> Result<Statement> {
    let mut parser = parser_of(text, place)?;
    let start = parser.scanner.skip_space();
    let (holder, word) = parser.target()?;
    parser.scanner.skip_space();
    let deed = match Action::ALL.into_iter().find(|action| action.name().eq_ignore_ascii_case(word)) {
        Some(action) if parser.scanner.rest().is_empty() => Deed::Act(action),
        _ if word.eq_ignore_ascii_case(SHUFFLE)
            && holder == Holder::Subject
            && parser.scanner.rest().starts_with(in_word) =>
        {
            let deck = parser.scanner.take_while(in_word).to_owned();
            parser.scanner.skip_space();
            if !parser.scanner.rest().is_empty() {
                return Err(parser.unexpected("the end of the statement").help(TO_SHUFFLE).into());
            }
            Deed::Shuffle(deck)
        }
        _ => {
            let change = parser.change(start, word)?;
            let value = rounded(parser.binary(Precedence::Or)?)?;
            check_value(word, change, &value)?;
            Deed::Set { key: word.to_owned(), change, value }
        }
    };
    if parser.scanner.rest().starts_with([',', ';']) {
        return Err(parser.unexpected("the end of the statement").help(AS_A_LIST).into());
    } else if !parser.scanner.rest().is_empty() {
        let problem = parser.unexpected("a sign such as `+`");
        let is_guarded = ["if", "when"].into_iter().any(|word| parser.scanner.eat_keyword(word));
        return Err(if is_guarded { problem.help("put the condition in the effect's `when`") } else { problem }.into());
    }
    Ok(Statement { holder, deed, place: parser.scanner.place(start) })
}

impl<'a> Parser<'a> {
    /// Whom a statement is about, and its key or its verb.
    fn target(&mut self) -> Parsed<(Holder, &'a str)> {
        let start = self.scanner.at;
        let path = self.scanner.take_while(|letter| in_word(letter) || letter == '.');
        if path.is_empty() || path.starts_with(|first: char| first.is_ascii_digit()) {
            self.scanner.at = start;
            return Err(self
                .unexpected("a counter to set")
                .help("a statement looks like `lost += 2`, `stunned = true` or `pass`"));
        }
        if path != SHUFFLE && self.scanner.eat(&['(']) {
            let arguments = self.arguments()?;
            let group = Group::of(&self.made(start, Form::Chart(path.to_owned(), arguments)));
            let key = if self.scanner.eat(&['.']) { self.scanner.take_while(in_word) } else { "" };
            return group.filter(|_| !key.is_empty()).map(|group| (Holder::Members(group), key)).ok_or_else(|| {
                let problem = Problem::new("a statement begins with what it sets").at(&self.scanner.place(start));
                problem.help(
                    "write `lost += if(hit, 2, 0)` or `where(allies, lost > 0).lost -= 2`; a condition goes in `when`",
                )
            });
        }
        let (lead, key) = path.rsplit_once('.').unwrap_or(("my", path));
        let holder = match lead {
            "my" => Holder::Subject,
            "foe" => Holder::Foe,
            "shared" => Holder::Shared,
            "stable" => Holder::Stable,
            "foe.stable" => Holder::FoesStable,
            "arena" => Holder::Arena,
            _ if lead.rsplit('.').next() == Some("armour") => {
                let help = format!(
                    "set a counter, such as `foe.broken = true`, and give the armour back to the blow: blow = \"usual + if(foe.broken and part == '{key}', foe.armour, 0)\""
                );
                return Err(Problem::new("a statement cannot set armour").at(&self.scanner.place(start)).help(help));
            }
            group => Holder::Members(Group { name: group.to_owned(), filters: Vec::new() }),
        };
        Ok((holder, key))
    }

    fn change(&mut self, start: usize, key: &str) -> Parsed<Change> {
        let before = self.scanner.at;
        let change = match () {
            _ if self.scanner.eat(&['+']) => Change::Up,
            _ if self.scanner.eat(&MINUS) => Change::Down,
            _ => Change::To,
        };
        if !key.is_empty() && self.scanner.eat(&['=']) && !self.scanner.rest().starts_with('=') {
            return Ok(change);
        }
        self.scanner.at = before;
        let rest = self.scanner.take_while(|_| true);
        let actions = Action::ALL.map(Action::name);
        let help = match nearest(key, actions) {
            Some(near) if rest.is_empty() => format!("did you mean `{near}`?"),
            _ if nearest(key, [SHUFFLE]).is_some() || key == SHUFFLE => TO_SHUFFLE.to_owned(),
            _ if rest.starts_with("==") => "`==` compares; to set it, write one `=`".to_owned(),
            _ if rest.starts_with(['*', '/']) => format!("write it out: `{key} = {key} {} …`", &rest[..1]),
            _ if actions.contains(&key) => AS_A_LIST.to_owned(),
            _ if ["if", "when"].contains(&key) => "put the condition in the effect's `when`".to_owned(),
            _ => format!("write `{key} = …`, `{key} += …` or `{key} -= …`, or one of `{}`", actions.join("`, `")),
        };
        Err(Problem::new(format!("`{}` is no statement", self.scanner.since(start).trim()))
            .at(&self.scanner.place(start))
            .help(help))
    }
}

/// Refuses `a = 1 and b = 2`, whose second `=` would compare, and `a = +1`.
fn check_value(key: &str, change: Change, value: &Expr) -> Parsed<()> {
    let mut left = value;
    while let Form::Binary(Operator::And, before, last) = &left.form {
        if matches!(last.form, Form::Binary(Operator::Compare(Comparison::Equal), ..))
            && !last.place.text().contains("==")
        {
            let problem =
                Problem::new(format!("`{last}` could be a second statement, or a comparison")).at(&last.place);
            return Err(problem.help(format!("{AS_A_LIST}; to compare, write `==`")));
        }
        left = before;
    }
    if change == Change::To && value.spelling.signed {
        let problem = Problem::new(format!("`+{value}` could add to `{key}`, or replace it")).at(&value.place);
        return Err(problem.help(format!("to add, write `{key} += {value}`; to replace, leave out the `+`")));
    }
    Ok(())
}
