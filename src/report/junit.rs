//! Checks as JUnit XML, which CI servers show as tests.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use indexmap::IndexMap;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::escape::printable;
use super::staging::{cannot_write, check_writable, write_file};
use crate::answer::verdict::{CheckResult, Verdict};
use crate::error::{Problem, Result};
use crate::files::Disk;

/// The path to which `check --junit` writes its verdicts as XML, and the `Disk`, which knows if that is an input.
pub(crate) struct JunitFile<'a>(&'a Path, &'a Disk);

impl<'a> JunitFile<'a> {
    /// Makes sure that it can be written. Call it after reading the inputs, and before the work.
    pub fn open(path: &'a Path, disk: &'a Disk) -> Result<Self> {
        claim(path, disk)?;
        check_writable(path).map(|()| Self(path, disk))
    }

    pub fn write(self, checks: &[CheckResult]) -> Result<()> {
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
pub(super) fn junit(checks: &[CheckResult]) -> String {
    let mut suites = IndexMap::new();
    for check in checks {
        let file = printable(&check.file);
        let (suite, taken) = suites.entry(&check.file).or_insert_with(|| (TestSuite::new(&file), HashSet::new()));
        let mut case = case(check, own_name(check, taken));
        case.set_classname(file).set_time(Duration::ZERO);
        suite.set_time(Duration::ZERO).add_test_case(case);
    }
    let mut report = Report::new("munus");
    report.set_time(Duration::ZERO).add_test_suites(suites.into_values().map(|(suite, _)| suite));
    report.to_string().expect("a string takes any report")
}

/// Of two cases with one name, GitLab shows only one. The bounds are left out, so that a case keeps its history.
fn own_name(check: &CheckResult, taken: &mut HashSet<String>) -> String {
    let name = printable(&format!("{}: {}", check.variant, check.metric));
    let mut names = std::iter::once(name.clone()).chain((2_u64..).map(|number| format!("{name} ({number})")));
    names.find(|name| taken.insert(name.clone())).expect("they never end")
}

fn case(check: &CheckResult, name: String) -> TestCase {
    let message = printable(&check.message.to_string());
    let mut case = TestCase::new(name, TestCaseStatus::success());
    match check.verdict {
        Verdict::Pass => case.system_out = Some(message.as_str().into()),
        Verdict::Fail => case.status = TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Inconclusive => case.status = TestCaseStatus::skipped(),
    }
    case.status.set_message(&message).set_description(&message);
    case
}
