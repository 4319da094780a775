//! Each limit, from both sides.

use super::*;

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

#[test]
fn a_file_may_have_a_megabyte() {
    let sized = |size: usize| format!("kind = 'mercy'\n#{}", "x".repeat(size - 16));
    assert!(from_files(&[("a.toml", &sized(1_000_000))]).is_ok());
    assert_refused(from_files(&[("a.toml", &sized(1_000_001))]), &["1 MB"]);
    assert_refused(campaign("", &sized(1_000_001)), &["men.csv", "1 MB"]);
}

#[test]
fn extends_may_go_sixteen_deep() {
    let chain = |depth: usize| {
        let text = |n: usize| if n < depth { format!("extends = '{}.toml'", n + 1) } else { "kind = 'mercy'".into() };
        let files: Vec<(String, String)> = (0..=depth).map(|n| (format!("{n}.toml"), text(n))).collect();
        from_files(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
    };
    assert!(chain(16).is_ok());
    assert_refused(chain(17), &["extends", "16"]);
}

#[test]
fn there_may_be_256_fighters_and_256_types() {
    let scenario =
        |group: &str, count| format!("kind = 'tournament'\n{}", repeated(count, |n| format!("[{group}.n{n}]")));
    assert_eq!(loaded(&scenario("fighters", 256)).base.members("fighters").count(), 256);
    assert_refused(with_sets(&scenario("fighters", 257), &[]), &["fighters", "256", "n256"]);
    assert_eq!(loaded(&scenario("types", 256 - 17)).base.members("fighters").count(), 256);
    assert_refused(with_sets(&scenario("types", 257 - 17), &[]), &["types", "256"]);
}

#[test]
fn there_may_be_ten_thousand_variants() {
    let scenario = |count| format!("kind = 'mercy'\n[variants]\n{}", repeated(count, |n| format!("v{n} = {{}}")));
    assert_eq!(loaded(&scenario(10_000)).variants.len(), 10_000);
    assert_refused(with_sets(&scenario(10_001), &[]), &["variants", "10,000"]);
}

#[test]
fn a_roster_may_have_six_stables_of_256_men() {
    let roster = |stables: usize, men: usize| {
        let rows = repeated(stables * men, |n| format!("s{},m{n},velite,1", n % stables));
        campaign("", &format!("stable,name,type,skill\n{rows}"))
    };
    assert_eq!(roster_of(&roster(6, 256).unwrap()).men.len(), 6 * 256);
    assert_refused(roster(2, 257), &["256 berths"]);
    assert_refused(roster(7, 1), &["6 stables", "s6"]);
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    for text in [
        format!("mercy.roll = {}", "[".repeat(50_000)),
        format!("mercy = {}", "{ a = ".repeat(50_000)),
        format!("mercy{} = 1", ".a".repeat(50_000)),
        format!("[mercy{}]", ".a".repeat(50_000)),
    ] {
        assert!(with_sets(&format!("kind = 'mercy'\n{text}"), &[]).is_err());
    }
    assert!(with_sets("kind = 'mercy'", &[&format!("mercy{}=1", ".a".repeat(50_000))]).is_err());
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    let text = format!("kind = 'mercy'\n{}", repeated(5_000, |n| format!("key{n} = 1")));
    assert_eq!(with_sets(&text, &[]).unwrap_err().problems.len(), 20);
}
