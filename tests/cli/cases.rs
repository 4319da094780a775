//! The files of `tests/cases`, held to the results that their comments give. `tests/cases/README.md` has the forms.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::desk::{figure, munus};
use crate::examples::scenarios;

struct Case {
    path: String,
    text: String,
}

impl Case {
    fn all(folder: &str) -> Vec<Self> {
        let read = |path: String| Self { text: fs::read_to_string(crate::desk::project(&path)).unwrap(), path };
        scenarios(folder).into_iter().filter(|path| !path.contains("/parts/")).map(read).collect()
    }

    /// The rest of each comment that begins with this word.
    fn says(&self, word: &str) -> Vec<&str> {
        self.text.lines().filter_map(|line| Some(line.strip_prefix("# ")?.strip_prefix(word)?.trim())).collect()
    }

    fn is_for_strategy_alone(&self) -> bool {
        self.says("expect").is_empty() && !self.says("strategy").is_empty()
    }

    fn is_pig(&self) -> bool {
        self.path.ends_with("/pig.toml") && !self.path.contains("/turns/")
    }

    fn hold_best_play(&self) {
        let results = munus(&format!("strategy {} --format json", self.path)).exits(0).json();
        for line in self.says("strategy") {
            self.hold(line, &results["metrics"], &[0]);
        }
    }

    fn run(&self, flags: &str) -> Value {
        munus(&format!("run {} --format json {flags}", self.path)).exits(0).json()
    }

    /// Holds some of a row's value, low and high to a line `[VARIANT:]METRIC VALUE ± WITHIN`.
    fn hold(&self, line: &str, rows: &Value, fields: &[usize]) {
        let [within, "±", value, label] = line.rsplitn(4, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let (variant, metric) = label.trim().rsplit_once(':').unwrap_or(("base", label.trim()));
        let [value, within] = [value, within].map(|number| number.parse::<f64>().unwrap());
        let found = figure(rows, variant, metric);
        let holds = fields.iter().all(|&field| (found[field] - value).abs() <= within + 1e-9);
        assert!(holds, "{}: found {found:?}, expected {line}", self.path);
    }
}

#[test]
fn each_case_gives_its_sampled_results() {
    let is_sampled = |case: &&Case| {
        ["refuse", "warn"].iter().all(|word| case.says(word).is_empty()) && !case.is_for_strategy_alone()
    };
    for case in Case::all("tests/cases").iter().filter(is_sampled) {
        assert!(!case.says("expect").is_empty(), "{} expects nothing", case.path);
        let trials = toml::from_str::<toml::Table>(&case.text)
            .unwrap()
            .get("trials")
            .map_or(100_000, |it| it.as_integer().unwrap());
        let results = case.run(&format!("--trials {trials}"));
        assert!(
            case.says("quiet").is_empty() || results["warnings"] == Value::Array(Vec::new()),
            "{} warns",
            case.path
        );
        for line in case.says("expect") {
            case.hold(line, &results["metrics"], &[0]);
        }
        for line in case.says("differs") {
            case.hold(line, &results["differences"], &[1, 2]);
        }
    }
}

#[test]
fn each_case_gives_its_exact_results() {
    for case in Case::all("tests/cases") {
        let expected = if case.says("solvable").is_empty() { Vec::new() } else { case.says("expect") };
        let lines = [case.says("exact"), case.says("known"), expected].concat();
        if !lines.is_empty() {
            let results = case.run("--exact");
            for line in lines {
                case.hold(line, &results["metrics"], &[0]);
            }
        }
    }
}

#[test]
fn each_mistake_is_refused_or_warned_of_in_its_own_words() {
    for (comment, status) in [("refuse", 2), ("warn", 0)] {
        for case in Case::all("tests/cases").iter().filter(|case| !case.says(comment).is_empty()) {
            let name = Path::new(&case.path).file_name().unwrap().to_str().unwrap();
            // A file's name often holds the very word that is wanted.
            let message =
                munus(&format!("run {}", case.path)).exits(status).err.replace(&case.path, "").replace(name, "");
            let words = case.says(comment).join(" ").to_lowercase();
            assert!(!words.is_empty(), "{name} wants no word");
            for word in words.split_whitespace() {
                assert!(
                    word.split('|').any(|it| message.to_lowercase().contains(it)),
                    "{name}: no `{word}` in {message}"
                );
            }
        }
    }
}

#[test]
fn each_case_gives_its_best_play() {
    for case in Case::all("tests/cases").iter().filter(|case| !case.says("strategy").is_empty() && !case.is_pig()) {
        case.hold_best_play();
    }
}

#[test]
#[ignore = "solves a million states; .ci/run runs it"]
fn pig_to_100_gives_its_published_odds() {
    Case::all("tests/cases").iter().find(|case| case.is_pig()).unwrap().hold_best_play();
}
