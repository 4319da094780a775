//! Turns and choices in small games, whose values follow from a little algebra.

use crate::desk::{Desk, Done, figure, near};

/// One who plays alone, and plays his best.
const ONE: &str = r#"kind = 'contest'
    fighters.a = {}
    fighter.pick = 'best'"#;
const TWO: &str = r#"kind = 'contest'
    fighters.a.seat = 1
    fighters.b.seat = 2
    contest.metrics.place = 'seat'"#;
const DUEL: &str = r#"kind = 'duel'
    fighter.weapon = 1
    fighters.a.initiative = 2
    fighters.b.initiative = 1
    duel.critical = false
    duel.endings = { knocked_out = false, maimed = false }"#;
const PICK: &str = "contest.choices.pick.options = [1, 2, 3]";
/// Whoever has not won by now gets no second try.
const STOP: &str = r#"contest.effects.stop = { at = "turn", then = ["draw"] }"#;

fn play(parts: &[&str], line: &str) -> Done {
    Desk::with("a.toml", parts.join("\n")).munus(&format!("{line} a.toml"))
}

/// Holds the solved and the sampled game to the same figures.
#[track_caller]
fn gives(parts: &[&str], expected: &[(&str, f64)]) {
    for (options, within) in [("--exact", 1e-6), ("--trials 400", 0.1)] {
        let results = play(parts, &format!("run --format json {options}")).exits(0).json();
        for &(metric, value) in expected {
            near(figure(&results["metrics"], "base", metric)[0], value, within);
        }
    }
}

