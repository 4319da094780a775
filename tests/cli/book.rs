//! A campaign kept at a real table: `card`'s programme, `record` and `fit`.

use std::collections::HashMap;
use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::desk::{Desk, Done, figure, utf_16};

const RULES: &str = "kind = 'campaign'
    [campaign]
    roster = 'men.csv'
    games = 25
    berths = 2
    bout = 'quick'
    match = 'grudge == foe.id'
    after_bout = { grudge = 'if(foe.won, foe.id, grudge)', stable.purse = 'stable.purse + won' }
    [auction]
    bought = 'usual and purse > 0'";
const MEN: &str = "Stable,Name,Type,Skill,Wounds,Accolades,Streak,Notes
Capua,Celadus,Thracian,24,10,2,4,\"=red, painted\"
Capua,Priscus,Samnite,12,,,,
Ravenna,Flamma,Secutor,22,,,,
Ravenna,Verus,Myrmillo,14,,,,
";
const HEADING: &str = "First,Second,Winner,Ending,First wounds,Second wounds,Spared\n";
const EVENING: &str = "Celadus,Flamma,Celadus,yielded,20%,30%,yes\nVerus,Priscus,Priscus,killed,,10,\n";

fn table() -> Desk {
    let desk = Desk::with("table.toml", RULES);
    desk.write("men.csv", MEN);
    desk
}

/// Each row of a CSV file, by its headings in lower case.
fn rows(desk: &Desk, file: &str) -> Vec<HashMap<String, String>> {
    let text = desk.read(file);
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let headings = Vec::from_iter(reader.headers().unwrap().iter().map(str::to_lowercase));
    reader.records().map(|row| headings.iter().cloned().zip(row.unwrap().iter().map(str::to_owned)).collect()).collect()
}

fn cells<const N: usize>(desk: &Desk, file: &str, man: &str, columns: [&str; N]) -> [String; N] {
    let row = rows(desk, file).into_iter().find(|row| row["name"] == man).unwrap();
    columns.map(|column| row[column].clone())
}

fn recorded(rows: &str, flags: &str) -> Desk {
    let desk = table();
    desk.write("sheet.csv", format!("{HEADING}{rows}"));
    desk.munus(&format!("record table.toml sheet.csv --out one --seed 1 --strict --trials 50 {flags}")).ok();
    desk
}

fn to_format_1(desk: &Desk) {
    std::fs::remove_dir_all(desk.path("one/evenings")).unwrap();
    desk.write("one/campaign.toml", desk.read("one/campaign.toml").replace("version = 2", "version = 1"));
}

#[test]
fn the_programme_has_the_most_bouts_then_matches_then_even_odds() {
    let desk = table();
    let programme = |flags: &str| {
        let card = desk.munus(&format!("card table.toml --trials 2000 --format json {flags}")).exits(0).json();
        let mut bouts =
            Vec::from_iter(card["programme"].as_array().unwrap().iter().map(|bout| bout["men"].to_string()));
        bouts.sort();
        bouts.concat().replace('"', "")
    };
    assert_eq!(
        programme("--set quick_bout.first_wins=1d100<=50+9*(skill-foe.skill)"),
        "[Celadus,Flamma][Verus,Priscus]"
    );
    assert_eq!(programme("--set campaign.match=skill-foe.skill==10"), "[Celadus,Verus][Flamma,Priscus]");
    assert_eq!(programme("--set stable.fights=wounds==0"), "[Verus,Priscus]");
}

