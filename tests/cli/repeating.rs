//! What munus prints to be used again gives the figures that came with it: a patch, and a page's command.

use std::fs;

use serde_json::Value;

use crate::desk::{Desk, figure, near, project};

const ARMOURED: &str = "kind = 'duel'
fighter.health = 12
fighters.a = { skill = 50, armour = ['helmet', 'mail'], weapon = 'gladius' }
fighters.'Marcus B' = { skill = 50, armour = { head = 4, torso = 1 } }";

/// Tunes, pastes what was printed into a file that extends the scenario, and plays that on the same dice.
#[track_caller]
fn pastes(scenario: &str, options: &str) {
    let desk = Desk::with("it.toml", scenario);
    let line = format!("tune it.toml --trials 300 {options}");
    let tuned = desk.munus(&format!("{line} --format json")).json();
    let text = desk.munus(&format!("{line} --format markdown")).out;
    let patch = text.split("```toml\n").nth(1).and_then(|rest| rest.split("```").next());
    desk.write("pasted.toml", format!("extends = 'it.toml'\n{}", patch.unwrap_or_else(|| panic!("no patch: {text}"))));
    let run = format!("run pasted.toml --seed {} --trials {} --format json", tuned["seed"], tuned["trials"]);
    let played = desk.munus(&run).exits(0).json();
    let variant = &tuned["differences"][0]["variant"];
    let reported: Vec<&Value> =
        tuned["metrics"].as_array().unwrap().iter().filter(|row| row["variant"] == *variant).collect();
    assert_eq!(reported.len(), played["metrics"].as_array().unwrap().len(), "{text}");
    for row in reported.into_iter().filter(|row| !row["value"].is_null()) {
        let pasted = figure(&played["metrics"], "base", row["metric"].as_str().unwrap())[0];
        near(pasted, row["value"].as_f64().unwrap(), 1e-12);
    }
}

/// No target here can be met, so the nearest change is printed, and that is never no change.
#[test]
fn a_pasted_patch_keeps_what_lay_beneath_a_kit() {
    for vary in [
        "fighters.a.armour.head=9",
        "fighters.a.weapon.damage=3d8",
        "'fighters.Marcus B.armour.head=0'",
        "'fighters.Marcus B.armour={ legs = 1 }'",
        "'fighters.A.skill=usual + 30'",
        "fighters.a.skill=90 --set fighter.health=20 --set fighters.a.armour.legs=3",
    ] {
        pastes(ARMOURED, &format!("--target win_rate.a=100%..100% --vary {vary}"));
    }
}

#[test]
fn a_pasted_patch_keeps_those_who_stood_in() {
    pastes("kind = 'mercy'", "--target spared.tiro=100%..100% --vary cases.tiro.threshold=2");
    pastes("kind = 'morituri'", "--target win_rate.a=100%..100% --vary teams.a.size=30");
    let campaign = "kind = 'campaign'\ncampaign = { games = 1, bout = 'quick' }";
    pastes(campaign, "--target win_rate.stable_2=100%..100% --vary stables.stable_2.accolades=1");
}

#[test]
fn the_command_on_every_page_repeats_it() {
    let desk = Desk::with("it.toml", format!("{ARMOURED}\n[[checks]]\nmetric = 'attacks'\nmin = 1"));
    desk.write("other.toml", ARMOURED.replace("12", "15"));
    desk.write("test.toml", "kind = 'test'\nfighters.a.skill = 30");
    for file in ["under-way.toml", "under-way.csv"] {
        desk.write(file, fs::read(project("scenarios/iacta-alea-est").join(file)).unwrap());
    }
    desk.write("1.shard", desk.munus("run test.toml --trials 100 --shard 1/1").ok());
    let random = [
        "run test.toml --rows none",
        "compare it.toml other.toml --whole",
        "sweep test.toml --vary fighters.a.skill=10,20",
        "sensitivity test.toml",
        "readings test.toml",
        "tune test.toml --target success.a=45%..75% --vary fighters.a.skill=60",
        "check it.toml",
        "card under-way.toml --metric matchup.Flamma.C*",
    ];
    let random = random.map(|line| format!("{line} --trials 100 --seed random"));
    for line in random.iter().map(String::as_str).chain(["merge 1.shard", "odds '1d6 > 2'", "mercy --dealt 40"]) {
        desk.munus(&format!("{line} --out out")).ok();
        let page = desk.read(if line.starts_with("card") { "out/keeper.html" } else { "out/report.html" });
        let repeat = page.split("<section id=\"repeat\">").nth(1).unwrap();
        let command = repeat.split(['<', '>']).find(|text| text.starts_with("munus ")).unwrap();
        let entities = [("&quot;", "\""), ("&#x27;", "'"), ("&#x2f;", "/"), ("&gt;", ">")];
        let command = entities.iter().fold(command.to_owned(), |text, (entity, sign)| text.replace(entity, sign));
        let figures = desk.read("out/summary.json");
        fs::remove_dir_all(desk.path("out")).unwrap();
        desk.munus(command.trim_start_matches("munus ")).ok();
        assert_eq!(desk.read("out/summary.json"), figures, "{command}");
    }
}
