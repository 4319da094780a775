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
    assert!(said.contains("a should never choose curse for token"), "{said}");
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
fn with_nothing_to_choose_it_shows_a_choice_that_can_be_pasted() {
    let said = munus("strategy scenarios/rome/duel.toml --trials 100").ok();
    let paste = said[said.find("[duel.choices").unwrap()..].split("\n\n").take(2).collect::<Vec<_>>().join("\n");
    let desk = Desk::with("it.toml", format!("kind = 'duel'\nfighter.health = 5\n[fighters.a]\n[fighters.b]\n{paste}"));
    assert!(desk.munus("run it.toml --trials 100 --strict").ok().contains("at random"));
    desk.munus("strategy it.toml --for c").refused(&["no `c`"]);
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
