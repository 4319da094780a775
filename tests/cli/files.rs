//! What `--out` writes, and that nothing is lost when it cannot finish.

use std::collections::BTreeMap;
use std::fs;

use crate::desk::{Desk, Done, KINDS, figure, near, project, utf_16};

const DUEL: &str =
    "kind = 'duel'\n[fighters.a]\n[fighters.b]\nmelee = 40\n[variants.mail]\nfighters.a.armour = ['mail']";

/// A hidden folder that was left behind has no contents, but is listed.
fn contents(desk: &Desk) -> BTreeMap<String, Vec<u8>> {
    let files = fs::read_dir(desk.path("out")).unwrap().map(Result::unwrap);
    files.map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap_or_default())).collect()
}

type Record = BTreeMap<String, String>;

fn records(desk: &Desk, name: &str) -> Vec<Record> {
    csv::Reader::from_path(desk.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn every_kind_fills_its_folder() {
    for kind in KINDS {
        let desk = Desk::new();
        desk.write("s.toml", desk.munus(&format!("new {kind}")).ok());
        let json = desk.munus("run s.toml --trials 50 --format json --out out").ok();
        assert_eq!(desk.read("out/summary.json"), json, "{kind}");
        let particular: &[&str] = match kind {
            "campaign" => &["survival.svg", "survival.png", "win-rate.png", "careers.parquet", "bouts.parquet"],
            "duel" | "battle" | "morituri" => &["survival.svg", "survival.png", "win-rate.svg", "win-rate.png"],
            "tournament" => &["win-rate.svg", "matchups.svg"],
            "contest" => &["win-rate.svg"],
            "mercy" => &["mercy.svg"],
            "test" => &["success.svg"],
            _ => &["skill.svg"],
        };
        let files = contents(&desk);
        for name in ["report.html", "summary.csv", "charts.csv", "trials.parquet"].iter().chain(particular) {
            assert!(files.get(*name).is_some_and(|file| !file.is_empty()), "{kind} has no {name}");
        }
    }
}

#[test]
fn the_rows_add_up_to_the_summary() {
    let desk = Desk::with("s.toml", DUEL);
    let json = desk.munus("run s.toml --trials 20000 --format json --out out --rows csv").json();
    let rows = records(&desk, "out/trials.csv");
    assert_eq!(rows.len(), 40_000);
    for variant in ["base", "mail"] {
        let wins = rows.iter().filter(|row| row["variant"] == variant && row["winner"] == "a").count();
        near(wins as f64 / 20_000.0, figure(&json["metrics"], variant, "win_rate.a")[0], 1e-12);
    }
}

#[test]
fn a_campaigns_three_tables_agree_with_each_other_and_the_summary() {
    let desk = Desk::with("s.toml", "kind = 'campaign'\n[mercy]\nthreshold = 4");
    let json = desk.munus("run s.toml --trials 40 --format json --out out --rows csv").json();
    let metric = |name| figure(&json["metrics"], "base", name)[0];
    let [trials, careers, bouts] = ["trials", "careers", "bouts"].map(|it| records(&desk, &format!("out/{it}.csv")));
    let total = |rows: &[Record], column: &str| rows.iter().map(|row| row[column].parse::<f64>().unwrap()).sum::<f64>();
    let is_dead = |fate: &str| ["killed", "put_to_death"].contains(&fate);
    let entries = || {
        bouts
            .iter()
            .flat_map(|bout| ["first", "second"].map(|side| move |key: &str| bout[&format!("{key}.{side}")].as_str()))
    };

    let deaths = careers.iter().filter(|man| is_dead(&man["fate"])).count() as f64;
    near(deaths, 40.0 * metric("deaths"), 1e-6);
    assert_eq!([total(&trials, "deaths"), entries().filter(|man| is_dead(man("fate"))).count() as f64], [deaths; 2]);
    near(bouts.len() as f64, 40.0 * metric("bouts"), 1e-6);
    assert_eq!([total(&trials, "bouts"), total(&careers, "bouts") / 2.0], [bouts.len() as f64; 2]);
    near(deaths / entries().filter(|man| man("ending") != "none").count() as f64, metric("loser_death_rate"), 1e-12);
    let fought = careers.iter().filter(|man| man["bouts"] != "0");
    let fell_at_once = fought.clone().filter(|man| man["bouts"] == "1" && is_dead(&man["fate"])).count();
    near(1.0 - fell_at_once as f64 / fought.count() as f64, metric("survival.1"), 1e-12);
}

#[test]
fn the_manual_names_every_column_of_the_rows() {
    let manual = fs::read_to_string(project("docs/output.md")).unwrap();
    for kind in KINDS {
        let desk = Desk::new();
        desk.write("s.toml", desk.munus(&format!("new {kind}")).ok());
        desk.munus("run s.toml --trials 2 --out out --rows csv").ok();
        let tables = ["trials", "careers", "bouts"].map(|table| format!("out/{table}.csv"));
        for table in tables.iter().filter(|table| desk.path(table).exists()) {
            for column in records(&desk, table)[0].keys() {
                let named = column.split_once('.').map_or(format!("`{column}`"), |(key, _)| format!("`{key}."));
                assert!(manual.contains(&named), "{column} of a {kind}");
            }
        }
    }
}

#[test]
fn the_chart_of_variants_shows_the_metric_that_was_asked_for() {
    let desk = Desk::with("s.toml", DUEL);
    desk.munus("run s.toml --trials 2000 --metric attacks --out out").ok();
    assert!(desk.read("out/variants.svg").contains("Change in the number of attacks"));
}

#[test]
fn every_file_is_the_same_on_any_number_of_threads() {
    let [one, three] = ["1", "3"].map(|threads| {
        let desk = Desk::with("s.toml", DUEL);
        desk.munus(&format!("run s.toml --trials 30000 --out out --threads {threads}")).ok();
        let mut files = contents(&desk);
        // They hold the command.
        files.retain(|name, _| name != "report.html" && name != ".munus-files");
        files
    });
    assert!(one == three);
}

#[test]
fn a_folder_that_cannot_be_filled_is_refused_before_the_work() {
    let desk = Desk::with("s.toml", DUEL);
    desk.munus("run s.toml --trials 1e11 --out s.toml").refused(&["s.toml", "takes a folder"]);
    desk.munus("run s.toml --trials 1e11 --out s.toml/out").refused(&["cannot write"]);
    desk.write("out/trials.parquet", "mine");
    desk.munus("run s.toml --trials 1e11 --out out").refused(&["trials.parquet", "would be lost"]);
    assert_eq!(contents(&desk), BTreeMap::from([("trials.parquet".into(), b"mine".to_vec())]));
}

/// A limit on the size of files makes writes fail as a full disk does: among the rows, or after them.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_last_run_as_it_was() {
    let desk = Desk::with("s.toml", DUEL);
    desk.munus("run s.toml --trials 100 --out out").ok();
    let before = contents(&desk);
    for rows in ["parquet", "csv", "none"] {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_munus")]);
        shell.args(["run", "s.toml", "--trials", "20000", "--out", "out", "--rows", rows]);
        Done::of(shell.current_dir(desk.path(""))).refused(&["cannot write `out/", "room"]);
        assert!(contents(&desk) == before, "{rows}");
    }
}

/// Sends a signal to a run that has begun to write its rows.
#[cfg(unix)]
fn stop_a_run(desk: &Desk, signal: &str) -> std::process::ExitStatus {
    use std::process::{Command, Stdio};
    let mut run = desk.command("run s.toml --trials 1e9 --out out").stdout(Stdio::null()).spawn().unwrap();
    let is_writing = |entry: std::io::Result<fs::DirEntry>| entry.unwrap().path().join("trials.parquet").exists();
    while run.try_wait().unwrap().is_none() && !fs::read_dir(desk.path("out")).unwrap().any(is_writing) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())]).status().unwrap();
    run.wait().unwrap()
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_last_run_as_it_was_and_the_next_run_clears_up_after_a_kill() {
    let desk = Desk::with("s.toml", DUEL);
    desk.munus("run s.toml --trials 100 --out out").ok();
    let before = contents(&desk);
    assert_eq!(stop_a_run(&desk, "INT").code(), Some(130));
    assert!(contents(&desk) == before);
    assert_eq!(stop_a_run(&desk, "TERM").code(), Some(143));
    assert!(contents(&desk) == before);
    assert!(!stop_a_run(&desk, "KILL").success());
    desk.munus("run s.toml --trials 100 --out out").ok();
    assert!(contents(&desk) == before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_under_standard_output_is_an_error() {
    let desk = Desk::with("s.toml", DUEL);
    for line in ["run s.toml --trials 10", "replay s.toml", "rules", "new duel", "schema", "completions bash"] {
        let full = fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
        Done::of(desk.command(line).stdout(full)).refused(&["cannot write to standard output"]);
    }
}

#[test]
fn closed_pipes_cost_no_file_and_no_panic() {
    let desk = Desk::with("s.toml", DUEL);
    let closed = || std::io::pipe().unwrap().1;
    for line in ["run s.toml --trials 10 --out out", "replay s.toml", "rules", "schema", "completions bash", "--help"] {
        Done::of(desk.command(line).stdout(closed()).stderr(closed())).exits(0);
    }
    assert!(desk.read("out/report.html").ends_with("</html>\n"));
    Done::of(desk.command("run missing.toml").stderr(closed())).exits(2);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_folder_is_not_written_through() {
    let desk = Desk::with("s.toml", DUEL);
    desk.write("out/notes.txt", "mine");
    std::os::unix::fs::symlink("notes.txt", desk.path("out/win-rate.svg")).unwrap();
    desk.munus("run s.toml --trials 10 --out out").ok();
    assert_eq!([desk.read("out/notes.txt"), desk.read("out/win-rate.svg")], ["mine"; 2]);
    assert!(desk.read("out/win-rate-2.svg").starts_with("<svg"));
}

#[test]
fn a_csv_file_has_a_byte_order_mark_if_a_name_needs_one() {
    for scenario in [DUEL.into(), DUEL.replace("fighters.b", "fighters.'Léon'"), DUEL.replace("s.mail", "s.'épée'")]
    {
        let desk = Desk::with("s.toml", &scenario);
        desk.munus("run s.toml --trials 10 --out out --rows csv").ok();
        for file in ["summary", "charts", "trials"] {
            let is_marked = desk.read(&format!("out/{file}.csv")).starts_with('\u{feff}');
            assert_eq!(is_marked, !scenario.is_ascii(), "{file} of {scenario}");
        }
    }
}

#[test]
fn shards_merge_as_a_windows_shell_saves_and_names_them() {
    let desk = Desk::with("s.toml", DUEL);
    for part in 1..=2 {
        let shard = desk.munus(&format!("run s.toml --trials 100 --shard {part}/2")).ok();
        desk.write(&format!("[old]/{part}.shard"), utf_16(&shard));
    }
    let whole = desk.munus("run s.toml --trials 100 --format json").ok();
    assert_eq!(desk.munus("merge '[old]/*.shard' --format json").ok(), whole);
    desk.munus("merge 'new/*.shard'").refused(&["new/*.shard"]);
}

/// With so many berths a campaign's rows are written while it is played.
#[test]
fn a_campaign_too_large_to_hold_has_all_its_rows_in_order() {
    let desk =
        Desk::with("s.toml", "kind = 'campaign'\ncampaign = { games = 250, berths = 'if(1d1000 == 1, 256, 64)' }");
    let json = desk.munus("run s.toml --trials 2 --format json --out out --rows csv").json();
    assert_eq!(json, desk.munus("run s.toml --trials 2 --format json").json());
    let mut bouts = csv::Reader::from_path(desk.path("out/bouts.csv")).unwrap();
    let when = |row: csv::StringRecord| [1, 2, 3].map(|column| row[column].parse::<u32>().unwrap());
    let times: Vec<_> = bouts.records().map(|row| when(row.unwrap())).collect();
    assert!(times.is_sorted() && times.len() > 40_000, "{}", times.len());
    near(times.len() as f64, 2.0 * figure(&json["metrics"], "base", "bouts")[0], 1e-6);
    assert_eq!(records(&desk, "out/trials.csv").len(), 2);
}
