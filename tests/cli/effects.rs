//! Effects in fights and contests, held to algebra, to counters, and to each other's evaluators.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;

use crate::desk::{Desk, Done, figure, munus, near};

/// Every attack hits and does no harm, and `a` begins.
const HARMLESS: &str = "fighter.health = 10\nfighter.weapon = 0\nfighters.a.initiative = 2\nfighters.b.initiative = 1
    duel.hit = true\nduel.critical = false\nduel.endings = { knocked_out = false, maimed = false }
    duel.metrics.taken = 'lost'\n";
const BATTLE: &str = "kind = 'battle'\narmies.a.infantry = 500\narmies.b.infantry = 500
    battle.hit = false\nbattle.critical = false\nbattle.max_attacks = 6\n";
const CONTEST: &str = "kind = 'contest'\nfighter.skill = 50\nfighters.a = {}\nfighters.b = {}\nfighters.c = {}\n";
const AIM: &str = "duel.choices.aim.options = ['high', 'low']\n";

/// Three rounds between `a` and `b`.
fn duel(more: &str) -> String {
    format!("kind = 'duel'\nduel.max_attacks = 6\n{HARMLESS}{more}\n")
}

/// Three rounds between `a` and two of `b`.
fn skirmish(more: &str) -> String {
    format!("kind = 'skirmish'\nskirmish.max_rounds = 3\nfighters.b.copies = 2\n{HARMLESS}{more}\n")
}

/// An effect at a path such as `duel.x`, with any more keys. Its statements are parted by `;`.
fn effect(path: &str, at: &str, then: &str, more: &str) -> String {
    let ((table, name), then) = (path.rsplit_once('.').unwrap(), then.split("; ").collect::<Vec<_>>());
    let comma = if more.is_empty() { "" } else { "," };
    format!("{table}.effects.{name} = {{ at = '{at}', then = {then:?}{comma} {more} }}\n")
}

fn run(scenario: &str, options: &str) -> Done {
    Desk::with("a.toml", scenario).munus(&format!("run a.toml --format json {options}"))
}

fn solved(scenario: &str) -> Value {
    run(scenario, "--exact").exits(0).json()["metrics"].take()
}

#[track_caller]
fn gives(scenario: &str, expected: &[(&str, f64)]) {
    let rows = solved(scenario);
    for (label, value) in expected {
        let (variant, metric) = label.split_once(':').unwrap_or(("base", label));
        let found = figure(&rows, variant, metric)[0];
        assert!((found - value).abs() < 1e-7, "{label} is {found}, not {value}, in\n{scenario}");
    }
}

/// The same figures in a duel and in a skirmish.
#[track_caller]
fn both_give(more: &str, expected: &[(&str, f64)]) {
    gives(&duel(more), expected);
    gives(&skirmish(more), expected);
}

#[test]
fn each_moment_comes_as_often_as_the_order_of_play_says() {
    const MOMENTS: [&str; 5] = ["start", "before_round", "before_turn", "after_attack", "after_round"];
    let holds = |scenario: &str, table: &str, counts: [u8; 5]| {
        let effects = MOMENTS.map(|at| effect(&format!("{table}.{at}"), at, "seen += 1", "")).concat();
        let rows = solved(&format!("{scenario}{effects}"));
        for (at, count) in MOMENTS.into_iter().zip(counts) {
            near(figure(&rows, "base", &format!("fired.{at}"))[0], count.into(), 1e-7);
        }
    };
    holds(&duel(""), "duel", [2, 6, 6, 6, 6]);
    holds(&duel("duel.order = 'each_round'"), "duel", [2, 6, 6, 6, 6]);
    holds(&duel("duel.order = 'contested'"), "duel", [2, 12, 6, 6, 12]);
    holds(&duel("duel.order = 'together'"), "duel", [2, 12, 12, 12, 12]);
    holds(BATTLE, "battle", [2, 6, 6, 6, 6]);
    for order in ["alternate", "each_round", "together"] {
        holds(&skirmish(&format!("duel.order = '{order}'")), "duel", [3, 9, 9, 9, 9]);
    }
}

