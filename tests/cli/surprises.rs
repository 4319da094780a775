//! Rules that would do something other than they seem to. Each is played as meant, or refused.

use serde_json::Value;

use crate::desk::{Desk, Done, figure, near};

const DUEL: &str = "kind = 'duel'\nfighters = { a = {}, b = {} }";
const CAMPAIGN: &str = "kind = 'campaign'\ncampaign = { games = 2, stables = 2 }";
const CONTEST: &str = "kind = 'contest'\nfighters = { a.skill = 40, b.skill = 50 }";

const SKIRMISH: &str = "kind = 'skirmish'\nfighters = { a = {}, b.copies = 2 }";

/// Plays `lines` over `base`.
fn played(base: &str, lines: &str) -> Done {
    let desk = Desk::with("base.toml", base);
    desk.write("it.toml", format!("extends = 'base.toml'\n{lines}"));
    desk.munus("run it.toml --trials 20 --format json")
}

#[track_caller]
fn quietly(base: &str, lines: &str) -> Value {
    let done = played(base, lines).exits(0);
    assert_eq!(done.err, "", "{lines}");
    done.json()["metrics"].take()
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
    for (one, two, own) in [
        ("duel.hit_bonus = 4", "duel.hit_bonus = 5", ""),
        ("duel.hit_bonus = 4", "duel.hit_bonus = 5", "duel.hit_bonus = 'usual + 1'"),
        ("fighter.armour.head = 4", "fighter.armour = ['mail']", ""),
        ("variants.v.duel.hit_bonus = 4", "variants.v.duel.hit_bonus = 5", ""),
    ] {
        two_files(one, two, own).munus("run it.toml").refused(&["`two.toml` replaces", "`one.toml"]);
    }
    let desk = two_files("duel.hit_bonus = 4", "duel.hit_bonus = 5", "");
    desk.write("base.toml", DUEL);
    desk.munus("compare base.toml it.toml").refused(&["`two.toml` replaces `duel.hit_bonus`", "`one.toml:1`"]);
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
fn checks_add_up_until_a_file_clears_them() {
    let [fails, holds] = ["min", "max"].map(|bound| format!("checks = [{{ metric = 'draw_rate', {bound} = 0.9 }}]"));
    two_files(&fails, "", &holds).munus("check it.toml").exits(1);
    two_files(&fails, &holds, "").munus("check it.toml").exits(1);
    two_files(&fails, "extends = 'one.toml'\nchecks = []", &holds).munus("check it.toml").exits(0);
    two_files(&fails, "checks = []", &holds).munus("check it.toml").refused(&["clears the checks of `one.toml`"]);
    two_files(&fails, "checks = []", "checks = []").munus("run it.toml").exits(0);
}

#[test]
fn a_heading_merges_as_the_dotted_key_does() {
    let progression = "kind = 'progression'\nprogression.tests = 50\nfighters.a.skill = 30";
    for (base, above, table, key, line) in [
        (DUEL, "fighter.type = 'myrmillo'", "fighters.a", "armour", "head = 5"),
        (DUEL, "fighter = { weapon = 'bow', missile = 70 }", "fighters.a", "weapon", "damage = 5"),
        (CAMPAIGN, "", "stable.gladiator", "armour", "head = 5"),
        (progression, "", "progression", "costs", "21 = 1"),
    ] {
        let [heading, dotted, braces] = [
            format!("[{table}.{key}]\n{line}"),
            format!("{table}.{key}.{line}"),
            format!("{table}.{key} = {{ {line} }}"),
        ]
        .map(|lines| played(base, &format!("{above}\n{lines}")).out);
        assert!(heading == dotted && heading != braces && !heading.is_empty(), "{table}.{key}");
    }
}

#[test]
fn a_signed_value_is_refused_where_adding_would_differ() {
    for (base, lines, spelling) in [
        (DUEL, "fighters.a.health = +10", "usual + 10"),
        (DUEL, "fighters.a.skill = '+10%'", "usual + 10%"),
        (DUEL, "fighters.a.weapon = '+1d4'", "usual + 1d4"),
        (DUEL, "weapons.gladius.damage = +2", "usual + 2"),
        (DUEL, "fighter.armour = 2\nfighters.a.armour.head = +1", "usual + 1"),
        (DUEL, "fighters.a.attack_rate = -10", "\"(-10)\""),
        (DUEL, "duel.initiative = '-1d4'", "usual - 1d4"),
        (DUEL, "duel.next.rage = +1\nduel.hit_bonus = 'rage'", "rage + 1"),
        (CAMPAIGN, "campaign.after_games.stable.purse = -5\ncampaign.score = 'purse'", "stable.purse - 5"),
        (CAMPAIGN, "campaign.stables = +1", "usual + 1"),
    ] {
        played(base, lines).refused(&[spelling]);
    }
    Desk::with("it.toml", DUEL).munus("run it.toml --set fighters.a.health=+10").refused(&["usual + 10"]);
    for (signed, plain) in [
        ("fighters.a.armour = +2", "fighters.a.armour = 2"),
        ("duel = { luck = +2, hit_bonus = 'luck' }", "duel.hit_bonus = 2"),
        ("fighters.a.determination = -5", "fighters.a.determination = 'usual - 15'"),
        ("fighters.a.attack_rate = '(-10)'", "fighters.a.attack_rate = 0"),
    ] {
        assert_eq!(quietly(DUEL, signed), quietly(DUEL, plain), "{signed}");
    }
}

#[test]
fn a_range_says_whether_it_adds_or_replaces() {
    let desk = Desk::with("it.toml", "kind = 'mercy'\ncases.a.rank = 'veteranus'\nmercy.fame = 3");
    let sweep =
        |range: &str| desk.munus(&format!("sweep it.toml --exact --format json --vary 'mercy.modifier={range}'"));
    sweep("-1..1").refused(&["usual - 1", "(-1)"]);
    sweep("-1..+1").refused(&["usual-1..usual+1"]);
    // A d6 and the modifier must make 7.
    for (range, sixths) in [("usual-1..usual+1", [2.0, 3.0, 4.0]), ("(-1)..1", [0.0, 0.0, 1.0])] {
        let results = sweep(range).exits(0).json();
        let rows = results["metrics"].as_array().unwrap().iter().filter(|row| row["variant"] != "base");
        let found: Vec<f64> = rows.map(|row| (6.0 * row["value"].as_f64().unwrap()).round()).collect();
        assert_eq!(found, sixths, "{range}");
    }
}

#[test]
fn a_division_that_rounds_its_point_away_is_refused() {
    for (base, lines) in [
        (DUEL, "duel.initiative = '1d6 + 2/100'"),
        (DUEL, "duel.initiative = '1d6 + speed / 10'\nfighters = { a.speed = 2, b.speed = 3 }"),
        (DUEL, "duel.initiative = '1d6 + 1d6 / 10'"),
        (DUEL, "duel.blow = '3/2 * usual'"),
        (DUEL, "duel.blow = 'skill / 100 * usual'"),
        (DUEL, "duel.attack_rate = 'usual - lost / health * 50'"),
        (SKIRMISH, "skirmish.target = 'foe.lost / foe.health'"),
        (SKIRMISH, "skirmish.target = '-foe.momentum / foe.attack_rate'"),
        (CONTEST, "contest.score = '1d6 + skill / 100'"),
        (CAMPAIGN, "campaign.score = 'victories / fought'"),
        (CAMPAIGN, "campaign.metrics.share = 'victories / max(1, victories + defeats)'"),
    ] {
        played(base, lines).refused(&["loses its fraction", "100 * ", "floor("]);
    }
    for (base, lines) in [
        (DUEL, "duel.initiative = '1d6 + floor(2/100)'"),
        (DUEL, "duel.initiative = '1d6 + skill / 10'"),
        (DUEL, "duel.blow = 'usual * 3 / 2 + strength / 25'"),
        (DUEL, "duel.attack_rate = 'usual - wounds / 10 - 50 * lost / health'"),
        (DUEL, "fighter.melee = 150\nduel.hit_bonus = 'skill / 100'"),
        (SKIRMISH, "skirmish.target = '100 * foe.lost / foe.health'"),
    ] {
        quietly(base, lines);
    }
}

#[test]
fn a_defender_does_not_fumble() {
    let disarmed = |rule: &str| format!("duel.skips.disarmed = 'dropped'\nduel.next.dropped = \"{rule}\"");
    for base in [DUEL, SKIRMISH, CAMPAIGN] {
        played(base, &disarmed("roll >= 96")).refused(&["`duel.next.dropped` reads the `roll`", "attacking and"]);
    }
    for lines in [
        "duel.endings.tripped = 'roll == 100'",
        "duel.hurt = 'usual + if(attacking, 1, 0) + if(roll >= 96, 2, 0)'",
        "duel.endings.blinded = \"hurt > 0 and part == 'head'\"",
    ] {
        played(DUEL, lines).refused(&["not attacking"]);
    }
    for rule in ["attacking and roll >= 96", "roll >= 96 and not attacking", "hit and roll >= 20", "roll > foe.roll"] {
        quietly(DUEL, &disarmed(rule));
    }
    quietly(DUEL, &format!("duel.order = 'together'\n{}", disarmed("roll >= 96")));
    quietly(
        DUEL,
        &format!("duel.parries = 'roll <= 20'\nduel.hit = 'usual and not foe.parries'\n{}", disarmed("parries")),
    );
}

#[test]
fn an_amount_is_no_condition() {
    for (base, lines) in [
        (CAMPAIGN, "campaign.match = '-abs(streak - foe.streak)'"),
        (CAMPAIGN, "campaign.match = 'foe.skill'"),
        (CAMPAIGN, "campaign.perishes = '10%'"),
        (DUEL, "fighters.a.hit = 60"),
        (DUEL, "duel.critical = 'skill / 10'"),
        (DUEL, "duel.endings.yielded = 50"),
    ] {
        played(base, lines).refused(&["is yes or no"]);
    }
    quietly(CAMPAIGN, "campaign.match = 'feud'\ncampaign.after_bout.feud = 'foe.won'");
    quietly(DUEL, "duel = { again = 'successes(2d6 >= 6)', draw = '(turn > 9) + (lost > 25)' }");
}

#[test]
fn no_key_has_the_name_of_a_fact() {
    let test = "kind = 'test'\nfighters.a.skill = 40";
    let gift = &format!("{CAMPAIGN}\nstable.arrivals.gift.when = true");
    for (base, tables, facts) in [
        (DUEL, "duel fighter fighters.a duel.next weapons.gladius", "attacking turn attacks won ending name"),
        (DUEL, "duel", "type class"),
        (SKIRMISH, "skirmish duel fighter duel.next", "round name"),
        ("kind = 'skirmish'\nfighters = { a = {}, b = {} }", "skirmish", "round"),
        (test, "test fighter", "attempt name"),
        (CONTEST, "contest fighter contest.next", "round rounds_won won ending"),
        ("kind = 'morituri'", "morituri team morituri.next", "survived field outlasted"),
        (CAMPAIGN, "campaign fighter campaign.after_bout", "game round streak bouts id name won dead mending"),
        (CAMPAIGN, "mercy fighter", "taken dealt"),
        (CAMPAIGN, "campaign stable", "size place fought"),
        (CAMPAIGN, "campaign", "skill type wounds"),
        (CAMPAIGN, "auction stable", "failures preferred"),
        (CAMPAIGN, "honours duel.next", "streak"),
        (CAMPAIGN, "honours recovery", "skill wounds"),
        (CAMPAIGN, "auction", "accolades"),
        (DUEL, "duel", "lost"),
        (gift, "stable", "random"),
    ] {
        for (table, fact) in tables.split(' ').flat_map(|table| facts.split(' ').map(move |fact| (table, fact))) {
            let done = played(base, &format!("{table}.{fact} = 1\n{table}.reader = '{fact}'"));
            assert!(done.status == Some(2) && done.err.contains("fact"), "{table}.{fact}: {}", done.err);
        }
    }
    played(DUEL, "tables.name = { die = '1d2', a = 1, b = 2 }").refused(&["a table cannot be named `name`"]);
    played(DUEL, "duel.shared = 3").refused(&["`own_shared`"]);
    quietly(
        CAMPAIGN,
        "campaign.after_bout = { skill = 'skill + 1', wounds = 0, stable.dead = 'stable.dead + dead' }\ncampaign.score = 'dead'",
    );
}

#[test]
fn restating_a_rule_changes_nothing() {
    let two = "kind = 'skirmish'\nfighters = { a = {}, b = {} }";
    for (base, lines) in [
        (two, "duel.attack_rate = 'round(usual)'"),
        (two, "duel.again = false"),
        (two, "skirmish.reaches = 'foe.side != side'"),
        (CONTEST, "contest.finish = { when = false, lead = 0 }"),
        (
            &format!("{CONTEST}\ncontest = {{ max_rounds = 5, next.ground = 'ground + 1d6', finish.lead = 'ground' }}"),
            "contest.first_to = 1",
        ),
    ] {
        assert_eq!(quietly(base, lines), quietly(base, ""), "{lines}");
    }
    // Nobody strikes after the first round, and nobody falls in it.
    let results = played(two, "fighter.health = 999\nduel.draw = 'round == 2'").exits(0).json();
    near(figure(&results["metrics"], "base", "attacks")[0], 3.0, 0.0);
}

#[test]
fn a_name_that_is_nearly_another_is_refused_unless_it_is_plainly_meant() {
    let men = "kind = 'skirmish'\n[fighters.marcus]\nskill = 50\nhealth = 40\n[fighters.crixus]";
    let stables = "kind = 'campaign'\ncampaign.games = 1\n[stables.capua]\n[stables.ravenna]";
    for (base, lines, near) in [
        (men, "fighters.marcos.skill = 80", "marcus"),
        (men, "[fighters.marcos]\nskill = 80", "marcus"),
        (men, "[variants.v]\nfighters.crixos.skill = 80", "crixus"),
        (men, "fighters = { marcus.side = 'gauls', crixus.side = 'gaul' }", "gauls"),
        (stables, "stables.capus.prefers = 'velite'", "capua"),
        (stables, "types.thracain.weapon = 'spear'", "thracian"),
        (DUEL, "weapons.gladus.damage = '2d6'", "gladius"),
        (DUEL, "pieces.helmt = { head = 4 }", "helmet"),
        (DUEL, "tables.prat.head = '1-2'", "part"),
        (DUEL, "duel.endings.yeilded = 'wounds_after >= 30'", "yielded"),
        (DUEL, "variants.v.fighters.a.endings.kiled = 'wounds_after >= 30'", "killed"),
        (DUEL, "duel.next.momentun = 'momentun + 1'", "momentum"),
    ] {
        played(base, lines).refused(&[&format!("`{near}`")]);
    }
    for (base, lines) in [
        (men, "[fighters.marcos]\nskill = 80\nhealth = 20"),
        (men, "[fighters.gaius]\n[fighters.caius]\nskill = 30"),
        (men, "fighters = { marcus2.skill = 9, gaulA.skill = 9, gaulB.health = 9 }"),
        (men, "names.side = ['rome', 'home']\nfighters = { marcus.side = 'rome', crixus.side = 'home' }"),
        (stables, "types.velites = { class = 'light', weapon = 'bow', armour = [] }"),
        (DUEL, "pieces.greaves.legs = 2\nfighter.armour = ['greaves']"),
        (DUEL, "duel.endings = { killed = 'usual', milled = 'hurt > 3' }"),
    ] {
        quietly(base, lines);
    }
}

#[test]
fn other_likely_slips_are_refused_with_each_meaning() {
    for (base, lines, words) in [
        (CAMPAIGN, "stable.gladiator.wounds = 60", ["starting_wounds", "\"(60)\""]),
        (DUEL, "fighter.wounds = 60", ["starting_wounds", "\"(60)\""]),
        (DUEL, "fighters.b.damage = '1d6'", ["`weapon`", "\"(1d6)\""]),
        ("kind = 'battle'\narmies = { a.infantry = 9, b.infantry = 9 }", "armies.a.damage = 3", ["`arms`", "\"(3)\""]),
        (CAMPAIGN, "campaign.skill_gain = 'if(lost == 1, 1, 2)'", ["foe.won", "lost > 0"]),
        (SKIRMISH, "fighters.a = { hurting = 'wounds', target = 'hurting' }", ["foe.wounds", "by lot"]),
        (CONTEST, "contest.finish.when = 'round > 3'", ["finish.lead", "for a draw"]),
        (CAMPAIGN, "campaign.skill_gain = 'if(lost, 1, 2)'", ["foe.won", "lost > 0"]),
        (
            CAMPAIGN,
            "stable.purse = 1\ncampaign = { after_bout.purse = 'purse + 1', score = 'purse' }",
            ["stable.purse", "own_purse"],
        ),
    ] {
        played(base, lines).refused(&words);
    }
    quietly(DUEL, "fighters.b.damage = '(1d6)'");
    quietly(SKIRMISH, "fighters.a = { hurting = 'foe.wounds', target = 'hurting' }");
    quietly("kind = 'contest'", "contest = { bid = 0, score = 'bid' }\nfighters = { a.bid = '1d6', b.bid = '1d8' }");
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
        played(DUEL, &format!("duel.{rule}")).refused(&["is one roll", "min(1d100, 1d100)"]);
    }
    for rule in [
        "roll = 'min(1d100, 1d100)'",
        "roll = 'if(turn > 1, usual, usual + 1)'",
        "blow = 'max(gladius, gladius)'",
        "hit_bonus = 'usual + usual'",
    ] {
        quietly(DUEL, &format!("duel.{rule}"));
    }
}

