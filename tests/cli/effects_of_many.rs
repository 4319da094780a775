//! Effects in campaigns, the campaign book and morituri.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::desk::{Desk, figure, munus, near};

/// Celadus beats Flamma and Priscus beats Verus. Each loser takes 20 wounds and is spared.
const CAMPAIGN: &str = "kind = 'campaign'
    gladiator = { ladder = 0, mark = 0 }
    stable.purse = 0
    mercy.spared = true
    auction.bought = false
    quick_bout = { first_wins = 'skill > foe.skill', loser_wounds = 20, winner_wounds = 0, knockout = false }
    [campaign]
    roster = 'men.csv'
    games = 1
    rounds = 1
    berths = 2
    bout = 'quick'
    affinity = '-abs(ladder - foe.ladder)'
    [campaign.metrics]
    heads = 'count(men)'
    skills = 'total(men, skill)'
    marks = 'total(men, mark)'
    hurts = 'total(men, wounds)'
    money = 'purse'
    room = 'berths'
";
const MEN: &str = "Stable,Name,Type,Skill,Ladder
Capua,Celadus,Thracian,9,1
Capua,Priscus,Samnite,8,5
Ravenna,Flamma,Secutor,3,2
Ravenna,Verus,Myrmillo,2,6
";
/// Everyone scores one short of the Emperor, and so dies in the first bout.
const MORITURI: &str = "kind = 'morituri'
    [teams.a]
    size = 2
    [teams.b]
    size = 1
    [morituri]
    roll = 3
    emperor = 4
    penalty = 0
    max_bouts = 3
";

/// `name` is its table, then its name. An empty `subjects` or `when` is left out.
fn effect(name: &str, at: &str, subjects: &str, when: &str, then: &[&str]) -> String {
    let (table, name) = name.rsplit_once('.').unwrap_or(("campaign", name));
    let line = |key: &str, value: &str| if value.is_empty() { String::new() } else { format!("{key} = {value:?}\n") };
    format!("[{table}.effects.{name}]\nat = {at:?}\nthen = {then:?}\n{}{}", line("for", subjects), line("when", when))
}

fn table(rules: &str, effects: &[String]) -> Desk {
    let desk = Desk::with("rules.toml", format!("{rules}{}", effects.concat()));
    desk.write("men.csv", MEN);
    desk
}

#[track_caller]
fn gives(desk: &Desk, flags: &str, expected: &[(&str, f64)]) {
    let results = desk.munus(&format!("run rules.toml --trials 8 --format json {flags}")).exits(0).json();
    let found: Vec<_> = expected.iter().map(|it| (it.0, figure(&results["metrics"], "base", it.0)[0])).collect();
    assert_eq!(found, expected);
}

#[test]
fn join_knows_a_recruit_and_passes_over_the_roster() {
    let effects = [
        effect("greet", "join", "", "", &["stable.purse += 1"]),
        effect("brand", "join", "", "origin == 'recruited'", &["mark += 1"]),
        effect("sell", "after_bout", "", "spared and game == 1", &["ending = 'sold'"]),
    ];
    let expected = [("fired.greet", 2.0), ("money.Capua", 0.0), ("marks.Ravenna", 2.0), ("left.sold", 2.0)];
    gives(&table(CAMPAIGN, &effects), "--set campaign.games=2", &expected);
}

#[test]
fn a_statement_sees_what_the_last_one_left_in_the_arena() {
    let pot = effect("pot", "after_games", "arena", "", &["arena.pot += 3", "stables.purse += arena.pot"]);
    gives(&table(CAMPAIGN, &[pot]), "--set campaign.games=2", &[("fired.pot", 2.0), ("money.Ravenna", 3.0 + 6.0)]);
}

#[test]
fn facts_of_play_can_be_set() {
    let effects = [
        effect("form", "before_games", "", "", &["streak = 4"]),
        effect("build", "before_games", "stable", "", &["berths += 2"]),
        effect("salve", "after_games", "where(everyone, wounds > 0)", "", &["wounds -= 5"]),
        effect("types.thracian.retrain", "before_games", "", "", &["type = 'velite'"]),
        effect("velites", "after_games", "", "type == 'velite'", &["mark += 1"]),
    ];
    let expected = [("accolades", 2.0), ("room.Capua", 4.0), ("hurts.Ravenna", 30.0), ("marks.Capua", 1.0)];
    gives(&table(CAMPAIGN, &effects), "", &expected);
}

