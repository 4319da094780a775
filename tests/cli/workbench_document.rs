//! The workbench's edits of a scenario's text, its house rules, and opening files.

use base64::prelude::{BASE64_STANDARD, Engine};
use munus::{MemoryFiles, Scenario};
use serde_json::{Value, json};

use crate::desk::{Desk, project};

const DUEL: &str = "kind = \"duel\"\n\n[fighters.a]\nskill = 40  # percent\n\n[fighters.b]\n\n# Ours.\n[variants.x]\nfighters.A.skill = 50\n";
const ROSTER: &str = "stable,name,type,skill\nOstia,Felix,thracian,20\nCapua,Celer,secutor,20\n";

fn ask(request: &Value) -> Value {
    serde_json::from_str(&munus::workbench::reply(&request.to_string(), |_, _, _| {})).unwrap()
}

fn scenario(text: &str) -> Value {
    json!({ "name": "s.toml", "text": text, "files": [] })
}

fn try_edit(text: &str, edit: Value) -> Value {
    ask(&json!({ "do": "edit", "scenario": scenario(text), "edits": [edit] }))
}

fn edit(text: &str, edit: Value) -> String {
    let reply = try_edit(text, edit.clone());
    reply["ok"]["text"].as_str().unwrap_or_else(|| panic!("{edit}: {reply}\n{text}")).to_owned()
}

fn set(text: &str, path: &[&str], value: &str) -> String {
    edit(text, json!({ "op": "set", "path": path, "value": value }))
}

fn switch(text: &str, id: &Value, is_on: bool) -> String {
    edit(text, json!({ "op": "switch", "id": id, "is_on": is_on }))
}

fn house_rules(text: &str) -> Value {
    ask(&json!({ "do": "house_rules", "scenario": scenario(text) }))["ok"].take()
}

fn cause(reply: &Value) -> &str {
    reply["problems"][0]["cause"].as_str().unwrap_or_else(|| panic!("{reply}"))
}

fn template(folder: &str) -> String {
    std::fs::read_to_string(project(&format!("src/games/{folder}/template.toml"))).unwrap()
}

fn meaning(text: &str) -> toml::Table {
    text.parse().unwrap()
}

fn open(files: &[(&str, &[u8])]) -> Value {
    let files: Vec<_> =
        files.iter().map(|(name, bytes)| json!({ "name": name, "base64": BASE64_STANDARD.encode(bytes) })).collect();
    ask(&json!({ "do": "open", "files": files }))
}

#[test]
fn a_setting_comes_and_goes_however_the_text_is_written() {
    let braces = "kind = 'duel'\nfighters = { a = { skill = 40 }, b = {} }";
    let dotted = "kind = 'duel'\nfighters.a.skill = 40\nfighters.b.skill = 40\n";
    for text in [DUEL, &DUEL.replace('\n', "\r\n"), braces, dotted] {
        for path in [&["fighters", "A", "health"][..], &["fighters", "b", "health"], &["duel", "max_rounds"]] {
            let changed = set(text, path, "7");
            let top = toml::Value::Table(meaning(&changed));
            assert_eq!(path.iter().fold(&top, |it, key| &it[key.to_lowercase()]).as_integer(), Some(7));
            assert_eq!(edit(&changed, json!({ "op": "remove", "path": path })), text);
        }
    }
    assert!(set(DUEL, &["fighters", "a", "skill"], "1d6").contains("skill = \"1d6\"  # percent\n"));
    assert!(set(DUEL, &["duel", "hit"], "true").contains("[fighters.b]\n\n[duel]\nhit = true\n\n# Ours."));
    assert!(try_edit("kind = \n", json!({ "op": "remove", "path": ["seed"] }))["problems"][0]["span"].is_object());
}

#[test]
fn the_variants_follow_a_member() {
    let rename = |to: &str| json!({ "op": "rename", "path": ["fighters", "a"], "to": to });
    let renamed = meaning(&edit(DUEL, rename("O'Neil \"]#")));
    assert_eq!(renamed["variants"]["x"]["fighters"]["O'Neil \"]#"]["skill"].as_integer(), Some(50));
    assert_eq!(renamed["fighters"]["O'Neil \"]#"]["skill"].as_integer(), Some(40));
    assert!(cause(&try_edit(DUEL, rename("B"))).contains("another fighter"));
    assert!(cause(&try_edit(DUEL, rename(" "))).contains("needs a name"));
    let removed = edit(DUEL, json!({ "op": "remove", "path": ["fighters", "a"] }));
    assert_eq!(removed, "kind = \"duel\"\n\n[fighters.b]\n\n# Ours.\n[variants.x]\n");
}

#[test]
fn stand_ins_are_written_down_first() {
    let text =
        edit("kind = 'campaign'\ncampaign.stables = 2\n", json!({ "op": "add_table", "path": ["stables", "Ostia"] }));
    assert_eq!(text, "kind = 'campaign'\n\n[stables.stable_1]\n\n[stables.stable_2]\n\n[stables.Ostia]\n");
}

