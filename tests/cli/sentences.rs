//! Sentences agree with themselves, whatever a table calls its sides and its keys.

use crate::desk::{Desk, munus, project};

const SLOW_DUEL: &str = "kind = 'duel'
duel.draw = 'attacks >= 10'
duel.damage = 0
fighters = { a = {}, b = {} }
fighter.aches = 0
duel.effects.tire = { at = 'after_attack', then = 'aches += 1' }
";

#[test]
fn no_verb_follows_the_name_of_a_side() {
    for scenario in ["rome/ambush", "rome/sea-fight", "nos-morituri/beasts"] {
        let text = munus(&format!("run scenarios/{scenario}.toml --trials 60 --all")).ok();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        for name in ["bandits", "triremes", "pirates", "hunters", "lions"] {
            for verb in [" wins", " loses", ", who"] {
                assert!(!text.contains(&format!("{name}{verb}")), "{text}");
            }
        }
    }
}

#[test]
fn a_story_says_how_a_man_falls_and_what_changes() {
    munus("replay scenarios/rome/poison.toml").says(&["senator is killed.", "rival: momentum now 3.", "4 lost so far"]);
}

#[test]
fn rules_are_read_back_in_whole_sentences() {
    Desk::with("it.toml", SLOW_DUEL).munus("run it.toml --trials 20").says(&[
        "the number of attacks is 10 or more",
        "add 1 to aches",
        "It has no condition",
    ]);
}

#[test]
fn a_whole_mean_has_no_row_of_zeros() {
    munus("run scenarios/rome/knucklebones.toml --trials 100").says(&["takes 10 rounds (9.96 to 10)"]);
}

#[test]
fn players_read_no_key_or_formula_before_the_fold() {
    let desk = Desk::new();
    let campaign = project("scenarios/iacta-alea-est/under-way.toml");
    let rules = "duel.backlash = 'if(roll >= 96, 1d4, 0)'\ncampaign.accolade_streak = 3";
    desk.write("it.toml", format!("extends = '{}'\n{rules}\n", campaign.display()));
    desk.munus("card it.toml --trials 2 --out out").ok();
    let page = desk.read("out/report.html");
    let (open, folded) = page.split_once("<h2>House rules").unwrap().1.split_once("<details>").unwrap();
    assert!(open.contains("3 instead of 5.") && !open.contains('_') && !open.contains("1d4"), "{open}");
    assert!(folded.contains("1d4 if roll is 96 or more"), "{folded}");
}