#[test]
fn a_duels_counter_is_carried_over_as_the_refusal_says() {
    for table in ["after_bout", "after_games"] {
        let lines = format!("campaign.{table}.momentum = 'momentum / 2'");
        played(CAMPAIGN, &lines).refused(&["not the one that a duel ended with", "momentum = \"kept_momentum\""]);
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
fn a_name_that_rows_hold_for_nobody_is_refused() {
    for (base, lines) in [
        ("kind = 'duel'", "fighters = { none = {}, b = {} }"),
        ("kind = 'contest'", "fighters = { None.skill = 40, b.skill = 50 }"),
        ("kind = 'battle'", "armies = { none.infantry = 9, b.infantry = 9 }"),
        ("kind = 'morituri'", "teams = { none = {}, b = {} }"),
        ("kind = 'campaign'", "stables = { tie = {}, b = {} }"),
        (DUEL, "duel.endings.none = 'turn > 2'"),
    ] {
        played(base, lines).refused(&["cannot be told from", "it.toml:2:"]);
    }
}

#[test]
fn a_rule_with_the_name_of_a_skill_is_refused() {
    let lines = "[duel]\nthrowing = 'turn == 1'\ndamage = 'if(throwing and 1d2 == 1, 0, usual)'";
    played(DUEL, lines).refused(&["a skill or trait of that name", "`own_throwing`"]);
    quietly(DUEL, &lines.replace("throwing", "own_throwing"));
    played(CONTEST, "test = { strength = 5, modifier = 'strength' }").refused(&["`own_strength`"]);
}

#[test]
fn a_counter_in_a_contest_leads_to_its_table() {
    for lines in ["contest.after_round.lead = 'lead + 1'", "test.next.lead = 'lead + 1'"] {
        played(CONTEST, lines).refused(&["[contest.next]"]);
    }
    let idle = played(CONTEST, "fighter = { lead = 0, next.lead = 'lead + 1' }\ntest.modifier = 'lead'").exits(0);
    assert!(idle.err.contains("[contest.next]"), "{}", idle.err);
    quietly(CONTEST, "contest.next.lead = 'lead + 1'\ntest.modifier = 'lead'");
}

#[test]
fn a_third_fighter_leads_to_what_was_likely_meant() {
    played("kind = 'duel'", "fighters = { a = {}, b = {}, c = {} }").refused(&["two sides", "each pair", "skirmish"]);
    played(DUEL, "fighters = { marcus = {}, titus = {} }").refused(&["adds to `a` and `b`, whom `base.toml` has"]);
}
