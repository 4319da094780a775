//! The pages of `card` and `record`, and who may see what.

use std::fs;

use crate::desk::Desk;

/// Each secret is a number or a word that stands nowhere else.
const MEN: &str = "Stable,Name,Type,Skill,Wounds
Capua,Celadus,Thracian,7311,0
Capua,Priscus,Samnite,7322,0
Ravenna,Flamma,Secutor,7334,0
Ravenna,Verus,Myrmillo,7345,10
";
const RULES: &str = "kind = 'campaign'
title = 'Thursday games'
seed = 918273
[campaign]
roster = 'men.csv'
games = 3
berths = 2
bout = 'quick'
nerve = 4
recruit_skill = '1d2 + 6650'
healing = '1d2 + nerve'
[auction]
threshold = 99
[stables.Capua]
fights = 'wounds <= 8811'
effects.capuan_trick = { at = 'after_games', when = 'skill == nerve + 9000', then = 'wounds = 0' }
[stables.Ravenna]
fights = 'wounds <= 8822'
effects.ravennan_trick = { at = 'after_games', when = 'skill == 8833', then = 'wounds = 0' }
";
const SHEET: &str = "First,Second,Winner,Ending,First wounds,Second wounds,Spared,Weather
Celadus,Flamma,Celadus,yielded,20%,70%,yes,wet
Verus,Priscus,Verus,killed,30%,100%,,
";
const CAPUAS: [&str; 3] = ["731", "732", "665"];
const RAVENNAS: [&str; 2] = ["733", "734"];
const KEYS: [&str; 5] = ["8811", "8822", "8833", "_trick", " trick"];
const KEEPERS: [&str; 8] = ["918273", "seed", "Warning", "eather", "munus card", "munus record", "--", "±"];

fn club(rules: &str) -> Desk {
    let desk = Desk::with("table.toml", rules);
    desk.write("men.csv", MEN);
    desk.write("sheet.csv", SHEET);
    desk
}

fn evening(rules: &str) -> Desk {
    let desk = club(rules);
    desk.munus("card table.toml --trials 6000 --out night").exits(0);
    desk.munus("record table.toml sheet.csv --trials 20 --seed 918273 --out book").exits(0);
    desk.munus("card book/campaign.toml --trials 50 --out next").exits(0);
    desk
}

/// A page's source without its style sheet, which is the same for all, and without the places of its charts' marks.
fn source(desk: &Desk, file: &str) -> String {
    let page = desk.read(file);
    let (head, rest) = page.split_once("<style>").unwrap();
    let page = head.to_owned() + rest.split_once("</style>").unwrap().1;
    let mut parts = page.split("<svg");
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |all, part| {
        let (chart, rest) = part.split_once("</svg>").unwrap();
        all + &words(chart) + rest
    })
}

