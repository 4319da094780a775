use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::error::{Place, Result, Source};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Random formulas over `words`. `wild` ones may fault, and may have too many outcomes to solve.
pub(crate) fn formulas(words: &'static [&'static str], wild: bool) -> impl Strategy<Value = String> {
    use prop::sample::select;
    let tame: &[&str] = &[
        "1d4",
        "1d6",
        "2d3",
        "3d4kh2",
        "2d6kl1",
        "0d6",
        "3d3dl1",
        "1d2",
        "true",
        "false",
        "2d4ro<2",
        "1d6rr>=5",
        "3dF",
        "3dFro0kl2",
        "4d4cs>=3",
        "nth(4d3dh1, 2)",
    ];
    let large: &[&str] = &[
        "1d100",
        "2d6!",
        "12d6kh3",
        "1d1!",
        "3d4!dh1",
        "2d4ro1x>=4kh1",
        "2d3rr==2x<2",
        "successes(70d3dl9 != 2)",
        "nth(3d70000, 2)",
        "1d70000",
        "250",
        "32767",
        "40000",
        "3000000000",
        "9223372036854775807",
    ];
    let leaf = prop_oneof![
        4 => select(words).prop_map(String::from),
        3 => (0..7_i64).prop_map(|number| number.to_string()),
        3 => select(tame).prop_map(String::from),
        1 => select(if wild { large } else { tame }).prop_map(String::from),
    ];
    leaf.prop_recursive(4, 20, 3, move |inner| {
        let signs = ["+", "-", "*", "+", "-", "==", "!=", "<", "<=", ">", ">=", "and", "and", "or"]
            .map(|sign| format!("(A {sign} B)"));
        let tame = [
            "min(A, B)",
            "max(A, B, C)",
            "abs(A)",
            "if(A, B, C)",
            "if(A > 2, B, 0)",
            "(-A)",
            "(not A)",
            "(A / 3)",
            "mod(A, 4)",
            "successes(3d4 > A)",
            "nth(3d3, A)",
            "ceil(A / 3 + B * 0.5)",
            "round(min(A / 4, B) * 1.5)",
        ];
        let risky = [
            "(A / B)",
            "mod(A, B)",
            "(A / -2)",
            "(mod(A, 4))d6",
            "2d(abs(A) + 1)",
            "(A)d(B)",
            "(mod(A, 5))d4kh2",
            "floor(A / B - C / 2)",
            "nth((mod(A, 6))d4kl3, B)",
            "successes((mod(A, 5))d(B)rr<3 <= C)",
        ];
        let risky = risky.into_iter().filter(|_| wild);
        let pooled = ["nth(pool, A)", "successes(pool >= A)"].into_iter().filter(|_| words.contains(&"pool"));
        let shapes: Vec<String> = tame.into_iter().chain(risky).chain(pooled).map(String::from).chain(signs).collect();
        (select(shapes), [inner.clone(), inner.clone(), inner])
            .prop_map(|(shape, [a, b, c])| shape.replace('A', &a).replace('B', &b).replace('C', &c))
    })
}

fn read(text: &str) -> Result<Expr> {
    parse(text, &Place::whole(&Source::new("formula", text)))
}

#[test]
fn formulas_as_people_type_them_mean_the_clean_ones() {
    for (typed, clean) in [
        ("1d20−2", "1d20 - 2"),
        ("D6 x 10%", "1d6 * 10%"),
        ("d6x10", "1d6 * 10"),
        ("3W6\u{a0}÷ 2 × 3 – 1", "3d6 / 2 * 3 - 1"),
        ("d%", "1d100"),
        ("d %", "(d)%"),
        ("1d6!=3", "1d6 != 3"),
        ("1d6!==3", "1d6! == 3"),
        ("2d6kh!", "2d6!kh1"),
        ("a = 1 AND b ≠ 2 Or NOT c ≤ 30.0", "a == 1 and b != 2 or not c <= 30"),
        ("part == ‘head’", "part == 'head'"),
        ("((a + b)) * -(c)", "(a + b) * -c"),
        ("(skill/10)d6", "(skill / 10)d6"),
        ("2d6!!", "2d6!"),
        ("2d6!!=3", "2d6! != 3"),
        ("5d10!k3", "5d10!kh3"),
        ("2d20 kl1", "2d20kl1"),
        ("2D6RO1", "2d6ro==1"),
        ("3d6x≥5", "3d6x>=5"),
        ("4df", "4dF"),
        ("6d6cs>=power + 1", "successes(6d6 >= power) + 1"),
        ("Floor(x * .50)", "floor(x * 0.5)"),
        ("d6_bonus + wounds + order + x", "d6_bonus + wounds + order + x"),
    ] {
        assert_eq!(read(typed).unwrap().to_string(), clean);
    }
}

