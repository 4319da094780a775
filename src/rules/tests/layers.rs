use super::*;
use crate::rules::Patch;
use crate::rules::tree::Layer;

#[test]
fn layers_lie_in_order_and_each_keeps_what_it_replaced() {
    let files = in_memory(&[
        ("main.toml", "extends = ['sub/a.toml', 'b.toml']\nmercy.threshold = 3\n[variants.v]\nmercy.threshold = 1"),
        ("sub/a.toml", "extends = 'deep.toml'\nmercy.threshold = 5"),
        ("sub/deep.toml", "kind = 'mercy'\nmercy.threshold = 6"),
        ("b.toml", "mercy.threshold = 4"),
    ]);
    let stack = load(&RULE_BOOK, files.clone(), Path::new("main.toml"), &["mercy.threshold=2".into()]).unwrap();
    assert_eq!(layers(&variant(&stack, "v"), "mercy.threshold"), ["1", "2", "3", "4", "5", "6", "7"]);
    assert_eq!(layers(&stack.base, "mercy.threshold")[0], "2");
    assert_eq!(layers(&stack.base, "mercy.roll"), ["\"1d6\""]);
}

#[test]
fn a_file_reached_twice_is_laid_once() {
    let files = in_memory(&[
        ("main.toml", "extends = ['a.toml', 'b.toml']"),
        ("a.toml", "extends = 'table.toml'"),
        ("b.toml", "extends = './table.toml'"),
        ("further.toml", "extends = 'table.toml'\nmercy.roll = '1d8'"),
        ("table.toml", "kind = 'mercy'\nmercy.threshold = 'usual - 1'"),
    ]);
    let stack = load(&RULE_BOOK, files.clone(), Path::new("main.toml"), &[]).unwrap();
    let further = stack.base.with(&Patch::from_file(&RULE_BOOK, &*files, Path::new("further.toml")).unwrap()).unwrap();
    assert_eq!(layers(&further, "mercy.threshold"), ["\"usual - 1\"", "7"]);
    assert_eq!(layers(&further, "mercy.roll")[0], "\"1d8\"");
}

#[test]
fn the_last_file_says_how_long_to_play() {
    let base = ("base.toml", "kind = 'Mercy'\ntitle = 'Old'\ntrials = 1e4\nseed = 7");
    let stack = from_files(&[("a.toml", "extends = 'base.toml'\nprecision = '0.2%'"), base]).unwrap();
    assert_eq!((stack.base.kind.name, stack.header.title.as_deref()), ("mercy", Some("Old")));
    assert_eq!((stack.header.trials, stack.header.precision, stack.header.seed), (None, Some(0.002), Some(7)));
}

#[test]
fn armour_costs_and_lists_are_replaced_whole_and_a_longer_path_edits() {
    let text = "kind = 'duel'\nprogression.costs = { 30 = 5 }\nstable.picks = ['light']\n\
                fighters.a.armour = { head = 3, legs = 1 }\n[variants.bare]\nfighters.a.armour = { torso = 2 }";
    let stack = with_sets(text, &["fighters.a.armour.head=5"]).unwrap();
    assert_eq!(keys(&stack.base, "progression.costs"), "30");
    assert_eq!(layers(&stack.base, "stable.picks")[0], "[\"light\"]");
    assert_eq!(keys(&stack.base, "fighters.a.armour"), "head legs");
    assert_eq!(layers(&stack.base, "fighters.a.armour.head"), ["5", "3"]);
    assert_eq!(keys(&variant(&stack, "bare"), "fighters.a.armour"), "torso");
}

#[test]
fn a_set_value_is_toml_or_else_text() {
    for (set, path, value) in [
        ("duel.roll=2d50", "duel.roll", "\"2d50\""),
        (" duel.hit_bonus = 4 ", "duel.hit_bonus", "4"),
        ("duel.again=true", "duel.again", "true"),
        ("duel.hit=roll == 1", "duel.hit", "\"roll == 1\""),
        ("duel.hit=1 # 2", "duel.hit", "\"1 # 2\""),
        ("fighter.armour=[helmet, manica]", "fighter.armour", "[\"helmet\", \"manica\"]"),
        ("fighters.Old Léon.skill=30.0", "fighters.Old Léon.skill", "30"),
        ("fighters.\"Old Léon\".skill=3", "fighters.Old Léon.skill", "3"),
        ("weapons.Two Blades.damage=1d4", "weapons.two_blades.damage", "\"1d4\""),
    ] {
        assert_eq!(layers(&with_sets("kind = 'duel'", &[set]).unwrap().base, path)[0], value, "{set}");
    }
}

