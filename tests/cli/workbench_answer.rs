//! The workbench's answers, held against the program's.

use serde_json::{Value, json};

use crate::desk::{Desk, figure, munus};

const CAMPAIGN: &str = "kind = 'campaign'\ntrials = 40\n[campaign]\ngames = 12\nstables = 3\n";
const DUEL: &str = "kind = 'duel'\ntrials = 400\n[fighters.a]\nskill = 60\n[fighters.b]\nskill = 40\nweapon = 'club2'\n\
                    [weapons.club2]\ndamage = '1d12'\n";

fn reply(text: &str, question: Value, rough: bool) -> Value {
    let scenario = json!({ "name": "s.toml", "text": text, "files": [] });
    let request = json!({ "do": "answer", "scenario": scenario, "question": question, "rough": rough });
    serde_json::from_str(&munus::workbench::reply(&request.to_string(), |_, _, _| {})).unwrap()
}

fn ask(text: &str, question: Value) -> Value {
    let mut reply = reply(text, question, false);
    assert!(reply["ok"].is_object(), "{reply}");
    let answer = reply["ok"].take();
    let words = json!([answer["findings"], answer["notes"], answer["tables"], answer["warnings"]]).to_string();
    assert!(!words.contains("--") && !words.contains("extends"), "{words}");
    answer
}

