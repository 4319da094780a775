//! What the workbench offers to start from, and what its forms show of a scenario.

use serde_json::{Value, json};

fn ask(request: &Value) -> Value {
    serde_json::from_str(&munus::workbench::reply(&request.to_string(), |_, _, _| {})).unwrap()
}

fn reply_to(text: &str, files: &[(&str, &str)]) -> Value {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let file = |(name, text): &(&str, &str)| json!({ "name": name, "base64": BASE64_STANDARD.encode(text) });
    let files: Vec<Value> = files.iter().map(file).collect();
    ask(&json!({ "do": "describe", "scenario": { "name": "ours.toml", "text": text, "files": files } }))
}

fn described(text: &str) -> Value {
    let reply = reply_to(text, &[]);
    assert!(reply["ok"].is_object(), "{reply}");
    reply["ok"].clone()
}

fn all(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn starters() -> Vec<Value> {
    all(&ask(&json!({ "do": "catalogue" }))["ok"]["starters"]).to_vec()
}

fn keyed<'a>(list: &'a Value, key: &str) -> &'a Value {
    all(list).iter().find(|item| item["key"] == key).unwrap_or_else(|| panic!("no {key}"))
}

#[test]
fn every_starter_is_described_in_plain_words() {
    let starters = starters();
    let asking: Vec<_> = starters.iter().filter(|it| it["question"].is_string()).map(|it| text(&it["kind"])).collect();
    assert_eq!((starters.len(), asking), (10, vec!["campaign", "duel", "skirmish"]));
    for starter in &starters {
        let source = text(&starter["text"]);
        assert!(source.starts_with("kind") && !source.contains("variant") && !source.contains("munus"), "{source}");
        let it = described(source);
        assert_eq!((&it["has_variants"], &it["warnings"]), (&json!(false), &json!([])));
        let featured =
            all(&it["rules"]).iter().take_while(|rule| rule["featured"] == true && rule["range"].is_string());
        assert!((4..=8).contains(&featured.count()), "{source}");
        let members = all(&it["casts"][0]["members"]).iter().flat_map(|member| all(&member["fields"]));
        for field in all(&it["rules"]).iter().chain(members) {
            assert!(!text(&field["label"]).contains(['_', '.', '{']) && field["meaning"] != "", "{field}");
        }
    }
}

#[test]
fn a_rule_has_its_value_beside_the_printed_one() {
    let it = described(
        "kind = 'campaign'\nmercy.threshold = 5\nmercy.show_above = 20\nweapons.club.damage = '1d6'\nfighter.weapon = 'club'",
    );
    let first = &it["rules"][0];
    let shown = ["key", "value", "usual", "input", "range", "authority", "group"].map(|key| text(&first[key]));
    assert_eq!(shown, ["mercy.threshold", "5", "7", "number", "2..10", "text", "The crowd's mercy"]);
    assert_eq!(first["is_set"], true);
    assert_eq!(keyed(&it["rules"], "weapons.gladius.damage")["label"], "Damage of a gladius");
    assert_eq!(keyed(&it["rules"], "types.thracian.determination")["value"], "35");
    assert!(all(&keyed(&it["rules"], "types.velite.weapon")["choices"]).iter().any(|it| it["value"] == "club"));
    assert_eq!(
        it["metrics"][0],
        json!({ "key": "loser_death_rate", "label": "Share of losers who die", "is_share": true })
    );
    assert_eq!(it["plea"][2]["choices"][1], json!({ "value": "21", "label": "More than 20%" }));
    assert_eq!((all(&it["players"]).len(), &it["casts"][0]["members"][3]["is_stand_in"]), (4, &json!(true)));
}

