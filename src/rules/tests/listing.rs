use super::*;
use crate::rules::listing::{Authority, Listed, leaned_on, list};

fn find<'a>(rules: &'a [Listed], path: &str) -> Option<&'a Listed> {
    rules.iter().find(|rule| rule.path == path)
}

#[test]
fn the_glossary_covers_the_rule_book() {
    for setting in RULE_BOOK.printed.settings() {
        assert!(RULE_BOOK.glossary.note(&setting.path).is_some(), "{} has no note", setting.path);
    }
    for table in RULE_BOOK.tables().map(|table| table.name) {
        assert!(RULE_BOOK.glossary.tables.contains_key(table), "[{table}] has no note");
    }
    for play in &RULE_BOOK.glossary.play {
        assert!(play.tables.iter().all(|table| RULE_BOOK.printed.table(table).is_some()), "{}", play.name);
    }
}

#[test]
fn each_printed_value_is_marked_text_or_ruling() {
    let book = list(&RULE_BOOK, None, None).unwrap();
    for path in ["mercy.threshold", "fighter.melee", "weapons.gladius.damage", "tables.part.die", "types.velite.class"]
    {
        assert_eq!(find(&book, path).unwrap().mark, Authority::Text, "{path}");
    }
    for path in ["fighter.health", "weapons.sica.damage", "tables.part.head", "order_of_play.both_fall"] {
        assert_eq!(find(&book, path).unwrap().mark, Authority::Ruling, "{path}");
    }
    assert!(book.iter().all(|rule| rule.reason.is_some() == (rule.mark == Authority::Ruling)));
}

#[test]
fn a_house_rule_stands_beside_the_printed_one_with_its_place() {
    let text = "kind = 'duel'\n\nfighters.a.health = 20\n[variants.v]\nduel.luck = 1";
    let rules = list(&RULE_BOOK, Some(&with_sets(text, &["duel.hit_bonus=5"]).unwrap()), None).unwrap();
    let told = |path| {
        let rule = find(&rules, path).unwrap();
        assert_eq!(rule.mark, Authority::HouseRule);
        (rule.printed.as_deref(), rule.set_in.as_str(), rule.variant.as_deref(), rule.meaning.is_some())
    };
    assert_eq!(told("fighters.a.health"), (Some("30"), "test.toml:3", None, true));
    assert_eq!(told("duel.hit_bonus"), (Some("3"), "--set", None, true));
    assert_eq!(told("duel.luck"), (None, "test.toml:5", Some("v"), false));
    assert!(find(&rules, "tables.part.head").is_some() && find(&rules, "tables.light.die").is_none());
}

#[test]
fn a_path_picks_rules_or_gets_a_suggestion() {
    let paths =
        |path| list(&RULE_BOOK, None, Some(path)).unwrap().into_iter().map(|rule| rule.path).collect::<Vec<_>>();
    assert_eq!(paths("mercy.show"), ["mercy.show"]);
    assert_eq!(paths("Weapons.Two Blades"), ["weapons.two_blades.damage", "weapons.two_blades.uses"]);
    assert_refused(list(&RULE_BOOK, None, Some("mercy.treshold")), &["`mercy.threshold`"]);
    assert_refused(list(&RULE_BOOK, None, Some("threshold")), &["`mercy.threshold` or `auction.threshold`"]);
}

#[test]
fn a_result_leans_on_the_rulings_that_were_read() {
    let stack = loaded("kind = 'tournament'\nduel.maim_at = 'usual + 1'\nduel.knockout_at = 1");
    let usual = stack.base.get("duel.maim_at").unwrap().below.as_ref().unwrap().setting().unwrap();
    let kits = stack.base.table("types").unwrap().settings();
    for setting in kits.into_iter().chain([usual, stack.base.setting("duel.roll").unwrap()]) {
        setting.read();
    }
    let leaned = leaned_on(&stack.base, []);
    let marks = |path| leaned.iter().filter(|rule| rule.path == path).map(|rule| rule.mark).collect::<Vec<_>>();
    assert_eq!(marks("duel.maim_at"), [Authority::HouseRule, Authority::Ruling]);
    assert_eq!(marks("duel.knockout_at"), [Authority::HouseRule]);
    assert_eq!(find(&leaned, "types.*.armour").unwrap().value, "17 values");
    assert_eq!(marks("order_of_play.both_fall"), [Authority::Ruling]);
    for unread_or_text in ["duel.order", "duel.roll", "order_of_play.pairing", "fighters.velite.type"] {
        assert_eq!(marks(unread_or_text), []);
    }
}
