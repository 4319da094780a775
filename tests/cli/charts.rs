//! `other` in a chart.

use crate::desk::{Desk, Done, figure, near};

/// Solves the mean of a formula that may read `pose`, which is each of three names as often.
fn solve(formula: &str, lines: &str) -> Done {
    let pose = "tables.pose = { die = '1d3', high = '1', low = '2', wide = '3' }";
    let scenario = format!("kind = 'mercy'\ncases.a = {{}}\nmercy.metrics.it = '{formula}'\n{pose}\n{lines}");
    Desk::with("it.toml", scenario).munus("run it.toml --exact --format json")
}

#[track_caller]
fn has_mean(formula: &str, lines: &str, mean: f64) {
    near(figure(&solve(formula, lines).exits(0).json()["metrics"], "base", "it.a")[0], mean, 1e-9);
}

#[test]
fn other_is_the_value_for_whatever_has_no_row() {
    has_mean("c(1d6)", "charts.c = { 2 = 6, '4-5' = 12, other = 60 }", (6.0 + 24.0 + 180.0) / 6.0);
    has_mean("c(1d6)", "charts.c = { Other = '1d4' }", 2.5);
    has_mean("c(pose)", "charts.c = { other = 3, low = 30 }", 12.0);
    solve("c(pose)", "charts.c = { low = 30 }").refused(&["has nothing for", "`other`"]);
    solve("c(1d6)", "charts.c = { other = 1, Other = 2 }").refused(&["overlap"]);
    solve("c(1d6)", "charts.c = { 1 = 1, other = \"'low'\" }").refused(&["not the same sort"]);
}

#[test]
fn a_two_way_chart_has_it_for_lines_for_cells_and_for_both() {
    let lines = "[charts.c]\nhigh = { 1 = 6, other = 12 }\nother = { 2 = 60, other = 0 }";
    has_mean("c(pose, 1d2)", lines, (6.0 + 12.0 + 2.0 * 60.0) / 6.0);
    let both = "[charts.c]\nhigh = { 1 = 6 }\nlow = { other = 12 }\nother = 60";
    has_mean("c(pose, 1d2)", both, (6.0 + 2.0 * 12.0 + 3.0 * 60.0) / 6.0);
    solve("c(pose, 1d2)", "[charts.c]\nhigh = { 1 = 6 }\nother = { other = 0 }").refused(&["charts.c.high", "nothing"]);
}

#[test]
fn a_name_other_stays_that_name() {
    let hands = "tables.hand = { die = '1d3', sword = '1', other = '2', both = '3' }";
    has_mean("c(hand)", &format!("{hands}\ncharts.c = {{ sword = 3, other = 6, both = 0 }}"), 3.0);
    solve("c(hand)", &format!("{hands}\ncharts.c = {{ sword = 3, other = 6 }}")).refused(&["nothing for `both`"]);
}
