//! `compare`, `sweep`, `sensitivity`, `readings` and `tune`, mostly on the crowd's die, whose odds anyone can count.

use serde_json::{Value, json};

use crate::desk::{Desk, figure, munus, near};

const REFERENCE: &str = "tests/cases/duel-reference.toml";

/// He is spared on a 5 or a 6.
fn veteran() -> Desk {
    Desk::with("it.toml", "kind = 'mercy'\n[cases.old]\nrank = 'veteranus'\ntaken = 60\n")
}

fn variants(document: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        document["differences"].as_array().unwrap().iter().map(|it| it["variant"].as_str().unwrap()).collect();
    names.dedup();
    names
}

#[test]
fn compare_says_what_each_change_carries_and_when_a_table_would_notice() {
    let line = "compare it.toml --exact --with mercy.threshold=6 --with mercy.veteranus_bonus=4";
    let document = veteran().munus(&format!("{line} --format json")).json();
    near(figure(&document["differences"], "with", "spared.old")[0], 3.0 / 6.0, 1e-12);
    near(document["parts"][0]["share"].as_f64().unwrap(), 1.0 / 3.0, 1e-9);
    // (1.96 + 0.84)² × (2/9 + 5/36) / (1/2)² = 11.3
    assert_eq!(document["comparisons"][0]["trials_to_notice"], 11);
    veteran().munus(line).says(&["the mercy bonus for a veteranus at 4 carries most"]);
}

#[test]
fn further_files_are_variants_named_by_their_stems() {
    let desk = veteran();
    desk.write("rules/kind crowd.toml", "mercy.threshold = 5");
    let document = desk.munus("compare it.toml 'rules/kind crowd.toml' --trials 2e4 --format json").json();
    near(figure(&document["differences"], "kind crowd", "spared.old")[0], 2.0 / 6.0, 0.02);
    desk.munus("compare it.toml").refused(&["nothing to compare", "--with"]);
    desk.munus("compare it.toml --with mercy.treshold=5").refused(&["threshold"]);
}

#[test]
fn other_dice_with_the_same_odds_are_no_finding() {
    let done = munus(&format!("compare {REFERENCE} --with 'duel.roll=101 - 1d100' --trials 2e4"));
    done.exits(0).says(&["there is no clear difference"]);
}

#[test]
fn a_sweep_plays_every_cell_of_its_grid() {
    let line = "sweep it.toml --vary mercy.threshold=5..9:2 --vary mercy.roll=1d6,1d8 --exact --format json";
    let document = veteran().munus(line).json();
    assert_eq!(variants(&document).len(), 6);
    for (threshold, sides, faces) in [(5, 6, 4.0), (7, 8, 4.0), (9, 6, 0.0), (9, 8, 2.0)] {
        let name = format!("mercy.threshold={threshold},mercy.roll=1d{sides}");
        near(figure(&document["metrics"], &name, "spared.old")[0], faces / f64::from(sides), 1e-12);
    }
}

#[test]
fn a_bad_range_or_path_is_refused() {
    for command in ["sweep it.toml", "tune it.toml --target spared.old=50%"] {
        let vary = |vary: &str| veteran().munus(&format!("{command} --vary {vary}"));
        vary("mercy.treshold=5..9").refused(&["threshold"]);
        vary("mercy.threshold=9..5").refused(&["backwards"]);
        vary("mercy.threshold=5-9").refused(&["5..9"]);
        vary("mercy.threshold=1..9:0").refused(&["step"]);
        vary("mercy.threshold").refused(&["PATH=VALUES"]);
        vary("mercy.threshold=1..1000000000000").refused(&["10,000"]);
    }
}

#[test]
fn sensitivity_moves_each_number_and_names_the_idle_rules() {
    let document = veteran().munus("sensitivity it.toml --metric spared.old --exact --format json").json();
    near(figure(&document["differences"], "mercy.threshold=6", "spared.old")[0], 1.0 / 6.0, 1e-12);
    near(figure(&document["differences"], "mercy.roll=1d8", "spared.old")[0], 4.0 / 8.0 - 2.0 / 6.0, 1e-12);
    let idle = document["never_in_play"].as_array().unwrap();
    assert!(idle.contains(&json!("mercy.accolade_bonus")) && !idle.contains(&json!("mercy.fame")), "{idle:?}");
}