#[test]
fn an_evening_is_settled_by_the_rules() {
    let desk = recorded(EVENING, "--bouts-only");
    let columns = ["skill", "wounds", "accolades", "streak", "grudge", "fate", "notes"];
    let of = |man| cells(&desk, "one/roster.csv", man, columns);
    assert_eq!(of("Celadus"), ["26", "20", "3", "0", "none", "freed", "'=red, painted"]);
    assert_eq!(of("Flamma"), ["23", "30", "0", "0", "Celadus", "", ""]);
    assert_eq!(of("Verus")[4..6], ["Priscus", "killed"]);
    let book: toml::Table = desk.read("one/campaign.toml").parse().unwrap();
    let book = serde_json::to_value(book).unwrap();
    assert_eq!((&book["extends"], &book["book"]["games_played"]), (&json!("../table.toml"), &json!(1)));
    let capua = &book["book"]["stables"]["Capua"];
    assert_eq!([&capua["accolades"], &capua["rudii"], &capua["purse"]], [3, 1, 2]);
    assert_eq!(rows(&desk, "one/history.csv")[0]["before_first_skill"], "24");
    let rest =
        desk.munus("run one/campaign.toml --trials 10 --format json --set campaign.games=2 --strict").exits(0).json();
    assert_eq!(["games", "bouts"].map(|metric| figure(&rest["metrics"], "base", metric)[0] <= 2.0), [true; 2]);
    assert_eq!(figure(&rest["metrics"], "base", "win_rate.Capua")[0], 1.0);
}

#[test]
fn a_grudge_stays_with_its_man_whoever_is_removed() {
    let desk = recorded("Priscus,Flamma,Priscus,yielded,0,10,yes\n", "");
    let roster = desk.read("one/roster.csv");
    desk.write(
        "one/roster.csv",
        String::from_iter(roster.split_inclusive('\n').filter(|row| !row.contains("Celadus"))),
    );
    let card = desk.munus("card one/campaign.toml --trials 500 --format json --strict").exits(0);
    assert_eq!(card.json()["programme"][0]["men"], json!(["Flamma", "Priscus"]));
    desk.write("one/roster.csv", roster.replace("Capua,Priscus", "Capua,Priscos"));
    desk.munus("card one/campaign.toml").refused(&["`Priscus` is not on the roster", "write `Priscos`"]);
}

#[test]
fn a_stable_may_join_a_book_but_not_be_half_renamed() {
    let desk = recorded(EVENING, "");
    let roster = desk.read("one/roster.csv");
    desk.write("one/roster.csv", roster.clone() + "Roma,Pugnax,velite,5\n");
    assert!(desk.munus("card one/campaign.toml --trials 9").exits(0).err.contains("joins as a new one"));
    desk.write("one/roster.csv", roster.replace("Ravenna", "Roma"));
    desk.munus("card one/campaign.toml").refused(&["no stable `Roma`", "no man of `Ravenna`"]);
    desk.write("one/campaign.toml", desk.read("one/campaign.toml") + "[book.stables.\"Roma\"]");
    desk.munus("card one/campaign.toml --trials 9").ok();
}

#[test]
fn an_impossible_row_is_refused_and_nothing_is_written() {
    let desk = table();
    for (rows, flags, words) in [
        ("Celadus,Flama,Celadus,yielded,20,70,", "", "did you mean `Flamma`"),
        ("Celadus,Priscus,Celadus,yielded,20,70,", "", "both of Capua"),
        ("Celadus,Flamma,Verus,yielded,20,70,", "", "neither of the two"),
        ("Celadus,Flamma,Celadus,yielded,5,70,", "", "went in with 10%"),
        ("Celadus,Flamma,Celadus,killed,20,100,yes", "", "cannot be spared"),
        ("Celadus,Flamma,Celadus,escaped,20,50,no", "", "cannot condemn"),
        ("Celadus,Flamma,Celadus,,20,70,", "", "how Flamma fell"),
        ("Celadus,Flamma,draw,,20,70,no", "", "no loser for the crowd"),
        ("Celadus,Flamma,draw,yielded,20,70,", "", "no loser"),
        ("Celadus,Flamma,Celadus,yielded,0.2,70,", "", "whole number"),
        ("Celadus,Flamma,Celadus,yielded,20,70,no\nPriscus,Flamma,draw,,0,70,", "", "row 3: Flamma cannot fight"),
        (
            "Celadus,Flamma,draw,,20,70,",
            "--set campaign.bout=duel --set campaign.skill_gain=attacks",
            "column `attacks`",
        ),
    ] {
        desk.write("sheet.csv", format!("{HEADING}{rows}\n"));
        desk.munus(&format!("record table.toml sheet.csv --out one {flags}")).refused(&["row ", words]);
        assert!(!desk.path("one").exists());
    }
}

