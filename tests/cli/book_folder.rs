//! A book in one folder: corrections, undoing, hand edits, and changes that are stopped.

use std::fmt::Write;
use std::fs;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::desk::{Desk, Done, project};

const HEADING: &str = "First,Second,Winner,Ending,First wounds,Second wounds,Spared\n";
const FIRST: &str = "Celadus,Flamma,Celadus,yielded,20,30,yes\n";
const SECOND: &str = "Priscus,Flamma,Flamma,yielded,40,50,yes\n";

/// The rules, the men, and the book `club` that munus 0.2.0 wrote.
fn with_old_book() -> Desk {
    let desk = Desk::new();
    for name in ["table.toml", "men.csv", "sheet.csv", "club/campaign.toml", "club/roster.csv", "club/history.csv"] {
        desk.write(name, fs::read(project("tests/data/book-1").join(name)).unwrap());
    }
    desk
}

fn record(desk: &Desk, book: &str, rows: &str, flags: &str) -> Done {
    desk.write("night.csv", format!("{HEADING}{rows}"));
    desk.munus(&format!("record {book} night.csv --trials 2 {flags}"))
}

fn started() -> Desk {
    let desk = with_old_book();
    record(&desk, "table.toml", FIRST, "--out book").ok();
    desk
}

fn shown(desk: &Desk, book: &str) -> [String; 3] {
    ["campaign.toml", "roster.csv", "history.csv"].map(|name| desk.read(&format!("{book}/{name}")))
}

fn edit(desk: &Desk, file: &str, change: impl Fn(String) -> String) {
    desk.write(file, change(desk.read(file)));
}

#[test]
fn mistakes_that_are_mended_leave_the_book_as_if_never_made() {
    for seed in 0..2 {
        let (mut dice, desk) = (Xoshiro256PlusPlus::seed_from_u64(seed), with_old_book());
        // Nobody leaves, and all heal, so that the later sheets stay possible.
        edit(&desk, "table.toml", |rules| rules + "after_games = { wounds = 0 }\n");
        let mut to_mend = Vec::new();
        for games in 1..=10 {
            let [first, second] = [["Celadus", "Priscus"], ["Flamma", "Verus"]].map(|men| men[dice.random_range(0..2)]);
            let sheet = |winner: &str| format!("{first},{second},{winner},yielded,{},{},yes\n", 40 + games, 50 + games);
            let (right, is_wrong) = (sheet(first), dice.random_bool(0.4));
            let flags = format!("--seed {}", seed * 100 + games);
            for (book, rows) in [("clean", right.clone()), ("messy", sheet(if is_wrong { second } else { first }))] {
                if games == 1 {
                    record(&desk, "table.toml", &rows, &format!("{flags} --out {book}")).ok();
                } else if book == "messy" && dice.random_bool(0.3) {
                    record(&desk, book, &format!("{first},{second},{first},killed,60,100,\n"), &flags).ok();
                    desk.munus("record messy --undo --trials 2").ok();
                    record(&desk, book, &rows, "").ok();
                } else {
                    record(&desk, book, &rows, &flags).ok();
                }
                edit(&desk, &format!("{book}/roster.csv"), |mut roster| {
                    if games == 3 + seed {
                        writeln!(roster, "Capua,Pugnax,Thracian,5").unwrap();
                    }
                    if games == 6 + seed { roster.replace("Capua,Pugnax", "Ravenna,Pugnax") } else { roster }
                });
            }
            to_mend.extend(is_wrong.then_some((games, right)));
            if !to_mend.is_empty() && dice.random_bool(0.2) {
                let (games, rows) = to_mend.swap_remove(dice.random_range(0..to_mend.len()));
                record(&desk, "messy", &rows, &format!("--games {games}")).ok();
            }
        }
        for (games, rows) in to_mend {
            record(&desk, "messy", &rows, &format!("--games {games}")).ok();
        }
        assert_eq!(shown(&desk, "messy"), shown(&desk, "clean"), "seed {seed}");
    }
}

#[test]
fn a_correction_keeps_later_rules_edits_comments_and_names() {
    let desk = started();
    edit(&desk, "book/roster.csv", |roster| roster.replace("Samnite,12", "Samnite,15"));
    edit(&desk, "book/campaign.toml", |book| book.replace("games_played = 1", "# above\ngames_played = 1 # beside"));
    record(&desk, "book", "Priscus,Verus,Priscus,killed,10,100,\n", "").says(&["skill from 12 to 15"]);
    let before = shown(&desk, "book");
    assert!(before[0].contains("# above\ngames_played = 2 # beside"));
    edit(&desk, "table.toml", |rules| rules + "skill_gain = 9\n");
    record(&desk, "book", "Celadus,Flamma,Flamma,yielded,20,30,yes\n", "--games 1")
        .says(&["What the correction changes"]);
    let others = |roster: &str| {
        roster.lines().filter(|row| !row.contains("Celadus") && !row.contains("Flamma")).collect::<String>()
    };
    assert_eq!(others(&desk.read("book/roster.csv")), others(&before[1]));
    desk.munus("record book book/replaced/1/evenings/1/sheet.csv --games 1 --trials 2").ok();
    assert_eq!(shown(&desk, "book"), before);
    record(&desk, "book", "Celadus,Verus,Celadus,killed,20,100,\n", "--games 1").refused(&[
        "evening 2",
        "row 2",
        "Verus",
    ]);
    assert_eq!(shown(&desk, "book"), before);
}

