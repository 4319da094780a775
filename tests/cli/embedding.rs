//! munus inside another program, with no disk and one thread.

use munus::{MemoryFiles, Scenario};

use crate::desk::Desk;

const FILES: [(&str, &str); 3] = [
    ("table/it.toml", "extends = '../rules.toml'\ntrials = 64\ncampaign.roster = './men.csv'"),
    ("rules.toml", "kind = 'campaign'\ncampaign.games = 2\nmercy.threshold = 5"),
    ("table/men.csv", "stable,name,type,skill,hat\nCapua,Priscus,myrmillo,40,red\nRavenna,Verus,thracian,35,blue"),
];

fn in_memory(texts: &[(&str, &str)]) -> MemoryFiles {
    let mut files = MemoryFiles::default();
    for (path, text) in texts {
        files.insert(path, *text);
    }
    files
}

#[test]
fn a_scenario_in_memory_is_reported_as_the_program_reports_it_from_disk() {
    let report = Scenario::load_from(in_memory(&FILES), "table/it.toml").unwrap().report().unwrap();
    let desk = Desk::new();
    for (path, text) in FILES {
        desk.write(path, text);
    }
    assert_eq!(report.text(), desk.munus("run table/it.toml --out out --rows none").ok());
    assert_eq!(report.json(), desk.read("out/summary.json"));
    assert!(report.json().contains("column `hat`"));
    let (name, svg) = report.charts().next().unwrap();
    assert_eq!(svg, desk.read(&format!("out/{name}.svg")));
    assert!(report.page().contains(&svg) && report.page().contains("mercy.threshold"));
}

#[test]
fn a_file_that_memory_lacks_is_not_looked_for_on_the_disk() {
    let files = in_memory(&[("it.toml", "extends = 'Cargo.toml'"), ("Cargo2.toml", "")]);
    let error = Scenario::load_from(files, "it.toml").unwrap_err().to_string();
    assert!(error.contains("there is no such file") && error.contains("did you mean `Cargo2.toml`"), "{error}");
}