#[test]
fn a_sheet_is_read_as_people_save_it() {
    let desk = recorded(EVENING, "");
    let typed = "Our first evening\n\nwinner;FIRST;Second;Ending;First wounds (%);second_wounds;Spared\n\
        celadus; Celadus ;FLAMMA;Yielded;20,00;30 %;Yes\n;;;;;;\n;Celadus;Verus;;;;FALSE\nPriscus;Verus;Priscus;Killed;100;10;\n";
    desk.write("typed.csv", utf_16(typed));
    desk.munus("record table.toml typed.csv --seed 1 --out two --strict --trials 50").ok();
    assert_eq!(desk.read("two/roster.csv"), desk.read("one/roster.csv"));
}

#[test]
fn nothing_replaces_a_book_or_a_filled_sheet() {
    let desk = recorded(EVENING, "");
    let book =
        || ["campaign.toml", "roster.csv", "history.csv", "report.html"].map(|file| desk.read(&format!("one/{file}")));
    let before = book();
    desk.munus("record table.toml sheet.csv --out one").refused(&["already holds a book"]);
    desk.munus("run table.toml --trials 9 --out one").refused(&["would be lost"]);
    assert_eq!(book(), before);
    desk.munus("card table.toml --trials 9 --out night").ok();
    desk.write("night/results.csv", EVENING);
    desk.munus("card table.toml --trials 9 --out night").refused(&["results.csv` would be lost"]);
    desk.munus("run table.toml --trials 9 --out night").ok();
    assert_eq!(desk.read("night/results.csv"), EVENING);
}

#[test]
fn twenty_evenings_follow_one_another() {
    let desk = table();
    let (mut book, mut bouts) = ("table.toml".to_owned(), 0);
    for evening in 1..=20 {
        let card = desk.munus(&format!("card {book} --trials 9 --format json --strict")).exits(0).json();
        let mut sheet = HEADING.to_owned();
        for bout in card["programme"].as_array().unwrap() {
            let [first, second] = [0, 1].map(|side| bout["men"][side].as_str().unwrap());
            writeln!(sheet, "{first},{second},{first},yielded,30,70,").unwrap();
            bouts += 1;
        }
        desk.write("sheet.csv", sheet);
        let after = desk
            .munus(&format!(
                "record {book} sheet.csv --out {evening} --again --no-bouts --seed 1 --trials 9 --format json --strict"
            ))
            .exits(0);
        assert_eq!(after.json()["games_played"], evening);
        book = format!("{evening}/campaign.toml");
    }
    assert_eq!(rows(&desk, "20/history.csv").len(), bouts);
    assert!(bouts >= 20 && desk.read(&book).contains("extends = \"../table.toml\""));
    desk.write("table.toml", desk.read("table.toml").replace("games = 25", "games = 21"));
    desk.write("sheet.csv", HEADING);
    desk.munus(&format!("record {book} sheet.csv --no-bouts --out end"))
        .exits(0)
        .says(&["the campaign, with a score of"]);
    desk.munus("run end/campaign.toml --trials 9").ok();
    desk.munus("card end/campaign.toml").refused(&["ended after evening 21"]);
}

