//! Who beat whom at an evening.

use crate::answer::Column;
use crate::answer::pages::{PlayerCell, PlayerTable};
use crate::campaign_book::bouts::{NOT_FOUGHT, SIDES};
use crate::campaign_book::history::{self, GAMES, History};
use crate::names::plain;
use crate::words::spoken;

/// The bouts of some games, or those of one stable's men. None if there were none.
pub(super) fn table(history: &History, games: u64, stable: Option<&str>) -> Option<PlayerTable> {
    let (sheet, games, mut rows) = (&history.sheet, games.to_string(), Vec::new());
    for cells in sheet.rows.iter().map(|row| sheet.under_headings(row)) {
        let cell = |key: &str| cells.get(key).map_or("", |cell| cell.text.as_str());
        let stables = [0, 1].map(|side| cell(&(history::before(side) + "stable")));
        if cell(GAMES) != games || stable.is_some_and(|own| stables.iter().all(|it| plain(it) != plain(own))) {
            continue;
        }
        let winner = history::winner(cell);
        let how = match (cell(NOT_FOUGHT), winner) {
            ("", None) => "a draw".to_owned(),
            ("", Some(_)) => spoken(cell("ending")),
            (walkover, _) => format!("a {walkover}"),
        };
        let first = winner.unwrap_or(0);
        let [winner, loser] = [first, 1 - first].map(|side| PlayerCell::noted(cell(SIDES[side]), stables[side]));
        rows.push(vec![winner, loser, PlayerCell::new(how)]);
    }
    (!rows.is_empty())
        .then(|| PlayerTable::new("The bouts", ["Winner", "Loser", "How he lost"].map(Column::words), rows))
}
