//! The programme as players see it. Finer odds, or an order by odds, would give the men's skill away.

use crate::answer::Column;
use crate::answer::pages::{PlayerCell, PlayerTable};
use crate::campaign_book::matchups::CardMan;
use crate::words::{listed, spoken};

/// A bout of the programme, and the chance that its first man wins.
#[derive(Clone, Copy)]
pub(crate) struct BilledBout<'a> {
    pub men: [&'a CardMan; 2],
    pub chance: f64,
}

/// The bouts of one stable, with its own men first, or else all bouts.
pub(super) fn table(bouts: &[BilledBout], men: &[CardMan], stable: Option<&str>) -> PlayerTable {
    let is_shown = |man: &CardMan| stable.is_none_or(|stable| man.stable == stable);
    let order = |man: &CardMan| (!is_shown(man), man.stable.to_lowercase(), man.name.to_lowercase());
    let mut shown = Vec::new();
    for &BilledBout { men: [a, b], chance } in bouts.iter().filter(|bout| bout.men.into_iter().any(is_shown)) {
        let odds = 10 * (10.0 * chance).round() as i64;
        shown.push(if order(a) <= order(b) { (a, odds, b) } else { (b, 100 - odds, a) });
    }
    shown.sort_by_cached_key(|bout| order(bout.0));
    let cell = |man: &CardMan| PlayerCell::noted(&man.name, format!("{}, {}", man.stable, spoken(&man.rank)));
    let rows =
        shown.into_iter().map(|(man, odds, foe)| vec![cell(man), cell(foe), PlayerCell::new(format!("{odds}%"))]);
    let columns = [Column::words("Gladiator"), Column::words("Against"), Column::figures("Chance to win")];

    let fights = |man: &CardMan| bouts.iter().flat_map(|bout| bout.men).any(|other| other.name == man.name);
    let resting: Vec<_> = men.iter().filter(|man| is_shown(man) && !fights(man)).map(|man| &man.name).collect();
    let resting = (!resting.is_empty()).then(|| format!("Not on the programme: {}.", listed(&resting)));
    let odds = (rows.len() > 0).then(|| "The chance is that of the man on the left, to the nearest 10%.".to_owned());
    let note = resting.into_iter().chain(odds).collect::<Vec<_>>().join(" ");
    PlayerTable { note, ..PlayerTable::new("Tonight's programme", columns, rows) }
}