#[test]
fn stand_ins_play_only_when_nobody_is_named() {
    assert_eq!(keys(&loaded("kind = 'campaign'").base, "stables"), "stable_1 stable_2 stable_3 stable_4");
    assert_eq!(keys(&loaded("kind = 'campaign'\n[stables.a]\n[stables.b]").base, "stables"), "a b");
    assert_eq!(keys(&loaded("kind = 'morituri'").base, "teams"), "a b");
    assert_eq!(loaded("kind = 'tournament'").base.members("fighters").count(), 17);
    let mercy = loaded("kind = 'mercy'").base;
    let cases: Vec<&str> = mercy.keys("cases").collect();
    assert_eq!((cases.len(), cases[0], cases[23]), (24, "tiro", "veteranus+accolade+show+grit"));
}

#[test]
fn sets_and_variants_can_name_stand_ins_and_change_their_number() {
    let text = "kind = 'campaign'\n[variants.six]\ncampaign.stables = 'usual + 3'\nstables.stable_6.recruits = false";
    let stack = with_sets(text, &["stables.stable_2.prefers=velite", "campaign.stables=3"]).unwrap();
    assert_eq!(keys(&stack.base, "stables"), "stable_1 stable_2 stable_3");
    let six = variant(&stack, "six");
    assert_eq!(six.members("stables").count(), 6);
    assert_eq!(layers(&six, "stables.stable_2.prefers"), ["\"velite\""]);
    assert_eq!(layers(&six, "stables.stable_6.recruits"), ["false"]);
}

#[test]
fn a_tournament_follows_the_types() {
    let stack = loaded(
        "kind = 'tournament'\ntypes.velite = false\n\
         [variants.v]\ntypes.velite.weapon = 'bow'\ntypes.Essedarius = { class = 'light' }",
    );
    assert!(stack.base.get("fighters.velite").is_none() && stack.base.get("fighters.Essedarius").is_none());
    let rules = variant(&stack, "v");
    assert_eq!(rules.members("fighters").count(), 18);
    assert_eq!(layers(&rules, "types.velite.class"), ["\"light\""]);
}

#[test]
fn what_one_variant_adds_is_a_known_name_in_the_others() {
    let stack = loaded(
        "kind = 'duel'\nduel.endings.maimed = false\n\
         [variants.one]\nduel.endings = { bled = 'lost > 9', tired = 'turn > 9' }\ntables.part.neck = '1'\n\
         [variants.two]\nduel.endings = { tired = 'turn > 5', bled = 'lost > 5' }\nfighters.a.endings.fled = 'turn > 3'",
    );
    for path in ["duel.endings.bled", "duel.endings.fled", "tables.part.neck"] {
        assert!(stack.base.get(path).unwrap().is_elsewhere(), "{path}");
    }
    assert!(!stack.base.get("duel.endings.maimed").unwrap().is_elsewhere());
    let two = variant(&stack, "two");
    assert!(keys(&two, "duel.endings").ends_with("tired bled"), "each variant keeps its own order");
    assert_eq!(layers(&two, "duel.endings.bled"), ["\"lost > 5\""], "and has no `usual` from another");

    let with =
        Patch::from_sets(&RULE_BOOK, &*stack.files, "--with", &["battle.endings.broke=wounds > 50"], Layer::Variant)
            .unwrap();
    assert!(stack.base.knowing([&with]).get("battle.endings.broke").unwrap().is_elsewhere());
}

#[test]
fn checks_read_shares_and_percentages_alike() {
    let stack =
        loaded("kind = 'mercy'\n[variants.v]\n[[checks]]\nmetric = 'spared.*'\nvariant = 'v'\nmin = 0.07\nmax = '7%'");
    let check = &stack.checks[0];
    assert_eq!((check.metric.as_str(), check.variant.as_str()), ("spared.*", "v"));
    assert_eq!((check.min.unwrap().value, check.max.unwrap().value), (0.07, 0.07));
}

#[test]
fn a_scenario_as_people_save_it_is_the_clean_one() {
    let clean = "kind = \"duel\"\n[fighters.\"Léon\"]\nhealth = 30\narmour = { weapon_arm = 2 }\n\
                 [types.laquerius_2]\ndetermination = 9\n";
    for saved in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', " \t\n\n  "),
        clean.replace('é', "e\u{301}"),
        clean.replace("30", "30.0"),
        clean.replace("duel", " Duel "),
        clean.replace("weapon_arm", "\"Weapon arm\""),
        clean.replace("laquerius_2", "\"Laquerius II\""),
    ] {
        assert_eq!(values(&from_files(&[("a.toml", &saved)]).unwrap().base), values(&loaded(clean).base), "{saved}");
    }
}

#[test]
fn a_name_is_found_in_any_spelling() {
    let options = ["retiarius", "contra_retiarius", "laquerius_1"];
    for (typed, index) in [(" Contra-Retiarius ", 1), ("LAQUERIUS\u{a0}I", 2), ("‘retiarius’", 0)] {
        let rules = loaded(&format!("kind = 'campaign'\nstable.prefers = \"{typed}\"")).base;
        assert_eq!(rules.setting("stable.prefers").unwrap().choice("type", &options).unwrap(), index);
    }
}
