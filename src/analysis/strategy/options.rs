//! Which options a player needs, which he can do without, and which serve only as threats.

use serde_json::json;

use crate::answer::results::Estimate;
use crate::answer::{Column, Text, TextTable, text};
use crate::error::Result;
use crate::eval::exact::best::Ban;
use crate::games::chosen_key;
use crate::play::best::{BestPlayFindings, BestPlayPlan};
use crate::play::metrics::WIN_RATE;
use crate::play::players::Player;
use crate::run::measure::VariantFigures;
use crate::words::{capital, listed, spoken};

/// The solver's values are no sharper than this.
pub(super) const DOUBT: f64 = 1e-7;
/// So much win rate is worth a player's trouble.
const MATTERS: f64 = 0.005;

/// How often a player takes one option of a choice in best play, and the win rate that doing without it would `cost`.
pub(super) struct OptionWorth<'a> {
    ban: Ban,
    player: &'a str,
    choice: &'a str,
    option: &'a str,
    /// The share of his choices in which he takes it; none if he never has the choice.
    share: Option<Estimate>,
    cost: Estimate,
    /// Whether he loses nothing by doing without it and all his other needless options at once.
    is_needless: bool,
}

/// `best` has the figures of best play.
pub(super) fn worths<'a>(
    unsolved: &'a BestPlayPlan,
    lessons: &BestPlayFindings,
    players: &'a [Player],
    best: &VariantFigures,
) -> Result<Vec<OptionWorth<'a>>> {
    let mut costs = lessons.costs.clone();
    costs.sort_by_key(|(ban, _)| (ban.side, ban.subject, ban.option));
    let worth = |(ban, cost): (Ban, f64)| {
        let (player, choice) = (&players[ban.side].name, &unsolved.choices[ban.subject]);
        let option = &choice.options[ban.option];
        let share = best.measured(&chosen_key(&choice.name, option, player)).cloned();
        let cost = if cost < DOUBT { 0.0 } else { (cost * DOUBT.recip()).round() / DOUBT.recip() };
        let cost = Estimate { n: None, ..best.metric(&WIN_RATE.of(player))?.at(cost, cost, cost) };
        Some(OptionWorth { ban, player, choice: &choice.name, option, share, cost, is_needless: false })
    };
    let mut worths: Vec<_> = costs.into_iter().filter_map(worth).collect();
    for side in 0..players.len() {
        let idle = worths.iter().filter(|it| it.ban.side == side && it.is_unplayed() && it.cost() == 0.0);
        let needless = needless(unsolved, side, idle.map(|it| it.ban).collect())?;
        for worth in &mut worths {
            worth.is_needless |= needless.contains(&worth.ban);
        }
    }
    Ok(worths)
}

/// Of options that each cost nothing to drop, those that can all go. Two threats may each stand in for the other.
fn needless(unsolved: &BestPlayPlan, side: usize, idle: Vec<Ban>) -> Result<Vec<Ban>> {
    let is_free =
        |bans: &[Ban]| -> Result<bool> { Ok(bans.len() < 2 || unsolved.cost_without(side, bans.to_vec())? < DOUBT) };
    if is_free(&idle)? {
        return Ok(idle);
    }
    let mut dropped = Vec::new();
    for ban in idle.into_iter().rev() {
        dropped.push(ban);
        if !is_free(&dropped)? {
            dropped.pop();
        }
    }
    Ok(dropped)
}

impl OptionWorth<'_> {
    fn share(&self) -> Option<f64> {
        self.share.as_ref().and_then(|share| share.value)
    }

    fn is_unplayed(&self) -> bool {
        self.share().is_some_and(|share| share < DOUBT)
    }

    fn cost(&self) -> f64 {
        self.cost.value.unwrap_or(0.0)
    }

    pub fn json(&self) -> serde_json::Value {
        json!({ "fighter": self.player, "choice": self.choice, "option": self.option, "share": self.share(), "cost": self.cost.value, "needless": self.is_needless })
    }
}

/// Which options are always worth choosing, which never, which are threats, and which hardly matter.
pub(super) fn verdicts(worths: &[OptionWorth], players: &[Player]) -> Text {
    let mut findings = Vec::new();
    for choice in &players[0].choices {
        let name = spoken(&choice.name);
        let open: Vec<_> = worths.iter().filter(|it| it.choice == choice.name && it.share().is_some()).collect();
        let each: Vec<_> =
            open.chunk_by(|a, b| a.player == b.player).map(|his| (his[0].player, advice(his, &name))).collect();
        match &each[..] {
            [] => findings.push(format!("Nobody ever has the choice of {name}.")),
            [a, b] if a.1 == b.1 => findings.extend(a.1.iter().map(|advice| format!("Each man {advice}"))),
            _ => findings
                .extend(each.iter().flat_map(|(who, all)| all.iter().map(move |advice| format!("{who} {advice}")))),
        }
    }
    if findings.is_empty() {
        findings.push("No option is useless: a perfect player takes each of them at times.".to_owned());
    }
    let slight = worths.iter().filter(|it| it.share() >= Some(DOUBT) && it.cost() < MATTERS && it.cost() > 0.0);
    let slight: Vec<_> = slight.map(|worth| format!("{}'s {}", worth.player, spoken(worth.option))).collect();
    findings.extend(
        (!slight.is_empty())
            .then(|| format!("These hardly matter, as each wins under 1 game in 200: {}.", listed(&slight))),
    );
    findings.join(" ").into()
}

/// The sentences about one player's options of one choice, each without its subject.
fn advice(his: &[&OptionWorth], choice: &str) -> Vec<String> {
    let those = |holds: fn(&OptionWorth) -> bool| {
        his.iter().filter(|it| holds(it)).map(|it| spoken(it.option)).collect::<Vec<_>>()
    };
    let (needless, kept) = (those(|it| it.is_needless), those(|it| !it.is_needless));
    let threats = those(|it| it.is_unplayed() && !it.is_needless);
    let mut advice = Vec::new();
    if threats.is_empty() && his.iter().all(|it| it.cost() == 0.0) {
        advice.push(format!("could give up any one option for his {choice}, and lose nothing."));
    } else if let [only] = &kept[..] {
        advice.push(format!("should always choose {only} as his {choice}."));
    } else if !needless.is_empty() {
        advice.push(format!("should never choose {} as his {choice}.", needless.join(" or ")));
    }
    if !threats.is_empty() {
        let threats = listed(&threats);
        advice.push(format!(
            "needs {threats} only as a threat. A perfect foe guards against that {choice}, so he never gets to use it."
        ));
    }
    advice
}

/// `noun` is what a player is called. Players who `are_alike` share their rows.
pub(super) fn table(worths: &[OptionWorth], noun: &str, are_alike: bool) -> TextTable {
    let row = |OptionWorth { player, choice, option, share, cost, .. }: &OptionWorth| {
        let cells = [text![player], text![choice], text![option], share.as_ref()?.stated(), text![cost.size()]];
        Some(cells.into_iter().skip(usize::from(are_alike)))
    };
    let words = [&capital(noun), "Choice", "Option"].map(Column::words);
    let columns = words.into_iter().chain(["How often", "Without it, his win rate falls by"].map(Column::figures));
    let columns = columns.skip(usize::from(are_alike));
    let rows = worths.iter().filter(|it| !are_alike || it.ban.side == 0).filter_map(row);
    TextTable::new("What a perfect player chooses", columns, rows).leading()
}
