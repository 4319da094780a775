//! A warning reaches whoever relies on the figure, and `--strict` makes it an error.

use crate::desk::{Desk, KINDS, munus};
use crate::examples::scenarios;

const DUEL: &str = "kind = 'duel'\nfighters = { a = {}, b = {} }\ntrials = 200";
const CHECK: &str = "checks = [{ metric = 'draw_rate', max = 1 }]";
/// An idle key, which each of these commands warns of, on line 2.
const SLIP: &str = "test.retries = 1";
const ANSWERING: [&str; 10] = [
    "run duel.toml",
    "run duel.toml --exact",
    "compare duel.toml --with duel.hit_bonus=4",
    "sweep duel.toml --vary duel.hit_bonus=3..4",
    "sensitivity duel.toml",
    "readings duel.toml",
    "tune duel.toml --target draw_rate=0..1 --vary duel.hit_bonus=3..4",
    "check duel.toml --junit checks.xml",
    "mercy campaign.toml",
    "card campaign.toml --trials 10",
];

fn slipped() -> Desk {
    let desk = Desk::with("duel.toml", format!("\n{SLIP}\n{DUEL}\n{CHECK}"));
    desk.write("campaign.toml", format!("kind = 'campaign'\n{SLIP}\ncampaign.roster = 'men.csv'"));
    desk.write("men.csv", "stable,name,type,skill\nCapua,Felix,velite,1\nPompeii,Verus,velite,1\n");
    desk
}

/// The folder itself may have been made, to find out before the work whether it can be written.
fn has_no_report(desk: &Desk) -> bool {
    std::fs::read_dir(desk.path("report")).into_iter().flatten().count() == 0
}

#[test]
fn the_json_of_every_command_holds_the_warnings_even_when_quiet() {
    let desk = slipped();
    for command in ANSWERING.into_iter().chain(["replay duel.toml", "rules duel.toml"]) {
        let done = desk.munus(&format!("{command} --format json --quiet")).exits(0);
        assert_eq!(done.err, "", "{command}");
        let json = done.json();
        let [warning] = &json["warnings"].as_array().expect(command)[..] else { panic!("{command}: {json}") };
        assert!(warning["message"].as_str().unwrap().contains("`[test]` has no effect"), "{command}");
        assert!(warning["help"].as_str().unwrap().contains("remove it"), "{command}");
        assert!(command.contains(warning["file"].as_str().unwrap()) && warning["line"] == 2, "{command}");
    }
    assert_eq!(munus("odds 1d6 --format json --strict").exits(0).json()["warnings"], serde_json::json!([]));
}

#[test]
fn strict_refuses_and_writes_nothing() {
    let desk = slipped();
    let folders = ANSWERING.map(|command| format!("{command} --out report"));
    let others = ["replay duel.toml", "rules duel.toml", "run duel.toml --shard 1/2"].map(String::from);
    for command in folders.into_iter().chain(others) {
        let done = desk.munus(&format!("{command} --strict --quiet"));
        assert_eq!(done.out, "", "{command}");
        done.refused(&["error: `[test]` has no effect", "`--strict`"]);
        assert!(has_no_report(&desk) && !desk.path("checks.xml").exists(), "{command}");
    }
}

#[test]
fn strict_refuses_what_only_the_outcome_shows() {
    let desk = Desk::with("duel.toml", format!("{DUEL}\nduel.max_attacks = 2"));
    let done = desk.munus("run duel.toml --out report --strict");
    assert_eq!(done.out, "");
    done.refused(&["reach `max_attacks`"]);
    assert!(has_no_report(&desk));
}

#[test]
fn the_page_and_markdown_lead_with_the_warnings_as_text() {
    let desk = Desk::with("duel.toml", format!("{DUEL}\nduel.endings.'<i>' = 'turn > 500'"));
    let markdown = desk.munus("run duel.toml --out report --rows none --quiet --format markdown").ok();
    assert!(markdown.lines().nth(2).unwrap().starts_with("> Warning at duel.toml:4: the ending"), "{markdown}");
    let page = desk.read("report/report.html");
    let (top, _) = page.split_once("<section id=\"findings\">").unwrap();
    assert!(top.contains("Warning at duel.toml:4: the ending `&lt;i&gt;` never occurs"), "{top}");
}

#[test]
fn merged_shards_warn_as_the_whole_run_does() {
    let rules = "duel.endings = { never = 'turn > 500', seldom = '1d500 == 1' }\nvariants.short.duel.max_attacks = 4";
    let desk = Desk::with("duel.toml", format!("{DUEL}\n{SLIP}\n{rules}"));
    // The first shard is a single trial, which is too few to meet `seldom`.
    let shards = ["1/200", "2/200", "2/100", "2/50", "2/25", "3/25", "4/25", "5/25", "2/5", "3/5", "4/5", "5/5"];
    for (file, part) in shards.iter().enumerate() {
        desk.write(&format!("{file}.shard"), desk.munus(&format!("run duel.toml --shard {part}")).ok());
    }
    let whole = desk.munus("run duel.toml --format json").exits(0);
    assert_eq!(whole.json()["warnings"].as_array().unwrap().len(), 3, "{}", whole.err);
    let files: String = (0..shards.len()).map(|file| format!(" {file}.shard")).collect();
    let merged = desk.munus(&format!("merge {files} --format json")).exits(0);
    assert_eq!(merged.out, whole.out);
    assert_eq!(merged.err, whole.err);
    desk.munus(&format!("merge {files} --strict")).refused(&["`never` never occurs"]);
}

/// The recipes are held to this where they are played, in `cookbook`.
#[test]
fn no_example_or_template_warns() {
    for file in scenarios("scenarios") {
        munus(&format!("run {file} --trials 200 --strict")).ok();
    }
    for kind in KINDS {
        let desk = Desk::with("it.toml", munus(&format!("new {kind}")).ok());
        desk.munus("run it.toml --trials 300 --strict").ok();
    }
}
