//! `munus mercy`, held to the faces of a die.

use serde_json::json;

use crate::desk::{Desk, Done, figure, munus, near};

const TABLE: &str = r#"
kind = "campaign"
arena.mood = "1d3 - 2"
mercy.modifier = "usual + arena.mood + min(3, following)"
campaign.after_bout.following = "following + (won and attacks <= 10)"
stables.capua.mercy.threshold = "usual - 1"
stables.ravenna = {}
variants.lucky.mercy.spared = "usual or roll == 1"
"#;

#[track_caller]
fn spared(done: Done) -> f64 {
    figure(&done.exits(0).json()["metrics"], "base", "spared")[0]
}

#[test]
fn each_modifier_wins_a_face() {
    for (flags, faces) in [
        ("--rank tiro", 0),
        ("--rank Spectatus", 1),
        ("--rank veteranus --dealt 35 --taken 55 --unconscious", 2),
        ("--rank veteranus --dealt 36% --taken 56 --unconscious", 4),
        ("--taken 90", 0),
        ("--accolades 2", 2),
        ("--accolades 2 --variant accolades_stack", 4),
        ("--rank tiro --set mercy.threshold=4", 3),
        ("--rank tiro --set 'mercy.modifier=usual + bribe' --fact bribe=5", 5),
    ] {
        assert_eq!(spared(munus(&format!("mercy {flags} --format json"))), f64::from(faces) / 6.0, "{flags}");
    }
}

#[test]
fn one_man_is_told_his_roll_and_his_modifiers() {
    let flags = "mercy --rank veteranus --dealt 40";
    munus(flags).exits(0).says(&["1/2 (50%)", "needs 4 or more on 1d6", "fame +2", "honour 0", "show +1"]);
    munus(&format!("{flags} --format markdown")).exits(0).says(&["| in all | +3 |"]);
    munus(&format!("{flags} --format csv")).exits(0).says(&["base,spared,0.5,0.5,0.5"]);
    let told = munus(&format!("{flags} --format json")).json();
    assert_eq!([&told["fraction"], &told["needed"], &told["modifiers"]["fame"]], [&json!("1/2"), &json!(4), &json!(2)]);
}

#[test]
fn the_card_shows_that_a_plain_tiro_is_lost() {
    munus("mercy").exits(0).says(&["A tiro with no modifier can never be spared", "nothing never 6+: 1/6 (16.67%)"]);
    munus("mercy --metric 'spared.tiro+s*'").exits(0).says(&["spared.tiro+show+grit 1/3"]);
}

#[test]
fn the_card_is_what_a_mercy_scenario_solves() {
    let desk = Desk::with("m.toml", "kind = 'mercy'\n[mercy]\nroll = '2d6!'\nthreshold = 12\nshow_above = 60");
    let [card, run] =
        ["mercy m.toml", "run m.toml --exact"].map(|it| desk.munus(&format!("{it} --format json")).json());
    assert_eq!(card["metrics"].as_array().unwrap().len(), 24);
    for name in run["metrics"].as_array().unwrap().iter().map(|row| row["metric"].as_str().unwrap()) {
        near(figure(&card["metrics"], "base", name)[0], figure(&run["metrics"], "base", name)[0], 1e-12);
    }
}

#[test]
fn a_campaign_lends_its_house_rules() {
    let desk = Desk::with("table.toml", TABLE);
    for (flags, chance) in [
        // With the mood unknown, one crowd in three spares him on a six.
        ("", 1.0 / 18.0),
        ("--fact arena.mood=1", 1.0 / 6.0),
        ("--fact arena.mood=1 --fact following=9", 4.0 / 6.0),
        ("--fact arena.mood=1 --stable capua", 2.0 / 6.0),
        ("--fact arena.mood=1 --variant lucky", 2.0 / 6.0),
    ] {
        assert_eq!(
            spared(desk.munus(&format!("mercy table.toml --rank tiro {flags} --format json"))),
            chance,
            "{flags}"
        );
    }
    desk.munus("mercy table.toml").exits(0).says(&["arena.mood = 1d3 - 2 and following = 0", "--stable", "lucky"]);
    desk.munus("mercy table.toml --rank tiro --fact arena.mood=1 --variant lucky").exits(0).says(&["needs 1 or 6"]);
    desk.munus("mercy table.toml --stable capua --out card").exits(0);
    assert!(desk.read("card/report.html").contains("usual - 1") && desk.path("card/mercy.svg").exists());
}

#[test]
fn his_rank_follows_his_skill_and_his_other_claims_their_facts() {
    let desk = Desk::with("it.toml", "kind = 'campaign'\nmercy.modifier = 'usual + skill / 10'");
    let taken = r#"--set "mercy.modifier=usual + (wounds > 90) + (ending == 'maimed')""#;
    let grit = "--fact wounds=60 --fact ending=knocked_out";
    // He needs a 7 on a d6, less his rank, a tenth of his skill, and one for grit.
    for (flags, faces) in [
        ("--fact skill=10 --dealt 0", 1.0),
        ("--fact skill=11 --dealt 0", 2.0),
        ("--fact skill=30 --dealt 0", 5.0),
        ("--fact skill=30", 5.0),
        ("--fact skill=30 --set campaign.veteranus_from=31", 4.0),
        (&format!("{taken} --fact skill=1 {grit}"), 1.0),
    ] {
        near(spared(desk.munus(&format!("mercy it.toml {flags} --format json --strict"))), faces / 6.0, 1e-12);
    }
    let card = desk.munus(&format!("mercy it.toml {taken} --fact skill=1 {grit} --format json")).json();
    assert_eq!(figure(&card["metrics"], "base", "spared.tiro")[0], 0.0, "his grit is not everyone's");
    desk.munus("mercy it.toml --fact skill=30 --dealt 0").says(&["rank = veteranus"]);
    desk.munus("mercy it.toml --fact skill=30 --set campaign.veteranus_from=20+game").refused(&["--fact rank="]);
    desk.munus("mercy it.toml --fact skill=30 --rank tiro --strict").refused(&["his `rank` veteranus"]);
}

#[test]
fn facts_that_are_lacking_or_idle_are_refused() {
    let desk = Desk::with("table.toml", TABLE);
    desk.munus("mercy table.toml --fact mood=1").refused(&["`arena.mood`"]);
    desk.munus("mercy table.toml --stable kapua").refused(&["`capua`"]);
    desk.munus("mercy table.toml --set 'mercy.threshold=usual + stable.place'").refused(&["--fact stable.place="]);
    desk.munus("mercy --set mercy.treshold=6").refused(&["`threshold`"]);
    desk.munus("mercy --variant mercy.treshold=6").refused(&["`threshold`"]);
    desk.munus("mercy --rank veteran").refused(&["`veteranus`"]);
    desk.munus("mercy --dealt 140").refused(&["0 to 100"]);
}
