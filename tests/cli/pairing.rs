//! `meets` and `affinity`, in play and on the card.

use serde_json::{Value, json};

use crate::desk::{Desk, Done, figure, near};

/// Capua's men stand on rungs 1 and 5, and Ravenna's on 2 and 6. `gap` adds up how far apart each bout's men stand:
/// 2 if neighbours meet, and 8 if they do not.
const LADDER: &str = "kind = 'campaign'
    gladiator.rung = 0
    mercy.spared = true
    [campaign]
    roster = 'men.csv'
    games = 1
    rounds = 1
    berths = 2
    bout = 'quick'
    after_bout.stable.gaps = 'gaps + abs(rung - foe.rung)'
    metrics.gap = 'gaps'";
const MEN: &str = "stable,name,type,skill,rung
Capua,Celadus,thracian,9,1\nCapua,Priscus,samnite,2,5\nRavenna,Flamma,secutor,3,2\nRavenna,Verus,myrmillo,8,6\n";
const NEAREST: &str = "campaign.affinity = '-abs(rung - foe.rung)'";

fn munus(command: &str, lines: &str) -> Done {
    let desk = Desk::with("base.toml", LADDER);
    desk.write("men.csv", MEN);
    desk.write("it.toml", format!("extends = 'base.toml'\n{lines}"));
    desk.munus(&format!("{command} it.toml --trials 2000 --format json"))
}

#[track_caller]
fn run(lines: &str) -> Value {
    let done = munus("run", lines).exits(0);
    assert_eq!(done.err, "", "{lines}");
    done.json()["metrics"].take()
}

/// The bouts, and their gaps.
#[track_caller]
fn paired(lines: &str) -> [f64; 2] {
    let metrics = run(lines);
    ["bouts", "gap.Capua"].map(|metric| figure(&metrics, "base", metric)[0])
}

#[test]
fn two_men_meet_only_if_both_may_in_every_pass() {
    let far = "campaign.meets = 'abs(rung - foe.rung) > 1'";
    for more in ["", "campaign.pairing = 'random'", "campaign.match = 'abs(rung - foe.rung) == 1'", NEAREST] {
        assert_eq!(paired(&format!("{far}\n{more}")), [2.0, 8.0], "{more}");
    }
    assert_eq!(paired("campaign.meets = 'rung < foe.rung'"), [0.0, 0.0]);
    assert_eq!(paired("campaign.meets = false"), [0.0, 0.0]);
    assert_eq!(paired("stables.Ravenna.meets = 'foe.rung == 5 and rung == 2'"), [1.0, 3.0]);
}

/// Each of two couples of neighbours needs two heads, however many passes try it.
#[test]
fn two_men_roll_to_meet_once_a_round() {
    let coins = "campaign.meets = 'abs(rung - foe.rung) == 1 and 1d2 == 1'\ncampaign.match = true";
    near(paired(coins)[0], 2.0 / 4.0, 0.055);
}

#[test]
fn each_takes_the_foe_whom_he_likes_best_within_a_pass() {
    assert_eq!(paired(NEAREST), [2.0, 2.0]);
    assert_eq!(paired(&format!("{NEAREST}\ncampaign.match = true")), [2.0, 2.0]);
    assert_eq!(paired(&format!("{NEAREST}\ncampaign.meets = 'affinity < -1'")), [2.0, 8.0]);
    assert_eq!(paired(&format!("{NEAREST}\ncampaign.match = 'rung == 1 and foe.rung == 6'")), [2.0, 8.0]);
    let ranks = format!("{NEAREST}\ncampaign.spectatus_from = 5");
    assert_eq!(paired(&ranks), [2.0, 8.0]);
    assert_eq!(paired(&format!("{ranks}\ncampaign.pairing = 'random'")), [2.0, 2.0]);
    // The first man settles both bouts. Half the time he is Ravenna's, and then takes either foe.
    near(paired("stables.Capua.affinity = '-abs(rung - foe.rung)'")[1], 0.75 * 2.0 + 0.25 * 8.0, 0.24);
    // It is not worked out for two who may not meet.
    assert_eq!(
        paired("campaign.meets = 'rung + foe.rung != 7'\ncampaign.affinity = 'floor(60 / (rung + foe.rung - 7))'")[1],
        2.0
    );
}

#[test]
fn rules_that_bar_nobody_and_like_all_alike_move_no_roll() {
    let play = |more: &str| {
        let desk = Desk::with("it.toml", format!("kind = 'campaign'\n[campaign]\ngames = 3\nbout = 'quick'\n{more}"));
        desk.munus("run it.toml --trials 100 --format json").exits(0).json()["metrics"].take()
    };
    assert_eq!(play("meets = 'id != foe.id'\naffinity = 'foe.skill > 1000'"), play(""));
}