/// Quick bouts in which a point of skill is worth `edge` tenths of a point of win rate, before a crowd that spares a third.
fn history(bouts: usize, edge: i32, seed: u64) -> String {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut text =
        "games,first,second,winner,ending,first_wounds,second_wounds,spared,after_first_fate,after_second_fate"
            .to_owned();
    for side in ["first", "second"] {
        ["stable", "type", "skill", "wounds", "accolades", "streak", "bouts"]
            .iter()
            .for_each(|key| write!(text, ",before_{side}_{key}").unwrap());
    }
    for _ in 0..bouts {
        let skills = [(); 2].map(|()| dice.random_range(1..=30));
        let loser = usize::from(dice.random_range(1..=100) <= 50 + (skills[0] - skills[1]) * edge / 10);
        let (mut wounds, mut fates) = ([dice.random_range(0..=5) * 10; 2], ["alive"; 2]);
        wounds[loser] = dice.random_range(4..=9) * 10;
        let ending = if dice.random_ratio(1, 3) { "knocked out" } else { "yielded" };
        let is_spared = dice.random_ratio(1, 3);
        fates[loser] = if is_spared { "alive" } else { "put to death" };
        let winner = ["a", "b"][1 - loser];
        write!(text, "\n1,a,b,{winner},{ending},{},{},{is_spared},{}", wounds[0], wounds[1], fates.join(",")).unwrap();
        write!(text, ",Capua,thracian,{},0,0,0,0,Ravenna,samnite,{},0,0,0,0", skills[0], skills[1]).unwrap();
    }
    text
}

fn fitted(history: &str, flags: &str) -> Value {
    let desk = table();
    desk.write("history.csv", history);
    let rules = "--set quick_bout.edge=10 --set 'quick_bout.first_wins=1d100 <= 50 + (skill - foe.skill) * edge / 10'";
    desk.munus(&format!("fit table.toml history.csv {rules} --set mercy.spared=1d3==1 --format json {flags}"))
        .exits(0)
        .json()
}

#[test]
fn fit_finds_the_value_that_a_history_was_made_with() {
    let found = fitted(&history(600, 30, 1), "--vary quick_bout.edge=0..60:15 --vary campaign.games=3,4");
    assert_eq!((&found["patch"], &found["fits"]), (&json!({ "quick_bout.edge": 30 }), &json!(false)));
    assert_eq!(fitted(&history(600, 10, 1), "")["fits"], true);
}

#[test]
fn a_fitted_range_reaches_over_the_values_that_were_not_tried() {
    let found = fitted(&history(600, 25, 1), "--vary quick_bout.edge=0,30,60");
    assert_eq!(found["ranges"]["quick_bout.edge"], json!({ "low": 0, "high": 60, "values": [30] }));
}

/// An even chance spares 4 or fewer of 20 once in 170: too often to stand out among ten counts, but enough to rule it out.
#[test]
fn fit_gives_one_verdict_on_the_rules_own_value() {
    let desk = table();
    let mut histories = (0..).map(|seed| history(20, 10, seed));
    desk.write("history.csv", histories.find(|history| history.matches(",true,").count() == 4).unwrap());
    let fit = |own: u32, flags: &str| {
        let rules = format!("--set mercy.threshold={own} --set 'mercy.spared=1d6 >= threshold'");
        desk.munus(&format!("fit table.toml history.csv {rules} {flags}")).exits(0)
    };
    assert_eq!(fit(4, "--format json").json()["fits"], true);
    let found = fit(4, "--vary mercy.threshold=3..6 --format json").json();
    assert_eq!(found["ranges"]["mercy.threshold"], json!({ "low": 5, "high": 6, "values": [5, 6] }));
    assert_eq!(found["fits"], false);
    fit(4, "--vary mercy.threshold=3..6").says(&["is not what these rules expect", "own 4 is ruled out"]);
    fit(5, "--vary mercy.threshold=3..6").says(&["Nothing in the history", "own 5 fits"]);
}

#[test]
fn fit_refuses_a_crowd_that_looks_at_men_whom_the_history_lacks() {
    let desk = table();
    desk.write("history.csv", history(5, 10, 1));
    desk.munus("fit table.toml history.csv --set 'mercy.modifier=count(men)'").refused(&["other men", "--set"]);
}

