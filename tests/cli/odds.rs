//! `munus odds`, held to algebra.

use crate::desk::{Desk, figure, munus, near};

fn metric(formula: &str, name: &str) -> f64 {
    let results = munus(&format!("odds '{formula}' --metric {name} --format json")).exits(0).json();
    figure(&results["metrics"], "base", name)[0]
}

#[test]
fn figures_are_those_of_algebra() {
    for (formula, name, expected) in [
        ("1000d6", "mean", 3500.0),
        ("4d6kh3", "mean", 15869.0 / 1296.0),
        ("20d10kh5", "at_least.6", 1.0),
        ("1d1!", "p.21", 1.0),
        ("0d6", "p.0", 1.0),
        ("1d6-6", "p.-5", 1.0 / 6.0),
        ("1d20−2", "at_least.0", 0.95),
        ("-1d4", "mean", -2.5),
        ("1d6 x 10%", "at_least.35", 0.5),
        ("2d6", "p.13", 0.0),
        ("gladius", "mean", 6.5),
        // Five or more of twenty dice show a ten.
        ("20d10kh5", "p.50", 0.043_174_495_284_463),
    ] {
        near(metric(formula, name), expected, 1e-11);
    }
}

#[test]
fn the_terminal_shows_a_histogram() {
    munus("odds 2d6").exits(0).says(&["averages 7", "1/6 (16.67%)", &format!("7 16.67% {} 8", "█".repeat(40))]);
    assert!(munus("odds 1000d6").ok().lines().count() < 45);
    munus("odds 2d6 --all").exits(0).says(&["8 13.89% 41.67% 72.22%"]);
}

#[test]
fn a_formula_needs_no_quotes_for_its_spaces() {
    assert_eq!(munus("odds 1d6 + 2 -1 --all").ok(), munus("odds '1d6+2-1' --all").ok());
}

#[test]
fn a_comparison_is_told_as_a_chance() {
    for (formula, words) in [
        ("1d10 + 12 > 1d10 + 10", "16/25 (64%)"),
        ("1d6 > 6", "never holds"),
        ("1d6 > 0", "always holds"),
        ("10d6 == 60", "chance of 1 in 60,466,176"),
        ("1000d6 == 6000", "less than 1 in a trillion"),
        ("1000d6 < 6000", ">99.99%"),
        ("1d2 - 1", "averages 0.50"),
    ] {
        munus(&format!("odds '{formula}'")).exits(0).says(&[words]);
    }
}

#[test]
fn every_format_has_the_figures() {
    munus("odds 2d6 --format csv").exits(0).says(&["base,p.4,0.08333333333333333,", "base,at_least.2,1.0,"]);
    munus("odds 2d6 --format markdown").exits(0).says(&["| 12 | 2.78% | 2.78% | 100% |"]);
    let desk = Desk::new();
    let json = desk.munus("odds 2d6 --format json --out odds").ok();
    assert_eq!(desk.read("odds/summary.json"), json);
    assert!(desk.read("odds/report.html").contains("The odds of 2d6"));
    assert!(desk.read("odds/odds.svg").contains("averages 7"));
}

#[test]
fn what_has_no_odds_is_refused() {
    munus("odds gladus").refused(&["`gladius`"]);
    munus("odds '1d10 + skill'").refused(&["`skill`", "a number in its place"]);
    munus("odds '6 / (1d6 - 1)'").refused(&["divides by zero"]);
    munus("odds 1000d1000000").refused(&["fewer dice"]);
    munus("odds 1d6 --metric median").refused(&["at_least.VALUE"]);
}

