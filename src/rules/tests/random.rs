use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::error::{Place, Source};
use crate::formula::tests::seeded;
use crate::names::plain;

const KEYS: &[&str] = &[
    "fighters",
    "a",
    "armour",
    "head",
    "duel",
    "endings",
    "types",
    "velite",
    "tables",
    "part",
    "campaign",
    "stables",
    "stable",
    "roster",
    "after_bout",
    "variants",
    "checks",
    "cases",
    "\"É é\"",
    "\"\"",
];
const VALUES: &[&str] = &["1", "7", "1.5", "false", "'usual + 1'", "[]", "['a', 1]", "{}", "{ a = {} }", "2d6", "“é"];
const SCRAPS: &[&str] = &[",", ",", ";", "\t", "\n", "\r\n", "\"", " ", "é", "35%", "a", "1", "name", "\u{a0}"];

fn assignment() -> impl Strategy<Value = String> {
    let path = prop::collection::vec(select(KEYS), 1..5);
    (path, select(VALUES)).prop_map(|(path, value)| format!("{} = {value}", path.join(".")))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_scenario_loads_or_is_refused_with_a_place(
        kind in select(RULE_BOOK.kind_names()),
        lines in prop::collection::vec(assignment(), 0..3),
        set in prop::option::of(assignment()),
    ) {
        let outcome = with_sets(&format!("kind = '{kind}'\n{}", lines.join("\n")), set.as_deref().as_slice()).and_then(|stack| {
            stack.variants.iter().try_for_each(|(_, patch)| stack.base.with(patch).map(drop))?;
            crate::rules::audit(&stack.base, &stack.variants.iter().map(|(_, patch)| patch).collect::<Vec<_>>())
        });
        for problem in outcome.unwrap_or_else(|error| error.problems) {
            prop_assert!(problem.render(false, false).contains("-->"), "{problem:?}");
        }
    }

    #[test]
    fn any_roster_is_read_or_refused_with_a_place(scraps in prop::collection::vec(select(SCRAPS), 0..30)) {
        let files = in_memory(&[("men.csv", &format!("stable,name,type,skill,notes\na,b,c,1,{}", scraps.concat()))]);
        match Roster::read(&*files, Path::new("men.csv"), &Place::whole(&Source::new("a.toml", ""))) {
            Ok(roster) => prop_assert_eq!(&roster.men[0].name, "b"),
            Err(error) => prop_assert!(error.to_string().contains("men.csv:")),
        }
    }

    #[test]
    fn a_plain_name_stays_as_it_is(name in "[a-zA-Zé_ IV-]{0,12}") {
        prop_assert_eq!(plain(&plain(&name)), plain(&name));
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_file_a_set_and_a_variant_lay_the_same_rules(
        changes in prop::collection::btree_map(
            select(&["duel.roll", "fighters.a.armour.head", "fighter.luck", "types.velite.weapon", "progression.costs.50"][..]),
            -9..99,
            1..4,
        ),
    ) {
        let lines: Vec<String> = changes.iter().map(|(path, value)| format!("{path} = {value}")).collect();
        let in_file = values(&loaded(&format!("kind = 'duel'\n{}", lines.join("\n"))).base);
        let set = with_sets("kind = 'duel'", &lines.iter().map(String::as_str).collect::<Vec<_>>()).unwrap();
        let varied = loaded(&format!("kind = 'duel'\n[variants.v]\n{}", lines.join("\n")));
        prop_assert_eq!(&values(&set.base), &in_file);
        prop_assert_eq!(&values(&variant(&varied, "v")), &in_file);
    }
}
