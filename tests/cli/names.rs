//! Names and titles stay text in everything that munus writes.

use std::fs;

use crate::desk::Desk;

/// Each of its names means something to HTML, XML, Markdown, a spreadsheet, a terminal or a file system.
const CAMPAIGN: &str = r#"
kind = "campaign"
title = "</title><script>]]>\u001b[2J"
[campaign]
roster = "men.csv"
games = 2
[stables."<script>]]>|"]
[stables."=1+1"]
[variants."/up|<script>"]
mercy.threshold = 3
[[checks]]
metric = "win_rate.*"
max = "1%"
"#;

const MEN: &str = "stable,name,type,skill
<script>]]>|,../../<script>,thracian,10
<script>]]>|,@SUM(A1),velite,20
=1+1,=2|2,samnite,15
=1+1,-]]>,secutor,5
";

const COMMANDS: [&str; 6] = [
    "run s.toml --trials 40 --rows csv",
    "compare s.toml ..=.toml --trials 40",
    "sweep s.toml --vary mercy.threshold=5..6 --vary campaign.games=1..2 --metric alive.* --trials 40",
    "readings s.toml --metric alive.* --trials 10",
    "card s.toml --trials 40",
    "check s.toml --trials 1000 --junit out/checks.xml",
];

fn desk() -> Desk {
    let desk = Desk::with("s.toml", CAMPAIGN);
    desk.write("men.csv", MEN);
    desk.write("..=.toml", "[mercy]\nthreshold = 4");
    desk
}

fn assert_inert(name: &str, text: &str) {
    match name.rsplit('.').next().unwrap() {
        "html" | "svg" | "xml" => assert!(["<script", "]]>", "\u{1b}"].iter().all(|it| !text.contains(it)), "{name}"),
        "csv" => {
            let records = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).into_records();
            for record in records.map(Result::unwrap) {
                let runs = |cell: &&str| cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
                assert_eq!(record.iter().find(runs), None, "{name}");
            }
        }
        "md" => {
            assert!(!text.contains("<script") && !text.contains('\u{1b}'), "{name}");
            for table in text.split("\n\n").filter(|block| block.starts_with('|')) {
                let mut bars = table.lines().map(|row| row.replace(r"\|", "").matches('|').count());
                let first = bars.next();
                assert!(bars.all(|count| Some(count) == first), "{name}:\n{table}");
            }
        }
        _ => {}
    }
}

#[test]
fn in_every_file() {
    for line in COMMANDS {
        let desk = desk();
        let done = desk.munus(&format!("{line} --format markdown --all --out out"));
        assert_inert(&format!("{line}.md"), &done.exits(line.starts_with("check").into()).out);
        assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 4, "{line} wrote outside its folder");
        let files = ["out", "out/stables"].into_iter().flat_map(|folder| fs::read_dir(desk.path(folder))).flatten();
        for file in files.map(Result::unwrap).filter(|file| file.path().is_file()) {
            let bytes = fs::read(file.path()).unwrap();
            assert_inert(&format!("{line}: {}", file.file_name().display()), &String::from_utf8_lossy(&bytes));
        }
        assert!(desk.read("out/report.html").contains("&lt;script&gt;]]&gt;"), "{line}");
    }
}

#[test]
fn in_stories_and_lists_of_rules() {
    let desk = desk();
    for line in ["replay s.toml --with mercy.threshold=1", "rules s.toml"] {
        assert_inert(&format!("{line}.md"), &desk.munus(&format!("{line} --format markdown")).ok());
        assert_inert(&format!("{line}.csv"), &desk.munus(&format!("{line} --format csv")).ok());
        assert!(!desk.munus(line).ok().contains('\u{1b}'), "{line}");
    }
}