#[test]
fn readings_come_largest_first() {
    let document = veteran().munus("readings it.toml --metric spared.old --exact --format json").json();
    assert_eq!(variants(&document), ["grit_without_knockout", "accolades_stack"]);
    near(figure(&document["differences"], "grit_without_knockout", "spared.old")[0], 1.0 / 6.0, 1e-12);
}

#[test]
fn each_reading_is_told_with_the_figure_that_it_moves_most() {
    let cases = "cases = { old = { rank = 'veteranus', taken = 60 }, star = { accolades = 2, taken = 60 } }";
    let done = Desk::with("it.toml", format!("kind = 'mercy'\n{cases}")).munus("readings it.toml --exact");
    done.exits(0).says(&["accolades_stack spared.star 33.33% 66.67%", "grit_without_knockout spared."]);
}

#[test]
fn tune_takes_the_fewest_keys_and_then_the_fewest_steps() {
    // A d12 would do too, but is three sizes up.
    let line = "tune it.toml --target spared.old=66.7% --vary mercy.roll=1d4..1d12 --vary mercy.threshold=2..12";
    assert_eq!(
        veteran().munus(&format!("{line} --format json")).exits(0).json()["patch"],
        json!({"mercy.threshold": 5})
    );
    veteran().munus(line).says(&["[mercy] threshold = 5"]);
    // Only five faces of a d8 give 62.5%.
    let document = veteran().munus(&format!("{} --format json", line.replace("66.7", "62.5"))).exits(0).json();
    assert_eq!(document["patch"], json!({"mercy.roll": "1d8", "mercy.threshold": 6}));
}

#[test]
fn tune_finds_its_own_keys() {
    let document = veteran().munus("tune it.toml --target spared.old=83.3% --format json").exits(0).json();
    assert_eq!(document["patch"].as_object().unwrap().len(), 1);
    near(figure(&document["metrics"], "tuned", "spared.old")[0], 5.0 / 6.0, 0.01);
}

#[test]
fn tune_reaches_far_for_a_skill_rather_than_change_more_keys() {
    let desk = Desk::with("it.toml", "kind = 'test'\ntrials = 4000\nfighters.clerk.skill = 20");
    let document = desk.munus("tune it.toml --target success.clerk=59%..63% --format json").exits(0).json();
    assert_eq!(document["patch"], json!({"fighters.clerk.skill": 60}));
}

#[test]
fn the_solver_confirms_what_tune_finds() {
    let line = format!("tune {REFERENCE} --target win_rate.a=50% --vary fighters.a.skill=20..90 --trials 1e5");
    let skill = &munus(&format!("{line} --format json")).exits(0).json()["patch"]["fighters.a.skill"];
    let solved = munus(&format!("run {REFERENCE} --exact --set fighters.a.skill={skill} --format json")).json();
    near(figure(&solved["metrics"], "base", "win_rate.a")[0], 0.5, 0.01);
}

#[test]
fn tune_copes_with_seventeen_keys() {
    let testers: String = (0..17).map(|n| format!("fighters.f{n}.skill = {}\n", 10 + 2 * n)).collect();
    let desk = Desk::with("it.toml", format!("kind = 'test'\ntrials = 4000\n{testers}"));
    let line = "tune it.toml --target 'success.*=55%..65%' --vary 'fighters.*.skill=1..99' --format json";
    let patch = &desk.munus(line).exits(0).json()["patch"];
    // A test succeeds as often as the skill says.
    let skills: Vec<_> = patch.as_object().unwrap().values().map(|skill| skill.as_i64().unwrap()).collect();
    assert!(skills.len() == 17 && skills.iter().all(|skill| (55..=58).contains(skill)), "{skills:?}");
}

