//! `tie_rate`.

use crate::desk::{Desk, figure, near};

fn desk(lines: &str) -> Desk {
    Desk::with("it.toml", format!("kind = 'campaign'\n[campaign]\nstables = 3\ngames = 1\nbout = 'quick'\n{lines}"))
}

/// Of the 216 throws of three dice, 3 × (1 + 4 + 9 + 16 + 25) have one highest.
#[test]
fn ties_are_counted_and_told_when_they_are_many() {
    let dice = desk("score = '1d6'");
    let found = dice.munus("run it.toml --trials 4000 --format json").exits(0).json();
    near(figure(&found["metrics"], "base", "tie_rate")[0], 51.0 / 216.0, 0.027);
    dice.munus("run it.toml --trials 500").exits(0).says(&["end in a tie for the best score"]);
    assert!(!desk("score = '1d1000'").munus("run it.toml --trials 500").ok().contains("tie for"));
}

#[test]
fn a_metric_of_the_scenarios_own_keeps_the_name() {
    let value = |lines: &str, metric: &str| {
        figure(&desk(lines).munus("run it.toml --trials 50 --format json").exits(0).json()["metrics"], "base", metric)
            [0]
    };
    let of_appeals = "[mercy.metrics]\ntie_rate = 7";
    assert_eq!(value(of_appeals, "tie_rate"), 7.0);
    assert!(!desk(of_appeals).munus("run it.toml --trials 50").ok().contains("tie for"));
    assert_eq!(value("metrics.tie_rate = 7", "tie_rate.stable_1"), 7.0);
    desk("[variants.own]\nmercy.metrics.tie_rate = 7").munus("run it.toml").refused(&["own_tie_rate"]);
}

#[test]
fn a_pattern_does_not_ask_an_older_baseline_for_it() {
    let check = |metric: &str| {
        let desk = desk(&format!("metrics.tiros = 1\n[[checks]]\nmetric = '{metric}'\nmax_change = 0.9"));
        let mut older = desk.munus("run it.toml --trials 200 --format json").exits(0).json();
        older["metrics"].as_array_mut().unwrap().retain(|row| row["metric"] != "tie_rate");
        desk.write("older.json", older.to_string());
        desk.munus("check it.toml --trials 200 --baseline older.json")
    };
    check("ti*").exits(0);
    check("tie_rate").refused(&["no figure for `tie_rate`"]);
}
