//! `check`, as CI uses it.

use crate::desk::{Desk, utf_16};

/// The old man is spared one time in three, the young one in six.
const CROWD: &str = "kind = 'mercy'
cases = { old.rank = 'veteranus', young.rank = 'spectatus' }
variants.kinder.mercy.threshold = 6
";

fn desk(check: &str) -> Desk {
    Desk::with("it.toml", format!("{CROWD}[[checks]]\n{check}"))
}

#[test]
fn each_verdict_has_its_exit_status() {
    desk("metric = 'spared.*'\nmax = '40%'").munus("check it.toml").exits(0).says(&["Both checks pass"]);
    desk("metric = 'spared.*'\nvariant = 'kinder'\nmax = 0.4").munus("check it.toml").exits(1).says(&["spared.old"]);
    let on_the_edge = desk("metric = 'spared.old'\nvariant = 'kinder'\nmin = 0.5");
    on_the_edge.munus("check it.toml --trials 5000").exits(3).says(&["cap of 5,000"]);
    on_the_edge.munus("check it.toml --exact").exits(0);
}

#[test]
fn drift_from_a_baseline_fails() {
    let desk = desk("metric = 'spared.old'\nmax_change = 0.02");
    desk.write("base.json", desk.munus("run it.toml --exact --format json").ok());
    desk.munus("check it.toml --baseline base.json").exits(0);
    let drifted = desk.munus("check it.toml --baseline base.json --set mercy.roll=1d7 --junit out.xml --format json");
    assert_eq!(drifted.exits(1).json()["checks"][0]["verdict"], "fail");
    assert!(desk.read("out.xml").contains("failures=\"1\""));
    desk.munus("check it.toml").refused(&["--baseline"]);
    desk.munus("check it.toml --baseline it.toml").refused(&["--format json"]);
}

#[test]
fn several_files_take_a_folder_of_baselines() {
    let desk = desk("metric = 'spared.old'\nmax_change = '2%'");
    desk.write("bare.toml", CROWD);
    desk.write("bounded.toml", format!("{CROWD}[[checks]]\nmetric = 'spared.young'\nmin = 0.1"));
    desk.write("saved/it.json", desk.munus("run it.toml --format json").ok());
    desk.munus("check it.toml bare.toml bounded.toml --baseline saved").exits(0).says(&["Both checks pass"]);
    desk.munus("check bounded.toml --baseline saved").exits(0);
    desk.munus("check '*.toml' --baseline saved").exits(0).says(&["Both checks pass"]);
    desk.munus("check bare.toml").refused(&["[[checks]]"]);
}

#[test]
fn a_check_that_could_mean_nothing_is_refused() {
    let misspelt = desk("metric = 'spard.*'\nmax = 0.4");
    misspelt.munus("check it.toml").refused(&["it.toml:5", "spared.*"]);
    assert!(misspelt.munus("run it.toml").exits(0).err.contains("spard.*"));
    desk("metric = 'spared.old'\nmax = 40").munus("check it.toml").refused(&["\"40%\""]);
}

#[test]
fn a_scenario_and_its_baseline_may_have_byte_order_marks() {
    let desk = desk("metric = 'spared.old'\nmax_change = 0.02");
    let baseline = desk.munus("run it.toml --exact --format json").ok();
    desk.write("it.toml", utf_16(&desk.read("it.toml")));
    for saved in [utf_16(&baseline), format!("\u{feff}{baseline}").into_bytes()] {
        desk.write("base.json", saved);
        desk.munus("check it.toml --exact --baseline base.json").exits(0);
    }
}

#[test]
fn no_output_replaces_an_input_or_a_file_of_another_sort() {
    let desk = desk("metric = 'spared.old'\nmax_change = 0.02");
    desk.munus("run it.toml --exact --out out").ok();
    desk.write("a.toml", CROWD);
    desk.write("empty.toml", "");
    desk.write("it.toml", format!("extends = 'empty.toml'\n{}", desk.read("it.toml")));
    let check = |flags: &str| desk.munus(&format!("check it.toml --exact --baseline out/summary.json {flags}"));
    for name in ["a.toml", "it.toml", "./empty.toml", "out/summary.json", "out/mercy.svg"] {
        let before = desk.read(name);
        check(&format!("--junit {name}")).refused(&[name, "would be lost"]);
        assert_eq!(desk.read(name), before);
    }
    check("--out out").refused(&["summary.json", "an input"]);
    desk.write("checks.xml", "");
    for _ in ["onto an empty file", "onto its own"] {
        check("--junit checks.xml").exits(0);
    }
}

#[test]
fn two_checks_of_one_metric_are_two_junit_cases() {
    let desk = desk("metric = 'spared.old'\nmin = 0.1\n[[checks]]\nmetric = 'spared.old'\nmax = 0.2");
    desk.munus("check it.toml --exact --junit out.xml").exits(1);
    let xml = desk.read("out.xml");
    assert!(xml.contains("name=\"base: spared.old\" ") && xml.contains("name=\"base: spared.old (2)\" "), "{xml}");
}
