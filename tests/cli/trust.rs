//! Questions that invite a confident wrong answer.

use serde_json::json;

use crate::desk::{Desk, figure, near};

const TESTER: &str = "kind = 'test'\nfighters.a.skill = 30\n";

fn desk(text: &str) -> Desk {
    Desk::with("it.toml", text)
}

#[test]
fn nothing_stops_early_on_an_unbounded_metric() {
    let desk = desk(
        "kind = 'duel'
        fighters = { a = { health = 3 }, b = { health = 3 } }
        duel = { next.blows = 'blows + 1', metrics.tally = 'blows' }
        checks = [{ metric = 'tally.a', max = 1000 }]",
    );
    let done = desk.munus("check it.toml --trials 3000 --format json").exits(0);
    assert_eq!(done.json()["checks"][0]["trials"], 3000);
    assert!(done.err.contains("`tally.a` is unbounded"), "{}", done.err);
    desk.munus("run it.toml --trials 100").says(&["No bound is known for tally"]);
    let done = desk.munus("check it.toml --set 'duel.metrics.tally=max(0, min(50, blows))' --format json").exits(0);
    assert_eq!((&done.json()["checks"][0]["trials"], done.err.as_str()), (&json!(1000), ""));
}

#[test]
fn every_kind_leaves_room_for_a_rare_prize() {
    let kinds = [
        ("tournament", "fighters = { a = {}, b = {} }\nduel", "purse.a"),
        ("morituri", "morituri", "purse.a"),
        ("campaign", "campaign.games = 1\ncampaign", "purse.stable_1"),
        ("campaign", "campaign.games = 1\nmercy", "purse"),
    ];
    for (kind, table, metric) in kinds {
        let desk = desk(&format!("kind = '{kind}'\n{table}.metrics.purse = 'if(1d10000 == 1, 100000, 0)'"));
        let [_, _, high] =
            figure(&desk.munus("run it.toml --trials 50 --format json").json()["metrics"], "base", metric);
        assert!(high > 10.0, "{kind}: {high}");
    }
}

#[test]
fn an_exact_search_samples_nothing() {
    let desk = desk(&format!("{TESTER}test.prize = 100000\ntest.metrics.purse = 'if(1d10000 == 1, prize, 0)'"));
    let patch = |options: &str| {
        desk.munus(&format!("tune it.toml --exact {options} --format json")).exits(0).json()["patch"].clone()
    };
    assert_eq!(patch("--target purse.a=20 --vary test.prize=100000..300000:10000"), json!({"test.prize": 190_000}));
    assert_eq!(patch("--target success.a=50%..50% --vary fighters.a.skill=20..90"), json!({"fighters.a.skill": 50}));
}

#[test]
fn the_solver_decides_which_rules_are_idle() {
    let desk = desk("kind = 'test'\nfighters.a = {}\ntest = { luck = '1d1000 + 1d1000 == 2', success = 'luck' }");
    let document = desk.munus("sensitivity it.toml --exact --format json").exits(0).json();
    assert!(!document["never_in_play"].as_array().unwrap().contains(&json!("test.luck")), "{document}");
}

#[test]
fn sampling_confirms_no_single_value() {
    let desk = desk(&format!("{TESTER}test.success = '1d6 > bar'\ntest.bar = 3"));
    let line = "tune it.toml --target success.a=0 --vary test.bar=4..8 --format json";
    let document = desk.munus(&format!("{line} --trials 2000")).exits(0).json();
    assert_eq!(
        [&document["patch"]["test.bar"], &document["met"], &document["confirmed"]],
        [&json!(6), &json!(true), &json!(false)]
    );
    assert_eq!(desk.munus(&format!("{line} --exact")).json()["confirmed"], true);
}

#[test]
fn a_metric_has_one_unit_in_every_variant() {
    let desk = desk(&format!("{TESTER}test.prize = 1\ntest.metrics.q = '(1d2 == 1) * prize'"));
    desk.munus("run it.toml --exact --metric q.a").says(&["50%"]);
    let tuned = desk.munus("tune it.toml --exact --target q.a=2 --vary test.prize=1..9 --format json").exits(0);
    assert_eq!(tuned.json()["patch"], json!({"test.prize": 4}));
    desk.munus("tune it.toml --exact --target q.a=2").exits(0).says(&["the prize from 1 to 4"]);
    for line in ["sweep it.toml --vary test.prize=1,9", "compare it.toml --with test.prize=9", "sensitivity it.toml"] {
        let text = desk.munus(&format!("{line} --exact --metric q.a")).ok();
        assert!(text.contains("0.50") && !text.contains('%'), "{text}");
    }
}

