//! Looks across large groups. Each is set beside a spelling that makes munus try every pair, and must play the same.

use crate::desk::Desk;

/// `RANK` is a member's number, and `MINE` the asker's. `SELF` is where the slow spelling adds `0 * MINE`.
const LOOKS: [&str; 9] = [
    "highest(GROUP, RANK SELF)",
    "lowest(where(GROUP, RANK SELF > 3), RANK * 1000)",
    "total(GROUP, RANK SELF)",
    "count(GROUP, RANK SELF > MINE)",
    "count(GROUP, MINE + 1 >= RANK SELF and mod(RANK, 3) != 1)",
    "total(where(GROUP, RANK SELF != MINE), RANK - 9)",
    "lowest(where(GROUP, RANK SELF > MINE), RANK)",
    "highest(where(GROUP, RANK SELF < MINE or mod(RANK, 7) == 0), -RANK)",
    "count(GROUP, RANK != 2 and 60 / (RANK - 2) SELF <= MINE)",
];

/// `rules` has the place of a look as `LOOK`.
#[track_caller]
fn plays_as_pair_by_pair(rules: &str, groups: &[&str], rank: &str) {
    looks_play_as_pair_by_pair(&LOOKS.join(" + 3 * "), rules, groups, rank);
}

#[track_caller]
fn looks_play_as_pair_by_pair(looks: &str, rules: &str, groups: &[&str], rank: &str) {
    for group in groups {
        let looks = looks.replace("GROUP", group).replace("RANK", rank);
        let [quick, plain] = ["", "+ 0 * MINE"].map(|own| {
            let looks = looks.replace("SELF", own).replace("MINE", &format!("my.{rank}"));
            let desk = Desk::with("rules.toml", rules.replace("LOOK", &format!("mod({looks}, 5)")));
            desk.munus("run rules.toml --trials 20 --format json").exits(0).json()["metrics"].clone()
        });
        assert!(quick.as_array().is_some_and(|metrics| !metrics.is_empty()));
        assert_eq!(quick, plain, "{group}");
    }
}

const CAMPAIGN: &str = "kind = 'campaign'\ncampaign.berths = 16\ncampaign.games = 3\n";

#[test]
fn each_bout_is_settled_in_sight_of_the_one_before() {
    let rules = format!("{CAMPAIGN}campaign.after_bout.skill = 'skill + LOOK'");
    plays_as_pair_by_pair(&rules, &["everyone", "men"], "skill");
}

#[test]
fn all_men_are_ranked_at_once() {
    plays_as_pair_by_pair(&format!("{CAMPAIGN}stable.fights = 'usual and LOOK > 0'"), &["everyone", "men"], "skill");
}

#[test]
fn allies_and_foes_leave_out_the_asker_and_his_team() {
    let rules = "kind = 'morituri'
        teams = { a.size = 17, b.size = 9, c.size = 2 }
        morituri = { luck = '1d40', lives = 'LOOK > 0', max_bouts = 6 }";
    plays_as_pair_by_pair(rules, &["everyone", "allies", "foes"], "luck");
}

#[test]
fn the_rivals_of_a_race_share_a_look() {
    let rivals: String = (0..17).map(|rival| format!("fighters.r{rival}.skill = {rival}\n")).collect();
    let rules = format!(
        "kind = 'contest'\n{rivals}[contest]
        max_rounds = 6
        endings.wrecked = '1d6 == 1'
        next.ground = 'ground + 1d6 + LOOK'
        finish = {{ when = 'ground >= 25', lead = 'ground' }}"
    );
    plays_as_pair_by_pair(&rules, &["everyone", "foes"], "ground");
}

fn race_of(rivals: usize) -> String {
    let rivals: String = (0..rivals).map(|rival| format!("fighters.r{rival}.skill = {rival}\n")).collect();
    format!(
        "kind = 'contest'\n{rivals}[contest]
        max_rounds = 4
        endings.wrecked = '1d6 == 1'
        effects.lap = {{ at = 'after_round', then = 'ground += 1d6 + LOOK' }}
        finish = {{ when = 'ground >= 25', lead = 'ground' }}
        metrics.place = 'ground + LOOK'"
    )
}

#[test]
fn the_rivals_of_a_large_race_are_sorted_once() {
    plays_as_pair_by_pair(&race_of(27), &["everyone", "foes"], "ground");
}

#[test]
fn in_a_larger_race_their_marks_are_sorted_among_them() {
    looks_play_as_pair_by_pair("count(GROUP, MINE + 1 >= RANK SELF)", &race_of(90), &["foes"], "ground");
}
