//! House rules, read back in plain words with how often each happened.

use serde_json::Value;

use crate::desk::{Desk, near};

/// Nobody is ever hit, so each duel has ten attacks.
const DUEL: &str = "kind = 'duel'
fighters.a.skill = 40
fighters.b.skill = 40
duel.max_attacks = 10
duel.draw = 'attacks == 10'
duel.damage = 0
";

fn told(scenario: &str, options: &str) -> Value {
    let done = Desk::with("it.toml", scenario).munus(&format!("run it.toml --format json {options}"));
    done.exits(0).json()["house_rules"].take()
}

#[track_caller]
fn rule<'a>(rules: &'a Value, path: &str) -> &'a Value {
    let found = rules.as_array().unwrap().iter().find(|rule| rule["path"] == path);
    found.unwrap_or_else(|| panic!("no `{path}` in {rules:#}"))
}

#[track_caller]
fn happened(rules: &Value, path: &str) -> f64 {
    rule(rules, path)["happened"].as_f64().unwrap_or_else(|| panic!("no count of `{path}` in {rules:#}"))
}

#[track_caller]
fn says(rules: &Value, path: &str, phrases: &[&str]) {
    let words = rule(rules, path)["words"].as_str().unwrap();
    for phrase in phrases {
        assert!(words.contains(phrase), "no `{phrase}` in: {words}");
    }
}

#[test]
fn a_duels_counter_is_seen_to_move_for_both_men_in_every_attack() {
    let rules = "duel.next = { tired = 'tired + 1', own = 'own + attacking', worn = 'tired' }
        duel.metrics.all = 'tired + own + worn'";
    let rules = told(&format!("{DUEL}{rules}"), "--trials 200");
    assert_eq!([happened(&rules, "duel.next.tired"), happened(&rules, "duel.next.own")], [20.0, 10.0]);
    says(&rules, "duel.next.tired", &["for both men after every attack", "Moved about 20 times a duel."]);
    says(&rules, "duel.next.worn", &["reads `tired` as it was before"]);
    assert!(!rules.to_string().contains("fighters.a.skill") && !rules.to_string().contains("metrics"), "{rules:#}");
}

#[test]
fn a_condition_counts_only_where_play_needs_it() {
    let rules = "duel.fumble = 'roll >= 51'\nduel.badly = '1d4 == 1'
        duel.next.slips = 'slips + (attacking and fumble and badly)'";
    for options in ["--trials 1500", "--trials 1500 --engine scalar", "--exact"] {
        let rules = told(&format!("{DUEL}{rules}"), options);
        near(happened(&rules, "duel.fumble"), 10.0 / 2.0, 0.2);
        near(happened(&rules, "duel.badly"), 10.0 / 8.0, 0.12);
        assert_eq!(happened(&rules, "duel.badly"), happened(&rules, "duel.next.slips"));
        says(&rules, "duel.fumble", &["roll is 51 or more.", "Read by `next.slips`."]);
        says(&rules, "duel.badly", &["Its dice are rolled each time."]);
    }
}

#[test]
fn a_condition_of_one_word_counts_only_its_own_tests() {
    let rules = "duel.skips.dazed = 'dazed'\nduel.next.dazed = 'dazed or attacks == 4'";
    let rules = told(&format!("{DUEL}{rules}"), "--trials 50");
    // Both are dazed, and the counter reads that for both, but only the attacker of each later attack skips.
    assert_eq!([happened(&rules, "duel.skips.dazed"), happened(&rules, "duel.next.dazed")], [6.0, 2.0]);
}

#[test]
fn a_rule_that_is_there_for_a_variant_is_not_called_idle() {
    let rules = "fighter.clumsy = false\nduel.backlash = 'if(clumsy, 1, 0)'\nvariants.clumsy.fighter.clumsy = true";
    let out = Desk::with("it.toml", format!("{DUEL}{rules}")).munus("compare it.toml --trials 50");
    assert!(!out.says(&["Came into play only in a variant."]).out.to_lowercase().contains("never"));
}