#[test]
#[ignore = "a long run"]
fn fit_is_right_as_often_as_it_says() {
    let (mut misses, mut fouls) = (0, 0);
    for seed in 0..60 {
        let found = fitted(&history(100, 10, seed), "--vary quick_bout.edge=0,5,10,15,20");
        misses += u32::from(!found["ranges"]["quick_bout.edge"]["values"].as_array().unwrap().contains(&json!(10)));
        fouls += u32::from(found["fits"] == false);
    }
    // At 1 in 20, more than 8 of 60 come 3 times in 1,000.
    assert!(misses <= 8 && fouls <= 8, "{misses} misses, {fouls} fouls");
}

/// Records a whole sheet. A refusal must write nothing.
fn record_sheet(desk: &Desk, sheet: &str, out: &str) -> Done {
    desk.write("sheet.csv", sheet);
    let done = desk.munus(&format!("record table.toml sheet.csv --out {out} --seed 1 --strict --trials 50"));
    assert_eq!(desk.path(out).exists(), done.status == Some(0), "{}", done.err);
    done
}

#[test]
fn marks_dashes_and_notes_change_nothing() {
    let desk = recorded(EVENING, "");
    let clean = format!("{HEADING}{EVENING}");
    let sheets = [
        clean.replace("Spared", "Spared?"),
        clean.replace(",,10,\n", ",-,10,—\nCeladus,Verus,-,-,-,-,-\n"),
        clean.replace('\n', "\r"),
        clean
            .replace("Spared", "Spared,Notes on the crowd")
            .replace("yes", "yes,\"loud,\nlong, rude, drunk, \"\"kind\"\"\" "),
        format!("Thursday,at Livia's,evening 1\n{clean}"),
    ];
    for (number, sheet) in sheets.iter().enumerate() {
        record_sheet(&desk, sheet, &number.to_string()).ok();
        assert_eq!(desk.read(&format!("{number}/roster.csv")), desk.read("one/roster.csv"), "{sheet}");
    }
}

#[test]
fn a_sheet_that_would_lose_or_invent_a_result_is_refused() {
    let (desk, clean) = (table(), format!("{HEADING}{EVENING}"));
    let noted = |first: &str, second: &str| {
        clean
            .replace("Spared", "Spared,Notes")
            .replace("yes", &format!("yes,{first}"))
            .replace("10,\n", &format!("10,,{second}\n"))
    };
    for (sheet, words) in [
        (noted("\"close", ""), "row 2 has a quote"),
        (noted("\"close", "\"quick"), "row 2 has a quote"),
        (noted("\"", "\""), "row 2 has a quote"),
        (format!("\"{clean}"), "row 1 has a quote"),
        (noted("\"two\nlines\"", "").replace("killed", "kiled"), "row 3: there is no ending"),
        (clean.replace('\n', "\r").replace("killed", "kiled"), "row 3: there is no ending"),
        (format!("{EVENING}{HEADING}"), "row 2 is above the heading"),
        (
            clean.replace("yes\n", &format!("yes\n{}", HEADING.replace("First,Second", "Second,First"))),
            "row 3 is a second heading",
        ),
        (clean.replace("Spared", "Sparred"), "head it `spared`"),
        (clean.replace("Spared", "Loser was spared"), "head it `spared`"),
        (clean.replace("Spared", "Verdict"), "head it `spared`"),
        (clean.replace("Spared", "Spared,Spared?").replace("yes", ",yes"), "head it `spared`"),
        (clean.replace("20%,30%", "100%,30%"), "Celadus did not fall"),
        (clean.replace("20%,30%", "20%,100%"), "was not killed"),
        (clean.replace("20%", "+20"), "no `+`"),
        (clean.replace("yes\n", "yes\nFlamma,celadus,Celadus,yielded,30,20,\n"), "same bout as row 2"),
        (format!("{HEADING}Celadus,Flamma\n"), "leave only the heading"),
        (format!("{clean}Celadus;Flamma;Celadus;killed;20;100\n"), "row 4 seems to have a whole bout"),
    ] {
        record_sheet(&desk, &sheet, "one").refused(&[words]);
    }
}

