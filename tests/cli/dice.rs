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
fn a_replay_shows_each_digit_and_each_extra_die() {
    let replay = |weapon: &str| {
        desk_with(&format!("kind = 'duel'\n[fighters.a]\n[fighters.b]\n[fighter]\nweapon = '{weapon}'"))
            .munus("replay a.toml")
            .exits(0)
    };
    // A d1 explodes as often as it may.
    replay("successes(1d1! == 1)").says(&["1d1! [roll another die on the top face, count the dice that show 1] = 21"]);
    let told = replay("d66").out.split_whitespace().collect::<Vec<_>>().join(" ");
    let faces: Vec<_> = told.split("1d66 [use a d6 for each digit, add up] = ").skip(1).collect();
    assert!(!faces.is_empty() && faces.iter().all(|face| face[..2].chars().all(|it| "123456".contains(it))), "{told}");
}

#[test]
fn a_compared_sum_is_refused_by_its_mark_and_by_its_use() {
    let run = |rules: &str| {
        let desk = desk_with(&format!("kind = 'duel'\n[fighters.a]\n[fighters.b]\n[duel]\n{rules}"));
        desk.munus("run a.toml --trials 100")
    };
    run("hits = '2d6 >= 5'\ndamage = '9 * hits'").refused(&["a.toml:5", "successes(2d6 >= 5)", "(2d6) >= 5"]);
    run("difficulty = 8\nhit = '5d10 >= difficulty'").refused(&["successes(5d10 >= difficulty)"]);
    for rules in [
        "hit = '2d6 >= 5'",
        "hit = '(4d6) >= 5'",
        "difficulty = 28\nhit = '5d10 >= difficulty'",
        "hit = '2d20 <= skill + 5'\ndamage = '9 * hit'",
    ] {
        assert_eq!(run(rules).exits(0).err, "", "{rules}");
    }
}

#[test]
fn a_condition_of_a_campaign_may_compare_a_sum() {
    let keys =
        ["campaign.over", "campaign.perishes", "campaign.match", "campaign.retires", "auction.retry", "recovery.heals"];
    let rules = keys.map(|key| format!("{key} = '2d6 <= 3'")).join("\n");
    let done = desk_with(&format!("kind = 'campaign'\n{rules}")).munus("run a.toml --trials 10").exits(0);
    assert!(!done.err.contains("successes"), "{}", done.err);
}

#[test]
fn a_percentage_is_not_added_to_points() {
    for key in ["duel.damage", "fighters.a.health", "fighters.a.weapon"] {
        let desk = desk_with(&format!("kind = 'duel'\nfighters.b = {{}}\nfighters.a.skill = 5\n{key} = 'usual + 50%'"));
        desk.munus("run a.toml").refused(&["(usual) * (100 + 50) / 100"]);
    }
}

#[test]
fn a_table_on_a_d66_has_a_row_for_each_pair_of_digits() {
    let run = |die: &str, rows: &str| {
        let table = format!("[tables.injury]\ndie = '{die}'\n{rows}\n[test.metrics]\ndead = \"injury == 'slain'\"");
        desk_with(&format!("kind = 'test'\nfighters.a.skill = 30\n{table}")).munus("run a.toml --exact --format json")
    };
    for (die, rows, dead) in [
        ("D66", "slain = '11-16'\nhurt = '21-26'\nwell = '31+'", 6.0 / 36.0),
        ("d66", "slain = '11-30'\nwell = '31-66'", 12.0 / 36.0),
        ("d(66)", "slain = '1-16'\nwell = '17-66'", 16.0 / 66.0),
    ] {
        let done = run(die, rows).exits(0);
        assert_eq!(done.err, "");
        near(figure(&done.json()["metrics"], "base", "dead.a")[0], dead, 1e-12);
    }
    run("d66", "slain = '11-16'\nwell = '22-66'").refused(&["21 is in no row"]);
    run("d66", "slain = '1-16'\nwell = '17-66'").refused(&["`tables.injury.slain`", "1d(66)"]);
    run("d66", "hurt = '11-16'\nslain = '17-20'\nwell = '21-66'").refused(&["`tables.injury.slain`", "never shows"]);
}

#[test]
fn a_key_may_have_the_name_of_a_function_but_not_of_dice() {
    let run = |lines: &str| {
        desk_with(&format!("kind = 'test'\n[fighters.a]\nskill = 30\n{lines}"))
            .munus("run a.toml --exact --format json")
    };
    let results =
        run("max = 7\nL = 2\nround = 3\n[test.metrics]\nq = 'max(max, 1) + 1d1-L + round(round)'").exits(0).json();
    near(figure(&results["metrics"], "base", "q.a")[0], 9.0, 1e-12);
    run("dF = 7\n[test.metrics]\nq = 'dF'").refused(&["`dF`", "reads as dice"]);
    for chart in ["floor", "d"] {
        run(&format!("[charts.{chart}]\n1 = 5\n[test.metrics]\nq = '{chart}(1)'"))
            .refused(&["a chart cannot be named"]);
    }
}