#[test]
fn effects_are_layered_key_by_key_and_false_removes_one() {
    let cut = effect("duel.cut", "start", "lost += 1", "");
    both_give(&format!("{cut}fighters.a.effects.cut = false"), &[("taken.a", 0.0), ("taken.b", 1.0)]);
    let layers = "fighters.a.effects.cut.then = 'lost += 2'
        variants.half.duel.effects.cut.when = '1d2 == 1'";
    both_give(&format!("{cut}{layers}"), &[("taken.a", 2.0), ("half:taken.a", 1.0), ("half:taken.b", 0.5)]);
    both_give(&format!("{cut}variants.gone.duel.effects.cut = false"), &[("taken.b", 1.0), ("gone:taken.b", 0.0)]);
    let of_type = effect("types.myrmillo.cut", "start", "lost += 1; draw", "");
    both_give(&format!("fighters.a.type = 'myrmillo'\n{of_type}"), &[("taken.a", 1.0), ("taken.b", 0.0)]);
}

#[test]
fn a_named_rule_is_one_roll_through_a_moment_but_for_another() {
    let taken = |die: &str, then: &str, mean: f64| {
        both_give(&format!("duel.die = '{die}'\n{}", effect("duel.x", "start", then, "")), &[("taken.a", mean)]);
    };
    taken("1d4", "kept = die; lost += max(die, kept)", 2.5);
    taken("1d4", "lost += max(die, another(die))", 50.0 / 16.0);
    taken("1d2 + edge", "kept = die; edge = 3; lost += die - kept", 3.0);
}

#[test]
fn lost_stays_at_0_or_above_and_its_rise_is_judged() {
    both_give(&effect("duel.x", "start", "lost -= 5; lost += 2", ""), &[("taken.a", 2.0)]);
    let poison = effect("fighters.a.poison", "before_round", "lost += 2", "");
    both_give(&format!("fighters.a.yield_at = 30\n{poison}"), &[("win_rate.b", 1.0), ("taken.a", 4.0)]);
    gives(
        &format!("{BATTLE}{}", effect("armies.a.plague", "after_round", "lost += 100000", "")),
        &[("win_rate.b", 1.0), ("attacks", 2.0)],
    );
}

#[test]
fn win_and_draw_end_it_at_once() {
    both_give(&effect("duel.x", "start", "win", ""), &[("draw_rate", 1.0), ("attacks", 0.0)]);
    let [first, later] = ["fighters.b.x", "fighters.a.y"].map(|path| effect(path, "after_round", "win", ""));
    both_give(&first, &[("win_rate.b", 1.0)]);
    both_give(&(effect("duel.x", "after_round", "draw", "") + &later), &[("draw_rate", 1.0), ("fired.y", 0.0)]);
}

#[test]
fn a_man_passes_or_strikes_out_of_turn() {
    both_give(&effect("fighters.a.rest", "before_turn", "pass", ""), &[("skipped.rest.a", 3.0)]);
    let riposte = effect("fighters.b.riposte", "after_attack", "foe.strike", "");
    let sting = effect("fighters.a.sting", "after_attack", "lost += 1", "when = 'out_of_turn'");
    gives(&duel(&format!("{riposte}{sting}")), &[("taken.a", 2.0)]);
    gives(&skirmish(&format!("{riposte}{sting}")), &[("taken.a", 6.0), ("attacks", 15.0)]);
}

#[test]
fn attacks_out_of_turn_without_end_are_refused_when_sampled_and_when_solved() {
    run(&duel(&effect("duel.x", "after_attack", "foe.strike", "")), "").refused(&["for ever", "not out_of_turn"]);
    let endless = effect("duel.x", "after_attack", "foe.strike", "when = 'hit'");
    for scenario in [format!("kind = 'duel'\n{HARMLESS}{endless}"), skirmish(&endless)] {
        for options in ["--trials 5", "--exact"] {
            run(&scenario, options).refused(&["for ever", "not out_of_turn"]);
        }
    }
}

#[test]
fn a_fall_has_its_effects_before_the_fight_is_judged() {
    let deadly = |more: String| duel(&more).replace("weapon = 0", "weapon = 10");
    gives(&deadly(effect("fighters.b.curse", "after_fall", "foe.lost += 10", "")), &[("draw_rate", 1.0)]);
    let rise = effect("fighters.b.rise", "after_fall", "lost = 0; ending = 'none'", "");
    gives(&deadly(rise), &[("win_rate.b", 1.0), ("attacks", 2.0)]);
}