#[test]
fn pools_rerolls_and_rounding_give_the_means_of_algebra() {
    for (formula, mean) in [
        ("successes(13d10 >= 5)", 13.0 * 0.6),
        ("4d6cs=6", 4.0 / 6.0),
        ("successes(100d10 >= 8)", 30.0),
        ("successes(2d6kh1 == 6)", 11.0 / 36.0),
        ("nth(3d6, 2)", 3.5),
        ("nth(2d6, 1)", 161.0 / 36.0),
        ("nth(2d6, 3)", 0.0),
        ("nth(31d6, 16)", 3.5),
        ("2d6ro<3", 2.0 * (18.0 + 2.0 * 3.5) / 6.0),
        ("2d6ro1", 2.0 * (20.0 + 3.5) / 6.0),
        ("2d6rr<3", 9.0),
        ("d6rr!=4", 4.0),
        ("3d6x>=5", 3.0 * 3.5 / (1.0 - 2.0 / 6.0)),
        ("1d6rr1!", 4.0 / (1.0 - 1.0 / 5.0)),
        ("2d6!!", 8.4),
        ("2d6!", 8.4),
        ("3d6xx>=5", 3.0 * 3.5 / (1.0 - 2.0 / 6.0)),
        // Each die is rolled 1 / (1 - p) times, where p is its chance to explode.
        ("successes(6d6! >= 5)", 6.0 * (2.0 / 6.0) / (1.0 - 1.0 / 6.0)),
        ("5d10x>=9cs>=8", 5.0 * 0.3 / 0.8),
        ("successes(1000d10! == 1)", 1000.0 * 0.1 / 0.9),
        ("successes(0d6! >= 5)", 0.0),
        ("successes(6d6!! >= 5)", 2.0),
        ("successes(4d6!! >= 8)", 4.0 * (1.0 / 6.0) * (5.0 / 6.0)),
        ("d66", 38.5),
        ("2d66", 77.0),
        ("d666", 388.5),
        ("1d(66)", 33.5),
        ("successes(4d66 >= 36)", 4.0 * 19.0 / 36.0),
        ("2d66kh1 == 11", 1.0 / 1296.0),
        ("1d6x3", 10.5),
        ("2d20 kl1", 287.0 / 40.0),
        ("abs(dF)", 2.0 / 3.0),
        ("2dFkh1", 4.0 / 9.0),
        ("ceil(1d4 / 2)", 1.5),
        ("floor(2d6 * 1.5)", 10.25),
        ("round(25 / 6) + round(5 / 2) + round(-5 / 2)", 5.0),
        ("floor(1 / 3 + 2 / 3) + ceil(7 / -2)", -2.0),
        ("floor(max(1d2 / 2, 0.75) * 4)", 3.5),
    ] {
        near(metric(formula, "mean"), mean, 1e-8);
    }
    near(metric("4dF", "p.0"), 19.0 / 81.0, 1e-12);
}

#[test]
fn a_term_is_told_in_words() {
    munus("odds '4d6ro1kh3'")
        .exits(0)
        .says(&["roll 4d6, reroll once each die that shows 1, keep the highest 3, add up"]);
    munus("odds 'successes(6d6 >= 5)'").exits(0).says(&["roll 6d6, count the dice that show 5 or more"]);
}

#[test]
fn a_compared_sum_is_refused_where_it_could_count_successes() {
    for (formula, counted, summed) in [
        ("13d10>=5", "successes(13d10 >= 5)", "(13d10) >= 5"),
        ("5d10>=8", "successes(5d10 >= 8)", "(5d10) >= 8"),
        ("2 + 3d6 > 5", "successes(3d6 > 5)", "(2 + 3d6) > 5"),
        ("(1d4)d6 >= 5", "successes((1d4)d6 >= 5)", "((1d4)d6) >= 5"),
        ("4d6 == 1", "successes(4d6 == 1)", "(4d6) == 1"),
        ("1 + (2d10 >= 8)", "successes(2d10 >= 8)", "(2d10) >= 8"),
    ] {
        munus(&format!("odds '{formula}'")).refused(&[counted, summed]);
        for meaning in [counted, summed] {
            munus(&format!("odds '{meaning}'")).says(&[&format!("The odds of {meaning}")]);
        }
    }
    for (formula, mean) in [
        ("2d6 >= 5", 30.0 / 36.0),
        ("3d6 <= 4", 4.0 / 216.0),
        ("3d6 >= 11", 0.5),
        ("4dF >= 1", 31.0 / 81.0),
        ("12 - 3d6 >= 2", 0.5),
        ("3d6kh2 > 2", 215.0 / 216.0),
        ("floor(if(2d6 >= 5, 1.5, 0))", 30.0 / 36.0),
    ] {
        near(metric(formula, "mean"), mean, 1e-12);
    }
}

#[test]
fn extra_dice_are_not_counted_where_they_were_likely_meant_to_add_up() {
    munus("odds 'successes(4d6! >= 8)'").refused(&["`4d6!!`"]);
    munus("odds 'successes(4d6x>=5 > 6)'").refused(&["`4d6xx>=5`"]);
    munus("odds 'successes(4d6! >= 1d2 + 5)'").refused(&["`4d6!!`"]);
    munus("odds 'successes(4d6!kh2 >= 5)'").refused(&["`4d6!!kh2`", "leave out the keep"]);
}

#[test]
fn what_other_programs_spell_otherwise_is_refused() {
    munus("odds 5d10x10").refused(&["`5d10!`", "`5d10 * 10`"]);
    munus("odds 'sqrt(4)'").refused(&["no function or chart `sqrt`"]);
    munus("odds 4d6-L").refused(&["4d6dl1"]);
    munus("odds d6min3").refused(&["max(3, 1d6)"]);
    munus("odds 'successes(2d6 + 1 >= 5)'").refused(&["one term"]);
    munus("odds 'floor(1 / (1 / (1d2 - 1)))'").refused(&["divides by zero"]);
}