#[test]
fn a_campaigns_counter_of_yes_or_no_is_a_share() {
    let desk = desk(
        "kind = 'campaign'
        stable = { bereaved = false, losses = 0 }
        [campaign]
        games = 1
        bout = 'quick'
        after_bout.stable = { bereaved = 'stable.bereaved or dead', losses = 'stable.losses + dead' }
        metrics = { mourns = 'bereaved', toll = 'losses', quarter = 'victories / 4' }",
    );
    let run = |metric: &str| desk.munus(&format!("run it.toml --trials 100 --metric {metric}.stable_1")).ok();
    assert!(run("mourns").lines().nth(2).unwrap().contains('%'), "{}", run("mourns"));
    for metric in ["toll", "quarter"] {
        assert!(run(metric).contains(&format!("No bound is known for {metric}")), "{}", run(metric));
    }
}

#[test]
fn two_whole_files_can_be_compared() {
    let printed = "kind = 'mercy'\ncases.old.rank = 'veteranus'\n";
    let desk = Desk::with("printed.toml", printed);
    desk.write("ours.toml", format!("{printed}mercy.threshold = 5"));
    desk.write("heir.toml", "extends = 'printed.toml'");
    desk.write("rules.toml", "mercy.veteranus_bonus = 3");
    desk.write("bundle.toml", "extends = 'rules.toml'");
    // He is spared on 3 to 6 under ours, on 5 or 6 as printed, and on one face more with the bonus.
    for (file, flags, faces) in [
        ("printed", "", -2.0),
        ("printed", "--whole", -2.0),
        ("printed", "--set mercy.roll=1d6+3", -1.0),
        ("heir", "", -2.0),
        ("rules", "", 1.0),
        ("bundle", "", 1.0),
    ] {
        let found = desk.munus(&format!("compare ours.toml {file}.toml {flags} --exact --strict --format json"));
        near(figure(&found.exits(0).json()["differences"], file, "spared.old")[0], faces / 6.0, 1e-12);
    }
    desk.munus("compare ours.toml rules.toml --whole").refused(&["`kind`"]);
    desk.munus("mercy ours.toml --rank veteranus --variant printed.toml").says(&["33.33%"]);
    desk.munus("replay ours.toml --variant printed.toml").says(&["with printed"]);
    desk.write("slip.toml", format!("{printed}mercy.treshold = 5"));
    desk.write("test.toml", TESTER);
    for command in ["compare ours.toml", "replay ours.toml --variant"] {
        desk.munus(&format!("{command} slip.toml")).refused(&["threshold"]);
        desk.munus(&format!("{command} test.toml")).refused(&["test.toml:1", "one kind"]);
    }
    desk.write("bare.toml", "kind = 'test'\ntest.retries = 1");
    desk.munus("compare test.toml bare.toml").refused(&["played whole", "take the `kind` out"]);
}

#[test]
fn a_few_trials_prove_no_rule_idle() {
    let desk = desk(&format!("{TESTER}test = {{ luck = 0, success = 'usual or 1d1000 <= luck' }}"));
    desk.munus("compare it.toml --with test.luck=5 --trials 10 --all").says(&["in 10 tests", "unproven"]);
    desk.munus("sweep it.toml --vary test.luck=0,300 --trials 10").says(&["is not proven to move"]);
}

#[test]
fn an_own_metric_never_hides_one_of_a_campaigns() {
    let desk = desk("kind = 'campaign'\nmercy.metrics.attacks = 'roll'");
    desk.munus("run it.toml --trials 5").refused(&["it.toml:2", "already reports `attacks`", "rename it"]);
}

/// Success rises by 2 points, and a critical success from 10% to 60%.
#[test]
fn a_variant_leads_with_what_a_table_would_notice_soonest() {
    let desk = desk(
        "kind = 'test'
        fighters.a = {}
        test = { success = 'roll <= 70', critical_success = 'roll <= 10' }
        variants.flashy.test = { success = 'roll <= 72', critical_success = 'roll <= 60' }",
    );
    for command in ["compare", "run"] {
        desk.munus(&format!("{command} it.toml --exact")).says(&[
            "With \"flashy\", the chance of a critical success for a rises from 10% to 60%",
            "The chance that a succeeds rises from 70% to 72%",
        ]);
    }
}

#[test]
fn a_filter_makes_nobody_the_favourite() {
    let desk = desk("kind = 'contest'\nfighters = { a.skill = 90, b.skill = 40, c.skill = 10 }");
    let text = desk.munus("run it.toml --trials 2000 --metric win_rate.b --metric win_rate.c").ok();
    assert!(text.contains("The win rate of b is") && !text.contains("favourite"), "{text}");
}

#[test]
fn a_sweep_charts_unlike_metrics_apart() {
    let desk = desk(TESTER);
    desk.munus("sweep it.toml --exact --vary test.retries=0..2 --metric success.a --metric attempts.a --out o").ok();
    assert!(desk.read("o/sweep.svg").contains("succeeds") && desk.read("o/sweep-attempts.svg").contains("attempts"));
}