#[test]
fn a_formula_is_told_in_words_that_keep_its_brackets() {
    for (formula, words) in [
        ("roll >= 96 or turn > 2 and not hit", "roll is 96 or more or (turn is more than 2 and not hit)."),
        ("2 * (turn - if(part != 'head', 1, 0))", "2 * (turn - (1 if part is not head, else 0))."),
        ("(roll <= skill) + (turn < 2)", "(1 if roll is at most skill) + (1 if turn is less than 2)."),
    ] {
        let rules = told(&format!("{DUEL}duel.x = \"{formula}\"\nduel.next.y = 'y + attacking * x'"), "--trials 1");
        says(&rules, "duel.x", &[words]);
    }
}

#[test]
fn a_traits_dice_are_said_to_be_rolled_once_and_a_rules_each_time() {
    let contest = "kind = 'contest'\nfighter = { skill = 50, bid = 0 }\nfighters.a.bid = '1d8'\nfighters.b = {}
        contest = { luck = '1d6', score = 'bid + luck' }";
    let rules = told(contest, "--trials 100");
    says(&rules, "fighters.a.bid", &["1d8.", "Rolled once for each rival, as the contest begins."]);
    assert!(rule(&rules, "fighters.a.bid")["happened"].is_null());
    says(&rules, "contest.luck", &["rolled each time"]);
    says(&rules, "contest.score", &["Replaces the printed rule."]);
}

#[test]
fn a_replaced_ending_and_a_changed_number_say_what_they_were() {
    let battle = "kind = 'battle'\narmies = { a.infantry = 100, b.infantry = 100 }\narmy.cover = 1
        battle.endings = { routed = 'attacking and attacks == 3', withdrew = false }";
    let rules = told(battle, "--trials 100");
    says(&rules, "battle.endings.routed", &["Replaces the printed ending.", "both armies after every attack"]);
    assert_eq!(happened(&rules, "battle.endings.routed"), 1.0);
    says(&rules, "battle.endings.withdrew", &["Removes the printed ending."]);
    says(&rules, "army.cover", &["1, was 0."]);
}

#[test]
fn a_campaign_counts_its_stables_and_tells_how_counters_see_each_other() {
    let campaign = "kind = 'campaign'\ncampaign = { games = 3, stables = 2, bout = 'quick', after_games = { \
        stable.fever = 'game == 2', arena.day = 'game', wounds = 'if(stable.fever, 50, wounds)' } }
        stable.luck = '1d6'\ngladiator.charm = '1d6'\nmercy.modifier = 'usual + 0 * (stable.luck + charm + arena.day)'";
    let rules = told(campaign, "--trials 20");
    // Each of two stables catches it, and loses it again.
    assert_eq!(happened(&rules, "campaign.after_games.stable.fever"), 4.0);
    assert_eq!(happened(&rules, "campaign.after_games.arena.day"), 3.0);
    says(&rules, "campaign.after_games.wounds", &["once after each games for every man", "reads `fever` as it was"]);
    says(&rules, "stable.luck", &["Rolled once, as the campaign begins."]);
    says(&rules, "gladiator.charm", &["Rolled anew for each bout"]);
    assert_eq!((&rules[0]["path"], &rules[0]["happened"]), (&"mercy.modifier".into(), &0.0.into()));
    assert!(rule(&rules, "campaign.games")["happened"].is_null());
}

