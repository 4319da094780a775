//! A statement of an effect, as written: `foe.lost += 2`, or `pass`.

use super::syntax::{Expr, Form, Group};
use crate::error::Place;

/// The key whose setting makes a man fall, or raises him.
pub(crate) const ENDING: &str = "ending";

/// One item of an effect's `then`.
#[derive(Debug, Clone)]
pub(crate) struct Statement {
    pub holder: Holder,
    pub deed: Deed,
    pub place: Place,
}

/// Whom a statement is about, by what leads it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Holder {
    /// The one whom the effect runs for.
    Subject,
    Foe,
    Shared,
    Stable,
    FoesStable,
    Arena,
    Members(Group),
}

/// What a statement does.
#[derive(Debug, Clone)]
pub(crate) enum Deed {
    Set {
        key: String,
        change: Change,
        value: Expr,
    },
    Act(Action),
    /// Puts all the cards of the deck with this name back.
    Shuffle(String),
}

/// The sign of an assignment: `=`, `+=` or `-=`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    To,
    Up,
    Down,
}

/// A statement of one word, which bears on the order of play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Pass,
    Strike,
    Win,
    Draw,
    Again,
}

impl Action {
    pub const ALL: [Self; 5] = [Self::Pass, Self::Strike, Self::Win, Self::Draw, Self::Again];

    pub fn name(self) -> &'static str {
        ["pass", "strike", "win", "draw", "again"][self as usize]
    }
}

impl Statement {
    /// The key that it sets, if it sets one.
    pub fn key(&self) -> Option<&str> {
        if let Deed::Set { key, .. } = &self.deed { Some(key) } else { None }
    }

    pub fn value(&self) -> Option<&Expr> {
        if let Deed::Set { value, .. } = &self.deed { Some(value) } else { None }
    }

    /// `rage` or `shared.pot`, if it adds to such a counter or takes from it.
    pub fn added_to(&self) -> Option<String> {
        match (&self.holder, &self.deed) {
            (_, Deed::Set { change: Change::To, .. }) => None,
            (Holder::Shared, _) => Some(format!("shared.{}", self.key()?)),
            _ => self.key().map(str::to_owned),
        }
    }

    pub fn does(&self, action: Action) -> bool {
        matches!(self.deed, Deed::Act(own) if own == action)
    }

    /// The deck that it shuffles, if it shuffles one.
    pub fn shuffled(&self) -> Option<&str> {
        if let Deed::Shuffle(deck) = &self.deed { Some(deck) } else { None }
    }

    pub fn group(&self) -> Option<&Group> {
        if let Holder::Members(group) = &self.holder { Some(group) } else { None }
    }

    /// Every formula in it.
    pub fn formulas(&self) -> impl Iterator<Item = &Expr> {
        self.group().into_iter().flat_map(Group::formulas).chain(self.value())
    }

    /// The names in quotes that it may assign, each with its place.
    pub fn names(&self) -> impl Iterator<Item = (&str, &Place)> {
        let outcomes = self.value().into_iter().flat_map(Expr::outcomes);
        outcomes.filter_map(|it| if let Form::Name(name) = &it.form { Some((name.as_str(), &it.place)) } else { None })
    }

    /// Whether it sets a plain number or name, so that it does not matter how many set it.
    pub fn is_plain(&self) -> bool {
        self.value().is_none_or(|value| match &value.form {
            Form::Negative(of) => of.number().is_some(),
            form => matches!(form, Form::Number(_) | Form::Truth(_) | Form::Name(_)),
        })
    }
}