fn printed(text: &str, command: &str) -> String {
    Desk::with("s.toml", text).munus(&format!("{command} --format json")).ok()
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn first_finding(answer: &Value) -> String {
    answer["findings"][0].as_array().unwrap().iter().filter_map(|piece| piece["words"].as_str()).collect()
}

#[test]
fn questions_give_the_json_of_their_commands() {
    for (question, command) in [
        (json!({ "ask": "run" }), "run s.toml"),
        (json!({ "ask": "compare" }), "run s.toml"),
        (
            json!({ "ask": "sweep", "key": "fighter.health", "values": "20,30" }),
            "sweep s.toml --vary fighter.health=20,30",
        ),
        (json!({ "ask": "strategy" }), "strategy s.toml"),
        (json!({ "ask": "replay", "trial": 3, "brief": false }), "replay s.toml --trial 3"),
        (json!({ "ask": "mercy", "facts": {} }), "mercy"),
        (json!({ "ask": "odds", "formula": "2d6" }), "odds 2d6"),
    ] {
        assert_eq!(ask(DUEL, question)["json"], printed(DUEL, command), "{command}");
    }
}

/// Each side must be what `munus run` makes of its own text.
fn compare(cast: &str, house_rules: &str, metric: &str) -> Value {
    let text = format!("{cast}{house_rules}");
    let answer = ask(&text, json!({ "ask": "compare" }));
    let both = parsed(answer["json"].as_str().unwrap());
    for (side, text) in [("base", cast), ("your rules", &text)] {
        let alone = parsed(&printed(text, "run s.toml"));
        assert_eq!(figure(&both["metrics"], side, metric), figure(&alone["metrics"], "base", metric), "{side}");
    }
    let shown = json!([answer["findings"], answer["tables"], answer["charts"]]).to_string();
    assert!(!shown.contains("\\nbase\\n") && !shown.contains("\"Base\"") && !shown.contains("the base"), "{shown}");
    assert!(!shown.contains(" id="), "charts share one document");
    answer
}

#[test]
fn a_campaign_is_compared_with_the_printed_rules_on_its_survival_curve() {
    let rules = "[mercy]\nthreshold = 5\n[variants.a]\nmercy.threshold = 3\n[variants.b]\nmercy.threshold = 2\n";
    let answer = compare(CAMPAIGN, rules, "loser_death_rate");
    assert!(first_finding(&answer).starts_with("With your rules, "), "{}", answer["findings"]);
    let chart = answer["charts"][0]["wide"].as_str().unwrap();
    assert!(
        ["Still alive", "\nprinted rules\n", "\nyour rules\n"].iter().all(|words| chart.contains(words)),
        "{chart}"
    );
    assert_eq!(answer["read_back"][0]["key"], "mercy.threshold");
    assert!(answer["page"].as_str().unwrap().contains("mercy.threshold"));
}

#[test]
fn the_printed_side_has_no_effects_counters_or_changed_weapons() {
    let effect = "[duel.effects.bleed]\nat = 'before_round'\nthen = 'lost += 1'\n";
    let answer = compare(DUEL, effect, "attacks");
    assert!(answer["read_back"].to_string().contains("its moment came about"), "{}", answer["read_back"]);
    let counted = "[fighter]\ntired = 0\n[duel]\nattack_rate = 'usual - tired'\n[duel.next]\ntired = 'tired + 1'\n\
                   [duel.metrics]\nweary = 'tired'\n";
    compare(DUEL, counted, "attacks");
    compare(
        &DUEL.replace("skill = 60", "skill = 60\nweapon = 'gladius'"),
        "[weapons.gladius]\ndamage = '3d6'\n",
        "attacks",
    );
}

#[test]
fn no_first_scenario_has_a_house_rule() {
    for kind in ["campaign", "duel", "mercy", "test", "contest", "progression", "battle", "skirmish", "morituri"] {
        let text = format!("trials = 20\n{}", munus(&format!("new {kind}")).ok().replace("\ntrials =", "\n# trials ="));
        let answer = ask(&text, json!({ "ask": "compare" }));
        let is_compared = answer["json"].as_str().unwrap().contains("\"your rules\"");
        assert!(!is_compared, "{kind}: {}", answer["read_back"]);
    }
}

#[test]
fn a_rough_answer_plays_few_trials_and_has_no_files() {
    let answer = &reply(&DUEL.replace("trials = 400\n", ""), json!({ "ask": "run" }), true)["ok"];
    assert_eq!(json!([answer["is_final"], answer["json"], answer["page"]]), json!([false, null, null]));
    assert!(answer["notes"].as_array().unwrap().last().unwrap().as_str().unwrap().starts_with("From 2,500 duels"));
    assert_eq!(reply(DUEL, json!({ "ask": "run" }), true)["ok"]["is_final"], true);
}

#[test]
fn a_target_may_be_spoken() {
    // On 1d10 a threshold of 9 spares two in ten.
    let text = "kind = 'mercy'\ntrials = 20000\n[mercy]\nroll = '1d10'\n[cases.a]\nrank = 'tiro'\n";
    for target in ["20%", "20 %", "1 in 5", "One in five"] {
        let question = json!({ "ask": "tune", "metric": "spared.a", "target": target, "key": "mercy.threshold", "values": "2..10" });
        let answer = ask(text, question);
        assert_eq!(answer["paste"], "[mercy]\nthreshold = 9\n");
        assert_eq!(answer["tables"][0]["leads"], true);
    }
}

#[test]
fn without_a_key_the_search_takes_the_numbers_that_matter() {
    // A tiro with no claims is spared on a 6 if the threshold is 6, whatever fame or honour may add.
    let text = "kind = 'mercy'\n[cases.a]\nrank = 'tiro'\n";
    let answer = ask(text, json!({ "ask": "tune", "metric": "spared.a", "target": "1 in 6" }));
    assert_eq!(answer["paste"], "[mercy]\nthreshold = 6\n");
}

#[test]
fn the_table_gets_its_roll_and_its_odds() {
    let mercy =
        ask(&format!("{CAMPAIGN}[mercy]\nthreshold = 5\n"), json!({ "ask": "mercy", "facts": { "rank": "tiro" } }));
    assert!(first_finding(&mercy).contains("he needs 5 or more on 1d6"), "{}", mercy["findings"]);
    let odds = ask("kind = 'no such'", json!({ "ask": "odds", "formula": "1d4" }));
    let row: Vec<f64> = (1..4)
        .map(|at| odds["tables"][0]["rows"][1][at].as_str().unwrap().trim_end_matches('%').parse().unwrap())
        .collect();
    assert_eq!(row, [25.0, 75.0, 50.0]);
    assert_eq!(ask(DUEL, json!({ "ask": "odds", "formula": "club2" }))["tables"][0]["rows"][11][0], "12");
}

#[test]
fn bad_questions_are_refused_without_naming_flags() {
    for question in [
        json!({ "ask": "replay", "trial": 0, "brief": true }),
        json!({ "ask": "sweep", "key": "fighter.health", "values": "" }),
        json!({ "ask": "sweep", "key": "no.such", "values": "1..3" }),
        json!({ "ask": "tune", "metric": "attacks", "target": "1 in 0" }),
        json!({ "ask": "strategy", "player": "nobody" }),
        json!({ "ask": "odds", "formula": "2d" }),
    ] {
        let problems = &reply(DUEL, question, false)["problems"];
        assert!(problems[0]["cause"].is_string() && !problems.to_string().contains("--"), "{problems}");
    }
}
