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
        "2d66cs>=35",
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
        "1d666",
        "3d66kh2",
        "nth(3d66, 2)",
        "1d(66)",
        "4d4!cs>=3",
        "3d4ro1x>=3cs!=3",
        "3d4xx>=3kh2cs>=5",
        "2d70000x>9999cs>40000",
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
            "successes((mod(A, 4))d3! >= B)",
            "successes(2d3!! >= A)",
            "(nth(bursts, 1) * 8 + successes(bursts >= 2) - bursts + A)",
            "nth((mod(A, 6))d4kl3, B)",
            "successes((mod(A, 5))d(B)rr<3 <= C)",
        ];
        let risky = risky.into_iter().filter(|shape| wild && (words.contains(&"pool") || !shape.contains("bursts")));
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
        ("2d6!!", "2d6!!"),
        ("3d6XX≥5", "3d6xx>=5"),
        ("D66 + 2w666kh1 + d(66) + d48 + d(68)", "1d66 + 2d666kh1 + 1d(66) + 1d48 + 1d(68)"),
        ("(3d6) >= 5", "(3d6) >= 5"),
        ("dF + d20ro<3 + d6k1d", "1dF + 1d20ro<3 + d6k1d"),
        ("max(min, if) + 1d20 - L", "max(min, if) + 1d20 - L"),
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
        ("1d6 + 1d8 kh1", "max(1d6, 1d8)"),
        ("2d6kl2", "keeps all"),
        ("(n)d6dl0", "keeps all"),
        ("1d10 dl1", "keeps none"),
        ("(n)d6kh0", "keeps none"),
        ("min(x)", "lowest(everyone, x)"),
        ("max(2d20)", "2d20kh1"),
        ("min(foe.health)", "-(foe.health)"),
        ("4d6-L", "4d6dl1"),
        ("(n)d6 - h", "(n)d6dh1"),
        ("d68", "`1d6 * 10 + 1d8`"),
        ("2d444", "`2d(444)`"),
        ("d66!", "1d(66)"),
        ("d6666666", "1,000,000 sides"),
        ("6d10cs>=6df", "successes(pool >= 6) - successes(pool == 1)"),
        ("6d10cs > 7df<3", "successes(pool > 7) - successes(pool < 3)"),
        ("6d10!>=6f2", "successes(pool >= 6) - successes(pool == 2)"),
        ("6d10cs>=6cf=1", "successes(pool >= 6) - successes(pool == 1)"),
        ("6d10cf<3", "successes(6d10 < 3)"),
        ("6d10xo", "pool + (successes(pool == 10))d10"),
        ("6d10!o>8", "pool + (successes(pool > 8))d10"),
        ("5d10x9cs>=8", "`5d10x>=9`"),
        ("5d10xcs>=8", "`5d10!cs>=8`"),
        ("3d6!5", "`3d6x==5`"),
        ("3d6x", "`3d6!`"),
        ("(2d6+2d8)k2", "different dice"),
        ("{1d6, 1d8}kh1", "max(1d6, 1d8)"),
        ("(4d6)kh3", "`4d6kh3`"),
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
    for key in ["d6", "2d6", "W20kh1", "dF", "d6ro1", "d6k1", "d6x10", "usual"] {
        assert!(is_reserved(key).is_some(), "{key}");
    }
    for key in ["max", "if", "floor", "dagger", "d6_bonus", "d6_max", "d20s", "dfence", "L"] {
        assert_eq!(is_reserved(key), None);
        assert_eq!(read(key).unwrap().word(), Some(key));
    }
}

#[test]
fn a_formula_that_tables_read_in_two_ways_is_refused_with_a_spelling_for_each() {
    use misread::Quantity::*;
    let refusals = |text: &str, unit| -> String {
        misread::misreadings(&read(text).unwrap(), unit).iter().map(|problem| problem.render(false, false)).collect()
    };
    for (text, unit, meanings) in [
        ("3d6!>4", Unknown, &["3d6x>4", "successes(3d6! > 4)", "(3d6!) > 4"][..]),
        ("3d6!!>=power", Unknown, &["successes(3d6!! >= power)", "(3d6!!) >= power"]),
        ("1d10x+2", Unknown, &["1d10! + 2", "1d10 * 2"]),
        ("5d10x10", Unknown, &["5d10!", "5d10 * 10"]),
        ("8d4kh4!", Unknown, &["8d4kh4", "8d4!kh4"]),
        ("2d6 x 50%", Unknown, &["(2d6) * 50 / 100"]),
        ("2d6 + 50%", Unknown, &["(2d6) * (100 + 50) / 100"]),
        ("usual - 50%", Points, &["(usual) * (100 - 50) / 100"]),
        ("3-10", Unknown, &["1d8+2", "-7"]),
        ("1-66", Unknown, &["1d(66)", "-65"]),
    ] {
        for meaning in meanings {
            assert!(refusals(text, unit).contains(&format!("`{meaning}`")), "{text}: {}", refusals(text, unit));
            assert_eq!(refusals(meaning, unit), "");
        }
    }
    for fine in ["1d6 x 10%", "1d6x3", "3d6x10", "4dFx3", "successes(6d6!>4)", "1d100 + 5%", "10 - 3", "1d6 >= 4dF"] {
        assert_eq!(refusals(fine, Unknown), "");
    }
    assert_eq!(refusals("2d6 x 10% + 5%", Percent), "");
    assert_eq!(refusals("if(wounds + 10% > 50%, 2, 1)", Points), "");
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
    fn no_text_panics_the_parser(text in "[-0-9dkhlrocsFf>!%(){}x+*/<=,.' a−é]{0,24}") {
        if let Err(error) = read(&text) {
            prop_assert!(error.to_string().contains("help"));
        }
    }
}
