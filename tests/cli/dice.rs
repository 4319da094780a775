//! Pools and other dice in the rules of a scenario.

use crate::desk::{Desk, figure, near};

fn desk_with(scenario: &str) -> Desk {
    let desk = Desk::new();
    desk.write("a.toml", scenario);
    desk
}

#[test]
fn a_pool_and_what_is_asked_of_it_are_one_roll_in_every_kind() {
    let gap = "abs(pool - nth(pool, 1) - nth(pool, 2) - nth(pool, 3))";
    for (kind, holder, table, metric) in [
        ("duel", "[fighters.b]\n[fighters.a]\n[fighter]", "duel", "gap.a"),
        ("test", "[fighters.a]\nskill = 30", "test", "gap.a"),
        ("morituri", "[team]\nsize = 1", "morituri", "gap.a"),
    ] {
        let desk = desk_with(&format!("kind = '{kind}'\n{holder}\npool = '3d4'\n[{table}.metrics]\ngap = '{gap}'"));
        for way in ["--exact", "--trials 500"] {
            let results = desk.munus(&format!("run a.toml --format json {way}")).exits(0).json();
            near(figure(&results["metrics"], "base", metric)[0], 0.0, 1e-12);
        }
    }
}

#[test]
fn types_may_have_pools_of_their_own() {
    let desk = desk_with(
        "kind = 'campaign'\n[fighter]\npool = '4d6'\n[types.thracian]\npool = '(skill / 10 + 2)d8kh2'\n\
         [duel]\nblow = '3 * successes(pool >= 4) + nth(foe.pool, 2)'",
    );
    let run = |engine: &str| desk.munus(&format!("run a.toml --trials 20 --format json {engine}")).ok();
    assert_eq!(run("--engine scalar"), run(""));
}

#[test]
fn a_replay_tells_how_it_reads_a_term() {
    let desk = desk_with("kind = 'duel'\n[fighters.a]\n[fighters.b]\n[fighter]\nweapon = '2 * successes(6d6ro1 >= 5)'");
    desk.munus("replay a.toml").exits(0).says(&["6d6ro==1", "reroll once", "count the dice that show 5 or more"]);
}

#[test]
fn a_compared_sum_warns_only_where_it_is_used_as_a_number() {
    let warnings = |rules: &str| {
        let desk = desk_with(&format!("kind = 'duel'\n[fighters.a]\n[fighters.b]\n[duel]\n{rules}"));
        desk.munus("run a.toml --trials 100").exits(0).err
    };
    assert!(warnings("hits = '4d6 >= 5'\ndamage = '9 * hits'").contains("successes(4d6 >= 5)"));
    assert_eq!(warnings("hit = '4d6 >= 5'"), "");
    assert_eq!(warnings("hit = '2d20 <= skill + 5'\ndamage = '9 * hit'"), "");
}

#[test]
fn a_key_that_looks_like_dice_keeps_its_meaning() {
    let desk = desk_with(
        "kind = 'test'\n[fighters.a]\nskill = 30\ndF = 7\nL = 2\nround = 3\n[test.metrics]\nq = 'dF + 1d1-L + round'",
    );
    let results = desk.munus("run a.toml --exact --format json").exits(0).json();
    near(figure(&results["metrics"], "base", "q.a")[0], 9.0, 1e-12);
}