#[test]
fn a_chooser_sees_dice_that_are_rolled_and_no_others() {
    gives(
        &[
            ONE,
            PICK,
            r#"contest.effects.x = { at = "turn", then = ["seen = 1d3"] }
            contest.effects.y = { at = "turn", when = "pick == seen", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 1.0)],
    );
    gives(
        &[ONE, PICK, r#"contest.effects.y = { at = "turn", when = "pick == 1d3", then = ["win"] }"#, STOP],
        &[("win_rate.a", 1.0 / 3.0)],
    );
    gives(
        &[
            ONE,
            r#"contest.choices.pick.options = [2, 3, 4, 5, 6]
            contest.effects.x = { at = "turn", then = ["seen = 1d3", "guess = pick", "seen += 1d3"] }
            contest.effects.y = { at = "turn", when = "guess == seen", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 1.0 / 3.0)],
    );
    gives(
        &[
            ONE,
            PICK,
            r#"contest.luck = "1d3"
            contest.effects.x = { at = "turn", then = ["seen = luck"] }
            contest.effects.y = { at = "turn", when = "pick == luck", then = ["win"] }
            contest.metrics.saw = "seen""#,
            STOP,
        ],
        &[("win_rate.a", 1.0)],
    );
    gives(
        &[
            ONE,
            PICK,
            r#"contest.luck = "1d3"
            contest.effects.x = { at = "turn", then = ["guess = pick", "seen = luck"] }
            contest.effects.y = { at = "turn", when = "guess == luck and seen == luck", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 1.0 / 3.0)],
    );
    gives(
        &[
            ONE,
            PICK,
            r#"contest.luck = "1d3"
            contest.effects.x = { at = "turn", then = ["guess = pick"] }
            contest.effects.z = { at = "turn", then = ["seen = luck"] }
            contest.effects.y = { at = "turn", when = "pick == seen and pick == guess", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 1.0 / 3.0)],
    );
    gives(
        &[
            ONE,
            PICK,
            r#"contest.luck = "1d3"
            contest.effects.x = { at = "turn", then = ["peeks = 1d2 == 1"] }
            contest.effects.z = { at = "turn", when = "peeks", then = ["seen = luck"] }
            contest.effects.y = { at = "turn", when = "pick == luck and seen < 9", then = ["win"] }
            contest.effects.w = { at = "turn", when = "seen == 7", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 2.0 / 3.0)],
    );
    gives(
        &[
            ONE,
            PICK,
            r#"contest.luck = "1d3"
            contest.effects.x = { at = "turn", then = ["seen = if(1d2 == 1, luck, 0)"] }
            contest.effects.y = { at = "turn", when = "pick == if(seen > 0, seen, luck)", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 2.0 / 3.0)],
    );
    gives(
        &[
            ONE,
            PICK,
            r#"contest.choices.second.options = [1, 2, 3]
            fighter.second = 'best'
            contest.luck = "1d3"
            contest.effects.x = { at = "turn", then = ["seen = if(1d2 == 1, luck, 0)", "guess = pick", "more = if(1d2 == 1, luck, 0)"] }
            contest.effects.y = { at = "turn", when = "second == luck and guess + seen + more < 10", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 5.0 / 6.0)],
    );
    gives(
        &[
            ONE,
            PICK,
            r#"contest.luck = "1d3"
            contest.effects.x = { at = "turn", when = "luck > 1", then = ["guess = pick"] }
            contest.effects.y = { at = "turn", when = "guess == luck", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 2.0 / 3.0)],
    );
}

#[test]
fn a_chooser_makes_each_choice_once_and_only_where_it_is_read() {
    gives(
        &[
            ONE,
            PICK,
            r#"contest.choices.second.options = [1, 2, 3]
            fighter.second = 'best'
            contest.effects.x = { at = "turn", then = ["total = pick", "total += 1d2", "total += second"] }
            contest.effects.y = { at = "turn", when = "total == 7", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 1.0)],
    );
    gives(
        &[
            TWO,
            PICK,
            r#"contest.effects.x = { at = "turn", then = ["one = pick"] }
            contest.effects.y = { at = "turn", when = "one == pick", then = ["win"] }"#,
        ],
        &[("win_rate.a", 1.0)],
    );
    gives(
        &[
            ONE,
            PICK,
            r#"contest.effects.x = { at = "turn", then = ["seen = 1d3", "guess = if(seen == 1, pick, 0)", "other = 1d3"] }
            contest.effects.y = { at = "turn", when = "pick == other and guess < 9", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 7.0 / 9.0)],
    );
    gives(
        &[
            TWO,
            PICK,
            r#"fighter.pick = 'if(seen == 1, 2, 3)'
            contest.max_rounds = 1
            contest.finish.lead = "points"
            contest.effects.x = { at = "turn", then = ["seen = 1d2", "points = if(seen == 1, pick, 0)"] }"#,
        ],
        &[("chosen.pick.2.a", 1.0), ("win_rate.a", 1.0 / 4.0)],
    );
    gives(
        &[
            TWO,
            PICK,
            r#"fighter.pick = 'best'
            contest.effects.x = { at = "turn", then = ["hidden = pick"] }
            contest.effects.y = { at = "turn", when = "foe.pick == hidden", then = ["foe.win"] }"#,
            STOP,
        ],
        &[("win_rate.b", 1.0)],
    );
    gives(
        &[
            TWO,
            PICK,
            r#"fighters.a.pick = 'random'
            fighters.b.pick = 'best'
            contest.effects.y = { at = "turn", when = "foe.pick == pick", then = ["foe.win"] }"#,
            STOP,
        ],
        &[("win_rate.b", 1.0 / 3.0)],
    );
}

#[test]
fn a_chooser_mixes_where_both_choose_at_once() {
    gives(
        &[
            TWO,
            r#"contest.choices.pick.options = [1, 2]
            fighter.pick = 'best'
            contest.effects.x = { at = "before_round", then = ["hand = pick"] }
            contest.effects.y = { at = "turn", when = "hand == foe.hand and (hand == 1 or 1d2 == 1)", then = ["win"] }
            contest.effects.z = { at = "turn", then = ["foe.win"] }"#,
        ],
        &[("win_rate.a", 1.0 / 3.0), ("chosen.pick.1.a", 1.0 / 3.0), ("chosen.pick.1.b", 1.0 / 3.0)],
    );
    gives(
        &[
            TWO,
            r#"contest.choices.pick.options = [1, 2]
            fighter.pick = 'best'
            contest.max_rounds = 1
            contest.finish.lead = "points"
            contest.next.points = "if(seat == 1, 2 * (pick == foe.pick and (pick == 1 or 1d2 == 1)), 1)""#,
        ],
        &[("win_rate.a", 1.0 / 3.0), ("chosen.pick.1.b", 1.0 / 3.0)],
    );
    gives(
        &[
            TWO,
            r#"contest.choices.pick.options = [1, 2]
            fighter.pick = 'best'
            contest.max_rounds = 1
            contest.finish.lead = "points"
            contest.next.hand = "pick"
            contest.effects.x = { at = "after_round", then = ["points = if(seat == 1, 2 * (hand == foe.pick and pick == hand), 1)"] }"#,
        ],
        &[("win_rate.a", 1.0 / 2.0)],
    );
    gives(
        &[
            TWO,
            r#"contest.choices.pick.options = [1, 2]
            fighter.pick = 'best'
            contest.max_rounds = 1
            contest.finish.lead = "points"
            contest.effects.x = { at = "turn", then = ["hand = pick"] }
            contest.effects.y = { at = "after_round", then = ["points = if(seat == 1, 2 * (hand == foe.hand), 1)"] }"#,
        ],
        &[("win_rate.b", 1.0)],
    );
}

#[test]
fn a_chooser_takes_only_what_is_allowed() {
    gives(
        &[
            TWO,
            PICK,
            r#"contest.choices.pick.allowed = "pick != seat"
            contest.max_rounds = 1
            contest.finish.lead = "points"
            contest.effects.x = { at = "turn", then = ["points = pick"] }"#,
        ],
        &[
            ("win_rate.a", 1.0 / 2.0),
            ("draw_rate", 1.0 / 4.0),
            ("chosen.pick.1.a", 0.0),
            ("chosen.pick.1.b", 1.0 / 2.0),
        ],
    );
    gives(
        &[
            TWO,
            PICK,
            r#"contest.choices.pick.allowed = "pick <= cap"
            fighter.pick = 'best'
            contest.max_rounds = 1
            contest.finish.lead = "points"
            contest.effects.x = { at = "turn", then = ["cap = 1d3", "points = pick"] }"#,
        ],
        &[("win_rate.a", 1.0 / 3.0), ("win_rate.b", 1.0 / 3.0)],
    );
    gives(
        &[
            TWO,
            PICK,
            r#"contest.choices.pick.allowed = "pick <= cap"
            fighter.pick = 'if(allowed(3), 3, 1)'
            contest.max_rounds = 1
            contest.finish.lead = "points"
            contest.effects.x = { at = "turn", then = ["cap = 1d3", "points = pick"] }"#,
        ],
        &[("win_rate.a", 2.0 / 9.0)],
    );
    gives(
        &[
            TWO,
            r#"contest.choices.pick.options = [1, 2]
            contest.choices.pick.allowed = "pick <= cap"
            fighter.pick = 'best'
            contest.max_rounds = 1
            contest.finish.lead = "points"
            contest.effects.x = { at = "turn", then = ["cap = 1d3 - 1"] }
            contest.effects.y = { at = "turn", when = "cap > 0", then = ["points = pick"] }"#,
        ],
        &[("win_rate.a", 1.0 / 3.0)],
    );
    gives(
        &[
            ONE,
            PICK,
            r#"contest.choices.pick.allowed = "pick <= luck"
            contest.luck = "1d3"
            contest.effects.y = { at = "turn", when = "pick == luck", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 1.0)],
    );
    gives(
        &[
            ONE,
            r#"contest.choices.pick.options = [-1, 0, 5]
            contest.effects.y = { at = "turn", when = "pick < 0", then = ["win"] }"#,
            STOP,
        ],
        &[("win_rate.a", 1.0), ("chosen.pick.-1.a", 1.0)],
    );
}

#[test]
fn a_chooser_heeds_the_last_round_only_where_the_lead_decides() {
    gives(
        &[
            TWO,
            r#"contest.choices.pick.options = [0, 1]
            fighters.a.pick = 'best'
            fighters.b.pick = 0
            contest.max_rounds = 2
            contest.finish.lead = '2 * points + (seat == 2)'
            contest.effects.x = { at = "turn", then = ["points += if(pick == 1, 4 * 1d2 - 6, 0)"] }"#,
        ],
        &[("win_rate.a", 1.0 / 2.0)],
    );
    gives(
        &[
            ONE,
            r#"contest.choices.pick.options = [0, 1]
            contest.effects.y = { at = "turn", when = "pick == 1", then = ["win"] }"#,
        ],
        &[("win_rate.a", 1.0)],
    );
    gives(
        &[
            ONE,
            r#"contest.choices.pick.options = [0, 1]
            contest.effects.x = { at = "turn", then = ["steps += pick"] }
            contest.effects.y = { at = "turn", when = "steps >= 3", then = ["win"] }"#,
        ],
        &[("win_rate.a", 1.0)],
    );
    gives(
        &[
            ONE,
            r#"contest.choices.pick.options = [0, 1]
            contest.effects.x = { at = "turn", when = "pick == 0", then = ["again"] }
            contest.effects.y = { at = "turn", when = "pick == 1", then = ["win"] }"#,
        ],
        &[("win_rate.a", 1.0)],
    );
    gives(
        &[
            TWO,
            r#"contest.choices.pick.options = [0, 1]
            fighter.pick = 'best'
            contest.effects.y = { at = "turn", when = "pick == 1", then = ["win"] }"#,
        ],
        &[("win_rate.a", 1.0)],
    );
    gives(
        &[
            ONE,
            r#"contest.choices.pick.options = [0, 1]
            contest.max_rounds = 2
            contest.effects.x = { at = "turn", when = "1d2 == 1 and pick == 1", then = ["win"] }
            contest.effects.y = { at = "turn", when = "pick == 0", then = ["ending = 'lost'"] }"#,
        ],
        &[("win_rate.a", 3.0 / 4.0), ("draw_rate", 1.0 / 4.0)],
    );
    gives(
        &[
            ONE,
            r#"contest.choices.pick.options = [0, 1]
            contest.finish.when = 'steps >= 2'
            contest.next.steps = 'steps + pick'"#,
        ],
        &[("win_rate.a", 1.0)],
    );
}

#[test]
fn a_chooser_chooses_at_each_moment_of_a_duel() {
    gives(
        &[
            DUEL,
            r#"fighter.health = 2
            duel.hit = true
            fighters.a.drink = 'no'
            fighters.b.drink = 'best'
            duel.choices.drink.options = ['no', 'yes']
            duel.choices.drink.allowed = "drink == 'no' or not drunk"
            duel.effects.x = { at = "before_turn", when = "drink == 'yes'", then = ["lost -= 1", "drunk = true"] }"#,
        ],
        &[("win_rate.b", 1.0)],
    );
    gives(
        &[
            DUEL,
            r#"fighter.health = 9
            duel.hit = '1d2 == 1'
            fighter.pick = 'best'
            duel.choices.pick.options = [1, 2, 3]
            duel.effects.x = { at = "after_attack", when = "pick == 1 + hit", then = ["win"] }
            duel.effects.y = { at = "after_attack", then = ["draw"] }"#,
        ],
        &[("win_rate.a", 1.0)],
    );
    gives(
        &[
            DUEL,
            r#"fighter.health = 9
            duel.hit = 'pick == 1d3'
            fighter.pick = 'best'
            duel.choices.pick.options = [1, 2, 3]
            duel.effects.x = { at = "after_attack", when = "pick == 1 + hit", then = ["win"] }
            duel.effects.y = { at = "after_attack", then = ["draw"] }"#,
        ],
        &[("win_rate.a", 2.0 / 3.0)],
    );
    gives(
        &[
            DUEL,
            r#"fighter.health = 1
            duel.hit = true
            fighter.pick = 'best'
            duel.choices.pick.options = [1, 2, 3]
            duel.effects.x = { at = "after_fall", then = ["seen = 1d2"] }
            duel.effects.y = { at = "after_fall", when = "pick == seen + 1d2 - 1", then = ["win"] }"#,
        ],
        &[("win_rate.b", 1.0 / 2.0)],
    );
    gives(
        &[
            DUEL,
            r#"fighter.health = 9
            duel.hit = '1d2 == 1'
            fighter.pick = 'best'
            duel.choices.pick.options = [1, 2, 3]
            duel.effects.x = { at = "after_attack", when = "foe.pick == 1 + hit", then = ["foe.win"] }
            duel.effects.y = { at = "after_attack", then = ["draw"] }"#,
        ],
        &[("win_rate.b", 1.0)],
    );
    gives(
        &[
            DUEL,
            r#"fighter.health = 9
            duel.hit = true
            fighter.pick = 'best'
            duel.choices.pick.options = [1, 2, 3]
            duel.effects.x = { at = "start", then = ["seen = 1d3", "guess = pick"] }
            duel.effects.z = { at = "after_round", when = "guess == seen and pick == initiative and initiative == 2", then = ["win"] }
            duel.effects.y = { at = "after_round", then = ["draw"] }"#,
        ],
        &[("win_rate.a", 1.0)],
    );
}

#[test]
fn a_fault_of_play_names_its_trial() {
    let faults = [
        (
            r#"contest.choices.pick.options = [1, 2, 3]
            contest.choices.pick.allowed = "pick > 3 * 1d2 - 3"
            contest.effects.y = { at = "turn", when = "pick == 3", then = ["win"] }"#,
            "no option",
        ),
        (
            r#"contest.choices.pick.options = [1, 2, 3]
            fighter.pick = 1
            contest.choices.pick.allowed = 'pick >= round'
            contest.effects.y = { at = "turn", when = "pick == 3", then = ["win"] }"#,
            "not `allowed`",
        ),
        (
            r#"contest.choices.pick.options = [1, 2, 3]
            fighter.pick = 7
            contest.effects.y = { at = "turn", when = "pick == 3", then = ["win"] }"#,
            "gives no option",
        ),
        (
            r#"contest.effects.x = { at = "turn", when = "seat == 1", then = ["again"] }
            contest.effects.y = { at = "turn", when = "seat == 2", then = ["win"] }"#,
            "for ever",
        ),
    ];
    for (rules, words) in faults {
        play(&[TWO, rules], "run --trials 20").refused(&[words, "--trial "]);
        play(&[TWO, rules], "run --exact").refused(&[words]);
    }
}

#[test]
fn what_cannot_be_played_is_refused_at_once() {
    play(
        &[
            TWO,
            PICK,
            r#"fighters.c.seat = 3
            fighter.pick = 'best'
            contest.effects.y = { at = "turn", when = "pick == 3", then = ["win"] }"#,
        ],
        "check",
    )
    .refused(&["one or two"]);
    play(&[TWO, r#"contest.effects.x = { at = "after_round", then = ["again"] }"#], "check")
        .refused(&["only at `turn`"]);
    play(&[TWO, r#"contest.effects.x = { at = "turn", then = ["again"] }"#], "check").refused(&["for ever"]);
}

#[test]
fn effects_choose_in_a_skirmish_and_in_the_bouts_of_a_campaign() {
    let rules = r#"duel.choices.pick.options = [1, 2, 3]
        duel.choices.pick.allowed = "pick > 1"
        duel.effects.x = { at = "before_turn", when = "pick == 3", then = ["win"] }"#;
    let skirmish = "kind = 'skirmish'\nfighter = { health = 9, weapon = 1 }\nfighters = { a = {}, b.copies = 2 }";
    for (cast, name) in [(skirmish, "b"), ("kind = 'campaign'\ncampaign = { stables = 2, games = 1 }", "stable_1")] {
        let results = play(&[cast, rules], "run --trials 100 --format json").exits(0).json();
        for (option, share, within) in [(1, 0.0, 0.0), (3, 0.5, 0.15)] {
            near(figure(&results["metrics"], "base", &format!("chosen.pick.{option}.{name}"))[0], share, within);
        }
    }
}

#[test]
fn a_replay_tells_each_choice_and_each_further_turn() {
    let rules = r#"fighter.pick = 'steps + 1'
        contest.effects.x = { at = "turn", then = ["steps += pick", "again"] }
        contest.effects.y = { at = "turn", when = "steps == 3", then = ["win"] }"#;
    play(&[TWO, PICK, rules], "replay").says(&[
        "a chooses 1 for pick",
        "a chooses 2 for pick",
        "Victory for a after 1 round",
    ]);
}
