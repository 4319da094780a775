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

/// With one more column, which is filled for Léon.
fn with_column(heading: &str, cell: &str) -> String {
    CLEAN.replace("accolades", &format!("accolades,{heading}")).replace("35,2", &format!("35,2,{cell}"))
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
        CLEAN.replace(",0,0", ",-,–"),
        CLEAN.replace("Capua,Felix", ",Felix"),
        CLEAN.replace("Capua,Felix", "\"\"\"\",Felix"),
        CLEAN.replace("wounds", "Wounds?"),
        with_column("Fate", "wounded"),
        with_column("Status", "veteran"),
        with_column("Dead?", "no"),
        with_column("Killed", "3"),
        with_column("Wealth", "3"),
        with_column("Wins", "#DIV/0!"),
        with_column("Notes: best streak", "3"),
        with_column("Notes", "killed a lion"),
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
    let warning = run(with_column("Cunning", "3")).exits(0).err;
    assert!(warning.contains("`cunning` has no effect"), "{warning}");
    assert!(!run(with_column("Player", "Livia")).exits(0).err.contains("no effect"));
}

#[test]
fn a_man_who_has_left_does_not_fight() {
    let figures = |fate: &str| run(with_column("Fate", fate)).exits(0).json()["metrics"].clone();
    assert_eq!(figures("Executed"), figures("put to death"));
    assert_ne!(figures("Executed"), figures(""));
    run(with_column("Fate", "eaten")).refused(&["men.csv:2:", "no fate `eaten`"]);
    for (heading, cell) in
        [("Status", "dead"), ("State", "Killed by Flamma"), ("Dead?", "x"), ("Alive", "FALSE"), ("Notes", "dead")]
    {
        run(with_column(heading, cell)).refused(&["men.csv:2:", "a column `fate`"]);
    }
}

#[test]
fn a_roster_that_would_be_misread_is_refused() {
    let (heading, men) = CLEAN.split_once('\n').unwrap();
    for (saved, words) in [
        (with_column("Notes", "\"the Sigh"), "row 2 has a quote"),
        (format!("Roma,Verus,velite,9\n{heading}\n{men}"), "row 1 is above the heading"),
        (CLEAN.replace("Capua,Léon", ",Léon"), "row 2, column stable is empty"),
        (CLEAN.replace("wounds", "wound"), "head it `wounds`"),
        (CLEAN.replace("wounds", "Current wounds"), "head it `wounds`"),
        (with_column("Helth", "40"), "head it `health`"),
        (with_column("Health", "40%"), "given in percent"),
        (with_column("Health (%)", "40"), "given in percent"),
        (with_column("Bouts", "4%"), "given in percent"),
        (with_column("Health", "+10"), "no `+`"),
        (with_column("Health", "20/30"), "one number"),
        (CLEAN.replace("Léon", "#REF!"), "a spreadsheet's error"),
        (CLEAN.replace("Capua,Felix", "Capau,Felix"), "two stables"),
    ] {
        run(saved).refused(&["men.csv:", words]);
    }
}

#[test]
fn twin_stables_are_meant_if_the_scenario_names_both() {
    let desk = Desk::with("it.toml", "kind = 'campaign'\ncampaign.roster = 'men.csv'\n[stables.Roma]\n[stables.Rome]");
    desk.write("men.csv", CLEAN.replace("Capua", "Roma").replace("Pompeii", "Rome"));
    desk.munus("card it.toml --trials 9 --strict").ok();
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