#[test]
fn the_first_evening_can_be_taken_back_and_keeps_its_seed() {
    let desk = started();
    let before = shown(&desk, "book");
    desk.munus("record book --undo").says(&["Evening 1 is taken back"]);
    desk.munus("record book --undo").refused(&["no evening to take back"]);
    record(&desk, "book", FIRST, "").ok();
    assert_eq!(shown(&desk, "book"), before);
}

#[test]
fn what_is_unlikely_to_be_meant_is_refused() {
    let desk = started();
    record(&desk, "book", FIRST, "").refused(&["same bouts as evening 1", "--again"]);
    record(&desk, "book", "", "").refused(&["no bout", "--no-bouts"]);
    record(&desk, "table.toml", FIRST, "").refused(&["--out club"]);
    record(&desk, "book", SECOND, "--games 7").refused(&["evening 7 cannot be replaced"]);
    let history = desk.read("book/history.csv");
    desk.write("book/history.csv", history.replace("yielded", "maimed"));
    record(&desk, "book", SECOND, "").refused(&["history.csv", "munus record book mended.csv --games 1"]);
    desk.write("book/history.csv", history.replace('\n', "\r\n"));
    for name in ["campaign.toml", "roster.csv", "history.csv", "evenings/1/sheet.csv", "evenings/index.json"] {
        let (path, whole) = (format!("book/{name}"), desk.read(&format!("book/{name}")));
        desk.write(&path, &whole[..whole.len() / 2]);
        desk.munus("run book --trials 2").refused(&[name]);
        desk.write(&path, whole);
    }
    record(&desk, "book/campaign.toml", "", "--no-bouts").ok();
}

#[test]
fn a_sheet_with_a_bye_or_a_forfeit_is_not_taken_twice() {
    for rows in ["Priscus,bye\n", "Priscus,Verus,Verus,forfeit\n"].map(|row| format!("{FIRST}{row}")) {
        let desk = with_old_book();
        assert!(!record(&desk, "table.toml", &rows, "--out book").ok().contains("nobody now"));
        record(&desk, "book", &rows, "").refused(&["same bouts as evening 1"]);
        assert!(desk.read("book/report.html").contains(if rows.contains("bye") { "a bye" } else { "a forfeit" }));
    }
}

#[test]
fn a_book_of_format_1_is_where_the_new_one_starts() {
    let desk = with_old_book();
    let old = shown(&desk, "club");
    desk.munus("record club sheet.csv").refused(&["same bouts as evening 1"]);
    record(&desk, "club", FIRST, "--out copy").ok();
    assert_eq!(shown(&desk, "club"), old);
    record(&desk, "club", FIRST, "").ok();
    assert!(
        desk.read("club/history.csv").starts_with(&old[2]) && desk.read("club/campaign.toml").contains("version = 2")
    );
    record(&desk, "club", SECOND, "--games 1").refused(&["evening 1 cannot be replaced"]);
    desk.munus("record club --undo").ok();
    assert_eq!(shown(&desk, "club")[1..], old[1..]);
}

/// It needs `strace`, which stops the program at a chosen call.
#[cfg(target_os = "linux")]
#[test]
fn a_record_that_is_stopped_leaves_the_old_book_or_the_new() {
    let desk = started();
    if desk.shell("strace -o /dev/null true").status != Some(0) {
        return eprintln!("skipped: strace cannot run here");
    }
    let old = shown(&desk, "book");
    record(&desk, "book", SECOND, "--seed 1 --out new").ok();
    let new = shown(&desk, "new");
    for (calls, fault) in [("/^rename", "signal=KILL"), ("fsync", "signal=KILL"), ("write", "error=ENOSPC")] {
        for step in 1.. {
            let done = desk.shell(&format!(
                "rm -rf it; cp -r book it
                strace -o trace -e 'trace={calls}' -e 'inject={calls}:{fault}:when={step}' munus record it night.csv --seed 1 --trials 2"
            ));
            desk.munus("run it --trials 2").ok();
            let left = shown(&desk, "it");
            assert!(left == new || (left == old && done.status != Some(0)), "{calls} {step}");
            if done.status == Some(0) {
                assert!(step > 5, "{calls}");
                break;
            }
        }
    }
}

#[test]
fn of_two_records_at_once_only_one_counts() {
    let desk = started();
    desk.write("night.csv", format!("{HEADING}{SECOND}"));
    let both = [(); 2].map(|()| desk.command("record book night.csv --trials 2 --quiet").spawn().unwrap());
    let mut statuses = both.map(|mut child| child.wait().unwrap().code());
    statuses.sort();
    assert_eq!(statuses, [Some(0), Some(2)]);
    assert_eq!(desk.read("book/history.csv").lines().count(), 3);
}