#[test]
fn every_recipe_pastes_binds_switches_and_goes() {
    let mut faults = Vec::new();
    for (folder, fewest) in
        [("campaign", 30), ("duel", 14), ("skirmish", 20), ("tournament", 16), ("skills/contest", 4)]
    {
        let text = template(folder);
        let offered = house_rules(&text);
        assert!(offered["recipes"].as_array().unwrap().len() >= fewest, "{folder}");
        for recipe in offered["recipes"].as_array().unwrap() {
            let on = edit(&text, json!({ "op": "paste", "text": recipe["text"], "title": recipe["name"] }));
            let rules = house_rules(&on)["rules"].take();
            assert_eq!((rules.as_array().unwrap().len(), &rules[0]["title"]), (1, &recipe["name"]), "{on}");
            assert_ne!(recipe["about"], "");
            let mut files = MemoryFiles::default();
            files.insert("s.toml", on.as_bytes());
            if let Err(error) = Scenario::load_from(files, "s.toml").and_then(|scenario| scenario.trials(1).run()) {
                faults.push(format!("{folder}, {}: {error}", recipe["name"]));
            }
            let off = switch(&on, &rules[0]["id"], false);
            assert_eq!(meaning(&off), meaning(&text), "{off}");
            assert_eq!(switch(&off, &rules[0]["id"], true), on);
            for either in [&on, &off] {
                assert_eq!(edit(either, json!({ "op": "remove_rule", "id": rules[0]["id"] })), text);
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn two_rules_never_share_a_key() {
    let paste = |title: &str| json!({ "op": "paste", "text": "duel.attack_rate = 'usual + 1'", "title": title });
    let one = edit(DUEL, paste("One"));
    assert_eq!(cause(&try_edit(&one, paste("Two"))), "“Two” and “One” both set `duel.attack_rate`");
    let id = house_rules(&one)["rules"][0]["id"].take();
    let two = edit(&switch(&one, &id, false), paste("Two"));
    assert!(cause(&try_edit(&two, json!({ "op": "switch", "id": id, "is_on": true }))).contains("both set"));
    let tuned =
        edit(&one, json!({ "op": "paste", "text": "[variants.t]\nduel.attack_rate = '2 * usual'", "title": null }));
    assert_eq!(meaning(&tuned)["duel"]["attack_rate"].as_str(), Some("2 * (usual + 1)"));
}

#[test]
fn a_rule_typed_by_hand_has_a_switch_and_can_be_altered_while_off() {
    let text = "kind = 'duel'\n[duel]\nmax_rounds = 9\nhit = 'usual and oops'\n[duel.effects.slip]\nat = 'turn'\nthen = [\n  'pass',\n]\n";
    let rules = house_rules(text)["rules"].take();
    assert_eq!(
        [&rules[0]["title"], &rules[1]["title"], &rules[2]],
        [&json!("Duel: hit"), &json!("Slip"), &Value::Null]
    );
    let off = switch(text, &rules[1]["id"], false);
    let condition = house_rules(&off)["rules"][1]["settings"][1].take();
    assert_eq!(condition["label"], "If");
    let altered = edit(&off, json!({ "op": "set", "path": condition["path"], "value": "hit" }));
    assert_eq!(meaning(&altered), meaning(&off));
    assert_eq!(
        meaning(&switch(&altered, &rules[1]["id"], true))["duel"]["effects"]["slip"]["when"].as_str(),
        Some("hit")
    );

    let add = json!({ "op": "add_effect", "table": ["duel", "effects"], "title": "Slip!\n", "at": "turn", "when": "", "then": ["pass"] });
    assert!(edit(text, add).ends_with("\n[duel.effects.slip_2]  # rule: Slip!\nat = \"turn\"\nthen = \"pass\"\n"));
}

#[test]
fn dropped_files_are_found_by_their_bare_names() {
    let main =
        "\u{feff}extends = '../ours/base.toml'\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let base = b"kind = 'campaign'\ncampaign.roster = 'men/table.csv'\n";
    let mut opened = open(&[("base.toml", base), ("table.csv", ROSTER.as_bytes()), ("main.toml", &main)]);
    let scenario = opened["ok"]["scenario"].take();
    assert_eq!([&scenario["name"], &scenario["text"]], ["main.toml", "extends = '../ours/base.toml'\n"]);
    // Only a scenario that loads knows the roster's stables.
    let add = json!([{ "op": "add_table", "path": ["stables", "ostia"] }]);
    assert!(cause(&ask(&json!({ "do": "edit", "scenario": scenario, "edits": add }))).contains("`Ostia`"));

    assert!(cause(&open(&[("a.toml", b"extends = ['x/b.toml', 'y/b.toml']")])).contains("one name"));
    assert!(cause(&open(&[("a.toml", base), ("b.toml", base)])).contains("two scenarios"));
    assert!(cause(&open(&[("a.png", b"\x89PNG\0")])).contains("`a.png` is neither"));
    assert!(cause(&open(&[("a.toml", b"")])).contains("empty"));
    assert!(cause(&open(&[("a.toml", &vec![b'#'; 1_000_001])])).contains("limit"));
}

#[test]
fn a_roster_or_some_rules_join_the_scenario_in_hand() {
    let mut opened = open(&[("table.csv", ROSTER.as_bytes())])["ok"].take();
    assert_eq!([&opened["scenario"], &opened["kinds"]], [&Value::Null, &json!(["campaign"])]);
    let text = edit(&template("campaign"), opened["edits"][0].take());
    assert_eq!(meaning(&text)["stables"].as_table().unwrap().len(), 1);
    let desk = Desk::with("s.toml", &text);
    desk.write("table.csv", ROSTER);
    desk.munus("run s.toml --trials 2").exits(0);

    let attach = open(&[("kind.toml", b"duel.max_rounds = 9")])["ok"]["edits"][0].take();
    let text = edit(DUEL, attach.clone());
    assert_eq!(meaning(&text)["extends"].as_str(), Some("kind.toml"));
    assert_eq!(edit(&text, attach), text);
}
