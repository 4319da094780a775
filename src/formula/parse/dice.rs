//! A dice term from its `d` on, and what to say of the spellings that other programs use.

use super::parser::{Parsed, Parser};
use crate::dice::{Comparison, DiceModifiers, Explode, FATE_SIDES, FaceTest, Keep, MAX_DICE, MAX_SIDES, Reroll};
use crate::error::Problem;
use crate::formula::scan::{MINUS, in_word};
use crate::formula::syntax::{Binding, DiceExpr, Expr, Form, Function, Sign, Spelling};

/// Whether a word without a count is dice, and so can be no key: `d6`, `d20kh1`, `d6x10`.
///
/// Other words that look like dice, such as `dF` or `d6ro1`, may be keys. They are dice only where none has that name.
pub(super) fn is_always_dice(word: &str) -> bool {
    fn digits(text: &str) -> &str {
        text.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '_')
    }
    let word = word.to_lowercase();
    let Some(sides) = word.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix(['d', 'w']) else {
        return false;
    };
    if sides.starts_with(['%', '(']) {
        return true;
    }
    let rest = digits(sides);
    let rest = ["kh", "kl", "dh", "dl"].iter().find_map(|keep| rest.strip_prefix(keep)).map_or(rest, digits);
    let is_product = rest.strip_prefix('x').is_some_and(|by| by.chars().next().is_none_or(|it| it.is_ascii_digit()));
    sides.starts_with(|letter: char| letter.is_ascii_digit())
        && (rest.is_empty() || rest.starts_with('.') || is_product)
}