fn words(html: &str) -> String {
    let pieces = html.split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
    pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn lacks(desk: &Desk, file: &str, secrets: &[&[&str]]) {
    let page = source(desk, file);
    for secret in secrets.concat() {
        assert!(!page.contains(secret), "{file} has {secret}: {page}");
    }
}

#[track_caller]
fn shows(desk: &Desk, file: &str, phrases: &[&str]) {
    let page = words(&source(desk, file));
    for phrase in phrases {
        assert!(page.contains(phrase), "{file} lacks {phrase}: {page}");
    }
}

#[test]
fn no_players_file_holds_a_secret() {
    let desk = evening(RULES);
    for folder in ["night", "book", "next"] {
        lacks(&desk, &format!("{folder}/report.html"), &[&CAPUAS[..2], &["6651", "6652"], &RAVENNAS, &KEYS, &KEEPERS]);
        lacks(&desk, &format!("{folder}/stables/Capua.html"), &[&RAVENNAS, &KEYS, &KEEPERS]);
        lacks(&desk, &format!("{folder}/stables/Ravenna.html"), &[&CAPUAS, &KEYS, &KEEPERS]);
        shows(&desk, &format!("{folder}/keeper.html"), &["731", "734", "8811", "8822", "8833", "918273", "munus "]);
    }
    shows(&desk, "book/keeper.html", &["Warning"]);
}

/// A quick bout is won with 50% plus the lead in skill: Flamma has 73% against Celadus, who has 27%.
#[test]
fn the_pages_tell_each_reader_his_part() {
    let desk = evening(&RULES.replace("nerve = 4", "nerve = 4\nmatch = \"id + foe.id == 4\""));
    let bout = "Celadus Capua, veteranus Flamma Ravenna, veteranus 30%";
    shows(&desk, "night/report.html", &[bout, "Verus myrmillo veteranus 10%", "Healing of serious wounds"]);
    shows(&desk, "night/stables/Ravenna.html", &["Flamma Ravenna, veteranus Celadus Capua, veteranus 70%", "7345"]);
    for file in ["book/report.html", "next/report.html"] {
        shows(&desk, file, &["Capua 0 1 1 1", "Ravenna 0 1 1 0", "Priscus Capua killed"]);
    }
    shows(&desk, "book/report.html", &["Priscus of Capua died."]);
    shows(
        &desk,
        "book/stables/Capua.html",
        &["Priscus died.", "Skill from 7311 to 7313", "Joins with skill 665", "1d2"],
    );
    shows(&desk, "book/stables/Ravenna.html", &["Skill from 7334 to 7335; wounds from 0% to 6", "healing: 1d2"]);
    lacks(&desk, "book/stables/Capua.html", &[&["healing"]]);
}

#[test]
fn a_run_or_a_comparison_lists_no_skill_and_no_stables_keys() {
    let desk = evening(RULES);
    let lines = [
        "run table.toml --set stables.Capua.preferred_berths=8844",
        "run book/campaign.toml",
        "compare book/campaign.toml --with 'stables.Capua.fights=wounds < 8844' --with=stables.Ravenna.fights=8844>1",
        "compare book/campaign.toml table.toml",
    ];
    for line in lines {
        desk.munus(&format!("{line} --trials 20 --out out")).exits(0);
        lacks(&desk, "out/report.html", &[&["7311", "7313", "7335", "7347", "8844"], &KEYS]);
    }
    assert!(desk.munus("run table.toml --trials 20 --format json").exits(0).out.contains("8811"));
}

#[test]
fn open_hands_show_skills_and_keys() {
    let desk = evening(&RULES.replace("nerve = 4", "nerve = 4\nsecrets = false"));
    shows(&desk, "night/report.html", &["7311", "7345", "8811", "8822"]);
    lacks(&desk, "book/report.html", &[&["918273", "Warning", "munus record"]]);
    desk.munus("run table.toml --trials 20 --out out").exits(0);
    shows(&desk, "out/report.html", &["8811"]);
}

#[test]
fn a_scenarios_own_key_called_secrets_is_refused() {
    for own in ["secrets = 3", "secrets = false\nperishes = 'secrets'"] {
        let desk = club(&RULES.replace("nerve = 4", &format!("nerve = 4\n{own}")));
        desk.munus("card table.toml --trials 9").refused(&["secrets", "another name"]);
    }
}

#[test]
fn any_stable_has_a_safe_file_that_the_next_run_replaces() {
    let desk = Desk::with("it.toml", "kind = 'campaign'\ncampaign.roster = 'men.csv'");
    let roster = |stables: &[&str]| {
        let rows = stables.iter().enumerate().map(|(at, stable)| format!("{stable},<i>Man {at},thracian,5\n"));
        desk.write("men.csv", format!("stable,name,type,skill\n{}", rows.collect::<String>()));
        desk.munus("card it.toml --trials 9 --out out").exits(0);
        let files = fs::read_dir(desk.path("out/stables")).unwrap();
        let mut names: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    };
    let names = roster(&["/x", "CON", "X", "<b>Rome"]);
    assert_eq!(names, ["CON-stable.html", "X.html", "b-Rome.html", "x-2.html"]);
    for file in ["report.html", "keeper.html", "stables/b-Rome.html"] {
        lacks(&desk, &format!("out/{file}"), &[&["<b>", "<i>"]]);
    }
    assert!(desk.read("out/.munus-files").contains(" stables/X.html\n"));
    assert_eq!(roster(&["Capua", "Nola"]), ["Capua.html", "Nola.html"]);
    desk.write("men.csv", "stable,name,type,skill\n../x,Celadus,thracian,5\nNola,Verus,thracian,5");
    desk.munus("card it.toml --out out").refused(&["holds a dot"]);
    desk.munus("odds 1d6 --out out").exits(0);
    assert!(!desk.path("out/stables").exists() && !desk.path("out/keeper.html").exists());
}
