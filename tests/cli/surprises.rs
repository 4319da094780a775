//! Rules that are played as written, but do something other than they seem to.

use crate::desk::{Desk, Done, figure, near};

const DUEL: &str = "kind = 'duel'\nfighters = { a = {}, b = {} }";
const CAMPAIGN: &str = "kind = 'campaign'\ncampaign = { games = 2, stables = 2 }";
const CONTEST: &str = "kind = 'contest'\nfighters = { a.skill = 40, b.skill = 50 }";

/// Plays `lines` over `base`, with every warning as an error.
fn strictly(base: &str, lines: &str) -> Done {
    let desk = Desk::with("base.toml", base);
    desk.write("it.toml", format!("extends = 'base.toml'\n{lines}"));
    desk.munus("run it.toml --trials 20 --strict --format json")
}

/// A duel with `own` lines, which extends two files.
fn two_files(one: &str, two: &str, own: &str) -> Desk {
    let desk = Desk::with("it.toml", format!("extends = ['one.toml', 'two.toml']\ntrials = 20\n{DUEL}\n{own}"));
    desk.write("one.toml", one);
    desk.write("two.toml", two);
    desk
}

#[test]
fn a_file_that_erases_anothers_rule_names_both() {
    let check = "checks = [{ metric = 'draw_rate', max = 1 }]";
    for (one, two, own) in [
        ("duel.hit_bonus = 4", "duel.hit_bonus = 5", ""),
        ("duel.hit_bonus = 4", "duel.hit_bonus = 5", "duel.hit_bonus = 'usual + 1'"),
        ("fighter.armour.head = 4", "fighter.armour = ['mail']", ""),
        ("variants.v.duel.hit_bonus = 4", "variants.v.duel.hit_bonus = 5", ""),
        (check, check, ""),
    ] {
        two_files(one, two, own).munus("run it.toml --strict").refused(&["`two.toml` replaces", "`one.toml"]);
    }
    let desk = two_files("duel.hit_bonus = 4", "duel.hit_bonus = 5", "");
    desk.write("base.toml", DUEL);
    desk.munus("compare base.toml it.toml --strict").refused(&["`two.toml` replaces `duel.hit_bonus`", "`one.toml:1`"]);
}

#[test]
fn a_file_may_replace_a_rule_that_it_knows_of() {
    for (two, own) in [
        ("duel.hit_bonus = 'usual + 1'", ""),
        ("duel.hit_bonus = 4", ""),
        ("extends = 'one.toml'\nduel.hit_bonus = 5", ""),
        ("extends = './one.toml'\nduel.hit_bonus = 5", ""),
        ("duel.hit_bonus = 5", "duel.hit_bonus = 6"),
    ] {
        two_files("duel.hit_bonus = 4", two, own).munus("run it.toml --strict").ok();
    }
}

#[test]
fn every_line_in_force_is_listed_with_its_file() {
    let desk = two_files("duel.attack_rate = 'usual + 11'", "duel.attack_rate = 'usual + 22'", "");
    let lines = ["usual + 11", "one.toml:1", "usual + 22", "two.toml:1"];
    for format in ["text", "json", "csv", "markdown"] {
        let listed = desk.munus(&format!("rules it.toml duel.attack_rate --format {format}")).ok().replace('\\', "");
        assert!(lines.iter().all(|line| listed.contains(line)), "{listed}");
    }
    desk.munus("run it.toml --out report --rows none").ok();
    assert!(lines.iter().all(|line| desk.read("report/report.html").contains(line)));
    assert!(!desk.munus("rules it.toml duel.attack_rate --set duel.attack_rate=50").ok().contains("one.toml"));

    let desk = two_files("fighter.armour = ['mail']", "fighter.armour.head = 4", "");
    desk.munus("rules it.toml fighter.armour").says(&["one.toml:1", "two.toml:1"]);
}

#[test]
fn a_heading_that_drops_what_lay_beneath_names_the_dotted_form() {
    let progression = "kind = 'progression'\nprogression.tests = 5\nfighters.a.skill = 30";
    for (base, lines, words) in [
        (DUEL, "[fighters.a]\ntype = 'myrmillo'\n[fighters.a.armour]\nhead = 5", ["`legs`", "`armour.head = 5`"]),
        (DUEL, "fighter.armour = 2\n[variants.v.fighters.a.armour]\nhead = 5", ["`torso`", "`armour.head = 5`"]),
        (DUEL, "fighter.weapon = 'bow'\n[fighters.a.weapon]\ndamage = 5", ["`uses`", "`weapon.damage = 5`"]),
        (CAMPAIGN, "[types.velite.armour]\nhead = 5", ["`torso`", "under `[types.velite]`"]),
        (CAMPAIGN, "[stable.gladiator.armour]\nhead = 5", ["`legs`", "`armour.head = 5`"]),
        (progression, "[progression.costs]\n21 = 50\n50 = 90", ["`93`", "`costs.21 = 50`"]),
    ] {
        strictly(base, lines).refused(&words);
    }
    for lines in [
        "[fighters.a.armour]\nhead = 5",
        "[fighters.a.weapon]\ndamage = 5",
        "[fighters.a]\ntype = 'myrmillo'\narmour.head = 5",
        "[fighters.a]\ntype = 'myrmillo'\narmour = { head = 5 }",
        "fighter.armour = ['helmet']\n[fighters.a.armour]\nhead = 5",
    ] {
        strictly(DUEL, lines).ok();
    }
}

