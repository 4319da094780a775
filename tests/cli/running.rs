//! `run` and `merge`, and what every command owes a shell.

use std::process::Stdio;

use crate::desk::{Desk, Done, KINDS, figure, munus, near, project};

const DUEL: &str = "tests/cases/duel-variants.toml";

/// The template of a kind, with a variant that every kind can play.
fn template(kind: &str) -> Desk {
    let change = match kind {
        "duel" | "tournament" | "campaign" => "duel.hit_bonus = 9",
        "battle" => "battle.hit_bonus = 9",
        "mercy" => "mercy.roll = '1d8'",
        "morituri" => "morituri.roll = '1d4'",
        _ => "test.roll = '1d80'",
    };
    Desk::with("it.toml", munus(&format!("new {kind}")).ok() + "\n[variants.other]\n" + change)
}

#[test]
fn threads_and_shards_give_the_same_bytes_for_every_kind() {
    for kind in KINDS {
        let desk = template(kind);
        let trials = if ["duel", "mercy", "test", "contest"].contains(&kind) { 40_001 } else { 601 };
        let run = |more: &str| desk.munus(&format!("run it.toml --trials {trials} --format json {more}")).ok();
        let whole = run("--threads 1");
        assert!(whole == run("--threads 2") && whole == run("--threads 7"), "{kind}");
        for part in 1..=3 {
            desk.write(&part.to_string(), run(&format!("--shard {part}/3")));
        }
        assert!(whole == desk.munus("merge 3 1 2 --format json").ok(), "{kind}");
    }
}

/// The script is the manual's own, with fewer trials.
#[test]
fn shards_played_by_gnu_parallel_merge_to_the_whole_run() {
    let desk = template("campaign");
    if desk.shell("command -v parallel").status != Some(0) {
        assert!(std::env::var_os("CI").is_none(), "CI must have GNU parallel");
        return eprintln!("skipped: GNU parallel is not installed");
    }
    desk.write("campaign.toml", desk.read("it.toml"));
    let manual = std::fs::read_to_string(project("docs/ci.md")).unwrap();
    let script = manual.split("```sh\n").find(|block| block.contains("\nparallel ")).unwrap();
    desk.shell(&script.split_once("```").unwrap().0.replace("1e6", "203")).exits(0);
    assert!(desk.read("report/summary.json") == desk.munus("run campaign.toml --trials 203 --format json").ok());
}

#[test]
fn merge_refuses_gaps_overlaps_strangers_and_damage() {
    let desk = template("mercy");
    let shard = |name, more| desk.write(name, desk.munus(&format!("run it.toml --trials 100 {more}")).ok());
    shard("one", "--shard 1/2");
    shard("two", "--shard 2/2");
    shard("reseeded", "--shard 2/2 --seed 2");
    shard("changed", "--shard 2/2 --set mercy.show_above=3");
    shard("narrower", "--shard 2/2 --metric 'spared.*'");
    desk.write("cut", &desk.read("two")[..200]);
    desk.munus("merge one").refused(&["gap", "2/2"]);
    desk.munus("merge one two two").refused(&["overlap"]);
    desk.munus("merge one reseeded").refused(&["seed"]);
    desk.munus("merge one changed").refused(&["rules"]);
    desk.munus("merge one narrower").refused(&["--metric"]);
    desk.munus("merge one cut").refused(&["cut", "damaged"]);
    desk.munus("merge one two --metric spard").refused(&["spard"]);
    desk.munus("run it.toml --shard 1/2 --seed random").refused(&["--seed N"]);
    desk.munus("run it.toml --shard 0/2").refused(&["from 1"]);
    desk.munus("run it.toml --shard 1/2 --precision 0.01").refused(&["--precision"]);
}

#[test]
fn precision_stops_at_the_same_trial_on_any_number_of_threads() {
    let run = |threads| munus(&format!("run {DUEL} --precision 0.5% --format json --threads {threads}")).exits(0);
    let (one, seven) = (run(1), run(7));
    assert!(one.out == seven.out);
    let [_, low, high] = figure(&one.json()["metrics"], "base", "win_rate.a");
    assert!((0.0035..=0.005).contains(&((high - low) / 2.0)), "{low} to {high}");
}

#[test]
fn a_narrower_engine_gives_the_same_bytes() {
    let desk = template("duel");
    let line = "run it.toml --trials 2000 --format json";
    let usual = desk.munus(line).ok();
    assert!(usual == desk.munus(&format!("{line} --engine scalar")).ok());
    assert!(usual == Done::of(desk.command(line).env("MUNUS_ENGINE", "baseline")).ok());
    Done::of(desk.command(line).env("MUNUS_ENGINE", "steam")).refused(&["steam", "baseline"]);
}

