//! What holds in every campaign, whatever its house rules.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use proptest::sample::subsequence;

use super::changed;
use crate::eval::Engine;
use crate::formula::tests::seeded;
use crate::games::tests::{fastest, play_first, sampled};
use crate::play::sample::Row;

const TRIALS: u64 = 4;
const SCENARIO: &str = "kind = 'campaign'
    campaign = { games = 5, metrics = { room = 'berths', most = 'max_specialists' } }";
const SPECIALISTS: [&str; 5] = ["retiarius", "contra_retiarius", "laquerius_1", "laquerius_2", "gaetulian"];
const HOUSE_RULES: &[&str] = &[
    "campaign.stables=2",
    "campaign.bout=quick",
    "campaign.berths=1d20",
    "campaign.max_specialists=1",
    "campaign.pairing=random",
    "campaign.match=class == foe.class",
    "campaign.perishes=1d10 == 1",
    "campaign.over=1d4 == 1",
    "campaign.accolade_streak=1",
    "campaign.retires=usual or bouts > 3",
    "campaign.after_bout.stable.purse=stable.purse + won; auction.bought=usual and purse > 0",
    "campaign.after_bout.arena.mood=arena.mood + dead; mercy.modifier=usual + arena.mood",
    "campaign.after_bout.wounds=wounds + total(wounds > 0)",
    "auction.after_bid.arena.sold=arena.sold + bought; auction.threshold=arena.sold",
    "auction.retry=false",
    "stable.prefers=retiarius",
    "stable.bids_for=random",
    "stable.fights=true",
    "duel.order=together",
    "duel.max_attacks=5",
];

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_campaign_keeps_its_invariants(rules in subsequence(HOUSE_RULES, 0..8)) {
        let game = changed(SCENARIO, &rules.join(";"));
        let (layouts, played) = (game.layouts(), play_first(&*game, fastest(), TRIALS));
        prop_assert!(played == play_first(&*game, Engine::Scalar, TRIALS));
        let [trials, careers, bouts] = [0, 1, 2].map(|table| Row::all(&layouts[table], &played.1[table]));
        for trial in &trials {
            let own = |row: &&Row| row.number("trial") == trial.number("trial");
            let careers: Vec<&Row> = careers.iter().filter(own).collect();
            stables_keep_their_limits(trial, &careers);
            only_the_living_fight(trial, &careers, &bouts.iter().filter(own).collect::<Vec<_>>());
        }
        let figures = game.schema().metrics.iter().zip(sampled(&*game, TRIALS));
        let wins = figures.filter(|(metric, _)| metric.name().starts_with("win_rate."));
        prop_assert!((wins.map(|(_, share)| share.unwrap().value).sum::<f64>() - 1.0).abs() < 1e-12);
    }
}

fn stables_keep_their_limits(trial: &Row, careers: &[&Row]) {
    for newcomer in careers {
        let (stable, game) = (newcomer.name("stable"), newcomer.number("first_game"));
        let present = |man: &&&Row| (man.number("first_game")..=man.number("last_game")).contains(&game);
        let men = careers.iter().filter(present).filter(|man| man.name("stable") == stable);
        let specialists = men.clone().filter(|man| SPECIALISTS.contains(&man.name("type")));
        assert!(men.count() as i64 <= trial.number(&format!("room.{stable}")));
        assert!(specialists.count() as i64 <= trial.number(&format!("most.{stable}")));
    }
}

fn only_the_living_fight(trial: &Row, careers: &[&Row], bouts: &[&Row]) {
    let (mut gone, mut busy, mut fought) = (HashSet::new(), HashSet::new(), HashMap::new());
    for bout in bouts {
        assert_ne!(bout.name("stable.first"), bout.name("stable.second"));
        for side in ["first", "second"] {
            let (id, game) = (bout.number(&format!("id.{side}")), bout.number("game"));
            let career = careers.iter().find(|man| man.number("id") == id).unwrap();
            assert!((career.number("first_game")..=career.number("last_game")).contains(&game));
            assert!(!gone.contains(&id) && busy.insert((id, game, bout.number("round"))));
            gone.extend((bout.name(&format!("fate.{side}")) != "alive").then_some(id));
            *fought.entry(id).or_insert(0) += 1;
        }
    }
    assert!(careers.iter().all(|man| man.number("bouts") == fought.get(&man.number("id")).copied().unwrap_or(0)));
    let dead = careers.iter().filter(|man| ["killed", "put_to_death", "perished"].contains(&man.name("fate")));
    assert_eq!([trial.number("bouts"), trial.number("deaths")], [bouts.len(), dead.count()].map(|count| count as i64));
}