impl Parser<'_> {
    pub(super) fn dice(&mut self, start: usize, count: Expr) -> Parsed {
        self.scanner.at += 1;
        let mut modifiers = DiceModifiers { fate: self.scanner.eat(&['F', 'f']), ..DiceModifiers::default() };
        let sides = self.sides(start, modifiers)?;
        let mut spelling = Spelling::default();
        loop {
            let kept = modifiers.keep != Keep::All;
            if modifiers.reroll.is_none()
                && let Some(reroll) = self.reroll(start)?
            {
                modifiers.reroll = Some(reroll);
                spelling.keeps_first |= kept;
            } else if modifiers.explode.is_none()
                && let Some(explode) = self.explosion(start)?
            {
                modifiers.explode = Some(explode);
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
        if let Some((cause, help)) = beyond_limits(&dice) {
            return Err(Problem::new(cause).at(&self.scanner.place(start)).help(help));
        }
        let term = Expr { spelling, ..self.made(start, Form::Dice(dice.into())) };
        if self.scanner.eat_text("cs") {
            return self.counted(start, term);
        }
        match self.foreign_spelling(&term) {
            Some((cause, help)) => {
                self.scanner.take_while(|letter| !letter.is_whitespace() && !"+*/),".contains(letter));
                Err(Problem::new(cause).at(&self.scanner.place(start)).help(help))
            }
            None => Ok(term),
        }
    }

    fn sides(&mut self, start: usize, modifiers: DiceModifiers) -> Parsed {
        if modifiers.fate {
            return Ok(self.made(start, Form::Number(FATE_SIDES)));
        }
        if self.scanner.eat(&['%']) {
            return Ok(self.made(start, Form::Number(100)));
        }
        let first = self.scanner.at;
        let sides = self.number_or_brackets()?;
        if self.scanner.since(first) == "00" {
            let problem = Problem::new("`d00` would be a die without sides").at(&self.scanner.place(start));
            return Err(problem.help("percentile dice are `1d100`, or `d%`"));
        }
        Ok(sides)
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

    fn explosion(&mut self, start: usize) -> Parsed<Option<Explode>> {
        if self.scanner.eat_bang() {
            self.scanner.eat_bang();
            return Ok(Some(Explode::OnTopFace));
        }
        let before = self.scanner.at;
        if self.scanner.eat(&['x', 'X'])
            && let Some(comparison) = self.scanner.comparison()
        {
            return Ok(Some(Explode::On(self.face_test(start, comparison)?)));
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
        let mark = self.nested(Binding::Negative)?;
        let test = self.made(start, Form::Binary(Sign::Compare(comparison), term.into(), mark.into()));
        Ok(self.made(start, Form::Call(Function::Successes, vec![test])))
    }

    /// What is wrong with the text that follows a term, and munus's spelling, if some other program would read it.
    fn foreign_spelling(&self, term: &Expr) -> Option<(String, String)> {
        let rest = self.scanner.rest();
        if let Some(after) = rest.trim_start().strip_prefix(MINUS) {
            let word = after.trim_start().split(|letter| !in_word(letter) && letter != '.').next()?;
            let (drop, which) = match word {
                "L" | "l" => ("dl1", "lowest"),
                "H" | "h" => ("dh1", "highest"),
                _ => return None,
            };
            let help = format!("to drop the {which} die, write `{term}{drop}`");
            return (!(self.is_own)(word)).then(|| (format!("nothing here is called `{word}`"), help));
        }
        if let Some(label) = rest.trim_start().strip_prefix('[') {
            let label = label.split(']').next()?;
            return Some((
                "dice take no label".into(),
                format!("write `{term}`, and put `# {label}` after the quotes"),
            ));
        }
        let (letters, after) = rest.split_at(rest.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(rest.len()));
        let test: String = after.chars().take_while(|it| it.is_ascii_digit() || "<>=".contains(*it)).collect();
        let number = test.trim_start_matches(['<', '>', '=']);
        let (what, help) = match letters.to_lowercase().as_str() {
            "r" => (
                "could reroll once, or until the die stands",
                format!("write `{term}ro{test}` for once, or `{term}rr{test}` for until"),
            ),
            "min" => ("is no dice modifier", format!("write `max({number}, {term})`, with a `max` for each die if it holds for each")),
            "max" => ("is no dice modifier", format!("write `min({number}, {term})`, with a `min` for each die if it holds for each")),
            "s" => ("is no dice modifier", format!("to count successes, write `successes({term} >= {number})`")),
            "d" if !number.is_empty() => ("could drop either end", format!("write `{term}dl{number}` for the lowest, or `{term}dh{number}`")),
            "e" => ("is no dice modifier", format!("to explode on the top face write `{term}!`, and on others `{term}x>=5`")),
            "p" => (
                "asks for penetrating dice, which munus has no spelling for",
                "`1d6!` explodes with nothing taken off; with a rule `burst = \"1d6!\"`, `burst - burst / 6` penetrates".into(),
            ),
            "x" if after.trim().is_empty() => ("has nothing to multiply by", format!("to explode, write `{term}!`")),
            _ => return None,
        };
        Some((format!("`{letters}` after dice {what}"), help))
    }

    /// Refuses a number that is followed by what other games write for dice: `3d+1`, `8k6`.
    pub(super) fn check_shorthand(&mut self, start: usize, count: &Expr) -> Parsed<()> {
        let rest = self.scanner.rest();
        let word = rest.split(|letter| !in_word(letter)).next().unwrap_or_default().to_lowercase();
        let help = match word.strip_prefix('k') {
            _ if word == "d" || word == "w" => format!("give the sides, as in `{count}d6`"),
            Some(kept) if kept.parse::<u32>().is_ok() => {
                format!(
                    "to roll and keep exploding d10s write `{count}d10!kh{kept}`; for dice of {kept} sides, `{count}d{kept}`"
                )
            }
            _ => return Ok(()),
        };
        self.scanner.take_while(in_word);
        Err(Problem::new("these dice do not say how many sides they have").at(&self.scanner.place(start)).help(help))
    }
}

/// The cause and the remedy, if a term can be seen to be one that cannot be rolled.
fn beyond_limits(DiceExpr { count, sides, modifiers }: &DiceExpr) -> Option<(&'static str, &'static str)> {
    let most_sides = sides.number().unwrap_or(MAX_SIDES).max(1);
    match (count.number(), modifiers.keep) {
        (Some(count), _) if count > MAX_DICE => {
            Some(("a term may have at most 1,000 dice", "roll fewer dice, and multiply"))
        }
        _ if most_sides > MAX_SIDES => Some(("a die may have at most 1,000,000 sides", "use a smaller die")),
        (Some(count @ 1..), Keep::Highest(kept) | Keep::Lowest(kept)) if i64::from(kept) > count => {
            Some(("this keeps more dice than it rolls", "`4d6kh3` rolls four and keeps the highest three"))
        }
        _ if modifiers.fate && modifiers.explode.is_some() => {
            Some(("Fate dice do not explode", "leave out the explosion"))
        }
        _ if modifiers.fewest_sides().is_none_or(|fewest| fewest > most_sides) => {
            Some(("this rerolls every face, so no face could stand", "reroll fewer faces, or only once with `ro`"))
        }
        _ => None,
    }
}
