//! House rules whose figures follow from algebra.

use crate::games::tests::{build, gives, refuses};

#[test]
fn a_failure_is_retried_unless_it_is_critical() {
    let rules = "test.retries = 1\nfighters = { a.skill = 50, b = { skill = 50, modifier = -20, retry_penalty = 0 } }";
    let a = [("success.a", 0.5 + 0.45 * 0.4), ("critical_failure.a", 0.05 * 1.45), ("attempts.a", 1.45)];
    gives("test", rules, &[&a[..], &[("success.b", 0.3 * 1.65), ("critical_success.b", 0.05 * 1.65)]].concat());
}

#[test]
fn a_trait_is_rolled_once_and_a_rule_at_each_attempt() {
    let rules = |table| format!("test.retries = 2\ntest.success = 'knack'\n{table}.knack = '1d2 == 1'\n[fighters.a]");
    gives("test", &format!("test.critical_failure = false\n{}", rules("fighter")), &[("success.a", 0.5)]);
    gives("test", &format!("test.critical_failure = false\n{}", rules("test")), &[("success.a", 0.875)]);
}

#[test]
fn a_character_must_say_what_he_tests() {
    refuses("test", "[fighters.a]", "neither `skill` nor `uses`");
    gives("test", "fighters.a = { uses = 'athletics', athletics = 35 }", &[("success.a", 0.35)]);
}

#[test]
fn a_tied_round_goes_to_nobody_but_counts() {
    let rules = "contest = { score = '1d2', max_rounds = 2 }\nfighters = { a = {}, b = {}, c = {} }";
    let tied = 5.0 / 8.0;
    gives("contest", rules, &[("draw_rate", tied * tied), ("rounds", 1.0 + tied), ("win_rate.c", (1.0 + tied) / 8.0)]);
}

#[test]
fn draws_are_doubted_only_at_the_rule_books_limit() {
    let outcome_warnings = |limit: &str| {
        let game =
            build("contest", &format!("contest.score = 1\nfighters = {{ a = {{}}, b = {{}} }}\n{limit}")).unwrap();
        let means: Vec<f64> = game.solve(Default::default()).unwrap().counters.iter().map(|mean| mean.value).collect();
        game.outcome_warnings(&means)
    };
    assert!(outcome_warnings("")[0].cause.starts_with("100.0% of contests"));
    assert_eq!(outcome_warnings("contest.max_rounds = 5"), []);
}

#[test]
fn a_rival_may_need_more_rounds_than_another() {
    let rules = "contest.score = '1d2'\nfighters = { a.first_to = 3, b = {} }";
    gives("contest", rules, &[("win_rate.a", 0.125), ("rounds", 2.0 * 1.75)]);
}

#[test]
fn surplus_is_lost_unless_it_is_kept() {
    let rules = "progression = { tests = 9, xp = 20, costs = { 1 = 30 } }\nfighter.skill = 10\n\
        fighters = { a = {}, b.keeps_surplus = true, c.max_skill = 12, d.xp = 1000 }";
    gives("progression", rules, &[("skill.a", 14.0), ("skill.b", 16.0), ("skill.c", 12.0), ("skill.d", 19.0)]);
}

#[test]
fn what_the_solver_prunes_hardly_widens_a_skill() {
    let solved =
        build("progression", "fighters.a = { skill = 20, tests = 300 }").unwrap().solve(Default::default()).unwrap();
    assert!(solved.counters[0].high - solved.counters[0].low < 1e-9, "{:?}", solved.counters[0]);
}

#[test]
fn a_talent_comes_of_a_profession_or_of_its_own_skill() {
    let rules = "progression = { tests = 1, costs = { 1 = 20 } }\nfighter = { endurance = 49, melee = 49 }\n\
        fighters = { a.uses = 'endurance', b.uses = 'melee', c = { skill = 1, profession = 'pearl_gatherer' } }";
    gives("progression", rules, &[("talent.diver.a", 0.49), ("talent.diver.b", 0.0), ("talent.diver.c", 1.0)]);
}

#[test]
fn a_race_goes_to_the_last_one_in_and_else_to_the_leader() {
    let rules = "fighters = { a.pace = 2, b.pace = 1 }\n[contest]\nmax_rounds = 2\nnext.ground = 'ground + pace'\n\
                 endings.wrecked = '1d2 < pace'\nfinish.lead = 'ground'\nmetrics.far = 'ground'";
    // He keeps the ground of the round in which he is wrecked.
    gives("contest", rules, &[("win_rate.a", 0.25), ("ending.wrecked.a", 0.75), ("rounds", 1.5), ("far.a", 3.0)]);
}

#[test]
fn a_shared_die_is_one_roll_for_all() {
    let rules = "fighters = { a = {}, b = {} }\n[contest]\nshared.wind = '1d6'\nnext.ground = 'shared.wind'\n\
                 finish = { when = 'shared.laps == 3', lead = 'ground' }\nnext.shared.laps = 'shared.laps + 1'";
    gives("contest", rules, &[("draw_rate", 1.0), ("rounds", 3.0)]);
    refuses("contest", "fighters = { a.skill = 1, b.skill = 1 }\ncontest.score = 'count(allies)'", "no group `allies`");
}