#[test]
fn an_onlookers_wounds_stop_at_99() {
    let rules = CAMPAIGN.replace("stable.purse = 0", "stable = { purse = 0, fights = 'ladder < 5' }");
    let riot = effect("riot", "before_verdict", "where(everyone, ladder == 5)", "", &["wounds += 500"]);
    gives(&table(&rules, &[riot]), "", &[("hurts.Capua", 99.0)]);
}

#[test]
fn an_effect_may_be_for_one_stable_or_for_all_but_one() {
    let effects = [
        effect("stables.Capua.drill", "before_games", "", "", &["mark += 1"]),
        effect("master", "after_games", "", "", &["skill = 30"]),
        "[stables.Ravenna.effects]\nmaster = false\n".to_owned(),
    ];
    let expected = [("marks.Capua", 2.0), ("marks.Ravenna", 0.0), ("skills.Capua", 60.0), ("skills.Ravenna", 7.0)];
    gives(&table(CAMPAIGN, &effects), "", &expected);
}

#[test]
fn an_ending_overrules_a_bout_or_ends_a_career() {
    let losers = |ending| table(CAMPAIGN, &[effect("judge", "before_verdict", "", "not won", &[ending])]);
    gives(&losers("ending = 'killed'"), "", &[("deaths", 2.0), ("heads.Ravenna", 0.0)]);
    // In a draw each man gains 1.
    gives(&losers("ending = 'none'"), "", &[("skills.Capua", 9.0 + 8.0 + 2.0)]);
    let effects = [
        effect("free", "before_games", "", "ladder == 6", &["ending = 'freed'"]),
        effect("murder", "after_games", "", "ladder == 1", &["ending = 'killed'"]),
    ];
    let expected = [("bouts", 1.0), ("left.freed", 1.0), ("deaths", 1.0), ("win_rate.Ravenna", 1.0)];
    gives(&table(CAMPAIGN, &effects), "", &expected);
}

/// Celadus gains an accolade, and then goes to the stable that is behind.
fn transfer() -> [String; 2] {
    [
        effect("laurel", "before_games", "", "ladder == 1 and game == 1", &["accolades += 1"]),
        effect(
            "draft",
            "after_games",
            "top(everyone, skill)",
            "",
            &["stable = top(stables, -score).name", "mark += 1"],
        ),
    ]
}

#[test]
fn his_old_stable_keeps_what_a_man_earned() {
    let expected = [("win_rate.Capua", 1.0), ("heads.Ravenna", 3.0), ("room.Ravenna", 3.0), ("marks.Ravenna", 1.0)];
    gives(&table(CAMPAIGN, &transfer()), "", &expected);
}

#[test]
fn a_duels_effects_hold_in_bouts() {
    let effects = [
        effect("duel.tally", "after_attack", "", "", &["blows += 1"]),
        effect("pay", "after_bout", "", "", &["stable.purse += blows"]),
    ];
    let run = table(CAMPAIGN, &effects).munus("run rules.toml --trials 8 --format json --set campaign.bout=duel");
    let results = run.exits(0).json();
    let of = |metric| figure(&results["metrics"], "base", metric)[0];
    near(of("fired.tally"), 2.0 * of("attacks"), 1e-9);
    near(of("money.Capua") + of("money.Ravenna"), of("fired.tally"), 1e-9);
}

#[test]
fn a_replay_says_who_rolled_and_where_a_man_went() {
    let others = [
        effect("faint", "before_games", "", "1d6 > skill + 9", &["wounds += 5"]),
        effect("tax", "before_games", "stable", "", &["purse -= 1d4", "men.mark += 1d8"]),
        effect("free", "after_games", "", "ladder == 6", &["ending = 'freed'"]),
    ];
    let told = table(CAMPAIGN, &[&transfer()[..], &others].concat()).munus("replay rules.toml").says(&[
        "Celadus goes to Ravenna.",
        "Verus leaves (freed).",
        "Priscus's faint: 1d6",
        "Ravenna's tax: 1d4",
        "Flamma's tax: 1d8",
    ]);
    assert!(!told.out.contains("1d1000000"), "{}", told.out);
    let free = effect("morituri.free", "start", "top(everyone, 1d6)", "", &["ending = 'freed'"]);
    table(MORITURI, &[free]).munus("replay rules.toml").says(&["leaves: freed.", "b's free: 1d6"]);
}

