//! The first ten minutes: `--help`, `new`, `rules`, `schema` and `completions`.

use crate::desk::{Desk, KINDS, munus};

#[test]
fn the_schema_and_the_completions_are_printed() {
    assert!(munus("schema").json()["properties"]["kind"].is_object());
    for shell in ["bash", "zsh", "fish"] {
        munus(&format!("completions {shell}")).exits(0).says(&["sensitivity", "precision"]);
    }
}

#[test]
fn rules_are_marked_and_explained() {
    munus("rules mercy").exits(0).says(&["[mercy]", "threshold = 7 # text", "# ruling", "Why:"]);
    munus("rules mercy.treshold").refused(&["mercy.threshold"]);
    munus("rules missing.toml").refused(&["missing.toml"]);
}

#[test]
fn a_house_rule_is_listed_with_its_line_and_the_printed_value() {
    let desk = Desk::with("it.toml", "kind = 'mercy'\nmercy.threshold = 6");
    desk.munus("rules it.toml").says(&["threshold = 6 # house rule, it.toml:2; the rule book has 7"]);
    let listed = desk.munus("rules it.toml mercy.roll --set mercy.roll=1d8 --format json").json();
    assert_eq!((&listed["rules"][0]["mark"], &listed["rules"][0]["set_in"]), (&"house_rule".into(), &"--set".into()));
}

#[test]
fn a_misspelt_template_is_refused() {
    munus("new dual").refused(&["`duel`"]);
}

#[test]
fn every_command_shows_an_example_that_runs() {
    let desk = Desk::new();
    for kind in KINDS {
        let checks = "[[checks]]\nmetric = 'draw_rate'\nmax_change = 0.01";
        let more = if kind == "duel" { checks } else { "" };
        // The search of `strategy` plays very many campaigns, so we keep each short.
        let template = munus(&format!("new {kind}")).ok().replace("games = 12", "games = 2");
        desk.write(&format!("{kind}.toml"), format!("trials = 100\n{template}{more}"));
    }
    desk.write("table.csv", "stable,name,type,skill\ncapua,Felix,velite,5\nravenna,Verus,secutor,9");
    let help = munus("--help").ok();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    for command in commands.filter(|command| *command != "help") {
        let help = munus(&format!("{command} --help")).ok();
        let examples: Vec<&str> = help.lines().filter_map(|line| line.strip_prefix("  munus ")).collect();
        assert!(examples.iter().any(|example| example.starts_with(command)), "`{command}` has no example");
        // These have tests of their own.
        for example in examples.into_iter().filter(|_| !["bench", "new", "record", "fit"].contains(&command)) {
            desk.shell(&format!("munus {example}")).ok();
        }
    }
}
