//! `replay` tells the very trial that `run` counted.

use crate::desk::{Desk, KINDS, figure, munus};

const REFERENCE: &str = "tests/cases/duel-reference.toml";

#[test]
fn every_kind_is_told_with_its_rolls() {
    for kind in KINDS {
        let desk = Desk::with("it.toml", munus(&format!("new {kind}")).ok());
        desk.munus("replay it.toml --trial 3").exits(0).says(&["trial 3", "1d"]);
    }
}

#[test]
fn replayed_trials_add_up_to_the_run() {
    let row = |trial| munus(&format!("replay {REFERENCE} --seed 5 --trial {trial} --format json")).json();
    let attacks: f64 = (1..=4).map(|trial| row(trial)["stories"][0]["row"]["attacks"].as_f64().unwrap()).sum();
    let run = munus(&format!("run {REFERENCE} --seed 5 --trials 4 --format json")).json();
    assert_eq!(figure(&run["metrics"], "base", "attacks")[0], attacks / 4.0);
}

#[test]
fn find_gives_the_first_trial_that_fits() {
    let find = |formula: &str| munus(&format!("replay {REFERENCE} --trials 2e4 --format json --find \"{formula}\""));
    let found = find("ending == 'killed' and attacks <= 3").json();
    let row = &found["stories"][0]["row"];
    assert!(row["ending"] == "killed" && row["attacks"].as_i64().unwrap() <= 3, "{row}");
    assert_eq!(find("trial > 9000").json()["trial"], 9001);
    find("attacks < 0").refused(&["none of the 20,000"]);
    find("ending == killed").refused(&["'killed'"]);
    find("atacks > 3").refused(&["attacks"]);
}

#[test]
fn a_variant_is_told_beside_the_base_from_where_they_part() {
    let desk = Desk::with("it.toml", munus("new duel").ok() + "[variants.same]\nduel.hit_bonus = 3");
    desk.munus("replay it.toml --variant same").says(&["just the same"]);
    desk.munus("replay it.toml --with 'duel.damage=usual + 50'").says(&["goes otherwise", "│"]);
    let idle_die = desk.munus("replay it.toml --with 'duel.draw=1d6 > attacks * 6'");
    idle_die.says(&["just the same", ", draw: 1d6"]);
    desk.munus("replay it.toml --variant sane").refused(&["`same`"]);
}

/// Each rule divides by zero now and then, so the trial that is named is seldom the first.
#[test]
fn a_fault_names_a_replay_that_shows_it_in_every_kind() {
    let faults = [
        ("duel", "duel.damage"),
        ("tournament", "duel.damage"),
        ("battle", "battle.damage"),
        ("mercy", "mercy.modifier"),
        ("test", "test.target"),
        ("contest", "contest.score"),
        ("progression", "progression.xp"),
        ("morituri", "morituri.score"),
        ("campaign", "duel.damage"),
        ("campaign", "mercy.modifier"),
        ("campaign", "auction.modifier"),
        ("campaign", "campaign.starting_skill"),
        ("campaign", "campaign.score"),
    ];
    for (kind, rule) in faults {
        let desk = Desk::with("it.toml", munus(&format!("new {kind}")).ok());
        let command = replay_named(&desk, &format!("run it.toml --seed 3 --set '{rule}=usual + 1 / (1d500 - 1)'"));
        desk.munus(&command).refused(&[rule.split_once('.').unwrap().1, "zero"]);
    }
}

#[test]
fn a_fault_in_a_variant_names_a_replay_of_that_variant() {
    let desk = Desk::with("it.toml", munus("new duel").ok() + "[variants.odd]\nduel.backlash = '1 / (1d1000 - 1)'");
    let command = replay_named(&desk, "run it.toml --trials 2000");
    desk.munus(&command).says(&["odd"]).refused(&["backlash", "zero"]);
}

#[track_caller]
fn replay_named(desk: &Desk, line: &str) -> String {
    let complaint = desk.munus(line).exits(2).err;
    complaint.split_once("happen: munus ").expect(&complaint).1.lines().next().unwrap().to_owned()
}

#[test]
fn a_brief_campaign_has_every_bout_and_death_that_was_counted_and_no_rolls() {
    let told = munus("replay scenarios/iacta-alea-est/campaign.toml --trial 4 --brief --format json").exits(0).json();
    let (row, beats) = (&told["stories"][0]["row"], told["stories"][0]["beats"].as_array().unwrap());
    let count = |words: &str| beats.iter().map(|it| it["text"].as_str().unwrap().matches(words).count()).sum::<usize>();
    assert_eq!(row["bouts"], count(" meets "));
    assert_eq!(row["deaths"], count("put to death") + count("is dead"));
    assert!(count("Attack ") == 0 && beats.iter().all(|beat| beat["rolls"].as_array().unwrap().is_empty()));
}

/// Held whole, either story would take most of a gigabyte.
#[cfg(target_os = "linux")]
#[test]
fn a_long_story_begins_before_it_is_held_in_memory() {
    use std::io::Read;
    const ENDLESS: &str = "kind = 'duel'\nduel.max_attacks = 1000000\nfighter.armour = 100\n[fighters.a]\n[fighters.b]";
    for (scenario, format) in [(ENDLESS, "text"), ("kind = 'campaign'\ncampaign.games = 2000", "json")] {
        let desk = Desk::with("it.toml", scenario);
        let mut replay = desk.command(&format!("replay it.toml --format {format}"));
        let mut replay = replay.stdout(std::process::Stdio::piped()).spawn().unwrap();
        let mut story = replay.stdout.take().unwrap();
        story.read_exact(&mut [0; 10_000]).unwrap();
        let status = std::fs::read_to_string(format!("/proc/{}/status", replay.id())).unwrap();
        let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        drop(story);
        assert!(replay.wait().unwrap().success());
        assert!(peak.parse::<u64>().unwrap() < 150_000, "{peak} kB");
    }
}

#[test]
fn no_replay_is_named_that_would_show_no_fault() {
    let desk = Desk::with("it.toml", "kind = 'campaign'\ntrials = 20\ncampaign.games = 1");
    let command = replay_named(&desk, "breakdown it.toml --by rank --set 'duel.damage=1 / (1d20 - 1)'");
    desk.munus(&command).refused(&["zero"]);
    desk.write("table.toml", "extends = ['it.toml', 'share.toml', 'two.toml']");
    desk.write("share.toml", "duel = { parts = 0, damage = 'usual / parts' }");
    desk.write("two.toml", "extends = 'share.toml'\nduel.parts = 2");
    for line in ["breakdown it.toml --by '1 / (game - 1)'", "compare table.toml --each"] {
        let complaint = desk.munus(line).exits(2).err;
        assert!(complaint.contains("zero") && !complaint.contains("replay"), "{complaint}");
    }
}

/// The variant's story is longer than the 200,000 beats that are held at once.
#[test]
fn two_long_stories_stay_in_step() {
    let desk = Desk::with(
        "it.toml",
        "kind = 'duel'\nduel.max_attacks = 210000\nfighter.armour = 100\n[fighters.a]\n[fighters.b]",
    );
    let story = desk.munus("replay it.toml --with duel.max_attacks=210001 --format markdown").ok();
    let (shared, apart) = story.split_once("goes otherwise").unwrap();
    assert!(shared.lines().count() > 210_000 && apart.lines().count() < 10, "{apart}");
}
