//! House rules whose figures follow from algebra.

use crate::eval::Engine;
use crate::games::tests::{build, fastest, gives, of_metric, play_first, refuses, sampled};

const KIND: &str = "morituri";

#[test]
fn the_penalty_leaves_ever_fewer_faces_that_match() {
    let [first, second, third] = [1.0 / 6.0, 5.0 / 36.0, 4.0 / 36.0];
    let survival = [("survival.1", first), ("survival.2", first * second), ("survival.3", first * second * third)];
    gives(KIND, "", &survival);
    gives(KIND, "", &[("survival.7", 0.0), ("survivors", 4.0 * first), ("win_rate.a", 0.5)]);
}

#[test]
fn a_team_replaces_rules_for_its_own_men() {
    let rules = "[teams]\na = { size = 1, roll = 'usual + 1', clemency = 50 }\nb = { size = 1, role = 'beast' }";
    // Of 36 pairs of faces he wins 21, and ties 5. In a tie both die, unless he is spared.
    let (survival, together) = (5.0 / 72.0, 2.0 * 5.0 / 36.0 * 11.0 / 12.0);
    let simultaneous = together / (2.0 - survival);
    gives(KIND, rules, &[("win_rate.a", 23.5 / 36.0), ("survival.1", survival), ("simultaneous_rate", simultaneous)]);
}

#[test]
fn a_fate_may_hang_on_the_others_scores() {
    let rules = "team.size = 1\nmorituri.lives = 'field > 1 and outlasted == field - 1'";
    let expected =
        [("survivors", 5.0 / 6.0), ("bouts", 11.0 / 6.0), ("simultaneous_rate", 2.0 / 7.0), ("survival.2", 0.0)];
    gives(KIND, rules, &expected);
    refuses(KIND, "morituri.score = 'roll + outlasted'", "known only when all have scored");
}

#[test]
fn tied_teams_split_evenly_however_many_men_tie() {
    let rules = "morituri = { roll = 3, lives = false }\nteams = { a.size = 5, b.size = 1, c.size = 1, d.roll = 2 }";
    gives(KIND, rules, &[("win_rate.a", 1.0 / 3.0), ("last_standing.b", 1.0 / 3.0), ("win_rate.d", 0.0)]);
}

#[test]
fn a_trait_is_rolled_once_and_a_rule_in_each_bout() {
    let rules = |table| format!("morituri.max_bouts = 3\nmorituri.lives = 'lucky'\n{table}.lucky = '1d100 <= 25'");
    gives(KIND, &rules("team"), &[("survival.1", 0.25), ("survival.3", 0.25)]);
    gives(KIND, &rules("morituri"), &[("survival.1", 0.25), ("survival.3", 0.25 * 0.25 * 0.25)]);
}

#[test]
fn only_the_dice_of_a_trait_stand_still() {
    let rules =
        "team.breath = '1d3 - survived'\nmorituri.lives = 'breath > 0'\nmorituri.metrics.fought = 'survived + 1'";
    gives(KIND, rules, &[("survival.1", 1.0), ("survival.2", 2.0 / 3.0), ("survival.4", 0.0), ("fought.a", 3.0)]);
    refuses(KIND, "team.breath = '(field)d3'\nmorituri.lives = 'breath > 4'", "rolled once");
}

#[test]
fn a_trait_is_wanted_only_of_those_who_read_it() {
    let rules = "[teams]\na = { size = 1, edge = '1d2', roll = 'edge' }\nb = { size = 1, roll = 2 }";
    gives(KIND, rules, &[("win_rate.a", 0.25)]);
    refuses(KIND, "morituri.roll = 'edge'\nteams = { a.edge = '1d2', b = {} }", "`b` has no trait `edge`");
}

#[test]
fn full_teams_are_solved_and_fuller_ones_refused() {
    let rules = "morituri.max_bouts = 1\nteams = { a.size = 256, b = { size = 256, role = 'slave' } }";
    let solved = build(KIND, rules).unwrap().solve(Default::default()).unwrap();
    assert!(solved.counters.iter().any(|counter| (counter.value - 256.0 / 6.0).abs() < 1e-9));
    refuses(KIND, "teams.a.size = 257", "from 1 to 256");
}

#[test]
fn a_story_shows_the_roll_at_which_play_stops() {
    for (rules, text, roll) in [
        ("teams = { a = {}, b.roll = '6 / (1d1 - 1)' }", "Play stops at b 1.", "roll: 1d1 = 1"),
        ("team.luck = '6 / (1d1 - 1)'\nmorituri.roll = 'luck'", "Play stops at a 1.", "luck: 1d1 = 1"),
        ("morituri.emperor = '6 / (1d1 - 1)'", "Play stops at the Emperor's roll for bout 1.", "emperor: 1d1 = 1"),
    ] {
        let last = build(KIND, rules).unwrap().tell(1, 0).beats.pop().unwrap();
        assert_eq!((last.text.as_str(), last.rolls), (text, vec![roll.to_owned()]));
    }
}

/// Counters and groups are not solved, so these are sampled.
#[track_caller]
fn samples(rules: &str, expected: &[(&str, f64)]) {
    let game = build(KIND, rules).unwrap();
    assert!(play_first(&*game, Engine::Scalar, 50) == play_first(&*game, fastest(), 50));
    let figures = sampled(&*game, 20_000);
    for &(name, expected) in expected {
        let found = of_metric(&*game, &figures, name);
        assert!((found.value - expected).abs() <= found.high - found.low, "`{name}` is {found:?}, not {expected}");
    }
}

#[test]
fn a_look_sees_the_rolls_of_the_living() {
    let teams = "teams = { a.size = 3, b.size = 1 }\n[morituri]\nlot = '1d1000000'\n";
    // One man dies in each bout, and the last has no foe.
    samples(&format!("{teams}lives = 'lot > lowest(everyone, lot)'"), &[("bouts", 4.0), ("survival.2", 0.5)]);
    let metrics = "lives = false\nmetrics = { mates = 'count(allies)', beaten = 'count(foes, lot < my.lot)' }";
    samples(&format!("{teams}{metrics}"), &[("mates.a", 2.0), ("mates.b", 0.0), ("beaten.a", 0.5), ("beaten.b", 1.5)]);
}

#[test]
fn counters_last_and_shared_values_are_the_same_for_all() {
    samples(
        "team.spare = '1d3'\nmorituri = { lives = 'spare > 0', next.spare = 'spare - 1' }",
        &[("survival.2", 2.0 / 3.0)],
    );
    let omen = "[morituri]\nshared.omen = '1d2'\nlives = 'shared.omen == 1'\nmetrics.alike = 'field == 4'";
    samples(omen, &[("survival.1", 0.5), ("alike.a", 1.0)]);
    let toll =
        "[morituri]\nshared.left = 7\nnext.shared.left = 'shared.left - count(everyone)'\nlives = 'shared.left > 0'";
    samples(toll, &[("bouts", 3.0)]);
}
