//! Every file of `scenarios`, played in each way that munus can play it.

use std::fs;

use serde_json::Value;

use crate::desk::{figure, munus, project};

/// The TOML files at any depth of a folder, by their paths from the project's root.
pub fn scenarios(folder: &str) -> Vec<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(project(folder)).unwrap() {
        let path = format!("{folder}/{}", entry.unwrap().file_name().to_str().unwrap());
        if project(&path).is_dir() {
            found.extend(scenarios(&path));
        } else if path.ends_with(".toml") {
            found.push(path);
        }
    }
    assert!(!found.is_empty(), "{folder} has no scenario");
    found.sort();
    found
}

fn kind(file: &str) -> String {
    munus(&format!("run {file} --trials 1 --format json")).exits(0).json()["kind"].as_str().unwrap().to_owned()
}

#[test]
fn the_index_names_every_example() {
    let index = fs::read_to_string(project("scenarios/README.md")).unwrap();
    for file in scenarios("scenarios") {
        assert!(index.contains(&format!("({})", &file["scenarios/".len()..])), "{file} is not in the index");
    }
}

#[test]
fn every_engine_gives_the_scalar_bytes() {
    let runs_here = |engine: &&str| munus(&format!("odds 1d6 --engine {engine}")).status == Some(0);
    let engines: Vec<&str> = ["baseline", "avx2", "avx512"].into_iter().filter(runs_here).collect();
    assert!(engines.contains(&"baseline"));
    for file in scenarios("scenarios") {
        let trials = match kind(&file).as_str() {
            "campaign" | "tournament" | "battle" | "progression" => 20,
            _ => 1100,
        };
        let run = |engine| munus(&format!("run {file} --trials {trials} --format json --engine {engine}")).ok();
        let plain = run("scalar");
        engines.iter().for_each(|engine| assert!(run(engine) == plain, "{file} differs on {engine}"));
    }
}

#[test]
fn sampled_and_exact_results_agree() {
    for file in scenarios("scenarios") {
        let trials = match kind(&file).as_str() {
            // Campaigns are only sampled, and fights and races of real size have too many states.
            "campaign" | "battle" | "skirmish" => continue,
            "contest" if file.ends_with("chariot-race.toml") || file.ends_with("knucklebones.toml") => continue,
            "tournament" | "progression" => 1000,
            _ => 10_000,
        };
        let run = |flags: &str| munus(&format!("run {file} --format json {flags}")).exits(0);
        let sampled = run(&format!("--trials {trials}"));
        assert_eq!(sampled.err, "", "{file} gives cause for a warning");
        let (sampled, exact) = (sampled.json(), run("--exact").json());
        for section in ["metrics", "differences"] {
            sampled[section].as_array().unwrap().iter().for_each(|row| agree(&file, row, &exact[section]));
        }
    }
}

/// Thousands of figures are compared, so each 95% interval is stretched to about five standard errors.
pub fn agree(file: &str, row: &Value, exact: &Value) {
    let [Some(value), Some(low), Some(high)] = ["value", "low", "high"].map(|key| row[key].as_f64()) else { return };
    let [_, least, most] = figure(exact, row["variant"].as_str().unwrap(), row["metric"].as_str().unwrap());
    let allowed = 2.5 * (high - value).max(value - low) + 1e-9;
    assert!(least <= value + allowed && value - allowed <= most, "{file}: {row} is exactly {least} to {most}");
}
