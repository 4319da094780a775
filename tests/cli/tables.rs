//! Many house rules at once: `about`, `compare --each` and `breakdown`.

use serde_json::json;

use crate::desk::{Desk, figure, near};

/// The first hit ends it, and `a` strikes first. He hits on a d4 up to `reach + aim`, and `b` always.
const ONE_BLOW: &str = "kind = 'duel'
    fighter.health = 1
    duel = { critical = false, damage = 'hit', reach = 1, aim = 0, grip = 1 }
    fighters.a = { initiative = 1, hit = '1d4 <= (reach + aim) * grip' }
    fighters.b = { initiative = 0, hit = true }";

fn table() -> Desk {
    let desk = Desk::with("base.toml", ONE_BLOW);
    desk.write("aim.toml", "extends = 'base.toml'\nabout = 'He may aim.'\nduel.aim = 1");
    desk.write("grip.toml", "extends = 'base.toml'\nduel.grip = 2");
    desk.write("paint.toml", "extends = 'base.toml'\nabout = 'Shields are painted.'\nduel.reach = 'usual'");
    desk.write("table.toml", "extends = ['aim.toml', 'grip.toml', 'paint.toml']");
    desk
}

#[test]
fn each_finds_the_rule_that_nobody_would_miss_and_the_pair_that_multiplies() {
    let desk = table();
    for way in ["--exact", "--trials 20000"] {
        let line = format!("compare table.toml --each --metric win_rate.a {way}");
        let found = desk.munus(&format!("{line} --format json")).exits(0).json();
        near(figure(&found["metrics"], "without_aim", "win_rate.a")[0], 0.5, 0.02);
        assert_eq!(found["unmissed"], json!(["paint"]));
        let real = Vec::from_iter(found["pairs"].as_array().unwrap().iter().filter(|pair| pair["real"] == true));
        assert_eq!((real.len(), &real[0]["rules"]), (1, &json!(["aim", "grip"])));
        // With both he wins 4 in 4, with either 2, and with neither 1.
        near(real[0]["value"].as_f64().unwrap(), 0.25, 0.02);
        desk.munus(&line)
            .says(&["Nobody would miss \"Shields are painted\".", "\"He may aim\" and \"grip\" strengthen each other"]);
    }
    desk.munus("compare table.toml --each --exact --out out").exits(0);
    let chart = desk.read("out/variants.svg");
    let places = ["Keep", "He may aim", "Safe to drop", "Shields are painted"].map(|words| chart.find(words).unwrap());
    assert!(places.is_sorted() && chart.contains("2 of 3 rules change the game"), "{chart}");
    desk.munus("compare base.toml --each").refused(&["extends no file"]);
}

/// Luck adds 5 points to a success of 50%, which a table notices in about 1,600 tests.
#[test]
fn each_calls_a_rule_unproven_until_the_trials_can_tell() {
    let desk = Desk::with("it.toml", "kind = 'test'\nextends = ['luck.toml', 'idle.toml']\nfighters.a.skill = 50");
    desk.write("luck.toml", "test.success = 'usual or 1d10 == 1'");
    desk.write("idle.toml", "test.retries = 'usual'");
    for (trials, unmissed, unproven) in [(10, json!([]), json!(["luck", "idle"])), (20_000, json!(["idle"]), json!([]))]
    {
        let found = desk.munus(&format!("compare it.toml --each --trials {trials} --format json")).exits(0).json();
        assert_eq!([&found["unmissed"], &found["unproven"]], [&unmissed, &unproven]);
    }
    let told = desk
        .munus("compare it.toml --each --trials 10")
        .says(&["not yet clear whether anyone would miss \"luck\""])
        .out;
    assert!(!told.contains("Nobody would") && !told.contains("Every rule would"), "{told}");
}

#[test]
fn a_house_rule_is_called_by_its_about() {
    let desk = table();
    desk.munus("compare base.toml aim.toml --exact").says(&["With \"He may aim\", the"]);
    desk.munus("rules table.toml duel.aim").says(&["# He may aim."]);
    desk.write("own.toml", "extends = 'aim.toml'\n[variants.keen]\nabout = 'He aims <well>.'\nduel.aim = 2");
    desk.munus("run own.toml --exact --out out").says(&["With \"He aims <well>\""]);
    let page = desk.read("out/report.html");
    assert!(page.contains("<strong>He aims &lt;well&gt;.") && page.contains("from 1 to 2"), "{page}");
    desk.write("odd.toml", "extends = 'base.toml'\nabout = 3");
    desk.munus("run odd.toml").refused(&["`about` must be text"]);
}

#[test]
fn a_breakdown_agrees_with_the_campaigns_own_metrics() {
    let desk =
        Desk::with("c.toml", "kind = 'campaign'\ntrials = 300\ncampaign.games = 4\nvariants.kind.mercy.threshold = 4");
    let json = |line: &str| desk.munus(&format!("{line} --format json")).exits(0).json();
    let (whole, by_type, as_one) =
        (json("run c.toml"), json("breakdown c.toml --by type"), json("breakdown c.toml --by 1"));
    for variant in ["base", "kind"] {
        let of = |found: &serde_json::Value, metric| figure(&found["metrics"], variant, metric);
        assert_eq!(of(&by_type, "win_rate.samnite"), of(&whole, "type_win_rate.samnite"));
        assert_eq!(of(&as_one, "death_rate.1"), of(&whole, "death_rate"));
        assert_eq!(of(&as_one, "survival.3.1"), of(&whole, "survival.3"));
    }
    let quick = json("breakdown c.toml --set campaign.bout=quick --by 'if(skill - foe.skill == 5, 1, 0)'");
    let [_, low, high] = figure(&quick["metrics"], "base", "win_rate.1");
    assert!(low < 0.55 && 0.55 < high && !quick.to_string().contains("survival."));
    assert_eq!(json("breakdown c.toml --by origin")["groups"], json!(["founding", "bought", "recruited"]));
    desk.munus("breakdown c.toml --by 'id * 100 + skill'").refused(&["limit of 256"]);
    desk.munus("breakdown c.toml --by skil").refused(&["`skill`"]);
}

#[test]
fn a_fault_in_the_key_of_a_breakdown_is_shown_as_it_was_typed() {
    let desk = Desk::with("c.toml", "kind = 'campaign'\ntrials = 2\ncampaign.games = 1");
    for key in ["skil", "skill +", "1d6 + type", "1 / (game - 1)"] {
        let complaint = desk.munus(&format!("breakdown c.toml --by '{key}'")).exits(2).err;
        assert!(complaint.contains("`--by`") && complaint.contains(&format!("1 | {key}\n")), "{complaint}");
        assert!(!complaint.contains("grouped_by"), "{complaint}");
    }
}

#[test]
fn other_kinds_fall_by_a_column() {
    let desk = table();
    let found = desk.munus("breakdown aim.toml --by attacks --format json").exits(0).json();
    near(figure(&found["metrics"], "base", "share.1")[0], 0.5, 0.01);
    desk.munus("breakdown aim.toml --by winer").refused(&["did you mean `winner`"]);
}