#[test]
fn a_bout_may_be_fought_twice_and_house_rules_may_let_a_man_live() {
    let (desk, bout) = (table(), "Priscus,Flamma,draw,,0,0,");
    record_sheet(&desk, &format!("{}{bout},1\n{bout},2\n", HEADING.replace('\n', ",Round\n")), "one").ok();
    assert_eq!(cells(&desk, "one/roster.csv", "Flamma", ["bouts"]), ["2"]);
    desk.write("table.toml", format!("{RULES}\n[quick_outcome]\nfalls_by = \"'yielded'\""));
    record_sheet(&desk, &format!("{HEADING}Priscus,Flamma,Priscus,yielded,0,100,yes"), "two").ok();
    assert_eq!(cells(&desk, "two/roster.csv", "Flamma", ["fate"]), [""]);
}

#[test]
fn what_a_book_cannot_hold_or_has_lost_is_refused() {
    let desk = recorded(EVENING, "");
    desk.munus("record table.toml sheet.csv --out two --set campaign.skill_gain=usual-50").refused(&["max(0, …)"]);
    desk.munus("run one/campaign.toml --set stables.Capua.prefers=velite").refused(&["book.stables.Capua.prefers"]);
    desk.munus("run one/campaign.toml --trials 9 --set book.stables.Capua.accolades=9 --strict").ok();
    desk.munus("run table.toml --trials 9 --set stables.Capua.accolades=1 --strict").ok();
    desk.write("fewer.toml", "extends = 'table.toml'\nstables.Capua.accolades = 1");
    desk.munus("run fewer.toml").refused(&["its men hold 2", "write 3", "\"2 - 1\""]);
    desk.write("fewer.toml", "extends = 'table.toml'\nstables.Capua.accolades = '2 - 1'");
    desk.munus("run fewer.toml --trials 9 --strict").ok();

    desk.write("sheet.csv", HEADING);
    std::fs::remove_file(desk.path("one/history.csv")).unwrap();
    desk.munus("record one sheet.csv").refused(&["history.csv` is missing"]);
    to_format_1(&desk);
    desk.munus("record one/campaign.toml sheet.csv --out two").refused(&["history.csv", "first,second,winner"]);
    desk.write("one/history.csv", "first,second,winner");
    desk.munus("record one/campaign.toml sheet.csv --no-bouts --out two --trials 9 --strict").ok();
}

#[test]
fn a_history_keeps_columns_that_differ_by_a_mark() {
    let desk = recorded(EVENING, "");
    to_format_1(&desk);
    desk.write(
        "one/history.csv",
        desk.read("one/history.csv").replace('\n', ",yes\n").replacen(",yes\n", ",spared?\n", 1),
    );
    desk.write("sheet.csv", HEADING);
    desk.munus("record one/campaign.toml sheet.csv --no-bouts --out two --trials 9 --strict").ok();
    assert_eq!(desk.read("two/history.csv"), desk.read("one/history.csv"));
}

#[test]
fn sheets_keep_the_separator_of_the_roster() {
    let desk = table();
    desk.write("men.csv", MEN.replace(',', ";"));
    desk.munus("card table.toml --trials 9 --out night").ok();
    assert!(desk.read("night/results.csv").starts_with(&HEADING.replace(',', ";")));
    record_sheet(&desk, &format!("{HEADING}{EVENING}"), "one").ok();
    assert!(
        desk.read("one/roster.csv").starts_with("Stable;Name;") && desk.read("one/history.csv").starts_with("games;")
    );
    desk.munus("fit one/campaign.toml one/history.csv").ok();
}

#[test]
fn record_needs_no_temporary_folder() {
    let desk = recorded(EVENING, "");
    let mut command = desk.command("record table.toml sheet.csv --out two --trials 50 --seed 1 --strict --format json");
    let done = Done::of(command.envs(["TMPDIR", "TMP"].map(|name| (name, desk.path("nowhere"))))).exits(0);
    let later = desk.munus("run two/campaign.toml --trials 50 --seed 1 --format json").exits(0);
    let chance = |done: &Done| figure(&done.json()["metrics"], "base", "win_rate.Capua");
    assert_eq!(chance(&done), chance(&later));
}
