//! `munus strategy`: what it finds, and that its patch gives the figures that it reported.

use std::fs;

use crate::desk::{Desk, figure, munus, near, project};

const SHORT: &str = "kind = 'campaign'\ntrials = 2000\n[campaign]\ngames = 4\nberths = 3\n\
                     [stable.choices]\nprefers.options = ['velite']\nexcludes.options = ['none']\n";

#[test]
fn a_solved_duel_names_its_idle_option_and_its_rule_of_thumb_can_be_pasted() {
    let text = fs::read_to_string(project("tests/cases/strategy/second-chance.toml")).unwrap();
    let text = text
        .replace(r#"["keep", "spend"]"#, r#"["keep", "spend", "curse"]"#)
        .replace("backlash = \"", "backlash = \"token == 'curse' or ");
    let desk = Desk::with("duel.toml", &text);
    let said = desk.munus("strategy duel.toml --out out").ok();
    assert!(said.contains("a should never choose curse as his token"), "{said}");
    let found = desk.munus("strategy duel.toml --format json").exits(0).json();
    let curse =
        found["options"].as_array().unwrap().iter().find(|it| it["fighter"] == "a" && it["option"] == "curse").unwrap();
    assert_eq!([&curse["share"], &curse["cost"]], [0.0; 2]);

    let paste = &said[said.find("[variants.thumb_a]").unwrap()..];
    desk.write("pasted.toml", format!("{text}\n{}", paste.split("\n\n").next().unwrap()));
    let pasted = desk.munus("run pasted.toml --exact --format json").exits(0).json();
    let [reported, played] = [&found, &pasted].map(|it| figure(&it["metrics"], "thumb_a", "win_rate.a")[0]);
    near(played, reported, 1e-12);
}

#[test]
fn a_search_finds_opposite_policies_where_winning_pays_and_where_losing_does() {
    let losing = "[campaign.after_bout]\nstable.falls = 'stable.falls + foe.won'\n";
    for (score, yields_at) in [("victories", 85..=100), ("falls", 10..=30)] {
        let text = SHORT.replace("berths = 3", &format!("berths = 3\nscore = '{score}'")) + losing;
        let desk = Desk::with("it.toml", text);
        let found = desk.munus("strategy it.toml --for stable_2 --format json").exits(0).json();
        let patch = found["patch"].as_object().unwrap();
        assert!(yields_at.contains(&patch["stables.stable_2.gladiator.yield_at"].as_i64().unwrap()), "{patch:?}");

        let sets: String = patch.iter().map(|(path, value)| format!(" --set '{path}={value}'")).collect();
        let pasted = desk.munus(&format!("run it.toml --format json{sets}")).exits(0).json();
        assert_eq!(
            figure(&pasted["metrics"], "base", "win_rate.stable_2"),
            figure(&found["metrics"], "reply_stable_2", "win_rate.stable_2")
        );
    }
}

#[test]
fn a_search_finds_the_same_on_any_engine_and_threads() {
    let desk = Desk::with("it.toml", SHORT);
    let [one, two] =
        ["--threads 1", "--threads 2 --engine baseline"].map(|way| desk.munus(&format!("strategy it.toml {way}")).ok());
    assert_eq!(one, two);
    assert!(one.contains("yield_at") && !one.contains("stopped early"), "{one}");
}

#[test]
fn a_choice_of_a_stables_own_is_made_once_at_founding() {
    let rules = "kind = 'campaign'\n[campaign]\ngames = 2\nmetrics.keen = \"school == 'attack'\"\n\
                 after_games.stable.first = \"if(game == 1, school == 'attack', first)\"\nmetrics.same = \"first == (school == 'attack')\"\n\
                 [stable.choices.school]\noptions = ['attack', 'defence']\n[stables.a]\nschool = 'defence'\n[stables.b]";
    let results =
        Desk::with("it.toml", rules).munus("run it.toml --trials 4000 --strict --format json").exits(0).json();
    for (metric, expected) in [("keen.a", 0.0), ("keen.b", 0.5), ("same.b", 1.0)] {
        near(figure(&results["metrics"], "base", metric)[0], expected, 0.04);
    }
}

#[test]
fn a_game_too_slow_for_any_search_is_refused_with_what_to_try() {
    let rules = "kind = 'campaign'\n[campaign]\nberths = 256\nstables = 6\ngames = 120\n\
                 after_bout.skill = 'skill + (total(everyone, skill + 1d6 > my.skill) > 60)'";
    Desk::with("it.toml", rules).munus("strategy it.toml").refused(&["too slow to play", "search a smaller game"]);
}

#[test]
fn with_nothing_to_choose_it_shows_a_choice_that_can_be_pasted() {
    let said = munus("strategy scenarios/rome/duel.toml --trials 100").ok();
    let paste = said[said.find("[duel.choices").unwrap()..].split("\n\n").take(2).collect::<Vec<_>>().join("\n");
    let desk = Desk::with("it.toml", format!("kind = 'duel'\nfighter.health = 5\n[fighters.a]\n[fighters.b]\n{paste}"));
    assert!(desk.munus("run it.toml --trials 100 --strict").ok().contains("at random"));
    desk.munus("strategy it.toml --for c").refused(&["no side `c`"]);
}

#[test]
fn a_best_that_cannot_be_solved_is_not_sent_back_to_this_command() {
    let rules = "kind = 'duel'\nfighter.health = 100000\nfighters = { a.blade = 'best', b = {} }\n\
                 duel = { choices.blade.options = ['long', 'short'], damage = \"if(blade == 'long', 1d1000, 1d900 + 50)\" }";
    let complaint = Desk::with("it.toml", rules).munus("strategy it.toml").exits(2).err;
    assert!(
        complaint.contains("\"random\" in place of \"best\"") && !complaint.contains("munus strategy"),
        "{complaint}"
    );
}

/// The thief stays his hand only because the guard would strike back, with either of two weapons.
const DETERRENT: &str = r#"kind = "duel"
fighters = { guard.initiative = 0, thief.initiative = 1 }
[duel]
choices.move = { options = ["wait", "club", "stab"], when = "attacking" }
shared.coin = "1d2"
next.exposed = "exposed or (name == 'thief' and move != 'wait')"
[duel.endings]
killed = false
knocked_out = false
maimed = false
countered = "exposed and foe.move != 'wait'"
caught = "attacking and foe.exposed and move == 'wait'"
lot = "attacks == 2 and not exposed and not foe.exposed and attacking == (shared.coin == 1)"
"#;

#[test]
fn of_two_threats_that_stand_in_for_each_other_one_is_kept() {
    let said = Desk::with("it.toml", DETERRENT).munus("strategy it.toml").ok();
    let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(said.contains("guard should never choose stab as his move. guard needs club only as a threat"), "{said}");
}

#[test]
fn a_guessing_game_is_mixed_on_a_die_and_told_once() {
    // A win by rock, paper or scissors is as likely as 1, 2 or 3 in 6, so the equilibrium is 3, 1 and 2 in 6.
    let rules = "kind = 'contest'\nfighters = { a = {}, b = {} }\n\
        [charts.beats]\nrock = { rock = 0, paper = 0, scissors = 1 }\npaper = { rock = 2, paper = 0, scissors = 0 }\n\
        scissors = { rock = 0, paper = 3, scissors = 0 }\n\
        [contest]\nmax_rounds = 1\nchoices.hand.options = ['rock', 'paper', 'scissors']\n\
        next.points = 'if(1d6 <= beats(hand, foe.hand), 1, 0)'\nfinish.lead = 'points'";
    let said = Desk::with("it.toml", rules).munus("strategy it.toml").ok();
    let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(said.matches("Roll a d6: rock on 1–3, paper on 4, scissors on 5–6.").count(), 1, "{said}");
    assert!(said.find("Without it, his win rate falls by").unwrap() < said.find("[variants.").unwrap());
}

/// A duel, a contest of two or a contest of one, with a choice `pick` of 1, 2 or 3 that is limited by `ALLOWED`.
fn small_game(seed: u64) -> String {
    let mut state = seed;
    let mut roll = |sides: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        1 + (state >> 33) % sides
    };
    let mut by_pick =
        |of: &str, sides| format!("if({of} == 1, {}, if({of} == 2, {}, {}))", roll(sides), roll(sides), roll(sides));
    let choice = "choices.pick = { options = [1, 2, 3], allowed = \"ALLOWED\" }";
    if seed.is_multiple_of(3) {
        let (own, foes) = (by_pick("pick", 40), by_pick("foe.pick", 40));
        return format!(
            "kind = 'duel'\nfighter.health = 2\n[fighters.a]\n[fighters.b]\n[duel]\n{choice}\n\
             attack_rate = '50 + {own} - {foes} - if(pick == foe.pick, 9, 0)'\n"
        );
    }
    let (risk, rival) = (by_pick("pick", 4), if seed % 3 == 1 { "[fighters.b]" } else { "" });
    format!(
        "kind = 'contest'\n[fighters.a]\n{rival}\n[contest]\n{}\n[contest.effects]\n\
         go = {{ at = 'turn', then = 'steps += pick' }}\n\
         fall = {{ at = 'turn', when = '1d8 <= {risk}', then = \"ending = 'fell'\" }}\n\
         home = {{ at = 'turn', when = 'steps >= 5', then = 'win' }}\n",
        choice.replace("ALLOWED", "(steps > 0 or pick < 3) and ALLOWED")
    )
}

