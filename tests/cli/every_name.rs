//! `--vary 'PATH=*'`.

use crate::desk::{Desk, Done, figure, near};

const DUEL: &str = "kind = 'duel'
    names.temper = ['calm', 'hot headed', 'strength']
    fighter.mood = 'calm'
    fighters = { a = {}, b = {} }
    [duel]
    max_attacks = 4
    choices.aim.options = ['high', 'low']
    hit_bonus = \"(mood == 'calm') + (aim == 'high')\"";
const CAMPAIGN: &str = "kind = 'campaign'\ncampaign = { games = 1, bout = 'quick' }\nstables = { a = {}, b = {} }";

fn sweep(scenario: &str, vary: &str) -> Done {
    Desk::with("it.toml", scenario).munus(&format!("sweep it.toml --vary '{vary}' --trials 10 --format json"))
}

#[track_caller]
fn names(scenario: &str, vary: &str) -> Vec<String> {
    let found = sweep(scenario, vary).exits(0).json();
    let variants = found["metrics"].as_array().unwrap().iter().filter_map(|row| row["variant"].as_str());
    let mut names: Vec<_> = variants.filter_map(|variant| Some(variant.split_once('=')?.1.to_owned())).collect();
    names.dedup();
    names
}

#[test]
fn a_star_is_every_name_that_the_key_takes() {
    assert_eq!(names(DUEL, "duel.order=*"), ["alternate", "each_round", "contested", "together"]);
    assert_eq!(names(DUEL, "fighters.*.type=*").len(), 17);
    assert_eq!(names(DUEL, "fighters.a.type=*,none,velite")[16..], ["none", "velite"]);
    assert_eq!(names(DUEL, "fighters.a.uses=*").len(), 20);
    assert_eq!(names(DUEL, "fighters.a.armour=*").len(), 9);
    assert_eq!(names(DUEL, "fighters.a.aim=*"), ["high", "low"]);
    assert_eq!(names(DUEL, "fighters.a.mood=*"), ["calm", "\"'hot headed'\"", "\"'strength'\""]);
    let kit = format!("weapons = {{ bow = false, flail.damage = 9 }}\n{DUEL}");
    assert_eq!(names(&kit, "fighters.a.weapon=*")[7..], ["javelin", "fists", "flail"]);
    assert_eq!(names(CAMPAIGN, "campaign.pairing=*"), ["rank", "random"]);
    assert_eq!(names("kind = 'battle'\narmies = { a.infantry = 9, b.infantry = 9 }", "armies.a.arms=*").len(), 5);
}

/// A d6 with 0, 1 or 2 added must reach 7.
#[test]
fn sweep_and_tune_play_each_name() {
    let desk = Desk::with("it.toml", "kind = 'mercy'\ncases.a = {}");
    let swept = desk.munus("sweep it.toml --vary 'cases.a.rank=*' --exact --format json").exits(0).json();
    for (rank, sixths) in [("tiro", 0.0), ("spectatus", 1.0), ("veteranus", 2.0)] {
        near(figure(&swept["metrics"], &format!("cases.a.rank={rank}"), "spared.a")[0], sixths / 6.0, 1e-9);
    }
    let tuned = desk.munus("tune it.toml --vary 'cases.a.rank=*' --target spared.a=33% --exact --format json");
    assert_eq!(tuned.exits(0).json()["patch"]["cases.a.rank"], "veteranus");
}

#[test]
fn a_name_that_other_rules_forbid_is_left_out_aloud() {
    let scenario = format!("{CAMPAIGN}\nstable.prefers = 'velite'");
    assert_eq!(names(&scenario, "stables.a.excludes=*").len(), 16);
    assert!(sweep(&scenario, "stables.a.excludes=*").err.contains("leaves out `velite`"));
}

#[test]
fn a_key_that_takes_no_names_is_refused() {
    sweep(DUEL, "fighter.health=*").refused(&["`fighter.health` takes no names", "5..9"]);
    sweep(DUEL, "duel.roll=*").refused(&["takes no names"]);
    sweep(DUEL, "duel.ordr=*").refused(&["did you mean `order`?"]);
    sweep(CAMPAIGN, "stables.a.fights=*").refused(&["takes no names"]);
}