#[test]
fn one_roll_that_is_named_twice_is_refused() {
    for rule in [
        "roll = 'min(usual, usual)'",
        "hit = 'usual or usual'",
        "roll = 'if(usual > 90, usual, usual)'",
        "blow = 'max(weapon + 1, weapon + 1)'",
        "blow = 'foe.weapon + foe.weapon'",
    ] {
        Desk::with("it.toml", format!("{DUEL}\nduel.{rule}"))
            .munus("run it.toml")
            .refused(&["is one roll", "min(1d100, 1d100)"]);
    }
    for rule in [
        "roll = 'min(1d100, 1d100)'",
        "roll = 'if(turn > 1, usual, usual + 1)'",
        "blow = 'max(gladius, gladius)'",
        "hit_bonus = 'usual + usual'",
    ] {
        strictly(DUEL, &format!("duel.{rule}")).ok();
    }
}

#[test]
fn a_duels_counter_is_carried_over_as_the_warning_says() {
    for table in ["after_bout", "after_games"] {
        let lines = format!("campaign.{table}.momentum = 'momentum / 2'");
        strictly(CAMPAIGN, &lines).refused(&["not the one that a duel ended with", "momentum = \"kept_momentum\""]);
    }
    // Each attacks once and hits, for 8. So the duels end at 8 and at 4 + 8, and he keeps 6.
    let carried = "gladiator.momentum = 'kept_momentum'
        stable.berths = 1
        mercy.spared = true
        duel = { order = 'together', hit = true, critical = false, hit_bonus = 8, damage = 0, draw = true }
        [campaign]
        rounds = 1
        after_bout.kept_momentum = 'momentum / 2'
        metrics.kept = 'total(kept_momentum)'";
    let desk = Desk::with("base.toml", CAMPAIGN);
    desk.write("it.toml", format!("extends = 'base.toml'\n{carried}"));
    let results = desk.munus("run it.toml --trials 5 --format json").exits(0).json();
    near(figure(&results["metrics"], "base", "kept.stable_1")[0], 6.0, 0.0);
}

#[test]
fn a_name_that_rows_hold_for_nobody_is_told() {
    for (base, lines) in [
        ("kind = 'duel'", "fighters = { none = {}, b = {} }"),
        ("kind = 'contest'", "fighters = { None.skill = 40, b.skill = 50 }"),
        ("kind = 'battle'", "armies = { none.infantry = 9, b.infantry = 9 }"),
        ("kind = 'morituri'", "teams = { none = {}, b = {} }"),
        ("kind = 'campaign'", "stables = { tie = {}, b = {} }"),
        (DUEL, "duel.endings.none = 'turn > 2'"),
    ] {
        strictly(base, lines).refused(&["cannot be told from", "it.toml:2:"]);
    }
}

#[test]
fn a_rule_with_the_name_of_a_skill_is_told() {
    let lines = "[duel]\nthrowing = 'turn == 1'\ndamage = 'if(throwing and 1d2 == 1, 0, usual)'";
    strictly(DUEL, lines).refused(&["a skill or trait of that name", "`own_throwing`"]);
    strictly(DUEL, &lines.replace("throwing", "own_throwing")).ok();
    strictly(CONTEST, "test = { strength = 5, modifier = 'strength' }").refused(&["`own_strength`"]);
}

#[test]
fn a_counter_in_a_contest_leads_to_its_table() {
    for lines in ["contest.after_round.lead = 'lead + 1'", "test.next.lead = 'lead + 1'"] {
        strictly(CONTEST, lines).refused(&["[contest.next]"]);
    }
    strictly(CONTEST, "fighter = { lead = 0, next.lead = 'lead + 1' }\ntest.modifier = 'lead'")
        .refused(&["[contest.next]"]);
    strictly(CONTEST, "contest.next.lead = 'lead + 1'\ntest.modifier = 'lead'").ok();
}

#[test]
fn a_third_fighter_leads_to_what_was_likely_meant() {
    strictly("kind = 'duel'", "fighters = { a = {}, b = {}, c = {} }").refused(&["two sides", "each pair", "skirmish"]);
    strictly(DUEL, "fighters = { marcus = {}, titus = {} }").refused(&["adds to `a` and `b`, whom `base.toml` has"]);
}