#[test]
fn in_small_games_the_advice_gives_its_figure_and_obeying_it_costs_nothing() {
    let mut dropped = 0;
    for seed in 0..9 {
        let game = small_game(seed);
        let free = game.replace("ALLOWED", "true");
        let desk = Desk::with("it.toml", &free);
        let found = desk.munus("strategy it.toml --format json").exits(0).json();
        let said = desk.munus("strategy it.toml").ok();
        let paste = said[said.find("[variants.thumb_a]").unwrap()..].split("\n\n").next().unwrap();
        desk.write("pasted.toml", format!("{free}\n{paste}"));
        let pasted = desk.munus("run pasted.toml --exact --format json").exits(0).json();
        let [reported, played] = [&found, &pasted].map(|it| figure(&it["metrics"], "thumb_a", "win_rate.a")[0]);
        near(played, reported, 1e-9);

        let needless =
            found["options"].as_array().unwrap().iter().filter(|it| it["fighter"] == "a" && it["needless"] == true);
        let bans: Vec<_> = needless.map(|it| format!(" and pick != {}", it["option"].as_str().unwrap())).collect();
        dropped += bans.len();
        let obeying = game.replace("ALLOWED", &format!("(name != 'a' or (true{}))", bans.concat()));
        desk.write("obeying.toml", obeying);
        let obeyed = desk.munus("run obeying.toml --exact --set fighter.pick=best --format json").exits(0).json();
        near(
            figure(&obeyed["metrics"], "base", "win_rate.a")[0],
            figure(&found["metrics"], "best", "win_rate.a")[0],
            1e-5,
        );
    }
    assert!(dropped > 0);
}