#[test]
fn a_random_seed_is_told_and_can_be_played_again() {
    let line = format!("run {DUEL} --trials 1e3 --format json --seed");
    let first = munus(&format!("{line} random")).exits(0);
    assert!(first.out == munus(&format!("{line} {}", first.json()["seed"])).ok());
    assert!(first.out != munus(&format!("{line} random")).ok());
}

#[test]
fn exact_and_sampled_figures_come_in_every_format() {
    let desk = Desk::with("it.toml", "kind = 'mercy'\ncases.old.rank = 'veteranus'");
    near(
        figure(&desk.munus("run it.toml --exact --format json").json()["metrics"], "base", "spared.old")[0],
        1.0 / 3.0,
        1e-12,
    );
    desk.munus("run it.toml --exact").says(&["33.33%"]);
    desk.munus("run it.toml --trials 1_000 --format csv")
        .says(&["variant,metric,value,low,high,n", "base,spared.old,0.3"]);
    desk.munus("run it.toml --trials 1000 --format markdown").says(&["| old |", "1,000"]);
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1, "nothing is written without --out");
}

#[test]
fn bad_options_are_refused_with_a_remedy() {
    let run = |more: &str| munus(&format!("run {DUEL} {more}"));
    run("--metric win_rat.a").refused(&["win_rate.a"]);
    run("--metric win_rate").refused(&["win_rate.*"]);
    run("--trials 0").refused(&["1 or more"]);
    run("--trials 10.000").refused(&["50_000"]);
    run("--precision -1").refused(&["above 0"]);
    run("--seed lucky").refused(&["random"]);
    run("--threads 0").refused(&["--threads"]);
    run("--exact --trials 10").refused(&["--exact"]);
    run("--rows csv").refused(&["--out"]);
}

#[test]
fn a_misspelt_metric_is_refused_by_every_command_with_the_name_that_was_meant() {
    let desk = template("campaign");
    for command in ["run", "compare", "sweep --vary mercy.threshold=5,6", "sensitivity", "readings"] {
        desk.munus(&format!("{command} it.toml --metric loser_deaths")).refused(&["mean `loser_death_rate`"]);
    }
    let run = |metric: &str| desk.munus(&format!("run it.toml --metric {metric}"));
    run("survival.40").refused(&["`survival.1` to `survival.24`"]);
    run("win_rate.herculaneum").refused(&["choose from: win_rate.capua, win_rate.ravenna, win_rate.pompeii"]);
    run("carnage").refused(&["deaths", "survival.*"]);
}

#[test]
fn every_command_warns_once_of_endless_fights_and_of_an_ending_that_never_comes() {
    let rules = "duel = { max_attacks = 8, endings.struck_by_lightning = 'hurt > 1000' }
        fighters = { a = {}, b = {} }
        variants.other.duel.hit_bonus = 4
        checks = [{ metric = 'draw_rate', min = 0.1 }]";
    let desk = Desk::with("it.toml", format!("kind = 'duel'\ntrials = 300\n{rules}"));
    for command in [
        "run",
        "compare",
        "sweep --vary fighter.health=20,30",
        "sensitivity",
        "readings",
        "tune --target draw_rate=50%..80% --vary fighter.health=5..12",
        "check",
    ] {
        let warnings = desk.munus(&format!("{command} it.toml")).err;
        let counts = ["reach `max_attacks`", "warning:"].map(|words| warnings.matches(words).count());
        assert!(counts == [1, 2] && warnings.contains("`struck_by_lightning`"), "{command}:\n{warnings}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let desk = template("duel");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let done = Done::of(desk.command("run it.toml --trials 10").stdout(Stdio::from(writer))).exits(0);
    assert_eq!(done.err, "");
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_an_earlier_report_as_it_was() {
    let desk = template("duel");
    let files = || std::fs::read_dir(desk.path("out")).unwrap().count();
    desk.munus("run it.toml --trials 10 --out out").ok();
    let (count, summary) = (files(), desk.read("out/summary.json"));
    let mut endless = desk.command("run it.toml --trials 1e12 --threads 1 --out out").spawn().unwrap();
    // It is under way once its hidden folder is there.
    while files() == count && endless.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", endless.id())]).status().unwrap();
    assert_eq!(endless.wait().unwrap().code(), Some(130));
    assert_eq!((files(), desk.read("out/summary.json")), (count, summary));
}

#[test]
fn colour_is_for_terminals_only() {
    let desk = Desk::with("it.toml", "kind = 'dual'");
    let err = |variables: &[(&str, &str)]| Done::of(desk.command("run it.toml").envs(variables.iter().copied())).err;
    assert!(!err(&[]).contains('\x1b'));
    assert!(err(&[("CLICOLOR_FORCE", "1")]).contains('\x1b'));
    assert!(!err(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b'));
}

/// Change the signature only with a change that is meant to alter results.
#[test]
fn the_benchmarks_results_are_pinned() {
    assert_eq!(munus("bench --rounds 1 --format json").json()["signature"], "9f5ce106135de86d");
}