#[test]
fn a_fighter_has_what_his_type_and_weapon_give_him() {
    let ours = "extends = 'base.toml'\n[fighters.b]\ntype = 'Thracian'\nyield_at = 50\n";
    let reply = reply_to(ours, &[("base.toml", "kind = 'duel'\n[fighters.a]\nweapon = 'bow'\nmissile = 60")]);
    let [a, b] = all(&reply["ok"]["casts"][0]["members"]) else { panic!("{reply}") };
    assert_eq!((&a["is_removable"], &b["is_removable"]), (&json!(false), &json!(true)));
    assert_eq!(keyed(&a["fields"], "fighters.a.skill")["value"], "60");
    assert_eq!(keyed(&a["fields"], "fighters.a.armour")["value"], json!([]));
    assert_eq!(keyed(&b["fields"], "fighters.b.type")["value"], "thracian");
    assert_eq!(keyed(&b["fields"], "fighters.b.weapon")["value"], "sica");
    assert_eq!(keyed(&b["fields"], "fighters.b.yield_at")["usual"], "70");
}

#[test]
fn the_stables_of_a_roster_cannot_be_removed() {
    let roster = "stable,name,type,skill\ncapua,Flamma,thracian,12\nostia,Priscus,samnite,9\n";
    let reply = reply_to("kind = 'campaign'\ncampaign.roster = 'men.csv'\n[stables.capua]", &[("men.csv", roster)]);
    assert_eq!(reply["ok"]["roster"]["name"], "men.csv", "{reply}");
    assert!(all(&reply["ok"]["casts"][0]["members"]).iter().all(|member| member["is_removable"] == false));
}

#[test]
fn a_mistake_is_placed() {
    let reply = reply_to("kind = 'campaign'\nmercy.threshold = 'nonsense'", &[]);
    assert!(reply["problems"][0]["span"].is_object(), "{reply}");
}

#[test]
fn quick_bouts_have_no_moments_of_a_duel() {
    let it = described("kind = 'campaign'\ncampaign.bout = 'quick'");
    assert!(all(&it["moments"]).iter().all(|moment| moment["table"][0] == "campaign"));
}

#[test]
fn every_word_on_offer_binds_at_its_moment() {
    let mut sources: Vec<String> = starters().iter().map(|starter| text(&starter["text"]).to_owned()).collect();
    let scarred = "kind = 'campaign'\n[campaign.effects.scar]\nat = 'after_bout'\nthen = 'scars += 1'\n";
    assert_eq!(all(&described(scarred)["moments"][0]["facts"]).last().unwrap()["word"], "scars");
    sources.push(scarred.to_owned());
    let mut refused = Vec::new();
    for source in sources {
        for moment in all(&described(&source)["moments"]) {
            assert!((4..=8).contains(&all(&moment["statements"]).len()), "{moment}");
            let reads = all(&moment["facts"]).iter().map(|it| format!("when = '{}'\nthen = []", reading(it)));
            let deeds = all(&moment["statements"]).iter().map(|it| format!("when = '1d6 == 1'\nthen = {}", it["word"]));
            let (table, at) = (text(&moment["table"][0]), &moment["at"]);
            let effect = |(index, body)| format!("\n[{table}.effects.e{index}]\nat = {at}\n{body}\n");
            let effects: String = reads.chain(deeds).enumerate().map(effect).collect();
            let reply = reply_to(&format!("{source}{effects}"), &[]);
            refused.extend(reply.get("problems").map(|problems| format!("{} {table} {at}: {problems}", &source[..18])));
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}

/// A condition that reads a fact. A roll may not be compared with itself, nor a name with a number.
fn reading(fact: &Value) -> String {
    let (word, meaning) = (text(&fact["word"]), text(&fact["meaning"]));
    match meaning {
        _ if meaning.starts_with("whether") => word.to_owned(),
        _ if meaning.contains(" '") || word.ends_with("rank") || word == "side" => format!("{word} == {word}"),
        _ => format!("{word} > 1"),
    }
}

#[test]
fn the_ends_of_each_featured_range_can_be_played() {
    for starter in starters() {
        let source = text(&starter["text"]);
        for rule in all(&described(source)["rules"]).iter().filter(|rule| rule["featured"] == true) {
            for end in text(&rule["range"]).split(':').next().unwrap().split("..") {
                described(&format!("{source}\n[variants.tried]\n{} = {end}\n", text(&rule["key"])));
            }
        }
    }
}