/// The roster after the usual evening. The book must open again.
fn recorded(effects: &[String]) -> String {
    let desk = table(&CAMPAIGN.replace("games = 1", "games = 3"), effects);
    let rows = "Celadus,Flamma,Celadus,yielded,0,20,yes\nPriscus,Verus,Priscus,yielded,0,20,yes\n";
    desk.write("sheet.csv", format!("First,Second,Winner,Ending,First wounds,Second wounds,Spared\n{rows}"));
    desk.munus("record rules.toml sheet.csv --out one --trials 4").ok();
    desk.munus("run one/campaign.toml --trials 4").ok();
    desk.munus("card one/campaign.toml --trials 4").ok();
    desk.munus("fit rules.toml one/history.csv --trials 20").ok();
    desk.read("one/roster.csv")
}

#[test]
fn the_book_keeps_a_new_stable_a_new_type_and_a_fate() {
    let roster = recorded(&transfer());
    assert!(roster.contains("Ravenna,Celadus,Thracian,11,"), "{roster}");
    let roster = recorded(&[
        effect("poach", "after_bout", "", "spared and ladder == 2", &["stable = foe.stable", "type = 'velite'"]),
        effect("free", "after_games", "", "ladder == 6", &["ending = 'freed'"]),
    ]);
    assert!(roster.contains("Capua,Flamma,velite,4,"), "{roster}");
    assert!(roster.lines().any(|row| row.starts_with("Ravenna,Verus,Myrmillo") && row.ends_with(",freed")), "{roster}");
}

#[test]
fn the_card_is_drawn_up_after_the_effects_before_the_games() {
    let desk = table(CAMPAIGN, &[effect("tonic", "before_games", "", "ladder == 2", &["skill = 30"])]);
    desk.munus("card rules.toml --trials 20").says(&["Flamma against Celadus 100%"]);
}

#[test]
fn morituri_plays_its_four_moments() {
    let lift = effect("teams.a.lift", "before_verdict", "", "", &["score += 1"]);
    gives(&table(MORITURI, &[lift]), "", &[("win_rate.a", 1.0), ("fired.lift", 2.0 * 3.0)]);
    let luck = [
        effect("morituri.bless", "start", "", "", &["luck = 2"]),
        effect("morituri.wane", "before_round", "", "", &["luck -= 1"]),
        effect("morituri.save", "before_verdict", "", "luck >= 0", &["score += 1"]),
    ];
    gives(&table(MORITURI, &luck), "", &[("survival.2", 1.0), ("fired.wane", 9.0), ("fired.save", 6.0)]);
    let one_a_bout = [
        effect("morituri.save", "before_verdict", "", "", &["score = emperor"]),
        effect("morituri.free", "after_round", "top(everyone, 1d6)", "", &["ending = 'freed'"]),
    ];
    gives(&table(MORITURI, &one_a_bout), "", &[("fired.save", 3.0 + 2.0 + 1.0), ("left.freed", 3.0)]);
}

#[test]
fn what_cannot_be_played_is_refused() {
    for (rules, name, at, subjects, then, words) in [
        (CAMPAIGN, "x", "before_games", "", "foe.mark += 1", "`foe`"),
        (CAMPAIGN, "x", "after_games", "arena", "stable.purse += 1", "the arena has no stable"),
        (CAMPAIGN, "x", "after_games", "", "ending = 'none'", "raises no one"),
        (CAMPAIGN, "x", "before_verdict", "", "everyone.ending = 'killed'", "only the two men"),
        (CAMPAIGN, "x", "after_games", "", "stable.purse = skill", "+="),
        (CAMPAIGN, "stables.Capua.x", "after_games", "arena", "arena.pot += 1", "cannot run for the arena"),
        (MORITURI, "morituri.x", "start", "", "score += 1", "only once it is rolled"),
        (MORITURI, "morituri.x", "before_round", "", "luck += emperor", "known only when the bout is rolled"),
    ] {
        table(rules, &[effect(name, at, subjects, "", &[then])]).munus("run rules.toml --trials 4").refused(&[words]);
    }
    let namesakes =
        [effect("duel.x", "after_attack", "", "", &["blows += 1"]), effect("x", "after_bout", "", "", &["mark += 1"])];
    table(CAMPAIGN, &namesakes).munus("run rules.toml --set campaign.bout=duel").refused(&["rename one"]);
}