#[test]
fn broken_formulas_say_what_to_try() {
    let deep = format!("{}1{}", "(".repeat(65), ")".repeat(65));
    for (text, word) in [
        ("1 < a < 5", "and"),
        ("health * 10%", "* 10 / 100"),
        ("1d6 * 10% * health", "* 10 / 100"),
        ("1.5", "whole"),
        ("1.000", "whole"),
        ("2d6 * 1.5", "floor(2d6 * 1.5)"),
        ("floor((1.5)d6)", "whole"),
        ("2d6r<3", "`2d6rr<3`"),
        ("3d+1", "`3d6`"),
        ("1d6min3", "max(3, 1d6)"),
        ("12d10s7", "successes(12d10 >= 7)"),
        ("8k6", "8d10!kh6"),
        ("d00", "1d100"),
        ("1d6!p", "penetrat"),
        ("2d6[slashing]", "write `2d6`"),
        ("1d6rr<7", "no face"),
        ("4dF!", "Fate"),
        ("successes(6d6)", "6d6 >= 5"),
        ("7 % 2", "mod"),
        ("a && b", "`and`"),
        ("if(a, b)", "otherwise"),
        ("(1 + 2", "closing"),
        ("", "ends"),
        ("'head", "quote"),
        ("1001d6", "1,000 dice"),
        ("d1000001", "1,000,000 sides"),
        ("2d6kh3", "keeps more"),
        ("99999999999999999999", "64 bits"),
        (&deep, "64 levels"),
        (&"1+".repeat(2001), "4,000"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(word), "{text}: {message}");
    }
}

#[test]
fn keys_that_a_formula_could_not_read_are_reserved() {
    assert_eq!(
        ["d6", "2d6", "W20kh1", "max", "dagger", "d6_bonus"].map(|key| is_reserved(key).is_some()),
        [true, true, true, true, false, false]
    );
}

#[test]
fn a_scenarios_own_name_wins_over_dice_and_functions() {
    let place = Place::whole(&Source::new("formula", ""));
    for (text, as_word, as_dice) in
        [("dF", "dF", "1dF"), ("d20ro<3", "d20ro < 3", "1d20ro<3"), ("d6k1", "d6k1", "1d6kh1")]
    {
        let printed = |is_own| parse_among(text, &place, &|_| is_own).unwrap().to_string();
        assert_eq!([printed(true), printed(false)], [as_word, as_dice]);
    }
    assert!(["dF", "d6ro1", "round", "floor", "successes", "nth"].iter().all(|key| is_reserved(key).is_none()));
}

#[test]
fn a_formula_that_tables_read_otherwise_warns_with_both_readings() {
    use misread::Quantity::*;
    let warned = |text: &str, unit| -> String {
        misread::misreadings(&read(text).unwrap(), unit).iter().map(|warning| warning.render(true, false)).collect()
    };
    for (text, unit, other, same) in [
        ("13d10>=5", Unknown, "successes(13d10 >= 5)", "(13d10) >= 5"),
        ("2 + 14d6>=5", Unknown, "successes(14d6 >= 5)", "(2 + 14d6) >= 5"),
        ("3d6!>4", Unknown, "3d6x>4", "3d6! > 4"),
        ("1d10x+2", Unknown, "1d10! + 2", "1d10 * 2"),
        ("5d10x10", Unknown, "5d10!", "5d10 * 10"),
        ("8d4kh4!", Unknown, "8d4kh4", "8d4!kh4"),
        ("d68", Unknown, "1d6 * 10 + 1d8", "1d(68)"),
        ("d666", Unknown, "1d6 * 100 + 1d6 * 10 + 1d6", "1d(666)"),
        ("2d6 x 50%", Unknown, "(2d6) * 50 / 100", "2d6 * 50"),
        ("2d6 + 50%", Unknown, "(2d6) * (100 + 50) / 100", "2d6 + 50"),
        ("usual - 50%", Points, "(usual) * (100 - 50) / 100", "usual - 50"),
        ("3-10", Unknown, "1d8+2", "-7"),
    ] {
        assert!(warned(text, unit).contains(other), "{text}: {}", warned(text, unit));
        assert_eq!(warned(same, unit), "");
    }
    for fine in ["2d10 >= 10", "1d6 x 10%", "3d6x10", "1d6 > 6", "successes(13d10 >= 5)", "1d100 + 5%", "10 - 3"] {
        assert_eq!(warned(fine, Unknown), "");
    }
    assert_eq!(warned("2d6 x 10% + 5%", Percent), "");
}

#[test]
fn division_rounds_down_also_below_zero() {
    for (a, b, quotient, remainder) in [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -2, -4, -1), (-7, -2, 3, -1), (-6, 2, -3, 0)]
    {
        assert_eq!(Arithmetic::Divide.apply(a, b), Some(quotient));
        assert_eq!(Arithmetic::Remainder.apply(a, b), Some(remainder));
    }
    assert_eq!(Arithmetic::Divide.apply(i64::MIN, -1), None);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_printed_formula_parses_back_to_itself(text in formulas(&["skill", "foe.health", "'head'"], true)) {
        if let Ok(expr) = read(&text) {
            prop_assert_eq!(read(&expr.to_string()).unwrap(), expr);
        }
    }

    #[test]
    fn no_text_panics_the_parser(text in "[-0-9dkhlrocsF>!%()x+*/<=,.' a−é]{0,24}") {
        if let Err(error) = read(&text) {
            prop_assert!(error.to_string().contains("help"));
        }
    }
}