#[test]
fn an_effect_runs_for_a_group_or_once_for_all() {
    let lot = effect("duel.x", "start", "lost += 6", "for = 'top(everyone, 0)'");
    gives(&duel(&lot), &[("taken.a", 3.0), ("fired.x", 1.0)]);
    gives(&skirmish(&lot), &[("taken.a", 2.0), ("fired.x", 1.0)]);
    both_give(&effect("duel.x", "after_round", "everyone.lost += 1", "for = 'all'"), &[("taken.a", 3.0)]);
    let faints = effect("fighters.a.faint", "start", "ending = 'fainted'", "");
    let wakes = effect("fighters.c.wake", "after_round", "ending = 'none'", "for = 'fallen'");
    let friends = "fighters.a.side = 'friends'\nfighters.c.side = 'friends'\n";
    gives(&skirmish(&format!("{friends}{faints}{wakes}")), &[("standing.a", 1.0), ("attacks", 3.0 + 4.0 + 4.0)]);
}

#[test]
fn copies_who_never_came_are_neither_subjects_nor_fallen() {
    let count = effect("duel.x", "start", "lost += count(fallen); fallen.ending = 'none'", "");
    for (copies, men) in [("'1d4'", 4.5), ("'1d2 - 1'", 2.5), ("0", 2.0)] {
        let scenario = skirmish(&format!("fighters.c.initiative = 0\n{count}"));
        let scenario = scenario.replace("copies = 2", &format!("copies = {copies}"));
        gives(&scenario, &[("fired.x", men), ("attacks", 3.0 * men), ("taken.a", 0.0)]);
    }
}

#[test]
fn a_contestant_drops_out_or_wins_by_an_effect() {
    let by_a = |then| format!("{CONTEST}{}", effect("contest.x", "start", then, "when = \"name == 'a'\""));
    gives(&by_a("ending = 'crashed'"), &[("win_rate.b", 0.5), ("ending.crashed.a", 1.0)]);
    gives(&by_a("foes.ending = 'crashed'"), &[("win_rate.a", 1.0), ("rounds", 0.0)]);
    gives(&by_a("win"), &[("win_rate.a", 1.0)]);
    gives(&by_a("everyone.ending = 'crashed'"), &[("draw_rate", 1.0)]);
    let trained = solved(&CONTEST.replace("a = {}", "a.skill = 80"));
    gives(&by_a("skill += 30"), &[("win_rate.a", figure(&trained, "base", "win_rate.a")[0])]);
}

#[test]
fn a_tournament_plays_effects_in_each_duel() {
    let scenario = duel(&format!("fighters.c.initiative = 0\n{}", effect("fighters.a.x", "start", "win", "")));
    gives(&scenario.replace("'duel'", "'tournament'"), &[("win_rate.a", 1.0), ("fired.x", 2.0)]);
}

#[test]
fn best_play_takes_the_option_that_an_effect_rewards() {
    let low_blow = effect("fighters.a.x", "after_attack", "foe.lost += 4", "when = \"aim == 'low'\"");
    gives(&duel(&format!("{AIM}fighters.a.aim = 'best'\n{low_blow}")), &[("win_rate.a", 1.0), ("attacks", 5.0)]);
}

#[test]
fn a_choice_is_made_between_attacks_too() {
    for (at, times) in [("start", 1.0), ("before_round", 3.0), ("before_turn", 3.0), ("after_round", 3.0)] {
        let rules = format!("{AIM}{}", effect("duel.x", at, "lost += 1", "when = \"aim == 'low'\""));
        gives(&duel(&rules), &[("taken.a", times / 2.0)]);
        let rows = run(&skirmish(&format!("{rules}fighter.aim = 'low'")), "--trials 5").exits(0).json();
        near(figure(&rows["metrics"], "base", "taken.a")[0], times, 1e-9);
    }
}

