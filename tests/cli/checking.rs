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

#[test]
fn a_bound_beside_max_change_does_not_excuse_the_baseline() {
    desk("metric = 'spared.old'\nmin = 0.1\nmax_change = 0.02")
        .munus("check it.toml")
        .refused(&["it.toml:5", "--baseline"]);
}

#[test]
fn the_luck_of_a_sampled_baseline_is_no_drift() {
    let desk = desk("metric = 'spared.old'\nmax_change = 0.001");
    for seed in 1..=6 {
        desk.write("base.json", desk.munus(&format!("run it.toml --trials 1e4 --seed {seed} --format json")).ok());
        desk.munus("check it.toml --exact --baseline base.json").exits(3).says(&["make the baseline again"]);
    }
    // From a third to a half is far beyond its luck.
    desk.munus("check it.toml --baseline base.json --set mercy.threshold=6").exits(1);
}

/// The truth is a third, and the baseline says 30% to 34%.
#[test]
fn max_change_is_measured_from_both_ends_of_the_baseline() {
    let row = r#"{"variant": "base", "metric": "spared.old", "value": 0.31, "low": 0.30, "high": 0.34}"#;
    for (change, threshold, status) in [(0.034, 7, 0), (0.033, 7, 3), (0.161, 6, 3), (0.159, 6, 1)] {
        let desk = desk(&format!("metric = 'spared.old'\nmax_change = {change}"));
        desk.write("base.json", format!(r#"{{"kind": "mercy", "metrics": [{row}]}}"#));
        desk.munus(&format!("check it.toml --exact --baseline base.json --set mercy.threshold={threshold}"))
            .exits(status);
    }
}

#[test]
fn two_scenarios_never_share_one_baseline() {
    let desk = desk("metric = 'spared.old'\nmax_change = 0.02");
    for name in ["x/d.toml", "y/d.toml"] {
        desk.write(name, desk.read("it.toml"));
    }
    desk.write("saved/d.json", desk.munus("run x/d.toml --exact --format json").ok());
    for files in ["x/d.toml y/d.toml --baseline saved", "x/d.toml it.toml --baseline saved/d.json"] {
        desk.munus(&format!("check {files}")).refused(&["`x/d.toml` and", "d.json"]);
    }
    desk.munus("check x/d.toml ./x/d.toml --exact --baseline saved").exits(0);
    // The JSON of a check of several files names each one's figures apart.
    desk.write("both.json", desk.munus("check x/d.toml ./x/d.toml --exact --baseline saved --format json").ok());
    desk.write("both.json", desk.read("both.json").replace("./x/", "y/"));
    desk.munus("check x/d.toml y/d.toml --exact --baseline both.json").exits(0);
}