#[test]
fn every_other_kind_counts_a_rule_once_each_time_that_it_holds() {
    let men = "fighter.skill = 40\nfighters = { a = {}, b = {}, c = {} }";
    let idle = "duel = { damage = 0, draw = 'attacks == 6', next.odd = 'odd + attacking' }";
    let bouts = "morituri = { lives = 'survived < 2 and outlasted >= 0', next.lived = 'lived + lives' }";
    let chart = "mercy.fame = 'fee(rank)'\ncharts.fee = { tiro = 0, spectatus = 1, veteranus = 3 }";
    for (kind, scenario, path, times) in [
        ("skirmish", format!("{men}\n{idle}"), "duel.next.odd", 6.0),
        ("tournament", format!("{men}\n{idle}"), "duel.next.odd", 6.0),
        (
            "test",
            format!("{men}\ntest = {{ retries = 2, critical_failure = false, success = 'attempt == 3' }}"),
            "test.success",
            1.0,
        ),
        ("progression", format!("{men}\nprogression = {{ tests = 7, xp = 'usual + 1d2' }}"), "progression.xp", 7.0),
        ("morituri", bouts.to_owned(), "morituri.lives", 8.0),
        ("morituri", bouts.to_owned(), "morituri.next.lived", 8.0),
        ("mercy", chart.to_owned(), "charts.fee", 1.0),
    ] {
        assert_eq!(happened(&told(&format!("kind = '{kind}'\n{scenario}"), "--trials 20"), path), times, "{kind}");
    }
}

#[test]
fn a_rule_that_never_came_into_play_is_the_first_thing_that_compare_says() {
    let desk = Desk::with("it.toml", DUEL);
    let out = desk.munus("compare it.toml --with 'duel.backlash=if(roll > 100, 1d4, 0)' --trials 2000").ok();
    let findings = out.split("\n\n").nth(1).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(findings.starts_with("With the ") && !findings.contains("proven"), "{out}");
    let said = "never came into play: `duel.backlash` never made a difference in the first 1,500 duels, and no figure \
                changed in 2,000 duels.";
    assert!(findings.ends_with(said), "{out}");
    desk.munus("run it.toml --set fighters.a.athletics=90 --trials 100")
        .says(&["Of your rules, `fighters.a.athletics` was never needed in 100 duels."]);
}

#[test]
fn a_rule_that_moved_a_figure_after_the_count_is_not_said_never_to_happen() {
    let desk = Desk::with("it.toml", "kind = 'mercy'\ncases.a.rank = 'tiro'");
    let out = desk.munus("compare it.toml --with 'mercy.spared=usual or 1d1000 + 1d1000 == 2' --exact").ok();
    assert!(!out.to_lowercase().contains("never") && out.contains("Not seen"), "{out}");
}

#[test]
fn shards_the_page_and_the_list_of_rules_say_the_same() {
    let rules = "fighters.'<b>'.skill = 1\nduel.backlash = \"if(name == '<b>' and roll > 95, 1, 0)\"";
    let desk = Desk::with("it.toml", format!("kind = 'duel'\ntrials = 300\nfighters.a = {{}}\n{rules}"));
    let whole = desk.munus("run it.toml --format json --out out --rows none").exits(0);
    for part in 1..=2 {
        desk.write(&part.to_string(), desk.munus(&format!("run it.toml --shard {part}/2")).ok());
    }
    assert_eq!(desk.munus("merge 2 1 --format json").ok(), whole.out);
    assert_eq!(desk.munus("rules it.toml --format json").json()["house_rules"], whole.json()["house_rules"]);
    let page = desk.read("out/report.html");
    assert!(page.contains("1 if name is &lt;b&gt; and roll is more than 95, else 0.") && !page.contains("<b>"));
    let listed = desk.munus("rules it.toml").ok();
    assert!(listed.starts_with("# Your rules\n#   duel.backlash") && listed.parse::<toml::Table>().is_ok(), "{listed}");
}

#[test]
fn many_rules_fit_a_screen_unless_all_are_asked_for() {
    let counters: String = (0..30).map(|number| format!("duel.next.c{number} = 'c{number} + 1'\n")).collect();
    let desk = Desk::with("it.toml", format!("{DUEL}{counters}"));
    let out = desk.munus("run it.toml --trials 10").ok();
    let block = out.split("\n\n").find(|block| block.starts_with("Your rules")).unwrap();
    assert!(block.lines().count() <= 20 && block.contains("munus rules FILE"), "{block}");
    desk.munus("run it.toml --trials 10 --all").says(&["duel.next.c29 c29 + 1."]);
}
