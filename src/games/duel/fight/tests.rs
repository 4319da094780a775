//! Choices and best play, on games that are small enough for algebra, and on random ones.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::eval::Engine;
use crate::formula::tests::seeded;
use crate::games::tests::{build, fastest, gives, of_metric, play_first, refuses, sampled, solved};

/// `a` strikes once, and wins only if he hits.
const ONE_BLOW: &str = "fighter.health = 1\nfighters.a.initiative = 1\nfighters.b.initiative = 0\nfighters.b.hit = true\n\
                        duel.critical = false\nduel.damage = 'hit'\n\
                        duel.choices.aim = { options = ['high', 'low'], when = 'attacking' }\n\
                        duel.choices.guard = { options = ['high', 'low'], when = 'not attacking' }\n";

#[test]
fn a_guessing_game_is_played_by_its_mixed_equilibrium() {
    // A high blow that is not guarded always hits, and a low one half the time: so each goes high 1 and 2 times in 3.
    let rules = format!("{ONE_BLOW}fighters.a.hit = \"aim != foe.guard and (aim == 'high' or 1d2 == 1)\"\n");
    gives("duel", &rules, &[("win_rate.a", 0.375), ("chosen.aim.high.a", 0.5)]);
    gives("duel", &format!("{rules}fighters.a.aim = 'best'"), &[("win_rate.a", 0.5), ("chosen.aim.high.a", 1.0)]);
    let game = build("duel", &format!("{rules}duel.aim = 'best'\nduel.guard = 'best'")).unwrap();
    let expected = [("win_rate.a", 1.0 / 3.0), ("chosen.aim.high.a", 1.0 / 3.0), ("chosen.guard.high.b", 2.0 / 3.0)];
    for (name, value) in expected {
        assert!((figure(&*game, name) - value).abs() < 1e-6, "{name}");
    }
}

#[test]
fn he_does_not_put_off_a_win_but_stalls_a_loss() {
    let rules = |chance: u8| {
        format!(
            "fighter.health = 1\nfighters.a = {{ initiative = 1, act = 'best' }}\nfighters.b.initiative = 0\n[duel]\n\
             choices.act = {{ options = ['wait', 'strike'], when = 'attacking' }}\ncritical = false\nagain = true\n\
             hit = \"act == 'strike' and 1d4 <= {chance}\"\ndamage = 'hit'\nbacklash = \"act == 'strike' and not hit\""
        )
    };
    gives("duel", &rules(3), &[("win_rate.a", 0.75), ("attacks", 1.0)]);
    gives("duel", &rules(1), &[("draw_rate", 1.0)]);
}

#[test]
fn a_choice_that_cannot_be_played_is_refused() {
    let with = |lines: &str| format!("{ONE_BLOW}duel.hit = 'aim != foe.guard'\n{lines}");
    refuses("duel", &with("duel.aim = 'hihg'"), "no option `hihg`");
    refuses("duel", &with("duel.aim = 3"), "gives no option");
    refuses("duel", &with("duel.aim = \"if(foe.guard == 'low', 'high', 'low')\""), "in secret");
    refuses("duel", &with("duel.choices.dodge = { options = ['no', 'yes'], when = 'hit' }"), "reads the choice");
    refuses("duel", &with("duel.choices.dodge.options = ['yes']"), "2 to 16");
    refuses("duel", &with("duel.choices.roll.options = ['no', 'yes']"), "cannot be named");
    refuses("skirmish", &with("duel.aim = 'best'"), "solved only for a duel");
}

#[test]
fn a_skirmish_counts_the_choices_of_both_men() {
    let rules = format!(
        "{ONE_BLOW}fighters.a.hit = 'aim != foe.guard'\nfighters.a.copies = 2\nfighters.b.guard = \"if(1d4 == 1, 'high', 'low')\""
    );
    // He must be missed twice, and once more after he has felled the first.
    gives("skirmish", &rules, &[("chosen.guard.high.b", 0.25), ("chosen.aim.low.a", 0.5), ("win_rate.b", 0.125)]);
}

fn figure(game: &dyn crate::play::game::Game, name: &str) -> f64 {
    of_metric(game, &solved(game), name)
}

/// Lines that go together.
const LINES: &[&str] = &[
    "duel.order = 'each_round'",
    "duel.again = \"hit and move == 'x' and 1d2 == 1\"",
    "duel.backlash = \"move == 'z' and not hit\"",
    "duel.choices.move.when = 'attacking or 1d2 == 1'",
    "duel.draw = 'attacks > 4 and 1d3 == 1'",
    "fighters.b.health = '1d2 + 1'",
    "duel.next.lost = \"max(0, usual - (move == 'y' and 1d3 == 1))\"",
];
const POLICIES: &[&str] =
    &["x", "y", "z", "random", "if(lost > 0, 'x', 'z')", "if(attacking, 'y', random)", "if(foe.lost > lost, 'z', 'y')"];

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn best_play_cannot_be_bettered(chart in prop::array::uniform9(1..6), lines in subsequence(LINES, 0..4), written in select(POLICIES), foes in select(POLICIES)) {
        let cells = ["x", "y", "z"].iter().zip(chart.chunks(3));
        let chart: String = cells.map(|(own, row)| format!("charts.odds.{own} = {{ x = {}, y = {}, z = {} }}\n", row[0], row[1], row[2])).collect();
        let game = |a: &str, b: &str| {
            let rules = format!(
                "fighter.health = 3\nduel.critical = false\nduel.initiative = '1d2'\nduel.choices.move.options = ['x', 'y', 'z']\n\
                 duel.hit = '1d6 <= odds(move, foe.move)'\nduel.damage = \"hit * (1 + (move == 'z'))\"\n\
                 fighters.a.move = \"{a}\"\nfighters.b.move = \"{b}\"\n{chart}{}",
                lines.join("\n")
            );
            build("duel", &rules).unwrap()
        };
        let lead = |a: &str, b: &str| figure(&*game(a, b), "win_rate.a") - figure(&*game(a, b), "win_rate.b");
        prop_assert!(lead(written, foes) <= lead("best", foes) + 1e-6);
        // Neither can be held below the equilibrium by any policy that the other is known to play.
        let balance = lead("best", "best");
        prop_assert!(lead(written, "best") <= balance + 1e-6 && balance <= lead("best", foes) + 1e-6);

        let both = game("best", "best");
        prop_assert!(play_first(&*both, Engine::Scalar, 100) == play_first(&*both, fastest(), 100));
        let found = sampled(&*both, 20_000)[0].unwrap();
        prop_assert!((found.value - figure(&*both, "win_rate.a")).abs() <= found.high - found.low);
    }
}