#[test]
fn an_impossible_target_fails_with_the_nearest_results() {
    let done = veteran().munus("tune it.toml --target spared.old=60% --vary mercy.threshold=2..12");
    done.exits(1).says(&[
        "Nothing that was tried meets it",
        "the roll needed to be spared from 7 to 5",
        "mercy.threshold=6",
    ]);
    veteran().munus("tune it.toml --target spared.old=60% --target 'spared.*=10%'").refused(&["cannot be both"]);
    veteran().munus("tune it.toml --target spared.old=60").refused(&["60%"]);
    veteran().munus("tune it.toml --target spared.odl=60%").refused(&["spared.old"]);
}

/// A test succeeds as often as the skill says.
#[test]
fn a_name_may_hold_an_equals_sign() {
    let desk = Desk::with("it.toml", "kind = 'test'\nfighters.'a=b'.skill = 30");
    let json = |line: &str| desk.munus(&format!("{line} --exact --format json")).exits(0).json();
    for path in ["fighters.a=b.skill", "fighters.\"a=b\".skill", "fighters.*.skill"] {
        let swept = json(&format!("sweep it.toml --vary '{path}=40,60'"));
        near(figure(&swept["metrics"], variants(&swept)[1], "success.a=b")[0], 0.6, 1e-12);
        let tuned = json(&format!("tune it.toml --target success.a=b=60% --vary '{path}=40,60'"));
        assert_eq!(tuned["patch"], json!({ "fighters.a=b.skill": 60 }));
    }
    near(figure(&json("sensitivity it.toml")["metrics"], "fighters.\"a=b\".skill=31", "success.a=b")[0], 0.31, 1e-12);
    let set = json("run it.toml --set 'fighters.\"a=b\".skill=if(1 == 1, 45, 0)'");
    near(figure(&set["metrics"], "base", "success.a=b")[0], 0.45, 1e-12);
}

/// The myrmillo's own armour stays beneath a heading, and goes with braces.
#[test]
fn printed_toml_plays_as_the_rules_that_it_shows() {
    let start = "kind = 'duel'\nfighter = { type = 'myrmillo', health = 10 }\n";
    let played = |text: String, sets: &str| {
        let desk = Desk::with("it.toml", text);
        desk.munus(&format!("run it.toml --trials 500 --format json {sets}")).exits(0).json()["metrics"].clone()
    };
    let block = |said: &str| said[said.find("[fighters.a").unwrap()..].split("\n\n").next().unwrap().to_owned();
    let mut all = Vec::new();
    for line in ["armour = { head = 5, legs = 1 }", "armour.head = 5\narmour.legs = 1"] {
        let text = format!("{start}[fighters.b]\n[fighters.a]\n{line}");
        let listed = Desk::with("it.toml", &text).munus("rules it.toml fighters").ok();
        all.push(played(text, ""));
        assert_eq!(all.last(), Some(&played(format!("{start}[fighters.b]\n{}", block(&listed)), "")), "{listed}");
    }
    assert_ne!(all[0], all[1]);
    let text = format!("{start}[fighters.b]\n[fighters.a]");
    for set in ["fighters.a.armour={head=5}", "fighters.a.armour.head=5"] {
        let line = format!("tune it.toml --set {set} --target win_rate.a=70%..100% --vary fighters.a.health=200");
        let said = Desk::with("it.toml", &text).munus(&format!("{line} --trials 500")).ok();
        let pasted = played(format!("{start}[fighters.b]\n{}", block(&said)), "");
        assert_eq!(pasted, played(text.clone(), &format!("--set {set} --set fighters.a.health=200")), "{said}");
    }
}

#[test]
fn the_count_of_stables_is_read_as_a_formula() {
    let desk = Desk::with("it.toml", "kind = 'campaign'\ncampaign = { stables = 4, games = 1 }");
    let run =
        |count: &str| desk.munus(&format!("run it.toml --trials 10 --format json --set 'campaign.stables={count}'"));
    assert_eq!(run("usual - (3 - 2)").exits(0).json()["metrics"], run("3").json()["metrics"]);
    run("0 3").refused(&["whole number"]);
}
