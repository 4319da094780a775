//! A folder to run munus in, and what came of a run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const KINDS: [&str; 9] =
    ["duel", "tournament", "battle", "mercy", "test", "contest", "progression", "morituri", "campaign"];

/// A path within the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs munus in the project's root, on arguments as a shell would split them.
pub fn munus(line: &str) -> Done {
    Done::of(command(line).current_dir(project("")))
}

fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_munus"));
    command.args(shlex::split(line).expect("the quotes match")).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

/// An empty folder, removed when the test ends.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With one file in it.
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let desk = Self::new();
        desk.write(name, contents);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = command(line);
        command.current_dir(self.path(""));
        command
    }

    pub fn munus(&self, line: &str) -> Done {
        Done::of(&mut self.command(line))
    }

    /// Runs a script, with this build of munus first on the path.
    pub fn shell(&self, script: &str) -> Done {
        let (ours, path) = (Path::new(env!("CARGO_BIN_EXE_munus")).parent().unwrap(), env::var_os("PATH").unwrap());
        let path = env::join_paths([ours.to_owned()].into_iter().chain(env::split_paths(&path))).unwrap();
        Done::of(Command::new("sh").args(["-ec", script]).env("PATH", path).current_dir(self.path("")))
    }
}

#[derive(Debug)]
pub struct Done {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Done {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.err, self.out);
        self
    }

    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0).out
    }

    /// It must have been refused, with each of `words` in the message.
    #[track_caller]
    pub fn refused(self, words: &[&str]) {
        let err = self.exits(2).err;
        words.iter().for_each(|word| assert!(err.contains(word), "no `{word}` in:\n{err}"));
    }

    /// Standard output must hold each of `phrases`, however its lines are wrapped.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        let text = self.out.split_whitespace().collect::<Vec<_>>().join(" ");
        phrases.iter().for_each(|it| assert!(text.contains(it), "no `{it}` in:\n{}{}", self.out, self.err));
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}:\n{}{}", self.err, self.out))
    }
}

/// The value, low and high of a row of `metrics` or of `differences`.
#[track_caller]
pub fn figure(rows: &Value, variant: &str, metric: &str) -> [f64; 3] {
    let row = rows.as_array().unwrap().iter().find(|row| row["variant"] == variant && row["metric"] == metric);
    let row = row.unwrap_or_else(|| panic!("no `{metric}` of `{variant}` in {rows}"));
    ["value", "low", "high"].map(|key| row[key].as_f64().unwrap())
}

/// As Windows PowerShell's `>` writes it.
pub fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
pub fn near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected} ± {within}");
}
