//! `card`: tonight's odds.

use serde_json::{Value, json};

use crate::desk::{Desk, figure, munus, near};

const HEADING: &str = "stable,name,type,skill,wounds,accolades\n";
const MEN: [&str; 4] = [
    "Capua,Celadus,thracian,36,0,1\n",
    "Pompeii,Q. Petillius,retiarius,15,20,0\n",
    "Capua,Felix,samnite,3,0,0\n",
    "Ravenna,Flamma,secutor,25,40,0\n",
];

fn desk(men: &[&str], rules: &str) -> Desk {
    let desk = Desk::with("it.toml", format!("kind = 'campaign'\ncampaign.roster = 'men.csv'\n{rules}"));
    desk.write("men.csv", HEADING.to_owned() + &men.concat());
    desk
}

fn card(men: &[&str], rules: &str) -> Value {
    desk(men, rules).munus("card it.toml --trials 1e4 --format json").exits(0).json()
}

fn value(document: &Value, metric: &str) -> f64 {
    figure(&document["metrics"], "base", metric)[0]
}

/// Both have fought all the others before their own pairing comes up. Four standard errors are two points.
#[test]
fn a_pairing_has_the_odds_of_an_exact_duel_whoever_else_is_on_the_card() {
    let duel = "kind = 'duel'
        fighters.a = { type = 'samnite', skill = 3 }
        fighters.b = { type = 'secutor', skill = 25, starting_wounds = 40 }
        duel.metrics.put_down = \"ending != 'none' and ending != 'maimed'\"";
    let exact = Desk::with("it.toml", duel).munus("run it.toml --exact --format json").exits(0).json();
    let wins = value(&exact, "win_rate.a") + value(&exact, "draw_rate") / 2.0;
    for men in [&MEN[..], &MEN[2..]] {
        let card = card(men, "mercy.spared = \"ending == 'maimed'\"");
        near(value(&card, "matchup.Felix.Flamma"), wins, 0.02);
        near(value(&card, "matchup.Flamma.Felix"), 1.0 - wins, 0.02);
        near(value(&card, "dies.Felix.Flamma"), value(&exact, "put_down.a"), 0.02);
        near(value(&card, "dies.Flamma.Felix"), value(&exact, "put_down.b"), 0.02);
    }
}

/// A quick bout is won with a chance of 50% plus the lead in skill, and here the loser always lives to appeal.
#[test]
fn pairings_come_fairest_first_and_the_crowd_has_its_say() {
    let card = card(&MEN, "campaign.bout = 'quick'\nquick_bout = { loser_wounds = 10, winner_wounds = 0 }");
    let men: Vec<_> = card["pairings"].as_array().unwrap().iter().map(|pairing| &pairing["men"]).collect();
    assert_eq!(men.len(), 5, "men of one stable do not meet");
    assert!(men[..3].contains(&&json!(["Flamma", "Q. Petillius"])) && men[3..].contains(&&json!(["Flamma", "Felix"])));
    near(value(&card, "matchup.Celadus.Q. Petillius"), 0.71, 0.02);
    // A tiro who dealt little is never spared. A veteran with an accolade is, on 3 to 6.
    near(value(&card, "dies.Felix.Flamma"), 0.72, 0.02);
    near(value(&card, "dies.Celadus.Flamma"), 0.39 * 2.0 / 6.0, 0.02);
}

#[test]
fn a_card_comes_in_every_format_and_as_a_page() {
    let desk = desk(&MEN, "");
    let card = |more: &str| desk.munus(&format!("card it.toml --trials 500 {more}")).exits(0);
    card("--out tonight --all").says(&[
        "The only pairing on the programme",
        "Q. Petillius (Pompeii)",
        "500 bouts for each pairing",
    ]);
    assert!(
        desk.read("tonight/keeper.html").contains("Q. Petillius (Pompeii)") && desk.path("tonight/card.svg").exists()
    );
    card("--format markdown --all").says(&["| Favourite | Wins | Dies |"]);
    assert_eq!(card("--format csv").out.lines().count(), 1 + 4 * 5);
    assert_eq!(card("--metric 'dies.Felix.*' --format json").json()["pairings"].as_array().unwrap().len(), 2);
    assert!(card("--format json --threads 1").out == card("--format json --threads 7").out);
}

#[test]
fn a_filter_hides_pairings_and_changes_nobodys_fairest_foe() {
    let desk = desk(&MEN, "campaign.bout = 'quick'");
    let men = |more: &str| {
        let card = desk.munus(&format!("card it.toml --trials 2000 {more}")).ok();
        let rows = card.split("The men").nth(1).unwrap().lines().skip(3).take_while(|line| !line.is_empty());
        rows.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>()
    };
    assert_eq!(men("--metric 'matchup.Flamma.*'"), men(""));
    // Skill 3 is nearer to 15 than to Flamma's 25.
    assert!(men("").contains(&"Felix Capua samnite tiro 3 0% 0 Q. Petillius".to_owned()));
}

#[test]
fn what_is_no_card_is_refused() {
    munus("card scenarios/rome/duel.toml").refused(&["needs a campaign"]);
    munus("card scenarios/iacta-alea-est/campaign.toml").refused(&["campaign.roster"]);
    desk(&MEN, "").munus("card it.toml --exact").refused(&["--precision"]);
    desk(&MEN, "mercy.treshold = 5").munus("card it.toml").refused(&["threshold"]);
    let faulty = desk(&MEN, "mercy.modifier = '6 / (skill - 3)'").munus("card it.toml");
    assert!(!faulty.err.contains("munus replay"), "a replay would tell another bout");
    faulty.refused(&["zero", "Felix", "meets"]);
}
