//! A roster, however a spreadsheet saved it, gives the clean file's result.

use crate::desk::{Desk, Done, utf_16};

const CLEAN: &str = "\
stable,name,type,skill,wounds,accolades
Capua,Léon,late_thracian,34,35,2
Capua,Felix,contra_retiarius,4,0,0
Pompeii,Flamma,laquerius_2,28,10,1
";

fn run(roster: impl AsRef<[u8]>) -> Done {
    let desk = Desk::with("it.toml", "kind = 'campaign'\ncampaign = { roster = 'men.csv', games = 2 }");
    desk.write("men.csv", roster);
    desk.munus("run it.toml --trials 100 --format json")
}

fn each_row(change: impl Fn(Vec<&str>) -> Vec<&str>) -> String {
    CLEAN.lines().map(|row| change(row.split(',').collect()).join(",") + "\n").collect()
}

#[test]
fn each_way_of_saving_it_gives_the_same_figures() {
    // A column that nothing reads adds a warning, which is no figure.
    let figures = |saved: &[u8]| run(saved).exits(0).json()["metrics"].clone();
    let clean = figures(CLEAN.as_bytes());
    assert_ne!(figures(CLEAN.replace("35", "25").as_bytes()), clean, "a changed cell must show");
    let (heading, men) = CLEAN.split_once('\n').unwrap();
    for saved in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        format!("{}\n{men}", heading.to_uppercase()),
        each_row(|cells| cells.into_iter().rev().collect()),
        CLEAN.replace(',', " , "),
        CLEAN.replace("35", "35%").replace("34", "34.0"),
        CLEAN.replace(",0,0", ",,"),
        CLEAN.replace('\n', "\n\n,,,,,\n"),
        format!("Our table, fifth evening\n\n{CLEAN}"),
        CLEAN.replace('\n', ",\"Notes, if any\"\n"),
        CLEAN.replace('é', "e\u{301}"),
        CLEAN.replace("Capua,Felix", "Ｃａｐｕａ,Felix"),
        CLEAN
            .replace("late_thracian", "Late Thracian")
            .replace("contra_retiarius", "Contra-Retiarius")
            .replace("laquerius_2", "Laquerius II"),
    ] {
        assert!(figures(saved.as_bytes()) == clean, "another result for:\n{saved}");
    }
    assert!(figures(&utf_16(&CLEAN.replace(',', "\t"))) == clean);
}

#[test]
fn an_unknown_column_gets_a_warning() {
    let warning = run(CLEAN.replace("wounds", "wunds")).exits(0).err;
    assert!(warning.contains("`wunds`") && warning.contains("`wounds`"), "{warning}");
}

#[test]
fn a_wrong_cell_is_refused_with_its_row_and_column() {
    run(CLEAN.replace("late_thracian", "late_thrasian")).refused(&["men.csv:2:", "column type", "`late_thracian`"]);
    run(CLEAN.replace("28", "2B")).refused(&["men.csv:4:", "row 4, column skill"]);
}

#[test]
fn text_that_is_not_utf_8_is_refused_with_how_to_save_it() {
    let latin_1: Vec<u8> = CLEAN.chars().map(|letter| letter as u8).collect();
    run(latin_1).refused(&["men.csv", "CSV UTF-8"]);
}

#[test]
fn a_roster_in_place_of_a_scenario_is_told_how_to_become_one() {
    Desk::with("men.csv", CLEAN).munus("card men.csv").refused(&["campaign.roster = \"men.csv\""]);
}
