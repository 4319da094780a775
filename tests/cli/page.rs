//! `report.html`, as text and in a browser.

use std::fs;
use std::process::Command;

use crate::desk::{Desk, Done, project};

const DUEL: &str = r#"
kind = "duel"
title = "<script>document.body.id = 'run'</script> & a title that is far too long for one line of a phone"
trials = 500
[duel]
hit_bonus = 5
[fighters."Marcus Attilius of the school of Capua who was never beaten in the amphitheatre at Nola"]
[fighters.WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW]
melee = 50
[variants."a variant with a name that explains at some length what it does"]
duel.knockout_at = 60
[[checks]]
metric = "win_rate.*"
min = "1%"
"#;

fn section<'a>(page: &'a str, id: &str) -> &'a str {
    page.split(&format!("<section id=\"{id}\">")).nth(1).unwrap().split("</section>").next().unwrap()
}

#[test]
fn the_page_has_its_parts_in_order_and_needs_no_other_file() {
    let desk = Desk::with("s.toml", DUEL);
    desk.munus("run s.toml --out out").ok();
    let page = desk.read("out/report.html");
    let parts: Vec<_> = page.split("<section id=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(parts, ["changes", "findings", "charts", "figures", "house-rules", "rulings", "repeat"]);
    assert!(["<script", "src=", "href=", "url("].iter().all(|outside| !page.contains(outside)));

    assert!(section(&page, "findings").contains("of duels <span class=\"range\">("), "{page}");

    let rule = section(&page, "house-rules").split("<tr>").find(|row| row.contains(">duel.hit_bonus<")).unwrap();
    assert!(rule.contains("\"Here\"><code>5<") && rule.contains("\"Rule book\"><code>3<"), "{rule}");
    let rulings = section(&page, "rulings");
    assert!(rulings.contains("duel.maim_at") && !rulings.contains("morituri."), "{rulings}");
}

const CROWD: &str = "kind = 'mercy'\ntitle = 'As printed'\ncases.old.rank = 'veteranus'\n";

/// The title, the changes and the findings of a command's page, without their tags.
fn first_screen(desk: &Desk, line: &str) -> String {
    desk.munus(&format!("{line} --exact --out out")).ok();
    let page = desk.read("out/report.html");
    let findings = section(&page, "findings");
    let top = &page[page.find("<h1>").unwrap()..page.find(findings).unwrap() + findings.len()];
    let text: String = top.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect();
    text.replace("&quot;", "\"").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn opens_with(desk: &Desk, line: &str, words: &str) {
    let found = first_screen(desk, line);
    assert!(found.starts_with(words), "{found}");
}

#[test]
fn the_first_screen_says_whose_each_change_and_finding_is() {
    let desk = Desk::with("it.toml", format!("{CROWD}variants.kind.mercy.threshold = 5"));
    let words = "As printed The change \"kind\" Roll needed to be spared: from 7 to 5. As it stands, ";
    opens_with(&desk, "run it.toml", words);
}

#[test]
fn no_title_or_about_stands_alone_over_changed_rules() {
    let desk = Desk::with("it.toml", CROWD);
    assert!(!first_screen(&desk, "run it.toml").contains("hange"));
    let set = "Changed for these figures Roll needed to be spared: from";
    opens_with(&desk, "run it.toml --set mercy.threshold=3", &format!("As printed (with changes) {set} 7 to 3."));
    desk.munus("run it.toml --exact --set mercy.threshold=3 --format markdown")
        .says(&["(with changes)", "from 7 to 3."]);
    desk.write("heir.toml", "extends = 'it.toml'\ncases.old.rank = 'tiro'");
    opens_with(&desk, "run heir.toml", "As printed House rules Rank of old: from veteranus to tiro.");
    desk.write("kind.toml", "extends = 'it.toml'\nabout = 'A 5 spares.'\nmercy = { threshold = 5, roll = '1d8' }");
    let words = format!("As printed (with changes) House rules A 5 spares. {set} 5 to 3.");
    opens_with(&desk, "run kind.toml --set mercy.threshold=3", &words);
}

#[test]
fn a_variant_shows_all_its_changes_or_how_many_more() {
    let desk = Desk::with("it.toml", CROWD);
    desk.write("kind.toml", "about = 'Kinder.'\nmercy = { threshold = 5, spared = 'usual or roll == 1' }");
    let found = first_screen(&desk, "compare it.toml kind.toml");
    assert!(
        found.contains("Kinder. Roll needed to be spared: from 7 to 5.")
            && found.contains("now the usual or roll is 1."),
        "{found}"
    );
    let cases: String = (0..30).map(|case| format!("cases.c{case}.dealt = {case}\n")).collect();
    desk.write("many.toml", format!("about = 'More men.'\n{cases}"));
    let found = first_screen(&desk, "compare it.toml many.toml");
    assert!(found.contains(&format!("And {} more.", 30 - found.matches("Wounds dealt of ").count())), "{found}");
    // A whole file differs by the rules that it lacks too.
    desk.write("ours.toml", "extends = 'it.toml'\nmercy = { luck = 2, threshold = 'usual - luck' }");
    let found = first_screen(&desk, "compare ours.toml it.toml");
    assert!(found.contains("\"it\" Roll needed to be spared: now 7. Luck: left out."), "{found}");
}

#[test]
fn a_rule_that_another_builds_on_keeps_its_sentence() {
    let desk = Desk::with("it.toml", format!("extends = ['one.toml', 'two.toml']\n{CROWD}"));
    desk.write("one.toml", "about = 'A 5 spares.'\nmercy.threshold = 5");
    desk.write("two.toml", "about = 'Feasts help.'\nmercy.threshold = 'usual - 1'");
    opens_with(&desk, "run it.toml", "As printed House rules A 5 spares. Feasts help.");
    desk.munus("rules it.toml mercy.threshold").says(&["A 5 spares", "Feasts help"]);
}

#[test]
fn a_page_and_its_charts_show_no_code_before_the_figures() {
    let desk = Desk::with("it.toml", "kind = 'campaign'\ntrials = 20\ncampaign.games = 2");
    desk.write("own.toml", "extends = 'it.toml'\nvariants.kind_crowd.mercy.threshold = 'usual - 4'");
    for (line, words) in [
        ("run it.toml", "stable 1"),
        ("run own.toml", "With &quot;kind crowd&quot;, "),
        ("compare it.toml --with mercy.threshold=2", "With the roll needed to be spared changed from 7 to 2, the "),
        ("compare it.toml --with mercy.threshold=7", "Roll needed to be spared: still 7."),
        (
            "sweep it.toml --vary mercy.threshold=2,7 --metric loser_death_rate",
            "with the roll needed to be spared at 2",
        ),
    ] {
        desk.munus(&format!("{line} --out out")).exits(0);
        let page = desk.read("out/report.html");
        let top = &page[page.find("<h1>").unwrap()..page.find("<section id=\"figures\">").unwrap()];
        let text: String = top.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect();
        assert!(text.contains(words), "{line}: {text}");
        for code in ["_", "=", "mercy.", "base", "variant", "usual -"] {
            assert!(!text.contains(code), "{line} shows {code}: {text}");
        }
        assert!(!page.contains(" open>\n<summary>House rules"));
    }
}

#[test]
fn a_fall_is_told_without_signs_and_the_terminal_keeps_its_codes_in_tables() {
    let desk = Desk::with("it.toml", CROWD);
    let out = desk.munus("compare it.toml --with mercy.threshold=8 --trials 2000").says(&["spared.old"]).out;
    let said = out.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        said.contains("With the roll needed to be spared changed from 7 to 8, ")
            && said.contains("Players would notice")
    );
    let fall = said.split_once(", by ").unwrap().1.split_once(')').unwrap().0;
    let numbers: Vec<f64> = fall.split([' ', '(']).filter_map(|word| word.parse().ok()).collect();
    // One face of six is 16.7 points.
    assert!(
        matches!(numbers[..], [size, low, high] if 12.0 < low && low < size && size < high && high < 21.0),
        "{fall}"
    );
}

#[test]
fn the_command_on_the_page_repeats_it() {
    let desk = Desk::with("it's.toml", DUEL);
    desk.munus(r#"run "it's.toml" --seed random --set 'duel.roll="2d50 + 1"' --out out"#).ok();
    let page = desk.read("out/report.html");
    let command = section(&page, "repeat").split(['<', '>']).find_map(|text| text.strip_prefix("munus ")).unwrap();
    fs::remove_dir_all(desk.path("out")).unwrap();
    desk.munus(&command.replace("&quot;", "\"").replace("&#x27;", "'").replace("&#x2f;", "/")).ok();
    assert!(desk.read("out/report.html") == page);
}

#[test]
fn the_page_shows_none_of_the_senders_folders() {
    let (desk, other) = (Desk::new(), Desk::with("far.toml", DUEL));
    let far = other.path("far.toml").display().to_string();
    desk.write("near/s.toml", format!("extends = '{far}'\nweapons.sica.damage = 4"));
    desk.munus(&format!("run '{}' --out '{}'", desk.path("near/s.toml").display(), desk.path("out").display())).ok();
    let page = desk.read("out/report.html").replace("&#x2f;", "/");
    assert!(page.contains("munus run near/s.toml --out out") && page.contains("far.toml"));
    assert!([desk, other].iter().all(|desk| !page.contains(&*desk.path("").to_string_lossy())));
}

#[test]
fn no_part_of_a_rosters_folder_shows_in_a_change_or_a_chart() {
    let desk = Desk::with("s.toml", "kind = 'campaign'\ntrials = 10\ncampaign.roster = 'under-way.csv'");
    let roster = fs::read(project("scenarios/iacta-alea-est/under-way.csv")).unwrap();
    desk.write("under-way.csv", &roster);
    let folder = "secret".repeat(12);
    let far = Desk::new();
    let [a, b] = ["a.csv", "b.csv"].map(|name| {
        far.write(&format!("{folder}/{name}"), &roster);
        far.path(&folder).join(name).display().to_string()
    });
    let compare = format!("compare s.toml --with 'campaign.roster=\"{a}\"' --with 'campaign.roster=\"{b}\"'");
    for line in [compare, format!("sweep s.toml --vary 'campaign.roster={a},{b}'")] {
        desk.munus(&format!("{line} --out out")).exits(0);
        assert!(desk.read("out/report.html").contains("a.csv"));
        for file in fs::read_dir(desk.path("out")).unwrap().map(|entry| entry.unwrap().path()) {
            let is_shown = file.extension().is_some_and(|ending| ending == "html" || ending == "svg");
            assert!(!is_shown || !fs::read_to_string(&file).unwrap().contains("secret"), "{}", file.display());
        }
    }
}

#[test]
#[ignore = "needs Chromium on PATH"]
fn in_a_browser_nothing_is_clipped_or_overlaps() {
    let desk = Desk::with("s.toml", DUEL);
    desk.write("types.toml", "kind = 'tournament'\ntrials = 50");
    desk.write("campaign.toml", "kind = 'campaign'\ntrials = 20");
    desk.write("morituri.toml", "kind = 'morituri'\ntrials = 500");
    for file in ["under-way.toml", "under-way.csv"] {
        desk.write(file, fs::read(project("scenarios/iacta-alea-est").join(file)).unwrap());
    }
    let lines = [
        "run s.toml",
        "run types.toml",
        "run campaign.toml",
        "compare s.toml --with fighter.health=10 --with duel.maim_at=10",
        "sweep s.toml --vary duel.hit_bonus=0..9",
        "sweep s.toml --vary duel.hit_bonus=0..9 --vary fighter.health=10..50:10",
        "sensitivity s.toml --metric attacks",
        "readings s.toml",
        "tune s.toml --target attacks=10..11 --vary fighter.health=1..60",
        "check s.toml",
        "card under-way.toml --trials 50",
        "run morituri.toml",
        "mercy",
        "odds 3d6",
        "breakdown campaign.toml --by class",
        "compare campaign.toml --with mercy.threshold=5",
        "run s.toml --set duel.maim_at=10 --set duel.roll=2d50 --set 'duel.damage=if(turn > 3, usual + 1d4, usual)'",
    ];
    let mut pages = serde_json::Map::new();
    for line in lines {
        desk.munus(&format!("{line} --out out")).ok();
        pages.insert(line.into(), desk.read("out/report.html").into());
    }
    let long = "W".repeat(40);
    let men =
        format!("stable,name,type,skill\nCapua,Celadus,thracian,24\nCapua,{long},samnite,9\n{long},Flamma,secutor,22");
    desk.write("men.csv", men);
    desk.write("club.toml", "kind = 'campaign'\ncampaign = { roster = 'men.csv', healing = 'usual + 5' }");
    desk.write("sheet.csv", format!("first,second,winner,ending,first wounds\nFlamma,{long},Flamma,killed,50"));
    for (line, folder) in [("card club.toml", "night"), ("record club.toml sheet.csv", "book")] {
        desk.munus(&format!("{line} --trials 50 --out {folder}")).exits(0);
        for file in ["report.html", "stables/Capua.html", "keeper.html"].map(|file| format!("{folder}/{file}")) {
            pages.insert(file.clone(), desk.read(&file).into());
        }
    }
    let views = 5 * pages.len();
    let pages = serde_json::Value::from(pages).to_string().replace('<', "\\u003c");
    let inspector = fs::read_to_string(project("tests/cli/page.js")).unwrap();
    desk.write("all.html", format!("<meta charset=utf-8><body><script>const pages = {pages};\n{inspector}</script>"));
    let seen = Done::of(chromium(&desk).arg("--dump-dom").arg(desk.path("all.html"))).ok();
    let verdict = seen.split("<output>").nth(1).and_then(|rest| rest.split("</output>").next());
    assert_eq!(verdict, Some(format!("{views} views, no faults").as_str()));
}

fn chromium(desk: &Desk) -> Command {
    let is_there = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    let name = ["chromium", "chromium-browser", "google-chrome"].into_iter().find(is_there);
    let mut chromium = Command::new(name.expect("Chromium is on PATH"));
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.arg(format!("--user-data-dir={}", desk.path("profile").display()));
    // As root it starts in no other way.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&fs::metadata(desk.path("")).unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium
}
