//! What a book makes of a sheet and of hand edits: dice by name, ids for life, byes, and who sits out.

use std::collections::HashMap;

use serde_json::Value;

use crate::desk::{Desk, Done};

const MEN: &str = "Stable,Name,Type,Skill,Wounds,Accolades,Player
Capua,Aulus,thracian,10,30,0,Livia
Capua,Brutus,thracian,20,30,2,Livia
Ravenna,Cato,samnite,15,30,0,Titus
Ravenna,Decimus,samnite,25,30,1,Titus
";
const HEADING: &str = "First,Second,Winner,Ending,First wounds,Second wounds,Spared\n";
const DRAW: &str = "Aulus,Cato,draw,,40,40,\n";

fn table(rules: &str) -> Desk {
    let campaign = "kind = 'campaign'\n[campaign]\nroster = 'men.csv'\ngames = 9\nberths = 2\nbout = 'quick'\n";
    let desk = Desk::with("table.toml", format!("{campaign}{rules}"));
    desk.write("men.csv", MEN);
    desk
}

fn record(desk: &Desk, from: &str, rows: &str, flags: &str) -> Done {
    desk.write("sheet.csv", format!("{HEADING}{rows}"));
    desk.munus(&format!("record {from} sheet.csv --trials 9 --out {flags}"))
}

/// Each man's row of a book's roster, by its headings in lower case.
fn men(desk: &Desk, book: &str) -> HashMap<String, HashMap<String, String>> {
    let text = desk.read(&format!("{book}/roster.csv"));
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let headings: Vec<_> = reader.headers().unwrap().iter().map(|it| it.to_lowercase().replace(' ', "_")).collect();
    let row = |row: csv::StringRecord| headings.iter().cloned().zip(row.iter().map(str::to_owned)).collect();
    reader.records().map(|it| row(it.unwrap())).map(|man: HashMap<_, _>| (man["name"].clone(), man)).collect()
}

fn edit(desk: &Desk, file: &str, change: impl Fn(&str) -> Option<String>) {
    desk.write(file, desk.read(file).lines().filter_map(change).map(|line| line + "\n").collect::<String>());
}

fn remove_lines(desk: &Desk, file: &str, start: &str) {
    edit(desk, file, |line| (!line.starts_with(start)).then(|| line.to_owned()));
    // An empty last line says that the file was not cut short.
    desk.write(file, desk.read(file) + "\n");
}

fn stable(desk: &Desk, book: &str, name: &str, key: &str) -> i64 {
    let book: toml::Table = desk.read(&format!("{book}/campaign.toml")).parse().unwrap();
    book["book"]["stables"][name][key].as_integer().unwrap()
}

fn card(desk: &Desk, line: &str) -> Value {
    desk.munus(&format!("card {line} --trials 50 --format json")).exits(0).json()
}

fn resting(card: &Value) -> Vec<&str> {
    let men = card["men"].as_array().unwrap().iter();
    men.filter(|man| !man["rests"].is_null()).map(|man| man["name"].as_str().unwrap()).collect()
}

#[test]
fn a_roll_follows_its_man_whatever_happens_elsewhere() {
    let desk = table(
        "after_bout.cheers = 'cheers + 1d1000'\nafter_games.luck = 'luck + 1d1000'\nafter_games.stable.gift = 'stable.gift + total(men, 1d1000)'",
    );
    let rows = ["Aulus,Cato,Aulus,yielded,40,60,\n", "Brutus,Decimus,Brutus,killed,40,100,\n"];
    for seed in 1..4 {
        desk.write("men.csv", MEN);
        record(&desk, "table.toml", &rows.concat(), &format!("a{seed} --seed {seed}")).exits(0);
        let mut lines: Vec<_> = MEN.lines().chain(["Roma,Ennius,velite,5,50,0,", "Roma,Gaius,velite,5,0,0,"]).collect();
        lines[1..].reverse();
        desk.write("men.csv", lines.join("\n"));
        let sheet = ["Ennius,Brutus,Brutus,killed,100,35,\n", rows[0]].concat();
        record(&desk, "table.toml", &sheet, &format!("b{seed} --seed {seed}")).exits(0);
        let [a, b] = ["a", "b"].map(|book| men(&desk, &format!("{book}{seed}")));
        assert_eq!([&a["Aulus"], &a["Cato"]], [&b["Aulus"], &b["Cato"]]);
        assert_ne!(a["Aulus"]["luck"], a["Brutus"]["luck"]);
        let [a, b] = ["a", "b"].map(|book| stable(&desk, &format!("{book}{seed}"), "Capua", "gift"));
        assert_eq!(a, b);
    }
}

#[test]
fn the_card_foretells_what_befalls_before_the_games_whatever_the_seed() {
    let desk = table("[gladiator.effects.fever]\nat = 'before_games'\nthen = 'wounds = 1d90'");
    for (from, to) in [("table.toml", "one"), ("one/campaign.toml", "two")] {
        let card = card(&desk, &format!("{from} --seed 5"));
        let second = if to == "one" { "Aulus" } else { "Brutus" };
        record(&desk, from, &format!("{second},bye\n"), &format!("{to} --seed 77 --bouts-only")).exits(0);
        for man in card["men"].as_array().unwrap() {
            assert_eq!(men(&desk, to)[man["name"].as_str().unwrap()]["wounds"], man["wounds"].to_string());
        }
    }
}