/// Some effects made by lot, each with one of `moments` and two of `statements`.
fn random_effects(table: &str, seed: u64, moments: &[&str], groups: &[&str], statements: &[&str]) -> Vec<String> {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    let one = |number| {
        let when = format!("1d6 <= {}", dice.random_range(1..=5));
        let [at, subjects, first, second] =
            [moments, groups, statements, statements].map(|list| *list.choose(&mut dice).unwrap());
        effect(&format!("{table}.e{number}"), at, subjects, &when, &[first, second])
    };
    (0..4).map(one).collect()
}

/// The results, which must not hang on the engine or on the threads.
fn on_every_engine(desk: &Desk, trials: usize) -> serde_json::Value {
    let run = |flags: &str| desk.munus(&format!("run rules.toml --trials {trials} --format json {flags}")).exits(0);
    let plain = run("--engine scalar --threads 1");
    let runs_here = |engine: &&str| munus(&format!("odds 1d6 --engine {engine}")).status == Some(0);
    for (engine, threads) in ["baseline", "avx2", "avx512"].into_iter().filter(runs_here).zip([2, 1, 2]) {
        let other = run(&format!("--engine {engine} --threads {threads}"));
        assert!(other.out == plain.out, "{engine} differs on:\n{}", desk.read("rules.toml"));
    }
    desk.munus("replay rules.toml").ok();
    plain.json()
}

#[test]
fn random_effects_of_a_campaign_lose_no_man_on_any_engine() {
    let moments = ["before_games", "before_verdict", "after_bout", "after_games"];
    let groups = ["", "", "top(everyone, skill)", "where(everyone, mark < 3)", "top(men, 1d4)"];
    let statements = [
        "stable = top(stables, 1d6).name",
        "stable = 'Capua'",
        "mark += 1d4",
        "skill += 1d3",
        "wounds -= 1d20",
        "where(men, ladder == 5).wounds += 1d9",
        "accolades += 1d2 - 1",
        "type = 'velite'",
        "stable.purse += mark",
        "stable.berths += 1",
        "where(men, skill > 4).mark -= 1",
        "top(everyone, mark).streak += 1",
    ];
    // Nobody is bought, recruited, killed or freed, so the four men stay.
    let rules = CAMPAIGN.replace("games = 1", "games = 3\nrudis_accolades = 999");
    let rules = rules.replace("stable.purse = 0", "stable = { purse = 0, recruits = false }");
    for seed in 0..10 {
        let desk = table(&rules, &random_effects("campaign", seed, &moments, &groups, &statements));
        let results = on_every_engine(&desk, 40);
        let heads = ["heads.Capua", "heads.Ravenna"].map(|metric| figure(&results["metrics"], "base", metric)[0]);
        near(heads[0] + heads[1], 4.0, 1e-9);
    }
}

#[test]
fn random_effects_of_morituri_are_the_same_on_any_engine() {
    let moments = ["start", "before_round", "before_verdict", "after_round"];
    let groups = ["", "", "top(everyone, luck)", "where(everyone, luck < 2)", "top(foes, 1d4)"];
    let statements =
        ["luck += 1d3", "luck = 1d2", "allies.luck -= 1", "top(foes, luck).luck += my.luck", "ending = 'freed'"];
    let rules = "kind = 'morituri'\nteam.luck = 0\nteams = { a.size = 3, b.size = 2 }\n\
        [morituri]\nmax_bouts = 4\nlives = 'score + luck >= emperor'\n";
    for seed in 0..10 {
        let desk = table(rules, &random_effects("morituri", seed, &moments, &groups, &statements));
        let results = on_every_engine(&desk, 100);
        let wins = ["win_rate.a", "win_rate.b"].map(|metric| figure(&results["metrics"], "base", metric)[0]);
        near(wins[0] + wins[1], 1.0, 1e-9);
    }
}
