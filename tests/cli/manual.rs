//! The gallery, the links, and each page of the manual followed as a reader would follow it.
//!
//! Each munus command of an `sh` block is run by the shell, in a folder that has the project's `scenarios`, and
//! `KIND.toml` from `munus new`. It must succeed, unless it ends in `# exit status N`. A `toml` or `csv` block that
//! begins `# FILE` is written to that file, and one that begins `# Add to NAME.toml` is added to it. Any other `toml`
//! block must play, alone or over one of those files. A `text` block quotes the last command's output, with `…` on a
//! line of its own for lines that are left out.

use std::fs;
use std::process::Command;

use crate::desk::{Desk, Done, project};

const KINDS: [&str; 10] =
    ["duel", "campaign", "skirmish", "contest", "battle", "mercy", "morituri", "tournament", "test", "progression"];
const CARGO_RUN: &str = "cargo run --release --";

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

fn commands(block: &str) -> Vec<String> {
    let lines = block.replace("\\\n", " ").replace(CARGO_RUN, "munus");
    lines.lines().filter(|line| line.starts_with("munus ")).map(String::from).collect()
}

fn plays(desk: &Desk, example: &str) -> bool {
    let plays_after = |head: String| {
        desk.write("example.toml", head + example);
        desk.command("run example.toml --trials 8").output().unwrap().status.success()
    };
    if example.lines().any(|line| line.starts_with("kind ") || line.starts_with("extends ")) {
        return plays_after(String::new());
    }
    KINDS.iter().any(|kind| plays_after(format!("extends = '{kind}.toml'\n")))
}

/// Gives how many commands it ran.
fn follow(page: &str, check_quotes: bool) -> usize {
    let desk = Desk::new();
    std::os::unix::fs::symlink(project("scenarios"), desk.path("scenarios")).unwrap();
    for kind in KINDS {
        desk.write(&format!("{kind}.toml"), desk.munus(&format!("new {kind}")).ok());
    }
    let (mut count, mut output) = (0, String::new());
    for (language, block) in blocks(page) {
        let heading = block.lines().next().and_then(|line| line.strip_prefix("# ")).filter(|it| it.ends_with(language));
        match (language, heading) {
            ("toml" | "csv", Some(heading)) => match heading.strip_prefix("Add to ") {
                Some(name) => desk.write(name, desk.read(name) + "\n" + block),
                None => desk.write(heading, block),
            },
            ("toml", None) => assert!(plays(&desk, block), "this example does not play:\n{block}"),
            ("sh", _) => {
                for command in commands(block) {
                    let status = command.split_once("# exit status ").map_or(0, |(_, status)| status.parse().unwrap());
                    let Done { out, err, .. } = desk.shell(&command).exits(status);
                    (count, output) = (count + 1, err + &out);
                }
            }
            ("text", _) if check_quotes => {
                let is_quoted = block.split("…\n").try_fold(&*output, |rest, part| Some(rest.split_once(part)?.1));
                assert!(is_quoted.is_some(), "the page quotes:\n{block}\nbut munus says:\n{output}");
            }
            _ => {}
        }
    }
    count
}

fn percentages(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_digit() && !".%".contains(letter))
        .flat_map(|word| word.split_inclusive('%'))
        .map(|word| word.trim_start_matches('.'))
        .filter(|word| word.ends_with('%'))
}

#[test]
fn the_commands_of_the_readme_run() {
    assert!(follow(&fs::read_to_string(project("README.md")).unwrap(), false) > 0);
}

#[test]
fn the_tutorial_shows_what_munus_says() {
    let page = fs::read_to_string(project("docs/tutorial.md")).unwrap();
    assert!(follow(&page, true) > 0);
    // All but the level of the intervals and the house rule's own number are results.
    let shown: Vec<&str> = blocks(&page).flat_map(|(_, block)| percentages(block)).collect();
    for figure in page.split("```").step_by(2).flat_map(percentages).filter(|it| !["95%", "35%"].contains(it)) {
        assert!(shown.contains(&figure), "no block shows the {figure} that the prose quotes");
    }
}

#[test]
fn a_campaign_is_kept_as_its_page_says() {
    assert!(follow(&fs::read_to_string(project("docs/book.md")).unwrap(), true) > 0);
}

#[test]
fn the_page_on_output_shows_what_munus_says() {
    assert!(follow(&fs::read_to_string(project("docs/output.md")).unwrap(), true) > 0);
}

#[test]
fn the_commands_and_examples_of_every_other_page_run() {
    // These have tests of their own.
    const OWN: [&str; 4] = ["tutorial.md", "book.md", "output.md", "house-rules.md"];
    let is_other = |page: &std::path::PathBuf| !OWN.iter().any(|it| page.ends_with(it));
    let pages = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|ending| ending == "md")).filter(is_other);
    assert!(pages.map(|page| follow(&fs::read_to_string(page).unwrap(), false)).sum::<usize>() > 0);
}

#[test]
fn the_gallery_is_current() {
    let mut check = Command::new(project("reports/make.sh"));
    Done::of(check.arg("--check").env("MUNUS", env!("CARGO_BIN_EXE_munus"))).ok();
}

#[test]
fn every_link_leads_to_a_file() {
    let docs = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|page| page.extension().is_some_and(|ending| ending == "md"));
    for page in docs.chain(["README.md", "scenarios/README.md", "reports/README.md"].map(project)) {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(link.contains("://") || page.with_file_name(link).exists(), "{page:?} links to {link}");
        }
    }
}
