//! Checks as JUnit XML, which CI servers show as tests.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;

use indexmap::IndexMap;

use super::escape::xml;
use super::staging::{cannot_write, check_writable, write_file};
use crate::answer::verdict::{Checked, Verdict};
use crate::error::{Problem, Result};
use crate::files::Disk;

/// The file of `--junit`.
pub(crate) struct JunitFile<'a>(&'a Path, &'a Disk);

impl<'a> JunitFile<'a> {
    /// Makes sure that it can be written. Call it after reading the inputs, and before the work.
    pub fn open(path: &'a Path, disk: &'a Disk) -> Result<Self> {
        claim(path, disk)?;
        check_writable(path).map(|()| Self(path, disk))
    }

    pub fn write(self, checks: &[Checked]) -> Result<()> {
        claim(self.0, self.1)?;
        write_file(self.0, junit(checks))
    }
}

fn claim(path: &Path, disk: &Disk) -> Result<()> {
    let why = match path.is_file() {
        true if disk.was_read(path) => "it is an input of this command",
        true if !is_empty_or_junit(path).map_err(|cause| cannot_write(path, cause))? => "it is not JUnit XML",
        _ => return Ok(()),
    };
    let problem = Problem::new(format!("`{}` would be lost: {why}", path.display()));
    Err(problem.help("`--junit` takes the file to write, as in `munus check *.toml --junit checks.xml`").into())
}

fn is_empty_or_junit(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    std::fs::File::open(path)?.take(1024).read_to_end(&mut start)?;
    let start = String::from_utf8_lossy(&start);
    let root = start.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>")).map_or(&*start, |(_, rest)| rest);
    Ok(start.is_empty() || root.trim_start().starts_with("<testsuite"))
}

/// A suite for each file. An inconclusive check counts as skipped. Readers want a time; it is 0, so that the bytes repeat.
pub(super) fn junit(checks: &[Checked]) -> String {
    let mut files: IndexMap<&str, Vec<&Checked>> = IndexMap::new();
    checks.iter().for_each(|check| files.entry(&check.file).or_default().push(check));
    let suites: String = files.iter().map(|(file, checks)| suite(file, checks)).collect();
    let counts = counts(&checks.iter().collect::<Vec<_>>());
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"munus\" {counts}>\n{suites}</testsuites>\n")
}

fn suite(file: &str, checks: &[&Checked]) -> String {
    let mut taken = HashSet::new();
    let cases: String = checks.iter().map(|check| case(check, &own_name(check, &mut taken))).collect();
    let skipped = count(checks, Verdict::Inconclusive);
    format!("  <testsuite name=\"{}\" {} skipped=\"{skipped}\">\n{cases}  </testsuite>\n", xml(file), counts(checks))
}

/// Of two cases with one name, GitLab shows only one. The bounds are left out, so that a case keeps its history.
fn own_name(check: &Checked, taken: &mut HashSet<String>) -> String {
    let name = xml(&format!("{}: {}", check.variant, check.metric));
    let mut names = std::iter::once(name.clone()).chain((2_u64..).map(|number| format!("{name} ({number})")));
    names.find(|name| taken.insert(name.clone())).expect("they never end")
}

fn count(checks: &[&Checked], verdict: Verdict) -> usize {
    checks.iter().filter(|check| check.verdict == verdict).count()
}

fn counts(checks: &[&Checked]) -> String {
    format!("tests=\"{}\" failures=\"{}\" errors=\"0\" time=\"0\"", checks.len(), count(checks, Verdict::Fail))
}

fn case(check: &Checked, name: &str) -> String {
    let message = xml(&check.message.to_string());
    let outcome = match check.verdict {
        Verdict::Pass => format!("<system-out>{message}</system-out>"),
        Verdict::Fail => format!("<failure message=\"{message}\">{message}</failure>"),
        Verdict::Inconclusive => format!("<skipped message=\"{message}\"/>"),
    };
    let file = xml(&check.file);
    format!("    <testcase classname=\"{file}\" name=\"{name}\" time=\"0\">\n      {outcome}\n    </testcase>\n")
}