#[test]
fn a_man_whom_an_effect_took_before_the_games_is_said_to_be_so() {
    let desk =
        table("[gladiator.effects.fever]\nat = 'before_games'\nwhen = 'skill == 10'\nthen = \"ending = 'retired'\"");
    record(&desk, "table.toml", DRAW, "one").refused(&["Aulus cannot fight", "`before_games`"]);
}

#[test]
fn a_counter_holds_the_same_man_next_week_however_it_was_worked_out() {
    let desk =
        table("after_bout.grudge = 'foe.id * foe.won'\nafter_bout.avenged = 'avenged + (grudge == foe.id and won)'");
    let rows = "Decimus,Brutus,Brutus,yielded,40,40,yes\nAulus,Cato,Cato,killed,100,40,\n";
    record(&desk, "table.toml", rows, "one --bouts-only").exits(0);
    remove_lines(&desk, "one/roster.csv", "Capua,Aulus");
    record(&desk, "one/campaign.toml", "Decimus,Brutus,Decimus,yielded,50,50,yes\n", "two").exits(0);
    let men = men(&desk, "two");
    assert_eq!([&men["Decimus"]["avenged"], &men["Brutus"]["grudge"], &men["Decimus"]["book_id"]], ["1", "4", "4"]);
    assert!(men.values().all(|man| man["book_id"] != "1"));
}

#[test]
fn the_score_follows_the_men_and_outlasts_a_stables_last_row() {
    let desk = table("[stables.Roma]\nprefers = 'velite'");
    let rules = desk.read("table.toml");
    desk.write("table.toml", rules.split("[stables").next().unwrap());
    record(&desk, "table.toml", DRAW, "one --strict").exits(0);
    desk.write("table.toml", rules);
    edit(&desk, "one/roster.csv", |line| Some(line.replace("Capua,Brutus", "Ravenna,Brutus")));
    record(&desk, "one/campaign.toml", "Aulus,Cato,draw,,50,50,\n", "two --bouts-only").exits(0);
    assert_eq!(["Capua", "Ravenna"].map(|name| stable(&desk, "two", name, "accolades")), [0, 3]);
    assert_eq!(men(&desk, "two").len(), 4);
    remove_lines(&desk, "two/roster.csv", "Ravenna");
    record(&desk, "two/campaign.toml", "Aulus,bye\n", "three").exits(0);
    assert_eq!(stable(&desk, "three", "Ravenna", "accolades"), 3);
}

#[test]
fn a_book_that_has_lost_a_line_is_refused_but_a_new_counter_starts() {
    let desk = table("after_bout.stable.purse = 'stable.purse + 1'\n");
    record(&desk, "table.toml", DRAW, "one").exits(0);
    let (book, next) = (desk.read("one/campaign.toml"), "Aulus,Cato,draw,,50,50,\n");
    for line in ["games_played", "purse"] {
        remove_lines(&desk, "one/campaign.toml", line);
        record(&desk, "one/campaign.toml", next, "two").refused(&["has lost", line]);
        desk.write("one/campaign.toml", &book);
    }
    desk.write("table.toml", desk.read("table.toml") + "after_bout.stable.fame = 'stable.fame + 5'");
    record(&desk, "one/campaign.toml", next, "two").exits(0);
    assert_eq!(["purse", "fame"].map(|key| stable(&desk, "two", "Capua", key)), [2, 5]);
}

#[test]
fn a_bye_or_a_forfeit_is_a_win_with_no_wounds_and_no_appeal() {
    let desk = table("after_bout.stable.entered = 'stable.entered + 1'\n[mercy]\nthreshold = 99");
    let rows = "Aulus,bye\nCato,Brutus,Cato,forfeit\nDecimus,Bye,Decimus\n";
    record(&desk, "table.toml", rows, "one --bouts-only").exits(0);
    let men = men(&desk, "one");
    for (name, streak) in [("Aulus", "1"), ("Brutus", "0"), ("Cato", "1"), ("Decimus", "1")] {
        assert_eq!(["streak", "wounds", "fate"].map(|key| &men[name][key]), [streak, "30", ""], "{name}");
    }
    assert_eq!(["Capua", "Ravenna"].map(|name| stable(&desk, "one", name, "entered")), [2, 2]);
    desk.munus("fit one/campaign.toml one/history.csv").refused(&["no bout"]);
    for (rows, cause) in [
        ("Aulus,bye,bye\n", "cannot be the winner"),
        ("Aulus,Cato,draw,walkover\n", "cannot be the winner"),
        ("Aulus,Cato,Aulus,walkover,45\n", "stay at 30%"),
        ("Aulus,bye,Aulus,killed\n", "nobody fought"),
        ("Aulus,bye\nAulus,bye\n", "same bout"),
        ("Aulus,Cato,Aulus,yielded,100,50,yes\n", "did not fall"),
    ] {
        record(&desk, "table.toml", rows, "two").refused(&[cause]);
    }
}

#[test]
fn the_absent_are_left_off_the_programme_and_men_take_turns_to_sit_out() {
    let desk = table("[stable]\nfights = true");
    assert_eq!(resting(&card(&desk, "table.toml --absent aulus,Cato")), ["Aulus", "Cato"]);
    assert_eq!(resting(&card(&desk, "table.toml --absent Ravenna")).len(), 4);
    desk.munus("card table.toml --absent Ravena").refused(&["Ravenna"]);
    for man in ["Aulus", "Brutus"] {
        record(&desk, "table.toml", &format!("{man},Cato,draw,,30,30,\n"), man).exits(0);
        assert_eq!(resting(&card(&desk, &format!("{man}/campaign.toml --absent Decimus"))), [man, "Decimus"]);
    }
}