#[test]
fn a_statement_that_cannot_be_played_is_refused_with_what_to_try() {
    for (at, then, more, words) in [
        ("join", "lost += 1", "", ["no moment", "before_round"]),
        ("start", "wounds = 3", "", ["is a rule", "lost += 2"]),
        ("start", "attack_rate += 2", "", ["is a rule", "usual"]),
        ("start", "side = 'b'", "", ["is a fact", "another name"]),
        ("start", "health -= 1", "", ["health -=", "lost +="]),
        ("start", "lots += 1", "", ["no rule reads it", "`lost`"]),
        ("start", "stables.lost += 1", "", ["no group `stables`", "`everyone`"]),
        ("start", "pass", "", ["only at `before_turn`", "stunned"]),
        ("start", "ending = 'kiled'", "", ["kiled", "did you mean 'killed'"]),
        ("start", "lost += 1", "for = 'stable'", ["no effect runs for a stable", "\"man\""]),
        ("start", "lost += 1", "for = 'all'", ["nobody", "`everyone.lost`"]),
        ("start", "win", "for = 'all'", ["nobody", "say whose it is"]),
        ("start", "ending = 'fled'", "for = 'all'", ["nobody", "say whose it is"]),
    ] {
        let effect = effect("duel.x", at, then, more);
        for scenario in [duel(&effect), skirmish(&effect)] {
            run(&scenario, "--trials 5").refused(&words);
        }
    }
    run(&skirmish(&effect("duel.x", "start", "foe.lost += 1", "")), "").refused(&["no one `foe`", "foes."]);
    run(&format!("{CONTEST}{}", effect("contest.x", "start", "strike", "")), "").refused(&["moments of a fight"]);
}

#[test]
fn a_replay_tells_each_firing() {
    let bleed = effect("fighters.a.bleed", "after_round", "lost += 1", "");
    for scenario in [duel(&bleed), skirmish(&bleed)] {
        let story = Desk::with("a.toml", scenario).munus("replay a.toml").ok();
        assert_eq!(story.lines().filter(|line| line.contains("Bleed, for a")).count(), 3, "{story}");
    }
}

#[test]
fn the_schema_knows_the_keys_of_an_effect() {
    let schema = munus("schema").json();
    for table in ["duel", "battle", "contest", "fighter"] {
        let effect = &schema["definitions"][table]["properties"]["effects"]["additionalProperties"]["anyOf"][0];
        for key in ["at", "for", "when", "then", "about"] {
            assert!(effect["properties"][key]["description"].is_string(), "{table}: {key}");
        }
    }
}

#[test]
fn an_effect_gives_the_exact_figures_of_the_same_rule_as_a_counter() {
    let rules = "fighter.health = 3\nfighter.weapon = 1\nfighters.a.edge = 1\nfighters.b.edge = 0
        duel.hit = '1d6 + edge - tired >= 3'\nduel.critical = false
        duel.endings = { knocked_out = false, maimed = false }\n";
    let counter = "duel.next.tired = 'if(attacking and hit, min(2, tired + 1), tired)'";
    let tire = effect("duel.tire", "after_attack", "tired += 1", "when = 'hit and tired < 2'");
    let duels = ["alternate", "each_round", "contested", "together"].map(|order| ("duel", order));
    for (kind, order) in duels.into_iter().chain([("skirmish", "alternate"), ("skirmish", "together")]) {
        let [by_counter, by_effect] =
            [counter, &tire].map(|rule| solved(&format!("kind = '{kind}'\nduel.order = '{order}'\n{rules}{rule}")));
        for row in by_counter.as_array().unwrap() {
            let found = figure(&by_effect, "base", row["metric"].as_str().unwrap())[0];
            near(found, row["value"].as_f64().unwrap(), 1e-7);
        }
    }
}