/// Skills of 9 and 8, and of 2 and 3, make the most even bouts, but stand far apart.
#[test]
fn the_card_keeps_to_both() {
    let card = |lines: &str| munus("card", lines).exits(0).json();
    let foe_of_celadus = |lines: &str| {
        let card = card(lines);
        let bouts = card["programme"].as_array().unwrap().iter().map(|bout| bout["men"].as_array().unwrap());
        let his = bouts.filter(|men| men.contains(&json!("Celadus")));
        his.flatten().find(|man| *man != "Celadus").cloned().unwrap_or_default()
    };
    assert_eq!(foe_of_celadus(""), "Verus");
    assert_eq!(foe_of_celadus(NEAREST), "Flamma");
    assert_eq!(foe_of_celadus("stables.Ravenna.affinity = '-abs(rung - foe.rung)'"), "Flamma");
    assert_eq!(foe_of_celadus(&format!("{NEAREST}\ncampaign.match = 'rung == 1 and foe.rung == 6'")), "Verus");
    assert_eq!(foe_of_celadus("campaign.meets = 'rung != 1'"), Value::Null);

    // A bout that may not be fought is not played, so that its fault stops nothing.
    let near_only = card("campaign.meets = 'rung + foe.rung != 7'\nmercy.spared = '70 / (rung + foe.rung - 7) != 0'");
    assert_eq!(near_only["pairings"].as_array().unwrap().len(), 2);
    near(figure(&near_only["metrics"], "base", "matchup.Verus.Priscus")[0], 0.56, 0.045);
    let nobody = card("campaign.meets = false");
    assert_eq!((&nobody["programme"], &nobody["men"][0]["rests"]), (&json!([]), &json!("no foe is left for him")));
}

#[test]
fn likely_slips_are_refused() {
    munus("run", "campaign.meets = 'abs(rung - foe.rung)'").refused(&["`campaign.meets` is yes or no"]);
    munus("run", "campaign.meets = 3").refused(&["`campaign.meets` is yes or no"]);
    munus("run", "campaign.affinity = 'skill'").refused(&["`campaign.affinity` does not read `foe.`"]);
    munus("card", "stable.affinity = 'rung'").refused(&["`stable.affinity` does not read `foe.`"]);
    munus("run", "campaign.affinity = 'foe.type'").refused(&["where a number belongs"]);
    munus("run", "gladiator.affinity = 'foe.skill'").refused(&["belongs in `[campaign]`"]);
}

#[test]
fn a_key_of_the_scenarios_own_plays_as_under_any_other_name() {
    for lines in [
        "gladiator.KEY = 3\ncampaign.metrics.sum = 'total(KEY)'",
        "campaign.after_bout.KEY = 'KEY + foe.rung'\ncampaign.metrics.sum = 'total(KEY)'",
        "campaign.KEY = 3\ncampaign.metrics.sum = 'KEY'",
        "stable.KEY = 0\ncampaign.after_games.stable.KEY = 'KEY + 2'\ncampaign.metrics.sum = 'KEY'",
        "arena.KEY = 4\ncampaign.metrics.sum = 'arena.KEY'",
    ] {
        for key in ["meets", "affinity"] {
            assert_eq!(run(&lines.replace("KEY", key)), run(&lines.replace("KEY", "knack")), "{key} in {lines}");
        }
    }
    // A stable's trait is rolled once, so it is the same in play and at the end.
    let rolled = "stable.affinity = '1d6'\ncampaign.after_games.stable.seen = 'affinity'\ncampaign.metrics.same = 'seen == affinity'";
    assert_eq!(figure(&run(rolled), "base", "same.Capua")[0], 1.0);
    let charted = "campaign.affinity = 'affinity(abs(rung - foe.rung))'\ncharts.affinity = { 1 = 1, other = 0 }";
    assert_eq!(paired(charted), [2.0, 2.0]);
}

#[test]
fn a_key_that_may_be_either_is_refused() {
    for lines in [
        "campaign.affinity = 'type == foe.type'\ncampaign.skill_gain = 'usual + affinity'",
        "campaign.meets = 'rung < foe.rung'\ncampaign.match = 'meets'",
        "stable.meets = 0\nvariants.counted.campaign.score = 'meets'",
    ] {
        munus("run", lines).refused(&["is a rule of pairing", "own_"]);
    }
}