#[test]
fn a_rule_of_thumb_that_does_worse_than_chance_is_not_given() {
    // The winning play leaves a multiple of four sticks, which no three thresholds can say.
    let done = crate::desk::munus("strategy tests/cases/turns/sticks.toml").says(&["no rule of thumb for drunk"]);
    assert!(!done.out.contains("[variants.thumb_drunk]"));
}

#[test]
fn choosing_at_random_has_the_figures_of_the_written_policy_only_where_that_is_random() {
    let pig = fs::read_to_string(project("tests/cases/strategy/pig.toml")).unwrap().replace("goal = 100", "goal = 12");
    let desk = Desk::with("pig.toml", pig.replace("initiative = 0", "initiative = 0\nmove = \"'go_on'\""));
    let found = desk.munus("strategy pig.toml --format json").exits(0).json();
    let wins = |variant| figure(&found["metrics"], variant, "win_rate.first")[0];
    for (variant, first, second) in [("random_first", "random", "best"), ("random_second", "best", "random")] {
        let sets = format!("--set fighters.first.move={first} --set fighters.second.move={second}");
        let alone = desk.munus(&format!("run pig.toml --exact --format json {sets}")).exits(0).json();
        near(wins(variant), figure(&alone["metrics"], "base", "win_rate.first")[0], 1e-12);
    }
    assert_eq!(wins("random_first"), wins("reply_second"));
    assert!(wins("random_second") > wins("reply_first") + 0.1);
}