/// A small duel, skirmish or contest with three random effects.
fn random_scenario(seed: u64) -> String {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut pick = |from: &[&'static str]| from[dice.random_range(0..from.len())];
    let mut moments = vec!["start", "before_round", "after_round"];
    let mut whens = vec!["true", "1d2 == 1", "coin == 1", "mark == 0", "shared.heat < 2", "round == 2"];
    let mut statements = vec![
        "mark = 1 - mark",
        "mark = coin - 1",
        "foes.mark = 1",
        "shared.heat += 1",
        "top(everyone, mark).mark = 0",
        "where(foes, mark == 1).ending = 'out'",
        "fallen.ending = 'none'",
        "where(everyone, mark == 1).win",
    ];
    let (table, mut scenario) = if seed % 3 == 2 {
        let rules =
            "contest.max_rounds = 3\ncontest.first_to = 2\ncontest.score = '1d3 + edge + mark + (shared.heat > 1)'";
        ("contest", format!("kind = 'contest'\nfighters.a.edge = 0\nfighters.b.edge = 1\n{rules}\n"))
    } else {
        moments.extend(["before_turn", "after_attack", "after_attack", "after_fall"]);
        whens.push("lost > 0");
        statements.extend(["lost += 1", "lost -= 1", "top(foes, lost).lost += 1d2"]);
        let kind = match seed % 3 {
            0 => format!(
                "kind = 'duel'\nduel.max_attacks = 5\nduel.order = '{}'",
                pick(&["alternate", "each_round", "contested", "together"])
            ),
            _ => format!(
                "kind = 'skirmish'\nskirmish.max_rounds = 2\nfighters.b.copies = '1d2'\nduel.order = '{}'",
                pick(&["alternate", "each_round", "together"])
            ),
        };
        let rules = "fighter.health = 2\nfighter.weapon = 1\nfighters.a.edge = 1\nfighters.b.edge = 0
            duel.initiative = '1d2'\nduel.hit = '1d4 + edge + mark - (shared.heat > 1) > 3'\nduel.critical = false
            duel.endings = { knocked_out = false, maimed = false }";
        ("duel", format!("{kind}\n{rules}\n"))
    };
    scenario += &format!("{table}.coin = '1d2'\n");
    scenario += &effect(&format!("{table}.opening"), "start", "mark = coin - 1; shared.heat += mark", "");
    for name in ["x", "y", "z"] {
        let (owner, at, when) = (pick(&[table, table, "fighters.a", "fighters.b"]), pick(&moments), pick(&whens));
        let (more, guard) = match at {
            "before_turn" => (pick(&["pass", "strike", "lost += 1"]), ""),
            "after_attack" => (pick(&["strike", "foe.strike", "foe.lost += 1"]), " and not out_of_turn"),
            _ => (pick(&statements), ""),
        };
        let (then, when) = (format!("{}; {more}", pick(&statements)), format!("when = '{when}{guard}'"));
        scenario += &effect(&format!("{owner}.{name}"), at, &then, &when);
    }
    scenario
}

#[test]
fn every_evaluator_and_the_solver_agree_on_random_effects() {
    let runs_here = |engine: &&str| munus(&format!("odds 1d6 --engine {engine}")).status == Some(0);
    let engines: Vec<&str> = ["baseline", "avx2", "avx512"].into_iter().filter(runs_here).collect();
    for scenario in (0..12).map(random_scenario) {
        let sampled = |engine: &str| {
            let done = run(&scenario, &format!("--trials 500 --engine {engine}"));
            assert_eq!(done.status, Some(0), "{scenario}{}", done.err);
            done
        };
        let plain = sampled("scalar");
        for engine in &engines {
            assert!(sampled(engine).out == plain.out, "{engine} differs on\n{scenario}");
        }
        let (rows, exact) = (plain.json()["metrics"].take(), solved(&scenario));
        for metric in ["win_rate.a", "win_rate.b", "draw_rate", "fired.opening", "fired.x", "fired.y", "fired.z"] {
            let ([value, low, high], [truth, ..]) = (figure(&rows, "base", metric), figure(&exact, "base", metric));
            // The interval is about four standard errors wide, and has no width if a rare event never came.
            let within = 1.25 * (high - low) + 0.02;
            assert!((value - truth).abs() <= within, "{metric} is {value}, and exactly {truth}, in\n{scenario}");
        }
    }
}

#[test]
fn a_variant_removes_an_effect_that_one_man_alters() {
    let rules = effect("duel.x", "before_turn", "lost += 1", "");
    let altered = format!("{rules}fighters.a.effects.x.when = 'turn > 1'\nvariants.off.duel.effects.x = false");
    both_give(&altered, &[("taken.a", 2.0), ("taken.b", 3.0), ("off:taken.a", 0.0), ("off:taken.b", 0.0)]);
}
