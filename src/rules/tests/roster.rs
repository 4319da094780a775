use super::*;

const CLEAN: &str = "stable,name,type,skill,wounds\nCapua,Léon,velite,34,35\nPompeii,Flamma,secutor,28,\n";

fn men(csv: &str) -> Vec<String> {
    let stack = campaign("", csv).unwrap_or_else(|error| panic!("{error}"));
    let cells = roster_of(&stack).men.iter().flat_map(|man| {
        let cell = |column: &str| man.cells.get(column).map(|cell| cell.value.to_string()).unwrap_or_default();
        ["stable", "name", "type", "skill", "wounds"].map(cell)
    });
    cells.map(|cell| cell.replace('"', "")).collect()
}

#[test]
fn a_roster_as_spreadsheets_save_it_is_the_clean_one() {
    for saved in [
        CLEAN.to_owned(),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        format!("sep=;\n{}", CLEAN.replace(',', ";").replace("35", "35,0")),
        CLEAN.replace(',', " ,\u{a0}"),
        CLEAN.replace("35", "35 %").replace("34", "34.0"),
        CLEAN.replace("34", "3.4E+01").replace("35", "\"3,50e1\""),
        CLEAN.replace("wounds\n", "wounds,paid,fit\n,,,,,FALSE,false\n") + ",,,,,FALSE\n",
        CLEAN.replace("Léon", "\"Le\u{301}on\""),
        CLEAN.replace("Flamma", " \"Flamma\""),
        CLEAN.replace('\n', "\n\n,,,,\n"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace("28,\n", "28"),
        format!("Our table, by name and type;;\n\n{CLEAN}"),
        CLEAN.replace("Pompeii", "stable,name,type,skill,wounds\nPompeii"),
        "Wounds (%),SKILL,Notes,Type,Name,Stable\n35,34,\"brave; \"\"old\"\",\nslow\",velite,Léon,Capua\n,28,,secutor,Flamma,Pompeii"
            .to_owned(),
    ] {
        assert_eq!(men(&saved), ["Capua", "Léon", "velite", "34", "35", "Pompeii", "Flamma", "secutor", "28", ""], "{saved}");
    }
}

#[test]
fn a_wrong_cell_is_named_by_row_and_column() {
    for (from, to, words) in [
        ("34", "3O", &["men.csv:2:", "row 2, column skill", "`3O`"][..]),
        ("35", "0.35", &["row 2, column wounds"]),
        ("35", "100", &["0 to 99"]),
        ("34", "-1", &["0 or more"]),
        ("34", "1.000", &["`1.000`"]),
        ("34", "3.45E+01", &["`3.45E+01`"]),
        ("28,\n", "28,\n,,,,TRUE", &["row 4, column name is empty"]),
        ("secutor", "", &["row 3, column type is empty"]),
        ("Flamma", "Léon", &["rows 2 and 3"]),
        ("28,", "28,0,7", &["row 3 has more cells"]),
        ("Capua", "St. Capua", &["dot"]),
        ("skill", "skil", &["no column `skill`", "did you mean"]),
        ("wounds", "Skill", &["two columns"]),
        (CLEAN, "", &["no row of headings"]),
        (CLEAN, "stable,name,type,skill", &["no gladiator"]),
    ] {
        assert_refused(campaign("", &CLEAN.replace(from, to)), words);
    }
}

#[test]
fn its_stables_join_those_named() {
    assert_eq!(keys(&campaign("", CLEAN).unwrap().base, "stables"), "Capua Pompeii");
    let named = campaign("[stables.rome]\n[stables.capua]", CLEAN).unwrap();
    assert_eq!(keys(&named.base, "stables"), "rome capua Pompeii");
}
